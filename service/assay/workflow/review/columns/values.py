"""A picked column's cells as the values of a field."""

import re
from collections.abc import Sequence

from assay.checks.places.lists.grid import Grid
from assay.contracts.shapes import Shape
from assay.documents.document import Document, Span
from assay.evidence.index import Index
from assay.evidence.naming import name_of
from assay.evidence.numerals import AMBIGUOUS, NUMERAL
from assay.evidence.quotes import number_format_of
from assay.evidence.struck import standing
from assay.jsonvalues import Json
from assay.readers.table.fields import Field
from assay.readers.table.search.cells import Cell, Look, cell_of
from assay.readers.table.values import UNFIT, Notation, Unfit, Values

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_LOCALE_WITH_MARK = {".": "en", ",": "de"}
_OTHER_MARK = {".": ",", ",": "."}


def values_in(
    cells: Sequence[Span | None], shape: Shape, document: Document, locale: str | None, *, path: str
) -> list[Json | Unfit]:
    """The value of each of `PickedColumn.cells`, for the field of this shape at `path` (`/items/0/price`).

    A blank cell gives None. `UNFIT` is for a row with no cell, a cell that can't be the field's (`see below`
    for an amount), and one with two readings. `03/04/2026` and `1.250` are settled by the locale, or else by
    the column's other cells, or else by the rest of the document.
    """
    field = Field(
        key=path.rpartition("/")[2],
        shape=shape,
        name=name_of(shape, ""),
        is_needed=not shape.nullable,
        number_format=number_format_of(path, shape),
    )
    # The column by itself is a document too. An empty line parts its cells, so that no two are read as one.
    column = Document("\n\n".join(span.text for span in cells if span and span.text))
    mark = _decimal_mark(column.text, field) if field.is_number else None
    alone = _values_of(column, locale or _LOCALE_WITH_MARK.get(mark or ""))
    in_place = _values_of(standing(document), locale)
    values: list[Json | Unfit] = []
    start = 0
    for span in cells:
        if not (span and span.text):
            values.append(None if span else UNFIT)
            continue
        readings = _readings(cell_of(start, start + len(span.text), span.text), field, alone)
        if len(readings) > 1:
            readings = _readings(cell_of(span.start, span.end, span.text), field, in_place)
        values.append(readings[0] if len(readings) == 1 else UNFIT)
        start += len(span.text) + len("\n\n")
    return values


def _decimal_mark(column: str, field: Field) -> str | None:
    """The one that the column's numbers agree on. `0.125` shows it, and so does `2,400,000`."""
    numerals, marks = _DIGITS.findall(column), set()
    has_a_bare_one = any(numeral.isdecimal() and int(numeral[:3]) for numeral in numerals)
    for numeral in numerals:
        if ambiguous := AMBIGUOUS.fullmatch(numeral):
            # A column that padded 1.25 to `1.250` would not print a bare `730`. Money is always padded.
            if has_a_bare_one and (numeral.endswith("0") or field.number_format.is_money):
                marks.add(_OTHER_MARK[ambiguous[1]])
        elif (parts := NUMERAL.fullmatch(numeral)) and parts["fraction"]:
            marks.add(numeral[-len(parts["fraction"]) - 1])
        elif parts and parts["group"] in _OTHER_MARK:
            marks.add(_OTHER_MARK[parts["group"]])
    return marks.pop() if len(marks) == 1 else None


def _values_of(document: Document, locale: str | None) -> Values:
    return Values(Grid(document, Index(document, locale, frozenset())))


def _readings(cell: Cell, field: Field, values: Values) -> list[Json | Unfit]:
    if cell.look is Look.NOTHING and field.is_number and field.is_needed:
        return [UNFIT if any(map(str.isalpha, cell.text)) else 0]  # Accounts print a dash for zero.
    usual = values.of(cell, field)
    if field.wants_iso_date:
        other = values.of(cell, field, Notation.ISO_MONTH_FIRST)
        return [usual] if other == usual else [usual, other]
    form = values.form_of(cell, field)
    has_two_sizes = isinstance(form, tuple) and form[1]
    return [usual, UNFIT] if has_two_sizes else [usual]
