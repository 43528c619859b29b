"""The items of a till's receipt, which has no heading and keeps to no columns.

An item may take two lines, in either order:

    2 x 1.50                  Green tea
    Green tea      3.00       2 x 1.50       3.00

The items end where their sum is printed or, failing that, at the first total.
"""

import re
from decimal import Decimal

from rapidfuzz import fuzz

from assay.checks.places.lists.totals import LineRole, role_in
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.terms import KNOWN
from assay.readers.table.search.cells import Cell, Line, Lines, figure_of
from assay.readers.table.search.tables import Row, TableLayout
from assay.readers.table.search.till_lines import Slot, TillLine, parse_line, with_count_parted

LONGEST_RECEIPT = 300
"""In lines."""

_OPTION = re.compile(r"[-–−+>]")
_LIKE_A_TOTAL = 72  # Out of 100. OCR makes `Subtutal` and `TUTAL` of the word.
_HEADINGS = ("Item code", "Quantity", "Item name", "Unit price", "Line total amount")


def receipt_in(lines: Lines, *, has_options: bool) -> TableLayout | None:
    """`has_options` says that the list leaves out some kind of line, as toppings under their dish are."""
    if len(lines.all) > LONGEST_RECEIPT:
        return None
    parsed = [parse_line(line, lines) for line in lines.all if line.cells]
    items = _items(parsed)
    first, end = _run_of_items(items)
    rows = [row for row in items[first:end] if not _is_no_item(row)]
    _part_counts_from_names(rows)
    if has_options:
        rows = _without_options(rows)
    if not rows:
        return None
    _join_wrapped_names(rows, parsed, {line for row in items for line in row.lines})
    return TableLayout(
        headings=_HEADINGS, rows=rows, totals=[row.home for row in items[end:]], is_receipt=True
    )


def _part_counts_from_names(rows: list[Row]) -> None:
    """A digit at a name's end may be the name's own, so the other rows must speak for its being a count."""
    closed = [with_count_parted(row.cells, is_closing=True) for row in rows]
    if len(rows) > 1 and all(closed):
        for row, cells in zip(rows, closed, strict=True):
            row.cells.update(cells or {})
    elif 2 * sum(map(_opens_with_a_count, rows)) >= len(rows):
        for row in rows:
            row.cells.update(with_count_parted(row.cells, is_closing=False) or {})


def _opens_with_a_count(row: Row) -> bool:
    return _has_a_count(row) and row.cells[Slot.QUANTITY].start < row.cells[Slot.NAME].start


def _without_options(rows: list[Row]) -> list[Row]:
    """An option has two of three signs: it is indented, is free, or lacks the count that its item has."""
    kept = rows[:1]
    for row in rows[1:]:
        name, above = row.cells[Slot.NAME], kept[-1].cells[Slot.NAME]
        is_free = not figure_of(row.cells[Slot.AMOUNT].text)
        is_indented = name.left - above.left > _letter_width(name) / 2
        lacks_a_count = _has_a_count(kept[-1]) and not _has_a_count(row)
        if is_indented + is_free + lacks_a_count < 2:
            kept.append(row)
    return kept


def _join_wrapped_names(rows: list[Row], parsed: list[TillLine], taken: set[Line]) -> None:
    """A name goes on in the lines under it that have only words, and start where it does."""
    by_number = {each.line.number: each for each in parsed}
    for row in rows:
        pieces = [row.cells[Slot.NAME]]
        while (below := by_number.get(row.lines[-1].number + 1)) and below.line not in taken:
            name = below.parts.get(Slot.NAME)
            if (
                name is None
                or len(below.parts) > 1
                or len(below.line.cells) > 1
                or not name.text[0].isalnum()
            ):
                break
            if abs(name.left - pieces[0].left) > 1.5 * _letter_width(name) or _has_a_role(name):
                break
            pieces.append(name)
            row.lines.append(below.line)
        if pieces[1:]:
            row.wrapped[Slot.NAME] = row.stacked[Slot.NAME] = pieces


def _letter_width(cell: Cell) -> float:
    return (cell.right - cell.left) / len(cell.text)


