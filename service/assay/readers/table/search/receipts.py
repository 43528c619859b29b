"""The lines of a till's receipt, which has no heading and keeps to no columns.

A line is taken apart by what its words look like. An item may take two lines, in either order:

    2 x 1.50                  Green tea
    Green tea      3.00       2 x 1.50       3.00

The items end where their sum is printed or, failing that, at the first total.
"""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum

from rapidfuzz import fuzz

from assay.checks.places.lists.grid import has_letters, looks_like_money
from assay.checks.places.lists.totals import LineRole, role_in
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.terms import KNOWN
from assay.readers.table.search.cells import Cell, Line, Lines, Look, cell_of, figure_of
from assay.readers.table.search.tables import Row, TableLayout

LONGEST_RECEIPT = 300
"""In lines."""

_COUNT = re.compile(r"(?i)(?:x ?)?\d{1,3}(?:[.,]\d{1,3})?(?: ?(?:x|pcs?))?")
_BARE_COUNT = re.compile(r"(?i)x?\d\d?(?:[.,]00?)?(?:x|pcs?)?")
_ARTICLE_CODE = re.compile(r"[A-Z]?\d{5,}")
_PRODUCT = re.compile(r"(?i)(\d{1,3}x)(@?\d[\d.,]+)")
_TIMES = {"x", "X", "×", "*", "@", "="}
_LONGEST_TAX_MARK = 2  # As the `A` of `3.00 A`.
_OPTION = re.compile(r"[-+>]")
_LIKE_A_TOTAL = 72  # Out of 100. OCR makes `Subtutal` and `TUTAL` of the word.


class _Slot(IntEnum):
    CODE = 0
    QUANTITY = 1
    NAME = 2
    PRICE = 3
    AMOUNT = 4


_HEADINGS = ("Item code", "Quantity", "Item name", "Unit price", "Line total amount")


@dataclass
class _Parsed:
    line: Line
    parts: dict[int, Cell] = field(default_factory=dict)

    def figure(self, part: _Slot) -> Decimal | None:
        return figure_of(self.parts[part].text) if part in self.parts else None

    def has(self, *parts: _Slot) -> bool:
        return all(part in self.parts for part in parts)


def receipt_in(lines: Lines, *, has_options: bool) -> TableLayout | None:
    """`has_options` says that the list leaves out some kind of line, as toppings under their dish are."""
    if len(lines.all) > LONGEST_RECEIPT:
        return None
    parsed = [_parse(line, lines) for line in lines.all if line.cells]
    items = _items(parsed)
    first, end = _run_of_items(items)
    rows = [row for row in items[first:end] if not _is_no_item(row)]
    if has_options:
        rows = _without_options(rows)
    if not rows:
        return None
    _join_wrapped_names(rows, parsed, {line for row in items for line in row.lines})
    return TableLayout(
        headings=_HEADINGS, rows=rows, totals=[row.home for row in items[end:]], is_receipt=True
    )


def _without_options(rows: list[Row]) -> list[Row]:
    """An option has two of three signs: it is indented, is free, or lacks the count that its item has."""
    kept = rows[:1]
    for row in rows[1:]:
        name, above = row.cells[_Slot.NAME], kept[-1].cells[_Slot.NAME]
        is_free = not figure_of(row.cells[_Slot.AMOUNT].text)
        is_indented = name.left - above.left > _letter_width(name) / 2
        lacks_a_count = _has_a_count(kept[-1]) and not _has_a_count(row)
        if is_indented + is_free + lacks_a_count < 2:
            kept.append(row)
    return kept


def _join_wrapped_names(rows: list[Row], parsed: list[_Parsed], taken: set[Line]) -> None:
    """A name goes on in the lines under it that have only words, and start where it does."""
    by_number = {each.line.number: each for each in parsed}
    for row in rows:
        pieces = [row.cells[_Slot.NAME]]
        while (below := by_number.get(row.lines[-1].number + 1)) and below.line not in taken:
            name = below.parts.get(_Slot.NAME)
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
            row.wrapped[_Slot.NAME] = row.stacked[_Slot.NAME] = pieces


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


