"""A number that takes more than its digits to read."""

from decimal import Decimal
from typing import NamedTuple


class WordedNumber(NamedTuple):
    """Such as `2.5M`, `thirty` or `FREE`. Its offsets are in the folded text."""

    start: int
    end: int
    magnitudes: tuple[Decimal, ...]
    """Several where its digits are ambiguous, as those of `1.250 Mio.` are. None for a power such as `5²`."""
    is_certain: bool = True
    """If so, the numerals in it are no numbers by themselves. `5M` may be five metres."""
    has_its_scale: bool = True
    """If not, a heading such as "in thousands" scales it as it does any numeral."""
    is_in_doubt: bool = False
    """Whether only a person can choose between its magnitudes."""
