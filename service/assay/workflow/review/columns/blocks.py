"""The columns that a list's rows stand in. They are measured anew under each heading and on each page."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from assay.documents.lines import has_digits
from assay.evidence.folding import fold
from assay.readers.table.search.cells import Line, Lines
from assay.readers.table.search.columns import Column, Columns
from assay.readers.table.search.headings import headings_in


@dataclass(eq=False)
class Block:
    """Rows that keep to the same columns."""

    heading: Sequence[Line]
    rows: list[Line]
    columns: Columns
    names: list[Hashable]
    """One for each column. Those of two blocks are equal if they are the same column of the table."""


def blocks_of(homes: Sequence[Line], lines: Lines) -> list[Block]:
    """`homes` are in the document's order."""
    blocks: list[Block] = []
    for heading, rows in _runs(homes, lines):
        columns = Columns(lines, rows, heading)
        earlier = blocks[-1] if blocks and blocks[-1].rows[0].measure is rows[0].measure else None
        if heading or not earlier:
            blocks.append(Block(heading, rows, columns, _names_of(columns)))
        elif _lines_up(columns, earlier.columns, rows[0]):
            earlier.rows += rows
        elif _looks(columns) == _looks(earlier.columns):
            blocks.append(Block((), rows, columns, earlier.names))
        else:
            blocks.append(Block((), rows, columns, _names_of(columns)))
    return blocks


def _runs(homes: Sequence[Line], lines: Lines) -> Iterator[tuple[Sequence[Line], list[Line]]]:
    """The rows of each page under each heading, with that heading if no earlier row stands under it."""
    own = set(homes)
    titles = _first_titles(homes[0], lines)
    headings = [each for each in headings_in(lines.all, titles.__contains__) if own.isdisjoint(each)]
    starts = [heading[0].number for heading in headings]
    previous = 0
    for (count, _, measure), rows in groupby(
        homes, key=lambda line: (bisect_right(starts, line.number), line.page, line.measure)
    ):
        is_headed = count > previous and headings[count - 1][0].measure is measure
        yield headings[count - 1] if is_headed else (), list(rows)
        previous = count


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
    """Whether each column stands where one of the earlier page's does."""
    if row.is_delimited:
        return True
    character = sum(cell.right - cell.left for cell in row.cells) / len(row.text)
    twins = set()
    for column in columns.all:
        under = [each for each in earlier.all if each.left < column.right and column.left < each.right]
        if len(under) != 1 or not _is_flush(column, under[0], character):
            return False
        twins.add(under[0])
    return len(twins) == len(columns.all)


def _is_flush(column: Column, other: Column, character: float) -> bool:
    """Whether they are set to the same left, right or middle. Only a heading shows where an empty one is."""
    left, right = column.left - other.left, column.right - other.right
    return other.look is None or min(abs(left), abs(right), abs(left + right) / 2) < character