def _parse(line: Line, lines: Lines) -> _Parsed:
    """The amount and the price come off the right end, a count and a code off the left. A name remains."""
    cells = [_words_of(cell, line, lines) for cell in line.cells]
    # A speck, or the edge of something else in the photograph, may be read far to the right of an amount.
    while len(cells) > 2 and _is_money(cells[-2][-1]) and not any(map(_is_money, cells[-1])):
        cells.pop()
    words = [word for cell in cells for word in cell]
    alone = {cell[0].start for cell in cells if len(cell) == 1}
    parts: dict[int, Cell] = {}
    if len(words) > 2 and len(words[-1].text) <= _LONGEST_TAX_MARK and looks_like_money(words[-2].text):
        words = words[:-1] if _is_money(words[-2]) and not words[-1].text.isdigit() else words
    if words and (_is_money(words[-1]) or _is_a_bare_amount(words[-1], alone)):
        is_a_price = words[-1].text.startswith("@") or (len(words) > 1 and words[-2].text in _TIMES)
        parts[_Slot.PRICE if is_a_price and len(words) <= 3 else _Slot.AMOUNT] = words.pop()
        _take_price_and_count(words, parts, alone)
    if len(words) > 1 and _ARTICLE_CODE.fullmatch(words[0].text):
        parts[_Slot.CODE] = words.pop(0)
    if words and _Slot.QUANTITY not in parts and _BARE_COUNT.fullmatch(words[0].text):
        parts[_Slot.QUANTITY] = words.pop(0)
    while words and words[0].text in ("x", "X", "×"):
        words.pop(0)
    if any(has_letters(word.text) for word in words):
        parts[_Slot.NAME] = _as_one(words)
    return _Parsed(line, parts)


def _as_one(words: list[Cell]) -> Cell:
    text = " ".join(word.text for word in words)
    return cell_of(words[0].start, words[-1].end, text, words[0].left, words[-1].right)


def _take_price_and_count(words: list[Cell], parts: dict[int, Cell], alone: set[int]) -> None:
    """They stand before the amount, in either order, and either may be missing."""
    is_multiplied = False
    while words:
        word = words[-1]
        if word.text in _TIMES:
            is_multiplied = True
        elif _Slot.PRICE not in parts and _is_a_price(word, parts):
            parts |= _unglued(word, parts)
        elif _Slot.QUANTITY not in parts and _is_the_count(
            words, parts, is_multiplied or word.start in alone
        ):
            parts[_Slot.QUANTITY] = word
        else:
            return
        words.pop()


def _is_a_price(word: Cell, parts: dict[int, Cell]) -> bool:
    amount = parts.get(_Slot.AMOUNT)
    is_repeated = amount is not None and word.text == amount.text and (word.text == "0" or len(word.text) > 2)
    return is_repeated or (_is_money(word) and not _is_a_count(word, parts))


def _unglued(price: Cell, parts: dict[int, Cell]) -> dict[int, Cell]:
    """OCR may lose the space after a count. `214.000` beside `28.000` is 2 at 14.000."""
    amount = figure_of(parts[_Slot.AMOUNT].text) if _Slot.AMOUNT in parts else None
    count, rest = price.text[0], price.text[1:]
    if (
        amount
        and count.isdecimal()
        and rest[:1].isdecimal()
        and int(count) * (figure_of(rest) or 0) == amount
    ):
        return {
            _Slot.QUANTITY: cell_of(price.start, price.start + 1, count),
            _Slot.PRICE: cell_of(price.start + 1, price.end, rest),
        }
    return {_Slot.PRICE: price}


def _is_the_count(words: list[Cell], parts: dict[int, Cell], is_set_apart: bool) -> bool:
    """`Cola 33` is a name, unless the 33 is set apart, multiplies, or has a sign."""
    last = words[-1].text
    if not _COUNT.fullmatch(last) or (len(words) > 1 and _BARE_COUNT.fullmatch(words[0].text)):
        return False
    price, amount = (figure_of(parts[at].text) if at in parts else None for at in (_Slot.PRICE, _Slot.AMOUNT))
    multiplies = bool(price) and (figure_of(last) or 0) * (price or 0) == amount
    return len(words) == 1 or is_set_apart or multiplies or "x" in last.casefold()


def _is_a_count(word: Cell, parts: dict[int, Cell]) -> bool:
    """`2.00` is one beside an amount of `36,000`, and a price beside `4.00`."""
    amount = parts.get(_Slot.AMOUNT)
    is_in_thousands = amount is not None and re.search(r"[.,]\d{3}", amount.text) is not None
    return is_in_thousands and _BARE_COUNT.fullmatch(word.text) is not None


