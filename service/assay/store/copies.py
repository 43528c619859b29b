"""The same file, sent again. It is looked up inside the statements that add and that finish an extraction."""

from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, bindparam, case, func, literal_column, select, update

from assay.contracts.names import learning_name
from assay.findings import Status
from assay.jsonvalues import JsonObject
from assay.store.off_loop import off_loop
from assay.store.tables import extractions, submissions

_ENCODED_AT_ONCE = 2**20
_NO_KEY = literal_column("''", Text)  # Spelt out, for the partial index.
_row = extractions.c
_earlier = extractions.alias("earlier").c

FIRST_READING = func.coalesce(_row.first_reading, _row.rerun_of, _row.id)
"""What an extraction shares with all its reruns. Reruns from before that column have only `rerun_of`."""


def file_digest(tenant: str, extraction: dict[str, Any], content: str | bytes) -> str:
    """Equal for the same bytes, within one tenant's contract. Text counts as its UTF-8."""
    name = learning_name(extraction["contract_name"], extraction["contract_digest"])
    own = off_loop(_digest_of_text, content) if isinstance(content, str) else off_loop(_digest_of, content)
    return sha256(f"{tenant} {name} {own}".encode()).hexdigest()[:32]


def _digest_of(content: bytes) -> str:
    return sha256(content).hexdigest()


def _digest_of_text(text: str) -> str:
    digest = sha256()
    for start in range(0, len(text), _ENCODED_AT_ONCE):
        digest.update(text[start : start + _ENCODED_AT_ONCE].encode())
    return digest.hexdigest()


def _marks(digest: Any, submitter: Any, first_reading: Any) -> dict[str, ColumnElement[Any]]:
    """The two columns that name the oldest earlier copy. One that failed gave nobody a record."""
    oldest = (
        select(_earlier.id)
        .where(_earlier.file_digest == digest, _earlier.id < first_reading, _earlier.status != Status.FAILED)
        .order_by(_earlier.id)
        .limit(1)
    )
    own = oldest.where(_earlier.submitted_by == submitter, _earlier.submitted_by != _NO_KEY)
    return {
        "tenant_duplicate_of": oldest.scalar_subquery(),
        # What was sent with no key is shown only to those who reach the whole tenant.
        "duplicate_of": case((submitter == _NO_KEY, oldest.scalar_subquery()), else_=own.scalar_subquery()),
    }


MARKS_OF_NEW = _marks(*(bindparam(name, type_=Text) for name in ("of_file", "of_submitter", "of_reading")))
MARKS = _marks(_row.file_digest, _row.submitted_by, FIRST_READING)
"""For an update. Of two copies that were added at once, the later could not see the earlier at that time."""


def mark_by_file(connection: Connection, id_: str) -> None:
    connection.execute(update(extractions).where(_row.id == id_).values(MARKS))


def mark(connection: Connection, id_: str, *, of_tenant: str, of_submitter: str | None) -> None:
    """Name the earlier record. If the submitter has none, any earlier copy of its file stays named to it."""
    own = MARKS["duplicate_of"] if of_submitter is None else of_submitter
    change = update(extractions).where(_row.id == id_)
    connection.execute(change.values(tenant_duplicate_of=of_tenant, duplicate_of=own))
    # Of two copies of a file, the later may be accepted first. Then it is the original, and names no other.
    for column in (_row.tenant_duplicate_of, _row.duplicate_of):
        connection.execute(
            update(extractions).where(_row.id == of_tenant, column == id_).values({column: None})
        )


def note_rejection(connection: Connection, id_: str) -> None:
    connection.execute(update(extractions).where(_row.id == id_).values(rejected_as_duplicate=True))


def same_submission(connection: Connection, digest: str, submitter: str, metadata: JsonObject) -> str | None:
    """The oldest extraction for which this submitter sent this file with this metadata."""
    query = (
        select(_row.id).join(submissions).where(_row.file_digest == digest, _row.submitted_by == submitter)
    )
    id_: str | None = connection.scalar(
        query.where(submissions.c.metadata == metadata).order_by(_row.id).limit(1)
    )
    return id_


def first_reading_of(connection: Connection, id_: str) -> str:
    """Its own id, unless it is a rerun."""
    first: str | None = connection.scalar(select(FIRST_READING).where(_row.id == id_))
    return first or id_
