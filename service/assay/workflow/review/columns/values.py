"""A picked column's cells as the values of a field."""

from collections.abc import Sequence

from assay.checks.places.lists.grid import Grid
from assay.contracts.shapes import Shape
from assay.documents.document import Document, Span
from assay.evidence.index import Index
from assay.evidence.naming import name_of
from assay.evidence.quotes import number_format_of
from assay.jsonvalues import Json
from assay.readers.table.fields import Field
from assay.readers.table.search.cells import cell_of
from assay.readers.table.values import UNFIT, Unfit, Values

__all__ = ["UNFIT", "Unfit", "values_in"]


def values_in(
    cells: Sequence[Span | None], shape: Shape, document: Document, locale: str | None, *, path: str
) -> list[Json | Unfit]:
    """The value of each of `PickedColumn.cells`, for the field of this shape at `path` (`/items/0/price`).

    It is None for a blank cell. It is `UNFIT` for a row with no cell, and for a cell that can't be the
    field's or that has two readings.
    """
    field = Field(
        key=path.rpartition("/")[2],
        shape=shape,
        name=name_of(shape, ""),
        is_needed=False,
        number_format=number_format_of(path, shape),
    )
    values = Values(Grid(document, Index(document, locale, frozenset())))
    read: list[Json | Unfit] = []
    for span in cells:
        cell = cell_of(span.start, span.end, span.text) if span and span.text else None
        read.append(values.of(cell, field) if span else UNFIT)
    return read
