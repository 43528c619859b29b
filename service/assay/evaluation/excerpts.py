"""A document cut into pieces to show, around the spans that are highlighted in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

_SHOWN_WHOLE = 4000
_CONTEXT = 400


@dataclass(frozen=True)
class Highlight:
    start: int
    end: int
    kind: Literal["read", "expected"]
    field: str


@dataclass(frozen=True)
class Piece:
    text: str
    highlights: tuple[Highlight, ...] = ()
    """All that cover it. Highlights may overlap, so each is split at the others' ends."""
    omitted: int = 0
    """How many characters are left out after it."""


def excerpt(text: str, highlights: Sequence[Highlight]) -> Iterator[Piece]:
    """All of a short text. Of a long one, both ends and what lies near each highlight."""
    cuts = sorted({0, len(text), *(end for each in highlights for end in (each.start, each.end))})
    for start, end in pairwise(cuts):
        covering = tuple(each for each in highlights if each.start <= start < each.end)
        omitted = end - start - 2 * _CONTEXT
        if len(text) > _SHOWN_WHOLE and omitted > _CONTEXT:
            yield Piece(text[start : start + _CONTEXT], covering, omitted)
            start = end - _CONTEXT
        yield Piece(text[start:end], covering)
