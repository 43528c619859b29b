"""Fits a span model on the nearest reviewed documents, and reads a new one with it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

from assay.contracts.shapes import Shape
from assay.evidence import Printed, respells
from assay.jsonvalues import Json
from assay.learning.reviewed import Reviewed
from assay.readers.layout.features import TokenRun, Tokens
from assay.readers.layout.forms import towards_forms
from assay.readers.layout.spans import Sample, likely_runs
from assay.readers.layout.spellings import usual_spelling
from assay.readers.layout.teachers import Teacher, teachers_among

Ranking: TypeAlias = list[tuple[Json, float]]
"""Distinct values with their chances, the likeliest first. None is "not stated"."""

_SAME_KIND = 0.2
"""If the nearest reviewed document is less similar, all chances shrink in step: at 0.1, to half."""
_UNANCHORED = 0.75
"""What a run keeps of its chance if neither its label nor its value has been seen in a review."""
_LOOSELY_ANCHORED = 0.94
"""What it keeps if it has no label, or only the label's last word has been seen. The model is then asked."""
_LEAST_CHANCE = 0.01
_LEAST_WEIGHED = 1e-4
"""A run that is less likely than this stays unlikely, whatever its form."""
_SPELLINGS_COMPARED = 6
_FIELDS_AT_ONCE = 16
"""Each field has weights of its own, so this bounds the memory and changes no reading."""
_MAX_FIELDS = 64


def rank_values(
    text: str, reviewed: Sequence[Reviewed], fields: Mapping[str, Shape], locale: str | None
) -> dict[str, Ranking]:
    """For each of `fields` that the reviewed documents, nearest first, say anything about."""
    fields = dict(islice(fields.items(), _MAX_FIELDS))
    teachers = list(teachers_among(reviewed, fields, locale))
    paths = [path for path in fields if any(path in each.prints for each in teachers)]
    if not paths or not text.strip():
        return {}
    tokens, chances = Tokens(text, Printed(text, locale)), []
    for start in range(0, len(paths), _FIELDS_AT_ONCE):
        samples = [
            Sample(
                features=each.tokens.features,
                weight=each.weight,
                runs=[each.runs(path) for path in paths[start : start + _FIELDS_AT_ONCE]],
            )
            for each in teachers
        ]
        chances += likely_runs(samples, tokens.features)
    trust = min(1, reviewed[0].similarity / _SAME_KIND)
    rankings = {}
    for path, runs in zip(paths, chances, strict=True):
        values = _values(path, runs, tokens, teachers, locale)
        rankings[path] = _merged((value, chance * trust) for value, chance in values)
    return rankings


def _values(
    path: str,
    runs: Mapping[TokenRun | None, float],
    tokens: Tokens,
    teachers: Sequence[Teacher],
    locale: str | None,
) -> list[tuple[Json, float]]:
    """The value of each likely run, as reviewers would spell it, with its chance."""
    prints = [each.prints[path] for each in teachers if path in each.prints]
    spelling = usual_spelling([each.spelled for each in prints[:_SPELLINGS_COMPARED]])
    unstated = next((each.unstated[path] for each in teachers if path in each.unstated), None)
    chances: list[tuple[Json, float]] = [(unstated, runs[None])]
    labels = set[str]().union(*(each.labels for each in prints))
    leads = set[tuple[str, ...]]().union(*(each.leads for each in prints))
    reviewed = (each.spelled.value for each in prints)
    names = {value for value in reviewed if isinstance(value, str) and any(map(str.isalpha, value))}
    forms = [(each.prints[path].form, each.weight) for each in teachers if path in each.prints]
    likely = {run: chance for run, chance in runs.items() if run and chance >= _LEAST_WEIGHED}
    # The span model must choose something, even where the field's line is missing, or in a document that is
    # like none that it has seen.
    for run, chance in towards_forms(likely, tokens, forms).items():
        value = spelling(tokens.text_of(run), locale) if spelling and chance >= _LEAST_CHANCE else None
        if value is None:
            continue
        label = tokens.label_word(run)
        if value in names or (label and label in labels and tokens.lead(run) in leads):
            chances.append((value, chance))
        else:
            chances.append((value, chance * (_LOOSELY_ANCHORED if label in labels else _UNANCHORED)))
    return chances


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
