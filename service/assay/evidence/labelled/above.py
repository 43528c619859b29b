"""The label above a value: in the cell over it, or on the line before."""

from assay.evidence.labelled.cells import LineFinder, LineOfCells
from assay.evidence.labelled.label import FIGURE, MOST_WORDS, NO_LABEL, ValueLabel, without_percentages
from assay.evidence.matches import Extent
from assay.evidence.naming.lexicon import words_in
from assay.evidence.naming.phrases import has_terms, terms_of_words
from assay.evidence.naming.terms import KNOWN, SORTS, Term

_STACKED = 0.4  # The weight of a label whose own value may come further down.
_OF_ITEMS = {Term.DESCRIPTION, Term.ITEM, Term.QUANTITY, Term.PRICE}


class LabelsAbove:
    def __init__(self, text: str, lines: LineFinder) -> None:
        self._text = text
        self._lines = lines

    def of_text(self, line: LineOfCells, start: int) -> ValueLabel:
        if line.is_run_on or self._has_more_than_a_unit(line.cell_at(start)[0], start):
            return NO_LABEL
        above = self._lines.above(line)
        if above is None or above.is_run_on or not (cell := above.cell_in_line_with(line, start)):
            return NO_LABEL
        heading = without_percentages(self._text[above.boxes.get(cell, cell[0]) : cell[1]]).rstrip()
        if FIGURE.search(heading) or ":" in heading.rstrip(": ") or heading.endswith(","):
            return NO_LABEL
        has_colon, words = heading.endswith(":"), words_in(heading)
        is_a_value = not has_colon and self._text[above.start : cell[0]].rstrip().endswith(":")
        if is_a_value or len(words) > MOST_WORDS or _heads_items(above):
            return NO_LABEL
        is_row_of_labels = len(above.cells) == len(line.cells) > 1 and not FIGURE.search(above.text)
        is_row_of_labels = is_row_of_labels or cell in above.boxes
        terms = terms_of_words(words)
        if "%" in heading and terms:
            terms = terms - SORTS | {Term.RATE}
        if has_colon and self._is_last_of_a_stack(above):
            return ValueLabel(terms, words, _STACKED, is_loose=True)
        may_be_a_name = len(terms - KNOWN) > 1  # "Allied Fastener Supply", over its address.
        return ValueLabel(
            terms,
            words,
            is_loose=(len(above.cells) == 1 or may_be_a_name) and not has_colon,
            is_paired=has_colon or is_row_of_labels,
        )

    def of_figure(self, line: LineOfCells, extent: Extent) -> ValueLabel:
        """A heading labels a number or a date only if that is alone in its cell, with no others under it."""
        start, end = extent
        label = self.of_text(line, start)
        if not label.terms or self._has_more_than_a_unit(end, line.cell_at(start)[1]):
            return NO_LABEL
        below = self._lines.below(line)
        cell = below and below.cell_in_line_with(line, start)
        is_table = below and cell and not self._has_words(*cell) and FIGURE.search(below.text)
        return NO_LABEL if is_table else label

    def _is_last_of_a_stack(self, line: LineOfCells) -> bool:
        """A PDF's text may give several labels, and then their values."""
        before = self._lines.above(line)
        if before is None or len(line.cells) > 1 or before.end + 1 != line.start:
            return False
        return len(before.cells) == 1 and before.text.rstrip().endswith(":")

    def _has_more_than_a_unit(self, start: int, end: int) -> bool:
        return start < end and (bool(FIGURE.search(self._text, start, end)) or self._has_words(start, end))

    def _has_words(self, start: int, end: int) -> bool:
        return has_terms(words_in(self._text[start:end]))


def _heads_items(line: LineOfCells) -> bool:
    """Then "Total" is that of each item. Over three columns one such word will do, and otherwise two."""
    return len(terms_of_words(words_in(line.text)) & _OF_ITEMS) >= (1 if len(line.cells) >= 3 else 2)
