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
from assay.evidence.naming import terms_of
from assay.evidence.naming.terms import KNOWN
from assay.readers.table.search.cells import Cell, Line, Lines, Look, cell_of, figure_of, joined
from assay.readers.table.search.tables import Layout, Row

LONGEST_RECEIPT = 300
"""In lines."""

_COUNT = re.compile(r"(?i)(?:x ?)?\d{1,3}(?:[.,]\d{1,3})?(?: ?(?:x|pcs?))?")
_BARE_COUNT = re.compile(r"(?i)x?\d\d?(?:[.,]00?)?(?:x|pcs?)?")
_ARTICLE_CODE = re.compile(r"[A-Z]?\d{5,}")
_TIMES = {"x", "X", "×", "*", "@", "="}
_LONGEST_TAX_MARK = 2  # As the `A` of `3.00 A`.
_OPTION = re.compile(r"[-+>]")
_LIKE_A_TOTAL = 72  # Out of 100. OCR makes `Subtutal` and `TUTAL` of the word.


class _Part(IntEnum):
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

    def figure(self, part: _Part) -> Decimal | None:
        return figure_of(self.parts[part].text) if part in self.parts else None

    def has(self, *parts: _Part) -> bool:
        return all(part in self.parts for part in parts)


def receipt_in(lines: Lines) -> Layout | None:
    if len(lines.all) > LONGEST_RECEIPT:
        return None
    parsed = [_parse(line, lines) for line in lines.all if line.cells]
    items = _items(parsed)
    first, end = _run_of_items(items)
    rows = [row for row in items[first:end] if not _is_no_item(row)]
    if not rows:
        return None
    return Layout(headings=_HEADINGS, rows=rows, totals=[row.home for row in items[end:]], is_receipt=True)


def _parse(line: Line, lines: Lines) -> _Parsed:
    """The amount and the price come off the right end, a count and a code off the left, and a name is left."""
    cells = [lines.words_of(cell, line) for cell in line.cells]
    # A speck, or the edge of something else in the photograph, may be read far to the right of an amount.
    while len(cells) > 2 and _is_money(cells[-2][-1]) and not any(map(_is_money, cells[-1])):
        cells.pop()
    words = _with_currencies_joined([word for cell in cells for word in cell])
    alone = {cell[0].start for cell in cells if len(cell) == 1}
    parts: dict[int, Cell] = {}
    if len(words) > 2 and len(words[-1].text) <= _LONGEST_TAX_MARK and looks_like_money(words[-2].text):
        words = words[:-1] if _is_money(words[-2]) and not words[-1].text.isdigit() else words
    if words and (_is_money(words[-1]) or _is_a_bare_amount(words[-1], alone)):
        is_a_price = words[-1].text.startswith("@") or (len(words) > 1 and words[-2].text in _TIMES)
        parts[_Part.PRICE if is_a_price and len(words) <= 3 else _Part.AMOUNT] = words.pop()
        _take_price_and_count(words, parts, alone)
    if len(words) > 1 and _ARTICLE_CODE.fullmatch(words[0].text):
        parts[_Part.CODE] = words.pop(0)
    if words and _Part.QUANTITY not in parts and _BARE_COUNT.fullmatch(words[0].text):
        parts[_Part.QUANTITY] = words.pop(0)
    while words and words[0].text in ("x", "X", "×"):
        words.pop(0)
    if any(has_letters(word.text) for word in words):
        parts[_Part.NAME] = joined_words(words)
    return _Parsed(line, parts)


def joined_words(words: list[Cell]) -> Cell:
    text = " ".join(word.text for word in words)
    return cell_of(words[0].start, words[-1].end, text, words[0].left, words[-1].right)


def _take_price_and_count(words: list[Cell], parts: dict[int, Cell], alone: set[int]) -> None:
    def drop_signs() -> bool:
        had_one = False
        while words and words[-1].text in _TIMES:
            had_one = bool(words.pop())
        return had_one

    is_multiplied = drop_signs()
    if words and _Part.PRICE not in parts and _is_money(words[-1]) and not _is_a_count(words[-1], parts):
        parts[_Part.PRICE] = words.pop()
        is_multiplied = drop_signs()
    if not (words and _COUNT.fullmatch(words[-1].text)):
        return
    # `Cola 33` is a name, unless the 33 is set apart, multiplies, or has a sign.
    count = words[-1]
    price, amount = (figure_of(parts[at].text) if at in parts else None for at in (_Part.PRICE, _Part.AMOUNT))
    multiplies = bool(price) and (figure_of(count.text) or 0) * (price or 0) == amount
    opens_with_one = len(words) > 1 and _BARE_COUNT.fullmatch(words[0].text)
    is_marked = is_multiplied or count.start in alone or "x" in count.text.casefold()
    if len(words) == 1 or ((multiplies or is_marked) and not opens_with_one):
        parts[_Part.QUANTITY] = words.pop()
        drop_signs()


