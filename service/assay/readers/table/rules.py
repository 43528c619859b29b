"""A rule says where a field's value stands, for any row of a layout."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from assay.readers.table.keys import key_column, keys_in
from assay.readers.table.search.cells import Cell, Line, Lines, cell_of, figure_of, joined
from assay.readers.table.search.labels import Labelled, labelled_in
from assay.readers.table.search.tables import Row, TableLayout
from assay.readers.table.values import Notation

_RUNNING_NUMBER = re.compile(r"\d+[.)]? (?=\S)")
_DITTOS = {'"', "''", "”", "″", "〃", "ditto"}
_ONE_SIDED_SHARE = 0.8
_MOST_LABELS = 60  # Of each place, the commonest.
_LONGEST_SECTION = 40  # In lines. So much after a row's key, on its page, may be about that row.


class SpotKind(Enum):
    """Each value is how a message speaks of it."""

    COLUMN = "the column"
    PAIR = "the columns"  # Debits and credits, of which a row has one.
    ABOVE = "the heading above the row"
    TITLE = "the title of the row's section"
    BELOW = "the label under the row"
    LINKED = "the label, where the row's key is printed again,"


class Reach(Enum):
    """How much of a column is a row's."""

    WRAPPED = 0  # Its cell, with the lines that it wraps onto.
    FIRST_LINE = 1
    ALL_LINES = 2
    FILLED_DOWN = 3  # As WRAPPED, but a blank cell stands for the one above it.
    AFTER_THE_NUMBER = 4  # As WRAPPED, but without a running number that stands too close: `7 K-0042`.


class Spot(NamedTuple):
    """Somewhere that each row may have a value."""

    kind: SpotKind
    label: str
    column: int = -1

    def __str__(self) -> str:
        if self.kind is SpotKind.COLUMN and not self.label:
            return f"column {self.column + 1}"
        return f"{self.kind.value} “{self.label}”" if self.label else self.kind.value


class CellRule(NamedTuple):
    spot: Spot
    reach: Reach = Reach.WRAPPED
    notation: Notation = Notation.USUAL


Labels = Mapping[str, Labelled]


