"""A person's decision on an extraction that the checks couldn't settle, or settled wrongly."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from assay.apart.checking import Checker, size_of_check
from assay.apart.pool import TooLarge
from assay.checks.verdict import Verdict
from assay.contracts.contract import Contract, build_contract
from assay.contracts.problems import UnusableContract
from assay.documents.document import Document
from assay.findings import Code, Status
from assay.jsonvalues import JsonObject, dumps, same
from assay.store import extractions, files, review_queue, reviews
from assay.store.database import Database
from assay.store.formats.results import StoredFinding, StoredResult, stored_verdict
from assay.store.rows import FoundRow, SubmissionRow
from assay.telemetry import Metrics
from assay.workflow.access.keys import Caller
from assay.workflow.contracts.registry import Contracts
from assay.workflow.duplicates.twins import Twin, is_marked
from assay.workflow.learning.examples import forget
from assay.workflow.learning.feedback import learn_from_review, learn_nothing
from assay.workflow.learning.oversight import note_report
from assay.workflow.records.records import found, found_with_submission
from assay.workflow.records.showing import extraction_in
from assay.workflow.records.webhooks import announce
from assay.workflow.refusals import Conflict, Expired, Invalid, RecordRefused, needs_no_review
from assay.workflow.review import duplicates
from assay.workflow.review.claims import ReviewQueue, not_yours
from assay.workflow.review.edits import KeptEdits
from assay.workflow.review.lineage import Lineage
from assay.workflow.review.standing import Standing, standing_by_schema, standing_of
from assay.workflow.review.stored import StoredReading, stored_reading
from assay.workflow.views import Decision, Extraction

_ANY_RECORD = {"type": "object", "additionalProperties": {}}
_HAS_A_TWIN = (
    "This is a duplicate of the accepted record that the extraction's `duplicate_of` now names. "
    "Reject it, or send the decision again with a `note` that says why it is another."
)


@dataclass(frozen=True, kw_only=True)
class ExtractionDetail:
    """An extraction with all that a person needs to judge it."""

    row: FoundRow
    extraction: Extraction
    contract: Contract
    document: Document | None
    """None once it has expired."""
    inputs: JsonObject
    stored: StoredReading
    erased: frozenset[str] | None
    """The values that retention has set to null. None where that was not recorded."""

    @property
    def record(self) -> JsonObject | None:
        return self.extraction.candidate if self.extraction.data is None else self.extraction.data


@dataclass(frozen=True)
class Reviewing:
    database: Database
    contracts: Contracts
    checker: Checker
    metrics: Metrics

    @property
    def queue(self) -> ReviewQueue:
        return ReviewQueue(self.database)

    @property
    def edits(self) -> KeptEdits:
        return KeptEdits(self.database)

    async def detail(self, tenant: str, id_: str) -> ExtractionDetail:
        row, submission = await self.database.read(found_with_submission, tenant, id_)
        return await self._detail_of(row, submission, await self._any_contract_of(row))

    async def check(
        self, detail: ExtractionDetail, record: JsonObject, lineage: Lineage | None = None
    ) -> Standing:
        """What stands against a reviewer's record. Without a `lineage`, rows are told by their values."""
        standing = await self._check_alone(detail, record, lineage)
        return duplicates.with_twin(standing, await self._twin_of(detail.row, detail.contract, record))

    async def _check_alone(
        self, detail: ExtractionDetail, record: JsonObject, lineage: Lineage | None
    ) -> Standing:
        stored, document = detail.stored, detail.document
        written, length = detail.contract.written, len(dumps(record))
        try:
            size = size_of_check(written, length, document.text if document else "")
            return await self.checker.run(standing_of, stored, document, record, lineage, size=size)
        except TooLarge as error:
            # A document that was too much for its extraction is what a reviewer gets, so it must still open.
            size = size_of_check(written, length, "")
            return await self.checker.run(standing_by_schema, stored, str(error), record, lineage, size=size)

    async def decide(
        self,
        caller: Caller,
        id_: str,
        decision: Decision,
        data: JsonObject | None,
        note: str | None,
        lineage: Lineage | None = None,
        shown_twin: str | None = None,
    ) -> Extraction:
        """Accept the candidate, accept `data` in its place, or reject. It must not be claimed by another.

        A note overrides only a twin that the extraction names already, or that the reviewer was `shown`.
        """
        row, submission = await self.database.read(found_with_submission, caller.tenant, id_)
        if row.status != Status.NEEDS_REVIEW:
            raise needs_no_review(row.status)
        result = previous = row.final_result
        if decision == "accept":
            record = result["record"] if data is None else data
            if record is None:
                raise Invalid("The model gave no record. Send one as `data`, or reject the extraction.")
            contract = await self._contract_of(row)
            standing = await self.check(await self._detail_of(row, submission, contract), record, lineage)
            verdict, twin = standing.verdict, standing.twin
            if twin and twin.id != shown_twin and not duplicates.shows(row, twin):
                await self.database.write(duplicates.tell, caller.tenant, id_, twin)
                raise RecordRefused(_HAS_A_TWIN, verdict.findings)
            _require_acceptable(verdict, note)
            result = result | stored_verdict(verdict) | {"unlabelled": [], "normalized": {}}
        elif data is not None:
            raise Invalid("A rejection takes no `data`. Leave it out, or accept the corrected record.")
        else:
            contract = await self._any_contract_of(row)
            twin = await self._twin_of(row, contract, result["record"])
            result = duplicates.as_rejected(row, contract, twin)
        try:
            extraction = await self.database.write(
                _store, caller, row, contract, decision, note, result, twin
            )
        except duplicates.NewTwin:
            return await self.decide(caller, id_, decision, data, note, lineage, shown_twin)
        counted: str = decision if same(result["record"], previous["record"]) else "correct"
        self._count(
            caller, extraction, "duplicate" if decision == "reject" and is_marked(result) else counted
        )
        return extraction.seen_by(caller.reach)

    async def report(self, caller: Caller, id_: str, note: str, paths: Sequence[str] = ()) -> Extraction:
        """Withdraw an accepted record as wrong, and put it in the review queue."""
        if not note.strip():
            raise Invalid("Say in the note what is wrong, so that a reviewer can correct it.")
        extraction = await self.database.write(_reopen, caller, id_, note, paths)
        self._count(caller, extraction, "report")
        return extraction.seen_by(caller.reach)

    async def _detail_of(
        self, row: FoundRow, submission: SubmissionRow, contract: Contract
    ) -> ExtractionDetail:
        return ExtractionDetail(
            row=row,
            extraction=await extraction_in(row),
            contract=contract,
            document=await self._document_of(submission),
            inputs=submission.inputs,
            stored=stored_reading(row.result, contract, submission.inputs),
            erased=frozenset(row.result["erased"]) if row.result and "erased" in row.result else None,
        )

    async def _contract_of(self, row: FoundRow) -> Contract:
        return await self.contracts.load(
            row.tenant, row.contract_name, row.contract_version, row.contract_digest
        )

    async def _any_contract_of(self, row: FoundRow) -> Contract:
        try:
            return await self._contract_of(row)
        except UnusableContract:  # Its Python rule was uninstalled, say. It can still be seen, and rejected.
            return build_contract(_ANY_RECORD)

    async def _twin_of(self, row: FoundRow, contract: Contract, record: JsonObject | None) -> Twin | None:
        return await duplicates.find_twin(self.database, self.contracts, row, contract, record)

    async def _document_of(self, submission: SubmissionRow) -> Document | None:
        if submission.text is None:
            return None
        return await self.database.read(files.document_of, submission.extraction_id, submission.text)

    def _count(self, caller: Caller, extraction: Extraction, decision: str) -> None:
        self.metrics.reviews.labels(*self.metrics.labels(caller.tenant, extraction.contract), decision).inc()


