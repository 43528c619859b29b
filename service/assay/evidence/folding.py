"""Text with the differences that don't matter taken out: case, Unicode form, script of digits."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from assay.documents.document import Span
from assay.evidence.matches import Extent, Offsets, offsets

# Scripts that put no space around a word: Thai, Lao, Myanmar, Khmer, kana and Han, as a character class.
# Hangul is here too, because Korean joins its particles to the noun.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u3007\u3041-\u3096\u309d-\u30ff"
    "\u3400-\u9fff\U00020000-\U0003ffff"
)
# A letter of any other script.
LETTER = rf"[^\W0-9_{UNSPACED}]"
# Goes before a superscript or a fraction, so that 10² is not 102. It counts as whitespace.
RAISED = "\x1f"

_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]{2,200}")
# Readers write raised digits after a caret. Not so a version's range, `^1.2`, or fields that carets divide.
_CARET = re.compile(r"\^(?:(?:[\w.]*+\^)++|(?<![\[|&~<>=]\^)(?=[0-9]{1,3}(?![0-9]|\.[0-9])))")
_PLAIN = {
    **dict.fromkeys("‘’‚‛′´ʼ\N{HEBREW PUNCTUATION GERESH}", "'"),
    **dict.fromkeys("“”„‟″«»\N{HEBREW PUNCTUATION GERSHAYIM}", '"'),
    **dict.fromkeys("‐‑‒–−﹣\N{HEBREW PUNCTUATION MAQAF}", "-"),
    **dict.fromkeys("—―", " - "),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("٬،、", ","),
    **dict.fromkeys("İı", "i"),
    # Arabic stretches a word to fill a line, and writes its short vowels or not as it likes.
    **dict.fromkeys(map(chr, (0x640, *range(0x64B, 0x653))), ""),
    "٫": ".",
    "⁄": "/",
    "×": "x",
}


class Folded:
    """A document's folded text, and the way back to the original."""

    def __init__(self, original: str) -> None:
        self.original = original
        self._table = _table_for(original)
        self.text = _translate(original, self._table)

    def span(self, extent: Extent) -> Span:
        start, end = extent
        if self._offsets is not None:
            start, end = bisect_right(self._offsets, start) - 1, bisect_left(self._offsets, end)
        return Span(start, end, self.original[start:end])

    def extent(self, span: Span) -> Extent:
        """The reverse of `span`."""
        return self.offset_of(span.start), self.offset_of(span.end)

    def offset_of(self, original: int) -> int:
        return original if self._offsets is None else self._offsets[original]

    @cached_property
    def _offsets(self) -> "Offsets | None":
        """Where each original character starts in the folded text; None if none has moved."""
        if self.original.isascii():
            return None
        lengths = {chr(code): len(folded) for code, folded in self._table.items()}
        if all(length == 1 for length in lengths.values()):
            return None
        return offsets(accumulate(map(lengths.__getitem__, self.original), initial=0))


def fold(text: str) -> str:
    return _translate(text, _table_for(text))


def _table_for(text: str) -> dict[int, str]:
    return _ascii_table() if text.isascii() else _table_of(set(text))


def _table_of(characters: Iterable[str]) -> dict[int, str]:
    return {ord(character): _fold_character(character) for character in characters}


@cache
def _ascii_table() -> dict[int, str]:
    return _table_of(map(chr, range(128)))


def _translate(text: str, table: dict[int, str]) -> str:
    folded = text.translate(table)
    if "^" in folded:
        folded = _CARET.sub(lambda found: RAISED if found[0] == "^" else found[0], folded)
    if unicodedata.is_normalized("NFD", folded):
        return folded
    # Every character is decomposed by now, so NFD only puts stacked accents in their standard order.
    # It takes quadratic time over a pile of them, hence the short runs.
    return _NON_ASCII_RUN.sub(lambda run: unicodedata.normalize("NFD", run[0]), folded)


@lru_cache(maxsize=16384)
def _fold_character(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    folded = "".join(_PLAIN.get(part, part) for part in decomposed)
    if category == "No" and folded != character:
        return RAISED + folded
    # ™ and № become letters, which must not join the word beside them.
    return f" {folded} " if category == "So" and folded[0].isalpha() else folded
