"""Rows whose cells have only single spaces between them, as OCR and copying from a page leave them.

Nothing marks where a cell ends. But where many lines in a run open and close with as many figures or codes,
each of those is a cell, and the words between them are one more.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from assay.checks.places.lists.totals import LineRole, role_in
from assay.documents.table_search import FEWEST_ROWS
from assay.evidence.naming import terms_of
from assay.evidence.naming.terms import KNOWN
from assay.readers.table.search.cells import Cell, Line, Lines, Look, joined
from assay.readers.table.search.tables import Row, TableLayout

_LONGEST_PAUSE = 4  # In lines.
_LONGEST_ROW = 200  # In characters.
_USUAL_SHARE = 0.8


def spaced_layouts(lines: Lines) -> Iterator[TableLayout]:
    run: list[tuple[Line, list[Cell]]] = []
    for line in lines.all:
        if run and line.number - run[-1][0].number > _LONGEST_PAUSE:
            yield from _layout_of(run, lines)
            run = []
        if len(line.cells) == 1 and line.end - line.start <= _LONGEST_ROW and _ends_in_a_digit(line.text):
            words = lines.words_of(line.cells[0], line)
            if len(words) > 1 and words[-1].look in (Look.NUMBER, Look.DATE) and not lines.is_furniture(line):
                run.append((line, words))
    yield from _layout_of(run, lines)


def _ends_in_a_digit(text: str) -> bool:
    return text.rstrip(")-")[-1:].isdecimal()


def _layout_of(run: Sequence[tuple[Line, list[Cell]]], lines: Lines) -> Iterator[TableLayout]:
    if len(run) < FEWEST_ROWS:
        return
    ends = [_figures_at_ends(words) for _, words in run]
    (leading, trailing), _ = Counter(ends).most_common(1)[0]
    # A name may end in a number, so a row may seem to have more figures than it has, and never fewer.
    fits = [first >= leading and last >= trailing > 0 for first, last in ends]
    if sum(fits) < _USUAL_SHARE * len(run):
        return
    width = leading + 1 + trailing
    above = lines.all[max(0, run[0][0].number - 1)]
    names = above.text.split()
    is_headed = len(names) == width and above is not run[0][0] and not any(map(str.isdigit, above.text))
    heading = (above,) if is_headed else ()
    layout = TableLayout(headings=tuple(names) if is_headed else ("",) * width, rows=[])
    for (line, words), is_fit in zip(run, fits, strict=True):
        cells = [*words[:leading], joined(words[leading:-trailing]), *words[-trailing:]] if is_fit else []
        if _is_a_total(words):
            layout.totals.append(line)
        else:
            layout.rows.append(Row(line, dict(enumerate(cells)), [line], is_odd=not is_fit, heading=heading))
    _add_lines_between(layout, lines)
    if any(not row.is_odd for row in layout.rows):
        yield layout


def _is_a_total(words: Sequence[Cell]) -> bool:
    terms = terms_of(" ".join(word.text for word in words if word.look is Look.TEXT))
    return words[0].look is Look.TEXT and terms <= KNOWN and role_in(terms) is LineRole.TOTAL


def _figures_at_ends(words: Sequence[Cell]) -> tuple[int, int]:
    """How many words before the first plain one are figures or codes, and how many after the last."""
    leading, trailing = (
        len([*takewhile(lambda word: word.look is not Look.TEXT, each)]) for each in (words, words[::-1])
    )
    return (leading, trailing) if leading < len(words) else (0, 0)


def _add_lines_between(layout: TableLayout, lines: Lines) -> None:
    """Nothing shows which cell such a line goes on with, so the model reads its row."""
    taken = {line.number for line in layout.totals} | {row.home.number for row in layout.rows}
    for row in layout.rows[:-1]:
        for line in takewhile(
            lambda line: line.number not in taken,
            lines.all[row.home.number + 1 : row.home.number + _LONGEST_PAUSE],
        ):
            if not lines.is_furniture(line) and line.text not in (each.text for each in row.heading):
                row.lines.append(line)
                row.is_odd = True
