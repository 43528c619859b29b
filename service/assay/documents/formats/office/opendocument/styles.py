"""How OpenDocument's styles add up to the look of a run, and to the fill of whatever holds it."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias
from xml.etree.ElementTree import Element

from assay.documents.formats.office.colours import VARIED, Paint, colour_of
from assay.documents.formats.office.markup import child, is_true, points
from assay.documents.formats.office.runs import SMALLEST_SIZE, Look

Properties: TypeAlias = Mapping[str, str]

_LONGEST_CHAIN = 64  # A style may be its own parent, by way of others.
_NUMBER_STYLES = {f"{kind}-style" for kind in ("number", "currency", "percentage", "date", "time", "text")}
# Properties that are said in two ways. A style that says one overrides the other in its parent.
_RIVALS = {
    "color": ("use-window-font-color", "opacity"),
    "text-line-through-style": ("text-line-through-type",),
    "text-line-through-type": ("text-line-through-style",),
    "background-color": ("fill",),
    "font-name": ("font-family",),
}


class Styles:
    """The common styles, and the automatic ones of one part. Each part has its own `P1`."""

    def __init__(self, common: Element, automatic: Element) -> None:
        self._styles: dict[tuple[str, str | None], Element] = {}
        for style in (*child(common, "styles"), *automatic):
            name = None if style.tag == "outline-style" else style.get("name")
            family = "number" if style.tag in _NUMBER_STYLES else style.get("family", style.tag)
            self._styles[family, name] = style
            if shown_name := style.get("display-name"):  # A conditional format goes by this one.
                self._styles.setdefault((family, shown_name), style)
        self._inherited: dict[tuple[str, str | None, str], Properties] = {}

    def find(self, family: str, name: str | None) -> Element | None:
        """A list style's family is `list-style`. A family's default style has no name."""
        return self._styles.get((family, name))

    def properties(self, family: str, name: str | None, kind: str) -> Properties:
        """`kind` is `text`, `paragraph` and so on, or empty for what is said of the style itself."""
        if (family, name, kind) not in self._inherited:
            layers: list[Properties] = []
            parent = name
            while parent and len(layers) < _LONGEST_CHAIN and (family, parent) in self._styles:
                style = self._styles[family, parent]
                layers.append(child(style, f"{kind}-properties" if kind else ".").attrib)
                parent = style.get("parent-style-name")
            self._inherited[family, name, kind] = merged(layers[::-1])
        return self._inherited[family, name, kind]

    def defaults(self, family: str, kind: str) -> Properties:
        return child(self.find(family, None), f"{kind}-properties").attrib

    def of_shape(self, shape: Element, kind: str) -> Properties:
        name = shape.get("style-name")
        return self.properties("graphic", name, kind) or self.properties("presentation", name, kind)

    def fill(self, family: str, name: str | None) -> Paint | None:
        return fill_of(merged([self.properties(family, name, kind) for kind in (family, "graphic")]))


def merged(layers: Sequence[Properties]) -> Properties:
    """The later ones win."""
    stated: dict[str, str] = {}
    for layer in layers:
        for name in _RIVALS.keys() & layer.keys():
            for rival in _RIVALS[name]:
                stated.pop(rival, None)
        stated.update(layer)
    return stated


def fill_of(stated: Properties) -> Paint | None:
    opacity = points(stated.get("opacity"), default=100) - points(stated.get("background-transparency"))
    if stated.get("fill") == "none" or opacity <= 0:
        return None
    if "fill" not in stated:
        colour = colour_of(stated.get("background-color"))
        return VARIED if colour and opacity < 100 else colour
    is_even = stated["fill"] == "solid" and opacity == 100 and not stated.get("opacity-name")
    return (is_even and colour_of(stated.get("fill-color"))) or VARIED


def look_of(stated: Properties) -> Look:
    size, position = stated.get("font-size", "100%"), stated.get("text-position", "")
    line = {stated.get("text-line-through-style"), stated.get("text-line-through-type")} - {None}
    is_automatic = is_true(stated.get("use-window-font-color")) or is_true(stated.get("text-outline"))
    # LibreOffice writes that opacity beside every automatic colour, too.
    is_clear = stated.get("opacity") == "0%" and "color" in stated and not is_automatic
    return Look(
        colour=None if is_automatic else colour_of(stated.get("color")),
        highlight=colour_of(stated.get("background-color")),
        is_hidden=stated.get("display") == "none",
        is_blank=is_clear or (not size.endswith("%") and points(size) < SMALLEST_SIZE),
        is_struck=bool(line) and "none" not in line,
        is_capitals=stated.get("text-transform") == "uppercase",
        # In per cent of the font's height. Converters from PDF move runs by less to keep them in place.
        is_superscript=position.startswith("super") or points(position) >= 15,
        size=0 if size.endswith("%") else points(size),
        font=stated.get("font-family", stated.get("font-name", "")).strip("'"),
    )
