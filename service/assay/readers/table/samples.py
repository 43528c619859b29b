"""Which few rows the model is asked to write: those that tell the candidates apart, and the unusual ones."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator

from assay.readers.table.candidates import Candidates
from assay.readers.table.mapping import Mapping
from assay.readers.table.rules import Place, Rule, Surroundings
from assay.readers.table.search.cells import Look
from assay.readers.table.search.tables import Row

FEWEST_SAMPLES, MOST_SAMPLES = 2, 5

_ROWS_COMPARED = 3_000
_FEW_VALUES = 8  # A column with no more than these, such as a status, may say which rows the list is to hold.
_DIGITS = re.compile(r"\d+")


def rows_to_sample(candidates: Candidates, guess: Mapping, rows: list[Row]) -> list[Row]:
    """The fewest rows that show every trait of the table between them, the rarest traits first.

    A trait is a blank cell, a wrapped one, a sign, a title, a label under the row, and the like. Among rows
    with as many new traits, the one in which the fewest cells are equal is taken.
    """
    rows = rows[:: len(rows) // _ROWS_COMPARED + 1]
    table = candidates.table
    counts = Counter((column, cell.text) for row in rows for column, cell in row.cells.items())
    variety = Counter(column for column, _ in counts)
    kinds = {column for column, count in variety.items() if 1 < count <= min(_FEW_VALUES, len(rows) // 3)}
    traits = {row: set(_traits(row, table, guess, kinds)) for row in rows}
    unseen = set[Hashable]().union(*traits.values())
    chosen: list[Row] = []

    def merit(row: Row) -> tuple[int, int]:
        texts = [cell.text for cell in row.cells.values()]
        are_all_different = len(set(texts)) - len(texts)
        new = len(traits[row] & unseen)
        return (new, are_all_different) if chosen else (are_all_different, new)

    while traits and len(chosen) < MOST_SAMPLES and (unseen or len(chosen) < FEWEST_SAMPLES):
        best = max(reversed(traits) if len(chosen) == 1 else traits, key=merit)
        chosen.append(best)
        unseen -= traits.pop(best)
    return sorted(chosen, key=lambda row: row.home.number)


def outline_under(row: Row, table: Surroundings) -> Hashable:
    """What stands under the row, without its values. A sample speaks only for rows that have the same."""
    return frozenset(table.labels(row, Place.BELOW)), len(row.lines) > 1


def _traits(row: Row, table: Surroundings, guess: Mapping, kinds: set[int]) -> Iterator[Hashable]:
    for column in range(len(table.layout.headings)):
        cell = row.cells.get(column)
        yield column, cell is None or cell.look is Look.NOTHING
        if cell and cell.look is Look.NUMBER:
            yield column, "signed", cell.text[0] in "-−(" or cell.text.upper().endswith(("-", "CR", "DR"))
        elif cell and column in kinds:
            yield column, cell.text
    for rule in guess.rules.values():
        column = rule.spot.column
        yield rule, table.cell(row, Rule(rule.spot)) is None
        yield rule, len(row.wrapped.get(column, ())) > 1, len(row.stacked.get(column, ())) > 1
    yield outline_under(row, table)
    yield "linked", bool(table.labels(row, Place.LINKED))
    yield "title", _DIGITS.sub("", row.title.text) if row.title else ""
