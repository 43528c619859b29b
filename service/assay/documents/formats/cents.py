"""Cents that only their smaller print sets apart from the rest of a price."""

import re

_CENTS = re.compile(r"\d\d(?![\d.,]?\d)")
_LARGEST = 0.85  # Of the size of the digits before them. HTML's `<small>` is 0.83.


def are_small_cents(before: str, text: str, size_before: float, size: float) -> bool:
    """If so, `text` is written as if raised: a large 34 and a small 95 are `34^95`, and never 3495."""
    return 0 < size <= _LARGEST * size_before and before[-1:].isdigit() and bool(_CENTS.match(text))
