import asyncio
import io
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
import pytest

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.documents.reading import read_document
from assay.settings import Settings
from support.files import at, pdf, table
from support.processes import eventually

BILL = File(pdf(at(40, 40, "Total 42.50")))
LONG = File(pdf(*[table([["a b c", "1", "2"]] * 50)] * 1000))


async def test_a_process_gives_the_same_document_as_reading_in_place():
    assert await FileReader(Settings()).read(BILL) == read_document(BILL)


async def test_a_slow_file_is_stopped_while_the_event_loop_goes_on():
    reading = asyncio.create_task(FileReader(Settings(read_seconds=0.2)).read(LONG))
    await asyncio.sleep(0.05)
    assert not reading.done()
    with pytest.raises(UnreadableDocument, match=r"over 0\.2 seconds.*ASSAY_READ_SECONDS"):
        await reading


async def test_a_file_that_unpacks_past_the_memory_limit_harms_no_other():
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(200 * 2**20))
    reader = FileReader(Settings(read_memory_bytes=128 * 2**20))
    with pytest.raises(UnreadableDocument, match=r"memory.*ASSAY_READ_MEMORY_BYTES"):
        await reader.read(File(content.getvalue()))
    assert (await reader.read(BILL)).text == "Total 42.50"


async def test_too_many_pages_are_refused_before_they_are_read():
    with pytest.raises(UnreadableDocument, match=r"over 999 pages.*ASSAY_MAX_PAGES"):
        await FileReader(Settings(max_pages=999)).read(LONG)


async def test_a_reading_that_is_cancelled_ends_its_process(monkeypatch):
    started = asyncio.get_running_loop().create_future()
    start = asyncio.create_subprocess_exec

    async def noted(*arguments, **options):
        started.set_result(await start(*arguments, **options))
        return started.result()

    monkeypatch.setattr(asyncio, "create_subprocess_exec", noted)
    reading = asyncio.create_task(FileReader(Settings()).read(LONG))
    process = await started
    reading.cancel()
    await asyncio.wait([reading])
    assert process.returncode < 0


async def test_a_file_that_proves_slow_is_read_at_a_lower_priority(monkeypatch):
    def is_lowered(child):
        with suppress(psutil.NoSuchProcess):
            return "assay.documents.process" in child.cmdline() and child.nice() == 5

    monkeypatch.setattr("assay.documents.reader._QUICK_SECONDS", 0.01)
    reading = asyncio.create_task(FileReader(Settings()).read(LONG))
    await eventually(lambda: any(map(is_lowered, psutil.Process().children())))
    reading.cancel()
    await asyncio.wait([reading])


async def test_the_operators_encoding_is_no_guess_and_the_senders_comes_first():
    reader = FileReader(Settings(legacy_encoding="windows-1250"))
    assert await reader.read(File(b"\xa35")) == read_document("Ł5".encode())
    assert await reader.read(File(b"\xa35", "windows-1252")) == read_document("£5".encode())
