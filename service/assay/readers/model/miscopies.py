"""Whether a text that isn't printed was a faulty copy of one that is, or something else that is like it."""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import DamerauLevenshtein

_WORD = re.compile(r"[^\W\d_]{2,}")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
_FEWEST_WORDS = 2
_LIKE_THE_SAME_PRINT = 80
"""Out of 100. "Heron Fright Ltd" has 97 of "Heron Freight Ltd", and "Heron Airways" has 67."""
_LONGEST_COMPARED = 300
_STRAY_SHARE_OF_AN_ADDRESS = 1 / 4
"""Its other words still say which address is meant. In other text, one word may change everything."""
_MOST_JOINED = 3


def is_phrase(value: object) -> bool:
    """Whether it is a text of several words, as a name or an address is, and a date or a code is not."""
    return isinstance(value, str) and len(_WORD.findall(value[:_LONGEST_COMPARED])) >= _FEWEST_WORDS


def is_the_same_print(before: str, after: str, *, is_address: bool) -> bool:
    """Whether `before` is a miscopy of `after`, or of a piece of it.

    It takes several words: a code that is one character away from another is a different code. And likeness
    is not enough, since "Unsuitable for children" is very like "suitable for children".
    """
    if not (is_phrase(before) and is_phrase(after)):
        return False
    piece, whole = before[:_LONGEST_COMPARED].casefold(), after[:_LONGEST_COMPARED].casefold()
    compare = fuzz.partial_ratio if len(piece) < len(whole) else fuzz.ratio
    if compare(piece, whole) < _LIKE_THE_SAME_PRINT:
        return False
    written = _WORD_OR_NUMBER.findall(piece)
    strays = _count_strays(written, _WORD_OR_NUMBER.findall(after[: 2 * _LONGEST_COMPARED].casefold()))
    return strays <= (_STRAY_SHARE_OF_AN_ADDRESS * len(written) if is_address else 0)


def _count_strays(written: list[str], printed: list[str]) -> int:
    """The written words that the print lacks. Either side may have lost the spaces between a few."""
    spellings = set(_runs(printed).values())
    found: set[int] = set()
    for places, text in _runs(written).items():
        if text in spellings or (len(places) == 1 and any(_is_a_slip(text, word) for word in printed)):
            found.update(places)
    return len(written) - len(found)


def _runs(words: list[str]) -> dict[range, str]:
    runs = {}
    for start in range(len(words)):
        for end in range(start + 1, min(start + _MOST_JOINED, len(words)) + 1):
            runs[range(start, end)] = "".join(words[start:end])
    return runs


def _is_a_slip(written: str, printed: str) -> bool:
    """One letter is wrong, but not the first, as in "atypical". Another digit makes another number."""
    is_close = DamerauLevenshtein.distance(written, printed, score_cutoff=1) <= 1
    return is_close and written.isalpha() and written[0] == printed[0]
