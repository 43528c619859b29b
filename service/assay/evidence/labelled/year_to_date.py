"""Figures under a heading such as "Year to date". On a payslip, their labels are this period's too."""

import re
from bisect import bisect_right
from functools import cache, cached_property
from itertools import islice

from assay.evidence.labelled.cells import LineFinder, LineOfCells
from assay.evidence.labelled.label import FIGURE
from assay.evidence.matches import Extent
from assay.evidence.naming.lexicon import lexicon, words_in
from assay.evidence.naming.phrases import terms_of_words
from assay.evidence.naming.terms import MONEY, Term

_MOST_LINES = 15
_LONGEST_BLOCK = 2_000  # In characters.
_MOST_HEADINGS = 1_000
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_NEXT_TITLE = re.compile(r"\n[^\w\n]*+[^\W\d][^\d\n]*+\n")


class YearToDate:
    def __init__(self, text: str, lines: LineFinder) -> None:
        self._text = text
        self._lines = lines

    def cells_of(self, line: LineOfCells) -> list[Extent]:
        """Those of the line that stand under such a heading: a column's, or a title over the whole block."""
        above = bisect_right(self._headings, line.start, key=lambda each: each.end)
        if not above or line.is_run_on:
            return []
        heading = self._headings[above - 1]
        if line.start - heading.end > _LONGEST_BLOCK:
            return []
        between = self._text[heading.end : line.start]
        if between.count("\n") > _MOST_LINES:
            return []
        is_set_apart = _BLANK_LINE.search(between, 1)
        if len(heading.cells) == 1 and heading.cells[0][0] - heading.start <= 1:
            return [] if is_set_apart or _NEXT_TITLE.search(between) else line.cells
        if is_set_apart and len(line.cells) != len(heading.cells):
            return []
        columns = [cell for cell in heading.cells if self._is_a_heading(cell)]
        return [cell for cell in line.cells if self._heading_of(cell, line, heading) in columns]

    def _heading_of(self, cell: Extent, line: LineOfCells, heading: LineOfCells) -> Extent | None:
        """The labels' own column often has no heading, so a row may have one cell more."""
        if len(line.cells) == len(heading.cells) + 1 and cell != line.cells[0] and heading.text[:1].isspace():
            return heading.cells[line.cells.index(cell) - 1]
        return heading.cell_in_line_with(line, cell[0])

    @cached_property
    def _headings(self) -> list[LineOfCells]:
        found: dict[int, LineOfCells] = {}
        for word in islice(_phrases().finditer(self._text), _MOST_HEADINGS):
            line = self._lines.at(word.start())
            if not FIGURE.search(line.text) and self._is_a_heading(line.cell_at(word.start())):
                found[line.start] = line
        return list(found.values())

    def _is_a_heading(self, cell: Extent) -> bool:
        """Unlike "YTD gross", it leaves it to the labels under it to say which amount each is."""
        return terms_of_words(words_in(self._text[slice(*cell)])) - MONEY == {Term.CUMULATIVE}


@cache
def _phrases() -> re.Pattern[str]:
    phrases = (words for words, meaning in lexicon().phrases.items() if meaning == (Term.CUMULATIVE,))
    return re.compile("|".join(r"[ .-]".join(map(re.escape, words)) for words in phrases))
