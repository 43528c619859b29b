"""One page of a PDF: the text that is seen, what was filled in on top, and what OCR reads besides."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pypdfium2 import raw

from assay.documents.formats.pdf import ink
from assay.documents.formats.pdf.accents import with_accents_joined, with_marks_on_letters
from assay.documents.formats.pdf.annotations import Annotations, read_annotations
from assay.documents.formats.pdf.canvas import Canvas, Pixels
from assay.documents.formats.pdf.garbling import FontJudge
from assay.documents.formats.pdf.geometry import levelled, lie_in
from assay.documents.formats.pdf.glyphs import Glyphs
from assay.documents.formats.pdf.native import Floats, Integers
from assay.documents.formats.pdf.rules import Lines, lines_on, strike_out
from assay.documents.formats.pdf.runs import runs_of
from assay.documents.formats.pdf.visibility import look_at
from assay.documents.pieces import Piece, PrintedPage, Rectangle, TextRun, Unread
from assay.extras import how_to_install

_FEW_CHARACTERS = 100
_MARGIN = 0.1  # Of the page's height.


class PageReader:
    """Reads the pages of one file, which share their fonts and often their pictures."""

    def __init__(self, ocr_languages: str | None) -> None:
        self._ink = ink.InkReader(ocr_languages)
        self._fonts = FontJudge(self._ink)

    def read(self, canvas: Canvas) -> Iterator[Piece]:
        annotations = read_annotations(canvas)
        sight = look_at(canvas)
        garbling = self._fonts.judge(sight.glyphs, canvas)
        if garbling.is_suspected:
            yield Unread(
                f"Page {canvas.index + 1} may have a garbled text layer, and needs the `ocr` extra. "
                + how_to_install("ocr")
            )
        glyphs = sight.glyphs.take(~np.isin(sight.glyphs.objects, garbling.objects))
        glyphs = with_marks_on_letters(with_accents_joined(glyphs))
        layer = _text_layer(canvas, glyphs, annotations, sight.paper)
        yield from self._with_other_ink(layer, canvas, sight.paper, annotations, garbling.objects)

    def _with_other_ink(
        self, layer: PrintedPage, canvas: Canvas, paper: Pixels, annotations: Annotations, garbled: Integers
    ) -> Iterator[Piece]:
        known = [*annotations.known, *(mark.bounds for run in layer.runs for mark in run.marks)]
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
                added = ink.not_among(ink.unturned(piece).runs, known)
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


def _text_layer(canvas: Canvas, glyphs: Glyphs, annotations: Annotations, paper: Pixels) -> PrintedPage:
    lines = lines_on(canvas)
    strokes = Lines(lines.rules, np.vstack([lines.slashes, _boxes(annotations.drawn)]))
    strike_out(glyphs, strokes, _boxes(annotations.struck), canvas, paper)
    runs = runs_of(glyphs)
    angles = Counter(run.angle for run in runs)
    angle = max((0, 90, 180, 270), key=angles.__getitem__)
    return PrintedPage(
        index=canvas.index,
        width=canvas.width,
        height=canvas.height,
        runs=[*runs, *_entries(annotations, glyphs, angle)],
        rules=list(map(Rectangle._make, levelled(lines.rules, angle).tolist())),
    )


def _entries(annotations: Annotations, printed: Glyphs, angle: int) -> Iterator[TextRun]:
    """Those that the text layer doesn't already have, as it does once a form is flattened."""
    for entry in annotations.entries:
        inside = "".join(printed.texts[lie_in(printed.boxes, np.array(entry.marks[0].bounds))])
        if "".join(entry.text.split()) not in "".join(inside.split()):
            bounds = Rectangle(*levelled(_boxes([entry.bounds]), angle)[0].tolist())
            yield entry._replace(bounds=bounds, angle=angle)


def _boxes(rectangles: list[Rectangle]) -> Floats:
    return np.array(rectangles, np.float64).reshape(-1, 4)
