"""OpenDocument's paragraphs, lists, tables and frames. A document and a slide have the same ones."""

import posixpath
import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from assay.documents.formats.office_colours import VARIED, WHITE, Paint, blots_out, is_alike
from assay.documents.formats.office_numerals import UNKNOWN_NUMBERS
from assay.documents.formats.office_parts import Package, Part, attribute, child, integer, is_true, points
from assay.documents.formats.office_pictures import UNCROPPED, picture, size_in_points
from assay.documents.formats.office_text import (
    MAY_BE_COVERED,
    SMALLEST_SIZE,
    Block,
    Box,
    Cell,
    Grid,
    Paragraph,
    Row,
    Run,
    has_text,
    labelled,
    plain,
)
from assay.documents.formats.opendocument_lists import Counter
from assay.documents.formats.opendocument_styles import Properties, Styles, fill_of, look_of, merged
from assay.documents.pieces import Attachment, File, Rectangle, Unread

SHAPES = frozenset(
    (
        *("frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "regular-polygon", "path"),
        *("caption", "line", "polyline", "connector", "measure", "control", "g"),
    )
)

_UNSHOWN = frozenset(
    (
        *("tracked-changes", "annotation", "forms", "placeholder", "ruby-text", "number", "script"),
        *("desc", "event-listeners", "enhanced-geometry", "notes", "binary-data"),
    )
)
_SPACES = re.compile(r"[ \t\r\n]+")
_MOST_REPEATS = 64
_UNREAD_OBJECT = Unread("An embedded object is of a kind that Assay doesn't read. Save the file as a PDF.")
_TOO_REPEATED = Unread(f"A table repeats a cell over {_MOST_REPEATS} times. Save the file as a PDF.")


class _List(NamedTuple):
    counter: Counter
    style: str | None
    level: int


@dataclass
class _Draft:
    """A paragraph while it is read."""

    runs: list[Run] = field(default_factory=list)
    anchored: list[Block] = field(default_factory=list)
    is_hidden: bool = False
    is_on_shape: bool = False


class TextReader:
    """Reads the elements of one part, in the order that they have there."""

    def __init__(self, package: Package, part: Element, styles: Styles) -> None:
        self._package = package
        self._styles = styles
        self._deletions = {each.get("id") for each in part.iterfind(".//changed-region[deletion]")}
        self._open_deletions: set[str | None] = set()
        self._controls = {each.get("id"): each for each in part.iterfind(".//forms//*[@id]")}
        self._headings = Counter()
        self._lists_by_id: dict[str | None, Counter] = {}
        self._lists_by_style: dict[str | None, Counter] = {}
        self.notes: list[Block] = []
        self.has_backdrop = False
        """Whether something painted floats where any text may lie on it."""
        self._note_count = 0

    def blocks(self, holder: Element, inherited: Properties) -> Iterator[Block]:
        """`inherited` are the text properties that its paragraphs start from."""
        for element in holder:
            yield from self._block(element, inherited)

    def contents(self, shape: Element) -> list[Block]:
        """What one shape or frame shows."""
        inherited = merged(
            [
                self._styles.of_shape(shape, "text"),
                self._styles.properties("paragraph", shape.get("text-style-name"), "text"),
            ]
        )
        if shape.tag == "control":
            return [plain(_entered(self._controls.get(shape.get("control"), Element(""))))]
        if shape.tag != "frame":
            return [*self.blocks(shape, inherited), *self.wallpaper(self._styles.of_shape(shape, "graphic"))]
        for element in shape:  # The first is what the frame shows. The others stand in for it.
            if element.tag in ("text-box", "table"):
                return list(self._block(element, inherited))
            if element.tag == "image":
                # A drawing such as SVG comes with a copy in pixels, which is the one that OCR reads.
                copies = shape.findall("image")
                return [self._picture(copies[-1], shape), *self.blocks(element, inherited)]
            if element.tag in ("object", "object-ole"):
                return list(self._object(element))
        return []

    def fill(self, shape: Element) -> Paint | None:
        if shape.tag in ("line", "polyline", "connector", "measure"):
            return None
        if attribute(shape, "image", "href") and shape[0].tag == "image":
            return VARIED
        stated = self._styles.of_shape(shape, "graphic")
        return fill_of(stated if shape.tag == "frame" else {"fill": "solid", **stated})

    def wallpaper(self, stated: Properties) -> Iterator[Block]:
        """The picture that fills a shape or a page."""
        image = self._styles.find("fill-image", stated.get("fill-image-name"))
        if stated.get("fill") == "bitmap" and image is not None:
            yield self._picture(image, image)

    def _block(self, element: Element, inherited: Properties) -> Iterator[Block]:
        match element.tag:
            case "p" | "h":
                yield from self._paragraph(element, inherited, self._heading_label(element))
            case "list":
                yield from self._list(element, inherited, None)
            case "numbered-paragraph":
                for paragraph in (*element.iterfind("p"), *element.iterfind("h")):
                    yield from self._paragraph(paragraph, inherited, element.findtext("number"))
            case "table":
                yield self._table(element, inherited)
            case "section":
                blocks = list(self.blocks(element, inherited))  # Hidden clauses are counted too.
                display = element.get("display")
                if display != "none" and not (display == "condition" and _is_hidden(element)):
                    yield Box(blocks, self._styles.fill("section", element.get("style-name")))
            case "change-start" | "change-end":
                self._mark_change(element)
            case tag if tag in SHAPES:
                yield from self._anchored(element, _Draft())
            case tag if tag not in _UNSHOWN and not tag.endswith("-source"):
                yield from self.blocks(element, inherited)

    def _heading_label(self, paragraph: Element) -> str | None:
        style = self._styles.properties("paragraph", paragraph.get("style-name"), "")
        is_exempt = is_true(paragraph.get("is-list-header")) or style.get("list-style-name") == ""
        if paragraph.tag != "h" or is_exempt:
            return ""
        start = paragraph.get("start-value", "1") if is_true(paragraph.get("restart-numbering")) else None
        level = max(integer(paragraph.get("outline-level")), 1)
        return self._headings.next_label(self._styles.find("outline-style", None), level, start)

    def _list(self, element: Element, inherited: Properties, outer: _List | None) -> Iterator[Block]:
        style = element.get("style-name") or (outer.style if outer else None)
        if outer:
            own = _List(outer.counter, style, outer.level + 1)
        else:
            before = self._lists_by_style.get(style) if is_true(element.get("continue-numbering")) else None
            own = _List(
                self._lists_by_id.get(element.get("continue-list", "")) or before or Counter(), style, 1
            )
            self._lists_by_id[element.get("id")] = self._lists_by_style[style] = own.counter
        for item in element:
            is_labelled = item.tag == "list-item"
            for inner in item:
                if inner.tag == "list":
                    yield from self._list(inner, inherited, own)
                elif inner.tag in ("p", "h"):
                    label = self._item_label(item, inner, own) if is_labelled else ""
                    yield from self._paragraph(inner, inherited, label)
                is_labelled &= inner.tag not in ("list", "p", "h")

    def _item_label(self, item: Element, paragraph: Element, listed: _List) -> str | None:
        of_paragraph = self._styles.properties("paragraph", paragraph.get("style-name"), "")
        name = item.get("style-override") or listed.style or of_paragraph.get("list-style-name")
        style = self._styles.find("list-style", name)
        outline = self._styles.find("outline-style", None)
        if style is None and outline is not None and name == outline.get("name"):
            return self._headings.next_label(outline, listed.level, item.get("start-value"))
        return listed.counter.next_label(style, listed.level, item.get("start-value"))

    def _table(self, table: Element, inherited: Properties) -> Box:
        hidden_columns = _hidden_columns(table)
        rows: list[Row] = []
        last_rows: dict[int, int] = {}  # By column, the last row that the cell above takes up.
        for number, (row, is_heading) in enumerate(_table_parts(table, "table-row")):
            cells, column = [], 0
            for element in row:
                if element.tag == "table-cell":
                    last_rows[column] = number + integer(element.get("number-rows-spanned"), 1) - 1
                    cell = self._cell(element, row, table, inherited)
                else:
                    cell = Cell(is_continued=last_rows.get(column, -1) >= number)
                count = _repeats(element, "columns")
                if column not in hidden_columns:
                    cells += _repeated(cell, count)
                column += count
            rows += self._as_shown(Row(cells, is_heading), row)
        style = table.get("style-name")
        is_shown = self._styles.properties("table", style, "table").get("display") != "false"
        return Box([Grid(rows)] if is_shown else [], self._styles.fill("table", style))

    def _as_shown(self, row: Row, element: Element) -> list[Row]:
        stated = self._styles.properties("table-row", element.get("style-name"), "table-row")
        is_flat = 0 < points(stated.get("row-height")) < SMALLEST_SIZE
        if is_flat or element.get("visibility", "visible") != "visible":
            return [row.emptied()]
        count = _repeats(element, "rows")
        if count == 1 or not any(cell.blocks for cell in row.cells):
            return [row]
        if count > _MOST_REPEATS or element.find(".//table") is not None:
            return [row, Row([Cell([_TOO_REPEATED])])]
        return [row] * count

    def _cell(self, cell: Element, row: Element, table: Element, inherited: Properties) -> Cell:
        style = cell.get("style-name") or row.get("default-cell-style-name")
        fill = self._styles.fill("table-cell", style) or self._styles.fill("table-row", row.get("style-name"))
        # A slide's table may take its fills from a template.
        is_templated = table.get("use-first-row-styles") or table.get("use-banding-rows-styles")
        inherited = merged([inherited, self._styles.properties("table-cell", style, "text")])
        return Cell(list(self.blocks(cell, inherited)), fill or (VARIED if is_templated else None))

    def _paragraph(self, paragraph: Element, inherited: Properties, label: str | None) -> Iterator[Block]:
        style = paragraph.get("style-name")
        stated = merged([inherited, self._styles.properties("paragraph", style, "text")])
        draft = _Draft()
        self._add_within(paragraph, stated, draft)
        look = replace(look_of(stated), font="")
        if draft.is_hidden or (look.is_hidden and not has_text(draft.runs)):
            return
        fill = self._styles.fill("paragraph", style) or (VARIED if draft.is_on_shape else None)
        if has_text(draft.runs):
            yield Paragraph(labelled(Run(label or "", look), draft.runs), fill)
        if draft.anchored:
            yield Box(draft.anchored, VARIED if draft.is_on_shape else None)
        if label is None:
            yield UNKNOWN_NUMBERS

    def _add_within(self, holder: Element, stated: Properties, draft: _Draft) -> None:
        self._add_text(_SPACES.sub(" ", holder.text or ""), stated, draft)
        for element in holder:
            self._add(element, stated, draft)
            self._add_text(_SPACES.sub(" ", element.tail or ""), stated, draft)

    def _add_text(self, text: str, stated: Properties, draft: _Draft) -> None:
        if text and not self._open_deletions:
            draft.runs.append(Run(text, look_of(stated)))

    def _add(self, element: Element, stated: Properties, draft: _Draft) -> None:
        is_shown = stated.get("display") != "none" and not self._open_deletions
        match element.tag:
            case "span":
                own = self._styles.properties("text", element.get("style-name"), "text")
                self._add_within(element, merged([stated, own]), draft)
            case "s" | "tab" | "line-break":
                self._add_text({"s": " ", "tab": "\t", "line-break": "\n"}[element.tag], stated, draft)
            case "change-start" | "change-end":
                self._mark_change(element)
            case "hidden-paragraph":
                draft.is_hidden |= _is_hidden(element)
            case "hidden-text" if _is_hidden(element):
                pass
            case "content-control" if is_true(element.get("showing-place-holder")):
                pass
            case "content-control" if label := _label_of(element):
                self._add_text(label, stated, draft)
            case "fieldmark" | "fieldmark-start":
                self._add_text(_choice_in(element), stated, draft)
            case "note":
                if is_shown:
                    self._add_text(self._note(element), stated, draft)
            case "control":
                self._add_text(
                    f" {_entered(self._controls.get(element.get('control'), element))} ", stated, draft
                )
            case tag if tag in SHAPES:
                if is_shown:
                    draft.anchored += self._anchored(element, draft)
            case tag if tag not in _UNSHOWN and element.get("display") != "none":
                self._add_within(element, stated, draft)

    def _mark_change(self, mark: Element) -> None:
        """Deleted text is usually moved to the list of changes, but may be left between two marks."""
        if mark.tag == "change-end":
            self._open_deletions.discard(mark.get("change-id"))
        elif mark.get("change-id") in self._deletions:
            self._open_deletions.add(mark.get("change-id"))

    def _note(self, note: Element) -> str:
        """Gives what stands for it in the text. The brackets keep that from joining a number."""
        self._note_count += 1
        mark = f"[{note.findtext('note-citation') or self._note_count}]"
        blocks = list(self.blocks(child(note, "note-body"), {}))
        if blocks and isinstance(first := blocks[0], Paragraph):
            blocks[0] = first._replace(runs=[Run(f"{mark} "), *first.runs])
        self.notes += blocks
        return mark

    def _anchored(self, shape: Element, draft: _Draft) -> Iterator[Block]:
        """A shape in flowing text, whose place on the page is not known."""
        stated = self._styles.of_shape(shape, "graphic")
        if shape.get("display") in ("none", "printer") or stated.get("visible") == "false":
            return
        if shape.tag == "g":
            members = _Draft()
            blocks = [
                block for each in shape if each.tag in SHAPES for block in self._anchored(each, members)
            ]
            is_painted = any(self.fill(each) for each in shape if each.tag in SHAPES)
            yield Box([each for each in blocks if each != MAY_BE_COVERED], VARIED if is_painted else None)
            return
        fill, blocks = self.fill(shape), self.contents(shape)
        yield Box(blocks, fill)
        floats = stated.get("wrap") == "run-through" and shape.get("anchor-type") != "as-char"
        if fill and floats and points(shape.get("height")) >= 6 and not "".join(shape.itertext()).strip():
            if not is_alike(fill, WHITE):
                self.has_backdrop = draft.is_on_shape = True
            if blots_out(fill) and stated.get("run-through") != "background":
                yield MAY_BE_COVERED

    def _picture(self, image: Element, frame: Element) -> Block:
        if data := image.findtext("binary-data"):
            return Attachment("picture", File(b64decode(data)), is_inline=True)
        part = self._part(image.get("href", ""))
        clip = self._styles.of_shape(frame, "graphic").get("clip", "").removeprefix("rect(")
        sides = [points(side) for side in clip.replace(",", " ").split()]
        if len(sides) != 4 or not any(sides) or (size := size_in_points(part)) is None:
            return picture(part, UNCROPPED)
        (top, right, bottom, left), (width, height) = sides, size
        return picture(part, Rectangle(left / width, top / height, right / width, bottom / height))

    def _object(self, element: Element) -> Iterator[Block]:
        """A chart, as its titles and the table of its values, or a file of another program."""
        folder = element.get("href", "")
        content = self._part(f"{folder}/content.xml")
        if content and (chart := content.root.find("body/chart/chart[table]")) is not None:
            yield from (plain("".join(title.itertext())) for title in chart.iterfind(".//title/p"))
            yield self._table(child(chart, "table"), {})
        elif (enclosed := self._part(folder)) and enclosed.content:
            yield Attachment(posixpath.basename(enclosed.name), File(enclosed.content))
        else:
            yield _UNREAD_OBJECT

    def _part(self, link: str) -> Part | None:
        name = posixpath.normpath(unquote(link))
        return self._package.part(name) if name in self._package else None


def _table_parts(holder: Element, tag: str, *, is_heading: bool = False) -> Iterator[tuple[Element, bool]]:
    """A table's rows or columns, even within groups. Each comes with whether it is a heading."""
    for element in holder:
        if element.tag == tag:
            yield element, is_heading
        elif element.tag not in ("table-row", "table-column") and element.get("display") != "false":
            yield from _table_parts(element, tag, is_heading=is_heading or "header" in element.tag)


def _hidden_columns(table: Element) -> set[int]:
    hidden: set[int] = set()
    column = 0
    for element, _ in _table_parts(table, "table-column"):
        count = _repeats(element, "columns")
        if element.get("visibility", "visible") != "visible":
            hidden.update(range(column, column + min(count, _MOST_REPEATS)))
        column += count
    return hidden


def _is_hidden(element: Element) -> bool:
    """Whether its condition held when it was saved, or always does."""
    condition = element.get("condition", "").rpartition(":")[2].strip().lower()
    return is_true(element.get("is-hidden")) or is_true(condition)


def _repeats(element: Element, direction: str) -> int:
    return max(integer(element.get(f"number-{direction}-repeated")), 1)


def _repeated(cell: Cell, count: int) -> list[Cell]:
    if count == 1 or not cell.blocks:
        return [cell._replace(span=count)]
    if count > _MOST_REPEATS or any(isinstance(block, Box) for block in cell.blocks):
        return [Cell([*cell.blocks, _TOO_REPEATED], cell.fill, span=count)]
    return [cell] * count


def _entered(control: Element) -> str:
    """What a form's control shows."""
    if control.tag in ("checkbox", "radio"):
        is_ticked = control.get("current-state") == "checked" or is_true(control.get("current-selected"))
        return f"{'☒' if is_ticked else '☐'} {control.get('label', '')}"
    if control.tag == "listbox":
        chosen = (option for option in control.iterfind("option") if is_true(option.get("current-selected")))
        return " ".join(option.get("label", "") for option in chosen)
    if control.tag in ("password", "hidden"):
        return ""
    return control.get("current-value") or control.get("value") or control.get("label", "")


def _label_of(control: Element) -> str | None:
    """A drop-down's label, where the value behind it is written in its place."""
    labels = {each.get("value"): each.get("display-text") for each in control.iterfind("list-item")}
    written = "".join(control.itertext())
    return None if written in labels.values() else labels.get(written)


def _choice_in(mark: Element) -> str:
    """What a check box or a drop-down that came from Word shows."""
    stated = {each.get("name"): each.get("value") for each in mark}
    if mark.get("type", "").endswith("FORMCHECKBOX"):
        return "☒" if is_true(stated.get("Checkbox_Checked")) else "☐"
    labels = dict(
        enumerate(each.get("value", "") for each in mark if each.get("name") == "Dropdown_ListEntry")
    )
    return labels.get(integer(stated.get("Dropdown_Selected")), "")
