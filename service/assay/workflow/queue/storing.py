"""Storing a new extraction with its document."""

from dataclasses import dataclass

from sqlalchemy import Connection

from assay.documents.document import Document
from assay.documents.pieces import File
from assay.findings import Code, Status
from assay.jsonvalues import JsonObject
from assay.store import extractions
from assay.store.formats.results import stored_failure
from assay.store.queue import Lane, Lease
from assay.workflow.records.records import found
from assay.workflow.records.showing import extraction_of
from assay.workflow.records.webhooks import announce
from assay.workflow.views import Extraction


@dataclass(frozen=True, kw_only=True)
class Content:
    """What is stored of a document. A file that comes with no `document` is left for a worker to read."""

    file: File | None = None
    document: Document | None = None
    unreadable: str | None = None
    """Why it is. The extraction then fails at once."""
    name: str | None = None
    may_be_rerun: bool = False

    @property
    def size(self) -> int:
        return len(self.file.content) if self.file else len(self.document.text if self.document else "")


def store_extraction(
    connection: Connection,
    tenant: str,
    columns: JsonObject,
    sent: JsonObject,
    content: Content,
    lane: Lane,
    delay: float,
    lease: Lease | None = None,
) -> Extraction | None:
    """None means that its idempotency key is taken. One that fails at once is not leased."""
    row = extractions.add_with_file(
        connection,
        tenant,
        columns,
        sent,
        file=content.file,
        document=content.document,
        file_name=content.name,
        lane=lane,
        delay=delay,
        lease=lease if content.unreadable is None else None,
        may_be_rerun=content.may_be_rerun,
    )
    if row is None:
        return None
    if content.unreadable is None:
        return extraction_of(row, None)
    result = stored_failure(Code.UNREADABLE_DOCUMENT, content.unreadable)
    extractions.decide(connection, row.id, Status.QUEUED, Status.FAILED, None)
    extractions.add_result(connection, row.id, result)
    return announce(connection, "extraction.finished", found(connection, tenant, row.id), result)
