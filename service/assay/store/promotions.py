"""Every change of a name's live version, and every one that was asked for. Those under way are a queue."""

import secrets
from collections.abc import Mapping, Sequence
from enum import StrEnum

from sqlalchemy import Connection, insert, or_, select, update

from assay.store.columns import NOW, new_id
from assay.store.formats.releases import StoredPair, StoredReplay
from assay.store.rows import PromotionRow
from assay.store.tables import promotions


class State(StrEnum):
    REPLAYING = "replaying"
    PROMOTED = "promoted"
    FORCED = "forced"  # Promoted with a reason, and no replay.
    ROLLED_BACK = "rolled_back"
    REFUSED = "refused"
    CANCELLED = "cancelled"


_row = promotions.c
_COLUMNS = PromotionRow.columns(promotions)
_REPLAYING = _row.status == State.REPLAYING


def add(
    connection: Connection, tenant: str, name: str, columns: Mapping[str, object], delay: float
) -> PromotionRow:
    """The caller holds the name."""
    last = history(connection, tenant, name, 1)
    values = {"id": new_id(), "tenant": tenant, "name": name, "number": last[0].number + 1 if last else 1}
    decided_at = None if columns["status"] == State.REPLAYING else NOW
    new = insert(promotions).values(**values, **columns, due_at=NOW + delay, decided_at=decided_at)
    return PromotionRow.one(connection.execute(new.returning(*_COLUMNS)))


def find(connection: Connection, tenant: str, name: str, id_: str) -> PromotionRow | None:
    query = select(*_COLUMNS).where(_row.tenant == tenant, _row.name == name, _row.id == id_)
    return PromotionRow.first(connection.execute(query))


def history(connection: Connection, tenant: str, name: str, most: int | None = None) -> list[PromotionRow]:
    """Newest first. Only the newest can be under way."""
    query = select(*_COLUMNS).where(_row.tenant == tenant, _row.name == name)
    return PromotionRow.all(connection.execute(query.order_by(_row.number.desc()).limit(most)))


def due(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(_row.id).where(_REPLAYING, _row.due_at <= NOW)).all()


def claim(connection: Connection, id_: str, seconds: float) -> PromotionRow | None:
    """None means that it is over, or that another process has it."""
    free = or_(_row.lease.is_(None), _row.due_at <= NOW)
    change = update(promotions).where(_row.id == id_, _REPLAYING, free)
    leased = change.values(lease=secrets.token_hex(8), due_at=NOW + seconds)
    return PromotionRow.first(connection.execute(leased.returning(*_COLUMNS)))


def renew(
    connection: Connection, claimed: PromotionRow, seconds: float, pairs: Mapping[str, StoredPair] | None
) -> bool:
    """Save the replay so far. False means that it was cancelled, or that another process took it over."""
    change = update(promotions).where(_row.id == claimed.id, _REPLAYING, _row.lease == claimed.lease)
    return connection.execute(change.values(due_at=NOW + seconds, pairs=pairs)).rowcount == 1


def decide(
    connection: Connection, id_: str, status: State, detail: str, replay: StoredReplay | None = None
) -> bool:
    """False means that it was over already."""
    change = update(promotions).where(_row.id == id_, _REPLAYING)
    ended = change.values(status=status, detail=detail, replay=replay, pairs=None, lease=None, decided_at=NOW)
    return connection.execute(ended).rowcount == 1
