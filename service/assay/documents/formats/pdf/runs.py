"""Characters into words, and words into runs."""

from itertools import chain, groupby, pairwise

import numpy as np

from assay.documents.formats.pdf.geometry import (
    BOTTOM,
    LEFT,
    RIGHT,
    centres,
    enclosing_each,
    heights,
    middles,
    rectangles_of,
)
from assay.documents.formats.pdf.glyphs import OTHER_SIZE, Glyphs
from assay.documents.formats.pdf.native import Flags, Floats
from assay.documents.formats.pdf.right_to_left import SPACE, phrases_from_the_right
from assay.documents.pieces import Mark, TextRun, struck_out

# In heights of the type.
_TOUCHING = 0.06
_TOUCHING_A_SPAN = 0.18
_NARROWEST_SPACE = 0.12
_WIDE_GAP = 0.34  # Wider than a space, unless the text is justified or from a typewriter.
_WIDEST_SPACE = 1.0
_WIDEST_SPACE_BETWEEN_OBJECTS = 0.8  # Word ends each cell of a table with a space.
_WIDEST_SPACE_ON_A_SCAN = 1.3  # Its type is often smaller than the print.
_STEP_BACK = 0.7
_SHIFT = 0.13  # Text that is raised or lowered by more is a run of its own.

_FEWEST_SPACED = 5  # Gaps in a row. Three words of one letter make four.
_BAND, _BAND_LENGTH = 2, 1e6  # In points.
_FIRST_INDIC = 0x900  # From here on, scripts draw their letters out of order, or have no spaces.


def runs_of(glyphs: Glyphs) -> list[TextRun]:
    phrases = [[SPACE, SPACE, *phrase] for phrase in phrases_from_the_right(glyphs)]
    if not phrases:
        return _as_printed(glyphs)
    order = np.array(list(chain.from_iterable(phrases)))
    places = np.flatnonzero(order != SPACE)
    spaces_before = np.diff(places, prepend=-1) - 1
    is_other = np.ones(len(glyphs), bool)
    is_other[order[places]] = False
    return _runs(glyphs.take(order[places]), spaces_before > 0, spaces_before > 1) + _as_printed(
        glyphs.take(is_other)
    )


def _as_printed(glyphs: Glyphs) -> list[TextRun]:
    """Each character is compared with the one before it, spaces aside."""
    places = np.flatnonzero(~glyphs.are_spaces)
    if not len(places):
        return []
    is_spaced = np.diff(places) > 1
    is_one_space = np.diff(places) == 2
    glyphs = glyphs.take(places)
    before, after = glyphs.level[:-1], glyphs.level[1:]
    taller = np.maximum(heights(before), heights(after)).clip(min=0.01)
    gap = (after[:, LEFT] - before[:, RIGHT]) / taller
    is_new_object = np.diff(glyphs.objects) != 0

    # PDFium misses narrow spaces between objects. A gap as wide as the one before is only letter-spacing.
    is_letter = glyphs.are_alphanumeric & (glyphs.codes < _FIRST_INDIC)
    is_wider = gap - np.roll(gap, 1).clip(min=0) > _NARROWEST_SPACE
    is_set_apart = is_new_object & is_wider & is_letter[:-1] & is_letter[1:]
    touching = np.where(glyphs.is_in_span[:-1] | glyphs.is_in_span[1:], _TOUCHING_A_SPAN, _TOUCHING)
    starts_word = is_spaced | (glyphs.follows_gap[1:] & (gap > touching)) | is_set_apart
    spacing = _letter_spacing(gap, starts_word & (gap < 2 * _WIDEST_SPACE), is_spaced)
    starts_word &= is_spaced | (spacing == 0) | (gap > spacing + _NARROWEST_SPACE)
    gap -= 2 * spacing  # It comes before a space and after it.
    widest_space = np.where(is_new_object, _WIDEST_SPACE_BETWEEN_OBJECTS, _WIDEST_SPACE)
    widest_space[glyphs.is_transcript[1:]] = _WIDEST_SPACE_ON_A_SCAN
    is_apart = gap > np.where(starts_word & ~is_one_space, _WIDE_GAP, widest_space)

    is_digit = np.strings.isdigit(glyphs.texts)
    is_shifted = abs(after[:, BOTTOM] - before[:, BOTTOM]) > _SHIFT * taller
    is_resized = np.minimum(heights(before), heights(after)) < OTHER_SIZE * taller
    is_off_the_line = is_new_object & (is_shifted | (is_resized & (is_digit[:-1] | is_digit[1:])))
    is_elsewhere = (after[:, LEFT] - before[:, LEFT] < -_STEP_BACK * taller) | (np.diff(glyphs.angles) != 0)

    starts_run = is_apart | is_off_the_line | is_elsewhere | _are_gaps_filled(glyphs)
    return _runs(glyphs, np.insert(starts_word, 0, True), np.insert(starts_run, 0, True))


