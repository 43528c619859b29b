"""What was typed, chosen, ticked, stamped or struck out on top of a page.

Most annotations carry a drawing of themselves. Those are made part of the page, so that their text is judged
like any other. `entries` then adds what only a field's stored value tells.
"""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any

from pypdfium2 import PdfPage, raw

from assay.documents.formats.pdf.canvas import displayed
from assay.documents.formats.pdf.entries import Entry, Trust
from assay.documents.pieces import Rectangle

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
# A reader moves a note's icon aside to see what is under it.
_NOT_OF_THE_PAGE = (
    raw.FPDF_ANNOT_TEXT,
    raw.FPDF_ANNOT_POPUP,
    raw.FPDF_ANNOT_FILEATTACHMENT,
    raw.FPDF_ANNOT_SOUND,
    raw.FPDF_ANNOT_LINK,
)
_TEXT_HOLDERS = (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM)


@dataclass
class Annotations:
    entries: list[Entry] = field(default_factory=list)
    struck: list[Rectangle] = field(default_factory=list)
    """The areas that a viewer's tool for striking out text has marked."""
    lines: list[Rectangle] = field(default_factory=list)
    """The boxes of ruled lines, which PDFium draws only if they bring their own drawing."""
    count: int = 0
    """Of those that show."""


def read_annotations(page: PdfPage) -> Annotations:
    """Those that are no part of what the page says are switched off."""
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind in _NOT_OF_THE_PAGE or raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN:
                raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
            else:
                _add(annotation, kind, page, found)
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def flatten(page: PdfPage, index: int) -> None:
    """Make the annotations' drawings the page's last object.

    PDFium adds that only to the page as it is next loaded, which has lost any fonts that it inherited.
    So the object is taken from there.
    """
    page.render(scale=1 / max(page.get_size()), may_draw_forms=False)  # It makes any drawing that one lacks.
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) != raw.FLATTEN_SUCCESS:
        return
    flat = raw.FPDF_LoadPage(page.pdf, index)
    drawings = raw.FPDFPage_GetObject(flat, raw.FPDFPage_CountObjects(flat) - 1)
    if raw.FPDFPageObj_GetType(drawings) == raw.FPDF_PAGEOBJ_FORM and raw.FPDFPage_RemoveObject(
        flat, drawings
    ):
        raw.FPDFPage_InsertObject(page, drawings)
    raw.FPDF_ClosePage(flat)


def _add(annotation: Any, kind: int, page: PdfPage, found: Annotations) -> None:
    found.count += 1
    raw.FPDFAnnot_GetRect(annotation, rectangle := raw.FS_RECTF())
    bounds = displayed(page, (rectangle.left, rectangle.top, rectangle.right, rectangle.bottom))
    stored = None
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.struck += list(_marked_areas(annotation, page)) or [bounds]
    elif kind == raw.FPDF_ANNOT_LINE:
        found.lines.append(bounds)
    elif kind == raw.FPDF_ANNOT_FREETEXT:
        stored = _key(annotation, b"Contents"), Trust.DRAWING
    elif kind == raw.FPDF_ANNOT_WIDGET:
        stored = _entered(page.formenv, annotation) if page.formenv else _left_behind(annotation)
    width, height = page.get_size()
    is_on_page = max(bounds.left, 0) < min(bounds.right, width) and max(bounds.top, 0) < min(
        bounds.bottom, height
    )
    if stored and is_on_page:
        found.entries.append(Entry(*stored, bounds=bounds, is_drawn=_draws_text(annotation)))


def _draws_text(annotation: Any) -> bool:
    parts = (
        raw.FPDFAnnot_GetObject(annotation, index)
        for index in range(raw.FPDFAnnot_GetObjectCount(annotation))
    )
    return any(raw.FPDFPageObj_GetType(part) in _TEXT_HOLDERS for part in parts)


def _marked_areas(annotation: Any, page: PdfPage) -> Iterator[Rectangle]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield displayed(page, (min(across), min(up), max(across), max(up)))


def _entered(form: Any, widget: Any) -> tuple[str, Trust] | None:
    """What a field holds. None if only its drawing tells, as with a signature."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return _tick(raw.FPDFAnnot_IsChecked(form, widget))
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        # The value is a code for the sender's program, such as 620 for Portugal, unless it was typed in.
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = (option for option in options if raw.FPDFAnnot_IsOptionSelected(form, widget, option))
        labels = (_string(raw.FPDFAnnot_GetOptionLabel, form, widget, option) for option in chosen)
        return ", ".join(labels) or value, Trust.VALUE
    if kind == raw.FPDF_FORMFIELD_TEXTFIELD:
        if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
            return "", Trust.VALUE
        script = _string(
            raw.FPDFAnnot_GetFormAdditionalActionJavaScript, form, widget, raw.FPDF_ANNOT_AACTION_FORMAT
        )
        if "AFPercent_Format" in script:
            return _as_percent(value), Trust.VALUE
        return value, Trust.DRAWING if script else Trust.BOTH
    if kind == raw.FPDF_FORMFIELD_PUSHBUTTON:
        return "", Trust.VALUE
    return None if kind == raw.FPDF_FORMFIELD_SIGNATURE else _left_behind(widget)


def _left_behind(widget: Any) -> tuple[str, Trust]:
    """A field that is in no form, as one is once its page has been copied to another file."""
    if state := _key(widget, b"AS"):
        return _tick(state != "Off")
    return _key(widget, b"V"), Trust.DRAWING


def _tick(is_ticked: bool) -> tuple[str, Trust]:
    return "☒" if is_ticked else "☐", Trust.TICK


def _as_percent(share: str) -> str:
    try:
        return f"{Decimal(share).scaleb(2)}%"
    except InvalidOperation:
        return share


def _key(annotation: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _string(function: Callable[..., int], *arguments: Any) -> str:
    """PDFium gives a string's size when it has no buffer, and then fills one with UTF-16 and a final NUL."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
