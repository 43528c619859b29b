"""Bytes to text, for documents, contracts and cases alike."""

from dataclasses import dataclass

import chardet
import webencodings

SAVE_AS_UTF8 = "The file is not UTF-8 text, and any other encoding would be a guess. Save it as UTF-8."

# Valid UTF-8, and whatever has a byte-order mark.
_SELF_EVIDENT = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_UNMARKED = ("ascii", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# What Windows saves in. With DOS and Mac code pages on offer too, `£5` is read as `ú5`.
_LEGACY = (*(f"cp{page}" for page in (*range(1250, 1257), 874, 932, 949)), "gb18030", "big5", "euc-jp")


@dataclass(frozen=True)
class Decoded:
    text: str
    """With `\\n` line ends, and no byte-order mark."""
    guess: str | None
    """The encoding that was assumed, where the characters outside ASCII may be wrong."""


def decode_as_likely(content: bytes, charset: str | None = None) -> Decoded:
    """Unicode is known by its form, and wins over a stale label. Anything else is `charset`, or a guess."""
    declared = codec_of(charset)
    detected = chardet.detect(
        # chardet tests any letters after a + for UTF-7, which we never want, and in quadratic time.
        content.replace(b"+", b"-"),
        max_bytes=len(content) or 1,
        include_encodings=(*_SELF_EVIDENT, *_UNMARKED, *_LEGACY),
        compat_names=False,
    )["encoding"]
    # chardet names none for a log with colour codes, or for a letter that starts as a font does, with "OTTO".
    encoding = detected if detected in _SELF_EVIDENT else declared or detected or "utf-8"
    text = content.decode(encoding, errors="replace")
    is_known = bool(declared) or encoding in _SELF_EVIDENT or text.isascii()
    is_whole = "\ufffd" not in text or text.count("\ufffd") == content.decode(encoding, "ignore").count(
        "\ufffd"
    )
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, None if is_known and is_whole else encoding)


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
    return str(encoding.codec_info.name)
