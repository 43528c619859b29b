"""The shapes of an XLS sheet's drawing, and the workbook's pictures. [MS-ODRAW] describes their records."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from struct import iter_unpack, unpack_from
from typing import NamedTuple

from assay.documents.formats.office.colours import VARIED, Colour, Paint
from assay.documents.formats.office.sheets.anchors import COLUMN_WIDTH, NOWHERE, ROW_HEIGHT, Anchor, Offsets
from assay.documents.formats.office.sheets.grid import Area
from assay.documents.formats.office.sheets.xls.book import CONTINUE, Book
from assay.documents.pieces import Attachment, File

_PICTURE_STORE = 0xEB
_GROUP, _SHAPE, _STORED, _FORM, _PROPERTIES = 0xF003, 0xF004, 0xF007, 0xF00A, 0xF00B
_STORE, _ANCHOR, _OBJECT_FOLLOWS = 0xF001, 0xF010, 0xF011
# A shape's properties.
_TURN, _WORD_ART, _SHOWN_PICTURE, _FILL_KIND, _FILL_COLOUR, _OPACITY = 0x04, 0xC0, 0x104, 0x180, 0x181, 0x182
_FILL_PICTURE, _FILL_FLAGS, _SHAPE_FLAGS = 0x186, 0x1BF, 0x3BF
# Each flag has another, 16 bits up, that says whether it is set at all.
_IS_HIDDEN, _IS_FILLED, _SETS_FILLED = 0x20002, 0x10, 0x100000
_CLEAR_COLOUR = 0x107
_RECTANGLES = (1, 202)
_BITMAPS = (0xF01D, 0xF01E, 0xF029, 0xF02A)  # JPEG, PNG, TIFF, and JPEG in CMYK.


class _Record(NamedTuple):
    kind: int
    instance: int
    content: memoryview
    end: int
    """Its offset in the whole drawing."""


@dataclass
class ArtShape:
    anchor: Anchor = NOWHERE
    is_grouped: bool = False
    is_hidden: bool = False
    form: int = 0
    properties: dict[int, int] = field(default_factory=dict)
    end: int = -1
    """How much of the drawing comes before its object's record."""

    @property
    def is_opaque(self) -> bool:
        is_plain = not self.properties.get(_FILL_KIND) and self.properties.get(_OPACITY, 0x10000) == 0x10000
        return is_plain and self.properties.get(_FILL_FLAGS, 0) & (_SETS_FILLED | _IS_FILLED) != _SETS_FILLED

    @property
    def is_cover(self) -> bool:
        is_box = self.form in _RECTANGLES and not self.is_grouped and not self.properties.get(_TURN)
        return is_box and self.is_opaque

    @property
    def is_upright_picture(self) -> bool:
        """Whether it is a picture that fills its anchor, with none of its colours made see-through."""
        is_plain = not (self.is_grouped or self.properties.get(_TURN) or _CLEAR_COLOUR in self.properties)
        return is_plain and _SHOWN_PICTURE in self.properties

    @property
    def is_word_art(self) -> bool:
        return _WORD_ART in self.properties

    @property
    def picture_number(self) -> int | None:
        """Counted from 1."""
        return self.properties.get(_SHOWN_PICTURE) or self.properties.get(_FILL_PICTURE)

    def fill(self, book: Book) -> Paint:
        colour = self.properties.get(_FILL_COLOUR, 0xFFFFFF)
        if not self.is_opaque or colour >> 24 not in (0, 8):
            return VARIED
        return book.colour(colour & 0xFF) if colour >> 24 else Colour(*colour.to_bytes(3, "little"))


def shapes_in(drawing: bytes) -> Iterator[ArtShape]:
    for whole in _records(memoryview(drawing)):
        yield from _shapes(whole, ArtShape())


def stored_pictures(book: Book) -> list[Attachment | int]:
    """The workbook's pictures. For one that is no bitmap, as a Windows metafile isn't, only its size."""
    pieces, last = [], 0
    for kind, data in book.records():
        last = last if kind == CONTINUE else kind
        if last == _PICTURE_STORE:
            pieces.append(data)
    pictures: list[Attachment | int] = []
    for group in _records(memoryview(b"".join(pieces))):
        stores = (each for each in _records(group.content) if each.kind == _STORE)
        for entry in (each for store in stores for each in _records(store.content) if each.kind == _STORED):
            picture = next(_records(entry.content[36 + entry.content[33] :]), None)
            if picture is None or picture.kind not in _BITMAPS:
                pictures.append(len(entry.content))
            else:
                content = bytes(picture.content[33 if picture.instance & 1 else 17 :])  # After its digests.
                pictures.append(Attachment(f"picture {len(pictures) + 1}", File(content), is_inline=True))
    return pictures


def _records(content: memoryview, offset: int = 0) -> Iterator[_Record]:
    position = 0
    while position + 8 <= len(content):
        version, kind, length = unpack_from("<HHI", content, position)
        start, position = position + 8, min(position + 8 + length, len(content))
        yield _Record(kind, version >> 4, content[start:position], offset + position)


def _within(record: _Record) -> Iterator[_Record]:
    return _records(record.content, record.end - len(record.content))


def _shapes(group: _Record, parent: ArtShape) -> Iterator[ArtShape]:
    """A group's first shape stands for the group. Only the outermost has an anchor."""
    for index, record in enumerate(_within(group)):
        if record.kind == _GROUP:
            yield from _shapes(record, parent)
        elif record.kind == _SHAPE:
            shape = _shape(record, parent)
            parent = shape if group.kind == _GROUP and not index else parent
            yield shape


def _shape(container: _Record, parent: ArtShape) -> ArtShape:
    shape = ArtShape(parent.anchor, is_grouped=parent.anchor is not NOWHERE)
    for record in _within(container):
        if record.kind == _FORM:
            shape.form = record.instance
        elif record.kind == _PROPERTIES:
            listed = iter_unpack("<HI", record.content[: 6 * record.instance])
            shape.properties |= {key & 0x3FFF: value for key, value in listed}
        elif record.kind == _ANCHOR and len(record.content) >= 18:
            # Offsets are in 1,024ths of a column and 256ths of a row.
            left, x, top, y, right, last_x, bottom, last_y = unpack_from("<8H", record.content, 2)
            down, across = ROW_HEIGHT / 256, COLUMN_WIDTH / 1024
            offsets = Offsets(y * down, x * across, last_y * down, last_x * across)
            shape.anchor = Anchor(Area(top, left, bottom, right), offsets)
        elif record.kind == _OBJECT_FOLLOWS:
            shape.end = record.end
    shape.is_hidden = parent.is_hidden or shape.properties.get(_SHAPE_FLAGS, 0) & _IS_HIDDEN == _IS_HIDDEN
    return shape
