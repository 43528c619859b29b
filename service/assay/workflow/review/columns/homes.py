"""The line that each row of a list was read from: its home.

A row's evidence points to a line, and proves little by itself: `Bolt, 2` is cited in the first line that
prints it, though the next may print it too. So a row is placed only if no other line would do as well.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from assay.documents.document import Span
from assay.readers.table.search.cells import Line, Lines

_TALLEST_ROW = 12  # In lines.


class LineFinder:
    """Looks up a document's lines by an offset, or by the words that they print."""

    def __init__(self, lines: Lines) -> None:
        self.all = lines.all
        # By cell, since the lines of a page interleave in the text where a cell wraps.
        cells = sorted((cell.start, cell.end, line.number) for line in lines.all for cell in line.cells)
        self._ends = [end for _, end, _ in cells]
        self._cells = cells
        self._with_word = defaultdict[str, set[int]](set)
        for line in lines.all:
            for word in line.text.split():
                self._with_word[word].add(line.number)

    def at(self, span: Span) -> Line | None:
        """The line of the first cell that the span touches."""
        position = bisect_right(self._ends, span.start)
        if position == len(self._cells):
            return None
        start, _, number = self._cells[position]
        return self.all[number] if start < span.end else None

    def printing(self, words: frozenset[str]) -> list[int]:
        """The numbers of the lines that have all these words, in order."""
        rarest, *others = sorted((self._with_word[word] for word in words), key=len)
        return sorted(rarest.intersection(*others))


def homes_of(rows: Sequence[Sequence[Span]], finder: LineFinder) -> list[Line | None]:
    """None for a row with no evidence, or that could as well be another line."""
    citations = Counter(span.start for row in rows for span in row)
    known: dict[frozenset[str], list[int]] = {}
    options: list[list[int]] = []
    for row in rows:
        numbers: list[list[int]] = []
        for line, spans in _most_cited(row, citations, finder):
            words = _words_under(spans, line)
            if words not in known:
                known[words] = finder.printing(words) if words else []
            numbers.append(known[words])
        options.append(numbers[0] if len(numbers) == 1 else sorted(set().union(*numbers)))
    homes = _settled_by_order(options)
    claims = Counter(homes)
    return [finder.all[home] if home is not None and claims[home] == 1 else None for home in homes]


def _most_cited(
    row: Sequence[Span], citations: Counter[int], finder: LineFinder
) -> Iterator[tuple[Line, list[Span]]]:
    """The line with most of the row's evidence, and any like it that has as much.

    A print that several rows cite, such as their group's heading, counts for each as a fraction.
    """
    by_line = defaultdict[Line, list[Span]](list)
    for span in row:
        if line := finder.at(span):
            by_line[line].append(span)
    if len(by_line) < 2:
        yield from by_line.items()
        return
    weights = {line: sum(Fraction(1, citations[each.start]) for each in by_line[line]) for line in by_line}
    best = max(weights, key=lambda line: (weights[line], len(line.cells), -line.number))
    near = sum(weights[line] for line in weights if abs(line.number - best.number) < _TALLEST_ROW)
    if 2 * near < sum(weights.values()):  # Its values are scattered, as those of an invented row are.
        return
    for line, spans in by_line.items():
        if weights[line] == weights[best] and line.kind == best.kind:
            yield line, spans


def _words_under(spans: Sequence[Span], line: Line) -> frozenset[str]:
    """The line's words that print these values, with their signs and units."""
    words: set[str] = set()
    for span in spans:
        for cell in line.cells:
            if cell.start < span.end and span.start < cell.end:
                own, cited = cell.text.split(), span.text.split()
                words.update([word for word in own if any(part in word for part in cited)] or own)
    return frozenset(words)


def _settled_by_order(options: Sequence[Sequence[int]]) -> list[int | None]:
    """For each row, the one of its possible lines that keeps the rows in the document's order.

    Between rows on lines 4 and 8, three equal rows have lines 5 to 7. Two could be any two of those.
    """
    homes = [each[0] if len(each) == 1 else None for each in options]
    cited = [position for position, each in enumerate(options) if each]
    above = -1
    for is_open, members in groupby(enumerate(cited), key=lambda member: homes[member[1]] is None):
        places, run = zip(*members, strict=True)
        if not is_open:
            above = options[run[-1]][0]
            continue
        below = options[cited[places[-1] + 1]][0] if places[-1] + 1 < len(cited) else None
        own = [options[position] for position in run]
        for position, first, last in zip(run, _earliest(own, above), _latest(own, below), strict=True):
            homes[position] = first if first == last else None
    return homes


def _earliest(options: Sequence[Sequence[int]], above: int) -> list[int | None]:
    """Each row takes the first of its lines that follows the previous row's."""
    taken: list[int | None] = []
    for numbers in options:
        position = bisect_right(numbers, above)
        taken.append(numbers[position] if position < len(numbers) else None)
        above = numbers[position] if position < len(numbers) else above
    return taken


def _latest(options: Sequence[Sequence[int]], below: int | None) -> list[int | None]:
    """As `_earliest`, from the last row upwards."""
    taken: list[int | None] = []
    for numbers in reversed(options):
        position = len(numbers) if below is None else bisect_left(numbers, below)
        taken.append(numbers[position - 1] if position else None)
        below = numbers[position - 1] if position else below
    return taken[::-1]
