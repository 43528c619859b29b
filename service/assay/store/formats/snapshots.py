"""The columns `snapshots.frozen` and `snapshots.progress`. They are text, so that floats come back exact."""

from functools import lru_cache
from typing import NotRequired, TypedDict

import msgspec

from assay.learning.bound import Look, Plan, Point, Step
from assay.learning.bound.plan import RISK
from assay.learning.bound.prospects import Support
from assay.learning.snapshot import Basis, Cutoff, Progress, Snapshot
from assay.store.formats.scorers import StoredScorer, scorer_from, stored_scorer


class StoredBasis(TypedDict):
    contract_digest: str
    model: str
    backend: str
    assay: str
    embeddings: NotRequired[str]
    max_error: float | None
    counted_paths: list[str]


class StoredLook(TypedDict):
    labels: int
    risk: float


class StoredPoint(TypedDict):
    threshold: float
    labels: int
    accepted: int
    wrong: int


class StoredStep(TypedDict):
    taught: StoredPoint
    expected_wrong: float
    share: float


class StoredPlan(TypedDict):
    max_error: float
    looks: list[StoredLook]
    steps: NotRequired[list[StoredStep]]
    betting_risk: NotRequired[float]
    risk_left: NotRequired[float]
    most_labels: NotRequired[int]
    thresholds: NotRequired[list[float]]
    """In place of those four, in a plan of revision 0001, which has only looks."""


class StoredSnapshot(TypedDict):
    basis: StoredBasis
    boundary: str
    up_to: int
    examples: int
    taught: int
    scorer: StoredScorer
    plan: StoredPlan | None
    number: NotRequired[int]
    """In revision 0001, its place in its series."""
    origin: str


class StoredProgress(TypedDict):
    reviewed: int
    reviews_needed: int | None
    shown: StoredPoint | None
    curve: list[StoredPoint]
    supports: NotRequired[tuple[float, StoredPoint]]
    stalled: NotRequired[bool]


def stored_snapshot(snapshot: Snapshot) -> str:
    stored = StoredSnapshot(
        basis=_stored_basis(snapshot.basis),
        boundary=snapshot.cutoff.last_id,
        up_to=snapshot.cutoff.last_serial,
        examples=snapshot.examples,
        taught=snapshot.reviewed,
        scorer=stored_scorer(snapshot.scorer),
        plan=_stored_plan(snapshot.plan) if snapshot.plan else None,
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
        plan=_plan_from(stored["plan"], stored.get("number", 1)) if stored["plan"] else None,
        series_start=stored["origin"],
    )


def stored_progress(progress: Progress) -> str:
    stored = StoredProgress(
        reviewed=progress.reviewed,
        reviews_needed=progress.reviews_needed,
        shown=_stored_point(progress.shown) if progress.shown else None,
        curve=[_stored_point(each) for each in progress.curve],
    )
    if progress.supports:
        stored["supports"] = progress.supports.max_error, _stored_point(progress.supports.point)
    if progress.is_stalled:
        stored["stalled"] = True
    return msgspec.json.encode(stored).decode()


def progress_from(text: str) -> Progress:
    stored = msgspec.json.decode(text, type=StoredProgress)
    supports = stored.get("supports")
    return Progress(
        reviewed=stored["reviewed"],
        reviews_needed=stored["reviews_needed"],
        shown=_point_from(stored["shown"]) if stored["shown"] else None,
        curve=[_point_from(each) for each in stored["curve"]],
        supports=Support(supports[0], _point_from(supports[1])) if supports else None,
        is_stalled=stored.get("stalled", False),
    )


def _stored_basis(basis: Basis) -> StoredBasis:
    return StoredBasis(
        contract_digest=basis.contract_digest,
        model=basis.model,
        backend=basis.backend,
        assay=basis.assay_version,
        embeddings=basis.embeddings,
        max_error=basis.max_error,
        counted_paths=list(basis.counted_paths),
    )


def _basis_from(stored: StoredBasis) -> Basis:
    return Basis(
        contract_digest=stored["contract_digest"],
        model=stored["model"],
        backend=stored["backend"],
        assay_version=stored["assay"],
        embeddings=stored.get("embeddings", "none"),
        max_error=stored["max_error"],
        counted_paths=tuple(stored["counted_paths"]),
    )


def _stored_plan(plan: Plan) -> StoredPlan:
    return StoredPlan(
        max_error=plan.max_error,
        looks=[StoredLook(labels=look.labels, risk=look.risk) for look in plan.looks],
        steps=[_stored_step(each) for each in plan.steps],
        betting_risk=plan.betting_risk,
        risk_left=plan.risk_left,
        most_labels=plan.most_labels,
    )


def _plan_from(stored: StoredPlan, number: int) -> Plan:
    looks = tuple(Look(labels=look["labels"], risk=look["risk"]) for look in stored["looks"])
    if "thresholds" in stored:
        return _plan_of_looks(stored["max_error"], stored["thresholds"], looks, number)
    return Plan(
        max_error=stored["max_error"],
        steps=tuple(_step_from(each) for each in stored["steps"]),
        betting_risk=stored["betting_risk"],
        looks=looks,
        risk_left=stored["risk_left"],
        most_labels=stored["most_labels"],
    )


def _plan_of_looks(max_error: float, thresholds: list[float], looks: tuple[Look, ...], number: int) -> Plan:
    """Its tests start at the first threshold. The first n snapshots spent 3n / (3n + 1) of the risk."""
    steps: list[Step] = []
    for threshold in thresholds:
        untold = Point(threshold=threshold, labels=0, accepted=0, wrong=0)
        steps.append(Step(taught=untold, expected_wrong=0, share=0 if steps else 1))
    return Plan(
        max_error=max_error,
        steps=tuple(steps),
        betting_risk=0,
        looks=looks,
        risk_left=RISK / (3 * number + 1),
        most_labels=looks[-1].labels,
    )


def _stored_step(step: Step) -> StoredStep:
    return StoredStep(taught=_stored_point(step.taught), expected_wrong=step.expected_wrong, share=step.share)


def _step_from(stored: StoredStep) -> Step:
    taught = _point_from(stored["taught"])
    return Step(taught=taught, expected_wrong=stored["expected_wrong"], share=stored["share"])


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
