"""A text that wraps in its column, found from the one line that it must run through."""

from assay.checks.places.lists.grid import Grid
from assay.checks.places.lists.grid_line import GridCell, GridLine, has_letters
from assay.documents.document import Span

_MOST_LINES = 6  # On each side.


def wrapped_through(grid: Grid, line: GridLine, text: str) -> tuple[Span, ...]:
    """The cells that spell the text out from top to bottom, or none."""
    wanted = _squeezed(text)
    for cell in line.cells:
        part = _squeezed(line.text_of(cell))
        if has_letters(part) and part in wanted:
            before, _, after = wanted.partition(part)
            above, below = _spelling(grid, line, cell, before, -1), _spelling(grid, line, cell, after, 1)
            if above is not None and below is not None:
                return (*reversed(above), line.span_of(cell), *below)
    return ()


def _spelling(grid: Grid, line: GridLine, cell: GridCell, rest: str, step: int) -> list[Span] | None:
    """The cells over or under this one that have the rest of the text, the nearest first."""
    spans: list[Span] = []
    while rest:
        number = line.number + step * (len(spans) + 1)
        if len(spans) == _MOST_LINES or not 0 <= number < len(grid):
            return None
        other = grid.line(number)
        under = other.cells[0] if len(other.cells) == 1 else other.cells_under(line).get(cell)
        part = _squeezed(other.text_of(under)) if under else ""
        shorter = rest.removeprefix(part) if step > 0 else rest.removesuffix(part)
        if under is None or shorter == rest:
            return None
        spans.append(other.span_of(under))
        rest = shorter
    return spans


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
