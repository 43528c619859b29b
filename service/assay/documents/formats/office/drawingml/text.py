"""The text of a DrawingML shape."""

from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement

from assay.documents.formats.office.blocks import Block, Paragraph
from assay.documents.formats.office.drawingml.palette import FILLS, Palette, fill_in, share
from assay.documents.formats.office.markup import attribute, child, integer, points
from assay.documents.formats.office.numerals import LEVELS, UNKNOWN_NUMBERS, numeral
from assay.documents.formats.office.runs import SMALLEST_SIZE, Look, StyledText, has_text, labelled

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
        yield Paragraph(labelled(StyledText(label, look), runs))


def list_style_of(shape: Element) -> Element:
    """One that gives the colour of the shape's own style to each level."""
    style, colour = Element("lstStyle"), child(shape, "style/fontRef")
    for level in range(LEVELS) if len(colour) else ():
        defaults = SubElement(SubElement(style, f"lvl{level + 1}pPr"), "defRPr")
        SubElement(defaults, "solidFill").extend(colour)
    return style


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


def _runs(paragraph: Element, palette: Palette, defaults: Sequence[Element]) -> Iterator[StyledText]:
    for element in paragraph:
        if element.tag == "br":
            yield StyledText("\n")
        elif element.tag in ("r", "fld"):
            yield StyledText(element.findtext("t", ""), _look([child(element, "rPr"), *defaults], palette))
        elif element.tag == "m":  # An equation. The spaces keep a fraction's numbers apart.
            yield StyledText(" ".join(each.text or "" for each in element.iter("t")))


def _look(layers: Sequence[Element], palette: Palette) -> Look:
    stated: dict[str, str] = {}
    parts: dict[str, Element] = {}
    for layer in reversed(layers):
        stated |= layer.attrib
        parts |= {"fill" if each.tag in FILLS else each.tag: each for each in layer}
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
        size=points(stated.get("sz"), 100),
        font=parts["latin"].get("typeface", "") if "latin" in parts else "",
    )
