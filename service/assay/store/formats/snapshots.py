"""The columns `snapshots.frozen` and `snapshots.progress`. They are text, so that floats come back exact."""

from functools import lru_cache
from typing import TypedDict

import msgspec

from assay.learning.bound import Look, Plan, Point
from assay.learning.snapshot import Basis, Cutoff, Progress, Snapshot
from assay.store.formats.scorers import StoredScorer, scorer_from, stored_scorer


class StoredBasis(TypedDict):
    contract_digest: str
    model: str
    backend: str
    assay: str
    max_error: float | None
    counted_paths: list[str]


class StoredLook(TypedDict):
    labels: int
    risk: float


class StoredPlan(TypedDict):
    max_error: float
    thresholds: list[float]
    looks: list[StoredLook]


class StoredSnapshot(TypedDict):
    basis: StoredBasis
    boundary: str
    up_to: int
    examples: int
    taught: int
    scorer: StoredScorer
    plan: StoredPlan | None
    number: int
    origin: str


class StoredPoint(TypedDict):
    threshold: float
    labels: int
    accepted: int
    wrong: int


class StoredProgress(TypedDict):
    reviewed: int
    reviews_needed: int | None
    shown: StoredPoint | None
    curve: list[StoredPoint]


def stored_snapshot(snapshot: Snapshot) -> str:
    stored = StoredSnapshot(
        basis=_stored_basis(snapshot.basis),
        boundary=snapshot.cutoff.last_id,
        up_to=snapshot.cutoff.last_serial,
        examples=snapshot.examples,
        taught=snapshot.reviewed,
        scorer=stored_scorer(snapshot.scorer),
        plan=_stored_plan(snapshot.plan) if snapshot.plan else None,
        number=snapshot.number,
        origin=snapshot.series_start,
    )
    return msgspec.json.encode(stored).decode()


@lru_cache(maxsize=256)  # Every extraction under a name asks for its snapshot.
def snapshot_from(text: str) -> Snapshot:
    stored = msgspec.json.decode(text, type=StoredSnapshot)
    return Snapshot(
        basis=_basis_from(stored["basis"]),
        cutoff=Cutoff(last_id=stored["boundary"], last_serial=stored["up_to"]),
        examples=stored["examples"],
        reviewed=stored["taught"],
        scorer=scorer_from(stored["scorer"]),
        plan=_plan_from(stored["plan"]) if stored["plan"] else None,
        number=stored["number"],
        series_start=stored["origin"],
    )


def stored_progress(progress: Progress) -> str:
    stored = StoredProgress(
        reviewed=progress.reviewed,
        reviews_needed=progress.reviews_needed,
        shown=_stored_point(progress.shown) if progress.shown else None,
        curve=[_stored_point(each) for each in progress.curve],
    )
    return msgspec.json.encode(stored).decode()


def progress_from(text: str) -> Progress:
    stored = msgspec.json.decode(text, type=StoredProgress)
    return Progress(
        reviewed=stored["reviewed"],
        reviews_needed=stored["reviews_needed"],
        shown=_point_from(stored["shown"]) if stored["shown"] else None,
        curve=[_point_from(each) for each in stored["curve"]],
    )


def _stored_basis(basis: Basis) -> StoredBasis:
    return StoredBasis(
        contract_digest=basis.contract_digest,
        model=basis.model,
        backend=basis.backend,
        assay=basis.assay_version,
        max_error=basis.max_error,
        counted_paths=list(basis.counted_paths),
    )


def _basis_from(stored: StoredBasis) -> Basis:
    return Basis(
        contract_digest=stored["contract_digest"],
        model=stored["model"],
        backend=stored["backend"],
        assay_version=stored["assay"],
        max_error=stored["max_error"],
        counted_paths=tuple(stored["counted_paths"]),
    )


def _stored_plan(plan: Plan) -> StoredPlan:
    looks = [StoredLook(labels=look.labels, risk=look.risk) for look in plan.looks]
    return StoredPlan(max_error=plan.max_error, thresholds=list(plan.thresholds), looks=looks)


def _plan_from(stored: StoredPlan) -> Plan:
    looks = tuple(Look(labels=look["labels"], risk=look["risk"]) for look in stored["looks"])
    return Plan(max_error=stored["max_error"], thresholds=tuple(stored["thresholds"]), looks=looks)


def _stored_point(point: Point) -> StoredPoint:
    return StoredPoint(
        threshold=point.threshold, labels=point.labels, accepted=point.accepted, wrong=point.wrong
    )


def _point_from(stored: StoredPoint) -> Point:
    return Point(
        threshold=stored["threshold"],
        labels=stored["labels"],
        accepted=stored["accepted"],
        wrong=stored["wrong"],
    )
