"""The labels that test a snapshot: enrolling them, and acting on what they show."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from assay.learning.bound import Graded, Labels, Plan, Point, curve
from assay.learning.bound.prospects import reviews_needed, supported
from assay.learning.bound.showing import shown
from assay.learning.snapshot import Progress
from assay.store import fates, labels, snapshots
from assay.store.labels import FAIR
from assay.store.off_loop import off_loop_if
from assay.store.rows import SnapshotRow
from assay.store.snapshots import State
from assay.telemetry.logs import fields
from assay.workflow.learning import succession
from assay.workflow.learning.oversight import bound_to_resume, passing_share
from assay.workflow.learning.snapshots import LearningState, start_afresh

_POINTS_PLOTTED = 50
_NEXT_TO_NOTHING = 0.05
"""A bound that accepts a smaller share saves so few reviews that testing its successor comes first."""

log = logging.getLogger(__name__)


def enrol(connection: Connection, state: LearningState, row: SnapshotRow, plan: Plan) -> Sequence[str]:
    """Take the next fair labels, as many as the plan has room for. Gives those that can now be read."""
    trials = snapshots.trials_of(connection, row.id)
    room = plan.most_labels - len(succession.usable_trials(trials))
    after = trials[-1].extraction_id if trials else row.snapshot.cutoff.last_id
    if fresh := labels.ids_after(connection, state.tenant, state.name, after, FAIR, max(room, 0)):
        snapshots.enrol(connection, row.id, fresh)
        trials = snapshots.trials_of(connection, row.id)
    return succession.unread(succession.usable_trials(trials))


def conclude(connection: Connection, state: LearningState, row: SnapshotRow, plan: Plan) -> None:
    """Store what the trials show. If that accepts as much as the bound in force does, it takes over."""
    trials = succession.usable_trials(snapshots.trials_of(connection, row.id))
    graded = succession.graded(trials)
    progress = off_loop_if(bool(graded), _progress, plan, graded)
    if state.in_force is None or state.in_force.id != row.id:
        snapshots.set_progress(connection, row.id, progress)
        if progress.shown and progress.shown.automation >= _automation(connection, state):
            _put_in_force(connection, state, row)
    elif progress.shown:
        share = passing_share(connection, state.in_force)
        is_stalled = share is not None and share < _NEXT_TO_NOTHING
        snapshots.set_progress(connection, row.id, replace(progress, is_stalled=is_stalled))
    # A label that was reviewed anew counts as wrong only until it has been read again.
    elif not succession.unread(trials):
        start_afresh(connection, state, _why_no_longer_shown(plan, state.in_force.threshold or 0, graded))


def _progress(plan: Plan, graded: Labels) -> Progress:
    point, reviewed = shown(plan, graded), [each for each in graded if each]
    support = None if point else supported(plan, graded)
    return Progress(
        reviewed=len(reviewed),
        reviews_needed=reviews_needed(plan, graded, point),
        shown=point,
        curve=curve(_thresholds_to_plot(reviewed, point), reviewed),
        supports=support if support and support.max_error > plan.max_error else None,
    )


def _thresholds_to_plot(reviewed: Sequence[Graded], point: Point | None) -> list[float]:
    """From strict to lax: confidences at even steps through the labels, the lowest, and the one shown."""
    scores = sorted((each.confidence for each in reviewed if each.confidence is not None), reverse=True)
    stride = max(1, math.ceil(len(scores) / _POINTS_PLOTTED))
    thresholds = {*scores[::stride], *scores[-1:]}
    if point:
        thresholds.add(point.threshold)
    return sorted(thresholds, reverse=True)


def _automation(connection: Connection, state: LearningState) -> float:
    """The share of documents that the bound in force accepts now, which falls as its examples age."""
    if state.in_force is None:
        return 0
    if (share := passing_share(connection, state.in_force)) is not None:
        return share
    point = state.in_force.progress.shown
    return point.automation if point else 0


def _put_in_force(connection: Connection, state: LearningState, row: SnapshotRow) -> None:
    if state.in_force:
        snapshots.end(connection, state.in_force.id, State.SUCCEEDED)
    if earlier := state.in_force or bound_to_resume(connection, state):
        fates.hand_over(connection, earlier.id, row.id)
    else:
        fates.forget(connection, state.tenant, state.name)
    snapshots.put_in_force(connection, row.id)
    told = fields(event="bound_shown", tenant=state.tenant, name=state.name)
    log.info("The error bound of %s is shown.", state.name, extra=told)


def _why_no_longer_shown(plan: Plan, threshold: float, graded: Labels) -> str:
    [point] = curve([threshold], [each for each in graded if each])
    counts = f"{point.wrong:,} of the {point.accepted:,} labels that it would accept are now wrong"
    if point.error > plan.max_error:
        return f"Its own test contradicted it: {counts}."
    return f"Labels that had shown it were corrected: {counts}, which is too many to show it."
