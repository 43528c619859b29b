"""A workbook's file, sent while it is being written.

XlsxWriter and openpyxl can keep their memory flat, but they give no byte until the last row is in, and by
then a proxy has given up on a large export. They also keep rows in named files, which a crash leaves behind.

A workbook is a ZIP archive with an XML file for each sheet, and an archive is written one file at a time. So
the first sheet to get a row goes straight out. The others wait in temporary files that have no name.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from assay.exports import cells
from assay.exports.cells import LONGEST_TEXT, MAIN, Misfit, Style, Value

MOST_ROWS = 1_048_576
"""What a sheet holds, with its headings. Further rows go on in another sheet."""
_MOST_SHEET_BYTES = 2**30
"""From twice this size a sheet would need ZIP64, which LibreOffice can't read before version 7.6."""
_PIECE_BYTES = 2**18
_LONGEST_NAME = 31
_NOT_IN_NAMES = re.compile("[][:*?/\\\\'\x00-\x1f\ufffe-\U0010ffff]|_(?=x[0-9A-Fa-f]{1,4}_)")
_TEXT_PIECE = LONGEST_TEXT // 2
"""So many characters fit in a cell, even if each takes two UTF-16 units."""
_CUT_SHORT = " … [The sheet Long texts has all of it.]"

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_TYPE = "application/vnd.openxmlformats-officedocument"
_ABOUT_PATH = "docProps/app.xml"
_ABOUT = f'<Properties xmlns="{_OFFICE}/extended-properties"><Application>Assay</Application></Properties>'


class SheetColumn(NamedTuple):
    heading: str
    width: int
    """In characters. A number that is wider shows as `###`."""


@dataclass(eq=False)
class _Tab:
    """What a spreadsheet program shows as one sheet."""

    name: str
    path: str
    body: IO[bytes] | None = None
    rows: int = 1
    size: int = 0


@dataclass(eq=False)
class Worksheet:
    title: str
    columns: Sequence[SheetColumn]
    is_tinted: bool
    letters: list[str]
    tabs: list[_Tab] = field(default_factory=list)
    """More than one if its rows are too many."""


