"""Struck-out text, written `~~910.00~~`, says nothing. Readers and checks are given spaces in its place."""

import re
from dataclasses import dataclass, fields, replace

from assay.documents.document import Document, Span

_IN_A_LINE = r"(?:[^~\n]|~(?!~))"
# As in Markdown, words that touch their tildes may run on to the end of their paragraph.
_TOUCHING = rf"(?=\S)(?:{_IN_A_LINE}|\n(?![^\S\n]*+\n))++(?<=\S)"
# A file may strike out the spaces around a price too. But `~~ Thank you ~~` is an ornament.
_WITH_SPACES = rf"(?=\S|[^~\n\d]*+\d|[^~\n]*+(?<=\S)~~){_IN_A_LINE}++"
# Compilers and tracebacks underline with tildes and carets, as in `~~^~~`. A caret before digits raises them.
_STRUCK = re.compile(
    rf"(?<![~^])(?:~~(?!~\D|\^\D)(?:{_TOUCHING}|{_WITH_SPACES})~~)+(?!~)",
)
_BETWEEN_CELLS = "\t\n\f"


@dataclass(frozen=True, kw_only=True)
class StandingDocument(Document):
    """What stands of a document, once what is struck out is blank. Its offsets are those of `stored_text`."""

    stored_text: str


def without_struck(text: str) -> str:
    """The text, with the same offsets, lines and cells."""
    return _STRUCK.sub(_blanked, text) if "~~" in text else text


def standing(document: Document) -> Document:
    """The document itself, if nothing in it is struck out."""
    if isinstance(document, StandingDocument) or (text := without_struck(document.text)) == document.text:
        return document
    parts = {each.name: getattr(document, each.name) for each in fields(Document)}
    return replace(StandingDocument(**parts, stored_text=document.text), text=text)


def as_stored(span: Span, document: Document) -> Span:
    """A value may be printed around a struck-out word, and whoever reads its span has the stored text."""
    if isinstance(document, StandingDocument):
        return replace(span, text=document.stored_text[span.start : span.end])
    return span


def _blanked(struck: re.Match[str]) -> str:
    if not any(map(str.isalnum, struck[0])):
        return struck[0]  # A rule such as `~~-~~`.
    return "".join(character if character in _BETWEEN_CELLS else " " for character in struck[0])
