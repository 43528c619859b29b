"""A scan or a picture, as a page of words and as what couldn't be read.

RapidOCR finds the lines and reads them all, and the classifier says what each holds. That settles which way
up the page lies. Ink that lies in none of the lines is read too, in case it is print. Lines in a script that
RapidOCR lacks are then read again by Tesseract.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import numpy as np
import regex
from PIL import Image, ImageOps

from assay.documents.formats.ocr import tesseract
from assay.documents.formats.ocr.classifier import Ink
from assay.documents.formats.ocr.coverage import bounds_of, is_solid
from assay.documents.formats.ocr.doubts import with_doubts_of_form
from assay.documents.formats.ocr.foreign import ForeignPrint, is_foreign, read_foreign
from assay.documents.formats.ocr.lines import CERTAIN, LEGIBLE, SURE, Line
from assay.documents.formats.ocr.recogniser import read_lines, read_rest, turned_over
from assay.documents.formats.ocr.shapes import ink_of
from assay.documents.pieces import Mark, Piece, PrintedPage, TextRun, Unread

_UPRIGHT = 0.9  # A page that reads this clearly is tried no other way up.
_ILLEGIBLE_SHARE = 0.1  # A few specks and scribbles are on any scan.
_MOSTLY = 0.5
_FIRM_INK = 0.5
_LINE_ASPECT = 4  # Anything shorter that can't be read is more likely a logo than a line of print.
_MOST_FALSE_ALARMS = 12  # A photo of a rough surface has hundreds, and each takes time to read.

# The detector does best if the shorter side is this long, but its time grows with the pixels.
_DETECTOR_SIDE = 736
_SCAN_PIXELS = 2_000_000
_PICTURE_PIXELS = 400_000
_PICTURE_ENLARGEMENT = 2
_MARGIN = 16  # It misses print that fills a picture from edge to edge.


def recognise_scan(image: Image.Image, index: int, languages: str | None) -> Iterator[Piece]:
    """Bounds are in pixels."""
    tesseract.usable_languages(languages)  # A mistake in the setting shows on the first scan, in any script.
    turn, lines = _read_upright(image, _enlargement(image, _SCAN_PIXELS), is_page=True)
    reading = read_foreign(lines, languages)
    yield from map(Unread, _unread_scripts(reading, f"Page {index + 1}"))
    printed = [line for line in reading.lines if (line.text and not _is_blot(line)) or _is_unread_print(line)]
    legible = [line for line in printed if line.confidence >= LEGIBLE]
    has_lost_a_line = any(map(_is_lost_line, printed))
    if has_lost_a_line or _length(legible) < (1 - _ILLEGIBLE_SHARE) * _length(printed):
        yield Unread(f"Part of page {index + 1} is illegible. Send a sharper scan.")
    yield _page(legible, image, index, turn)


def recognise_picture(
    image: Image.Image, index: int, languages: str | None, is_small: bool
) -> Iterator[Piece]:
    """It is stricter about what counts as print, and gives no page if there is none. Bounds are in pixels."""
    enlargement = min(_enlargement(image, _PICTURE_PIXELS), _PICTURE_ENLARGEMENT)
    turn, lines = _read_upright(image, enlargement, is_page=False)
    reading = read_foreign([line for line in lines if line.share_of(Ink.NOT_PRINT) < _MOSTLY], languages)
    subject = f"A picture on page {index + 1}"
    for reason in _unread_scripts(reading, subject):
        yield Unread(reason, is_small)
    legible = [line for line in reading.lines if _is_plainly_words(line)]
    if any(_is_unread_print(line) for line in reading.lines if line not in legible):
        yield Unread(f"{subject} has print that is illegible. Send a sharper copy.", is_small)
    if legible:
        yield _page(legible, image, index, turn)


def _enlargement(image: Image.Image, most_pixels: int) -> float:
    return max(1, min(_DETECTOR_SIDE / min(image.size), math.sqrt(most_pixels / math.prod(image.size))))


def _read_upright(image: Image.Image, enlargement: float, *, is_page: bool) -> tuple[int, list[Line]]:
    """The turn at which the image reads best, and its lines. Most take one try."""
    read = read_lines if is_page and min(image.size) > 4 * _MARGIN else _read_with_margin
    tries = {0: read(image, enlargement)}
    for turn in _other_turns(tries[0], is_page=is_page):
        if max(map(_clarity, tries.values())) < _UPRIGHT:
            tries[turn] = read(image.rotate(turn, expand=True), enlargement)
    turn, lines = max(tries.items(), key=lambda tried: _clarity(tried[1]))
    missed = _missed_lines(image.rotate(turn, expand=True), lines)
    return turn, [_right_way_up(line) for line in [*lines, *missed]]


def _missed_lines(image: Image.Image, lines: list[Line]) -> Iterator[Line]:
    """The print that the detector passed over, legible or not. Other ink is a logo, a barcode or dirt."""
    false_alarms = 0
    for line in read_rest(image, lines):
        has_words = line.confidence >= SURE and len(regex.findall(r"[\p{L}\p{N}]", line.text)) > 1
        is_digit = line.confidence >= CERTAIN and line.text.isdecimal()
        if ((has_words or is_digit) and line.share_of(Ink.NOT_PRINT) < _MOSTLY) or _is_unread_print(line):
            # A lone "1" may be a piece of a rule, and an unsure row may be two lines that touch.
            yield line if has_words and line.confidence >= CERTAIN else line.doubted()
        elif (false_alarms := false_alarms + 1) == _MOST_FALSE_ALARMS:
            return


def _read_with_margin(image: Image.Image, enlargement: float) -> list[Line]:
    pixels = np.asarray(image)
    paper = np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
    lines = read_lines(ImageOps.expand(image, _MARGIN, tuple(map(int, paper))), enlargement)
    return [replace(line, corners=[at - complex(_MARGIN, _MARGIN) for at in line.corners]) for line in lines]


def _other_turns(lines: list[Line], *, is_page: bool) -> tuple[int, ...]:
    """The likelier first. A vertical line was read as if the page had been turned by 90 degrees."""
    is_upside_down = _length([line for line in lines if _is_upside_down(line)]) > _MOSTLY * _length(lines)
    if _is_sideways(lines):
        return (270, 90) if is_upside_down else (90, 270)
    return (180,) if is_upside_down or is_page else ()


def _is_sideways(lines: list[Line]) -> bool:
    return _length([line for line in lines if line.is_vertical and line.aspect > 2]) > _MOSTLY * _length(
        lines
    )


def _is_upside_down(line: Line) -> bool:
    return line.share_of(Ink.UPSIDE_DOWN) > _MOSTLY


def _clarity(lines: list[Line]) -> float:
    found = [line for line in lines if line.text or is_foreign(line) or _is_upside_down(line)]
    if _is_sideways(lines):
        return 0
    return sum(_clarity_of(line) * line.length for line in found) / _length(found) if found else 1


def _clarity_of(line: Line) -> float:
    return (1 if is_foreign(line) else line.confidence) * (1 - line.share_of(Ink.UPSIDE_DOWN))


def _right_way_up(line: Line) -> Line:
    """A note up the margin, or a stamp, may lie the other way from its page."""
    if _is_upside_down(line) and line.aspect > 2 and line.confidence < _UPRIGHT:
        return max(line, turned_over(line), key=_clarity_of)
    return line


def _is_plainly_words(line: Line) -> bool:
    """An icon reads as one character, and a signature or a logo as unsure letters."""
    characters = regex.findall(r"[\p{L}\p{N}]", line.text)
    if len(characters) < 2:
        return bool(characters) and line.confidence >= _UPRIGHT
    is_number = (
        regex.search(r"\d\d", line.text) and line.share_of(Ink.NEUTRAL) + line.share_of(Ink.NATIVE) > SURE
    )
    return line.confidence >= (LEGIBLE if is_number else SURE)


def _is_blot(line: Line) -> bool:
    """A punched hole or a block of colour reads as one unsure character."""
    is_suspect = len(line.text) == 1 and line.confidence < SURE and line.share_of(Ink.NOT_PRINT) > _MOSTLY
    return is_suspect and is_solid(ink_of(line.strip) > _FIRM_INK)


def _is_unread_print(line: Line) -> bool:
    is_print = line.share_of(Ink.NOT_PRINT) + line.share_of(Ink.NEUTRAL) < _MOSTLY
    return line.confidence < SURE and line.aspect >= _LINE_ASPECT and is_print


def _is_lost_line(line: Line) -> bool:
    """Plainly a line of letters, so no speck or scribble, and yet illegible."""
    return line.confidence < LEGIBLE and line.aspect >= _LINE_ASPECT and line.share_of(Ink.NATIVE) > _MOSTLY


def _unread_scripts(reading: ForeignPrint, subject: str) -> Iterator[str]:
    for script in reading.missing:
        remedy = tesseract.how_to_read(script)
        yield f"{subject} has print that looks {script.name}, and wasn't read. {remedy}"
    for script in reading.illegible:
        yield (
            f"{subject} has print that looks {script.name}, and that Tesseract couldn't make out. "
            "Send a sharper scan, or install Tesseract's package for its language."
        )


def _length(lines: list[Line]) -> float:
    return sum(line.length for line in lines)


def _page(lines: list[Line], image: Image.Image, index: int, turn: int) -> PrintedPage:
    # A line's slope is taken from the nearest quarter turn, so that a vertical one counts too.
    slopes = [cmath.phase(line.baseline**4) / 4 for line in lines if len(line.text) > 8]
    level = cmath.rect(1, -median(slopes) if slopes else 0)
    runs = []
    for line in with_doubts_of_form(lines):
        marks = [Mark(word.text, bounds_of(line.corners_of(word)), word.is_doubtful) for word in line.words]
        runs.append(TextRun(line.text, bounds_of([at * level for at in line.corners]), marks, is_loose=True))
    width, height = image.size[::-1] if turn % 180 else image.size
    return PrintedPage(index=index, width=width, height=height, runs=runs, turn=turn, is_scanned=True)
