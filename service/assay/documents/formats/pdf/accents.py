"""Accents and vowel marks that are printed apart from their letters."""

import unicodedata

import numpy as np
import regex

from assay.documents.formats.pdf.geometry import LEFT, RIGHT, centres, heights, middles
from assay.documents.formats.pdf.glyphs import Glyphs
from assay.documents.layout.directions import RIGHT_TO_LEFT

_COMBINING = {
    "`": "\N{COMBINING GRAVE ACCENT}",
    "ˋ": "\N{COMBINING GRAVE ACCENT}",
    "´": "\N{COMBINING ACUTE ACCENT}",
    "ˊ": "\N{COMBINING ACUTE ACCENT}",
    "^": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "ˆ": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "~": "\N{COMBINING TILDE}",
    "˜": "\N{COMBINING TILDE}",
    "¯": "\N{COMBINING MACRON}",
    "ˉ": "\N{COMBINING MACRON}",
    "˘": "\N{COMBINING BREVE}",
    "˙": "\N{COMBINING DOT ABOVE}",
    "¨": "\N{COMBINING DIAERESIS}",
    "˚": "\N{COMBINING RING ABOVE}",
    "˝": "\N{COMBINING DOUBLE ACUTE ACCENT}",
    "ˇ": "\N{COMBINING CARON}",
    "¸": "\N{COMBINING CEDILLA}",
    "˛": "\N{COMBINING OGONEK}",
}
_DOTTED = {"ı": "i", "ȷ": "j"}
_COMBINING_CODES = range(0x300, 0x370)
_MARK = regex.compile(r"\p{Mn}")
_NEARBY = 3  # Characters.


def with_marks_on_letters(glyphs: Glyphs) -> Glyphs:
    """A mark of Thai, Hindi, Hebrew or Arabic is drawn off the line. It takes the place of its letter."""
    text = glyphs.text
    marks = [match.start() for match in _MARK.finditer(text)]
    is_base = ~glyphs.are_spaces
    is_base[marks] = False
    across = centres(glyphs.ink)
    for mark in marks:
        nearby = [
            each
            for each in range(max(0, mark - _NEARBY), min(len(text), mark + _NEARBY + 1))
            if is_base[each]
        ]
        # Right to left, a file may have the mark on either side of its letter.
        if not any(RIGHT_TO_LEFT.match(text[each]) for each in nearby):
            nearby = [each for each in nearby if each < mark][-1:]
        if nearby:
            letter = min(nearby, key=lambda each: abs(across[each] - across[mark]))
            glyphs.level[mark], glyphs.boxes[mark] = glyphs.level[letter], glyphs.boxes[letter]
            glyphs.follows_gap[mark] = False
    return glyphs


def with_accents_joined(glyphs: Glyphs) -> Glyphs:
    """An accent, as TeX prints it, joins the letter that it stands on, wherever it comes in the file."""
    codes = glyphs.codes
    is_combining = (codes >= _COMBINING_CODES.start) & (codes < _COMBINING_CODES.stop)
    is_accent = is_combining | np.isin(glyphs.texts, list(_COMBINING))
    if not is_accent.any():
        return glyphs
    across, down, reach = centres(glyphs.level), middles(glyphs.level), heights(glyphs.level) / 2
    letters = np.flatnonzero(np.strings.isalpha(glyphs.texts) & ~is_accent)
    letters = letters[np.argsort(down[letters])]
    letters_down = down[letters]
    is_kept = np.ones(len(glyphs), bool)
    for accent in np.flatnonzero(is_accent):
        first, last = np.searchsorted(letters_down, down[accent] + (-reach[accent], reach[accent]))
        line = letters[first:last]
        under = line[
            (glyphs.level[line, LEFT] < across[accent]) & (across[accent] < glyphs.level[line, RIGHT])
        ]
        if len(under):
            letter = under[np.argmin(abs(across[under] - across[accent]))]
            base, mark = str(glyphs.texts[letter]), str(glyphs.texts[accent])
            joined = unicodedata.normalize("NFC", _DOTTED.get(base, base) + _COMBINING.get(mark, mark))
            if len(joined) == 1:
                glyphs.texts[letter], is_kept[accent] = joined, False
                # The letter takes the accent's place at the start of a word, and a step back is no gap.
                if letter == accent + 1:
                    glyphs.follows_gap[letter] = glyphs.follows_gap[accent]
    return glyphs.take(is_kept)
