"""Columns of prose, which are read one after the other, and not across as a table's are."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from assay.documents.layout.cells import CELL_GAP, Cell, Line
from assay.documents.layout.ruling import Ruling

_WIDEST_GAP = 2.5  # More space across all the columns ends them.
_LINE_GAP = 0.7
_WORDY = 18  # Characters.
_MARKER = 6  # The most characters in a clause's number or a bullet.
_FEWEST_LINES = 3
_SIMILAR_WIDTH = 0.6
_FULL = 0.7  # Of its column's width.
_RUNNING_ON = 0.2  # The least share of lines whose sentence goes on in the next.
_STRAY_CELLS = 0.2  # The share of lines that may be divided.
_WIDEST_SPACE = 1
_SENTENCE_END = re.compile(r"[.!?:;。！？؟]\W*$")
_PUNCTUATION = re.compile(r"[.,;!?。，、،؟]")
_DIGIT = re.compile(r"\d")


class _Gutter(NamedTuple):
    left: float
    right: float


def in_reading_order(lines: list[Line], ruling: Ruling) -> list[Line]:
    ordered: list[Line] = []
    done = 0
    refused: list[tuple[_Gutter, int]] = []  # Each with the line at which it ends.
    for index in range(len(lines)):
        refused = [(gutter, end) for gutter, end in refused if end > index]
        for seed in _seeds(lines[index : index + 2]) if index >= done else ():
            if any(seed.left < gutter.right and gutter.left < seed.right for gutter, _ in refused):
                continue
            # Something else may follow the columns after a gap, without crossing the gutter.
            extents = (_extent(lines, seed, index, done, ruling, gap) for gap in (_WIDEST_GAP, _LINE_GAP))
            for gutter, start, end in dict.fromkeys(extents):
                first, last = _trimmed(lines, start, end)
                if columns := _columns(lines[first:last], gutter, ruling):
                    break
            if columns:
                ordered += [*lines[done:first], *chain.from_iterable(columns)]
                done = last
                break
            refused.append((gutter, end))
    return ordered + lines[done:]


def _seeds(lines: list[Line]) -> Iterator[_Gutter]:
    """The gaps between a line's long cells and those beside them, which may be half a line lower."""
    if not (wordy := list(filter(_is_wordy, lines[0]))):
        return
    first = wordy[0].bounds
    wordy += (
        cell for line in lines[1:] for cell in line if cell.bounds.top < first.bottom - 1 and _is_wordy(cell)
    )
    for left, right in pairwise(sorted(cell.bounds for cell in wordy)):
        if right.left - left.right >= CELL_GAP * left.height:
            yield _Gutter(left.right, right.left)


def _is_wordy(cell: Cell) -> bool:
    text = cell.text
    return len(text.encode()) >= _WORDY and 3 * len(_DIGIT.findall(text)) < len(text)


def _extent(
    lines: list[Line], gutter: _Gutter, index: int, first: int, ruling: Ruling, widest_gap: float
) -> tuple[_Gutter, int, int]:
    """The part of a gutter that no cell enters, and the lines at which it starts and ends."""

    def goes_on(lower: int, gap: float) -> bool:
        above, below = (
            lines[each][0].bounds._replace(left=gutter.left, right=gutter.left) for each in (lower - 1, lower)
        )
        return below.top - above.bottom < gap * min(above.height, below.height) and not ruling.divides(
            above, below
        )

    start, end = index, index + 1
    while end < len(lines) and goes_on(end, widest_gap) and (narrowed := _narrowed(gutter, lines[end])):
        gutter, end = narrowed, end + 1
    while start > first and goes_on(start, _LINE_GAP) and (narrowed := _narrowed(gutter, lines[start - 1])):
        gutter, start = narrowed, start - 1
    return gutter, start, end


def _narrowed(gutter: _Gutter, line: Line) -> _Gutter | None:
    left, right = gutter
    for bounds in (cell.bounds for cell in line):
        if bounds.right > left and bounds.left < right:
            # A line of the right column starts near the gutter's edge, unless the lines so far were indented.
            if bounds.left > left and right - bounds.left < 3 * bounds.height:
                right = bounds.left
            else:
                left = bounds.right
    return _Gutter(left, right) if right - left >= CELL_GAP * line[0].bounds.height else None


