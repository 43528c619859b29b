"""What each reviewer has changed in a record that still waits for a decision."""

from dataclasses import asdict, dataclass

from sqlalchemy import BigInteger, Column, Connection, ForeignKey, Table, Text, and_, delete, or_, select

from assay.store.columns import AnyText, upsert
from assay.store.rows import TypedRow
from assay.store.tables import schema

edits = Table(
    "edits",
    schema,
    Column("extraction_id", Text, ForeignKey("extractions.id", ondelete="CASCADE"), primary_key=True),
    Column("person", Text, primary_key=True),  # A key's id. No foreign key: the local caller has none.
    Column("basis", AnyText, nullable=False),
    Column("page", AnyText, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("content", AnyText, nullable=False),
)

_row = edits.c


@dataclass(frozen=True)
class UnsavedEdits(TypedRow):
    basis: str
    """A stamp of the record that they were made to."""
    page: str
    """The random name of the open page that made them."""
    revision: int
    """Rises with each edit, from the revision that the page was opened with."""
    content: str
    """JSON, which only the review page looks into."""


def find(connection: Connection, id_: str, person: str) -> UnsavedEdits | None:
    query = select(*UnsavedEdits.columns(edits)).where(_row.extraction_id == id_, _row.person == person)
    return UnsavedEdits.first(connection.execute(query))


def keep(connection: Connection, id_: str, person: str, unsaved: UnsavedEdits, loaded: int) -> bool:
    """Store them, unless that would overwrite edits which their page hasn't seen. False if it would."""
    is_own_and_older = and_(_row.page == unsaved.page, _row.revision <= unsaved.revision)
    was_seen = _row.revision <= loaded
    values = asdict(unsaved)
    add = upsert(connection, edits).values(extraction_id=id_, person=person, **values)
    change = add.on_conflict_do_update(
        index_elements=list(edits.primary_key),
        set_={name: add.excluded[name] for name in values},
        where=or_(is_own_and_older, was_seen),
    )
    return connection.execute(change.returning(_row.revision)).first() is not None


def forget_person(connection: Connection, person: str) -> None:
    connection.execute(delete(edits).where(_row.person == person))


def has_any(connection: Connection, id_: str) -> bool:
    return connection.scalar(select(_row.person).where(_row.extraction_id == id_).limit(1)) is not None
