"""Office files, as a person sees them. The readers need the `office` extra.

- `word`, `powerpoint`, `opendocument` and `rtf` say how each run looks and what is filled with which colour,
  in the terms of `runs` and `blocks`. What then shows, and how it is written, is decided once, in `viewer`.
- `sheets` does the same for the cells of XLSX, XLS and ODS workbooks.
- `package` and `markup` open the archive and its XML. `drawingml` reads what all Open XML files draw alike.
"""

import io
import re
from collections.abc import Iterator
from pkgutil import resolve_name
from zipfile import ZipFile

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office.markup import child
from assay.documents.formats.office.package import Package, PackagePart
from assay.documents.pieces import File, Piece, require_extra

_READERS = {
    "document": "word:read_word",
    "presentation": "powerpoint:read_powerpoint",
    "workbook": "sheets.xlsx:read_xlsx",
    "opendocument.text": "opendocument:read_text",
    "opendocument.presentation": "opendocument:read_slides",
    "opendocument.graphics": "opendocument:read_slides",
    "opendocument.spreadsheet": "sheets.ods:read_ods",
}
_USUAL_MAIN_PARTS = ("word/document.xml", "ppt/presentation.xml", "xl/workbook.xml", "xl/workbook.bin")
_MEDIA_TYPE = re.compile(rb"application/vnd\.oasis\.(opendocument\.[a-z]+)")


def read_office(file: File) -> Iterator[Piece]:
    """Any ZIP archive. Its main part tells whether it is a document, slides or a workbook."""
    with ZipFile(io.BytesIO(file.content)) as archive:
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise UnreadableDocument("The file is an encrypted ZIP archive. Send each file in it by itself.")
        package = Package(archive)
        found = _open_xml(package) or _opendocument(package)
        if found is None and _was_office(package):
            raise UnreadableDocument("The office file's main part is missing. Save or download it again.")
        if found is None:
            raise UnreadableDocument("The file is a ZIP archive. Send each file in it by itself.")
        kind, main = found
        if kind not in _READERS:
            raise UnreadableDocument(
                "The file is an Office or OpenDocument file of a kind that Assay doesn't read. "
                "Save it as a PDF."
            )
        require_extra("office", "an Office or OpenDocument file")
        yield from resolve_name(f"{__name__}.{_READERS[kind]}")(main)


def _was_office(package: Package) -> bool:
    """Whether what is left of it says so."""
    links, stated = package.find("_rels/.rels"), package.find("mimetype")
    return bool(
        (links and b'/officeDocument"' in links.content) or (stated and _MEDIA_TYPE.match(stated.content))
    )


def _open_xml(package: Package) -> tuple[str, PackagePart] | None:
    usual = filter(None, map(package.find, _USUAL_MAIN_PARTS))
    main = package.part("").related("officeDocument") or next(usual, None)
    if main and main.name.endswith(".bin"):
        raise UnreadableDocument("The file is a binary workbook (XLSB). Save it as XLSX.")
    return (main.root.tag, main) if main else None


def _opendocument(package: Package) -> tuple[str, PackagePart] | None:
    if package.root_of("META-INF/manifest.xml").find("file-entry/encryption-data") is not None:
        raise UnreadableDocument("The OpenDocument file is encrypted. Remove its password.")
    if (content := package.find("content.xml")) is None:
        return None
    if (stated := package.find("mimetype")) and (media_type := _MEDIA_TYPE.match(stated.content)):
        return media_type[1].decode(), content
    if b"opendocument:xmlns:office" in content.content:
        return f"opendocument.{child(content.root, 'body/*').tag}", content
    return None
