"""Faults that need no model, because a repair could give only one answer.

Asked for a date, a model writes `06/04/17 11:43AM`. A repair would offer it `06/04/17` and nothing else. So
that value is put in with no call, and is then checked and weighed like any other that a repair wrote.
"""

from collections.abc import Mapping, Sequence

from assay.checks.verdict import Verdict
from assay.contracts.shapes import Choice, Shape
from assay.findings import Code, Finding
from assay.grammar.spellings import composed
from assay.readers.model.confirm import is_the_same_print
from assay.readers.model.options import options_for
from assay.task import Task

_SLIPS = (Code.SUSPECT_VALUE, Code.NOT_IN_DOCUMENT)
"""The findings that a slip in copying gives. Any other may mean that the model chose the wrong print."""


def sole_answers(
    task: Task, verdict: Verdict, fields: Mapping[str, Shape], findings: Sequence[Finding]
) -> dict[str, str]:
    """By path, for each of `fields` whose only option is the print that the model has pointed at already.

    A sole option that is some other print is left to the model, which may still say that none is stated.
    """
    answers = {}
    for path, shape in fields.items():
        old = verdict.draft.value_at(path)
        if not isinstance(old, str) or _lists_values(shape) or not _has_only_slips(path, findings):
            continue
        options = options_for(task, verdict, path, shape)
        if len(options) != 1:
            continue
        # A code that is nearly another is a different code, however many letters it has.
        is_miscopied = " " in old and is_the_same_print(old, options[0])
        if is_miscopied or any(task.index.of_text(old).matches(options[0])):
            answers[path] = composed(options[0])
    return answers


def _lists_values(shape: Shape) -> bool:
    """Whether the schema itself offers something besides the print and null."""
    choices = (each for each in shape.variants if isinstance(each, Choice))
    return any(each.values != (None,) for each in choices)


def _has_only_slips(path: str, findings: Sequence[Finding]) -> bool:
    faults = [each for each in findings if path in each.paths]
    return bool(faults) and all(
        each.code in _SLIPS and each.paths == (path,) and not (each.rule or each.rivals) for each in faults
    )
