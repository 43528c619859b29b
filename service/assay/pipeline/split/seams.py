"""Whether a page starts a document. Each sign gives log-odds for a cut, and they are added up.

So 0 is even, 2 is about 7 to 1 for a cut, and -2 is as much against. A sign that settles the matter by itself
has 5 or more, and one that is only a hint has about 1. The weights are judged, and not fitted to any data.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import TypeAlias

from assay.evidence.naming import Terms
from assay.evidence.page_numbers import PageNumber
from assay.pipeline.split import titles
from assay.pipeline.split.fitting import Fitting
from assay.pipeline.split.known import ALIKE, AS_ALIKE, Precedents, likest_join
from assay.pipeline.split.pages import BundlePage, overlap
from assay.pipeline.split.stated import are_like_rows

Signs: TypeAlias = Iterator[tuple[str, float]]

_SAME_TEXT = 0.85
"""Two scans of one page have this share of their words and of their figures in common, despite OCR's errors."""
_OTHER_PAPER = 0.03
"""A4 and Letter differ in shape by 9%, and two scans of one size by 1%."""
_PROSE_WORDS = 8
_CLAUSE = re.compile(r"(?:§ ?|article |section |clause )?([0-9]{1,2})(?:\.[0-9]{1,2})*[.)]?\s+[^\W\d]")


@dataclass
class OpenDocument:
    """The pages since the last cut, without the blank ones."""

    pages: list[BundlePage] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    totals: set[Decimal] = field(default_factory=set)
    main: BundlePage | None = None
    """The last page that is not of its terms or an appendix."""

    def add(self, page: BundlePage) -> None:
        self.pages.append(page)
        self.words |= page.words
        self.totals |= page.stated.totals
        if page.genre != titles.APPENDIX:
            self.main = page


@dataclass(frozen=True, kw_only=True)
class Seam:
    """The place between a document so far and the next page that isn't blank."""

    document: OpenDocument
    page: BundlePage
    position: int
    """The page's, in the file."""
    is_numbered_through: bool
    """Whether every page of the file bears its position. A scanner or a batch print may have done that."""
    fitting: Fitting
    precedents: Precedents

    @property
    def first(self) -> BundlePage:
        return self.document.pages[0]

    @property
    def last(self) -> BundlePage:
        return self.document.pages[-1]

    @cached_property
    def following_number(self) -> PageNumber | None:
        """The page's number, if it is the next after that of the page before."""
        earlier = [*self.last.numbers, *(self.document.main or self.last).numbers]
        found = []
        for ours in self.page.numbers:
            if any((each.number + 1, each.count) == (ours.number, ours.count) for each in earlier):
                found.append(ours)
        return max(found, key=lambda each: (_is_plain(each), each.number != self.position), default=None)

    @cached_property
    def has_same_number(self) -> bool:
        """Whether the page prints the document's own number, and has no other number or title of its own."""
        number = self.first.own_number
        if number is None or self.has_other_title or self.has_other_number:
            return False
        return number == self.page.own_number or (len(number) > 3 and number in self.page.codes)

    @property
    def has_other_number(self) -> bool:
        return _have_other_numbers(self.first, self.page)

    @property
    def has_other_title(self) -> bool:
        title = self.page.title
        return bool(title and not title.is_label and title.genre not in (self.first.genre, titles.APPENDIX))

    @cached_property
    def shares_margins(self) -> bool:
        return _share_margins(self.last, self.page) or _share_margins(self.first, self.page)

    @cached_property
    def is_of_one_form(self) -> bool:
        return self.page.likeness(self.first) >= ALIKE

    @cached_property
    def is_repeat(self) -> bool:
        if self.following_number and _is_plain(self.following_number) and not self.is_numbered_through:
            return False
        if (
            self.page.own_number != self.first.own_number
            or overlap(self.page.words, self.first.words) < _SAME_TEXT
        ):
            return False
        return self.page.codes == self.first.codes or overlap(self.page.codes, self.first.codes) >= _SAME_TEXT

    @property
    def says_it_continues(self) -> bool:
        return not {"continued", "carried"}.isdisjoint(self.page.head_signs | self.last.foot_signs)


def signs_at(seam: Seam) -> dict[str, float]:
    """The log-odds of each sign that shows, by its name."""
    if seam.is_repeat:
        signs = {"repeats the first page": 8.0}
    else:
        signs = {name: odds for look in _LOOKS for name, odds in look(seam)}
    if (taught := _as_people_did(seam)) is not None:
        signs["as in a known document"] = taught - sum(signs.values())
    return signs


