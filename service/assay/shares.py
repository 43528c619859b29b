"""Shares, from 0 to 1, as percentages that rounding doesn't make untrue."""

from decimal import Decimal

_DIGITS = 12
"""Beyond these lies only the noise of floating point, as in 0.07 * 100 = 7.000000000000001."""


def percent(share: float, decimals: int = 0) -> str:
    """A measured share. Only none reads as 0%, and only all as 100%.

    Within a point of either end it gets a decimal, so 0.005 is `0.5%`, and 0.99999 is `>99.9%`.
    """
    share = abs(round(share, _DIGITS))
    if 0 < share < 0.01 or 0.99 < share < 1:
        decimals = max(decimals, 1)
        least = 10 ** -(decimals + 2)
        if share < least:
            return f"<{least:.{decimals}%}"
        if share > 1 - least:
            return f">{1 - least:.{decimals}%}"
    return f"{share:.{decimals}%}"


def exact_percent(share: float) -> str:
    """A share that someone has set, with every digit that they gave it."""
    return f"{Decimal(f'{share:.{_DIGITS}g}').scaleb(2):f}%"


def decimals_between(lower: float, higher: float) -> int:
    """How many decimals two percentages need for the lower to read as lower: 1 for 0.597 and 0.6."""
    for decimals in range(_DIGITS):
        if round(lower, decimals + 2) < min(higher, round(higher, decimals + 2)):
            return decimals
    return _DIGITS
