"""One draft from all the readings: for each path, which reader's value stands.

The last reading, the model's, is the starting point. For each path, the surest of the other readers may
contest it. Its value takes the place of the model's if it is the likelier of the two (`_prevails`), and
breaks no check that the model's passed (`_with_harmless`). The disagreement is then a `conflict` for a person
to settle, unless calibrated confidence can weigh it (`_may_overrule`). A list that was read from a table is
weighed as a whole (`lists.py`), and the classifier's choice by a rule of its own (`choices.py`).
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from assay import jsonvalues, pointers
from assay.checks.run import check
from assay.checks.verdict import Verdict
from assay.contracts.shapes import Shape
from assay.draft import BY_MODEL, Draft, Proposal, Source, support_for, vouch_for
from assay.evidence import respells
from assay.findings import Code, Finding, Status, status_of
from assay.jsonvalues import Json, same
from assay.learning.precedents import precedent_for
from assay.pipeline.choices import classifier_prevails, rankings_of
from assay.pipeline.lists import with_better_list
from assay.readers.base import Reading, proposals_by_path
from assay.readers.choices import is_printed
from assay.task import Task

_LEAST_CHANCE = 0.2
"""A reader that is less sure than this doesn't contest a value, however doubtful that is."""
_LEAST_SUPPORT = 0.02
"""A reader knows only the documents that it has seen, so it never quite rules a value out."""
_UNCONFIRMED_CHANCE = 0.6
"""What is left for a repaired value that nothing confirms. It is printed, and that is all we know."""


def choose(task: Task, readings: Sequence[Reading]) -> Draft:
    *others, last = readings
    draft = Draft(rivals=proposals_by_path(others), is_partial=last.unread is not None)
    draft = draft.taking(last.likeliest).doubting(last.findings)
    if status_of(last.findings) is Status.FAILED:
        return draft
    lists = {path: reading for reading in others for path in reading.lists if path in reading.by_path}
    for path, reading in lists.items():
        draft = with_better_list(task, draft, reading, path)
    draft = _contested(task, draft, others, lists.keys())
    for reading in others:
        draft = draft.doubting(each for each in reading.findings if _still_applies(each, reading, draft))
    return draft.doubting(_unread_fields(draft, last.unread or ()))


def _contested(task: Task, draft: Draft, others: Sequence[Reading], decided: Collection[str]) -> Draft:
    """The draft with the other readers' values that prevail, and a `conflict` for each disagreement."""
    challengers = []
    for path, (surest, *_) in draft.rivals.items():
        if any(pointers.within(path, each) for each in decided):
            continue
        if not same(surest.value, draft.value_at(path)) and _has_room_for(path, draft, task.contract.shape):
            challengers.append(surest)
    if not challengers:
        return draft
    verdict = check(task, draft)
    rankings = rankings_of(others)
    winners = []
    for each in challengers:
        if ranking := rankings.get(each.path):
            chance = _chance_after_checks(verdict, each.path)
            prevails = classifier_prevails(task, draft, each.path, ranking, chance)
        else:
            prevails = _prevails(draft.rivals[each.path], verdict)
        if prevails:
            winners.append(each)
    if not winners:
        return draft
    new = _with_harmless(task, draft, winners)
    conflicts = []
    for winner in winners:
        old = draft.value_at(winner.path)
        if ranking := rankings.get(winner.path):
            is_left_to_confidence = ranking.is_taught and _may_overrule(task, [winner], old, new)
        else:
            rivals = draft.rivals[winner.path]
            is_left_to_confidence = respells(winner.value, old) or _may_overrule(task, rivals, old, new)
        if not is_left_to_confidence:
            basis = next(each.basis for each in others if winner in each.proposals)
            conflicts.append(_conflict(winner, old, basis))
    return new.doubting(conflicts)


def _has_room_for(path: str, draft: Draft, shape: Shape) -> bool:
    """A cell can't go into an item that the draft lacks. A reader that knows more items proposes the list."""
    for parent, step in zip(pointers.ancestors(path), reversed(pointers.split(path)), strict=True):
        if step.isdecimal() and (field := shape.at(parent)) and field.lists:
            items = draft.value_at(parent)
            if not isinstance(items, list) or int(step) >= len(items):
                return False
    return True


def _still_applies(finding: Finding, reading: Reading, draft: Draft) -> bool:
    sources = {each.source for each in reading.proposals} - set(BY_MODEL)
    return not finding.paths or any(draft.source_of(path) in sources for path in finding.paths)


def _prevails(proposals: Sequence[Proposal], verdict: Verdict) -> bool:
    """Whether the best of the other readers' proposals for a path is likelier than the draft's value.

    Each of the two values scores the product of what both readers give it. The model only tells its chance
    for its own value, so we suppose that half of the rest would go to the other one.

    Say that the model gives 120 a chance of 0.6, and the layout reader gives 118 0.9 and 120 0.05. Then 118
    scores 0.9 × (1 − 0.6) / 2 = 0.18, and 120 scores 0.05 × 0.6 = 0.03, so 118 prevails.
    """
    best = proposals[0]
    value = verdict.draft.value_at(best.path)
    if best.chance < _LEAST_CHANCE:
        return False
    if respells(best.value, value):  # They differ only in spelling, which the reader has from reviewers.
        return best.chance >= 0.5
    chance = _chance_after_checks(verdict, best.path)
    return best.chance * (1 - chance) / 2 > max(support_for(value, proposals), _LEAST_SUPPORT) * chance


