"""A document as numbered lines of cells."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from assay.checks.places.lists.grid_line import LONGEST_ROW, GridLine, MarkupLine, PrintedNumber, cell_counts
from assay.checks.places.lists.markup import Markup
from assay.documents.document import Document, Span
from assay.documents.lines import Extent, Separator
from assay.evidence.csv_tables import with_semicolons_in_tables
from assay.evidence.index import Index
from assay.evidence.matches import offsets
from assay.evidence.printed import Value

LONGEST_RECORD = 100_000
"""No longer line has cells, however it is delimited. A sheet's cell may hold 32,767 characters."""

_LINES_KEPT = 2_048  # A list is checked from top to bottom, so only the latest lines are asked for again.
_FILLED_LINE = re.compile(r"(?m)^\f*+(?=[^\n]*?[^\W_])([^\r\n]*+)")
# One whose quoted cells have line breaks in them.
_CSV_CELL = rf'(?:"(?:[^"]|""){{0,{LONGEST_RECORD}}}+"|[^",;\r\n]*+)'
_CSV_RECORD = re.compile(rf"{_CSV_CELL}(?:[,;]{_CSV_CELL})++(?![^\r\n])")


class Grid:
    """Lines with no letter or digit, such as rules, are left out, so the next line is the next with text."""

    has_panes = False

    def __init__(self, document: Document, index: Index, extents: Iterable[Extent] | None = None) -> None:
        """`extents` are the lines, if they are not to be the document's own."""
        self.document = document
        self.index = index
        self.printed = index.printed
        self._starts, self._ends = offsets(), offsets()
        for start, end in self._filled_lines() if extents is None else extents:
            self._starts.append(start)
            self._ends.append(end)
        self.line = lru_cache(maxsize=_LINES_KEPT)(self._line)

    @cached_property
    def markup(self) -> Markup:
        return Markup(self.document.text)

    def __len__(self) -> int:
        return len(self._starts)

    @cached_property
    def with_semicolons(self) -> str:
        """The document's text, with those between the cells of its CSV tables."""
        return with_semicolons_in_tables(self.document.text)

    def number_at(self, offset: int) -> int:
        """Of the line that holds this character."""
        return max(0, bisect_right(self._starts, offset) - 1)

    def numbers_of(self, span: Span) -> Iterable[int]:
        """Of the lines that it runs through."""
        return range(self.number_at(span.start), self.number_at(span.end - 1) + 1)

    def extent_of(self, number: int) -> Extent:
        return self._starts[number], self._ends[number]

    def is_running_text(self, number: int) -> bool:
        return self._ends[number] - self._starts[number] > LONGEST_ROW and not self._is_a_record(number)

    def _is_a_record(self, number: int) -> bool:
        """Whether a delimiter gives it as many cells as the line above or below it."""
        if self.markup.holds(self._starts[number]):
            return False
        own, *others = (self._cell_counts(each) for each in (number, number - 1, number + 1))
        return any(own & each for each in others)

    def _cell_counts(self, number: int) -> set[tuple[Separator, int]]:
        if not 0 <= number < len(self) or self._ends[number] - self._starts[number] > LONGEST_RECORD:
            return set()
        return cell_counts(self.document.text[slice(*self.extent_of(number))])

    def opens_a_page(self, number: int) -> bool:
        return number > 0 and self.document.text.find("\f", self._ends[number - 1], self._starts[number]) >= 0

    def follows_a_blank(self, number: int) -> bool:
        """Whether an empty line or a rule stands directly above it."""
        return number > 0 and self.document.text.count("\n", self._ends[number - 1], self._starts[number]) > 1

    def prints_near(self, value: Value, value_format: str | None, number: int, most: int) -> Iterator[Span]:
        """Up to `most` prints of the value from this line on, and as many above it."""
        matches, offset = self.printed.matches(value, value_format), self.folded_offset(self._starts[number])
        for extents in (matches.after(offset), matches.before(offset)):
            for _, extent in zip(range(most), extents, strict=False):
                yield self.printed.folded.span(extent)

    def numbers_between(self, start: int, end: int) -> Iterator[PrintedNumber]:
        for extent, readings in self.printed.numbers_between(
            self.folded_offset(start), self.folded_offset(end)
        ):
            magnitudes = tuple(dict.fromkeys(each.copy_abs() for each in readings))
            span = self.printed.folded.span(extent)
            has_a_sign = not (span.text[:1].isdecimal() and span.text[-1:].isdecimal())
            yield PrintedNumber(span, magnitudes, is_negative=has_a_sign and min(readings) < 0)

    def excerpt(self, start: int, end: int) -> GridLine:
        """A stretch of running text, to be quoted as a row is."""
        return GridLine(self, self.number_at(start), (start, end))

    def folded_offset(self, offset: int) -> int:
        return self.printed.folded.offset_of(min(offset, len(self.document.text)))

    def _filled_lines(self) -> Iterator[Extent]:
        covered = 0
        for match in _FILLED_LINE.finditer(self.document.text):
            if match.start(1) < covered:
                continue
            if self.markup.holds(match.start(1)):
                yield from self.markup.rows_of(*match.span(1))
            elif match[1].count('"') % 2 and (
                record := _CSV_RECORD.match(self.document.text, match.start(1))
            ):
                covered = record.end()
                yield record.span()
            else:
                yield match.span(1)

    def _line(self, number: int) -> GridLine:
        kind = MarkupLine if self.markup.holds(self._starts[number]) else GridLine
        return kind(self, number, self.extent_of(number))
