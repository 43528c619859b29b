"""Web pages and the HTML of mail, as a browser shows them. Nothing is fetched and no script is run.

- `css`, `style`, `hiding` and `looks` work out how each element looks.
- `text` writes what then shows, with the help of `line`, `lists`, `tables` and `fields`.
- `pictures` gives what is shown and is no text.
- `doubts` says where that may not be what a person sees.
"""

import re
from collections.abc import Iterator, Mapping

from selectolax.lexbor import LexborHTMLParser

from assay.documents.formats.html.doubts import doubts_about
from assay.documents.formats.html.looks import looks_of
from assay.documents.formats.html.pictures import hidden_addresses, pictures_in
from assay.documents.formats.html.text import text_of
from assay.documents.pieces import File, Piece
from assay.text import decode_as_likely

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_DOCTYPE = re.compile(r"<!doctype", re.IGNORECASE)


class WebPage:
    def __init__(self, file: File, saved_sheets: Mapping[str, str] | None = None) -> None:
        """`saved_sheets` holds the style sheets that came with the page, by their addresses."""
        charset = file.charset or own_charset(file.content) or file.usual_charset
        decoded = decode_as_likely(file.content, charset)
        has_doctype = bool(_DOCTYPE.search(decoded.text, 0, 4096))
        self._guess = decoded.guess
        self._page = LexborHTMLParser(decoded.text)
        self._looks = looks_of(self._page, saved_sheets or {}, has_doctype=has_doctype)

    def pieces(self) -> Iterator[Piece]:
        if self._page.body:
            yield text_of(self._page.body, self._looks, self._guess)
        yield from pictures_in(self._page, self._looks)
        yield from doubts_about(self._page, self._looks)

    def hidden_pictures(self) -> set[str]:
        """Their addresses, by which a mail can tell which of its parts aren't seen."""
        return hidden_addresses(self._page, self._looks)


def read_html(file: File) -> Iterator[Piece]:
    yield from WebPage(file).pieces()


def own_charset(content: bytes) -> str | None:
    """What the page declares in a `<meta>` near its start."""
    meta = _META_CHARSET.search(content, 0, 4096)
    return meta[1].decode() if meta else None
