"""A value beside those that reviewers settled on for the same field."""

from collections.abc import Sequence

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from assay import pointers
from assay.jsonvalues import Json, same
from assay.learning.reviewed import Reviewed

_NEARLY = 88
"""A likeness out of 100. One wrong letter in twelve leaves 92, and two leave 83."""
_SHORTEST_NAME = 12
"""In letters. Shorter texts, and numbers, are often nearly alike and both right."""


def precedent_for(value: Json, path: str, reviewed: Sequence[Reviewed]) -> float:
    """How like this one the nearest document with the same value is. 0 if there is none."""
    alike = (
        each for each in reviewed if each.knows(path) and is_alike(value, pointers.get(each.record, path))
    )
    return next((each.similarity for each in alike), 0)


def is_near_miss(value: Json, path: str, reviewed: Sequence[Reviewed]) -> bool:
    """Whether a text is almost one that was reviewed, as a misread or a clipped name is."""
    ours = _plain(value)
    if not isinstance(ours, str) or sum(map(str.isalpha, ours)) < _SHORTEST_NAME:
        return False
    nearest = 0.0
    for each in reviewed:
        theirs = _plain(pointers.get(each.record, path))
        if isinstance(theirs, str):
            nearest = max(nearest, fuzz.ratio(ours, theirs))
    return _NEARLY <= nearest < 100


def is_alike(one: Json, other: Json) -> bool:
    """Case, spacing and punctuation aside."""
    return same(_plain(one), _plain(other))


def _plain(value: Json) -> Json:
    return default_process(value).replace(" ", "") if isinstance(value, str) else value
