"""The caller's own code, where Assay runs in the caller's process."""

from collections.abc import Iterable

from assay.checks.rules import suits_rules
from assay.contracts.contract import Contract
from assay.draft import Draft
from assay.findings import Finding
from assay.task import Task


def validator_agrees(task: Task, draft: Draft) -> Iterable[Finding]:
    if task.validator is None or not suits_rules(task, draft):
        return ()
    return task.validator(draft.values)


def is_from_validator(rule: str | None, contract: Contract) -> bool:
    """Whether a finding that names this rule came from the caller's code, and not from the contract."""
    return rule is not None and all(rule != each.name for each in contract.definition.rules)
