"""The labels of a text, a date or a number: first the one beside it, and then the one above it."""

import re
from itertools import pairwise

from assay.evidence.labelled.above import LabelsAbove
from assay.evidence.labelled.addressing import Addressing
from assay.evidence.labelled.beside import IN_A_SENTENCE, LabelsBeside
from assay.evidence.labelled.cells import LineFinder, LineOfCells
from assay.evidence.labelled.label import FIGURE, MOST_WORDS, NO_LABEL, ValueLabel
from assay.evidence.labelled.year_to_date import YearToDate
from assay.evidence.matches import Extent
from assay.evidence.naming.lexicon import Words, lexicon, words_in
from assay.evidence.naming.phrases import has_terms, phrases_of, terms_of_words
from assay.evidence.naming.terms import MONEY, PARTIES, PARTS, SORTS, Term, Terms
from assay.evidence.printed import Printed

_SHARED = 0.6
"""How much of a label's fit is left for each of several figures, as in `Total 78.00 4.68`."""
_PERHAPS_A_DEADLINE = 0.4
# In characters.
_REFERENCE_REACH = 50
_UNIT_LENGTH = 5
_DOCUMENTS = frozenset({Term.INVOICE, Term.ORDER, Term.DELIVERY, Term.REFERENCE})

_NEXT_FIGURE = re.compile(rf"(\W++(?:[a-z]{{1,3}}\W++)?)((?>{FIGURE.pattern}))(?![\w/:-]| ?%)")
_UNTIL = re.compile(r" *(?:[-~〜至]|[^\W\d]{1,7}) *")
_A_COUNT = re.compile(r"(?<=[a-z] )[0-9]{1,3} [a-z]{4}")
_PERCENT_SIGN = re.compile(r" ?%")
_WORD_AFTER_A_RATE = re.compile(r" ?% ([^\W\d]++)(?! ?: ?[0-9.,]+ ?%)")
_UNIT = re.compile(r" ?[^\W\d]{1,8}\b(?! ?:)")


