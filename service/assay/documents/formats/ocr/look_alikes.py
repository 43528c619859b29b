"""Cyrillic and Greek words whose letters all look Latin, as those of "ВЕКТОР" and "ΜΕΤΚΑ" do.

Nothing in their print tells the script, so neither the classifier nor an engine can. What is around them may.
"""

from collections.abc import Iterable
from dataclasses import replace

import regex

from assay.documents.formats.ocr import tesseract
from assay.documents.formats.ocr.lines import LEGIBLE, SURE, Line, Word
from assay.documents.formats.ocr.scripts import CYRILLIC, GREEK, Script

_TWINS = {
    CYRILLIC: str.maketrans("ABCEHIKMOPTXYaceiopxy", "АВСЕНІКМОРТХУасеіорху"),
    GREEK: str.maketrans("ABEHIKMNOPTXYZov", "ΑΒΕΗΙΚΜΝΟΡΤΧΥΖον"),
}
_AS_LATIN = {twin: latin for twins in _TWINS.values() for latin, twin in twins.items()}
_FEWEST_LETTERS = 3
_LATIN_WORD = regex.compile("[A-Za-z]{3}")
_CYRILLIC_FORM = regex.compile(r"\b(?:ООО|[ОЗ]?АО|ТОВ)\b")

# The forms of company, as RapidOCR reads them. It may take "ООО" for zeros, and "З" for a three.
_FORMS = {
    CYRILLIC: regex.compile(r"""^(?:[O0]{3}(?= ?[«"“])|OOO|[O3]AO|TOB|AO(?= ?[«"“]))(?=[ «"“])"""),
    GREEK: regex.compile(r" (?:A\.?E|O\.?E|E\.?E|I\.?K\.?E|A\.?B\.?E\.?E|A\.?E\.?B\.?E)\.?$"),
}


def with_look_alikes(lines: list[Line], setting: str | None) -> list[Line]:
    """A company's form settles the script of its name. Others on a page in the script are doubtful."""
    on_page = [script for script in _TWINS if any(_has_word_in(line, script) for line in lines)]
    settled: dict[Line, Line] = {}
    for script in _TWINS:
        names = [line for line in lines if _is_company(line, script, script in on_page)]
        settled |= zip(names, _in_script(names, script, setting), strict=True)
        if names and script not in on_page:
            on_page.append(script)
    return [settled.get(line) or _with_doubts(line, on_page) for line in lines]


def _has_word_in(line: Line, script: Script) -> bool:
    """A lone letter may be a unit, or a symbol in a formula."""
    return bool(regex.search(rf"\p{{Script={script.name}}}{{{_FEWEST_LETTERS}}}", line.text))


def _could_be_in(text: str, script: Script) -> bool:
    letters = _letters(text)
    return len(letters) >= _FEWEST_LETTERS and all(ord(letter) in _TWINS[script] for letter in letters)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _is_company(line: Line, script: Script, is_on_page: bool) -> bool:
    if script is GREEK and not is_on_page:
        return False  # A Greek company also writes its name and its "AE" in Latin letters.
    return bool(_FORMS[script].search(line.text)) and _could_be_in(line.text, script)


def _in_script(lines: list[Line], script: Script, setting: str | None) -> Iterable[Line]:
    """RapidOCR also reads "Л" and "Д" as "A". So a word is doubtful unless Tesseract agrees."""
    readings: list[list[Word]] = [[] for _ in lines]
    if lines and (languages := tesseract.languages_for(script, setting)):
        readings = tesseract.read_strips([line.strip for line in lines], script, languages)
    for line, reading in zip(lines, readings, strict=True):
        confirmed = _letters("".join(_respelt(word.text, script) for word in reading))  # It may drop a space.
        words = []
        for word in line.words:
            text = _respelt(word.text, script)
            if letters := _letters(text):
                word = word._replace(text=text, confidence=SURE if letters in confirmed else LEGIBLE)
            words.append(word)
        yield replace(line, words=words, text=" ".join(word.text for word in words))


def _respelt(word: str, script: Script) -> str:
    if script is CYRILLIC:
        word = regex.sub(r"^[0OО]{3}(?!\d)", "ООО", regex.sub("^3(?=[AА][OО])", "З", word))
    return word.translate(_TWINS[script])


def _with_doubts(line: Line, scripts: list[Script]) -> Line:
    """Capitals that Tesseract read in its own script are as unsure among Latin words: "Made by TOMTOM"."""
    is_among_latin = _LATIN_WORD.search(line.text) and not _CYRILLIC_FORM.search(line.text)
    words = []
    for word in line.words:
        spelt = word.text.translate(_AS_LATIN) if is_among_latin and word.text.isupper() else word.text
        is_twin = any(_could_be_in(spelt, script) for script in scripts)
        words.append(word.doubted() if is_twin else word)
    return replace(line, words=words)
