"""Whether a text fills its cell, or stops short of a word that belongs to it."""

import re
from collections.abc import Sequence

from assay.checks.places.lists.grid import Grid
from assay.checks.places.lists.grid_line import GridCell
from assay.checks.places.lists.items import ItemValue, ListItem
from assay.documents.document import Span

_LETTERS = re.compile(r"[^\W\d_]{2,}")
_CONJUNCTION = re.compile(r"and|und|oder|sowie|och|eller|oraz|lub|dan|atau|veya|или")
_WORD_BEFORE = re.compile(r"(?<!\S)[^\W\d_]{3,} \Z")
_WORD_AFTER = re.compile(r" [^\W\d_]{3,}(?!\S)")


def stops_short(grid: Grid, item: ListItem, neighbours: Sequence[ListItem], value: ItemValue) -> bool:
    """Whether a word that no other field has stands right before or after the value, in its cell."""
    line, span = grid.line(value.line), value.span
    cell = line.cell_at(span.start)
    if cell is None or len(value.spans) > 1 or span.end > cell.end or line.is_prose:
        return False
    text = grid.document.text
    before = _WORD_BEFORE.search(text[max(cell.start, span.start - 40) : span.start])
    after = _WORD_AFTER.match(text, span.end, cell.end)
    words = [Span(span.start - len(before[0]), span.start, before[0])] if before else []
    words += [Span(*after.span(), after[0])] if after else []
    return any(not (item.accounts_for(each) or _joins_items(each, cell, neighbours)) for each in words)


def _joins_items(word: Span, cell: GridCell, neighbours: Sequence[ListItem]) -> bool:
    """Whether it is an "and" with another item or nothing beyond it, unlike `Marks and Spencer`."""
    if not _CONJUNCTION.fullmatch(word.text.strip()):
        return False
    around = Span(word.start - 2, word.end + 2, "")
    is_at_an_edge = word.start == cell.start or word.end == cell.end
    return is_at_an_edge or any(each.claims(around) for each in neighbours)


def is_whole_cell(grid: Grid, item: ListItem, value: ItemValue) -> bool:
    """Whether all the letters of its cell are the value's, or the item's other values'."""
    line = grid.line(value.line)
    cell = line.cell_at(value.span.start)
    if cell is None or line.is_prose:
        return False
    letters = (word.span() for word in _LETTERS.finditer(grid.document.text, cell.start, cell.end))
    return all(item.claims(GridCell(start, end, cell.column)) for start, end in letters)
