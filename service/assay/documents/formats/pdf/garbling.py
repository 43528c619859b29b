"""Text whose font misstates its characters, so that the layer says something other than the page.

Looks alone would condemn sound pages of codes and figures. So a font that looks wrong is only suspected, and
is replaced only if OCR reads something else where its text is drawn.
"""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import regex
from rapidfuzz.fuzz import partial_ratio

from assay.documents.formats.pdf import native
from assay.documents.formats.pdf.canvas import Canvas
from assay.documents.formats.pdf.geometry import BOTTOM
from assay.documents.formats.pdf.glyphs import Glyphs
from assay.documents.formats.pdf.ink import MARGIN
from assay.documents.formats.pdf.native import Flags, Integers
from assay.documents.formats.pdf.recognition import InkReader
from assay.documents.pieces import PrintedPage, Unread
from assay.extras import has_extra

_NO_CHARACTER = regex.compile(r"[\p{Co}\p{Cn}\ufffd]")
_NO_WORD = regex.compile(r"(?<!\S)[^\w\s]*[\p{Co}\p{Cn}\ufffd](?:[^\w\s]*[\p{Co}\p{Cn}\ufffd])+")
_WORD = regex.compile(r"\S{4,}")
# Rare signs amid letters, a run of accented letters, or capitals and small letters by turns.
_ODD = regex.compile(
    r"[\w!\"][!\"#$%*;<=>?\[\\\]^`{|}~]+\w|[!\"#$%&']{3}|[À-ÿ]{3}|(?:[a-z][A-Z].*){2}|\ufffd"
)
_SMALL_LETTERS = regex.compile(r"[a-z]{3,}")
_VOWEL = regex.compile(r"[aeiouy]")
_FEWEST_WORDS = 3
_FEWEST_LETTERS = 30
_FEWEST_VOWELS = 0.25  # English has 0.40, and Czech, with its accented ones aside, about 0.33.
_ODD_SHARE = 0.3
_SAMPLE_LENGTH = 60
_WORDING = 0.75  # The least share of letters and digits.
_AGREEMENT = 80  # Of 100.


@dataclass(frozen=True)
class Garbling:
    objects: Integers
    """The text objects that only OCR can read."""
    is_suspected: bool
    """Whether other text looks garbled, and there is no OCR to tell."""


class FontJudge:
    """Judges the fonts of one file, each once."""

    def __init__(self, reader: InkReader) -> None:
        self._reader = reader
        self._is_garbled: dict[bytes, bool] = {}

    def judge(self, glyphs: Glyphs, canvas: Canvas) -> Garbling:
        is_garbled, is_suspected = np.zeros(len(glyphs), bool), False
        for name, is_in_font in _fonts(glyphs):
            text = _spelt(glyphs, is_in_font)
            if _NO_WORD.search(text):
                # A bullet or an icon has no character either, but only words have several in a row.
                is_garbled |= is_in_font & _have_no_character(glyphs)
            elif _NO_CHARACTER.search(text):
                glyphs.is_doubtful |= is_in_font & _have_no_character(glyphs) & _touch_letters(glyphs)
            is_settled = name in self._is_garbled or is_garbled[is_in_font].any()
            if not is_settled and _looks_garbled(text, glyphs.is_unmapped[is_in_font]):
                if has_extra("ocr"):
                    self._is_garbled[name] = self._reads_otherwise(glyphs.take(is_in_font), canvas)
                else:
                    is_suspected = True
            is_garbled |= is_in_font & self._is_garbled.get(name, False)
        return Garbling(np.unique(glyphs.objects[is_garbled]), is_suspected)

    def _reads_otherwise(self, glyphs: Glyphs, canvas: Canvas) -> bool:
        """Tried on the font's longest line."""
        rows = np.rint(glyphs.level[:, BOTTOM])
        downs, counts = np.unique(rows, return_counts=True)
        sample = glyphs.take(np.flatnonzero(rows == downs[np.argmax(counts)])[:_SAMPLE_LENGTH])
        canvas.show_only(sample.objects.tolist())
        pieces = list(self._reader.read_area(canvas, canvas.around(sample.boxes, MARGIN)))
        seen = "".join(run.text for piece in pieces if isinstance(piece, PrintedPage) for run in piece.runs)
        stated = "".join(sample.texts[~sample.are_spaces])
        if not seen:  # OCR saw nothing, as in a barcode's font, or a script that it lacks.
            return any(isinstance(piece, Unread) for piece in pieces)
        seen = seen.replace(" ", "")
        is_wording = sum(map(str.isalnum, seen)) > _WORDING * len(seen)  # OCR is poor at rows of signs.
        return is_wording and partial_ratio(stated.casefold(), seen.casefold()) < _AGREEMENT


def _fonts(glyphs: Glyphs) -> Iterator[tuple[bytes, Flags]]:
    """Each font's name, and which characters are in it."""
    by_name: defaultdict[bytes, list[int]] = defaultdict(list)
    for font in np.unique(glyphs.fonts).tolist():
        name = ctypes.create_string_buffer(256)
        native.font_name(font, ctypes.addressof(name), len(name))
        by_name[name.value].append(font)
    for known, handles in by_name.items():
        yield known, np.isin(glyphs.fonts, handles)


def _spelt(glyphs: Glyphs, is_chosen: Flags) -> str:
    positions = np.flatnonzero(is_chosen)
    starts = np.flatnonzero(glyphs.follows_gap[positions] | (np.diff(positions, prepend=0) > 1))
    return "".join(np.insert(glyphs.texts[positions], starts, " ").tolist())


def _have_no_character(glyphs: Glyphs) -> Flags:
    return np.isin(glyphs.texts, list(set(_NO_CHARACTER.findall(glyphs.text))))


def _touch_letters(glyphs: Glyphs) -> Flags:
    """Whether each is within a word of its own object, as a ligature that has no characters is."""
    is_letter, is_joined = glyphs.are_alphanumeric, np.diff(glyphs.objects) == 0
    precedes, follows = is_letter[1:] & is_joined, is_letter[:-1] & is_joined
    return np.asarray(np.append(precedes, False) | np.insert(follows, 0, False))


def _looks_garbled(text: str, is_unmapped: Flags) -> bool:
    words = _WORD.findall(text)
    if not words:
        return False
    letters = "".join(_SMALL_LETTERS.findall(text))
    lacks_vowels = len(letters) >= _FEWEST_LETTERS and len(_VOWEL.findall(letters)) < _FEWEST_VOWELS * len(
        letters
    )
    odd = sum(bool(_ODD.search(word[:40])) for word in words[:200])
    is_odd = odd >= _FEWEST_WORDS and odd > _ODD_SHARE * len(words[:200])
    return lacks_vowels or is_odd or bool(is_unmapped.mean() > _ODD_SHARE)
