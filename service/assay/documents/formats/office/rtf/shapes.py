"""RTF's pictures and text boxes."""

from collections.abc import Callable, Iterator

from assay.documents.formats.office.blocks import LOWEST_AREA, Block, Box, Patch, plain
from assay.documents.formats.office.colours import VARIED, Colour, Paint
from assay.documents.formats.office.markup import integer
from assay.documents.formats.office.pictures import cropped
from assay.documents.formats.office.rtf.syntax import Group
from assay.documents.pieces import Attachment, File, Rectangle, Unread

_TWIPS = 20  # To a point.
_NOT_WRAPPED = 3
_RECTANGLES = ("1", "2")


def picture_of(group: Group) -> Block:
    content = b"".join(item for item in group.items if isinstance(item, bytes))
    try:
        content = content or bytes.fromhex("".join(item for item in group.items if isinstance(item, str)))
    except ValueError:
        return Unread("A picture is damaged. Save or download the file again.")
    stated = {name: number or 0 for name, number in group.words().items()}
    if (width := stated.get("picwgoal")) and (height := stated.get("pichgoal")):
        sides = {"piccropl": width, "piccropt": height, "piccropr": width, "piccropb": height}
        content = cropped(content, Rectangle(*(stated.get(side, 0) / size for side, size in sides.items())))
    return Attachment("picture", File(content), is_inline=True)


def blocks_of_shape(group: Group, read: Callable[[Group], list[Block]]) -> Iterator[Block]:
    """`read` gives the blocks of its text."""
    shape = group.first("shpinst")
    stated = _properties(group)
    if stated.get("fHidden") == "1":
        return
    pictures = [picture_of(each) for value in _values(shape).values() for each in value.groups("pict")]
    yield from pictures
    if word_art := stated.get("gtextUNICODE"):
        yield plain(word_art)
        return
    fill, text = VARIED if pictures else fill_of_shape(group), shape.first("shptxt")
    yield Box(read(text), fill)
    words = {name: number or 0 for name, number in shape.words().items()}
    is_area = words.get("shpbottom", 0) - words.get("shptop", 0) >= LOWEST_AREA * _TWIPS
    if fill and is_area and words.get("shpwr") == _NOT_WRAPPED and not text.text().strip():
        is_behind = stated.get("fBehindDocument") == "1" or words.get("shpfblwtxt") == 1
        yield Patch(fill, is_behind, may_cover=stated.get("shapeType") in _RECTANGLES)


def fill_of_shape(shape: Group) -> Paint | None:
    stated = _properties(shape)
    if stated.get("fFilled") == "0" or stated.get("fillOpacity") == "0":
        return None
    packed = integer(stated.get("fillColor"), 0xFFFFFF)
    if stated.get("fillType", "0") != "0" or "fillOpacity" in stated or not 0 <= packed <= 0xFFFFFF:
        return VARIED
    return Colour(*packed.to_bytes(3, "little"))


def _values(shape: Group) -> dict[str, Group]:
    own = (item for item in shape.items if isinstance(item, Group) and item.name == "sp")
    return {each.first("sn").text().strip(): each.first("sv") for each in own}


def _properties(shape: Group) -> dict[str, str]:
    return {name: value.text().strip() for name, value in _values(shape.first("shpinst")).items()}
