"""The signs that a page starts a document. Each gives log-odds for a cut, and `weighing.py` adds them up.

So 0 is even, 2 is about 7 to 1 for a cut, and -2 is as much against. A sign that settles the matter by itself
has 5 or more, and a hint has about 1. "Page 1 of 2" (+5) under the title "Terms of sale" (-8) is no cut.
The weights are judged, and not fitted to any data.
"""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from assay.pipeline.split import titles
from assay.pipeline.split.page_lines import is_prose
from assay.pipeline.split.pages import BundlePage
from assay.pipeline.split.scores import TitleFit, title_fits_of
from assay.pipeline.split.seams import LONG, Seam, share_margins
from assay.pipeline.split.stated import are_like_rows

Signs: TypeAlias = Iterator[tuple[str, float]]

_TITLE_PAGE_WORDS, _TITLE_PAGE_FIGURES = 40, 12
_OTHER_PAPER = 0.03
"""A4 and Letter differ in shape by 9%, and two scans of one size by about 1%."""
SOME_FIT = 0.3
"""About what one telling field adds to the fit of a contract that has ten."""
_CLAUSE = re.compile(
    r"(?:§ ?|article |section |clause )([0-9]{1,2})\b|([0-9]{1,2})(?:[.)](?:[0-9]\.?)? +|\t)[^\W\d]"
)


def _page_numbers(seam: Seam) -> Signs:
    following = seam.following_number
    if seam.numbering.is_bridged(seam.position):
        yield "between two pages of one numbering", -20
        return
    if following and not seam.is_of_the_file(following):
        if following.is_plain:
            yield "the next page number", -12 if following.count else -8
            return
        yield "the next figure in the margin", -4
    elif following:
        yield "the file's next page number", -5 if following.is_plain else -3

    ours = [each for each in seam.page.numbers if each.is_plain and each != following]
    theirs = [each for each in seam.last.numbers if each.is_plain and each.count]
    if seam.is_numbered_one:
        yield "page 1", 7 if seam.count_has_ended else 5
    elif following:
        return
    elif any(one.count == other.count and one.number > other.number for one in ours for other in theirs):
        yield "a later page number", -5
    elif seam.count_has_ended:
        yield "after the last page number", 3
    elif seam.counts_on:
        yield "a figure that counts the pages", -4
    elif any(each.number == len(seam.document.pages) + 1 for each in seam.page.numbers):
        yield "numbered as the next page", -5 if ours else -2
    elif theirs:
        yield "before the last page number", 1 if ours else -1.5


def _identity(seam: Seam) -> Signs:
    """One sender's documents look alike, and differ in what they state."""
    if seam.is_slip:
        yield "a slip for the same total", -4
        return
    if seam.has_other_number:
        yield "another number of its own", 7
        return
    if seam.has_same_number:
        yield "the same number", -3
    elif seam.has_same_particulars:
        yield "the same particulars", -2
    if seam.changed_labels and seam.is_of_one_form:
        # A numbered report may have a section for each policy or person, and an order a date for each line.
        most = 1 if seam.has_same_number else 2 if seam.following_number else 5
        yield "other values under the same labels", min(2 + len(seam.changed_labels), most)
    if seam.has_total_of_its_own:
        yield "a total of its own", 2 if seam.is_of_one_form or seam.shares_margins else 1
    if seam.is_of_one_form and not seam.is_like_the_last and not seam.following_number:
        yield "the first page's form again", 3


def _title(seam: Seam) -> Signs:
    page = seam.page
    if titles.COVER in (page.genre, seam.first.genre):
        yield "a cover sheet", 8
    elif page.genre == titles.ANNEX and seam.first.genre != titles.AGREEMENT:
        yield "an annex", -5  # One may be sent by itself, so other signs can outweigh this.
    elif page.genre in titles.APPENDED:
        yield "terms, contents or an agreement's annex", -10 if seam.is_numbered_one else -8
    elif page.is_annex:
        yield "an annex with a title", -2
    elif seam.has_other_title and page.genre != seam.last.genre:
        is_of_a_bill = page.genre in titles.BILLS or seam.first.genre in titles.BILLS
        yield "another title", 4.5 if is_of_a_bill and seam.first.genre else 2.5
    elif seam.has_ended and _numbers_something_new(seam):
        yield "the number of another genre", 3
    elif seam.shares_margins or seam.has_same_number or seam.has_same_particulars:
        return
    elif page.title:
        yield "a title", 1 if page.title.is_label else 2.5
    elif TitleFit.ITS_OWN in title_fits_of(page, seam.fitting.profiles):
        yield "a contract's name", 2


