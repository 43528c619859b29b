"""Word documents, with their headers, footers and notes. It needs the `office` extra."""

import io
import re
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Any
from zipfile import ZipFile

from docx2python import docx2python
from docx2python.depth_collector import Par
from lxml import etree  # type: ignore[import-untyped]

from assay.documents.pieces import (
    File,
    Piece,
    TextBlock,
    TextWriter,
    narrowed,
    require_dense,
    row_of,
    struck_out,
)

# What docx2python writes in place of a picture or around a link.
_PICTURE = re.compile(r"----(?:Image alt text---->(?:(?!----Image alt text)[^<])*+<|media/[\w.]+----)")
_LINK = re.compile(r'<a href="[^"]*">|</a>')
_NOTE = re.compile(r"----(?:foot|end)note(\d+)----")
_BOXES = {"6F": "☐", "A8": "☐", "FB": "✗", "FC": "✓", "FD": "☒", "FE": "☒"}  # In Wingdings.
_IS_ON = "not(@w:val = '0' or @w:val = 'false' or @w:val = 'off')"
# A text box's copy for older programs, text that a tracked change has moved away, and hidden text.
# They are sought one by one, because joining them with `|` takes quadratic time.
_UNSHOWN = (".//*[local-name() = 'Fallback']", ".//w:moveFrom", f".//w:r[w:rPr/w:vanish[{_IS_ON}]]")
_STRUCK = f".//w:r[w:rPr/w:strike[{_IS_ON}] or w:rPr/w:dstrike[{_IS_ON}]]/w:t"
_RAISED = ".//w:r[w:rPr/w:vertAlign/@w:val = 'superscript']/w:t"
_IN_HEADING = f"ancestor::w:tr[1]/w:trPr/w:tblHeader[{_IS_ON}]"
_CHARACTERS = {"noBreakHyphen": "-", "cr": "\n", "ptab": "\t"}
_DEEPEST_LIST = 8  # As in Word.


def read_word(file: File) -> Iterator[Piece]:
    with docx2python(_as_shown(file.content), duplicate_merged_cells=False) as document:
        parts = (document.header_pars, document.body_pars, document.footer_pars)
        for part in (*parts, document.footnotes_pars, document.endnotes_pars):
            yield _written(part)


def _as_shown(content: bytes) -> io.BytesIO:
    """A copy that reads as Word shows it. docx2python drops some characters, and joins runs of any style."""
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as original, ZipFile(copy, "w") as shown:
        for name in dict.fromkeys(original.namelist()):
            if re.fullmatch(r"word/(?:document|header|footer|footnotes|endnotes)\d*\.xml", name):
                root = etree.fromstring(original.read(name), etree.XMLParser(resolve_entities=False))
                _spell_out(root)
                shown.writestr(name, etree.tostring(root, encoding="utf-8"))
            elif name.endswith((".xml", ".rels")):
                shown.writestr(name, original.read(name))
    return copy


def _spell_out(root: Any) -> None:
    word = etree.QName(root).namespace

    def select(path: str) -> Any:
        return root.xpath(path, namespaces={"w": word})

    for path in _UNSHOWN:
        for unshown in select(path):
            unshown.getparent().remove(unshown)
    for level in select(f".//w:ilvl[@w:val > {_DEEPEST_LIST}]"):  # Each level is read as a tab.
        level.set(f"{{{word}}}val", str(_DEEPEST_LIST))
    for table in select(".//w:tbl"):
        _narrow(table, f"{{{word}}}")
    for name, character in _CHARACTERS.items():
        for element in select(f".//w:r/w:{name}"):
            element.tag, element.text = f"{{{word}}}t", character
    for symbol in select(".//w:sym[@w:font = 'Wingdings']"):
        if box := _BOXES.get(symbol.get(f"{{{word}}}char", "")[-2:].upper()):
            symbol.tag, symbol.text = f"{{{word}}}t", box
    for raised in select(_RAISED):
        if (raised.text or "").isdigit():
            raised.text = f"^{raised.text}"
    for struck in select(_STRUCK):
        struck.text = struck_out(struck.text or "")


def _narrow(table: Any, word: str) -> None:
    """Close up the columns in which no cell starts. docx2python makes a cell for each that is spanned.

    `word` is the namespace, in braces.
    """
    rows = []
    for row in _own(table, f"{word}tr"):
        cells = list(_own(row, f"{word}tc"))
        # A row may start some columns in, which docx2python would not show.
        if cells and (skipped := _count(row.find(f"{word}trPr/{word}gridBefore"), word)):
            cells[0].addprevious(filler := etree.Element(f"{word}tc"))
            etree.SubElement(
                etree.SubElement(filler, f"{word}tcPr"), f"{word}gridSpan", {f"{word}val": str(skipped)}
            )
            etree.SubElement(filler, f"{word}p")
            cells.insert(0, filler)
        spans = [cell.find(f"{word}tcPr/{word}gridSpan") for cell in cells]
        edges = [0, *accumulate(_count(span, word) or 1 for span in spans)]
        rows.append((spans, edges))
    places = narrowed(edge for _, edges in rows for edge in edges)
    require_dense(sum(places[edges[-1]] for _, edges in rows), sum(len(spans) for spans, _ in rows))
    for spans, edges in rows:
        for span, (start, end) in zip(spans, pairwise(edges), strict=True):
            if span is not None:
                span.set(f"{word}val", str(places[end] - places[start]))


def _own(parent: Any, tag: str) -> Iterator[Any]:
    """A table's rows or a row's cells, even within a content control. Not those of inner tables."""
    for child in parent:
        if child.tag == tag:
            yield child
        else:
            yield from _own(child, tag)


def _count(element: Any, word: str) -> int:
    written = "" if element is None else element.get(f"{word}val", "").strip()[:9]
    return int(written) if written.isdecimal() else 0


def _written(part: list[list[list[list[Par]]]]) -> TextBlock:
    """docx2python gives a part as tables of rows of cells of paragraphs."""
    writer = TextWriter()
    for table in part:
        for row in table:
            if len(row) == 1:  # Text outside any table comes as a table of one cell.
                for paragraph in row[0]:
                    writer.add_line(_text(paragraph))
            else:
                cells = [" ".join(map(_text, cell)) for cell in row]
                writer.add_row(row_of(cells), is_heading=_is_heading(row))
        writer.end_table()
    return writer.finish()


def _is_heading(row: list[list[Par]]) -> bool:
    """Whether Word is to repeat the row at the top of each page."""
    for paragraph in chain.from_iterable(row):
        if paragraph.elem is not None:
            namespaces = {"w": etree.QName(paragraph.elem).namespace}
            return bool(paragraph.elem.xpath(_IN_HEADING, namespaces=namespaces))
    return False


def _text(paragraph: Par) -> str:
    text = "".join(paragraph.run_strings).replace("~~~~", "")  # Word splits struck text into runs at will.
    return _NOTE.sub(r"[\1]", _LINK.sub("", _PICTURE.sub("", text)))