class Surroundings:
    """A layout's rows, with all that is printed above, under and elsewhere about each."""

    def __init__(self, layout: TableLayout, lines: Lines, layouts: Sequence[TableLayout]) -> None:
        """`layouts` are all those of the document."""
        self.layout = layout
        self.lines = lines
        self.layouts = layouts
        self.regular_rows = [row for row in layout.rows if not row.is_odd]

    @cached_property
    def spots(self) -> list[Spot]:
        spots = [Spot(SpotKind.COLUMN, label, column) for column, label in enumerate(self.layout.headings)]
        if self.layout.is_receipt:
            return spots
        spots += self._pairs()
        spots += [Spot(SpotKind.ABOVE, label) for label in self.heading_labels]
        for place, by_row in ((SpotKind.BELOW, self._below), (SpotKind.LINKED, self._linked)):
            counts = Counter(label for labels in by_row.values() for label in labels)
            for label, _ in counts.most_common(_MOST_LABELS):
                if place is SpotKind.LINKED or label not in self.heading_labels:
                    spots.append(Spot(place, label))
        return [*spots, Spot(SpotKind.TITLE, "")]

    @cached_property
    def heading_labels(self) -> list[str]:
        """A label between two rows is under one and above the other. It heads rows if it heads the first."""
        return list(self.above_line(self.layout.rows[0].home))

    def _pairs(self) -> Iterator[Spot]:
        """Neighbouring columns of numbers, where nearly every row has just one of the two."""
        headings, rows = self.layout.headings, self.regular_rows
        for column in range(len(headings) - 1):
            counts = Counter(tuple(cell is not None for cell in _sides(row, column)) for row in rows)
            one_sided = counts[True, False], counts[False, True]
            if all(one_sided) and not counts[True, True] and sum(one_sided) > _ONE_SIDED_SHARE * len(rows):
                yield Spot(SpotKind.PAIR, f"{headings[column]} / {headings[column + 1]}", column)

    def cell(self, row: Row, rule: CellRule) -> Cell | None:
        spot = rule.spot
        if spot.kind is SpotKind.TITLE:
            return row.title.cells[0] if row.title else None
        if spot.kind is SpotKind.PAIR:
            # Which is the debit is for the samples to show, as it is where the cells have such marks.
            sides = zip(("DR", "CR"), _sides(row, spot.column), strict=True)
            return next((cell._replace(text=f"{cell.text} {side}") for side, cell in sides if cell), None)
        if spot.kind is not SpotKind.COLUMN:
            labelled = self.labels(row, spot.kind).get(spot.label)
            return labelled.cell if labelled else None
        if rule.reach is Reach.FILLED_DOWN or spot.column in row.cells:
            row = self._filling.get((row, spot.column), row)
        if spot.column not in row.cells:
            return None
        if rule.reach is Reach.FIRST_LINE:
            return row.stacked.get(spot.column, [row.cells[spot.column]])[0]
        pieces = row.stacked if rule.reach is Reach.ALL_LINES else row.wrapped
        cell = joined(pieces[spot.column]) if spot.column in pieces else row.cells[spot.column]
        if rule.reach is Reach.AFTER_THE_NUMBER and (number := _RUNNING_NUMBER.match(cell.text)):
            return cell_of(cell.start + number.end(), cell.end, cell.text[number.end() :])
        return cell

    def labels(self, row: Row, place: SpotKind) -> Labels:
        if place is SpotKind.ABOVE:
            return self.above_line(row.home)
        return (self._below if place is SpotKind.BELOW else self._linked).get(row, {})

    def above_line(self, line: Line) -> Labels:
        """The labels in force there."""
        count = bisect_left(self._changes, line.number, key=itemgetter(0))
        return self._changes[count - 1][1] if count else {}

    @cached_property
    def own_lines(self) -> set[int]:
        """The numbers of those that the table accounts for."""
        numbers = {line.number for line in self.layout.totals}
        for row in self.layout.rows:
            numbers.update(line.number for line in (*row.heading, *row.lines))
        return numbers

    @cached_property
    def linked_lines(self) -> set[int]:
        return {line.number for _, section in self._linked_sections for line in section}

    @cached_property
    def _filling(self) -> dict[tuple[Row, int], Row]:
        """For a ditto mark, or a blank with only blanks to its left, the last row that has that cell."""
        filling, latest = {}, dict[int, Row]()
        for row in self.layout.rows:
            dittos = {column for column, cell in row.cells.items() if cell.text.casefold() in _DITTOS}
            for column in (*range(min(row.cells, default=0)), *dittos):
                if column in latest:
                    filling[row, column] = latest[column]
            latest.update(dict.fromkeys(row.cells.keys() - dittos, row))
        return filling

    @cached_property
    def _changes(self) -> list[tuple[int, Labels]]:
        """The labels in force after each line that sets one of those above the first row."""
        taken = {line.number for row in self.layout.rows for line in (*row.heading, row.home)}
        taken.update(line.number for line in self.layout.totals)
        # Another table's heading labels one value only if it has one row.
        others = [row for layout in self.layouts for row in layout.rows if row.heading]
        counts = Counter(row.heading for row in others)
        taken.update(
            line.number for row in others if counts[row.heading] > 1 for line in (*row.heading, row.home)
        )
        changes: list[tuple[int, Labels]] = []
        labels: dict[str, Labelled] = {}
        first = self.layout.rows[0].home.number
        for labelled in labelled_in([line for line in self.lines.all if line.number not in taken]):
            if labelled.lines[-1].number < first or labelled.label in labels:
                kept = [(label, each) for label, each in labels.items() if label != labelled.label]
                labels = dict([*kept[1 - _MOST_LABELS :], (labelled.label, labelled)])
                changes.append((labelled.lines[-1].number, labels))
        return changes

    @cached_property
    def _below(self) -> dict[Row, Labels]:
        return {row: _firsts(labelled_in([*row.other_lines])) for row in self.layout.rows if row.lines[1:]}

    @cached_property
    def _linked(self) -> dict[Row, Labels]:
        linked = defaultdict[Row, dict[str, Labelled]](dict)
        other_rows = {
            row.home: (each, row) for each in self.layouts for row in each.rows if each is not self.layout
        }
        for row, section in self._linked_sections:
            if len(section) == 1 and section[0] in other_rows:
                layout, other = other_rows[section[0]]
                lines = (*other.heading, other.home)
                found = [Labelled(layout.headings[at], cell, lines) for at, cell in other.cells.items()]
            else:
                found = list(labelled_in(section))
            linked[row] = _firsts(iter(found)) | linked[row]
        return dict(linked)

    @cached_property
    def _linked_sections(self) -> list[tuple[Row, list[Line]]]:
        """The lines from each print of a row's key outside the table, up to that of another row's."""
        if (column := key_column(self.regular_rows)) is None:
            return []
        rows = {row.cells[column].text: row for row in self.regular_rows if column in row.cells}
        outside = [line for line in self.lines.all if line.number not in self.own_lines]
        owners: dict[Line, Row] = {}
        owner, since = None, None
        for line, keys in keys_in(outside, rows.keys()):
            if keys:
                owner, since = rows.get(keys[0]) if len(set(keys)) == 1 else None, line
            if since and (line.page != since.page or line.number - since.number > _LONGEST_SECTION):
                owner = None
            if owner:
                owners[line] = owner
        sections: list[tuple[Row, list[Line]]] = []
        for row, lines in groupby(owners, key=owners.__getitem__):
            section = list(lines)
            # The last row of another table would otherwise own all that follows it.
            is_a_row = len(section[0].cells) > 1 and sections and len(sections[-1][1]) == 1
            sections.append((row, section[:1] if is_a_row else section))
        return sections


def _sides(row: Row, column: int) -> list[Cell | None]:
    cells = (row.cells.get(column), row.cells.get(column + 1))
    return [cell if cell and figure_of(cell.text) else None for cell in cells]


def _firsts(found: Iterator[Labelled]) -> dict[str, Labelled]:
    labels: dict[str, Labelled] = {}
    for labelled in found:
        labels.setdefault(labelled.label, labelled)
    return labels
