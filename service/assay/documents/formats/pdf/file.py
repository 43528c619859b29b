"""Opening a PDF, and going through its pages."""

from collections.abc import Iterator
from contextlib import closing

from PIL.Image import Image
from pypdfium2 import PdfDocument, PdfiumError, raw

from assay.documents.document import UnreadableDocument
from assay.documents.formats.pdf.canvas import Canvas
from assay.documents.formats.pdf.page import PageReader
from assay.documents.pieces import File, PageCount, Piece, Unread

_LONG_SIDE_PIXELS = 1800


def read_pdf(file: File) -> Iterator[Piece]:
    with closing(_open(file)) as document:
        yield PageCount(len(document))
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL or b"/Collection" in file.content:
            yield Unread("The PDF is an XFA form or a portfolio. Print its contents to a PDF.")
        reader = PageReader(file.ocr_languages)
        for index in range(len(document)):
            try:
                page = document[index]
            except PdfiumError:
                yield Unread(f"Page {index + 1} is damaged. Save or download the PDF again.")
                continue
            with closing(page):
                yield from reader.read(Canvas(page, index))


def draw_pdf(file: File, index: int) -> Image:
    with closing(_open(file)) as document:
        page = document[index]
        image: Image = page.render(scale=_LONG_SIDE_PIXELS / max(page.get_size())).to_pil()
        return image.convert("RGB")


def _open(file: File) -> PdfDocument:
    try:
        document = PdfDocument(file.content)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableDocument("The PDF is encrypted. Remove its password.") from error
        raise UnreadableDocument("The PDF is damaged or cut short. Save or download it again.") from error
    document.init_forms()
    return document