def _numbers_something_new(seam: Seam) -> bool:
    """An invoice may quote "Delivery note 6610". After its total, and for the first time, that is a title."""
    page = seam.page
    if page.genre not in titles.OFTEN_QUOTED or page.genre == seam.first.genre or seam.has_same_number:
        return False
    return bool(page.title_codes) and page.title_codes.isdisjoint(seam.first.codes | seam.last.codes)


def _opening(seam: Seam) -> Signs:
    """What a first page has, where it isn't a header that the page before has too."""
    page, pages = seam.page, seam.document.pages
    if page.has_salutation:
        yield "a salutation", 3 if seam.has_ended else 1.5
    if seam.shares_margins:
        # Under one letterhead, the sender's next document has the same margins too.
        if (
            not (seam.changed_labels or seam.has_other_number or seam.has_other_title)
            or not seam.is_of_one_form
        ):
            is_a_bill_again = page.genre in titles.BILLS and not seam.has_same_number
            is_filled_in = seam.is_of_one_form and seam.first.stated.totals
            may_be_whole = seam.has_total_of_its_own or is_a_bill_again or is_filled_in
            yield "the same header or footer", -1.5 if may_be_whole else -3
        return
    if len(pages) > 1 and share_margins(pages[-2], pages[-1]) and page.genre not in titles.APPENDED:
        yield "the header ends", 1.5
    if seam.has_same_number or seam.has_same_particulars or page.genre in titles.APPENDED:
        return
    if count := _opening_marks(page):
        yield "what a first page has", 0.75 * count - 0.5
    elif not (page.title or page.caption or seam.has_total_of_its_own or page.is_from_a_till):
        yield "nothing that a first page has", -1.5


def _till(seam: Seam) -> Signs:
    """A till's receipt is whole on one page. The end of a long roll looks the same, as does a card slip."""
    if not seam.page.is_from_a_till or seam.page.stated.totals & seam.document.totals:
        return
    if seam.document.totals or seam.has_ended or seam.first.genre not in (None, *titles.BILLS):
        yield "a till's receipt", 2.5


def _flow(seam: Seam) -> Signs:
    page, last = seam.page, seam.last
    if seam.says_it_continues:
        yield "says that it continues", -5
    before = [line for line in last.printed_lines[-3:] if is_prose(line)]
    after = [line for line in page.printed_lines[:3] if is_prose(line)]
    if before and after and before[-1][-1] not in ".!?:" and after[0][0].islower():
        yield "a sentence runs on", -4
    elif before and is_prose(page.printed_lines[0]) and not page.title:
        yield "prose goes on", -1.5
    top = page.lines[:3]
    starts_with_rows = (
        len(top) == 3 and are_like_rows(top[1], top[2]) and not (page.title or page.is_from_a_till)
    )
    if (
        starts_with_rows
        and not last.stated.totals
        and any(are_like_rows(row, top[1]) for row in last.lines[-4:])
    ):
        yield "a table runs on", -3
    ours, theirs = _clauses(page), _clauses(last)
    if ours and theirs and ours[0] > 1 and ours[0] - theirs[-1] == 1 and not page.title:
        yield "the next clause or item", -2.5


def _ending(seam: Seam) -> Signs:
    page, is_a_bill = seam.page, seam.first.genre in titles.BILLS
    if is_a_bill and not seam.document.totals:
        if page.stated.totals and not page.title:
            yield "the total that was missing", -1 if page.is_from_a_till else -2.5
    elif seam.has_ended:
        yield "after a total or a farewell", 1


