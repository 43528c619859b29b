"""The reviewed documents that a reading learns from. Each is cut into tokens and searched only once."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from sys import getsizeof
from typing import NamedTuple

from assay import pointers
from assay.contracts.shapes import Shape
from assay.evidence import Printed
from assay.evidence.printed import Value, ValueFormat
from assay.evidence.quotes import format_of, needs_evidence
from assay.jsonvalues import Json
from assay.learning.recent import Recent
from assay.learning.reviewed import Reviewed, places_of
from assay.readers.layout.features import TokenRun, Tokens
from assay.readers.layout.spellings import Spelled

_MAX_TOKENS = 6_000
"""Over all the teachers. Time is linear in this."""
_LEAST_WEIGHT = 0.05
"""A reviewed document that would count for less, beside the nearest, is left out."""
_POW = 2
_BYTES_A_FIELD = 1_000
_BYTES_A_RUN = 130


class Prints(NamedTuple):
    """Where a reviewed document prints one value."""

    runs: Sequence[TokenRun]
    labels: frozenset[str]
    """The `label_word` of each run."""
    first: Spelled


@dataclass(frozen=True, kw_only=True)
class Teacher:
    tokens: Tokens
    weight: float
    """From 0 to 1. The nearest has 1."""
    prints: Mapping[str, Prints]
    """By path, for each value that was found in the document."""
    unstated: Mapping[str, Json]
    """By path, what reviewers wrote for each field that the document doesn't state: null or the default."""

    def runs(self, path: str) -> Sequence[TokenRun] | None:
        """Empty if the document doesn't state the field, and None if nothing can be learned about it."""
        if path in self.prints:
            return self.prints[path].runs
        return () if path in self.unstated else None


class _Sought(NamedTuple):
    path: str
    value: Value
    format: ValueFormat


class _Searched(NamedTuple):
    tokens: Tokens
    prints: Mapping[str, Prints]


_searched = Recent[_Searched](most_bytes=64 << 20)
"""Room for about 400 invoices of a page each."""


def teachers_among(
    reviewed: Sequence[Reviewed], fields: Mapping[str, Shape], locale: str | None
) -> Iterator[Teacher]:
    """The nearest, and as many of the others as are worth their time."""
    formats = {path: format_of(shape) for path, shape in fields.items()}
    token_count = 0
    for each in reviewed:
        weight = _weight(each, reviewed[0])
        if token_count >= _MAX_TOKENS or weight < _LEAST_WEIGHT:
            return
        if not each.text.strip():  # All of it is struck out.
            continue
        sought, unstated = [], dict[str, Json]()
        for path in filter(each.knows, fields):
            value, shape = pointers.get(each.record, path), fields[path]
            if isinstance(value, str | int | Decimal) and needs_evidence(value, shape):
                sought.append(_Sought(path, value, formats[path]))
            elif value is None or (shape.is_default(value) and isinstance(value, Hashable)):
                unstated[path] = value
        search = partial(_search, each.text, sought, locale)
        tokens, prints = _searched.get((each.text, locale, *sought), search, _bytes_of)
        token_count += len(tokens)
        yield Teacher(tokens=tokens, weight=weight, prints=prints, unstated=unstated)


def _weight(reviewed: Reviewed, nearest: Reviewed) -> float:
    """Squared, so that the same sender's documents lead: one half as similar counts for a quarter."""
    return (reviewed.similarity / nearest.similarity) ** _POW if nearest.similarity else 1


def _search(text: str, sought: Sequence[_Sought], locale: str | None) -> _Searched:
    printed = Printed(text, locale)
    tokens, prints = Tokens(text, printed), {}
    for path, value, value_format in sought:
        places = (tokens.between(*place) for place in places_of(value, value_format, text, printed))
        if runs := [(first, last) for first, last in places if first <= last]:
            labels = frozenset(map(tokens.label_word, runs))
            prints[path] = Prints(runs, labels, Spelled(tokens.text_of(runs[0]), value, locale))
    return _Searched(tokens, prints)


def _bytes_of(searched: _Searched) -> int:
    tokens, prints = searched
    found = sum(_BYTES_A_FIELD + _BYTES_A_RUN * len(each.runs) for each in prints.values())
    return tokens.nbytes + getsizeof(tokens.text) + found + _BYTES_A_FIELD
