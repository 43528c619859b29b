"""The styles of an XLSX workbook, its colours, and text that changes style within a cell."""

import re
from xml.etree.ElementTree import Element

from openpyxl.utils.escape import unescape

from assay.documents.formats.office.colours import BLACK, VARIED, Colour, Paint, colour_of, lightened
from assay.documents.formats.office.drawingml.palette import Palette
from assay.documents.formats.office.markup import attribute, integer, is_on, is_true, points
from assay.documents.formats.office.runs import SMALLEST_SIZE
from assay.documents.formats.office.sheets.built_in import NUMBER_FORMATS, PALETTE
from assay.documents.formats.office.sheets.cells import PLAIN, Span, Style

# A cell counts the first four in this order, though the theme lists each dark colour first.
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0e-\x1f]")


class Stylesheet:
    def __init__(self, styles: Element, theme: Palette) -> None:
        self._theme = dict(enumerate(map(theme.named, _THEME)))
        own_palette = (_from_argb(each.get("rgb", "")) for each in styles.iterfind("colors/indexedColors/*"))
        self._palette = PALETTE | dict(enumerate(own_palette))
        formats = dict(NUMBER_FORMATS)
        for each in styles.iterfind("numFmts/numFmt"):
            formats[integer(each.get("numFmtId"))] = decoded(each.get("formatCode", ""))
        fonts = dict(enumerate(map(self._font, styles.iterfind("fonts/*"))))
        fills = dict(enumerate(map(self._fill, styles.iterfind("fills/*"))))
        self._of_cells = {
            str(index): fonts.get(int(each.get("fontId", 0)), PLAIN)._replace(
                number_format=formats.get(int(each.get("numFmtId", 0))),
                fill=fills.get(int(each.get("fillId", 0))),
            )
            for index, each in enumerate(styles.iterfind("cellXfs/*"))
        }
        self._of_rules = {str(at): self.change(each) for at, each in enumerate(styles.iterfind("dxfs/*"))}

    def of_cell(self, index: str) -> Style:
        return self._of_cells.get(index, PLAIN)

    def of_rule(self, index: str) -> Style:
        return self._of_rules.get(index, PLAIN)

    def change(self, dxf: Element) -> Style:
        """What a conditional format changes. Unlike a cell's, its solid fill is in `bgColor`."""
        number_format, strike = dxf.find("numFmt"), dxf.find("font/strike")
        fill: Paint | None = None
        if dxf.find("fill/*") is not None and dxf.find("fill/*[@patternType='none']") is None:
            fill = self._colour(dxf.find("fill/patternFill/bgColor")) or VARIED
        return Style(
            number_format=None if number_format is None else number_format.get("formatCode"),
            colour=self._colour(dxf.find("font/color")),
            fill=fill,
            is_struck=None if strike is None else is_on(strike),
        )

    def text(self, string: Element) -> str | tuple[Span, ...]:
        """A shared or inline string, without its phonetic guide."""
        if len(string) == 1 and string[0].tag == "t":
            return decoded(string[0].text or "")
        spans = [Span(decoded(string.findtext("t", "")))]
        for span in string.iterfind("r"):
            font = span.find("rPr")
            spans.append(Span(decoded(span.findtext("t", "")), PLAIN if font is None else self._font(font)))
        return tuple(span for span in spans if span.text)

    def _font(self, font: Element) -> Style:
        return Style(
            colour=self._colour(font.find("color")) or BLACK,
            is_struck=is_on(font.find("strike")),
            is_raised=font.find("vertAlign[@val='superscript']") is not None,
            is_blank=0 < points(attribute(font, "sz")) < SMALLEST_SIZE,
        )

    def _fill(self, fill: Element) -> Paint | None:
        pattern = fill.find("patternFill")
        if pattern is None:
            return VARIED if len(fill) else None
        kind = pattern.get("patternType", "none")
        if kind == "solid":
            return self._colour(pattern.find("fgColor")) or BLACK
        return None if kind == "none" else VARIED

    def _colour(self, colour: Element | None) -> Paint | None:
        """`None` if it is automatic."""
        if colour is None or is_true(colour.get("auto")):
            return None
        if index := colour.get("theme"):
            base = self._theme.get(int(index))
        elif index := colour.get("indexed"):
            base = self._palette.get(int(index))
        else:
            base = _from_argb(colour.get("rgb", ""))
        # A tint of 1 makes any colour white, and one of -1 makes it black (ECMA-376, part 1, 18.8.19).
        tint = float(colour.get("tint", 0))
        return lightened(base, 1 - abs(tint), max(tint, 0)) if base else VARIED


def decoded(text: str) -> str:
    """With `_x000D_` and the like as the characters that they stand for. Each is a unit of UTF-16."""
    if "_x" not in text:
        return text
    joined = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _CONTROL_CHARACTER.sub("", joined.replace("\r\n", "\n").replace("\r", "\n"))


def _from_argb(written: str) -> Colour | None:
    """Excel ignores the alpha."""
    return colour_of(written[-6:])
