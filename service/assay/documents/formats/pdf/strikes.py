"""Text that is struck out: by a rule, by a viewer's tool, by a pen, or by typing over it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from assay.documents.formats.pdf.canvas import Canvas, Pixels
from assay.documents.formats.pdf.geometry import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    centres,
    enclosing,
    heights,
    levelled,
    middles,
    widths,
)
from assay.documents.formats.pdf.glyphs import Glyphs
from assay.documents.formats.pdf.native import Flags, Floats, Integers
from assay.documents.formats.pdf.rules import Lines

# In levels of grey.
_LEAST_CONTRAST = 40  # A paler line is the paper's pattern.
_EVEN_PAPER = 20

_MOSTLY = 0.7
_OVERSHOOT = 2  # In heights of the type: how far a stroke may run on past the text that it strikes.
_CORNER = 2.5  # Lines meet if their ends are fewer points apart.
_SAMPLES = 11


def strike_out(glyphs: Glyphs, lines: Lines, marked: Floats, canvas: Canvas, paper: Pixels) -> None:
    """Flag the characters that a line runs through, or that lie in a box `marked` as struck out."""
    is_on_ruling = np.zeros(len(glyphs), bool)
    for angle in {0, 90, 180, 270} & set(glyphs.angles.tolist()):
        text = _Text(glyphs, angle)
        for box in levelled(marked, angle):
            glyphs.is_struck[text.along(box)] = True
        for slash, along in text.crossed_by(levelled(lines.slashes, angle)).items():
            if text.is_fitted_by(levelled(lines.slashes[[slash]], angle)[0], along):
                glyphs.is_struck[along] = True
        for along, is_a_stroke in _rules_through(text, lines.rules, canvas, paper):
            (glyphs.is_struck if is_a_stroke else is_on_ruling)[along] = True
        _doubt_signs(glyphs, text, levelled(lines.rules, angle))
    if paper.min() < paper.max():
        is_crossed = _have_a_line_through(glyphs, canvas, paper) & ~is_on_ruling & ~glyphs.is_struck
        for crossed in glyphs.stretches(is_crossed):
            # A line that goes on may cancel a whole row, or be the edge of a stamp.
            is_sure = glyphs.follows_gap[crossed[1:]].any() or not _goes_on(
                glyphs.boxes[crossed], canvas, paper
            )
            (glyphs.is_struck if is_sure else glyphs.is_doubtful)[crossed] = True
    if glyphs.is_struck.any():
        glyphs.doubt_cuts(glyphs.is_struck)


class _Text:
    """The characters that run one way, turned level. They are known by their positions in `glyphs`."""

    def __init__(self, glyphs: Glyphs, angle: int) -> None:
        self.glyphs, self.angle = glyphs, angle
        self._ink, self._is_letter = levelled(glyphs.ink, angle), glyphs.are_alphanumeric
        self._centres = centres(glyphs.level)
        # A stroke runs through the middle of a line. Underlining is at about four fifths of its height.
        tops, self._bottoms = (glyphs.level[:, TOP] + share * heights(glyphs.level) for share in (0.3, 0.74))
        chosen = np.flatnonzero(glyphs.angles == angle)
        self._downwards = chosen[np.argsort(tops[chosen], kind="stable")]
        self._tops = tops[self._downwards]
        self._deepest = np.maximum.accumulate(self._bottoms[self._downwards])

    def along(self, line: Floats) -> Integers:
        down = (line[TOP] + line[BOTTOM]) / 2
        near = self._downwards[self._deepest.searchsorted(down) : self._tops.searchsorted(down, "right")]
        across = self._centres[near]
        is_within = (line[LEFT] - 1 <= across) & (across <= line[RIGHT] + 1)
        return np.asarray(near[is_within & (down <= self._bottoms[near])])

    def may_cross(self, lines: Floats) -> Flags:
        """Whether each is level with the middle of any character. Few of a table's rules are."""
        return np.asarray(
            self._tops.searchsorted(middles(lines)) > self._deepest.searchsorted(middles(lines))
        )

    def crossed_by(self, lines: Floats) -> dict[int, Integers]:
        """The characters along each line that goes through the middle of the letters' own ink."""
        crossed = {}
        for index in np.flatnonzero(self.may_cross(lines)).tolist():
            if len(along := self.along(lines[index])) and len(
                ink := self._ink[along[self._is_letter[along]]]
            ):
                down = (lines[index, TOP] + lines[index, BOTTOM]) / 2
                if np.mean(abs(down - middles(ink)) <= 0.32 * heights(ink)) >= _MOSTLY:
                    crossed[index] = along
        return crossed

    def is_fitted_by(self, line: Floats, along: Integers) -> bool:
        boxes = self.glyphs.level[along]
        reach = _OVERSHOOT * heights(boxes).max()
        overshoot = max(boxes[:, LEFT].min() - line[LEFT], line[RIGHT] - boxes[:, RIGHT].max())
        return bool(overshoot <= reach and line[BOTTOM] - line[TOP] <= reach)


