"""The versions of a contract side by side, over its latest extractions."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.shapes import Origin, Shape
from assay.evaluation.estimates import Estimate, ratio, share
from assay.evaluation.summary import Layer, layer_rates
from assay.findings import Status
from assay.jsonvalues import Json, JsonObject, dumps
from assay.store import recent
from assay.store.database import Database
from assay.store.formats.results import findings_from
from assay.store.rows import OutcomeRow
from assay.workflow.contracts.policies import Canary
from assay.workflow.contracts.registry import Contracts
from assay.workflow.views import Usage, View

WINDOW = 1000


class EnumCount(View):
    value: Any
    count: int


class VersionFigures(View):
    """How one version has done. Each estimate has its counts and a 95% interval."""

    version: int
    extractions: int
    layers: dict[Layer, Estimate]
    """Each layer's pass rate, among the first attempts that passed the layers before it."""
    review_rate: Estimate
    """The share that went to a person, whether or not one has decided since."""
    review_reasons: dict[str, int]
    """How many of those went for each finding's code, commonest first. `expired` ones no longer say."""
    tokens_per_extraction: Estimate
    attempts_per_extraction: Estimate
    enums: dict[str, list[EnumCount]]
    """By field, how often the model gave each member, before any review. `*` is every item of a list."""


class Comparison(View):
    name: str
    live_version: int
    canary: Canary | None
    window: int
    """The figures rest on at most this many of the latest finished extractions, over all versions."""
    since: datetime | None
    """When the oldest of those was submitted."""
    versions: list[VersionFigures]
    """The live version, the canary and any other in the window, in ascending order."""


async def compare_versions(database: Database, contracts: Contracts, tenant: str, name: str) -> Comparison:
    live = await contracts.find(tenant, name)
    canary = (await contracts.policy(tenant, name)).canary
    shown = [live, await contracts.find(tenant, f"{name}@{canary.version}")] if canary else [live]
    by_version = {contract.version: contract for contract in shown}
    rows = await database.read(recent.outcomes, tenant, name, WINDOW)
    grouped = defaultdict(list)
    for row in rows:
        version, digest = row.contract_version, row.contract_digest
        if version not in by_version:
            by_version[version] = await contracts.load(tenant, name, version, digest)
        # A bundled version that the tenant's own has since hidden is another contract.
        if by_version[version].digest == digest:
            grouped[version].append(row)
    versions = [await asyncio.to_thread(_figures, each, grouped[n]) for n, each in by_version.items()]
    return Comparison(
        name=name,
        live_version=live.version,
        canary=canary,
        window=WINDOW,
        since=rows[-1].created_at if rows else None,
        versions=sorted(versions, key=lambda figures: figures.version),
    )


def _figures(contract: Contract, rows: Sequence[OutcomeRow]) -> VersionFigures:
    usages = [Usage.model_validate(row.result.get("usage", {})) for row in rows]
    # Retention may have blanked values of an expired record.
    records = [(row.before_review or row.result)["record"] for row in rows if row.expired_at is None]
    return VersionFigures(
        version=contract.version,
        extractions=len(rows),
        layers=layer_rates([findings_from(row.first_attempt) for row in rows if row.first_attempt], contract),
        review_rate=share(map(_went_to_review, rows)),
        review_reasons=_review_reasons(rows),
        tokens_per_extraction=ratio([(each.prompt_tokens + each.output_tokens, 1) for each in usages]),
        attempts_per_extraction=ratio([(each.attempts, 1) for each in usages]),
        enums={
            path: _spread(path, members, [record for record in records if record])
            for path, shape in contract.shape.outline()
            if len(members := _members(shape)) > 1
        },
    )


def _went_to_review(row: OutcomeRow) -> bool:
    return row.status == Status.NEEDS_REVIEW or row.decided_by == "reviewer"


def _review_reasons(rows: Sequence[OutcomeRow]) -> dict[str, int]:
    reasons = Counter[str]()
    for row in filter(_went_to_review, rows):
        if row.expired_at:
            reasons["expired"] += 1
        else:
            # A record with no finding was accepted, so only a report can have sent it.
            codes = {each["code"] for each in (row.before_review or row.result)["findings"]}
            reasons.update(sorted(codes) or ["reported"])
    return dict(reasons.most_common())


def _members(shape: Shape) -> dict[str, Json]:
    """What the model chooses among, by its JSON text."""
    if not shape.is_choice or shape.declared_origin is Origin.INPUT:
        return {}
    return {dumps(value): value for value in shape.choices}


def _spread(path: str, members: dict[str, Json], records: Sequence[JsonObject]) -> list[EnumCount]:
    given = Counter(dumps(pointers.get(each, at)) for each in records for at in pointers.expand(each, path))
    return [EnumCount(value=value, count=given[text]) for text, value in members.items()]
