"""DrawingML's colours and fills."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from assay.documents.formats.office.colours import (
    BLACK,
    VARIED,
    WHITE,
    Colour,
    Paint,
    blended,
    colour_of,
    lightened,
)
from assay.documents.formats.office.markup import attribute, child, integer, points

FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")

_USUAL_ROLES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_LEAST_OPACITY = 0.05


class Palette:
    """A theme's colours. `roles` says which of them is the background, which the text, and so on."""

    def __init__(self, theme: Element, roles: Mapping[str, str]) -> None:
        self._roles = {**_USUAL_ROLES, **roles}
        self._colours: dict[str, Colour | None] = {"lt1": WHITE, "dk1": BLACK}
        for entry in child(theme, "themeElements/clrScheme"):
            self._colours[entry.tag] = colour_of(attribute(entry, "*", "lastClr") or attribute(entry, "*"))

    def named(self, name: str) -> Colour | None:
        return self._colours.get(self._roles.get(name, name))

    def paint(self, fill: Element | None) -> Paint | None:
        """That of a fill, or of anything else that holds a colour."""
        if fill is None or fill.tag == "noFill":
            return None
        if fill.tag in FILLS and fill.tag != "solidFill":
            return VARIED
        if not len(fill):
            return None
        written, name = fill[0], fill[0].get("lastClr") or fill[0].get("val", "")
        opacity = share(attribute(written, "alpha") or "100%")
        if opacity < _LEAST_OPACITY:
            return None
        colour = self.named(name) if written.tag == "schemeClr" else colour_of(name)
        return _adjusted(colour, written) if colour and opacity > 1 - _LEAST_OPACITY else VARIED

    def fill_of_shape(self, *shapes: Element) -> Paint | None:
        """`shapes` are the shape itself and any that it inherits from."""
        for shape in shapes:
            if (fill := fill_in(child(shape, "spPr"))) is not None:
                return self.paint(fill)
            if integer(attribute(shape, "style/fillRef", "idx")):
                return self.paint(shape.find("style/fillRef"))
        return None


def fill_in(properties: Element) -> Element | None:
    return next((each for each in properties if each.tag in FILLS), None)


def share(written: str | None) -> float:
    """A half is `50000`, or `50%` in a Strict file."""
    return points(written) / (100 if (written or "").endswith("%") else 100_000)


def _adjusted(colour: Colour, written: Element) -> Colour:
    """As in "Accent 1, lighter 40%"."""
    for change in written:
        amount = share(change.get("val"))
        if change.tag in ("tint", "shade"):
            colour = blended(colour, WHITE if change.tag == "tint" else BLACK, min(max(amount, 0), 1))
        elif change.tag == "lumMod":
            colour = lightened(colour, amount, 0)
        elif change.tag == "lumOff":
            colour = lightened(colour, 1, amount)
    return colour
