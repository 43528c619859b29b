"""An evaluation that has what a tenant's reviews have taught."""

from dataclasses import replace
from functools import partial

from assay.engines.base import EngineInfo
from assay.evaluation.run import Evaluation
from assay.workflow.learning.gating import gating_of, state_for
from assay.workflow.tasks import TaskBuilder


async def with_reviews(
    evaluation: Evaluation, tasks: TaskBuilder, tenant: str, engine: EngineInfo
) -> Evaluation:
    """No case is drawn for an audit, or held back because a bound is still to be shown."""
    contract = evaluation.contract
    gating = gating_of(await tasks.database.read(state_for, tenant, contract), contract, engine)
    return replace(
        evaluation,
        build_task=partial(tasks.build, tenant, cutoff=gating.cutoff, without_copies=True),
        gate=gating.gate if gating.bound else replace(gating.gate, max_error=None),
    )
