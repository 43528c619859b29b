"""Fits a span model on the nearest reviewed documents, and reads a new one with it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

from assay import pointers
from assay.contracts.shapes import Shape
from assay.evidence import Printed, respells
from assay.evidence.printed import Value
from assay.evidence.quotes import format_of, needs_evidence
from assay.jsonvalues import Json
from assay.learning.reviewed import Reviewed, places_of
from assay.readers.layout.features import Tokens
from assay.readers.layout.spans import Sample, TokenRun, likely_runs
from assay.readers.layout.spellings import usual_spelling

Ranking: TypeAlias = list[tuple[Json, float]]
"""Distinct values with their chances, the likeliest first. None is "not stated"."""

_MAX_TOKENS = 8_000
"""Over all the samples, each counted as long as the longest. Time is linear in this."""
_LEAST_WEIGHT = 0.05
"""A reviewed document that would count for less, beside the nearest, is left out."""
_UNSEEN_HEIGHT = 0.5
"""Added to the weight of the reviews for one line and for several, so that neither is ruled out."""
_SAME_KIND = 0.2
"""If the nearest reviewed document is less similar, all chances shrink in step: at 0.1, to half."""
_UNANCHORED = 0.75
"""What a run keeps of its chance if neither its label nor its value has been seen in a review."""
_LEAST_CHANCE = 0.002
_SPELLINGS_COMPARED = 6
_FIELDS_AT_ONCE = 16
"""Each field has weights of its own, so this bounds the memory and changes no reading."""
_MAX_FIELDS = 64
_SHORT_TEXT = 2_000


class _Teacher:
    """A reviewed document, with where it prints each field."""

    def __init__(self, reviewed: Reviewed, fields: Mapping[str, Shape], locale: str | None) -> None:
        self.reviewed = reviewed
        self.tokens = _tokens_of(reviewed.text)
        self.values = {path: pointers.get(reviewed.record, path) for path in fields}
        self.runs = {path: self._runs(path, shape, locale) for path, shape in fields.items()}

    def prints(self, path: str) -> Iterator[tuple[str, Json]]:
        """The field's first print with its reviewed value, if it has one."""
        if runs := self.runs[path]:
            yield self.tokens.text_of(runs[0]), self.values[path]

    def _runs(self, path: str, shape: Shape, locale: str | None) -> Sequence[TokenRun] | None:
        """Empty if the document doesn't state the field, and None if nothing can be learned about it."""
        value = self.values[path]
        if not self.reviewed.knows(path):
            return None
        if isinstance(value, str | int | Decimal) and needs_evidence(value, shape):
            return _runs_of(self.reviewed.text, value, format_of(shape), locale) or None
        return () if value is None or (shape.is_default(value) and isinstance(value, Hashable)) else None


def rank_values(
    text: str, reviewed: Sequence[Reviewed], fields: Mapping[str, Shape], locale: str | None
) -> dict[str, Ranking]:
    """For each of `fields` that the reviewed documents, nearest first, say anything about."""
    fields = dict(islice(fields.items(), _MAX_FIELDS))
    teachers = list(_teachers(reviewed, fields, locale))
    paths = [path for path in fields if any(each.runs[path] for each in teachers)]
    if not paths or not text.strip():
        return {}
    tokens, chances = Tokens(text), []
    for start in range(0, len(paths), _FIELDS_AT_ONCE):
        samples = [
            Sample(
                features=each.tokens.features,
                weight=_weight(each.reviewed, reviewed[0]),
                runs=[each.runs[path] for path in paths[start : start + _FIELDS_AT_ONCE]],
            )
            for each in teachers
        ]
        chances += likely_runs(samples, tokens.features)
    return {
        path: _ranking(path, runs, tokens, teachers, locale)
        for path, runs in zip(paths, chances, strict=True)
    }


def _teachers(
    reviewed: Sequence[Reviewed], fields: Mapping[str, Shape], locale: str | None
) -> Iterator[_Teacher]:
    longest = 0
    for count, each in enumerate(reviewed, start=1):
        longest = max(longest, len(_tokens_of(each.text).words))
        if count > 1 and (count * longest > _MAX_TOKENS or _weight(each, reviewed[0]) < _LEAST_WEIGHT):
            return
        yield _Teacher(each, fields, locale)


