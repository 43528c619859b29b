"""`assay migrate`."""

import asyncio

from assay.cli.terminal import say
from assay.settings import Settings
from assay.store.database import open_database


def migrate() -> None:
    """Bring the database's tables up to date, and do nothing else."""

    async def run() -> None:
        async with open_database(Settings()):
            say("The database is up to date.")

    asyncio.run(run())
