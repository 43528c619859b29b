"""Where a text's page numbering starts, as in "Page 1 of 3", in any language."""

import re
from collections.abc import Iterator

from assay.evidence.matches import Extent
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.lexicon import ACCENT

# A 1 and then the count of pages, as in `1/3`, `1 von 3`, `1 (3)` and `第1页 共3页`. The 1 comes first so
# that the search can skip from one to the next.
_FIRST_OF = re.compile(
    r"1(?<![0-9.,/-]1) ?(?P<between>[^0-9\n\t.:%*@x-]{1,8}?) ?(?P<count>[0-9]{1,4})\b(?![.,/-][0-9])"
)
_FIRST_IN_UNSPACED = re.compile(r"1(?<![0-9]1) ?[页頁][^0-9\n]{1,4}[0-9]{1,4} ?[页頁]")
_LINE_END = re.compile(r" *(?:[\n\t]|\Z)")
_WORD_BEFORE = re.compile(r"([^\W\d]+)(?:\W{0,2}no)?[^\w\n]{0,4}\Z")
_ACCENTS = re.compile(ACCENT)
_NEAR = 24  # In characters.


def first_pages(folded: str) -> Iterator[Extent]:
    """Each print of a page number that is 1 and gives the count of pages."""
    for found in _FIRST_OF.finditer(folded):
        if _is_a_page_number(found, folded):
            yield found.span()
    for found in _FIRST_IN_UNSPACED.finditer(folded):
        yield found.span()


def _is_a_page_number(found: re.Match[str], folded: str) -> bool:
    before = _WORD_BEFORE.search(_ACCENTS.sub("", folded[max(0, found.start() - _NEAR) : found.start()]))
    if before is None:
        after = folded[found.end() : found.end() + _NEAR].partition("\n")[0].split()
        return bool(after) and Term.PAGE in terms_of(after[0])
    terms = terms_of(before[1])
    # After a word that we don't know, only "1 of 1" at the end of its cell is sure enough.
    is_one_of_one = found["count"] == "1" and found["between"].strip().isalpha()
    ends_its_cell = bool(_LINE_END.match(folded, found.end()))
    return Term.PAGE in terms or (terms == {before[1]} and is_one_of_one and ends_its_cell)
