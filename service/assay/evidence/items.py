"""Citing the values of list items: each item's near one another, and the items in document order."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from assay.evidence.claims import Claim
from assay.evidence.matches import Extent, Matches
from assay.evidence.printed import Printed

# One value in one field of a list. Its claims compete for the same spans.
_Column: TypeAlias = tuple[str, Matches]

_NEARBY = 4


class ItemPlacer:
    """Pins each item by its most distinctive value, the anchor, and looks for the others around that."""

    def __init__(self, items: Mapping[str, list[Claim]], printed: Printed) -> None:
        self._items = items
        self._printed = printed
        self._columns = {
            claim.path: (claim.field, printed.matches(claim.value, claim.format))
            for claims in items.values()
            for claim in claims
        }
        self._demand = Counter(self._columns.values())
        self._taken: set[tuple[str, Extent]] = set()  # By field.
        self._cited: set[Extent] = set()
        self._leftovers: dict[_Column, Iterator[Extent]] = {}

    def place(self) -> dict[str, Extent]:
        """An extent for every claim, by path. Every value must be printed."""
        extents: dict[str, Extent] = {}
        anchors: dict[str, Extent] = {}
        cursors: dict[str, int] = {}
        for item in sorted(self._items, key=_in_list_order):
            claims = self._items[item]
            kind = claims[0].field[: claims[0].field.rindex("/*")]
            parent = anchors.get(_enclosing_item(item), (0, 0))
            anchors[item], placed = self._place_item(claims, max(cursors.get(kind, 0), parent[0]))
            cursors[kind] = anchors[item][1]
            self._taken.update((claim.field, placed[claim.path]) for claim in claims)
            self._cited.update(placed.values())
            extents |= placed
        return extents

    def _place_item(self, claims: list[Claim], cursor: int) -> tuple[Extent, dict[str, Extent]]:
        anchor = min(claims, key=self._commonness)
        column = self._columns[anchor.path]
        spare = len(column[1].candidates) - self._demand[column]
        ahead = self._free(column, column[1].after(cursor))[: 1 + max(0, spare)]
        layouts = [
            (extent, self._around(anchor, extent, claims, cursor))
            for extent in ahead or [self._leftover(column, cursor)]
        ]
        return min(layouts, key=lambda layout: sum(self._lines(layout[0], at) for at in layout[1].values()))

    def _commonness(self, claim: Claim) -> tuple[bool, int]:
        # A currency printed once above the table is rare, but says nothing of where an item is.
        column = self._columns[claim.path]
        supply = len(column[1].candidates)
        return supply < self._demand[column], supply

    def _around(self, anchor: Claim, at: Extent, claims: list[Claim], cursor: int) -> dict[str, Extent]:
        placed, previous = {anchor.path: at}, 0

        def cost(extent: Extent) -> tuple[int, ...]:
            lines = self._lines(at, extent)
            is_anothers = lines > 0 and (extent in self._cited or extent[0] < cursor <= at[0])
            return is_anothers, lines, extent in placed.values(), extent[0] < previous, abs(extent[0] - at[0])

        for claim in claims:
            if claim is not anchor:
                column = self._columns[claim.path]
                nearby = self._free(column, column[1].after(at[0])) + self._free(
                    column, column[1].before(at[0])
                )
                placed[claim.path] = min(nearby, key=cost) if nearby else self._leftover(column, at[0])
            previous = placed[claim.path][1]
        return placed

    def _free(self, column: _Column, extents: Iterator[Extent]) -> list[Extent]:
        return [extent for extent in islice(extents, _NEARBY) if (column[0], extent) not in self._taken]

    def _leftover(self, column: _Column, offset: int) -> Extent:
        """The first span that no other item has, or else the nearest before `offset`, to be shared."""
        field, matches = column
        if column not in self._leftovers:
            self._leftovers[column] = self._untaken(field, matches)
        return (
            next(self._leftovers[column], None) or next(matches.before(offset), None) or next(iter(matches))
        )

    def _untaken(self, field: str, matches: Matches) -> Iterator[Extent]:
        for extent in matches:
            # A layout that was offered this span may have been passed over.
            while (field, extent) not in self._taken:
                yield extent

    def _lines(self, one: Extent, other: Extent) -> int:
        return abs(bisect_left(self._line_ends, one[0]) - bisect_left(self._line_ends, other[0]))

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n+", self._printed.folded.text)]


def _in_list_order(item: str) -> list[tuple[int, str]]:
    return [(len(key), key) for key in item.split("/")]


def _enclosing_item(item: str) -> str:
    return Claim(item.rpartition("/")[0], "").item
