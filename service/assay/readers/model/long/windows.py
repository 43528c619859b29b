"""Cuts a document into windows. Each owns a run of lines, and shows a few more on both sides.

So an item that crosses a boundary is whole in the window that owns its middle.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile

from assay.contracts.outline import below
from assay.documents.lines import Extent, TextLine
from assay.documents.table_search import long_tables
from assay.grammar.fit import MAX_COUNTED_ITEMS
from assay.readers.model import budget
from assay.readers.model.long.parts import Part, joined
from assay.task import Task

_FEWEST_LINES_SHARED, _MOST_LINES_SHARED = 3, 12
_MOST_ITEMS_IN_A_ROW = 3  # With room for more, the lines are a list that runs on, and no rows.
_HEADING_REACH = 20  # A window opens in a table if one of its first so many lines is a row.


@dataclass(frozen=True, kw_only=True)
class Window(Part):
    lines: range
    """The indexes of those that it owns."""
    own: Extent
    body: Extent
    """All that it shows, bar a heading carried from further up."""
    safe: Extent
    """The body without its outermost shared lines. An item that reaches those may have been cut."""
    rows: int = 0
    """How many rows of a table its body has, if that is most of it and it is cut for one list."""
    most_items: int = 0
    """How many items it then has room for."""

    @property
    def overlaps(self) -> bool:
        return self.own != self.body


class Windows:
    def __init__(self, task: Task, paths: Iterable[str], room: int) -> None:
        """`room` is how many tokens a window and its reply may take together."""
        self._paths, self._index, self._lines = tuple(paths), task.index, self._lines_of(task)
        self._text = task.document.text
        self._tables = set(long_tables(task.index.tables))
        lists = [shape for path, shape in task.outline.lists.items() if path in self._paths]
        self._item_width = max(1, len(lists[0].lists[0].items.fields())) if len(lists) == 1 else 0
        # Any line may be an item, which the reply then repeats with keys.
        keys = max(map(budget.tokens_per_item, lists), default=0)
        self._costs = [2 * line.tokens + keys if lists else line.tokens for line in self._lines]
        self._room = min(room, budget.LONGEST_REPLY) if lists else room
        # Items with no printed value have no position, so they can't be shown twice.
        shared = max((len(below(shape)) for shape in lists), default=0)
        self._shared = min(max(shared, _FEWEST_LINES_SHARED), _MOST_LINES_SHARED)
        if not all(map(task.outline.is_printed, self._paths)) and lists:
            self._shared = 0

    def over_all(self) -> list[Window]:
        """The fewest that fit, and more than one, since the document has failed to be read at once."""
        whole = range(len(self._lines))
        windows = list(self._over(whole, self._room))
        return windows if len(windows) > 1 else self.halves(windows[0]) or windows

    def halves(self, window: Window) -> list[Window]:
        """None for a single line."""
        middle = len(window.lines) // 2
        room = sum(self._costs[index] for index in window.lines) // 2
        halves = window.lines[:middle], window.lines[middle:]
        return [self._window(half, room) for half in halves] if middle else []

    def _lines_of(self, task: Task) -> list[TextLine]:
        return task.index.lines

    def _over(self, lines: range, room: int) -> Iterator[Window]:
        while lines:
            # The shared lines and the heading come out of the same room.
            margins = sum(self._costs[index] for index in self._margin(lines, room)) * 3
            count = max(1, len(self._fitting(lines, max(room - margins, room // 2))))
            if self._tables and self._item_width:  # A grammar can't count the items of a longer one.
                count = min(count, MAX_COUNTED_ITEMS - 2 * self._shared)
            yield self._window(lines[:count], room)
            lines = lines[count:]

    def _window(self, own: range, room: int) -> Window:
        before = self._margin(range(own.start - 1, -1, -1), room)
        after = self._margin(range(own.stop, len(self._lines)), room)
        shown = range(own.start - len(before), own.stop + len(after))
        is_cut_above, is_cut_below = (
            bool(before and shown.start),
            bool(after and shown.stop < len(self._lines)),
        )
        body, heading = self._extent(shown), self._heading(shown)
        rows, most_items = self._count_rows(shown)
        return Window(
            rows=rows,
            most_items=most_items,
            paths=self._paths,
            extents=joined([body, heading] if heading else [body]),
            lines=own,
            own=self._extent(own),
            body=body,
            safe=self._extent(range(shown.start + is_cut_above, shown.stop - is_cut_below)),
        )

    def _count_rows(self, shown: range) -> tuple[int, int]:
        """A row with the cells for several items may hold them side by side. Any other line may be one."""
        rows = [row for row in self._index.rows_touching(*self._extent(shown)) if row.table in self._tables]
        are_whole_lines = all(self._lines[each].text.endswith("\n") for each in shown[:-1])
        if not (self._item_width and are_whole_lines) or 2 * len(rows) <= len(shown):
            return 0, 0
        width = rows[0].table.column_count or max(len(self._lines[each].text.split()) for each in shown)
        per_line = max(1, width // self._item_width)
        return len(rows) if per_line <= _MOST_ITEMS_IN_A_ROW else 0, len(shown) * per_line

    def _margin(self, outwards: range, room: int) -> range:
        return self._fitting(outwards[: self._shared], room // 4) or outwards[: min(1, self._shared)]

    def _fitting(self, lines: range, room: int) -> range:
        totals = accumulate(self._costs[index] for index in lines)
        return lines[: len(list(takewhile(lambda total: total <= room, totals)))]

    def _heading(self, shown: range) -> Extent | None:
        """The lines that head the table in which the window opens, unless it shows them already."""
        start, end = self._extent(shown[:_HEADING_REACH])
        row = next((row for row in self._index.rows_touching(start, end) if row.table in self._tables), None)
        if row is None or row.table.heading is None:
            return None
        heading_start, heading_end = row.table.heading
        # A table's heading is its first, and each page may repeat that.
        if self._text[heading_start:heading_end] in self._text[start : row.extent[0]]:
            return None
        first, last = self._index.line_at(heading_start), self._index.line_at(heading_end - 1)
        return self._index.lines[first].start, self._index.lines[last].end

    def _extent(self, lines: range) -> Extent:
        return self._lines[lines[0]].start, self._lines[lines[-1]].end
