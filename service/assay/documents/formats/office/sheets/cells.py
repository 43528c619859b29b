"""What a cell shows, given its value and its style. Every format's cells come through here."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from openpyxl.utils.datetime import from_ISO8601, to_excel

from assay.documents.formats.office.colours import BLACK, VARIED, WHITE, Paint
from assay.documents.formats.office.figures import shown_figure
from assay.documents.formats.office.figures.numbers import number_of
from assay.documents.formats.office.figures.sections import GENERAL, LITERAL, section_for, text_section
from assay.documents.formats.office.runs import HYPHENS, Look, StyledText, shown_text
from assay.documents.formats.office.sheets.built_in import PALETTE

_TEXT_PART = re.compile(rf"@|{LITERAL.pattern}|( )")


class Style(NamedTuple):
    """What is `None` is left to the style beneath."""

    number_format: str | None = None
    colour: Paint | None = None
    fill: Paint | None = None
    is_struck: bool | None = None
    is_raised: bool | None = None
    is_blank: bool | None = None
    """Whether it is too small to read."""

    def over(self, beneath: "Style") -> "Style":
        return _combined(self, beneath)

    @property
    def is_invisible(self) -> bool:
        return self.is_blank or _look_of(self).is_lost_on(WHITE)


PLAIN = Style()


class Span(NamedTuple):
    """Part of a text, with what its style changes of the cell's or the shape's."""

    text: str
    style: Style = PLAIN


class Missing(Enum):
    RESULT = "A formula that was never worked out."


Value: TypeAlias = Decimal | bool | str | tuple[Span, ...] | Missing


class Cell(NamedTuple):
    value: Value
    style: Style = PLAIN


def serial_of(iso: str) -> Decimal:
    """A date or time in ISO 8601, as days since `USUAL_EPOCH`."""
    return number_of(to_excel(from_ISO8601(iso)))  # type: ignore[no-untyped-call]


def shown(cell: Cell, epoch: date) -> str:
    """Empty if nothing of it can be seen. `epoch` is the day from which the workbook counts dates."""
    value, style = cell
    number_format = style.number_format or GENERAL
    if isinstance(value, Missing):
        return ""
    if isinstance(value, Decimal) and not value.is_finite():
        value = "#NUM!"
    if isinstance(value, Decimal):
        section = section_for(value, number_format)
        spans = [Span(shown_figure(value, number_format, epoch))]
    else:
        section = text_section(number_format)
        spans = _in_format(spans_of(value), section.code)
    if section.colour is not None:
        style = style._replace(colour=PALETTE.get(section.colour) or VARIED)
    return shown_spans(spans, style)


def spans_of(value: bool | str | tuple[Span, ...]) -> tuple[Span, ...]:
    if isinstance(value, tuple):
        return value
    return (Span(str(value).upper() if isinstance(value, bool) else value),)


def shown_spans(spans: Sequence[Span], beneath: Style = PLAIN) -> str:
    if len(spans) == 1 and spans[0].style is PLAIN and _is_ordinary(beneath):  # As nearly every cell is.
        return spans[0].text.translate(HYPHENS).strip()
    return shown_text([StyledText(text, _look_of(own.over(beneath))) for text, own in spans], WHITE).strip()


def _in_format(spans: tuple[Span, ...], code: str) -> list[Span]:
    """Text under a format such as `"No. "@`. Without an `@`, the text itself isn't shown."""
    if code == "@" or code.lower() == "general":
        return list(spans)
    if not any(span.text for span in spans):
        return []
    formatted: list[Span] = []
    for part in _TEXT_PART.finditer(code):
        if part[0] == "@":
            formatted += spans
            spans = ()
        else:
            formatted.append(Span("".join(part.groups(""))))
    return formatted


@lru_cache(maxsize=4096)
def _combined(above: Style, beneath: Style) -> Style:
    return Style._make(below if own is None else own for own, below in zip(above, beneath, strict=True))


@lru_cache(maxsize=4096)
def _is_ordinary(style: Style) -> bool:
    return not (style.is_invisible or style.is_struck or style.is_raised)


@lru_cache(maxsize=4096)
def _look_of(style: Style) -> Look:
    return Look(
        colour=style.colour or BLACK,
        highlight=style.fill,
        is_blank=bool(style.is_blank),
        is_struck=bool(style.is_struck),
        is_superscript=bool(style.is_raised),
    )
