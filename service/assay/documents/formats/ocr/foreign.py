"""Lines in a script that RapidOCR can't read: which they are, and what Tesseract makes of them.

Tesseract is given only the languages of that script. With English too, it reads "ООО" as "000" and
"ΤΙΜΟΛΟΓΙΟ" as "TIMOAOTIO". So the Latin words and the numbers of such a line are taken from RapidOCR.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import regex

from assay.documents.formats.ocr import tesseract
from assay.documents.formats.ocr.classifier import Ink, Matrix
from assay.documents.formats.ocr.lines import LEGIBLE, SURE, Line, Word, confidence_of
from assay.documents.formats.ocr.scripts import CYRILLIC, GREEK, SCRIPTS, VIETNAMESE, Script

# The classifier's probability that print is foreign. A line's is that of its most foreign stretch.
# Of 2,783 lines of Latin, Chinese and Japanese pages, none was plain and five were likely.
_PLAIN = 0.95
_LIKELY = 0.75
_POSSIBLE = 0.3
_FOREIGN_WORD = 0.5
_NATIVE_WORD = 0.2

_STRETCH = 5  # Slices: about two letters.
_INSTALLED_ODDS = 2  # An operator's documents are likelier to be in the scripts that they installed.
_LIKELY_LINES = 3  # So many in one script are as good as a plain one.
_DOUBTFUL = (LEGIBLE + SURE) / 2
_CERTAIN = 0.97  # RapidOCR's confidence.
_COVERED = 0.6

_LOOK_ALIKES = regex.compile("[АВЕКМНОРСТУХІаеорсухіΑΒΕΖΗΙΚΜΝΟΡΤΥΧονυικ]")
_ONLY_LATIN = regex.compile("[dfgjlqswzDFGJLQRSUW]")


class Reading(NamedTuple):
    lines: list[Line]
    """All of the page's. One that wasn't read keeps only its native words."""
    missing: list[Script]
    """Scripts for which there is no usable language."""
    illegible: list[Script]
    """Scripts with a line that Tesseract couldn't make out."""


def is_foreign(line: Line) -> bool:
    """Less will do for a line in which RapidOCR found next to nothing."""
    return _peak(line.foreignness) > (_LIKELY if len(line.text) < line.aspect / 2 else _PLAIN)


def read_foreign(lines: list[Line], setting: str | None) -> Reading:
    """`setting` is ASSAY_OCR_LANGUAGES."""
    reread: dict[Line, Line] = {}
    missing, illegible = [], []
    for script, suspects in _by_script(lines, setting).items():
        likely = [line for line in suspects if _peak(line.foreignness) > _LIKELY]
        is_on_page = any(map(is_foreign, likely)) or len(likely) >= _LIKELY_LINES
        languages = tesseract.languages_for(script, setting)
        asked = suspects if is_on_page else likely
        has_failed = False
        for line, words in zip(asked, _read_again(asked, script, languages), strict=True):
            is_required = is_on_page and line in likely
            # On a page that may be all Latin, only a letter that Latin lacks proves otherwise.
            is_proven = is_on_page or any(script.is_in(_LOOK_ALIKES.sub("", word.text)) for word in words)
            if is_proven and _accounts_for(line, words, LEGIBLE if is_required else SURE):
                reread[line] = _with_words(line, _in_reading_order(words, script))
            elif is_required:
                reread[line] = _with_words(line, _native_words(line, script))
                has_failed = True
            else:
                reread[line] = _with_doubts(line, _FOREIGN_WORD if is_on_page else _LIKELY)
        if has_failed:
            (illegible if languages else missing).append(script)
    foreign = list(filter(is_foreign, reread))
    kept = [
        line for line in lines if line in foreign or not any(_is_mark_of(line, other) for other in foreign)
    ]
    return Reading([reread.get(line, line) for line in kept], missing, illegible)


def _peak(foreignness: Matrix) -> float:
    return float(np.convolve(foreignness, np.ones(_STRETCH) / _STRETCH).max())


def _by_script(lines: list[Line], setting: str | None) -> dict[Script, list[Line]]:
    """The lines that may be foreign. The page has a say, since a word may look as much Greek as Cyrillic."""
    suspects = [line for line in lines if _peak(line.foreignness) > _POSSIBLE]
    weights = {line: line.kinds[:, len(Ink) :].T @ line.foreignness for line in suspects}
    if not (likely := [weights[line] for line in suspects if _peak(line.foreignness) > _LIKELY]):
        return {}
    odds = np.sqrt(sum(likely))
    odds *= [_INSTALLED_ODDS if tesseract.languages_for(script, setting) else 1 for script in SCRIPTS]
    found = defaultdict(list)
    for line in suspects:
        found[SCRIPTS[np.argmax(weights[line] * odds)]].append(line)
    return found


def _read_again(lines: list[Line], script: Script, languages: list[str]) -> list[list[Word]]:
    if not (lines and languages):
        return [[] for _ in lines]
    readings = tesseract.read_strips([line.strip for line in lines], script, languages)
    return [_merged(line, reading, script) for line, reading in zip(lines, readings, strict=True)]


