"""An extraction's document: reading its file once, and showing its text, its pages and the file itself."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row

from assay.checks.verdict import Status
from assay.documents.document import Document, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reader import Reader
from assay.store import files, queue
from assay.store.database import Database
from assay.workflow.records import found_with_submission
from assay.workflow.refusals import Conflict, Expired, Invalid, NotFound


@dataclass(frozen=True)
class Documents:
    database: Database
    reader: Reader

    async def for_run(self, row: Row[Any], lease: str) -> Document:
        """The document of a claimed extraction. Its file is read by the first run that gets through it."""
        if not row.has_file:
            return Document(row.text)
        if row.text:
            return await self.database.read(files.document_of, row.id, row.text)
        if (file := await self.database.read(files.file_of, row.id)) is None:
            raise UnreadableDocument("The file has been erased.")
        document = await self.reader.read(file)
        await self.database.write(_keep, row.id, lease, document)
        return document

    async def get(self, tenant: str, id_: str) -> Document:
        return await self.database.read(_document, tenant, id_)

    async def file(self, tenant: str, id_: str) -> File:
        """The file as it was sent. For plain text, that is the document's text."""
        return await self.database.read(_file, tenant, id_)

    async def page_image(self, tenant: str, id_: str, number: int) -> bytes:
        pages = (await self.get(tenant, id_)).pages
        if not 1 <= number <= len(pages):
            raise NotFound(f"The document has no page {number}. Only PDFs and images have pages.")
        try:
            return await self.reader.draw(await self.file(tenant, id_), pages[number - 1].source)
        except UnreadableDocument as error:
            raise Invalid(f"The page can't be drawn. {error}") from error


def _keep(connection: Connection, id_: str, lease: str, document: Document) -> None:
    # Without the lease, this could write text back after it has been erased.
    if queue.holds(connection, id_, lease):
        files.keep_document(connection, id_, document)


def _document(connection: Connection, tenant: str, id_: str) -> Document:
    status, text = _kept(connection, tenant, id_)
    if not text and status in (Status.QUEUED, Status.RUNNING):
        raise Conflict("The file has not been read yet. Ask again once the extraction has an outcome.")
    return files.document_of(connection, id_, text)


def _file(connection: Connection, tenant: str, id_: str) -> File:
    _, text = _kept(connection, tenant, id_)
    return files.file_of(connection, id_) or File(text.encode())


def _kept(connection: Connection, tenant: str, id_: str) -> tuple[str, str]:
    row, submission = found_with_submission(connection, tenant, id_)
    if submission.text is None:
        raise Expired("The document was erased under its contract's retention policy.")
    return row.status, submission.text
