"""Which of two readings of a whole list stands: the model's, or that of a reader which knows the page."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from assay import jsonvalues, pointers
from assay.checks.run import check
from assay.checks.verdict import Verdict
from assay.draft import BY_MODEL, Draft, Proposal
from assay.evidence import respells
from assay.findings import Code, Finding, OtherValue
from assay.jsonvalues import Json
from assay.readers.base import Reading
from assay.task import Task


def with_better_list(task: Task, draft: Draft, reading: Reading, path: str) -> Draft:
    """The list that the checks find less fault with or, if they can't tell, that of the surer reader.

    What the model wrote counts against the other list wherever no check faults it, and so does leaving a row
    out, since the list may be meant to hold only some. That is a `conflict`.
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
    faulted = _faulted(check(task, draft), path)
    lead = _merit(rival.value, path, _faulted(check(task, new), path)) - _merit(written, path, faulted)
    conflict = _conflict(rival, written, reading.basis)
    if lead > 0:
        return new.doubting([conflict] if _speaks_against(written, rival, faulted) else [])
    if lead == 0 and rival.chance > _chance_of(draft, path):
        return new.doubting([conflict])
    return draft.doubting([conflict] if lead == 0 and reading.lists[path].is_sure else [])


def _are_alike(one: Json, other: Json) -> bool:
    """Spelling and blanks aside."""
    ours, theirs = pointers.stated(one), pointers.stated(other)
    return ours.keys() == theirs.keys() and all(respells(value, theirs[at]) for at, value in ours.items())


def _is_only_about(finding: Finding, path: str) -> bool:
    return bool(finding.paths) and all(pointers.within(at, path) for at in finding.paths)


def _faulted(verdict: Verdict, path: str) -> set[str]:
    """The paths in the list, its own too, that a finding is about."""
    return {at for finding in verdict.findings for at in finding.paths if pointers.within(at, path)}


def _sound_leaves(items: Json, path: str, faulted: set[str]) -> list[tuple[str, Json]]:
    parts = faulted - {path}
    leaves = pointers.leaves(items, path)
    return [(at, value) for at, value in leaves if parts.isdisjoint((at, *pointers.ancestors(at)))]


def _merit(items: Json, path: str, faulted: set[str]) -> float:
    """The share of the list's values that no finding is about, less a half if one is about all of it."""
    share = len(_sound_leaves(items, path, faulted)) / len(list(pointers.leaves(items)))
    return share - (path in faulted) / 2


def _speaks_against(written: Json, rival: Proposal, faulted: set[str]) -> bool:
    """Whether the model's list has fewer items, or a sound value that the rival's column nowhere has."""
    if _count(written) < _count(rival.value):
        return True
    columns = defaultdict[str, list[Json]](list)
    for at, cell in pointers.leaves(rival.value, rival.path):
        columns[_field(at)].append(cell)
    return any(
        value is not None and not any(respells(value, cell) for cell in columns[_field(at)])
        for at, value in _sound_leaves(written, rival.path, faulted)
    )


def _field(path: str) -> str:
    return path.rpartition("/")[2]


def _count(items: Json) -> int:
    return len(items) if isinstance(items, list) else 0


def _chance_of(draft: Draft, path: str) -> float:
    """That which the model gave to the least likely of the list's values."""
    within = (
        each for at, each in draft.chosen.items() if pointers.within(at, path) and each.source in BY_MODEL
    )
    around = draft.proposal_for(path)
    return min((each.chance for each in within), default=around.chance if around else 0)


def _conflict(rival: Proposal, written: Json, basis: str) -> Finding:
    """Between lists of one length, a reviewer gets each cell in which they differ, with both readings."""
    message = f"The model's list is not the one that {basis} gives."
    if _count(written) != _count(rival.value):
        message += f" It has {_count(written):,} items, against {_count(rival.value):,}."
        return Finding(code=Code.CONFLICT, message=message, paths=(rival.path,))
    differences = list(_differences(written, rival.value))
    for at, ours, theirs in differences[:1]:
        message += f" At {at} it has {_shown(ours)}, against {_shown(theirs)}."
    details = []
    for at, ours, theirs in differences:
        cell = rival.path + at
        details.append(
            Finding(
                code=Code.CONFLICT,
                message=f"The model read {_shown(ours)}. Going by {basis}, it is {_shown(theirs)}.",
                paths=(cell,),
                other_values=(OtherValue(cell, ours), OtherValue(cell, theirs)),
            )
        )
    return Finding(code=Code.CONFLICT, message=message, paths=(rival.path,), details=tuple(details))


def _differences(written: Json, rival: Json) -> Iterator[tuple[str, Json, Json]]:
    for at in pointers.stated(written) | pointers.stated(rival):
        ours, theirs = pointers.get(written, at), pointers.get(rival, at)
        if not respells(ours, theirs):
            yield at, ours, theirs


def _shown(value: Json) -> str:
    return "no value" if value is None else jsonvalues.dumps(value)[:60]
