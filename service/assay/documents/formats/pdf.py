"""PDF files. Each page is read from its text layer, or by OCR where that is missing or garbled."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from liteparse import LiteParse
from liteparse.types import PageComplexityStats, ParsedPage, ParseError, TextItem

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File, Mark, PageCount, Piece, PrintedPage, Rectangle, TextRun, Unread
from assay.extras import has_extra, how_to_install

if TYPE_CHECKING:
    from PIL.Image import Image

_XFA_ONLY = 2  # PDFium's FORMTYPE_XFA_FULL.
_LARGE_PICTURE = 0.25  # Of the page's area.
_MARGIN = 0.1
_FEW_CHARACTERS = 100
_LOGO_OUTLINES = 40  # More are taken for text that was saved as curves.
_LONG_SIDE_PIXELS = 1800


def read_pdf(file: File) -> Iterator[Piece]:
    parser = _parser(
        emit_word_boxes=True,
        include_complexity=True,
        extract_form_fields=True,
        extract_annotations=True,
        extract_vector_graphics=True,
    )
    try:
        for batch in parser.parse_batches(_from_header(file)):
            if batch.start_page == 1:
                yield PageCount(batch.total_pages)
                if batch.result.form_type == _XFA_ONLY or b"/Collection" in file.content:
                    yield Unread("The PDF is an XFA form or a portfolio. Print its contents to a PDF.")
            for page in batch.result.pages:
                yield from _read_page(file, page)
    except ParseError as error:
        if "password" in str(error).lower():
            raise UnreadableDocument("The PDF is encrypted. Remove its password.") from error
        raise UnreadableDocument("The PDF is damaged or cut short. Save or download it again.") from error


def draw_pdf(file: File, index: int) -> "Image":
    from PIL import Image

    page = _parser(target_pages=str(index + 1)).parse(_from_header(file)).pages[0]
    dpi = 72 * _LONG_SIDE_PIXELS / max(page.width, page.height)
    parser = _parser(target_pages=str(index + 1), extract_screenshots=True, render_form_fields=True, dpi=dpi)
    return Image.open(io.BytesIO(parser.parse(_from_header(file)).screenshots[0].image_bytes)).convert("RGB")


def _parser(**options: Any) -> LiteParse:
    # Left to itself, liteparse drops small print, and every page after the thousandth.
    return LiteParse(ocr_enabled=False, quiet=True, preserve_very_small_text=True, max_pages=2**31, **options)


def _from_header(file: File) -> bytes:
    """liteparse hands whatever doesn't start as a PDF to other programs, to be converted."""
    return file.content[file.content.index(b"%PDF-") :]


def _read_page(file: File, page: ParsedPage) -> Iterator[Piece]:
    assert page.complexity is not None
    runs = [_run(item) for item in page.text_items if item.text.strip()]
    runs += list(_filled_in(page, runs))
    layer = PrintedPage(index=page.page_num - 1, width=page.width, height=page.height, runs=runs)
    if not (page.complexity.is_garbled or _may_hide_text(page, page.complexity)):
        yield layer
    elif has_extra("ocr"):
        from assay.documents.formats.ocr import recognise

        for piece in recognise(draw_pdf(file, layer.index), layer.index, page.width):
            if isinstance(piece, PrintedPage) and not (piece.turn or page.complexity.is_garbled):
                piece = _merged(layer, piece)
            yield piece
    else:
        what = "has a garbled text layer" if page.complexity.is_garbled else "is a scan, or holds a picture"
        yield Unread(f"Page {page.page_num} {what}, and needs the `ocr` extra. {how_to_install('ocr')}")
        yield layer


def _may_hide_text(page: ParsedPage, signs: PageComplexityStats) -> bool:
    """liteparse's own verdict is no use here: it asks for OCR of any page with a logo or much white space."""
    shapes = page.vector_graphics.shapes if page.vector_graphics else []
    outlines = sum(shape.fill and shape.has_curve for shape in shapes)
    if not page.text.strip():
        return bool(signs.full_page_image or signs.image_block_count or outlines)
    # A scanner's stamp, a fax line or a browser's header is in the margins.
    body = Rectangle(
        *(size * share for share in (_MARGIN, 1 - _MARGIN) for size in (page.width, page.height))
    )
    is_bare = (
        sum(len(item.text) for item in page.text_items if _holds(body, _rectangle(item))) < _FEW_CHARACTERS
    )
    return signs.image_coverage > _LARGE_PICTURE or (
        is_bare and (signs.full_page_image or outlines > _LOGO_OUTLINES)
    )


def _merged(layer: PrintedPage, scan: PrintedPage) -> PrintedPage:
    """The text layer is exact, so OCR adds only what lies outside it."""
    printed = [mark.bounds for run in layer.runs for mark in run.marks]

    def is_new(run: TextRun) -> bool:
        known = sum(any(_holds(mark.bounds, bounds) for bounds in printed) for mark in run.marks)
        return 2 * known <= len(run.marks)

    return replace(scan, runs=[*layer.runs, *filter(is_new, scan.runs)])


def _run(item: TextItem) -> TextRun:
    bounds, angle = _rectangle(item), round(item.rotation / 5) * 5 % 360
    marks = [Mark(word.text, _rectangle(word)) for word in item.words if word.text]
    text = " ".join(item.text.split())
    return TextRun(text, _levelled(bounds, angle), marks or [Mark(text, bounds)], angle)


def _levelled(bounds: Rectangle, angle: int) -> Rectangle:
    for _ in range(round(angle / 90)):
        bounds = Rectangle(bounds.top, -bounds.right, bounds.bottom, -bounds.left)
    return bounds


def _filled_in(page: ParsedPage, printed: list[TextRun]) -> Iterator[TextRun]:
    """What was typed or ticked on top of the page, where the text layer doesn't already have it."""
    entries = [(note.contents, note.rect) for note in page.annotations or () if note.subtype == "freetext"]
    for field in page.form_fields or ():
        tick = "☒" if field.checked else "☐"
        entries.append((tick if field.type in ("checkbox", "radio") else field.value, field.rect))
    for written, rectangle in entries:
        if rectangle and (text := " ".join((written or "").split())):
            bounds = _rectangle(rectangle)
            inside = (run.text for run in printed if _holds(bounds, run.bounds))
            if "".join(text.split()) not in "".join("".join(inside).split()):
                yield TextRun(text, bounds, [Mark(text, bounds)])


def _holds(outer: Rectangle, inner: Rectangle) -> bool:
    return outer.overlap(inner) > 0 and outer.top <= inner.middle <= outer.bottom


def _rectangle(shape: Any) -> Rectangle:
    return Rectangle(shape.x, shape.y, shape.x + shape.width, shape.y + shape.height)
