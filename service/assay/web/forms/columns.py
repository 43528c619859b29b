"""A grid's column, filled again from the one that a reviewer picks in the document."""

from collections.abc import Mapping
from dataclasses import dataclass

from assay.checks.verdict import FieldReport
from assay.documents.document import Document, Span
from assay.web.forms.controls import Control, text_in
from assay.web.forms.fields import Field
from assay.workflow.refusals import Invalid
from assay.workflow.review.columns import Unfit, column_at, values_in

_MOST_NAMED = 8


@dataclass(frozen=True, kw_only=True)
class Refilled:
    heading: str | None
    texts: dict[str, str]
    """By address."""
    left: list[Field]
    """The cells that stay as they were, since their place or their reading is not certain."""

    @property
    def first_left(self) -> list[tuple[str, int | None]]:
        return [(cell.address, cell.row_number) for cell in self.left[:_MOST_NAMED]]

    @property
    def message(self) -> str:
        source = f"“{self.heading}”" if self.heading else "that column"
        filled, rows = len(self.texts), len(self.texts) + len(self.left)
        if self.left:
            return f"Filled {filled:,} of {rows:,} rows from {source}. Check those that stay as they were:"
        return f"Filled the row from {source}." if rows == 1 else f"Filled all {rows:,} rows from {source}."


def refill(
    column: Field, picked: Span, reports: Mapping[str, FieldReport], document: Document, locale: str | None
) -> Refilled:
    """`reports` has the evidence of the edited record, by which each row is found in the document."""
    if not ((grid := column.grid) and column in grid.columns):
        raise Invalid("That field is not a column of a list.")
    if column.control not in (Control.LINE, Control.CHOICE):
        raise Invalid(f"Each cell of “{column.label}” holds a list, so it can't be filled from one column.")
    rows = [row.cells for row in grid.children if row.pointer]
    if not rows:
        raise Invalid("The list has no rows to fill. Add them first.")
    place = grid.columns.index(column)
    cells = [row[place] for row in rows]
    evidence = []
    for row, cell in zip(rows, cells, strict=True):
        # The column is in doubt, and may have slipped by a row. So it counts only where there is no other.
        others = [span for each in row if each is not cell for span in _evidence_of(each, reports)]
        evidence.append(others or list(_evidence_of(cell, reports)))
    found = column_at(document, picked, evidence)
    values = values_in(found.cells, column.shape, document, locale, path=cells[0].pointer or "")
    texts, left = {}, []
    for cell, value in zip(cells, values, strict=True):
        if isinstance(value, Unfit):
            left.append(cell)
        else:
            texts[cell.address] = text_in(cell.control, value)
    # A column of names is no column of prices, and its few blanks must not empty any.
    if not any(texts.values()) and left:
        raise Invalid(f"Nothing in that column can be read as “{column.label}”.")
    return Refilled(heading=found.heading, texts=texts, left=left)


def _evidence_of(cell: Field, reports: Mapping[str, FieldReport]) -> tuple[Span, ...]:
    report = reports.get(cell.pointer or "")
    return report.evidence if report else ()
