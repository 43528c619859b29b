"""Where a form asks for a field, and whether it leaves the answer to a pen."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from assay import pointers
from assay.checks.form_marks import (
    BLANK,
    CELL_BREAK,
    TICKED,
    UNTICKED,
    Caption,
    FormText,
    captions_in,
    scales_in,
)
from assay.contracts.kinds import words_of
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence.folding import fold
from assay.evidence.naming import FieldName, fit, name_of
from assay.evidence.naming.lexicon import words_in
from assay.evidence.placement import CLEAR_FIT
from assay.task import Task

_VERBS = ("is", "has", "was")  # `is_insured` is labelled "Insured".
_IDLE_ENDINGS = ("method", "type", "kind", "mode", "status")  # `payment_method` may be labelled "Payment".
# A blank may follow a sign or a hint, as in "$____" and "(print) ____".
_OPENS_WITH_A_BLANK = re.compile(rf"\W*?(?:\([^()]*\)\W*?|[A-Z]{{1,3}} ?)?{BLANK}")
_NOTHING = re.compile(r"\s*(?:\([^()]*\)\s*)?")
# "S / M / L", "cash/card" and "10 20 50", but not a score such as "4 / 5".
_ALTERNATIVES = re.compile(
    r"(?![0-9\s]+/[0-9\s]+$)[^/]+(?: / [^/]+)+|\s*[^\W\d]+(?:/[^\W\d]+)+\s*"
    r"|\s*[0-9]{1,2}(?:%?\s+[0-9]{1,3}){2,}%?\s*"
)
_BLANK_CELL = re.compile(rf"{BLANK}(?:\s*$|{CELL_BREAK})")
_RUNNING_TEXT = re.compile(r"[^\W\d] [a-z]+ $")
_FILLER = re.compile(r"[\s_.…|:$€£¥]*(?:[A-Z]{3} ?)?")  # As in "Total ........ EUR 12.00".


class FormFields:
    def __init__(self, task: Task, draft: Draft) -> None:
        self._task, self._draft = task, draft
        self.form = FormText(task.document.text)
        self._own_captions: dict[FieldName, list[tuple[Caption, float]]] = {}

    def captions_of(self, path: str, shape: Shape) -> dict[Caption, float]:
        """The field's own labels, with how well each fits. For a list's item, those on the item's line."""
        name = name_of(self._task.contract.shape, path)
        if row := row_of(self._draft, path):
            start, end = self.form.line_of(row[0])
            return dict(self._fitting(list(captions_in(self.form.text[start:end], start)), path, shape))
        if name not in self._own_captions:
            self._own_captions[name] = self._fitting(self._captions, path, shape)
        return dict(self._own_captions[name])

    def is_left_to_a_pen(self, path: str, shape: Shape, prints: Sequence[Span]) -> bool:
        """Whether its label stands before a blank or before options, and no label as good has the value.

        So a printed "Date: 3 March" stands, although the signature has a "Date: ____" too.
        """
        if row := row_of(self._draft, path):  # Its label is a column's heading.
            has_a_blank = _BLANK_CELL.search(self.form.text[slice(*self.form.line_of(row[0]))])
            if has_a_blank and not self.on_line_of(row, prints):
                return True
        captions, placement = self.captions_of(path, shape), self._draft.placements.get(path)
        is_in_a_list = name_of(self._task.contract.shape, path).is_in_list
        needed = []
        for caption, how_well in captions.items():
            if any(self._is_entered_at(caption, span) for span in prints):
                continue
            if _asks_for_a_mark(caption.entry):
                if any(caption.start <= span.start < caption.end for span in prints):
                    return True  # It is a part of the question, as 5 is in "Rating: ____ / 5".
                needed.append(how_well)
            elif not is_in_a_list and (not caption.is_set_off or _NOTHING.fullmatch(caption.entry)):
                if any(self._is_in_a_sentence_below(caption, span) for span in prints):
                    return True
                # A drawn line leaves no text. But this may as well be a heading, so less evidence will do.
                if not (placement and placement.adds_up):
                    needed.append(CLEAR_FIT)
        if not needed:
            return False
        fits = [placement.fit] if placement else []
        fits += [captions[at] for at in captions if any(self._is_entered_at(at, span) for span in prints)]
        return max(fits, default=0) < max(needed)

    def is_on_a_scale(self, path: str, span: Span) -> bool:
        """Numbers that happen to count, as in "3 ordered, 2 sent, 1 owed", are each some field's value."""
        start, end = self.form.line_of(span)
        if not name_of(self._task.contract.shape, path).is_in_list:  # Down a list, they number its rows.
            start -= sum(len(line) + 1 for line in self.form.lines_above(span.start))
            end += sum(len(line) + 1 for line in self.form.lines_below(span.end))
        for scale in scales_in(self.form.text[start:end]):
            steps = {(start + step.start(), start + step.end()) for step in scale}
            if (span.start, span.end) in steps and not steps <= self._cited:
                return True
        return False

    def on_line_of(self, row: Sequence[Span], spans: Sequence[Span]) -> list[Span]:
        """Those of `spans`, which are in order, that share a line with the row's first value."""
        first, last = (
            bisect_left(spans, at, key=lambda span: span.start) for at in self.form.line_of(row[0])
        )
        return list(spans[first:last])

    def _is_entered_at(self, caption: Caption, span: Span) -> bool:
        """Whether it follows the label at once, as after a row of dots, or stands in the block below it."""
        if caption.entry_start <= span.start < caption.end:
            is_first = _FILLER.fullmatch(self.form.text, caption.entry_start, span.start)
            is_all = span.text.strip() == caption.entry.strip()
            return (
                is_all
                or not _asks_for_a_mark(caption.entry)
                or bool(is_first and not _has_options(caption.entry))
            )
        if _asks_for_a_mark(caption.entry) or span.start < caption.end:
            return False
        block = takewhile(lambda line: ":" not in line, self.form.lines_below(caption.end))
        end = caption.end + len(self.form.after(caption.end)) + sum(len(line) + 1 for line in block)
        opens_its_cell = re.search(rf"(?:^|{CELL_BREAK})\W*$", self.form.before(span.start))
        return span.start < end and bool(opens_its_cell)

    def _is_in_a_sentence_below(self, caption: Caption, span: Span) -> bool:
        """A value's placement takes all of the next line to be the label's, whatever it says."""
        line_at = self._task.index.line_at
        is_below = caption.is_set_off and line_at(span.start) == line_at(caption.start) + 1
        return is_below and bool(_RUNNING_TEXT.search(self.form.before(span.start)))

    def _fitting(self, captions: Sequence[Caption], path: str, shape: Shape) -> list[tuple[Caption, float]]:
        name = name_of(self._task.contract.shape, path)
        names = [words_in(fold(each)) for each in names_of(path, shape)]
        fitting = []
        for caption in captions:
            words = words_in(fold(caption.words))
            if caption.may_start_later:
                words = next((name for name in names if words[-len(name) :] == name), words)
            if words in names:
                fitting.append((caption, max(fit(caption.words, name), CLEAR_FIT)))
            elif caption.is_set_off and (how_well := fit(caption.words, name)) >= CLEAR_FIT:
                fitting.append((caption, how_well))
        return fitting

    @cached_property
    def _captions(self) -> list[Caption]:
        return [
            each for line in self._task.index.lines for each in captions_in(line.text.rstrip(), line.start)
        ]

    @cached_property
    def _cited(self) -> set[tuple[int, int]]:
        return {(span.start, span.end) for span in self._draft.spans.values()}


