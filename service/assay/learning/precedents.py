"""A value beside those that reviewers settled on for the same field."""

from collections.abc import Sequence

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from assay import pointers
from assay.jsonvalues import Json, same
from assay.learning.reviewed import Reviewed

_NEARLY = 88
_SHORTEST_NAME = 12


def precedent_for(value: Json, path: str, reviewed: Sequence[Reviewed]) -> float:
    """How like this one the nearest document with the same value is. 0 if there is none."""
    alike = (each for each in reviewed if is_alike(value, pointers.get(each.record, path)))
    return next((each.similarity for each in alike), 0)


def is_near_miss(value: Json, path: str, reviewed: Sequence[Reviewed]) -> bool:
    """Whether a text is almost one that was reviewed, as a misread or a clipped name is."""
    ours = _plain(value)
    if not isinstance(ours, str) or sum(map(str.isalpha, ours)) < _SHORTEST_NAME:
        return False
    others = (_plain(pointers.get(each.record, path)) for each in reviewed)
    return (
        _NEARLY <= max((fuzz.ratio(ours, each) for each in others if isinstance(each, str)), default=0) < 100
    )


def is_alike(one: Json, other: Json) -> bool:
    """Case, spacing and punctuation aside."""
    return same(_plain(one), _plain(other))


def _plain(value: Json) -> Json:
    return default_process(value).replace(" ", "") if isinstance(value, str) else value
