"""Extracting a labelled document again as a snapshot would, with neither itself nor a copy as an example."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from assay.apart.extracting import extract
from assay.apart.pool import Pool
from assay.concurrency import for_each
from assay.contracts.contract import Contract
from assay.engines.base import Engine
from assay.engines.vision import require_vision
from assay.evaluation.grading import Truth
from assay.findings import Status
from assay.jsonvalues import JsonObject
from assay.learning.confidence import Scorer
from assay.learning.gate import Gate
from assay.learning.snapshot import Cutoff
from assay.pipeline.outcome import Outcome
from assay.store import files, labels
from assay.store.database import Database
from assay.store.rows import LabelledRow
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.contents import Omission
from assay.workflow.learning.labels import Export, label_of
from assay.workflow.tasks import TaskBuilder

_AS_IF_CALIBRATED = Gate(scorer=Scorer(calibrated=True))
"""The readers then work as they will under the snapshot, whose own scorer has yet to be fitted."""
_ENGINE_SHARE = 2
"""Calibration keeps this many times fewer calls in flight than live work may."""


@dataclass(frozen=True)
class Labelled:
    row: LabelledRow
    truth: Truth
    """What the reviewer settled on, in the terms of the version that is being tested."""
    inputs: JsonObject


@dataclass(frozen=True, kw_only=True)
class Backtester:
    """For one tenant's labels, under one version of their contract."""

    database: Database
    contracts: Contracts
    tasks: TaskBuilder
    pool: Pool
    engine: Engine
    deadline_seconds: float
    tenant: str
    contract: Contract
    on_extracted: Callable[[], None]

    @property
    def at_once(self) -> int:
        return max(1, self.engine.concurrency // _ENGINE_SHARE)

    async def label(self, id_: str) -> Labelled | None:
        """None if it is gone, or can't be read whole as this version. A rejected one has no right record."""
        row = await self.database.read(labels.with_document, id_)
        if row is None or row.status == Status.NEEDS_REVIEW:
            return None
        case = await self._export.case(label_of(row))
        if isinstance(case, Omission) or "partial" in case:
            return None
        truth = Truth(case.get("expected"), case.get("unlabelled", ()), case.get("normalized", {}))
        return Labelled(row, truth, case["inputs"])

    async def extract(self, label: Labelled, cutoff: Cutoff) -> Outcome:
        await require_vision(self.contract, self.engine)  # A refusal is no outcome to learn from.
        task = await self.tasks.build(
            self.tenant,
            self.contract,
            await self.database.read(files.document_of, label.row.id, label.row.text),
            label.inputs,
            gate=_AS_IF_CALIBRATED,
            cutoff=cutoff,
            without_copies=True,
            extraction_id=label.row.id,
        )
        outcome = await extract(self.pool, task, self.engine, deadline_seconds=self.deadline_seconds)
        self.on_extracted()
        return outcome

    async def extract_all(self, ids: Iterable[str], cutoff: Cutoff) -> dict[str, tuple[Outcome, Truth]]:
        """Those that have a `label`, in the order of their ids."""
        found = {}

        async def extract_one(id_: str) -> None:
            if label := await self.label(id_):
                found[id_] = await self.extract(label, cutoff), label.truth

        await for_each(ids, extract_one, at_once=self.at_once)
        return dict(sorted(found.items()))

    @cached_property
    def _export(self) -> Export:
        return Export(self.database, self.contracts, self.tenant, self.contract)