def _rules_through(
    text: _Text, displayed: Floats, canvas: Canvas, paper: Pixels
) -> Iterator[tuple[Integers, bool]]:
    """The characters along each rule that goes through some, and whether it strikes them out.

    A row may be cancelled by a line right across it. But where a form was filled in out of register, or text
    overflows its cell, the line is one of many that are just as long, and most of those cross nothing.
    """
    rules = levelled(displayed, text.angle)
    is_across = widths(rules) > heights(rules)
    walls, rules, displayed = rules[~is_across], rules[is_across], displayed[is_across]
    crossed = {
        index: along
        for index, along in text.crossed_by(rules).items()
        if _is_seen(displayed[index], enclosing(text.glyphs.boxes[along]), canvas, paper)
    }
    if not crossed:
        return
    extents = list(map(tuple, np.rint(rules[:, [LEFT, RIGHT]] / 3).tolist()))
    downs = np.rint(middles(rules)).tolist()
    alike: defaultdict[tuple[float, ...], set[float]] = defaultdict(set)
    for extent, down in zip(extents, downs, strict=True):
        alike[extent].add(down)
    crossing = Counter(extent for extent, _ in {(extents[index], downs[index]) for index in crossed})
    for index, along in crossed.items():
        others = alike[extents[index]]
        is_ruling = len(others) > 2 * crossing[extents[index]] and not _halves_a_row(
            downs[index], sorted(others)
        )
        is_a_stroke = not is_ruling or text.is_fitted_by(rules[index], along)
        yield along, is_a_stroke and not _is_of_a_frame(rules[index], walls)


def _is_of_a_frame(rule: Floats, walls: Floats) -> bool:
    """Whether it makes a corner at both its ends, as the edge of a box or a stamp does."""
    down = (rule[TOP] + rule[BOTTOM]) / 2
    corners = centres(walls[abs(walls[:, [TOP, BOTTOM]] - down).min(axis=1) < _CORNER])
    return all((abs(corners - rule[end]) < _CORNER).any() for end in (LEFT, RIGHT))


def _halves_a_row(down: float, rules: list[float]) -> bool:
    """Whether one of these rules lies between the two that bound a row, where other rows have none."""
    position, steps = rules.index(down), np.diff(rules)
    return 0 < position < len(steps) and bool(max(steps[position - 1 : position + 1]) < 0.75 * steps.max())


def _is_seen(rule: Floats, text: Floats, canvas: Canvas, paper: Pixels) -> bool:
    """Whether it shows where the text is. It may be white, or covered along with an amount that it struck."""
    is_across = rule[RIGHT] - rule[LEFT] > rule[BOTTOM] - rule[TOP]
    left, top, right, bottom = np.add(rule, (-2, -2, 2, 2))
    area = (text[LEFT], top, text[RIGHT], bottom) if is_across else (left, text[TOP], right, text[BOTTOM])
    strip = paper[canvas.pixels_of(area)]
    return bool(strip.size and np.median(np.ptp(strip, axis=0 if is_across else 1)) >= _LEAST_CONTRAST)


def _have_a_line_through(glyphs: Glyphs, canvas: Canvas, paper: Pixels) -> Flags:
    """The words that have even paper above and below, and between them a thin line, such as a pen's."""
    letters = np.flatnonzero(glyphs.are_alphanumeric & (glyphs.angles == 0) & ~glyphs.is_transcript)
    boxes = glyphs.level[letters] * canvas.scale
    # From over the capitals to the baseline, in three columns of each letter.
    rows = boxes[:, TOP, None] + heights(boxes)[:, None] * np.linspace(0.12, 0.76, _SAMPLES)
    columns = boxes[:, LEFT, None] + widths(boxes)[:, None] * (0.2, 0.5, 0.8)
    rows, columns = rows.clip(0, paper.shape[0] - 1), columns.clip(0, paper.shape[1] - 1)
    levels = paper[rows.astype(int)[:, :, None], columns.astype(int)[:, None, :]].astype(np.int16)
    change = abs(levels - levels[:, :1, :1])
    is_line = change.max(axis=2) >= _LEAST_CONTRAST
    is_even = (change[:, [0, -1]] < _EVEN_PAPER).all(axis=(1, 2))
    is_thin = (is_line[:, 1:] > is_line[:, :-1]).sum(axis=1) == 1
    is_crossed = is_even & is_thin & is_line[:, 2:-2].any(axis=1) & (is_line.sum(axis=1) <= _SAMPLES // 2)

    words = np.cumsum(glyphs.are_spaces | glyphs.follows_gap)
    counts, crossed = (
        np.bincount(words[each], minlength=len(glyphs) + 1) for each in (letters, letters[is_crossed])
    )
    return np.asarray(((crossed >= 2) & (crossed > _MOSTLY * counts))[words])


def _goes_on(boxes: Floats, canvas: Canvas, paper: Pixels) -> bool:
    """Whether there is still ink well to one side of these characters."""
    left, top, right, bottom = enclosing(boxes)
    reach = _OVERSHOOT * (bottom - top)
    sides = (
        paper[canvas.pixels_of((edge - 2, top, edge + 2, bottom))] for edge in (left - reach, right + reach)
    )
    return any(side.size and np.ptp(side, axis=0).max() >= _LEAST_CONTRAST for side in sides)


def _doubt_signs(glyphs: Glyphs, text: _Text, rules: Floats) -> None:
    """A dash that is drawn just before a number may be its minus, or a bullet, or a tick on an axis."""
    dashes = rules[(widths(rules) > 2 * heights(rules)) & (widths(rules) < 12)]
    for dash in dashes[text.may_cross(dashes)]:
        length = dash[RIGHT] - dash[LEFT]
        after = text.along(dash + np.array([length + 1, 0, length + 3, 0]))
        if len(after) and not len(text.along(dash + np.array([-length, 0, -1, 0]))):
            is_near = glyphs.level[after, LEFT] - dash[RIGHT] < 0.3 * heights(glyphs.level[after])
            glyphs.is_doubtful[after] |= is_near & np.strings.isdigit(glyphs.texts[after])
