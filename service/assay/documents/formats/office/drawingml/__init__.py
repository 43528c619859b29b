"""DrawingML, in which Word, PowerPoint and Excel alike write shapes, pictures, charts and SmartArt."""

from collections.abc import Collection, Iterator, Sequence
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Box
from assay.documents.formats.office.colours import VARIED
from assay.documents.formats.office.drawingml.charts import chart_blocks
from assay.documents.formats.office.drawingml.palette import Palette, fill_in, share
from assay.documents.formats.office.drawingml.text import list_style_of, text_blocks
from assay.documents.formats.office.markup import attribute, child, is_true
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.pictures import is_opaque, picture
from assay.documents.pieces import Rectangle, Unread

EMU_PER_POINT = 12_700


def is_hidden(shape: Element) -> bool:
    return is_true(attribute(shape, "cNvPr", "hidden") or attribute(shape, "*/cNvPr", "hidden"))


def has_opaque_art(shape: Element, part: PackagePart) -> bool:
    """Whether it is filled with a picture, a gradient or a pattern, through which nothing shows."""
    if (source := shape.find("blipFill/blip")) is not None:
        has_effects = any(effect.tag != "extLst" for effect in source)
        image = part.linked(source.get("r:embed"))
        return image is not None and not has_effects and is_opaque(image.content)
    fill = fill_in(child(shape, "spPr"))
    if fill is None or fill.tag not in ("gradFill", "pattFill") or not len(fill):
        return False
    return all(share(each.get("val")) >= 1 for each in fill.iter("alpha"))


def shape_blocks(
    shape: Element, part: PackagePart, palette: Palette, inherited: Sequence[Element] = ()
) -> list[Block]:
    """Its text and its pictures. `inherited` are the list styles that it takes after, nearest first."""
    return [
        *text_blocks(child(shape, "txBody"), palette, [list_style_of(shape), *inherited]),
        *pictures_in(shape, part),
        *pictures_in(child(shape, "spPr"), part),
    ]


def pictures_in(holder: Element, part: PackagePart) -> Iterator[Block]:
    """That which fills a picture, a shape or a background."""
    for fill in holder.iterfind("blipFill[blip]"):
        crop = Rectangle(*(share(attribute(fill, "srcRect", side)) for side in "ltrb"))
        # A drawing with no copy in pixels is linked from an extension.
        source = attribute(fill, "blip", "r:embed") or attribute(fill, "blip//svgBlip", "r:embed")
        if source or attribute(fill, "blip", "r:link"):
            yield picture(part.linked(source), crop)


def graphic_blocks(
    data: Element, part: PackagePart, palette: Palette, shown_sheets: Collection[str] = ()
) -> Iterator[Block]:
    """A chart or SmartArt, given the `graphicData` that leads to its part."""
    if chart := part.linked(attribute(data, "chart", "r:id")):
        yield from chart_blocks(chart.root, shown_sheets)
    elif diagram := part.linked(attribute(data, "relIds", "r:dm")):
        for point in diagram.root.iterfind("ptLst/pt"):
            yield from pictures_in(child(point, "spPr"), diagram)
            if not is_true(attribute(point, "prSet", "phldr")):
                yield Box(list(text_blocks(child(point, "t"), palette)), VARIED)
    elif child(data, "*").tag not in (
        "slicer",
        "timeslicer",
    ):  # These are buttons that filter a sheet's rows.
        yield Unread("A drawing is of a kind that Assay doesn't read. Save the file as a PDF.")
