"""Opening a PDF as reading sees it, and writing one with some of its pages."""

import io
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Self

from pikepdf import Array, ObjectStreamMode, Pdf, PikepdfError, StreamDecodeLevel, explicit_conversion
from pypdfium2 import PdfDocument, raw

from assay.documents.bundles.pdf.annotations import FormWriter
from assay.documents.bundles.pdf.copying import Copier, ObjectPool
from assay.documents.bundles.pdf.layers import Layers, layer_properties
from assay.documents.document import UnreadableDocument
from assay.documents.formats.pdf.file import LOST_PAGE, has_stale_drawings, open_pdf
from assay.documents.pieces import File

# The last says whether text runs from right to left.
_OF_THE_CATALOG = ("/Lang", "/OutputIntents", "/ViewerPreferences")


class PdfPages:
    """Those that PDFium can load. Reading passes over any other, and says that it is damaged."""

    def __init__(self, file: File) -> None:
        with closing(open_pdf(file)) as viewed:
            sound = [index for index in range(len(viewed)) if _is_sound(viewed, index)]
            self._pdf = _opened(file, viewed, len(sound))
            if viewed.get_formtype() == raw.FORMTYPE_XFA_FULL or "/Collection" in self._pdf.Root:
                raise UnreadableDocument(
                    "The PDF is an XFA form or a portfolio. Print its contents to a PDF."
                )
            self._beside_lost = _beside_lost(viewed, sound)
        self.count = len(sound)
        self._pages = [page.obj for page in self._pdf.pages]
        self._layers = Layers(self._pdf)
        self._has_stale_drawings = has_stale_drawings(file)

    @classmethod
    def joined(cls, parts: Sequence[tuple[Self, range]]) -> File:
        # Or pikepdf would give each number as Python's own, and write it back with only six decimals.
        with explicit_conversion():
            return File(parts[0][0]._written(cls._with_pages(parts)))

    @classmethod
    def _with_pages(cls, parts: Sequence[tuple[Self, range]]) -> Pdf:
        made = Pdf.new()
        pool, form = ObjectPool(made), FormWriter(made)
        copiers = {source: Copier(pool, source._layers) for source, _ in parts}
        pages = []
        for source, indexes in parts:
            for index in indexes:
                original, copier = source._pages[index], copiers[source]
                page = copier.page(original)
                form.copy_annotations(source._pdf.Root.get("/AcroForm"), original, page, copier)
                page.Resources = copier.page_resources(original)
                page.Parent = made.Root.Pages
                pages.append(page)
        if pool.layers:
            layers = next(source._layers for source in copiers if source._layers.configurations)
            made.Root.OCProperties = layer_properties(pool.layers, layers)
        first = parts[0][0]
        for key, value in copiers[first].entries(first._pdf.Root, _OF_THE_CATALOG).items():
            made.Root[key] = value
        made.Root.Pages.Kids, made.Root.Pages.Count = Array(pages), len(pages)
        if any(not source._beside_lost.isdisjoint(indexes) for source, indexes in parts):
            made.docinfo[f"/{LOST_PAGE}"] = "A damaged page beside these was left out."
        return made

    def _written(self, made: Pdf) -> bytes:
        written = io.BytesIO()
        # Reading looks for a form's `/NeedAppearances` in the bytes, and must find it in both or neither.
        packing = ObjectStreamMode.disable if self._has_stale_drawings else ObjectStreamMode.generate
        made.save(
            written,
            min_version=self._pdf.pdf_version,
            object_stream_mode=packing,
            stream_decode_level=StreamDecodeLevel.none,
            fix_metadata_version=False,
            deterministic_id=True,
        )
        return written.getvalue()


def _is_sound(viewed: PdfDocument, index: int) -> bool:
    """This finds the page as loading does, and doesn't parse what it draws."""
    return bool(raw.FPDF_GetPageSizeByIndexF(viewed, index, raw.FS_SIZEF()))


def _beside_lost(viewed: PdfDocument, sound: list[int]) -> set[int]:
    """Positions among the sound pages. A damaged one may belong to the document on either side of it."""
    if viewed.get_metadata_value(LOST_PAGE):
        return set(range(len(sound)))
    lost = set(range(len(viewed))).difference(sound)
    return {position for position, index in enumerate(sound) if {index - 1, index + 1} & lost}


def _opened(file: File, viewed: PdfDocument, count: int) -> Pdf:
    """The two libraries mend a damaged file in different ways, so then PDFium writes out what it saw."""
    with suppress(PikepdfError):
        pdf = Pdf.open(io.BytesIO(file.content))
        # An object is parsed, and any damage found, only when it is first asked for.
        if len(pdf.pages) == count and len(pdf.objects) and not pdf.get_warnings():
            return pdf
    mended = io.BytesIO()
    viewed.save(mended, flags=raw.FPDF_REMOVE_SECURITY)
    pdf = Pdf.open(mended)
    if len(pdf.pages) != count:
        raise UnreadableDocument(
            "The PDF's list of pages is damaged, so it can't be cut. Print it to a new PDF."
        )
    return pdf
