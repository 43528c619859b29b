"""A document as tokens, each described by what it is and by what stands around it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import TypeAlias

import numpy as np
import regex
from numpy.typing import NDArray

from assay.evidence import Printed
from assay.evidence.folding import UNSPACED
from assay.evidence.labels import label_before

Ids: TypeAlias = NDArray[np.int64]

# A currency stands apart from its amount, and a number or a date in digits stays whole.
_TOKEN = regex.compile(rf"\p{{L}}{{1,3}}(?=\d[\d,]*[.,]\d\d\b)|\d+(?:[.,/:-]\d+)+|[^\W_{UNSPACED}]+|\S")
_DIGIT, _LETTERS, _DIGITS = map(regex.compile, (r"\d", r"[^\W\d]+", r"9+"))
_WORDS_ON_A_LINE = 8
_MOST_DATES = 100
_MIX = np.int64(1_000_003)


class Tokens:
    def __init__(self, text: str) -> None:
        matches = list(_TOKEN.finditer(text))
        self.text = text
        self.starts = [match.start() for match in matches]
        self.ends = [match.end() for match in matches]
        self.words = [match[0].casefold() for match in matches]
        self.features = np.stack(
            [column * _MIX + kind for kind, column in enumerate(self._columns())], axis=1
        )
        """One row for each token. Equal numbers mean the same feature."""

    def between(self, start: int, end: int) -> tuple[int, int]:
        """The first and the last token that overlap these offsets."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end) - 1

    def text_of(self, run: tuple[int, int]) -> str:
        return self.text[self.starts[run[0]] : self.ends[run[1]]]

    def label_word(self, run: tuple[int, int]) -> str:
        """The last word of the run's label."""
        label = label_before(self.text, self.starts[run[0]])
        words = [word for word in _TOKEN.findall(label.text) if word.isalpha()]
        return words[-1].casefold() if words else ""

    def _columns(self) -> Iterator[Ids]:
        gaps = [self.text[end:start] for end, start in zip([0, *self.ends], self.starts, strict=False)]
        gaps = [
            "\n" if "\n" in gap or not index else "\t" if "\t" in gap else gap[:1]
            for index, gap in enumerate(gaps)
        ]
        lines = np.array(list(accumulate(gap == "\n" for gap in gaps))) - 1
        word, gap = _ids(self.words), _ids(gaps)
        shape, outline = _ids(list(map(_shape, self.words))), _ids(list(map(_outline, self.words)))
        is_name = np.array([each.isalpha() for each in self.words])
        gap_after = _shifted(gap, -1)

        yield from (np.zeros_like(word), word, shape, outline, gap, gap_after, _both(gap, gap_after, outline))
        yield from (_both(word, gap), _both(word, gap_after), _both(shape, gap), _both(shape, gap_after))
        for step in (1, -1):
            yield from (_shifted(word, step), _shifted(word, 2 * step), _both(word, _shifted(word, step)))
            yield from (_both(outline, _shifted(outline, step)), _both(outline, _shifted(word, step)))
            yield _both(outline, _shifted(outline, step), _shifted(outline, 2 * step))
            # The nearest words, past any punctuation and numbers, are the label.
            near, far, farthest = (_nearest(word, is_name, step, rank) for rank in (1, 2, 3))
            yield from (
                _both(outline, near),
                _both(outline, far),
                _both(outline, near, far),
                _both(outline, near, far, farthest),
            )
        yield from self._line_columns(lines, outline, gap, gap_after)
        yield from self._value_columns(outline)

    def _line_columns(self, lines: Ids, outline: Ids, gap: Ids, gap_after: Ids) -> Iterator[Ids]:
        rows = [
            [each for _, each in group]
            for _, group in groupby(zip(lines, self.words, strict=True), key=lambda pair: pair[0])
        ]
        first, last = _ids([row[0] for row in rows]), _ids([row[-1] for row in rows])
        opening = _ids([" ".join(map(_shape, row[:1])) for row in rows])
        form = _ids(
            [" ".join(kind for kind, _ in groupby(map(_outline, row[:_WORDS_ON_A_LINE]))) for row in rows]
        )
        numeric = _ids([any(map(_DIGIT.search, row)) for row in rows])
        yield from (
            np.minimum(lines, 12),
            _both(gap, np.minimum(lines, 12)),
            _both(outline, lines * 6 // len(rows)),
        )
        for of_line in (first, last, opening, form, numeric):
            yield _both(of_line[lines], outline)
            yield _both(_shifted(of_line, 1)[lines], gap)
            yield _both(_shifted(of_line, -1)[lines], gap_after)
            yield _both(of_line[lines], gap)
            yield _both(of_line[lines], gap_after)

    def _value_columns(self, outline: Ids) -> Iterator[Ids]:
        """How often a token is printed, and its place in a date, however that is written."""
        counts = Counter(self.words)
        yield _both(outline, np.array([min(counts[each], 4) for each in self.words]))
        printed, (opens, within, closes) = Printed(self.text, None), np.zeros((3, len(outline)), np.int64)
        for day in printed.dates()[:_MOST_DATES]:
            for span in printed.find(day.isoformat()):
                first, last = self.between(span.start, span.end)
                opens[first] = within[first : last + 1] = closes[last] = 1
        yield from (opens, within, closes, _both(opens, within), _both(closes, within))


@lru_cache(maxsize=20_000)
def _shape(word: str) -> str:
    """`12/03/2026` is `99/99/9999`, and `INV7` is `a9`."""
    return _DIGIT.sub("9", _LETTERS.sub("a", word))


@lru_cache(maxsize=20_000)
def _outline(word: str) -> str:
    return _DIGITS.sub("9", _shape(word))


def _ids(values: Sequence[object]) -> Ids:
    return np.fromiter(map(hash, values), np.int64, len(values))


def _both(first: Ids, *others: Ids) -> Ids:
    for other in others:
        first = first * _MIX + other
    return first


def _shifted(values: Ids, step: int) -> Ids:
    """For each place, the value `step` places before it."""
    shifted = np.roll(values, step)
    shifted[slice(0, step) if step > 0 else slice(step, None)] = -1
    return shifted


def _nearest(word: Ids, is_name: NDArray[np.bool_], step: int, rank: int) -> Ids:
    """For each token, the `rank`th word of letters before it, or after it for a `step` of -1."""
    word, is_name = word[::step], is_name[::step]
    names = np.concatenate([np.full(rank, -1), word[is_name]])
    return np.asarray(names[np.cumsum(is_name) - is_name][::step])
