"""Excel's number formats, such as `#,##0.00;[Red]-#,##0.00;"-";@`, and which section a value falls under."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from assay.documents.document import UnreadableDocument

GENERAL = "General"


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
    colour: int | None = None
    """Its place in Excel's palette."""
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
        colour = _COLOUR_NAMES.index(named[1].lower()) if named[1] else int(named[2]) + 7
    condition = _CONDITION.search(code)
    bare = _CONDITION.sub("", _COLOUR.sub("", code))
    return Section(bare, colour, (condition[1], Decimal(condition[2])) if condition else None)