def _page_numbers(seam: Seam) -> Signs:
    ours = [each for each in seam.page.numbers if _is_plain(each)]
    theirs = [each for each in seam.last.numbers if _is_plain(each)]
    if following := seam.following_number:
        if seam.is_numbered_through and following.number == seam.position:
            yield "the file's next page number", -5 if _is_plain(following) else -3
            ours = [each for each in ours if each != following]
            theirs = [each for each in theirs if (each.number + 1, each.count) != following[:2]]
        else:
            yield "the next page number", -8 if _is_plain(following) else -4
            if _is_plain(following):
                return
    has_ended = any(each.number == each.count for each in theirs)
    if any(each.number == 1 and (each.is_labelled or each.count != 2 or has_ended) for each in ours):
        yield "page 1", 6 if has_ended else 5
    elif any(
        each.count and each.count == other.count and each.number > other.number
        for each in ours
        for other in theirs
    ):
        yield "a later page number", -4
    elif any(each.number == len(seam.document.pages) + 1 for each in seam.page.numbers) and not has_ended:
        if not following:
            yield "its place as page number", -5 if ours else -2
    elif has_ended:
        yield "after the last page number", 3
    elif any(each.count for each in theirs):
        yield "before the last page number", 1 if ours else -1.5


def _identity(seam: Seam) -> Signs:
    """One sender's documents look alike, and differ in what they state. So do no two pages of one."""
    page, first = seam.page, seam.first
    if seam.has_other_number:
        yield "another number of its own", 6
        return
    if seam.has_same_number:
        yield "the same number", -3
    if not seam.is_of_one_form:
        return
    pairs = [
        (first.stated.codes, page.stated.codes),
        (first.stated.dates, page.stated.dates),
        (first.stated.texts, page.stated.texts),
    ]
    changed = sum(min(2, _count_changed(ours, theirs)) for ours, theirs in pairs)
    if changed:
        yield "other values under the same labels", min(2 + changed, 5)
    if seam.document.totals and page.stated.totals - seam.document.totals and first.stated.totals:
        yield "a total of its own", 2
    if page.likeness(first) > seam.last.likeness(first) + 0.2:
        yield "the first page's form again", 4


def _title(seam: Seam) -> Signs:
    page = seam.page
    if titles.COVER in (page.genre, seam.first.genre):
        yield "a cover sheet", 6
    elif page.genre == titles.APPENDIX:
        yield "terms or an appendix", -7
    elif seam.has_other_title and page.genre != seam.last.genre:
        yield "another title", 3.5 if seam.first.genre else 2.5
    elif page.title and not seam.shares_margins and not seam.has_same_number:
        yield "a title", 1 if page.title.is_label else 2.5


def _opening(seam: Seam) -> Signs:
    """What a first page has, where it isn't a header that the page before has too."""
    page = seam.page
    if "salutation" in page.head_signs:
        yield "a salutation", 3 if "farewell" in seam.last.foot_signs else 1.5
    if seam.shares_margins:
        # Under one letterhead, a page of the same form may as well be the sender's next document.
        yield "the same header or footer", -1.5 if seam.is_of_one_form and seam.first.stated.totals else -3
        return
    pages = seam.document.pages
    if len(pages) > 1 and _share_margins(pages[-2], pages[-1]):
        yield "the header ends", 1.5
    if seam.has_same_number:
        return
    marks = [bool(page.own_number), bool(page.stated.dates), bool(page.stated.codes), page.has_headline]
    if any(marks):
        yield "a heading", 0.7 * sum(marks) - 0.5
    elif not page.title:
        yield "no heading", -1.5


def _flow(seam: Seam) -> Signs:
    page, last = seam.page, seam.last
    if seam.says_it_continues:
        yield "says that it continues", -5
    before = [line for line in last.printed_lines[-3:] if len(line.split()) >= _PROSE_WORDS]
    after = next((line for line in page.printed_lines[:3] if len(line.split()) >= _PROSE_WORDS), "")
    if before and before[-1][-1] not in ".!?:" and after[:1].islower():
        yield "a sentence runs on", -4
    elif before and after and after == page.printed_lines[0]:
        yield "prose goes on", -1.5
    if any(
        are_like_rows(row, other) for row in last.lines[-3:] for other in page.lines[:2]
    ) and are_like_rows(*(page.lines + ["", ""])[1:3]):
        yield "a table runs on", -3
    ours, theirs = _clauses(page), _clauses(last)
    if ours and theirs and ours[0] > 1 and ours[0] - theirs[-1] in (0, 1):
        yield "the next clause or item", -2.5
    if seam.first.genre in titles.BILLS and not seam.document.totals:
        yield "no total yet", -2 if page.stated.totals and not page.title else -1
    elif "farewell" in last.foot_signs or (seam.first.genre in titles.BILLS and last.stated.totals):
        yield "after a total or a farewell", 1


