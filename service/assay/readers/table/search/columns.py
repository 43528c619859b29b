"""Where a table's columns stand, and which of them each cell of a line is in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TypeAlias

from assay.readers.table.search.cells import FIGURES, Cell, Line, Lines, Look, joined

Placed: TypeAlias = dict[int, Cell]
"""A line's cells, by column."""

_ALIGNED_SHARE = 0.7
_ROWS_MEASURED = 20


@dataclass(eq=False)
class Column:
    left: float
    right: float
    looks: Counter[Look] = field(default_factory=Counter)
    heading: list[str] = field(default_factory=list)

    @property
    def look(self) -> Look | None:
        """That of most of its cells. None if only a heading shows that the column is there."""
        return max(self.looks, key=self.looks.__getitem__, default=None)

    def clashes_with(self, cell: Cell) -> bool:
        """A number may stand among words, as a model's name, but words don't stand among figures."""
        return self.look in FIGURES and cell.look is Look.TEXT

    def take(self, cell: Cell) -> None:
        self.left, self.right = min(self.left, cell.left), max(self.right, cell.right)
        if cell.look is not Look.NOTHING:
            self.looks[cell.look] += 1


class Columns:
    """They are laid down by the commonest kind of row, and then widened and added to by the others."""

    def __init__(self, lines: Lines, rows: Sequence[Line], heading: Sequence[Line]) -> None:
        """`rows` are the lines that have enough cells to be rows."""
        self._lines = lines
        self._cuts = list(_cuts_under(heading, rows[:_ROWS_MEASURED], lines))
        rows = [self._parted(line) for line in rows]
        kinds = Counter(line.kind for line in rows)
        seed, *others = sorted(rows, key=lambda line: (-kinds[line.kind], -len(line.cells)))
        self._measure = seed.measure
        self._heading_lefts: dict[int, float] = {}
        self._is_ragged = _is_ragged(seed, [*others, *heading[-1:]])
        self.all = [Column(cell.left, cell.right) for cell in seed.cells]
        for column, cell in zip(self.all, seed.cells, strict=True):
            column.take(cell)
        for line in others:
            self._learn_from(line)
        if heading:
            self._put_under(heading)

    def place(self, line: Line) -> Placed | None:
        """None if the line runs across the columns, as a sentence or a page's header does."""
        if line.measure is not self._measure and (line.is_delimited or len(line.cells) > 1):
            return None
        line = self._parted(line)
        if self._is_ragged:
            return dict(enumerate(line.cells)) if len(line.cells) == len(self.all) else None
        placed: Placed = {}
        for cell in line.cells:
            pieces = self._pieces(cell, line)
            if pieces is None:
                return self._in_order(line)
            for number, piece in pieces:
                # Two words of one cell may stand far apart, as `$` and its amount do.
                placed[number] = joined([placed[number], piece]) if number in placed else piece
        return placed

    def room_ends(self, number: int) -> float | None:
        """How far a column's text could run. Nothing shows that for the last."""
        if number + 1 == len(self.all):
            return None
        following, own = self.all[number + 1].left, self.all[number].right
        return max(own, min(following, self._heading_lefts.get(number + 1, following)))

    def _parted(self, line: Line) -> Line:
        """The line, with each cell divided where the heading shows that it is two."""
        if not self._cuts or len(line.cells) == 1:
            return line
        cells = []
        for cell in line.cells:
            cuts = [cut for cut in self._cuts if cell.left < cut < cell.right]
            words = self._lines.words_of(cell, line) if cuts else [cell]
            sides = groupby(words, key=lambda word: sum(cut < word.right for cut in cuts))
            cells += [joined(list(own)) for _, own in sides]
        return replace(line, cells=cells)

    def _in_order(self, line: Line) -> Placed | None:
        """A long text may reach into the next column, or push it aside, and the row still has every cell."""
        if len(line.cells) != len(self.all) or any(map(Column.clashes_with, self.all, line.cells)):
            return None
        return dict(enumerate(line.cells))

    def _under(self, cell: Cell) -> list[int]:
        return [number for number, each in enumerate(self.all) if cell.overlap(each.left, each.right) > 0]

    def _nearest(self, cell: Cell) -> int:
        return max(range(len(self.all)), key=lambda at: cell.overlap(self.all[at].left, self.all[at].right))

    def _pieces(self, cell: Cell, line: Line) -> list[tuple[int, Cell]] | None:
        """The cell with its column or, if it is several cells that stand too close, each of those."""
        under = self._under(cell)
        if len(under) < 2:
            return [(under[0] if under else self._nearest(cell), cell)]
        words = self._lines.words_of(cell, line)
        if len(line.cells) == 1 or any(len(self._under(word)) > 1 for word in words):
            return None
        pieces = [(number, joined(list(own))) for number, own in groupby(words, key=self._nearest)]
        is_sound = all(self._is_flush(piece, self.all[number]) for number, piece in pieces[1:])
        return pieces if is_sound else None

    @staticmethod
    def _is_flush(piece: Cell, column: Column) -> bool:
        """Whether it starts or ends where the column does, to within a character."""
        character = (piece.right - piece.left) / len(piece.text)
        is_flush = min(abs(piece.left - column.left), abs(piece.right - column.right)) < character
        return is_flush and not column.clashes_with(piece)

    def _learn_from(self, line: Line) -> None:
        if line.measure is not self._measure or self._is_ragged:
            return
        spots = [self._under(cell) for cell in line.cells]
        known = [(self.all[at[0]], cell) for at, cell in zip(spots, line.cells, strict=True) if len(at) == 1]
        new = [cell for at, cell in zip(spots, line.cells, strict=True) if not at]
        clashes = sum(column.clashes_with(cell) for column, cell in known)
        is_one_each = len({column for column, _ in known}) == len(known) == len(spots) - len(new)
        if is_one_each and (line.is_delimited or 2 * (clashes + len(new)) < len(spots)):
            known += [(self._add(cell), cell) for cell in new]
            for column, cell in known:
                column.take(cell)

    def _add(self, cell: Cell) -> Column:
        column = Column(cell.left, cell.right)
        self.all = sorted([*self.all, column], key=lambda each: each.left)
        return column

    def _add_empty_columns(self, heading: Sequence[Line], fullest: Line) -> None:
        headed = self._pairs(fullest).values()
        for cell in fullest.cells:
            if cell not in headed and not self._under(cell):
                self._add(cell)
        for cell in (cell for line in heading for cell in line.cells if line is not fullest):
            if not self._under(cell) and all(
                cell.overlap(each.left, each.right) <= 0 for each in fullest.cells
            ):
                self._add(cell)

    def _put_under(self, heading: Sequence[Line]) -> None:
        """The heading's fullest line shows the columns. Its other lines add words to those they reach."""
        fullest = max(heading, key=lambda line: len(line.cells))
        if not self._is_ragged:
            self._add_empty_columns(heading, fullest)
        main = self._pairs(fullest)
        self._heading_lefts = {number: cell.left for number, cell in main.items()}
        for line in heading:
            if line.is_delimited and line is not fullest:
                line = _spread(line, len(self.all))
            for number, cell in (main if line is fullest else self._pairs(line)).items():
                is_stacked = number in main and main[number].overlap(cell.left, cell.right) > 0
                if is_stacked or number in self._under(cell) or len(line.cells) == len(self.all):
                    self.all[number].heading += [cell.text] * (cell.text not in self.all[number].heading)

    def _pairs(self, heading: Line) -> Placed:
        """Each column's cell in a line of the heading."""
        spots = [self._under(cell) for cell in heading.cells]
        is_in_order = self._is_ragged or all(number in at or not at for number, at in enumerate(spots))
        if len(heading.cells) == len(self.all) and is_in_order and not heading.is_delimited:
            return dict(enumerate(heading.cells))
        pairs: Placed = {}
        for cell, under in zip(heading.cells, spots, strict=True):
            for number, piece in self._divided(cell, under, heading):
                pairs[number] = joined([pairs[number], piece]) if number in pairs else piece
        # A heading that is set left may miss the numbers that are set right under it.
        for cell, under in zip(heading.cells, spots, strict=True):
            if not under and not heading.is_delimited:
                following = next((at for at, each in enumerate(self.all) if each.left >= cell.right), None)
                is_next = not any(
                    cell.left < other.left < self.all[following or 0].left for other in heading.cells
                )
                if following is not None and following not in pairs and is_next:
                    pairs[following] = cell
                elif (nearest := self._nearest(cell)) not in pairs:
                    pairs[nearest] = cell
        return pairs

    def _divided(self, cell: Cell, under: list[int], heading: Line) -> list[tuple[int, Cell]]:
        """Headings that stand too close are parted. One word over several columns heads them all."""
        words = self._lines.words_of(cell, heading) if len(under) > 1 else []
        if len(words) < len(under) or not words:
            return [(number, cell) for number in under]

        def column_of(word: Cell) -> int:
            # Figures are set right, so a word to the right of their edge belongs to the next heading.
            for number in under:
                if self.all[number].look is Look.NUMBER and word.left < self.all[number].right:
                    return number
                if self.all[number].look is not Look.NUMBER and number == self._nearest(word):
                    return number
            return under[-1]

        return [(number, joined(list(own))) for number, own in groupby(words, key=column_of)]


