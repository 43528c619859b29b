"""The names in a text that its writer was not given.

A name is known by its capital, so the work is in telling it from the other words that have one: the first of
a sentence, German's nouns, the words of a title, and the days, months and languages that English capitalises.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import regex
from babel import Locale
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from assay.checks.inventions.given import ENGLISH, GivenText, without_accents
from assay.evidence.folding import UNSPACED, fold


def _words(text: str) -> frozenset[str]:
    return frozenset(without_accents(text).split())


_GERMAN = _words(
    "der und ist wurde wurden für mit nicht eine einen einer dem von zu wird sich möchte das auf"
)
_ARTICLES = _words(
    "der die das dem den des ein eine einen einem einer eines kein keine keinen im am vom zum zur beim ins "
    "sein seine seinen seinem seiner ihr ihre ihren ihrem ihrer dieser diese dieses diesem diesen"
)
_SMALL_IN_A_TITLE = _words("a an the and or but of to in on at by for from with as via vs per s")
_TITLES = _words("mr mrs ms miss dr prof herr herrn frau firma mme mlle sr sra sig")
_NO_NAMES = _TITLES | _words(
    "sie ihnen ihr ihre ihren ihrem ihrer usted anda internet wi fi wifi inc ltd gmbh"
)
# Only a person or a firm does these, so the word that opens such a sentence is a name, or else a role.
_DOES_WHAT_PEOPLE_DO = re.compile(
    r" (?:wants|wanted|asks|asked|says|said|writes|wrote|complains|complained|would like|was charged)\b"
)
_ROLES = _words(
    "he she they we it who someone somebody nobody everyone one also customer client user caller sender "
    "author writer buyer seller supplier vendor tenant landlord patient doctor guest member employee "
    "employer manager resident visitor traveler traveller claimant policyholder recipient borrower "
    "agent applicant candidate student parent person owner driver passenger reporter requester reviewer "
    "subscriber shopper cardholder holder merchant company team support staff bank message email mail letter "
    "ticket note text document invoice notice card account fee tax interest amount payment order shipping"
)

# Prepositions, a few other words and adjectives, as in "Wegen Verspätung" and "Doppelte Abbuchung".
_OPENS_IN_GERMAN = re.compile(
    r"bitte|kunde|kundin|wegen|nach|bei|laut|trotz|ohne|mit|fur|auf|aus|als|seit|vor|zwei|drei|neue[rs]?"
    r"|\w{2,}(?:t|nd|ig|lich|sch|haft|bar|los)e[mnrs]?"
)

_LETTERS = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_WORD = regex.compile(rf"(?<![\d_]|{_LETTERS}){_LETTERS}++(?![\d_]|-\d)", regex.VERSION1)
_ENDS_A_SENTENCE = regex.compile(r"""[.!?:;…。\n•*"“„«(¿¡]|\s[-–—]\s|\d\)""")
_LONGEST_ACRONYM = 5
_SHORTEST_STEM, _LONGEST_ENDING = 3, 3  # A case makes Kowalskiego of Kowalski, and Anny of Anna.
_LIKE_A_TRANSLATION = 65  # Out of 100. Munich has 77 with München, and Milan 91 with Milano.


@dataclass(frozen=True)
class _TextWord:
    text: str
    plain: str
    end: int
    opens_a_sentence: bool
    follows_a_space: bool
    """Whether only a space divides it from the word before."""

    @property
    def is_capitalised(self) -> bool:
        is_an_acronym = self.text.removesuffix("s").isupper() and len(self.text) <= _LONGEST_ACRONYM
        return self.text[0].isupper() and not is_an_acronym


def unknown_names(text: str, given: GivenText) -> Iterator[str]:
    words = list(_words_of(text))
    if not any(word.is_capitalised for word in words) or _is_a_title(words):
        return
    plain = [word.plain for word in words]
    is_german = sum(each in _GERMAN for each in plain) > sum(each in ENGLISH for each in plain)
    is_english = not is_german and not ENGLISH.isdisjoint(plain)
    for before, run in _capitalised_runs(words):
        if len(run) == 1 and before not in _TITLES and (is_german or _only_opens(text, run[0])):
            continue
        unknown = [word for word in run if not _is_known(word, given, is_english=is_english)]
        if unknown and before not in _TITLES:
            unknown = _of_german(before, run, unknown) if is_german else _of_other(text, run, unknown)
        if unknown and not given.task.index.shows_place(" ".join(word.text for word in run)):
            yield " ".join(word.text for word in unknown)