def names_of(path: str, shape: Shape) -> list[str]:
    """The field's title, and its key as words."""
    key = next((step for step in reversed(pointers.split(path)) if not step.isdecimal()), "")
    words = list(words_of(key))
    if words[1:] and words[0] in _VERBS:
        del words[0]
    names = [shape.keywords.get("title"), " ".join(words)]
    if words[1:] and words[-1] in _IDLE_ENDINGS:
        names.append(" ".join(words[:-1]))
    return [name for name in names if isinstance(name, str) and name]


def row_of(draft: Draft, path: str) -> list[Span]:
    """The prints of the other values in the innermost list item that holds the path."""
    for item in pointers.ancestors(path):
        if item.rpartition("/")[2].isdecimal():
            cells = (cell for cell, _ in pointers.leaves(draft.value_at(item), item) if cell != path)
            return [draft.spans[cell] for cell in cells if cell in draft.spans]
    return []


def _asks_for_a_mark(entry: str) -> bool:
    return bool(_OPENS_WITH_A_BLANK.match(entry)) or _has_options(entry)


def _has_options(entry: str) -> bool:
    """Of which the text picks none: "S / M / L", "1 2 3 4 5" or "☐ Cash ☐ Card"."""
    if re.search(TICKED, entry):
        return False
    return bool(re.search(UNTICKED, entry) or _ALTERNATIVES.fullmatch(entry) or any(scales_in(entry)))
