"""How a Word document's styles and direct formatting add up to the look of a run and the fill of a cell."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias
from xml.etree.ElementTree import Element

from assay.documents.formats.office.colours import BLACK, VARIED, WHITE, Colour, Paint, blended, colour_of
from assay.documents.formats.office.drawingml.palette import Palette, fill_in, share
from assay.documents.formats.office.markup import attribute, child, integer, is_on, is_true, points
from assay.documents.formats.office.runs import SMALLEST_SIZE, Look

Properties: TypeAlias = Mapping[str, Element]
"""By their tags."""

UNSTATED = Element("")

_LONGEST_CHAIN = 64  # A style may be based on itself, by way of others.
_THEME_NAMES = {
    "background1": "bg1",
    "background2": "bg2",
    "text1": "tx1",
    "text2": "tx2",
    "hyperlink": "hlink",
    "light1": "lt1",
    "light2": "lt2",
    "dark1": "dk1",
    "dark2": "dk2",
    "followedHyperlink": "folHlink",
}
_HIGHLIGHTS = {
    "green": "00FF00",
    "darkBlue": "000080",
    "darkCyan": "008080",
    "darkGreen": "008000",
    "darkMagenta": "800080",
    "darkRed": "800000",
    "darkYellow": "808000",
    "darkGray": "808080",
    "lightGray": "C0C0C0",
}


def properties_in(element: Element, path: str) -> dict[str, Element]:
    return {each.tag: each for each in child(element, path)}


def palette_of(theme: Element, settings: Element) -> Palette:
    roles = {}
    for role, name in child(settings, "clrSchemeMapping").items():
        roles[{"t1": "tx1", "t2": "tx2"}.get(role, role)] = _THEME_NAMES.get(name, name)
    return Palette(theme, roles)


class Styles:
    def __init__(self, styles: Element, palette: Palette) -> None:
        self._palette = palette
        self._styles = {style.get("styleId", ""): style for style in styles.iterfind("style")}
        self._usual = {
            style.get("type"): name for name, style in self._styles.items() if is_true(style.get("default"))
        }
        self._defaults = properties_in(styles, "docDefaults/rPrDefault/rPr")
        self._inherited: dict[tuple[str, str], Properties] = {}

    def style_of(self, kind: str, named: str | None) -> str:
        """The style that applies to a paragraph or a table that names this one, or none."""
        return named if named and named in self._styles else self._usual.get(kind, "")

    def lineage(self, name: str) -> Iterator[str]:
        """A style, and then those that it is based on."""
        for _ in range(_LONGEST_CHAIN):
            if name not in self._styles:
                return
            yield name
            name = attribute(self._styles[name], "basedOn") or ""

    def properties(self, name: str, path: str) -> Properties:
        """What a style has at `path`, such as `rPr`, with what it inherits."""
        if name not in self._styles:
            return {}
        if (name, path) not in self._inherited:
            found: dict[str, Element] = {}
            for each in self.lineage(name):
                found = properties_in(self._styles[each], path) | found
            self._inherited[name, path] = found
        return self._inherited[name, path]

    def look(self, direct: Properties, styled: Sequence[Properties]) -> Look:
        """`styled` are the run properties of the table's style and of the paragraph's, in that order."""
        layers = [*styled, self.properties(direct.get("rStyle", UNSTATED).get("val", ""), "rPr")]
        stated = dict(self._defaults)
        for layer in (*layers, direct):
            stated.update(layer)

        def value(name: str, key: str = "val") -> str:
            return stated[name].get(key, "") if name in stated else ""

        def toggled(name: str) -> bool:
            # Struck text in a struck paragraph is not struck, if styles set both (ECMA-376, 17.7.3).
            if name in direct or is_on(self._defaults.get(name)):
                return is_on(stated[name])
            return name in stated and sum(is_on(layer.get(name)) for layer in layers) % 2 == 1

        colour: Paint | None = self._colour(stated.get("color", UNSTATED), "val", "themeColor")
        is_clear = False
        if "textFill" in stated and (fill := fill_in(stated["textFill"])) is not None:
            # Here `alpha` is how transparent the text is, where in a shape it is how opaque.
            is_clear = fill.tag == "noFill" or share(attribute(fill, "*/alpha")) > 0.95
            colour = colour if fill.tag == "solidFill" else VARIED
        if self._palette.paint(fill_in(stated.get("textOutline", UNSTATED))):
            colour, is_clear = VARIED, False
        highlight = colour_of(_HIGHLIGHTS.get(value("highlight"), value("highlight")))
        return Look(
            # An automatic colour turns white on dark shading, but not under a highlighter.
            colour=colour or (BLACK if highlight else None),
            highlight=highlight or self.shading(stated.get("shd")),
            is_hidden=toggled("vanish"),
            is_blank=is_clear or 0 < points(value("sz"), 2) < SMALLEST_SIZE,
            is_struck=toggled("strike") or is_on(stated.get("dstrike")),
            is_capitals=toggled("caps"),
            is_superscript=value("vertAlign") == "superscript",
            rise=points(value("position"), 2),
            size=points(value("sz"), 2),
            font=value("rFonts", "ascii"),
        )

    def shading(self, shading: Element | None) -> Paint | None:
        """A pattern in one colour, over a fill in another."""
        if shading is None or (pattern := shading.get("val", "clear")) == "nil":
            return None
        fill = self._colour(shading, "fill", "themeFill")
        if pattern == "clear":
            return fill
        if pattern != "solid" and not pattern.startswith("pct"):
            return VARIED
        ink = self._colour(shading, "color", "themeColor") or BLACK
        return blended(ink, fill or WHITE, integer(pattern.removeprefix("pct"), 100) / 100)

    def paper(self, background: Element) -> Paint:
        return VARIED if len(background) else self._colour(background, "color", "themeColor") or WHITE

    def _colour(self, element: Element, plain: str, themed: str) -> Colour | None:
        """The theme's colour wins. One that is made lighter or darker is written out plainly too."""
        name, prefix = element.get(themed, ""), themed.removesuffix("Color")
        is_adjusted = element.get(f"{prefix}Tint") or element.get(f"{prefix}Shade")
        from_theme = None if is_adjusted else self._palette.named(_THEME_NAMES.get(name, name))
        return from_theme or (colour_of(element.get(plain)) if plain in element.attrib else None)
