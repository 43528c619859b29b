"""Web pages and the HTML of mail, as a browser shows them. Nothing is fetched and no script is run."""

import re
from base64 import b64decode
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborHTMLParser, LexborNode

from assay.documents.pieces import Attachment, File, Piece, Text, row_of, struck_out
from assay.text import decode_as_likely

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_STRUCK_STYLE = re.compile(r"text-decoration[^;]*line-through", re.IGNORECASE)
_BOXES_STYLE = re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\n\f]+")
_UNSHOWN = frozenset(("head", "script", "style", "template", "datalist", "title", "rt", "rp", "-comment"))
_BLOCK = re.compile(
    r"address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer"
    r"|form|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
# A block's edge, until neighbouring ones are joined. The parser lets no NUL through.
_EDGE = "\0"
_EDGES = re.compile(r"(?<![ \n\0])[ \n]*\0[ \0]*")
_MAX_SPAN = 1000  # As in the HTML standard.


def read_html(file: File) -> Iterator[Piece]:
    meta = _META_CHARSET.search(file.content, 0, 4096)
    decoded = decode_as_likely(
        file.content, file.charset or (meta[1].decode() if meta else file.usual_charset)
    )
    page = LexborHTMLParser(decoded.text)
    if page.body:
        yield Text(_EDGES.sub("\n", _shown(page.body)).replace(_EDGE, "").strip(" \n"), decoded.guess)
    for number, picture in enumerate(page.css('img[src^="data:"]'), start=1):
        yield Attachment(f"picture {number}", File(_data(picture.attributes["src"] or "")), is_inline=True)


def _shown(node: LexborNode) -> str:
    if node.is_text_node:
        return _SPACES.sub(" ", node.text())
    if _is_hidden(node):
        return ""
    match node.tag:
        case "br":
            return "\n"
        case "input" | "select":
            return f" {_entered(node)} "
        case "button":
            return f" {_within(node)} "
        case "pre" | "textarea":
            for line_break in node.css("br"):
                line_break.replace_with("\n")
            inner = node.text()
        case "table" if not any(child.css_first("table") for child in node.iter()):
            inner = "\n".join(_rows(node))  # One that holds another only arranges the page.
        case "sup":
            return f"^{_within(node)}" if node.text().strip().isdigit() else _within(node)
        case _:
            inner = _within(node)
    return f"{_EDGE}{inner}{_EDGE}" if _BLOCK.fullmatch(node.tag or "") else inner


def _within(node: LexborNode) -> str:
    style = node.attributes.get("style") or ""
    children = [_shown(child) for child in node.iter(include_text=True)]
    text = " ".join(filter(str.strip, children)) if _BOXES_STYLE.search(style) else "".join(children)
    return struck_out(text) if node.tag in ("del", "s", "strike") or _STRUCK_STYLE.search(style) else text


def _is_hidden(node: LexborNode) -> bool:
    if node.tag in _UNSHOWN:
        return True
    return "hidden" in node.attributes or bool(_HIDDEN_STYLE.search(node.attributes.get("style") or ""))


def _rows(table: LexborNode) -> Iterator[str]:
    yield from map(_shown, table.css("caption"))
    covered: dict[int, int] = {}  # For each column, the row before which a cell from above ends.
    rows = [
        row for row in table.css("tr") if not (_is_hidden(row) or (row.parent and _is_hidden(row.parent)))
    ]
    for number, row in enumerate(rows):
        cells: list[str] = []
        for cell in (each for each in row.iter() if not _is_hidden(each)):
            while covered.get(len(cells), 0) > number:
                cells.append("")
            for text in [_within(cell)] + [""] * (_span(cell, "colspan") - 1):
                covered[len(cells)] = number + _span(cell, "rowspan")
                cells.append(text)
        filled = [cell for cell in cells if cell.strip(" \n\xa0\0")]
        if len(cells) == 1:
            yield from filled
        elif filled:
            yield row_of(cell.replace(_EDGE, " ") for cell in cells)


def _span(cell: LexborNode, name: str) -> int:
    written = (cell.attributes.get(name) or "").strip()[:5]
    return min(max(int(written), 1), _MAX_SPAN) if written.isdecimal() else 1


def _entered(field: LexborNode) -> str:
    if field.tag == "select":
        return " ".join(option.text() for option in field.css("option[selected]") or field.css("option")[:1])
    kind = (field.attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in field.attributes else "☐"
    return "" if kind in ("hidden", "password") else field.attributes.get("value") or ""


def _data(url: str) -> bytes:
    kind, _, data = url.partition(",")
    try:
        return (
            b64decode(unquote_to_bytes(data) + b"==") if kind.endswith("base64") else unquote_to_bytes(data)
        )
    except ValueError:
        return b""
