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
from assay.evidence.folding import fold
from assay.evidence.naming import Term, Terms, terms_of
from assay.evidence.naming.lexicon import IS_UNSPACED, lexicon, words_in
from assay.evidence.naming.phrases import each_phrase
from assay.evidence.naming.terms import KNOWN
from assay.evidence.page_numbers import PageNumber, page_numbers_in
from assay.pipeline.split import titles
from assay.pipeline.split.stated import Stated, are_like_rows, code_at_start, stated_on
from assay.pipeline.split.titles import Title, genres_in, signs_in, title_in

_START, _END = 6_000, 2_000
"""How many characters are looked at, at each end. Only plain text has longer pages than both together."""
_HEAD_LINES, _FOOT_LINES = 6, 4
_TITLE_LINES = 20
"""A title may stand under a letterhead and an address."""
_HEAD_WORDS, _HEAD_CHARACTERS = 40, 1_500
_FEWEST_LETTERS = 8
"""OCR makes a few letters of the specks on a blank page."""
_PROSE_WORDS = 8
_LARGE_TYPE = 1.4
_CELL_BREAK = re.compile(r"\t| {2,}| \| ")
_RUN_ON = 500
"""A longer cell is a whole page that OCR gave without its line breaks."""
_NUMBER_MARK = re.compile(r"(?:\b(?:no|nr|n°|num|number|nummer)\b|#)[ .:#]*")
_ENDS_IN_A_CODE = re.compile(r" (?=(?![12][09][0-9]{2}\Z)\S*[0-9]\S*\Z)")  # But not in a year.
_SHORT_CELL, _MOST_CELLS = 80, 12
_SHORT_FIGURE = re.compile(r"(?<![0-9.,])[0-9]{1,4}(?![0-9]|[.,/][0-9])")
_ENTRY = re.compile(r"(?:[\s…]|\.\.)[0-9]{1,3}\Z|\A(?:section |article |chapter |§ ?)?[0-9]{1,2}[.)\s]")
_FEWEST_ENTRIES = 3
_THANKS = re.compile(r"your continued")  # "Thank you for your continued custom."
_CONTACT = re.compile(r"\w@\w|www\.|\b(?:tel|phone|telefon|fax)\b|\([0-9]{3}\) ?[0-9]{3}")
_SAYS_IT_IS_BLANK = re.compile(
    r"left blank|intentionally blank|blank page|leerseite|absichtlich leer|page blanche"
)
_MOMENT = re.compile(r"\b[0-9]{1,2}:[0-9]{2}|[0-9][./-][0-9]{1,2}[./-][0-9]{2}|^fax\b")
_OF_A_FAX = re.compile(
    r"fax|\bfrom\b|\brcvd\b|\+[0-9]|[0-9]{3}[ -]?[0-9]{3}[ -]?[0-9]{4}|\bp\. ?[0-9]|\b00[0-9]\b"
)
_COUNTER = re.compile(
    r"\b(?:p|pg|s|page|seite)\W{0,2}[0-9]{1,3}\b|(?:\b0[0-9]{2}|\s[0-9]{1,3} ?(?:/|of) ?[0-9]{1,3})\Z"
)
_GREETING = re.compile(r"(?:hi|hello|hallo|guten tag|bonjour|hola|ciao|hej)\b[^0-9\t]{0,30}[,!]")
_TIME_OF_DAY = re.compile(r"\b[0-2]?[0-9]:[0-5][0-9]\b")
_ENDS_IN_AN_AMOUNT = re.compile(r"[0-9]\W{0,3}\Z")
_SHORT_NUMBER = re.compile(r"[0-9]{1,2}")
_CAPTION = re.compile(r"([^\W\d]{4,}) (?:no\.? ?|#)?((?:[a-z]{1,4}-)?[0-9]{3,})\b")
_TILL_WORDS = 12
"""The most that a line of a till roll holds."""
_OWN_LABELS = {titles.ORDER: Term.ORDER, titles.DELIVERY_NOTE: Term.DELIVERY}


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


