"""Windows numbers its encodings, and Outlook gives a message's by that number."""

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


def charset_of(code_page: object) -> str | None:
    """The web's name for one of Windows' numbered encodings."""
    return _CHARSETS.get(code_page) if isinstance(code_page, int) else None
