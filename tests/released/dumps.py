"""Saving a database as SQL, and restoring it as if it had been saved ten minutes ago."""

import sqlite3
import time
from contextlib import closing

from support.programs import output_of, program

_AGE_SECONDS = 600
# The columns of 0.1.0 that are compared with the clock. Those that only record history stay as they are.
_DEADLINES = (
    ("audits", "created_at"),
    ("calibrations", "due_at"),
    ("calibrations", "lease_ends_at"),
    ("deliveries", "due_at"),
    ("extractions", "claim_ends_at"),
    ("extractions", "due_at"),
    ("promotions", "due_at"),
    ("sessions", "ends_at"),
    ("skips", "until"),
)


def kind_of(url):
    return "sqlite" if url.startswith("sqlite") else "postgres"


def dump(url):
    if kind_of(url) == "sqlite":
        with closing(_sqlite(url)) as connection:
            connection.execute("BEGIN")  # Every table as of one moment.
            return "\n".join(connection.iterdump()) + "\n"
    options = ["--no-owner", "--no-privileges", "--rows-per-insert=1000"]
    lines = output_of([program("pg_dump"), *options, url]).splitlines()
    # Leave out comments, and the commands that only psql understands.
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\")))


async def restore(url, sql, notes, receiver_url):
    """Fill an empty database, using none of Assay's code.

    Two things can't be as they were. Deadlines move with the clock, so that today's date doesn't matter,
    and webhooks go to `receiver_url`, since the port that they were meant for may now be anybody's.
    """
    await _execute(url, sql)
    seconds = time.time() - _AGE_SECONDS - float(notes["saved_at"])
    changes = [f"UPDATE {table} SET {column} = {column} + {seconds};" for table, column in _DEADLINES]
    changes.append(
        f"UPDATE submissions SET webhook = replace(webhook, '{notes['receiver_url']}', '{receiver_url}');"
    )
    await _execute(url, "\n".join(changes))


async def _execute(url, script):
    if kind_of(url) == "sqlite":
        with closing(_sqlite(url)) as connection:
            connection.executescript(script)
        return
    import asyncpg

    connection = await asyncpg.connect(url)
    try:
        await connection.execute(script)
    finally:
        await connection.close()


def _sqlite(url):
    return sqlite3.connect(url.removeprefix("sqlite:///"), isolation_level=None)
