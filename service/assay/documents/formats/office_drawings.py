"""DrawingML, in which Word and PowerPoint alike write colours, shapes, their text, pictures and SmartArt."""

from collections.abc import Iterator, Mapping, Sequence
from colorsys import hls_to_rgb, rgb_to_hls
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from assay.documents.formats.office_charts import chart_blocks
from assay.documents.formats.office_colours import BLACK, VARIED, WHITE, Colour, Paint, blended, colour_of
from assay.documents.formats.office_numerals import LEVELS, UNKNOWN_NUMBERS, numeral
from assay.documents.formats.office_parts import Part, attribute, child, integer, is_true, points
from assay.documents.formats.office_pictures import picture
from assay.documents.formats.office_text import (
    SMALLEST_SIZE,
    Block,
    Box,
    Look,
    Paragraph,
    Run,
    has_text,
    labelled,
)
from assay.documents.pieces import Attachment, File, Rectangle, Unread

EMU_PER_POINT = 12_700

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_USUAL_ROLES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_LEAST_OPACITY = 0.05
# The name of an autonumber is its numerals, then its punctuation, as in `alphaLcParenR`.
_NUMERALS = {
    "arabicP": "decimal",
    "arabicDb": "decimalFullWidth",
    "circleNum": "decimalEnclosedCircle",
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "ea1": "chineseCounting",
    "thaiNum": "thaiNumbers",
    "thaiAlpha": "thaiLetters",
    "hebrew2": "hebrew2",
    "hindiNum": "hindiNumbers",
    "arabic1": "arabicAlpha",
    "arabic2": "arabicAbjad",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "Minus": "{}-"}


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
        if fill.tag in _FILLS and fill.tag != "solidFill":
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
    return next((each for each in properties if each.tag in _FILLS), None)


def share(written: str | None) -> float:
    """A half is `50000`, or `50%` in a Strict file."""
    return points(written) / (100 if (written or "").endswith("%") else 100_000)


def pictures_in(holder: Element, part: Part) -> Iterator[Block]:
    """That which fills a picture, a shape or a background."""
    for fill in holder.iterfind("blipFill[blip]"):
        crop = Rectangle(*(share(attribute(fill, "srcRect", side)) for side in "ltrb"))
        source = next(
            (each.get("r:embed") for each in child(fill, "blip").iter() if each.get("r:embed")), None
        )
        if source or attribute(fill, "blip", "r:link"):
            yield picture(part.linked(source), crop)


def graphic_blocks(data: Element, part: Part, palette: Palette) -> Iterator[Block]:
    """A chart or SmartArt, given the `graphicData` that leads to its part."""
    if chart := part.linked(attribute(data, "chart", "r:id")):
        yield from chart_blocks(chart.root)
    elif diagram := part.linked(attribute(data, "relIds", "r:dm")):
        for point in diagram.root.iterfind("ptLst/pt"):
            yield from pictures_in(child(point, "spPr"), diagram)
            if not is_true(attribute(point, "prSet", "phldr")):
                yield Box(list(text_blocks(child(point, "t"), palette)), VARIED)
    else:
        yield Unread("A drawing is of a kind that Assay doesn't read. Save the file as a PDF.")


def embedded(part: Part | None) -> Block:
    """Another file, such as a workbook, that is shown within this one."""
    if part is None:
        return Unread("An object is linked to, and is not in the file. Save the file as a PDF.")
    return Attachment(PurePosixPath(part.name).name, File(part.content))