def _look(seam: Seam) -> Signs:
    page, last = seam.page, seam.last
    if page.aspect and last.aspect:
        ours, theirs = (min(each, 1 / each) for each in (page.aspect, last.aspect))
        if abs(ours / theirs - 1) > _OTHER_PAPER:
            yield "other paper", 3.5
        elif (page.aspect > 1) != (last.aspect > 1):
            yield "turned", 1.5
    if page.script and last.script and page.script not in (last.script, seam.first.script):
        yield "another script", 3
    if len(page.words) >= 15 and not seam.shares_margins:
        shared = len(page.words & seam.document.words) / min(len(page.words), len(seam.document.words) or 1)
        if shared < 0.1:
            yield "no words in common", 1.5


def _contracts(seam: Seam) -> Signs:
    """Whether the page has more of the document's fields, or those of another contract."""
    if seam.is_of_one_form:
        return
    fitting, so_far = seam.fitting, seam.document.pages[:3]
    before, here = fitting.coverages(so_far), fitting.coverages([seam.page])
    ours, its = before.index(max(before)), here.index(max(here))
    if ours != its and here[its] >= 0.3 and here[its] - max(here[ours], before[its]) >= 0.15:
        yield "another contract's fields", 3
    elif ours == its and before[ours] >= 0.2:
        gain = fitting.coverages([*so_far, seam.page])[ours] - before[ours]
        if gain >= here[ours] / 2 >= 0.05:
            yield "the rest of its fields", -1.5
    title_fit = max(fitting.title_fits(seam.page))
    if not seam.page.title and title_fit > 0 and not seam.shares_margins:
        yield "a contract's name", 2


def _as_people_did(seam: Seam) -> float | None:
    """The odds in place of all others, where a person has cut or joined such pages."""
    starts = seam.precedents.starting_like(seam.page)
    ours = seam.precedents.starting_like(seam.first)
    join = likest_join(ours[:1], seam.page) or (None if starts else likest_join(ours, seam.page))
    if join:
        likeness, before, later = join
        lead = likeness - max((each.likeness for each in starts), default=0)
        is_short = len(seam.document.pages) < len(ours[0].pages)
        has_news = (
            seam.has_other_number and not _have_other_numbers(ours[0].pages[0], later)
        ) or seam.is_repeat
        if not has_news and (lead > AS_ALIKE or (lead > -AS_ALIKE and is_short)):
            return -8
    if not starts:
        return None
    # A sender's second page may look like a first. What it says of itself counts, unless the known one said so too.
    known = starts[0].pages[0]
    was_mid_count = any(
        each.number > 1 and _is_plain(each) for start in starts for each in start.pages[0].numbers
    )
    is_mid_count = any(each.number > 1 and _is_plain(each) for each in seam.page.numbers)
    if (is_mid_count and not was_mid_count) or (
        seam.says_it_continues and not {"continued", "carried"} & known.head_signs
    ):
        return None
    if seam.is_of_one_form and (seam.has_same_number or (known.stated.totals and not seam.document.totals)):
        return None
    return 8


_LOOKS: list[Callable[[Seam], Signs]] = [_page_numbers, _identity, _title, _opening, _flow, _look, _contracts]


def _is_plain(number: PageNumber) -> bool:
    """Whether it is plainly a page number. A figure alone may be anything."""
    return number.is_labelled or number.count is not None


def _have_other_numbers(first: BundlePage, page: BundlePage) -> bool:
    ours, theirs = first.own_number, page.own_number
    return bool(ours and theirs and ours != theirs and (theirs not in first.codes or ours not in page.codes))


def _share_margins(one: BundlePage, other: BundlePage) -> bool:
    """Any two bills have "Invoice" and "Total" in common, so it takes more letters than those have."""
    return sum(map(len, one.margins & other.margins)) >= 20


def _count_changed(ours: dict[Terms, str], theirs: dict[Terms, str]) -> int:
    return sum(ours[label] != theirs[label] for label in ours.keys() & theirs.keys())


def _clauses(page: BundlePage) -> list[int]:
    return [int(found[1]) for line in page.lines if (found := _CLAUSE.match(line))]
