"""Where a shape, a picture or a control lies over the cells."""

from typing import NamedTuple

from assay.documents.formats.office.sheets.grid import Area, Hidden

PIXEL = 0.75  # In points, as offsets are.
_SLACK = 2 * PIXEL
ROW_HEIGHT, COLUMN_WIDTH = 20 * PIXEL, 64 * PIXEL  # Excel's defaults.


class Offsets(NamedTuple):
    top: float = 0
    left: float = 0
    bottom: float = 0
    right: float = 0


class Anchor(NamedTuple):
    """The cells that an object's corners are in, and how far into them they are."""

    area: Area
    offsets: Offsets = Offsets()

    @property
    def covered(self) -> Area:
        """The cells that lie wholly under it."""
        top, left, bottom, right = self.area
        top, left = top + (self.offsets.top > _SLACK), left + (self.offsets.left > _SLACK)
        return Area(top, left, bottom - 1, right - 1)

    @property
    def place(self) -> tuple[int, int]:
        """The cell that it seems to stand in. A control often starts a little above or left of that."""
        top, left, bottom, right = self.area
        is_lower = bottom > top and self.offsets.top > ROW_HEIGHT / 2
        is_further = right > left and self.offsets.left > COLUMN_WIDTH * 3 / 4
        return top + is_lower, left + is_further

    def is_within(self, rows: Hidden, columns: Hidden) -> bool:
        """Whether it is folded away with hidden rows or columns."""
        if self is NOWHERE:
            return False
        top, left, bottom, right = self.area
        last_row = max(top, bottom - (self.offsets.bottom <= 0))
        last_column = max(left, right - (self.offsets.right <= 0))
        return rows.next_shown(top) > last_row or columns.next_shown(left) > last_column


NOWHERE = Anchor(Area(0, 0, 0, 0))
"""For an object that is placed on the page rather than by cells."""
