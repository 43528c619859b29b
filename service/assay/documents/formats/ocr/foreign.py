"""Which lines are in a script that RapidOCR can't read, and whether Tesseract could read them."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import regex

from assay.documents.formats.ocr import tesseract
from assay.documents.formats.ocr.classifier import KINDS, Ink, Matrix
from assay.documents.formats.ocr.lines import CERTAIN, LEGIBLE, SURE, Line, Word, confidence_of
from assay.documents.formats.ocr.look_alikes import with_look_alikes
from assay.documents.formats.ocr.merging import FOREIGN_WORD, in_reading_order, merged, native_words
from assay.documents.formats.ocr.scripts import SCRIPTS, VIETNAMESE, Script

# The classifier's probability that print is foreign. A line's is that of its most foreign stretch.
# About one line in 400 of a Latin page is likely, so that alone doesn't make a page incomplete.
_PLAIN = 0.95
_LIKELY = 0.75
_POSSIBLE = 0.3

_STRETCH = 5  # Slices: about two letters.
_SHORT = 4  # The width of a word or two, in heights of the line.
_INSTALLED_ODDS = 2  # An operator's documents are likelier to be in the scripts that they installed.
_LIKELY_LINES = 3  # So many in one script are as good as a plain one.

_LOOK_ALIKES = regex.compile("[АВЕКМНОРСТУХІаеорсухіΑΒΕΖΗΙΚΜΝΟΡΤΥΧονυικ]")


class ForeignPrint(NamedTuple):
    lines: list[Line]
    """All of the page's. One that wasn't read keeps only its native words."""
    missing: list[Script]
    """Scripts for which there is no usable language."""
    illegible: list[Script]
    """Scripts with a line that Tesseract couldn't make out."""


def is_foreign(line: Line) -> bool:
    """Less will do for a line in which RapidOCR found next to nothing."""
    return _evidence(line) > (_LIKELY if len(line.text) < line.aspect / 2 else _PLAIN)


def _evidence(line: Line) -> float:
    """Clear Latin capitals are no proof of Greek or Cyrillic, though "TOTAL TAX" looks much like either."""
    foreignness = line.foreignness
    for word in line.words:
        if word.confidence >= CERTAIN and word.text.isascii() and word.text.isupper():
            slices = line.slices_of(word)
            foreignness[slices] = line.kinds[slices, KINDS.index(VIETNAMESE)]
    return _peak(foreignness)


def read_foreign(lines: list[Line], setting: str | None) -> ForeignPrint:
    """`setting` is ASSAY_OCR_LANGUAGES."""
    reread: dict[Line, Line] = {}
    missing: list[Script] = []
    illegible: list[Script] = []
    for script, suspects in _by_script(lines, setting).items():
        likely = [line for line in suspects if _peak(line.foreignness) > _LIKELY]
        telling = [line for line in likely if _evidence(line) > _LIKELY]
        is_on_page = any(map(is_foreign, telling)) or len(telling) >= _LIKELY_LINES
        languages = tesseract.languages_for(script, setting)
        asked = suspects if is_on_page else likely
        has_failed = False
        for line, words in zip(asked, _read_again(asked, script, languages), strict=True):
            is_required = is_on_page and line in telling
            # On a page that may be all Latin, only a letter that Latin lacks proves otherwise.
            is_proven = is_on_page or any(script.is_in(_LOOK_ALIKES.sub("", word.text)) for word in words)
            if is_proven and _accounts_for(line, words, script, LEGIBLE if is_required else SURE):
                reread[line] = _with_words(line, in_reading_order(words, script))
            elif is_required:
                reread[line] = _with_words(line, native_words(line, script))
                has_failed = True
            else:
                reread[line] = _with_doubts(line, 0 if is_on_page else _LIKELY)
        if has_failed:
            (illegible if languages else missing).append(script)
    foreign = list(filter(is_foreign, reread))
    kept = [
        line for line in lines if line in foreign or not any(_is_mark_of(line, other) for other in foreign)
    ]
    return ForeignPrint(
        with_look_alikes([reread.get(line, line) for line in kept], setting), missing, illegible
    )


def _peak(foreignness: Matrix) -> float:
    return float(np.convolve(foreignness, np.ones(_STRETCH) / _STRETCH).max())


def _by_script(lines: list[Line], setting: str | None) -> dict[Script, list[Line]]:
    """The lines that may be foreign. The page has a say, since a word may look as much Greek as Cyrillic."""
    suspects = list(filter(_is_suspect, lines))
    weights = {line: line.kinds[:, len(Ink) :].T @ line.foreignness for line in suspects}
    if not (likely := [line for line in suspects if _peak(line.foreignness) > _LIKELY]):
        return {}
    odds = np.sqrt(sum(weights[line] for line in likely))
    odds *= [_INSTALLED_ODDS if tesseract.languages_for(script, setting) else 1 for script in SCRIPTS]
    # The other lines can only be in a script that a likely one is in.
    is_present = np.zeros(len(SCRIPTS), bool)
    is_present[[np.argmax(weights[line] * odds) for line in likely]] = True
    found = defaultdict(list)
    for line in suspects:
        found[SCRIPTS[np.argmax(weights[line] * odds * is_present)]].append(line)
    return found


def _is_suspect(line: Line) -> bool:
    """The classifier may miss a short word, which RapidOCR then reads as a few unsure letters."""
    is_unsure = line.confidence < CERTAIN and line.aspect < _SHORT and any(map(str.isalpha, line.text))
    return is_unsure or _peak(line.foreignness) > _POSSIBLE


def _read_again(lines: list[Line], script: Script, languages: list[str]) -> list[list[Word]]:
    if not (lines and languages):
        return [[] for _ in lines]
    readings = tesseract.read_strips([line.strip for line in lines], script, languages)
    return [merged(line, reading, script) for line, reading in zip(lines, readings, strict=True)]


def _is_mark_of(line: Line, other: Line) -> bool:
    """The detector may find a Thai tone mark or an Arabic dot by itself, which then reads as a digit."""
    if len(line.text) != 1:
        return False
    top_left, _, _, bottom_left = other.corners
    # From 0 to 1 along the other line, and in its lengths down from its top.
    middle, bottom = ((at - top_left) / other.baseline for at in (sum(line.corners) / 4, bottom_left))
    return 0 < middle.real < 1 and -bottom.imag / 4 < middle.imag < bottom.imag


def _accounts_for(line: Line, words: list[Word], script: Script, least_confidence: float) -> bool:
    """Whether Tesseract's words are clear enough, and leave out none of the foreign print."""
    left_out = line.foreignness
    for word in words:
        left_out[line.slices_of(word)] = 0
    foreign = [word for word in words if script.is_in(word.text) or line.foreignness_of(word) >= FOREIGN_WORD]
    return confidence_of(foreign) >= least_confidence and _peak(left_out) <= _PLAIN


def _with_words(line: Line, words: list[Word]) -> Line:
    text = " ".join(word.text for word in words)
    return replace(line, text=text, words=words, confidence=max(confidence_of(words), SURE))


def _with_doubts(line: Line, least: float) -> Line:
    """RapidOCR's reading stands, but a word is doubtful if it is at least this likely to be foreign."""
    words = []
    for word in line.words:
        threshold = least if any(map(str.isalpha, word.text)) else max(least, FOREIGN_WORD)
        words.append(word.doubted() if line.foreignness_of(word) >= threshold else word)
    return replace(line, words=words)
