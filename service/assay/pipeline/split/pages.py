"""One page of a bundle, and what can be seen on it alone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Set
from functools import cached_property
from statistics import median
from typing import NamedTuple

from assay.checks.mentions import as_value
from assay.documents.document import SCALE, Document, Page
from assay.documents.lines import has_digits
from assay.documents.paging import page_extents
from assay.evidence.naming import Term, Terms, terms_of
from assay.evidence.naming.lexicon import IS_UNSPACED, lexicon, words_in
from assay.evidence.naming.phrases import each_phrase
from assay.evidence.page_numbers import PageNumber
from assay.pipeline.split import page_edges, titles
from assay.pipeline.split.page_lines import (
    FOOT_LINES,
    HEAD_CHARACTERS,
    HEAD_LINES,
    PROSE_WORDS,
    RUN_ON,
    SHORT_CELL,
    TITLE_LINES,
    PageLines,
)
from assay.pipeline.split.page_titles import own_number_of, titles_on
from assay.pipeline.split.stated import Stated, stated_on
from assay.pipeline.split.titles import Title, signs_in

_HEAD_WORDS = 40
_FEWEST_LETTERS = 8
"""OCR makes a few letters of the specks on a blank page."""
_LARGE_TYPE = 1.4
_CONTACT = re.compile(r"\w@\w|www\.|\b(?:tel|phone|telefon|fax)\b|\([0-9]{3}\) ?[0-9]{3}")
_SAYS_IT_IS_BLANK = re.compile(
    r"left blank|intentionally blank|blank page|leerseite|absichtlich leer|page blanche"
)
_GREETING = re.compile(r"(?:hi|hello|hallo|guten tag|bonjour|hola|ciao|hej)\b[^0-9\t]{0,30}[,!]")
_TIME_OF_DAY = re.compile(r"\b[0-2]?[0-9]:[0-5][0-9]\b")
_ENDS_IN_AN_AMOUNT = re.compile(r"[0-9]\W{0,3}\Z")
_CAPTION = re.compile(r"([^\W\d]{4,}) (?:no\.? ?|#)?((?:[a-z]{1,4}-)?[0-9]{3,})\b")
_TILL_WORDS = 12
"""The most that a line of a till roll holds."""


class Setting(NamedTuple):
    """How a page's text is set, in fractions of the page."""

    margin: float
    type_size: float
    has_headline: bool
    """Whether some word near the top is in much larger type than most."""


class Caption(NamedTuple):
    """A word and a number with which a page starts, such as "Incident 2207"."""

    word: str
    number: str


