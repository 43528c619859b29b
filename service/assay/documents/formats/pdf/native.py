"""The functions of PDFium that are called for every character or shape on a page.

pypdfium2's own bindings make a Python object of each pointer. These take and give plain addresses, and write
straight into arrays, which is several times quicker.
"""

from collections.abc import Callable, Sequence
from ctypes import CFUNCTYPE, c_char_p, c_int, c_size_t, c_uint, c_ulong, c_void_p, cast
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

Handle: TypeAlias = int
"""The address of one of PDFium's objects."""
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]


def handle_of(pointer: Any) -> Handle:
    return cast(pointer, c_void_p).value or 0


def _bound(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Every one of them takes a handle first."""
    return CFUNCTYPE(result, c_void_p, *arguments)(handle_of(function))


page_object = _bound(raw.FPDFPage_GetObject, c_void_p, c_int)
form_object = _bound(raw.FPDFFormObj_GetObject, c_void_p, c_int)
form_object_count = _bound(raw.FPDFFormObj_CountObjects, c_int)
object_type = _bound(raw.FPDFPageObj_GetType, c_int)
object_bounds = _bound(raw.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 4)
object_matrix = _bound(raw.FPDFPageObj_GetMatrix, c_int, c_void_p)
object_fill = _bound(raw.FPDFPageObj_GetFillColor, c_int, *[c_void_p] * 4)
set_active = _bound(raw.FPDFPageObj_SetIsActive, c_int, c_int)
text_font = _bound(raw.FPDFTextObj_GetFont, c_void_p)
text_mode = _bound(raw.FPDFTextObj_GetTextRenderMode, c_int)
text_size = _bound(raw.FPDFTextObj_GetFontSize, c_int, c_void_p)
mark_count = _bound(raw.FPDFPageObj_CountMarks, c_int)
mark = _bound(raw.FPDFPageObj_GetMark, c_void_p, c_ulong)
mark_value_type = _bound(raw.FPDFPageObjMark_GetParamValueType, c_int, c_char_p)
font_name = _bound(raw.FPDFFont_GetBaseFontName, c_size_t, c_void_p, c_size_t)
path_mode = _bound(raw.FPDFPath_GetDrawMode, c_int, c_void_p, c_void_p)
segment_count = _bound(raw.FPDFPath_CountSegments, c_int)
path_segment = _bound(raw.FPDFPath_GetPathSegment, c_void_p, c_int)
segment_type = _bound(raw.FPDFPathSegment_GetType, c_int)
segment_point = _bound(raw.FPDFPathSegment_GetPoint, c_int, c_void_p, c_void_p)
character_code = _bound(raw.FPDFText_GetUnicode, c_uint, c_int)
character_object = _bound(raw.FPDFText_GetTextObject, c_void_p, c_int)
character_box = _bound(raw.FPDFText_GetLooseCharBox, c_int, c_int, c_void_p)
character_ink = _bound(raw.FPDFText_GetCharBox, c_int, c_int, *[c_void_p] * 4)
character_is_unmapped = _bound(raw.FPDFText_HasUnicodeMapError, c_int, c_int)


def written_by(
    function: Callable[..., Any],
    items: Sequence[int],
    *,
    of: Handle | None = None,
    fields: int,
    kind: type[np.generic] = np.float32,
    is_struct: bool = False,
) -> Floats:
    """A row of `fields` numbers for each item, from a function that writes them through pointers.

    It is called with the handle `of` if there is one, then the item, then a pointer to each field. With
    `is_struct`, it takes one pointer to them all.
    """
    rows = np.zeros((len(items), fields), kind)
    start, step = rows.ctypes.data, rows.itemsize * fields
    pointers = [
        range(start + field * rows.itemsize, start + rows.nbytes, step)
        for field in range(1 if is_struct else fields)
    ]
    owner = [repeat(of)] if of else []
    list(map(function, *owner, items, *pointers))
    return np.nan_to_num(rows.astype(np.float64), posinf=0, neginf=0)
