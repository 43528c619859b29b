"""The number formats and the colours that Excel's files give by number only."""

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS

from assay.documents.formats.office.colours import BLACK, WHITE, Colour, colour_of

MOMENT = "yyyy-mm-dd h:mm:ss"

_THAI = {59: 1, 60: 2, 61: 3, 62: 4, 67: 9, 68: 10, 74: 17, 78: 45, 79: 46, 80: 45}
NUMBER_FORMATS = {
    **BUILTIN_FORMATS,
    # openpyxl has these two without their separators.
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
    # East Asian and Thai (ECMA-376, part 1, 18.8.30). Only which parts of a date they show matters here.
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 81), "yyyy-mm-dd"),
    **dict.fromkeys((34, 35, 52, 53, 55, 56, 77), MOMENT),  # A date in one language, a time in another.
    **dict.fromkeys((32, 75), "h:mm"),
    **dict.fromkeys((33, 76), "h:mm:ss"),
    **{thai: BUILTIN_FORMATS[usual] for thai, usual in _THAI.items()},
}

PALETTE: dict[int, Colour | None] = {
    **{index: colour_of(argb[2:]) for index, argb in enumerate(COLOR_INDEX[:64])},
    64: BLACK,  # The system's colours for text and for paper.
    65: WHITE,
}