def _chance_after_checks(verdict: Verdict, path: str) -> float:
    """The chance that its reader gave the draft's value, unless a check has since found fault with it."""
    if not verdict.draft.has_reached(path):
        return 0
    path = _leaf_on(verdict.record, path)
    # A rule names all that it reads, and only one of those values may be wrong.
    faults = [each for each in verdict.findings if any(pointers.within(at, path) for at in each.paths)]
    codes = {each.code for each in faults if not each.rule}
    if codes:
        return _UNCONFIRMED_CHANCE if codes == {Code.UNCONFIRMED_REPAIR} else 0
    # The tokens of an empty object say little about each key that it leaves out, so that gets the record's.
    proposal = verdict.draft.chosen.get(path) or verdict.draft.chosen.get("")
    return proposal.chance if proposal else 0


def _with_harmless(task: Task, draft: Draft, winners: Sequence[Proposal]) -> Draft:
    """The draft with the winners in it, less any that would fail a check which the old value passes."""
    before, after = _findings_of_checks(task, draft), _findings_of_checks(task, _with(task, draft, winners))
    harmless = []
    for winner in winners:
        leaf = _leaf_on(draft.record, winner.path)
        if _is_faulted(leaf, before) or not _is_faulted(leaf, after):
            harmless.append(winner)
    new = _with(task, draft, harmless)
    # A rule's `paths` needn't name all that it reads, so any of the values may have broken it.
    breaks_a_rule = _broken_rules(_findings_of_checks(task, new)) - _broken_rules(before)
    return draft if breaks_a_rule and draft.record is not None else new


def _with(task: Task, draft: Draft, winners: Sequence[Proposal]) -> Draft:
    taken, rivals = [], dict(draft.rivals)
    for winner in winners:
        old = draft.proposal_for(winner.path)
        old = old and replace(old, path=winner.path, value=draft.value_at(winner.path))
        # In another spelling, it was read by the same reader as before. Two choices are never one.
        if old and respells(old.value, winner.value) and winner.source is not Source.CLASSIFIER:
            taken.append(replace(old, value=winner.value))
        else:
            taken.append(winner)
            rivals[winner.path] = [*rivals[winner.path], *([old] if old else [])]
    return replace(draft, rivals=rivals).taking(taken).without_unstated(task.contract.shape)


def _may_overrule(task: Task, proposals: Sequence[Proposal], old: Json, new: Draft) -> bool:
    """Whether a disagreement can go without a person, because calibrated confidence will weigh it."""
    best = proposals[0]
    shape = task.contract.shape.at(best.path)
    for value in (old, best.value):
        if value is None or (shape and shape.is_default(value)):
            return False  # Whether a value is there at all is what these readers know least.
    if not task.gate.is_calibrated:
        return False
    ours, theirs = (precedent_for(value, best.path, task.reviewed) for value in (best.value, old))
    if theirs and not ours and is_printed(task, old):
        return False  # Reviewers chose the model's value before, and it is here again.
    return vouch_for(new.value_at(best.path), proposals) or _is_confirmed_by_place(task, new, best.path)


def _is_confirmed_by_place(task: Task, draft: Draft, path: str) -> bool:
    placement = check(task, draft).draft.placements.get(path)
    return placement is not None and placement.is_confirmed


def _conflict(winner: Proposal, old: Json, basis: str) -> Finding:
    ours = "no value" if old is None else jsonvalues.dumps(old)[:120]
    message = f"The model read {ours}. Going by {basis}, it is {jsonvalues.dumps(winner.value)[:120]}."
    return Finding(code=Code.CONFLICT, message=message, paths=(winner.path,))


def _unread_fields(draft: Draft, unread: Sequence[str]) -> Iterator[Finding]:
    """Each field that no reader filled in gets its own finding, which stands until someone does."""
    marked = {path for each in draft.doubts if each.code is Code.INCOMPLETE for path in each.paths}
    for path in unread:
        if draft.record is not None and not draft.has_reached(path) and path not in marked:
            yield Finding(
                code=Code.INCOMPLETE, message="No reply got to the end of this field.", paths=(path,)
            )


def _findings_of_checks(task: Task, draft: Draft) -> Sequence[Finding]:
    return check(task, replace(draft, doubts=())).findings


def _is_faulted(path: str, findings: Sequence[Finding]) -> bool:
    return any(pointers.overlap(path, at) for each in findings for at in each.paths)


def _broken_rules(findings: Sequence[Finding]) -> set[str]:
    return {each.rule for each in findings if each.rule}


def _leaf_on(record: Json, path: str) -> str:
    """The path, or the null above it that stands in place of an object."""
    parent = path.rpartition("/")[0]
    return _leaf_on(record, parent) if parent and not isinstance(pointers.get(record, parent), dict) else path