def text_blocks(body: Element, palette: Palette, inherited: Sequence[Element] = ()) -> Iterator[Block]:
    """The paragraphs of a text body. `inherited` are the list styles that it takes after, nearest first."""
    styles = [child(body, "lstStyle"), *inherited]
    counts: dict[int, tuple[Mapping[str, str], int]] = {}
    for paragraph in body.iterfind("p"):
        level = min(max(integer(attribute(paragraph, "pPr", "lvl")), 0), LEVELS - 1)
        levels = [child(style, f"lvl{level + 1}pPr") for style in styles]
        runs = list(_runs(paragraph, palette, [child(each, "defRPr") for each in levels]))
        if not has_text(runs):
            continue
        bullet = _bullet([child(paragraph, "pPr"), *levels])
        kind, count = counts.get(level, ({}, 0))
        counts = {above: counted for above, counted in counts.items() if above < level}
        label = "•" if bullet.tag in ("buChar", "buBlip") else ""
        if bullet.tag == "buAutoNum":
            scheme = {"startAt": "1", **bullet.attrib}
            count = count + 1 if kind == scheme else integer(scheme["startAt"])
            counts[level] = scheme, count
            if not (label := _autonumber(count, scheme.get("type", ""))):
                yield UNKNOWN_NUMBERS
        first = runs[0].look
        look = Look(colour=first.colour, is_blank=first.is_blank)
        yield Paragraph(labelled(Run(label, look), runs))


def _bullet(levels: Sequence[Element]) -> Element:
    for properties in levels:
        for each in properties:
            if each.tag in ("buNone", "buChar", "buBlip", "buAutoNum"):
                return each
    return Element("buNone")


def _autonumber(count: int, scheme: str) -> str:
    style = next((style for start, style in _NUMERALS.items() if scheme.startswith(start)), "")
    punctuation = next((form for end, form in _PUNCTUATION.items() if scheme.endswith(end)), "{}")
    written = numeral(count, style)
    return punctuation.format(written) if written else ""


def _runs(paragraph: Element, palette: Palette, defaults: Sequence[Element]) -> Iterator[Run]:
    for element in paragraph:
        if element.tag == "br":
            yield Run("\n")
        elif element.tag in ("r", "fld"):
            yield Run(element.findtext("t", ""), _look([child(element, "rPr"), *defaults], palette))
        elif element.tag == "m":  # An equation. The spaces keep a fraction's numbers apart.
            yield Run(" ".join(each.text or "" for each in element.iter("t")))


def _look(layers: Sequence[Element], palette: Palette) -> Look:
    stated: dict[str, str] = {}
    parts: dict[str, Element] = {}
    for layer in reversed(layers):
        stated |= layer.attrib
        parts |= {"fill" if each.tag in _FILLS else each.tag: each for each in layer}
    # A link is drawn in the theme's colour for links, and an outline shows whatever the fill.
    has_outline = "ln" in parts and palette.paint(fill_in(parts["ln"])) is not None
    has_fill = "fill" in parts and "hlinkClick" not in parts and not has_outline
    colour = palette.paint(parts["fill"]) if has_fill else None
    return Look(
        colour=colour,
        highlight=palette.paint(parts.get("highlight")),
        is_blank=(has_fill and colour is None) or points(stated.get("sz"), 100, 18) < SMALLEST_SIZE,
        is_struck=stated.get("strike", "noStrike") != "noStrike",
        is_capitals=stated.get("cap") == "all",
        is_superscript=share(stated.get("baseline")) > 0,
        font=parts["latin"].get("typeface", "") if "latin" in parts else "",
    )


def _adjusted(colour: Colour, written: Element) -> Colour:
    """As in "Accent 1, lighter 40%"."""
    for change in written:
        amount = share(change.get("val"))
        if change.tag in ("tint", "shade"):
            colour = blended(colour, WHITE if change.tag == "tint" else BLACK, min(max(amount, 0), 1))
        elif change.tag in ("lumMod", "lumOff"):
            hue, lightness, saturation = rgb_to_hls(*(round(level) / 255 for level in colour))
            lightness = lightness * amount if change.tag == "lumMod" else lightness + amount
            levels = hls_to_rgb(hue, min(max(lightness, 0), 1), saturation)
            colour = Colour(*(level * 255 for level in levels))
    return colour
