"""An evaluation that has what a tenant's reviews have taught."""

from dataclasses import replace
from functools import partial

from assay.engines.base import EngineInfo
from assay.evaluation.run import Evaluation
from assay.store.database import Database
from assay.workflow.learning.guide import guide_of
from assay.workflow.learning.snapshots import standing_of


async def with_reviews(
    evaluation: Evaluation, database: Database, tenant: str, engine: EngineInfo
) -> Evaluation:
    """No case is drawn for an audit, or held back because a bound is still to be shown."""
    contract = evaluation.contract
    guide = guide_of(await database.read(standing_of, tenant, contract.name), contract, engine)
    return replace(
        evaluation,
        reviewed=partial(guide.examples, database, tenant, contract, without_copies=True),
        gate=guide.gate if guide.bound else replace(guide.gate, max_error=None),
    )
