"""How each element of a page looks: whether its text can be seen, is struck out, or is raised.

Nothing is laid out, so where a style can't be worked out, as with `calc()`, the text is shown.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from assay.documents.formats.html.css import (
    USUAL_FONT_SIZE,
    Declarations,
    StyleSheets,
    pixels,
)
from assay.documents.formats.html.hiding import FAINTEST, TABLE_PARTS, conceals, is_patch
from assay.documents.formats.html.style import Colour, Style, Variables

_BLACK, _WHITE = (0.0, 0.0, 0.0, 1.0), (1.0, 1.0, 1.0, 1.0)
_SMALLEST_FONT = 2  # Pixels. Mail hides its preview text at 0 or 1.
_LEAST_GAP = 5  # Pixels. A space is about 4, and less than that sets a word's marked letters apart.

_UNSHOWN = frozenset((
    *("head", "script", "style", "template", "datalist", "title", "rt", "rp", "noembed"),
    *("defs", "desc", "metadata", "symbol", "clipPath", "mask"),  # Of SVG.
))  # fmt: skip
# What these hold is for browsers that lack them.
_HOLD_FALLBACK = ("iframe", "audio", "video", "progress", "meter")
_HOLD_NOTHING = ("br", "img", "input", "select", "textarea")
_BLOCK = re.compile(
    r"address|article|aside|blockquote|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure"
    r"|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]|text"
)
_BLOCK_DISPLAYS = ("block", "flex", "grid", "list-item", "table", "table-row", "flow-root")
_CONTROL = "color: black; background: white; font-size: 13px"
_BROWSERS_OWN = {
    **dict.fromkeys(("button", "input", "select", "textarea"), _CONTROL),
    "mark": "color: black; background: yellow",
    "dialog": "color: black; background: white",
    "bdo": "unicode-bidi: bidi-override",
    "ol": "list-style-type: decimal",
    "small": "font-size: smaller",
    "sub": "vertical-align: sub",
    "svg": "color: var(--fill); background-image: url()",  # Its text is painted otherwise, over shapes.
}
# Old attributes that stand for a declaration, and the tags on which they do.
_ATTRIBUTES = {
    "bgcolor": ("background-color", ("body", *TABLE_PARTS)),
    "background": ("background-image", ("body", *TABLE_PARTS)),
    "color": ("color", ("font",)),
    "text": ("color", ("body",)),
    "dir": ("direction", ("bdo",)),
    "size": ("font-size", ("font",)),
    **{name: (name, ("g", "text", "tspan")) for name in ("display", "visibility", "opacity")},
}
_LIST_TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_UNMEASURED = {"size": "medium", "background": "url()"}  # Whatever they say, the text can be seen.
_BARE_HEX = re.compile(r"[0-9a-f]{6}", re.IGNORECASE)


class Look(NamedTuple):
    """As it stands on the page, with all that it inherits."""

    is_block: bool = False
    parts_children: bool = False
    """Whether each child is a box of its own, as in `display: flex`."""
    is_column: bool = False
    """Whether it stands in a place of its own on its line."""
    margins: tuple[bool, bool] = (False, False)
    """Whether there is room before it, and after it, that parts it from its neighbours as a space would."""
    numbering: str = ""
    """Its `list-style-type`."""
    is_list_item: bool = False
    is_reversed: bool = False
    """Whether its characters are set from right to left, whatever their script."""
    is_struck: bool = False
    level: int = 0
    """1 if it is raised above its line, and -1 if it is lowered."""
    keeps_spaces: bool = False
    is_concealed: bool = False
    """Whether it is clipped away, off the screen or see-through. Nothing in it can undo that."""
    is_visible: bool = True
    font_size: float = USUAL_FONT_SIZE
    colour: Colour | None = _BLACK
    backdrop: Colour | None = _WHITE
    """None for a picture, or whatever else can't be told."""
    is_outlined: bool = False
    """Whether a shadow or a fill shows its letters, whatever their colour."""
    is_patch: bool = False
    """Whether it may be drawn over its neighbours."""
    variables: Variables = Variables()
    before: "Generated | None" = None
    after: "Generated | None" = None

    @property
    def shows_pictures(self) -> bool:
        return self.is_visible and not self.is_concealed

    @property
    def is_minute(self) -> bool:
        return self.font_size < _SMALLEST_FONT

    @property
    def shows_text(self) -> bool:
        if not self.shows_pictures or self.is_minute:
            return False
        if self.colour is None or self.is_outlined:
            return True
        *ink, opacity = self.colour
        contrast = max(abs(a - b) for a, b in zip(ink, self.backdrop, strict=False)) if self.backdrop else 1
        return opacity * contrast > FAINTEST


