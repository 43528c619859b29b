"""A duplicate in review. Its twin is looked up anew at each check, for the record as it is then."""

import asyncio
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.findings import Code, Status
from assay.jsonvalues import JsonObject
from assay.store import copies, extractions, files, review_queue
from assay.store.database import Database
from assay.store.formats.results import StoredResult
from assay.store.rows import ExtractionRow, FoundRow
from assay.workflow.contracts.registry import Contracts
from assay.workflow.duplicates.twins import (
    SAME_FILE,
    Twin,
    claim_identity,
    is_marked,
    name_twin,
    release_identity,
    twin_of,
    with_finding,
)
from assay.workflow.duplicates.versions import as_version, catch_up, translation_from
from assay.workflow.records.records import found
from assay.workflow.review.standing import Doubt, Standing


class NewTwin(Exception):
    """A twin was accepted between a record's check and its acceptance, which is therefore undone."""


@dataclass(frozen=True, kw_only=True)
class EarlierRecord:
    """A twin, as a reviewer is shown it."""

    row: FoundRow
    file_name: str | None
    record: JsonObject
    """In the terms of the duplicate's version."""


async def find_twin(
    database: Database,
    contracts: Contracts,
    row: ExtractionRow,
    contract: Contract,
    record: JsonObject | None,
) -> Twin | None:
    if not contract.definition.identity:
        return None
    await catch_up(database, contracts, row.tenant, contract)
    return await database.read(twin_of, row, contract, record or {})


def with_twin(standing: Standing, twin: Twin | None) -> Standing:
    if twin is None:
        return standing
    finding, verdict = twin.finding, standing.verdict
    doubt = Doubt(code=Code.DUPLICATE, message=finding.message, paths=finding.paths, needs_note=True)
    return Standing(replace(verdict, findings=(finding, *verdict.findings)), (doubt, *standing.doubts), twin)


async def earlier_record(
    database: Database, contracts: Contracts, tenant: str, contract: Contract, twin: Twin
) -> EarlierRecord | None:
    """None if it has just been erased. Whoever may review a record reaches all others of its contract."""
    if (row := await database.read(extractions.find, tenant, twin.id)) is None:
        return None
    way = await translation_from(contracts, tenant, row.contract_version, row.contract_digest, contract)
    record = await asyncio.to_thread(as_version, row.final_result["record"] or {}, way)
    return EarlierRecord(row=row, file_name=await database.look_up(files.name_of, row.id), record=record)


def shows(row: FoundRow, twin: Twin) -> bool:
    """Whether the extraction as it is stored tells of this twin."""
    return is_marked(row.final_result) and row.tenant_duplicate_of == twin.id


def tell(connection: Connection, tenant: str, id_: str, twin: Twin) -> None:
    """Put a twin that has come to light on an extraction in review, so that a note can now override it."""
    if not extractions.lock(connection, id_, Status.NEEDS_REVIEW):
        return
    result = with_finding(found(connection, tenant, id_).final_result, twin.finding)
    extractions.replace_result(connection, id_, result)
    review_queue.add_reason(connection, id_, Code.DUPLICATE)
    name_twin(connection, id_, twin)


def as_rejected(row: FoundRow, contract: Contract, twin: Twin | None) -> StoredResult:
    """The result to store with a rejection. If it is of a duplicate, it has the finding."""
    if twin:
        return with_finding(row.final_result, twin.finding)
    # The first copy may still be waiting too. Whatever the file has to teach, that one will.
    if contract.definition.identity and row.tenant_duplicate_of and not is_marked(row.final_result):
        return with_finding(row.final_result, SAME_FILE)
    return row.final_result


def store_decision(
    connection: Connection, row: FoundRow, contract: Contract, accepted: JsonObject | None, twin: Twin | None
) -> None:
    """In the transaction that has decided the record. `twin` is the one that the reviewer knows of."""
    if accepted is not None:
        known, twin = twin, claim_identity(connection, row, contract, accepted, overriding=True)
        if twin and not (known and known.id == twin.id):
            raise NewTwin
        if twin is None and is_marked(row.final_result):
            copies.mark_by_file(connection, row.id)
    elif contract.definition.identity:
        release_identity(connection, row.id)
    if twin:
        name_twin(connection, row.id, twin)
