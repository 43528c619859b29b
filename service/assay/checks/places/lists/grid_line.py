"""One line of a grid: its cells, and which of them stands under which of another line's."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import east_asian_width

from assay.checks.places.lists.markup import MarkedValue
from assay.documents.document import Span
from assay.documents.lines import Extent, Separator, cells_of, has_digits

if TYPE_CHECKING:
    from assay.checks.places.lists.grid import Grid

LONGEST_ROW = 2_000
"""In characters. A longer line is running text, and has no cells, unless it is delimited as the next is."""

_FEWEST_CELLS_OF_A_RECORD = 3
_PAIRINGS_KEPT = 8  # A heading is paired with every row in turn.
_LONGEST_QUOTE = 120
_MOST_WORDS_IN_A_ROW = 16
_END = attrgetter("end")

_NO_BREAK_GAP = re.compile("[ \u00a0]{2,}")
_GAPS = re.compile(r"(?<=\S) {2,}(?=\S)")
_BARE_SEMICOLON = re.compile(r";(?! )")
# Beside a word, where it can't be a number's own, or in a line that has no spaces at all.
_BARE_COMMA = re.compile(r"[^\s\d],\S|,[^\s\d-]|^[^\s,]*+,[^\s,]*+,\S*+$")
_LETTER = re.compile(r"[^\W\d_]")
_MOST_LETTERS_OF_A_UNIT = 3  # As in "2x", "Rp30,000" and "12kg".
_FRACTION_OR_GROUP = re.compile(r"\d[.,'’ ]\d")


class PrintedNumber(NamedTuple):
    span: Span
    readings: tuple[Decimal, ...]
    """Without their signs. `1.250` has two."""
    is_negative: bool
    """By a sign or brackets of its own, and not by its column."""


class GridCell(NamedTuple):
    start: int
    end: int
    column: int
    """Its position in the line, where empty cells count too."""


def looks_like_money(text: str) -> bool:
    """True of `12.50` and `58,000`, and false of a bare count such as `2`."""
    return bool(_FRACTION_OR_GROUP.search(text))


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))


def cell_counts(text: str) -> set[tuple[Separator, int]]:
    """Each delimiter that makes a record of the line, with the number of cells that it gives."""
    separators = [Separator.TAB, Separator.BAR]
    separators += [Separator.SEMICOLON] if _BARE_SEMICOLON.search(text) else []
    separators += [Separator.COMMA] if _BARE_COMMA.search(text) else []
    counts = ((each, len(cells_of(text, each))) for each in separators)
    return {(each, count) for each, count in counts if count >= _FEWEST_CELLS_OF_A_RECORD}


class GridLine:
    """Its parts are found when they are first asked for. All offsets are the document's."""

    def __init__(self, grid: "Grid", number: int, extent: Extent) -> None:
        self._grid = grid
        self._pairings: dict[int, Mapping[GridCell, GridCell]] = {}  # By the other line's number.
        self.number = number
        self.start, self.end = extent
        self._origin = self.start  # Where the document's line starts.
        self._is_running_text = self.end - self.start > LONGEST_ROW and (
            extent != grid.extent_of(number) or grid.is_running_text(number)
        )
        self.text = grid.document.text[
            self.start : self.start + LONGEST_ROW if self._is_running_text else self.end
        ]
        if "\u00a0" in self.text:  # Text that was copied from a web page is aligned with these.
            self.text = _NO_BREAK_GAP.sub(lambda gap: " " * len(gap[0]), self.text)

    @property
    def labels(self) -> Mapping[GridCell, str]:
        """The keys of its cells, where it is JSON or XML."""
        return {}

    @property
    def quoted(self) -> str:
        """For a message."""
        return f"“{' '.join(self.text.split())[:_LONGEST_QUOTE]}”"

    def text_of(self, cell: GridCell) -> str:
        return self.text[cell.start - self.start : cell.end - self.start]

    def span_of(self, cell: GridCell) -> Span:
        return Span(cell.start, cell.end, self.text_of(cell))

    @cached_property
    def separator(self) -> Separator:
        if "\t" in self.text:
            return Separator.TAB
        if "|" in self.text:
            return Separator.BAR
        if _GAPS.search(self.text):
            return Separator.GAP
        if _BARE_SEMICOLON.search(self.text):
            return Separator.SEMICOLON
        return Separator.COMMA if _BARE_COMMA.search(self.text) or self._is_spaced_csv else Separator.SPACE

    @cached_property
    def _is_spaced_csv(self) -> bool:
        """Whether it is a table's row, though a space follows a comma as in prose."""
        if ", " not in self.text:
            return False
        return self._grid.with_semicolons.count(";", self.start, self.end) > self.text.count(";")

    @cached_property
    def cells(self) -> list[GridCell]:
        """Those that aren't empty. Between single spaces, each number is a cell, as is each run of words."""
        if self._is_running_text:
            return []
        is_spaced = self.separator is Separator.COMMA and self._is_spaced_csv
        extents = cells_of(self.text.replace(", ", ",\t") if is_spaced else self.text, self.separator)
        if self.separator is Separator.SPACE:
            extents = list(self._with_words_joined(extents))
        cells = []
        for column, (start, end) in enumerate(extents):
            if end - start > 1 and self.text[start] == self.text[end - 1] == '"':
                start, end = start + 1, end - 1
            if start < end:
                cells.append(GridCell(self.start + start, self.start + end, column))
        return cells

    @cached_property
    def is_prose(self) -> bool:
        """Whether it has no delimiter, and ends as a sentence does or has more words than a row."""
        if self._is_running_text:
            return True
        if self.separator is not Separator.SPACE:
            return False
        text = self.text.rstrip()
        words = sum(not has_digits(word) for word in text.split())
        return words > _MOST_WORDS_IN_A_ROW or text.endswith("。") or (text.endswith(".") and words > 3)

    @property
    def has_columns(self) -> bool:
        """Whether a cell's position means something. Two cells with a gap between are just two ends."""
        if self.separator is Separator.GAP:
            return len(self.cells) > 2
        return self.separator is not Separator.SPACE

    @property
    def measure(self) -> Separator | None:
        """What its `places` count: one delimiter's columns, or characters. None is for a page's units."""
        if self._page_edges is not None:
            return None
        return Separator.GAP if self.separator is Separator.SPACE else self.separator

    @cached_property
    def places(self) -> Mapping[GridCell, Extent]:
        """Each cell's left and right."""
        if self.measure is Separator.GAP:
            return {cell: (cell.start - self._origin, cell.end - self._origin) for cell in self.cells}
        return self._page_edges or {cell: (cell.column, cell.column + 1) for cell in self.cells}

    def cell_at(self, offset: int) -> GridCell | None:
        """The one that holds this character, or else the next."""
        position = bisect_right(self.cells, offset, key=_END)
        return self.cells[position] if position < len(self.cells) else None

    @cached_property
    def numbers(self) -> list[PrintedNumber]:
        has_any = self.cells and has_digits(self.text)
        return list(self._grid.numbers_between(self.start, self.end)) if has_any else []

    @cached_property
    def dates(self) -> list[Span]:
        if not (self.cells and has_digits(self.text)):
            return []
        printed = self._grid.printed
        start, end = map(self._grid.folded_offset, (self.start, self.end))
        return [printed.folded.span(extent) for extent, _ in printed.dates_between(start, end)]

    def numbers_in(self, cell: GridCell) -> list[PrintedNumber]:
        return [each for each in self.numbers if cell.start < each.span.end <= cell.end]

    def cells_under(self, other: "GridLine") -> Mapping[GridCell, GridCell]:
        """For each cell of the other line, this line's cell in the same column, if it has one."""
        if other.number not in self._pairings:
            if len(self._pairings) > _PAIRINGS_KEPT:
                self._pairings.clear()
            self._pairings[other.number] = self._paired_with(other) if self.shares_columns_with(other) else {}
        return self._pairings[other.number]

    def _paired_with(self, other: "GridLine") -> dict[GridCell, GridCell]:
        if self._edges is None or other._edges is None or self._is_spaced_alike(other):
            by_column = {cell.column: cell for cell in self.cells}
            return {cell: by_column[cell.column] for cell in other.cells if cell.column in by_column}
        overlaps = dict(_overlaps(other._edges, self._edges))
        if len(self.cells) == len(other.cells):
            # A long text may reach under the next heading, and a number that is set right may miss its own.
            # So cells pair up in order, unless one stands under another and not under its twin.
            twins = dict(zip(other.cells, self.cells, strict=True))
            may_pair_up = len(overlaps) == len(twins) or self._is_heading_or_row(other)
            if may_pair_up and all(twins[cell] in widths for cell, widths in overlaps.items()):
                return twins
        pairs = {cell: max(widths, key=widths.__getitem__) for cell, widths in overlaps.items()}
        if pairs and self._is_heading_or_row(other):
            # Numbers that are set right may all miss headings that are set left. As many pair up in order.
            last = max(pairs)
            theirs = [cell for cell in other.cells if cell > last]
            ours = [cell for cell in self.cells if cell > pairs[last]]
            if len(ours) == len(theirs) > 1:
                pairs.update(zip(theirs, ours, strict=True))
        return pairs

    def _is_heading_or_row(self, other: "GridLine") -> bool:
        """Whether one line has digits and the other none. Two rows that don't line up have other columns."""
        return has_digits(self.text) != has_digits(other.text)

    def shares_columns_with(self, other: "GridLine") -> bool:
        """Whether the two lines' cells can be compared at all."""
        if isinstance(self, MarkupLine) != isinstance(other, MarkupLine):
            return False
        if self._page_edges is not None and other._page_edges is not None:
            return True
        if self.separator is not other.separator or self._page_edges or other._page_edges:
            return False
        return self.separator is not Separator.SPACE or self._digit_pattern == other._digit_pattern

    def _is_spaced_alike(self, other: "GridLine") -> bool:
        """Whether counting can't line them up: one fixed gap divides their cells, or characters are wide."""
        if self._page_edges is not None or len(self.cells) != len(other.cells):
            return False
        is_wide = self._has_wide_characters or other._has_wide_characters
        return (len(self._gaps) == 1 and self._gaps == other._gaps) or (
            is_wide and self._is_heading_or_row(other)
        )

    @cached_property
    def _has_wide_characters(self) -> bool:
        return not self.text.isascii() and any(east_asian_width(each) in "WF" for each in self.text)

    @cached_property
    def _gaps(self) -> set[str]:
        return set(_GAPS.findall(self.text))

    @cached_property
    def _digit_pattern(self) -> list[bool]:
        return [_is_figure(self.text_of(cell)) for cell in self.cells]

    @cached_property
    def _edges(self) -> Mapping[GridCell, Extent] | None:
        """Each cell's left and right, on the page or in characters. None where delimiters mark columns."""
        return self.places if self._page_edges is not None or self.separator is Separator.GAP else None

    @cached_property
    def _page_edges(self) -> dict[GridCell, Extent] | None:
        """A page's tabs mark gaps and not columns, so there only positions can be trusted."""
        pages = self._grid.document.pages_between(self.start, self.end)
        if not (pages and self.cells):
            return None
        page, edges = pages[0], dict[GridCell, Extent]()
        for word in page.words_between(self.start, self.end):
            if cell := self.cell_at(page.start + word.start):
                left, right = edges.get(cell, (word.left, word.right))
                edges[cell] = min(left, word.left), max(right, word.right)
        return edges if len(edges) == len(self.cells) else None

    def _with_words_joined(self, words: list[Extent]) -> Iterator[Extent]:
        run: Extent | None = None
        for start, end in words:
            if _is_figure(self.text[start:end]):
                yield from [run, (start, end)] if run else [(start, end)]
                run = None
            else:
                run = (run[0] if run else start, end)
        if run:
            yield run


