"""The line that names a table's columns, and which of its cells names which field."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.grid import Grid
from assay.checks.places.lists.grid_line import GridCell, GridLine, looks_like_money
from assay.checks.places.lists.items import ItemField, ListItem
from assay.checks.places.lists.printed_list import PrintedList
from assay.documents.lines import Separator, has_digits
from assay.evidence.folding import fold
from assay.evidence.naming import Term, Terms, fit, fit_of_terms, terms_of
from assay.evidence.notations.side_names import columns_among
from assay.evidence.placement import CLEAR_FIT

NAMES_A_FIELD = 0.6
"""A heading that fits this well is about the field, though it may have a word that we don't know."""

_AS_GOOD = 0.2  # Two headings whose fits are closer than this may both be the field's.
_EITHER_SIDE = 0.8
_REACH = 60  # In lines above an item, so about a page.
_LONGEST_HEADING = 60  # In characters, for one column.
_ROWS_KEPT = 8
_MOST_WORDS = 16  # In a heading whose columns only single spaces divide.
_WORD = re.compile(r"\S+")


class ColumnHeadings:
    def __init__(self, grid: Grid, number: int, fields: Sequence[ItemField]) -> None:
        self.line = grid.line(number)
        self._grid = grid
        self._fields = fields
        self._latest: dict[int, Mapping[GridCell, GridCell]] = {}  # By the row's number.
        self.cells = self.line.cells
        if self.is_in_words:
            start = self.line.start
            words = enumerate(_WORD.finditer(self.line.text))
            self.cells = [GridCell(start + word.start(), start + word.end(), at) for at, word in words]

    @property
    def is_in_words(self) -> bool:
        """Whether nothing marks its columns, so that each word is taken for one."""
        return self.line.separator is Separator.SPACE

    @cached_property
    def fits(self) -> dict[ItemField, dict[GridCell, float]]:
        wordings = {cell: set(map(terms_of, self._wordings(cell))) for cell in self.cells}
        fits = {}
        for field in self._fields:
            fits[field] = {cell: max(_fit(each, field) for each in wordings[cell]) for cell in self.cells}
            if field.name.terms == {Term.AMOUNT}:
                fits[field] |= dict.fromkeys(self.sides, _EITHER_SIDE)
        return fits

    @cached_property
    def sides(self) -> list[GridCell]:
        """Those of the money out and the money in, if the table has both. A plain amount may be in either."""
        texts = {cell: fold(self.line.text_of(cell)) for cell in self.cells}
        named = columns_among(texts.values())
        return [cell for cell, text in texts.items() if text in named]

    @cached_property
    def own(self) -> dict[ItemField, list[GridCell]]:
        """For each field, the cells that name it about as well as any does, and no other field better."""
        best = {cell: max(fits[cell] for fits in self.fits.values()) for cell in self.cells}
        own = {}
        for field, fits in self.fits.items():
            named = [cell for cell in self.cells if fits[cell] >= max(NAMES_A_FIELD, best[cell] - _AS_GOOD)]
            closest = max((fits[cell] for cell in named), default=0)
            own[field] = [cell for cell in named if fits[cell] > closest - _AS_GOOD]
        return own

    @property
    def named_fields(self) -> int:
        """How many fields have a column, where no column counts twice."""
        columns = {cell for cells in self.own.values() for cell in cells}
        return min(len(columns), sum(map(bool, self.own.values())))

    def over(self, row: GridLine) -> Mapping[GridCell, GridCell]:
        """The heading of each of a row's cells. One that covers several says nothing of any."""
        if row.number not in self._latest:
            if len(self._latest) > _ROWS_KEPT:
                self._latest.clear()
            self._latest[row.number] = self._over(row)
        return self._latest[row.number]

    def _over(self, row: GridLine) -> Mapping[GridCell, GridCell]:
        if self.is_in_words:
            pairs_up = row.separator is Separator.SPACE and len(row.cells) == len(self.cells)
            return dict(zip(row.cells, self.cells, strict=True)) if pairs_up else {}
        headings = self.line.cells_under(row)
        covered = Counter(headings.values())
        return {cell: heading for cell, heading in headings.items() if covered[heading] == 1}

    def cells_of(self, field: ItemField, row: GridLine) -> list[GridCell]:
        """The row's cells in the field's own columns."""
        own = self.own[field]
        return [cell for cell in row.cells if self.over(row).get(cell) in own] if own else []

    def _wordings(self, cell: GridCell) -> set[str]:
        """The cell's text, and the same with what stands right over and under it, as a heading that wraps."""
        text = self.line.text_of(cell)
        parts = []
        for number in range(max(0, self.line.number - 1), min(len(self._grid), self.line.number + 2)):
            line = self._grid.line(number)
            if number == self.line.number:
                parts.append(text)
            elif not self.is_in_words and len(line.cells) > 1 and not (line.numbers or line.dates):
                part = line.cells_under(self.line).get(cell)
                parts += [line.text_of(part)] if part else []
        return {text, " ".join(parts)}


