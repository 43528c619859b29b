"""A finding is one reason not to accept a record. The findings on a record decide its status."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from assay import pointers
from assay.contracts.definition import OnFail
from assay.documents.document import Span
from assay.jsonvalues import Json, JsonObject


class Code(StrEnum):
    TRUNCATED = "truncated"  # The reply hit the token limit.
    REPETITION = "repetition"  # The reply loops, or lists an item more often than the document does.
    REFUSED = "refused"  # The model declined to answer.
    MALFORMED_JSON = "malformed_json"
    SCHEMA_INVALID = "schema_invalid"
    MISSING_VALUE = "missing_value"  # The model said "not stated" where the schema needs a value.
    NOT_IN_DOCUMENT = "not_in_document"
    SUSPECT_VALUE = "suspect_value"  # Printed, but not one whole date, amount or address, as its field asks.
    MISPLACED = "misplaced"  # Printed, but where another field's or item's value stands, or only in part.
    OVERLOOKED = "overlooked"  # A null, a default or a short list, where the document states more.
    SEVERAL_DOCUMENTS = "several_documents"  # The file holds more than the one that the contract is for.
    UNRECOGNISED = "unrecognised"  # These pages of a bundle fit none of its contracts.
    UNSURE_SPLIT = "unsure_split"  # Its bundle may have been cut in the wrong place, or given the wrong type.
    REPLACED = "replaced"  # A reviewer cut its bundle anew, and other extractions now have its pages.
    DUPLICATE = "duplicate"  # An earlier accepted record of the contract has the same identity.
    RULE_FAILED = "rule_failed"
    EMPTY_RECORD = "empty_record"  # Nothing but nulls and defaults: probably the wrong document.
    UNCONFIRMED_REPAIR = "unconfirmed_repair"  # A repair replaced a value, and nothing else supports it.
    CONFLICT = "conflict"  # Two sources give different values.
    DOUBTFUL_TEXT = "doubtful_text"  # A value rests on unsure OCR, or on a guess at the file's encoding.
    INCOMPLETE = "incomplete"  # Part of the document was not read, so the record may lack what it prints.
    LOW_CONFIDENCE = "low_confidence"
    BOUND_NOT_SHOWN = "bound_not_shown"  # The policy sets `max_error`, and reviews have yet to show it.
    AUDIT = "audit"  # Drawn at random from what would have been accepted.
    REPORTED = "reported"  # Someone said that the accepted record is wrong.
    DEADLINE_EXCEEDED = "deadline_exceeded"
    UNREADABLE_DOCUMENT = "unreadable_document"
    ENGINE_ERROR = "engine_error"  # A request that the engine will never take.
    UNUSABLE_CONTRACT = "unusable_contract"  # It was usable when the document was submitted.
    WORKER_CRASHED = "worker_crashed"  # The document kept killing the process that ran it.
    INTERNAL_ERROR = "internal_error"


class OtherValue(NamedTuple):
    """What another reader, or another reply, gave in place of the record's value."""

    path: str
    value: Json


@dataclass(frozen=True, kw_only=True)
class Finding:
    code: Code
    message: str
    paths: tuple[str, ...] = ()
    rule: str | None = None
    on_fail: OnFail = OnFail.REVIEW
    """What the pipeline does about it. It is not part of the public record."""
    breaks_schema: bool = False
    """Whether the record is no valid instance of its schema. Not even a reviewer may accept such a one."""
    rivals: tuple[Span, ...] = field(default=(), compare=False)
    """The prints that stand where the value should, for a repair to choose from. The message names one."""
    other_values: tuple[OtherValue, ...] = field(default=(), compare=False)
    spans: tuple[Span, ...] = field(default=(), compare=False)
    """Places in the document for a reviewer to look at, such as where an unread part starts."""
    details: tuple["Finding", ...] = field(default=(), compare=False)
    """For one that names a whole list, the findings on rows, cells or columns that a reviewer gets instead.

    A column's path has `*` for the row, as in `/items/*/amount`.
    """

    def as_json(self) -> JsonObject:
        return {"code": self.code, "rule": self.rule, "paths": list(self.paths), "message": self.message}

    def moved(self, path: str, *, to: str) -> "Finding":
        """The finding on the values at or below `path`, for a record that has them at `to`."""
        paths = [to + at.removeprefix(path) for at in self.paths if pointers.within(at, path)]
        others = [
            OtherValue(to + at.removeprefix(path), value)
            for at, value in self.other_values
            if pointers.within(at, path)
        ]
        return replace(self, paths=tuple(paths), other_values=tuple(others))

    def overlaps(self, other: "Finding") -> bool:
        """Whether the two are about a common value."""
        return any(pointers.overlap(mine, theirs) for mine in self.paths for theirs in other.paths)


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    ACCEPTED = "accepted"
    NEEDS_REVIEW = "needs_review"
    REJECTED = "rejected"
    FAILED = "failed"


OUTCOMES = (Status.ACCEPTED, Status.NEEDS_REVIEW, Status.REJECTED, Status.FAILED)
"""The statuses in which an extraction can end, in the order in which reports and exports give them."""

# With one of these there is nothing for a reviewer to look at.
_FAILURES = (Code.UNREADABLE_DOCUMENT, Code.ENGINE_ERROR, Code.UNUSABLE_CONTRACT)


def status_of(findings: Sequence[Finding]) -> Status:
    """How an extraction ends if nothing more is done about these findings."""
    if any(finding.code in _FAILURES for finding in findings):
        return Status.FAILED
    if any(finding.on_fail is OnFail.REJECT for finding in findings):
        return Status.REJECTED
    return Status.NEEDS_REVIEW if findings else Status.ACCEPTED
