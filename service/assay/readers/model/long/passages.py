"""The passages of a document that are most likely to hold a field. It knows the field by its schema alone.

A passage scores for the field's words that it holds, for standing near another that holds them, and for being
near the document's start or end.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import snowballstemmer

from assay import pointers
from assay.contracts.kinds import words_of
from assay.contracts.outline import below
from assay.contracts.shapes import Number, Shape, Text
from assay.documents.lines import TextLine

_PASSAGE_TOKENS = 80
# A run of letters, or one character of Chinese or Japanese, which put no spaces between words.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_IDLE = re.compile("an?|and|as|by|every|for|in|is|its?|of|on|or|that|the|to|what|whether|which|whose|why")
_RELATED = [
    ("failure", "fail", "error", "exception", "fatal"),
    ("total", "amount", "aggregate", "sum"),
    ("number", "no", "id", "reference"),
    ("vendor", "supplier", "seller"),
    ("customer", "client", "buyer"),
    ("expiry", "expiration", "termination", "maturity"),
]
# A field with one of these in its name tells how things turned out.
_ENDINGS = (
    "balance",
    "conclusion",
    "decision",
    "error",
    "failure",
    "outcome",
    "result",
    "status",
    "total",
    "verdict",
)
_DIGITS = re.compile(r"\d")
_YEAR = re.compile(r"\b(19|20)\d\d\b|\d[-/.]\d\d?[-/.]\d")

# How much a word counts for, by where the schema has it.
_NAME, _RELATIVE, _DESCRIPTION = 1.0, 0.6, 0.15
# What the very start or end adds, where the best match of words scores 1.
_MAIN_EDGE, _MINOR_EDGE = 1.0, 0.3
# How far in an edge counts for half. A title page is brief, and an ending is drawn out.
_HEAD_TOKENS, _TAIL_TOKENS = 1000, 3000
# What a passage keeps of the score of its neighbour.
_BELOW, _ABOVE = 0.6, 0.5
# What a passage keeps of its score if it has no digit, for a number, or no year, for a date.
_WITHOUT_ITS_TYPE = 0.4
# BM25's k1, at its usual value. A term that is there once counts 1 / 2.2, and however often, under 1.
_SATURATION = 1.2


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    tokens: int


class Passages:
    def __init__(self, lines: Sequence[TextLine], fields: Mapping[str, Shape]) -> None:
        """Only the terms that `fields` look for are counted: all of them would take 50 times the text."""
        self._fields = fields
        self._queries = {path: _query(path, shape) for path, shape in fields.items()}
        self._counts: dict[str, dict[int, int]] = {}  # Of each term, by passage.
        for query in self._queries.values():
            for term in query:
                self._counts[term] = {}
        self._texts: list[str] = []
        self._passages: list[Passage] = []
        for index, (group, tokens) in enumerate(_grouped(lines)):
            self._texts.append("".join(line.text for line in group))
            self._passages.append(Passage(group[0].start, group[-1].end, tokens))
            for term in _terms(self._texts[-1]):
                if (counts := self._counts.get(term)) is not None:
                    counts[index] = counts.get(index, 0) + 1

    def select(self, path: str, tokens: int) -> list[list[Passage]]:
        """Runs of adjacent passages, the most promising first, that take at most `tokens` in all."""
        scores = self._scores(path)
        chosen = []
        for index in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
            if self._passages[index].tokens <= tokens:
                tokens -= self._passages[index].tokens
                chosen.append(index)
            elif tokens < _PASSAGE_TOKENS:
                break
        runs: list[list[int]] = []
        for index in sorted(chosen):
            if not runs or runs[-1][-1] != index - 1:
                runs.append([])
            runs[-1].append(index)
        runs.sort(key=lambda run: max(scores[index] for index in run), reverse=True)
        return [[self._passages[index] for index in run] for run in runs]

    def _scores(self, path: str) -> list[float]:
        scores = self._relevance(self._queries[path])
        if printed_as := _print_of(self._fields[path]):
            for index, text in enumerate(self._texts):
                if not printed_as.search(text):
                    scores[index] *= _WITHOUT_ITS_TYPE
        best = max(scores) or 1
        return [score / best + edge for score, edge in zip(_spread(scores), self._edges(path), strict=True)]

    def _edges(self, path: str) -> list[float]:
        """A document names its subject at the start, and tells how things turned out at the end."""
        name = {_stem(word) for word in words_of(path.rpartition("/")[2])}
        is_ending = any(_stem(word) in name for word in _ENDINGS)
        head, tail = (_MINOR_EDGE, _MAIN_EDGE) if is_ending else (_MAIN_EDGE, _MINOR_EDGE)
        total = sum(passage.tokens for passage in self._passages)
        edges = []
        for from_start in accumulate(passage.tokens for passage in self._passages):
            near_start = head / (1 + from_start / _HEAD_TOKENS)
            near_end = tail / (1 + (total - from_start) / _TAIL_TOKENS)
            edges.append(max(near_start, near_end))
        return edges

    def _relevance(self, query: dict[str, float]) -> list[float]:
        """BM25. Passages are all about as long, so it needs no correction for length."""
        scores = [0.0] * len(self._passages)
        for term, weight in query.items():
            counts = self._counts[term]
            # Of 1,000 passages, a term that is in one counts for 6.5, and a term in half of them for 0.7.
            rarity = math.log(1 + (len(scores) - len(counts) + 0.5) / (len(counts) + 0.5))
            for index, count in counts.items():
                scores[index] += weight * rarity * count / (count + _SATURATION)
        return scores


def _grouped(lines: Sequence[TextLine]) -> Iterator[tuple[list[TextLine], int]]:
    """The lines of each passage, and their tokens."""
    group: list[TextLine] = []
    tokens = 0
    for line in lines:
        group.append(line)
        tokens += line.tokens
        if tokens >= _PASSAGE_TOKENS:
            yield group, tokens
            group, tokens = [], 0
    if group:
        yield group, tokens


def _spread(scores: list[float]) -> list[float]:
    """A value may stand some way before or after the words that name it.

    The scores 0, 1, 0, 0 become 0.5, 1, 0.6, 0.36.
    """
    downwards = _fading(scores, _BELOW)
    upwards = _fading(scores[::-1], _ABOVE)[::-1]
    return [max(pair) for pair in zip(downwards, upwards, strict=True)]


def _fading(scores: list[float], kept: float) -> list[float]:
    faded, carried = [], 0.0
    for score in scores:
        carried = max(score, carried * kept)
        faded.append(carried)
    return faded


def _query(path: str, shape: Shape) -> dict[str, float]:
    """The terms to look for, each with its weight. One that the schema has twice takes the higher."""
    keys = [" ".join(words_of(key)) or key for key in pointers.split(path)]
    *parents, name = keys or [""]
    hints = parents + [choice for choice in shape.choices if isinstance(choice, str)]
    for inner_path, field in below(shape):
        hints.append(" ".join([*words_of(inner_path), field.description]))
    query = dict.fromkeys(_terms(" ".join(hints)), _DESCRIPTION)

    named = _terms(f"{name}. {shape.keywords.get('title', '')}")
    for words in _RELATED:
        stems = [_stem(word) for word in words]
        if any(stem in named for stem in stems):
            query |= dict.fromkeys(stems, _RELATIVE)
    return query | dict.fromkeys(named, _NAME)


def _terms(text: str) -> list[str]:
    """The stem of each word, and each pair of them."""
    stems = [_stem(word) for word in _WORD.findall(text.casefold()) if not _IDLE.fullmatch(word)]
    return [*stems, *map(" ".join, pairwise(stems))]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # A stemmer can't be shared by threads.


def _print_of(shape: Shape) -> re.Pattern[str] | None:
    """What any print of such a value holds."""
    if any(isinstance(each, Text) and each.format in ("date", "date-time") for each in shape.variants):
        return _YEAR
    return _DIGITS if any(isinstance(each, Number) for each in shape.variants) else None