class BundlePage:
    """Each part is found when it is first asked for. Only `aspect` and `setting` need more than text."""

    def __init__(self, text: str, page: Page | None = None) -> None:
        if len(text) > _START + _END:
            text = f"{text[:_START]}\n{text[-_END:]}"
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        self.printed_lines = [
            line
            for index, line in enumerate(lines)
            if 1 < index < len(lines) - 1 or not _is_a_fax_header(line)
        ]
        self.text = "\n".join(self.printed_lines)
        self._page = page

    @cached_property
    def lines(self) -> list[str]:
        """Folded."""
        return fold(self.text).split("\n")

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
        return frozenset(words_in(self.lines[0][:_SHORT_CELL]))

    @cached_property
    def head_terms(self) -> Terms:
        words = words_in("\n".join(self.lines[:_TITLE_LINES])[:_HEAD_CHARACTERS])
        return frozenset(term for phrase in each_phrase(words) for term in phrase.terms)

    @cached_property
    def labels(self) -> frozenset[str]:
        """What stands before a colon."""
        cells = (cell for line in self.cells for cell in line if ":" in cell[:_SHORT_CELL])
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
        words = " ".join(self.lines[: _HEAD_LINES // 2])[:_RUN_ON].split()
        return frozenset(code for code in map(as_value, words) if len(code) > 5 and has_digits(code))

    @cached_property
    def names(self) -> frozenset[str]:
        """The firms that its head names, and the long codes that it gives under labels."""
        found = {code for code in self.stated.codes.values() if len(code) > 4}
        for line in self.cells[:_TITLE_LINES]:
            for cell in line:
                words = words_in(cell[-_SHORT_CELL:].rpartition(":")[2])
                if (
                    1 < len(words) < _PROSE_WORDS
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
    def cells(self) -> list[list[str]]:
        """Of each line."""
        return [[cell.strip() for cell in _CELL_BREAK.split(line) if cell.strip()] for line in self.lines]

    @cached_property
    def margins(self) -> frozenset[str]:
        """The cells of its header and footer, without their figures."""
        found = set()
        for line in (*self.cells[:_HEAD_LINES], *self.cells[-_FOOT_LINES:]):
            found |= {"".join(words_in(cell[: 2 * _SHORT_CELL])) for cell in line[:_MOST_CELLS]}
        return frozenset(cell for cell in found if len(cell) > 5)

    @cached_property
    def numbers(self) -> list[PageNumber]:
        """What may be its page numbers."""
        found = []
        for index, line in enumerate(self.lines):
            if min(index, len(self.lines) - 1 - index) < _TITLE_LINES:
                found += [each for each in page_numbers_in(line) if self._may_stand_in(each, index)]
        return found

    @cached_property
    def counters(self) -> dict[tuple[str, str], int]:
        """Each short figure in its first and last lines, by the text on either side."""
        found = {}
        for line in (*self.cells[:2], *self.cells[-2:]):
            for cell in (each for each in line if len(each) <= 2 * _SHORT_CELL):
                for figure in _SHORT_FIGURE.finditer(cell):
                    if len(cell) - len(figure[0]) > 1:
                        found[cell[: figure.start()], cell[figure.end() :]] = int(figure[0])
        return found

    def _may_stand_in(self, number: PageNumber, index: int) -> bool:
        """The less a number says that it is the page's, the nearer to the edge it must be."""
        cells, from_edge = self.cells[index], min(index, len(self.lines) - 1 - index)
        if number.is_labelled:
            return number.count is not None or index < _TITLE_LINES // 2 or from_edge < _FOOT_LINES
        if number.count:
            return from_edge < 3 and len(cells) <= 4
        figures = sum(as_value(cell).isdigit() for cell in cells)
        is_a_quantity = len(cells) > 1 and len(cells[0]) == 1
        return from_edge < 2 and figures <= 1 and len(cells) <= 3 and not is_a_quantity

    @cached_property
    def _titles(self) -> list[tuple[Title, str]]:
        """Each with its cell."""
        found = []
        for index, line in enumerate(self.cells[:_TITLE_LINES]):
            # Under a paragraph, a short line is its last one or the heading of a section.
            if sum(map(is_prose, self.lines[:index])) > 2:
                break
            if self._is_an_entry(index):
                continue
            for cell, following in zip(line, [*line[1:], ""], strict=False):
                if len(cell) > _RUN_ON:
                    bills = [genre for genre in genres_in(cell[:_HEAD_CHARACTERS]) if genre in titles.BILLS]
                    found += [(Title(genre, is_label=True), "") for genre in bills[:1]]
                elif title := _title_at(index, cell, following, is_in_a_row=len(line) > 3):
                    found.append((title, cell))
        # A filing that was printed from the web has a link, "Table of Contents", at the top of every page.
        return [each for each in found if each[0].genre != titles.CONTENTS or self._lists_sections]

    @cached_property
    def _lists_sections(self) -> bool:
        """Whether several lines end in a page number, or start with a section's."""
        return sum(bool(_ENTRY.search(line)) for line in self.lines) >= _FEWEST_ENTRIES

    def _is_an_entry(self, index: int) -> bool:
        """Whether the line is one of a table's rows. A statement's may say "Standing order" or "Invoice"."""
        line = self.lines[index]
        neighbours = self.lines[max(index - 1, 0) : index] + self.lines[index + 1 : index + 2]
        is_a_row = len(self.cells[index]) > 2 and line[:1].isdigit()
        return is_a_row and any(are_like_rows(line, other) for other in neighbours)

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
        cells = (cell for line in self.cells[:_TITLE_LINES] for cell in line if len(cell) < 40)
        return any(
            terms_of(cell.partition(":")[0]) - {Term.NAME, Term.ADDRESS} == {Term.BUYER} for cell in cells
        )

    @cached_property
    def has_salutation(self) -> bool:
        return "salutation" in self.head_signs or any(map(_GREETING.fullmatch, self.lines[:_HEAD_LINES]))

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
        if self.is_addressed or any(len(line) > _RUN_ON for line in self.lines):
            return False
        return Term.PAID in self._labels_of_amounts or bool(_TIME_OF_DAY.search(self.text))

    @cached_property
    def _labels_of_amounts(self) -> Terms:
        amounts = (line for line in self.lines if _ENDS_IN_AN_AMOUNT.search(line))
        return frozenset().union(*(terms_of(line[:_SHORT_CELL]) for line in amounts))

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
        """The number of the document itself, and not a customer's or that of an order which it quotes."""
        if self.genre in (*titles.APPENDED, titles.COVER):
            return None
        for title, cell in self._titles:
            if title.genre == self.genre and not (title.is_label and title.genre in titles.OFTEN_QUOTED):
                after_a_mark = _NUMBER_MARK.search(cell) or _ENDS_IN_A_CODE.search(cell)
                if after_a_mark and (code := code_at_start(cell[after_a_mark.end() :])):
                    return code
                # Elsewhere a figure this short is a quantity or a day. A sole trader's "Invoice 17" is not.
                short = after_a_mark and _SHORT_NUMBER.fullmatch(cell[after_a_mark.end() :])
                if short and title.genre in titles.BILLS:
                    return short[0]
        wanted = {_OWN_LABELS.get(self.genre or "", Term.INVOICE), Term.NUMBER}
        labels = [label for label in self.stated.codes if label & KNOWN == wanted]
        if self.genre and self.genre not in titles.BILLS:  # A statement or a reminder quotes invoices.
            labels = [
                each
                for each in labels
                if titles.BILLS.isdisjoint(genres_in(self.stated.printed_labels[each]))
            ]
        return self.stated.codes[min(labels, key=len)] if labels else None

    @cached_property
    def has_letterhead(self) -> bool:
        """Whether a telephone number, a mail or web address, or a legal form is in its first lines."""
        head = "\n".join(self.lines[:_HEAD_LINES])[:_RUN_ON]
        legal_forms = lexicon().signs["legal_form"]
        return bool(_CONTACT.search(head)) or any(
            (word,) in legal_forms for word in words_in(head) if len(word) > 2
        )

    @cached_property
    def head_signs(self) -> set[str]:
        return signs_in("\n".join(self.lines[:_TITLE_LINES])[:_HEAD_CHARACTERS])

    @cached_property
    def foot_signs(self) -> set[str]:
        return signs_in("\n".join(self.lines[-2 * _FOOT_LINES :])[-600:])

    @cached_property
    def is_continued(self) -> bool:
        """Whether it says "continued" or "brought forward". On a short page, its foot isn't its head."""
        return _speak_of_continuing(self.cells[: min(_TITLE_LINES // 2, (len(self.cells) + 1) // 2)])

    @cached_property
    def goes_on(self) -> bool:
        return _speak_of_continuing(self.cells[-min(_FOOT_LINES, len(self.cells) // 2 or 1) :])

    def likeness(self, other: "BundlePage") -> float:
        """How far two pages are of one form, from 0 to 1. Their heads count for half, since items differ."""
        return (overlap(self.words, other.words) + overlap(self.head_words, other.head_words)) / 2


def pages_of(document: Document) -> Iterator[BundlePage]:
    for index, (start, end) in enumerate(page_extents(document)):
        yield BundlePage(document.text[start:end], document.pages[index] if document.pages else None)


def is_prose(line: str) -> bool:
    return "\t" not in line and sum(word.strip(",.;").isalpha() for word in line.split()) >= _PROSE_WORDS


def script_of(letter: str) -> str:
    """As Unicode names it. Japanese mixes three, which count as one with Chinese."""
    name = unicodedata.name(letter, "?").split()[0]
    return "CJK" if name.startswith(("HIRAGANA", "KATAKANA")) else name


def overlap(ours: Set[str], theirs: Set[str]) -> float:
    """The share of all their members that both have."""
    shared = len(ours & theirs)
    return shared / (len(ours) + len(theirs) - shared) if shared else 0


def _title_at(index: int, cell: str, following: str, *, is_in_a_row: bool) -> Title | None:
    """Before a value it is a label, and in a row of cells it may be a column's heading."""
    if (title := title_in(cell)) is None:
        return None
    is_quoted = title.genre in titles.OFTEN_QUOTED and code_at_start(following) is not None
    is_label = title.is_label or is_in_a_row or is_quoted or following.startswith(":")
    if title.genre == titles.COVER and (has_digits(following) or is_label or index >= _HEAD_LINES):
        return None
    if title.genre in titles.APPENDED and (index > _HEAD_LINES // 2 or is_in_a_row):
        return None  # It heads a section, or a column.
    return Title(title.genre, is_label)


def _speak_of_continuing(lines: list[list[str]]) -> bool:
    for line in lines:
        for cell in line:
            terms = terms_of(cell[:_SHORT_CELL])
            # A statement starts with the balance that the last one carried forward.
            is_carried = Term.CARRIED in terms and Term.BALANCE not in terms
            is_noted = "continued" in signs_in(cell[:_SHORT_CELL]) and not _THANKS.search(cell)
            if len(cell) <= _SHORT_CELL and (is_carried or is_noted):
                return True
    return False


def _is_a_fax_header(line: str) -> bool:
    """A fax machine prints the time, the sender and its own count of pages, through all that it sends."""
    return len(line) < 200 and all(each.search(fold(line)) for each in (_MOMENT, _OF_A_FAX, _COUNTER))
