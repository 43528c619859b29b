"""Office files are ZIP archives. What one holds tells whether it is a document, slides or a workbook."""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office_parts import Package, Part
from assay.documents.formats.opendocument import kind_of_opendocument, read_opendocument
from assay.documents.formats.powerpoint import read_powerpoint
from assay.documents.formats.word import read_word
from assay.documents.pieces import File, Piece

_USUAL_MAIN_PARTS = ("word/document.xml", "ppt/presentation.xml", "xl/workbook.xml", "xl/workbook.bin")


def read_office(file: File) -> Iterator[Piece]:
    with ZipFile(io.BytesIO(file.content)) as archive:
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise UnreadableDocument("The file is an encrypted ZIP archive. Send each file in it by itself.")
        package = Package(archive)
        main = _main_part(package)
        match _kind_of(main) if main else kind_of_opendocument(package):
            case "document" if main:
                yield from read_word(main)
            case "presentation" if main:
                yield from read_powerpoint(main)
            case "workbook" | "spreadsheet":
                from assay.documents.formats.sheets import read_workbook

                yield from read_workbook(file)
            case "text" | "presentation" | "graphics":
                yield from read_opendocument(package)
            case None:
                raise UnreadableDocument("The file is a ZIP archive. Send each file in it by itself.")
            case _:
                raise UnreadableDocument(
                    "The file is an Office or OpenDocument file of a kind that Assay doesn't read. "
                    "Save it as a PDF."
                )


def _main_part(package: Package) -> Part | None:
    usual = (package.part(name) for name in _USUAL_MAIN_PARTS if name in package)
    return package.part("").related("officeDocument") or next(usual, None)


def _kind_of(main: Part) -> str:
    return "workbook" if main.name.endswith(".bin") else main.root.tag