class MarkupLine(GridLine):
    """A row of JSON or XML. Its cells are its values, and those that have the same keys are one column."""

    @cached_property
    def labels(self) -> Mapping[GridCell, str]:
        return {cell: each.label for cell, each in zip(self.cells, self._values, strict=True) if each.label}

    @cached_property
    def separator(self) -> Separator:
        return Separator.COMMA

    @cached_property
    def cells(self) -> list[GridCell]:
        return [GridCell(each.start, each.end, each.column) for each in self._values]

    @cached_property
    def _values(self) -> list[MarkedValue]:
        is_a_row = self.end - self.start <= LONGEST_ROW
        return list(self._grid.markup.values_between(self.start, self.end)) if is_a_row else []

    @cached_property
    def _page_edges(self) -> None:
        return None


def _overlaps(
    upper: Mapping[GridCell, Extent], lower: Mapping[GridCell, Extent]
) -> Iterator[tuple[GridCell, dict[GridCell, int]]]:
    """Each upper cell that has others under it, with the width that it shares with each."""
    in_order = sorted(lower, key=lower.__getitem__)
    rights = [lower[cell][1] for cell in in_order]
    for cell, (left, right) in upper.items():
        widths = {}
        for other in islice(in_order, bisect_right(rights, left), None):
            if lower[other][0] >= right:
                break
            widths[other] = min(right, lower[other][1]) - max(left, lower[other][0])
        if widths:
            yield cell, widths


def _is_figure(word: str) -> bool:
    return has_digits(word) and len(_LETTER.findall(word)) <= _MOST_LETTERS_OF_A_UNIT
