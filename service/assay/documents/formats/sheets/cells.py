"""What a cell shows, given its value and its style. Every format's cells come through here."""

import re
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

from assay.documents.formats.sheets.dates import is_date, shown_date
from assay.documents.formats.sheets.number_formats import (
    GENERAL,
    LITERAL,
    first_section,
    literals,
    section_for,
    text_section,
)
from assay.documents.formats.sheets.numbers import shown_number, shows_digits
from assay.documents.pieces import struck_out

WHITE, BLACK = "FFFFFF", "000000"
UNKNOWN = "unknown"
"""In place of a colour that isn't one, or that the file doesn't give: a gradient, a pattern or a picture."""

# Of 255, in each of red, green and blue. Excel's palest grey, F2F2F2, is 13 from white and can't be read on
# it. The next, D9D9D9, is 38 from white, and can.
_LEAST_CONTRAST = 16
_RGB = re.compile(r"[0-9A-Fa-f]{6}")
_TEXT_PART = re.compile(rf"@|{LITERAL.pattern}|( )")


class Style(NamedTuple):
    """What is `None` is left to the style beneath."""

    number_format: str | None = None
    colour: str | None = None
    fill: str | None = None
    is_struck: bool | None = None
    is_raised: bool | None = None

    def over(self, beneath: "Style") -> "Style":
        return _combined(self, beneath)

    @property
    def is_invisible(self) -> bool:
        return _look_alike(self.colour or BLACK, self.fill or WHITE)


PLAIN = Style()


class Run(NamedTuple):
    """Part of a text, with what its style changes of the cell's or the shape's."""

    text: str
    style: Style = PLAIN


class Missing(Enum):
    RESULT = "A formula that was never worked out."


Value: TypeAlias = Decimal | bool | str | tuple[Run, ...] | Missing


class Cell(NamedTuple):
    value: Value
    style: Style = PLAIN


def shown(cell: Cell, epoch: datetime) -> str:
    """Empty if nothing of it can be seen. `epoch` is the day from which the workbook counts dates."""
    value, style = cell
    number_format = style.number_format or GENERAL
    if isinstance(value, Missing):
        return ""
    if isinstance(value, Decimal) and not value.is_finite():
        value = "#NUM!"
    if isinstance(value, Decimal):
        section = section_for(value, number_format)
        runs = [Run(_figure(value, section.code, number_format, epoch))]
    else:
        section = text_section(number_format)
        runs = _in_format(runs_of(value), section.code)
    return shown_runs(runs, Style(colour=section.colour).over(style) if section.colour else style)


def runs_of(value: bool | str | tuple[Run, ...]) -> tuple[Run, ...]:
    if isinstance(value, tuple):
        return value
    return (Run(str(value).upper() if isinstance(value, bool) else value),)


def shown_runs(runs: Iterable[Run], beneath: Style = PLAIN) -> str:
    parts = []
    for text, own in runs:
        style = own.over(beneath)
        if style.is_invisible:
            text = " "  # It takes up room, so its neighbours don't join.
        elif style.is_raised and text.strip().isdigit():
            text = f"^{text.lstrip()}"
        parts.append((bool(style.is_struck), text))
    written = []
    for is_struck, group in groupby(parts, key=lambda part: part[0]):
        text = "".join(text for _, text in group)
        written.append("\n".join(map(struck_out, text.split("\n"))) if is_struck else text)
    return "".join(written).strip()


def _figure(number: Decimal, code: str, number_format: str, epoch: datetime) -> str:
    if is_date(code):
        return shown_date(number, code, epoch)
    if not number and literals(code).strip(" $€£¥₹").endswith(("-", "–", "—")):  # An accountant's zero.
        code = first_section(number_format).code
    if shows_digits(code):
        return shown_number(number, code)
    # The same words for every number, as under `"Yes";;"No"`, or nothing at all.
    return LITERAL.sub(lambda literal: "".join(literal.groups("")), code)


def _in_format(runs: tuple[Run, ...], code: str) -> list[Run]:
    """Text under a format such as `"No. "@`. Without an `@`, the text itself isn't shown."""
    if code == "@" or code.lower() == "general":
        return list(runs)
    if not any(run.text for run in runs):
        return []
    formatted: list[Run] = []
    for part in _TEXT_PART.finditer(code):
        if part[0] == "@":
            formatted += runs
            runs = ()
        else:
            formatted.append(Run("".join(part.groups(""))))
    return formatted


@lru_cache(maxsize=4096)
def _combined(above: Style, beneath: Style) -> Style:
    return Style._make(below if own is None else own for own, below in zip(above, beneath, strict=True))


@lru_cache(maxsize=1024)
def _look_alike(colour: str, other: str) -> bool:
    if not (_RGB.fullmatch(colour) and _RGB.fullmatch(other)):
        return False
    channels = zip(bytes.fromhex(colour), bytes.fromhex(other), strict=True)
    return all(abs(one - two) < _LEAST_CONTRAST for one, two in channels)
