"""What a reviewer has done to the stored record. Every pointer that is asked about is the stored record's."""

import re
from dataclasses import dataclass
from functools import cached_property

from assay import pointers
from assay.jsonvalues import Json, JsonObject, same
from assay.workflow.review.lineage import Lineage

_INDEX = re.compile("0|[1-9][0-9]{0,8}")


@dataclass(frozen=True)
class Changes:
    stored: JsonObject
    record: JsonObject
    lineage: Lineage

    @cached_property
    def are_none(self) -> bool:
        return not self.is_changed("")

    def after(self, path: str) -> str | None:
        """Where the value is now. None if its row is gone."""
        present = self.lineage.after(path)
        if present is None or _missing_row(self.record, present):
            return None
        return present

    def old(self, path: str) -> Json:
        return pointers.get(self.stored, path)

    def new(self, path: str) -> Json:
        present = self.after(path)
        return None if present is None else pointers.get(self.record, present)

    def is_changed(self, path: str) -> bool:
        """Blanks aside: a form starts a required list or object, which says nothing yet."""
        return not same(pointers.stated(self.old(path)), pointers.stated(self.new(path)))

    def is_reworked(self, path: str) -> bool:
        """As `is_changed`, but it takes more than a few cells to change a whole list."""
        if not isinstance(old := self.old(path), list):
            return self.is_changed(path)
        if self.has_new_rows(path) or any(self.after(f"{path}/{row}") is None for row in range(len(old))):
            return True
        cells = [cell for cell, _ in pointers.leaves(old, path)]
        return 2 * sum(map(self.is_changed, cells)) > len(cells)

    def has_new_rows(self, path: str) -> bool:
        """Whether the list has gained a row that says something."""
        old, new, present = self.old(path), self.new(path), self.after(path)
        for index, row in enumerate(new if isinstance(new, list) else ()):
            before = self.lineage.before(f"{present}/{index}")
            is_new = before is None or not isinstance(old, list) or int(before.rpartition("/")[2]) >= len(old)
            if is_new and pointers.stated(row):
                return True
        return False

    def named_by(self, path: str) -> list[str]:
        """A column's cells, or else the path itself. A report may name a row that its list lacks."""
        if "*" in pointers.split(path) and (cells := pointers.expand(self.stored, path)):
            return cells
        row = _missing_row(self.stored, path)
        return [row.rpartition("/")[0] if row else path]


def _missing_row(record: Json, path: str) -> str | None:
    """The pointer of a row that the path goes through, and that is not there."""
    value, pointer = record, ""
    for step in pointers.split(path):
        pointer = pointers.join(pointer, step)
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and _INDEX.fullmatch(step) and int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, list) or _INDEX.fullmatch(step):
            return pointer
    return None
