"""What a page calls itself, in any language: an invoice, an order, a fax cover. See `titles.toml`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from assay.documents.lines import has_digits
from assay.evidence.folding import fold
from assay.evidence.naming import Term
from assay.evidence.naming.lexicon import IS_UNSPACED, Words, words_in
from assay.evidence.naming.phrases import terms_of_words

INVOICE, RECEIPT, CREDIT_NOTE, DEBIT_NOTE = "invoice", "receipt", "credit_note", "debit_note"
AGREEMENT, REMITTANCE, PAYSLIP, QUOTE, REMINDER = "agreement", "remittance", "payslip", "quote", "reminder"
ORDER, CONFIRMATION, DELIVERY_NOTE, STATEMENT = "order", "confirmation", "delivery_note", "statement"
TERMS, CONTENTS, ANNEX, COVER, ADVERT = "terms", "contents", "annex", "cover", "advert"

BILLS = frozenset({INVOICE, RECEIPT, CREDIT_NOTE, DEBIT_NOTE})
"""The genres that end in a total."""
FORMS = BILLS | {ORDER, DELIVERY_NOTE, STATEMENT, PAYSLIP, REMITTANCE}
"""Those that set out figures under labels, and are not written as a letter is."""
OF_TRADE = FORMS | {QUOTE, CONFIRMATION, REMINDER}
APPENDED = frozenset({TERMS, CONTENTS, ANNEX})
OFTEN_QUOTED = frozenset({ORDER, DELIVERY_NOTE, AGREEMENT, QUOTE, "waybill", "certificate"})
"""Those whose numbers stand on other documents."""

_LONGEST_PHRASE = 3
_SHORTEST_ENDING = 7
"""In letters. A compound is named by its end, as `Handelsrechnung` is. Shorter words end others by chance."""
_MOST_OTHER_WORDS = 3
_SPACED_OUT = re.compile(r"(?<!\S)(?:\w ){3,}\w(?!\S)")  # I N V O I C E
_SCHEDULE = re.compile(r"schedule (?:[ivx]{1,4}|[0-9][0-9.]{0,4})")  # With a letter, it may be a tax form.
_NUMBERED_HEADING = re.compile(r"§|[0-9]{1,2}(?:[.)][0-9]{0,2})+ ")
_LABELS_SOMETHING_ELSE = frozenset(Term) - {Term.NUMBER, Term.IDLE, Term.INVOICE, Term.PAGE, Term.FINAL}
_YOURS = frozenset({"your", "ihre", "ihr", "votre", "su", "uw"})
_REFERS_TO_ANOTHER = _YOURS | {"to", "per", "for", "against", "this", "such", "any", "zu", "zur"}


class Title(NamedTuple):
    genre: str
    is_label: bool
    """Whether it is only the label of a number, as in "Order no. 17", which an invoice may print too."""


def title_in(cell: str) -> Title | None:
    """The title that a folded cell consists of, with at most a few other words and a number."""
    cell = _SPACED_OUT.sub(lambda found: found[0].replace(" ", ""), cell)
    name, colon, value = re.split(r"[0-9(]", cell.lstrip("0123456789-( "))[0].partition(":")
    if _SCHEDULE.fullmatch(cell):
        return Title(ANNEX, is_label=False)
    words = words_in(name)
    found = next(_phrases_in(words, "genres"), None)
    if found is None or _NUMBERED_HEADING.match(cell):
        return None
    genre, start, end = found
    has_figure = has_digits(cell)
    others = words[:start] + words[end:]
    if genre == CONTENTS:  # A parcel has contents too.
        return None if others or colon else Title(genre, is_label=False)
    if genre in APPENDED:
        is_a_heading = start <= (2 if genre == TERMS else 0) and len(words) <= 8 and not cell.endswith(".")
        return Title(genre, is_label=False) if is_a_heading and not value.strip() else None
    if genre == COVER:  # A letterhead has "Fax" too, before a number.
        return None if has_figure or colon or len(others) > 1 else Title(genre, is_label=False)
    if len(others) > _MOST_OTHER_WORDS or len(name) > 60:
        return None
    references = _REFERS_TO_ANOTHER.intersection(others)
    if genre not in OFTEN_QUOTED and not colon:
        # "Your gas bill" and "Payslip for March" are titles. "Your invoice 17" and "For invoice 17" are not.
        if words[0] in _YOURS and end == len(words) and not has_figure:
            references -= _YOURS
        if words[end : end + 1] == ("for",):
            references -= {"for"}
    if references:
        return None
    if cell.endswith((".", ",", ";")) and Term.NUMBER not in terms_of_words(others):
        return None  # The end of a sentence.
    before, after = terms_of_words(words[:start]), terms_of_words(words[end:])
    if after & _LABELS_SOMETHING_ELSE or before & {Term.DATE, Term.TOTAL, Term.AMOUNT, Term.REFERENCE}:
        return None  # "Invoice date", "Date de facture".
    # "Rechnung Nr. 17" is a title, and "Invoice no." with its number in the next cell is a label.
    is_numbered = Term.NUMBER in before | after or "#" in cell
    if genre in OFTEN_QUOTED:
        return Title(genre, is_label=bool(colon) or is_numbered or (has_figure and not others))
    return Title(genre, is_label=bool(colon) or (is_numbered and not has_figure))


def genres_in(text: str) -> list[str]:
    """Those that a text names, in its order."""
    return [genre for genre, _, _ in _phrases_in(words_in(fold(text)), "genres")]


def genres_by_keys(keys: Iterable[str]) -> list[str]:
    """Those of which a contract has the most typical keys. One key alone may be chance."""
    found: dict[str, set[Words]] = defaultdict(set)
    for words in map(words_in, keys):
        for genre, phrases in _section("keys").items():
            runs = (words[start : start + length] for start in range(len(words)) for length in (1, 2))
            found[genre].update(run for run in runs if run in phrases)
    most = max([2, *map(len, found.values())])
    return [genre for genre, phrases in found.items() if len(phrases) >= max(2, most - 1)]


def signs_in(folded: str) -> set[str]:
    """The keys under `[signs]` whose phrases the text has."""
    return {sign for sign, _, _ in _phrases_in(words_in(folded), "signs")}


def _phrases_in(words: Words, section: str) -> Iterator[tuple[str, int, int]]:
    """Each phrase's key, start and end. The longest wins: a "bill of lading" is no bill."""
    phrases, start = _phrases(section), 0
    while start < len(words):
        length = 1
        for length in range(min(_LONGEST_PHRASE, len(words) - start), 0, -1):
            key = phrases.get(words[start : start + length])
            if key := key or (_within(words[start], section) if length == 1 else None):
                yield key, start, start + length
                break
        start += length


def _within(word: str, section: str) -> str | None:
    if IS_UNSPACED(word):
        found = [
            (word.rfind(part) + len(part), len(part), key) for part, key in _parts(section) if part in word
        ]
        return max(found)[2] if found else None
    phrases = _phrases(section)
    for start in range(3, min(len(word), 40) - _SHORTEST_ENDING + 1):
        if section == "genres" and (key := phrases.get((word[start:],))):
            return key
    return None


@cache
def _parts(section: str) -> list[tuple[str, str]]:
    return [(words[0], key) for words, key in _phrases(section).items() if IS_UNSPACED(words[0])]


@cache
def _phrases(section: str) -> dict[Words, str]:
    return {phrase: key for key, phrases in _section(section).items() for phrase in phrases}


@cache
def _section(name: str) -> dict[str, set[Words]]:
    written = tomllib.loads(files(__package__).joinpath("titles.toml").read_text(encoding="utf-8"))
    return {key: set(map(words_in, fold(phrases).split(","))) for key, phrases in written[name].items()}