class _Outbox(io.RawIOBase):
    """`ZipFile` can't seek in this, so it never goes back to bytes that have been taken."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, piece: bytes) -> int:  # type: ignore[override]
        self.pieces.append(piece)
        return len(piece)

    def flush(self) -> None:
        """There is nowhere to flush to."""


class Workbook:
    def __init__(self) -> None:
        self._outbox = _Outbox()
        self._open = ExitStack()
        # XML repeats itself so much that the quickest level of compression does nearly as well as any.
        self._archive = self._open.enter_context(ZipFile(self._outbox, "w", ZIP_DEFLATED, compresslevel=1))
        self._sheets: list[Worksheet] = []
        self._names = {"history", "cell notes", "long texts"}  # Excel keeps the first for itself.
        self._tabs = 0
        self._direct: tuple[Worksheet, _Tab] | None = None
        self._misfits = Counter[tuple[str, str, Misfit]]()
        self._long_texts: Worksheet | None = None
        self._put(_ABOUT_PATH, _ABOUT)

    def add_sheet(self, title: str, columns: Sequence[SheetColumn], *, is_tinted: bool = False) -> Worksheet:
        """Its name is as much of the `title` as Excel allows."""
        sheet = Worksheet(title, columns, is_tinted, [_letters(number) for number in range(len(columns))])
        self._sheets.append(sheet)
        self._add_tab(sheet)
        return sheet

    def add_row(self, sheet: Worksheet, values: Sequence[Value]) -> None:
        tab = sheet.tabs[-1]
        if tab.rows >= MOST_ROWS or tab.size >= _MOST_SHEET_BYTES:
            tab = self._add_tab(sheet)
        body = tab.body or self._begin(sheet, tab)
        tab.rows += 1
        row = [f'<row r="{tab.rows}">']
        for letters, column, value in zip(sheet.letters, sheet.columns, values, strict=True):
            if value is None or value == "":
                continue
            at = f"{letters}{tab.rows}"
            if misfit := cells.misfit_of(value):
                row.append(self._as_text(tab, at, column.heading, value, misfit))
            else:
                row.append(cells.cell(at, value))
        row.append("</row>")
        tab.size += body.write("".join(row).encode())

    def take(self) -> bytes:
        """What has been added to the file since the last call."""
        taken = b"".join(self._outbox.pieces)
        self._outbox.pieces.clear()
        return taken

    def finish(self) -> Iterator[bytes]:
        """The rest of the file."""
        for sheet in list(self._sheets):
            if sheet.tabs[-1].body is None:  # It has no rows, and still gets its headings.
                self._begin(sheet, sheet.tabs[-1])
        if self._misfits:
            notes = self._add_own_sheet("Cell notes", sheet=31, column=30, cells=10, note=100)
            for (name, heading, misfit), count in list(self._misfits.items()):
                self.add_row(notes, [name, heading, count, misfit.value])
        tabs = [(sheet, tab) for sheet in self._sheets for tab in sheet.tabs]
        for sheet, tab in sorted(tabs, key=lambda each: each != self._direct):
            yield from self._end(sheet, tab)
        self._put_contents(tabs)
        self._archive.close()
        yield self.take()

    def close(self) -> None:
        self._open.close()

    def _add_own_sheet(self, name: str, /, **widths: int) -> Worksheet:
        self._names.remove(name.lower())
        return self.add_sheet(name, [SheetColumn(*each) for each in widths.items()], is_tinted=True)

    def _add_tab(self, sheet: Worksheet) -> _Tab:
        plain = _NOT_IN_NAMES.sub("-", sheet.title).strip() or "Sheet"
        name, number = plain[:_LONGEST_NAME], 1
        while name.casefold() in self._names:
            number += 1
            name = plain[: _LONGEST_NAME - len(f" ({number})")] + f" ({number})"
        self._names.add(name.casefold())
        self._tabs += 1
        sheet.tabs.append(_Tab(name, f"worksheets/sheet{self._tabs}.xml"))
        return sheet.tabs[-1]

    def _begin(self, sheet: Worksheet, tab: _Tab) -> IO[bytes]:
        """Open the tab's body, and write all that comes before its first row of values."""
        body: IO[bytes]
        if self._direct is None:
            self._direct = sheet, tab
            body = self._open.enter_context(self._archive.open(f"xl/{tab.path}", "w"))
        else:
            body = self._open.enter_context(SpooledTemporaryFile(_PIECE_BYTES))  # noqa: SIM115
        tab.body = body
        tint = '<sheetPr><tabColor rgb="FFE69F00"/></sheetPr>' if sheet.is_tinted else ""
        frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        widths, headings = [], []
        for number, (letters, column) in enumerate(zip(sheet.letters, sheet.columns, strict=True), 1):
            widths.append(f'<col min="{number}" max="{number}" width="{column.width}" customWidth="1"/>')
            if misfit := cells.misfit_of(column.heading):
                headings.append(self._as_text(tab, f"{letters}1", letters, column.heading, misfit))
            else:
                headings.append(cells.text_cell(f"{letters}1", column.heading, Style.HEADING))
        start = (
            f'{_XML}<worksheet xmlns="{MAIN}">{tint}'
            f'<sheetViews><sheetView workbookViewId="0">{frozen}</sheetView></sheetViews>'
            f'<cols>{"".join(widths)}</cols><sheetData><row r="1">{"".join(headings)}</row>'
        )
        body.write(start.encode())
        return body

    def _end(self, sheet: Worksheet, tab: _Tab) -> Iterator[bytes]:
        assert tab.body is not None
        with tab.body as body:
            body.write(
                f'</sheetData><autoFilter ref="A1:{sheet.letters[-1]}{tab.rows}"/></worksheet>'.encode()
            )
            if (sheet, tab) == self._direct:
                return
            body.seek(0)
            with self._archive.open(f"xl/{tab.path}", "w") as packed:
                while piece := body.read(_PIECE_BYTES):
                    packed.write(piece)
                    yield self.take()

    def _as_text(self, tab: _Tab, at: str, heading: str, value: Value, misfit: Misfit) -> str:
        """A marked cell for a value that doesn't fit. None of the value is lost, and the notes tell of it."""
        self._misfits[tab.name, heading[:_TEXT_PIECE], misfit] += 1
        text = value.isoformat() if isinstance(value, date) else str(value)
        if misfit is Misfit.LONG:
            if self._long_texts is None:
                self._long_texts = self._add_own_sheet("Long texts", sheet=31, cell=12, part=8, text=100)
            for part, start in enumerate(range(0, len(text), _TEXT_PIECE), 1):
                self.add_row(self._long_texts, [tab.name, at, part, text[start : start + _TEXT_PIECE]])
            text = text[: _TEXT_PIECE - len(_CUT_SHORT)] + _CUT_SHORT
        return cells.text_cell(at, text, Style.MARKED)

    def _put_contents(self, tabs: Sequence[tuple[Worksheet, _Tab]]) -> None:
        """The files that say what sheets there are, which is known only now."""
        listed, filters = [], []
        for index, (sheet, tab) in enumerate(tabs):
            listed.append(f'<sheet name={quoteattr(tab.name)} sheetId="{index + 1}" r:id="rId{index + 1}"/>')
            filters.append(
                f'<definedName name="_xlnm._FilterDatabase" localSheetId="{index}" hidden="1">'
                f"'{escape(tab.name)}'!$A$1:${sheet.letters[-1]}${tab.rows}</definedName>"
            )
        self._put(
            "xl/workbook.xml",
            f'<workbook xmlns="{MAIN}" xmlns:r="{_OFFICE}/relationships">'
            f"<bookViews><workbookView/></bookViews><sheets>{''.join(listed)}</sheets>"
            f"<definedNames>{''.join(filters)}</definedNames></workbook>",
        )
        self._put("xl/styles.xml", cells.styles())
        parts = {tab.path: "worksheet" for _, tab in tabs} | {"styles.xml": "styles"}
        self._put("xl/_rels/workbook.xml.rels", _relationships(parts))
        at_root = {"xl/workbook.xml": "officeDocument", _ABOUT_PATH: "extended-properties"}
        self._put("_rels/.rels", _relationships(at_root))
        types = {f"xl/{path}": f"spreadsheetml.{kind}" for path, kind in parts.items()}
        types |= {"xl/workbook.xml": "spreadsheetml.sheet.main", _ABOUT_PATH: "extended-properties"}
        self._put("[Content_Types].xml", _content_types(types))

    def _put(self, path: str, xml: str) -> None:
        self._archive.writestr(path, _XML + xml)


def is_written_here(path: Path) -> bool:
    """Whether the file is a workbook of Assay's that no other program has saved since."""
    try:
        with ZipFile(path) as archive, archive.open(_ABOUT_PATH) as about:
            return about.read(1000) == (_XML + _ABOUT).encode()
    except (OSError, BadZipFile, KeyError):
        return False


def _letters(index: int) -> str:
    """A column's name: A to Z for 0 to 25, then AA."""
    before, last = divmod(index, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def _relationships(kinds: dict[str, str]) -> str:
    links = (
        f'<Relationship Id="rId{number}" Type="{_OFFICE}/relationships/{kind}" Target="{path}"/>'
        for number, (path, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(links)}</Relationships>'


def _content_types(kinds: dict[str, str]) -> str:
    named = (
        f'<Override PartName="/{path}" ContentType="{_TYPE}.{kind}+xml"/>' for path, kind in kinds.items()
    )
    return (
        f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{"".join(named)}</Types>'
    )
