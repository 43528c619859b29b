"""Values that stand beside or under a label, in the lines around a table's rows."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.documents.lines import has_digits
from assay.readers.table.search.cells import Cell, Line, Look, cell_of

_LONGEST_LABEL = 40
_CLAUSE = re.compile(r"(?:[^|;]|;(?! [^:;|]{1,30}: ))+")  # A semicolon parts two only before a new label.
_WITH_A_COLON = re.compile(rf"\s*([^\W\d_][^:：]{{0,{_LONGEST_LABEL}}}?)\s*(?::\s|：)\s*(\S.*?)\s*")
_WITH_A_CODE = re.compile(r"\s*((?:[^\W\d_]+\.? ){1,2})#?([\w./-]*\d[\w./-]*?)[.,:]?(?:\s.*)?")  # `Unit 118`.


class Labelled(NamedTuple):
    label: str
    cell: Cell
    lines: tuple[Line, ...]
    """Those that print the two."""


def labelled_in(lines: Sequence[Line]) -> Iterator[Labelled]:
    """In order. A line may be read in several ways, and a label may then come twice."""
    for number, line in enumerate(lines):
        cells = line.cells
        for position, cell in enumerate(cells):
            following = cells[position + 1] if position + 1 < len(cells) else None
            is_half_of_a_pair = len(cells) == 2 and position == 0 and not has_digits(cell.text)
            if following and _is_a_label(cell) and (cell.text.endswith(":") or is_half_of_a_pair):
                yield Labelled(cell.text.rstrip(": "), following, (line,))
            else:
                yield from _within(cell, line)
        below = lines[number + 1] if number + 1 < len(lines) else None
        if below and _heads(line, below):
            for label, value in zip(cells, below.cells, strict=True):
                yield Labelled(label.text, value, (line, below))


def _heads(line: Line, below: Line) -> bool:
    """Whether each of its cells is a label for the one under it."""
    if below.number != line.number + 1 or not len(line.cells) == len(below.cells) > 1:
        return False
    return all(
        _is_a_label(cell) and not has_digits(cell.text) and cell.text[-1] != ":" for cell in line.cells
    )


def _is_a_label(cell: Cell) -> bool:
    return cell.look is Look.TEXT and len(cell.text) <= _LONGEST_LABEL and ": " not in cell.text


def _within(cell: Cell, line: Line) -> Iterator[Labelled]:
    for clause in _CLAUSE.finditer(cell.text):
        if found := _WITH_A_COLON.fullmatch(clause[0]) or _WITH_A_CODE.fullmatch(clause[0]):
            start, end = (cell.start + clause.start() + offset for offset in found.span(2))
            yield Labelled(found[1].strip(), cell_of(start, min(end, cell.end), found[2]), (line,))
