"""What came of an extraction: the columns `results.result`, `reviews.previous` and `attempts.attempt`."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from assay.checks.verdict import FieldReport, Verdict
from assay.documents.document import Box, Span
from assay.engines.base import EngineInfo
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject
from assay.pipeline.outcome import Outcome
from assay.readers.events import Attempt
from assay.store.formats import Fraction


class StoredOtherValue(TypedDict):
    path: str
    value: Json


class StoredFinding(TypedDict):
    code: str
    rule: NotRequired[str | None]
    paths: NotRequired[list[str]]
    message: str
    other_values: NotRequired[list[StoredOtherValue]]
    """This and the next two are for a reviewer. Like the message, they hold words of the document."""
    spans: NotRequired[list["StoredSpan"]]
    details: NotRequired[list["StoredFinding"]]


class StoredBox(TypedDict):
    page: int
    left: Fraction
    top: Fraction
    right: Fraction
    bottom: Fraction


class StoredSpan(TypedDict):
    start: int
    end: int
    text: str
    page: int | None
    boxes: list[StoredBox]


class StoredField(TypedDict):
    source: str
    confidence: Fraction | None
    evidence: list[StoredSpan]
    is_vouched_for: NotRequired[bool]


class StoredUsage(TypedDict):
    attempts: int
    prompt_tokens: int
    output_tokens: int


class StoredProvenance(TypedDict):
    model: str
    engine: str
    backend: str


class StoredResult(TypedDict):
    record: JsonObject | None
    findings: list[StoredFinding]
    confidence: NotRequired[Fraction | None]
    calibrated: NotRequired[bool]
    fields: dict[str, StoredField]
    usage: NotRequired[StoredUsage]
    """With `provenance`, it is there if a worker ran the extraction."""
    provenance: NotRequired[StoredProvenance]
    unlabelled: NotRequired[list[str]]
    """The fields of which an imported case says nothing."""
    normalized: NotRequired[JsonObject]
    """The other right spellings that an imported case gives, by pointer."""
    erased: NotRequired[list[str]]
    """The pointers that retention has set to null, whether or not they had a value."""
    breaks_schema: NotRequired[bool]
    """Whether retention has erased a value that the schema requires."""


class StoredAttempt(TypedDict):
    purpose: str
    prompt_digest: str
    reply: str
    finish: str
    findings: list[StoredFinding]
    prompt_tokens: int
    output_tokens: int
    retries: int
    seconds: Fraction
    number: int
    """From 1, over all the runs of its extraction."""
    model: str


def stored_outcome(outcome: Outcome) -> StoredResult:
    return StoredResult(
        record=outcome.record,
        findings=[_stored_for_review(each) for each in outcome.findings],
        confidence=_rounded(outcome.confidence),
        calibrated=outcome.calibrated,
        fields=_stored_fields(outcome.fields, outcome.confidences),
    )


def stored_verdict(verdict: Verdict) -> StoredResult:
    """For a person's record, which is checked and has no confidence."""
    return stored_outcome(Outcome(record=verdict.record, findings=verdict.findings, fields=verdict.fields))


def stored_failure(code: Code, message: str) -> StoredResult:
    """The result of an extraction that gave no record."""
    return StoredResult(record=None, findings=[StoredFinding(code=code, message=message)], fields={})


def stored_attempt(attempt: Attempt, number: int, engine: EngineInfo) -> StoredAttempt:
    return StoredAttempt(
        purpose=attempt.purpose,
        prompt_digest=attempt.prompt_digest,
        # A reply can hold half of a surrogate pair, which is a finding, and which UTF-8 can't store.
        reply=attempt.reply.encode(errors="backslashreplace").decode(),
        finish=attempt.finish,
        findings=[_stored_finding(each) for each in attempt.findings],
        prompt_tokens=attempt.prompt_tokens,
        output_tokens=attempt.output_tokens,
        retries=attempt.retries,
        seconds=attempt.seconds,
        number=number,
        model=engine.model,
    )


def stored_usage(attempts: Sequence[StoredAttempt]) -> StoredUsage:
    return StoredUsage(
        attempts=len(attempts),
        prompt_tokens=sum(each["prompt_tokens"] for each in attempts),
        output_tokens=sum(each["output_tokens"] for each in attempts),
    )


def stored_provenance(engine: EngineInfo) -> StoredProvenance:
    return StoredProvenance(model=engine.model, engine=engine.engine, backend=engine.backend)


def findings_from(attempt: StoredAttempt) -> list[Finding]:
    """What the pipeline did about each, its `on_fail`, is not stored."""
    findings = []
    for each in attempt["findings"]:
        code, paths = Code(each["code"]), tuple(each.get("paths", ()))
        findings.append(Finding(code=code, message=each["message"], paths=paths, rule=each.get("rule")))
    return findings


def _stored_finding(finding: Finding) -> StoredFinding:
    return StoredFinding(
        code=finding.code, rule=finding.rule, paths=list(finding.paths), message=finding.message
    )


def span_from(stored: StoredSpan) -> Span:
    boxes = []
    for box in stored["boxes"]:
        left, top, right, bottom = map(float, (box["left"], box["top"], box["right"], box["bottom"]))
        boxes.append(Box(page=box["page"], left=left, top=top, right=right, bottom=bottom))
    return Span(stored["start"], stored["end"], stored["text"], stored["page"], tuple(boxes))


def _stored_for_review(finding: Finding) -> StoredFinding:
    stored = _stored_finding(finding)
    if finding.other_values:
        stored["other_values"] = [
            StoredOtherValue(path=at, value=value) for at, value in finding.other_values
        ]
    if finding.spans:
        stored["spans"] = [_stored_span(span) for span in finding.spans]
    if finding.details:
        stored["details"] = [_stored_for_review(each) for each in finding.details]
    return stored


def _stored_fields(
    reports: Mapping[str, FieldReport], confidences: Mapping[str, float]
) -> dict[str, StoredField]:
    fields = {}
    for path, report in reports.items():
        fields[path] = StoredField(
            source=report.source,
            confidence=_rounded(confidences.get(path)),
            evidence=[_stored_span(span) for span in report.evidence],
        )
        if report.is_vouched_for:
            fields[path]["is_vouched_for"] = True
    return fields


def _stored_span(span: Span) -> StoredSpan:
    boxes = [_stored_box(box) for box in span.boxes]
    return StoredSpan(start=span.start, end=span.end, text=span.text, page=span.page, boxes=boxes)


def _stored_box(box: Box) -> StoredBox:
    return StoredBox(page=box.page, left=box.left, top=box.top, right=box.right, bottom=box.bottom)


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 4)
