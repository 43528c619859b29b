"""What is left to read of a document once its long lists are settled."""

import re
from collections.abc import Iterable

from assay.documents.lines import Extent
from assay.readers.base import ListOnPage
from assay.readers.model.long.parts import joined
from assay.task import Task

_LINES_KEPT = 3  # Of a list, at each end: an opening or a closing balance may stand in a row.
_PAGE_NUMBER = re.compile(r"\b\d{1,4}(?= ?(?:/|of) ?\d{1,4}\b(?![/.-]))")


def around_rows(task: Task, lists: Iterable[ListOnPage]) -> tuple[Extent, ...]:
    """The lines outside the lists' rows. One that every page repeats is kept once."""
    hidden = set[int]()
    for on_page in lists:
        for start, end in sorted(on_page.extents)[_LINES_KEPT:-_LINES_KEPT]:
            hidden.update(range(task.index.line_at(start), task.index.line_at(end - 1) + 1))
    kept: dict[str, Extent] = {}
    for number, line in enumerate(task.index.lines):
        if number not in hidden:
            is_a_bare_value = len(line.text.split()) < 2  # It belongs to the label above it.
            wording = str(number) if is_a_bare_value else " ".join(_PAGE_NUMBER.sub("", line.text).split())
            kept.setdefault(wording, (line.start, line.end))
    return joined(kept.values())
