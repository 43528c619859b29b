"""One of a record's lists, with the line on which each item and each of its values is printed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property, partial
from itertools import islice

from assay import pointers
from assay.checks.places.lists.gathering import gathered
from assay.checks.places.lists.grid import Grid
from assay.checks.places.lists.grid_line import GridCell, GridLine, has_letters
from assay.checks.places.lists.items import TALLEST_ITEM, ItemField, ItemValue, ListItem, ValueSort, fields_of
from assay.checks.places.lists.wrapping import wrapped_through
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.documents.lines import has_digits
from assay.draft import Draft
from assay.evidence.folding import fold
from assay.evidence.naming import name_of
from assay.evidence.quotes import needs_evidence
from assay.jsonvalues import Json

_MOST_MISREAD = 0.1  # Of the items. A long list with a slip or two is still searched for rows that it lacks.
_SAMPLES = 32
_PRINTS_TRIED = 4  # Of a value, on each side of its item's line.
_MOST_FIELDS = 200
_LONGEST_UNIT = 6  # In letters, as in "pieces".


class PrintedList:
    def __init__(self, path: str, value: Json, shape: Shape, root: Shape, draft: Draft, grid: Grid) -> None:
        self.path = path
        self.shape = shape
        self.name = name_of(root, path)
        self.grid = grid
        members = value if isinstance(value, list) else []
        self.length = len(members)
        self._hollow = sum(map(_is_hollow, members))
        self.fields = list(fields_of(shape.child("*"), root, f"{path}/*", ""))[:_MOST_FIELDS]
        read = (self._item(f"{path}/{index}", member, draft) for index, member in enumerate(members))
        self.items = [item for item in read if item.values]
        """Those that have a printed value, in the order of the page."""
        self._find_homes()
        if self._have_lines():
            self._gather()
            self._reseat()
            self._find_homes()
        self.has_rows = self._have_lines()
        self.items.sort(key=lambda item: item.home)
        for position, item in enumerate(self.items):
            item.position = position

    def _have_lines(self) -> bool:
        """Whether most items have a line to themselves. In prose they don't, nor where each is a column."""
        if any(self.grid.is_running_text(item.home) for item in self.items):
            return False
        in_prose = sum(self.grid.line(item.home).is_prose for item in self.items[:_SAMPLES])
        return 3 * len(self.at_home) > 2 * len(self.items) and 2 * in_prose < len(self.items[:_SAMPLES])

    @cached_property
    def lines(self) -> set[int]:
        """Every line that prints a value, or a part of one."""
        lines = set[int]()
        for item in self.items:
            for value in item.values.values():
                if (
                    value.line != item.home
                    and value.is_implied
                    and not any(each.line == value.line for each in item.beside(value))
                ):
                    continue
                for span in value.spans:
                    lines.update(self.grid.numbers_of(span))
        return lines

    @property
    def is_well_cited(self) -> bool:
        """Whether the items' lines can be trusted. One that is misread may be cited anywhere."""
        misread = sum(item.is_misread for item in self.items)
        return len(self.items) + self._hollow == self.length and misread <= _MOST_MISREAD * self.length

    def is_shared(self, value: ItemValue) -> bool:
        """Whether another item rests on the same print for this field, as those under one heading do."""
        return self._uses[value.field, value.span.start] > 1

    def is_printed_once(self, value: ItemValue) -> bool:
        """Otherwise the record may mean another print than the one that is cited."""
        return len(list(islice(self.grid.printed.matches(value.value, value.field.format), 2))) == 1

    @cached_property
    def grouping_fields(self) -> set[ItemField]:
        """Those that are printed once for many rows. Two items share a print by mistake, but not three."""
        return {field for (field, _), uses in self._uses.items() if uses > 2}

    def is_own(self, item: ListItem, value: ItemValue) -> bool:
        """Whether the value is on its item's line, or on one near it that no other item has a claim to."""
        if value.line == item.home:
            return True
        above = self.items[item.position - 1].home if item.position else -1
        below = self.items[item.position + 1].home if item is not self.items[-1] else len(self.grid)
        return above < value.line < below and not self.is_shared(value)

    def row_values(self, item: ListItem) -> list[ItemValue]:
        """Those that are printed in the item's own row, and so would be in any other's."""
        own = (each for each in item.values.values() if self.is_own(item, each))
        return [each for each in own if abs(each.line - item.home) <= TALLEST_ITEM]

    @cached_property
    def samples(self) -> list[ListItem]:
        """Enough items to show what is usual, from both ends of the list."""
        return [*self.items[:_SAMPLES], *self.items[_SAMPLES:][-_SAMPLES:]]

    def neighbours(self, item: ListItem, reach: int = 2) -> list[ListItem]:
        """The items next to it on the page, the nearest first."""
        positions = (item.position + step * side for step in range(1, reach + 1) for side in (-1, 1))
        return [self.items[position] for position in positions if 0 <= position < len(self.items)]

    def fills_its_cell(self, item: ListItem, value: ItemValue) -> bool:
        """Whether the cell has no more than a unit beside it. Only such a value has a column."""
        cell = self.grid.line(value.line).cell_at(value.span.start)
        if cell is None:
            return False
        if cell.start >= value.span.start and cell.end <= value.span.end:
            return True
        text = self.grid.document.text
        rest = text[cell.start : value.span.start] + text[value.span.end : cell.end]
        is_alone = not any(each.overlaps(cell) for each in item.beside(value))
        return is_alone and sum(map(str.isalpha, rest)) <= _LONGEST_UNIT

    def cells_printing(self, value: ItemValue) -> Iterator[GridCell]:
        """The cells that have it, the cited one first. A quantity of 1 may be the row's number too."""
        line = self.grid.line(value.line)
        if cited := line.cell_at(value.span.start):
            yield cited
            yield from (cell for cell in line.cells if cell != cited and _prints(line, cell, value))

    def is_in_one_cell(self, value: ItemValue) -> bool:
        return len(list(self.cells_printing(value))) == 1

    def _item(self, path: str, member: Json, draft: Draft) -> ListItem:
        item = ListItem(path)
        for each in self.fields:
            value = pointers.get(member, each.key)
            spans = draft.evidence.get(path + each.key)
            if spans and isinstance(value, str | int | Decimal):
                item.values[each] = ItemValue(each, value, spans, self.grid.number_at(spans[0].start))
            elif each.key and (value is None or each.shape.is_default(value)):
                item.blanks.append(each)
            elif needs_evidence(value, each.shape):
                item.is_misread = True
        if isinstance(member, dict) and len(member) > len(item.values) + len(item.blanks):
            texts = (value for at, value in pointers.leaves(member, path) if at not in draft.evidence)
            item.unplaced = fold("\n".join(each for each in texts if isinstance(each, str)))
        return item

    def _find_homes(self) -> None:
        """A print that several items share says little of any one's line, nor does a field that has few."""
        self._uses = Counter((each.field, each.span.start) for each in _values_of(self.items))
        variety = Counter(field for field, _ in self._uses)
        self.at_home: dict[int, ListItem] = {}
        for item in self.items:
            weights = defaultdict[int, tuple[int, int, int, int]](lambda: (0, 0, 0, 0))
            for value in item.values.values():
                unshared, count, sure, most_varied = weights[value.line]
                # What two tables side by side both print may be cited in either.
                sure += self.grid.has_panes and len(value.spans) == 1 and self.is_printed_once(value)
                unshared += not self.is_shared(value)
                weights[value.line] = unshared, count + 1, sure, max(most_varied, variety[value.field])
            item.home = max(weights, key=weights.__getitem__)
            self.at_home.setdefault(item.home, item)

    def _gather(self) -> None:
        """Moves items that are cited far apart to the lines on which they stand together, if any."""
        values = [[(each.value, each.field.format) for each in item.values.values()] for item in self.items]
        if not (run := gathered(self.grid, values, [item.home for item in self.items])):
            return
        for item, spans in zip(self.items, run, strict=True):
            for value, span in zip(item.values.values(), spans, strict=True):
                if span and self.grid.number_at(span.start) != value.line:
                    value.spans, value.line = (span,), self.grid.number_at(span.start)
        self._find_homes()

    def _reseat(self) -> None:
        """Gives each value the print that is kindest to the record, so that a fault is never the citation's.

        Evidence gives a print to one item only. So an item that wrongly takes the next row's quantity would
        push the next item's right one off its row.
        """
        usual = {each: self._usual_offset(each) for each in self.fields}
        for item in self.items:
            crowded = item.overlapping()
            for value in item.values.values():
                is_settled = value.line == item.home and value not in crowded
                if len(value.spans) > 1:
                    self._rewrap(item, value)
                if len(value.spans) > 1 or (is_settled and not self._may_be_a_price(value)):
                    continue
                near = self.grid.prints_near(value.value, value.field.format, item.home, _PRINTS_TRIED)
                best = min([value.span, *near], key=partial(self._cost, item, value, usual[value.field]))
                value.spans, value.line = (best,), self.grid.number_at(best.start)

    def _rewrap(self, item: ListItem, value: ItemValue) -> None:
        """A wrapped text that another table prints too may be cited there."""
        if isinstance(value.value, str) and abs(value.line - item.home) >= len(value.spans):
            spans = wrapped_through(self.grid, self.grid.line(item.home), value.value)
            if spans:
                value.spans, value.line = spans, self.grid.number_at(spans[0].start)

    def _may_be_a_price(self, value: ItemValue) -> bool:
        """Whether an amount is printed again further along its line, as it is when just one was bought."""
        if not value.field.is_amount:
            return False
        line = self.grid.line(value.line)
        return value.span.text[:2] in line.text[value.span.end - line.start :]

    def _usual_offset(self, field: ItemField) -> int:
        """In lines from its item's. Where quantities repeat, the lines above and below may both fit."""
        items = [item for item in self.items[:_SAMPLES] if field in item.values]
        if all(item.values[field].line == item.home for item in items):
            return 0
        offsets = Counter[int]()
        for item in items:
            near = self.grid.prints_near(item.values[field].value, field.format, item.home, _PRINTS_TRIED)
            lines = {self.grid.number_at(each.start) for each in near}
            offsets.update(
                line - item.home for line in sorted(lines) if line == item.home or line not in self.at_home
            )
        return max(offsets, key=lambda offset: (offsets[offset], -abs(offset)), default=0)

    def _cost(self, item: ListItem, value: ItemValue, usual_offset: int, span: Span) -> tuple[int, ...]:
        """What speaks against a print, the weightiest first."""
        line, others = self.grid.number_at(span.start), item.beside(value)
        is_in_another_row = line in self.at_home and line != item.home
        return (
            is_in_another_row,
            is_in_another_row and line > item.home,  # A value is filled down, and never up.
            line != item.home and all(each.line != line for each in others),
            any(each.overlaps(span) for each in others),
            line - item.home != usual_offset,
            span != value.span and self._uses[value.field, span.start] > 0,
            abs(line - item.home),
            -span.start if value.field.is_amount else 0,
        )


def _prints(line: GridLine, cell: GridCell, value: ItemValue) -> bool:
    """Whether this cell has the value too."""
    text, printed = line.text_of(cell), value.span.text
    if text == printed:
        return True
    if isinstance(value.value, str):
        return value.field.sort is not ValueSort.NUMBER and printed in text and has_letters(printed)
    return has_digits(text) and any(value.magnitude in each.readings for each in line.numbers_in(cell))


def _is_hollow(member: Json) -> bool:
    """Whether an item has nothing but nulls, so that it stands for no row."""
    return member is None or (isinstance(member, dict) and all(map(_is_hollow, member.values())))


def _values_of(items: Iterable[ListItem]) -> Iterator[ItemValue]:
    for item in items:
        yield from item.values.values()