def _weight(reviewed: Reviewed, nearest: Reviewed) -> float:
    """Squared, so that the same sender's documents lead: one half as similar counts for a quarter."""
    return (reviewed.similarity / nearest.similarity) ** 2 if nearest.similarity else 1


def _ranking(
    path: str,
    runs: Mapping[TokenRun | None, float],
    tokens: Tokens,
    teachers: Sequence[_Teacher],
    locale: str | None,
) -> Ranking:
    pairs = [pair for each in teachers for pair in each.prints(path)]
    spelling = usual_spelling(pairs[:_SPELLINGS_COMPARED], locale)
    # Where none is printed, reviewers may write the field's default.
    unstated = next((each.values[path] for each in teachers if each.runs[path] == ()), None)
    chances: list[tuple[Json, float]] = [(unstated, runs[None])]
    labels = set[str]()
    for teacher in teachers:
        labels.update(map(teacher.tokens.label_word, teacher.runs[path] or ()))
    names = {value for _, value in pairs if isinstance(value, str) and any(map(str.isalpha, value))}
    # The span model must choose something, even where the field's line is missing, or in a document that is
    # like none that it has seen.
    for run, chance in _by_height(path, runs, tokens, teachers).items():
        value = spelling(tokens.text_of(run), locale) if spelling and chance >= _LEAST_CHANCE else None
        if value is not None:
            is_anchored = tokens.label_word(run) in labels or value in names
            chances.append((value, chance if is_anchored else chance * _UNANCHORED))
    trust = min(1, teachers[0].reviewed.similarity / _SAME_KIND)
    return _merged((value, chance * trust) for value, chance in chances)


def _merged(chances: Iterable[tuple[Json, float]]) -> Ranking:
    """A value that is printed in several places, or spelled in several ways, has all their chances."""
    spellings: dict[Json, float] = {}
    for value, chance in chances:
        spellings[value] = spellings.get(value, 0) + chance
    values: dict[Json, float] = {}  # Each in its likeliest spelling.
    for spelling in sorted(spellings, key=spellings.__getitem__, reverse=True):
        value = next((each for each in values if respells(each, spelling)), spelling)
        values[value] = values.get(value, 0) + spellings[spelling]
    return sorted(values.items(), key=lambda pair: -pair[1])


def _by_height(
    path: str, runs: Mapping[TokenRun | None, float], tokens: Tokens, teachers: Sequence[_Teacher]
) -> dict[TokenRun, float]:
    """The same chance in all, moved towards runs on one line or on several, as the reviewed values are."""
    seen: defaultdict[bool, float] = defaultdict(float)
    for each in teachers:
        for text, _ in each.prints(path):
            seen["\n" in text] += _weight(each.reviewed, teachers[0].reviewed)
    chances = {run: chance for run, chance in runs.items() if run}
    moved = {
        run: chance * (seen["\n" in tokens.text_of(run)] + _UNSEEN_HEIGHT) for run, chance in chances.items()
    }
    scale = sum(chances.values()) / (sum(moved.values()) or 1)
    return {run: chance * scale for run, chance in moved.items()}


def _tokens_of(text: str) -> Tokens:
    """A token takes over 600 bytes, and in Chinese each character is one, so few long texts are kept."""
    return _short_tokens(text) if len(text) <= _SHORT_TEXT else _long_tokens(text)


@lru_cache(maxsize=2048, typed=True)
def _runs_of(text: str, value: Value, value_format: str | None, locale: str | None) -> list[TokenRun]:
    runs = (
        _tokens_of(text).between(*place)
        for place in places_of(value, value_format, text, _printed(text, locale))
    )
    return [(first, last) for first, last in runs if first <= last]


_printed = lru_cache(maxsize=8)(Printed)
_short_tokens = lru_cache(maxsize=128)(Tokens)
_long_tokens = lru_cache(maxsize=8)(Tokens)
