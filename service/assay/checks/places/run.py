"""The placement of a whole record."""

from collections.abc import Iterator
from dataclasses import replace

from assay.checks.places.lists import place_items
from assay.checks.places.values import place_values
from assay.draft import Draft
from assay.evidence.placement import Placement
from assay.findings import Finding
from assay.task import Task


def placements_of(task: Task, draft: Draft) -> dict[str, Placement]:
    """By path. The draft has its evidence already."""
    return place_values(task, draft) | place_items(task, draft)


def values_are_in_place(task: Task, draft: Draft) -> Iterator[Finding]:
    yield from dict.fromkeys(each.fault for each in draft.placements.values() if each.fault)


def with_placements(task: Task, draft: Draft) -> Draft:
    """A value that is printed twice is then cited under its own label."""
    placements, evidence = placements_of(task, draft), dict(draft.evidence)
    for path, placement in placements.items():
        # These are rules of thumb, so they give way where reviews have taught that such a value is right.
        if placement.fault and path in draft.rivals and draft.is_vouched_for(path):
            placements[path] = replace(placement, fault=None)
        if placement.best_print:
            evidence[path] = (task.document.locate(placement.best_print),)
    return replace(draft, placements=placements, evidence=evidence)
