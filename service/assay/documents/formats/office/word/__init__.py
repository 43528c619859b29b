"""Word documents as Word shows them, with their headers, footers and notes. Changes read as accepted.

python-docx can't tell what a style hides or how a clause is numbered, and drops tracked insertions.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.colours import WHITE
from assay.documents.formats.office.markup import child, is_on
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.viewer import Viewer
from assay.documents.formats.office.word.story import Story, WordFile
from assay.documents.pieces import Piece


def read_word(main: PackagePart) -> Iterator[Piece]:
    settings = main.related_root("settings")
    document = WordFile(main, settings)
    body = Story(document, main).read(child(main.root, "body"))
    headers, footers = (
        [block for part in _margins(main, settings, kind) for block in Story(document, part).read(part.root)]
        for kind in ("header", "footer")
    )
    parts = [headers, body, footers, list(document.notes("footnote")), list(document.notes("endnote"))]
    is_painted = is_on(settings.find("displayBackgroundShape"))
    paper = document.styles.paper(child(main.root, "background")) if is_painted else WHITE
    yield from Viewer().pages(parts, paper)


def _margins(main: PackagePart, settings: Element, kind: str) -> list[PackagePart]:
    """The headers or footers that some section shows. Word keeps those that are switched off."""
    has_even = is_on(settings.find("evenAndOddHeaders"))
    current: dict[str, PackagePart | None] = {}  # A section that names none has those of the one before.
    shown = []
    for section in (*main.root.iterfind(".//p/pPr/sectPr"), *main.root.iterfind("body/sectPr")):
        for reference in section.iterfind(f"{kind}Reference"):
            current[reference.get("type", "default")] = main.linked(reference.get("r:id"))
        uses = {"first": is_on(section.find("titlePg")), "default": True, "even": has_even}
        shown += [part for pages, is_used in uses.items() if is_used and (part := current.get(pages))]
    return list(dict.fromkeys(shown))
