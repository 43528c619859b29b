"""A page of a PDF as things that are drawn, of which any text can be switched off."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image
from pypdfium2 import PdfBitmap, PdfPage, raw

from assay.documents.formats.pdf import native
from assay.documents.formats.pdf.geometry import enclosing, heights, matrix_of, transformed, widths
from assay.documents.formats.pdf.native import Flags, Floats, Handle, Integers
from assay.documents.pieces import Rectangle

Pixels: TypeAlias = NDArray[np.uint8]
"""Levels of grey, from 0 for black."""

_LONG_SIDES = (792, 2000)  # In pixels. On an ordinary page, a pixel is a point.
_PAGE_SIZED = 0.6  # Of the page's area.


@dataclass(frozen=True)
class _Group:
    """The objects of a page, or of a form within it, and the matrix that puts them on the page."""

    handles: list[Handle]
    kinds: list[int]
    matrix: Floats


class Canvas:
    """Objects are known by their number, in the order in which they are drawn. Positions are as displayed."""

    def __init__(self, page: PdfPage, index: int, own_count: int) -> None:
        """The page's first `own_count` objects, forms counted as one, are not drawings of annotations."""
        self.page, self.index = page, index
        self.width, self.height = page.get_size()
        self.to_display = _display_matrix(page)
        long_side = max(self.width, self.height)
        self.scale: float = float(np.clip(long_side, *_LONG_SIDES)) / long_side
        """Of `grey`, in pixels to a point."""

        count = raw.FPDFPage_CountObjects(page)
        top_level = list(map(native.page_object, repeat(native.handle_of(page.raw)), range(count)))
        groups = list(_groups(top_level[:own_count], self.to_display))
        self.first_annotation = sum(len(group.handles) for group in groups)
        groups += _groups(top_level[own_count:], self.to_display)
        self.handles = [handle for group in groups for handle in group.handles]
        self.matrices = np.repeat(
            [group.matrix for group in groups], [len(group.handles) for group in groups], 0
        )
        self.kinds = np.array([kind for group in groups for kind in group.kinds], np.int64)
        self.boxes = np.vstack([_boxes(group) for group in groups])
        self.texts = self.objects(raw.FPDF_PAGEOBJ_TEXT)
        self._active = set(self.texts.tolist())

    def objects(self, kind: int) -> Integers:
        return np.flatnonzero(self.kinds == kind)

    def are_page_sized(self, objects: Integers) -> Flags:
        boxes = self.boxes[objects]
        return np.asarray(widths(boxes) * heights(boxes) >= _PAGE_SIZED * self.width * self.height)

    def show_only(self, texts: Iterable[int]) -> None:
        """Switch off every other text object, both for drawing and for reading characters."""
        wanted = set(texts)
        for number in wanted ^ self._active:
            native.set_active(self.handles[number], number in wanted)
        self._active = wanted

    @property
    def whole(self) -> Rectangle:
        return Rectangle(0, 0, self.width, self.height)

    def around(self, boxes: Floats, margin: float) -> Rectangle:
        """The part of the page that holds all of these."""
        edges = enclosing(boxes) + np.array([-margin, -margin, margin, margin])
        return Rectangle(*edges.clip(0, (self.width, self.height) * 2).tolist())

    def grey(self, area: Rectangle | None = None, zoom: int = 1) -> Pixels:
        """A rough drawing, which is enough to see where there is ink."""
        bitmap = self._drawn(area or self.whole, self.scale * zoom, is_grey=True)
        return np.asarray(bitmap.to_numpy())

    def picture(self, area: Rectangle, scale: float) -> Image:
        """A drawing for OCR."""
        image: Image = self._drawn(area, scale, is_grey=False).to_pil()
        return image.convert("RGB")

    def _drawn(self, area: Rectangle, scale: float, *, is_grey: bool) -> PdfBitmap:
        margins = (area.left, self.height - area.bottom, self.width - area.right, area.top)
        return self.page.render(scale=scale, crop=margins, grayscale=is_grey, may_draw_forms=False)

    def pixels_of(self, box: Iterable[float]) -> tuple[slice, slice]:
        """Where a box is in `grey`."""
        left, top, right, bottom = (max(edge * self.scale, 0) for edge in box)
        return slice(int(top), math.ceil(bottom)), slice(int(left), math.ceil(right))


def displayed(page: PdfPage, corners: Iterable[float]) -> Rectangle:
    """A rectangle that the PDF gives by two opposite corners."""
    return Rectangle(*transformed(np.array([list(corners)]), _display_matrix(page))[0].tolist())


def _groups(handles: list[Handle], matrix: Floats) -> Iterator[_Group]:
    """A form, a drawing within the drawing, gives way to its own objects. PDFium limits their depth."""
    kinds = list(map(native.object_type, handles))
    start = 0
    for position, kind in enumerate(kinds):
        if kind == raw.FPDF_PAGEOBJ_FORM:
            yield _Group(handles[start:position], kinds[start:position], matrix)
            form, start = handles[position], position + 1
            inner = list(map(native.form_object, repeat(form), range(native.form_object_count(form))))
            yield from _groups(inner, own_matrix(form) @ matrix)
    yield _Group(handles[start:], kinds[start:], matrix)


def own_matrix(handle: Handle) -> Floats:
    return matrix_of(native.written_by(native.object_matrix, [handle], fields=6, is_struct=True))


def _boxes(group: _Group) -> Floats:
    return transformed(native.written_by(native.object_bounds, group.handles, fields=4), group.matrix)


def _display_matrix(page: PdfPage) -> Floats:
    """From the PDF's own space, which runs upwards, to the cropped and turned page, from its top left."""
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return matrix_of(np.array(by_rotation[page.get_rotation()], np.float64))
