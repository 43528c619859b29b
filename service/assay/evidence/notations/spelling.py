"""Reading one number that is spelt out in one language."""

import re
from decimal import Decimal
from typing import NamedTuple

from assay.evidence.folding import UNSPACED
from assay.evidence.notations.languages import Language
from assay.evidence.notations.sums import Sum, plain

# Letters of a script that puts spaces between words, with their accents and vowel signs.
WORD_LETTER = rf"[^\x00-\x60\x7b-\xbf\u0964\u0965\u2000-\u2bff\u3000-\u3004{UNSPACED}]"
_IN_A_WORD = re.compile(WORD_LETTER)
_GAP = re.compile(" {0,2}")
_GAP_AFTER_A_MULTIPLIER = re.compile(",? {0,2}")  # As in `two million, five hundred thousand`.
_LONGEST = 300  # Characters.
_LARGEST_UNCOUNTED = 1000  # `mil` and `hundert` are numbers by themselves, and `million` is only a word.


class Spelling(NamedTuple):
    value: Decimal
    end: int
    word_count: int


def spelling_at(text: str, start: int, language: Language) -> Spelling | None:
    """The longest run of the language's number words that starts there and is one number."""
    passage = text[start : start + _LONGEST].replace("-", " ").replace("\n", " ")
    found = _whole_number(passage, language)
    if found and (longer := _with_decimals(passage, found, language)):
        found = longer
    return found and found._replace(end=start + found.end)


def _whole_number(passage: str, language: Language) -> Spelling | None:
    found = before_the_joiner = None
    so_far, offset, count = Sum(), 0, 0
    while True:
        word = language.word_at(passage, offset)
        joiner = next((each for each in language.joiners if passage.startswith(each, offset)), "")
        if count and len(joiner) >= max(1, len(word.text) if word else 0):
            offset = _past(_GAP, passage, offset + len(joiner))
            word, before_the_joiner = language.word_at(passage, offset), found
        if word is None or (word.multiplies and word.value > _LARGEST_UNCOUNTED and not count):
            return found
        longer = so_far.times(word.value) if word.multiplies else so_far.plus(Decimal(word.value))
        if longer is None:
            # `one hundred and two hundred` turns out not to start with 102.
            is_whole_word = not _IN_A_WORD.match(passage, offset + len(word.text))
            return (before_the_joiner or found) if word.multiplies and is_whole_word else found
        so_far, offset, count = longer, offset + len(word.text), count + 1
        if not _IN_A_WORD.match(passage, offset):
            found = Spelling(so_far.total, offset, count)
        offset = _past(_GAP_AFTER_A_MULTIPLIER if word.multiplies else _GAP, passage, offset)


def _with_decimals(passage: str, whole: Spelling, language: Language) -> Spelling | None:
    """The rest of `two point five`, and of `two point five million`."""
    point = next((each for each in language.point if passage.startswith(f" {each} ", whole.end)), None)
    if point is None:
        return None
    digits, factor, end = "", 1, whole.end + len(point) + 1
    while factor == 1 and (word := language.word_at(passage, _past(_GAP, passage, end))):
        word_end = _past(_GAP, passage, end) + len(word.text)
        if _IN_A_WORD.match(passage, word_end):
            break
        if word.multiplies:
            factor = word.value
        else:
            digits += str(word.value)
        end = word_end
    if not digits:
        return None
    return Spelling(plain(Decimal(f"{whole.value}.{digits}") * factor), end, whole.word_count + 2)


def _past(gap: re.Pattern[str], passage: str, offset: int) -> int:
    found = gap.match(passage, offset)
    return found.end() if found else offset
