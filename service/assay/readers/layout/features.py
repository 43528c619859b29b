"""A document as tokens, each described by what it is and by what stands around it.

A feature is a number that stands for one fact, such as "an amount, and the word before it is total". Each
kind of fact is a column with an entry for every token, so that NumPy computes it for all of them at once.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import TypeAlias
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray

from assay.evidence import Printed
from assay.evidence.folding import UNSPACED
from assay.evidence.labels import label_before

Ids: TypeAlias = NDArray[np.int64]
Features: TypeAlias = NDArray[np.int32]
"""One row for each token. Equal numbers mean the same feature."""
TokenRun: TypeAlias = tuple[int, int]
"""The first token and the last."""

# A currency stands apart from its amount, and a number or a date in digits stays whole.
_TOKEN = regex.compile(rf"\p{{L}}{{1,3}}(?=\d[\d,]*[.,]\d\d\b)|\d+(?:[.,/:-]\d+)+|[^\W_{UNSPACED}]+|\S")
_DIGIT = regex.compile(r"\d")
_LETTERS = regex.compile(r"[^\W\d]+")
_NINES = regex.compile(r"9+")
_WORDS_ON_A_LINE = 8  # So many make its pattern.
_TOP_LINES = 12  # These are told apart by their number. A sender's name and address are among them.
_BANDS = 6  # Further down, it counts only which sixth of the document a line is in.
_MOST_REPEATS = 4
_LABELS_TRIED = 8
_LEAD_TOKENS = 4
_MOST_DATES = 100
_BYTES_A_DATE = 200
_MIX = np.int64(1_000_003)  # A large prime, so that different facts seldom make the same number.
_SCATTER = np.int64(0x5851F42D4C957F2D)  # Times this, a number's upper half depends on all of its bits.


class Tokens:
    def __init__(self, text: str, printed: Printed) -> None:
        matches = list(_TOKEN.finditer(text))
        self.text = text
        self.starts = array("i", [match.start() for match in matches])
        self.ends = array("i", [match.end() for match in matches])
        self.dates = self._date_runs(printed)
        columns = np.array([*self._columns([match[0].casefold() for match in matches])]).T
        # The column's number is mixed in, so that "this word is total" differs from "the next word is total".
        mixed = _both(columns, np.arange(columns.shape[1])) * _SCATTER
        self.features: Features = (mixed >> 32).astype(np.int32, order="C")

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def nbytes(self) -> int:
        return self.features.nbytes + 2 * self.starts.itemsize * len(self) + _BYTES_A_DATE * len(self.dates)

    def between(self, start: int, end: int) -> TokenRun:
        """The first and the last token that overlap these offsets."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end) - 1

    def text_of(self, run: TokenRun) -> str:
        return self.text[self.starts[run[0]] : self.ends[run[1]]]

    def label_word(self, run: TokenRun) -> str:
        """The last word of the run's label, or of an earlier label if that is only a code, as `INV7` is."""
        offset = self.starts[run[0]]
        for _ in range(_LABELS_TRIED):
            label = label_before(self.text, offset)
            end = offset - len(label.gap)
            offset = end - len(label.text)
            first, last = self.between(offset, end)
            for token in reversed(range(first, min(last + 1, run[0]))):
                if (word := self.text_of((token, token)).casefold()).isalpha():
                    return word
        return ""

    def lead(self, run: TokenRun) -> tuple[str, ...]:
        """The last two words before the run on its line, which tell `Delivery date:` from `Date:`."""
        line_start = self.text.rfind("\n", 0, self.starts[run[0]])
        tokens = range(max(0, run[0] - _LEAD_TOKENS), run[0])
        words = (self.text_of((at, at)).casefold() for at in tokens if self.starts[at] > line_start)
        return tuple(filter(str.isalpha, words))[-2:]

    def _date_runs(self, printed: Printed) -> frozenset[TokenRun]:
        spans = (span for day in printed.dates()[:_MOST_DATES] for span in printed.find(day.isoformat()))
        return frozenset(self.between(span.start, span.end) for span in spans)

    def _columns(self, words: list[str]) -> Iterator[Ids]:
        gaps = self._gaps()
        word, shape, outline, is_letters = np.array([*map(_traits, words)], np.int64).T
        gap_before = _ids(gaps)
        gap_after = _shifted(gap_before, -1)

        yield np.zeros_like(word)  # Every token has this one, so its weight is a bias.
        yield from (word, shape, outline, gap_before, gap_after, _both(gap_before, gap_after, outline))
        yield from (_both(word, gap_before), _both(word, gap_after))
        yield from (_both(shape, gap_before), _both(shape, gap_after))
        yield from self._neighbour_columns(word, outline, is_letters == 1)
        line_numbers = np.array(list(accumulate(gap == "\n" for gap in gaps))) - 1
        yield from self._line_columns(words, line_numbers, outline, gap_before, gap_after)
        yield from self._value_columns(words, outline)

    def _gaps(self) -> list[str]:
        """What stands before each token: a line break, a tab, a space or nothing."""
        gaps: list[str] = []
        for previous_end, start in zip([0, *self.ends], self.starts, strict=False):
            gap = self.text[previous_end:start]
            if "\n" in gap or not gaps:
                gaps.append("\n")
            elif "\t" in gap:
                gaps.append("\t")
            else:
                gaps.append(gap[:1])
        return gaps

    def _neighbour_columns(self, word: Ids, outline: Ids, is_letters: NDArray[np.bool_]) -> Iterator[Ids]:
        """The tokens before each token, and then those after it."""
        for step in (1, -1):
            next_word, next_outline = _shifted(word, step), _shifted(outline, step)
            yield from (next_word, _shifted(word, 2 * step), _both(word, next_word))
            yield from (_both(outline, next_outline), _both(outline, next_word))
            yield _both(outline, next_outline, _shifted(outline, 2 * step))
            # The nearest three words, past any punctuation and numbers.
            first, second, third = (_nearest(word, is_letters, step, rank) for rank in (1, 2, 3))
            yield from (_both(outline, first), _both(outline, second))
            yield from (_both(outline, first, second), _both(outline, first, second, third))

    def _line_columns(
        self, words: list[str], line_numbers: Ids, outline: Ids, gap_before: Ids, gap_after: Ids
    ) -> Iterator[Ids]:
        """Where a token's line is, and what that line and those above and below it are like."""
        lines: list[list[str]] = []
        for number, word in zip(line_numbers.tolist(), words, strict=True):
            if number == len(lines):
                lines.append([])
            lines[-1].append(word)
        from_top = np.minimum(line_numbers, _TOP_LINES)
        band = line_numbers * _BANDS // len(lines)
        yield from (from_top, _both(gap_before, from_top), _both(outline, band))

        first_word = _ids([line[0] for line in lines])
        last_word = _ids([line[-1] for line in lines])
        first_shape = _ids([_shape(line[0]) for line in lines])
        pattern = _ids([_pattern(line) for line in lines])
        has_digits = np.array([bool(_DIGIT.search("".join(line))) for line in lines], np.int64)
        for by_line in (first_word, last_word, first_shape, pattern, has_digits):
            own = by_line[line_numbers]
            above, below = _shifted(by_line, 1)[line_numbers], _shifted(by_line, -1)[line_numbers]
            yield from (_both(own, outline), _both(above, gap_before), _both(below, gap_after))
            yield from (_both(own, gap_before), _both(own, gap_after))

    def _value_columns(self, words: list[str], outline: Ids) -> Iterator[Ids]:
        """How often a token is printed, and whether it is part of a date, however that is written."""
        counts = Counter(words)
        yield _both(outline, np.array([min(counts[each], _MOST_REPEATS) for each in words]))
        opens, within, closes = np.zeros((3, len(outline)), np.int64)
        for first, last in self.dates:
            opens[first] = within[first : last + 1] = closes[last] = 1
        yield from (opens, within, closes, _both(opens, within), _both(closes, within))


