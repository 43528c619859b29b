"""Word documents as Word shows them, with their headers, footers and notes. Changes read as accepted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from assay.documents.formats.office_colours import VARIED, WHITE
from assay.documents.formats.office_numerals import UNKNOWN_NUMBERS, numeral
from assay.documents.formats.office_parts import Part, attribute, child, integer, points
from assay.documents.formats.office_text import (
    SMALLEST_SIZE,
    Block,
    Cell,
    Grid,
    Look,
    Paragraph,
    Row,
    Run,
    Viewer,
    has_text,
    labelled,
)
from assay.documents.formats.word_lists import Numbering
from assay.documents.formats.word_shapes import Drawings
from assay.documents.formats.word_styles import (
    Place,
    Properties,
    Styles,
    TableStyle,
    is_on,
    palette_of,
    properties_in,
)
from assay.documents.pieces import Piece, Unread

# Deleted and moved text, a pronunciation written above a word, and properties, which may hold earlier ones.
_UNSHOWN = frozenset(("del", "moveFrom", "rt", "pPr", "sdtPr", "sdtEndPr", "tcPr", "sectPr", "ctrlPr"))
_CHARACTERS = {"noBreakHyphen": "-", "cr": "\n", "br": "\n", "tab": "\t", "ptab": "\t"}
# What goes around each part of an equation, so that ½ is not read as 12.
_EQUATION_MARKS = {
    "den": ("/", " "),
    "sup": ("^", " "),
    "sub": ("_", " "),
    "d": ("(", ")"),
    "rad": ("√", " "),
    "f": (" ", ""),
    "deg": ("", " "),
    "mr": (" ", " "),
}
_NUMBER_FIELD = re.compile(r"\s*(?:AUTONUM|LISTNUM)")  # Word saves no result for these.
_ENDLESS_FIELD = Unread("A field never ends, so the text after it was not read. Save the file as a PDF.")
_NOT_IMPORTED = Unread("The document holds text that Word has yet to import. Open it there, and save it.")


def read_word(main: Part) -> Iterator[Piece]:
    settings = main.related_root("settings")
    document = _Document(main, settings)
    body = _Story(document, main).read(child(main.root, "body"))
    headers, footers = (
        [block for part in _margins(main, settings, kind) for block in _Story(document, part).read(part.root)]
        for kind in ("header", "footer")
    )
    parts = [headers, body, footers, list(document.notes("footnote")), list(document.notes("endnote"))]
    is_painted = is_on(settings.find("displayBackgroundShape"))
    paper = document.styles.paper(child(main.root, "background")) if is_painted else WHITE
    yield from Viewer().pages(parts, paper, has_backdrop=document.has_backdrop)


def _margins(main: Part, settings: Element, kind: str) -> list[Part]:
    """The headers or footers that some section shows. Word keeps those that are switched off."""
    has_even = is_on(settings.find("evenAndOddHeaders"))
    current: dict[str, Part | None] = {}  # A section that names none has those of the one before.
    shown = []
    for section in (*main.root.iterfind(".//p/pPr/sectPr"), *main.root.iterfind("body/sectPr")):
        for reference in section.iterfind(f"{kind}Reference"):
            current[reference.get("type", "default")] = main.linked(reference.get("r:id"))
        uses = {"first": is_on(section.find("titlePg")), "default": True, "even": has_even}
        shown += [part for pages, is_used in uses.items() if is_used and (part := current.get(pages))]
    return list(dict.fromkeys(shown))


class _Document:
    """What the body, the headers and the notes have in common."""

    def __init__(self, main: Part, settings: Element) -> None:
        self._main = main
        self.palette = palette_of(main.related_root("theme"), settings)
        self.styles = Styles(main.related_root("styles"), self.palette)
        self.numbering = Numbering(main.related_root("numbering"), self.styles)
        self.has_backdrop = False
        self._marks: dict[str, dict[str | None, str]] = {"footnote": {}, "endnote": {}}

    def mark(self, kind: str, note_id: str | None) -> str:
        """What stands for a note in the text. The brackets keep it from joining a number."""
        marks = self._marks[kind]
        number = numeral(len(marks) + 1, "decimal" if kind == "footnote" else "lowerRoman")
        return marks.setdefault(note_id, f"[{number}]")

    def notes(self, kind: str) -> Iterator[Block]:
        """Those whose marks have been shown."""
        if part := self._main.related(f"{kind}s"):
            for note in part.root:
                if mark := self._marks[kind].get(note.get("id")):
                    yield from _Story(self, part, mark).read(note)


@dataclass
class _Draft:
    """A paragraph while it is read."""

    styled: Sequence[Properties]
    drawings: Drawings
    runs: list[Run] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


class _Story:
    """One flow of text, such as the body, a header or a text box. A field may span its paragraphs."""

    def __init__(self, document: _Document, part: Part, note_mark: str = "") -> None:
        self._document = document
        self._styles = document.styles
        self._part = part
        self._note_mark = note_mark
        self._fields: list[bool] = []  # For each that is open, whether its result has yet to begin.
        self._open_codes = 0

    def read(self, holder: Element) -> list[Block]:
        blocks = self._blocks(holder, {})
        return [*blocks, _ENDLESS_FIELD] if self._open_codes else blocks

    def _blocks(self, holder: Element, from_table: Properties) -> list[Block]:
        blocks: list[Block] = []
        carried: list[Run] = []  # From paragraphs whose ends were deleted, so that they join the next.
        for element in _shown_within(holder, ("p", "tbl", "altChunk")):
            if element.tag == "p":
                blocks += self._paragraph(element, from_table, carried)
                continue
            blocks += [Paragraph(carried)] if carried else []
            blocks.append(self._table(element) if element.tag == "tbl" else _NOT_IMPORTED)
            carried = []
        return [*blocks, Paragraph(carried)] if carried else blocks

    def _table(self, table: Element) -> Grid:
        style = TableStyle(table, self._styles)
        rows = list(_shown_within(table, ("tr",)))
        shown = []
        for number, element in enumerate(rows):
            cells = list(self._cells(element, style, Place(number, len(rows))))  # Hidden clauses count too.
            row = Row(cells, is_on(element.find("trPr/tblHeader")))
            shown.append(row.emptied() if _is_hidden_row(element) else row)
        return Grid(shown)

    def _cells(self, row: Element, style: TableStyle, place: Place) -> Iterator[Cell]:
        if (skipped := integer(attribute(row, "trPr/gridBefore"))) > 0:
            yield Cell(span=skipped)
        row_fill = self._styles.shading(row.find("tblPrEx/shd")) or style.fill
        cells = list(_cells_within(row))
        for number, (cell, is_prompt) in enumerate(cells):
            column = Place(number, len(cells))
            direct = properties_in(cell, "tcPr")
            shading = {**style.properties("tcPr", place, column), **direct}.get("shd")
            is_empty = is_prompt or "cellDel" in direct or row.find("trPr/del") is not None
            yield Cell(
                [] if is_empty else self._blocks(cell, style.properties("rPr", place, column)),
                self._styles.shading(shading) or row_fill,
                span=max(integer(attribute(cell, "tcPr/gridSpan")), 1),
                is_continued="vMerge" in direct and direct["vMerge"].get("val") != "restart",
            )

    def _paragraph(self, paragraph: Element, from_table: Properties, carried: list[Run]) -> Iterator[Block]:
        style = self._styles.style_of("paragraph", attribute(paragraph, "pPr/pStyle"))
        drawings = Drawings(self._part, self._document.palette, self._text_box)
        draft = _Draft([from_table, self._styles.properties(style, "rPr")], drawings)
        self._add_within(paragraph, draft)
        end = properties_in(paragraph, "pPr/rPr")
        if "del" in end or "moveFrom" in end:
            carried += draft.runs
        else:
            runs = [*carried, *draft.runs]
            carried.clear()
            label = self._label(paragraph, style, end, draft)
            if has_text(runs) or not self._styles.look(end, draft.styled).is_hidden:
                stated = {**self._styles.properties(style, "pPr"), **properties_in(paragraph, "pPr")}
                fill = self._styles.shading(stated.get("shd"))
                yield Paragraph(labelled(label, runs), fill or (VARIED if drawings.is_behind_text else None))
        self._document.has_backdrop |= drawings.has_backdrop
        yield from (*drawings.blocks(), *draft.unread)

    def _label(self, paragraph: Element, style: str, end: Properties, draft: _Draft) -> Run | None:
        """A number looks like the end of its paragraph, unless the list says otherwise."""
        if paragraph.find("pPr/sectPr") is not None and not draft.runs:
            return None  # It only holds a section break.
        if (label := self._document.numbering.next_label(paragraph, style)) is None:
            return None
        if label.text is None:
            draft.unread.append(UNKNOWN_NUMBERS)
        look = self._styles.look({**end, **label.properties}, draft.styled)
        # A heading whose end is hidden runs on into the next paragraph, and keeps its number.
        is_hidden = look.is_hidden and "vanish" in label.properties
        return Run(label.text or "", replace(look, font="", is_hidden=is_hidden))

    def _text_box(self, content: Element) -> list[Block]:
        return _Story(self._document, self._part).read(content)

    def _add_within(self, holder: Element, draft: _Draft) -> None:
        for element in holder:
            if element.tag == "r":
                self._add_run(element, draft)
            elif element.tag == "sdt":
                self._add_control(element, draft)
            elif marks := _EQUATION_MARKS.get(element.tag):
                if len(element):
                    draft.runs.append(Run(marks[0]))
                    self._add_within(element, draft)
                    draft.runs.append(Run(marks[1]))
            elif element.tag not in _UNSHOWN:
                self._add_within(element, draft)

    def _add_control(self, control: Element, draft: _Draft) -> None:
        if _shows_prompt(control):
            return
        start = len(draft.runs)
        self._add_within(child(control, "sdtContent"), draft)
        own = draft.runs[start:]
        # Word writes the label, but programs that fill in forms often write the value behind it.
        if label := _label_of(control, "".join(run.text for run in own)):
            draft.runs[start:] = [Run(label, own[0].look if own else Look())]

    def _add_run(self, run: Element, draft: _Draft) -> None:
        # An equation's run has two sets of properties.
        direct = {each.tag: each for properties in run.iterfind("rPr") for each in properties}
        look = self._styles.look(direct, draft.styled)
        for element in run:
            if element.tag == "fldChar":
                self._mark_field(element, look, draft)
            elif element.tag == "instrText" and _NUMBER_FIELD.match(element.text or ""):
                draft.unread.append(UNKNOWN_NUMBERS)
            elif not (look.is_hidden or self._open_codes):
                self._add_shown(element, look, draft)

    def _add_shown(self, element: Element, look: Look, draft: _Draft) -> None:
        match element.tag:
            case "t":
                draft.runs.append(Run((element.text or "").replace("\n", " "), look))
            case "sym":
                symbol = chr(int(element.get("char", "20")[-4:], 16)).encode(errors="ignore").decode()
                draft.runs.append(Run(symbol, replace(look, font=element.get("font", ""))))
            case "footnoteReference" | "endnoteReference":
                mark = self._document.mark(element.tag.removesuffix("Reference"), element.get("id"))
                draft.runs.append(Run(mark, look))
            case "footnoteRef" | "endnoteRef":
                draft.runs.append(Run(self._note_mark, look))
            case "drawing" | "pict" | "object":
                draft.drawings.add(element)
            case "ruby":
                self._add_within(element, draft)
            case tag if tag in _CHARACTERS:
                draft.runs.append(Run(_CHARACTERS[tag], look))

    def _mark_field(self, mark: Element, look: Look, draft: _Draft) -> None:
        """A field is its start, a code, a separator, the result that is shown, and its end."""
        kind = mark.get("fldCharType")
        if kind == "begin":
            if not self._open_codes:
                draft.runs.append(Run(_choice_in(child(mark, "ffData")), look))
            self._fields.append(True)
            self._open_codes += 1
        elif self._fields:
            self._open_codes -= self._fields.pop()
            if kind == "separate":
                self._fields.append(False)


def _shown_within(holder: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """Its own paragraphs, tables or rows, even within a content control or a tracked change."""
    for element in holder:
        if element.tag in tags:
            yield element
        elif element.tag not in _UNSHOWN and not _shows_prompt(element):
            yield from _shown_within(element, tags)


def _cells_within(holder: Element, *, is_prompt: bool = False) -> Iterator[tuple[Element, bool]]:
    """Each with whether it holds a control's placeholder. Such a cell is empty, but keeps its column."""
    for element in holder:
        if element.tag == "tc":
            yield element, is_prompt
        else:
            yield from _cells_within(element, is_prompt=is_prompt or _shows_prompt(element))


