"""Citing the values of list items: each item's near one another, and the items in document order.

A quantity of 1 may be printed on every row, but a product's code only once. So each item is pinned by its
rarest value, the anchor, and its other values are cited where they stand nearest to that.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from assay.evidence.matches import Extent, Matches
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote

_NEARBY = 4  # How many prints are tried in each direction. It keeps the time linear in the items.
_FAR = 12  # In lines. A value that is farther from its anchor is in another row, however far that is.
_FAR_TRIES = 1_000  # How many further prints of their anchors are tried, for all the items together.


class _FieldValue(NamedTuple):
    """One value in one field of a list. The items that have it compete for its prints."""

    field: str
    matches: Matches


class _Arrangement(NamedTuple):
    """One way to cite an item."""

    anchor: Extent
    extents: dict[str, Extent]
    """By path, with the anchor's."""


class _Cost(NamedTuple):
    """What speaks against a print of a value, the weightiest first. Tuples compare in that order."""

    is_another_items: bool
    lines_from_anchor: int
    is_cited_for_another_field: bool
    is_before_the_previous_field: bool
    characters_from_anchor: int


class ItemPlacer:
    def __init__(self, items: Mapping[str, list[Quote]], printed: Printed) -> None:
        """`items` has the quotes of each item, by its path."""
        self._items = items
        self._printed = printed
        self._values: dict[str, _FieldValue] = {}  # By path.
        for quotes in items.values():
            for quote in quotes:
                self._values[quote.path] = _FieldValue(
                    quote.field, printed.matches(quote.value, quote.format)
                )
        self._demand = Counter(self._values.values())
        self._taken: set[tuple[str, Extent]] = set()  # Each print with the field that it is cited for.
        self._cited: set[Extent] = set()
        self._latest: dict[_FieldValue, Extent] = {}  # The print that each shared value was last cited at.
        self._far_tries = _FAR_TRIES
        self._leftovers: dict[_FieldValue, Iterator[Extent]] = {}

    def place(self) -> dict[str, Extent]:
        """An extent for every quote, by path. Every value must be printed."""
        extents: dict[str, Extent] = {}
        anchors: dict[str, Extent] = {}  # By item.
        cursors: dict[str, int] = {}  # For each list, where the anchor of its latest item ends.
        for item in sorted(self._items, key=_in_list_order):
            quotes = self._items[item]
            list_field = quotes[0].field.rpartition("/*")[0]
            # An item comes after the one before it, and an inner list's item after the item that holds it.
            parent_start, _ = anchors.get(_enclosing_item(item), (0, 0))
            arrangement = self._place_item(quotes, cursor=max(cursors.get(list_field, 0), parent_start))
            anchors[item] = arrangement.anchor
            cursors[list_field] = arrangement.anchor[1]
            for quote in quotes:
                self._taken.add((quote.field, arrangement.extents[quote.path]))
                if self._is_shared(value := self._values[quote.path]):
                    self._latest[value] = arrangement.extents[quote.path]
            self._cited.update(arrangement.extents.values())
            extents |= arrangement.extents
        return extents

    def _place_item(self, quotes: list[Quote], cursor: int) -> _Arrangement:
        """Of the next few prints of the anchor, the one around which the item is most compact."""
        anchor = min(quotes, key=self._commonness)
        value = self._values[anchor.path]
        # An item may pass over only as many prints as the list has to spare.
        spare = max(0, len(value.matches.candidates) - self._demand[value])
        prints = self._free(value, value.matches.after(cursor))[: 1 + spare] or [
            self._leftover(value, cursor)
        ]
        placements = [self._around(anchor, extent, quotes, cursor) for extent in prints]
        best = min(placements, key=self._spread)
        # Where even the anchor is printed in many rows, the item's own may be far off.
        for extent in value.matches if spare >= len(prints) else ():
            if not (self._spread(best) and self._far_tries):
                break
            self._far_tries -= 1
            if (value.field, extent) not in self._taken:
                best = min(best, self._around(anchor, extent, quotes, cursor=0), key=self._spread)
        return best

    def _commonness(self, quote: Quote) -> tuple[bool, int]:
        # A currency printed once above the table is rare, but says nothing of where an item is.
        value = self._values[quote.path]
        return self._is_shared(value), len(value.matches.candidates)

    def _is_shared(self, value: _FieldValue) -> bool:
        """Whether it has fewer prints than items, as a heading over many rows has."""
        return len(value.matches.candidates) < self._demand[value]

    def _spread(self, arrangement: _Arrangement) -> int:
        """Shared values are left out, or they would draw an item to any like row near a print of them."""
        own = (at for path, at in arrangement.extents.items() if not self._is_shared(self._values[path]))
        return sum(min(_FAR, self._lines_between(arrangement.anchor, extent)) for extent in own)

    def _around(self, anchor: Quote, at: Extent, quotes: list[Quote], cursor: int) -> _Arrangement:
        arrangement = _Arrangement(at, {anchor.path: at})
        previous_end = 0
        for quote in quotes:
            if quote is not anchor:
                value = self._values[quote.path]
                after = self._free(value, value.matches.after(at[0]))
                before = self._free(value, value.matches.before(at[0]))
                cost = partial(self._cost, arrangement, cursor, previous_end)
                best = min(after + before, key=cost, default=None)
                latest = self._latest.get(value)
                if latest and (best is None or self._is_better_shared(at, latest, best)):
                    best = latest
                arrangement.extents[quote.path] = best or self._leftover(value, at[0])
            previous_end = arrangement.extents[quote.path][1]
        return arrangement

    def _is_better_shared(self, anchor: Extent, shared: Extent, free: Extent) -> bool:
        """Rows keep to their heading's print, until they have one in their line or pass another."""
        is_passed = shared[0] < free[0] < anchor[0]
        return shared[0] < anchor[0] and not is_passed and self._lines_between(anchor, free) > 1

    def _cost(self, arrangement: _Arrangement, cursor: int, previous_end: int, extent: Extent) -> _Cost:
        start, anchor_start = extent[0], arrangement.anchor[0]
        lines = self._lines_between(arrangement.anchor, extent)
        is_before_the_last_item = start < cursor <= anchor_start
        return _Cost(
            is_another_items=lines > 0 and (extent in self._cited or is_before_the_last_item),
            lines_from_anchor=lines,
            is_cited_for_another_field=extent in arrangement.extents.values(),
            is_before_the_previous_field=start < previous_end,
            characters_from_anchor=abs(start - anchor_start),
        )

    def _free(self, value: _FieldValue, extents: Iterator[Extent]) -> list[Extent]:
        """Of the first few prints, those that no other item has for this field."""
        return [extent for extent in islice(extents, _NEARBY) if (value.field, extent) not in self._taken]

    def _leftover(self, value: _FieldValue, offset: int) -> Extent:
        """The first print that no other item has, or else the nearest before `offset`, to be shared."""
        if value not in self._leftovers:
            self._leftovers[value] = self._untaken(value)
        untaken = next(self._leftovers[value], None)
        return untaken or next(value.matches.before(offset), None) or next(iter(value.matches))

    def _untaken(self, value: _FieldValue) -> Iterator[Extent]:
        for extent in value.matches:
            # It is offered until it is taken, since a arrangement that had it may have been passed over.
            while (value.field, extent) not in self._taken:
                yield extent

    def _lines_between(self, one: Extent, other: Extent) -> int:
        return abs(bisect_left(self._line_ends, one[0]) - bisect_left(self._line_ends, other[0]))

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n+", self._printed.folded.text)]


def _in_list_order(item: str) -> list[tuple[int, str]]:
    """So that `/rows/9` comes before `/rows/10`."""
    return [(len(key), key) for key in item.split("/")]


def _enclosing_item(item: str) -> str:
    return Quote(item.rpartition("/")[0], "").item
