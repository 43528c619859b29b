"""An evaluation that has what a tenant's reviews have taught."""

from dataclasses import replace
from functools import partial

from assay.engines.base import EngineInfo
from assay.evaluation.run import Evaluation
from assay.store.database import Database
from assay.workflow.access.keys import Access
from assay.workflow.learning.gating import gating_of
from assay.workflow.learning.snapshots import learning_state_of
from assay.workflow.tasks import TaskBuilder


async def with_reviews(
    evaluation: Evaluation, database: Database, tenant: str, engine: EngineInfo
) -> Evaluation:
    """No case is drawn for an audit, or held back because a bound is still to be shown."""
    contract = evaluation.contract
    gating = gating_of(await database.read(learning_state_of, tenant, contract.name), contract, engine)
    tasks = TaskBuilder(database, Access(database))
    return replace(
        evaluation,
        build_task=partial(tasks.build, tenant, cutoff=gating.cutoff, without_copies=True),
        gate=gating.gate if gating.bound else replace(gating.gate, max_error=None),
    )