def _words_of(text: str) -> Iterator[_TextWord]:
    last_end, last_plain = None, ""
    for match in _WORD.finditer(text):
        gap = text[last_end or 0 : match.start()]
        is_after_a_title = last_plain in _TITLES and gap.strip() == "."
        # The point of 12.50 ends nothing.
        opens = last_end is None or bool(_ENDS_A_SENTENCE.search(regex.sub(r"\d[.:]\d", "", gap)))
        last_end, last_plain = match.end(), without_accents(match[0])
        yield _TextWord(match[0], last_plain, last_end, opens and not is_after_a_title, gap == " ")


def _is_a_title(words: list[_TextWord]) -> bool:
    """In "Duplicate Charge on an Order", capitals tell nothing."""
    return all(word.text[0].isupper() or word.plain in _SMALL_IN_A_TITLE for word in words)


def _capitalised_runs(words: list[_TextWord]) -> Iterator[tuple[str, list[_TextWord]]]:
    """Capitalised words that stand together, each time with the word before them."""
    before, run = "", list[_TextWord]()
    for word in words:
        belongs = word.is_capitalised and word.plain not in _NO_NAMES and word.plain not in _ARTICLES
        if run and not (belongs and word.follows_a_space):
            yield before, run
            before, run = "", []
        if belongs:
            run.append(word)
        else:
            before = word.plain
    if run:
        yield before, run


def _of_other(text: str, run: list[_TextWord], unknown: list[_TextWord]) -> list[_TextWord]:
    """Those of the unknown words that are names, in a language that capitalises little else."""
    return [] if unknown == run[:1] and _only_opens(text, run[0]) else unknown


def _only_opens(text: str, word: _TextWord) -> bool:
    """Whether it may have its capital just for being the first of its sentence."""
    is_a_subject = word.plain not in _ROLES and _DOES_WHAT_PEOPLE_DO.match(text, word.end)
    return word.opens_a_sentence and not is_a_subject


def _of_german(before: str, run: list[_TextWord], unknown: list[_TextWord]) -> list[_TextWord]:
    """Every noun has a capital, but two seldom stand together unless the first has an article."""
    if before in _ARTICLES or (run[0].opens_a_sentence and _OPENS_IN_GERMAN.fullmatch(run[0].plain)):
        unknown = [word for word in unknown if word is not run[0]]
    return unknown if len(unknown) > 1 else []


def _is_known(word: _TextWord, given: GivenText, *, is_english: bool) -> bool:
    plain = word.plain
    if plain in given.words or plain in _capitalised_by_custom():
        return True
    if month := _capitalised_months().get(plain):
        return month in given.months
    if given.is_latin != bool(regex.match(r"\p{Latin}", word.text)):
        return True  # A name that was transliterated can't be looked up.
    if is_english and given.is_english:
        return False
    return _is_declined(plain, given) or (is_english != given.is_english and _is_translated(plain, given))


def _is_declined(plain: str, given: GivenText) -> bool:
    for other in given.words_like(plain):
        stem = Prefix.similarity(plain, other)
        shorter, longer = sorted((len(plain), len(other)))
        if stem >= max(_SHORTEST_STEM, shorter - 1, longer - _LONGEST_ENDING):
            return True
    return False


def _is_translated(plain: str, given: GivenText) -> bool:
    likest = process.extractOne(plain, given.words_like(plain), scorer=fuzz.ratio)
    return likest is not None and likest[1] >= _LIKE_A_TRANSLATION


@cache
def _capitalised_months() -> dict[str, int]:
    months = {}
    for language in ("de", "en"):
        for width in ("wide", "abbreviated"):
            for number, name in Locale(language).months["format"][width].items():
                months[without_accents(name).rstrip(".")] = number
    return months


@cache
def _capitalised_by_custom() -> frozenset[str]:
    """The days of the week and the languages, in English."""
    english = Locale("en")
    names = [*english.days["format"]["wide"].values(), *english.languages.values()]
    return frozenset(fold(name) for name in names if " " not in name)
