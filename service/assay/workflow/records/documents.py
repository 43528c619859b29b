"""An extraction's document: reading its file once, and showing its text, its pages and the file itself."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import replace

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.documents.document import Document, Page, PageSource, UnreadableDocument
from assay.documents.formats import Format, format_of
from assay.documents.paging import text_of_pages
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.findings import Status
from assay.jsonvalues import JsonObject
from assay.settings import Settings
from assay.sharing.quota import largest_documents
from assay.store import extractions, files, queue
from assay.store.database import Database
from assay.store.off_loop import off_loop
from assay.store.reach import Reach
from assay.store.rows import LeasedRow
from assay.workflow.records.records import found_with_submission
from assay.workflow.refusals import Conflict, Expired, Invalid, NotFound

_ERASED = "The document has been erased."


class Documents:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.reader = FileReader(settings)
        self._max_pages = settings.max_pages
        self._loaded = largest_documents("running", settings.max_body_bytes)
        # Apart, since a run keeps its room for minutes. Showing takes many copies, so it gets less room.
        self._shown = largest_documents("shown", settings.max_body_bytes, each=1)

    @asynccontextmanager
    async def for_run(
        self, row: LeasedRow, lease: str, contract: Contract
    ) -> AsyncIterator[tuple[Document, JsonObject]]:
        """The document and inputs of a claimed extraction. A long one waits here until memory has room."""
        if row.file_bytes is None and row.text is not None and row.inputs is not None:
            yield Document(row.text), row.inputs
            return
        size = row.sent_bytes
        if row.file_bytes is not None and not row.text_bytes:
            size += await self._read_file(row.id, row.file_bytes, lease, contract)
        async with self._loaded.take(size):
            yield await self.database.read(_submitted, row.id)

    async def _read_file(self, id_: str, size: int, lease: str, contract: Contract) -> int:
        """Keeps the file's text, so that a later run need not read it again. Gives the text's length."""
        async with self._loaded.take(size):
            if (file := await self.database.read(files.file_of, id_)) is None:
                raise UnreadableDocument(_ERASED)
            document = await self.reader.read(file, for_pictures=contract.definition.images)
            await self.database.write(_keep, id_, lease, document)
        return len(document.text)

    async def room_to_show(self, id_: str) -> AbstractAsyncContextManager[None]:
        """For a request that loads an extraction's document. Large ones take turns at memory."""
        return self._shown.take(await self.database.look_up(files.stored_bytes, id_))

    async def get(self, tenant: str, id_: str) -> Document:
        return await self.database.read(_document, tenant, id_)

    async def file(self, tenant: str, id_: str) -> File:
        """The file as it was sent, with its name. For plain text, that is the document's text."""
        return await self.database.read(_file, tenant, id_)

    async def name(self, tenant: str, id_: str) -> str | None:
        """The name of its file. None if it was sent without one, or has been erased."""
        return await self.database.look_up(_name, tenant, id_)

    async def page(self, tenant: str, id_: str, number: int) -> Page:
        pages = (await self.get(tenant, id_)).pages
        if not 1 <= number <= len(pages):
            raise NotFound(f"The document has no page {number}. Only PDFs and images have pages.")
        return pages[number - 1]

    async def page_image(self, tenant: str, id_: str, number: int) -> bytes:
        page = await self.page(tenant, id_, number)
        try:
            return await self.reader.draw(await self.file(tenant, id_), page.source)
        except UnreadableDocument as error:
            raise Invalid(f"The page can't be drawn. {error}") from error

    async def preview(self, tenant: str, id_: str, number: int, *, is_large: bool) -> bytes | str:
        """A page as a JPEG or, if its file can't be drawn, as text. No worker need have read the file yet."""
        file, document = await self.file(tenant, id_), Document("")
        with suppress(Conflict):
            document = await self.get(tenant, id_)
        if not 1 <= number <= self._max_pages:
            raise NotFound(f"The document has no page {number}.")
        try:
            if format_of(file.content) not in (Format.PDF, Format.IMAGE):
                text = document.text or (await self.reader.read(file)).text
                return text_of_pages(text, [(number, number)])[0]
            is_read = number <= len(document.pages)
            source = document.pages[number - 1].source if is_read else PageSource(index=number - 1)
            return await (self.reader.draw if is_large else self.reader.thumbnail)(file, source)
        except UnreadableDocument as error:
            raise Invalid(f"The page can't be drawn. {error}") from error


def _keep(connection: Connection, id_: str, lease: str, document: Document) -> None:
    # Without the lease, this could write text back after it has been erased.
    if queue.holds(connection, id_, lease):
        files.keep_document(connection, id_, document)


def _submitted(connection: Connection, id_: str) -> tuple[Document, JsonObject]:
    submission = extractions.submission_of(connection, id_)
    if submission is None or submission.text is None:
        raise UnreadableDocument(_ERASED)
    return files.document_of(connection, id_, submission.text), submission.inputs


def _document(connection: Connection, tenant: str, id_: str) -> Document:
    status, text = _kept(connection, tenant, id_)
    if not text and status in (Status.QUEUED, Status.RUNNING):
        raise Conflict("The file has not been read yet. Ask again once the extraction has an outcome.")
    return files.document_of(connection, id_, text)


def _file(connection: Connection, tenant: str, id_: str) -> File:
    _, text = _kept(connection, tenant, id_)
    file = files.file_of(connection, id_) or File(off_loop(str.encode, text))
    return replace(file, name=files.name_of(connection, id_))


def _name(connection: Connection, tenant: str, id_: str) -> str | None:
    return files.name_of(connection, id_) if extractions.is_within(connection, Reach(tenant), id_) else None


def _kept(connection: Connection, tenant: str, id_: str) -> tuple[str, str]:
    row, submission = found_with_submission(connection, tenant, id_)
    if submission.text is None:
        raise Expired("The document was erased under its contract's retention policy.")
    return row.status, submission.text
