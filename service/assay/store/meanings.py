"""The examples that teach the classifier, and their embeddings. Those take too long to make at each start."""

from collections.abc import Mapping, Sequence

from sqlalchemy import (
    Column,
    Connection,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
    bindparam,
    select,
)

from assay.learning.snapshot import Cutoff
from assay.store.columns import upsert
from assay.store.tables import examples, schema

MOST_EXAMPLES = 1_000
"""The newest. Each new review takes a new fit, and its time grows with the cube of their number."""

example_meanings = Table(
    "example_meanings",
    schema,
    Column(
        "serial",
        Integer,
        ForeignKey("examples.serial", ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    Column("model", Text, nullable=False),
    Column("meaning", LargeBinary, nullable=False),
)

_example, _row = examples.c, example_meanings.c
_NEWEST = (
    select(_example.serial)
    .where(_example.tenant == bindparam("tenant"), _example.name == bindparam("name"))
    .order_by(_example.serial.desc())
    .limit(MOST_EXAMPLES)
)
_NEWEST_UP_TO = _NEWEST.where(
    _example.serial <= bindparam("last_serial"), _example.extraction_id <= bindparam("last_id")
)


def newest_serials(connection: Connection, tenant: str, name: str, cutoff: Cutoff | None) -> list[int]:
    """The oldest first."""
    values: dict[str, object] = {"tenant": tenant, "name": name}
    if cutoff:
        values |= {"last_serial": cutoff.last_serial, "last_id": cutoff.last_id}
    return sorted(connection.scalars(_NEWEST_UP_TO if cutoff else _NEWEST, values))


def load(connection: Connection, serials: Sequence[int], model: str) -> dict[int, bytes]:
    query = select(_row.serial, _row.meaning).where(_row.serial.in_(serials), _row.model == model)
    return {row.serial: row.meaning for row in connection.execute(query)}


def keep(connection: Connection, meanings: Mapping[int, bytes], model: str) -> None:
    """Those of examples that have gone meanwhile are dropped, and the rest can't go until this commits."""
    left = select(_example.serial).where(_example.serial.in_(list(meanings)))
    serials = connection.scalars(left.with_for_update(read=True, key_share=True, skip_locked=True))
    if rows := [{"serial": each, "model": model, "meaning": meanings[each]} for each in sorted(serials)]:
        change = upsert(connection, example_meanings)
        new = {"model": change.excluded.model, "meaning": change.excluded.meaning}
        connection.execute(change.on_conflict_do_update(index_elements=[_row.serial], set_=new), rows)
