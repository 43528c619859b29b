"""From stored rows to what callers see.

A finding, a field, usage, provenance and an attempt have the same keys in both, and neither side may rename
one, so each is handed over whole.
"""

import asyncio
from collections.abc import Sequence

from assay.findings import Status
from assay.store.formats.results import StoredResult
from assay.store.rows import FoundRow, SubmittedRow
from assay.workflow.views import LONG_RECORD, Extraction, FieldView

_NO_RESULT = StoredResult(record=None, findings=[], fields={})


def extraction_of(row: SubmittedRow, result: StoredResult | None) -> Extraction:
    """As its submitter may see it. `seen_by` gives a wider view. If the result `is_long`, use a thread."""
    result = result or _NO_RESULT
    is_usable = row.status == Status.ACCEPTED and not result.get("breaks_schema")
    extraction = Extraction(
        id=row.id,
        contract=row.contract_reference,
        rerun_of=row.rerun_of,
        bundle_id=row.bundle_id,
        pages=row.pages,
        duplicate_of=row.duplicate_of,
        status=row.status,
        decided_by=row.decided_by,
        data=result["record"] if is_usable else None,
        candidate=None if is_usable else result["record"],
        findings=result["findings"],
        confidence=result.get("confidence"),
        calibrated=result.get("calibrated", False),
        # One at a time, since pydantic lets no other thread run during a call.
        fields={path: FieldView.model_validate(field) for path, field in result["fields"].items()},
        usage=result.get("usage", {}),
        provenance={"contract_digest": row.contract_digest, **result.get("provenance", {})},
        metadata=row.metadata,
        created_at=row.created_at,
        decided_at=row.decided_at,
        expired_at=row.expired_at,
    )
    return extraction.withholding(row.tenant_duplicate_of)


async def extraction_in(row: FoundRow) -> Extraction:
    if is_long(row.result):
        return await asyncio.to_thread(extraction_of, row, row.result)
    return extraction_of(row, row.result)


async def extractions_in(rows: Sequence[FoundRow]) -> list[Extraction]:
    """On a thread, since each may hold a long list."""
    return await asyncio.to_thread(lambda: [extraction_of(row, row.result) for row in rows])


def is_long(result: StoredResult | None) -> bool:
    return result is not None and len(result["fields"]) > LONG_RECORD
