"""The pages that a bundle can be cut between."""

from collections.abc import Iterable

from assay.documents.document import Document
from assay.documents.lines import Extent


def page_extents(document: Document) -> list[Extent]:
    """Where each page lies in the text. Plain text has a page between each two form feeds, or is one."""
    if document.pages:
        return [(page.start, page.end) for page in document.pages]
    extents = []
    start = 0
    # Most programs end the last page with a form feed too.
    for page in document.text.rstrip().split("\f"):
        extents.append((start, start + len(page)))
        start += len(page) + 1
    return extents


def text_of_pages(text: str, ranges: Iterable[tuple[int, int]]) -> list[str]:
    """For each range, its first page to its last, counted from 1. Joined by form feeds, they are the text."""
    pages = text.split("\f")
    return ["\f".join(pages[first - 1 : last]) for first, last in ranges]