class Generated(NamedTuple):
    """Text that a style sheet adds to an element, such as a minus or a currency's sign."""

    text: str
    look: Look


class _Stylist:
    def __init__(self, page: LexborHTMLParser, saved_sheets: Mapping[str, str], *, has_doctype: bool) -> None:
        self._sheets = StyleSheets(page, saved_sheets)
        self._has_doctype = has_doctype
        self._root_font_size: float = USUAL_FONT_SIZE
        self._has_backdrops = bool(
            page.css_first("img, svg, video, canvas, [bgcolor], [style*=background i]")
            or any("background" in sheet.text() for sheet in page.css("style"))
            or saved_sheets
        )
        self._style_from = cache(Style)
        self._look_from = cache(self._work_out)  # Most elements of a long page are styled like some other.

    def look_of(self, element: LexborNode, parent: Look) -> Look | None:
        """None if it has no place on the page at all."""
        tag, attributes = element.tag or "", element.attributes
        if tag in _UNSHOWN:
            return None
        parsed = self._sheets.declarations_in
        blocks = [parsed(self._implied(tag, attributes)), *self._sheets.rules_for(element)]
        if written := attributes.get("style"):
            blocks.append(parsed(written))
        is_figure = tag not in TABLE_PARTS and element.text(deep=False).strip().isdigit()
        look = self._look_from(parent, tag, tuple(blocks), is_figure)
        if look and tag == "html":
            self._root_font_size = look.font_size
        if look is None or tag in _HOLD_NOTHING:
            return look
        before, after = (self._generated(element, side, look) for side in ("before", "after"))
        return look._replace(before=before, after=after) if before or after else look

    def _generated(self, element: LexborNode, side: str, parent: Look) -> Generated | None:
        blocks = tuple(self._sheets.rules_for(element, side))
        text = self._style_from(blocks, parent.variables).content(element.attributes) if blocks else ""
        look = self._look_from(parent, "span", blocks, text.isdigit()) if text.strip() else None
        return Generated(text, look) if look else None

    def _implied(self, tag: str, attributes: Mapping[str, str | None]) -> str:
        """What its tag and attributes say, as CSS."""
        implied = [_BROWSERS_OWN.get(tag, "")]
        if (
            "hidden" in attributes
            or "popover" in attributes
            or (tag == "dialog" and "open" not in attributes)
        ):
            implied.append("display: none")
        if tag == "a" and "href" in attributes:
            implied.append("color: #00e")
        if tag in ("ol", "li") and (numbering := _LIST_TYPES.get(attributes.get("type") or "")):
            implied.append(f"list-style-type: {numbering}")
        if tag == "table" and not self._has_doctype:  # A quirk that browsers keep for old pages.
            implied.append("font-size: medium")
        if not self._sheets.are_whole and ("class" in attributes or "id" in attributes):
            implied.append("color: var(--missing); background-color: var(--missing); font-size: medium")
            implied.append("list-style-type: none")
        for name, written in attributes.items():
            stands_for, tags = _ATTRIBUTES.get(name, ("", ()))
            if written and tag in tags:
                value = f"#{written}" if _BARE_HEX.fullmatch(written) else written
                implied.append(f"{stands_for}: {_UNMEASURED.get(name, value)}")
        return ";".join(implied)

    def _work_out(
        self, parent: Look, tag: str, blocks: tuple[Declarations, ...], is_figure: bool
    ) -> Look | None:
        style = self._style_from(blocks, parent.variables)
        display = style.word("display")
        # A page that hides all of itself waits for a script to show it.
        can_hide = tag not in ("html", "body")
        if display == "none" and can_hide:
            return None
        is_block = bool(_BLOCK.fullmatch(tag)) or display in _BLOCK_DISPLAYS
        is_placed = style.word("position") in ("absolute", "fixed")
        is_box = is_block or is_placed or parent.parts_children or "-" in display or style.has("float")
        visibility = style.word("visibility") if can_hide and not style.has("animation") else ""
        font_size = self._font_size(style, parent)
        is_small_figure = is_figure and font_size < parent.font_size
        return Look(
            is_block=is_block,
            parts_children=display.endswith(("flex", "grid")),
            is_column=is_placed or _is_column(style, is_box=is_box),
            margins=(_has_margin(style, "left"), _has_margin(style, "right")),
            numbering=_numbering(tag, style, parent),
            is_list_item=display == "list-item" or (tag == "li" and not display),
            is_reversed=style.word("unicode-bidi").endswith("override") and style.word("direction") == "rtl",
            is_struck=parent.is_struck
            or tag in ("del", "s", "strike")
            or "line-through" in style.words("text-decoration"),
            level=0 if is_block else _level(tag, style, is_small_figure=is_small_figure) or parent.level,
            keeps_spaces=parent.keeps_spaces or tag in ("pre", "textarea"),
            is_concealed=parent.is_concealed or (can_hide and conceals(tag, style, is_box=is_box)),
            is_visible=visibility == "visible"
            or (parent.is_visible and visibility not in ("hidden", "collapse")),
            font_size=font_size,
            colour=style.text_colour(parent.colour),
            # What is placed by hand may lie over any part of the page.
            backdrop=style.backdrop(None if is_placed and self._has_backdrops else parent.backdrop),
            is_outlined=parent.is_outlined
            or style.has("text-shadow")
            or style.word("background-clip") == "text",
            is_patch=is_patch(style),
            variables=style.variables,
        )

    def _font_size(self, style: Style, parent: Look) -> float:
        word = style.word("font-size")
        if "font-size" not in style.values or word in ("inherit", "unset"):
            return parent.font_size
        if word in ("smaller", "larger"):
            return parent.font_size * (1.2 if word == "larger" else 1 / 1.2)
        token = style.values["font-size"][0]
        if token.type == "dimension" and token.lower_unit == "rem":
            return float(token.value * self._root_font_size)
        size = pixels(token, parent.font_size, whole=parent.font_size)
        if size is None:
            return 13 if word.endswith("small") else USUAL_FONT_SIZE
        return size if size >= 0 else parent.font_size


