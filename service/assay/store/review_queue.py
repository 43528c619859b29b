"""The extractions that wait for a person: why each waits, who has claimed it, and who has skipped it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    Select,
    Text,
    bindparam,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
    type_coerce,
    update,
)

from assay.store.columns import NOW, upsert
from assay.store.edits import edits
from assay.store.formats.results import StoredFinding
from assay.store.reach import Reach
from assay.store.tables import IN_REVIEW, extractions, reasons, skips

_row = extractions.c
_UNCLAIMED = or_(_row.claim_ends_at.is_(None), _row.claim_ends_at <= NOW)
_NO_CLAIM = {"claim_holder": None, "claimed_by": None, "claim_ends_at": None}
_ADD_REASON = insert(reasons).from_select(
    ["extraction_id", "tenant", "contract_name", "contract_version", "reason"],
    select(
        _row.id, _row.tenant, _row.contract_name, _row.contract_version, bindparam("why", type_=Text)
    ).where(_row.id == bindparam("of_id"), IN_REVIEW),
)

IS_CLAIMED = _row.claim_ends_at > NOW


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A part of one tenant's queue."""

    reach: Reach
    version: int | None = None
    reason: str | None = None


def enter(connection: Connection, id_: str, findings: Sequence[StoredFinding]) -> None:
    """File an extraction, if it needs a review, under each finding's code, and under `code:rule` too."""
    found = {each["code"] for each in findings}
    found |= {f"{each['code']}:{each['rule']}" for each in findings if each.get("rule")}
    for reason in found:
        connection.execute(_ADD_REASON, {"of_id": id_, "why": reason})


def add_reason(connection: Connection, id_: str, reason: str) -> None:
    """For an extraction that is in the queue already, perhaps for this very reason."""
    connection.execute(delete(reasons).where(reasons.c.extraction_id == id_, reasons.c.reason == reason))
    connection.execute(_ADD_REASON, {"of_id": id_, "why": reason})


def leave(connection: Connection, id_: str, holder: str) -> bool:
    """Take an extraction out of the queue. False means that it isn't there, or is someone else's."""
    mine = update(extractions).where(_row.id == id_, IN_REVIEW, _free_for(holder))
    if connection.execute(mine.values(_NO_CLAIM)).rowcount == 0:
        return False
    for table in (reasons, skips, edits):
        connection.execute(delete(table).where(table.c.extraction_id == id_))
    return True


def drop_reason(connection: Connection, id_: str, reason: str) -> None:
    connection.execute(delete(reasons).where(reasons.c.extraction_id == id_, reasons.c.reason == reason))


def page(connection: Connection, part: Filter, after: str | None, limit: int) -> Sequence[str]:
    ids: list[str] = []
    for reach in part.reach.by_contract():
        query = _ids(replace(part, reach=reach)).limit(limit)
        ids += connection.scalars(query.where(query.selected_columns[0] > after) if after else query)
    return sorted(ids)[:limit]


def next_free(connection: Connection, part: Filter, holder: str, *, resume: bool) -> str | None:
    """Lock the oldest that nobody has claimed and `holder` hasn't skipped. With `resume`, its own will do."""
    skipped = exists().where(skips.c.extraction_id == _row.id, skips.c.holder == holder, skips.c.until > NOW)
    query = _ids(part)
    if part.reason:
        query = query.join(extractions).where(IN_REVIEW)
    query = query.where(_free_for(holder) if resume else _UNCLAIMED, ~skipped).limit(1)
    found: str | None = connection.scalar(query.with_for_update(skip_locked=True, of=extractions))
    return found


def claim(connection: Connection, id_: str, holder: str, reviewer: str, seconds: float) -> bool:
    """Take or renew a lease. False means that the extraction isn't in the queue, or is someone else's."""
    mine = update(extractions).where(_row.id == id_, IN_REVIEW, _free_for(holder))
    lease = {"claim_holder": holder, "claimed_by": reviewer, "claim_ends_at": NOW + float(seconds)}
    return connection.execute(mine.values(lease)).rowcount == 1


def claim_end(connection: Connection, id_: str) -> float:
    """In seconds since 1970, for an extraction that is claimed."""
    end = select(type_coerce(_row.claim_ends_at, Double)).where(_row.id == id_)
    return float(connection.execute(end).scalar_one())


def cut_short(connection: Connection, id_: str, holder: str, until: float, seconds: float) -> None:
    """Have a claim end within `seconds`, unless it has been renewed to last beyond `until`."""
    soon = NOW + float(seconds)
    mine = update(extractions).where(_row.id == id_, _row.claim_holder == holder)
    connection.execute(mine.where(_row.claim_ends_at.between(soon, until)).values(claim_ends_at=soon))


def end_reviewers_claim(connection: Connection, id_: str, reviewer: str) -> None:
    """Whichever of the reviewer's browsers or programs holds it."""
    theirs = update(extractions).where(_row.id == id_, _row.claimed_by == reviewer)
    connection.execute(theirs.values(_NO_CLAIM))


def end_holders_claims(connection: Connection, tenant: str, holder: str) -> None:
    held = update(extractions).where(_row.tenant == tenant, IN_REVIEW, _row.claim_holder == holder)
    connection.execute(held.values(_NO_CLAIM))


def skip(connection: Connection, id_: str, holder: str, seconds: float) -> None:
    """Give up any claim that `holder` has, and keep the extraction from it for a while."""
    connection.execute(
        update(extractions).where(_row.id == id_, _row.claim_holder == holder).values(_NO_CLAIM)
    )
    until = {"until": NOW + float(seconds)}
    skipped = upsert(connection, skips).values(extraction_id=id_, holder=holder, **until)
    connection.execute(skipped.on_conflict_do_update(index_elements=list(skips.primary_key), set_=until))


def forget_skips(connection: Connection, holder: str) -> None:
    connection.execute(delete(skips).where(skips.c.holder == holder))


def count(connection: Connection, part: Filter) -> int:
    _, waiting = _source(part)
    return connection.execute(select(func.count()).where(*waiting)).scalar_one()


def count_by_contract(connection: Connection, reach: Reach, reason: str | None) -> dict[str, int]:
    columns, waiting = _source(Filter(reach=reach, reason=reason))
    query = select(columns.contract_name, func.count()).where(*waiting).group_by(columns.contract_name)
    return _counts(connection, query)


def count_by_reason(connection: Connection, reach: Reach) -> dict[str, int]:
    query = select(reasons.c.reason, func.count()).where(*reach.conditions(reasons.c))
    return _counts(connection, query.group_by(reasons.c.reason))


def _counts(connection: Connection, query: Select[Any, Any]) -> dict[str, int]:
    return {row[0]: row[1] for row in connection.execute(query)}


def _free_for(holder: str) -> ColumnElement[bool]:
    return or_(_UNCLAIMED, _row.claim_holder == holder)


def _source(part: Filter) -> tuple[Any, list[Any]]:
    """The columns of the table whose index answers for this part of the queue, and the conditions on it."""
    columns = reasons.c if part.reason else _row
    conditions = part.reach.conditions(columns)
    conditions.append(columns.reason == part.reason if part.reason else IN_REVIEW)
    if part.version is not None:
        conditions.append(columns.contract_version == part.version)
    return columns, conditions


def _ids(part: Filter) -> Select[Any]:
    columns, conditions = _source(part)
    id_ = columns.extraction_id if part.reason else columns.id
    return select(id_).where(*conditions).order_by(id_)
