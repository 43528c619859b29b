"""When a name is due a new snapshot, and where the line falls between what teaches it and what tests it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row

from assay.findings import Status
from assay.learning.bound import Graded, spent_at
from assay.learning.confidence import MIN_LESSONS
from assay.store import labels, snapshots
from assay.store.columns import new_id
from assay.store.labels import FAIR, Way
from assay.workflow.learning.snapshots import Snapshot, Standing

ENOUGH_LESSONS = MIN_LESSONS * 4 // 5
"""Of the first `MIN_LESSONS` that were drawn, so that a few left in the queue hold nothing up."""
MOST_AT_HAND = 2000
_USUAL_LESSONS = 200
_CHOSEN_LESSONS = 100


@dataclass(frozen=True, kw_only=True)
class Split:
    boundary: str
    number: int = 1
    origin: str | None = None
    """None where it begins a series."""


def splits_due(connection: Connection, standing: Standing, contract_digest: str, eager: bool) -> list[Split]:
    """The lines that a new snapshot could take, best first. Empty if none is due."""
    if standing.max_error is None:
        newest = standing.fitted
        fresh = _reviewed_after(connection, standing, newest.frozen.boundary if newest else "")
        wanted = MIN_LESSONS if newest is None else 1 if eager else newest.frozen.taught
        return [Split(boundary=new_id())] if fresh >= wanted else []
    if newest := standing.fitted or standing.in_force:
        boundary = _successors_boundary(connection, standing, newest)
        number, origin = newest.frozen.number + 1, newest.frozen.origin
        return [Split(boundary=boundary, number=number, origin=origin)] if boundary else []
    boundaries = dict.fromkeys(_first_boundaries(connection, standing, contract_digest))
    return [Split(boundary=each) for each in boundaries]


def lesson_ids(
    connection: Connection, standing: Standing, boundary: str
) -> tuple[Sequence[str], Sequence[str]]:
    """The latest reviewed records up to the boundary: those that are like the traffic, and the others."""
    place = (standing.tenant, standing.name, boundary)
    usual = labels.latest_reviewed(connection, *place, [*FAIR, Way.EXAMPLE], _USUAL_LESSONS)
    room = _USUAL_LESSONS + _CHOSEN_LESSONS - len(usual)
    return usual, labels.latest_reviewed(connection, *place, [Way.CHOSEN], room)


def usable_trials(rows: Sequence[Row[Any]]) -> list[Row[Any]]:
    """All but those whose label can't tell, or was erased unread. Later ones take their places."""
    return [row for row in rows if (row.wrong is not None if row.is_read else row.status is not None)]


def graded(trials: Sequence[Row[Any]]) -> list[Graded | None]:
    return [Graded(row.confidence, row.wrong) if row.is_read else None for row in trials]


def unread(trials: Sequence[Row[Any]]) -> list[str]:
    """Those that have their label, and wait for the snapshot to read them."""
    return [row.extraction_id for row in trials if not row.is_read and row.status != Status.NEEDS_REVIEW]


def _successors_boundary(connection: Connection, standing: Standing, newest: Snapshot) -> str | None:
    if newest is standing.in_force:
        # A successor costs many labels to show, which is worth it once it has twice the examples.
        fresh = _reviewed_after(connection, standing, newest.row.shown_after)
        return new_id() if fresh >= newest.frozen.taught else None
    trials = usable_trials(snapshots.trials_of(connection, newest.id))
    used = newest.frozen.plan and spent_at(newest.frozen.plan, graded(trials))
    return trials[used - 1].extraction_id if used else None


def _first_boundaries(connection: Connection, standing: Standing, contract_digest: str) -> Iterator[str]:
    place = (standing.tenant, standing.name)
    withdrawn = snapshots.last_withdrawn(connection, *place)
    after = withdrawn.resume_after if withdrawn else ""
    if withdrawn:
        yield after
    # Enough examples that came before every fair label leave all of those to test.
    ends = labels.ids_after(connection, *place, after, FAIR, 1)
    given = labels.ids_after(connection, *place, after, [Way.EXAMPLE])
    if len(earlier := [id_ for id_ in given if not ends or id_ < ends[0]]) >= MIN_LESSONS:
        yield earlier[-1]
    # The labels of other versions may not be readable as this one.
    for digest in (None, contract_digest):
        imported = labels.ids_after(connection, *place, after, [Way.IMPORTED], contract_digest=digest)
        if len(imported) >= MIN_LESSONS:
            yield imported[max(MIN_LESSONS, len(imported) // 3, len(imported) - MOST_AT_HAND) - 1]
        drawn = labels.ids_after(connection, *place, after, FAIR, MIN_LESSONS, digest)
        if len(drawn) == MIN_LESSONS:
            yield drawn[-1]


def _reviewed_after(connection: Connection, standing: Standing, after: str) -> int:
    return labels.count_reviewed(connection, standing.tenant, standing.name, after=after)
