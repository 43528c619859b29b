"""RTF as a word processor shows it, and the HTML that Outlook wraps in it. Changes read as accepted.

RTF spells out at each run the formatting that its styles give, and a list's numbers as they are shown.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from striprtf.striprtf import destinations, specialchars

from assay.documents.formats.html import read_html
from assay.documents.formats.office_colours import VARIED, WHITE, Colour, Paint, blots_out, is_alike
from assay.documents.formats.office_numerals import UNKNOWN_NUMBERS
from assay.documents.formats.office_parts import integer
from assay.documents.formats.office_pictures import cropped
from assay.documents.formats.office_text import (
    MAY_BE_COVERED,
    Block,
    Box,
    Look,
    Paragraph,
    Run,
    Viewer,
    has_text,
    labelled,
    plain,
)
from assay.documents.formats.rtf_formats import Format, Tables, formatted
from assay.documents.formats.rtf_syntax import Group, Word, parse
from assay.documents.formats.rtf_tables import Flow, RowFormat
from assay.documents.pieces import Attachment, File, Piece, Rectangle, Unread

_CHARACTERS: dict[str, str] = {**specialchars, "column": "\n", "page": "\n"}
# Groups that hold text that is shown, though they are marked as holding something else.
_TRANSPARENT = ("object", "result", "shppict", "ud", "nesttableprops", "do", "shpgrp", "shpinst", "field")
_SKIPPED = frozenset((*destinations, "nonshppict")) - {*_TRANSPARENT}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,3})\b[^"]*(?:"([^"]*)")?')
_UNSET = 25  # A form field's result, where its default holds.
_EQUATION = Unread("An equation was not read. Save the file as DOCX or PDF.", is_small=True)
_CUT_SHORT = Unread("The RTF file is damaged or cut short. Save or download it again.")


def read_rtf(file: File) -> Iterator[Piece]:
    root, is_complete = parse(file.content)
    if "fromhtml" in root.words():
        yield from read_html(File("".join(_wrapped_html(root)).encode(), charset="utf-8"))
    else:
        document = _Document(root)
        body = _Story(document).read(root)
        parts = [document.headers, body, document.footers, document.notes]
        yield from Viewer().pages(parts, document.paper, has_backdrop=document.has_backdrop)
    if not is_complete:
        yield _CUT_SHORT


def _wrapped_html(group: Group, *, is_markup: bool = False, is_rtf_only: bool = False) -> Iterator[str]:
    """The page that Outlook made the RTF from, with which its hidden text can be told (MS-OXRTFEX, 2.2.3)."""
    for item in group.items:
        if isinstance(item, Group):
            if item.name == "htmltag":
                yield from _wrapped_html(item, is_markup=True)
            elif not item.is_optional and item.name not in _SKIPPED:
                yield from _wrapped_html(item, is_markup=is_markup, is_rtf_only=is_rtf_only)
        elif isinstance(item, Word) and item.name == "htmlrtf":
            is_rtf_only = item.number != 0
        elif isinstance(item, Word) and not is_rtf_only:
            yield _CHARACTERS.get(item.name, "")
        elif isinstance(item, str) and not is_rtf_only:
            yield item if is_markup else html.escape(item, quote=False)


class _Document:
    """What the body, the headers and the notes have in common."""

    def __init__(self, root: Group) -> None:
        self.words = root.words()
        self.tables = Tables(root)
        background = next(root.first("background").groups("shp"), None)
        self.paper = (_fill(_properties(background)) if background else None) or WHITE
        self.headers: list[Block] = []
        self.footers: list[Block] = []
        self.notes: list[Block] = []
        self.note_count = self.picture_count = 0
        self.has_backdrop = False

    def shows(self, margin: str) -> bool:
        """Whether a header or a footer is in use. That of first or left pages may be switched off."""
        needs = {"f": "titlepg", "l": "facingp"}.get(margin[len("header") :])
        return needs is None or needs in self.words


class _Story:
    """One flow of text, such as the body, a header or a text box."""

    def __init__(self, document: _Document, note_mark: str = "") -> None:
        self._document = document
        self._note_mark = note_mark
        self._format = Format()
        self._flow = Flow()
        self._row, self._inner_row = RowFormat(), RowFormat()
        self._runs: list[Run] = []
        self._label: Run | None = None
        self._anchored: list[Block] = []
        self._is_on_shape = False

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
            run = Run(text, replace(self._format.look, font=font) if font else self._format.look)
            self._runs.append(run.on(self._format.shading) if self._format.shading else run)

    def _add_group(self, group: Group) -> None:
        document = self._document
        match group.name:
            case "listtext" | "pntext":
                self._read_label(group)
            case "header" | "headerl" | "headerr" | "headerf":
                document.headers += _Story(document).read(group) if document.shows(group.name) else ()
            case "footer" | "footerl" | "footerr" | "footerf":
                document.footers += _Story(document).read(group) if document.shows(group.name) else ()
            case "footnote" if self._is_shown:
                document.notes += _Story(document, f"[{document.note_count}]").read(group)
            case "fldinst":
                self._add_field(group)
            case "pict" if self._is_shown:
                self._anchored.append(self._picture(group))
            case "shp" if self._is_shown:
                self._anchored += self._shape(group)
            case "dptxbxtext" if self._is_shown:
                self._anchored.append(Box(_Story(document).read(group)))
            case "mmath" if self._is_shown:
                self._anchored.append(_EQUATION)
            case "upr":  # The same text twice, the second time in Unicode.
                self._add_items(group.first("ud"))
            case name if name in _TRANSPARENT or not (group.is_optional or name in _SKIPPED):
                self._add_items(group)

    def _read_label(self, group: Group) -> None:
        start = len(self._runs)
        self._add_items(group)
        runs, self._runs[start:] = self._runs[start:], []
        text, look = "".join(run.text for run in runs).strip(), runs[0].look if runs else Look()
        is_bullet = len(text) == 1 and not (
            text.isalnum() and look.font.lower() not in ("symbol", "wingdings")
        )
        self._label = Run("•" if is_bullet else text, replace(look, font=""))

    def _add_field(self, code: Group) -> None:
        """Some fields have no result, and are drawn from their code."""
        form = code.first("formfield")
        stated = {
            name: number for each in (form, *form.groups("fftype")) for name, number in each.words().items()
        }
        result = stated.get("ffres", _UNSET)
        result = stated.get("ffdefres") if result == _UNSET else result
        if stated.get("fftype") == 1:
            self._add_text("☒" if result else "☐")
        elif stated.get("fftype") == 2:
            labels = dict(enumerate(label.text() for label in form.groups("ffl")))
            self._add_text(labels.get(result or 0, ""))
        elif symbol := _SYMBOL_FIELD.match(code.text()):
            self._add_text(chr(int(symbol[1])), symbol[2])
        elif code.text().split()[:1] == ["EQ"] and self._is_shown:
            self._anchored.append(_EQUATION)

    def _picture(self, group: Group) -> Block:
        self._document.picture_count += 1
        content = b"".join(item for item in group.items if isinstance(item, bytes))
        try:
            content = content or bytes.fromhex("".join(item for item in group.items if isinstance(item, str)))
        except ValueError:
            return Unread("A picture is damaged. Save or download the file again.")
        stated = {name: number or 0 for name, number in group.words().items()}
        if (width := stated.get("picwgoal")) and (height := stated.get("pichgoal")):
            sides = {"piccropl": width, "piccropt": height, "piccropr": width, "piccropb": height}
            content = cropped(
                content, Rectangle(*(stated.get(side, 0) / size for side, size in sides.items()))
            )
        return Attachment(f"picture {self._document.picture_count}", File(content), is_inline=True)

    def _shape(self, group: Group) -> Iterator[Block]:
        shape = group.first("shpinst")
        stated = _properties(group)
        if stated.get("fHidden") == "1":
            return
        pictures = [self._picture(each) for value in _values(shape).values() for each in value.groups("pict")]
        yield from pictures
        if word_art := stated.get("gtextUNICODE"):
            yield plain(word_art)
            return
        fill, text = VARIED if pictures else _fill(stated), shape.first("shptxt")
        yield Box(_Story(self._document).read(text), fill)
        words = shape.words()
        is_area = (words.get("shpbottom") or 0) - (
            words.get("shptop") or 0
        ) >= 120  # In twentieths of a point.
        if (
            fill and is_area and words.get("shpwr") == 3 and not text.text().strip()
        ):  # Text doesn't wrap round it.
            if not is_alike(fill, WHITE):
                self._document.has_backdrop = self._is_on_shape = True
            is_behind = stated.get("fBehindDocument") == "1" or words.get("shpfblwtxt") == 1
            if blots_out(fill) and stated.get("shapeType") in ("1", "2") and not is_behind:
                yield MAY_BE_COVERED

    def _obey(self, word: Word, row: RowFormat) -> None:
        depth = self._format.depth
        match word.name:
            case "par" | "sect":
                if self._is_shown:  # Otherwise the paragraph runs on into the next.
                    self._end_paragraph(depth)
                elif has_text(self._runs):
                    self._runs.append(Run(" "))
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
            case name if name in _CHARACTERS:
                self._add_text(_CHARACTERS[name])
            case _:
                row.obey(word, self._document.tables.colour(word))
                self._format = formatted(self._format, word, self._document.tables)

    def _end_paragraph(self, depth: int) -> None:
        ground = VARIED if self._is_on_shape else None
        blocks: list[Block] = [Paragraph(labelled(self._label, self._runs), self._format.fill or ground)]
        if self._anchored:
            blocks.append(Box(self._anchored, ground))
        if self._format.is_listed and self._label is None and has_text(self._runs):
            blocks.append(UNKNOWN_NUMBERS)
        self._flow.add(blocks, depth)
        self._runs, self._label, self._anchored, self._is_on_shape = [], None, [], False


def _values(shape: Group) -> dict[str, Group]:
    own = (item for item in shape.items if isinstance(item, Group) and item.name == "sp")
    return {each.first("sn").text().strip(): each.first("sv") for each in own}


def _properties(shape: Group) -> dict[str, str]:
    return {name: value.text().strip() for name, value in _values(shape.first("shpinst")).items()}


def _fill(stated: dict[str, str]) -> Paint | None:
    if stated.get("fFilled") == "0" or stated.get("fillOpacity") == "0":
        return None
    packed = integer(stated.get("fillColor"), 0xFFFFFF)
    if stated.get("fillType", "0") != "0" or "fillOpacity" in stated or not 0 <= packed <= 0xFFFFFF:
        return VARIED
    return Colour(*packed.to_bytes(3, "little"))
