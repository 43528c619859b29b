"""Which few rows the model is asked to write: those that tell the candidates apart, and the unusual ones."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from assay.documents.lines import has_digits
from assay.readers.table.candidates import Candidates
from assay.readers.table.fields import Field
from assay.readers.table.mapping import ColumnMapping
from assay.readers.table.membership import kind_columns
from assay.readers.table.rules import CellRule, SpotKind, Surroundings
from assay.readers.table.search.cells import Look, figure_of
from assay.readers.table.search.tables import Row

FEWEST_SAMPLES, MOST_SAMPLES = 2, 6


def rows_to_sample(candidates: Candidates, guess: ColumnMapping, rows: list[Row]) -> list[Row]:
    """The fewest rows that show every trait of the table between them.

    A trait is a blank cell, a wrapped one, a sign, a unit, a title, a label under the row, and the like. The
    first sample is a row in which no two cells are equal, if there is one.
    """
    kinds, extremes = kind_columns(rows), _extremes(candidates, guess, rows)
    by_traits: dict[frozenset[Hashable], Row] = {}
    for row in sorted(rows, key=_count_equal_cells):
        by_traits.setdefault(
            frozenset([*_traits(row, candidates, guess, kinds), *extremes.get(row, ())]), row
        )
    unseen = set[Hashable]().union(*by_traits)
    chosen: list[Row] = []

    def merit(traits: frozenset[Hashable]) -> tuple[int, int]:
        new, equal = len(traits & unseen), _count_equal_cells(by_traits[traits])
        return (new, -equal) if chosen else (-equal, new)

    while unseen and len(chosen) < MOST_SAMPLES:
        best = max(by_traits, key=merit)
        chosen.append(by_traits[best])
        unseen -= best
    chosen += [row for row in (rows[0], rows[-1]) if row not in chosen][
        : max(0, FEWEST_SAMPLES - len(chosen))
    ]
    return sorted(set(chosen), key=lambda row: row.home.number)


@dataclass(frozen=True)
class Tried:
    """What the samples showed. They speak only for rows that have the same."""

    outlines: set[Hashable]
    forms: set[tuple[Field, Hashable]]
    """Of the numbers that they read as the rules do."""


def tried_by(
    rows: Iterable[tuple[Row, Iterable[Field]]], candidates: Candidates, mapping: ColumnMapping
) -> Tried:
    """Each row comes with the fields in which it agreed with the rules."""
    tried = Tried(set(), set())
    for row, fields in rows:
        tried.outlines.add(outline_under(row, candidates.table))
        for each in (each for each in fields if each in mapping.rules):
            cell = candidates.table.cell(row, mapping.rules[each])
            tried.forms.add((each, candidates.values.form_of(cell, each)))
    return tried


def outline_under(row: Row, table: Surroundings) -> Hashable:
    """What stands under the row, without its values."""
    return frozenset(table.labels(row, SpotKind.BELOW)), len(row.lines) > 1


def _count_equal_cells(row: Row) -> int:
    return len(row.cells) - len({cell.text for cell in row.cells.values()})


def _extremes(candidates: Candidates, guess: ColumnMapping, rows: list[Row]) -> dict[Row, list[Hashable]]:
    """A list may be meant to hold only large amounts, or late dates. The last row may be a summary."""
    extremes: dict[Row, list[Hashable]] = {rows[0]: ["first"]}
    extremes.setdefault(rows[-1], []).append("last")
    columns = [rule.spot.column for each, rule in guess.rules.items() if each.is_number]
    for column in columns if has_digits(candidates.items.shape.description) else ():
        figures = {row: figure_of(row.cells[column].text) or 0 for row in rows if column in row.cells}
        for extreme in (min, max) if figures else ():
            extremes.setdefault(extreme(figures, key=figures.__getitem__), []).append((column, extreme))
    return extremes


def _traits(row: Row, candidates: Candidates, guess: ColumnMapping, kinds: set[int]) -> Iterator[Hashable]:
    table = candidates.table
    for column in range(len(table.layout.headings)):
        cell = row.cells.get(column)
        yield column, cell is None or cell.look is Look.NOTHING
        if cell and cell.look is Look.NUMBER:
            yield column, "signed", cell.text[0] in "-–−(" or cell.text[-1] in "-–−"
        elif cell and column in kinds:
            yield column, cell.text
    for each, rule in guess.rules.items():
        column, cell = rule.spot.column, table.cell(row, CellRule(rule.spot))
        yield rule, cell is None, candidates.values.form_of(cell, each)
        yield rule, row.further_lines(column)
    yield outline_under(row, table)
    yield "linked", bool(table.labels(row, SpotKind.LINKED))
    yield "title", row.section
