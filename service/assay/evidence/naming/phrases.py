"""From the words of a label to its terms."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from assay.evidence.conventions import currency_words
from assay.evidence.folding import fold
from assay.evidence.naming.lexicon import IS_UNSPACED, Words, lexicon, words_in
from assay.evidence.naming.terms import KNOWN, MODIFIERS, MONEY, PARTS, WHOLE, Term, Terms

_MOST_WORDS = 24
_LONGEST_WORD = 48
_SHORTEST_STEM = 3
_SHORTEST_PART = 4
"""In letters. Shorter words turn up inside others by chance, so they count only if the rest is known too."""
_ENDS_A_SYLLABLE = re.compile("[\u11a8-\u11ff]")  # Folding takes a Korean syllable apart.
_ENDING = re.compile(r"(?<=[a-z]{4})(?:ed|ing|ion|e)$")  # So that "Collected" names `collection_date`.
_JOINTS = ("", "s", "n", "en", "e", "es")  # As in Rechnung-s-datum.
_IDLE = (Term.IDLE,)
_NO_TERMS_ALONE = MODIFIERS | {Term.IDLE}

# A term that says less than another beside it: a "phone number" is no identifier.
_GIVES_WAY: dict[str, set[Term]] = {
    Term.NUMBER: {Term.PHONE, Term.FAX, Term.QUANTITY, Term.DATE},
    Term.ADDRESS: {Term.EMAIL},
    Term.TOTAL: {Term.QUANTITY},
    Term.PRICE: {Term.TOTAL},
    Term.AMOUNT: {Term.TOTAL, Term.PRICE, Term.QUANTITY},
}


class Phrase(NamedTuple):
    """One or more words that the vocabulary has as one entry, or a word that it lacks."""

    terms: tuple[str, ...]
    length: int
    """In words."""

    @property
    def is_known(self) -> bool:
        return KNOWN.issuperset(self.terms)

    @property
    def is_idle(self) -> bool:
        return self.terms == _IDLE


def terms_of(text: str) -> Terms:
    """`Total incl. VAT` gives TOTAL and GROSS, and `Policy no.` gives "policy" and NUMBER."""
    return terms_of_words(words_in(fold(text[: _MOST_WORDS * _LONGEST_WORD]))[:_MOST_WORDS])


@lru_cache(maxsize=8192)
def terms_of_words(words: Words) -> Terms:
    if words in lexicon().alone:
        return frozenset(lexicon().alone[words])
    terms = [term for each in phrases_of(words) for term in each.terms]
    found = set(terms if MODIFIERS.isdisjoint(terms) else _with_modifiers_applied(terms))
    weaker = [term for term in found if term in _GIVES_WAY and not found.isdisjoint(_GIVES_WAY[term])]
    return frozenset(found.difference(weaker, _IDLE))


def has_terms(words: Words) -> bool:
    """Whether `terms_of_words` gives any, as it doesn't for a currency. It stops at the first."""
    for phrase in each_phrase(words):
        if not _NO_TERMS_ALONE.issuperset(phrase.terms):
            return True
    return words in lexicon().alone


@lru_cache(maxsize=8192)
def phrases_of(words: Words) -> tuple[Phrase, ...]:
    return tuple(each_phrase(words))


def each_phrase(words: Words) -> Iterator[Phrase]:
    """From left to right, always the longest entry that fits: "tax invoice" says nothing of tax."""
    longest, start = lexicon().longest, 0
    while start < len(words):
        first = words[start]
        phrase = _longest_entry(words[start : start + longest[first]]) if longest.get(first, 1) > 1 else None
        phrase = phrase or _phrase_of(first[:_LONGEST_WORD])
        yield phrase
        start += phrase.length


def _longest_entry(words: Words) -> Phrase | None:
    """That has two words or more, and that these start with."""
    entries = lexicon().phrases
    for length in range(len(words), 1, -1):
        if meaning := entries.get(words[:length]):
            return Phrase(meaning, length)
    return None


def _with_modifiers_applied(terms: Sequence[str]) -> Iterator[str]:
    """A "total excluding tax" is NET, and has no TAX in its terms."""
    terms = [term for term in terms if term != Term.IDLE]
    modifiers = [term for term in terms if term in MODIFIERS]
    rest = [term for term in terms if term not in modifiers]
    # In "VAT included in total" and "incl. VAT" it is the tax that follows.
    leads = next((term for term in rest if term in MONEY | WHOLE or term in PARTS), None)
    if leads is None or leads in PARTS - {Term.NET}:
        yield from rest
        return
    yield from (term for term in rest if term == Term.NET or term not in PARTS | {Term.PAID})
    if Term.NET in rest:
        return
    if modifiers[0] == Term.EXCLUDING:
        yield Term.GROSS if Term.PAID in rest else Term.NET
    elif Term.TAX in rest:
        yield Term.GROSS
    elif Term.ROUNDING in rest:
        yield Term.FINAL


@lru_cache(maxsize=16384)
def _phrase_of(word: str) -> Phrase:
    return Phrase(_meaning_of(word), 1)


def _meaning_of(word: str) -> tuple[str, ...]:
    known = lexicon()
    singular = word.removesuffix("s") if len(word) > 3 and not word.endswith("ss") else word
    if meaning := known.phrases.get((word,)) or known.phrases.get((singular,)):
        return meaning
    if IS_UNSPACED(word):
        return tuple(_unspaced_parts(word))
    if len(word) <= 1 or word in currency_words():
        return _IDLE
    if parts := _known_parts(word):
        return parts
    for length in range(len(word), _SHORTEST_STEM - 1, -1):
        if meaning := known.stems.get(word[:length]):
            return meaning
    return _partly_known(word) or (_ENDING.sub("", singular),)


def _known_parts(word: str) -> tuple[str, ...]:
    """A compound of known words, or several that OCR ran together. Empty if anything is left over."""
    phrases = lexicon().phrases
    for length in range(len(word) - 2, 2, -1):
        first = phrases.get((word[:length],))
        if not first or first == _IDLE:
            continue
        for joint in _JOINTS:
            if not word.startswith(joint, length):
                continue
            rest = word[length + len(joint) :]
            second = phrases.get((rest,)) or _known_parts(rest)
            if second and second != _IDLE and max(length, len(rest)) >= _SHORTEST_PART:
                return (*first, *second)
    return ()


def _partly_known(word: str) -> tuple[str, ...]:
    """A compound that ends in a known word, which says what it is: a `Policennummer` is a number."""
    joinable = lexicon().joinable
    for start in range(_SHORTEST_STEM, len(word) - _SHORTEST_PART + 1):
        if (meaning := joinable.get(word[start:])) and meaning != _IDLE:
            return (word[:start].removesuffix("s"), *meaning)
    return ()


def _unspaced_parts(run: str) -> Iterator[str]:
    """The longest known words in a run of Chinese, Japanese, Korean or Thai, and what lies between them."""
    joinable, unknown = lexicon().joinable, ""
    while run:
        ends = (each for each in range(len(run), 0, -1) if not _ENDS_A_SYLLABLE.match(run, each))
        length = next((each for each in ends if run[:each] in joinable), 0)
        if length:
            yield from ([unknown] if unknown else [])
            yield from joinable[run[:length]]
            unknown = ""
        else:
            unknown += run[0]
        run = run[length or 1 :]
    yield from ([unknown] if unknown else [])
