"""A reviewed record, in the terms of the version that a new document is read under."""

from assay import pointers
from assay.contracts.contract import Contract
from assay.learning.reviewed import Reviewed
from assay.store.rows import ExampleRow
from assay.workflow.contracts.registry import Contracts


async def as_reviewed(
    contracts: Contracts, tenant: str, contract: Contract, row: ExampleRow
) -> Reviewed | None:
    """None if it can teach this version nothing. One serial and one version always give the same."""
    record = row.result["record"]
    if record is None or not row.text:
        return None
    unlabelled = list(row.result.get("unlabelled", ()))
    if row.contract_digest != contract.digest:  # What it lacks may be a field that its version lacked.
        for name in contract.schema.fields:
            if name not in record and name not in contract.schema.given:
                unlabelled.append(pointers.join("", name))
    return Reviewed(text=row.text, record=record, unlabelled=unlabelled)