def _parts(seam: Seam) -> Signs:
    """A long document has a title page, contents and annexes, and each may have a title and a page 1."""
    first, count = seam.first, len(seam.document.pages)
    if seam.last.genre == titles.CONTENTS:
        yield "after the contents", -12
    elif count == 1 and len(first.long_words) > 2 and len(first.words) < _TITLE_PAGE_WORDS:
        is_bare = not (first.stated.totals or first.labels or first.numbers or seam.is_of_one_form)
        is_bare &= len(first.codes) <= _TITLE_PAGE_FIGURES and not first.has_salutation
        if is_bare and len(first.long_words & seam.page.long_words) > len(first.long_words) / 2:
            yield "after its title page", -5
    if count >= LONG and not seam.count_has_ended:
        yield "in a long document", -2.5 if seam.document.has_annex else -1.5


def _look(seam: Seam) -> Signs:
    page, last = seam.page, seam.last
    if page.aspect and last.aspect and not seam.shares_margins:
        ours, theirs = (min(each, 1 / each) for each in (page.aspect, last.aspect))
        if abs(ours / theirs - 1) > _OTHER_PAPER:
            yield "other paper", 3.5
        elif (page.aspect > 1) != (last.aspect > 1):
            yield "turned", 1.5
    if page.script and last.script and page.script not in (last.script, seam.first.script):
        yield "another script", 3


def _subject(seam: Seam) -> Signs:
    """The weakest signs, for a page that has no header in common with its document."""
    page = seam.page
    if seam.shares_margins or seam.is_of_one_form or page.genre in titles.APPENDED:
        return
    if seam.is_strange:
        yield "no words in common", 1
    elif not page.title and len(page.long_words & seam.document.long_words) > max(seam.fewer_words / 6, 5):
        yield "the same subject", -1
    if (ours := page.setting) and (theirs := seam.last.setting):
        shift, growth = abs(ours.margin - theirs.margin), abs(ours.type_size / theirs.type_size - 1)
        if shift > 0.01 and growth > 0.1:
            yield "another margin and type size", 1
        elif shift < 0.003 and growth < 0.03 and not (page.title or seam.is_strange or seam.has_ended):
            yield "the same margin and type size", -1


def fit_of_fields(seam: Seam, *, by_meaning: bool) -> Signs:
    """Whether the page has more of the document's fields, or those of another contract."""
    if seam.is_of_one_form or seam.page.genre in (titles.TERMS, titles.CONTENTS):
        return
    so_far = seam.document.pages[:3]
    before, here, joined = (
        seam.fitting.fits(pages, by_meaning=by_meaning)
        for pages in (so_far, [seam.page], [*so_far, seam.page])
    )
    ours, its = before.index(max(before)), here.index(max(here))
    if max(joined) >= max(before[ours], here[its], SOME_FIT) + SOME_FIT:
        if not (seam.page.title or seam.page.has_letterhead or seam.has_ended):
            yield "the rest of its fields", -1.5
    elif here[its] >= SOME_FIT and (lead := here[its] - max(here[ours], before[its])) >= SOME_FIT:
        # A table fits some contract well, wherever in its document it stands.
        yield (
            "another contract's fields",
            min(1 + 3 * lead, 4 if _opening_marks(seam.page) or seam.page.title else 2.5),
        )


def _known_length(seam: Seam) -> Signs:
    """A known document that starts like this one had a further page, though with other words."""
    known, count = seam.precedents.starting_like(seam.first), len(seam.document.pages)
    if not known or count >= len(known[0].pages) or seam.precedents.starting_like(seam.page):
        return
    if known[0].pages[count].genre == seam.page.genre:
        yield "a known document goes on here", -3


LOOKS: list[Callable[[Seam], Signs]] = [
    _page_numbers,
    _identity,
    _title,
    _opening,
    _till,
    _flow,
    _ending,
    _parts,
    _look,
    _subject,
    _known_length,
]


def _opening_marks(page: BundlePage) -> int:
    has_headline = page.setting and page.setting.has_headline
    marks = [page.own_number, page.stated.dates, page.stated.codes, page.is_addressed, page.has_letterhead]
    return sum(map(bool, [*marks, has_headline]))


def _clauses(page: BundlePage) -> list[int]:
    return [int(found[found.lastindex or 0]) for line in page.lines if (found := _CLAUSE.match(line))]
