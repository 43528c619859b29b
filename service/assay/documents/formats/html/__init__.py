"""Web pages and the HTML of mail, as a browser shows them. Nothing is fetched and no script is run."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborHTMLParser, LexborNode

from assay.documents.formats.drawings import unread_drawing
from assay.documents.formats.html.looks import Look, looks_of
from assay.documents.lines import has_digits
from assay.documents.pieces import (
    Attachment,
    File,
    Piece,
    SparseRow,
    TextBlock,
    TextWriter,
    holds_for_each_row,
    lined_up,
    require_dense,
    struck_out,
)
from assay.text import decode_as_likely

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_DOCTYPE = re.compile(r"<!doctype", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\n\f]+")
_STRETCH = re.compile(r"\S(?:[^\n]*\S)?")
_DECIMALS = re.compile(r"[.,]\d")
_PROMPT = re.compile(
    r"\W*(?:please\b|(?:select|choose|pick)(?:\W*$| (?:an?|one|your|the) ))|[-–—].*[-–—]$", re.I
)
_PEN_DOWN = re.compile("[Mm]")
_ICON_STROKES = 12
"""An SVG with no more strokes is an icon or a rule. Each letter of outlined text takes one or two."""
# A block's edge, until neighbouring ones are joined. The parser lets no NUL through.
_EDGE = "\0"
_EDGES = re.compile(r"(?<![ \n\0])[ \n]*\0[ \0]*")
# Until the text is whole and offsets are known, each row of a table holds one of these. They are lone
# surrogates, which no parsed page holds.
_FIRST_ROW, _HEADING_ROW, _OTHER_ROW = "\ud800", "\ud801", "\ud802"
_ROW_MARK = re.compile(f"[{_FIRST_ROW}{_HEADING_ROW}{_OTHER_ROW}]")
_MAX_SPAN = 1000  # As in the HTML standard.


class _TallCell(NamedTuple):
    """A cell that takes up its columns in the rows below too."""

    start: int
    end: int
    last_row: int
    text: str


class _Line:
    """Joins stretches of text, and marks those that are struck out or raised."""

    def __init__(self) -> None:
        self._stretches: list[tuple[str, bool]] = []
        self._last = " "
        self._level = 0
        self._wants_gap = False

    def add_break(self, mark: str) -> None:
        """Something that is no running text, such as a block's edge or a whole table."""
        self._stretches.append((mark, False))
        self._last, self._level = " ", 0

    def add_gap(self) -> None:
        """What follows is in another box."""
        self._wants_gap = True

    def add_text(self, text: str, look: Look) -> None:
        if not look.shows_text and not text.isspace():
            text = "" if look.is_minute else " "
        if not text:
            return
        has_moved, starts_with_digit = look.level != self._level, text[0].isdigit()
        if look.level > 0 and has_moved and starts_with_digit:
            text = f"^{text}"
        elif self._wants_gap and not (self._last.isspace() or text[0].isspace() or _DECIMALS.match(text)):
            self._stretches.append((" ", False))
        elif has_moved and starts_with_digit and self._last.isdigit():
            text = f" {text}"  # Digits on two levels are not one number.
        self._stretches.append((text, look.is_struck))
        self._last, self._wants_gap = text[-1], False
        self._level = 0 if text.isspace() else look.level

    def finish(self) -> str:
        parts = []
        for is_struck, stretches in groupby(self._stretches, itemgetter(1)):
            text = "".join(stretch for stretch, _ in stretches)
            parts.append(_STRETCH.sub(lambda found: struck_out(found[0]), text) if is_struck else text)
        return "".join(parts)


def read_html(file: File, saved_sheets: Mapping[str, str] | None = None) -> Iterator[Piece]:
    """`saved_sheets` holds the style sheets that came with the page, by their addresses."""
    decoded = decode_as_likely(file.content, file.charset or own_charset(file.content) or file.usual_charset)
    page = LexborHTMLParser(decoded.text)
    looks = looks_of(page, saved_sheets or {}, has_doctype=bool(_DOCTYPE.search(decoded.text, 0, 4096)))
    if page.body:
        marked = _EDGES.sub("\n", _within(page.body, looks)).replace(_EDGE, "").strip(" \n")
        yield _with_tables(marked, decoded.guess)
    yield from _pictures(page, looks)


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


def _within(element: LexborNode, looks: Mapping[int, Look]) -> str:
    """It keeps a stack of its own, since each tag that a page leaves unclosed nests the rest one deeper."""
    line = _Line()
    opened = [(element.iter(include_text=True), looks[element.mem_id])]
    while opened:
        children, look = opened[-1]
        child = next(children, None)
        if look.parts_children:
            line.add_gap()
        if child is None:
            opened.pop()
            if look.is_block and opened:
                line.add_break(_EDGE)
        elif child.is_text_node:
            if not (look.parts_children and child.is_empty_text_node):
                line.add_text(child.text() if look.keeps_spaces else _SPACES.sub(" ", child.text()), look)
        elif own := looks.get(child.mem_id):
            if own.is_block:
                line.add_break(_EDGE)
            is_written = _write_whole(child, line, looks)
            opened.append((iter(()) if is_written else child.iter(include_text=True), own))
    return line.finish()


