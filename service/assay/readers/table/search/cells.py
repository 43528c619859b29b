"""A document as lines of cells. Each cell has a left and a right, whatever the file's format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import count, groupby
from operator import attrgetter
from typing import NamedTuple
from unicodedata import east_asian_width

from assay.checks.places.lists.grid import LONGEST_RECORD, Grid
from assay.checks.places.lists.grid_line import GridLine, MarkupLine
from assay.documents.document import Page, Word
from assay.documents.lines import Separator, cells_of, has_digits
from assay.evidence.conventions import currency_words
from assay.evidence.folding import fold
from assay.evidence.numerals import magnitudes
from assay.evidence.rewritten.digit_runs import digits_of
from assay.grammar.spellings import composed
from assay.readers.table.search.furniture import furniture_in

_LONGEST_FIGURE = 40
_MARKS = {Separator.COMMA: ",", Separator.SEMICOLON: ";"}
_CSV_CELL = {
    mark: re.compile(rf' *(?:"((?:[^"]|""){{0,{LONGEST_RECORD}}}+)" *|([^{mark}\r\n]*))') for mark in ",;"
}
_NO_VALUE = re.compile(r"(?i)[-–—−_.]+|n/a|n\.a\.")
_NUMERAL = r"\d+(?:[.,'’]\d+|[ \u00a0\u202f]\d{3}(?!\d))*|[.,]\d+"
_NUMBER = re.compile(
    rf"[-–−+(~@ ]*(?P<currency>[^\W\d_]{{1,3}}\.?)?[^\w(]{{0,3}}\(?(?P<numeral>{_NUMERAL})"
    r"(?P<raised>[.,]?\^\d{1,3}|[.,]?[⁰¹²³⁴-⁹]{1,3})?[-–−)]? ?(?:[^\s\d]{1,6}[23]?)?\)?"
)
_MONTH = r"[^\W\d_]{3,9}\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d{{1,2}}\1\d{{2,4}}|\d\d?/\d\d?|\d\d?\.?[- ]{_MONTH}[- ,]+\d{{2,4}}|\d\d?-{_MONTH}"
    rf"|{_MONTH} \d\d?, ?\d{{4}})(?:[ T]\d\d?:\d\d.*)?"
)


class Look(Enum):
    """What a cell seems to hold."""

    TEXT = auto()
    CODE = auto()  # One word with a digit in it, such as `K-0042`.
    NUMBER = auto()  # With any sign, currency or unit.
    DATE = auto()
    NOTHING = auto()  # A dash, or `n/a`.


FIGURES = (Look.NUMBER, Look.DATE)


class Cell(NamedTuple):
    start: int
    end: int
    text: str
    look: Look
    left: float = 0
    right: float = 0
    """In the page's units, in characters, or in columns, as its line's `measure` says."""
    pieces: tuple["Cell", ...] = ()
    """Those that it was joined from."""

    def overlap(self, left: float, right: float) -> float:
        """The width that it shares with this stretch, or else minus the gap between them."""
        return min(self.right, right) - max(self.left, left)


def cell_of(start: int, end: int, text: str, left: float = 0, right: float = 0) -> Cell:
    text = " ".join(composed(text).replace("\0", "").split())
    return Cell(start, end, text, look_of(text), left, right)


def joined(cells: list[Cell]) -> Cell:
    """One cell for several that are read one after another. A word that broke at a hyphen is made whole."""
    if len(cells) == 1:
        return cells[0]
    text = ""
    for cell in cells:
        is_broken_word = len(text) > 1 and text[-1] == "-" and text[-2].isalnum()
        text += cell.text if is_broken_word or not text else f" {cell.text}"
    left, right = min(cell.left for cell in cells), max(cell.right for cell in cells)
    return cell_of(cells[0].start, cells[-1].end, text, left, right)._replace(pieces=tuple(cells))


@lru_cache(maxsize=4096)
def look_of(text: str) -> Look:
    if len(text) > _LONGEST_FIGURE or not has_digits(text):
        return Look.NOTHING if _NO_VALUE.fullmatch(text) else Look.TEXT
    if _DATE.fullmatch(text):
        return Look.DATE
    if number := _NUMBER.fullmatch(text):
        currency = (number["currency"] or "").rstrip(".").casefold()
        # `R143342` is a plate's number, and `R1,433.42` is rand.
        is_money = currency in currency_words() and (len(currency) > 1 or not number["numeral"].isdigit())
        if is_money or not currency:
            return Look.NUMBER
    return Look.TEXT if " " in text else Look.CODE


def figure_of(text: str) -> Decimal | None:
    """Roughly the number in a cell, to test sums by. `1.250` is taken for a whole number."""
    number = _NUMBER.fullmatch(text) if look_of(text) is Look.NUMBER else None
    readings = magnitudes(number["numeral"], None) if number else ()
    if not (number and readings):
        return None
    figure, raised = max(readings), digits_of(fold(number["raised"] or ""))
    if len(raised) == 2 and not figure % 1:
        figure += Decimal(f"0.{raised}")
    is_negative = text[0] == "(" or "-" in fold(text[: number.start("numeral")] + text[-1])
    return -figure if is_negative else figure


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    number: int
    start: int
    end: int
    """Of the text's line. Several lines of a page may share one, where a cell wraps."""
    cells: list[Cell]
    """Those that aren't empty."""
    measure: Separator | None
    """None on a page, `GAP` where spaces set the cells apart, and otherwise the delimiter."""
    page: int
    top: float = 0
    bottom: float = 0

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def has_figures(self) -> bool:
        return any(cell.look in FIGURES for cell in self.cells)

    @property
    def kind(self) -> tuple[bool, ...]:
        """Which of its cells are figures. A table's rows are mostly of one kind."""
        return tuple(cell.look in FIGURES for cell in self.cells)

    @property
    def is_delimited(self) -> bool:
        return self.measure not in (None, Separator.GAP)


