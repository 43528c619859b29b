"""Word documents, with their headers, footers and notes. It needs the `office` extra."""

import io
import re
from collections.abc import Iterator

from docx2python import docx2python
from docx2python.depth_collector import Par

from assay.documents.pieces import File, Piece, Text, row_of

# What docx2python writes in place of a picture or around a link.
_PICTURE = re.compile(r"----(?:Image alt text---->[^<]*<|media/[\w.]+----)")
_LINK = re.compile(r'<a href="[^"]*">|</a>')
_NOTE = re.compile(r"----(?:foot|end)note(\d+)----")
# It would read a text box's copy for older programs, and text that a tracked change has moved away.
_UNSHOWN = ".//*[local-name() = 'Fallback' or local-name() = 'moveFrom']"


def read_word(file: File) -> Iterator[Piece]:
    with docx2python(io.BytesIO(file.content), duplicate_merged_cells=False) as document:
        for content in document.docx_reader.content_files():
            for unshown in content.root_element.xpath(_UNSHOWN):
                unshown.getparent().remove(unshown)
        parts = (document.header_pars, document.body_pars, document.footer_pars)
        for part in (*parts, document.footnotes_pars, document.endnotes_pars):
            yield Text("\n".join(line for table in part for row in table for line in _lines(row)).strip("\n"))


def _lines(row: list[list[Par]]) -> Iterator[str]:
    cells = [[_text(paragraph) for paragraph in cell] for cell in row]
    if len(cells) == 1:  # Text outside any table comes as a table of one cell.
        yield from cells[0]
    else:
        yield row_of(map(" ".join, cells))


def _text(paragraph: Par) -> str:
    return _NOTE.sub(r"[\1]", _LINK.sub("", _PICTURE.sub("", "".join(paragraph.run_strings))))
