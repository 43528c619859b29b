"""Extractions, with what was submitted and what came of it. Every look-up is within one tenant."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

from sqlalchemy import (
    BigInteger,
    Connection,
    Double,
    Select,
    bindparam,
    delete,
    false,
    func,
    insert,
    literal,
    select,
    union_all,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from assay.contracts.names import INLINE
from assay.documents.document import Document
from assay.documents.pieces import File
from assay.findings import Status
from assay.store import copies, files, review_queue
from assay.store.columns import NOW
from assay.store.formats.results import StoredAttempt, StoredResult
from assay.store.queue import NEXT_TURN, Lane, Lease
from assay.store.reach import Reach
from assay.store.rows import ExtractionRow, FoundRow, SubmissionRow, SubmittedRow
from assay.store.tables import IS_INLINE, MAY_EXPIRE, attempts, extractions, results, submissions

_row = extractions.c
_SHOWN = select(
    *FoundRow.columns(extractions, submissions, results, is_claimed=review_queue.IS_CLAIMED)
).select_from(extractions.join(submissions).outerjoin(results))
_OWN = _row.tenant == bindparam("tenant")
_BY_ID = _SHOWN.where(_OWN, _row.id == bindparam("id"))
_ROW_BY_ID = select(*ExtractionRow.columns(extractions)).where(_row.id == bindparam("id"))
_BY_IDEMPOTENCY = _SHOWN.where(_OWN, _row.idempotency_digest == bindparam("digest"))
_ADD = {
    dialect.dialect.name: dialect.insert(extractions)
    .values(
        tenant=bindparam("of_tenant"),
        lane=bindparam("to_lane"),
        turn=NEXT_TURN,
        due_at=NOW + bindparam("delay", type_=Double),
        **copies.MARKS_OF_NEW,
    )
    .on_conflict_do_nothing()
    .returning(*ExtractionRow.columns(extractions))
    for dialect in (sqlite, postgresql)
}
_SUBMISSION = select(*SubmissionRow.columns(submissions)).where(
    submissions.c.extraction_id == bindparam("id")
)
_ADD_SUBMISSION = insert(submissions)
_ADD_RESULT = insert(results)
_ADD_ATTEMPT = insert(attempts)


def add(
    connection: Connection,
    tenant: str,
    extraction: Mapping[str, object],
    submission: Mapping[str, Any],
    *,
    lane: Lane,
    delay: float,
    lease: Lease | None = None,
) -> SubmittedRow | None:
    """Queue an extraction or, with a `lease`, add it as claimed. None means its idempotency key is taken."""
    place = {"of_tenant": tenant, "to_lane": lane, "delay": delay, "status": Status.QUEUED}
    if lease:
        place |= {"delay": lease.seconds, "status": Status.RUNNING, "lease": lease.token, "claims": 1}
    copy = {
        "of_file": extraction.get("file_digest"),
        "of_submitter": extraction.get("submitted_by", ""),
        "of_reading": extraction.get("first_reading") or extraction["id"],
    }
    row = connection.execute(_ADD[connection.dialect.name], {**extraction, **place, **copy}).first()
    if row is None:
        return None
    connection.execute(_ADD_SUBMISSION, {"extraction_id": row.id, **submission})
    return SubmittedRow(**row._asdict(), metadata=submission["metadata"], webhook=submission.get("webhook"))


def add_with_file(
    connection: Connection,
    tenant: str,
    extraction: Mapping[str, Any],
    submission: Mapping[str, Any],
    *,
    file: File | None,
    document: Document | None,
    file_name: str | None,
    lane: Lane,
    delay: float,
    lease: Lease | None = None,
    may_be_rerun: bool = False,
) -> SubmittedRow | None:
    """As `add`, with its document. If its contract has had the same file before, `duplicate_of` says so.

    A `file` with no `document` is left for a worker to read. A `document` with no `file` was sent as text.
    With `may_be_rerun`, it is a rerun if its submitter has sent this file with this metadata before.
    """
    text, columns = document.text if document else "", dict(extraction)
    if content := file.content if file else text:
        columns["file_digest"] = copies.file_digest(tenant, columns, content)
        if may_be_rerun:
            sent = (columns["file_digest"], columns["submitted_by"], submission["metadata"])
            columns["rerun_of"] = copies.same_submission(connection, *sent)
    if earlier := columns.get("rerun_of"):
        columns["first_reading"] = copies.first_reading_of(connection, earlier)
    row = add(connection, tenant, columns, {**submission, "text": text}, lane=lane, delay=delay, lease=lease)
    if row and file:
        files.add(connection, row.id, file, document)
    if row and file_name:
        files.add_name(connection, row.id, file_name)
    return row


def find(connection: Connection, tenant: str, id_: str) -> FoundRow | None:
    return FoundRow.first(connection.execute(_BY_ID, {"tenant": tenant, "id": id_}))


def find_each(connection: Connection, tenant: str, ids: Sequence[str]) -> list[FoundRow]:
    """Oldest first. The tenant is compared here: in the query, it would lead SQLite to the wrong index."""
    rows = FoundRow.all(connection.execute(_SHOWN.where(_row.id.in_(ids)).order_by(_row.id)))
    return [row for row in rows if row.tenant == tenant]


def is_within(connection: Connection, reach: Reach, id_: str) -> bool:
    row = ExtractionRow.first(connection.execute(_ROW_BY_ID, {"id": id_}))
    return row is not None and reach.has_extraction(row)


def used_inline(connection: Connection, reach: Reach, digest: str) -> bool:
    """Whether an extraction within reach was read under the inline contract with this digest."""
    if not reach.has_contract(INLINE):
        return False
    # With the name left in, SQLite would choose an index on it, and walk through every inline extraction.
    whoever = replace(reach, contracts=None).conditions(_row)
    query = select(_row.id).where(*whoever, _row.contract_digest == digest, IS_INLINE)
    return connection.scalar(query.limit(1)) is not None


def find_by_idempotency(connection: Connection, tenant: str, digest: str) -> list[FoundRow]:
    """Oldest first. There are several if keys that can't see each other's extractions have used it."""
    rows = FoundRow.all(connection.execute(_BY_IDEMPOTENCY, {"tenant": tenant, "digest": digest}))
    return sorted(rows, key=lambda row: row.id)


def newest_by_idempotency(
    connection: Connection, tenant: str, submitter: str, least: str, greatest: str
) -> FoundRow | None:
    """The submitter's extraction with the greatest idempotency digest in this range."""
    query = _SHOWN.where(
        _row.tenant == tenant,
        _row.idempotency_digest.between(least, greatest),
        _row.submitted_by == submitter,
    )
    return FoundRow.first(connection.execute(query.order_by(_row.idempotency_digest.desc()).limit(1)))