class Lines:
    """Every line that has a letter or a digit."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._document = grid.document
        self.all = list(self._lines())

    def words_of(self, cell: Cell, line: Line) -> list[Cell]:
        """For a cell that is really two, with too small a gap between them."""
        if line.is_delimited:
            return [cell]
        text, words = self._document.text, []
        if line.measure is None and (page := self._page_at(cell.start)):
            for word in page.words_between(cell.start, cell.end):
                start, end = page.start + word.start, page.start + word.end
                words.append(cell_of(start, end, text[start:end], word.left, word.right))
            return words or [cell]
        for found in re.compile(r"\S+").finditer(text, cell.start, cell.end):
            left = cell.left + _width(text[cell.start : found.start()])
            words.append(cell_of(found.start(), found.end(), found[0], left, left + _width(found[0])))
        return words

    def is_furniture(self, line: Line) -> bool:
        return line in self._furniture

    @cached_property
    def _furniture(self) -> set[Line]:
        has_pages = bool(self._document.pages) or self.all[-1].page > 0
        return furniture_in(self.all, self._document.text) if has_pages else set()

    def _lines(self) -> Iterator[Line]:
        numbers = count()
        page = covered = 0
        csv: tuple[Separator, int] | None = None  # The delimiter and the width of the line above.
        for printed in map(self.grid.line, range(len(self.grid))):
            if printed.start < covered:  # It is the rest of a quoted cell.
                continue
            page += self.grid.opens_a_page(printed.number)
            if on_page := self._page_at(printed.start):
                for cells, top, bottom in self._levels(printed, on_page):
                    yield Line(next(numbers), printed.start, printed.end, cells, None, page, top, bottom)
            elif record := self._csv_record(printed, csv):
                cells, covered, csv = record
                yield Line(next(numbers), printed.start, covered, cells, csv[0], page)
            else:
                csv = None
                yield self._line_of_text(printed, next(numbers), page)

    def _levels(self, printed: GridLine, page: Page) -> Iterator[tuple[list[Cell], int, int]]:
        """The cells, top and bottom of each line on the page that a line of the text was made from.

        The text has put what seemed to be the rest of a wrapped cell back into it. That is decided anew.
        """
        text = self._document.text
        levels: list[list[tuple[Cell, list[Word]]]] = []
        level, previous_end = 0, printed.start
        for _, own in groupby(page.words_between(printed.start, printed.end), key=attrgetter("cell")):
            words = list(own)
            start, end = page.start + words[0].start, page.start + words[-1].end
            level = level + 1 if levels and "\t" not in text[previous_end:start] else 0
            left, right = min(word.left for word in words), max(word.right for word in words)
            levels += [[]] if level == len(levels) else []
            levels[level].append((cell_of(start, end, text[start:end], left, right), words))
            previous_end = end
        for found in levels:
            words = [word for _, own in found for word in own]
            yield (
                [cell for cell, _ in found],
                min(word.top for word in words),
                max(word.bottom for word in words),
            )

    def _line_of_text(self, printed: GridLine, number: int, page: int) -> Line:
        separator, text = printed.separator, printed.text
        if isinstance(printed, MarkupLine) or separator not in (Separator.TAB, Separator.BAR, Separator.GAP):
            extents = [
                (printed.start + len(text) - len(text.lstrip()), printed.start + len(text.rstrip()), 0)
            ]
            separator = Separator.GAP
        elif separator is Separator.TAB:  # A sheet's row may be too long for a `GridLine` to divide.
            text = self._document.text[printed.start : printed.end]
            found = enumerate(cells_of(text, separator))
            extents = [
                (printed.start + start, printed.start + end, at) for at, (start, end) in found if start < end
            ]
        else:
            extents = [(cell.start, cell.end, cell.column) for cell in printed.cells]
        cells = []
        for start, end, column in extents:
            own = text[start - printed.start : end - printed.start]
            own = own[1:-1] if len(own) > 2 and own[0] == own[-1] == '"' else own
            left = _width(text[: start - printed.start]) if separator is Separator.GAP else column
            cells.append(
                cell_of(start, end, own, left, left + (_width(own) if separator is Separator.GAP else 1))
            )
        return Line(number, printed.start, printed.end, cells, separator, page)

    def _csv_record(
        self, printed: GridLine, above: tuple[Separator, int] | None
    ) -> tuple[list[Cell], int, tuple[Separator, int]] | None:
        """Its cells, end and form. A line that has the form of the one above needn't look like CSV."""
        if isinstance(printed, MarkupLine):
            return None
        if above:
            cells, end, width = self._split(printed.start, _MARKS[above[0]])
            if width == above[1]:
                return cells, end, above
        if printed.separator not in _MARKS:
            return None
        cells, end, width = self._split(printed.start, _MARKS[printed.separator])
        return cells, end, (printed.separator, width)

    def _split(self, start: int, mark: str) -> tuple[list[Cell], int, int]:
        """As `csv.reader` would, which gives no offsets."""
        text, cells, column = self._document.text, [], 0
        while found := _CSV_CELL[mark].match(text, start):
            group = 1 if found[1] is not None else 2
            if found[group].strip():
                own = found[group].replace('""', '"') if group == 1 else found[group]
                cells.append(cell_of(*found.span(group), own, column, column + 1))
            column += 1
            start = found.end() + 1
            if not text.startswith(mark, found.end()):
                break
        return cells, start - 1, column

    def _page_at(self, offset: int) -> Page | None:
        return next(iter(self._document.pages_between(offset, offset + 1)), None)


def _width(text: str) -> int:
    """In a terminal's columns, where a Chinese character takes two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(each) in "WF") for each in text)
