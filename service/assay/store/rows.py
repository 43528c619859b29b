"""What the store's queries give back. A field is named as its column is, and `tables` says what it means."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Self

from sqlalchemy import ColumnElement, Result, Table

from assay.contracts.names import reference_of
from assay.jsonvalues import Json, JsonObject
from assay.learning.snapshot import Progress, Snapshot
from assay.store.formats.releases import StoredCanary, StoredPair, StoredReplay
from assay.store.formats.results import StoredAttempt, StoredResult
from assay.store.formats.snapshots import progress_from, snapshot_from


@dataclass(frozen=True)
class TypedRow:
    """A row's type names the columns that its query selects, so the two can't drift apart.

    query = select(*KeyRow.columns(keys)).where(...)
    key = KeyRow.first(connection.execute(query))
    """

    @classmethod
    def columns(cls, *tables: Table, **computed: ColumnElement[Any]) -> list[ColumnElement[Any]]:
        """One for each field, in order: the `computed` one, or else that of the first table which has it."""
        available: dict[str, ColumnElement[Any]] = {}
        for table in reversed(tables):
            available.update(table.c.items())
        for name, expression in computed.items():
            available[name] = expression.label(name)
        return [available[field.name] for field in fields(cls)]

    @classmethod
    def first(cls, result: Result[Any]) -> Self | None:
        row: Sequence[Any] | None = result.first()
        return None if row is None else cls(*row)

    @classmethod
    def one(cls, result: Result[Any]) -> Self:
        row: Sequence[Any] = result.one()
        return cls(*row)

    @classmethod
    def all(cls, rows: Iterable[Sequence[Any]]) -> list[Self]:
        return [cls(*row) for row in rows]


# Extractions


@dataclass(frozen=True)
class ExtractionRow(TypedRow):
    id: str
    tenant: str
    contract_name: str
    contract_version: int | None
    """None for an inline contract."""
    contract_digest: str
    status: str
    decided_by: str | None
    rerun_of: str | None
    bundle_id: str | None
    first_page: int | None
    last_page: int | None
    duplicate_of: str | None
    """Whoever reaches this extraction may be shown it."""
    tenant_duplicate_of: str | None
    """It may be another submitter's, and so is only for a key that reaches those."""
    file_digest: str | None
    first_reading: str | None
    submitted_by: str
    created_at: datetime
    decided_at: datetime | None
    expired_at: datetime | None

    @property
    def contract_reference(self) -> str:
        return reference_of(self.contract_name, self.contract_version, self.contract_digest)

    @property
    def pages(self) -> tuple[int, int] | None:
        """The first and the last that it has of its bundle."""
        if self.first_page is None or self.last_page is None:
            return None
        return self.first_page, self.last_page


@dataclass(frozen=True)
class SubmittedRow(ExtractionRow):
    """With all that it takes to show the extraction or send its webhook, bar the result."""

    metadata: JsonObject
    webhook: str | None


@dataclass(frozen=True)
class FoundRow(SubmittedRow):
    """An extraction that was looked up or listed."""

    result: StoredResult | None
    """None while it is queued or running."""
    request_digest: str | None
    is_claimed: bool | None
    """By a reviewer."""
    claimed_by: str | None
    claim_ends_at: datetime | None

    @property
    def final_result(self) -> StoredResult:
        """For a caller that knows the extraction to have an outcome."""
        assert self.result is not None
        return self.result


@dataclass(frozen=True)
class LeasedRow(SubmittedRow):
    """An extraction as a worker takes it up."""

    lane: int
    claims: int
    """Before this one."""
    crashes: int
    errors: int
    engine_blame: int
    inputs: JsonObject | None
    text: str | None
    """This and `inputs` are None if they are too long to bring along."""
    text_bytes: int
    """0 if its file has yet to be read."""
    sent_bytes: int
    """Of the text and the inputs together."""
    file_bytes: int | None
    waited_seconds: float


@dataclass(frozen=True)
class FinishedRow(TypedRow):
    decided_at: datetime | None
    """None if it needs a review."""
    duplicate_of: str | None
    tenant_duplicate_of: str | None


@dataclass(frozen=True)
class SubmissionRow(TypedRow):
    extraction_id: str
    metadata: JsonObject
    inputs: JsonObject
    text: str | None
    """None once it has expired."""


@dataclass(frozen=True)
class SearchedRow(TypedRow):
    """All that a search looks in, as it is stored: the text in UTF-8, and the metadata and result as JSON."""

    id: str
    created_at: datetime
    name: str | None
    metadata: str
    result: str | None
    text: bytes | None
    text_bytes: int | None

    def is_longer_than(self, size: int) -> bool:
        return max(self.text_bytes or 0, len(self.result or "")) > size


