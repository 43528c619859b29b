"""The index of a document's text, searched by whole tokens whatever the spacing."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import regex

from assay.checks.evidence.folding import UNSPACED
from assay.checks.evidence.matches import NOWHERE, Extent, Matches
from assay.checks.evidence.numbers import Numbers
from assay.checks.evidence.tokens import is_clipped, spacing_agrees

# A word, or one character with its marks; a Hangul syllable is folded to several letters.
_TOKEN = regex.compile(
    rf"([[\p{{L}}\p{{Nd}}]--[{UNSPACED}]][[\p{{L}}\p{{M}}\p{{Nd}}]--[{UNSPACED}]]*"
    r"|[^\s\x1c-\x1f,][\p{M}\u1160-\u11ff]*)",
    regex.VERSION1,
)
_ASCII_TOKEN = re.compile(r"([a-z0-9]+|[^\s,])")  # The same, in a third of the time.
_GAPS = re.compile(r"[\s,]+")
_FEW = 8
_SCANNED = 8_000
"""A text no longer than this is searched whole in less time than its trie would take to grow."""


class Strings:
    """Tokens are joined with their gaps left out, and found by a trie that grows where it is searched."""

    def __init__(self, text: str, numbers: Numbers) -> None:
        self._text = text
        self._numbers = numbers
        parts = (_ASCII_TOKEN if text.isascii() else _TOKEN).split(text)
        tokens = parts[1::2]
        edges = list(accumulate(map(len, parts)))
        self._starts, self._ends = edges[:-1:2], edges[1::2]
        self._joined = "".join(tokens)
        self._offsets = list(accumulate(map(len, tokens), initial=0))  # Of each token in `_joined`.
        self._branches: dict[tuple[str, int], dict[str, list[int]]] = {}

    def find(self, value: str) -> Matches:
        """`value` is folded."""
        value = value.strip().strip(",").strip()
        key = _GAPS.sub("", value)
        if not key:
            return NOWHERE

        def confirm(start: int) -> Extent | None:
            offset = self._offsets[bisect_left(self._starts, start)]
            end = self._ends[bisect_left(self._offsets, offset + len(key)) - 1]
            if not spacing_agrees(value, self._text[start:end]):
                return None
            return None if is_clipped(self._text, start, end, self._numbers) else (start, end)

        return Matches([self._starts[token] for token in self._spelling(key)], confirm)

    def _spelling(self, key: str) -> list[int]:
        """The tokens at which a run of whole tokens spells `key`."""
        if len(self._joined) <= _SCANNED:
            return self._scan(key)
        tokens: Sequence[int] = range(len(self._starts))
        depth = 0
        while depth < len(key) and len(tokens) > _FEW:
            # Steps double, so a long key takes few. They are powers of two, so keys share them.
            step = 1 << (min(max(depth, 2), len(key) - depth).bit_length() - 1)
            tokens = self._branch(key[:depth], step, tokens).get(key[depth : depth + step], ())
            depth += step
        joined, offsets, is_edge, length = self._joined, self._offsets, self._is_edge, len(key)
        if depth < length:
            tokens = [token for token in tokens if joined.startswith(key, offsets[token])]
        return [token for token in tokens if is_edge[offsets[token] + length]]

    def _scan(self, key: str) -> list[int]:
        tokens, at = [], -1
        while (at := self._joined.find(key, at + 1)) >= 0:
            if self._is_edge[at] and self._is_edge[at + len(key)]:
                tokens.append(bisect_left(self._offsets, at))
        return tokens

    def _branch(self, prefix: str, step: int, tokens: Sequence[int]) -> dict[str, list[int]]:
        if (prefix, step) not in self._branches:
            branch = self._branches[prefix, step] = defaultdict(list)
            joined, offsets, depth = self._joined, self._offsets, len(prefix)
            for token in tokens:
                offset = offsets[token] + depth
                branch[joined[offset : offset + step]].append(token)
        return self._branches[prefix, step]

    @cached_property
    def _is_edge(self) -> bytearray:
        flags = bytearray(len(self._joined) + 1)
        for offset in self._offsets:
            flags[offset] = 1
        return flags
