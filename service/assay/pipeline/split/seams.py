"""The place between two pages, and what can be seen by setting them side by side."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from assay.checks.mentions import as_value
from assay.evidence.naming import Terms
from assay.evidence.page_numbers import PageNumber
from assay.pipeline.split import titles
from assay.pipeline.split.fitting import Fitting
from assay.pipeline.split.known import ALIKE, Precedents
from assay.pipeline.split.numbering import Numbering
from assay.pipeline.split.pages import BundlePage, overlap
from assay.pipeline.split.titles import signs_in

OPEN = 1.0
"""Log-odds that lean one way, and leave a doubt."""
LONG = 6
"""In pages. Few pages of a longer document are its last."""

_SAME_TEXT = 0.85
"""Two scans of one page have this share of their words and figures in common, despite OCR's errors."""
_FEWEST_WORDS = 8
"""A page with fewer long words may have none in common with its own document."""
_FEWEST_CODES = 3
_A_HEADER = 20
"""In letters. Any two bills have "Invoice" and "Total" in common, and a header or a footer has more."""


@dataclass
class OpenDocument:
    """The pages since the last cut, without the blank ones."""

    pages: list[BundlePage] = field(default_factory=list)
    long_words: set[str] = field(default_factory=set)
    codes: set[str] = field(default_factory=set)
    totals: set[Decimal] = field(default_factory=set)
    main: BundlePage | None = None
    """The last page that is not of its terms or an annex."""

    has_annex: bool = False

    def add(self, page: BundlePage) -> None:
        self.has_annex |= page.is_annex and bool(self.pages)
        self.pages.append(page)
        self.long_words |= page.long_words
        self.codes |= page.codes
        self.totals |= page.stated.totals
        if page.genre not in titles.APPENDED:
            self.main = page


