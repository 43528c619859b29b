"""A slide's shapes, whichever program drew them: which can be seen, against what, and in what order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assay.documents.formats.office.blocks import LOWEST_AREA, MAY_BE_COVERED, Block, Box, Grid, Paragraph
from assay.documents.formats.office.colours import BLACK, VARIED, Paint, is_alike
from assay.documents.formats.office.runs import StyledText, has_text
from assay.documents.pieces import Rectangle

# A shape is compared with this many painted ones on each side of it, so that time stays linear on a slide
# that holds a map of thousands.
_NEIGHBOURS = 200
_NEARLY_ALL = 0.9  # A text box has margins, so this share of it holds all its text.
_DEEPEST_CUT = 6


@dataclass(frozen=True, kw_only=True)
class SlideShape:
    bounds: Rectangle
    """In points."""
    blocks: Sequence[Block]
    fill: Paint | None = None
    is_cover: bool = False
    """Whether nothing within its bounds shows through it, at any time."""
    is_title: bool = False


def slide_blocks(shapes: Sequence[SlideShape], slide: Rectangle, background: Paint) -> list[Block]:
    """What a slide shows, in reading order. The shapes are given from the back to the front."""
    shapes = [shape for shape in shapes if _is_on(slide, shape.bounds)]
    painted = [shape for shape in shapes if shape.fill]
    shown, behind = [], 0
    for shape in shapes:
        below = painted[max(behind - _NEIGHBOURS, 0) : behind]
        behind += shape.fill is not None
        if not shape.blocks:
            continue
        covers = [each for each in painted[behind : behind + _NEIGHBOURS] if each.is_cover]
        if any(_share(shape.bounds, cover.bounds) >= _NEARLY_ALL for cover in covers):
            continue
        ground = shape.fill or _ground(shape.bounds, below, background if behind <= _NEIGHBOURS else VARIED)
        is_patched = _holds_text(shape) and any(_is_patch(cover, shape, ground) for cover in covers)
        blocks = [*shape.blocks, MAY_BE_COVERED] if is_patched else shape.blocks
        shown.append(SlideShape(bounds=shape.bounds, blocks=blocks, fill=ground, is_title=shape.is_title))
    return [
        *(Box(shape.blocks, shape.fill) for shape in shown if shape.is_title),
        *_in_order([shape for shape in shown if _holds_text(shape) and not shape.is_title]),
        *(Box(shape.blocks) for shape in shown if not (_holds_text(shape) or shape.is_title)),
    ]


def _holds_text(shape: SlideShape) -> bool:
    return any(isinstance(block, Paragraph | Grid | Box) for block in shape.blocks)


def _is_on(slide: Rectangle, bounds: Rectangle) -> bool:
    width, height = _shared(slide, bounds)
    # A text box may be saved with no size, and grow with its text.
    is_within = slide.left <= bounds.left < slide.right and slide.top <= bounds.top < slide.bottom
    return is_within or (width > 0 and height > 0)


def _shared(one: Rectangle, other: Rectangle) -> tuple[float, float]:
    """The width and the height that two have in common. Either is negative if they lie apart."""
    return one.overlap(other), min(one.bottom, other.bottom) - max(one.top, other.top)


def _share(bounds: Rectangle, other: Rectangle) -> float:
    """How much of `bounds` lies within the other, from 0 to 1."""
    width, height = _shared(bounds, other)
    if width <= 0 or height <= 0:
        return 0
    return width * height / (bounds.width * bounds.height)


def _ground(bounds: Rectangle, below: Sequence[SlideShape], background: Paint) -> Paint:
    """What lies behind a shape. Where that is more than one colour, its text may show on any of them."""
    partial = []
    for shape in reversed(below):
        if shape.fill and _share(bounds, shape.bounds) >= _NEARLY_ALL:
            background = shape.fill
            break
        if min(_shared(bounds, shape.bounds)) >= LOWEST_AREA:
            partial.append(shape.fill)
    return background if all(is_alike(paint, background) for paint in partial) else VARIED


def _is_patch(cover: SlideShape, shape: SlideShape, ground: Paint) -> bool:
    """Whether it may be there to hide some of the shape's text. Only a layout would tell which words."""
    if min(_shared(cover.bounds, shape.bounds)) < LOWEST_AREA:
        return False
    if cover.blocks:  # Other words may have been put over its own.
        return is_alike(cover.fill, ground) and _share(cover.bounds, shape.bounds) > 0.5
    return (
        is_alike(cover.fill, ground)
        or is_alike(cover.fill, BLACK)
        or _share(shape.bounds, cover.bounds) > 0.5
    )


def _in_order(shapes: list[SlideShape], depth: int = 0) -> Iterator[Block]:
    """Bands from the top down, and within each its columns from the left, and so on within those."""
    for band in _cut(shapes, is_across=True):
        columns = _cut(band, is_across=False)
        if len(columns) == 1 or depth == _DEEPEST_CUT:
            band.sort(key=lambda shape: (shape.bounds.top, shape.bounds.left))
            yield from (Box(shape.blocks, shape.fill) for shape in band)
        elif line := _as_line(columns):
            yield line
        else:
            for column in columns:
                yield from _in_order(column, depth + 1)


def _cut(shapes: list[SlideShape], *, is_across: bool) -> list[list[SlideShape]]:
    """Divided at each gap that goes all the way across, or all the way down."""

    def extent(shape: SlideShape) -> tuple[float, float]:
        left, top, right, bottom = shape.bounds
        start, end = (top, bottom) if is_across else (left, right)
        margin = (end - start) * 0.15  # Boxes are drawn by hand, and often overlap where their text doesn't.
        return start + margin, end - margin

    groups: list[list[SlideShape]] = []
    reach = float("-inf")
    for shape in sorted(shapes, key=extent):
        start, end = extent(shape)
        if start > reach:
            groups.append([])
        groups[-1].append(shape)
        reach = max(reach, end)
    return groups


def _as_line(columns: list[list[SlideShape]]) -> Paragraph | None:
    """Boxes of one line each that stand side by side, such as a label and its amount."""
    runs: list[StyledText] = []
    for shape, *others in columns:
        paragraph, *more = shape.blocks
        if others or more or not isinstance(paragraph, Paragraph):
            return None
        if any("\n" in run.text for run in paragraph.runs):
            return None
        if has_text(paragraph.runs):
            runs += [StyledText("\t"), *(run.on(paragraph.fill or shape.fill) for run in paragraph.runs)]
    return Paragraph(runs[1:])
