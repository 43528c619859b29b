"""Word documents, with their headers, footers and notes. It needs the `office` extra."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from docx2python import docx2python
from docx2python.depth_collector import Par
from lxml import etree  # type: ignore[import-untyped]

from assay.documents.pieces import File, Piece, Text, row_of, struck_out

# What docx2python writes in place of a picture or around a link.
_PICTURE = re.compile(r"----(?:Image alt text---->[^<]*<|media/[\w.]+----)")
_LINK = re.compile(r'<a href="[^"]*">|</a>')
_NOTE = re.compile(r"----(?:foot|end)note(\d+)----")
_BOXES = {"6F": "☐", "A8": "☐", "FB": "✗", "FC": "✓", "FD": "☒", "FE": "☒"}  # In Wingdings.
_IS_ON = "not(@w:val = '0' or @w:val = 'false' or @w:val = 'off')"
# A text box's copy for older programs, text that a tracked change has moved away, and hidden text.
_UNSHOWN = f".//*[local-name() = 'Fallback'] | .//w:moveFrom | .//w:r[w:rPr/w:vanish[{_IS_ON}]]"
_STRUCK = f".//w:r[w:rPr/w:strike[{_IS_ON}] or w:rPr/w:dstrike[{_IS_ON}]]/w:t"
_RAISED = ".//w:r[w:rPr/w:vertAlign/@w:val = 'superscript']/w:t"
_CHARACTERS = {"noBreakHyphen": "-", "cr": "\n", "ptab": "\t"}


def read_word(file: File) -> Iterator[Piece]:
    with docx2python(_as_shown(file.content), duplicate_merged_cells=False) as document:
        parts = (document.header_pars, document.body_pars, document.footer_pars)
        for part in (*parts, document.footnotes_pars, document.endnotes_pars):
            yield Text("\n".join(line for table in part for row in table for line in _lines(row)).strip("\n"))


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

    for unshown in select(_UNSHOWN):
        unshown.getparent().remove(unshown)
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


def _lines(row: list[list[Par]]) -> Iterator[str]:
    cells = [[_text(paragraph) for paragraph in cell] for cell in row]
    if len(cells) == 1:  # Text outside any table comes as a table of one cell.
        yield from cells[0]
    else:
        yield row_of(map(" ".join, cells))


def _text(paragraph: Par) -> str:
    text = "".join(paragraph.run_strings).replace("~~~~", "")  # Word splits struck text into runs at will.
    return _NOTE.sub(r"[\1]", _LINK.sub("", _PICTURE.sub("", text)))
