import asyncio
import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.documents.reading import read_document
from assay.settings import Settings
from support.files import at, pdf, table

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


async def test_the_operators_encoding_is_no_guess_and_the_senders_comes_first():
    reader = FileReader(Settings(legacy_encoding="windows-1250"))
    assert await reader.read(File(b"\xa35")) == read_document("Ł5".encode())
    assert await reader.read(File(b"\xa35", "windows-1252")) == read_document("£5".encode())
