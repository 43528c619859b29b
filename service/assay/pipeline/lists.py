"""Which of two readings of a whole list stands: the model's, or that of a reader which knows the page."""

from collections.abc import Iterator
from dataclasses import replace

from assay import jsonvalues, pointers
from assay.checks.run import check
from assay.checks.verdict import Verdict
from assay.draft import BY_MODEL, Draft, Proposal
from assay.evidence import respells
from assay.findings import Code, Finding
from assay.jsonvalues import Json
from assay.readers.base import Reading
from assay.task import Task


def with_better_list(task: Task, draft: Draft, reading: Reading, path: str) -> Draft:
    """The checks decide. A list that they find more fault with is no evidence against the other.

    If they can't tell the two apart, the surer reader's stands, and the disagreement is a `conflict`.
    """
    rival, written = reading.by_path[path][0], draft.value_at(path)
    is_alike = _are_alike(rival.value, written)
    if is_alike and not (reading.lists[path].is_doubted_anyway and draft.source_of(path) in BY_MODEL):
        return draft
    own = [each for each in reading.proposals if pointers.within(each.path, path)]
    doubts = tuple(each for each in draft.doubts if not _is_only_about(each, path))
    new = replace(draft, doubts=doubts).taking(own)
    if is_alike or not draft.has_reached(path):
        return new
    lead = _merit(check(task, new), path) - _merit(check(task, draft), path)
    if lead:
        return new if lead > 0 else draft
    if rival.chance > _chance_of(draft, path):
        return new.doubting([_conflict(rival, written, reading.basis)])
    return draft.doubting([_conflict(rival, written, reading.basis)] if reading.lists[path].is_sure else [])


def _are_alike(one: Json, other: Json) -> bool:
    """Spelling and blanks aside."""
    ours, theirs = pointers.stated(one), pointers.stated(other)
    return ours.keys() == theirs.keys() and all(respells(value, theirs[at]) for at, value in ours.items())


def _is_only_about(finding: Finding, path: str) -> bool:
    return bool(finding.paths) and all(pointers.within(at, path) for at in finding.paths)


def _merit(verdict: Verdict, path: str) -> float:
    """The share of the list's values that no finding is about, less a half if one is about all of it."""
    faulted = {at for finding in verdict.findings for at in finding.paths if pointers.within(at, path)}
    leaves = [leaf for leaf, _ in pointers.leaves(verdict.draft.value_at(path), path)]
    parts = faulted - {path}
    sound = sum(parts.isdisjoint((leaf, *pointers.ancestors(leaf))) for leaf in leaves)
    return sound / len(leaves) - (path in faulted) / 2


def _chance_of(draft: Draft, path: str) -> float:
    """That which the model gave to the least likely of the list's values."""
    within = (
        each for at, each in draft.chosen.items() if pointers.within(at, path) and each.source in BY_MODEL
    )
    around = draft.proposal_for(path)
    return min((each.chance for each in within), default=around.chance if around else 0)


def _conflict(rival: Proposal, written: Json, basis: str) -> Finding:
    message = (
        f"The model's list is not the one that {basis} gives. {next(_differences(written, rival.value))}"
    )
    return Finding(code=Code.CONFLICT, message=message, paths=(rival.path,))


def _differences(written: Json, rival: Json) -> Iterator[str]:
    counts = [len(each) if isinstance(each, list) else 0 for each in (written, rival)]
    if counts[0] != counts[1]:
        yield f"It has {counts[0]:,} items, against {counts[1]:,}."
    for at in pointers.stated(written) | pointers.stated(rival):
        ours, theirs = pointers.get(written, at), pointers.get(rival, at)
        if not respells(ours, theirs):
            yield f"At {at} it has {jsonvalues.dumps(ours)[:60]}, against {jsonvalues.dumps(theirs)[:60]}."
    yield ""
