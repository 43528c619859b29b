"""A number or a name that a form spreads over a box for each character."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from assay.documents.layout.cells import joined
from assay.documents.pieces import TextRun

_FEWEST = 4
_WIDEST_BOX = 2.2
_EVEN = 0.25  # A step may differ from the box's width by this share of it.
_WIDEST_BREAK = 2.6  # In boxes. One is left empty between words, and between the parts of a date.
_CLOSE_LINES = 2.2
_DATE_HINTS = set("DMYTJA")


def with_boxes_joined(lines: list[list[TextRun]]) -> list[list[TextRun]]:
    """A grid of single digits under headings of its own, such as a time sheet, stays a table."""
    result = []
    above: list[TextRun] = []
    is_above_boxed = False
    for line in lines:
        merged: list[TextRun] = []
        for group in _groups(line):
            is_boxed = len(group) >= _FEWEST and any(run.text.isalnum() for run in group)
            if is_boxed and (is_above_boxed or not _are_columns(group, above)) and not _are_headings(group):
                merged.append(_as_one(group))
            else:
                merged += group
        result.append(merged)
        above, is_above_boxed = line, len(merged) < len(line)
    return result


def _groups(line: list[TextRun]) -> Iterator[list[TextRun]]:
    """Single characters at an even step. Any other run comes by itself."""
    group: list[TextRun] = []
    for run in line:
        if group and not _goes_on(group, run):
            yield group
            group = []
        group.append(run)
    yield group


def _goes_on(group: list[TextRun], run: TextRun) -> bool:
    last = group[-1]
    if len(last.text) != 1 or len(run.text) != 1:
        return False
    step = run.bounds.centre - last.bounds.centre
    if len(group) == 1:
        return 0 < step <= _WIDEST_BOX * run.bounds.height
    box = group[1].bounds.centre - group[0].bounds.centre
    return (1 - 2 * _EVEN) * box <= step <= _WIDEST_BREAK * box


def _are_columns(group: list[TextRun], above: list[TextRun]) -> bool:
    """Whether each has a word of its own close above it, other than a hint such as D D M M Y Y."""
    height = group[0].bounds.height
    if not above or group[0].bounds.middle - above[0].bounds.middle > _CLOSE_LINES * height:
        return False
    words = [mark for run in above for mark in run.marks]
    places = (
        sorted(run.bounds.centre for run in above)
        if above[0].angle
        else sorted(w.bounds.centre for w in words)
    )
    reach = (group[1].bounds.centre - group[0].bounds.centre) / 2
    is_headed = all(
        bisect(places, run.bounds.centre - reach) < bisect(places, run.bounds.centre + reach) for run in group
    )
    return is_headed and sum(word.text in _DATE_HINTS for word in words) < len(group)


def _are_headings(group: list[TextRun]) -> bool:
    """The days of a month or of a week, or the letters of a questionnaire's answers."""
    text = "".join(run.text for run in group)
    is_counting = all(ord(after) == ord(before) + 1 for before, after in pairwise(text))
    return is_counting or text[:5] in ("MTWTF", "SMTWT", "MDMDF", "LMMJV", "LMXJV")


def _as_one(group: list[TextRun]) -> TextRun:
    steps = [after.bounds.centre - before.bounds.centre for before, after in pairwise(group)]
    box = sorted(steps)[len(steps) // 3]
    spaces = [" " if step > (1 + _EVEN) * box else "" for step in steps]
    return joined(group, "".join(space + run.text for space, run in zip(["", *spaces], group, strict=True)))
