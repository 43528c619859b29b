"""Items that a list lacks and that stand far from it: in more of its table, in another table, or on cards.

`leftovers.py` follows a table from the items outwards, and stops at a subtotal or a change of layout. This
search takes in the whole document, and so asks for more likeness before it calls a line an item.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from assay.checks.places.lists.blocks import Block, BlockSearch
from assay.checks.places.lists.contents import ListContents, plain, texts_of
from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.headings import ColumnHeadings, HeadingsInForce
from assay.checks.places.lists.items import TALLEST_ITEM, ItemField, ListItem
from assay.checks.places.lists.likeness import RowLikeness
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.scope import RowScope
from assay.checks.places.lists.totals import LineRole, role_of
from assay.documents.lines import has_digits
from assay.evidence.naming import Term, fit, terms_of
from assay.evidence.placement import CLEAR_FIT

_ENOUGH_FIELDS = 2 / 3  # Of those that the items print. Another table shares a date and an amount at most.
_SHORTEST_RUN = 3  # So many like rows, or so many labels on a card, are no chance.
_CARD_TITLE = 2  # In lines. A card's key may stand so far above its labels.
_LABELLED = re.compile(r"(?:^|[\t|;]|  )\s*([^\W\d_][^:|;\t]{0,40}?) ?(?::\s*|\t+)([^\t|;]+?)(?=$|[\t|;]|  )")
_MOST_WORDS_OF_A_KEY = 4


class FurtherItems:
    def __init__(
        self,
        printed: PrintedList,
        headings: HeadingsInForce,
        scope: RowScope,
        cited: Collection[int],
        single_lines: Collection[int],
    ) -> None:
        """`cited` are the lines of any list's values, and `single_lines` those of the other numbers."""
        self._printed = printed
        self._grid = printed.grid
        self._scope = scope
        self._single_lines = single_lines
        self._contents = ListContents(printed)
        self._likeness = RowLikeness(printed, headings, scope, lambda number: number not in cited)
        self._blocks = BlockSearch(printed, headings, scope, cited).open_blocks()

    def under_our_headings(self, *, in_any_section: bool) -> list[GridLine]:
        """Rows of the list's own table. A section with a title and no headings may be another subject."""
        rows: list[GridLine] = []
        for block in self._blocks:
            repeats_them = block.heading in block.lines[:1] and not block.has_items
            if block.has_our_heading and (in_any_section or repeats_them):
                rows += self._rows(block)
        return rows

    def anywhere(self) -> list[GridLine]:
        """One line of each item, in the order of the page."""
        found: list[GridLine] = []
        for block in self._blocks:
            found += self._rows(block) or list(self._with_new_keys(block))
        return found or list(self._cards())

    def _rows(self, block: Block) -> list[GridLine]:
        rows = [line for line in map(self._grid.line, block.lines) if self._may_be_a_row(line)]
        if not rows:
            return []
        if block.has_our_heading or block.heading is None:
            # Among the items, a line or two like theirs is a row that comes twice. More is a copy.
            fresh = [line for line in rows if plain(line.text) not in self._listed_lines]
            rows = rows if block.has_items and len(rows) - len(fresh) < _SHORTEST_RUN else fresh
        else:
            rows = [line for line in rows if not self._contents.is_about_an_item(texts_of(line))]
        if block.heading is not None and not block.has_items and self._is_table_of_items(block, rows):
            heading = self._grid.line(block.heading)
            if under := [line for line in rows if self._follows(line, heading)]:
                return [line for line in rows if len(line.cells) == len(under[0].cells)]
        if not (block.has_our_heading or block.has_items or block.heading is None):
            return []
        rows = [line for line in rows if self._is_laid_out_as_an_item(line)]
        return rows if block.has_our_heading or len(rows) >= _SHORTEST_RUN else []

    def _may_be_a_row(self, line: GridLine) -> bool:
        if line.is_prose or not self._contents.could_be_an_item(texts_of(line)) or self._is_ruled_out(line):
            return False
        return has_digits(line.text) or not self._has_digits

    def _is_ruled_out(self, line: GridLine) -> bool:
        """By its words, or by the record, which has a number from it outside the list."""
        if line.number in self._single_lines or terms_of(line.text) & self._scope.unwanted - {Term.ITEM}:
            return True
        role = role_of(line)
        is_a_transaction = role in (LineRole.PAYMENT, LineRole.ADJUSTMENT) and bool(line.dates)
        return role is not LineRole.OTHER and not is_a_transaction

    def _is_laid_out_as_an_item(self, line: GridLine) -> bool:
        """As the nearest items with as many cells are. Each page may have columns of its own width."""
        models = self._items_by_width.get(len(line.cells), [])
        position = bisect_left(models, line.number, key=lambda item: item.home)
        nearest = models[max(0, position - 1) : position + 1]
        row = self._likeness.row_at(line.number, nearest)
        return row is not None and row.is_exact and row.model in nearest

    def _follows(self, line: GridLine, heading: GridLine) -> bool:
        """Whether it is among the table's first rows, and fills its columns."""
        is_as_wide = len(heading.cells) <= 2 * len(line.cells)
        return 0 < line.number - heading.number <= _SHORTEST_RUN and is_as_wide

    def _is_table_of_items(self, block: Block, rows: list[GridLine]) -> bool:
        """By its headings, or by the values under them if the columns have names that we don't know."""
        if block.has_our_heading or not rows or block.heading is None:
            return block.has_our_heading
        fields = self._contents.usual_fields
        if len(self._grid.line(block.heading).cells) < len(fields):
            return False  # A summary.
        if fields and ColumnHeadings(self._grid, block.heading, fields).named_fields >= self._fewest_fields:
            return True
        alike = [line for line in rows if self._contents.has_a_choice(texts_of(line))]
        return len(fields) >= _SHORTEST_RUN and len(alike) >= max(_SHORTEST_RUN, _ENOUGH_FIELDS * len(rows))

    def _with_new_keys(self, block: Block) -> Iterator[GridLine]:
        """A key that no item has, and that is no remark on an item, as "replaces CL-20417" is."""
        pattern = self._contents.key_pattern
        if pattern is None:
            return
        for number in block.lines:
            start, end = self._grid.extent_of(number)
            keys = list(pattern.finditer(self._grid.document.text, start, end))
            if not keys or any(self._contents.has(key[0]) for key in keys):
                continue
            line = self._grid.line(number)
            if self._stands_as_a_key(line, keys[0]) and not self._is_ruled_out_or_linked(line):
                yield line

    def _stands_as_a_key(self, line: GridLine, key: re.Match[str]) -> bool:
        """Whether it opens its line, fills a cell of a row, or has the label of the key's field."""
        before = line.text[: key.start() - line.start]
        label = terms_of(re.split(r"[\t|;]|  ", before.rstrip())[-1])
        names = [field.name.terms for field in self._contents.key_fields] + [self._scope.wanted]
        if label and any(label - {Term.NUMBER} <= terms for terms in names):
            return True
        is_a_cell = line.has_columns and len(line.cells) > 2 and plain(key[0]) in texts_of(line)
        return is_a_cell or not before.strip()

    def _is_ruled_out_or_linked(self, line: GridLine) -> bool:
        return self._scope.rules_out(line.text) or self._contents.has_a_key(texts_of(line))

    def _cards(self) -> Iterator[GridLine]:
        """The first line of each run of labels that names most fields, and is about no item of the list."""
        for card in self._runs_of_labels():
            numbers = [number for number, _ in card.values()]
            if len(card) < max(_SHORTEST_RUN, self._fewest_fields) or any(
                number in self._single_lines for number in numbers
            ):
                continue
            texts = [plain(value) for _, value in card.values()]
            for number in range(max(0, numbers[0] - _CARD_TITLE), numbers[-1] + 1):
                is_this_cards = number >= numbers[0] or not _LABELLED.search(self._grid.line(number).text)
                if is_this_cards and number not in self._printed.at_home:
                    texts += _phrases_in(self._grid.line(number).text)
            if not self._contents.is_about_an_item(texts):
                yield self._grid.line(numbers[0])

    def _runs_of_labels(self) -> Iterator[dict[ItemField, tuple[int, str]]]:
        """Each with its fields' lines and values. A run ends where a label comes again."""
        for block in self._blocks:
            card: dict[ItemField, tuple[int, str]] = {}
            latest = 0
            for number in block.lines:
                text = "" if number == block.heading else self._grid.line(number).text
                for label, value in _LABELLED.findall(text):
                    field = self._field_named(label)
                    if field is None:
                        continue
                    if field in card or number - latest > TALLEST_ITEM:
                        yield card
                        card = {}
                    card[field], latest = (number, value), number
            yield card

    def _field_named(self, label: str) -> ItemField | None:
        fits = {field: fit(label, field.name) for field in self._printed.fields}
        best = max(fits, key=fits.__getitem__)
        return best if fits[best] >= CLEAR_FIT else None

    @cached_property
    def _fewest_fields(self) -> float:
        return max(2, _ENOUGH_FIELDS * len(self._contents.usual_fields))

    @cached_property
    def _items_by_width(self) -> dict[int, list[ListItem]]:
        """By the number of cells in their lines."""
        items = defaultdict[int, list[ListItem]](list)
        for item in self._printed.items:
            items[len(self._grid.line(item.home).cells)].append(item)
        return items

    @cached_property
    def _has_digits(self) -> bool:
        return all(has_digits(self._grid.line(item.home).text) for item in self._printed.samples)

    @cached_property
    def _listed_lines(self) -> set[str]:
        extents = map(self._grid.extent_of, self._printed.at_home)
        return {plain(self._grid.document.text[start:end]) for start, end in extents}


def _phrases_in(text: str) -> Iterator[str]:
    """Every run of a few words, since a key may stand anywhere in a title."""
    words = [word.strip(",:;()#") for word in plain(text).split()]
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + _MOST_WORDS_OF_A_KEY) + 1):
            yield " ".join(words[start:end])
