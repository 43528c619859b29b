"""The styles of an XLSX workbook, its colours, and text that changes style within a cell."""

import re
from colorsys import hls_to_rgb, rgb_to_hls
from typing import Any

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils.escape import unescape

from assay.documents.formats.sheets.cells import BLACK, PLAIN, UNKNOWN, WHITE, Run, Style
from assay.documents.formats.sheets.number_formats import BUILT_IN
from assay.documents.formats.sheets.xlsx_parts import is_on, name_of

# A cell counts the first four in this order, though the theme lists each dark colour first.
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_ALIASES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2", "white": "lt1", "black": "dk1"}
_SYSTEM_COLOURS = {64: BLACK, 65: WHITE}
_CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0e-\x1f]")


class Styles:
    def __init__(self, styles: Any, theme: Any) -> None:
        """Each is a part's root, or an empty element if the workbook lacks that part."""
        self._theme = {"lt1": WHITE, "dk1": BLACK}
        for each in theme.iterfind("{*}themeElements/{*}clrScheme/*/*"):
            self._theme[name_of(each.getparent())] = each.get("lastClr") or each.get("val")
        own_palette = [each.get("rgb", "") for each in styles.iterfind("{*}colors/{*}indexedColors/*")]
        self._palette = dict(enumerate(COLOR_INDEX[:64])) | _SYSTEM_COLOURS | dict(enumerate(own_palette))
        formats = dict(BUILT_IN)
        for each in styles.iterfind("{*}numFmts/{*}numFmt"):
            formats[int(each.get("numFmtId"))] = decoded(each.get("formatCode", ""))
        fonts = dict(enumerate(map(self._font, styles.iterfind("{*}fonts/*"))))
        fills = dict(enumerate(map(self._fill, styles.iterfind("{*}fills/*"))))
        self._of_cells = {
            str(index): fonts.get(int(each.get("fontId", 0)), PLAIN)._replace(
                number_format=formats.get(int(each.get("numFmtId", 0))),
                fill=fills.get(int(each.get("fillId", 0))),
            )
            for index, each in enumerate(styles.iterfind("{*}cellXfs/*"))
        }
        self._of_rules = {str(at): self.change(each) for at, each in enumerate(styles.iterfind("{*}dxfs/*"))}

    def of_cell(self, index: str) -> Style:
        return self._of_cells.get(index, PLAIN)

    def of_rule(self, index: str) -> Style:
        return self._of_rules.get(index, PLAIN)

    def change(self, dxf: Any) -> Style:
        """What a conditional format changes. Unlike a cell's, its solid fill is in `bgColor`."""
        number_format, strike = dxf.find("{*}numFmt"), dxf.find("{*}font/{*}strike")
        fill = None
        if dxf.find("{*}fill/*") is not None and dxf.find("{*}fill/*[@patternType='none']") is None:
            fill = self._colour(dxf.find("{*}fill/{*}patternFill/{*}bgColor")) or UNKNOWN
        return Style(
            number_format=None if number_format is None else number_format.get("formatCode"),
            colour=self._colour(dxf.find("{*}font/{*}color")),
            fill=fill,
            is_struck=None if strike is None else is_on(strike, "val", default=True),
        )

    def text(self, string: Any) -> str | tuple[Run, ...]:
        """A shared or inline string, without its phonetic guide."""
        if len(string) == 1 and name_of(string[0]) == "t":
            return decoded(string[0].text or "")
        runs = [Run(decoded(string.findtext("{*}t", "")))]
        for run in string.iterfind("{*}r"):
            font = run.find("{*}rPr")
            runs.append(Run(decoded(run.findtext("{*}t", "")), PLAIN if font is None else self._font(font)))
        return tuple(run for run in runs if run.text)

    def drawn_colour(self, colour: Any) -> str:
        """A colour in a drawing. One that is shaded or made translucent is unknown."""
        if len(colour):
            return UNKNOWN
        value: str = colour.get("lastClr") or colour.get("val", UNKNOWN)
        return self._theme.get(_ALIASES.get(value, value), value)

    def _font(self, font: Any) -> Style:
        strike = font.find("{*}strike")
        return Style(
            colour=self._colour(font.find("{*}color")) or BLACK,
            is_struck=strike is not None and is_on(strike, "val", default=True),
            is_raised=font.find("{*}vertAlign[@val='superscript']") is not None,
        )

    def _fill(self, fill: Any) -> str | None:
        pattern = fill.find("{*}patternFill")
        if pattern is None:
            return UNKNOWN if len(fill) else None
        kind = pattern.get("patternType", "none")
        if kind == "solid":
            return self._colour(pattern.find("{*}fgColor")) or BLACK
        return None if kind == "none" else UNKNOWN

    def _colour(self, colour: Any) -> str | None:
        """`None` if it is automatic."""
        if colour is None or is_on(colour, "auto"):
            return None
        if index := colour.get("theme"):
            rgb = self._theme.get(dict(enumerate(_THEME)).get(int(index), ""), UNKNOWN)
        elif index := colour.get("indexed"):
            rgb = self._palette.get(int(index), UNKNOWN)
        else:
            rgb = colour.get("rgb", UNKNOWN)
        if not re.fullmatch(r"[0-9A-Fa-f]{6,8}", rgb):
            return UNKNOWN
        return _tinted(rgb[-6:], float(colour.get("tint", 0)))  # Excel ignores the alpha before it.


def decoded(text: str) -> str:
    """With `_x000D_` and the like as the characters that they stand for. Each is a unit of UTF-16."""
    if "_x" not in text:
        return text
    joined = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _CONTROL_CHARACTER.sub("", joined.replace("\r\n", "\n").replace("\r", "\n"))


def _tinted(rgb: str, tint: float) -> str:
    """A tint of 1 makes any colour white, and one of -1 makes it black (ECMA-376, part 1, 18.8.19)."""
    hue, lightness, saturation = rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(rgb)))
    lightness += min(max(tint, -1), 1) * (lightness if tint < 0 else 1 - lightness)
    return bytes(round(channel * 255) for channel in hls_to_rgb(hue, lightness, saturation)).hex().upper()
