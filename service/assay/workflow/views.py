"""What callers see of an extraction. HTTP, webhooks and the command line all show these."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, Protocol, Self

import msgspec
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from assay.checks.verdict import Verdict
from assay.contracts.contract import Contract
from assay.documents.document import UnreadableDocument
from assay.findings import Code, Finding, Status
from assay.jsonvalues import JsonObject, dumps
from assay.pipeline.outcome import Outcome

Decision = Literal["accept", "reject"]

LONG_RECORD = 500
"""A record with more values than this is built and written on a thread, and one value at a time.

pydantic lets no other thread run during a call, and one call on a table of 30,000 rows takes over a second.
"""


class _Reaching(Protocol):
    """A `Reach`. The library uses this module too, and may import nothing of the store."""

    @property
    def submitter(self) -> str | None: ...


class View(BaseModel):
    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )

    def to_json(self) -> str:
        """One line of JSON. pydantic's own would write the number 7400.10 as a string."""
        items = getattr(self, "items", None)
        if items is None:
            return dumps(self.model_dump(by_alias=True))
        written = [msgspec.Raw(item.to_json()) for item in items]  # Each may be a `LONG_RECORD`.
        return dumps({"items": written, **self.model_dump(by_alias=True, exclude={"items"})})


class FindingView(View):
    """One reason not to accept a record."""

    code: str
    """An open list: expect new codes."""
    rule: str | None = None
    paths: list[str] = []
    message: str


class Box(View):
    """A rectangle on a page. Its edges are fractions of the page's size, from the top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Evidence(View):
    """A span of the document that prints a value. Offsets count Unicode code points."""

    start: int
    end: int
    text: str
    page: int | None = None
    """The page on which it starts, counted from 1. Only PDFs and images have pages."""
    boxes: list[Box] = []
    """One for each line or cell that it touches."""


class FieldView(View):
    source: str
    """An open list: model, repair, layout, table, classifier, input, reviewer or migration."""
    confidence: float | None = None
    evidence: list[Evidence] = []


class Usage(View):
    attempts: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0


class Provenance(View):
    contract_digest: str
    model: str | None = None
    engine: str | None = None
    backend: str | None = None


class Verification(View):
    """What the checks made of a reply."""

    status: Status
    data: dict[str, Any] | None
    candidate: dict[str, Any] | None
    findings: list[FindingView]
    fields: dict[str, FieldView]
    contract: str | None = None
    """The version that it was checked under."""
    provenance: Provenance | None = None


class Extraction(View):
    """One document read under one contract."""

    id: str
    contract: str
    """The version that it was read under."""
    shown_as: str | None = None
    """Under `as_version`, the version that the record has been migrated to."""
    rerun_of: str | None = None
    """The id of the extraction whose document this one reads again."""
    bundle_id: str | None = None
    """The id of the bundle that its document was cut from."""
    pages: tuple[int, int] | None = None
    """The first and the last page that it has of its bundle, counted from 1."""
    duplicate_of: str | None = None
    """The id of an earlier extraction of the same file or with the same identity, if the key reaches it."""
    status: Status
    decided_by: Literal["checks", "reviewer"] | None
    data: dict[str, Any] | None
    """The record. Set only when accepted, and then it satisfies the whole schema."""
    candidate: dict[str, Any] | None
    """The best record there is, when it is not `data`."""
    findings: list[FindingView] = []
    confidence: float | None = None
    """The chance that every counted value is right. Null once a reviewer has accepted the record."""
    calibrated: bool = False
    """Whether confidence was fitted on reviews. Until then it only ranks."""
    fields: dict[str, FieldView] = {}
    """One entry for each value of the record, by JSON Pointer."""
    usage: Usage = Field(default_factory=Usage)
    provenance: Provenance
    metadata: dict[str, Any]
    created_at: datetime
    decided_at: datetime | None
    expired_at: datetime | None
    """When retention erased the document."""
    _withheld_duplicate_of: str | None = PrivateAttr(None)

    def withholding(self, duplicate_of: str | None) -> Self:
        """With an earlier copy that may be another submitter's, and that only `seen_by` shows."""
        if duplicate_of == self.duplicate_of:
            return self
        copy = self.model_copy()
        copy._withheld_duplicate_of = duplicate_of
        return copy

    def seen_by(self, reach: _Reaching) -> Self:
        """A copy is of the same contract, so only a limit to one submitter can put it out of reach."""
        if self._withheld_duplicate_of is None or reach.submitter is not None:
            return self
        return self.model_copy(update={"duplicate_of": self._withheld_duplicate_of})

    @property
    def pending(self) -> bool:
        return self.status in (Status.QUEUED, Status.RUNNING)

    @property
    def is_long(self) -> bool:
        return len(self.fields) > LONG_RECORD

    def as_plain(self) -> JsonObject:
        if not self.is_long:
            return self.model_dump(by_alias=True)
        fields = {pointer: field.model_dump() for pointer, field in self.fields.items()}
        return self.model_copy(update={"fields": {}}).model_dump(by_alias=True) | {"fields": fields}

    def to_json(self) -> str:
        return dumps(self.as_plain())


class AttemptView(View):
    """One model call that gave a reply."""

    number: int
    purpose: str
    reply: str
    finish: str
    findings: list[FindingView]
    prompt_digest: str
    model: str
    prompt_tokens: int
    output_tokens: int
    retries: int
    seconds: float


class Answer(View):
    """An extraction as a reviewer found it."""

    candidate: dict[str, Any] | None = Field(validation_alias="record")
    findings: list[FindingView]
    fields: dict[str, FieldView]


def shown_result(checked: Verdict | Outcome) -> JsonObject:
    """A result that is not stored, in the keys of an `Extraction`."""
    scored = checked if isinstance(checked, Outcome) else Outcome()
    fields = {}
    for pointer, report in checked.fields.items():
        fields[pointer] = {
            "source": report.source,
            "confidence": _rounded(scored.confidences.get(pointer)),
            "evidence": [vars(span) | {"boxes": list(map(vars, span.boxes))} for span in report.evidence],
        }
    is_accepted = checked.status is Status.ACCEPTED
    return {
        "status": checked.status,
        "data": checked.record if is_accepted else None,
        "candidate": None if is_accepted else checked.record,
        "findings": shown_findings(checked.findings),
        "confidence": _rounded(scored.confidence),
        "calibrated": scored.calibrated,
        "fields": fields,
    }


def shown_findings(findings: Iterable[Finding]) -> list[JsonObject]:
    return [finding.as_json() for finding in findings]


def verification_of(verdict: Verdict, contract: Contract | None = None) -> Verification:
    shown = shown_result(verdict)
    if contract:
        shown |= {"contract": contract.reference, "provenance": {"contract_digest": contract.digest}}
    return Verification.model_validate(shown)


def unreadable(error: UnreadableDocument) -> Verdict:
    """The verdict on any record, where its document can't be read."""
    return Verdict(findings=(Finding(code=Code.UNREADABLE_DOCUMENT, message=str(error)),))


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 4)
