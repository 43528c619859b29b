"""Whether a row prints a value for a field that its item leaves empty."""

import re
from collections.abc import Iterator

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.grid_line import GridLine, looks_like_money
from assay.checks.places.lists.item_row import ItemRow, is_a_value
from assay.checks.places.lists.items import ItemField, ValueSort, prints_of_sort
from assay.documents.document import Span
from assay.documents.lines import has_digits
from assay.evidence.naming import terms_of
from assay.evidence.naming.terms import KNOWN
from assay.findings import Code

_NAME = re.compile(r"[^\W\d_]{4,}")  # Fewer letters may be a unit or a currency.


class RowBlanks:
    def __init__(self, row: ItemRow) -> None:
        self._row = row
        self._printed, self._grid, self._item = row.printed, row.grid, row.item
        self._headings, self._neighbours = row.headings, row.neighbours

    def overlooked(self, field: ItemField) -> ItemFault | None:
        """For a field that has no value: what the row prints for it."""
        for line, span in self._prints_for(field):
            if not self._item.accounts_for(span) and is_a_value(span, field):
                return ItemFault(field, "has no value", line, span, Code.OVERLOOKED)
        return self._nameless(field) if field.is_wording else None

    def _nameless(self, field: ItemField) -> ItemFault | None:
        """An item with no name has words to spare on the line where its neighbours have their names."""
        item, printed = self._item, self._printed
        is_named = any(each.is_wording for each in item.values)
        if is_named or not all(field in each.values for each in self._neighbours):
            return None
        if self._headings and self._headings.own[field] and self._grid.line(item.home).has_columns:
            return None  # Its column is known, and is empty.
        for neighbour in self._neighbours:
            number = item.home + neighbour.values[field].line - neighbour.home
            if not 0 <= number < len(self._grid) or (number != item.home and number in printed.lines):
                continue
            line = self._grid.line(number)
            if line.is_prose or (self._headings and number == self._headings.line.number):
                continue
            for span in map(line.span_of, line.cells):
                is_a_name = _NAME.search(span.text) and terms_of(span.text) - KNOWN
                if is_a_name and not item.accounts_for(span) and is_a_value(span, field):
                    return ItemFault(field, "has no value", line, span, Code.OVERLOOKED)
        return None

    def _prints_for(self, field: ItemField) -> Iterator[tuple[GridLine, Span]]:
        yield from self._row.labelled(field)
        for line in self._row.own_lines():
            if self._headings and self._headings.own[field]:
                cells = self._headings.cells_of(field, line)
            else:
                is_in_a_column = field.sort is not ValueSort.TEXT or all(
                    self._printed.fills_its_cell(*each) for each in self._row.models(field, line)
                )
                cells = list(filter(None, [self._row.cell_for(field, line) if is_in_a_column else None]))
            for cell in cells:
                for span in prints_of_sort(line, cell, field.sort):
                    if self._is_like_the_neighbours(span, field):
                        yield line, span

    def _is_like_the_neighbours(self, span: Span, field: ItemField) -> bool:
        """Where their texts are codes or dates, words such as "see ledger" are no value."""
        texts = [each.values[field].span.text for each in self._neighbours if field in each.values]
        if field.sort is ValueSort.NUMBER and not self._headings:
            return any(looks_like_money(each) == looks_like_money(span.text) for each in texts)
        return has_digits(span.text) or not texts or not all(map(has_digits, texts))
