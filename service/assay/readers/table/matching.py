"""Which of a document's layouts hold which of the record's lists."""

from collections.abc import Sequence
from dataclasses import replace

from assay.checks.places.lists.grid import Grid
from assay.documents.document import Document
from assay.evidence.index import Index
from assay.evidence.naming import fit
from assay.readers.table.candidates import Candidates
from assay.readers.table.fields import CLEAR, LOOSE, Field, ItemList, fit_of
from assay.readers.table.keys import key_column
from assay.readers.table.pairing import Pairing
from assay.readers.table.rules import Surroundings
from assay.readers.table.search.cells import Lines
from assay.readers.table.search.receipts import receipt_in
from assay.readers.table.search.run import layouts_in
from assay.readers.table.search.tables import Row, TableLayout
from assay.readers.table.values import Values

_NAMED = 0.35  # Headings that fit a list's fields this well, on average, are that list's.
_AS_GOOD = 0.75  # Of the best layout's fit. A section may rename a few columns.
_MOST_COMPARED = 12  # Layouts, for each list.
_FEWEST_UNNAMED_ROWS = 3


def tables_for(
    lists: Sequence[ItemList], document: Document, index: Index
) -> dict[ItemList, list[Candidates]]:
    """For each list that has any, the layouts that it is printed in, the likeliest first."""
    grid = Grid(document, index)
    lines, values = Lines(grid), Values(grid)
    fields = [field for each in lists for field in each.fields]
    layouts = layouts_in(lines, lambda text: any(fit_of(text, field) >= CLEAR for field in fields))

    def candidates(items: ItemList, layout: TableLayout) -> Candidates:
        return Candidates(items, Surroundings(layout, lines, layouts), values)

    found = {}
    for items in lists:
        rivals = [other for other in lists if other is not items]
        own = filter(None, (_share_of(layout, items, rivals) for layout in layouts))
        ranked = sorted(own, key=lambda layout: (-_fit(layout, items), -len(layout.rows)))[:_MOST_COMPARED]
        possible = [each for each in (candidates(items, layout) for layout in ranked) if _can_hold(each)]
        chosen = _named(possible, items)
        if not chosen and not rivals:
            receipt = receipt_in(lines, has_options=items.scope.leaves_rows_out)
            chosen = _unnamed(possible, candidates(items, receipt) if receipt else None)
        if chosen:
            found[items] = chosen
    return found


def is_named(candidates: Candidates) -> bool:
    """Whether the layout's headings say that it holds the list."""
    return _fit(candidates.table.layout, candidates.items) >= _NAMED


def _fit(layout: TableLayout, items: ItemList) -> float:
    """The mean of the fits of the list's printed fields, where no heading serves two."""
    printed = [field for field in items.fields if field.is_printed]
    pairs = [
        (fit_of(heading, field), at, field.key)
        for at, heading in enumerate(layout.headings)
        for field in printed
    ]
    total, columns, keys = 0.0, set(), set()
    for score, column, key in sorted(pairs, reverse=True):
        if score >= LOOSE and column not in columns and key not in keys:
            total += score
            columns.add(column)
            keys.add(key)
    return total / len(printed)


def _share_of(layout: TableLayout, items: ItemList, rivals: Sequence[ItemList]) -> TableLayout | None:
    """Where the headings suit two lists, each gets the sections whose titles name it."""
    own = _fit(layout, items)
    if any(_AS_GOOD * _fit(layout, other) > own for other in rivals):
        return None
    equals = [other for other in rivals if _fit(layout, other) >= _AS_GOOD * own]
    if not equals:
        return layout

    def has_our_title(row: Row) -> bool:
        title = row.title.text if row.title else ""
        return fit(title, items.name) > max(0, *(fit(title, other.name) for other in equals))

    rows = list(filter(has_our_title, layout.rows))
    return replace(layout, rows=rows) if any(not row.is_odd for row in rows) else None


def _can_hold(candidates: Candidates) -> bool:
    """Whether two fields have a column that could be theirs, and most that are needed have a rule."""
    chosen = Pairing(candidates, samples=()).chosen
    needed = [field for field in candidates.items.fields if field.is_needed and field.is_printed]
    columns = [each for each in chosen.values() if each.rule.spot.column >= 0]
    return len(columns) > 1 and 4 * sum(field in chosen for field in needed) >= 3 * len(needed)


def _named(possible: Sequence[Candidates], items: ItemList) -> list[Candidates]:
    """Those whose headings fit about as well as any do, or whose rows look like the best one's."""
    if not (possible and is_named(possible[0])):
        return []
    best, looks = _fit(possible[0].table.layout, items), _looks(possible[0])
    alike = []
    for each in possible:
        if _fit(each.table.layout, items) >= _AS_GOOD * best or (len(looks) > 2 and _looks(each) == looks):
            alike.append(each)
    return [each for each in alike if each is alike[0] or not _adds_columns_to(each, alike[0])]


def _adds_columns_to(other: Candidates, best: Candidates) -> bool:
    """Whether it has the best layout's keys under other headings, and so tells more of the same rows."""
    rows, others = best.table.regular_rows, other.table.regular_rows
    if (column := key_column(rows)) is None:
        return False
    keys = {row.cells[column].text for row in rows}
    shared = sum(any(cell.text in keys for cell in row.cells.values()) for row in others)
    return 2 * shared > len(others) and not _named_fields(other) >= _named_fields(best)


def _named_fields(candidates: Candidates) -> set[Field]:
    headings = candidates.table.layout.headings
    return {
        field for field in candidates.items.fields if any(fit_of(each, field) >= CLEAR for each in headings)
    }


def _looks(candidates: Candidates) -> list[int]:
    """Those of its fullest row, in any order, since a section may have moved its columns."""
    fullest = max(candidates.table.regular_rows, key=lambda row: len(row.cells))
    return sorted(cell.look.value for cell in fullest.cells.values())


def _unnamed(possible: Sequence[Candidates], receipt: Candidates | None) -> list[Candidates]:
    """With no heading to go by: a receipt's lines for things bought, or else the longest table."""
    longest = max(possible, key=lambda each: len(each.table.regular_rows), default=None)
    count = len(longest.table.regular_rows) if longest else 0
    if receipt and _fit(receipt.table.layout, receipt.items) >= CLEAR and _can_hold(receipt):
        is_headed = longest is not None and any(longest.table.layout.headings)
        if not is_headed or count < len(receipt.table.regular_rows):
            return [receipt]
    if longest is None or count < _FEWEST_UNNAMED_ROWS:
        return []
    return [longest, *(each for each in possible if each is not longest and _looks(each) == _looks(longest))]
