"""An RTF document's paragraphs, and the groups and control words in them."""

import re
from dataclasses import replace

from striprtf.striprtf import destinations, specialchars

from assay.documents.formats.office.blocks import Block, Box, Paragraph, anchoring
from assay.documents.formats.office.colours import BLACK, WHITE
from assay.documents.formats.office.numerals import UNKNOWN_NUMBERS
from assay.documents.formats.office.rtf.formats import Format, Tables, formatted
from assay.documents.formats.office.rtf.shapes import blocks_of_shape, fill_of_shape, picture_of
from assay.documents.formats.office.rtf.syntax import Group, Word
from assay.documents.formats.office.rtf.tables import Flow, RowFormat
from assay.documents.formats.office.runs import Look, StyledText, has_text, labelled, tick_box
from assay.documents.pieces import Unread

CHARACTERS: dict[str, str] = {**specialchars, "column": "\n", "page": "\n"}
# Groups that hold text that is shown, though they are marked as holding something else.
_TRANSPARENT = ("object", "result", "shppict", "ud", "nesttableprops", "do", "shpgrp", "shpinst", "field")
SKIPPED = frozenset((*destinations, "nonshppict")) - {*_TRANSPARENT}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,3})\b[^"]*(?:"([^"]*)")?')
_UNSET = 25  # A form field's result, where its default holds.
_EQUATION = Unread("An equation was not read. Save the file as DOCX or PDF.", is_small=True)


class RtfFile:
    """What the body, the headers and the notes have in common."""

    def __init__(self, root: Group) -> None:
        self.words = root.words()
        self.tables = Tables(root)
        background = next(root.first("background").groups("shp"), None)
        self.paper = (fill_of_shape(background) if background else None) or WHITE
        self.headers: list[Block] = []
        self.footers: list[Block] = []
        self.notes: list[Block] = []
        self.note_count = 0

    def shows(self, margin: str) -> bool:
        """Whether a header or a footer is in use. That of first or left pages may be switched off."""
        needs = {"f": "titlepg", "l": "facingp"}.get(margin[len("header") :])
        return needs is None or needs in self.words


class Story:
    """One flow of text, such as the body, a header or a text box."""

    def __init__(self, document: RtfFile, note_mark: str = "") -> None:
        self._document = document
        self._note_mark = note_mark
        self._format = Format()
        self._flow = Flow()
        self._row, self._inner_row = RowFormat(), RowFormat()
        self._runs: list[StyledText] = []
        self._label: StyledText | None = None
        self._anchored: list[Block] = []

    def read(self, group: Group) -> list[Block]:
        self._add_items(group)
        if self._runs or self._anchored:
            self._end_paragraph(self._format.depth)
        return self._flow.finish()

    @property
    def _is_shown(self) -> bool:
        return not (self._format.look.is_hidden or self._format.is_deleted)

    def _add_items(self, group: Group) -> None:
        for item in group.items:
            if isinstance(item, str):
                self._add_text(item)
            elif isinstance(item, Word):
                self._obey(item, self._inner_row if group.name == "nesttableprops" else self._row)
            elif isinstance(item, Group):
                outer = self._format
                self._add_group(item)
                self._format = outer

    def _add_text(self, text: str, font: str | None = None) -> None:
        if text and self._is_shown:
            look = self._format.look
            if look.highlight and not look.colour:
                # An automatic colour turns white on dark shading, but not under a highlighter.
                look = replace(look, colour=BLACK)
            run = StyledText(text, replace(look, font=font) if font else look)
            self._runs.append(run.on(self._format.shading) if self._format.shading else run)

    def _add_group(self, group: Group) -> None:
        document = self._document
        match group.name:
            case "listtext" | "pntext":
                self._read_label(group)
            case "header" | "headerl" | "headerr" | "headerf":
                document.headers += Story(document).read(group) if document.shows(group.name) else ()
            case "footer" | "footerl" | "footerr" | "footerf":
                document.footers += Story(document).read(group) if document.shows(group.name) else ()
            case "footnote" if self._is_shown:
                document.notes += Story(document, f"[{document.note_count}]").read(group)
            case "fldinst":
                self._add_field(group)
            case "pict" if self._is_shown:
                self._anchored.append(picture_of(group))
            case "shp" if self._is_shown:
                self._anchored += blocks_of_shape(group, Story(document).read)
            case "dptxbxtext" if self._is_shown:
                self._anchored.append(Box(Story(document).read(group)))
            case "mmath" if self._is_shown:
                self._anchored.append(_EQUATION)
            case "upr":  # The same text twice, the second time in Unicode.
                self._add_items(group.first("ud"))
            case name if name in _TRANSPARENT or not (group.is_optional or name in SKIPPED):
                self._add_items(group)

    def _read_label(self, group: Group) -> None:
        start = len(self._runs)
        self._add_items(group)
        runs, self._runs[start:] = self._runs[start:], []
        text, look = "".join(run.text for run in runs).strip(), runs[0].look if runs else Look()
        is_bullet = len(text) == 1 and not (
            text.isalnum() and look.font.lower() not in ("symbol", "wingdings")
        )
        self._label = StyledText("•" if is_bullet else text, replace(look, font=""))

    def _add_field(self, code: Group) -> None:
        """Some fields have no result, and are drawn from their code."""
        form = code.first("formfield")
        stated = {
            name: number for each in (form, *form.groups("fftype")) for name, number in each.words().items()
        }
        result = stated.get("ffres", _UNSET)
        result = stated.get("ffdefres") if result == _UNSET else result
        if stated.get("fftype") == 1:
            self._add_text(tick_box(is_ticked=bool(result)))
        elif stated.get("fftype") == 2:
            labels = dict(enumerate(label.text() for label in form.groups("ffl")))
            self._add_text(labels.get(result or 0, ""))
        elif symbol := _SYMBOL_FIELD.match(code.text()):
            self._add_text(chr(int(symbol[1])), symbol[2])
        elif code.text().split()[:1] == ["EQ"] and self._is_shown:
            self._anchored.append(_EQUATION)

    def _obey(self, word: Word, row: RowFormat) -> None:
        depth = self._format.depth
        match word.name:
            case "par" | "sect":
                if self._is_shown:  # Otherwise the paragraph runs on into the next.
                    self._end_paragraph(depth)
                elif has_text(self._runs):
                    self._runs.append(StyledText(" "))
                else:
                    self._label = None
            case "cell" | "nestcell":
                depth = 1 if word.name == "cell" else max(depth, 2)
                self._end_paragraph(depth)
                self._flow.end_cell(depth)
            case "row":
                self._flow.end_row(1, row)
            case "nestrow":
                self._flow.end_row(max(depth, 2), row)
            case "chftn" if self._is_shown:
                self._document.note_count += not self._note_mark
                self._add_text(self._note_mark or f"[{self._document.note_count}]")
            case "titlepg":
                self._document.words[word.name] = word.number
            case name if name in CHARACTERS:
                self._add_text(CHARACTERS[name])
            case _:
                row.obey(word, self._document.tables.colour(word))
                self._format = formatted(self._format, word, self._document.tables)

    def _end_paragraph(self, depth: int) -> None:
        blocks = list(
            anchoring(Paragraph(labelled(self._label, self._runs), self._format.fill), self._anchored)
        )
        if self._format.is_listed and self._label is None and has_text(self._runs):
            blocks.append(UNKNOWN_NUMBERS)
        self._flow.add(blocks, depth)
        self._runs, self._label, self._anchored = [], None, []
