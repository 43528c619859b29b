"""Reading a labelled document again as a snapshot would, with neither itself nor a copy as an example."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row

from assay.apart.extracting import extract
from assay.apart.pool import Pool
from assay.contracts.contract import Contract
from assay.contracts.migration import NotMigrated
from assay.contracts.problems import InvalidInputs, UnusableContract
from assay.engines.base import Engine
from assay.errors import raising_first_error
from assay.evaluation.grading import Truth
from assay.findings import Status
from assay.learning.confidence import Scorer
from assay.learning.gate import Gate
from assay.pipeline.outcome import Outcome
from assay.settings import Settings
from assay.store import files, labels
from assay.store.database import Database
from assay.task import Task
from assay.workflow.access.keys import Access
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.examples import Examples
from assay.workflow.learning.labels import Export, label_of

_AS_IF_CALIBRATED = Gate(scorer=Scorer(calibrated=True))
"""The readers then work as they will under the snapshot, whose own scorer has yet to be fitted."""
_ENGINE_SHARE = 2
"""Calibration keeps this many times fewer calls in flight than live work may."""


@dataclass(frozen=True)
class Labelled:
    row: Row[Any]
    truth: Truth


@dataclass(frozen=True)
class Rereader:
    settings: Settings
    database: Database
    contracts: Contracts
    access: Access
    examples: Examples
    pool: Pool


class Rereading:
    def __init__(
        self,
        rereader: Rereader,
        tenant: str,
        contract: Contract,
        engine: Engine,
        on_reading: Callable[[], None],
    ) -> None:
        self._shop = rereader
        self._tenant = tenant
        self._contract = contract
        self._engine = engine
        self._on_reading = on_reading
        self._export = Export(rereader.database, rereader.contracts, tenant, contract)

    async def label(self, id_: str) -> Labelled | None:
        """None if it is gone, or can't be read as this version. A rejected one has no right record."""
        row = await self._shop.database.read(labels.with_document, id_)
        if row is None or row.status == Status.NEEDS_REVIEW:
            return None
        try:
            case = await self._export.case(label_of(row))
        except (NotMigrated, InvalidInputs, UnusableContract):
            return None
        return Labelled(
            row, Truth(case.get("expected"), case.get("unlabelled", ()), case.get("normalized", {}))
        )

    async def read(self, label: Labelled, boundary: str, up_to: int) -> Outcome:
        shop, row = self._shop, label.row
        task = Task(
            contract=self._contract,
            document=await shop.database.read(files.document_of, row.id, row.text),
            inputs=row.inputs,
            cache_salt=await shop.access.cache_salt(self._tenant),
            reviewed=await shop.examples.similar(
                self._tenant, self._contract, row.text, up_to=up_to, before=boundary, without_copies=True
            ),
            gate=_AS_IF_CALIBRATED,
        )
        outcome = await extract(
            shop.pool, task, self._engine, deadline_seconds=shop.settings.deadline_seconds
        )
        self._on_reading()
        return outcome

    async def read_all(
        self, ids: Iterable[str], boundary: str, up_to: int
    ) -> dict[str, tuple[Outcome, Truth]]:
        found = {}

        async def read(id_: str) -> None:
            if label := await self.label(id_):
                found[id_] = await self.read(label, boundary, up_to), label.truth

        await self.each(ids, read)
        return dict(sorted(found.items()))

    async def each(self, ids: Iterable[str], work: Callable[[str], Awaitable[None]]) -> None:
        """Several at a time. The first error ends them all."""
        waiting = iter(ids)

        async def work_through() -> None:
            for id_ in waiting:
                await work(id_)

        with raising_first_error():
            async with asyncio.TaskGroup() as workers:
                for _ in range(max(1, self._engine.concurrency // _ENGINE_SHARE)):
                    workers.create_task(work_through())
