"""What a reviewer has selected in the document. The pane says where it is, and the words are read here."""

from collections.abc import Mapping

import msgspec

from assay.documents.document import Box, Document, Span
from assay.workflow.refusals import Invalid

_MAX_CHARACTERS = 10_000


class _Selection(msgspec.Struct):
    """Either two offsets in the text, or an area of a page."""

    start: int | None = None
    end: int | None = None
    area: str | None = None
    """A `Box`, as JSON."""
    slack: float = 0
    """How far a click may miss a word, as a fraction of the page's width. It depends on the zoom."""


def selected(document: Document, form: Mapping[str, str]) -> Span:
    """The span that the form's `start` and `end`, or its `area`, stand for. It is never blank."""
    try:
        selection = msgspec.convert(dict(form), _Selection, strict=False)
        area = msgspec.json.decode(selection.area, type=Box) if selection.area else None
    except msgspec.DecodeError as error:
        raise Invalid(f"That is not a place in the document: {error}. Select it again.") from error
    span = document.span_in(area, selection.slack) if area else _between(document.text, selection)
    if span is None or not span.text:
        raise Invalid("No text was read there. Type the value in.")
    if len(span.text) > _MAX_CHARACTERS:
        raise Invalid(f"That is over {_MAX_CHARACTERS:,} characters. Select less.")
    return span


def _between(text: str, selection: _Selection) -> Span:
    """Without the white space at its ends."""
    start, end = selection.start, selection.end
    if start is None or end is None or not 0 <= start <= end <= len(text):
        raise Invalid("That is not a place in the document. Reload the page, and select it again.")
    start = end - len(text[start:end].lstrip())
    words = text[start:end].rstrip()
    return Span(start, start + len(words), words)
