"""An OpenDocument spreadsheet's styles and text. A number's style becomes one of Excel's formats."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from assay.documents.formats.sheets.anchors import PIXEL
from assay.documents.formats.sheets.cells import PLAIN, UNKNOWN, Run, Style
from assay.documents.formats.sheets.number_formats import GENERAL

_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
DRAW, FO, FORM = f"{{{_OASIS}:drawing:1.0}}", f"{{{_OASIS}:xsl-fo-compatible:1.0}}", f"{{{_OASIS}:form:1.0}}"
NUMBER, OFFICE, STYLE = f"{{{_OASIS}:datastyle:1.0}}", f"{{{_OASIS}:office:1.0}}", f"{{{_OASIS}:style:1.0}}"
SVG, TABLE, TEXT = f"{{{_OASIS}:svg-compatible:1.0}}", f"{{{_OASIS}:table:1.0}}", f"{{{_OASIS}:text:1.0}}"

LOCAL_CURRENCY = "¤"
"""Stands in a format for the currency of the computer that saved the file."""

_PIXELS = {"in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16, "px": 1}
_LENGTH = re.compile(rf"(-?\d*\.?\d+)({'|'.join(_PIXELS)})")
_DATE_FIELDS = {
    "year": "yyyy",
    "day": "d",
    "day-of-week": "dddd",
    "hours": "h",
    "minutes": "mm",
    "seconds": "ss",
}
_SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": " ", f"{TEXT}line-break": "\n"}
_FIELDS = frozenset(
    f"{TEXT}{name}" for name in ("page-number", "page-count", "date", "time", "file-name", "title")
)
_LINES = (f"{STYLE}text-line-through-style", f"{STYLE}text-line-through-type")
_DEEPEST = 20
_MOST_DIGITS = 30


class Styles:
    def __init__(self) -> None:
        self._styles: dict[tuple[str, str], Any] = {}
        self._numbers: dict[str, Any] = {}
        self.of = cache(self._style)
        """The style of that family and name."""
        self.properties = cache(self._properties)
        """What a style sets or inherits, by the attribute's full name."""

    def add(self, container: Any) -> None:
        """A later style takes the place of an earlier one of its name."""
        for each in container.iterchildren(f"{STYLE}style"):
            for name in filter(None, (each.get(f"{STYLE}display-name"), each.get(f"{STYLE}name"))):
                self._styles[each.get(f"{STYLE}family"), name] = each
        self._numbers |= {each.get(f"{STYLE}name"): each for each in container.iterchildren(f"{NUMBER}*")}
        self.of.cache_clear()
        self.properties.cache_clear()

    def change(self, name: str) -> Style:
        """What a conditional format changes. Every style descends from `Default`, which changes nothing."""
        own, default = self.of("table-cell", name), self.of("table-cell", "Default")
        return Style._make(None if mine == usual else mine for mine, usual in zip(own, default, strict=True))

    def conditions(self, name: str) -> list[Any]:
        """The conditional formats that a cell's style holds."""
        style = self._styles.get(("table-cell", name))
        return [] if style is None else list(style.iterchildren(f"{STYLE}map"))

    def runs(self, paragraphs: list[Any], sheet_name: str = "") -> tuple[Run, ...]:
        runs: list[Run] = []
        for paragraph in paragraphs:
            style = self.of("paragraph", paragraph.get(f"{TEXT}style-name"))._replace(fill=None)
            runs += [Run("\n"), *self._runs(paragraph, style, sheet_name)]
        return tuple(run for run in runs[1:] if run.text)

    def _runs(self, element: Any, beneath: Style, sheet_name: str) -> Iterator[Run]:
        yield Run(element.text or "", beneath)
        for child in element:
            if child.tag in _SPACES:
                yield Run(_SPACES[child.tag], beneath)
            elif child.tag == f"{TEXT}sheet-name":
                yield Run(sheet_name or child.text or "", beneath)
            elif str(child.tag).startswith(TEXT) and not (sheet_name and child.tag in _FIELDS):
                style = self.of("text", child.get(f"{TEXT}style-name")).over(beneath)
                yield from self._runs(child, style, sheet_name)
            yield Run(child.tail or "", beneath)

    def _properties(self, family: str, name: str | None) -> dict[str, str]:
        found: dict[str, str] = {}
        for _ in range(_DEEPEST):  # Styles may descend from each other in a circle.
            style = self._styles.get((family, name or ""))
            if style is None:
                break
            for each in (style, *style.iterchildren("{*}*")):
                found = dict(each.items()) | found
            name = style.get(f"{STYLE}parent-style-name")
        return found

    def _style(self, family: str, name: str | None) -> Style:
        properties = self.properties(family, name)
        if not properties:
            return Style(colour=UNKNOWN) if family == "table-cell" else PLAIN
        colour, fill = (
            colour_of(properties.get(f"{FO}color")),
            colour_of(properties.get(f"{FO}background-color")),
        )
        # Text of no set colour is drawn in black or in white, whichever can be seen.
        if properties.get(f"{STYLE}use-window-font-color") == "true" or (
            family == "table-cell" and not colour
        ):
            colour = UNKNOWN
        lines = [properties[name] for name in _LINES if name in properties]  # LibreOffice may give only one.
        position = properties.get(f"{STYLE}text-position")
        return Style(
            number_format=self._number_format(properties.get(f"{STYLE}data-style-name")),
            colour=colour,
            fill=fill,
            is_struck="none" not in lines if lines else None,
            is_raised=None if position is None else not position.startswith(("sub", "-", "0")),
        )

    def _number_format(self, name: str | None) -> str | None:
        """A style names others for the values that meet a condition, and is itself for all the rest."""
        style = self._numbers.get(name or "")
        if style is None:
            return None
        sections = []
        for each in style.findall(f"{STYLE}map")[:3]:
            if (other := self._numbers.get(each.get(f"{STYLE}apply-style-name"))) is not None:
                condition = each.get(f"{STYLE}condition", "").removeprefix("value()").replace("!=", "<>")
                sections.append(f"[{condition}]{_section(other)}")
        if style.tag == f"{NUMBER}text-style" and "@" not in _section(style):
            sections += [""] * (3 - len(sections))  # Without an `@`, only the fourth section is for text.
        return ";".join([*sections, _section(style)])


