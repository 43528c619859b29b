"""What is known of how each value was read. The gate turns that into confidence."""

from collections.abc import Iterator, Sequence

from assay import pointers
from assay.checks.verdict import Verdict
from assay.contracts.outline import may_lack
from assay.draft import BY_MODEL, Draft, Proposal, Source, support_for
from assay.evidence import respells
from assay.findings import Code
from assay.jsonvalues import Json
from assay.learning.precedents import is_alike, is_near_miss, precedent_for
from assay.learning.signals import Signals
from assay.readers.base import Reading, proposals_by_path
from assay.task import Task


def signals_of(task: Task, readings: Sequence[Reading], verdict: Verdict) -> dict[str, Signals]:
    """By path, for each value that the caller didn't give."""
    *others, last = readings
    by_others = proposals_by_path(others)
    by_model = Draft(is_partial=last.unread is not None).taking(last.likeliest)
    faulted = {path for each in verdict.findings if each.code is not Code.CONFLICT for path in each.paths}
    signals = {}
    for path, value, source in _answers(task, verdict, list(by_others)):
        second = by_others.get(path, ())
        first = by_model.chosen.get(path)
        written = by_model.value_at(path)
        was_asked = by_model.has_reached(path) and by_model.source_of(path) in BY_MODEL
        reviewed = task.reviewed if path in task.outline.values else ()
        signals[path] = Signals(
            logprob=first.logprob if first and source in BY_MODEL else None,
            agreement=respells(second[0].value, written) if second and was_asked else None,
            layout_support=support_for(value, second),
            layout_doubt=_best_other_chance(value, second),
            similarity=task.reviewed[0].similarity if task.reviewed else 0,
            precedent=precedent_for(value, path, reviewed),
            is_near_miss=is_near_miss(value, path, reviewed),
            is_respelled=was_asked and not is_alike(written, value) and respells(written, value),
            is_null=value is None,
            has_evidence=path in verdict.draft.evidence,
            is_repaired=source is Source.REPAIR,
            has_finding=path in faulted,
        )
    return signals


def _answers(task: Task, verdict: Verdict, proposed: Sequence[str]) -> Iterator[tuple[str, Json, str]]:
    """Each value with its source. To leave out a field is an answer too, and may be wrong."""
    if verdict.record is None:
        return
    for path, value in pointers.leaves(verdict.record):
        if path in verdict.fields and (source := verdict.fields[path].source) is not Source.INPUT:
            yield path, value, source
    for path in proposed:
        is_absent = path not in verdict.fields and verdict.draft.value_at(path) is None
        if is_absent and may_lack(task.contract.shape, path):
            yield path, None, Source.MODEL


def _best_other_chance(value: Json, proposals: Sequence[Proposal]) -> float:
    for proposal in proposals:
        if not respells(proposal.value, value):
            return min(1, proposal.chance)
    return 0
