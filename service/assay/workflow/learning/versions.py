"""A reviewed record, in the terms of the version that a new document is read under."""

import asyncio
import re

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.migration import NotMigrated
from assay.contracts.problems import UnusableContract
from assay.contracts.renames import Renames
from assay.contracts.translation import Translation
from assay.jsonvalues import JsonObject
from assay.learning.reviewed import Reviewed
from assay.store.rows import ExampleRow
from assay.workflow.contracts.registry import Contracts

_SHORT_TEXT = 2_000
"""Moving the values of so short a document takes less time than a change of thread."""
_ITEM = re.compile(r"/(\*|[0-9]+)$")


async def as_reviewed(
    contracts: Contracts, tenant: str, contract: Contract, row: ExampleRow
) -> Reviewed | None:
    """None if it can teach this version nothing. One serial and one version always give the same."""
    record, unlabelled = row.result["record"], list(row.result.get("unlabelled", ()))
    if record is None or not row.text:
        return None
    if row.contract_digest == contract.digest:
        return Reviewed(text=row.text, record=record, unlabelled=unlabelled)
    try:
        source = await contracts.load(tenant, contract.name, row.contract_version, row.contract_digest)
        if (translation := await contracts.translation(tenant, source, contract)) is None:
            return None
        if is_quick(translation, row.text):
            return translated(translation, row.text, record, unlabelled)
        return await asyncio.to_thread(translated, translation, row.text, record, unlabelled)
    except (NotMigrated, UnusableContract):
        return None


def is_quick(translation: Translation, text: str) -> bool:
    return len(text) <= _SHORT_TEXT and not translation.computes


def translated(translation: Translation, text: str, record: JsonObject, unlabelled: list[str]) -> Reviewed:
    """A value that the version refuses, such as an enum's former member, costs only its own field."""
    contract = translation.target
    record = translation.record(record)
    unlabelled = list(dict.fromkeys([*translation.unlabelled(unlabelled), *_misfits(record, contract)]))
    # With the unlabelled fields left out, no reader can take a made-up value for a reviewed one.
    if fields := [pattern for pattern in unlabelled if not _ITEM.search(pattern)]:
        record = Renames({}, fields, ()).move(record, contract.shape)
    return Reviewed(text=text, record=record, unlabelled=unlabelled)


def _misfits(record: JsonObject, contract: Contract) -> list[str]:
    """In a list, one item's misfit stands for its whole column."""
    patterns = []
    for error in contract.schema.validator.iter_errors(record):
        steps = ["*" if isinstance(step, int) else step for step in error.instance_path]
        if error.kind.name == "required":
            steps.append(error.kind.value)
        while steps[-1:] == ["*"]:
            steps.pop()
        if not steps:  # No one field is at fault.
            raise NotMigrated(f"The migrated record doesn't fit {contract.reference}.")
        if steps[0] not in contract.schema.given:
            patterns.append(pointers.join("", *steps))
    return patterns
