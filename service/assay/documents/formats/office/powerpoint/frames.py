"""Where a shape lies on its slide."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from assay.documents.formats.office.drawingml import EMU_PER_POINT
from assay.documents.formats.office.markup import attribute, integer, is_true, points
from assay.documents.pieces import Rectangle

TURN = 21_600_000
"""A full one, in the unit of `rot`."""


class Frame(NamedTuple):
    """How the coordinates within a group map to those of the slide."""

    left: float = 0
    top: float = 0
    across: float = 1
    down: float = 1
    is_exact: bool = True
    """A turned or flipped group's shapes are taken to be where they would be without that."""

    def place(self, transform: Element) -> Rectangle:
        left, top, width, height = _measures(transform, "off", "ext")
        if round(integer(transform.get("rot")) / TURN * 4) % 2:  # On its side, about its centre.
            left, top, width, height = left + (width - height) / 2, top + (height - width) / 2, height, width
        left, top = self.left + left * self.across, self.top + top * self.down
        return Rectangle(left, top, left + width * self.across, top + height * self.down)

    def within(self, transform: Element) -> "Frame":
        left, top, width, height = _measures(transform, "off", "ext")
        inner_left, inner_top, inner_width, inner_height = _measures(transform, "chOff", "chExt")
        across, down = width / inner_width if inner_width else 1, height / inner_height if inner_height else 1
        return Frame(
            self.left + (left - inner_left * across) * self.across,
            self.top + (top - inner_top * down) * self.down,
            self.across * across,
            self.down * down,
            self.is_exact
            and not any(integer(value) or is_true(value) for value in transform.attrib.values()),
        )


def _measures(transform: Element, offset: str, extent: str) -> list[float]:
    """The left, the top, the width and the height, in points."""
    names = ((offset, "x"), (offset, "y"), (extent, "cx"), (extent, "cy"))
    return [points(attribute(transform, path, name), EMU_PER_POINT) for path, name in names]
