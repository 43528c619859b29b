"""Labelled cases become reviewed extractions, with no model call. Erasure and export treat them so."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import Connection

from assay.apart.checking import Checker, size_of_check
from assay.apart.pool import TooLarge
from assay.checks.run import check
from assay.contracts.contract import Contract
from assay.contracts.names import learning_name
from assay.documents.document import Document, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.draft import Draft, Source
from assay.evaluation.cases import Case
from assay.findings import Status
from assay.jsonvalues import dumps
from assay.store import extractions, files, labels, reviews, snapshots
from assay.store.columns import new_id
from assay.store.database import Database
from assay.store.formats.results import StoredResult, stored_verdict
from assay.store.labels import Way
from assay.store.off_loop import off_loop
from assay.store.queue import Lane
from assay.task import Task
from assay.workflow.access.keys import Caller
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.examples import remember
from assay.workflow.learning.labels import text_digest
from assay.workflow.records.records import found
from assay.workflow.refusals import Invalid
from assay.workflow.views import View

_AT_ONCE = 50
_MAX_PROBLEMS = 20


class Imported(View):
    contract: str
    imported: int
    already_there: int
    """Cases whose document has been reviewed or imported before. They change nothing."""
    partial: int
    """Cases that an export marked `partial`. Only whole records can teach, so they are passed over."""


@dataclass(frozen=True)
class _Checked:
    case: Case
    file: File | None
    document: Document
    result: StoredResult


@dataclass(frozen=True)
class Importer:
    database: Database
    contracts: Contracts
    reader: FileReader
    checker: Checker

    async def add(
        self, caller: Caller, contract: Contract, cases: Sequence[Case], *, examples_only: bool
    ) -> Imported:
        """Nothing is stored unless every case can be. After an interruption, it adds the rest."""
        checked = await self._check_all(contract, [case for case in cases if not case.is_partial])
        # A file is often sorted by sender or date, and its first cases will teach while the rest test.
        await asyncio.to_thread(checked.sort, key=lambda each: sha256(each.document.text.encode()).digest())
        await self.contracts.keep(caller.tenant, contract)
        way, imported = Way.EXAMPLE if examples_only else Way.IMPORTED, 0
        for start in range(0, len(checked), _AT_ONCE):
            imported += await self.database.write(
                _store_all, caller, contract, checked[start : start + _AT_ONCE], way
            )
        name = learning_name(contract.name, contract.digest)
        await self.database.write(snapshots.want, caller.tenant, name)
        return Imported(
            contract=contract.reference,
            imported=imported,
            already_there=len(checked) - imported,
            partial=len(cases) - len(checked),
        )

    async def _check_all(self, contract: Contract, cases: Sequence[Case]) -> list[_Checked]:
        checked, problems = [], []
        for case in cases:
            try:
                checked.append(await self._check(contract, case))
            except (Invalid, TooLarge, UnreadableDocument) as error:
                problems.append(f"Case {dumps(case.id)}: {error}")
        if problems:
            total = f"Nothing was imported. Bad cases in all: {len(problems)}."
            raise Invalid("\n".join([*problems[:_MAX_PROBLEMS], total]))
        return checked

    async def _check(self, contract: Contract, case: Case) -> _Checked:
        file, document = await case.read(self.reader, for_pictures=contract.definition.images)
        size = size_of_check(contract.written, len(dumps(case.labels.expected)), document.text)
        result = await self.checker.run(_result_of, contract, case, document, size=size)
        return _Checked(case, file, document, result)


def _result_of(contract: Contract, case: Case, document: Document) -> StoredResult:
    has_no_record = not case.labels.expected and case.expected_status is Status.NEEDS_REVIEW
    if has_no_record or case.expected_status is Status.REJECTED:
        return StoredResult(record=None, findings=[], fields={})
    task = Task(contract=contract, document=document, inputs=case.inputs)
    verdict = check(task, Draft.of(case.labels.expected, Source.REVIEWER))
    if broken := next((each for each in verdict.findings if each.breaks_schema), None):
        raise Invalid(f"`expected` must be a whole record that satisfies the schema. {broken.message}")
    return stored_verdict(verdict) | {
        "unlabelled": list(case.unlabelled),
        "normalized": dict(case.labels.normalized),
    }


def _store_all(
    connection: Connection, caller: Caller, contract: Contract, batch: Sequence[_Checked], way: Way
) -> int:
    count, name = 0, learning_name(contract.name, contract.digest)
    for each in batch:
        digest = off_loop(text_digest, each.document.text)
        if not labels.has_text(connection, caller.tenant, name, digest):
            id_ = _store(connection, caller, contract, each)
            labels.add(connection, id_, tenant=caller.tenant, name=name, way=way, text_digest=digest)
            count += 1
    return count


def _store(connection: Connection, caller: Caller, contract: Contract, checked: _Checked) -> str:
    id_, case, record = new_id(), checked.case, checked.result["record"]
    columns = {
        "id": id_,
        "contract_name": contract.name,
        "contract_version": contract.version,
        "contract_digest": contract.digest,
        "submitted_by": caller.submitter,
    }
    sent = {
        "inputs": case.inputs,
        "metadata": {"case": case.id},
        "webhook": None,
        "text": checked.document.text,
    }
    extractions.add(connection, caller.tenant, columns, sent, lane=Lane.BACKGROUND, delay=0)
    if checked.file:
        files.add(connection, id_, checked.file, checked.document)
    status, decision = (Status.REJECTED, "reject") if record is None else (Status.ACCEPTED, "accept")
    extractions.decide(connection, id_, Status.QUEUED, status, "reviewer")
    extractions.add_result(connection, id_, checked.result)
    reviews.add(
        connection, id_, decision=decision, reviewer=caller.name, note="Imported.", data=record, previous=None
    )
    if record is not None:
        remember(connection, found(connection, caller.tenant, id_), checked.document.text)
    return id_
