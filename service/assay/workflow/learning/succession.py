"""When a name is due a new snapshot, and how its labels are split into those that train it and that test it.

The split is a point in the order of submission. All before it is training data, and only what comes after
may test the snapshot.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from assay.findings import Status
from assay.learning.bound import Graded
from assay.learning.bound.plan import RISK
from assay.learning.bound.prospects import spent_at
from assay.learning.confidence import MIN_LESSONS
from assay.store import labels, snapshots
from assay.store.columns import new_id
from assay.store.labels import FAIR, Way
from assay.store.rows import SnapshotRow, TrialRow
from assay.workflow.learning.snapshots import LearningState

ENOUGH_LESSONS = MIN_LESSONS * 4 // 5
"""Of the first `MIN_LESSONS` that were drawn, so that a few left in the queue hold nothing up."""
MOST_AT_HAND = 2000
"""No more imported labels than this are kept for a look. Each costs a model call."""
_TYPICAL_LESSONS = 200
_ALL_LESSONS = 300


@dataclass(frozen=True, kw_only=True)
class Split:
    last_id: str
    """The last extraction to train on. A `new_id()` takes in all that there are."""
    risk: float = RISK
    """What its series has left."""
    series_start: str | None = None
    """None where it begins a series."""


def splits_due(
    connection: Connection, state: LearningState, contract_digest: str, eager: bool
) -> list[Split]:
    """The splits that a new snapshot could have, best first. Empty if none is due.

    With `eager`, a scorer that has no bound to keep is retrained as soon as there is one new review.
    """
    if state.max_error is None:
        return [Split(last_id=new_id())] if _is_due_retraining(connection, state, eager) else []
    newest = state.fitted or state.in_force
    if newest is None:
        candidates = dict.fromkeys(_first_split_points(connection, state, contract_digest))
        return [Split(last_id=each) for each in candidates]
    earlier = newest.snapshot
    if earlier.plan and (last_id := _successors_split_point(connection, state, newest)):
        return [Split(last_id=last_id, risk=earlier.plan.risk_left, series_start=earlier.series_start)]
    return []


def lesson_ids(
    connection: Connection, state: LearningState, last_id: str
) -> tuple[Sequence[str], Sequence[str]]:
    """The latest reviewed records to train on: those that are typical of the traffic, and those singled out.

    The second kind are mostly doubtful ones, and so show what a mistake looks like.
    """
    place = (state.tenant, state.name, last_id)
    typical = labels.latest_reviewed(connection, *place, [*FAIR, Way.EXAMPLE], _TYPICAL_LESSONS)
    return typical, labels.latest_reviewed(connection, *place, [Way.CHOSEN], _ALL_LESSONS - len(typical))


def usable_trials(trials: Sequence[TrialRow]) -> list[TrialRow]:
    """All but those whose label can't tell, or was erased unread. Later ones take their places."""
    usable = []
    for trial in trials:
        cannot_tell = trial.is_read and trial.wrong is None
        was_erased_unread = not trial.is_read and trial.status is None
        if not (cannot_tell or was_erased_unread):
            usable.append(trial)
    return usable


def graded(usable: Sequence[TrialRow]) -> list[Graded | None]:
    """None for each that has yet to be read."""
    return [Graded(trial.confidence, bool(trial.wrong)) if trial.is_read else None for trial in usable]


def unread(trials: Sequence[TrialRow]) -> list[str]:
    """Those that have their label, and wait for the snapshot to read them."""
    return [each.extraction_id for each in trials if not each.is_read and each.status != Status.NEEDS_REVIEW]


def _is_due_retraining(connection: Connection, state: LearningState, eager: bool) -> bool:
    """With no bound there is nothing to test, so the scorer is retrained whenever its reviews double."""
    if state.fitted is None:
        return _reviewed_after(connection, state, "") >= MIN_LESSONS
    snapshot = state.fitted.snapshot
    return _reviewed_after(connection, state, snapshot.cutoff.last_id) >= (1 if eager else snapshot.reviewed)


def _successors_split_point(connection: Connection, state: LearningState, newest: SnapshotRow) -> str | None:
    """None if it is too soon for a successor."""
    if newest is state.in_force:
        # A successor costs many labels to show, which is worth it once it has twice the examples.
        fresh = _reviewed_after(connection, state, newest.shown_after or "")
        return new_id() if fresh >= newest.snapshot.reviewed else None
    # If a snapshot's test is hopeless, the labels that tested it train the next one.
    plan = newest.snapshot.plan
    trials = usable_trials(snapshots.trials_of(connection, newest.id))
    used = spent_at(plan, graded(trials)) if plan else None
    return trials[used - 1].extraction_id if used else None


def _first_split_points(connection: Connection, state: LearningState, contract_digest: str) -> Iterator[str]:
    """Where the training data of a series' first snapshot could end, best first."""
    place = (state.tenant, state.name)
    after = ""
    if withdrawn := snapshots.last_withdrawn(connection, *place):
        after = withdrawn.resume_after
        yield after
    # Enough examples that came before every fair label leave all of those to test.
    first_fair = labels.ids_after(connection, *place, after, FAIR, 1)
    examples = labels.ids_after(connection, *place, after, [Way.EXAMPLE])
    earlier = [id_ for id_ in examples if not first_fair or id_ < first_fair[0]]
    if len(earlier) >= MIN_LESSONS:
        yield earlier[-1]
    # Labels of any version are tried first. Those of other versions may not be readable as this one.
    for digest in (None, contract_digest):
        imported = labels.ids_after(connection, *place, after, [Way.IMPORTED], contract_digest=digest)
        if len(imported) >= MIN_LESSONS:
            # A third train, and the rest test: 900 split into 300 and 600, and 6,000 into 4,000 and 2,000.
            to_train = max(MIN_LESSONS, len(imported) // 3, len(imported) - MOST_AT_HAND)
            yield imported[to_train - 1]
        drawn = labels.ids_after(connection, *place, after, FAIR, MIN_LESSONS, digest, for_reviewers=True)
        if len(drawn) == MIN_LESSONS:
            yield drawn[-1]


def _reviewed_after(connection: Connection, state: LearningState, after: str) -> int:
    return labels.count_reviewed(connection, state.tenant, state.name, after=after)
