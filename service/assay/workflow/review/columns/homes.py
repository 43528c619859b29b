"""The line that each row of a list was read from: its home.

Evidence points to a line, and proves little by itself. `Bolt, 2` is cited in the first line that prints it,
though the next may print it too, and a value from the wrong row draws the row's other evidence after it. So
a row is placed by the words that it cites, and only if no other line would do as well.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from assay.documents.document import Span
from assay.readers.table.search.cells import Line
from assay.workflow.review.columns.lookup import LineLookup, touches

TALLEST_ROW = 16
"""In lines. A card may have this many."""

_Cited: TypeAlias = dict[Line, list[Span]]
"""A row's evidence, by line."""


class Home(NamedTuple):
    line: Line
    top: int
    bottom: int
    """The numbers of the first and the last line that the row cites as its own."""
    evidence: Sequence[Span]


def homes_of(rows: Sequence[Sequence[Span]], lines: LineLookup) -> list[Home | None]:
    """None for a row with no evidence, or that could as well be another line."""
    cited = _cited_by(rows, lines)
    citers = Counter(line for row in cited for line in row)
    usual = Counter(_fullest(row).kind for row in cited if row)
    further = [_further_lines(row, citers) for row in cited]
    options = [_possible_lines(row, own, lines) for row, own in zip(cited, further, strict=True)]
    numbers = _settled_by_order(options)
    claims = Counter(number for number in numbers if number is not None)
    # Many lines with two rows each are tables side by side. Even a line with one may then be the other's.
    are_side_by_side = 4 * sum(count for count in claims.values() if count > 1) > max(claims.total(), 8)
    homes: list[Home | None] = []
    for number, evidence, own in zip(numbers, rows, further, strict=True):
        if number is None or claims[number] > 1 or are_side_by_side:
            homes.append(None)
            continue
        near = [lines.all[number], *(line for line in own if abs(line.number - number) < TALLEST_ROW)]
        extent = [line.number for line in near]
        homes.append(Home(_main_line(near, usual), min(extent), max(extent), evidence))
    return homes


def _main_line(own: Sequence[Line], usual: Counter[tuple[bool, ...]]) -> Line:
    """The first has most of the row's evidence. But every row of two lines must have the same one as home."""
    widest = max(own, key=lambda line: len(line.cells))
    if 2 * len(widest.cells) > 3 * len(own[0].cells):
        return widest
    return next((line for line in own if 2 * usual[line.kind] > usual.total()), own[0])


def _cited_by(rows: Sequence[Sequence[Span]], lines: LineLookup) -> list[_Cited]:
    """A print that several rows cite, such as their group's heading, counts only in a row's own line."""
    citations = Counter(span.start for row in rows for span in row)
    cited = []
    for row in rows:
        by_line = defaultdict[Line, list[Span]](list)
        for span in row:
            if line := lines.at(span):
                by_line[line].append(span)
        counts = Counter(span.start for span in row)
        own = {
            line: spans
            for line, spans in by_line.items()
            if any(citations[span.start] == counts[span.start] for span in spans)
        }
        cited.append(own or dict(by_line))
    return cited


def _fullest(row: _Cited) -> Line:
    return max(row, key=lambda line: (len(line.cells) > 1, len(row[line]), len(line.cells), -line.number))


def _further_lines(row: _Cited, citers: Counter[Line]) -> list[Line]:
    """Those that hold the rest of the row, such as a wrapped cell's end. Any other may be another row's."""
    if len(row) < 2:
        return []
    fullest = _fullest(row)
    others = (line for line in row if line is not fullest and citers[line] == 1)
    return [line for line in others if line.kind != fullest.kind or _is_labelled(line)]


def _is_labelled(line: Line) -> bool:
    return len(line.cells) == 1 or line.cells[0].text.endswith(":") or ": " in line.cells[0].text


def _possible_lines(row: _Cited, further: Sequence[Line], lines: LineLookup) -> Sequence[int]:
    """Those that print all of the row's values or, if none does, all but one: the one to be replaced."""
    values = [_words_of(span, line) for line, spans in row.items() if line not in further for span in spans]
    if not values:
        return []
    if whole := lines.printing(frozenset().union(*values)):
        return whole
    numbers: set[int] = set()
    for left_out in range(len(values)):
        numbers.update(lines.printing(frozenset().union(*values[:left_out], *values[left_out + 1 :])))
    # Failing that, it is the line that has two thirds of them. An invented row's values are scattered.
    fullest = _fullest(row)
    if numbers or 3 * len(row[fullest]) < 2 * len(values):
        return sorted(numbers)
    return lines.printing(frozenset().union(*(_words_of(span, fullest) for span in row[fullest])))


def _words_of(span: Span, line: Line) -> list[str]:
    """The line's words that print the value, with its sign and unit."""
    words, cited = [], span.text.split()
    for cell in line.cells:
        if touches(span, cell):
            own = cell.text.split()
            words += [word for word in own if any(part in word for part in cited)] or own
    return words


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
