"""The run of lines that a short list was copied from, in a document that has its rows many times over.

In an export of 200 orders, some order has a line for two of each product. So a wrong quantity in one order
would be found in another, unless the items are held to the place where they stand together.
"""

from collections.abc import Sequence
from itertools import islice, pairwise

from assay.checks.places.lists.grid import Grid
from assay.documents.document import Span
from assay.evidence.printed import Value

Printable = tuple[Value, str | None]
"""A value and its field's format."""

_FEWEST_ITEMS, _MOST_ITEMS = 3, 40
_FEWEST_VALUES = 4  # Of an item. With fewer, a line that has all but one may well be another thing's.
_FAR = 12  # In lines.
_PRINTS_TRIED = 200


def gathered(
    grid: Grid, items: Sequence[Sequence[Printable]], homes: Sequence[int]
) -> list[list[Span | None]] | None:
    """Each value's print, where consecutive lines have the items in order and lack one value at most.

    None if the items stand together already, or nowhere.
    """
    is_scattered = any(abs(below - above) > _FAR for above, below in pairwise(homes))
    if not (is_scattered and _FEWEST_ITEMS <= len(items) <= _MOST_ITEMS):
        return None
    if any(len(item) < _FEWEST_VALUES for item in items):
        return None
    runs = [run for start in _starts(grid, items) if (run := _run_from(grid, start, items))]
    return min(runs, key=lambda run: sum(row.count(None) for row in run), default=None)


def _starts(grid: Grid, items: Sequence[Sequence[Printable]]) -> list[int]:
    """Where the run may start, by the rarest value of two items, since one of those may be wrong."""
    starts = set[int]()
    for position, item in enumerate(items[:2]):
        rarest = min((grid.printed.matches(*each) for each in item), key=lambda found: len(found.candidates))
        for extent in islice(rarest, _PRINTS_TRIED):
            starts.add(grid.number_at(grid.printed.folded.span(extent).start) - position)
    return sorted(start for start in starts if 0 <= start <= len(grid) - len(items))


def _run_from(grid: Grid, start: int, items: Sequence[Sequence[Printable]]) -> list[list[Span | None]] | None:
    run, lacking = [], 0
    for number, item in enumerate(items, start):
        run.append([_print_on(grid, number, each) for each in item])
        lacking += run[-1].count(None)
        if lacking > 1:
            return None
    return run


def _print_on(grid: Grid, number: int, printable: Printable) -> Span | None:
    near = grid.prints_near(*printable, number, most=1)
    return next((span for span in near if grid.number_at(span.start) == number), None)