def _cuts_under(heading: Sequence[Line], rows: Sequence[Line], lines: Lines) -> Iterator[float]:
    """Where columns stand too close for a gap to show, as in `12 Iowa` under `#` and `State`.

    That is where a heading starts, if in most rows a word within a cell starts there too.
    """
    fullest = max(heading, key=lambda line: len(line.cells), default=None)
    for title in fullest.cells[1:] if fullest and not fullest.is_delimited else ():
        half_a_letter = (title.right - title.left) / len(title.text) / 2
        flush = 0
        for row in rows:
            for cell in (each for each in row.cells if each.left + half_a_letter < title.left < each.right):
                flush += any(
                    abs(word.left - title.left) < half_a_letter for word in lines.words_of(cell, row)
                )
        if flush > _ALIGNED_SHARE * len(rows):
            yield title.left + half_a_letter / 2


def _spread(line: Line, width: int) -> Line:
    """A heading over a group of columns is written in the first of them."""
    ends = [*(cell.left for cell in line.cells[1:]), line.cells[-1].left + width]
    return replace(line, cells=[cell._replace(right=end) for cell, end in zip(line.cells, ends, strict=True)])


def _is_ragged(seed: Line, others: Sequence[Line]) -> bool:
    """Whether a text's cells are only set apart by spaces, and not set under one another."""
    if seed.measure is None or seed.is_delimited:
        return False
    aligned = compared = 0
    for line in others:
        if len(line.cells) == len(seed.cells):
            for ours, theirs in zip(seed.cells[1:], line.cells[1:], strict=True):
                compared += 1
                aligned += ours.left == theirs.left or ours.right == theirs.right
    is_always_full = all(len(line.cells) == len(seed.cells) for line in others)
    return aligned < _ALIGNED_SHARE * compared and (is_always_full or aligned < compared / 2)
