"""The shapes, pictures and controls of an XLS sheet, which xlrd doesn't give.

[MS-ODRAW] describes a sheet's drawing. It is cut into pieces, and after each shape's piece come the records
that say what kind of object it is and what text it has.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from struct import iter_unpack, unpack_from
from typing import NamedTuple

from assay.documents.formats.sheets.anchors import COLUMN_WIDTH, NOWHERE, ROW_HEIGHT, Anchor
from assay.documents.formats.sheets.cells import UNKNOWN, Style, shown_runs
from assay.documents.formats.sheets.controls import DropDown, add_control, add_drop_down, tick_box
from assay.documents.formats.sheets.grid import Area, Hidden, Label, Sheet
from assay.documents.formats.sheets.xls_book import CONTINUE, Book
from assay.documents.pieces import Attachment, File

# A sheet's records.
_OBJECT, _PICTURE_STORE, _DRAWING, _TEXT = 0x5D, 0xEB, 0xEC, 0x1B6
# The kinds of object, and the parts of an object's record.
_BUTTON, _PICTURE, _CHECK_BOX, _OPTION, _LABEL, _LIST, _FRAME, _DROP_DOWN = 7, 8, 11, 12, 14, 18, 19, 20
_NOTE = 25
_COMMON, _EMBEDDED, _LINK, _TICK, _CHOICES = 0x15, 0x09, 0x0E, 0x12, 0x13
_BOX = 0x0A  # LibreOffice keeps the tick here.
_IS_EXCELS_OWN = 0x100  # As the arrow of a filter is.
# A drawing's records, and a shape's properties.
_GROUP, _SHAPE, _STORED, _FORM, _PROPERTIES = 0xF003, 0xF004, 0xF007, 0xF00A, 0xF00B
_STORE, _ANCHOR, _OBJECT_FOLLOWS = 0xF001, 0xF010, 0xF011
_TURN, _WORD_ART, _SHOWN_PICTURE, _FILL_KIND, _FILL_COLOUR, _OPACITY = 0x04, 0xC0, 0x104, 0x180, 0x181, 0x182
_FILL_PICTURE, _FILL_FLAGS, _SHAPE_FLAGS = 0x186, 0x1BF, 0x3BF
# Each flag has another, 16 bits up, that says whether it is set at all.
_IS_HIDDEN, _IS_FILLED, _SETS_FILLED = 0x20002, 0x10, 0x100000
_RECTANGLES = (1, 202)
_BITMAPS = (0xF01D, 0xF01E, 0xF029, 0xF02A)  # JPEG, PNG, TIFF, and JPEG in CMYK.
_SMALL_BYTES = 20_000


class _Record(NamedTuple):
    kind: int
    instance: int
    content: memoryview
    end: int
    """Its offset in the whole drawing."""


@dataclass
class _Shape:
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


@dataclass
class _Object:
    parts: dict[int, bytes]
    text: str = ""
    fonts: bytes = b""
    lengths: tuple[int, int] = (0, 0)
    """What the text and its fonts will come to, once the records that continue them are read."""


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


def read_drawings(
    book: Book, sheet: Sheet, records: list[tuple[int, bytes]], pictures: list[Attachment | int]
) -> None:
    """Add what is shown to the sheet."""
    if not book.is_97:
        if any(kind == _OBJECT for kind, _ in records):
            sheet.leave_unread("shapes or pictures from Excel 95")
        return
    drawing, objects = _separated(records)
    hidden = (Hidden(sheet.hidden_rows), Hidden(sheet.hidden_columns))
    for whole in _records(memoryview(drawing)):
        for shape in _shapes(whole, _Shape()):
            found = objects.pop(shape.end, None)
            if found and not shape.is_hidden and not shape.anchor.is_within(*hidden):
                _add_object(book, sheet, shape, found)
                _add_picture(sheet, shape, pictures)
    if objects:  # Some libraries add a picture as Excel 95 did.
        sheet.leave_unread("a picture or a shape of an old kind")


def _add_object(book: Book, sheet: Sheet, shape: _Shape, found: _Object) -> None:
    kind, _, flags = unpack_from("<3H", found.parts.get(_COMMON, bytes(6)))
    runs = book.runs(found.text, list(iter_unpack("<HH4x", found.fonts)))
    text = shown_runs(runs, Style(fill=_fill(book, shape)))
    if kind == _BUTTON or (kind == _DROP_DOWN and flags & _IS_EXCELS_OWN):
        return
    if kind in (_CHECK_BOX, _OPTION):
        is_ticked = (found.parts.get(_TICK) or found.parts.get(_BOX, b"")).startswith(b"\1")
        add_control(sheet, shape.anchor, tick_box(text, is_ticked=is_ticked))
    elif kind in (_LIST, _DROP_DOWN):
        _add_list(book, sheet, shape.anchor, found.parts)
    elif kind in (_LABEL, _FRAME):
        add_control(sheet, shape.anchor, text)
    elif kind == _PICTURE:
        if _EMBEDDED in found.parts:
            sheet.leave_unread("an embedded file or an ActiveX control")
    elif _WORD_ART in shape.properties:
        sheet.leave_unread("WordArt", is_small=True)
    else:
        sheet.shapes.append(Label(*shape.anchor.area[:2], text))
        is_box = shape.form in _RECTANGLES and not shape.is_grouped and not shape.properties.get(_TURN)
        if is_box and shape.is_opaque and kind != _NOTE:  # A note that stays open can be moved aside.
            sheet.covered.append(shape.anchor.covered)


def _add_list(book: Book, sheet: Sheet, anchor: Anchor, parts: dict[int, bytes]) -> None:
    def reference(formula: bytes) -> str:
        return book.formula(formula[6 : 6 + unpack_from("<H", formula)[0]]) if formula else ""

    choices = parts.get(_CHOICES, bytes(8))
    (length,) = unpack_from("<H", choices)
    _, chosen, flags = unpack_from("<3H", choices, 2 + length)
    if flags & 0x30:
        sheet.leave_unread("a list of several choices")
    else:
        link, source = reference(parts.get(_LINK, b"")), reference(choices[2 : 2 + length])
        add_drop_down(sheet, anchor, DropDown(chosen=chosen, link=link, source=source), book.references)


def _add_picture(sheet: Sheet, shape: _Shape, pictures: list[Attachment | int]) -> None:
    number = shape.properties.get(_SHOWN_PICTURE) or shape.properties.get(_FILL_PICTURE)
    if number:
        picture = pictures[number - 1] if number <= len(pictures) else 0
        if isinstance(picture, Attachment):
            sheet.enclosed.append(picture)
        else:
            sheet.leave_unread("a picture that is no JPEG, PNG or TIFF", is_small=picture < _SMALL_BYTES)


def _fill(book: Book, shape: _Shape) -> str:
    if not shape.is_opaque:
        return UNKNOWN
    colour = shape.properties.get(_FILL_COLOUR, 0xFFFFFF)
    if colour >> 24 == 8:
        return book.colour(colour & 0xFF)
    return UNKNOWN if colour >> 24 else colour.to_bytes(3, "little").hex().upper()


def _separated(records: list[tuple[int, bytes]]) -> tuple[bytearray, dict[int, _Object]]:
    """The drawing in one piece, and each object by how much of the drawing came before it."""
    drawing, objects = bytearray(), {}
    last, current = 0, _Object({})
    for kind, data in records:
        last = last if kind == CONTINUE else kind
        if kind == _OBJECT:
            current = objects[len(drawing)] = _Object(dict(_object_parts(data)))
        elif kind == _TEXT:
            current.lengths = unpack_from("<HH", data, 10)
        elif last == _TEXT and len(current.text.encode("utf-16-le")) < 2 * current.lengths[0]:
            current.text += data[1:].decode("utf-16-le" if data[0] & 1 else "latin-1", "replace")
        elif last == _TEXT and len(current.fonts) < current.lengths[1]:
            current.fonts += data
        elif last in (_DRAWING, _OBJECT, _TEXT):
            drawing += data
    return drawing, objects


def _object_parts(data: bytes) -> Iterator[tuple[int, bytes]]:
    position = 0
    while position + 4 <= len(data):
        kind, length = unpack_from("<HH", data, position)
        length = len(data) if kind == _CHOICES else length  # It is the last, and gives no true length.
        yield kind, data[position + 4 : position + 4 + length]
        position += 4 + length


def _records(content: memoryview, offset: int = 0) -> Iterator[_Record]:
    position = 0
    while position + 8 <= len(content):
        version, kind, length = unpack_from("<HHI", content, position)
        start, position = position + 8, min(position + 8 + length, len(content))
        yield _Record(kind, version >> 4, content[start:position], offset + position)


def _within(record: _Record) -> Iterator[_Record]:
    return _records(record.content, record.end - len(record.content))


def _shapes(group: _Record, parent: _Shape) -> Iterator[_Shape]:
    """A group's first shape stands for the group. Only the outermost has an anchor."""
    for index, record in enumerate(_within(group)):
        if record.kind == _GROUP:
            yield from _shapes(record, parent)
        elif record.kind == _SHAPE:
            shape = _shape(record, parent)
            parent = shape if group.kind == _GROUP and not index else parent
            yield shape


def _shape(container: _Record, parent: _Shape) -> _Shape:
    shape = _Shape(parent.anchor, is_grouped=parent.anchor is not NOWHERE)
    for record in _within(container):
        if record.kind == _FORM:
            shape.form = record.instance
        elif record.kind == _PROPERTIES:
            listed = iter_unpack("<HI", record.content[: 6 * record.instance])
            shape.properties |= {key & 0x3FFF: value for key, value in listed}
        elif record.kind == _ANCHOR and len(record.content) >= 18:
            # Offsets are in 1,024ths of a column and 256ths of a row.
            left, x, top, y, right, last_x, bottom, last_y = unpack_from("<8H", record.content, 2)
            down, across = ROW_HEIGHT // 256, COLUMN_WIDTH // 1024
            offsets = Area(y * down, x * across, last_y * down, last_x * across)
            shape.anchor = Anchor(Area(top, left, bottom, right), offsets)
        elif record.kind == _OBJECT_FOLLOWS:
            shape.end = record.end
    shape.is_hidden = parent.is_hidden or shape.properties.get(_SHAPE_FLAGS, 0) & _IS_HIDDEN == _IS_HIDDEN
    return shape
