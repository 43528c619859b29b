"""The state of an error bound in a few sentences. Each says what was counted, and marks what is a guess."""

from collections.abc import Iterator
from itertools import islice

from assay.contracts.contract import Contract
from assay.contracts.prose import is_prose
from assay.learning.gate import counted_among
from assay.shares import exact_percent, percent
from assay.workflow.learning.bound.views import Bound, CurvePoint, SnapshotView
from assay.workflow.learning.snapshots import LearningState

_FIELDS_SEARCHED = 500


def detail_of(bound: Bound, state: LearningState, contract: Contract) -> str:
    if state.max_error is None:
        acceptance = acceptance_without_bound(state.min_confidence, state.audit_rate, bound.calibrated)
        return f"The policy sets no error bound. {acceptance}"
    if bound.shown:
        return " ".join(_in_force(bound, bound.shown, state))
    if unknown := [path for path in state.counted_paths if not contract.shape.at(path)]:
        return (
            f"{contract.reference} has no field {unknown[0]}, so no bound can be shown, and nothing is "
            "accepted without a review. Change the policy's counted_paths."
        )
    return " ".join([*_sought(bound), *_warnings(state, contract)])


def acceptance_without_bound(min_confidence: float | None, audit_rate: float | None, calibrated: bool) -> str:
    """What becomes of a record that passes the checks, under a policy with no `max_error`."""
    if audit_rate == 1:
        return "Every document is drawn for an audit, so only a rerun can be accepted without a review."
    sentence = "A record that passes the checks is accepted"
    if min_confidence:
        sentence += f" if its confidence is at least {exact_percent(min_confidence)}"
    else:
        sentence += " whatever its confidence"
    if audit_rate:
        sentence += f", unless it is among the {exact_percent(audit_rate)} drawn at random for an audit"
    if calibrated:
        sentence += ". One on which two readers disagree may still go to review"
    return f"{sentence}."


def _in_force(bound: Bound, point: CurvePoint, state: LearningState) -> Iterator[str]:
    measured, most = bound.measured, exact_percent(bound.max_error or 0)
    yield f"At 95% confidence, at most {most} of the records accepted without a review are wrong."
    estimate = percent(point.automation * (1 - bound.audit_rate))
    if measured.automation is None:
        yield f"Its test suggests that {estimate} of records will be accepted."
    else:
        accepted = round(measured.automation * measured.latest)
        yield (
            f"Of the latest {measured.latest:,} records it accepted {accepted:,} "
            f"({percent(measured.automation)}), where its test suggested {estimate}."
        )
    if reviewed := bound.audits.reviewed - bound.audits.overdue:
        yield f"Audits have found {bound.audits.wrong - bound.audits.overdue:,} of {reviewed:,} wrong."
    if bound.audits.overdue:
        yield f"Audits that are overdue count as wrong, and there are {bound.audits.overdue:,}."
    if measured.corrected or measured.reported:
        waiting = f", with {measured.reported:,} yet to be reviewed" if measured.reported else ""
        yield (
            f"Of all {measured.accepted:,} that it accepted, reports have shown {measured.corrected:,} "
            f"to be wrong{waiting}."
        )
    if state.is_stalled:
        yield "It accepts so little that every document is drawn for review, to test its successor sooner."


def _sought(bound: Bound) -> Iterator[str]:
    if withdrawal := bound.withdrawal:
        yield f"The last bound, of {exact_percent(withdrawal.max_error)}, was withdrawn. {withdrawal.reason}"
    sought = exact_percent(bound.max_error or 0)
    yield f"Nothing is accepted without a review until a bound of {sought} is shown."
    if bound.failed_test:
        yield f"The last test failed: {_findings(bound.failed_test)}"
        if not bound.failed_test.supports:
            yield "Those labels would support no bound of up to 50%."
        yield "Assay has learnt from those reviews, and started a new test."
    if bound.snapshot and bound.snapshot.labels:
        yield f"So far in this test, {_findings(bound.snapshot)}"
    needed = bound.reviews_needed
    if not needed:
        yield "The labels at hand have yet to be read, by `assay serve` or `assay calibrate`."
    elif bound.on_course:
        yield f"At the rate of errors so far, it takes roughly {needed:,} more reviews, oldest first."
    elif bound.snapshot:
        yield (
            "At the rate of errors so far, it won't be shown. Assay may do better once it has learnt from "
            f"more reviews, and that takes at least {needed:,}. Or raise max_error, or count fewer paths."
        )
    else:
        yield f"That takes at least {needed:,} more reviews, oldest first."


def _findings(tested: SnapshotView) -> str:
    if not tested.curve:
        return f"none of {tested.labels:,} reviewed records passed the checks."
    passed = tested.curve[-1]
    counts = f"{passed.wrong:,} of the {passed.accepted:,} records that passed the checks were wrong."
    if supports := tested.supports:
        return (
            f"{counts} Those labels would support a bound of about {exact_percent(supports.max_error)}, "
            f"accepting {percent(supports.shown.automation)} of records."
        )
    return counts


def _warnings(state: LearningState, contract: Contract) -> list[str]:
    prose = (path for path, shape in islice(contract.shape.outline(), _FIELDS_SEARCHED) if is_prose(shape))
    return [
        f"{path} is free text, and any other wording counts as wrong. Leave it out of counted_paths."
        for path in counted_among(prose, state.counted_paths)[:1]
    ]
