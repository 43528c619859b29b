"""Whether the text itself says which choice holds.

That a choice is printed is not enough. A form prints every option, and running text uses their words in any
sense: "to be paid". Only the field's own label, or a ticked box, states one.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from assay.checks.form_fields import FormFields, names_of, row_of
from assay.checks.form_marks import BOX, CELL_BREAK, TICKED, UNTICKED, Caption, captions_in
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence.currencies import is_currency
from assay.evidence.naming.fitting import NAMES_IT
from assay.task import Task

_YES = r"(?:yes|true|ja|oui|s[ií]|sì|sim)"
_NO = r"(?:no|false|nein|nee|non|não)"
# A line or a cell that goes on with a boolean's answers, as "No" and "☐ No, because" do.
_MORE_ANSWERS = re.compile(
    rf"(?i)\s*(?:{BOX}\s*)?(?:{_YES}|{_NO})(?:\s*{BOX})?(?=\s*$|{CELL_BREAK}|\s*[,(–-]|\s*{BOX})"
)
_NEGATION = re.compile(r"(?i)\b(?:not|no|non|never)[ -]$")
_ENDS_ITS_CELL = re.compile(rf"\.?(?:\s*$|\s*{CELL_BREAK})")
_OPENS_ITS_CELL = re.compile(rf"(?:^|:|{CELL_BREAK})\s*$")
_OPTIONS_APART = 3
"""In lines. Two choices that are printed no further apart than this are options in a list."""
_MOST_PRINTS = 50


def _pattern_of_answer(word: str, other: str, box: str) -> re.Pattern[str]:
    """All that follows a boolean's label: the word, a box, or the word ticked and the other one not."""
    forms = [rf"{word}\.?", box]
    for own, others in (
        (rf"{TICKED}\s*{word}", rf"{UNTICKED}\s*{other}"),
        (rf"{word}\s*{TICKED}", rf"{other}\s*{UNTICKED}"),
    ):
        forms += [own, rf"{own}[\s/]*{others}", rf"{others}[\s/]*{own}"]
    return re.compile(rf"(?i)[\s:?]*(?:{'|'.join(forms)})\s*")


_ANSWERS = {True: _pattern_of_answer(_YES, _NO, TICKED), False: _pattern_of_answer(_NO, _YES, UNTICKED)}


