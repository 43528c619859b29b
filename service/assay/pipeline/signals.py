"""What is known of how each value was read. The gate turns that into confidence."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay import pointers
from assay.checks.verdict import Verdict
from assay.contracts.outline import may_lack
from assay.contracts.prose import is_prose
from assay.draft import BY_MODEL, Draft, Proposal, Source, support_for
from assay.evidence import respells
from assay.evidence.placement import CLEAR_FIT, Placement
from assay.findings import Code
from assay.jsonvalues import Json
from assay.learning.precedents import is_alike, is_near_miss, precedent_for
from assay.learning.signals import Signals
from assay.pipeline.choices import rankings_of, with_ranking
from assay.readers.base import Reading, proposals_by_path
from assay.readers.model.miscopies import is_phrase
from assay.task import Task

_NO_FAULTS = (Code.CONFLICT, Code.UNCONFIRMED_REPAIR)
"""These say how a value was read, which has its own signals, and not that anything is wrong with it."""
_NO_PLACE = Placement()
_TOSS_UP = 0.5
"""For a value from a server that hides the model's doubt. Something else must speak for it, or it is held."""


class _TokenSignals(NamedTuple):
    """Those of `Signals` that the model's probabilities give, and what tempers them for a choice or prose."""

    logprob: float | None = None
    is_prose: bool = False
    choice_logprob: float | None = None
    choices: int = 0


def signals_of(
    task: Task, readings: Sequence[Reading], verdict: Verdict, *, lacks_logprobs: bool = False
) -> dict[str, Signals]:
    """By path, for each value that the caller didn't give."""
    *others, last = readings
    rankings = rankings_of(others)
    by_others = {}
    for path, proposals in proposals_by_path(others).items():
        # What the model wrote for another reader is no second opinion, and a ranking has signals of its own.
        if proposals[0].source not in BY_MODEL and path not in rankings:
            by_others[path] = proposals
    taught = [path for path, ranking in rankings.items() if ranking.is_taught]
    by_model = Draft(is_partial=last.unread is not None).taking(last.likeliest)
    faulted = {path for each in verdict.findings if each.code not in _NO_FAULTS for path in each.paths}
    ruled = _tied_by_rules(verdict)
    signals = {}
    for path, value, source in _answers(task, verdict, [*by_others, *taught]):
        second = by_others.get(path, ())
        first = by_model.chosen.get(path)
        written = by_model.value_at(path)
        was_asked = by_model.has_reached(path) and by_model.source_of(path) in BY_MODEL
        reviewed = task.reviewed if path in task.outline.values else ()
        placement = verdict.draft.placements.get(path, _NO_PLACE)
        is_unweighed = lacks_logprobs and source in BY_MODEL and (first is None or first.logprob is None)
        if is_unweighed:
            first = Proposal(path, value, source, _TOSS_UP, logprob=math.log(_TOSS_UP))
        tokens = _token_signals(task, first) if first and source in BY_MODEL else _TokenSignals()
        signals[path] = Signals(
            **tokens._asdict(),
            is_unweighed=is_unweighed,
            fit=placement.fit,
            is_confirmed=placement.is_confirmed or (path in ruled and not placement.rivals),
            has_rivals=bool(placement.rivals),
            is_bare_phrase=placement.fit <= CLEAR_FIT and is_phrase(value),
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
        if ranking := rankings.get(path):
            signals[path] = with_ranking(signals[path], ranking, verdict.draft, path, was_asked=was_asked)
    return signals


def _tied_by_rules(verdict: Verdict) -> set[str]:
    """The printed values that a rule ties to one another, which confirms them as a sum on the page does."""
    tied = set[str]()
    for operands in () if verdict.findings else verdict.draft.rule_results.passed.values():
        printed = {path for path in operands if path in verdict.draft.evidence}
        if len(printed) > 1:
            tied |= printed
    return tied


def _token_signals(task: Task, written: Proposal) -> _TokenSignals:
    if written.logprob is None or (shape := task.contract.shape.at(written.path)) is None:
        return _TokenSignals(written.logprob)
    if not shape.is_choice and written.value != []:  # To leave a list empty is a choice too.
        return _TokenSignals(written.logprob, is_prose=isinstance(written.value, str) and is_prose(shape))
    of_choice = math.log(written.chance) if written.chance else -math.inf
    return _TokenSignals(written.logprob, choice_logprob=of_choice, choices=len(shape.choices))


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
