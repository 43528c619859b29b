"""The ways that CSS leaves text on the page, and yet keeps it out of sight."""

from assay.documents.formats.html.css import SCREEN_WIDTH, pixels
from assay.documents.formats.html.style import Style

FAINTEST = 0.035  # Of the way from black to white. #f7f7f7 on white is fainter.
TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th")
_FAR = 900  # Pixels. What is moved off the screen is moved by 999 or 9999.
_SMALLEST_PATCH = 8  # Pixels. A smaller box is a rule or a dot.
_LEAST_BLUR = 4  # Pixels. Ordinary print can't be read through this much.
_HOLD_OPEN = {
    "height": ("min-height", "padding-top", "padding-bottom"),
    "width": ("min-width", "flex", "flex-grow"),
}


def conceals(tag: str, style: Style, *, is_box: bool) -> bool:
    """`is_box` is false for a stretch of a line, which has no size of its own and can't be transformed."""
    if style.has("animation"):  # It fades or slides in.
        return False
    opacity = pixels(style.values["opacity"][0], 0, whole=1) if "opacity" in style.values else None
    if (opacity is not None and opacity <= FAINTEST) or _is_far_off(style, is_box=is_box):
        return True
    if style.word("content-visibility") == "hidden" or _is_clipped_away(style):
        return True
    if (next(iter(style.calls("filter").get("blur", [])), 0) or 0) >= _LEAST_BLUR:
        return True
    if not is_box:
        return False
    transforms = style.calls("transform")
    if any(0 in transforms.get(name, ()) for name in ("scale", "scalex", "scaley")):
        return True
    # A table and its cells grow to fit what they hold.
    return tag not in TABLE_PARTS and any(_is_shut(style, side) for side in _HOLD_OPEN)


def is_patch(style: Style) -> bool:
    """Whether it is a white or black box that is placed by hand, with room for text under it."""
    if style.word("position") != "absolute" or style.sign("z-index") < 0 or style.has("animation"):
        return False
    fill = style.backdrop(None)
    if fill is None or (max(fill[:3]) > FAINTEST and min(fill[:3]) < 1 - FAINTEST):
        return False
    is_see_through = "opacity" in style.values and style.length("opacity") != 1
    if is_see_through or style.sign("border-radius") > 0 or style.has("transform"):
        return False  # It is a shade, a knob or an ornament.
    return _is_roomy(style, "width", "left", "right") and _is_roomy(style, "height", "top", "bottom")


def _is_roomy(style: Style, size: str, start: str, end: str) -> bool:
    if (length := style.length(size)) is not None:
        return length >= _SMALLEST_PATCH
    return style.sign(size) > 0 or None not in (style.length(start), style.length(end))


def _is_shut(style: Style, side: str) -> bool:
    """Whether it is a pixel high, or wide, at most, and cuts off the rest."""
    sizes = (style.length(side), style.length(f"max-{side}"))
    is_flat = any(size is not None and size <= 1 for size in sizes)
    is_propped = any(style.sign(name) > 0 for name in _HOLD_OPEN[side])
    overflow = style.word("overflow-y" if side == "height" else "overflow-x")
    return is_flat and not is_propped and overflow in ("hidden", "clip", "auto", "scroll")


def _is_clipped_away(style: Style) -> bool:
    edges = style.calls("clip").get("rect", []) if style.word("position") in ("absolute", "fixed") else []
    if edges and all(edge is not None and edge <= 1 for edge in edges):
        return True
    shapes = style.calls("clip-path")
    return shapes.get("inset") in ([0.5], [1]) or shapes.get("circle") == [0]


def _is_far_off(style: Style, *, is_box: bool) -> bool:
    """Above the page or to its left, where nobody can scroll, or several screens to its right."""
    across, down = style.length("margin-left") or 0, 0.0
    if style.word("position") in ("absolute", "fixed", "relative"):
        across += style.length("left") or -(style.length("right") or 0)
        down += style.length("top") or 0
    if is_box:
        across += min(style.length("text-indent") or 0, 0) + max(style.length("padding-left") or 0, 0)
        down += style.length("margin-top") or 0
        moves = style.calls("transform")
        sideways, upright, *_ = *moves.get("translate", moves.get("translatex", [])), 0, 0
        across += sideways or 0
        down += upright or next(iter(moves.get("translatey", [])), 0) or 0
    right, bottom = across + (style.length("width") or 0), down + (style.length("height") or 0)
    is_beyond = min(across, down) < -5 * SCREEN_WIDTH or across > 5 * SCREEN_WIDTH
    return min(right, bottom) < -_FAR or is_beyond