class StatedChoices:
    def __init__(self, task: Task, draft: Draft, fields: FormFields) -> None:
        self._task, self._draft, self._fields, self._form = task, draft, fields, fields.form
        self._prints_of = cache(task.index.printed.find)  # Each row of a list asks for the same choices.

    def states(self, path: str, shape: Shape) -> bool:
        value = self._draft.value_at(path)
        if isinstance(value, bool):
            return self._states_boolean(path, shape, value)
        row, prints, others = row_of(self._draft, path), list[Span](), list[Span]()
        for choice in shape.choices:
            if not isinstance(choice, bool | list | dict | None) and choice != "":
                found = self._prints_of(choice)
                found = self._fields.on_line_of(row, found) if row else found[:_MOST_PRINTS]
                (prints if choice == value else others).extend(found)
        captions = list(self._fields.captions_of(path, shape))
        if boxed := [span for span in prints if self._form.box_of(span) is not None]:
            return self._is_ticked(path, boxed, others, captions)
        if isinstance(value, str) and is_currency(value) and not others:
            prints_by_amounts = [span for span in prints if self._is_an_amounts_currency(span)]
            if prints_by_amounts:
                return not self._fields.is_left_to_a_pen(path, shape, prints_by_amounts)
        if row:
            return not others and any(self._is_a_cell_of(row, span) for span in prints)
        entered = [span for span in prints if self._is_entered(path, span, captions)]
        return (
            bool(entered)
            and not any(self._is_near(span, other) for span in entered for other in others)
            and not self._fields.is_left_to_a_pen(path, shape, entered)
        )

    def labels_of(self, path: str, shape: Shape) -> list[Span]:
        """Where the text prints the field's title, or else its name."""
        return next(filter(None, map(self._prints_of, names_of(path, shape))), [])

    def is_picked(self, path: str, span: Span) -> bool:
        """Whether its box is ticked, and no other of that question's is, unless the field takes several."""
        if not self._form.box_of(span):
            return False
        is_in_a_row = bool(row_of(self._draft, path))
        return _takes_several(path) or not self._form.is_one_of_several_ticks(span, is_in_a_row=is_in_a_row)

    def _states_boolean(self, path: str, shape: Shape, value: bool) -> bool:
        """As "Insured: yes" and "☒ Insured" do."""
        labels = self.labels_of(path, shape)
        if row := row_of(self._draft, path):
            labels = self._fields.on_line_of(row, labels)
            if not labels:  # The label is the column's heading, so the row must have one answer only.
                cells = self._form.text[slice(*self._form.line_of(row[0]))].split("\t")
                return [answer for cell in cells for answer in _answers_in(cell)] == [value]
        answers = []
        for label in labels[:_MOST_PRINTS]:
            if not _NEGATION.search(self._form.before(label.start)):
                answers += self._answers_at(label)
        return set(answers) == {value}

    def _answers_at(self, label: Span) -> list[bool]:
        entry = self._form.after(label.end)
        later = (each.start for each in captions_in(entry, 0) if each.is_set_off)
        if re.search(rf"{CELL_BREAK}\s*$", own := entry[: next(later, len(entry))]):
            entry = own  # Another label has the rest of the line.
        # "Insured: Yes", above "No", is a question with two options.
        more = [
            each[0] for each in takewhile(bool, map(_MORE_ANSWERS.match, self._lines_under(label))) if each
        ]
        if more or re.match(rf"(?i)[\s:?]*(?:{BOX}\s*)?(?:{_YES}|{_NO})\b", entry):
            answers = " ".join([entry, *more])
            # A bare "No." on the next line may as well be the label of a number.
            return _answers_in(answers) if re.search(r"\w", entry) or re.search(BOX, answers) else []
        is_ticked = self._form.box_of(label)
        return _answers_in(entry) if is_ticked is None else [is_ticked]

    def _lines_under(self, label: Span) -> list[str]:
        return [line for line in self._form.lines_below(label.end) if line.strip()]

    def _is_ticked(
        self, path: str, boxed: list[Span], others: list[Span], captions: Sequence[Caption]
    ) -> bool:
        """Where two questions have the same options, those on the line of the field's label are its own."""
        if own := [span for span in boxed if _is_in_an_entry(span, captions)]:
            return all(self.is_picked(path, span) for span in own)
        if not _takes_several(path) and any(map(self._form.box_of, others)):
            return False
        is_asked_elsewhere = any(
            caption.is_set_off and caption.entry.strip() and not re.search(BOX, caption.entry)
            for caption in captions
        )
        return not is_asked_elsewhere and all(self.is_picked(path, span) for span in boxed)

    def _is_entered(self, path: str, span: Span, captions: Sequence[Caption]) -> bool:
        """Whether it is all that stands after the field's label, or all of a cell below it."""
        for caption in captions:
            if _is_in_an_entry(span, [caption]):
                return caption.entry.strip(" \t|.") == span.text
        placement = self._draft.placements.get(path)
        is_below_its_label = placement is not None and placement.fit == NAMES_IT
        return is_below_its_label and self._is_a_cell_of([], span)

    def _is_a_cell_of(self, row: Sequence[Span], span: Span) -> bool:
        """Where only spaces divide a row, the cell ends where another of its values starts."""
        before, after = self._form.before(span.start), self._form.after(span.end)
        last_end = span.start - len(before) + len(before.rstrip(" ,;"))
        next_start = span.end + len(after) - len(after.lstrip(" ,;"))
        opens = _OPENS_ITS_CELL.search(before) or any(each.end == last_end for each in row)
        ends = _ENDS_ITS_CELL.match(after) or any(each.start == next_start for each in row)
        return bool(opens and ends)

    def _is_an_amounts_currency(self, span: Span) -> bool:
        """As in "€12.00", "Total EUR: 12.00" and "Amount (EUR)"."""
        before, after = self._form.before(span.start), self._form.after(span.end)
        is_in_brackets = before.endswith("(") and after.startswith(")")
        return is_in_brackets or before.rstrip()[-1:].isdigit() or after.lstrip(" \t:-")[:1].isdigit()

    def _is_near(self, span: Span, other: Span) -> bool:
        line_at = self._task.index.line_at
        return abs(line_at(span.start) - line_at(other.start)) <= _OPTIONS_APART


def _answers_in(entry: str) -> list[bool]:
    return [answer for answer, pattern in _ANSWERS.items() if pattern.fullmatch(entry)]


def _is_in_an_entry(span: Span, captions: Sequence[Caption]) -> bool:
    return any(caption.entry_start <= span.start < caption.end for caption in captions)


def _takes_several(path: str) -> bool:
    """Whether the value is itself an item of a list."""
    return path.rpartition("/")[2].isdecimal()
