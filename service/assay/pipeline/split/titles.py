"""What a page calls itself, in any language: an invoice, an order, a fax cover. The words are in `titles.toml`."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from assay.evidence.folding import fold
from assay.evidence.naming import Term
from assay.evidence.naming.lexicon import IS_UNSPACED, Words, words_in
from assay.evidence.naming.phrases import terms_of_words

APPENDIX, COVER, ADVERT = "appendix", "cover", "advert"
INVOICE, RECEIPT, ORDER, DELIVERY_NOTE = "invoice", "receipt", "order", "delivery_note"
BILLS = frozenset({INVOICE, RECEIPT, "credit_note", "debit_note"})
"""The genres that end in a total."""

_LONGEST_PHRASE = 3
_SHORTEST_ENDING = 7
"""In letters. A compound is named by its end, as `Handelsrechnung` is, and a shorter word ends others by chance."""
_MOST_OTHER_WORDS = 3
_SPACED_OUT = re.compile(r"(?<!\S)(?:\w ){3,}\w(?!\S)")  # I N V O I C E
_BEFORE_ANY_FIGURE = re.compile(r"[^0-9(]*")
_LABELS_SOMETHING_ELSE = frozenset(Term) - {Term.NUMBER, Term.IDLE, Term.INVOICE, Term.PAGE, Term.FINAL}
_REFERS_TO_ANOTHER = frozenset(
    {"to", "your", "per", "for", "against", "ihre", "ihr", "zu", "zur", "votre", "su", "uw"}
)


class Title(NamedTuple):
    genre: str
    is_label: bool
    """Whether it is only the label of a number, as in "Order no. 17", which an invoice may print too."""


def title_in(cell: str) -> Title | None:
    """The title that a folded cell consists of, with at most a few other words and a number."""
    cell = _SPACED_OUT.sub(lambda found: found[0].replace(" ", ""), cell)
    lead = _BEFORE_ANY_FIGURE.match(cell.lstrip("0123456789-( "))
    assert lead
    name, colon, _ = lead[0].partition(":")
    words = words_in(name)
    found = next(_phrases_in(words, "genres"), None)
    if found is None:
        return None
    genre, start, end = found
    has_figure = any(map(str.isdigit, cell))
    if genre == APPENDIX:
        return Title(genre, False) if start <= 2 and len(words) <= 8 and not cell.endswith(".") else None
    others = words[:start] + words[end:]
    if genre == COVER:  # A letterhead has "Fax" too, before a number.
        return None if has_figure or colon or len(others) > 1 else Title(genre, False)
    if len(others) > _MOST_OTHER_WORDS or len(name) > 60 or not _REFERS_TO_ANOTHER.isdisjoint(others):
        return None
    after, before = terms_of_words(words[end:]), terms_of_words(words[:start])
    if after & _LABELS_SOMETHING_ELSE or before & {Term.DATE, Term.TOTAL, Term.AMOUNT, Term.REFERENCE}:
        return None  # "Invoice date", "Date de facture".
    return Title(genre, is_label=bool(colon) or Term.NUMBER in after | before)


def genres_in(text: str) -> list[str]:
    """Those that a text names, in its order."""
    return [genre for genre, _, _ in _phrases_in(words_in(fold(text)), "genres")]


def signs_in(folded: str) -> set[str]:
    """The keys under `[signs]` whose phrases the text has."""
    return {sign for sign, _, _ in _phrases_in(words_in(folded), "signs")}


def _phrases_in(words: Words, section: str) -> Iterator[tuple[str, int, int]]:
    """The key of each phrase, and where it starts and ends. The longest wins: a "bill of lading" is no bill."""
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
    written = tomllib.loads(files(__package__).joinpath("titles.toml").read_text(encoding="utf-8"))
    found = {}
    for key, phrases in written[section].items():
        for phrase in fold(phrases).split(","):
            found[words_in(phrase)] = key
    return found
