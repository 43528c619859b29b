"""Whether the text itself says which choice holds.

That a choice is printed is not enough. A form prints every option, and only a tick in its picture picks one.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from assay import pointers
from assay.contracts.kinds import words_of
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence.naming.fitting import NAMES_IT
from assay.task import Task

_TICKED = r"(?:[☒☑✓✔]|\[[xX]\]|\([xX]\))"
_UNTICKED = r"(?:[☐□○◯]|\[ ?\]|\( \))"
_YES = r"(?:yes|true|ja|oui|s[ií]|sì|sim)"
_NO = r"(?:no|false|nein|nee|non|não)"
_BOX = f"(?:(?P<ticked>{_TICKED})|{_UNTICKED})"
_OPENING_BOX = re.compile(rf"[\s:?]*{_BOX}")
_CLOSING_BOX = re.compile(rf"{_BOX}\s*$")
# All that follows a boolean's label on its line: "yes", a box, or a ticked answer among others.
_ANSWERS = {
    True: re.compile(rf"(?i)[\s:?]*(?:{_YES}\.?|{_TICKED}|{_TICKED}\s*{_YES}\s+{_UNTICKED}\s*{_NO})\s*"),
    False: re.compile(rf"(?i)[\s:?]*(?:{_NO}\.?|{_UNTICKED}|{_UNTICKED}\s*{_YES}\s+{_TICKED}\s*{_NO})\s*"),
}
_TO_BE_FILLED_IN = re.compile(rf"(?i){_UNTICKED}|_{{3}}|\.{{4}}|\?|\b(?:tick|check|mark|circle|if)\b")
_CURRENCY_CODE = re.compile(r"[A-Z]{3}")
_VERBS = ("is", "has", "was")  # `is_insured` is labelled "Insured".
_OPTIONS_APART = 3
"""In lines. Two choices that are printed no further apart than this are options in a list."""
_MOST_PRINTS = 50
_LONGEST_LINE = 600


class StatedChoices:
    def __init__(self, task: Task, draft: Draft) -> None:
        self._task, self._draft = task, draft
        self._text = task.document.text
        self._prints_of = cache(task.index.printed.find)  # Each row of a list asks for the same choices.

    def states(self, path: str, shape: Shape) -> bool:
        value = self._draft.value_at(path)
        if isinstance(value, bool):
            return self._states_boolean(path, shape, value)
        row, prints, others = row_of(self._draft, path), list[Span](), list[Span]()
        for choice in shape.choices:
            if not isinstance(choice, bool | list | dict | None) and choice != "":
                found = self._prints_of(choice)
                (prints if choice == value else others).extend(self._on_line_of(row, found) if row else found)
        if row:
            return self._row_states(prints, others)
        return bool(prints) and self._document_states(path, prints[:_MOST_PRINTS], others[:_MOST_PRINTS])

    def labels_of(self, path: str, shape: Shape) -> list[Span]:
        """Where the text prints the field's title, or else its name."""
        key = next((step for step in reversed(pointers.split(path)) if not step.isdecimal()), "")
        words = list(words_of(key))
        if words[1:] and words[0] in _VERBS:
            del words[0]
        for name in (shape.keywords.get("title"), " ".join(words)):
            if isinstance(name, str) and name and (prints := self._prints_of(name)):
                return prints
        return []

    def is_unticked(self, span: Span) -> bool:
        """Whether the text gives it an empty box. If that is ticked, it was done by hand."""
        return self._box_of(span) is False

    def _states_boolean(self, path: str, shape: Shape, value: bool) -> bool:
        """As "Insured: yes" and "☒ Insured" do."""
        labels = self.labels_of(path, shape)
        if row := row_of(self._draft, path):
            labels = self._on_line_of(row, labels)
            if not labels:  # The label is the column's heading, so the row must have one answer only.
                cells = (self._before(row[0]) + row[0].text + self._after(row[0])).split("\t")
                answers = [each for cell in cells for each in _ANSWERS if _ANSWERS[each].fullmatch(cell)]
                return answers == [value]
        answers = []
        for label in labels[:_MOST_PRINTS]:
            if (is_ticked := self._box_of(label)) is not None:
                answers.append(is_ticked)
            else:
                answers += [each for each in _ANSWERS if _ANSWERS[each].fullmatch(self._after(label))]
        return set(answers) == {value}

    def _row_states(self, prints: Sequence[Span], others: Sequence[Span]) -> bool:
        if not prints or any(map(self.is_unticked, prints)):
            return False
        return not others or all(map(self._is_ticked, prints))

    def _document_states(self, path: str, prints: Sequence[Span], others: Sequence[Span]) -> bool:
        if all(map(self._is_ticked, prints)):
            return True
        line_at = self._task.index.line_at
        for span in prints:
            is_in_a_list = any(
                abs(line_at(span.start) - line_at(each.start)) <= _OPTIONS_APART for each in others
            )
            if is_in_a_list or self.is_unticked(span):
                return False
        placement = self._draft.placements.get(path)
        if placement and placement.fit == NAMES_IT:  # "Status: paid"
            return True
        is_currency = bool(_CURRENCY_CODE.fullmatch(str(self._draft.value_at(path))))
        return not others and any(self._is_said(span, is_currency=is_currency) for span in prints)

    def _is_said(self, span: Span, *, is_currency: bool) -> bool:
        """As in "Paid by card". A word that opens its cell may be a caption, as in "Approved by"."""
        before, after = self._before(span), self._after(span)
        if _TO_BE_FILLED_IN.search(before + after) or after.lstrip().startswith(":"):
            return False
        if is_currency and any(map(str.isdigit, before[-2:] + after[:2])):
            return True
        return any(map(str.isalnum, before.rpartition("\t")[2]))

    def _is_ticked(self, span: Span) -> bool:
        return self._box_of(span) is True

    def _box_of(self, span: Span) -> bool | None:
        """Whether its box is ticked, or None if it has none.

        Boxes stand before their words, unless the line ends with one: in "Cash ☒ Card ☐", cash is ticked.
        """
        before, after = self._before(span), self._after(span)
        box = _OPENING_BOX.match(after) if _CLOSING_BOX.search(after) else _CLOSING_BOX.search(before)
        return bool(box["ticked"]) if box else None

    def _on_line_of(self, row: Sequence[Span], spans: Sequence[Span]) -> list[Span]:
        """Those of `spans`, which are in order, that share a line with the row's first value."""
        start, end = row[0].start - len(self._before(row[0])), row[0].end + len(self._after(row[0]))
        first = bisect_left(spans, start, key=lambda span: span.start)
        return list(spans[first : bisect_left(spans, end, key=lambda span: span.start)])

    def _before(self, span: Span) -> str:
        """On its line."""
        return self._text[max(span.start - _LONGEST_LINE, 0) : span.start].rpartition("\n")[2]

    def _after(self, span: Span) -> str:
        return self._text[span.end : span.end + _LONGEST_LINE].partition("\n")[0]


def row_of(draft: Draft, path: str) -> list[Span]:
    """The prints of the other values in the innermost list item that holds the path."""
    for item in pointers.ancestors(path):
        if item.rpartition("/")[2].isdecimal():
            cells = (cell for cell, _ in pointers.leaves(draft.value_at(item), item) if cell != path)
            return [draft.spans[cell] for cell in cells if cell in draft.spans]
    return []
