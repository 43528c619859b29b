"""The index of a document's text, searched by whole tokens whatever the spacing."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice

import regex

from assay.evidence.folding import UNSPACED
from assay.evidence.matches import DRAWERS, NOWHERE, Extent, Matches, Offsets, offsets
from assay.evidence.numbers import Numbers
from assay.evidence.tokens import is_clipped, spacing_agrees

# A word, or one character with its marks; a Hangul syllable is folded to several letters.
_TOKEN = regex.compile(
    rf"([[\p{{L}}\p{{Nd}}]--[{UNSPACED}]][[\p{{L}}\p{{M}}\p{{Nd}}]--[{UNSPACED}]]*"
    r"|[^\s\x1c-\x1f,][\p{M}\u1160-\u11ff]*)",
    regex.VERSION1,
)
_ASCII_TOKEN = re.compile(r"([a-z0-9]+|[^\s,])")  # The same, in a third of the time.
# A character that no token goes on with, so the text can be cut before it.
_BREAK = regex.compile(rf"[^\p{{M}}\u1160-\u11ff[[\p{{L}}\p{{Nd}}]--[{UNSPACED}]]]", regex.VERSION1)
_PIECE_CHARACTERS = 65_536
"""A token takes 60 bytes as a string and 8 as offsets, so only one piece's tokens are strings at a time."""
_GAPS = re.compile(r"[\s,]+")
_FEW = 8
_SCANNED = 8_000
"""A text no longer than this is searched whole in less time than its trie would take to grow."""


class Strings:
    """Tokens are joined with their gaps left out, and found by a trie that grows where it is searched."""

    def __init__(self, text: str, numbers: Numbers) -> None:
        self._text = text
        self._numbers = numbers
        self._starts = offsets()  # Of each token in the text.
        self._offsets = offsets([0])  # Of each token in `_joined`, and then of its end.
        joined = []
        for start, piece in _pieces(text):
            # Gaps and tokens alternate, from a gap to a gap, so a token starts where each gap ends.
            parts = (_ASCII_TOKEN if piece.isascii() else _TOKEN).split(piece)
            tokens = parts[1::2]
            self._starts.extend(islice(accumulate(map(len, parts), initial=start), 1, len(parts), 2))
            self._offsets.extend(accumulate(map(len, tokens), initial=self._offsets.pop()))
            joined.append("".join(tokens))
        self._joined = "".join(joined)
        self._branches: dict[tuple[str, int], dict[int, Offsets]] = {}

    def find(self, value: str) -> Matches:
        """`value` is folded."""
        value = value.strip().strip(",").strip()
        key = _GAPS.sub("", value)
        if not key:
            return NOWHERE

        def confirm(start: int) -> Extent | None:
            offset = self._offsets[bisect_left(self._starts, start)]
            last = bisect_left(self._offsets, offset + len(key)) - 1
            end = self._starts[last] + self._offsets[last + 1] - self._offsets[last]
            if not spacing_agrees(value, self._text[start:end]):
                return None
            return None if is_clipped(self._text, start, end, self._numbers) else (start, end)

        return Matches(offsets(map(self._starts.__getitem__, self._spelling(key))), confirm)

    def _spelling(self, key: str) -> Iterable[int]:
        """The tokens at which a run of whole tokens spells `key`."""
        if len(self._joined) <= _SCANNED:
            return self._scan(key)
        tokens: Sequence[int] = range(len(self._starts))
        depth = 0
        while depth < len(key) and len(tokens) > _FEW:
            # Steps double, so a long key takes few. They are powers of two, so keys share them.
            step = 1 << (min(max(depth, 2), len(key) - depth).bit_length() - 1)
            tokens = self._branch(key[:depth], step, tokens).get(
                hash(key[depth : depth + step]) % DRAWERS, ()
            )
            depth += step
        joined, at, is_edge, length = self._joined, self._offsets, self._is_edge, len(key)
        return (
            token for token in tokens if joined.startswith(key, at[token]) and is_edge[at[token] + length]
        )

    def _scan(self, key: str) -> list[int]:
        tokens, at = [], -1
        while (at := self._joined.find(key, at + 1)) >= 0:
            if self._is_edge[at] and self._is_edge[at + len(key)]:
                tokens.append(bisect_left(self._offsets, at))
        return tokens

    def _branch(self, prefix: str, step: int, tokens: Sequence[int]) -> dict[int, Offsets]:
        """The tokens that may start with `prefix`, by a hash of the `step` characters that come next."""
        if (prefix, step) not in self._branches:
            branch = self._branches[prefix, step] = defaultdict(offsets)
            joined, at, depth = self._joined, self._offsets, len(prefix)
            for token in tokens:
                offset = at[token] + depth
                branch[hash(joined[offset : offset + step]) % DRAWERS].append(token)
        return self._branches[prefix, step]

    @cached_property
    def _is_edge(self) -> bytearray:
        flags = bytearray(len(self._joined) + 1)
        for offset in self._offsets:
            flags[offset] = 1
        return flags


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """The text cut between tokens, with the offset of each piece."""
    start = 0
    while start < len(text):
        cut = _BREAK.search(text, start + _PIECE_CHARACTERS)
        end = cut.start() if cut else len(text)
        yield start, text[start:end]
        start = end