def _fit(heading: Terms, field: ItemField) -> float:
    """Over a column, "Item" or "Product" stands for the item's name."""
    by_words = fit_of_terms(heading, field.name)
    return max(CLEAR_FIT, by_words) if field.is_wording and heading == {Term.ITEM} else by_words


def headings_at(grid: Grid, number: int, fields: Sequence[ItemField]) -> ColumnHeadings | None:
    """The line as a table's heading, if it is one: short cells with no amounts, which name the fields."""
    line = grid.line(number)
    if not fields or looks_like_money(line.text) or line.is_prose or line.dates or line.labels:
        return None
    headings = ColumnHeadings(grid, number, fields)
    texts = [line.text_of(cell) for cell in headings.cells]
    if len(texts) < 2 or max(map(len, texts)) > _LONGEST_HEADING:
        return None
    if line.separator is Separator.SPACE and len(texts) > _MOST_WORDS:
        return None
    worded = [text for text in texts if terms_of(text)]
    if line.separator is Separator.SPACE:
        # Any sentence may have two of the words, so here they must be half of all.
        is_heading = headings.named_fields >= max(2, len(worded) / 2)
    elif len(worded) < 2 or any(text.isdecimal() and len(text) != len("2026") for text in texts):
        is_heading = False
    else:
        # One label before one text is a card's line, as in "Name: Oak shelf".
        is_one_enough = (len(texts) > 2 or len(fields) == 1) and not _is_amid_rows_of_words(grid, number)
        is_heading = headings.named_fields >= (1 if is_one_enough else 2)
    return headings if is_heading else None


def _is_amid_rows_of_words(grid: Grid, number: int) -> bool:
    """In a table with no figures, any row may name a field by chance."""
    if not 0 < number < len(grid) - 1:
        return False
    lines = [grid.line(each) for each in (number - 1, number, number + 1)]
    return len({len(each.cells) for each in lines}) == 1 and not has_digits(lines[-1].text)


class HeadingsInForce:
    """A list's headings. Each holds for the rows below it, until the next."""

    def __init__(self, printed: PrintedList) -> None:
        self._numbers: list[int] = []
        self._headings: list[ColumnHeadings] = []
        previous = -1
        for item in printed.items:
            found = _best_between(printed, max(previous, item.home - _REACH), item.home)
            # A note between two rows may name one field by chance. A new table's heading names as many.
            fewest = min(2, self._headings[-1].named_fields) if self._headings else 1
            if found and found.named_fields >= fewest:
                self._numbers.append(found.line.number)
                self._headings.append(found)
            previous = item.home

    def above(self, number: int) -> ColumnHeadings | None:
        position = bisect_left(self._numbers, number)
        return self._headings[position - 1] if position else None


def headings_as_items(printed: PrintedList) -> Iterator[tuple[ListItem, ItemFault]]:
    """An item whose texts are the names of their own fields. It can only be the first on its page."""
    for item in printed.items:
        is_first = item.position == 0 or printed.items[item.position - 1].home < item.home - 1
        named = [each for each in item.values.values() if is_first and each.line == item.home]
        if len(named) > 1 and all(fit(each.span.text, each.field.name) >= NAMES_A_FIELD for each in named):
            yield item, ItemFault(None, "is the table's heading, and no item", printed.grid.line(item.home))


def _best_between(printed: PrintedList, top: int, bottom: int) -> ColumnHeadings | None:
    """The nearest that names two fields, or else the nearest that names one."""
    weak = None
    for number in range(bottom - 1, top, -1):
        if number not in printed.lines and (found := headings_at(printed.grid, number, printed.fields)):
            if found.named_fields > 1:
                return weak if weak and len(weak.cells) >= len(found.cells) else found
            weak = weak or found
    return weak