def _words_of(cell: Cell, line: Line, lines: Lines) -> list[Cell]:
    """With `2x1.50` in two, and less the currency that opens a cell such as `Rp 27.000`."""
    words = []
    for word in lines.words_of(cell, line):
        if product := _PRODUCT.fullmatch(word.text):
            words += [
                cell_of(word.start + start, word.start + end, word.text[start:end], word.left, word.right)
                for start, end in (product.span(1), product.span(2))
            ]
        else:
            words.append(word)
    has_a_currency = len(words) == 2 and cell.look is Look.NUMBER and words[0].look is Look.TEXT
    return [cell] if has_a_currency and _is_money(words[1]) else words


def _is_money(word: Cell) -> bool:
    if word.look is not Look.NUMBER or word.text[-1].isalpha() or "%" in word.text:
        return False
    return looks_like_money(word.text) or bool(re.fullmatch(r"\D*[1-9]\d{1,5}00", word.text))


def _is_a_bare_amount(word: Cell, alone: set[int]) -> bool:
    return word.start in alone and word.left > 0 and bool(re.fullmatch(r"@?-?(0|[1-9]\d{2,6})", word.text))


def _items(parsed: list[_Parsed]) -> list[Row]:
    """Each name that has an amount, with the lines that it takes. Totals are among them."""
    rows: list[Row] = []
    used: set[int] = set()
    for number, each in enumerate(parsed):
        if not each.has(_Slot.AMOUNT) or number in used:
            continue
        above = parsed[number - 1] if number and number - 1 not in used else None
        below = parsed[number + 1] if number + 1 < len(parsed) else None
        if each.has(_Slot.NAME):
            other = next((at for at in (below, above) if at and _gives_the_factors(at, each)), None)
            if other is None and above and _is_only_factors(above) and not above.has(_Slot.AMOUNT):
                other = above
        elif above and above.has(_Slot.NAME) and not above.has(_Slot.AMOUNT):
            other = above
        else:
            continue
        own = [each] if other is None else [each, other] if other is below else [other, each]
        used |= {number, number + (other is below and other is not None)}
        cells = (other.parts if other else {}) | each.parts
        if other and each.has(_Slot.NAME) and other.has(_Slot.AMOUNT):
            cells.setdefault(_Slot.PRICE, other.parts[_Slot.AMOUNT])
        rows.append(Row(each.line, cells, [at.line for at in own]))
    return rows


def _is_only_factors(parsed: _Parsed) -> bool:
    return parsed.has(_Slot.QUANTITY) and not parsed.has(_Slot.NAME)


def _gives_the_factors(other: _Parsed, item: _Parsed) -> bool:
    """Whether the other line is a count and a price that come to the item's amount."""
    if not _is_only_factors(other) or other.has(_Slot.PRICE, _Slot.AMOUNT):
        return False
    price = other.figure(_Slot.PRICE) or other.figure(_Slot.AMOUNT)
    return price is not None and price * (other.figure(_Slot.QUANTITY) or 0) == item.figure(_Slot.AMOUNT)


def _run_of_items(rows: list[Row]) -> tuple[int, int]:
    """Where they start and end. Above them may stand a telephone's or a table's number."""
    totals = (number for number, row in enumerate(rows) if number and _is_a_total(row))
    limit = next(totals, len(rows))
    amounts = [figure_of(row.cells[_Slot.AMOUNT].text) or Decimal(0) for row in rows]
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
    return _Slot.QUANTITY in row.cells


def _is_a_total(row: Row) -> bool:
    name = row.cells[_Slot.NAME].text
    terms = terms_of(name)
    role = role_in(terms)
    if role is LineRole.TOTAL:
        return terms <= KNOWN or not _has_a_count(row)
    if role is LineRole.PAYMENT:
        return terms <= KNOWN
    return _is_like_a_total(name) and not _has_a_count(row)


def _is_no_item(row: Row) -> bool:
    """A discount, a tax, a count of items, or an option that costs nothing."""
    name, amount = row.cells[_Slot.NAME].text, figure_of(row.cells[_Slot.AMOUNT].text) or 0
    terms = terms_of(name)
    if amount < 0 or (not amount and _OPTION.match(name)):
        return True
    return bool(terms) and terms <= KNOWN and not _has_a_count(row)