@dataclass(frozen=True)
class OpeningRow(TypedRow):
    extraction_id: str
    name: str | None
    start: bytes | None


@dataclass(frozen=True)
class OutcomeRow(ExtractionRow):
    result: StoredResult
    first_attempt: StoredAttempt | None
    before_review: StoredResult | None


@dataclass(frozen=True)
class ReviewRow(TypedRow):
    decision: str
    reviewer: str
    created_at: datetime
    note: str | None
    data: JsonObject | None
    previous: StoredResult | None


@dataclass(frozen=True)
class DeliveryRow(TypedRow):
    id: str
    extraction_id: str
    tries: int
    event: JsonObject
    tenant: str
    webhook: str | None


# Access


@dataclass(frozen=True)
class KeyRow(TypedRow):
    id: str
    tenant: str
    role: str
    more_roles: list[str]
    contracts: list[str] | None
    submits_as: str | None
    name: str | None
    created_at: datetime
    revoked_at: datetime | None


@dataclass(frozen=True)
class SecretsRow(TypedRow):
    cache_salt: str
    webhook_secret: str


# Contracts


@dataclass(frozen=True)
class NameRow(TypedRow):
    """A tenant's name for a contract."""

    tenant: str
    name: str


@dataclass(frozen=True)
class ContractRow(TypedRow):
    written: Json


@dataclass(frozen=True)
class VersionRow(TypedRow):
    name: str
    version: int
    live_version: int


@dataclass(frozen=True)
class ResolvedRow(TypedRow):
    """What a name, or one version of it, means to a tenant."""

    version: int | None
    digest: str | None
    """This and `version` are None unless the tenant has stored that version."""
    live_version: int | None
    canary: StoredCanary | None
    is_own: bool
    """Whether the tenant has stored any version of the name."""


@dataclass(frozen=True)
class PolicyRow(NameRow):
    retention_days: float | None
    redact_paths: list[str]
    canary: StoredCanary | None
    max_error: float | None
    counted_paths: list[str]
    audit_rate: float | None
    min_confidence: float | None


@dataclass(frozen=True)
class RetentionRow(NameRow):
    """The part of a policy that limits how long documents are kept."""

    retention_days: float
    redact_paths: list[str]


@dataclass(frozen=True)
class PromotionRow(NameRow):
    id: str
    number: int
    from_version: int
    from_digest: str
    version: int
    digest: str
    status: str
    asked_by: str
    reason: str | None
    detail: str
    max_records: int
    pairs: dict[str, StoredPair] | None
    replay: StoredReplay | None
    lease: str | None
    created_at: datetime
    decided_at: datetime | None


# Learning


@dataclass(frozen=True)
class LabelledRow(ExtractionRow):
    """An extraction that has an outcome, with its document."""

    inputs: JsonObject
    text: str
    result: StoredResult


@dataclass(frozen=True)
class ExampleRow(TypedRow):
    serial: int
    extraction_id: str
    contract_version: int | None
    contract_digest: str
    text: str | None
    result: StoredResult


@dataclass(frozen=True)
class BoundPolicyRow(TypedRow):
    """The part of a policy that says which records are accepted without a review."""

    max_error: float | None
    counted_paths: list[str]
    audit_rate: float | None
    min_confidence: float | None


@dataclass(frozen=True)
class SnapshotRow(TypedRow):
    """A snapshot, and how its life has gone."""

    id: str
    state: str
    snapshot_json: str
    progress_json: str | None
    """None until it is first tested."""
    threshold: float | None
    shown_after: str | None
    created_at: datetime

    @property
    def snapshot(self) -> Snapshot:
        return snapshot_from(self.snapshot_json)

    @property
    def progress(self) -> Progress:
        return progress_from(self.progress_json) if self.progress_json else Progress()


@dataclass(frozen=True)
class WithdrawalRow(SnapshotRow):
    resume_after: str
    reason: str
    ended_at: datetime


@dataclass(frozen=True)
class TrialRow(TypedRow):
    """One label that tests a snapshot."""

    extraction_id: str
    is_read: bool
    confidence: float | None
    wrong: bool | None
    status: str | None
    """Its extraction's. None once that is erased."""


@dataclass(frozen=True)
class AuditRow(TypedRow):
    wrong: bool | None
    is_waiting: bool | None
    is_old: bool