def hold_idempotency(connection: Connection, tenant: str, digest: str) -> None:
    """Until this transaction ends, any other that holds the same idempotency key waits.

    Whether two requests are one depends on what their keys reach, which no unique index can know.
    """
    # On SQLite, a write transaction already has the whole database to itself.
    if connection.dialect.name == "postgresql":
        number = int.from_bytes(sha256(f"{tenant} {digest}".encode()).digest()[:8], signed=True)
        connection.execute(select(func.pg_advisory_xact_lock(literal(number, BigInteger))))


def page(
    connection: Connection,
    within: Reach | str,
    *,
    status: Status | None,
    name: str | None,
    version: int | None,
    after: str | None,
    limit: int,
) -> list[FoundRow]:
    newest = newest_ids(
        Reach.of(within).under(name), status=status, version=version, after=after, limit=limit
    )
    # The ids are chosen first, or PostgreSQL may walk the joined tables from their start up to the cursor.
    return FoundRow.all(connection.execute(_SHOWN.where(_row.id.in_(newest)).order_by(_row.id.desc())))


def newest_ids(
    reach: Reach, *conditions: Any, status: Status | None, version: int | None, after: str | None, limit: int
) -> Select[Any]:
    query = select(_row.id).where(*conditions).order_by(_row.id.desc()).limit(limit)
    for column, wanted in ((_row.status, status), (_row.contract_version, version)):
        if wanted is not None:
            query = query.where(column == wanted)
    if after is not None:
        query = query.where(_row.id < after)
    pages = [query.where(*part.conditions(_row)).correlate(None) for part in reach.by_contract()]
    if not pages:
        return query.where(false()).correlate(None)
    if len(pages) == 1:
        return pages[0]
    merged = union_all(*(select(each.subquery()) for each in pages)).subquery()
    return select(merged.c.id).order_by(merged.c.id.desc()).limit(limit)


def submission_of(connection: Connection, id_: str) -> SubmissionRow | None:
    return SubmissionRow.first(connection.execute(_SUBMISSION, {"id": id_}))


def attempts_of(connection: Connection, id_: str) -> Sequence[StoredAttempt]:
    query = select(attempts.c.attempt).where(attempts.c.extraction_id == id_).order_by(attempts.c.number)
    return connection.scalars(query).all()


def add_attempts(connection: Connection, id_: str, made: Sequence[StoredAttempt]) -> None:
    if made:
        rows = [{"extraction_id": id_, "number": each["number"], "attempt": each} for each in made]
        connection.execute(_ADD_ATTEMPT, rows)


def add_result(connection: Connection, id_: str, result: StoredResult) -> None:
    connection.execute(_ADD_RESULT, {"extraction_id": id_, "result": result})
    review_queue.enter(connection, id_, result["findings"])


def replace_result(connection: Connection, id_: str, result: StoredResult) -> None:
    connection.execute(update(results).where(results.c.extraction_id == id_).values(result=result))


def decide(connection: Connection, id_: str, was: Status, status: Status, decided_by: str | None) -> bool:
    """Settle an extraction that no worker holds. False means that its status was no longer `was`."""
    change = update(extractions).where(_row.id == id_, _row.status == was)
    return (
        connection.execute(change.values(status=status, decided_by=decided_by, decided_at=NOW)).rowcount == 1
    )


def reopen(connection: Connection, id_: str) -> bool:
    """Send an accepted extraction to review. False means that it is not accepted, or has expired."""
    change = update(extractions).where(_row.id == id_, _row.status == Status.ACCEPTED, MAY_EXPIRE)
    undecided = change.values(status=Status.NEEDS_REVIEW, decided_by=None, decided_at=None)
    return connection.execute(undecided).rowcount == 1


def lock(connection: Connection, id_: str, status: Status) -> bool:
    """Keep an extraction as it is until the transaction ends. False means that it has another status."""
    query = select(_row.id).where(_row.id == id_, _row.status == status).with_for_update()
    return connection.scalar(query) is not None


def erase(connection: Connection, tenant: str, id_: str) -> bool:
    """Delete an extraction and, by cascade, everything that is kept about it."""
    return connection.execute(delete(extractions).where(_row.tenant == tenant, _row.id == id_)).rowcount == 1
