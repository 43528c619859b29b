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
from assay.documents.formats.ocr.scripts import SCRIPTS, VIETNAMESE, Script


class _Evidence(NamedTuple):
    """So many slices in a row, of about three to a letter, that are foreign with this mean probability."""

    slices: int
    probability: float

    def is_in(self, foreignness: Matrix) -> bool:
        if len(foreignness) < self.slices:
            return False
        means = np.convolve(foreignness, np.ones(self.slices) / self.slices, "valid")
        return bool(means.max() > self.probability)


_PLAIN = _Evidence(6, 0.95)
_LIKELY = _Evidence(3, 0.6)  # Enough, on a page that plainly holds the same script.
_FOREIGN_WORD = 0.5
_NATIVE_WORD = 0.2
_DOUBTFUL = (LEGIBLE + SURE) / 2


class Reading(NamedTuple):
    lines: list[Line]
    """All of the page's. One that wasn't read keeps only its native words."""
    missing: list[Script]
    """Scripts for which there is no usable language."""
    illegible: list[Script]
    """Scripts with a line that Tesseract couldn't make out."""


def is_foreign(line: Line) -> bool:
    return _PLAIN.is_in(line.foreignness)


def read_foreign(lines: list[Line], setting: str | None) -> Reading:
    """`setting` is ASSAY_OCR_LANGUAGES."""
    reread: dict[Line, Line] = {}
    missing, illegible = [], []
    for script, found in _by_script(lines).items():
        if languages := tesseract.languages_for(script, setting):
            readings = tesseract.read_strips([line.strip for line in found], script, languages)
        else:
            readings = [[] for _ in found]
        has_failed = False
        for line, reading in zip(found, readings, strict=True):
            words = _merged(line, reading, script)
            if _accounts_for(line, words, script):
                reread[line] = _with_words(line, _in_reading_order(words, script))
            elif is_foreign(line):
                reread[line] = _with_words(line, _native_words(line, script))
                has_failed = True
        if has_failed:
            (illegible if languages else missing).append(script)
    return Reading([reread.get(line) or _with_doubts(line) for line in lines], missing, illegible)


def _by_script(lines: list[Line]) -> dict[Script, list[Line]]:
    """The rest of the page has a say, since a short word may look as much Greek as Cyrillic."""
    weights = {line: line.kinds[:, len(Ink) :].T @ line.foreignness for line in lines}
    plain = [line for line in lines if is_foreign(line)]
    if not plain:
        return {}
    on_page = sum(weights[line] for line in plain)
    scripts = {line: SCRIPTS[np.argmax(weights[line] * on_page)] for line in lines}
    certain = {scripts[line] for line in plain}
    found = defaultdict(list)
    for line, script in scripts.items():
        if script in certain and _LIKELY.is_in(line.foreignness):
            found[script].append(line)
    return found


def _foreignness(line: Line, word: Word) -> float:
    return float(line.foreignness[line.slices_of(word)].mean())


def _native_words(line: Line, script: Script) -> list[Word]:
    """Those of RapidOCR's words that can be trusted. It may have dropped the marks of any Vietnamese one."""
    wanted = r"\d" if script is VIETNAMESE else r"[\p{L}\d]"
    return [
        word
        for word in line.words
        if regex.search(wanted, word.text) and not word.is_doubtful and _is_native(line, word)
    ]


def _is_native(line: Line, word: Word) -> bool:
    # A number can't be a look-alike, so it need be only likelier native than not.
    is_number = not regex.search(r"\p{L}", word.text)
    return _foreignness(line, word) < (_FOREIGN_WORD if is_number else _NATIVE_WORD)


def _merged(line: Line, reading: list[Word], script: Script) -> list[Word]:
    """Tesseract's words, with RapidOCR's in place of those that are native."""
    native = _native_words(line, script)
    words = []
    for word in reading:
        rivals = [other for other in native if _overlap(word, other)]
        is_agreed = bool(rivals) and all(_core(other.text) in word.text for other in rivals)
        if is_agreed and _core(word.text) == _core(rivals[0].text):
            words.append(word._replace(confidence=max(word.confidence, rivals[0].confidence)))
        elif rivals and not is_agreed and _foreignness(line, word) < _FOREIGN_WORD:
            continue
        else:
            is_disputed = bool(rivals) and not is_agreed
            words.append(_doubted(word) if is_disputed or _has_unseen_digits(line, word) else word)
        native = [other for other in native if other not in rivals]
    return words + native


def _overlap(one: Word, other: Word) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared > min(one.end - one.start, other.end - other.start) / 2


def _core(text: str) -> str:
    """Less the commas and colons at its ends, which right-to-left print has on the other side."""
    return text.strip(",:;")


def _has_unseen_digits(line: Line, word: Word) -> bool:
    """Whether it has digits that RapidOCR didn't see. Tesseract is often sure and wrong about those."""
    seen = regex.findall(r"\d+", line.text)
    return any(digits not in seen for digits in regex.findall(r"\d+", word.text))


def _accounts_for(line: Line, words: list[Word], script: Script) -> bool:
    """Whether the words are legible, and leave out none of the foreign print."""
    left_out = line.foreignness
    for word in words:
        left_out[line.slices_of(word)] = 0
    foreign = [word for word in words if _foreignness(line, word) >= _FOREIGN_WORD]
    return bool(foreign) and confidence_of(foreign) >= LEGIBLE and not _PLAIN.is_in(left_out)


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


def _with_doubts(line: Line) -> Line:
    """A word that may be foreign is doubtful, though there is too little of it to be sure."""
    words = [_doubted(word) if _foreignness(line, word) >= _FOREIGN_WORD else word for word in line.words]
    return replace(line, words=words)


def _doubted(word: Word) -> Word:
    return word._replace(confidence=min(word.confidence, _DOUBTFUL))
