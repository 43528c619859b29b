"""Bytes to text, for documents, contracts and cases alike."""

import re
from dataclasses import dataclass

import chardet
import webencodings

SAVE_AS_UTF8 = "The file is not UTF-8 text, and any other encoding would be a guess. Save it as UTF-8."

# Known by their form, so they win over a declared charset, which is often stale.
_SELF_EVIDENT = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "iso2022_jp_2")
# Where nothing is declared: Unicode with no byte-order mark, and what Windows saves in. With DOS and Mac code
# pages on offer too, `£5` is read as `ú5`.
_GUESSES = (
    *("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"),
    *("cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5", "euc-jp"),
)
# What chardet is not shown. By its first letters, "BMW" would be a bitmap and "OTTO" a font. And any letters
# after a + would be tested for UTF-7, in quadratic time.
_MISLEADING = re.compile(rb"\A[A-Za-z](?=[A-Za-z])|\+")
_CHARDETS_SPELLINGS = {"euc_jp": "euc-jp", "iso2022_jp": "iso-2022-jp"}


@dataclass(frozen=True)
class Decoded:
    text: str
    """With `\\n` line ends, and no byte-order mark."""
    guess: str | None
    """The encoding that was assumed, where the characters outside ASCII may be wrong."""


def decode_as_likely(content: bytes, charset: str | None = None) -> Decoded:
    """The text, in the encoding that chardet finds. A declared `charset` takes the place of its guesses."""
    declared = codec_of(charset)
    default = declared or "utf-8"
    found = chardet.detect(
        _MISLEADING.sub(b"-", content),
        max_bytes=len(content) or 1,
        include_encodings=(*_SELF_EVIDENT, *([declared] if declared else _GUESSES)),
        no_match_encoding=default,
        compat_names=False,
    )
    encoding = found["encoding"] or default  # None means many control characters, as in a coloured log.
    text = content.decode(encoding, errors="replace")
    is_known = bool(declared) or encoding in _SELF_EVIDENT or text.isascii()
    is_sure = is_known and not _lost_bytes(content, encoding, text)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, guess=None if is_sure else encoding)


def _lost_bytes(content: bytes, encoding: str, text: str) -> bool:
    """Whether decoding put U+FFFD for some bytes. A file may also hold that character itself."""
    return "\ufffd" in text and text != content.decode(encoding, errors="ignore")


def decode(content: bytes) -> str | None:
    """The text, or None where it would be a guess."""
    decoded = decode_as_likely(content)
    return None if decoded.guess or is_binary(decoded.text) else decoded.text


def is_blank(text: str) -> bool:
    """Unlike `strip`, this makes no copy of a long text."""
    return not text or text.isspace()


def is_binary(text: str) -> bool:
    return text.count("\0") > len(text) / 4


def codec_of(charset: str | None) -> str | None:
    """Python's name for an encoding as the web and mail label it. None for a label that they don't have."""
    encoding = webencodings.lookup(charset) if charset else None
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return None
    name: str = encoding.codec_info.name
    return _CHARDETS_SPELLINGS.get(name, name)
