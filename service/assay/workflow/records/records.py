"""Reading and erasing a tenant's extractions."""

import re
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection

from assay.contracts.names import parse_filter
from assay.findings import Status
from assay.store import bundles, extractions, members, reviews
from assay.store.columns import ID_PATTERN
from assay.store.database import Database
from assay.store.reach import Reach
from assay.store.rows import FoundRow, ReviewRow, SubmissionRow
from assay.workflow.bundles.leftovers import erase_earlier_cuts
from assay.workflow.records.showing import extraction_in, extractions_in
from assay.workflow.refusals import no_such_extraction
from assay.workflow.views import Answer, AttemptView, Extraction, View


class Page(View):
    items: list[Extraction]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last one."""


class Review(View):
    """A decision or a report. `data`, `note` and `previous` are null once the document has expired."""

    decision: Literal["accept", "reject", "report"]
    reviewer: str
    created_at: datetime
    note: str | None
    data: dict[str, Any] | None
    """The record that was accepted."""
    previous: Answer | None


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, tenant: str, id_: str) -> Extraction:
        return await extraction_in(await self._database.read(found, tenant, id_))

    async def has(self, reach: Reach, id_: str) -> bool:
        return await self._database.read(extractions.is_within, reach, id_)

    async def page(
        self,
        within: Reach | str,
        *,
        status: Status | None = None,
        contract: str | None = None,
        cursor: str | None = None,
        limit: int = 50,
    ) -> Page:
        name, version = parse_filter(contract)
        rows = await self._database.read(
            extractions.page,
            within,
            status=status,
            name=name,
            version=version,
            after=cursor,
            limit=limit + 1,
        )
        items = [each.seen_by(Reach.of(within)) for each in await extractions_in(rows[:limit])]
        return Page(items=items, next_cursor=items[-1].id if len(rows) > limit else None)

    async def attempts(self, tenant: str, id_: str) -> list[AttemptView]:
        await self._database.read(found, tenant, id_)
        stored = await self._database.read(extractions.attempts_of, id_)
        return [AttemptView.model_validate(attempt) for attempt in stored]

    async def reviews(self, tenant: str, id_: str) -> list[Review]:
        await self._database.read(found, tenant, id_)
        return [_review_of(row) for row in await self._database.read(reviews.of, id_)]

    async def erase(self, tenant: str, id_: str) -> None:
        """Erase an extraction in any state. A worker that has it loses its lease, and writes nothing."""
        await self._database.write(_erase, await self._database.read(found, tenant, id_))
        await self._database.scrub()


def found(connection: Connection, tenant: str, id_: str) -> FoundRow:
    row = extractions.find(connection, tenant, id_) if re.fullmatch(ID_PATTERN, id_) else None
    if row is None:
        raise no_such_extraction()
    return row


def found_with_submission(connection: Connection, tenant: str, id_: str) -> tuple[FoundRow, SubmissionRow]:
    row = found(connection, tenant, id_)
    if (submission := extractions.submission_of(connection, id_)) is None:  # It has just been erased.
        raise no_such_extraction()
    return row, submission


def _erase(connection: Connection, row: FoundRow) -> None:
    if row.bundle_id:  # Two that erase its last members at once would each see the other's still there.
        bundles.find(connection, row.bundle_id, lock=True)
    erase_earlier_cuts(connection, row)
    extractions.erase(connection, row.tenant, row.id)
    if row.bundle_id:
        members.erase_bundle_if_spent(connection, row.bundle_id)


def _review_of(row: ReviewRow) -> Review:
    return Review(
        decision=row.decision,
        reviewer=row.reviewer,
        created_at=row.created_at,
        note=row.note,
        data=row.data,
        previous=row.previous,
    )
