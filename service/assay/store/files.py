"""The files that were submitted, and what reading them gave besides text."""

from functools import partial

from sqlalchemy import Connection, func, insert, select, update

from assay.documents.document import Document
from assay.documents.pieces import File
from assay.store import documents
from assay.store.off_loop import off_loop
from assay.store.tables import file_names, files, submissions

_row = files.c


def add(connection: Connection, id_: str, file: File, document: Document | None) -> None:
    layout = documents.encode(document) if document else None
    row = {"extraction_id": id_, "charset": file.charset, "layout": layout, "content": file.content}
    connection.execute(insert(files), row)


def add_name(connection: Connection, id_: str, name: str) -> None:
    connection.execute(insert(file_names), {"extraction_id": id_, "name": name})


def name_of(connection: Connection, id_: str) -> str | None:
    name: str | None = connection.scalar(select(file_names.c.name).where(file_names.c.extraction_id == id_))
    return name


def stored_bytes(connection: Connection, id_: str) -> int:
    """How large an extraction's text and file are together. Neither is read."""
    sizes = select(func.length(submissions.c.text), func.length(_row.content)).outerjoin(
        files, _row.extraction_id == submissions.c.extraction_id
    )
    row = connection.execute(sizes.where(submissions.c.extraction_id == id_)).first()
    return sum(size or 0 for size in row or ())


def file_of(connection: Connection, id_: str) -> File | None:
    row = connection.execute(select(_row.content, _row.charset).where(_row.extraction_id == id_)).first()
    return None if row is None else File(row.content, row.charset)


def document_of(connection: Connection, id_: str, text: str) -> Document:
    """An extraction's text, with all else that was read from its file if it has one."""
    layout = connection.scalar(select(_row.layout).where(_row.extraction_id == id_))
    return off_loop(partial(documents.decode, text=text), layout) if layout else Document(text)


def keep_document(connection: Connection, id_: str, document: Document) -> None:
    connection.execute(
        update(files).where(_row.extraction_id == id_).values(layout=documents.encode(document))
    )
    connection.execute(
        update(submissions).where(submissions.c.extraction_id == id_).values(text=document.text)
    )
