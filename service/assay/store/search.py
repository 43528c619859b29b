"""The list of extractions under its filters, and the texts that a search goes through."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, LargeBinary, Select, Text, case, func, select, type_coerce

from assay.findings import Status
from assay.store.columns import first_id_at
from assay.store.extractions import newest_ids
from assay.store.reach import Reach
from assay.store.rows import OpeningRow, SearchedRow
from assay.store.tables import IS_REVIEWED, extractions, file_names, results, submissions

_row = extractions.c
# Both are decoded later, and off the event loop.
_TEXT = type_coerce(submissions.c.text, LargeBinary)
_RESULT = type_coerce(results.c.result, Text)
_CLOCKS_APART = timedelta(days=1)


@dataclass(frozen=True, kw_only=True)
class Scope:
    """A part of one tenant's extractions."""

    reach: Reach
    version: int | None = None
    status: Status | None = None
    decided_by: str | None = None
    since: datetime | None = None
    before: datetime | None = None
    """This and `since` are compared with the time of submission."""


def ids(connection: Connection, scope: Scope, after: str | None, limit: int) -> Sequence[str]:
    """Newest first."""
    return connection.scalars(_ids(scope, after, limit)).all()


def count(connection: Connection, scope: Scope, most: int) -> int:
    return connection.execute(
        select(func.count()).select_from(_ids(scope, None, most).subquery())
    ).scalar_one()


def texts(
    connection: Connection, scope: Scope, after: str | None, limit: int, size: int
) -> list[SearchedRow]:
    """Newest first. A row that `is_longer_than` the size is incomplete, and takes `whole_texts`."""
    is_long = func.length(_TEXT) > size  # Neither database reads the text to tell.
    query = _searched(text=case((is_long, None), else_=_TEXT), result=func.substr(_RESULT, 1, size + 1))
    query = query.where(_row.id.in_(_ids(scope, after, limit))).order_by(_row.id.desc())
    return SearchedRow.all(connection.execute(query))


def whole_texts(connection: Connection, id_: str) -> SearchedRow | None:
    return SearchedRow.first(connection.execute(_searched(text=_TEXT, result=_RESULT).where(_row.id == id_)))


def openings(connection: Connection, ids: Sequence[str], size: int) -> list[OpeningRow]:
    """The name and the first `size` bytes of each document."""
    start = func.substr(_TEXT, 1, size, type_=LargeBinary)
    columns = OpeningRow.columns(submissions, file_names, start=start)
    named = submissions.outerjoin(file_names, file_names.c.extraction_id == submissions.c.extraction_id)
    query = select(*columns).select_from(named).where(submissions.c.extraction_id.in_(ids))
    return OpeningRow.all(connection.execute(query))


def _searched(*, text: Any, result: Any) -> Select[Any]:
    columns = SearchedRow.columns(
        extractions,
        file_names,
        metadata=type_coerce(submissions.c.metadata, Text),
        text_bytes=func.length(_TEXT),
        text=text,
        result=result,
    )
    return select(*columns).select_from(
        extractions.join(submissions).outerjoin(results).outerjoin(file_names)
    )


def _ids(scope: Scope, after: str | None, limit: int) -> Select[Any]:
    conditions: list[Any] = []
    if scope.decided_by is not None:
        conditions.append(
            IS_REVIEWED if scope.decided_by == "reviewer" else _row.decided_by == scope.decided_by
        )
    # No index has the time, but ids sort by it. They come from a replica's clock and `created_at` from the
    # database's, so the ids only lead the index to about the right place.
    if scope.since is not None:
        conditions += [_row.created_at >= scope.since.timestamp()]
        conditions += [_row.id >= first_id_at(scope.since - _CLOCKS_APART)]
    if scope.before is not None:
        conditions += [_row.created_at < scope.before.timestamp()]
        end = first_id_at(scope.before + _CLOCKS_APART)
        after = min(after or end, end)
    return newest_ids(
        scope.reach, *conditions, status=scope.status, version=scope.version, after=after, limit=limit
    )
