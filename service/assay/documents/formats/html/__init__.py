"""Web pages and the HTML of mail, as a browser shows them. Nothing is fetched and no script is run.

- `css`, `style`, `hiding` and `looks` work out how each element looks.
- `text` writes what then shows, with the help of `line`, `tables` and `fields`. `pictures` gives the rest.
"""

import re
from collections.abc import Iterator, Mapping

from selectolax.lexbor import LexborHTMLParser

from assay.documents.formats.html.looks import looks_of
from assay.documents.formats.html.pictures import pictures_in
from assay.documents.formats.html.text import text_of
from assay.documents.pieces import File, Piece
from assay.text import decode_as_likely

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_DOCTYPE = re.compile(r"<!doctype", re.IGNORECASE)


def read_html(file: File, saved_sheets: Mapping[str, str] | None = None) -> Iterator[Piece]:
    """`saved_sheets` holds the style sheets that came with the page, by their addresses."""
    decoded = decode_as_likely(file.content, file.charset or own_charset(file.content) or file.usual_charset)
    page = LexborHTMLParser(decoded.text)
    looks = looks_of(page, saved_sheets or {}, has_doctype=bool(_DOCTYPE.search(decoded.text, 0, 4096)))
    if page.body:
        yield text_of(page.body, looks, decoded.guess)
    yield from pictures_in(page, looks)


def own_charset(content: bytes) -> str | None:
    """What the page declares in a `<meta>` near its start."""
    meta = _META_CHARSET.search(content, 0, 4096)
    return meta[1].decode() if meta else None
