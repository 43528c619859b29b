"""Words with other punctuation between them: `Birchwood Inc.` for `BIRCHWOOD, INC.`

The value and the document both have their idle marks turned into spaces, which moves no offset. Marks that
may mean something stay: any between digits, a sign, a slash, and the dots of a host's name.
"""

from collections.abc import Iterator

import regex

from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.columns import jumps_columns
from assay.evidence.rewritten.source import SourceText, Spans

_IDLE = regex.compile(
    r"""
      (?<!\d) [,;:，、；：·•|] | [,;:，、；：·•|] (?!\d)
    | [.。] (?![\w.])                         # At the end of a word,
    | (?<=(?<![\w.@/])(?:\p{L}\.){0,5}\p{L}) \. (?=\p{L})    # or between initials.
    | [(\[（] (?![\d$€£]) | (?<!\d) [)\]）]   # Around an amount, brackets are a sign.
    | [°º˚]                                   # Keyboards and fonts mix these up, as in N° 5 and 78 ºF.
    | (?<!\d) ["“”„«»'‘’\u05f3\u05f4]         # After a digit, these are feet and inches.
    | (?<=\p{L}\p{M}{0,3}\ ?) [-‐–—] (?=(?:\s{0,3}|\ ?\r?\n\ {0,120})\p{L})
    | (?<=\p{L}{3}\ ?) [-–] (?=\ ?\d{3}\ ?\d{3}\b)    # As in PUNE - 411062.
    """,
    regex.VERBOSE,
)
# One word with a mark in it is an identifier, which the mark is part of.
_WORDS = regex.compile(
    r"\p{L}{2}.*\s|\s.*\p{L}{2}|[°º˚]\ ?\p{L}|\p{L}[°º˚]|^\p{L}{4,}\.?$|^[^\p{Latin}\d]{4}"
)
_ADDRESS = regex.compile(r"\S@\S|://")
_JOINED_BEFORE, _JOINED_AFTER = regex.compile(r"\w[-‐'’.]$"), regex.compile(r"[-‐'’.]\w")
_CLOSING = regex.compile(r"[.)\]\"”»]{0,2}")
_LONGEST_LOOK = 200


def find(value: str, _quote: Quote, source: SourceText) -> Iterator[Spans]:
    if not _WORDS.search(value[:_LONGEST_LOOK]) or _ADDRESS.search(value):
        return
    plain = source.part(_without_idle_marks)
    for extent in plain.matches(_IDLE.sub(" ", value)):
        found = plain.folded.span(extent)
        # A hyphen that became a space must not let `Anne Marie` pass for part of `Anne Marie-Claire`.
        if _JOINED_BEFORE.search(source.before(found)) or _JOINED_AFTER.match(source.after(found)):
            continue
        if jumps_columns(found, source):
            continue
        closing = _CLOSING.match(source.after(found)) if not value[-1].isalnum() else None
        yield (source.span(found.start, found.end + (closing.end() if closing else 0)),)


def _without_idle_marks(source: SourceText) -> Printed:
    return Printed(_IDLE.sub(" ", source.text), source.locale)
