"""Opening a PDF, and going through its pages."""

import re
from collections.abc import Iterator
from contextlib import closing

from PIL.Image import Image
from pypdfium2 import PdfDocument, PdfiumError, raw

from assay.documents.document import UnreadableDocument
from assay.documents.formats.pdf.annotations import Annotations, flatten, read_annotations
from assay.documents.formats.pdf.canvas import Canvas
from assay.documents.formats.pdf.page import PageReader
from assay.documents.pieces import File, PageCount, Piece, Unread

LOST_PAGE = "AssayLostPage"
"""A key in the metadata of a file that was cut from a bundle, next to a page that couldn't be loaded."""

_LONG_SIDE_PIXELS = 1800
_STALE = re.compile(rb"/NeedAppearances\s+true")  # PDFium has no function that tells.


def read_pdf(file: File) -> Iterator[Piece]:
    with closing(open_pdf(file)) as document:
        yield PageCount(len(document))
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL or b"/Collection" in file.content:
            yield Unread(
                "The PDF is an XFA form or a portfolio. Print its contents to a PDF.", is_of_whole_file=True
            )
        if document.get_metadata_value(LOST_PAGE):
            yield Unread(
                "The file that these pages were cut from had a damaged page beside them. Send it again.",
                is_of_whole_file=True,
            )
        reader = PageReader(file.ocr_languages, are_drawings_stale=has_stale_drawings(file))
        for index in range(len(document)):
            try:
                canvas, annotations = _load(document, index)
            except PdfiumError:
                yield Unread(
                    f"Page {index + 1} is damaged. Save or download the PDF again.", is_of_whole_file=True
                )
                continue
            with closing(canvas.page):
                yield from reader.read(canvas, annotations)


def has_stale_drawings(file: File) -> bool:
    """Whether its form says that its fields may not be drawn with the values that they hold."""
    return bool(_STALE.search(file.content))


def _load(document: PdfDocument, index: int) -> tuple[Canvas, Annotations]:
    page = document[index]
    own_count = raw.FPDFPage_CountObjects(page)
    annotations = read_annotations(page)
    if annotations.count:
        flatten(page, index)
    return Canvas(page, index, own_count), annotations


def draw_pdf(file: File, index: int, longest_side: int | None = None) -> Image:
    with closing(open_pdf(file)) as document:
        page = document[index]
        scale = (longest_side or _LONG_SIDE_PIXELS) / max(page.get_size())
        image: Image = page.render(scale=scale).to_pil()
        return image.convert("RGB")


def open_pdf(file: File) -> PdfDocument:
    try:
        document = PdfDocument(file.content)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableDocument("The PDF is encrypted. Remove its password.") from error
        raise UnreadableDocument("The PDF is damaged or cut short. Save or download it again.") from error
    document.init_forms()
    return document
