"""What a review changed, for the history on an extraction's page."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from assay import pointers
from assay.jsonvalues import Json, JsonObject, same
from assay.workflow.records.records import Review
from assay.workflow.review.lineage import Lineage, guess_lineage


@dataclass(frozen=True)
class Correction:
    kind: Literal["changed", "added", "removed"]
    pointer: str
    """In the accepted record or, for a removed item, in the one before it."""
    before: Json = None
    after: Json = None


def changes_in(review: Review) -> list[Correction]:
    """Rows are matched first, so that removing one is one change, and not one for every value below it."""
    if review.data is None or review.previous is None:
        return []
    return differences(review.previous.candidate or {}, review.data)


def differences(before: JsonObject, after: JsonObject) -> list[Correction]:
    return list(_corrections(before, after, "", guess_lineage(before, after)))


def _corrections(before: Json, after: Json, pointer: str, lineage: Lineage) -> Iterator[Correction]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _corrections(before.get(key), after.get(key), pointers.join(pointer, key), lineage)
    elif isinstance(before, list) and isinstance(after, list):
        origins = lineage.rows[pointer]
        for index, origin in enumerate(origins):
            if origin is None:
                yield Correction("added", pointers.join(pointer, index), after=after[index])
            else:
                yield from _corrections(before[origin], after[index], pointers.join(pointer, index), lineage)
        for origin in sorted(set(range(len(before))).difference(origins)):
            yield Correction("removed", pointers.join(pointer, origin), before=before[origin])
    elif not same(before, after):
        yield Correction("changed", pointer, before, after)