def looks_of(
    page: LexborHTMLParser, saved_sheets: Mapping[str, str], *, has_doctype: bool
) -> dict[int, Look]:
    """The look of each element that has a place on the page, by its `mem_id`."""
    stylist, looks = _Stylist(page, saved_sheets, has_doctype=has_doctype), {}
    waiting = [(page.root, Look())] if page.root else []
    while waiting:
        element, parent = waiting.pop()
        if look := stylist.look_of(element, parent):
            looks[element.mem_id] = look
            waiting += ((child, look) for child in shown_children(element) if child.is_element_node)
    return looks


def shown_children(element: LexborNode) -> Iterator[LexborNode]:
    """With its text. A `<details>` that is closed shows only its summary."""
    children = iter(()) if element.tag in _HOLD_FALLBACK else element.iter(include_text=True)
    return (each for each in children if each.tag == "summary") if is_folded(element) else children


def is_folded(element: LexborNode) -> bool:
    return element.tag == "details" and "open" not in element.attributes


def _is_column(style: Style, *, is_box: bool) -> bool:
    """A box without a width of its own may be a single letter, such as an initial."""
    for name in ("width", "min-width") if is_box else ():
        if style.sign(name) > 0 and (style.length(name) or _LEAST_GAP) >= _LEAST_GAP:
            return True
    return style.word("float") == "right" or style.word("display") == "table-cell"


def _has_margin(style: Style, side: str) -> bool:
    return (style.length(f"margin-{side}") or 0) + (style.length(f"padding-{side}") or 0) >= _LEAST_GAP


def _numbering(tag: str, style: Style, parent: Look) -> str:
    if "list-style-type" not in style.values:
        return "" if tag in ("ul", "menu") else parent.numbering
    return next((word for word in style.words("list-style-type") if word not in ("inside", "outside")), "")


def _level(tag: str, style: Style, *, is_small_figure: bool) -> int:
    alignment = style.word("vertical-align")
    if tag == "sup" or alignment == "super":
        return 1
    # Whole columns are set at the top of their line too, so these count only for digits in smaller print.
    is_lifted = (
        alignment in ("top", "text-top")
        or style.word("align-self") in ("start", "flex-start")
        or style.sign("vertical-align") > 0
        or (style.word("position") == "relative" and style.sign("bottom") > style.sign("top"))
    )
    if is_lifted and is_small_figure:
        return 1
    return -1 if alignment == "sub" else 0
