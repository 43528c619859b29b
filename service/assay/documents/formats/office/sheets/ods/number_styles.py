"""An OpenDocument style for numbers, as one of Excel's formats."""

import re
from xml.etree.ElementTree import Element

from assay.documents.formats.office.figures.sections import GENERAL
from assay.documents.formats.office.markup import integer
from assay.documents.formats.office.opendocument.styles import Styles

LOCAL_CURRENCY = "¤"
"""Stands in a format for the currency of the computer that saved the file."""

_DATE_FIELDS = {
    "year": "yyyy",
    "day": "d",
    "day-of-week": "dddd",
    "hours": "h",
    "minutes": "mm",
    "seconds": "ss",
}
_MOST_DIGITS = 30


def number_format_of(name: str | None, styles: Styles) -> str | None:
    """A style names others for the values that meet a condition, and is itself for all the rest."""
    style = styles.find("number", name)
    if style is None:
        return None
    sections = []
    for each in style.findall("map")[:3]:
        if (other := styles.find("number", each.get("apply-style-name"))) is not None:
            condition = each.get("condition", "").removeprefix("value()").replace("!=", "<>")
            sections.append(f"[{condition}]{_section(other)}")
    if style.tag == "text-style" and "@" not in _section(style):
        sections += [""] * (3 - len(sections))  # Without an `@`, only the fourth section is for text.
    return ";".join([*sections, _section(style)])


def _section(style: Element) -> str:
    code = "".join(_part(each, style) for each in style)
    if style.get("truncate-on-overflow") == "false":
        code = re.sub(r"^((?:\\.)*)(h|mm|ss)", r"\1[\2]", code)
    if language := style.get("language"):
        code = f"[$-{language}]{code}" if style.tag == "date-style" else code
    is_white = style.find("text-properties[@color='#ffffff']") is not None
    return f"[White]{code}" if is_white else code


def _part(part: Element, style: Element) -> str:
    match part.tag:
        case "number":
            return _digits(part)
        case "scientific-number" | "fraction":
            return GENERAL
        case "currency-symbol":
            return f"[${part.text or LOCAL_CURRENCY}]"
        case "text":
            is_percentage = style.tag == "percentage-style"
            return "".join(each if is_percentage and each == "%" else f"\\{each}" for each in part.text or "")
        case "text-content":
            return "@"
        case "month":
            return "mmmm" if part.get("textual") == "true" else "m"
        case name:
            return _DATE_FIELDS.get(name, "")


def _digits(number: Element) -> str:
    def count(name: str, default: int) -> int:
        return min(integer(number.get(name), default), _MOST_DIGITS)

    if number.get("decimal-places") is None:
        return GENERAL if count("min-integer-digits", 1) <= 1 else "0" * count("min-integer-digits", 1)
    places = count("decimal-places", 0)
    decimals = ("0" * count("min-decimal-places", places)).ljust(places, "#")
    whole = ["0"] * count("min-integer-digits", 0) or ["#"]
    for text in number.iterfind("embedded-text"):  # Its position counts digits from the right.
        if 0 < (position := int(text.get("position", 0))) <= len(whole):
            whole[-position] = "".join(f"\\{each}" for each in text.text or "") + whole[-position]
    return "".join(whole) + (f".{decimals}" if decimals else "")
