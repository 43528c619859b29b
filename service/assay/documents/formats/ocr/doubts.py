"""Words that are clear to read, and yet may mislead: struck out, or parted from their cents."""

from dataclasses import replace

import regex

from assay.documents.formats.ocr.lines import Line
from assay.documents.formats.ocr.shapes import ink_of, is_struck

# Characters that stand apart. In Arabic or Devanagari, a stroke along a word is how it is written.
_UNJOINED = regex.compile(r"[0-9]|[\p{Latin}\p{Cyrillic}\p{Greek}]{3}")
_CENTS = regex.compile(r"\d\d ?[\p{Sc}*]?")

# In heights of the line that holds the whole units.
_LARGEST_CENTS = 0.75
_WIDEST_GAP = 0.3


def with_doubts_of_form(lines: list[Line]) -> list[Line]:
    """A crease looks like a stroke, and a quantity may stand close to a price. So a person decides."""
    prices = [line for line in lines if line.text[-1:].isdecimal()]
    parted: set[Line] = set()
    for cents in (line for line in lines if _CENTS.fullmatch(line.text)):
        for price in prices:
            if _is_raised_after(cents, price):
                parted |= {cents, price}
    return [_with_doubts(line, is_parted=line in parted) for line in lines]


def _is_raised_after(cents: Line, price: Line) -> bool:
    """The detector finds the large and the small digits of a price tag as two lines."""
    _, top_right, bottom_right, _ = price.corners
    # The price's right edge runs from 0 down to 1j.
    top, bottom = (1j * (cents.corners[at] - top_right) / (bottom_right - top_right) for at in (0, 3))
    middle = (top + bottom) / 2
    return abs(bottom - top) < _LARGEST_CENTS and abs(middle.real) < _WIDEST_GAP and 0 < middle.imag < 0.5


def _with_doubts(line: Line, *, is_parted: bool) -> Line:
    ink, words = ink_of(line.strip), []
    for word in line.words:
        is_cancelled = _UNJOINED.search(word.text) and is_struck(ink, word.start, word.end)
        is_half_a_price = is_parted and word is line.words[-1]
        words.append(word.doubted() if is_cancelled or is_half_a_price else word)
    return replace(line, words=words)
