"""What is known of a bound in force, from audits and from reports, and withdrawing it for that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from assay.evaluation.grading import Truth
from assay.findings import Code, Status
from assay.jsonvalues import JsonObject
from assay.learning.bound.contradiction import CORRECTION_ODDS, bad_stretch, is_past_the_bound
from assay.shares import exact_percent
from assay.store import fates, snapshots
from assay.store.fates import WAS_ACCEPTED, Fate
from assay.store.formats.results import StoredResult
from assay.store.rows import ExtractionRow, SnapshotRow, WithdrawalRow
from assay.workflow.learning.snapshots import LearningState, learning_state_of, start_afresh

OVERDUE_DAYS = 14
"""An audit that waits this long counts as wrong, or putting off the hard ones would keep a bound alive."""
LATEST = 200
"""What a bound accepts now is measured on this many records."""
_WATCHED = 5000
"""So many of the latest audits, and of the latest accepted records, are searched for a bad stretch."""


@dataclass(frozen=True)
class AuditResults:
    found_wrong: Sequence[bool]
    """Of each that was reviewed, oldest first."""
    counted_wrong: Sequence[bool]
    """The same, with each overdue one as wrong."""
    waiting: int
    """Those that are not yet overdue."""

    @property
    def overdue(self) -> int:
        return len(self.counted_wrong) - len(self.found_wrong)


def audit_results(connection: Connection, snapshot_id: str) -> AuditResults:
    """Of the latest. One that was erased before anyone reviewed it says nothing."""
    audits = snapshots.audits_of(connection, snapshot_id, _WATCHED, OVERDUE_DAYS * 86_400.0)
    counted = [True if each.is_waiting and each.is_old else each.wrong for each in audits]
    return AuditResults(
        found_wrong=[each.wrong for each in audits if each.wrong is not None],
        counted_wrong=[each for each in counted if each is not None],
        waiting=sum(bool(each.is_waiting) and not each.is_old for each in audits),
    )


def note_outcome(
    connection: Connection, snapshot_id: str, id_: str, status: Status, result: StoredResult
) -> None:
    """In the transaction that stores the outcome of a document that was read under this snapshot's bound."""
    fate = Fate.ACCEPTED if status is Status.ACCEPTED else Fate.HELD
    if any(finding["code"] == Code.AUDIT for finding in result["findings"]):
        fate = Fate.AUDITED
        snapshots.add_audit(connection, snapshot_id, id_)
    fates.add(connection, snapshot_id, id_, fate)


def note_report(connection: Connection, id_: str) -> None:
    fates.change(connection, id_, Fate.ACCEPTED, Fate.REPORTED)


def note_duplicate(connection: Connection, id_: str) -> None:
    """A record that was reported, and then rejected as a duplicate, was not found wrong."""
    fates.change(connection, id_, Fate.REPORTED, Fate.ACCEPTED)


def note_review(
    connection: Connection, row: ExtractionRow, shown: JsonObject | None, accepted: JsonObject | None
) -> None:
    """In the transaction of the review, so that a bound which it refutes is withdrawn at once."""

    def is_wrong(bound: SnapshotRow) -> bool:
        basis = bound.snapshot.basis
        # A record of an earlier version may know the counted fields by other names.
        counted_paths = basis.counted_paths if basis.contract_digest == row.contract_digest else ()
        return Truth(accepted).refutes(shown, counted_paths)

    place = row.tenant, row.contract_name
    if bound := snapshots.audited_by(connection, row.id):
        snapshots.grade_audit(connection, row.id, is_wrong(bound))
        check_audits(connection, learning_state_of(connection, *place))
    elif bound := snapshots.reported_under(connection, row.id):
        fates.change(connection, row.id, Fate.REPORTED, Fate.CORRECTED if is_wrong(bound) else Fate.ACCEPTED)
        state = learning_state_of(connection, *place)
        _withdraw_for(_by_corrections, connection, state)
        check_reused_labels(connection, state)


def check_audits(connection: Connection, state: LearningState) -> bool:
    """Withdraw the bound if audits contradict it, and say whether they did."""
    return _withdraw_for(_by_audits, connection, state)


def bound_to_resume(connection: Connection, state: LearningState) -> WithdrawalRow | None:
    """The last bound, if it ended only for a change of circumstances, so that its labels may be reused."""
    if state.in_force:
        return None
    last = snapshots.last_withdrawn(connection, state.tenant, state.name, was_shown=True)
    return last if last and last.resume_after < (last.shown_after or "") else None


def check_reused_labels(connection: Connection, state: LearningState) -> bool:
    """Bar the last bound's labels if reports put its error above today's `max_error`, and say if they did."""
    last = bound_to_resume(connection, state)
    if last and state.max_error and (objection := _by_corrections(connection, last.id, state.max_error)):
        reason = f"{last.reason} The next takes new labels. {objection}"
        snapshots.bar_labels(connection, state.tenant, state.name, last.id, reason)
        start_afresh(connection, state, reason)
        return True
    return False


def passing_share(connection: Connection, row: SnapshotRow) -> float | None:
    """The share of the latest records that this snapshot accepted, or would have. None with too few."""
    latest = fates.latest(connection, row.id, LATEST, after=row.shown_after or "")
    return 1 - latest.count(Fate.HELD) / LATEST if len(latest) == LATEST else None


def _withdraw_for(
    objection: Callable[[Connection, str, float], str | None], connection: Connection, state: LearningState
) -> bool:
    if not (state.in_force and (plan := state.in_force.snapshot.plan)):
        return False
    if reason := objection(connection, state.in_force.id, plan.max_error):
        start_afresh(connection, state, reason)
    return reason is not None


def _by_audits(connection: Connection, snapshot_id: str, max_error: float) -> str | None:
    audits = audit_results(connection, snapshot_id)
    if stretch := bad_stretch(max_error, audits.found_wrong):
        return f"Audits contradicted it: {stretch.wrong:,} of {stretch.length:,} in a row were wrong."
    if bad_stretch(max_error, audits.counted_wrong):
        return (
            f"Audits were left unreviewed: {audits.overdue:,} waited over {OVERDUE_DAYS} days, and so count "
            f"as wrong. Of {len(audits.found_wrong):,} reviewed, {sum(audits.found_wrong):,} were wrong."
        )
    return None


def _by_corrections(connection: Connection, snapshot_id: str, max_error: float) -> str | None:
    counts = fates.counts(connection, snapshot_id)
    corrected, accepted = counts[Fate.CORRECTED], counts.total()
    verdict = f"Reports put its error above {exact_percent(max_error)}"
    if is_past_the_bound(max_error, corrected, accepted):
        return f"{verdict}: {corrected:,} of the {accepted:,} records that it accepted had been found wrong."
    latest = fates.latest(connection, snapshot_id, _WATCHED, among=WAS_ACCEPTED)
    if stretch := bad_stretch(max_error, (each == Fate.CORRECTED for each in latest), CORRECTION_ODDS):
        return f"{verdict}: {stretch.wrong:,} of {stretch.length:,} accepted in a row were wrong."
    return None
