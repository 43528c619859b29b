"""The passages of a document that are most likely to hold a field. It knows the field by its schema alone."""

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
_MAIN_EDGE, _MINOR_EDGE = 1.0, 0.3
# How far in an edge counts for half. A title page is brief, and an ending is drawn out.
_HEAD_TOKENS, _TAIL_TOKENS = 1000, 3000
# What a passage keeps of the score of its neighbour.
_BELOW, _ABOVE = 0.6, 0.5
_WITHOUT_ITS_TYPE = 0.4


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
        self._counts: dict[str, dict[int, int]] = {  # Of each term, by passage.
            term: {} for query in self._queries.values() for term in query
        }
        self._texts: list[str] = []
        self._passages: list[Passage] = []
        for index, (group, tokens) in enumerate(_grouped(lines)):
            self._texts.append("".join(line.text for line in group))
            self._passages.append(Passage(group[0].start, group[-1].end, tokens))
            for term in filter(self._counts.__contains__, _terms(self._texts[-1])):
                self._counts[term][index] = self._counts[term].get(index, 0) + 1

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
            scores = [
                score * (1 if printed_as.search(text) else _WITHOUT_ITS_TYPE)
                for score, text in zip(scores, self._texts, strict=True)
            ]
        best = max(scores) or 1
        return [score / best + edge for score, edge in zip(_spread(scores), self._edges(path), strict=True)]

    def _edges(self, path: str) -> list[float]:
        """A document names its subject at the start, and tells how things turned out at the end."""
        is_ending = not set(map(_stem, _ENDINGS)).isdisjoint(map(_stem, words_of(path.rpartition("/")[2])))
        head, tail = (_MINOR_EDGE, _MAIN_EDGE) if is_ending else (_MAIN_EDGE, _MINOR_EDGE)
        ends = list(accumulate(passage.tokens for passage in self._passages))
        return [
            max(head / (1 + end / _HEAD_TOKENS), tail / (1 + (ends[-1] - end) / _TAIL_TOKENS)) for end in ends
        ]

    def _relevance(self, query: dict[str, float]) -> list[float]:
        """BM25, over passages of one length."""
        scores = [0.0] * len(self._passages)
        for term, weight in query.items():
            counts = self._counts[term]
            rarity = math.log(1 + (len(scores) - len(counts) + 0.5) / (len(counts) + 0.5))
            for index, count in counts.items():
                scores[index] += weight * rarity * count / (count + 1.2)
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
    """A value may stand some way before or after the words that name it."""

    def fading(values: list[float], kept: float) -> list[float]:
        return list(accumulate(values, lambda carried, score: max(score, carried * kept)))

    return list(map(max, fading(scores, _BELOW), fading(scores[::-1], _ABOVE)[::-1]))


def _query(path: str, shape: Shape) -> dict[str, float]:
    *parents, name = [" ".join(words_of(step)) or step for step in pointers.split(path)] or [""]
    hints = [*parents, *(value for value in shape.choices if isinstance(value, str))]
    hints += [" ".join([*words_of(at), field.description]) for at, field in below(shape)]
    named = _terms(f"{name}. {shape.keywords.get('title', '')}")
    related = [group for words in _RELATED if set(named) & set(group := list(map(_stem, words)))]
    return (
        dict.fromkeys(_terms(" ".join(hints)), _DESCRIPTION)
        | {term: _RELATIVE for group in related for term in group}
        | dict.fromkeys(named, _NAME)
    )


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
