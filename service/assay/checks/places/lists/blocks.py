"""The whole document in blocks, each under one title and one line of headings, as one list sees it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from assay.checks.places.lists.contents import CellKind, kind_of, plain, texts_of
from assay.checks.places.lists.grid_line import GridLine, has_letters, looks_like_money
from assay.checks.places.lists.headings import HeadingsInForce, headings_at
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.scope import RowScope
from assay.evidence.naming import Term, Terms, terms_of
from assay.evidence.naming.terms import KNOWN, SORTS

_TITLE_REACH = 3  # In lines above a table's headings.
_MOST_WORDS = 8  # In a title.
_NAMES_NO_TABLE = SORTS | {Term.ITEM, Term.INVOICE, Term.ORDER}


@dataclass
class Block:
    title: Terms = frozenset()
    heading: int | None = None
    """The line with the headings of its columns. A section that has only a title keeps those above it."""
    has_our_heading: bool = False
    lines: list[int] = field(default_factory=list)
    """Those on which no list has a value."""
    has_items: bool = False
    has_another_list: bool = False


class BlockSearch:
    def __init__(
        self, printed: PrintedList, headings: HeadingsInForce, scope: RowScope, cited: Collection[int]
    ) -> None:
        """`cited` are the lines on which any list of the record has a value."""
        self._printed = printed
        self._grid = printed.grid
        self._scope = scope
        self._cited = cited
        in_force = {headings.above(item.home) for item in printed.items}
        self._our_headings = {plain(each.line.text) for each in in_force if each} or self._line_on_top()

    def _line_on_top(self) -> set[str]:
        """The line over the first row, if it has the same columns. It heads them, whatever its words."""
        first = self._grid.line(self._printed.items[0].home)
        above = self._grid.line(max(0, first.number - 1))
        is_heading = above.number not in self._cited and len(above.cells) == len(first.cells)
        return {plain(above.text)} if is_heading and above.has_columns else set()

    def open_blocks(self) -> list[Block]:
        """Those that may hold further items: no other list has them, and no title sets them apart."""
        blocks = list(self._blocks())
        marks = self._marks(blocks)
        unwanted = self._scope.unwanted - self._scope.wanted - KNOWN
        found = []
        for block in blocks:
            is_set_apart = block.title and not (marks <= block.title and unwanted.isdisjoint(block.title))
            if block.has_items or not (block.has_another_list or is_set_apart):
                found.append(block)
        return found

    def _marks(self, blocks: list[Block]) -> Terms:
        """The words of the list's name that stand over all its items, as "Deposits" does for `deposits`."""
        titles = [block.title for block in blocks if block.has_items and block.title]
        if self._scope.spans_sections or not titles:
            return frozenset()
        return (self._scope.wanted - _NAMES_NO_TABLE).intersection(*titles)

    def _blocks(self) -> Iterator[Block]:
        block = Block()
        for number in range(len(self._grid)):
            if number in self._cited:
                block.has_items |= number in self._printed.at_home
                block.has_another_list |= number not in self._printed.lines
                continue
            line = self._grid.line(number)
            is_ours = plain(line.text) in self._our_headings
            is_fresh = len(block.lines) <= _TITLE_REACH and not (block.has_items or block.has_another_list)
            if is_ours or self._is_a_heading(line):
                yield block
                block = Block(block.title if is_fresh else frozenset(), number, is_ours)
            elif self._is_a_title(line):
                yield block
                above = block.title if block.lines == [number - 1] and is_fresh else frozenset[str]()
                block = Block(above | terms_of(line.text), block.heading, block.has_our_heading)
            block.lines.append(number)
        yield block

    def _is_a_heading(self, line: GridLine) -> bool:
        """Whether it names the fields, or is words over a line of figures that has no more cells."""
        if len(line.cells) < 2 or looks_like_money(line.text) or line.number + 1 == len(self._grid):
            return False
        if all(kind_of(text) is CellKind.WORDS for text in texts_of(line)):
            below = texts_of(self._grid.line(line.number + 1))
            if 1 < len(below) <= len(line.cells) and any(
                kind_of(each) is not CellKind.WORDS for each in below
            ):
                return True
        named = headings_at(self._grid, line.number, self._printed.fields)
        return named is not None and named.named_fields > 1

    def _is_a_title(self, line: GridLine) -> bool:
        """A few words by themselves, after a gap or directly over the list's headings."""
        grid, words = self._grid, line.text.split()
        if line.has_columns or len(words) > _MOST_WORDS or ":" in line.text.rstrip()[:-1]:
            return False
        if not has_letters(line.text) or looks_like_money(line.text) or line.text.rstrip().endswith("."):
            return False
        if line.number == 0 or grid.follows_a_blank(line.number) or grid.opens_a_page(line.number):
            return True
        return line.number + 1 < len(grid) and plain(grid.line(line.number + 1).text) in self._our_headings