@dataclass(frozen=True, kw_only=True)
class Seam:
    """Between a document so far and the next page that isn't blank."""

    document: OpenDocument
    page: BundlePage
    position: int
    """The page's, in the file."""
    numbering: Numbering
    fitting: Fitting
    precedents: Precedents

    @property
    def first(self) -> BundlePage:
        return self.document.pages[0]

    @property
    def last(self) -> BundlePage:
        return self.document.pages[-1]

    @property
    def main(self) -> BundlePage:
        return self.document.main or self.last

    @cached_property
    def following_number(self) -> PageNumber | None:
        """The page's number, if it follows that of the page before, or of the one before some terms."""
        expected = {(each.number + 1, each.count) for each in (*self.last.numbers, *self.main.numbers)}
        found = [each for each in self.page.numbers if (each.number, each.count) in expected]
        return max(found, key=lambda each: (each.is_plain, not self.is_of_the_file(each)), default=None)

    def is_of_the_file(self, number: PageNumber) -> bool:
        return self.numbering.is_of_the_file(number, self.position)

    @property
    def counts_on(self) -> bool:
        """Whether a figure in the margin has gone up to the page's place in the document, in any notation."""
        place, earlier = len(self.document.pages) + 1, self.last.counters
        return any(
            number == place == earlier.get(around, 0) + 1 for around, number in self.page.counters.items()
        )

    @cached_property
    def is_numbered_one(self) -> bool:
        return any(each.number == 1 and each.is_plain for each in self.page.numbers)

    @cached_property
    def count_has_ended(self) -> bool:
        return any(each.number == each.count for each in (*self.last.numbers, *self.main.numbers))

    @property
    def has_ended(self) -> bool:
        """Whether the document so far closes, as a bill does with its total."""
        is_summed_up = self.first.genre in titles.BILLS and bool(self.main.stated.totals)
        return is_summed_up or self.last.is_from_a_till or "farewell" in self.last.foot_signs

    @cached_property
    def has_other_sender(self) -> bool:
        """Whether it has a title or a salutation, under a first line that is new to the document.

        All of a firm's post has the firm's name and address near the top. They don't make two pages one's.
        """
        page = self.page
        if page.genre in titles.APPENDED or not (page.is_titled or page.has_salutation):
            return False
        if not page.cells[0] or titles.title_in(page.cells[0][0]):
            return False
        name = {word for word in page.top_words if len(word) > 3}
        return len(name - self.first.words - self.last.words) > len(name) / 2

    @cached_property
    def opens_afresh(self) -> bool:
        """Whether it shows so much of a first page that a header or a number in common says nothing."""
        if self.is_numbered_one:
            return not self.page.is_annex or self.count_has_ended
        if self.page.is_titled and self.count_has_ended:
            return True
        if not (self.page.is_addressed and self.document.totals):
            return False
        if (
            self.has_total_of_its_own
            and self.page.has_letterhead
            and self.page.top_words.isdisjoint(self.first.top_words)
        ):
            return True
        has_other_head = overlap(self.page.head_words, self.first.head_words) < ALIKE
        return self.page.is_titled and (has_other_head or not self.is_like_the_last)

    @cached_property
    def has_same_number(self) -> bool:
        """Whether the page prints the document's own number, and has no other number or title of its own."""
        number = self.first.own_number
        if number is None or self.has_other_title or self.has_other_number or self.opens_afresh:
            return False
        return number == self.page.own_number or (len(number) > 3 and number in self.page.codes)

    @property
    def has_other_number(self) -> bool:
        return have_other_numbers(self.first, self.page) or self._has_other_caption

    @property
    def _has_other_caption(self) -> bool:
        """Under a contract for incidents, "Incident 2207" numbers a document. Else perhaps a section."""
        ours, theirs = self.first.caption, self.page.caption
        if not (ours and theirs and ours.word == theirs.word and ours.number != theirs.number):
            return False
        return any(ours.word in profile.nouns for profile in self.fitting.profiles)

    @property
    def has_other_title(self) -> bool:
        title = self.page.title
        if title is None or title.is_label or title.genre in (self.first.genre, *titles.APPENDED):
            return False
        # A bill may come with a slip to send back, or with a statement of what was used.
        return (
            title.genre not in (titles.REMITTANCE, titles.STATEMENT)
            or self.first.own_number not in self.page.codes
        )

    @property
    def has_total_of_its_own(self) -> bool:
        return bool(self.first.stated.totals and self.page.stated.totals - self.document.totals)

    @cached_property
    def changed_labels(self) -> list[Terms]:
        """Those that have another value than on the first page or the last, where that is of one form."""
        for other in (self.first, self.last):
            if self.page.likeness(other) >= ALIKE:
                same = self.page.stated.compared_with(other.stated)
                return [label for label in same if not same[label]]
        return []

    @cached_property
    def has_same_particulars(self) -> bool:
        """Whether its head repeats the first page's numbers and dates, and changes none."""
        if self.opens_afresh or self.has_other_title or self.has_other_number or self.changed_labels:
            return False
        if self.page.genre in titles.BILLS:  # A sender may write several on one day.
            return False
        ours = self.page.head_codes
        same = ours & (self.first.codes | self.last.codes)
        return self.has_the_date and len(same) > 1 and len(same) >= len(ours) / 2

    @property
    def has_the_date(self) -> bool:
        """A sender's telephone and tax numbers are on all its documents, and a date is not."""
        earlier = {*self.first.stated.dates.values(), *self.last.stated.dates.values()}
        return not earlier.isdisjoint(self.page.stated.dates.values())

    @property
    def shares_a_name(self) -> bool:
        ours = self.page.names | self.page.head_codes
        return any(not ours.isdisjoint(each.names) for each in (*self.document.pages[:2], self.last))

    @property
    def is_about_the_same(self) -> bool:
        """Whether it is another form, and most codes of it, or of the document, are in the other too."""
        if self.is_of_one_form and self.page.likeness(self.last) >= ALIKE:
            return False
        ours, theirs = (
            {code for code in codes if len(code) > 3} for codes in (self.page.codes, self.document.codes)
        )
        return len(ours & theirs) >= max(_FEWEST_CODES, min(len(ours), len(theirs)) / 2)

    @property
    def is_marked_copy(self) -> bool:
        """Whether it is the first page again but for a mark, as "Duplicate" is after "Original"."""
        page, first = self.page, self.first
        if (
            page.codes != first.codes
            or not page.codes
            or page.words == first.words
            or not self.is_of_one_form
        ):
            return False
        others = set(page.lines) ^ set(first.lines)
        return len(others) <= 4 and "copy" in signs_in("\n".join(others))

    @property
    def is_slip(self) -> bool:
        """Whether it is another form from the same sender for the same total, such as a card slip."""
        page, first = self.page, self.first
        if self.has_other_title or overlap(page.words, first.words) >= ALIKE or self.is_numbered_one:
            return False
        is_for_the_total = any(as_value(f"{total}") in page.codes for total in first.stated.totals)
        return (
            is_for_the_total and overlap(page.top_words, first.top_words) >= ALIKE and not page.is_addressed
        )

    @cached_property
    def shares_margins(self) -> bool:
        if self.opens_afresh or self.has_other_sender:
            return False
        return any(share_margins(each, self.page) for each in (self.last, self.first))

    @cached_property
    def is_of_one_form(self) -> bool:
        return self.page.likeness(self.first) >= ALIKE

    @cached_property
    def is_like_the_last(self) -> bool:
        """Whether it is about as like the page before as like the first."""
        return self.page.likeness(self.main) > self.page.likeness(self.first) - 0.2

    @cached_property
    def is_repeat(self) -> bool:
        page, first = self.page, self.first
        if (number := self.following_number) and number.is_plain and not self.is_of_the_file(number):
            return False
        return page.text == first.text or (not self.following_number and are_copies(page, first))

    @property
    def fewer_words(self) -> int:
        """The most long words that the page and the document could have in common."""
        return min(len(self.page.long_words), len(self.document.long_words))

    @property
    def is_strange(self) -> bool:
        """Whether they have next to none in common."""
        shared = len(self.page.long_words & self.document.long_words)
        return self.fewer_words >= _FEWEST_WORDS and shared <= max(1, self.fewer_words / 30)

    @property
    def says_it_continues(self) -> bool:
        return self.page.is_continued or self.last.goes_on


def are_copies(one: BundlePage, other: BundlePage) -> bool:
    if overlap(one.words, other.words) < _SAME_TEXT or one.own_number != other.own_number:
        return False
    return one.codes == other.codes or overlap(one.codes, other.codes) >= _SAME_TEXT


def have_other_numbers(first: BundlePage, page: BundlePage) -> bool:
    """Where each prints the other's too, one of them was taken from the wrong label."""
    ours, theirs = first.own_number, page.own_number
    return bool(ours and theirs and ours != theirs and (theirs not in first.codes or ours not in page.codes))


def share_margins(one: BundlePage, other: BundlePage) -> bool:
    others = list(other.margins)
    shared = (
        cell for cell in one.margins if extractOne(cell, others, scorer=ratio, score_cutoff=100 * _SAME_TEXT)
    )
    return sum(map(len, shared)) >= _A_HEADER
