"""What the markup alone can't tell of whether a page's text is seen."""

from collections.abc import Iterator, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from assay.documents.formats.html.looks import Look, is_folded
from assay.documents.pieces import Unread

_MAY_BE_COVERED = Unread(
    "A blank box is drawn in front of the text, and may cover some of it. Print the page to a PDF."
)
_FOLDED = Unread(
    "A section that is folded away was left out. Open it, and print the page to a PDF.", is_small=True
)


def doubts_about(page: LexborHTMLParser, looks: Mapping[int, Look]) -> Iterator[Unread]:
    if any(each.mem_id in looks and is_folded(each) for each in page.css("details")):
        yield _FOLDED
    patches = {key for key, look in looks.items() if look.is_patch and look.shows_pictures}
    if patches:
        holders = {
            each.parent.mem_id: each.parent
            for each in page.css("*")
            if each.mem_id in patches and each.parent
        }
        if any(_is_patched(holder, patches) for holder in holders.values()):
            yield _MAY_BE_COVERED


def _is_patched(holder: LexborNode, patches: set[int]) -> bool:
    """A blank box that comes before all its neighbours' elements is taken for their background."""
    has_text = bool(holder.text(deep=False).strip())
    for child in holder.iter():
        is_blank = not child.text().strip()
        if has_text and is_blank and child.mem_id in patches:
            return True
        has_text = has_text or not is_blank
    return False
