"""Processes that open one database at the same moment."""

import asyncio
import sys

START_ON_CUE = """
import asyncio, sys
from assay.settings import Settings
from assay.store.database import open_database

async def start():
    async with open_database(Settings(database_url=sys.argv[1])):
        pass

print(flush=True)
input()
asyncio.run(start())
"""


async def start_together(database_url):
    """Gives the exit status of each of three."""
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    command = (sys.executable, "-c", START_ON_CUE, database_url)
    processes = [await asyncio.create_subprocess_exec(*command, **pipes) for _ in range(3)]
    for process in processes:
        await process.stdout.readline()
    await asyncio.gather(*(process.communicate(b"\n") for process in processes))
    return [process.returncode for process in processes]
