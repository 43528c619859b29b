"""A printed count that a list falls short of, such as `Drivers: 500` or `120 records`."""

import re
from collections.abc import Collection, Iterator

from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.items import ValueSort
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.totals import amount_of
from assay.contracts.shapes import Shape
from assay.documents.lines import has_digits
from assay.evidence.naming import Term, Terms, terms_of

_FEWEST_ITEMS = 3  # A booking for "Guests: 4" may well name only one or two.
_MOST_MISSING = 2  # Times the document's lines. A part of it may be lost, or be a scan with no text.
_COUNT = r"(?P<count>[1-9]\d{0,2}(?:[,.'’]\d{3})+|[1-9]\d{0,5})"
_WORDS = r"(?P<label>[^\W\d_][^\d:|;,\t]{2,40}?)"
_OPENS, _CLOSES = r"(?:^|[\t|;(]|[,.] |  )\s*", r"\.?(?=\s*$|\s*[\t|;)]|[,.] |  )"
_LABEL_FIRST = re.compile(rf"{_OPENS}{_WORDS}(?:\s*[:=]\s*|\s+){_COUNT}{_CLOSES}")
_COUNT_FIRST = re.compile(rf"{_OPENS}{_COUNT} {_WORDS}{_CLOSES}")
_BARE_COUNT = re.compile(_COUNT)
# A number with a cell of its own between two titles is a callout, or the number of the second.
_BETWEEN_TITLES = re.compile(r"(?:\t|  )\s*\d{1,2}(?:\t|  )\s*[^\W\d_][^\d:]*$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PLURAL = re.compile(r"(?i)\b[^\W\d_]{2,}[^\W\d_su]s\b")
_SUBJECT_END = re.compile(r"(?i)[,.;:(]|\b(?:of|on|in|for|from|with|without|under|that|as|by|to)\b")
_ANY_LISTS_THINGS = terms_of("records rows entries")
_IDLE = terms_of("listed reported shown found") | {Term.TOTAL, Term.NUMBER, Term.QUANTITY, Term.ITEM}
_UNIT = "unit"


def unmet_count(
    printed: PrintedList, root: Shape, cited: Collection[int], other_lengths: Collection[int]
) -> tuple[int, GridLine] | None:
    """The count and its line. It may be another list's, so `other_lengths` are theirs."""
    if printed.length < _FEWEST_ITEMS:
        return None
    things = _things_of(printed, root, is_only_list=not other_lengths)
    explained = {*other_lengths, printed.length + sum(other_lengths)}
    for field in printed.fields:
        if field.sort is ValueSort.NUMBER:  # "Parcels: 57" may be the sum of the quantities.
            explained.add(int(sum(amount_of(item, field) for item in printed.items)))
    for number in range(len(printed.grid)):
        if number in cited:
            continue
        line = printed.grid.line(number)
        for label, digits in _labelled_counts(printed, line):
            count = int("".join(filter(str.isdecimal, digits)))
            if count <= printed.length or count in explained or not _counts(label, things):
                continue
            if _says_how_many(label) or not _may_be_another_figure(printed, digits, count):
                return count, line
    return None


def _things_of(printed: PrintedList, root: Shape, *, is_only_list: bool) -> Terms:
    """What the list's key calls them, and its description before any "of" or "on"."""
    things = printed.name.terms | terms_of(_SUBJECT_END.split(printed.shape.description, maxsplit=1)[0])
    if is_only_list:
        things |= _ANY_LISTS_THINGS
        if len(root.fields()) == 1:
            things |= terms_of(str(root.keywords.get("title", "")))
    return things - _IDLE


def _counts(label: str, things: Terms) -> bool:
    """`Invoices 120` and `Number of invoices 120` count them, and `Invoice 120` names one."""
    terms = terms_of(label)
    plurals = terms_of(" ".join(_PLURAL.findall(label))) - {Term.TOTAL}
    is_of_many = Term.QUANTITY in terms or plurals
    return bool(is_of_many and terms & things) and terms - _IDLE - {_UNIT} <= things


def _says_how_many(label: str) -> bool:
    return not terms_of(label).isdisjoint(_ANY_LISTS_THINGS | {Term.QUANTITY})


def _may_be_another_figure(printed: PrintedList, digits: str, count: int) -> bool:
    """`Claims 2025` is a title, and `Total assets 79,655` an amount: the document hasn't so many lines."""
    has_amounts = any(field.is_summable for field in printed.fields)
    is_a_year = _YEAR.fullmatch(digits) and count > len(printed.grid)
    return bool(is_a_year) or (has_amounts and count > _MOST_MISSING * len(printed.grid))


def _labelled_counts(printed: PrintedList, line: GridLine) -> Iterator[tuple[str, str]]:
    """Each whole number with the words beside it, or with those over it in a box of two lines."""
    if not has_digits(line.text):
        return
    for pattern in (_LABEL_FIRST, _COUNT_FIRST):
        for found in pattern.finditer(line.text):
            if _says_how_many(found["label"]) or not _BETWEEN_TITLES.match(line.text, found.end("label")):
                yield found["label"], found["count"]
    if line.number == 0 or not line.has_columns:
        return
    for cell in line.cells:
        if _BARE_COUNT.fullmatch(line.text_of(cell)):
            above = printed.grid.line(line.number - 1)
            if heading := above.cells_under(line).get(cell):
                yield above.text_of(heading), line.text_of(cell)