def _write_whole(element: LexborNode, line: _Line, looks: Mapping[int, Look]) -> bool:
    """Writes an element that shows something other than its children's text, and says whether it is one."""
    look = looks[element.mem_id]
    match element.tag:
        case "br":
            line.add_break("\n")
        case "input":
            line.add_text(f" {_entered(element)} ", look)
        case "select":
            line.add_text(f" {_chosen(element)} ", look)
        case "button" if not _holds(element, "button"):
            line.add_break(f" {_within(element, looks)} ")
        case "table" if not _holds(element, "table"):  # One that holds another only arranges the page.
            line.add_break("\n".join(_rows(element, looks)))
        case _:
            return False
    return True


def _holds(element: LexborNode, tag: str) -> bool:
    return any(child.css_first(tag) for child in element.iter())


def _rows(table: LexborNode, looks: Mapping[int, Look]) -> Iterator[str]:
    for caption in table.css("caption"):
        if caption.mem_id in looks:
            yield f"{_EDGE}{_within(caption, looks)}{_EDGE}"
    rows = list(_laid_out(table, looks))
    mark = _FIRST_ROW
    for (row, is_heading), line in zip(rows, lined_up([row for row, _ in rows]), strict=True):
        if row.width == 1:  # It only arranges the page, so it keeps its own line breaks.
            yield row.cells[0]
        else:
            yield (_HEADING_ROW if is_heading else mark) + line
            mark = _OTHER_ROW


def _laid_out(table: LexborNode, looks: Mapping[int, Look]) -> Iterator[tuple[SparseRow, bool]]:
    """The rows that hold text, with each cell in the column where a browser would start it.

    Each comes with whether it is marked as a heading.
    """
    shown = (row for row in table.css("tr") if row.mem_id in looks)
    tall: list[_TallCell] = []
    cell_count = covered_count = 0
    for number, row in enumerate(shown):
        cells = [cell for cell in row.iter() if cell.mem_id in looks]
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
            if (text := _within(cell, looks)).replace(_EDGE, "").strip():
                texts[column] = text
            start, column = column, column + _span(cell, "colspan")
            if (height := _span(cell, "rowspan")) > 1:
                # A name holds for each row that it spans. An amount is theirs together, and is said once.
                is_repeated = holds_for_each_row(text) and start in texts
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
    kind = (field.attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in field.attributes else "☐"
    return "" if kind in ("hidden", "password") else field.attributes.get("value") or ""


def _chosen(field: LexborNode) -> str:
    options, chosen = field.css("option"), field.css("option[selected]")
    if "multiple" not in field.attributes:
        chosen = chosen[-1:] or options[:1]
    if chosen and chosen[0].mem_id == options[0].mem_id and _is_prompt(options[0]):
        del chosen[0]
    return " ".join(option.attributes.get("label") or option.text() for option in chosen)


def _is_prompt(first: LexborNode) -> bool:
    """Whether a list's first option only asks for a choice, as "Select a country" or "-- Country --" does."""
    attributes = first.attributes
    if "value" in attributes and not attributes["value"]:
        return True
    if "hidden" in attributes or "disabled" in attributes:
        # A form that can't be edited may show its real choice so, with its value.
        return "selected" not in attributes or attributes.get("value") in (None, "0", "-1")
    return bool(_PROMPT.match(first.text().strip()))


def _pictures(page: LexborHTMLParser, looks: Mapping[int, Look]) -> Iterator[Piece]:
    """Those that are shown, and that the page itself holds."""

    def shown(selector: str) -> Iterator[LexborNode]:
        return (
            each for each in page.css(selector) if (look := looks.get(each.mem_id)) and look.shows_pictures
        )

    addresses = (
        each.attributes.get("src") or each.attributes.get("href") or each.attributes.get("xlink:href") or ""
        for each in shown("img, image")
    )
    for number, address in enumerate((each for each in addresses if each.startswith("data:")), start=1):
        yield Attachment(f"picture {number}", File(_data(address)), is_inline=True)
    for drawing in shown("svg:not(svg svg)"):
        outlines = "".join(path.attributes.get("d") or "" for path in drawing.css("path"))
        if len(_PEN_DOWN.findall(outlines)) > _ICON_STROKES:
            yield unread_drawing(len(outlines))


def _data(url: str) -> bytes:
    kind, _, data = url.partition(",")
    try:
        return (
            b64decode(unquote_to_bytes(data) + b"==") if kind.endswith("base64") else unquote_to_bytes(data)
        )
    except ValueError:
        return b""
