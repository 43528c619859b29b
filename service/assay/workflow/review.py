"""A person's decision on an extraction that the checks couldn't settle."""

import asyncio
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from assay import pointers
from assay.checks.findings import Code
from assay.checks.verdict import Source, Status, Verdict
from assay.checks.verify import check_record
from assay.documents.document import Document
from assay.jsonvalues import JsonObject, same
from assay.store import extractions, reviews
from assay.store.database import Database
from assay.telemetry import Metrics
from assay.workflow.access import Caller
from assay.workflow.contracts import Contracts
from assay.workflow.records import found, found_with_submission
from assay.workflow.refusals import Conflict, Invalid, RecordRefused
from assay.workflow.views import Decision, Extraction, result_of
from assay.workflow.webhooks import announce

_NEVER_OVERRIDDEN = (Code.MALFORMED_JSON, Code.SCHEMA_INVALID, Code.MISSING_VALUE)


@dataclass(frozen=True)
class Reviewing:
    database: Database
    contracts: Contracts
    metrics: Metrics

    async def decide(
        self, caller: Caller, id_: str, decision: Decision, data: JsonObject | None, note: str | None
    ) -> Extraction:
        """Accept the candidate, accept `data` in its place, or reject. Of two at once, only one wins."""
        row, submission = await self.database.read(found_with_submission, caller.tenant, id_)
        if row.status != Status.NEEDS_REVIEW:
            raise Conflict(f"This extraction is {row.status}, so it doesn't need a review.")
        result = row.result
        if decision == "accept":
            record = result["record"] if data is None else data
            if record is None:
                raise Invalid("The model gave no record. Send one as `data`, or reject the extraction.")
            contract = await self.contracts.load(
                row.tenant, row.contract_name, row.contract_version, row.contract_digest
            )
            document = Document(submission.text)
            verdict = await asyncio.to_thread(check_record, contract, document, record, submission.inputs)
            _require_acceptable(verdict, note)
            result = result | result_of(_credited(verdict, result))
        elif data is not None:
            raise Invalid("A rejection takes no `data`. Leave it out, or accept the corrected record.")
        extraction = await self.database.write(_store, caller, id_, decision, note, row.result, result)
        self.metrics.reviews.labels(*self.metrics.labels(row.tenant, extraction.contract), decision).inc()
        return extraction


def _require_acceptable(verdict: Verdict, note: str | None) -> None:
    if broken := [finding for finding in verdict.findings if finding.code in _NEVER_OVERRIDDEN]:
        raise RecordRefused("The record doesn't satisfy the schema. Correct it in `data`.", broken)
    if verdict.findings and not (note and note.strip()):
        message = "The record fails some checks. Correct it in `data`, or say in `note` why it is right."
        raise RecordRefused(message, verdict.findings)


def _credited(verdict: Verdict, previous: JsonObject) -> Verdict:
    """The verdict, with each value that the reviewer changed marked as theirs."""

    def source(pointer: str) -> Source:
        before, after = (pointers.get(record, pointer) for record in (previous["record"], verdict.record))
        if pointer in previous["fields"] and same(before, after):
            return Source(previous["fields"][pointer]["source"])
        return Source.INPUT if verdict.fields[pointer].source is Source.INPUT else Source.REVIEWER

    return replace(
        verdict, fields={at: replace(field, source=source(at)) for at, field in verdict.fields.items()}
    )


def _store(
    connection: Connection,
    caller: Caller,
    id_: str,
    decision: Decision,
    note: str | None,
    previous: JsonObject,
    result: JsonObject,
) -> Extraction:
    status = Status.ACCEPTED if decision == "accept" else Status.REJECTED
    if not extractions.decide(connection, id_, Status.NEEDS_REVIEW, status, "reviewer"):
        raise Conflict("Someone else has just decided this extraction. Read it again to see how.")
    extractions.replace_result(connection, id_, result)
    data = result["record"] if decision == "accept" else None
    reviews.add(
        connection, id_, decision=decision, reviewer=caller.name, note=note, data=data, previous=previous
    )
    return announce(connection, "extraction.reviewed", found(connection, caller.tenant, id_)._mapping)
