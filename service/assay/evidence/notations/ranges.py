"""What the two ends of a range share, as the 3 of `$3 to $4 million` shares the scale of the 4."""

import re
from decimal import Decimal
from typing import NamedTuple

from assay.evidence.folding import LETTER, RAISED, fold
from assay.evidence.numerals import CURRENCY, SYMBOL, is_currency_mark

_TO = fold(" ?[~〜至到] ?|-|から| (?:to|bis|tot|till?|hasta|até|до) ")
# These also stand between a label and its amount, or between two amounts that share nothing.
_MAYBE_TO = fold(" {1,2}- {0,2}|- | (?:à|a|do|ila) ")
_AND = fold(" (?:and|or|und|oder|et|ou|y|o|e|en|och|og|i|и) ")
_OPENERS = fold("between|from|zwischen|von|entre|de|tra|fra|da|tussen|van|mellan|mellem|mellom|od|от|между")
_LINK = (
    rf"(?P<after> ?(?:{SYMBOL}|eur))?(?:(?P<to>{_TO})|{_MAYBE_TO}|(?P<and>{_AND}))"
    rf"(?:(?P<again>{CURRENCY}) ?)?\Z"
)
_NUMERAL = r"[0-9]{1,12}+(?:[.,'][0-9]{1,12}+){0,4}+"
_BETWEEN_ENDS = re.compile(_LINK)
_LOW_END = re.compile(rf"(?:(?<![0-9.,/{RAISED}-])|(?<=[a-z]\.))({_NUMERAL}){_LINK}")
_BEFORE_A_LOW_END = re.compile(rf"(?<!{LETTER})(?:(?P<opener>{_OPENERS}) )?(?:(?P<currency>{CURRENCY}) ?)?\Z")
_HIGH_END = re.compile(rf"(?:{_TO})({_NUMERAL})")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_REACH = 32
_WIDEST = 100  # The ratio of its ends from which a range may be meant as printed: `$5 to $500 million`.


class LowEnd(NamedTuple):
    start: int
    end: int
    is_plain: bool
    """Whether the words can be nothing but a range."""
    touches: bool = False
    """Whether there is only a dash between the ends."""

    def shares_the_scale(self, low: Decimal, high: Decimal) -> bool:
        """For certain. Both are as printed, without the scale."""
        return low < high and (self.touches or (self.is_plain and high < low * _WIDEST))


def low_end_before(text: str, start: int, limit: int = 0) -> LowEnd | None:
    """The numeral that may start a range which ends at `start`. It lies after `limit`."""
    low = _LOW_END.search(text, max(limit, start - _REACH), start)
    return low_end_at(text, *low.span(1), start) if low else None


def low_end_at(text: str, start: int, end: int, high_start: int) -> LowEnd | None:
    """None unless the words around that number, and up to the next, may make them a range."""
    link = _BETWEEN_ENDS.match(text, end, high_start)
    before = _BEFORE_A_LOW_END.search(text, max(0, start - _REACH), start)
    if not link or not before or (link["again"] and not is_currency_mark(link["again"])):
        return None
    has_currency = is_currency_mark(before["currency"]) or bool(link["after"])
    if link[0] in ("-", "~"):
        return LowEnd(start, end, is_plain=True, touches=True)
    if _YEAR.fullmatch(text, start, end) or (link["again"] and not has_currency):
        return LowEnd(start, end, is_plain=False)
    return LowEnd(start, end, bool(link["to"] or before["opener"] or (has_currency and not link["and"])))


def high_end_after(text: str, end: int) -> re.Match[str] | None:
    """Of a range that the numeral before `end` may start. Its group is the numeral."""
    return _HIGH_END.match(text, end)
