"""Which of a column's cells can be trusted. The record teaches Assay, so a wrong cell is worse than none."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

from assay.documents.document import Span
from assay.readers.table.search.cells import Cell, Line, Look, joined
from assay.workflow.review.columns.homes import Home
from assay.workflow.review.columns.lookup import LineLookup, touches

ColumnCells: TypeAlias = Mapping[Line, list[Cell]]
"""By home, with a piece for each line of the cell."""


def certain_cells(cells: ColumnCells, picked: Span, homes: Sequence[Home], lines: LineLookup) -> ColumnCells:
    """Without those in doubt. Where only single spaces divide several columns, it is the picked one's."""
    cited = defaultdict[Line, set[Span]](set)
    for home in homes:
        for span in home.evidence:
            line = lines.at(span)
            if line and not _belongs_elsewhere(span, line):
                cited[line].add(span)
    filled = {home: pieces[0] for home, pieces in cells.items() if pieces}
    mixed = {home for home, cell in filled.items() if _is_cited_in_part(cell, home, cited[home], lines)}
    if 2 * len(mixed) > len(filled):
        cells, mixed = _with_part_picked(cells, picked, lines), set()
    kept, stated = {}, set[str]()
    for home in homes:
        pieces = cells.get(home.line)
        if pieces is None:
            continue
        if not pieces:
            # A value that is printed once for a group of rows is not blank in the others.
            is_in_doubt = any(
                span.text in stated and lines.at(span) is not home.line for span in home.evidence
            )
        else:
            stated = {span.text for span in home.evidence if span.text == pieces[0].text}
            is_in_doubt = (
                _has_several_values(pieces[0], home)
                or (home.line in mixed and _has_a_cited_figure(pieces[0], home.line, cited[home.line], lines))
                or _may_end_in_a_title(pieces, home, lines)
            )
        if not is_in_doubt:
            kept[home.line] = pieces
    return kept


def _belongs_elsewhere(span: Span, line: Line) -> bool:
    """A state `LA` may be cited within the licence `LA J100`, though the line has a cell for it."""
    return any(cell.text == span.text and not touches(span, cell) for cell in line.cells)


def _parts_of(cell: Cell, line: Line, lines: LineLookup) -> list[Cell]:
    """`2 Steel bolt 3.50` as three cells: each figure at either end, and the words between."""
    words = lines.words_of(cell, line)
    plain = [position for position, word in enumerate(words) if word.look is Look.TEXT]
    if not plain:
        return words
    first, last = plain[0], plain[-1] + 1
    return [*words[:first], joined(words[first:last]), *words[last:]]


def _is_cited_in_part(cell: Cell, line: Line, cited: set[Span], lines: LineLookup) -> bool:
    within = [span for span in cited if touches(span, cell)]
    if not within or " " not in cell.text:
        return False
    parts = _parts_of(cell, line, lines)
    return not any(all(touches(span, part) for part in parts) for span in within)


def _has_a_cited_figure(cell: Cell, line: Line, cited: set[Span], lines: LineLookup) -> bool:
    """As `2 Steel bolt` has, if its `2` is the row's quantity."""
    figures = [part for part in _parts_of(cell, line, lines) if part.look is not Look.TEXT]
    return cell.look is Look.TEXT and any(touches(span, part) for span in cited for part in figures)


def _with_part_picked(cells: ColumnCells, picked: Span, lines: LineLookup) -> ColumnCells:
    """Nothing shows which part a row lacks, so only the rows that have the picked one's form are kept."""
    line = lines.at(picked)
    model = _parts_of(cells[line][0], line, lines) if line and cells.get(line) else []
    touched = [at for at, part in enumerate(model) if touches(picked, part)]
    if len(touched) in (0, len(model)):  # It is the heading, or the whole cell.
        return cells
    form, found = [part.look is Look.TEXT for part in model], {}
    for home, pieces in cells.items():
        parts = _parts_of(pieces[0], home, lines) if len(pieces) == 1 else []
        if [part.look is Look.TEXT for part in parts] == form:
            found[home] = [joined(parts[touched[0] : touched[-1] + 1])]
    return found


def _has_several_values(cell: Cell, home: Home) -> bool:
    """Whether it is all of its line, or the row cites two things in it: its columns were not told apart."""
    within = sorted(span for span in home.evidence if touches(span, cell))
    is_one_value = any(span.start <= cell.start and cell.end <= span.end for span in within)
    is_cited_twice = any(one.end <= other.start for one, other in pairwise(within))
    return home.line.cells == [cell] or (is_cited_twice and not is_one_value)


def _may_end_in_a_title(pieces: Sequence[Cell], home: Home, lines: LineLookup) -> bool:
    """A capital at the margin, alone on its line, may as well open the next section as end this cell."""
    last = pieces[-1]
    if len(pieces) == 1 or home.line.cells[0] not in pieces or not last.text[0].isupper():
        return False
    line = lines.at(Span(last.start, last.end, last.text))
    is_apart = line is not None and line.start != home.line.start and len(line.cells) == 1
    return is_apart and not any(touches(span, last) for span in home.evidence)
