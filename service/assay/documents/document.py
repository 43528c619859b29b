"""A document is text. Offsets into it count Unicode code points."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    text: str


@dataclass(frozen=True, order=True)
class Span:
    start: int
    end: int
    text: str