def _require_acceptable(verdict: Verdict, note: str | None) -> None:
    if broken := [finding for finding in verdict.findings if finding.breaks_schema]:
        raise RecordRefused("The record doesn't satisfy the schema. Correct it in `data`.", broken)
    if verdict.findings and not (note and note.strip()):
        message = "The record fails some checks. Correct it in `data`, or say in `note` why it is right."
        raise RecordRefused(message, verdict.findings)


def _store(
    connection: Connection,
    caller: Caller,
    reviewed: FoundRow,
    contract: Contract,
    decision: Decision,
    note: str | None,
    result: StoredResult,
    twin: Twin | None,
) -> Extraction:
    id_, previous = reviewed.id, reviewed.final_result
    status = Status.ACCEPTED if decision == "accept" else Status.REJECTED
    if not review_queue.leave(connection, id_, caller.holder):
        raise not_yours(connection, caller.tenant, id_)
    if not same(dict(found(connection, caller.tenant, id_).final_result), dict(previous)):
        raise Conflict("This extraction has just been decided, and then reported. Read it again.")
    extractions.decide(connection, id_, Status.NEEDS_REVIEW, status, "reviewer")
    extractions.replace_result(connection, id_, result)
    data = result["record"] if decision == "accept" else None
    reviews.add(
        connection, id_, decision=decision, reviewer=caller.name, note=note, data=data, previous=previous
    )
    duplicates.store_decision(connection, reviewed, contract, data, twin)
    row = found(connection, caller.tenant, id_)
    if data is None and is_marked(result):
        learn_nothing(connection, row)
    else:
        learn_from_review(connection, row, previous["record"], data)
    return announce(connection, "extraction.reviewed", row, result)


def _reopen(connection: Connection, caller: Caller, id_: str, note: str, paths: Sequence[str]) -> Extraction:
    found(connection, caller.tenant, id_)
    reopened = extractions.reopen(connection, id_)
    row = found(connection, caller.tenant, id_)
    if row.expired_at:
        raise Expired(
            "The document was erased under its contract's retention policy, so nobody can review it."
        )
    if not reopened:
        raise Conflict(f"Only an accepted record can be reported, and this extraction is {row.status}.")
    finding = StoredFinding(code=Code.REPORTED, rule=None, paths=list(paths), message=note)
    previous = row.final_result
    # An earlier report was answered when the record was accepted again, and stays among the decisions.
    overridden = [each for each in previous["findings"] if each["code"] != Code.REPORTED]
    result = previous | {"findings": [finding, *overridden]}
    extractions.replace_result(connection, id_, result)
    review_queue.enter(connection, id_, [finding])
    forget(connection, id_)
    note_report(connection, id_)
    reviews.add(
        connection, id_, decision="report", reviewer=caller.name, note=note, data=None, previous=previous
    )
    return announce(connection, "extraction.reviewed", row, result)
