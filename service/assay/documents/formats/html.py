"""Web pages and the HTML of mail, as a browser shows them. Nothing is fetched and no script is run."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborHTMLParser, LexborNode

from assay.documents.lines import has_digits
from assay.documents.pieces import (
    Attachment,
    File,
    Piece,
    SparseRow,
    TextBlock,
    TextWriter,
    lined_up,
    require_dense,
    struck_out,
)
from assay.text import decode_as_likely

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# Only a declaration's first `text-decoration` is tried, since each try may read to its end.
_STRUCK_STYLE = re.compile(r"(?:^|;)(?>[^;]*?text-decoration)[^;]*line-through", re.IGNORECASE)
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
# Until the text is whole and offsets are known, each row of a table holds one of these. They are lone
# surrogates, which no parsed page holds.
_FIRST_ROW, _HEADING_ROW, _OTHER_ROW = "\ud800", "\ud801", "\ud802"
_ROW_MARK = re.compile(f"[{_FIRST_ROW}{_HEADING_ROW}{_OTHER_ROW}]")
_LONGEST_REPEATED = 80
_AMOUNT = re.compile(r"\d[.,]\d\d(?![\d.,])")
_MAX_SPAN = 1000  # As in the HTML standard.


class _TallCell(NamedTuple):
    """A cell that takes up its columns in the rows below too."""

    start: int
    end: int
    last_row: int
    text: str


def read_html(file: File) -> Iterator[Piece]:
    decoded = decode_as_likely(file.content, file.charset or own_charset(file.content) or file.usual_charset)
    page = LexborHTMLParser(decoded.text)
    if page.body:
        marked = _EDGES.sub("\n", _shown(page.body)).replace(_EDGE, "").strip(" \n")
        yield _with_tables(marked, decoded.guess)
    for number, picture in enumerate(page.css('img[src^="data:"]'), start=1):
        yield Attachment(f"picture {number}", File(_data(picture.attributes["src"] or "")), is_inline=True)


def own_charset(content: bytes) -> str | None:
    """What the page declares in a `<meta>` near its start."""
    meta = _META_CHARSET.search(content, 0, 4096)
    return meta[1].decode() if meta else None


def _with_tables(marked: str, guessed_encoding: str | None) -> TextBlock:
    writer = TextWriter()
    for line in marked.split("\n"):
        if _FIRST_ROW in line:
            writer.end_table()
        if _ROW_MARK.search(line):
            writer.add_row(_ROW_MARK.sub("", line), is_heading=_HEADING_ROW in line)
        else:
            writer.add_line(line)
    return writer.finish(guessed_encoding)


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
    rows = list(_laid_out(table))
    mark = _FIRST_ROW
    for (row, is_heading), line in zip(rows, lined_up([row for row, _ in rows]), strict=True):
        if row.width == 1:  # It only arranges the page, so it keeps its own line breaks.
            yield row.cells[0]
        else:
            yield (_HEADING_ROW if is_heading else mark) + line
            mark = _OTHER_ROW


def _laid_out(table: LexborNode) -> Iterator[tuple[SparseRow, bool]]:
    """The rows that hold text, with each cell in the column where a browser would start it.

    Each comes with whether it is marked as a heading.
    """
    shown = (
        row for row in table.css("tr") if not (_is_hidden(row) or (row.parent and _is_hidden(row.parent)))
    )
    tall: list[_TallCell] = []
    cell_count = covered_count = 0
    for number, row in enumerate(shown):
        cells = [cell for cell in row.iter() if not _is_hidden(cell)]
        if not cells:
            continue
        # The leftmost is last, to be taken first.
        above = sorted((each for each in tall if each.last_row >= number), reverse=True)
        tall = list(above)
        cell_count, covered_count = cell_count + len(cells), covered_count + len(above)
        require_dense(covered_count, cell_count)
        texts, column = {each.start: each.text for each in above if each.text}, 0
        for cell in cells:
            while above and above[-1].start <= column:
                column = max(column, above.pop().end)
            if (text := _within(cell)).replace(_EDGE, "").strip():
                texts[column] = text
            start, column = column, column + _span(cell, "colspan")
            if (height := _span(cell, "rowspan")) > 1:
                # A name holds for each row that it spans. An amount is theirs together, and is said once.
                is_repeated = len(text) <= _LONGEST_REPEATED and not _AMOUNT.search(text) and start in texts
                tall.append(_TallCell(start, column, number + height - 1, text if is_repeated else ""))
        if column > 1:
            texts = {at: text.replace(_EDGE, " ") for at, text in texts.items()}
        if texts:
            yield (
                SparseRow(dict(sorted(texts.items())), width=max(column, max(texts) + 1)),
                _is_heading(row, cells),
            )


def _is_heading(row: LexborNode, cells: list[LexborNode]) -> bool:
    """A row of totals is often set in `<th>` too, so outside `<thead>` a heading has no digits."""
    if row.parent and row.parent.tag == "thead":
        return True
    return all(cell.tag == "th" for cell in cells) and not has_digits(row.text())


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
