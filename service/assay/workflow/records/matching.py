"""Finding a search's words in a text, whatever their case and accents, and showing where they stand."""

import re
import time
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from assay.documents.names import on_one_line

# The accents of Latin, Greek and Cyrillic, the optional vowels of Hebrew and Arabic, and what is invisible.
# The marks of Devanagari, Thai and Japanese stay: without them, a word is another word.
_IGNORED = regex.compile(
    r"[\p{Block=Combining_Diacritical_Marks}\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}"
    r"[\p{Mn}&&[\p{Block=Hebrew}\p{Block=Arabic}]]]",
    regex.VERSION1,
)
# Unicode doesn't take these apart, though people type them as the plain letters and signs.
_PLAIN = str.maketrans(
    dict(zip("\u0131øłđħ\u2018\u2019“”\u2010\u2013—\u2212", "ioldh''\"\"----", strict=True))
    | {"æ": "ae", "œ": "oe"}
)
_ASCII = bytes(range(128))
_FEW = 40
_UNSPACED = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=Complex_Context}]")
# Folding takes a voiced kana or a Hangul syllable apart. カート must not match the start of カード.
_SYLLABLE_ENDS = r"(?![\u3099\u309a\u1161-\u11ff])"
_REMEMBERED_CHARACTERS = 50_000
_PIECE_BYTES = 16 * 1024
_BEFORE, _AFTER = 40, 80
"""How many characters are shown around a match."""


class Stretch(NamedTuple):
    """Text to show, marked or not."""

    text: str
    is_match: bool


class Occurrence(NamedTuple):
    """Where a word was found."""

    piece: str
    folded_start: int
    is_first: bool
    is_last: bool
    """Whether the piece begins its text, and whether it ends it."""


class _Folds(dict[int, str]):
    """A table for `str.translate`. Each character is folded alone, so a match can be traced to its source."""

    def __missing__(self, code: int) -> str:
        if len(self) > _REMEMBERED_CHARACTERS:
            self.clear()
        apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        plain = _IGNORED.sub("", apart).translate(_PLAIN)
        self[code] = result = "".join(str(unicodedata.decimal(each, each)) for each in plain)
        return result


_FOLDS = _Folds()


def folded(text: str) -> str:
    """`Café Straße` as `cafe strasse`."""
    if text.isascii():
        return text.lower()
    # Translating goes character by character. Most texts have only a few kinds that change, besides A to Z,
    # and replacing each of those is several times quicker.
    lowered = text.encode().lower()
    others = set(lowered.translate(None, _ASCII).decode())
    changing = [each for each in others if _FOLDS[ord(each)] != each]
    if len(changing) > _FEW:
        return text.translate(_FOLDS)
    text = lowered.decode()
    for each in changing:
        text = text.replace(each, _FOLDS[ord(each)])
    return text


def give_way() -> None:
    """Let other threads run. Otherwise each of a request's many changes of thread would wait 5 ms."""
    time.sleep(0)


class Words:
    """What a search looks for. A word may be part of a longer one, since some scripts have no spaces."""

    def __init__(self, query: str) -> None:
        words = list(dict.fromkeys(folded(query).split()))
        self.patterns = [_pattern_for(word) for word in words]
        self._longest = max(map(len, words), default=0)
        # Room for the longest word in the widest characters, with a mark and a line break after each.
        self._overlap = 16 * self._longest + 4 * _AFTER

    def occurrences(
        self, text: bytes, wanted: Sequence[re.Pattern[str]]
    ) -> dict[re.Pattern[str], Occurrence]:
        """Where each of these patterns first occurs in a UTF-8 text, which is folded a piece at a time."""
        found: dict[re.Pattern[str], Occurrence] = {}
        for start in range(0, len(text), _PIECE_BYTES):
            if len(found) == len(wanted):
                break
            if start:
                give_way()
            end = start + _PIECE_BYTES + self._overlap
            piece, is_last = text[start:end].decode(errors="ignore"), end >= len(text)
            searched = folded(piece)
            for pattern in wanted:
                match = None if pattern in found else pattern.search(searched)
                # What touches the end of a piece may go on, and the next piece has all of it.
                if match and (is_last or match.end() < len(searched)):
                    found[pattern] = Occurrence(piece, match.start(), start == 0, is_last)
        return found

    def passage(self, occurrence: Occurrence) -> str:
        """The text around an occurrence, cut between words where it has any."""
        piece = occurrence.piece
        at = bisect_right(_folded_ends(piece), occurrence.folded_start)
        before, after = piece[max(0, at - _BEFORE) : at], piece[at : at + _AFTER + self._longest]
        if at > _BEFORE or not occurrence.is_first:
            before = "…" + re.sub(r"\A\S*\s+", "", before)
        if at + len(after) < len(piece) or not occurrence.is_last:
            after = re.sub(r"\s+\S{0,20}\Z", "", after) + "…"
        return on_one_line(before + after)

    def marked(self, text: str) -> list[Stretch]:
        """A short text in parts, with each match as one of its own."""
        parts, done = [], 0
        for start, end in sorted(self._spans(text)):
            if end > done:
                parts += [Stretch(text[done:start], False), Stretch(text[max(start, done) : end], True)]
                done = end
        return [part for part in (*parts, Stretch(text[done:], False)) if part.text]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        ends, searched = _folded_ends(text), folded(text)
        for pattern in self.patterns:
            for match in pattern.finditer(searched):
                last = bisect_right(ends, match.end() - 1)
                # An accent that follows its letter folds to nothing, and belongs to the match.
                yield bisect_right(ends, match.start()), bisect_right(ends, ends[last])


def _pattern_for(word: str) -> re.Pattern[str]:
    """Where a script has no spaces, a line may break in the middle of a word."""
    pattern = re.escape(word[0])
    for before, character in pairwise(word):
        if _UNSPACED.match(before) and _UNSPACED.match(character):
            pattern += r"\s*"
        pattern += re.escape(character)
    return re.compile(pattern + _SYLLABLE_ENDS)


def _folded_ends(text: str) -> list[int]:
    """For each character, where it ends in the folded text. For `Maß!` that is 1, 2, 4 and 5."""
    return list(accumulate(len(_FOLDS[ord(character)]) for character in text))
