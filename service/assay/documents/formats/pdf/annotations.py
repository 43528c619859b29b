"""What was typed, chosen, ticked or struck out on top of a page."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any

from pypdfium2 import raw

from assay.documents.formats.pdf.canvas import Canvas
from assay.documents.pieces import Mark, Rectangle, TextRun

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_ICONS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_SOUND)
_PASSWORD = raw.FPDF_FORMFLAG_TEXT_PASSWORD
_TALLEST_LINE = 16  # Points. A taller box holds several lines, or one with room around it.


@dataclass
class Annotations:
    entries: list[TextRun] = field(default_factory=list)
    struck: list[Rectangle] = field(default_factory=list)
    """The areas that a viewer's tool for striking out text has marked."""
    drawn: list[Rectangle] = field(default_factory=list)
    """The boxes of lines that were drawn with a ruler or by hand."""
    known: list[Rectangle] = field(default_factory=list)
    """Areas whose ink the entries account for."""


def read_annotations(canvas: Canvas) -> Annotations:
    """The icons of notes are switched off, since a reader moves one aside to see what is under it."""
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(canvas.page)):
        if annotation := raw.FPDFPage_GetAnnot(canvas.page, index):
            if not raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN:
                _add(annotation, canvas, found)
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add(annotation: Any, canvas: Canvas, found: Annotations) -> None:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_LINK:
        return
    raw.FPDFAnnot_GetRect(annotation, rectangle := raw.FS_RECTF())
    bounds = canvas.displayed((rectangle.left, rectangle.top, rectangle.right, rectangle.bottom))
    written = None
    if kind in _ICONS:
        raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    elif kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.struck += list(_marked_areas(annotation, canvas)) or [bounds]
    elif kind in (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_INK):
        found.drawn.append(bounds)
    elif kind == raw.FPDF_ANNOT_FREETEXT:
        written = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents") or None
    elif kind == raw.FPDF_ANNOT_WIDGET and canvas.page.formenv:
        written = _entered(canvas.page.formenv, annotation)
    if written is None or not _is_on(canvas, bounds):
        return
    found.known.append(bounds)
    if text := " ".join(written.split()):
        found.entries.append(TextRun(text, _first_line(bounds, written), [Mark(text, bounds)], is_loose=True))


def _marked_areas(annotation: Any, canvas: Canvas) -> Iterator[Rectangle]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield canvas.displayed((min(across), min(up), max(across), max(up)))


def _entered(form: Any, widget: Any) -> str | None:
    """What a field shows. None if only its drawing tells, as with a signature."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return "☒" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        # The value is a code for the sender's program, such as 620 for Portugal, unless it was typed in.
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = (option for option in options if raw.FPDFAnnot_IsOptionSelected(form, widget, option))
        return (
            ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, each) for each in chosen) or value
        )
    if kind == raw.FPDF_FORMFIELD_TEXTFIELD:
        if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD:
            return ""
        script = _string(
            raw.FPDFAnnot_GetFormAdditionalActionJavaScript, form, widget, raw.FPDF_ANNOT_AACTION_FORMAT
        )
        return _as_percent(value) if "AFPercent_Format" in script else value
    return "" if kind == raw.FPDF_FORMFIELD_PUSHBUTTON else None


def _as_percent(share: str) -> str:
    try:
        return f"{Decimal(share).scaleb(2)}%"
    except InvalidOperation:
        return share


def _is_on(canvas: Canvas, bounds: Rectangle) -> bool:
    has_room = bounds.right > bounds.left and bounds.height > 0
    return (
        has_room
        and bounds.right > 0 < bounds.bottom
        and bounds.left < canvas.width
        and bounds.top < canvas.height
    )


def _first_line(bounds: Rectangle, written: str) -> Rectangle:
    """Where the entry stands among the page's lines."""
    if bounds.height <= 2 * _TALLEST_LINE and len(written.splitlines()) == 1:
        return bounds
    return bounds._replace(bottom=min(bounds.bottom, bounds.top + _TALLEST_LINE))


def _string(function: Callable[..., int], *arguments: Any) -> str:
    """PDFium gives a string's size when it has no buffer, and then fills one with UTF-16 and a final NUL."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
