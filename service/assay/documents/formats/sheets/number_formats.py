"""Excel's number formats, such as `#,##0.00;[Red]-#,##0.00;"-";@`, and which section a value falls under."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS

from assay.documents.document import UnreadableDocument

GENERAL = "General"
MOMENT = "yyyy-mm-dd h:mm:ss"

_THAI = {59: 1, 60: 2, 61: 3, 62: 4, 67: 9, 68: 10, 74: 17, 78: 45, 79: 46, 80: 45}
BUILT_IN = {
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
"""The formats that a file gives by number only."""

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}

LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\[\]]*+)[^\[\]]*+\]|([$€£¥₹])|\[[^\[\]]*+\]|[_*].')
"""Whatever is no placeholder. Its groups hold the text that it shows, if any."""

_LONGEST = 1_000  # Excel allows 255.
_SECTION = re.compile(r';((?:"[^"]*"|[\\_*].|[^;])*+)')
_CONDITION = re.compile(rf"\[({'|'.join(COMPARISONS)}) *(-?\d+(?:\.\d*)?)\]")
_COLOUR_NAMES = ("black", "white", "red", "green", "blue", "yellow", "magenta", "cyan")
_COLOUR = re.compile(rf"\[(?:({'|'.join(_COLOUR_NAMES)})|color ?([0-5]?\d))\]", re.IGNORECASE)


class Section(NamedTuple):
    code: str
    """Without its colour and its condition."""
    colour: str | None = None
    condition: tuple[str, Decimal] | None = None


def section_for(number: Decimal, number_format: str) -> Section:
    sections, _ = _parsed(number_format)
    # Unless they say otherwise, two are for "from zero" and "below", and three for "above", "below" and zero.
    usual = (">" if len(sections) > 2 else ">=", "<")
    for section, sign in zip(sections[:-1], usual, strict=False):
        comparison, bound = section.condition or (sign, 0)
        if COMPARISONS[comparison](number, bound):
            return section
    return sections[-1]


def first_section(number_format: str) -> Section:
    return _parsed(number_format)[0][0]


def text_section(number_format: str) -> Section:
    return _parsed(number_format)[1]


def literals(code: str) -> str:
    return "".join(map("".join, LITERAL.findall(code)))


@lru_cache(maxsize=1024)
def _parsed(number_format: str) -> tuple[list[Section], Section]:
    """The sections for numbers, and the one for text."""
    if len(number_format) > _LONGEST:
        raise UnreadableDocument(
            f"A number format has over {_LONGEST:,} characters, so the workbook is damaged. "
            "Open it in Excel and save it."
        )
    sections = [_section(code) for code in _SECTION.findall(f";{number_format or GENERAL}")[:4]]
    has_text = len(sections) == 4 or "@" in LITERAL.sub("", sections[-1].code)
    text = sections.pop() if has_text else Section("@")
    return sections or [Section(GENERAL)], text


def _section(code: str) -> Section:
    colour = None
    if named := _COLOUR.search(code):
        index = _COLOUR_NAMES.index(named[1].lower()) if named[1] else int(named[2]) + 7
        colour = COLOR_INDEX[index % len(COLOR_INDEX)][-6:]
    condition = _CONDITION.search(code)
    bare = _CONDITION.sub("", _COLOUR.sub("", code))
    return Section(bare, colour, (condition[1], Decimal(condition[2])) if condition else None)