def colour_of(written: str | None) -> str | None:
    return written[1:].upper() if written and written.startswith("#") else None


def length_of(written: str | None) -> int | None:
    """In the units of a drawing."""
    found = _LENGTH.fullmatch((written or "")[:30])
    return round(float(found[1]) * _PIXELS[found[2]] * PIXEL) if found else None


def _section(style: Any) -> str:
    code = "".join(_part(each, style) for each in style.iterchildren(f"{NUMBER}*"))
    if style.get(f"{NUMBER}truncate-on-overflow") == "false":
        code = re.sub(r"^((?:\\.)*)(h|mm|ss)", r"\1[\2]", code)
    if language := style.get(f"{NUMBER}language"):
        code = f"[$-{language}]{code}" if style.tag == f"{NUMBER}date-style" else code
    is_white = style.find(f"{STYLE}text-properties[@{FO}color='#ffffff']") is not None
    return f"[White]{code}" if is_white else code


def _part(part: Any, style: Any) -> str:
    match part.tag.removeprefix(NUMBER):
        case "number":
            return _digits(part)
        case "scientific-number" | "fraction" | "boolean":
            return GENERAL
        case "currency-symbol":
            return f"[${part.text or LOCAL_CURRENCY}]"
        case "text":
            is_percentage = style.tag == f"{NUMBER}percentage-style"
            return "".join(each if is_percentage and each == "%" else f"\\{each}" for each in part.text or "")
        case "text-content":
            return "@"
        case "month":
            return "mmmm" if part.get(f"{NUMBER}textual") == "true" else "m"
        case name:
            return _DATE_FIELDS.get(name, "")


def _digits(number: Any) -> str:
    def count(name: str, default: int) -> int:
        written = next((value for key, value in number.items() if key.endswith(f"}}{name}")), default)
        return min(int(written), _MOST_DIGITS)

    if number.get(f"{NUMBER}decimal-places") is None:
        return GENERAL if count("min-integer-digits", 1) <= 1 else "0" * count("min-integer-digits", 1)
    places = count("decimal-places", 0)
    decimals = ("0" * count("min-decimal-places", places)).ljust(places, "#")
    whole = ["0"] * count("min-integer-digits", 0) or ["#"]
    for text in number.iterfind(f"{NUMBER}embedded-text"):  # Its position counts digits from the right.
        if 0 < (position := int(text.get(f"{NUMBER}position", 0))) <= len(whole):
            whole[-position] = "".join(f"\\{each}" for each in text.text or "") + whole[-position]
    return "".join(whole) + (f".{decimals}" if decimals else "")