def _has_a_role(name: Cell) -> bool:
    terms = terms_of(name.text)
    return role_in(terms) is not LineRole.OTHER or Term.ITEM in terms or _is_like_a_total(name.text)


def _is_like_a_total(text: str) -> bool:
    letters = "".join(filter(str.isalpha, text.casefold()))
    return (
        len(text.split()) <= 2
        and max(fuzz.ratio(letters, word) for word in ("total", "subtotal")) >= _LIKE_A_TOTAL
    )


def _items(parsed: list[TillLine]) -> list[Row]:
    """Each name that has an amount, with the lines that it takes. Totals are among them."""
    rows: list[Row] = []
    used: set[int] = set()
    for number, each in enumerate(parsed):
        if not each.has(Slot.AMOUNT) or number in used:
            continue
        above = parsed[number - 1] if number and number - 1 not in used else None
        below = parsed[number + 1] if number + 1 < len(parsed) else None
        if each.has(Slot.NAME):
            other = next((at for at in (below, above) if at and _gives_the_factors(at, each)), None)
            if other is None and above and _is_only_factors(above) and not above.has(Slot.AMOUNT):
                other = above
        elif above and above.has(Slot.NAME) and not above.has(Slot.AMOUNT):
            other = above
        else:
            continue
        own = [each] if other is None else [each, other] if other is below else [other, each]
        used |= {number, number + (other is below and other is not None)}
        cells = (other.parts if other else {}) | each.parts
        if other and each.has(Slot.NAME) and other.has(Slot.AMOUNT):
            cells.setdefault(Slot.PRICE, other.parts[Slot.AMOUNT])
        rows.append(Row(each.line, cells, [at.line for at in own]))
    return rows


def _is_only_factors(parsed: TillLine) -> bool:
    return parsed.has(Slot.QUANTITY) and not parsed.has(Slot.NAME)


def _gives_the_factors(other: TillLine, item: TillLine) -> bool:
    """Whether the other line is a count and a price that come to the item's amount."""
    if not _is_only_factors(other) or other.has(Slot.PRICE, Slot.AMOUNT):
        return False
    price = other.figure(Slot.PRICE) or other.figure(Slot.AMOUNT)
    return price is not None and price * (other.figure(Slot.QUANTITY) or 0) == item.figure(Slot.AMOUNT)


def _run_of_items(rows: list[Row]) -> tuple[int, int]:
    """Where they start and end. Above them may stand a telephone's or a table's number."""
    totals = (number for number, row in enumerate(rows) if number and _is_a_total(row))
    limit = next(totals, len(rows))
    amounts = [figure_of(row.cells[Slot.AMOUNT].text) or Decimal(0) for row in rows]
    counted = [Decimal(0) if _is_no_item(row) else amount for row, amount in zip(rows, amounts, strict=True)]
    for first in range(min(limit, 4)):
        for end in range(limit, first, -1):
            total = sum(counted[first:end])
            is_printed = total in amounts[end : end + 2] and (end == limit or not _has_a_count(rows[end]))
            # One amount is its own sum, and the next item may well cost the same.
            if total and is_printed and (end - first > 1 or (first == 0 and limit <= 2)):
                return first, end
    return 0, limit


def _has_a_count(row: Row) -> bool:
    return Slot.QUANTITY in row.cells


def _is_a_total(row: Row) -> bool:
    name = row.cells[Slot.NAME].text
    terms = terms_of(name)
    role = role_in(terms)
    if role is LineRole.TOTAL:
        return terms <= KNOWN or not _has_a_count(row)
    if role is LineRole.PAYMENT:
        return terms <= KNOWN
    return _is_like_a_total(name) and not _has_a_count(row)


def _is_no_item(row: Row) -> bool:
    """A discount, a tax, a count of items, or an option that costs nothing."""
    name, amount = row.cells[Slot.NAME].text, figure_of(row.cells[Slot.AMOUNT].text) or 0
    terms = terms_of(name)
    if amount < 0 or (not amount and _OPTION.match(name)):
        return True
    return bool(terms) and terms <= KNOWN and not _has_a_count(row)
