"""What a document's own unambiguous prints say about its others, where the contract has no locale."""

import re
from collections import Counter
from collections.abc import Iterable

from assay.evidence.numerals import AMBIGUOUS, NUMERAL

# Not a part of a date, a time or a code.
_MARKED = re.compile(r"(?<![0-9.,:/'])(?<![0-9]-)[0-9]++(?:[.,'][0-9]++)++(?![:/]|-[0-9])")
# At a numeral that is in a currency too small to be divided.
_HAS_NO_CENTS = re.compile(
    r"(?<=[¥₩₫])|(?<=[¥₩₫] )|(?<=\brp)|(?<=\brp[. ])|(?<=\brp\. )|(?<=\b(?:idr|vnd|jpy|krw) )"
    r"|[0-9.,]++ ?(?:[円₫]|(?:đ|idr|vnd|jpy|krw)\b)"
)
_GROUPING_WEIGHT = 2  # A print with both marks is the less likely to be a slip.
_OTHER = {".": ",", ",": "."}


def own_decimal_mark(text: str) -> str | None:
    """The one that all the document's amounts agree on, if they say enough.

    `1.050,42`, `1.250.000` and `Rp 1.250` show how digits are grouped, and `12,50` shows a decimal mark.
    But receipts print `1.00 x 25.000` with the point in both uses, and OCR mistakes one mark for the other.
    So the prints that show a decimal mark must outweigh the ambiguous ones that would become fractions.
    """
    by_grouping, by_cents, ambiguous = Counter[str](), Counter[str](), Counter[str]()
    for found in _MARKED.finditer(text):
        numeral = found[0]
        if parts := AMBIGUOUS.fullmatch(numeral):
            ambiguous[parts[1]] += 1
            if _HAS_NO_CENTS.match(text, found.start()):
                by_grouping[_OTHER[parts[1]]] += 1
        elif parts := NUMERAL.fullmatch(numeral):
            fraction = parts["fraction"] or ""
            if parts["group"] in _OTHER:
                by_grouping[_OTHER[parts["group"]]] += 1
            elif len(fraction) == 2:
                by_cents[numeral[-3]] += 1
    marks = by_grouping.keys() | by_cents.keys()
    if len(marks) != 1:
        return None
    [mark] = marks
    weight = _GROUPING_WEIGHT * by_grouping[mark] + by_cents[mark]
    return mark if weight > ambiguous[mark] else None


def own_date_order(days_and_months: Iterable[tuple[int, int]]) -> str | None:
    """From the first two numbers of each date: 25 and 4 can only be a day and a month, in that order."""
    orders = set()
    for first, second in days_and_months:
        if first > 12 >= second:
            orders.add("dmy")
        elif second > 12 >= first:
            orders.add("mdy")
    return orders.pop() if len(orders) == 1 else None