def _is_mark_of(line: Line, other: Line) -> bool:
    """The detector may find a Thai tone mark or an Arabic dot by itself, which then reads as a digit."""
    if len(line.text) != 1:
        return False
    top_left, _, _, bottom_left = other.corners
    # From 0 to 1 along the other line, and in its lengths down from its top.
    middle, bottom = ((at - top_left) / other.baseline for at in (sum(line.corners) / 4, bottom_left))
    return 0 < middle.real < 1 and -bottom.imag / 4 < middle.imag < bottom.imag


def _foreignness(line: Line, word: Word) -> float:
    return float(line.foreignness[line.slices_of(word)].mean())


def _native_words(line: Line, script: Script) -> list[Word]:
    """Those of RapidOCR's words that can be trusted. It may have dropped the marks of any Vietnamese one."""
    wanted = r"\d" if script is VIETNAMESE else r"[\p{L}\d]"
    return [
        word
        for word in line.words
        if regex.search(wanted, word.text) and not word.is_doubtful and _is_native(line, word, script)
    ]


def _is_native(line: Line, word: Word, script: Script) -> bool:
    if not regex.search(r"\p{L}", word.text):  # A number need only be likelier native than not.
        return _foreignness(line, word) < _FOREIGN_WORD
    # The classifier leans towards the script of a word's neighbours, so RapidOCR may overrule it.
    is_clear = word.confidence >= _CERTAIN and word.text.isascii() and len(word.text) > 2
    may_be_look_alike = script in (CYRILLIC, GREEK, VIETNAMESE) and len(_ONLY_LATIN.findall(word.text)) < 2
    return _foreignness(line, word) < _NATIVE_WORD or (is_clear and not may_be_look_alike)


def _merged(line: Line, reading: list[Word], script: Script) -> list[Word]:
    """Tesseract's words, with RapidOCR's in place of those that are native."""
    native = _native_words(line, script)
    words, replaced = [], []
    for word in reading:
        rivals = [other for other in native if _overlap(word, other) > min(word.width, other.width) / 2]
        if all(_core(other.text) in word.text for other in rivals):
            if len(rivals) == 1 and _core(rivals[0].text) == _core(word.text):
                word = word._replace(confidence=max(word.confidence, rivals[0].confidence))
            words.append(_doubted(word) if _has_unseen_digits(line, word) else word)
        elif (
            _foreignness(line, word) < _FOREIGN_WORD
            or sum(_overlap(word, other) for other in rivals) > _COVERED * word.width
        ):
            continue
        else:
            words.append(_doubted(word))
        replaced += rivals
    return words + [word for word in native if word not in replaced]


def _overlap(one: Word, other: Word) -> float:
    return min(one.end, other.end) - max(one.start, other.start)


def _core(text: str) -> str:
    """Less the commas and colons at its ends, which right-to-left print has on the other side."""
    return text.strip(",:;")


def _has_unseen_digits(line: Line, word: Word) -> bool:
    """Whether it has digits that RapidOCR didn't see. Tesseract is often sure and wrong about those."""
    seen = regex.findall(r"\d+", line.text)
    return any(digits not in seen for digits in regex.findall(r"\d+", word.text))


def _accounts_for(line: Line, words: list[Word], least_confidence: float) -> bool:
    """Whether Tesseract's words are clear enough, and leave out none of the foreign print."""
    left_out = line.foreignness
    for word in words:
        left_out[line.slices_of(word)] = 0
    foreign = [word for word in words if word not in line.words]
    return confidence_of(foreign) >= least_confidence and _peak(left_out) <= _PLAIN


def _in_reading_order(words: list[Word], script: Script) -> list[Word]:
    """A stretch of words in the other direction, such as a Latin name in Hebrew, keeps its own order."""
    words = sorted(words, key=lambda word: word.middle)
    if not script.is_right_to_left:
        return words
    latin = [bool(regex.search(r"\p{L}", word.text)) and not script.is_in(word.text) for word in words]
    own = [script.is_in(word.text) for word in words]
    has_latin_label = any(
        is_latin and word.text.endswith(":") for is_latin, word in zip(latin, words, strict=True)
    )
    runs_leftwards = not (latin[0] and (has_latin_label or sum(latin) > sum(own)))
    # A number goes with the Latin word on its left, as in "LaserJet 1020", and else with the line.
    directions, goes_left = [], runs_leftwards
    for is_latin, is_own in zip(latin, own, strict=True):
        goes_left = is_own or (goes_left and not is_latin)
        directions.append(goes_left)
    stretches = []
    for goes_left, group in groupby(zip(directions, words, strict=True), key=lambda pair: pair[0]):
        stretch = [word for _, word in group]
        stretches.append(stretch[::-1] if goes_left else stretch)
    return [word for stretch in (stretches[::-1] if runs_leftwards else stretches) for word in stretch]


def _with_words(line: Line, words: list[Word]) -> Line:
    text = " ".join(word.text for word in words)
    return replace(line, text=text, words=words, confidence=max(confidence_of(words), SURE))


def _with_doubts(line: Line, least: float) -> Line:
    """A word that may be foreign is doubtful, though there is too little of it to be sure."""
    words = [_doubted(word) if _foreignness(line, word) >= least else word for word in line.words]
    return replace(line, words=words)


def _doubted(word: Word) -> Word:
    return word._replace(confidence=min(word.confidence, _DOUBTFUL))
