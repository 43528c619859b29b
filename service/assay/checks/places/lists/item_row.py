"""What shows the columns of one item's row: the headings over it, its labels, and the rows next to it."""

import re
from collections.abc import Iterator

from assay.checks.places.lists.grid_line import GridCell, GridLine, has_letters
from assay.checks.places.lists.headings import HeadingsInForce
from assay.checks.places.lists.items import ItemField, ItemValue, ListItem, ValueSort, is_zero, prints_of_sort
from assay.checks.places.lists.printed_list import PrintedList
from assay.documents.document import Span
from assay.evidence.folding import fold
from assay.evidence.naming import fit
from assay.evidence.naming.lexicon import lexicon, words_in
from assay.evidence.placement import CLEAR_FIT

_TALLEST_CARD = 24  # In lines.
_LABEL_AND_VALUE = re.compile(r"\s*([^\W\d_][^:|;\t]{0,40}?) ?:\s*(?=\S)")


class ItemRow:
    def __init__(self, printed: PrintedList, item: ListItem, in_force: HeadingsInForce) -> None:
        self.printed = printed
        self.grid = printed.grid
        self.item = item
        self.headings = in_force.above(item.home)
        self.neighbours = [
            each for each in printed.neighbours(item) if in_force.above(each.home) is self.headings
        ]
        if self.headings and self.headings.is_in_words and self._has_a_split_value():
            self.headings = None

    def _has_a_split_value(self) -> bool:
        """Between single spaces `SHELL OIL 5741` is two cells, so counting cells finds the wrong headings."""
        cells = self.grid.line(self.item.home).cells
        return any(sum(map(value.overlaps, cells)) > 1 for value in self.item.values.values())

    def models(self, field: ItemField, line: GridLine) -> Iterator[tuple[ListItem, ItemValue]]:
        """The neighbours that have this field on a line like this one, each with its value."""
        for neighbour in self.neighbours:
            model = neighbour.values.get(field)
            if model and model.line - neighbour.home == line.number - self.item.home:
                source = self.grid.line(model.line)
                if line.cells_under(source) and not source.is_prose:
                    yield neighbour, model

    def cell_under(self, model: ItemValue, line: GridLine) -> GridCell | None:
        source = self.grid.line(model.line)
        cell = source.cell_at(model.span.start)
        return line.cells_under(source).get(cell) if cell else None

    def cell_for(self, field: ItemField, line: GridLine) -> GridCell | None:
        """This line's cell in the column where the neighbours have the field, if they agree on one."""
        models = [model for _, model in self.models(field, line)]
        cells = {self.cell_under(each, line) for each in models if self.printed.is_in_one_cell(each)}
        return cells.pop() if len(cells) == 1 else None

    def labelled(self, field: ItemField) -> Iterator[tuple[GridLine, Span]]:
        """The values on the item's card that have this field's label."""
        home = self.grid.line(self.item.home)
        for cell, key in home.labels.items():
            if fit(key, field.name) > CLEAR_FIT:
                yield from ((home, span) for span in prints_of_sort(home, cell, field.sort)[:1])
        for line, label in self._card():
            if fit(label[1], field.name) > CLEAR_FIT:
                rest = GridCell(line.start + label.end(), line.start + len(line.text.rstrip()), 0)
                yield from ((line, span) for span in prints_of_sort(line, rest, field.sort)[:1])

    def _card(self) -> Iterator[tuple[GridLine, re.Match[str]]]:
        """The item's lines that start with a label, up to a blank line or the next item. A row has none."""
        item, printed = self.item, self.printed
        if ":" not in self.grid.line(item.home).text:
            return
        own = [each.line for each in printed.row_values(item)]
        end = min(min(own) + _TALLEST_CARD, len(self.grid))
        for following in printed.items[item.position + 1 : item.position + 2]:
            end = min(end, *(each.line for each in printed.row_values(following)))
        for number in range(min(own), end):
            line = self.grid.line(number)
            label = _LABEL_AND_VALUE.match(line.text)
            if number > max(own) and (not label or self.grid.follows_a_blank(number)):
                return
            if label:
                yield line, label

    def own_lines(self) -> list[GridLine]:
        numbers = {each.line for each in self.item.values.values() if self.printed.is_own(self.item, each)}
        lines = [self.grid.line(number) for number in sorted(numbers)]
        # A wrapped text's further lines hold no other column.
        return [line for line in lines if line.number == self.item.home or self._has_a_figure_on(line.number)]

    def _has_a_figure_on(self, number: int) -> bool:
        values = self.item.values.values()
        is_near = abs(number - self.item.home) == 1
        return is_near and any(
            each.line == number and each.field.sort is not ValueSort.TEXT for each in values
        )


def is_a_value(span: Span, field: ItemField) -> bool:
    """A zero or an "n/a" is how many tables print an empty cell."""
    if field.sort is ValueSort.NUMBER:
        return not is_zero(span)
    if field.is_wording and not has_letters(span.text):
        return False
    return words_in(fold(span.text)) not in lexicon().signs["nothing"]
