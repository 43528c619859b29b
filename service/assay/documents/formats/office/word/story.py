"""A Word document's paragraphs, and the runs and fields in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Paragraph, anchoring
from assay.documents.formats.office.markup import attribute, child
from assay.documents.formats.office.numerals import UNKNOWN_NUMBERS, numeral
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.runs import Look, StyledText, has_text, labelled
from assay.documents.formats.office.word.controls import (
    UNSHOWN,
    choice_in,
    label_of,
    shown_within,
    shows_prompt,
)
from assay.documents.formats.office.word.covers import COVERED, covers_first_line
from assay.documents.formats.office.word.lists import Numbering
from assay.documents.formats.office.word.shapes import Drawings, covers_in
from assay.documents.formats.office.word.styles import Properties, Styles, palette_of, properties_in
from assay.documents.formats.office.word.tables import grid_of
from assay.documents.pieces import Rectangle, Unread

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


class WordFile:
    """What the body, the headers and the notes have in common."""

    def __init__(self, main: PackagePart, settings: Element) -> None:
        self._main = main
        self.palette = palette_of(main.related_root("theme"), settings)
        self.styles = Styles(main.related_root("styles"), self.palette)
        self.numbering = Numbering(main.related_root("numbering"), self.styles)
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
                    yield from Story(self, part, mark).read(note)


@dataclass
class _OpenParagraph:
    """A paragraph while it is read."""

    styled: Sequence[Properties]
    runs: list[StyledText] = field(default_factory=list)
    anchored: list[Block] = field(default_factory=list)
    covers: list[Rectangle] = field(default_factory=list)


class Story:
    """One flow of text, such as the body, a header or a text box. A field may span its paragraphs."""

    def __init__(self, document: WordFile, part: PackagePart, note_mark: str = "") -> None:
        self._document = document
        self._styles = document.styles
        self._part = part
        self._drawings = Drawings(part, document.palette, self._text_box)
        self._note_mark = note_mark
        self._fields: list[bool] = []  # For each that is open, whether its result has yet to begin.
        self._open_codes = 0

    def read(self, holder: Element) -> list[Block]:
        blocks = self._blocks(holder, {})
        return [*blocks, _ENDLESS_FIELD] if self._open_codes else blocks

    def _blocks(self, holder: Element, from_table: Properties) -> list[Block]:
        blocks: list[Block] = []
        carried: list[StyledText] = []  # From paragraphs whose ends were deleted, so that they join the next.
        for element in shown_within(holder, ("p", "tbl", "altChunk")):
            if element.tag == "p":
                blocks += self._paragraph(element, from_table, carried)
                continue
            blocks += [Paragraph(carried)] if carried else []
            blocks.append(
                grid_of(element, self._styles, self._blocks) if element.tag == "tbl" else _NOT_IMPORTED
            )
            carried = []
        return [*blocks, Paragraph(carried)] if carried else blocks

    def _paragraph(
        self, paragraph: Element, from_table: Properties, carried: list[StyledText]
    ) -> Iterator[Block]:
        style = self._styles.style_of("paragraph", attribute(paragraph, "pPr/pStyle"))
        draft = _OpenParagraph([from_table, self._styles.properties(style, "rPr")])
        self._add_within(paragraph, draft)
        end = properties_in(paragraph, "pPr/rPr")
        shown = None
        if "del" in end or "moveFrom" in end:
            carried += draft.runs
        else:
            runs = [*carried, *draft.runs]
            carried.clear()
            label = self._label(paragraph, style, end, draft)
            if has_text(runs) or not self._styles.look(end, draft.styled).is_hidden:
                stated = {**self._styles.properties(style, "pPr"), **properties_in(paragraph, "pPr")}
                shown = Paragraph(labelled(label, runs), self._styles.shading(stated.get("shd")))
                if any(covers_first_line(box, runs, stated) for box in draft.covers):
                    draft.anchored.append(COVERED)
        return anchoring(shown, draft.anchored)

    def _label(
        self, paragraph: Element, style: str, end: Properties, draft: _OpenParagraph
    ) -> StyledText | None:
        """A number looks like the end of its paragraph, unless the list says otherwise."""
        if paragraph.find("pPr/sectPr") is not None and not draft.runs:
            return None  # It only holds a section break.
        if (label := self._document.numbering.next_label(paragraph, style)) is None:
            return None
        if label.text is None:
            draft.anchored.append(UNKNOWN_NUMBERS)
        look = self._styles.look({**end, **label.properties}, draft.styled)
        # A heading whose end is hidden runs on into the next paragraph, and keeps its number.
        is_hidden = look.is_hidden and "vanish" in label.properties
        return StyledText(label.text or "", replace(look, font="", is_hidden=is_hidden))

    def _text_box(self, content: Element) -> list[Block]:
        return Story(self._document, self._part).read(content)

    def _add_within(self, holder: Element, draft: _OpenParagraph) -> None:
        for element in holder:
            if element.tag == "r":
                self._add_run(element, draft)
            elif element.tag == "sdt":
                self._add_control(element, draft)
            elif marks := _EQUATION_MARKS.get(element.tag):
                if len(element):
                    draft.runs.append(StyledText(marks[0]))
                    self._add_within(element, draft)
                    draft.runs.append(StyledText(marks[1]))
            elif element.tag not in UNSHOWN:
                self._add_within(element, draft)

    def _add_control(self, control: Element, draft: _OpenParagraph) -> None:
        if shows_prompt(control):
            return
        start = len(draft.runs)
        self._add_within(child(control, "sdtContent"), draft)
        own = draft.runs[start:]
        # Word writes the label, but programs that fill in forms often write the value behind it.
        if label := label_of(control, "".join(run.text for run in own)):
            draft.runs[start:] = [StyledText(label, own[0].look if own else Look())]

    def _add_run(self, run: Element, draft: _OpenParagraph) -> None:
        # An equation's run has two sets of properties.
        direct = {each.tag: each for properties in run.iterfind("rPr") for each in properties}
        look = self._styles.look(direct, draft.styled)
        for element in run:
            if element.tag == "fldChar":
                self._mark_field(element, look, draft)
            elif element.tag == "instrText" and _NUMBER_FIELD.match(element.text or ""):
                draft.anchored.append(UNKNOWN_NUMBERS)
            elif not (look.is_hidden or self._open_codes):
                self._add_shown(element, look, draft)

    def _add_shown(self, element: Element, look: Look, draft: _OpenParagraph) -> None:
        match element.tag:
            case "t":
                draft.runs.append(StyledText((element.text or "").replace("\n", " "), look))
            case "sym":
                symbol = chr(int(element.get("char", "20")[-4:], 16)).encode(errors="ignore").decode()
                draft.runs.append(StyledText(symbol, replace(look, font=element.get("font", ""))))
            case "footnoteReference" | "endnoteReference":
                mark = self._document.mark(element.tag.removesuffix("Reference"), element.get("id"))
                draft.runs.append(StyledText(mark, look))
            case "footnoteRef" | "endnoteRef":
                draft.runs.append(StyledText(self._note_mark, look))
            case "drawing" | "pict" | "object":
                draft.anchored += self._drawings.blocks(element)
                draft.covers += covers_in(element, self._document.palette)
            case "ruby":
                self._add_within(element, draft)
            case tag if tag in _CHARACTERS:
                draft.runs.append(StyledText(_CHARACTERS[tag], look))

    def _mark_field(self, mark: Element, look: Look, draft: _OpenParagraph) -> None:
        """A field is its start, a code, a separator, the result that is shown, and its end."""
        kind = mark.get("fldCharType")
        if kind == "begin":
            if not self._open_codes:
                draft.runs.append(StyledText(choice_in(child(mark, "ffData")), look))
            self._fields.append(True)
            self._open_codes += 1
        elif self._fields:
            self._open_codes -= self._fields.pop()
            if kind == "separate":
                self._fields.append(False)
