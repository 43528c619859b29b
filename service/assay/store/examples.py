"""The index of reviewed records. It holds hashes of words, and points to the text where that is kept."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from sqlalchemy import (
    CompoundSelect,
    Connection,
    bindparam,
    delete,
    func,
    insert,
    select,
    union_all,
)

from assay.store.rows import ExampleRow
from assay.store.tables import example_words, examples, extractions, results, submissions

POSTINGS_DEPTH = 24
"""Only a word's newest examples are read, so a look-up costs the same however many there are."""

_LAST_SERIAL = 2**31 - 1
_row = examples.c
_LATEST = select(func.max(_row.serial)).where(
    _row.tenant == bindparam("tenant"), _row.name == bindparam("name")
)
_LOAD = (
    select(*ExampleRow.columns(examples, extractions, submissions, results))
    .select_from(examples.join(extractions).join(submissions).join(results))
    .where(_row.serial.in_(bindparam("serials", expanding=True)))
    .where(_row.tenant == bindparam("tenant"), _row.name == bindparam("name"))
)


def add(connection: Connection, extraction_id: str, tenant: str, name: str, words: Sequence[int]) -> None:
    added = insert(examples).values(extraction_id=extraction_id, tenant=tenant, name=name)
    serial = connection.scalar(added.returning(_row.serial))
    connection.execute(insert(example_words), [{"word": word, "serial": serial} for word in words])


def remove(connection: Connection, extraction_id: str) -> None:
    connection.execute(delete(examples).where(_row.extraction_id == extraction_id))


def latest_serial(connection: Connection, tenant: str, name: str) -> int:
    """0 where there is no example."""
    return connection.scalar(_LATEST, {"tenant": tenant, "name": name}) or 0


def postings(connection: Connection, words: Sequence[int], up_to: int | None) -> dict[int, list[int]]:
    values = {f"word{index}": word for index, word in enumerate(words)}
    found = defaultdict(list)
    rows = connection.execute(
        _postings(len(words)), values | {"up_to": _LAST_SERIAL if up_to is None else up_to}
    )
    for word, serial in rows.all():
        found[word].append(serial)
    return found


def load(connection: Connection, tenant: str, name: str, serials: Sequence[int]) -> list[ExampleRow]:
    return ExampleRow.all(connection.execute(_LOAD, {"tenant": tenant, "name": name, "serials": serials}))


@cache
def _postings(count: int) -> CompoundSelect[int, int]:
    word, serial = example_words.c.word, example_words.c.serial
    newest = (
        select(word, serial).where(serial <= bindparam("up_to")).order_by(serial.desc()).limit(POSTINGS_DEPTH)
    )
    return union_all(
        *(select(newest.where(word == bindparam(f"word{index}")).subquery()) for index in range(count))
    )
