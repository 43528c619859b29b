"""The numbers that a text spells out, in any language: `thirty days`, `zweihundert Euro`, `三十日`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise

from assay.evidence.folding import UNSPACED, fold
from assay.evidence.notations.languages import Language, currency_names, language_code, languages
from assay.evidence.notations.ranges import low_end_at
from assay.evidence.notations.scales import is_sure, scale_word_at
from assay.evidence.notations.spelling import WORD_LETTER, Spelling, spelling_at
from assay.evidence.notations.sums import shifted
from assay.evidence.notations.worded import WordedNumber

_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_HAN = re.compile("[\u3400-\u9fff]")
_ACCENT = re.compile("[\u0300-\u036f]")
_PREFIX = 3  # Number words are filed under this many of their first letters.

# Numbers in one language, and ordinary words or names in another. Shorter words are all taken to be so.
_ALSO_WORDS = frozenset(
    """arton atten cent cents chin deset doce doze dues elli elva fire firs lima mille neuf nove noua once
    otto seize sept sette tien tres venti vint yedi""".split()  # noqa: SIM905
)
_SHORTEST_WORD = 4
_SHORTEST_COMPOUND = 6
_IN_A_CODE = re.compile(r"(?<=[0-9@_/])|(?<=\w\.)")
_CODE_GOES_ON = re.compile(r"[0-9@_]|\.[a-z]")
_AFTER_A_LABEL = re.compile(r"(?<=: )|(?<=[:\t])")
_LINE_END = re.compile(r"\.? *(?:[\t\n]|\Z)")
# With these, the words are only a part of the number: `half a million`, `twenty-first`, `two thirds`.
_PART_BEFORE = re.compile(r"\b(?:half|quarter|quarters|thirds?|half of|and a half)(?: of)? \Z")
_PART_AFTER = re.compile(
    r"[ -](?:and a (?:half|quarter)|half|thirds?|fourths?|fifths?|tenths?|et demie?|y medi[oa]|e mei[oa]"
    r"|e mezz[oa])\b|-(?:first|second|quarters?|(?:six|seven|eigh|nin)th)\b"
)
_REACH = 24

# The rest of `Ten Rupees and Fifty Paise`, `Ten and Paise Fifty` and `Ten and 50/100`.
_HUNDREDTHS = fold(
    "(?:cents?|centimes?|c[eé]ntimos?|centavos?|centesimi|pais[ae]|pence|sen|fils|kuruş|копе\\w+)"
)
_NAMED_HUNDREDTHS = re.compile(rf" ?{_HUNDREDTHS}\b|/100\b")
_TWO_DIGITS = re.compile(r"[0-9]{1,2}(?![0-9]|[.,][0-9])")
_SPACED_WORD = re.compile(rf"[\s,]{{1,2}}({WORD_LETTER}+)")
_JOINERS = ("and", "und", "et", "y", "con", "e", "en", "dan")


def spelt_numbers(text: str, locale: str | None) -> Iterator[WordedNumber]:
    """In order. `text` is folded."""
    numbers = list(_each_by_itself(text, locale))
    for number, following in pairwise(numbers):
        yield _with_shared_scale(text, number, following, locale)
    yield from numbers[-1:]


def _with_shared_scale(text: str, low: WordedNumber, high: WordedNumber, locale: str | None) -> WordedNumber:
    """In `three to four million`, the three are millions too."""
    low_end = low_end_at(text, low.start, low.end, high.start)
    scale = scale_word_at(text, text.rfind(" ", high.start, high.end) + 1 or high.end, locale)
    if not (low_end and scale and is_sure(scale) and scale.end == high.end):
        return low
    if not low_end.shares_the_scale(low.magnitudes[0], shifted(high.magnitudes[0], -scale.exponent)):
        return low
    return low._replace(magnitudes=(shifted(low.magnitudes[0], scale.exponent),))


def _each_by_itself(text: str, locale: str | None) -> Iterator[WordedNumber]:
    own_language, read_until = language_code(locale), 0
    for word in _starts().finditer(text):
        if not (candidates := _languages_of(word[0])) or (start := word.start()) < read_until:
            continue
        found: tuple[Spelling, Language] | None = None
        for language in sorted(candidates, key=lambda each: each.code != own_language):
            if language.code != own_language and _is_plainly_a_word(text, word, language):
                continue
            spelling = spelling_at(text, start, language)
            is_longer = spelling and (found is None or spelling.end > found[0].end)
            if spelling and is_longer and _is_meant(text, start, spelling, language, own_language):
                found = spelling, language
        if found:
            value, read_until = _with_hundredths(text, start, *found)
            if not _is_a_part(text, start, read_until):
                yield WordedNumber(start, read_until, (value,))


@cache
def _starts() -> re.Pattern[str]:
    """A whole word, or where a script has no spaces, the first letter of a number word."""
    letters = {word.text[0] for language in languages() for word in language.words}
    return re.compile(f"{WORD_LETTER}+|[{''.join(sorted(filter(_IS_UNSPACED.match, letters)))}]")


@cache
def _first_words() -> dict[str, set[tuple[str, Language]]]:
    filed = defaultdict(set)
    for language in languages():
        for word in language.words:
            first = word.text[0] if _IS_UNSPACED.match(word.text) else word.text.partition(" ")[0]
            filed[first[:_PREFIX]].add((first, language))
    return dict(filed)


@lru_cache(maxsize=16384)
def _languages_of(word: str) -> tuple[Language, ...]:
    """Those in which a number may start with this word. For nearly every word there is none."""
    found: set[Language] = set()
    for length in range(1, min(len(word), _PREFIX) + 1):
        for first, language in _first_words().get(word[:length], ()):
            if word.startswith(first) and (word == first or _goes_on(word[len(first) :], language)):
                found.add(language)
    return tuple(language for language in languages() if language in found) if found else ()


@lru_cache(maxsize=16384)
def _goes_on(letters: str, language: Language) -> bool:
    """Whether a number may go on with these letters."""
    if language.word_at(letters, 0):
        return True
    joiner = next((each for each in language.joiners if letters.startswith(each)), None)
    return joiner is not None and (letters == joiner or bool(language.word_at(letters, len(joiner))))


def _is_plainly_a_word(text: str, word: re.Match[str], language: Language) -> bool:
    """A shortcut for the commonest words of all: `to` is a Danish 2, `on` a Turkish 10, and `a` is 1."""
    is_short = len(word[0]) <= 2 and word[0].isascii()
    if not is_short or not (following := _SPACED_WORD.match(text, word.end())):
        return False
    return (
        not _goes_on(following[1], language)
        and not _is_unit(following[1], language)
        and following[1] not in language.point
    )


def _is_meant(
    text: str, start: int, spelling: Spelling, language: Language, own_language: str | None
) -> bool:
    """Whether the words stand for a number here. `due` is 2 in `due giorni`, and not in `Due date`."""
    words = _ACCENT.sub("", text[start : spelling.end])
    has_unit = _has_unit(text, spelling.end, language)
    if _IS_UNSPACED.match(words):
        # In Korean and Thai, a number word is also a syllable of many other words.
        is_han = bool(_HAN.match(words))
        return spelling.word_count > 2 or (has_unit and (is_han or spelling.word_count > 1))
    if words == "a" or _IN_A_CODE.match(text, start) or _CODE_GOES_ON.match(text, spelling.end):
        return False
    if has_unit or (spelling.word_count > 1 and len(words) >= _SHORTEST_COMPOUND):
        return True
    if words in language.multipliers:
        return False
    if language.code == "en":
        return True
    if spelling.value <= 1:  # Many languages' word for one is their article, and `null` is no number.
        return False
    if language.code == own_language:
        return True
    is_alone = _AFTER_A_LABEL.match(text, start) and _LINE_END.match(text, spelling.end)
    return words not in _ALSO_WORDS and bool(is_alone or len(words) >= _SHORTEST_WORD)


def _has_unit(text: str, end: int, language: Language) -> bool:
    if word := _SPACED_WORD.match(text, end):
        return _is_unit(word[1], language)
    return text.startswith(language.units, end)


@lru_cache(maxsize=16384)
def _is_unit(word: str, language: Language) -> bool:
    """It may have an ending that the list lacks, as `Tagen` has."""
    stems = (word, word[:-1], word[:-2])
    return word in language.units or any(len(stem) > 3 and stem in language.units for stem in stems)


def _is_a_part(text: str, start: int, end: int) -> bool:
    return bool(_PART_AFTER.match(text, end) or _PART_BEFORE.search(text, max(0, start - _REACH), start))


def _with_hundredths(text: str, first: int, spelling: Spelling, language: Language) -> tuple[Decimal, int]:
    """The value and the end of an amount whose cents may follow it, after its currency's name or not."""
    # In `two hundred and fifty paise`, the fifty are not rupees.
    joiner = text.rfind(" and ", first, spelling.end)
    if joiner > 0 and _NAMED_HUNDREDTHS.match(text, spelling.end):
        whole = spelling_at(text[first:joiner], 0, language)
        spelling = whole._replace(end=joiner) if whole else spelling
    offset = spelling.end
    if (word := _SPACED_WORD.match(text, offset)) and word[1] in currency_names():
        offset = word.end()
    if (word := _SPACED_WORD.match(text, offset)) and word[1] in _JOINERS:
        offset = word.end()
    named_before = _NAMED_HUNDREDTHS.match(text, offset)
    start = (named_before.end() if named_before else offset) + 1
    if digits := _TWO_DIGITS.match(text, start):
        cents, end = Decimal(digits[0]), digits.end()
    elif (words := spelling_at(text, start, language)) and words.value < 100:
        cents, end = words.value, words.end
    else:
        return spelling.value, spelling.end
    named_after = _NAMED_HUNDREDTHS.match(text, end)
    if not (named_before or named_after):
        return spelling.value, spelling.end
    return spelling.value + cents.scaleb(-2), named_after.end() if named_after else end