@lru_cache(maxsize=20_000)
def _traits(word: str) -> tuple[int, int, int, bool]:
    """The ids of a word, of its shape and of its outline, and whether it is all letters."""
    return _id(word), _id(_shape(word)), _id(_outline(word)), word.isalpha()


def _shape(word: str) -> str:
    """`12/03/2026` is `99/99/9999`, and `INV7` is `a9`."""
    return _DIGIT.sub("9", _LETTERS.sub("a", word))


@lru_cache(maxsize=20_000)
def _outline(word: str) -> str:
    """The shape without its numbers' lengths: `12/03/2026` is `9/9/9`."""
    return _NINES.sub("9", _shape(word))


def _pattern(line: list[str]) -> str:
    """The outlines of its first tokens, with repeats made one: `Total due: 4.50` is `a : 9.9`."""
    return " ".join(outline for outline, _ in groupby(map(_outline, line[:_WORDS_ON_A_LINE])))


def _id(text: str) -> int:
    """`hash` differs from one process to the next, and a reading must not."""
    return crc32(text.encode(errors="surrogatepass"))


def _ids(texts: Sequence[str]) -> Ids:
    return np.fromiter(map(_id, texts), np.int64, len(texts))


def _both(first: Ids, *others: Ids) -> Ids:
    """For each token, one number for all these facts together. It may overflow, as a hash does."""
    for other in others:
        first = first * _MIX + other
    return first


def _shifted(values: Ids, step: int) -> Ids:
    """For each entry, the one `step` before it, or -1 past the edge."""
    shifted = np.full_like(values, -1)
    if step > 0:
        shifted[step:] = values[:-step]
    else:
        shifted[:step] = values[-step:]
    return shifted


def _nearest(word: Ids, is_letters: NDArray[np.bool_], step: int, rank: int) -> Ids:
    """For each token, the `rank`th word of letters before it, or after it for a `step` of -1."""
    word, is_letters = word[::step], is_letters[::step]
    # With n such words before a token, the one wanted is number n - rank. The padding moves it to n.
    padded = np.concatenate([np.full(rank, -1), word[is_letters]])
    count_before: Ids = np.cumsum(is_letters) - is_letters
    return np.asarray(padded[count_before][::step])