def _trimmed(lines: list[Line], start: int, end: int) -> tuple[int, int]:
    """Without the labels and values that may stand just above or below the columns."""

    def is_of_a_form(line: Line) -> bool:
        return len(line) > 1 and not any(
            len(cell.text.split()) > 3 or len(cell.text.encode()) > 2 * _WORDY for cell in line
        )

    while start < end and is_of_a_form(lines[start]):
        start += 1
    while (
        start < end
        and is_of_a_form(lines[end - 1])
        and any(map(_DIGIT.search, (cell.text for cell in lines[end - 1])))
    ):
        end -= 1
    return start, end


def _columns(lines: list[Line], gutter: _Gutter, ruling: Ruling) -> list[list[Line]] | None:
    """The lines on each side of the gutter, if both sides are prose. A side may be columns in its turn."""
    middle = (gutter.left + gutter.right) / 2
    left = [_rejoined(cells) for line in lines if (cells := [c for c in line if c.bounds.left < middle])]
    right = [cells for line in lines if (cells := [c for c in line if c.bounds.left >= middle])]
    if len(left) < _FEWEST_LINES or not right or not _is_prose(left):
        return None
    if _are_rows(left, right):
        return None
    right = list(map(_rejoined, in_reading_order(right, ruling)))
    narrower, wider = sorted((_width(left), _width(right)))
    if len(right) == 1:  # The last few words of a sentence.
        return [left, right] if len(right[0]) == 1 and _runs_on(left[-1], right[0], _width(left)) else None
    return [left, right] if _is_prose(right) and narrower >= _SIMILAR_WIDTH * wider else None


def _are_rows(left: list[Line], right: list[Line]) -> bool:
    """Whether paragraphs on the two sides keep starting level with one another, as a table's cells do."""
    if not any(_PUNCTUATION.search(cell.text) for line in (*left, *right) for cell in line):
        return True  # There are no sentences at all.
    starts = []
    for side in (left, right):
        boxes = [line[0].bounds for line in side]
        gaps = [lower.top - upper.bottom for upper, lower in pairwise(boxes)]
        usual = min(gaps, default=0)
        starts.append(
            {round(box.top) for box, gap in zip(boxes[1:], gaps, strict=True) if gap > usual + box.height / 4}
        )
    level = len(starts[0] & starts[1])
    return level >= 2 and 3 * level >= 2 * max(map(len, starts))


def _rejoined(line: Line) -> Line:
    """A justified line with few words has gaps as wide as a table's, but all alike and between words."""
    gaps = [
        (after.bounds.left - before.bounds.right) / after.bounds.height for before, after in pairwise(line)
    ]
    widest = _WIDEST_SPACE * min(len(gaps), 3)
    if (
        not gaps
        or max(gaps) > min(widest, 1.5 * min(gaps))
        or 2 * sum(cell.has_letters for cell in line) <= len(line)
    ):
        return line
    parts = [part for cell in line for part in (cell.parts[0]._replace(space=" "), *cell.parts[1:])]
    return [Cell(line[0].bounds._replace(right=line[-1].bounds.right), [line[0].parts[0], *parts[1:]])]


def _width(column: list[Line]) -> float:
    return max(line[-1].bounds.right - line[0].bounds.left for line in column)


def _is_prose(column: list[Line]) -> bool:
    """Whether sentences run on from one full line to the next. Those of a table or an address don't."""
    divided = sum(len(line) - (len(line[0].text) <= _MARKER) > 1 for line in column)
    if divided > _STRAY_CELLS * len(column) or 2 * sum(any(map(_is_wordy, line)) for line in column) < len(
        column
    ):
        return False
    width = _width(column)
    running_on = sum(_runs_on(upper, lower, width) for upper, lower in pairwise(column))
    if any(character.islower() for character in column[0][-1].text + column[-1][-1].text):
        return running_on >= max(1, _RUNNING_ON * (len(column) - 1))
    # With no capitals to tell a new line from a continued one, most must be full, and some end a sentence.
    has_sentences = any(re.search(r"[。！？؟]|\w\.(?: |$)", line[-1].text) for line in column)
    return has_sentences and 2 * running_on >= len(column) - 1


def _runs_on(upper: Line, lower: Line, width: float) -> bool:
    is_full = upper[-1].bounds.right - upper[0].bounds.left >= _FULL * width
    first = lower[0].text[0]
    return is_full and first.isalpha() and not first.isupper() and not _SENTENCE_END.search(upper[-1].text)
