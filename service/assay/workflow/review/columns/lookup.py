"""A document's lines of cells, looked up by an offset or by the words that they print."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace

from assay.checks.places.lists.grid import Grid
from assay.documents.document import Span
from assay.documents.lines import Separator
from assay.readers.table.search.cells import Cell, Line, Lines, cell_of

# A line of JSON or XML that is printed with one value to a line.
_ONE_VALUE = re.compile(
    r'\s*+(?:"(?P<key>[^"]+)": *+"?+|<(?P<tag>[\w:.-]+)>)'
    r'(?P<value>[^"<>{\[\\]{1,500}?)(?:"?,?|</(?P=tag)>)\s*+'
)


class LineLookup(Lines):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.keys: dict[int, str] = {}
        """Of the values of JSON and XML, by where they start."""
        self.all = list(map(self._with_keys, self.all))
        # By cell, since the lines of a page interleave in the text where a cell wraps.
        self._cells = sorted((cell.end, cell.start, line.number) for line in self.all for cell in line.cells)
        self._ends = [end for end, _, _ in self._cells]
        self._with_word = defaultdict[str, set[int]](set)
        for line in self.all:
            for word in line.text.split():
                self._with_word[word].add(line.number)
        self._printing: dict[frozenset[str], list[int]] = {}

    def at(self, span: Span) -> Line | None:
        """The line of the first cell that the span touches."""
        position = bisect_right(self._ends, span.start)
        if position == len(self._cells):
            return None
        _, start, number = self._cells[position]
        return self.all[number] if start < span.end else None

    def printing(self, words: frozenset[str]) -> list[int]:
        """The numbers of the lines that have all these words, in order."""
        if words and words not in self._printing:
            rarest, *others = sorted((self._with_word[word] for word in words), key=len)
            self._printing[words] = sorted(rarest.intersection(*others))
        return self._printing.get(words, [])

    def _with_keys(self, line: Line) -> Line:
        """A line of JSON or XML as a sheet's row would be, with a column for each key."""
        if not self.grid.markup.holds(line.start):
            found = _ONE_VALUE.fullmatch(self.grid.document.text, line.start, line.end)
            if found is None or not found["value"].strip() or found["value"] == "null":
                return line
            self.keys[found.start("value")] = found["key"] or found["tag"]
            return replace(line, cells=[cell_of(*found.span("value"), found["value"], 0, 1)])
        printed = self.grid.line(self.grid.number_at(line.start))
        cells = []
        for each in printed.cells:
            cells.append(cell_of(each.start, each.end, printed.text_of(each), each.column, each.column + 1))
        self.keys.update((cell.start, key) for cell, key in printed.labels.items())
        return replace(line, cells=cells, measure=Separator.TAB) if cells else line


def touches(span: Span, cell: Cell) -> bool:
    return cell.start < span.end and span.start < cell.end
