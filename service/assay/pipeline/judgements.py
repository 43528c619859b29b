"""Judgements under a contract with `images`: those that the text alone leads to don't rest on a picture.

Only a field that its author marks `x-assay-origin: inferred` is tried. Asked whether a box is ticked, a model
that can't see it guesses, and would agree half of the time.
"""

from dataclasses import replace

from assay.checks.pictured import rests_on_a_picture
from assay.checks.verdict import Verdict
from assay.contracts.shapes import Origin
from assay.readers.model.second import read_again
from assay.readers.session import ModelSession
from assay.task import Task
from assay.text import is_blank


async def without_judgements_of_text(task: Task, verdict: Verdict, model: ModelSession) -> Verdict:
    """The verdict, less its findings on judgements that the model makes again when it sees no picture."""
    paths = []
    for finding in filter(rests_on_a_picture, verdict.findings):
        shape = task.outline.values.get(finding.paths[0])
        if shape and shape.declared_origin is Origin.INFERRED:
            paths.append(finding.paths[0])
    if not paths or is_blank(task.document.text):
        return verdict
    # A reviewed form with the same text would give away an answer that its picture settled.
    text_alone = replace(task, only_pages=(), reviewed=())
    agreements = await read_again(text_alone, verdict, paths, model)
    left = [
        each for each in verdict.findings if not (rests_on_a_picture(each) and agreements.get(each.paths[0]))
    ]
    return replace(verdict, findings=tuple(left))
