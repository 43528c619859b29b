"""What became of each record that was read under an error bound. It outlives the record."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from sqlalchemy import Connection, delete, func, insert, select, update

from assay.store.tables import fates, snapshots


class Fate(StrEnum):
    HELD = "held"  # Or rejected by a rule, or failed.
    AUDITED = "audited"  # It would have been accepted, but was drawn by lot.
    ACCEPTED = "accepted"
    REPORTED = "reported"  # It was accepted, and now waits for a review.
    CORRECTED = "corrected"  # It was accepted, and a review found it wrong.


WAS_ACCEPTED = (Fate.ACCEPTED, Fate.REPORTED, Fate.CORRECTED)
_row = fates.c


def add(connection: Connection, snapshot_id: str, extraction_id: str, fate: Fate) -> None:
    connection.execute(
        insert(fates), {"snapshot_id": snapshot_id, "extraction_id": extraction_id, "fate": fate}
    )


def change(connection: Connection, extraction_id: str, old: Fate, new: Fate) -> None:
    connection.execute(
        update(fates).where(_row.extraction_id == extraction_id, _row.fate == old).values(fate=new)
    )


def counts(connection: Connection, snapshot_id: str) -> Counter[str]:
    """Of the fates of the records that were accepted."""
    query = select(_row.fate, func.count()).where(
        _row.snapshot_id == snapshot_id, _row.fate.in_(WAS_ACCEPTED)
    )
    return Counter(dict(connection.execute(query.group_by(_row.fate)).all()))


def latest(
    connection: Connection, snapshot_id: str, most: int, *, among: Sequence[Fate] = (), after: str = ""
) -> Sequence[str]:
    """Oldest first. `after` is an extraction's id."""
    query = select(_row.fate).where(_row.snapshot_id == snapshot_id, _row.extraction_id > after)
    if among:
        query = query.where(_row.fate.in_(among))
    return connection.scalars(query.order_by(_row.extraction_id.desc()).limit(most)).all()[::-1]


def hand_over(connection: Connection, snapshot_id: str, successor_id: str) -> None:
    """The bound goes on, so what it accepted before still counts."""
    connection.execute(update(fates).where(_row.snapshot_id == snapshot_id).values(snapshot_id=successor_id))


def forget(connection: Connection, tenant: str, name: str) -> None:
    """Those under every bound that the name has had."""
    own = select(snapshots.c.id).where(snapshots.c.tenant == tenant, snapshots.c.name == name)
    connection.execute(delete(fates).where(_row.snapshot_id.in_(own)))
