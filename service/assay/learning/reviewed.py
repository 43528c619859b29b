"""A document that a person has settled, as the pipeline learns from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from assay.contracts.renames import is_under
from assay.evidence import Printed
from assay.evidence.matches import Extent
from assay.evidence.printed import Value, ValueFormat
from assay.jsonvalues import JsonObject

MAX_CHARACTERS = 20_000
"""A longer document neither learns nor teaches."""

_LIKE_A_CORRECTION = 85
_SHORTEST_CORRECTED = 12


@dataclass(frozen=True, kw_only=True)
class Reviewed:
    text: str
    record: JsonObject
    unlabelled: Sequence[str] = ()
    """Paths at which nobody has vouched for the record."""
    similarity: float = 1
    """From 0 to 1: how like it is to the document in hand."""

    def knows(self, path: str) -> bool:
        return not any(is_under(path, pattern) for pattern in self.unlabelled)


def places_of(value: Value, value_format: ValueFormat, text: str, printed: Printed) -> list[Extent]:
    """Everywhere that a document prints a reviewed value, or else the one place that nearly does."""
    if spans := printed.find(value, value_format):
        return [(span.start, span.end) for span in spans]
    # Reviewers mend what OCR misread.
    if isinstance(value, str) and len(value) >= _SHORTEST_CORRECTED:
        near = fuzz.partial_ratio_alignment(value, text.replace("\n", " "), score_cutoff=_LIKE_A_CORRECTION)
        return [(near.dest_start, near.dest_end)] if near else []
    return []
