"""How the parts of a number add up, be they words or digits: `two hundred five`, `1億2000万`."""

from dataclasses import dataclass
from decimal import Decimal

_MOST_DIGITS = 100  # To make an integer takes quadratic time, and a page may be nothing but digits.


@dataclass(frozen=True)
class Sum:
    """The terms so far, each small enough to fill the zeros of the one before.

    `two million five hundred` has the terms 2,000,000 and 500. A further `thousand` multiplies those
    that are smaller than itself, which gives 2,000,000 and 500,000.
    """

    terms: tuple[Decimal, ...] = ()

    @property
    def total(self) -> Decimal:
        return sum(self.terms, Decimal(0))

    def plus(self, term: Decimal) -> "Sum | None":
        """None if the term starts another number, as `three` does in `two three`."""
        if self.terms and not 0 < term < _last_place(self.terms[-1]):
            return None
        return Sum((*self.terms, term))

    def times(self, multiplier: int) -> "Sum | None":
        kept = tuple(term for term in self.terms if term >= multiplier)
        multiplied = self.terms[len(kept) :]
        count = sum(multiplied, Decimal(0)) if multiplied else Decimal(1)
        return Sum(kept).plus(plain(count * multiplier))


def plain(number: Decimal) -> Decimal:
    """As a record would have it: 2500000 rather than 2.5E+6 or 2500000.0."""
    is_whole = number.adjusted() < _MOST_DIGITS and number == number.to_integral_value()
    return Decimal(int(number)) if is_whole else number


def shifted(number: Decimal, places: int) -> Decimal:
    """The number times a power of ten. Unlike `Decimal.scaleb`, it rounds no digits away."""
    if not places:
        return number
    sign, digits, exponent = number.as_tuple()
    return plain(Decimal((sign, digits, int(exponent) + places)))


def _last_place(term: Decimal) -> Decimal:
    """Of its last digit that isn't zero: 100 for 2,500."""
    return Decimal(10) ** int(term.normalize().as_tuple().exponent) if term else Decimal(0)
