"""Whether each value stands in its field's column.

A column is known by its heading, by the label beside it on a card, or by where the other items have that
field. A heading that names the field outweighs the other items.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.filling import is_whole_cell, stops_short
from assay.checks.places.lists.grid_line import GridCell, GridLine, has_letters, looks_like_money
from assay.checks.places.lists.headings import NAMES_A_FIELD, ColumnHeadings
from assay.checks.places.lists.item_row import ItemRow, is_a_value
from assay.checks.places.lists.items import ItemField, ItemValue, ValueSort, prints_of_sort
from assay.checks.places.lists.rows import FARTHEST_FIGURE, is_a_dash, is_run_together
from assay.documents.document import Span
from assay.evidence.naming import Term, fit, fit_of_terms, terms_of
from assay.evidence.naming.terms import KNOWN, MONEY
from assay.evidence.placement import CLEAR_FIT

_CLEAR_MARGIN = 0.4  # By so much must another heading fit better than the value's own.
_LABEL = re.compile(r"([^\W\d_][^:|;\t]{0,40}?) ?[:=]\s*[^\w\s]{0,2}\Z")


class ColumnVerdict(NamedTuple):
    fit: float = 0
    """Of the value's heading or label."""
    fault: ItemFault | None = None


class RowColumns:
    def __init__(self, row: ItemRow) -> None:
        self._row = row
        self._printed, self._grid, self._item = row.printed, row.grid, row.item
        self._headings, self._neighbours = row.headings, row.neighbours
        self._overlapping = row.item.overlapping()

    def judge(self, value: ItemValue) -> ColumnVerdict:
        if not self._printed.is_own(self._item, value):
            return ColumnVerdict(fault=self._passes_over_its_cell(value))
        is_far = abs(value.line - self._item.home) > FARTHEST_FIGURE
        if is_far and (fault := self._passes_over_its_cell(value)):
            return ColumnVerdict(fault=fault)
        verdict = self._by_label(value)
        if verdict is None and self._headings:
            verdict = self._by_heading(value, self._headings)
        verdict = verdict or ColumnVerdict(fault=self._by_neighbours(value) or self._by_order(value))
        return verdict._replace(fault=verdict.fault or self._on_one_print(value) or self._clipped(value))

    def _passes_over_its_cell(self, value: ItemValue) -> ItemFault | None:
        """A number from outside the row, though the row has one under the field's own heading."""
        field, home = value.field, self._grid.line(self._item.home)
        if not self._headings or field.sort is not ValueSort.NUMBER or field in self._printed.grouping_fields:
            return None
        if self._headings.is_in_words or not home.has_columns:
            return None
        for line, rival in self._rivals_under(self._headings, value):
            if not self._item.claims(rival) and not is_run_together(self._item, rival):
                return ItemFault(field, "is printed outside its item's row", line, rival)
        return None

    def is_settled(self, field: ItemField, fits: Mapping[ItemField, float]) -> bool:
        """Whether a heading vouches for the field's value, or names its column and has it empty."""
        if field in fits:
            return fits[field] >= NAMES_A_FIELD
        if self._headings is None or not self._headings.own[field]:
            return False
        return bool(self._headings.over(self._grid.line(self._item.home)))

    def _by_label(self, value: ItemValue) -> ColumnVerdict | None:
        """On a card each value has a label of its own, as in `Desk: D4`."""
        line = self._grid.line(value.line)
        if line.labels:
            return self._by_key(value, line)
        start = value.span.start - line.start
        before = line.text[max(0, start - 48) : max(0, start)]
        if ":" not in before and "=" not in before:
            return None
        label = _LABEL.search(before)
        if not label or self._item.claims(Span(value.span.start - len(label[0]), value.span.start - 1, "")):
            return None
        fits = {field: fit(label[1], field.name) for field in self._printed.fields}
        own, named = fits[value.field], max(fits, key=fits.__getitem__)
        if fits[named] >= max(NAMES_A_FIELD, own + _CLEAR_MARGIN) and not self._is_also_printed(value, named):
            reason = f"has the label “{label[1]}”, which names {named.quoted}"
            row, rival = next(self._row.labelled(value.field), (line, None))
            return ColumnVerdict(own, ItemFault(value.field, reason, row, rival))
        return ColumnVerdict(own) if own >= NAMES_A_FIELD else None

    def _by_key(self, value: ItemValue, line: GridLine) -> ColumnVerdict | None:
        """A key may be a synonym that we lack, so it is wrong only beside one that names the field."""
        field = value.field
        keys = [line.labels.get(cell, "") for cell in self._printed.cells_printing(value)]
        own = max((fit(key, field.name) for key in keys), default=0)
        for cell, key in line.labels.items():
            if fit(key, field.name) >= max(CLEAR_FIT, own + _CLEAR_MARGIN) and any(keys):
                holder = self._item.holder_of(cell)
                is_anothers = holder and fit(key, holder.field.name) >= NAMES_A_FIELD
                for rival in prints_of_sort(line, cell, field.sort) if not is_anothers else ():
                    return ColumnVerdict(own, ItemFault(field, f"has the key “{keys[0]}”", line, rival))
        return ColumnVerdict(own) if own >= NAMES_A_FIELD else None

    def _is_also_printed(self, value: ItemValue, named: ItemField) -> bool:
        """Whether the labelled field has this value too, so that the two may have each other's print."""
        other = self._item.values.get(named)
        return other is not None and other.value == value.value and other.span != value.span

    def _by_heading(self, value: ItemValue, headings: ColumnHeadings) -> ColumnVerdict | None:
        """None if the headings say nothing either way."""
        line, field = self._grid.line(value.line), value.field
        if own := self._own_heading(headings, value):
            return ColumnVerdict(headings.fits[field][own])
        cell = line.cell_at(value.span.start)
        heading = headings.over(line).get(cell) if cell else None
        fills_its_cell = self._printed.fills_its_cell(self._item, value)
        if heading is None or not (value.line == self._item.home or fills_its_cell):
            return None

        text, own_fit = headings.line.text_of(heading), headings.fits[field][heading]
        row, rival = next(self._rivals_under(headings, value), (line, None))
        owners = [each for each, cells in headings.own.items() if heading in cells]
        for owner in owners if fills_its_cell and headings.named_fields > 1 else ():
            # "Amount" heads the quantities if the amounts have "Total".
            is_free = not self._own_heading(headings, self._item.values.get(owner))
            if is_free and (headings.own[field] or owner.sort is field.sort):
                reason = f"stands under “{text}”, which is the column of {owner.quoted}"
                return ColumnVerdict(own_fit, ItemFault(field, reason, row, rival))
        best = max((headings.fits[field][cell] for cell in headings.own[field]), default=0)
        # A heading that says nothing may be a synonym that we lack, so only a plain one outweighs it.
        is_outweighed = best - own_fit >= _CLEAR_MARGIN and (own_fit < 0 or owners or best > CLEAR_FIT)
        if rival and is_outweighed and (owners or not _may_be_meant(text, own_fit, field)):
            return ColumnVerdict(own_fit, ItemFault(field, f"stands under “{text}”", row, rival))
        return None

    def _own_heading(self, headings: ColumnHeadings, value: ItemValue | None) -> GridCell | None:
        """A heading that names the value's field, and has the value under it."""
        if value is None or not headings.own[value.field]:
            return None
        over = headings.over(self._grid.line(value.line))
        for cell in self._printed.cells_printing(value):
            if over.get(cell) in headings.own[value.field]:
                return over[cell]
        return None

    def _rivals_under(self, headings: ColumnHeadings, value: ItemValue) -> Iterator[tuple[GridLine, Span]]:
        """What the row has in the field's own column, unless it is another field's by as good a right."""
        for line in self._row.own_lines():
            for cell in headings.cells_of(value.field, line):
                for span in prints_of_sort(line, cell, value.field.sort):
                    holder = self._item.holder_of(span)
                    is_anothers = holder is value or self._own_heading(headings, holder)
                    if not is_anothers and (
                        value.field.sort is ValueSort.NUMBER or is_a_value(span, value.field)
                    ):
                        yield line, span

    def _by_neighbours(self, value: ItemValue) -> ItemFault | None:
        """Each neighbour votes, by where it has this field, for the value or for a rival."""
        line = self._grid.line(value.line)
        models = [each for each in self._row.models(value.field, line) if self._printed.fills_its_cell(*each)]
        cells = [(model, self._row.cell_under(model, line)) for _, model in models]
        doubting = [(model, cell) for model, cell in cells if not (cell and value.overlaps(cell))]
        if not doubting or (
            value.line != self._item.home and not self._printed.fills_its_cell(self._item, value)
        ):
            return None
        votes, rival = len(cells) - len(doubting), None
        for model, cell in doubting:
            if cell and cell in self._printed.cells_printing(value):
                votes += 1
            elif cell and self._printed.is_in_one_cell(model):  # Or it may mean its other cell.
                spans = prints_of_sort(line, cell, value.field.sort)
                open_ones = [each for each in spans if self._is_open(each, value)]
                if value.magnitude and is_a_dash(line, cell):  # The row says that it has no such amount.
                    open_ones = [line.span_of(cell)]
                if open_ones:
                    votes, rival = votes - 1, rival or open_ones[0]
        if votes < 0:
            return ItemFault(value.field, "is not in the column where the other items have it", line, rival)
        if votes == 0 and rival is None and value.field.sort is ValueSort.NUMBER:
            return self._in_a_blanks_column(value, line)
        return None

    def _by_order(self, value: ItemValue) -> ItemFault | None:
        """Two numbers in one cell, as in `12 x 1.50`, come in the order in which the neighbours have them."""
        if value.field.sort is not ValueSort.NUMBER or self._printed.fills_its_cell(self._item, value):
            return None
        line = self._grid.line(value.line)
        cell = line.cell_at(value.span.start)
        for other in self._item.beside(value):
            if (
                other.field.sort is not ValueSort.NUMBER
                or other.value == value.value
                or not (cell and other.overlaps(cell))
            ):
                continue
            orders = set()
            for neighbour in self._neighbours:
                ours, theirs = neighbour.values.get(value.field), neighbour.values.get(other.field)
                if ours and theirs and ours.line == theirs.line and ours.value != theirs.value:
                    orders.add(ours.span.start < theirs.span.start)
            if orders == {other.span.start < value.span.start}:
                return ItemFault(
                    value.field, f"seems to be swapped with {other.field.quoted}", line, other.span
                )
        return None

    def _in_a_blanks_column(self, value: ItemValue, line: GridLine) -> ItemFault | None:
        """A debit given as a credit: the other credits stand elsewhere, and the other debits here."""
        for field in self._item.blanks if self._printed.fills_its_cell(self._item, value) else ():
            cell = self._row.cell_for(field, line) if field.sort is value.field.sort else None
            if cell and value.overlaps(cell):
                return ItemFault(value.field, f"is in the column where the others have {field.quoted}", line)
        return None

    def _is_open(self, span: Span, value: ItemValue) -> bool:
        """Whether the print could be the value instead: it is free, or a like field has it."""
        if holder := self._item.holder_of(span):
            return holder.field.sort is value.field.sort
        return is_a_value(span, value.field) and has_letters(span.text) <= has_letters(value.span.text)

    def _on_one_print(self, value: ItemValue) -> ItemFault | None:
        """One print may be a price and an amount, unless the row has a like number to spare. It is never a
        quantity and an amount or a rate."""
        if value.field.sort is not ValueSort.NUMBER or value not in self._overlapping:
            return None
        other = next((each for each in self._item.beside(value) if each.overlaps(value.span)), None)
        if other is None:
            return None
        line, reason = self._grid.line(value.line), f"rests on the same print as {other.field.quoted}"
        others = (each.span for each in line.numbers if value.magnitude not in each.readings)
        spare = [each for each in others if not self._item.claims(each)]
        if any(is_run_together(self._item, each) for each in spare):
            return None
        is_count = Term.QUANTITY in value.field.name.terms
        if other.field.sort is ValueSort.NUMBER:
            terms = [each.field.name.terms for each in (value, other)]
            is_money_or_rate = any(each & (MONEY | {Term.RATE}) for each in terms)
            if sum(Term.QUANTITY in each for each in terms) == 1 and is_money_or_rate:
                fitting = [each for each in spare if looks_like_money(each.text) != is_count]
                return ItemFault(value.field, reason, line, next(iter(fitting), None))
        elif self._headings:
            return None
        alike = [each for each in spare if looks_like_money(each.text) == looks_like_money(value.span.text)]
        return ItemFault(value.field, reason, line, alike[0]) if alike else None

    def _clipped(self, value: ItemValue) -> ItemFault | None:
        """A text that stops short of its cell, where the other items' texts fill theirs."""
        if value.field.sort is not ValueSort.TEXT or value.field in self._printed.grouping_fields:
            return None
        if not (
            stops_short(self._grid, self._item, self._neighbours, value) and has_letters(value.span.text)
        ):
            return None
        models = [(each, each.values[value.field]) for each in self._neighbours if value.field in each.values]
        is_headed = self._headings is not None and self._own_heading(self._headings, value)
        if len(models) < (1 if is_headed else 2) or not all(
            is_whole_cell(self._grid, *each) for each in models
        ):
            return None
        line = self._grid.line(value.line)
        cell = line.cell_at(value.span.start)
        return ItemFault(
            value.field, "is only a part of its cell", line, line.span_of(cell) if cell else None
        )


def _may_be_meant(heading: str, own_fit: float, field: ItemField) -> bool:
    """With no more said, `amount` may be the net or the gross, and a text come from any column of words."""
    is_described = bool(terms_of(heading) & field.name.mentioned - KNOWN)
    if own_fit >= 0 and (field.sort is ValueSort.TEXT or is_described):
        return True
    return fit_of_terms(terms_of(heading) - {Term.NET, Term.GROSS}, field.name) >= NAMES_A_FIELD