def _letter_spacing(gaps: Floats, is_gap: Flags, is_spaced: Flags) -> Floats:
    """The usual gap where every letter stands apart, as in a spaced heading. Elsewhere, 0."""
    spacing = np.zeros(len(gaps))
    starts, ends = np.flatnonzero(np.diff(is_gap, prepend=False, append=False)).reshape(-1, 2).T
    is_long = ends - starts >= _FEWEST_SPACED
    for stretch in map(slice, starts[is_long], ends[is_long]):
        if 0 < (usual := np.median(gaps[stretch])) < _WIDE_GAP and is_spaced[stretch].mean() < 0.5:
            spacing[stretch] = usual
    return spacing


def _are_gaps_filled(glyphs: Glyphs) -> Flags:
    """Whether another character stands between each and the next, as one typed over a covered one does."""
    # Each gets one number, by which those of a band across the page are in order from the left.
    bands = np.rint(middles(glyphs.level) / _BAND) * _BAND_LENGTH
    places = np.sort(bands + centres(glyphs.level))
    starts, ends = bands[1:] + glyphs.level[:-1, RIGHT], bands[1:] + glyphs.level[1:, LEFT]
    is_filled = np.zeros(len(starts), bool)
    for shift in (-_BAND_LENGTH, 0, _BAND_LENGTH):
        is_filled |= np.searchsorted(places, ends + shift) > np.searchsorted(places, starts + shift, "right")
    return is_filled


def _runs(glyphs: Glyphs, starts_word: Flags, starts_run: Flags) -> list[TextRun]:
    changes = np.insert(glyphs.is_struck[1:] != glyphs.is_struck[:-1], 0, True)
    word_starts = np.flatnonzero(starts_word | starts_run | changes)
    run_starts = np.flatnonzero(starts_run)
    text = glyphs.text
    words = [text[start:end] for start, end in pairwise([*word_starts.tolist(), len(text)])]
    doubts = np.logical_or.reduceat(glyphs.is_doubtful, word_starts).tolist()
    marks = list(map(Mark, words, rectangles_of(enclosing_each(glyphs.boxes, word_starts)), doubts))
    are_struck = glyphs.is_struck[word_starts].tolist()

    runs = []
    first_words = [*np.searchsorted(word_starts, run_starts).tolist(), len(words)]
    run_ends = np.append(run_starts[1:], len(text)) - 1
    fonts = zip(glyphs.fonts[run_starts].tolist(), glyphs.fonts[run_ends].tolist(), strict=True)
    for (first, last), bounds, angle, end_fonts in zip(
        pairwise(first_words),
        rectangles_of(enclosing_each(glyphs.level, run_starts)),
        glyphs.angles[run_starts].tolist(),
        fonts,
        strict=True,
    ):
        written = _written(words[first:last], are_struck[first:last])
        runs.append(TextRun(written, bounds, marks[first:last], angle, end_fonts=end_fonts))
    return runs


def _written(words: list[str], are_struck: list[bool]) -> str:
    if not any(are_struck):
        return " ".join(words)
    parts = []
    for is_struck, group in groupby(zip(words, are_struck, strict=True), key=lambda pair: pair[1]):
        phrase = " ".join(word for word, _ in group)
        parts.append(struck_out(phrase) if is_struck else phrase)
    return " ".join(parts)
