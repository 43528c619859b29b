"""A page's pictures, drawings and frames."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborHTMLParser, LexborNode

from assay.documents.formats.drawings import unread_drawing
from assay.documents.formats.html.looks import Look
from assay.documents.pieces import Attachment, File, Piece

_PEN_DOWN = re.compile("[Mm]")
_ICON_STROKES = 12
"""An SVG with no more strokes is an icon or a rule. Each letter of outlined text takes one or two."""


def pictures_in(page: LexborHTMLParser, looks: Mapping[int, Look]) -> Iterator[Piece]:
    """Those that are shown, and that the page itself holds."""

    def shown(selector: str) -> Iterator[LexborNode]:
        return (
            each for each in page.css(selector) if (look := looks.get(each.mem_id)) and look.shows_pictures
        )

    addresses = map(_address, shown("img, image"))
    for number, address in enumerate((each for each in addresses if each.startswith("data:")), start=1):
        yield Attachment(f"picture {number}", File(_data(address)), is_inline=True)
    for frame in shown("iframe[srcdoc]"):
        if content := frame.attributes.get("srcdoc"):
            yield Attachment("frame", File(f"<!DOCTYPE html>{content}".encode(), "utf-8"))
    for drawing in shown("svg:not(svg svg)"):
        outlines = "".join(path.attributes.get("d") or "" for path in drawing.css("path"))
        if len(_PEN_DOWN.findall(outlines)) > _ICON_STROKES:
            yield unread_drawing(len(outlines))


def hidden_addresses(page: LexborHTMLParser, looks: Mapping[int, Look]) -> set[str]:
    """Those of the pictures that the page holds and shows nowhere, such as `cid:logo`."""
    shown: set[str] = set()
    hidden: set[str] = set()
    for picture in page.css("img, image"):
        look = looks.get(picture.mem_id)
        (shown if look and look.shows_pictures else hidden).add(_address(picture))
    return hidden - shown - {""}


def _address(picture: LexborNode) -> str:
    return next(filter(None, map(picture.attributes.get, ("src", "href", "xlink:href"))), "")


def _data(url: str) -> bytes:
    kind, _, data = url.partition(",")
    try:
        return (
            b64decode(unquote_to_bytes(data) + b"==") if kind.endswith("base64") else unquote_to_bytes(data)
        )
    except ValueError:
        return b""
