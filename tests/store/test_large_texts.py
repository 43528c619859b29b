"""The largest legal text, on PostgreSQL."""

import asyncio

from sqlalchemy import func, select

from assay.settings import Settings
from assay.store import extractions
from assay.store.database import open_database
from assay.store.queue import Lane
from assay.store.tables import submissions


async def test_it_is_compressed_the_quick_way_and_converted_off_the_event_loop(postgres_url, monkeypatch):
    settings, to_thread, handed_over = Settings(database_url=postgres_url), asyncio.to_thread, []

    def noted(function, *arguments):
        handed_over.append(function)
        return to_thread(function, *arguments)

    text = "Total 7,400.10 \0" * (settings.max_body_bytes // 16)
    extraction = {"id": "1", "contract_name": "bill", "contract_digest": "d"}
    submission = {"metadata": {}, "inputs": {}, "text": text}
    monkeypatch.setattr(asyncio, "to_thread", noted)
    async with open_database(settings) as database:
        await database.write(extractions.add, "t", extraction, submission, lane=Lane.AWAITED, delay=0)
        is_whole = (await database.read(extractions.submission_of, "1")).text == text
        method = select(func.pg_column_compression(submissions.c.text))
        assert await database.read(lambda connection: connection.scalar(method)) == "lz4"
    assert is_whole
    assert handed_over == [str.encode, bytes.decode]
