"""Excel's workbooks up to 2003. xlrd gives their cells and styles, and their records give the rest."""

from collections.abc import Iterator
from struct import unpack_from

from xlrd.biffh import unpack_string, unpack_unicode_update_pos  # type: ignore[import-untyped]

from assay.documents.formats.office.sheets.cells import Style
from assay.documents.formats.office.sheets.conditions import OPERATORS, comparing
from assay.documents.formats.office.sheets.grid import WHOLE_SHEET, Area, ConditionalFormat, Sheet
from assay.documents.formats.office.sheets.margins import margin_texts
from assay.documents.formats.office.sheets.writing import pieces_of
from assay.documents.formats.office.sheets.xls.art import stored_pictures
from assay.documents.formats.office.sheets.xls.book import Book
from assay.documents.formats.office.sheets.xls.drawings import read_drawings
from assay.documents.pieces import Piece

_HEADER, _FOOTER, _OTHER_MARGINS = 0x14, 0x15, 0x89C
_RULE_AREAS, _RULE, _BACKGROUND, _TABLE = 0x1B0, 0x1B1, 0xE9, 0x872


def read_xls(content: bytes) -> Iterator[Piece]:
    return pieces_of(_sheets(Book(content)))


def _sheets(book: Book) -> Iterator[Sheet]:
    pictures = stored_pictures(book)
    for sheet, records in book.shown_sheets():
        areas: tuple[Area, ...] = ()
        for kind, data in records:
            if kind in (_HEADER, _FOOTER) and data:
                text = _string(data, 0)[0] if book.is_97 else unpack_string(data, 0, book.encoding)
                _add_margin(sheet, text, is_header=kind == _HEADER)
            elif kind == _OTHER_MARGINS:
                _add_other_margins(sheet, data)
            elif kind == _RULE_AREAS:
                areas = tuple(_area(data, 14 + 8 * at) for at in range(unpack_from("<H", data, 12)[0]))
            elif kind == _RULE and areas:
                sheet.rules.append(_rule(book, data, areas))
            elif kind == _TABLE:
                sheet.painted.append(_area(data, 4))
            elif kind == _BACKGROUND:
                sheet.painted.append(WHOLE_SHEET)
                sheet.leave_unread("a background picture", is_small=True)
        read_drawings(book, sheet, records, pictures)
        yield sheet
    yield from book.chart_sheets()


def _add_margin(sheet: Sheet, written: str, *, is_header: bool) -> None:
    (sheet.headers if is_header else sheet.footers).extend(margin_texts(written, sheet.name))
    if "&G" in written.replace("&&", ""):
        sheet.leave_unread("a picture in its page header or footer", is_small=True)


def _add_other_margins(sheet: Sheet, data: bytes) -> None:
    """The header and footer of even pages, and then those of the first."""
    if any(data[12:28]):  # They are those of a custom view.
        return
    flags, *lengths = unpack_from("<5H", data, 28)
    position = 38
    for index, length in enumerate(lengths):
        if length:
            text, position = _string(data, position)
            if flags & (1 if index < 2 else 2):
                _add_margin(sheet, text, is_header=index % 2 == 0)


def _string(data: bytes, position: int) -> tuple[str, int]:
    text, end = unpack_unicode_update_pos(data, position)
    return text, end


def _area(data: bytes, position: int) -> Area:
    top, bottom, left, right = unpack_from("<4H", data, position)
    return Area(top, left, bottom, right)


def _rule(book: Book, data: bytes, areas: tuple[Area, ...]) -> ConditionalFormat:
    """The record ends in its formulas. Only the first of a range's rules that holds is applied."""
    kind, operator, first, second = unpack_from("<BBHH", data)
    origin = (min(area.top for area in areas), min(area.left for area in areas))
    tokens = data[len(data) - first - second :]
    formulas = [book.formula(each, *origin) for each in (tokens[:first], tokens[first:]) if each]
    formula = comparing(OPERATORS[operator - 1], formulas) if kind == 1 else next(iter(formulas), None)
    return ConditionalFormat(areas, _change(book, data[6:]), formula, origin, is_final=True)


def _change(book: Book, data: bytes) -> Style:
    """A `DXFN`: flags, and then a block for each of number format, font, alignment, border and fill."""
    flags, more_flags = unpack_from("<IH", data)
    has_format, has_font, has_alignment, has_border, has_fill = (flags >> bit & 1 for bit in range(25, 30))
    position, style = 6, Style()
    if has_format:
        position += unpack_from("<H", data, position)[0] if more_flags & 1 else 2
    if has_font:
        effects, colour, unchanged = unpack_from("<I8xi4xI", data, position + 68)
        style = Style(
            colour=None if colour in (-1, 0x7FFF) else book.colour(colour),
            is_struck=None if unchanged & 0x80 else bool(effects & 0x80),
        )
        position += 118
    if has_fill and not flags >> 18 & 1:
        (colours,) = unpack_from("<H", data, position + 8 * (has_alignment + has_border) + 2)
        style = style._replace(fill=book.colour(colours >> 7 & 0x7F))
    return style
