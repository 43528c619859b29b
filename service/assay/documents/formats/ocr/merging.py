"""One line's words, from Tesseract's reading of it and RapidOCR's.

Tesseract is given only the languages of the line's script. With English too, it reads "ООО" as "000" and
"ΤΙΜΟΛΟΓΙΟ" as "TIMOAOTIO". So the Latin words and the numbers are taken from RapidOCR.
"""

from dataclasses import replace
from itertools import groupby

import regex

from assay.documents.formats.ocr.lines import CERTAIN, LEGIBLE, Line, Word, confidence_of
from assay.documents.formats.ocr.recogniser import read_part
from assay.documents.formats.ocr.scripts import CYRILLIC, GREEK, VIETNAMESE, Script

# The classifier's probability that a word is foreign.
FOREIGN_WORD = 0.5
_NATIVE_WORD = 0.2
_CLEAR_WORD = 0.8  # It leans towards the script of a word's neighbours, so a clear Latin word may have more.

_COVERED = 0.6  # The share of a word's width.
_WIDEST_SPACE = 0.6  # In heights of the line.

_NUMBER = regex.compile(r"\d+(?:[-.,:/]\d+)*")
_SHARED_CAPITALS = regex.compile("[ABCEHKMOPTXY]{3,}")
_ONLY_LATIN = regex.compile("[dfgjlqswzDFGJLQRSUW]")  # No Cyrillic or Greek letter is often read as these.


def native_words(line: Line, script: Script) -> list[Word]:
    """Those of RapidOCR's words that can be trusted. It may have dropped the marks of any Vietnamese one."""
    wanted = r"[\d\p{Sc}]" if script is VIETNAMESE else r"[\d\p{Sc}\p{L}]"
    return [
        word
        for word in line.words
        if regex.search(wanted, word.text) and not word.is_doubtful and _is_native(line, word, script)
    ]


def _is_native(line: Line, word: Word, script: Script) -> bool:
    if not regex.search(r"\p{L}", word.text):  # A number need only be likelier native than not.
        return line.foreignness_of(word) < FOREIGN_WORD
    return line.foreignness_of(word) < (_CLEAR_WORD if _is_clearly_latin(word, script) else _NATIVE_WORD)


def _is_clearly_latin(word: Word, script: Script) -> bool:
    """By RapidOCR's reading alone."""
    if script in (CYRILLIC, GREEK, VIETNAMESE) and len(_ONLY_LATIN.findall(word.text)) < 2:
        return False
    return word.confidence >= CERTAIN and bool(regex.search("[A-Za-z]{3}", word.text))


def merged(line: Line, reading: list[Word], script: Script) -> list[Word]:
    """Tesseract's words in its own order, and then those of RapidOCR's that take the place of any."""
    line = _read_between(line, [word for word in reading if line.foreignness_of(word) >= FOREIGN_WORD])
    native = native_words(line, script)
    rivals = {
        word: [other for other in native if _overlap(word, other) > min(word.width, other.width) / 2]
        for word in reading
    }
    winners = [word for word in reading if not _gives_way(line, word, rivals[word], script)]
    overruled = {other for word in winners for other in rivals[word]}
    # A rival may span two words, as "No118" does "№ 118". If one overrules it, the other must stay too.
    kept = [word for word in reading if word in winners or overruled.issuperset(rivals[word])]
    judged = [_judged(line, word, rivals[word], script) for word in kept]
    for word in native:
        if word not in overruled:
            displaced = [other for other in reading if word in rivals[other]]
            is_unsure = _may_be_misread(word, script) or _is_disputed_number(word, displaced)
            judged.append(word.doubted() if is_unsure else word)
    return _with_company_forms(judged) if script is CYRILLIC else judged


def _is_disputed_number(word: Word, displaced: list[Word]) -> bool:
    """Whether Tesseract made out other digits, as where RapidOCR reads "2026년" as "20263"."""
    theirs = regex.findall(r"\d", "".join(other.text for other in displaced))
    ours = regex.findall(r"\d", word.text)
    return bool(ours and theirs) and sorted(ours) != sorted(theirs) and confidence_of(displaced) >= LEGIBLE


