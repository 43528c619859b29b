"""Bytes to text, for documents, contracts and cases alike."""

import webencodings

SAVE_AS_UTF8 = "The file is not UTF-8 text, and any other encoding would be a guess. Save it as UTF-8."


def decode(content: bytes) -> str | None:
    """UTF-8 text, or UTF-16 with a byte-order mark, with `\\n` line ends. None for anything else.

    Detectors read a short Windows-1252 `£5` as `Ł5` or `μ5`, which would then count as printed.
    """
    try:
        text: str = webencodings.decode(content, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        return None
    # UTF-16 without its mark is valid UTF-8 too, with a NUL beside every letter.
    return None if text.count("\0") > len(text) / 4 else text.replace("\r\n", "\n").replace("\r", "\n")
