"""The HTML of a mail that Outlook has wrapped in RTF, as it does with most that it saves. See [MS-OXRTFEX].

The RTF holds each tag in a group named `htmltag`, and what it adds of its own between two `htmlrtf` switches.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from assay.text import codec_of

_TOKEN = re.compile(rb"\\([a-z]+)(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL)
_TABLES = (b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict")
_CHARACTERS = {
    b"par": "\n",
    b"line": "\n",
    b"tab": "\t",
    b"~": "\xa0",
    b"_": "-",
    b"{": "{",
    b"}": "}",
    b"\\": "\\",
    b"lquote": "‘",
    b"rquote": "’",
    b"ldblquote": "“",
    b"rdblquote": "”",
    b"bullet": "•",
    b"endash": "–",
    b"emdash": "—",
}
_CODE_PAGES_OF_FONTS = {
    0: 1252,
    128: 932,
    129: 949,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
}
_CHARSETS = {
    **{page: f"windows-{page}" for page in (874, *range(1250, 1259))},
    **{28590 + part: f"iso-8859-{part}" for part in (2, 3, 4, 5, 6, 7, 8, 9, 13, 15)},
    20127: "windows-1252",
    28591: "windows-1252",
    38598: "iso-8859-8",
    20866: "koi8-r",
    21866: "koi8-u",
    932: "shift_jis",
    50220: "iso-2022-jp",
    50221: "iso-2022-jp",
    50222: "iso-2022-jp",
    51932: "euc-jp",
    936: "gbk",
    54936: "gb18030",
    949: "euc-kr",
    51949: "euc-kr",
    950: "big5",
    65001: "utf-8",
}
_UNICODE = "utf-16-le"


@dataclass
class _Group:
    is_rtf_only: bool = False
    is_skipped: bool = False
    is_tag: bool = False
    font: int | None = None
    stand_ins: int = 1
    """How many characters follow each one of Unicode's, for readers that lack it."""


def charset_of(code_page: object) -> str | None:
    """The web's name for one of Windows' numbered encodings."""
    return _CHARSETS.get(code_page) if isinstance(code_page, int) else None


def html_in(rtf: bytes) -> str | None:
    """None if the RTF wraps no HTML."""
    if rb"\fromhtml1" not in rtf[:200]:
        return None
    unwrapper = _Unwrapper()
    for token in _TOKEN.finditer(rtf):
        unwrapper.take(*token.groups())
    return unwrapper.finish()


class _Unwrapper:
    def __init__(self) -> None:
        self._groups = [_Group()]
        self._code_page = 1252
        self._code_pages: dict[int | None, int] = {}  # By font.
        self._to_skip = 0
        self._written: list[tuple[str, bytes]] = []  # A character's bytes may come in several tokens.

    def take(self, *token: bytes | None) -> None:
        word, number, byte, symbol, brace, text = token
        if brace == b"{":
            self._groups.append(replace(self._groups[-1]))
        elif brace and len(self._groups) > 1:
            self._groups.pop()
            self._to_skip = 0
        elif name := word or symbol:
            self._obey(name, int(number or 1))
        elif content := bytes.fromhex(byte.decode()) if byte else text:
            group = self._groups[-1]
            page = self._code_page if group.is_tag else self._code_pages.get(group.font, self._code_page)
            self._write(codec_of(charset_of(page)) or "cp1252", content[self._to_skip :])
            self._to_skip = max(self._to_skip - len(content), 0)

    def finish(self) -> str:
        runs = groupby(self._written, itemgetter(0))
        return "".join(b"".join(part for _, part in run).decode(codec, "replace") for codec, run in runs)

    def _obey(self, name: bytes, number: int) -> None:
        group = self._groups[-1]
        match name:
            case b"htmlrtf":
                group.is_rtf_only = bool(number)
            case b"htmltag":
                group.is_tag, group.is_skipped, group.is_rtf_only = True, False, False
            case b"ansicpg":
                self._code_page = number
            case b"f":
                group.font = number
            case b"fcharset" if number in _CODE_PAGES_OF_FONTS:
                self._code_pages[group.font] = _CODE_PAGES_OF_FONTS[number]
            case b"uc":
                group.stand_ins = max(number, 0)
            case b"u":
                self._write(_UNICODE, (number % 2**16).to_bytes(2, "little"))
                self._to_skip = group.stand_ins
            case _ if name in _CHARACTERS:
                self._write(_UNICODE, _CHARACTERS[name].encode(_UNICODE))
            case _ if name == b"*" or name in _TABLES:
                group.is_skipped = True

    def _write(self, codec: str, content: bytes) -> None:
        group = self._groups[-1]
        if content and not (group.is_skipped or group.is_rtf_only):
            self._written.append((codec, content))