def _shows_prompt(element: Element) -> bool:
    return element.tag == "sdt" and is_on(element.find("sdtPr/showingPlcHdr"))


def _is_hidden_row(row: Element) -> bool:
    height = child(row, "trPr/trHeight")
    is_flat = height.get("hRule") == "exact" and 0 < points(height.get("val"), 20) < SMALLEST_SIZE
    return is_flat or is_on(row.find("trPr/hidden"))


def _label_of(control: Element, written: str) -> str | None:
    """What a drop-down or a check box shows, where that isn't what is written in it."""
    if (box := control.find("sdtPr/checkbox")) is not None and not written and not len(child(control, "*/r")):
        return "☒" if is_on(box.find("checked")) else "☐"
    choices = child(control, "sdtPr/*[listItem]")
    labels = {choice.get("value"): choice.get("displayText") for choice in choices}
    if written in labels.values():
        return None
    is_empty = control.find("sdtContent//t") is None
    return labels.get(choices.get("lastValue") if is_empty else written)


def _choice_in(form_field: Element) -> str:
    """What a check box or a drop-down of the older kind shows. Neither has a result."""
    if (box := form_field.find("checkBox")) is not None:
        stated = box.find("checked")
        return "☒" if is_on(box.find("default") if stated is None else stated) else "☐"
    choices = child(form_field, "ddList")
    labels = dict(enumerate(entry.get("val", "") for entry in choices.iterfind("listEntry")))
    return labels.get(integer(attribute(choices, "result") or attribute(choices, "default")), "")
