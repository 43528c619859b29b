"""A column that isn't in the rows' own lines: a value on a card, or on the second line of each row."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from assay.documents.document import Span
from assay.readers.table.search.cells import Cell, Line
from assay.readers.table.search.labels import labelled_in
from assay.workflow.review.columns.homes import TALLEST_ROW, Home
from assay.workflow.review.columns.lookup import LineLookup, touches

Prints: TypeAlias = dict[int, Cell]
"""The cells that are like the picked one, by the number of their line."""


def labelled_like(picked: Span, line: Line, lines: LineLookup) -> tuple[str, Prints] | None:
    """The label that is picked, or that the picked value follows, with every value that follows it."""
    for label, cell in _labelled(line, lines):
        if picked.start < cell.end:
            if not (touches(picked, cell) or picked.text.strip(' :"') in label):
                return None
            prints = {}
            for each in lines.all:
                cells = [own for other, own in _labelled(each, lines) if other == label]
                prints.update({each.number: cells[0]} if len(cells) == 1 else {})
            return label, prints
    return None


def placed_like(picked: Span, line: Line, homes: Sequence[Home], lines: LineLookup) -> Prints:
    """The cell in the same place, in each line of the same form that is as far from its row's first."""
    position = next(at for at, cell in enumerate(line.cells) if touches(picked, cell))
    own = line.cells[position]
    if any(len(home.line.cells) < 2 or home.line.kind == line.kind for home in homes):
        return {}  # Nothing tells such a line from another row's, or from another value of a card.
    above = [home.line.number for home in homes if home.line.number < line.number]
    distance = line.number - (above[-1] if above else homes[0].line.number)
    prints = {}
    numbers = {home.line.number for home in homes}
    for each in lines.all:
        if each.number - distance in numbers and each.number not in numbers and each.kind == line.kind:
            cell = each.cells[position]
            if cell.overlap(own.left, own.right) > 0:
                prints[each.number] = cell
    # Most rows have such a line. Otherwise it is a remark, a subtotal, or no part of the table.
    return prints if 2 * len(prints) > max(len(homes), 2) else {}


def shared_out(prints: Prints, line: Line, homes: Sequence[Home], lines: LineLookup) -> dict[Line, Cell]:
    """Each row's one print, by its home. Empty if the picked line is no row's, or it isn't clear whose."""
    downwards, upwards = _reaching(prints, homes, step=1), _reaching(prints, homes, step=-1)
    picked = prints.get(line.number)
    upper = next((home for home in homes if downwards.get(home.line) is picked), None)
    lower = next((home for home in homes if upwards.get(home.line) is picked), None)
    if picked is None or not (upper or lower):
        return {}
    if upper and upper is lower:  # It is among its row's lines, so another row's may be on either side.
        return {home: cell for home, cell in downwards.items() if upwards.get(home) is cell}
    # It is between two rows. An empty line may show whose it is, or else what the first and the last have.
    is_cut_above = not upper or _has_a_gap(lines.all[upper.bottom], line, lines)
    is_cut_below = not lower or _has_a_gap(line, lines.all[lower.top], lines)
    if is_cut_above != is_cut_below:
        return upwards if is_cut_above else downwards
    if homes[0].line not in upwards:
        return downwards
    return upwards if homes[-1].line not in downwards else {}


def _labelled(line: Line, lines: LineLookup) -> Iterator[tuple[str, Cell]]:
    if line.cells and line.cells[0].start in lines.keys:
        yield from ((lines.keys.get(cell.start, ""), cell) for cell in line.cells)
    elif ":" in line.text or "：" in line.text or len(line.cells) == 2:
        yield from ((each.label, each.cell) for each in labelled_in([line]))


def _reaching(prints: Prints, homes: Sequence[Home], *, step: int) -> dict[Line, Cell]:
    """For each row with just one, the print among its lines or between it and the next row, or the last."""
    numbers, found = sorted(prints), {}
    for position, home in enumerate(homes):
        first, last = home.top, home.bottom
        own = numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]
        if step > 0:
            last = min([first + TALLEST_ROW, *(each.top for each in homes[position + 1 : position + 2])]) - 1
        else:
            first = max([last - TALLEST_ROW, *(each.bottom for each in homes[position - 1 : position])]) + 1
        own = own or numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]
        if len(own) == 1:
            found[home.line] = prints[own[0]]
    return found


def _has_a_gap(upper: Line, lower: Line, lines: LineLookup) -> bool:
    """Whether an empty line or a rule stands between them."""
    return lines.grid.document.text.count("\n", upper.end, lower.start) > lower.number - upper.number
