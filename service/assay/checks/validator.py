"""The caller's own code, where Assay runs in the caller's process."""

from collections.abc import Iterable

from assay.checks.rules import suits_rules
from assay.draft import Draft
from assay.findings import Finding
from assay.task import Task


def validator_agrees(task: Task, draft: Draft) -> Iterable[Finding]:
    if task.validator is None or not suits_rules(task, draft):
        return ()
    return task.validator(draft.values)
