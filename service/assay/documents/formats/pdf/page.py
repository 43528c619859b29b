"""One page of a PDF: the text that is seen, what was filled in on top, and what OCR reads besides."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pypdfium2 import raw

from assay.documents.formats.pdf import ink
from assay.documents.formats.pdf.accents import with_accents_joined, with_marks_on_letters
from assay.documents.formats.pdf.annotations import Annotations
from assay.documents.formats.pdf.canvas import Canvas, Pixels
from assay.documents.formats.pdf.entries import with_entries
from assay.documents.formats.pdf.garbling import FontJudge
from assay.documents.formats.pdf.geometry import boxes_of, levelled, rectangles_of
from assay.documents.formats.pdf.glyphs import Glyphs
from assay.documents.formats.pdf.native import Integers
from assay.documents.formats.pdf.overprints import without_overprints
from assay.documents.formats.pdf.recognition import InkReader, not_among, unturned
from assay.documents.formats.pdf.rules import Lines, lines_on
from assay.documents.formats.pdf.runs import runs_of
from assay.documents.formats.pdf.strikes import strike_out
from assay.documents.formats.pdf.visibility import look_at
from assay.documents.pieces import Piece, PrintedPage, Rectangle, TextRun, Unread
from assay.extras import how_to_install

_FEW_CHARACTERS = 100
_MARGIN = 0.1  # Of the page's height.


class PageReader:
    """Reads the pages of one file, which share their fonts and often their pictures."""

    def __init__(self, ocr_languages: str | None, *, are_drawings_stale: bool) -> None:
        self._ink = InkReader(ocr_languages)
        self._fonts = FontJudge(self._ink)
        self._are_drawings_stale = are_drawings_stale

    def read(self, canvas: Canvas, annotations: Annotations) -> Iterator[Piece]:
        sight = look_at(canvas)
        glyphs, entries = with_entries(
            sight.glyphs,
            annotations.entries,
            canvas.first_annotation,
            are_drawings_stale=self._are_drawings_stale,
        )
        garbling = self._fonts.judge(glyphs, canvas)
        if garbling.is_suspected:
            yield Unread(
                f"Page {canvas.index + 1} may have a garbled text layer, and needs the `ocr` extra. "
                + how_to_install("ocr")
            )
        glyphs = without_overprints(glyphs.take(~np.isin(glyphs.objects, garbling.objects)))
        glyphs = with_marks_on_letters(with_accents_joined(glyphs))
        layer = _text_layer(canvas, glyphs, entries, annotations, sight.paper)
        yield from self._with_other_ink(layer, canvas, sight.paper, garbling.objects)

    def _with_other_ink(
        self, layer: PrintedPage, canvas: Canvas, paper: Pixels, garbled: Integers
    ) -> Iterator[Piece]:
        known = [mark.bounds for run in layer.runs for mark in run.marks]
        areas = ink.inked_areas(canvas, paper, known)
        areas += (canvas.around(box[None], ink.MARGIN) for box in canvas.boxes[garbled])
        canvas.show_only(garbled.tolist())
        if _is_a_scan(layer, canvas, areas):
            pieces = self._ink.read_page(canvas)
        else:
            pieces = self._read_areas(canvas, areas)
        for piece in pieces:
            if not isinstance(piece, PrintedPage):
                yield piece
            elif piece.turn and not layer.runs:
                layer = piece
            else:
                added = not_among(unturned(piece).runs, known)
                layer = replace(layer, runs=[*layer.runs, *added], is_scanned=True)
        yield layer

    def _read_areas(self, canvas: Canvas, areas: list[Rectangle]) -> Iterator[Piece]:
        for area in ink.gathered(areas, canvas):
            yield from self._ink.read_area(canvas, area, is_small=ink.is_small(area, canvas))


def _is_a_scan(layer: PrintedPage, canvas: Canvas, areas: list[Rectangle]) -> bool:
    """One that is too faint or fine for its ink to be noticed is read all the same."""
    # A scanner's stamp, a fax's line or a browser's header is in the margins.
    top, bottom = _MARGIN * canvas.height, (1 - _MARGIN) * canvas.height
    written = sum(
        len(mark.text) for run in layer.runs for mark in run.marks if top < mark.bounds.middle < bottom
    )
    if written > (_FEW_CHARACTERS if areas else 0):
        return False
    is_bare = not layer.runs and bool(areas)
    return is_bare or bool(canvas.are_page_sized(canvas.objects(raw.FPDF_PAGEOBJ_IMAGE)).any())


def _text_layer(
    canvas: Canvas, glyphs: Glyphs, entries: list[TextRun], annotations: Annotations, paper: Pixels
) -> PrintedPage:
    lines = lines_on(canvas)
    strokes = Lines(lines.rules, np.vstack([lines.slashes, boxes_of(annotations.lines)]))
    strike_out(glyphs, strokes, boxes_of(annotations.struck), canvas, paper)
    runs = runs_of(glyphs)
    angles = Counter(run.angle for run in runs)
    angle = max((0, 90, 180, 270), key=angles.__getitem__)
    places = rectangles_of(levelled(boxes_of([entry.bounds for entry in entries]), angle))
    runs += (entry._replace(bounds=place, angle=angle) for entry, place in zip(entries, places, strict=True))
    rules = rectangles_of(levelled(lines.rules, angle))
    return PrintedPage(index=canvas.index, width=canvas.width, height=canvas.height, runs=runs, rules=rules)