def _is_a_count(word: Cell, parts: dict[int, Cell]) -> bool:
    """`2.00` is one beside an amount of `36,000`, and a price beside `4.00`."""
    amount = parts.get(_Part.AMOUNT)
    is_in_thousands = amount is not None and re.search(r"[.,]\d{3}", amount.text) is not None
    return is_in_thousands and _BARE_COUNT.fullmatch(word.text) is not None


def _with_currencies_joined(words: list[Cell]) -> list[Cell]:
    result: list[Cell] = []
    for word in words:
        if result and word.look is Look.NUMBER and result[-1].look is Look.TEXT and len(result[-1].text) <= 3:
            whole = joined([result[-1], word])
            if _is_money(word) and cell_of(0, 0, result[-1].text + word.text).look is Look.NUMBER:
                result[-1] = (
                    word._replace(text=word.text, start=whole.start) if result[-1].text != "-" else word
                )
                continue
        result.append(word)
    return result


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
        if not each.has(_Part.AMOUNT) or number in used:
            continue
        above = parsed[number - 1] if number and number - 1 not in used else None
        below = parsed[number + 1] if number + 1 < len(parsed) else None
        if each.has(_Part.NAME):
            other = next((at for at in (below, above) if at and _gives_the_factors(at, each)), None)
            if other is None and above and _is_only_factors(above) and not above.has(_Part.AMOUNT):
                other = above
        elif above and above.has(_Part.NAME) and not above.has(_Part.AMOUNT):
            other = above
        else:
            continue
        own = [each] if other is None else [each, other] if other is below else [other, each]
        used |= {number, number + (other is below and other is not None)}
        cells = (other.parts if other else {}) | each.parts
        if other and each.has(_Part.NAME) and other.has(_Part.AMOUNT):
            cells.setdefault(_Part.PRICE, other.parts[_Part.AMOUNT])
        rows.append(Row(each.line, cells, [at.line for at in own]))
    return rows


def _is_only_factors(parsed: _Parsed) -> bool:
    return parsed.has(_Part.QUANTITY) and not parsed.has(_Part.NAME)


def _gives_the_factors(other: _Parsed, item: _Parsed) -> bool:
    """Whether the other line is a count and a price that come to the item's amount."""
    if not _is_only_factors(other) or other.has(_Part.PRICE, _Part.AMOUNT):
        return False
    price = other.figure(_Part.PRICE) or other.figure(_Part.AMOUNT)
    return price is not None and price * (other.figure(_Part.QUANTITY) or 0) == item.figure(_Part.AMOUNT)


def _run_of_items(rows: list[Row]) -> tuple[int, int]:
    """Where they start and end. Above them may stand a telephone's or a table's number."""
    totals = (number for number, row in enumerate(rows) if number and _is_a_total(row))
    limit = next(totals, len(rows))
    amounts = [figure_of(row.cells[_Part.AMOUNT].text) or Decimal(0) for row in rows]
    counted = [Decimal(0) if _is_no_item(row) else amount for row, amount in zip(rows, amounts, strict=True)]
    for first in range(min(limit, 4)):
        for end in range(limit, first, -1):
            total = sum(counted[first:end])
            if total and total in amounts[end : end + 2] and (end == limit or not _has_a_count(rows[end])):
                if end - first > 1 or first == 0:
                    return first, end
    return 0, limit


def _has_a_count(row: Row) -> bool:
    return _Part.QUANTITY in row.cells


def _is_a_total(row: Row) -> bool:
    name = row.cells[_Part.NAME].text
    terms = terms_of(name)
    role = role_in(terms)
    if role is LineRole.TOTAL:
        return terms <= KNOWN or not _has_a_count(row)
    if role is LineRole.PAYMENT:
        return terms <= KNOWN
    letters = "".join(filter(str.isalpha, name.casefold()))
    return max(fuzz.ratio(letters, word) for word in ("total", "subtotal")) >= _LIKE_A_TOTAL


def _is_no_item(row: Row) -> bool:
    """A discount, a tax, a count of items, or an option that costs nothing."""
    name, amount = row.cells[_Part.NAME].text, figure_of(row.cells[_Part.AMOUNT].text) or 0
    terms = terms_of(name)
    if amount < 0 or (not amount and _OPTION.match(name)):
        return True
    return bool(terms) and terms <= KNOWN and not _has_a_count(row)
