"""Runs of text into lines, and a line into cells."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from assay.documents.layout.ruling import Ruling
from assay.documents.lines import Extent
from assay.documents.pieces import Rectangle, TextRun

FEWEST_COLUMNS = 3
"""Two cells are more often a label and its value than a table's row."""
CELL_GAP = 0.62
"""A wider gap divides cells. A typewriter's space is 0.52."""
_CELL_GAP_ROUGHLY = 0.7

# Runs are level if their middles are no further apart. One centred between two lines is 0.5 from each.
_SAME_LINE, _SAME_LINE_ROUGHLY = 0.42, 0.5
_MOST_COMPARED = 50
_WALLED_GAP = 0.2  # A rule in a wider gap divides cells.
_WORD_GAP = 0.1  # A narrower gap lies within a word.


class PlacedRun(NamedTuple):
    """A run in its cell."""

    run: TextRun
    space: str = ""
    """What is written before it."""
    starts_line: bool = False


@dataclass(eq=False)
class Cell:
    bounds: Rectangle
    parts: list[PlacedRun]
    extent: Extent = (0, 0)

    @property
    def text(self) -> str:
        return "".join(part.space + part.run.text for part in self.parts)

    @property
    def first_run(self) -> TextRun:
        return self.parts[0].run

    @property
    def last_run(self) -> TextRun:
        return self.parts[-1].run

    @property
    def has_letters(self) -> bool:
        """Stops at the first, since a wrapped cell is asked again for each line that it gains."""
        return any(any(map(str.isalpha, part.run.text)) for part in self.parts)

    def extend(self, parts: list[PlacedRun], right: float) -> None:
        self.parts += parts
        self.bounds = self.bounds._replace(right=max(self.bounds.right, right))


Line: TypeAlias = list[Cell]


def level_runs(runs: Iterable[TextRun]) -> Iterator[list[TextRun]]:
    """The runs of each line from left to right, from the top of the page down."""
    line: list[TextRun] = []
    for run in sorted(runs, key=lambda run: run.bounds.middle):
        # It is compared with the line's median run. By the latest, a line could creep down the page.
        if line and (not _is_level(line[len(line) // 2], run) or _is_under_any(line, run)):
            yield sorted(line, key=lambda run: run.bounds.left)
            line = []
        line.append(run)
    if line:
        yield sorted(line, key=lambda run: run.bounds.left)


def _is_level(upper: TextRun, lower: TextRun) -> bool:
    if abs(lower.bounds.left - upper.bounds.right) < _WORD_GAP * upper.bounds.height:  # As the 2 of CO2 is.
        return lower.bounds.middle < upper.bounds.bottom
    furthest = _SAME_LINE_ROUGHLY if upper.is_loose or lower.is_loose else _SAME_LINE
    return lower.bounds.middle - upper.bounds.middle <= furthest * min(
        upper.bounds.height, lower.bounds.height
    )


def _is_under_any(line: list[TextRun], run: TextRun) -> bool:
    """OCR's boxes are so tall that a cell at the side can be level with two lines, and would join them."""
    lower = run.bounds
    return run.is_loose and any(
        upper.overlap(lower) > min(upper.width, lower.width) / 2
        and lower.middle - upper.middle > _SAME_LINE * min(upper.height, lower.height)
        for upper in (each.bounds for each in line[-_MOST_COMPARED:])
    )


def divided_at_walls(runs: list[TextRun], ruling: Ruling) -> Iterator[TextRun]:
    """In a tight grid, the words of two cells may be no more than a space apart."""
    for run in runs:
        marks = run.marks
        is_plain = len(marks) > 1 and not run.angle and not run.is_loose
        if not (is_plain and ruling.wall(run.bounds, marks[0].bounds.right, marks[-1].bounds.left)):
            yield run
            continue
        if run.text != " ".join(mark.text for mark in marks):  # Some of it is struck out.
            yield run
            continue
        groups = [[marks[0]]]
        for before, after in pairwise(marks):
            if ruling.wall(run.bounds, before.bounds.right, after.bounds.left):
                groups.append([])
            groups[-1].append(after)
        for group in groups:
            bounds = run.bounds._replace(left=group[0].bounds.left, right=group[-1].bounds.right)
            yield run._replace(text=" ".join(mark.text for mark in group), bounds=bounds, marks=group)


def cells_of(line: list[TextRun], ruling: Ruling) -> Line:
    first, *others = line
    cells = [Cell(first.bounds, [PlacedRun(first)])]
    for run in others:
        gap = (run.bounds.left - cells[-1].bounds.right) / max(run.bounds.height, 1)
        widest = _CELL_GAP_ROUGHLY if run.is_loose else CELL_GAP
        if gap > widest or (
            gap > _WALLED_GAP and ruling.wall(run.bounds, cells[-1].bounds.right, run.bounds.left)
        ):
            cells.append(Cell(run.bounds, [PlacedRun(run)]))
        else:
            # A PDF may print one word in several runs, which touch or overlap a little.
            is_same_word = not (run.is_loose or cells[-1].last_run.is_loose) and -CELL_GAP < gap < _WORD_GAP
            cells[-1].extend([PlacedRun(run, "" if is_same_word else " ")], run.bounds.right)
    return cells


def joined(runs: list[TextRun], text: str) -> TextRun:
    """Runs that stand side by side as one, in which each has the first one's height."""
    first = runs[0]
    bounds = first.bounds._replace(right=runs[-1].bounds.right)
    return first._replace(text=text, bounds=bounds, marks=[mark for run in runs for mark in run.marks])