def _may_be_misread(word: Word, script: Script) -> bool:
    """Whether one of RapidOCR's words may be in the line's script after all, as "BEKTOP" may."""
    letters = "".join(filter(str.isalpha, word.text))
    is_look_alike = script in (CYRILLIC, GREEK) and bool(_SHARED_CAPITALS.fullmatch(letters))
    return is_look_alike or (bool(letters) and word.confidence < CERTAIN)


def _with_company_forms(words: list[Word]) -> list[Word]:
    """Both engines may read "ООО", Russia's "Ltd", as zeros. Those would have a digit to their left."""
    after_digits = min((word.start for word in words if regex.search("[1-9]", word.text)), default=1)
    return [
        word._replace(text="ООО")
        if word.start < after_digits and regex.fullmatch("[0OО]{3}", word.text)
        else word
        for word in words
    ]


def _agree(word: Word, rivals: list[Word]) -> bool:
    return all(_core(other.text) in word.text for other in rivals)


def _gives_way(line: Line, word: Word, rivals: list[Word], script: Script) -> bool:
    """Whether RapidOCR's words for the same print are likelier than Tesseract's."""
    if _agree(word, rivals):
        return False
    is_sure = not word.is_doubtful and (script.is_in(word.text) or word.text == "№")
    if (
        is_sure
        and not _NUMBER.search(word.text)
        and not any(_is_clearly_latin(other, script) for other in rivals)
    ):
        return False  # "руб." against "py6.", or "ООО" against "000".
    is_covered = sum(_overlap(word, other) for other in rivals) > _COVERED * word.width
    return is_covered or line.foreignness_of(word) < FOREIGN_WORD


def _judged(line: Line, word: Word, rivals: list[Word], script: Script) -> Word:
    """Tesseract is often sure and wrong about a number, and makes its own letters of Latin ones."""
    if len(rivals) == 1 and _core(rivals[0].text) == _core(word.text):
        return word._replace(confidence=max(word.confidence, rivals[0].confidence))
    seen = _NUMBER.findall(line.text)
    has_unseen_number = any(number not in seen for number in _NUMBER.findall(word.text))
    is_count = script not in (CYRILLIC, GREEK) and word.text[0].isdigit()  # "2026년" is mostly digits.
    looks_latin = script is not VIETNAMESE and not is_count and line.foreignness_of(word) < _NATIVE_WORD
    return word.doubted() if has_unseen_number or (looks_latin and script.is_in(word.text)) else word


def _read_between(line: Line, foreign: list[Word]) -> Line:
    """Beside foreign print, RapidOCR drops letters and digits. So it reads each stretch between by itself."""
    words, start = line.words, 0.0
    for next_start, next_end in [*sorted((word.start, word.end) for word in foreign), (1.0, 1.0)]:
        if foreign and (next_start - start) * line.aspect > _WIDEST_SPACE:
            outside = [word for word in words if not start < word.middle < next_start]
            words = outside + read_part(line, start, next_start)
        start = max(start, next_end)
    return replace(line, words=words, text=" ".join(word.text for word in words))


def _overlap(one: Word, other: Word) -> float:
    return min(one.end, other.end) - max(one.start, other.start)


def _core(text: str) -> str:
    """Less the commas and colons at its ends, which right-to-left print has on the other side."""
    return text.strip(",:;")


def in_reading_order(words: list[Word], script: Script) -> list[Word]:
    """A stretch of words in the other direction, such as a Latin name in Hebrew, keeps its own order."""
    # Tesseract's order is surer than its boxes, so those only say where the other words come among its own.
    own = [word for word in words if script.is_in(word.text)]
    from_left = iter(own[::-1] if script.is_right_to_left else own)
    words = [next(from_left) if word in own else word for word in sorted(words, key=lambda word: word.middle)]
    if not script.is_right_to_left:
        return words
    latin = [word for word in words if word not in own and regex.search(r"\p{L}", word.text)]
    has_latin_label = any(word.text.endswith(":") for word in latin)
    runs_leftwards = not (words[0] in latin and (has_latin_label or len(latin) > len(own)))
    # A number goes with the word on its left, as in "LaserJet 1020".
    goes_left, is_leftward = runs_leftwards, {}
    for word in words:
        goes_left = is_leftward[word] = word in own or (goes_left and word not in latin)
    stretches = [list(stretch)[:: -1 if left else 1] for left, stretch in groupby(words, is_leftward.get)]
    return [word for stretch in (stretches[::-1] if runs_leftwards else stretches) for word in stretch]
