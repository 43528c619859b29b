"""The columns that a list's rows stand in. They are measured anew under each heading and on each page."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from assay.documents.document import Span
from assay.documents.lines import has_digits
from assay.evidence.folding import fold
from assay.readers.table.search.cells import Cell, Line, Lines
from assay.readers.table.search.columns import Column, Columns
from assay.readers.table.search.headings import headings_in
from assay.workflow.review.columns.lookup import touches


@dataclass(eq=False)
class Block:
    """Rows that keep to the same columns."""

    heading: Sequence[Line]
    rows: list[Line]
    columns: Columns
    names: list[Hashable]
    """One for each column. Those of two blocks are equal if they are the same column of the table."""

    def column_under(self, picked: Span, line: Line, lines: Lines) -> int | None:
        """For a pick in the heading, or in a row that the list lacks."""
        second_lines = self._second_lines(lines)
        if line in self.heading:
            # If each row has two lines, one line of the heading may name the values of the second.
            if any(len(each.cells) >= len(line.cells) for each in second_lines):
                return None
            return self._column_headed(next(each for each in line.cells if touches(picked, each)), picked)
        if second_lines or not self._reaches(line, lines):
            return None
        for at, cell in (self.columns.place(line) or {}).items():
            if touches(picked, cell) and self._overlap(cell, at) > 0:
                return at
        return None

    def _reaches(self, line: Line, lines: Lines) -> bool:
        """Whether the line is among the rows, or only other rows stand between. A heading would end them."""
        first, last = self.rows[0], self.rows[-1]
        on_the_way = [line, *lines.all[line.number : first.number], *lines.all[last.number : line.number]]
        return first.page <= line.page <= last.page and all(
            len(each.cells) > max(1, len(self.columns.all) / 2) and each.has_figures == last.has_figures
            for each in on_the_way
        )

    def _second_lines(self, lines: Lines) -> list[Line]:
        """The line under each row, if every row has one with several cells that is no row itself."""
        kinds = {row.kind for row in self.rows}
        below = [line for row in self.rows for line in lines.all[row.number + 1 : row.number + 2]]
        are_second = all(len(line.cells) > 1 and line.kind not in kinds for line in below)
        return below if are_second and len(below) > 1 else []

    def _column_headed(self, cell: Cell, picked: Span) -> int | None:
        """By its words, since a heading that is set left may miss the numbers under it."""
        named = [at for at, each in enumerate(self.columns.all) if cell.text in each.heading]
        if not named:  # Two headings stand so close that they are one cell.
            word = picked.text.split()[0]
            own = (at for at, each in enumerate(self.columns.all) if word in " ".join(each.heading))
            named = [at for at in own if self._overlap(cell, at) > 0]
        under = [at for at in named if self._overlap(cell, at) > 0] if len(named) > 1 else named
        return under[0] if len(under) == 1 else None

    def _overlap(self, cell: Cell, column: int) -> float:
        return cell.overlap(self.columns.all[column].left, self.columns.all[column].right)


def blocks_of(homes: Sequence[Line], lines: Lines) -> list[Block]:
    """`homes` are in the document's order."""
    blocks: list[Block] = []
    for heading, rows in _runs(homes, lines):
        columns = _columns_of(rows, heading, lines)
        earlier = blocks[-1] if blocks and blocks[-1].rows[0].measure is rows[0].measure else None
        if heading or not earlier:
            blocks.append(Block(heading, rows, columns, _names_of(columns)))
        elif _lines_up(columns, earlier.columns, rows[0]):
            earlier.rows += rows
        elif _looks(columns) == _looks(earlier.columns):
            for column, twin in zip(columns.all, earlier.columns.all, strict=True):
                column.heading = twin.heading
            blocks.append(Block((), rows, columns, earlier.names))
        else:
            blocks.append(Block((), rows, columns, _names_of(columns)))
    return blocks


def _columns_of(rows: Sequence[Line], heading: Sequence[Line], lines: Lines) -> Columns:
    """A few rows with different blanks seem not to line up. Those that fill the heading then show how."""
    columns = Columns(lines, rows, heading)
    width = max((len(line.cells) for line in heading), default=0)
    full = [row for row in rows if len(row.cells) == width]
    return Columns(lines, full, heading) if full and len(columns.all) < width else columns


def _runs(homes: Sequence[Line], lines: Lines) -> Iterator[tuple[Sequence[Line], list[Line]]]:
    """The rows of each page under each heading, with that heading if no earlier row stands under it."""
    own = set(homes)
    titles = _first_titles(homes[0], lines)
    headings = [each for each in headings_in(lines.all, titles.__contains__) if own.isdisjoint(each)]
    starts = [heading[0].number for heading in headings]
    previous = 0
    for (count, _, measure), run in groupby(
        homes, key=lambda line: (bisect_right(starts, line.number), line.page, line.measure)
    ):
        is_headed = count > previous and headings[count - 1][0].measure is measure
        heading, rows = headings[count - 1] if is_headed else (), list(run)
        # The search finds only headings over figures, so what it found may be an earlier table's.
        above = lines.all[rows[0].number - 1]
        if heading and above not in heading and above not in own and _heads(above, rows[0]):
            heading = [above]
        yield heading, rows
        previous = count


def _heads(line: Line, row: Line) -> bool:
    return len(line.cells) == len(row.cells) > 2 and has_digits(row.text) and not has_digits(line.text)


def _first_titles(first: Line, lines: Lines) -> set[str]:
    """The cells of the line above the first row, if they could head it. No shape tells words over words."""
    above = lines.all[first.number - 1] if first.number else None
    if above is None or has_digits(above.text) or len(above.cells) < len(first.cells):
        return set()
    return {cell.text for cell in above.cells}


def _names_of(columns: Columns) -> list[Hashable]:
    """A column is known by its heading. One with none, or with another's, is known by its place as well."""
    titles = tuple("".join(fold("".join(column.heading)).split()) for column in columns.all)
    counts = Counter(titles)
    table = titles if any(titles) else object()
    return [title if title and counts[title] == 1 else (table, at) for at, title in enumerate(titles)]


def _looks(columns: Columns) -> list[object]:
    return [column.look for column in columns.all]


def _lines_up(columns: Columns, earlier: Columns, row: Line) -> bool:
    """Whether each column stands where one of the earlier page's does, and nearly all hold the like."""
    if row.is_delimited:
        return True
    character = sum(cell.right - cell.left for cell in row.cells) / len(row.text)
    twins, unlike = set(), 0
    for column in columns.all:
        under = [each for each in earlier.all if each.left < column.right and column.left < each.right]
        if len(under) != 1 or not _is_flush(column, under[0], character):
            return False
        twins.add(under[0])
        unlike += under[0].look not in (None, column.look)
    return len(twins) == len(columns.all) and 4 * unlike <= len(twins)


def _is_flush(column: Column, other: Column, character: float) -> bool:
    """Whether they are set to the same left, right or middle. Only a heading shows where an empty one is."""
    left, right = column.left - other.left, column.right - other.right
    return other.look is None or min(abs(left), abs(right), abs(left + right) / 2) < character
