"""One line of a till's receipt, taken apart by what its words look like."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum

from assay.checks.places.lists.grid_line import has_letters, looks_like_money
from assay.readers.table.search.cells import Cell, Line, Lines, Look, cell_of, figure_of

_COUNT = re.compile(r"(?i)(?:x ?)?\d{1,3}(?:[.,]\d{1,3})?(?: ?(?:x|pcs?))?")
_BARE_COUNT = re.compile(r"(?i)x?\d\d?(?:[.,]00?)?(?:x|pcs?)?")
_ARTICLE_CODE = re.compile(r"[A-Z]?\d{5,}")
_PRODUCT = re.compile(r"(?i)(\d{1,3}x)(@?\d[\d.,]+|(?-i:[A-Z])[^\W\d_]+)")
_OPENING_COUNT = re.compile(r"(\d\d?)x? ?([^\W\d_]{2}.*)")
_CLOSING_COUNT = re.compile(r"(.*[^\d\s.,/-]) ?([1-9])")
_TIMES = {"x", "X", "×", "*", "@", "="}
_LONGEST_TAX_MARK = 2  # As the `A` of `3.00 A`.


class Slot(IntEnum):
    CODE = 0
    QUANTITY = 1
    NAME = 2
    PRICE = 3
    AMOUNT = 4


@dataclass
class TillLine:
    line: Line
    parts: dict[int, Cell] = field(default_factory=dict)

    def figure(self, part: Slot) -> Decimal | None:
        return figure_of(self.parts[part].text) if part in self.parts else None

    def has(self, *parts: Slot) -> bool:
        return all(part in self.parts for part in parts)


def parse_line(line: Line, lines: Lines) -> TillLine:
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
        parts[Slot.PRICE if is_a_price and len(words) <= 3 else Slot.AMOUNT] = words.pop()
        _take_price_and_count(words, parts, alone)
    if len(words) > 1 and _ARTICLE_CODE.fullmatch(words[0].text):
        parts[Slot.CODE] = words.pop(0)
    if words and Slot.QUANTITY not in parts and _BARE_COUNT.fullmatch(words[0].text):
        parts[Slot.QUANTITY] = words.pop(0)
    while words and words[0].text in ("x", "X", "×"):
        words.pop(0)
    if any(has_letters(word.text) and not _COUNT.fullmatch(word.text) for word in words):
        parts[Slot.NAME] = _as_one(words)
    return TillLine(line, parts)


def with_count_parted(cells: dict[int, Cell], *, is_closing: bool) -> dict[int, Cell] | None:
    """A line's parts, if its name opens with a count, as `2Rye loaf` does, or closes with one."""
    name = cells[Slot.NAME]
    found = (_CLOSING_COUNT if is_closing else _OPENING_COUNT).fullmatch(name.text)
    if not found or Slot.QUANTITY in cells:
        return None
    if is_closing:
        count = cell_of(name.end - 1, name.end, found[2])
        rest = name._replace(end=name.end - (len(name.text) - found.end(1)), text=found[1])
    else:
        count = cell_of(name.start, name.start + found.end(1), found[1])
        rest = name._replace(start=name.start + found.start(2), text=found[2])
    return cells | {Slot.QUANTITY: count, Slot.NAME: rest}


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
        elif Slot.PRICE not in parts and _is_a_price(word, parts):
            parts |= _unglued(word, parts)
        elif Slot.QUANTITY not in parts and _is_the_count(words, parts, is_multiplied or word.start in alone):
            parts[Slot.QUANTITY] = word
        else:
            return
        words.pop()


def _is_a_price(word: Cell, parts: dict[int, Cell]) -> bool:
    amount = parts.get(Slot.AMOUNT)
    is_repeated = amount is not None and word.text == amount.text and (word.text == "0" or len(word.text) > 2)
    return is_repeated or (_is_money(word) and not _is_a_count(word, parts))


def _unglued(price: Cell, parts: dict[int, Cell]) -> dict[int, Cell]:
    """OCR may lose the space after a count. `214.000` beside `28.000` is 2 at 14.000."""
    amount = figure_of(parts[Slot.AMOUNT].text) if Slot.AMOUNT in parts else None
    count, rest = price.text[0], price.text[1:]
    if (
        amount
        and count.isdecimal()
        and rest[:1].isdecimal()
        and int(count) * (figure_of(rest) or 0) == amount
    ):
        return {
            Slot.QUANTITY: cell_of(price.start, price.start + 1, count),
            Slot.PRICE: cell_of(price.start + 1, price.end, rest),
        }
    return {Slot.PRICE: price}


def _is_the_count(words: list[Cell], parts: dict[int, Cell], is_set_apart: bool) -> bool:
    """`Cola 33` is a name, unless the 33 is set apart, multiplies, or has a sign."""
    last = words[-1].text
    is_first_the_count = _BARE_COUNT.fullmatch(words[0].text) and words[0].text.strip("0.,")
    if not _COUNT.fullmatch(last) or (len(words) > 1 and is_first_the_count):
        return False
    price, amount = (figure_of(parts[at].text) if at in parts else None for at in (Slot.PRICE, Slot.AMOUNT))
    multiplies = bool(price) and (figure_of(last) or 0) * (price or 0) == amount
    return len(words) == 1 or is_set_apart or multiplies or "x" in last.casefold()


def _is_a_count(word: Cell, parts: dict[int, Cell]) -> bool:
    """`2.00` is one beside an amount of `36,000`, and a price beside `4.00`."""
    amount = parts.get(Slot.AMOUNT)
    is_in_thousands = amount is not None and re.search(r"[.,]\d{3}", amount.text) is not None
    return is_in_thousands and _BARE_COUNT.fullmatch(word.text) is not None


def _words_of(cell: Cell, line: Line, lines: Lines) -> list[Cell]:
    """With `2x1.50` and `2xTea` in two, and less the currency that opens a cell such as `Rp 27.000`."""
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
