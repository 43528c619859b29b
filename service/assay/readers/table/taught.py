"""The mapping that a reviewed document shows, for the next one that has the same headings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay import pointers
from assay.documents.document import Document
from assay.documents.lines import has_digits
from assay.evidence import Printed
from assay.evidence.index import Index
from assay.learning.recent import Recent
from assay.learning.reviewed import Reviewed
from assay.readers.table.candidates import Candidates
from assay.readers.table.doubts import has_two_readings
from assay.readers.table.fields import Field, ItemList
from assay.readers.table.mapping import ColumnMapping, mapping_of
from assay.readers.table.matching import tables_for
from assay.readers.table.membership import openings
from assay.readers.table.rules import CellRule, Reach, SpotKind
from assay.readers.table.samples import Tried, tried_by
from assay.readers.table.votes import RowSample, variants_of
from assay.task import Task

_MOST_TEACHERS = 3
_BYTES_A_CHARACTER = 100
"""What a document's index, lines and cells take, where nearly all of it is a table."""

_searched = Recent[tuple[Sequence[Candidates], Printed]](most_bytes=32 << 20)


def taught_mapping(task: Task, ours: Candidates) -> tuple[ColumnMapping, Tried] | None:
    """That of the nearest reviewed document with these headings, if it has an item for each row."""
    layout, items = ours.table.layout, ours.items
    # A number in the description may be a limit, which no reviewed row was beyond.
    if not any(layout.headings) or layout.is_receipt or has_digits(items.shape.description):
        return None
    for reviewed in task.reviewed[:_MOST_TEACHERS]:
        written = pointers.get(reviewed.record, items.path)
        if not (written and isinstance(written, list) and _vouches_for_all(reviewed, ours)):
            continue
        tables, printed = _tables_in(reviewed.text, items, task)
        for theirs in tables:
            rows = theirs.table.regular_rows
            if not _is_the_same_layout(theirs, ours):
                continue
            if len(rows) != len(written):  # A reviewer who left some out went by something that no rule has.
                return None
            pairs = zip(rows, written, strict=True)
            samples = [RowSample(row, item, printed) for row, item in pairs if isinstance(item, dict)]
            return _carried_over(theirs, samples, ours)
    return None


def _tables_in(text: str, items: ItemList, task: Task) -> tuple[Sequence[Candidates], Printed]:
    """Where a reviewed document prints the list. `items` belongs to one contract, and so stands for it."""

    def search() -> tuple[Sequence[Candidates], Printed]:
        document = Document(text)
        index = Index(document, task.contract.definition.locale, task.outline.item_words)
        return tables_for([items], document, index).get(items, ()), index.printed

    return _searched.get((items, text), search, lambda _: _BYTES_A_CHARACTER * len(text))


def _vouches_for_all(reviewed: Reviewed, candidates: Candidates) -> bool:
    path = candidates.items.path
    return all(reviewed.knows(pointers.join(path, 0, field.key)) for field in candidates.items.fields)


def _is_the_same_layout(theirs: Candidates, ours: Candidates) -> bool:
    """A review keeps no positions, so its heading of several lines may be put together otherwise.

    A further table under the same headings may be no part of the list, and the review can't say.
    """

    def fullest_line(candidates: Candidates) -> tuple[int, str]:
        layout = candidates.table.layout
        fullest = max(layout.rows[0].heading, key=lambda line: len(line.cells), default=None)
        return len(layout.headings), fullest.text if fullest else ""

    known = {row.section for row in openings(theirs.table)}
    if any(row.section not in known for row in openings(ours.table)[1:]):
        return False
    return theirs.table.layout.headings == ours.table.layout.headings or fullest_line(theirs) == fullest_line(
        ours
    )


def _carried_over(
    theirs: Candidates, samples: list[RowSample], ours: Candidates
) -> tuple[ColumnMapping, Tried] | None:
    """None if our document asks something that the review doesn't answer."""
    mapping, guess = ColumnMapping(), mapping_of(ours)
    for field in (each for each in ours.items.fields if each.constant is None):
        if all(sample.value_of(field) is None for sample in samples):
            # The review shows nothing of this field, so only a heading can.
            if field in guess.doubts or field in guess.left_to_the_model:
                return None
            mapping.rules.update({field: guess.rules[field]} if field in guess.rules else {})
        elif rules := list(_explaining(field, theirs, samples)):
            rule = _one_of(rules, field, guess)
            if rule is None or _asks_more(rule, field, theirs, ours):
                return None
            is_column = rule.spot.kind is SpotKind.COLUMN
            mapping.rules[field] = (
                rule._replace(spot=ours.table.spots[rule.spot.column]) if is_column else rule
            )
        else:
            mapping.left_to_the_model.add(field)
    tried = tried_by(((sample.row, mapping.rules) for sample in samples), theirs, mapping)
    only_wrapped = frozenset[str](), True  # The outline of a row with more lines, and no label on them.
    return mapping, replace(tried, outlines={*tried.outlines, only_wrapped})


def _explaining(field: Field, theirs: Candidates, samples: list[RowSample]) -> Iterator[CellRule]:
    """For each spot that gives the field's value in every row, the plainest rule that does."""
    for candidate in theirs.by_field[field]:
        variants, usual = variants_of(candidate.rule, field), candidate.rule
        if rule := next(
            (each for each in variants if all(one.agrees(each, field, theirs) for one in samples)), None
        ):
            yield rule
        elif all(
            one.agrees(usual, field, theirs) or _has_wrapped(usual, one, field, theirs) for one in samples
        ):
            yield usual._replace(reach=Reach.ALL_LINES)


def _has_wrapped(rule: CellRule, sample: RowSample, field: Field, theirs: Candidates) -> bool:
    """Whether the value is the cell with more words. With no positions, its other lines can't be told."""
    cell, written = theirs.table.cell(sample.row, rule), sample.value_of(field)
    if cell is None or rule.spot.kind is not SpotKind.COLUMN or not isinstance(written, str):
        return False
    return len(cell.text) < len(written) and cell.text in written and " " in written


def _one_of(rules: list[CellRule], field: Field, guess: ColumnMapping) -> CellRule | None:
    """Where every quantity was 1, the price and the amount were equal. The heading must then choose."""
    columns = [rule for rule in rules if rule.spot.kind is SpotKind.COLUMN] or rules
    if len(columns) == 1:
        return columns[0]
    if field in guess.doubts or field not in guess.rules:
        return None
    return next((rule for rule in columns if rule.spot.column == guess.rules[field].spot.column >= 0), None)


def _asks_more(rule: CellRule, field: Field, theirs: Candidates, ours: Candidates) -> bool:
    """Whether our cells have two readings, or remarks under them, and the reviewed ones had not."""
    if has_two_readings(rule, field, ours) and not has_two_readings(rule, field, theirs):
        return True
    has_remarks = any(row.further_lines(rule.spot.column)[1] for row in ours.table.regular_rows)
    return has_remarks and not any(row.lines[1:] for row in theirs.table.regular_rows)
