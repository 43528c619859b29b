"""Hebrew and Arabic in the order that they are read. A PDF only says where each letter is drawn.

This undoes Unicode's bidirectional algorithm: the line is read from the right, except for numbers and
stretches of other scripts.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain

import numpy as np

from assay.documents.formats.pdf.geometry import LEFT, RIGHT, heights, middles
from assay.documents.formats.pdf.glyphs import OTHER_SIZE, Glyphs
from assay.documents.formats.pdf.native import Integers
from assay.documents.layout.cells import CELL_GAP
from assay.documents.layout.directions import RIGHT_TO_LEFT, is_right_to_left

# In heights of the type.
_SAME_LINE = 0.5
_WORD_GAP = 0.13
_WORD_GAP_BY_A_SPAN = 0.2

SPACE = -1
"""Stands among the positions of characters."""

# A line is matched as one letter for each character's class: Left or Right to left, Number, Separator within
# a number, or Terminator of one, such as `$`. A few characters stand for themselves.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N", "CS": "S", "ET": "T"}
_THEMSELVES = {"+": "+", "-": "-", "−": "-", "%": "%", "٪": "%", "0": "0", " ": " "}
_NUMBER = r"(?:(?<![^ ?])[-+])?T*[N0]+(?:[-+S][N0]+)*[T%]*"
# By the algorithm, groups of digits would be read from the right. People see to it that these aren't.
_GROUPS = r"(?<![^ ?])[+0][N0]+(?: [N0]+)* [N0]{2,}|[N0]{1,3}(?: [N0]{3}(?![N0]))+(?:S[N0]+)?"
_LEFT_TO_RIGHT = re.compile(rf"(?:{_NUMBER}[-S]?)?L(?:[^R]*[LN0])?|{_GROUPS}|{_NUMBER}")
_AMID_LEFT_TO_RIGHT = re.compile(r"R(?:[^L]*R)?")
_BRACKETS = {bracket: pair for pair in ("()", "[]", "{}") for bracket in pair}
_ARABIC_FORMS = range(0xFB50, 0xFEFD)


def phrases_from_the_right(glyphs: Glyphs) -> Iterator[list[int]]:
    """The positions of the characters in each cell that needs putting in order, as they are read."""
    text = glyphs.text
    if not RIGHT_TO_LEFT.search(text):
        return
    is_page_from_right = is_right_to_left(text)
    for line in _lines(glyphs):
        if is_page_from_right or RIGHT_TO_LEFT.search("".join(glyphs.texts[line])):
            for cell in _cells(glyphs, _clusters(glyphs, line)):
                order = _as_read(glyphs, cell, is_page_from_right=is_page_from_right)
                _face_brackets(glyphs, order)
                yield order


def _lines(glyphs: Glyphs) -> Iterator[Integers]:
    down, tall = middles(glyphs.level), heights(glyphs.level)
    for angle in np.unique(glyphs.angles):
        chosen = np.flatnonzero(glyphs.angles == angle)
        line: list[int] = []
        for position in chosen[np.argsort(down[chosen], kind="stable")].tolist():
            median = line[len(line) // 2] if line else position
            if down[position] - down[median] > _SAME_LINE * min(tall[position], tall[median]):
                yield np.sort(line)
                line = []
            line.append(position)
        yield np.sort(line)


def _clusters(glyphs: Glyphs, line: Integers) -> list[list[int]]:
    """What is drawn as one, from left to right: a letter with its vowel marks, or a ligature's letters."""
    by_place: defaultdict[tuple[float, ...], list[int]] = defaultdict(list)
    for position, box in zip(line.tolist(), glyphs.level[line].tolist(), strict=True):
        by_place[box[LEFT] + box[RIGHT], *box].append(position)
    clusters = []
    for _, cluster in sorted(by_place.items()):
        marks = [each for each in cluster if unicodedata.category(glyphs.texts[each]) == "Mn"]
        clusters.append([*_in_order(glyphs, [each for each in cluster if each not in marks]), *marks])
    return clusters


def _in_order(glyphs: Glyphs, ligature: list[int]) -> list[int]:
    """PDFium reverses the letters that a font gives for one glyph, but not those of a Unicode ligature."""
    text = "".join(glyphs.texts[ligature])
    if len(text) == 1 or not RIGHT_TO_LEFT.search(text):
        return ligature
    return ligature if text in _ligatures() and text[::-1] not in _ligatures() else ligature[::-1]


@cache
def _ligatures() -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFKC", chr(code)) for code in _ARABIC_FORMS)


def _cells(glyphs: Glyphs, clusters: list[list[int]]) -> Iterator[list[list[int]]]:
    """The clusters that stand together, with `SPACE` between words."""
    cell: list[list[int]] = []
    edge, is_spaced = 0.0, False
    for cluster in clusters:
        left, top, right, bottom = glyphs.level[cluster[0]].tolist()
        if glyphs.texts[cluster[0]].isspace():
            is_spaced = True
            continue
        if cell and left - edge > CELL_GAP * (bottom - top):
            yield cell
            cell = []
        if cell and (is_spaced or _is_a_space(glyphs, cell[-1][0], cluster[0])):
            cell.append([SPACE])
        cell.append(cluster)
        edge, is_spaced = right, False
    if cell:
        yield cell


def _is_a_space(glyphs: Glyphs, one: int, other: int) -> bool:
    """Whether there is a gap between the two, or one is a digit too small to be of the other's number."""
    left, top, _, bottom = glyphs.level[other]
    narrowest = _WORD_GAP_BY_A_SPAN if glyphs.is_in_span[one] or glyphs.is_in_span[other] else _WORD_GAP
    if left - glyphs.level[one, RIGHT] > narrowest * (bottom - top):
        return True
    if not (glyphs.texts[one].isdigit() and glyphs.texts[other].isdigit()):
        return False
    smaller, larger = sorted(heights(glyphs.level[[one, other]]))
    return bool(smaller < OTHER_SIZE * larger)


def _as_read(glyphs: Glyphs, cell: list[list[int]], *, is_page_from_right: bool) -> list[int]:
    firsts = (" " if cluster == [SPACE] else str(glyphs.texts[cluster[0]]) for cluster in cell)
    classes = "".join(
        _THEMSELVES.get(each) or _CLASSES.get(unicodedata.bidirectional(each), "?") for each in firsts
    )
    letters = re.sub("[^LR]", "", classes)
    if "R" not in letters:
        stretches = []
    elif is_page_from_right or letters[0] == letters[-1] == "R":
        stretches = [(0, len(cell))]
    else:
        stretches = [match.span() for match in _AMID_LEFT_TO_RIGHT.finditer(classes)]
    cell = list(cell)
    for start, end in stretches:
        for match in _LEFT_TO_RIGHT.finditer(classes, start, end):  # Reversed twice, these stay as they are.
            cell[match.start() : match.end()] = reversed(cell[match.start() : match.end()])
        cell[start:end] = reversed(cell[start:end])
    return list(chain.from_iterable(cell))


def _face_brackets(glyphs: Glyphs, order: list[int]) -> None:
    """Brackets are mirrored in such text, by some programs and not others. So each is told by its spaces."""
    text = "".join(" " if position == SPACE else glyphs.texts[position] for position in order)
    is_open = False
    for index, character in enumerate(text):
        if pair := _BRACKETS.get(character):
            starts_word, ends_word = (
                not text[index - 1 : index].strip(),
                not text[index + 1 : index + 2].strip(),
            )
            is_open = starts_word if starts_word != ends_word else not is_open
            glyphs.texts[order[index]] = pair[0] if is_open else pair[1]
