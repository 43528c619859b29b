"""The layout reader: it finds each value where similar reviewed documents print theirs, with no model."""

import asyncio

from assay import pointers
from assay.contracts.outline import may_lack
from assay.draft import Proposal, Source
from assay.readers.base import Reading, SoFar
from assay.readers.session import ModelSession
from assay.task import Task

_SAME_LAYOUT = 0.3
"""A reviewed document that is at least this similar is taken to be from the same sender."""
_SETTLED = 0.95


class LayoutReader:
    """It reads printed values that are in no list."""

    async def read(self, task: Task, so_far: SoFar, model: ModelSession) -> Reading:
        return await asyncio.to_thread(_read, task) if task.reviewed else Reading()


def _read(task: Task) -> Reading:
    fields = {}
    for path, shape in task.outline.values.items():
        if task.outline.is_printed(path) and not (shape.objects or shape.lists):
            fields[path] = shape
    if not fields:
        return Reading()
    from assay.readers.layout.ranking import rank_values  # NumPy and SciPy take 50 MB.

    ranked = rank_values(task.document.text, task.reviewed, fields, task.contract.definition.locale)
    proposals, settled = [], []
    for path, chances in ranked.items():
        for_path = [Proposal(path, value, Source.LAYOUT, chance) for value, chance in chances]
        proposals += for_path
        if _settles(task, for_path[0]):
            settled.append(for_path[0])
    return Reading(proposals=proposals, settled=settled, basis="similar reviewed documents")


def _settles(task: Task, best: Proposal) -> bool:
    """Whether the model can go unasked for this field.

    The layout reader can't be trusted on whether an optional value is there. If all its teachers print one
    it takes the nearest thing, and under a new label it sees none.
    """
    return (
        task.gate.is_calibrated
        and task.reviewed[0].similarity >= _SAME_LAYOUT
        and len(pointers.split(best.path)) == 1
        and not may_lack(task.contract.shape, best.path)
        and best.value is not None
        and best.chance >= _SETTLED
    )
