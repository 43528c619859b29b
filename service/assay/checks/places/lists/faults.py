"""The findings on a list's values."""

from dataclasses import replace
from typing import NamedTuple

from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.items import ItemField, ListItem
from assay.contracts.definition import OnFail
from assay.documents.document import Span
from assay.findings import Code, Finding

_LONGEST_RIVAL = 80


class ItemFault(NamedTuple):
    """What is wrong with one field of an item, or with the whole item if `field` is None."""

    field: ItemField | None
    reason: str
    """The rest of a sentence that starts with the field's name."""
    row: GridLine
    """The line to quote."""
    rival: Span | None = None
    code: Code = Code.MISPLACED

    def finding(self, item: ListItem, list_path: str) -> Finding:
        if self.field:
            return self._finding(self.field.quoted, item.path + self.field.key)
        # Only a new list can be without the item. A reviewer removes the row itself.
        whole = self._finding(f"Item {item.path.rpartition('/')[2]}", list_path)
        return replace(whole, details=(self._finding("This row", item.path),))

    def _finding(self, subject: str, path: str) -> Finding:
        if self.rival:
            rival = " ".join(self.rival.text.split())[:_LONGEST_RIVAL]
            message = f"{subject} {self.reason}. {rival} stands in its place in {self.row.quoted}."
        else:
            message = f"{subject} {self.reason}: {self.row.quoted}."
        return Finding(
            code=self.code,
            message=message,
            paths=(path,),
            on_fail=OnFail.REPAIR,
            rivals=(self.rival,) if self.rival else (),
        )
