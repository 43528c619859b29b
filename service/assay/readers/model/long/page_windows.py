"""Windows for a model that sees pictures. Each holds whole pages, and together they hold every page."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from assay.documents.document import Page
from assay.documents.lines import TextLine
from assay.readers.model.long.windows import Window, Windows
from assay.readers.model.pictures import PICTURE_TOKENS
from assay.task import Task


class PageWindows(Windows):
    def __init__(self, task: Task, paths: Iterable[str], room: int, max_pictures: int) -> None:
        super().__init__(task, paths, room)
        self._room_with_pictures = room
        self._max_pictures = max_pictures
        self._page_at = list(_page_of_each(self._lines, task.pictured_pages))
        if self._paths[0] not in task.outline.lists:
            self._shared = 0  # A shared line comes without its picture, which may show it crossed out.

    def over_all(self) -> list[Window]:
        """The fewest that fit. A page that is too long by itself still gets one, and is halved if need be."""
        windows = []
        first = pictures = cost = 0
        for run in self._unbroken_runs():
            more_pictures = int(self._page_at[run.start] is not None)
            more_cost = sum(self._costs[index] for index in run)
            if run.start > first and not self._fits(pictures + more_pictures, cost + more_cost):
                windows.append(self._window(range(first, run.start), self._room))
                first, pictures, cost = run.start, 0, 0
            pictures += more_pictures
            cost += more_cost
        return [*windows, self._window(range(first, len(self._lines)), self._room)]

    def halves(self, window: Window) -> list[Window]:
        """Between pages if it has several. Otherwise each half of the text gets the whole picture."""
        if len(window.pages) < 2:
            return super().halves(window)
        middle_page = window.pages[len(window.pages) // 2]
        middle = next(index for index in window.lines if self._page_at[index] is middle_page)
        halves = range(window.lines.start, middle), range(middle, window.lines.stop)
        return [self._window(half, self._room) for half in halves]

    def _lines_of(self, task: Task) -> list[TextLine]:
        """A blank page is only the end of the line above it. Here each page starts a line of its own."""
        text = task.document.text
        starts = {0, *(line.start for line in task.index.lines), *map(_opening, task.pictured_pages)}
        return [TextLine(start, text[start:end]) for start, end in pairwise([*sorted(starts), len(text)])]

    def _unbroken_runs(self) -> Iterator[range]:
        """The lines of each page together, and singly those that are on no page, such as a mail's own."""
        for page, group in groupby(range(len(self._lines)), key=self._page_at.__getitem__):
            indexes = list(group)
            if page is None:
                yield from (range(index, index + 1) for index in indexes)
            else:
                yield range(indexes[0], indexes[-1] + 1)

    def _fits(self, pictures: int, cost: int) -> bool:
        room = min(self._room, self._room_with_pictures - pictures * PICTURE_TOKENS)
        return pictures <= self._max_pictures and cost <= room

    def _window(self, own: range, room: int) -> Window:
        pages = dict.fromkeys(page for index in own if (page := self._page_at[index]))
        return replace(super()._window(own, room), pages=tuple(pages))

    def _count_rows(self, shown: range) -> tuple[int, int]:
        """Neither the model nor the grammar gets a count: a picture may show rows that the text lacks."""
        return 0, 0


def _opening(page: Page) -> int:
    """Where its first line starts, which is at the form feed before it."""
    return max(page.start - 1, 0)


def _page_of_each(lines: Iterable[TextLine], pages: Iterable[Page]) -> Iterator[Page | None]:
    by_opening = {_opening(page): page for page in pages}
    page = None
    for line in lines:
        page = by_opening.get(line.start, page)
        yield page if page and line.start <= page.end else None
