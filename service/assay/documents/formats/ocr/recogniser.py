"""RapidOCR's two models. One finds lines in any script, and the other reads Latin, Chinese and Japanese.

They are run one by one, since RapidOCR's own pipeline drops the lines that it can't read, and keeps the
odds of each character to itself.
"""

import math
import os
from bisect import bisect
from collections.abc import Iterator
from copy import copy
from functools import cache
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import regex
from PIL import Image
from rapidocr import RapidOCR
from rapidocr.utils.process_img import get_rotate_crop_image

from assay.documents.formats.ocr.classifier import Matrix, classify
from assay.documents.formats.ocr.coverage import Corners, bounds_of, inked_areas, rows_outside, share_covered
from assay.documents.formats.ocr.lines import CERTAIN, LEGIBLE, SURE, Line, Word
from assay.documents.formats.ocr.shapes import ink_of, small_print

_TALL = 1.5  # RapidOCR lays a box on its side if it is this many times as high as wide.
_NARROWEST = 320 / 48  # The recogniser was trained on strips padded to this aspect.

# Shares of an image.
_SPARSE = 0.05  # Lines that cover less are looked for again.
_MOST_INKED = 0.75  # Cutting away less than the rest would show the detector nothing new.

# Distances are in slices, of which there are six to the height of a line.
_WORD_GAP = 7
_HALF_LETTER = 1.5
_HALF_IDEOGRAPH = 2.5
_IDEOGRAPH = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_MORE_OF_A_NUMBER = regex.compile(r"[-.,:/]?\d")
_SPECK = regex.compile(r"\D [-.,·'`]")


class _Models(NamedTuple):
    detector: Any
    recogniser: Any


class _Character(NamedTuple):
    text: str
    place: int  # Its slice.
    confidence: float


def read_lines(image: Image.Image, enlargement: float) -> list[Line]:
    """The detector sees the image enlarged, which helps it to part small print, and takes longer."""
    boxes = _detect(image, enlargement)
    if share_covered(image, boxes) >= _SPARSE:
        return _read_boxes(image, boxes)
    lines = _read_boxes(image, _detect_closely(image, enlargement, boxes))
    # Seen closely, two specks may pass for an "8".
    return [line.doubted() if len(line.text) == 1 and line.confidence < CERTAIN else line for line in lines]


def _read_boxes(image: Image.Image, boxes: list[Corners]) -> list[Line]:
    pixels, lines = np.asarray(image), []
    for corners in boxes:
        width, height = abs(corners[1] - corners[0]), abs(corners[3] - corners[0])
        if min(width, height) < 2:
            continue
        points = np.array([(at.real, at.imag) for at in corners], np.float32)
        strip = Image.fromarray(get_rotate_crop_image(pixels, points))
        is_laid_down = height > width and strip.width >= _TALL * strip.height
        lines.append(_read(strip, corners[1:] + corners[:1] if is_laid_down else corners))
    return lines


def read_rest(image: Image.Image, lines: list[Line]) -> Iterator[Line]:
    """Each row of ink that is in none of these lines, read without the detector. Many are no print."""
    for left, top, right, bottom in rows_outside(image, [line.corners for line in lines]):
        corners = [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)]
        yield _read(image.crop((left, top, right, bottom)), corners)


def _detect(image: Image.Image, enlargement: float) -> list[Corners]:
    detector = copy(load_models().detector)
    detector.limit_side_len = min(image.size) * enlargement
    boxes = detector(_blue_first(image)).boxes
    return [] if boxes is None else [[complex(x, y) for x, y in box] for box in boxes]


def _detect_closely(image: Image.Image, enlargement: float, boxes: list[Corners]) -> list[Corners]:
    """Amid much blank paper, the detector drops or shortens clear lines. So show it only the ink."""
    areas = inked_areas(image, boxes)
    if sum(area.width * area.height for area in areas) > _MOST_INKED * image.width * image.height:
        return boxes
    closer = [
        [at + complex(area.left, area.top) for at in box]
        for area in areas
        for box in _detect(image.crop(area), enlargement)
    ]
    return closer + [box for box in boxes if not _meets_any(box, closer)]


def _meets_any(box: Corners, others: list[Corners]) -> bool:
    """Whether its middle is in one of them, or one of theirs in it."""
    return any(_is_middle_in(box, other) or _is_middle_in(other, box) for other in others)


def _is_middle_in(box: Corners, other: Corners) -> bool:
    middle, (left, top, right, bottom) = sum(box) / 4, bounds_of(other)
    return left <= middle.real <= right and top <= middle.imag <= bottom


def turned_over(line: Line) -> Line:
    return _read(line.strip.rotate(180), line.corners[2:] + line.corners[:2])


def read_part(line: Line, start: float, end: float) -> list[Word]:
    """The words of one stretch of a line, read by itself. Its ends are given as a word's are."""
    width, height = line.strip.size
    part = line.strip.crop((round(start * width), 0, round(end * width), height))
    odds = odds_of(part)
    words = [_word(group, len(odds)) for group in _grouped(_printed(part, odds))]
    span = end - start
    return [word._replace(start=start + word.start * span, end=start + word.end * span) for word in words]


