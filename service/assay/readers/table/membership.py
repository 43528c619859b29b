"""Which rows are the list's. `Former employees` may have the same headings as the current ones.

The model's word decides. But a small model takes whatever it is shown for an item, so where the page leaves a
question, the model must first have turned down a decoy.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from assay.evidence.naming import Term, Terms, fit, terms_of
from assay.readers.table.candidates import Candidates
from assay.readers.table.fields import LOOSE
from assay.readers.table.rules import Surroundings
from assay.readers.table.search.cells import Look
from assay.readers.table.search.tables import Row

_YEAR = re.compile(r"\b20\d\d\b")
_FEW_VALUES = 8
_MOST_SUMMARIES = 4


def without_refused(
    candidates: Candidates, taken: Sequence[Row], refused: Sequence[Row]
) -> Candidates | None:
    """The layout less the sections whose samples were no items. None unless sections explain all of that.

    The last row may be refused by itself, since it may sum the others up in words that we don't know, as
    `Highest` does. The model is then asked about the few above it.
    """
    table = candidates.table
    last = table.layout.rows[-1]
    wanted = {row.section for row in taken}
    unwanted = {row.section for row in refused if row is not last or row.section not in wanted}
    if wanted & unwanted or (unwanted and {row.section for row in table.regular_rows} != wanted | unwanted):
        return None
    dropped = {row for row in table.layout.rows if row.section in unwanted} | set(refused)
    rows = [row for row in table.layout.rows if row not in dropped]
    if last in refused and last.section in wanted:
        rows[-_MOST_SUMMARIES:] = [
            each if each in taken else replace(each, is_odd=True) for each in rows[-_MOST_SUMMARIES:]
        ]
    # They are accounted for, as totals are, and are not to be read as cards.
    others = [line for row in dropped for line in row.lines]
    layout = replace(table.layout, rows=rows, totals=[*table.layout.totals, *others])
    return Candidates(candidates.items, Surroundings(layout, table.lines, table.layouts), candidates.values)


def openings(table: Surroundings) -> list[Row]:
    """The first row under each heading, but for those that only go on with the same section."""
    rows = table.layout.rows
    later = (
        row for above, row in pairwise(rows) if row.heading != above.heading and row.section != above.section
    )
    return [rows[0], *later]


def kind_columns(rows: Sequence[Row]) -> set[int]:
    """Those with a few words between all the rows, such as a status."""
    values = {
        (column, cell.text)
        for row in rows
        for column, cell in row.cells.items()
        if cell.look is not Look.NUMBER
    }
    variety = Counter(column for column, _ in values)
    return {column for column, count in variety.items() if 1 < count <= min(_FEW_VALUES, len(rows) // 3)}


def doubts_about_rows(candidates: Candidates) -> Iterator[str]:
    """What the page says against some of the rows, whatever the model says."""
    first, *later = openings(candidates.table)
    name = candidates.items.name
    named = max((first, *later), key=lambda row: fit(row.section, name)).section
    if later and fit(named, name) >= LOOSE:
        # `Payments (continued)` goes on with `Payments`.
        others = [each for each in (first, *later) if not each.section.startswith(named)]
        for row in [each for each in others if fit(each.section, name) < fit(named, name)][:1]:
            yield f"The rows under {_title(row)} are in the list, though another table's title has its name."
    totals = [line.number for line in candidates.table.layout.totals if Term.TOTAL in terms_of(line.text)]
    if later and totals and max(totals) < later[0].home.number:
        yield f"The rows under {_title(later[0])} are in the list, though they stand after its total."
    years = set(_YEAR.findall(candidates.items.shape.description))
    for row in [each for each in (first, *later) if years and set(_YEAR.findall(each.section)) - years][:1]:
        yield f"The rows under {_title(row)} are in the list, though its description has another year."
    for kind in _other_kinds(candidates, name.terms):
        yield f"The rows that have “{kind}” are in the list, though it is named for others."


def questions_about_rows(candidates: Candidates) -> Iterator[str]:
    """The rows that only the model's word puts in the list, each as the subject of a sentence."""
    for row in openings(candidates.table)[1:2]:
        yield f"The rows under {_title(row)} are"
    for kind in _other_kinds(candidates, candidates.items.scope.wanted):
        yield f"The rows that have “{kind}” are"


def _other_kinds(candidates: Candidates, wanted: Terms) -> Iterator[str]:
    """`Paid`, where other rows have `Unpaid` in that column and the list is `unpaid_invoices`."""
    rows, wanted = candidates.table.regular_rows, wanted - {Term.ITEM}
    for column in sorted(kind_columns(rows)):
        kinds = dict.fromkeys(row.cells[column].text for row in rows if column in row.cells)
        others = [kind for kind in kinds if not (terms_of(kind) and terms_of(kind) <= wanted)]
        if 0 < len(others) < len(kinds):
            yield others[0][:60]


def _title(row: Row) -> str:
    return f"“{row.title.text}”" if row.title else "a second heading"
