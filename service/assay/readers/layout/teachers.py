"""The reviewed documents that a reading learns from. Each is cut into tokens and searched only once."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import product
from sys import getsizeof
from typing import NamedTuple

from rapidfuzz import fuzz

from assay import pointers
from assay.contracts.shapes import Shape
from assay.evidence import Printed
from assay.evidence.printed import Value, ValueFormat
from assay.evidence.quotes import format_of, needs_evidence
from assay.jsonvalues import Json
from assay.learning.recent import Recent
from assay.learning.reviewed import Reviewed, places_of
from assay.readers.layout.features import TokenRun, Tokens
from assay.readers.layout.forms import Form, form_of
from assay.readers.layout.spellings import Spelled

_MAX_TOKENS = 5_000
"""No teacher is added once they have so many in all. Time is linear in this."""
_LEAST_WEIGHT = 0.05
"""A reviewed document that would count for less, beside the nearest, is left out."""
_SHIFTS = (0, -1, 1, -2, 2)
"""In tokens. The least comes first, and so wins a tie."""
_BYTES_A_FIELD = 1_000
_BYTES_A_RUN = 130


class Prints(NamedTuple):
    """Where a reviewed document prints one value."""

    runs: Sequence[TokenRun]
    labels: frozenset[str]
    """The `label_word` of each run."""
    leads: frozenset[tuple[str, ...]]
    spelled: Spelled
    form: Form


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
    return (reviewed.similarity / nearest.similarity) ** 2 if nearest.similarity else 1


def _search(text: str, sought: Sequence[_Sought], locale: str | None) -> _Searched:
    printed = Printed(text, locale)
    tokens, prints = Tokens(text, printed), {}
    for path, value, value_format in sought:
        places = (tokens.between(*place) for place in places_of(value, value_format, text, printed))
        runs = [(first, last) for first, last in places if first <= last]
        if not runs:
            continue
        if is_mended := not any(printed.matches(value, value_format)):
            runs = [_closest_run(runs[0], str(value), tokens)]
        # A total of `4,500.00` may be printed as `4500` too, which is not the print that its reviewer copied.
        runs = [run for run in runs if tokens.text_of(run) == value] or runs
        prints[path] = Prints(
            runs=runs,
            labels=frozenset(map(tokens.label_word, runs)),
            leads=frozenset(map(tokens.lead, runs)),
            spelled=Spelled(tokens.text_of(runs[0]), value, locale, is_mended=is_mended),
            form=form_of(runs[0], tokens),
        )
    return _Searched(tokens, prints)


def _closest_run(run: TokenRun, value: str, tokens: Tokens) -> TokenRun:
    """A mended value is found in a stretch of its own length, which may run on or be clipped."""
    firsts, lasts = ([end + shift for shift in _SHIFTS] for end in run)
    runs = [(first, last) for first, last in product(firsts, lasts) if 0 <= first <= last < len(tokens)]
    return max(runs, key=lambda each: fuzz.ratio(value, " ".join(tokens.text_of(each).split())))


def _bytes_of(searched: _Searched) -> int:
    tokens, prints = searched
    found = sum(_BYTES_A_FIELD + _BYTES_A_RUN * len(each.runs) for each in prints.values())
    return tokens.nbytes + getsizeof(tokens.text) + found + _BYTES_A_FIELD