def odds_of(strip: Image.Image) -> Matrix:
    """For each slice from the left, the probability of each character. The first stands for none."""
    recogniser, aspect = load_models().recogniser, strip.width / strip.height
    padded = max(aspect, _NARROWEST)
    odds: Matrix = recogniser.session(recogniser.resize_norm_img(_blue_first(strip), padded)[None])[0]
    return odds[: math.ceil(len(odds) * aspect / padded)]


def _read(strip: Image.Image, corners: list[complex]) -> Line:
    odds = odds_of(strip)
    characters = _printed(strip, odds)
    text = " ".join("".join(character.text for character in characters).split())
    return Line(
        corners=corners,
        strip=strip,
        kinds=classify(odds),
        text=text,
        words=[_word(group, len(odds)) for group in _grouped(characters)],
        confidence=fmean(character.confidence for character in characters) if text else 0,
    )


def _printed(strip: Image.Image, odds: Matrix) -> list[_Character]:
    characters = _without_speck(list(_characters(odds)))
    if any(character.text.isdecimal() for character in characters):
        for small in small_print(ink_of(strip)):
            _mark_small_digits(characters, small.start * len(odds), small.end * len(odds), small.is_raised)
    return characters


def _characters(odds: Matrix) -> Iterator[_Character]:
    """The likeliest in each slice. Slices in a row that agree are one character."""
    alphabet, place = load_models().recogniser.postprocess_op.character, 0
    for index, slices in groupby(odds.argmax(axis=1)):
        end = place + len(list(slices))
        if index:
            yield _Character(alphabet[index], place, float(odds[place:end, index].max()))
        place = end


def _without_speck(characters: list[_Character]) -> list[_Character]:
    """Dirt past the end of a line reads as an unsure dot or dash. After a digit, that may be a minus sign."""
    ending = "".join(character.text for character in characters[-3:])
    return characters[:-2] if _SPECK.fullmatch(ending) and characters[-1].confidence < SURE else characters


def _mark_small_digits(characters: list[_Character], start: float, end: float, is_raised: bool) -> None:
    """Put a caret before the small digits between these slices, if they end a number: `34^95`.

    Small digits on the line count only as a pair. They may be cents, or just the style of the font.
    """
    first, stop = (bisect(characters, edge, key=lambda each: each.place + 0.5) for edge in (start, end + 1))
    while first and characters[first - 1].text.isspace():
        first -= 1
    after = "".join(character.text for character in characters[stop : stop + 2])
    if not (first and characters[first - 1].text.isdecimal()) or _MORE_OF_A_NUMBER.match(after):
        return
    # The recogniser may read some of them as "⁹" or "₉", and the others not.
    small = [
        each._replace(text=normalize("NFKC", each.text))
        for each in characters[first:stop]
        if each.text.strip()
    ]
    text = "".join(character.text for character in small)
    last_whole = characters[first - 1]
    is_read = text.isdecimal() and (is_raised or len(text) == 2)
    if is_read:
        characters[first:stop] = [last_whole._replace(text="^"), *small]
    is_misread = not text or (not text.isdecimal() and any(map(str.isdecimal, text)))
    if is_misread if is_raised else is_read:
        characters[first - 1] = last_whole._replace(confidence=LEGIBLE)


def _grouped(characters: list[_Character]) -> Iterator[list[_Character]]:
    """Into words. Chinese and Japanese have no spaces, so each of their characters counts as one."""
    word: list[_Character] = []
    for character in characters:
        if word and (
            character.text.isspace()
            or (character.place - word[-1].place > _WORD_GAP and word[-1].text != "^")
            or _IDEOGRAPH.search(word[-1].text + character.text)
        ):
            yield word
            word = []
        if not character.text.isspace():
            word.append(character)
    if word:
        yield word


def _word(characters: list[_Character], slices: int) -> Word:
    text = "".join(character.text for character in characters)
    reach = _HALF_IDEOGRAPH if _IDEOGRAPH.match(text) else _HALF_LETTER
    start, end = characters[0].place + 0.5 - reach, characters[-1].place + 0.5 + reach
    return Word(text, max(start / slices, 0), min(end / slices, 1), _confidence(characters))


def _confidence(word: list[_Character]) -> float:
    """The mean, but one unsure digit spoils a number. A point or a comma after a word doesn't count."""
    if len(word) > 1 and word[-1].text in ".,:;":
        word = word[:-1]
    unsure_digits = [each.confidence for each in word if each.text.isdecimal() and each.confidence < SURE]
    return min([fmean(each.confidence for each in word), *unsure_digits])


def _blue_first(image: Image.Image) -> Any:
    """The order of colours that the models take."""
    return np.ascontiguousarray(np.asarray(image)[:, :, ::-1])


@cache
def load_models() -> _Models:
    """With one thread each, they start no pool of threads, so the process can fork afterwards."""
    # ONNX Runtime would otherwise start a thread that reports its use to Microsoft: see its Privacy.md.
    # It reads this as it starts, and RapidOCR imports it only to load a model.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    engine = RapidOCR(
        params={
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
    return _Models(engine._load_det_model(), engine._load_rec_model())
