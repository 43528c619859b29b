"""The shapes, pictures, charts and controls of an XLS sheet, which xlrd doesn't give.

A sheet's drawing is cut into pieces, and after each shape's piece come the records that say what kind of
object it is and what text it has.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from struct import iter_unpack, unpack_from

from assay.documents.formats.office.blocks import Box, plain
from assay.documents.formats.office.pictures import is_opaque
from assay.documents.formats.office.runs import tick_box
from assay.documents.formats.office.sheets.anchors import Anchor
from assay.documents.formats.office.sheets.cells import Style, shown_spans
from assay.documents.formats.office.sheets.controls import DropDown, add_control, add_drop_down
from assay.documents.formats.office.sheets.grid import Hidden, Sheet
from assay.documents.formats.office.sheets.xls.art import ArtShape, shapes_in
from assay.documents.formats.office.sheets.xls.book import CONTINUE, Book
from assay.documents.formats.office.sheets.xls.charts import CHART_RECORDS, chart_blocks
from assay.documents.pieces import Attachment

# A sheet's records.
_OBJECT, _DRAWING, _TEXT = 0x5D, 0xEC, 0x1B6
# The kinds of object, and the parts of an object's record.
_BUTTON, _PICTURE, _CHECK_BOX, _OPTION, _LABEL, _LIST, _FRAME, _DROP_DOWN = 7, 8, 11, 12, 14, 18, 19, 20
_NOTE = 25
_COMMON, _EMBEDDED, _LINK, _TICK, _CHOICES = 0x15, 0x09, 0x0E, 0x12, 0x13
_BOX = 0x0A  # LibreOffice keeps the tick here.
_IS_EXCELS_OWN = 0x100  # As the arrow of a filter is.
_SMALL_BYTES = 20_000


@dataclass
class _Object:
    parts: dict[int, bytes]
    chart_records: list[tuple[int, bytes]] = field(default_factory=list)
    text: str = ""
    fonts: bytes = b""
    lengths: tuple[int, int] = (0, 0)
    """What the text and its fonts will come to, once the records that continue them are read."""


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
    for shape in shapes_in(bytes(drawing)):
        found = objects.pop(shape.end, None)
        if found and not shape.is_hidden and not shape.anchor.is_within(*hidden):
            _add_object(book, sheet, shape, found)
            _add_picture(sheet, shape, pictures)
    if objects:  # Some libraries add a picture as Excel 95 did.
        sheet.leave_unread("a picture or a shape of an old kind")


def _add_object(book: Book, sheet: Sheet, shape: ArtShape, found: _Object) -> None:
    kind, _, flags = unpack_from("<3H", found.parts.get(_COMMON, bytes(6)))
    spans = book.spans(found.text, list(iter_unpack("<HH4x", found.fonts)))
    text = shown_spans(spans, Style(fill=shape.fill(book)))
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
    elif shape.is_word_art:
        sheet.leave_unread("WordArt", is_small=True)
    else:
        blocks = chart_blocks(sheet, found.chart_records, book.is_shown) or [plain(text)]
        sheet.shapes.append((shape.anchor.area[:2], Box(blocks)))
        if shape.is_cover and kind != _NOTE:  # A note that stays open can be moved aside.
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


def _add_picture(sheet: Sheet, shape: ArtShape, pictures: list[Attachment | int]) -> None:
    if number := shape.picture_number:
        picture = pictures[number - 1] if number <= len(pictures) else 0
        if isinstance(picture, Attachment):
            sheet.enclosed.append(picture)
            if shape.is_upright_picture and is_opaque(picture.file.content):
                sheet.covered.append(shape.anchor.covered)
        else:
            sheet.leave_unread("a picture that is no JPEG, PNG or TIFF", is_small=picture < _SMALL_BYTES)


def _separated(records: list[tuple[int, bytes]]) -> tuple[bytearray, dict[int, _Object]]:
    """The drawing in one piece, and each object by how much of the drawing came before it."""
    drawing, objects = bytearray(), {}
    last, current = 0, _Object({})
    for kind, data in records:
        last = last if kind in (CONTINUE, *CHART_RECORDS) else kind
        if kind in CHART_RECORDS:
            current.chart_records.append((kind, data))
        elif kind == _OBJECT:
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
