"""Bringing a database's tables up to date."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, func, select

from assay.errors import AssayError

_LOCK = int.from_bytes(b"assay")


def migrate(connection: Connection) -> None:
    """Apply what is missing. Processes that start together take turns, and the later ones find it done."""
    # On SQLite, a write transaction already has the whole database to itself.
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "assay.store:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise AssayError(f"The database was set up by a newer Assay; upgrade this one. {error}") from error
