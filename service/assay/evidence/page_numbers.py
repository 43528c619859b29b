"""Page numbers, such as "Page 1 of 3", in any language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assay.evidence.matches import Extent
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.lexicon import ACCENT, lexicon, words_in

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

_NUMBER_AND_COUNT = re.compile(
    r"(?<![0-9,/])(?<![0-9][.:-])(?P<number>[0-9]{1,4})"
    r"(?:\s{0,3}(?:[/(|]|[页頁]?[ ,/]{0,3}共|(?P<word>[^\W\d]{1,6})\.?)\s{0,3}"
    r"(?P<count>[0-9]{1,4})\)?)?(?![0-9]|[.,/:-][0-9])"
)
_COUNT_FIRST = re.compile(r"共 ?(?P<count>[0-9]{1,4}) ?[页頁][ ,]{0,3}第 ?(?P<number>[0-9]{1,4}) ?[页頁]")
# These say "page" only before a number, so the vocabulary of labels can't have them.
_SHORT_FOR_PAGE = frozenset({"p", "pg", "s", "blatt", "side", "sheet", "str", "hal", "lk", "第"})
_OF = frozenset(
    {"of", "von", "de", "di", "van", "sur", "av", "af", "z", "ze", "из", "din", "od", "מתוך", "من"}
)
_POINTS_TO_A_PAGE = frozenset(
    {"on", "see", "to", "from", "auf", "siehe", "von", "voir", "la", "en", "op", "zie"}
)
_CELL_BREAK = re.compile(r"\t|  | [|·•] ")
_AROUND_A_NUMBER = " -[]()"


@dataclass(frozen=True)
class PageNumber:
    number: int
    count: int | None
    is_labelled: bool
    """Whether a word for "page" stands beside it. Without one, `3/4` may be a date or a fraction."""

    @property
    def is_plain(self) -> bool:
        """Whether it is plainly a page number. A figure alone may be anything."""
        return self.is_labelled or self.count is not None


def page_numbers_in(line: str) -> Iterator[PageNumber]:
    """What may number the page that this folded line is on: a number with a word for "page", or one alone."""
    if found := _COUNT_FIRST.search(line):
        yield PageNumber(int(found["number"]), int(found["count"]), True)
        return
    position = 0
    while found := _NUMBER_AND_COUNT.search(line, position):
        position = found.end()
        if found["word"] and (_is_page(found["word"]) or found["word"] in _SHORT_FOR_PAGE):
            position = found.end("word")  # In "Invoice 2210 page 1 of 2", the 1 is no count.
            continue
        number, count = int(found["number"]), int(found["count"]) if found["count"] else None
        before, after = line[max(0, found.start() - 2 * _NEAR) : found.start()], line[found.end() :][:_NEAR]
        if not 1 <= number <= (count or number):
            continue
        if _says_page(before, after, has_count=count is not None):
            yield PageNumber(number, count, True)
        elif _is_alone(before, after) and found["word"] in (None, *_OF):
            yield PageNumber(number, count, False)


def _says_page(before: str, after: str, *, has_count: bool) -> bool:
    words = words_in(before)
    if words and words[-1] in ("no", "nr"):
        words = words[:-1]
    if words and not re.search(r"[0-9]\W*\Z", before):
        if len(words) > 1 and words[-2] in _POINTS_TO_A_PAGE:
            return False  # "Continued on page 2".
        ends_its_cell = not after.partition("\t")[0].strip(_AROUND_A_NUMBER + "页頁")[:1].isalnum()
        if _is_page(words[-1]) and (has_count or ends_its_cell):
            return True
        is_first_in_cell = len(words_in(before.rpartition("\t")[2].rpartition("  ")[2])) == 1
        if words[-1] in _SHORT_FOR_PAGE and ends_its_cell and (has_count or is_first_in_cell):
            return True
    following = words_in(after)
    return len(following) == 1 and _is_page(following[0]) and (has_count or _is_alone(before, ""))


def _is_page(word: str) -> bool:
    """In the singular: "Pages: 3" on a fax cover is no page number."""
    return lexicon().phrases.get((word,)) == (Term.PAGE,)


def _is_alone(before: str, after: str) -> bool:
    """In its cell, which a tab or a wide gap ends."""
    left, right = _CELL_BREAK.split(before)[-1], _CELL_BREAK.split(after)[0]
    return not (left + right).strip(_AROUND_A_NUMBER)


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
