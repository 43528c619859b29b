"""A placeholder takes its place, its fill and the look of its text from the layout and from the master."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

_TITLES = ("title", "ctrTitle")
_MARGINALS = ("dt", "ftr", "sldNum", "hdr")


def placeholder_of(shape: Element) -> Element | None:
    return shape.find("*/nvPr/ph")


def role_of(shape: Element) -> str | None:
    """Which of the master's placeholders it answers to. None if it is no placeholder."""
    if (placeholder := placeholder_of(shape)) is None:
        return None
    kind = placeholder.get("type")
    return "title" if kind in _TITLES else kind if kind in _MARGINALS else "body"


def models_of(shape: Element, layout: Element, master: Element) -> Iterator[Element]:
    """The placeholders of the layout and of the master that a placeholder takes after."""
    if (own := placeholder_of(shape)) is None:
        return
    index = own.get("idx", "0")
    for model in layout.iterfind("cSld/spTree/*"):
        if (theirs := placeholder_of(model)) is not None and theirs.get("idx", "0") == index:
            yield (shape := model)
            break
    for model in master.iterfind("cSld/spTree/*"):
        if role_of(model) == role_of(shape):
            yield model
            break