class BundlePage(PageLines):
    """Each part is found when it is first asked for. Only `aspect` and `setting` need more than text."""

    def __init__(self, text: str, page: Page | None = None) -> None:
        super().__init__(text)
        self._page = page

    @cached_property
    def is_blank(self) -> bool:
        if len(self.text) < 120 and _SAYS_IT_IS_BLANK.search(" ".join(self.lines)):
            return True
        return (
            sum(map(str.isalnum, self.text[:500])) < _FEWEST_LETTERS
            and not self.title
            and len(self.text) < 500
        )

    @property
    def aspect(self) -> float | None:
        return self._page.aspect if self._page else None

    @cached_property
    def setting(self) -> Setting | None:
        words = list(self._page.words_between(self._page.start, self._page.end)) if self._page else []
        heights = [word.bottom - word.top for word in words if word.end - word.start > 2]
        if not heights or not (height := median(heights)):
            return None
        lefts = sorted(word.left for word in words)
        return Setting(
            margin=lefts[len(lefts) // 30] / SCALE,  # A few words may stand in the margin.
            type_size=height / SCALE,
            has_headline=max(heights[:_HEAD_WORDS]) >= _LARGE_TYPE * height,
        )

    @cached_property
    def long_words(self) -> frozenset[str]:
        """Those that say what it is about. Any two pages in one language share short ones."""
        return frozenset(word for word in self.words if len(word) > 4)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self._words)

    @cached_property
    def head_words(self) -> frozenset[str]:
        return frozenset(self._words[:_HEAD_WORDS])

    @cached_property
    def top_words(self) -> frozenset[str]:
        """Those of its first line, which as a rule names the sender."""
        return frozenset(words_in(self.lines[0][:SHORT_CELL]))

    @cached_property
    def head_terms(self) -> Terms:
        words = words_in("\n".join(self.lines[:TITLE_LINES])[:HEAD_CHARACTERS])
        return frozenset(term for phrase in each_phrase(words) for term in phrase.terms)

    @cached_property
    def labels(self) -> frozenset[str]:
        """What stands before a colon."""
        cells = (cell for line in self.cells for cell in line if ":" in cell[:SHORT_CELL])
        return frozenset(" ".join(words_in(cell.partition(":")[0])) for cell in cells)

    @cached_property
    def _words(self) -> list[str]:
        """Where words aren't spaced, each pair of letters stands for one."""
        found: list[str] = []
        for word in words_in("\n".join(self.lines)):
            if IS_UNSPACED(word):
                found += (word[start : start + 2] for start in range(len(word) - 1))
            elif len(word) > 2:
                found.append(word)
        return found

    @cached_property
    def codes(self) -> frozenset[str]:
        """Every word with a digit in it, without its punctuation."""
        words = " ".join(self.lines).split()
        return frozenset(as_value(word) for word in words if has_digits(word))

    @property
    def states_nothing(self) -> bool:
        """Whether it has no number, date or amount. A lone digit, as in "see page 2", is none."""
        return all(len(code) < 2 for code in self.codes)

    @cached_property
    def head_codes(self) -> frozenset[str]:
        """The long ones in its first lines."""
        words = " ".join(self.lines[: HEAD_LINES // 2])[:RUN_ON].split()
        return frozenset(code for code in map(as_value, words) if len(code) > 5 and has_digits(code))

    @cached_property
    def names(self) -> frozenset[str]:
        """The firms that its head names, and the long codes that it gives under labels."""
        found = {code for code in self.stated.codes.values() if len(code) > 4}
        for line in self.cells[:TITLE_LINES]:
            for cell in line:
                words = words_in(cell[-SHORT_CELL:].rpartition(":")[2])
                if (
                    1 < len(words) < PROSE_WORDS
                    and len(words[-1]) > 2
                    and words[-1:] in lexicon().signs["legal_form"]
                ):
                    found.add("".join(words))
        return frozenset(found)

    @cached_property
    def script(self) -> str:
        """That of most of its letters, such as LATIN."""
        scripts = Counter(script_of(word[0]) for word in self._words)
        return scripts.most_common(1)[0][0] if scripts else ""

    @cached_property
    def scripts(self) -> frozenset[str]:
        return frozenset(script_of(word[0]) for word in self.words)

    @cached_property
    def margins(self) -> frozenset[str]:
        return page_edges.margins_of(self)

    @cached_property
    def numbers(self) -> list[PageNumber]:
        return page_edges.numbers_on(self)

    @cached_property
    def counters(self) -> dict[tuple[str, str], int]:
        return page_edges.counters_on(self)

    @cached_property
    def is_continued(self) -> bool:
        return page_edges.is_continued(self)

    @cached_property
    def goes_on(self) -> bool:
        return page_edges.goes_on(self)

    @cached_property
    def _titles(self) -> list[tuple[Title, str]]:
        return titles_on(self)

    @cached_property
    def title(self) -> Title | None:
        """The first that is no mere label. Among labels, "Invoice no." comes before "Order no."."""

        def rank(title: Title) -> tuple[bool, bool]:
            is_quoted = title.is_label and title.genre in titles.OFTEN_QUOTED
            return title.is_label, is_quoted or title.genre == titles.ANNEX

        return min((title for title, _ in self._titles), key=rank, default=None)

    @cached_property
    def title_codes(self) -> frozenset[str]:
        """The words with digits that stand in its title."""
        cells = (cell for title, cell in self._titles if title == self.title)
        return frozenset(as_value(word) for cell in cells for word in cell.split() if has_digits(word))

    @cached_property
    def caption(self) -> Caption | None:
        found = _CAPTION.match(self.lines[0])
        return Caption(found[1], found[2]) if found else None

    @property
    def is_annex(self) -> bool:
        """It may have a title of its own too."""
        return any(title.genre == titles.ANNEX for title, _ in self._titles)

    @cached_property
    def is_addressed(self) -> bool:
        """Whether its head names a recipient, as a first page does."""
        if self.has_salutation:
            return True
        cells = (cell for line in self.cells[:TITLE_LINES] for cell in line if len(cell) < 40)
        return any(
            terms_of(cell.partition(":")[0]) - {Term.NAME, Term.ADDRESS} == {Term.BUYER} for cell in cells
        )

    @cached_property
    def has_salutation(self) -> bool:
        return "salutation" in self.head_signs or any(map(_GREETING.fullmatch, self.lines[:HEAD_LINES]))

    @property
    def is_a_letter(self) -> bool:
        """And no more than that: a bill that starts "Dear customer" has a title, a number or a total."""
        return self.has_salutation and not (self.title or self.stated.totals)

    @property
    def is_from_a_till(self) -> bool:
        """As far as a page with no title shows it."""
        return not self.title and self.is_rung_up

    @cached_property
    def is_rung_up(self) -> bool:
        """Whether it has short lines with the time of day, how it was paid, and a total or change."""
        if not _TIME_OF_DAY.search(self.text):
            return False
        if self.is_addressed or any(len(line.split()) > _TILL_WORDS for line in self.lines):
            return False
        labels = self._labels_of_amounts
        return Term.PAID in labels and (bool(self.stated.totals) or Term.CHANGE in labels)

    @property
    def may_be_rung_up(self) -> bool:
        """Whether it shows change or, naming no recipient, a payment or the time of day."""
        if Term.CHANGE in self._labels_of_amounts:
            return True
        if self.is_addressed or any(len(line) > RUN_ON for line in self.lines):
            return False
        return Term.PAID in self._labels_of_amounts or bool(_TIME_OF_DAY.search(self.text))

    @cached_property
    def _labels_of_amounts(self) -> Terms:
        amounts = (line for line in self.lines if _ENDS_IN_AN_AMOUNT.search(line))
        return frozenset().union(*(terms_of(line[:SHORT_CELL]) for line in amounts))

    @property
    def is_titled(self) -> bool:
        """By more than a label."""
        return bool(self.title and not self.title.is_label)

    @property
    def genre(self) -> str | None:
        return self.title.genre if self.title else None

    @cached_property
    def stated(self) -> Stated:
        return stated_on(self.text)

    @cached_property
    def own_number(self) -> str | None:
        return own_number_of(self.genre, self._titles, self.stated)

    @cached_property
    def has_letterhead(self) -> bool:
        """Whether a telephone number, a mail or web address, or a legal form is in its first lines."""
        head = "\n".join(self.lines[:HEAD_LINES])[:RUN_ON]
        legal_forms = lexicon().signs["legal_form"]
        return bool(_CONTACT.search(head)) or any(
            (word,) in legal_forms for word in words_in(head) if len(word) > 2
        )

    @cached_property
    def head_signs(self) -> set[str]:
        return signs_in("\n".join(self.lines[:TITLE_LINES])[:HEAD_CHARACTERS])

    @cached_property
    def foot_signs(self) -> set[str]:
        return signs_in("\n".join(self.lines[-2 * FOOT_LINES :])[-600:])

    def likeness(self, other: "BundlePage") -> float:
        """How far two pages are of one form, from 0 to 1. Their heads count for half, since items differ."""
        return (overlap(self.words, other.words) + overlap(self.head_words, other.head_words)) / 2


def pages_of(document: Document) -> Iterator[BundlePage]:
    for index, (start, end) in enumerate(page_extents(document)):
        yield BundlePage(document.text[start:end], document.pages[index] if document.pages else None)


def script_of(letter: str) -> str:
    """As Unicode names it. Japanese mixes three, which count as one with Chinese."""
    name = unicodedata.name(letter, "?").split()[0]
    return "CJK" if name.startswith(("HIRAGANA", "KATAKANA")) else name


def overlap(ours: Set[str], theirs: Set[str]) -> float:
    """The share of all their members that both have."""
    shared = len(ours & theirs)
    return shared / (len(ours) + len(theirs) - shared) if shared else 0
