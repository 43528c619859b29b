"""An XLS chart's texts, and whether its values are read with the cells. [MS-XLS] describes its records."""

from collections.abc import Callable, Sequence
from struct import unpack_from

from xlrd.biffh import unpack_unicode  # type: ignore[import-untyped]

from assay.documents.formats.office.blocks import Block, plain
from assay.documents.formats.office.sheets.grid import Sheet

_TEXT, _DERIVED, _SOURCE = 0x100D, 0x104A, 0x1051
CHART_RECORDS = (_TEXT, _DERIVED, _SOURCE)

# How a source's record starts, if it is that of a series' values.
_TYPED_IN, _FROM_CELLS = b"\1\1", b"\1\2"
# The tokens of a formula, less the bits that give their class.
_SEVERAL_RANGES, _CELL, _RANGE = 0x09, 0x1A, 0x1B


def chart_blocks(
    sheet: Sheet, records: Sequence[tuple[int, bytes]], is_shown: Callable[[int], bool]
) -> list[Block]:
    """Its titles, labels and names of series. The sheet is told of values that no shown sheet holds.

    `is_shown` takes the number by which a formula names a sheet.
    """
    sources = [data for kind, data in records if kind == _SOURCE]
    # A trend line or a set of error bars is saved as a series whose values are typed in.
    derived = sum(kind == _DERIVED for kind, _ in records)
    has_own = sum(data.startswith(_TYPED_IN) for data in sources) > derived
    named = (_sheet_in(data[8:]) for data in sources if data.startswith(_FROM_CELLS))
    if has_own or not all(is_shown(number) for number in named if number is not None):
        sheet.leave_unread("a chart of values that no shown sheet holds")
    return [plain(unpack_unicode(data, 2, lenlen=1)) for kind, data in records if kind == _TEXT]


def _sheet_in(formula: bytes) -> int | None:
    """That of its first range. None for a range that is given by its name."""
    if formula and formula[0] & 0x1F == _SEVERAL_RANGES:
        formula = formula[3:]
    return int(unpack_from("<H", formula, 1)[0]) if formula and formula[0] & 0x1F in (_CELL, _RANGE) else None