class LabelReader:
    """It keeps the labels of each print, since several checks ask for them, and again for each draft."""

    def __init__(self, printed: Printed, own_words: Terms) -> None:
        """`own_words` are those of the contract's field names. In a sentence they too make a label."""
        self._printed = printed
        self._text = text = printed.folded.text
        self.lines = LineFinder(text)
        self.addressing = Addressing(printed, self.lines, own_words)
        self._year_to_date = YearToDate(text, self.lines)
        self._beside = LabelsBeside(text, own_words)
        self._above = LabelsAbove(text, self.lines)
        self._of_texts: dict[int, list[ValueLabel]] = {}
        self._of_numbers: dict[Extent, list[ValueLabel]] = {}

    def of_text(self, start: int) -> list[ValueLabel]:
        if start not in self._of_texts:
            self._of_texts[start] = self._find_for_text(start)
        return self._of_texts[start]

    def of_number(self, extent: Extent) -> list[ValueLabel]:
        if extent not in self._of_numbers:
            self._of_numbers[extent] = self._find_for_number(extent)
        return self._of_numbers[extent]

    def _find_for_text(self, start: int) -> list[ValueLabel]:
        line = self.lines.at(start)
        beside, figures = self._beside.of(line, start)
        cells = line.cells
        has_colon = self._text[line.start : start].rstrip().endswith(":")
        is_row_of_headings = len(cells) > 2 and not has_colon and not FIGURE.search(line.text)
        if figures or is_row_of_headings:
            beside = NO_LABEL
        elif has_colon or self._follows_a_labels_cell(line, start):
            beside = beside._replace(is_paired=beside.is_set_off)
        labels = _present(
            beside, self.addressing.honorific_after(line, start), self._above.of_text(line, start)
        )
        return _present(*[self.addressing.applied_to(label, line) for label in labels])

    def _follows_a_labels_cell(self, line: LineOfCells, start: int) -> bool:
        """Where labels and values take turns. The last words of a long note are no label of the next cell."""
        cells, cell = line.cells, line.cell_at(start)
        if len(cells) % 2 or cell not in cells[1::2]:
            return False
        before = self._text[slice(*cells[cells.index(cell) - 1])]
        return len(words_in(before)) <= MOST_WORDS or not FIGURE.search(before.lstrip("0123456789."))

    def of_date(self, extent: Extent) -> list[ValueLabel]:
        line = self.lines.at(extent[0])
        if label := self._in_period(line, extent):
            return [label]
        beside, figures = self._beside.of(line, extent[0])
        if beside.terms == {Term.DATE} and not beside.is_set_off:  # "Order no. 17 dated 3 March".
            lead = self._text[max(line.start, extent[0] - _REFERENCE_REACH) : extent[0]]
            beside = beside._replace(terms=beside.terms | _referred_to(lead))
        elif Term.DUE in beside.terms and beside.terms & MONEY:  # "Amount due by 3 March: 80.00".
            # In "Amount due as of 3 March" the date is no deadline, but nor is it an amount.
            weight = 1 if _ends_in(beside.words, "by") else _PERHAPS_A_DEADLINE
            beside = beside._replace(terms=beside.terms - MONEY, weight=beside.weight * weight)
        return _present(NO_LABEL if figures else beside, self._above.of_figure(line, extent))

    def _find_for_number(self, extent: Extent) -> list[ValueLabel]:
        start, end = extent
        line = self.lines.at(start)
        if len(line.cells) > 1 and start < line.boxes.get(line.cell_at(start), 0):
            return []
        beside, before = self._beside.of(line, start)
        if sort := self._sort_by_unit(end):
            beside, above = self._named_after(extent) or beside, self._above.of_figure(line, extent)
            labels = [beside, *_present(above)]
            return [each._replace(terms=each.terms - SORTS | {sort}) for each in labels]
        if beside.weight == IN_A_SENTENCE and _A_COUNT.match(self._text, start):  # "A total of 5 parcels".
            return []
        if not beside.terms:
            return _present(self._above.of_figure(line, extent))
        return _present(self._in_its_row(line, extent, beside, before), self._above.of_figure(line, extent))

    def _in_its_row(
        self, line: LineOfCells, extent: Extent, beside: ValueLabel, before: list[str]
    ) -> ValueLabel:
        """How far the label is this number's, given the figures before it and after it on the line."""
        start, end = extent
        if before and self._ends_in_a_date(line, start):  # "Balance on 30/06/2026  412.80".
            before, beside = [], beside._replace(terms=beside.terms - {Term.DATE})
        after = self._figures_after(line, end)
        cell_start, cell_end = line.cell_at(start)
        # A figure in the label's own cell is part of the label: "VAT on 100.00⇥20.00".
        cell_before = max((each for each in line.cells if each[1] <= cell_start), default=None)
        if before and cell_before and start - cell_start < _UNIT_LENGTH and self._has_words(*cell_before):
            before, beside = [], beside._replace(terms=beside.terms - {Term.DATE})
        share = _share_of_label(before, self._text[start:end], after)
        if self._has_words(cell_start, start) and self._figures_after(line, max(end, cell_end)):
            share = min(share, _SHARED)
        if so_far := self._year_to_date.cells_of(line):
            if (cell_start, cell_end) in so_far:
                beside = beside._replace(terms=beside.terms | {Term.CUMULATIVE})
            if share and len(before + after) == 1 and len(so_far) < len(line.cells):
                share = 1  # The other figure is in the other period's column.
        if beside.is_loose and self._text[max(line.start, start - 2) : start].rstrip().endswith(":"):
            beside = beside._replace(is_paired=True)
        if 0 < share < 1:
            heads_a_row = beside.is_set_off and not beside.is_loose and len(line.cells) > 2
            beside = beside._replace(weight=beside.weight * share, heads_a_row=heads_a_row)
        return beside if share else NO_LABEL

    def _named_after(self, extent: Extent) -> ValueLabel | None:
        """A rate may come before its label, as in `plus 19% VAT`."""
        found = _WORD_AFTER_A_RATE.match(self._text, extent[1])
        words = words_in(found[1]) if found else ()
        terms = terms_of_words(words)
        return ValueLabel(terms, words) if terms and terms <= PARTS else None

    def _in_period(self, line: LineOfCells, extent: Extent) -> ValueLabel | None:
        """Of two dates with a dash or a short word between, one is a start and the other an end."""
        near = max(line.start, extent[0] - _REFERENCE_REACH), min(line.end, extent[1] + _REFERENCE_REACH)
        for first, second in pairwise(each for each, _ in self._printed.dates_between(*near)):
            if extent in (first, second) and _UNTIL.fullmatch(self._text, first[1], second[0]):
                label, _ = self._beside.of(line, first[0])
                marks = label.terms - SORTS - PARTIES - {Term.START, Term.END}
                end = Term.START if extent == first else Term.END
                return ValueLabel(marks | {end, Term.DATE}, label.words, is_loose=True)
        return None

    def _ends_in_a_date(self, line: LineOfCells, offset: int) -> bool:
        dates = self._printed.dates_between(max(line.start, offset - _REFERENCE_REACH), offset)
        return any(end <= offset and not FIGURE.search(self._text, end, offset) for (_, end), _ in dates)

    def _figures_after(self, line: LineOfCells, offset: int) -> list[str]:
        """Those that follow with nothing but currencies and units between."""
        figures = []
        while (found := _NEXT_FIGURE.match(self._text, offset, line.end)) and not self._has_words(
            *found.span(1)
        ):
            figures.append(found[2])
            offset = found.end()
        return figures

    def _has_words(self, start: int, end: int) -> bool:
        return has_terms(words_in(self._text[start:end]))

    def _sort_by_unit(self, end: int) -> Term | None:
        """`Total 45 pcs` is no amount, and nor is `VAT 19%`."""
        if _PERCENT_SIGN.match(self._text, end):
            return Term.RATE
        unit = _UNIT.match(self._text, end)
        return Term.QUANTITY if unit and words_in(unit[0]) in lexicon().signs["pieces"] else None


def _ends_in(words: Words, sign: str) -> bool:
    return any(words[-len(each) :] == each for each in lexicon().signs[sign])


def _referred_to(lead: str) -> Terms:
    """The last document that these words name, if it is not this one."""
    for phrase in reversed(phrases_of(words_in(lead))):
        if named := _DOCUMENTS.intersection(phrase.terms):
            return named - {Term.INVOICE}
    return frozenset()


def _share_of_label(before: list[str], own: str, after: list[str]) -> float:
    """In `Total 3 31.00` the label is the amount's alone. In `Total 78.00 4.68` it may be either's."""
    if all(each == own for each in before + after):
        return 1
    if _is_count(own):
        return _SHARED if all(map(_is_count, before + after)) else 0
    return 1 if all(map(_is_count, before + after)) else _SHARED


def _is_count(figure: str) -> bool:
    return figure.isdigit() and len(figure) <= 3


def _present(*labels: ValueLabel) -> list[ValueLabel]:
    return [label for label in labels if label.terms]
