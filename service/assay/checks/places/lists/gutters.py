"""Where tables stand side by side. The record shows it, by two items that each have one end of a line."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from assay.checks.places.lists.grid import Grid
from assay.checks.places.lists.grid_line import GridCell, GridLine, has_letters
from assay.checks.places.lists.items import TALLEST_ITEM, ItemValue, ListItem
from assay.checks.places.lists.panes import Panes
from assay.checks.places.lists.printed_list import PrintedList
from assay.contracts.shapes import Shape
from assay.documents.lines import Extent, Separator

_MOST_PANES = 6


class GutterSearch:
    def __init__(self, grid: Grid, lists: Iterable[PrintedList]) -> None:
        self._grid = grid
        self._items_on = defaultdict[int, list[tuple[Shape, ListItem]]](list)
        for printed in lists:
            for item in printed.items:
                self._items_on[self._fullest_line(item)].append((printed.shape, item))
        self._taken: set[int] = set()

    def runs(self) -> list[Panes]:
        shared = [number for number, items in self._items_on.items() if 1 < len(items) <= _MOST_PANES]
        found = []
        for number in sorted(shared, key=self._values_on, reverse=True):
            if number in self._taken or not (gaps := self._gaps_on(self._grid.line(number))):
                continue
            shapes = {shape for shape, _ in self._items_on[number]}
            seed = Panes(range(number, number + 1), [right for _, right in gaps], self._grid.line(number))
            top, bottom = (self._end_of(seed, gaps, shapes, step) for step in (-1, 1))
            run = seed._replace(lines=range(top, bottom + 1))
            self._taken.update(run.lines)
            # One line alone may be a row of a wide table, whose other rows are rightly left out.
            if sum(self._has_a_row(run, each, shapes) for each in run.lines) > 1:
                found.append(run)
        return found

    def _fullest_line(self, item: ListItem) -> int:
        """Its home, or the line on which a text that wraps from there ends beside its figures."""
        lines = Counter(self._last_line(each) for each in item.values.values())
        return max([item.home, *lines], key=lines.__getitem__)

    def _last_line(self, value: ItemValue) -> int:
        return self._grid.number_at(value.spans[-1].end - 1)

    def _values_on(self, number: int) -> int:
        """The fullest line shows the gutters best, since another may lack a table or a table's first cell."""
        values = (each for _, item in self._items_on[number] for each in item.values.values())
        return sum(self._last_line(each) == number for each in values)

    def _gaps_on(self, line: GridLine) -> list[Extent]:
        """Between the line's items, if each has several cells of its own and none is part of another."""
        items = [item for _, item in self._items_on[line.number]]
        if line.labels or line.separator is Separator.SPACE:
            return []
        if any(one.path.startswith(f"{other.path}/") for one in items for other in items):
            return []
        places = [[line.places[cell] for cell in _cells_of(item, line, items)] for item in items]
        if any(len(each) < 2 for each in places):
            return []
        gaps = [(left[-1][1], right[0][0]) for left, right in pairwise(sorted(places))]
        return gaps if all(left <= right for left, right in gaps) else []

    def _end_of(self, seed: Panes, gaps: Sequence[Extent], shapes: Collection[Shape], step: int) -> int:
        """The farthest line of the tables: their last row, or a heading or a total that adjoins it."""
        grid, end = self._grid, seed.lines.start
        last_row = end
        for number in range(end + step, len(grid) if step > 0 else -1, step):
            lower = max(number, number - step)
            if number in self._taken or grid.opens_a_page(lower) or abs(number - last_row) > TALLEST_ITEM:
                break
            if _bridges(grid.line(number), seed.model, gaps):
                break
            if self._has_a_row(seed, number, shapes):
                end = last_row = number
            elif end == number - step and not grid.follows_a_blank(lower):
                is_anothers = any(len(item.values) > 1 for _, item in self._items_on.get(number, ()))
                end = end if is_anothers else number
        return end

    def _has_a_row(self, run: Panes, number: int, shapes: Collection[Shape]) -> bool:
        """Whether the line has several items of these lists, or one that keeps to one pane."""
        line = self._grid.line(number)
        items = [item for shape, item in self._items_on.get(number, ()) if shape in shapes]
        return 1 < len(items) <= _MOST_PANES or any(
            len({run.pane_of(line, cell) for cell in line.cells if item.claims(cell)}) == 1 for item in items
        )


def _cells_of(item: ListItem, line: GridLine, items: Sequence[ListItem]) -> list[GridCell]:
    """A text that both tables print may be cited in the wrong one, so the copy before its figures counts."""
    holders = {cell: [each for each in items if each.claims(cell)] for cell in line.cells}
    own = [cell for cell in line.cells if holders[cell] == [item]]
    texts = [each.value for each in item.values.values() if isinstance(each.value, str)]
    for cell in reversed(line.cells[: line.cells.index(own[0])] if own else []):
        if len(holders[cell]) == 1:
            break
        if has_letters(line.text_of(cell)) and any(line.text_of(cell) in each for each in texts):
            return [cell, *own]
    return own


def _bridges(line: GridLine, model: GridLine, gaps: Sequence[Extent]) -> bool:
    """Whether a cell reaches from one table into the next, as running text does."""
    places = line.places.values() if line.measure == model.measure else ()
    return any(start < left and right < end for start, end in places for left, right in gaps)
