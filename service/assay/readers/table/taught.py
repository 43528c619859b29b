"""The mapping that a reviewed document shows, for the next one that has the same headings."""

from collections.abc import Iterator
from dataclasses import replace

from assay import pointers
from assay.documents.document import Document
from assay.documents.lines import has_digits
from assay.evidence.index import Index
from assay.jsonvalues import Json, JsonObject
from assay.learning.reviewed import Reviewed
from assay.readers.table.candidates import Candidates
from assay.readers.table.fields import Field
from assay.readers.table.mapping import Mapping, Sample, is_the_same, mapping_of, variants_of, written_in
from assay.readers.table.matching import tables_for
from assay.readers.table.membership import openings
from assay.readers.table.rules import Place, Reach, Rule
from assay.readers.table.samples import Tried, tried_by
from assay.readers.table.search.tables import Row
from assay.readers.table.values import UNFIT
from assay.task import Task

_MOST_TEACHERS = 3
_ONLY_WRAPPED = frozenset[str](), True  # The outline of a row with more lines and no label on them.


def taught_mapping(task: Task, candidates: Candidates) -> tuple[Mapping, Tried] | None:
    """That of the nearest reviewed document with these headings, if its rules give its whole list."""
    headings, items = candidates.table.layout.headings, candidates.items
    if not any(headings) or candidates.table.layout.is_receipt:
        return None
    if has_digits(items.shape.description):  # It may set a limit that no reviewed row was beyond.
        return None
    for reviewed in task.reviewed[:_MOST_TEACHERS]:
        written = pointers.get(reviewed.record, items.path)
        if not (written and isinstance(written, list) and _vouches_for_all(reviewed, candidates)):
            continue
        document = Document(reviewed.text)
        index = Index(document, task.contract.definition.locale, task.outline.item_words)
        for theirs in tables_for([items], document, index).get(items, ()):
            if _is_the_same_layout(theirs, candidates):
                samples = [Sample(row, item, index.printed) for row, item in _pairs(theirs, written)]
                return _mapping_for(candidates, theirs, samples) if len(samples) == len(written) else None
    return None


def _is_the_same_layout(theirs: Candidates, ours: Candidates) -> bool:
    """A review keeps no positions, so its heading of several lines may be put together otherwise.

    A further table under the same headings may be no part of the list, and the review can't say.
    """

    def words(candidates: Candidates) -> tuple[int, str]:
        layout = candidates.table.layout
        fullest = max(layout.rows[0].heading, key=lambda line: len(line.cells), default=None)
        return len(layout.headings), fullest.text if fullest else ""

    known = {row.section for row in openings(theirs.table)}
    has_no_more_tables = all(row.section in known for row in openings(ours.table)[1:])
    return has_no_more_tables and (
        theirs.table.layout.headings == ours.table.layout.headings or words(theirs) == words(ours)
    )


def _vouches_for_all(reviewed: Reviewed, candidates: Candidates) -> bool:
    path = candidates.items.path
    return all(reviewed.knows(pointers.join(path, 0, field.key)) for field in candidates.items.fields)


def _pairs(theirs: Candidates, written: list[Json]) -> Iterator[tuple[Row, JsonObject]]:
    """None unless each row has its item. A reviewer who left some out went by something that no rule has."""
    rows = theirs.table.regular_rows
    if len(rows) == len(written):
        yield from ((row, item) for row, item in zip(rows, written, strict=True) if isinstance(item, dict))


def _mapping_for(ours: Candidates, theirs: Candidates, samples: list[Sample]) -> tuple[Mapping, Tried] | None:
    mapping = Mapping()
    for field in ours.items.fields:
        if all(sample.item.get(field.key) is None for sample in samples):
            # The review shows nothing of this field, so only a heading can.
            guess = mapping_of(ours)
            if field in guess.doubts or field in guess.left_to_the_model:
                return None
            if field in guess.rules:
                mapping.rules[field] = guess.rules[field]
            continue
        rules = list(_explaining(field, theirs, samples))
        if not rules:
            mapping.left_to_the_model.add(field)
        elif (rule := _one_of(rules, field, ours)) is None:
            return None
        else:
            is_column = rule.spot.place is Place.COLUMN
            mapping.rules[field] = (
                rule._replace(spot=ours.table.spots[rule.spot.column]) if is_column else rule
            )
    tried = tried_by(((sample.row, mapping.rules) for sample in samples), theirs, mapping)
    return mapping, replace(tried, outlines={*tried.outlines, _ONLY_WRAPPED})


def _explaining(field: Field, theirs: Candidates, samples: list[Sample]) -> Iterator[Rule]:
    """For each spot that gives the field's value in every row, the plainest rule that does."""

    def gives(rule: Rule, sample: Sample) -> bool:
        value = theirs.values.of(theirs.table.cell(sample.row, rule), field, rule.notation)
        return value is not UNFIT and is_the_same(value, written_in(sample, field), field)

    for candidate in theirs.by_field[field]:
        for rule in variants_of(field, candidate.rule):
            if all(gives(rule, sample) for sample in samples):
                yield rule
                break
        else:
            if all(
                _has_wrapped(candidate.rule, sample, field, theirs) or gives(candidate.rule, sample)
                for sample in samples
            ):
                yield candidate.rule._replace(reach=Reach.ALL_LINES)


def _has_wrapped(rule: Rule, sample: Sample, field: Field, theirs: Candidates) -> bool:
    """Whether the value is the cell with more words. With no positions, its other lines can't be told."""
    cell, written = theirs.table.cell(sample.row, rule), written_in(sample, field)
    if rule.spot.place is not Place.COLUMN or not isinstance(written, str):
        return False
    return cell is not None and len(cell.text) < len(written) and cell.text in written and " " in written


def _one_of(rules: list[Rule], field: Field, ours: Candidates) -> Rule | None:
    """Where every quantity was 1, the price and the amount were equal. The heading must then choose."""
    columns = [rule for rule in rules if rule.spot.place is Place.COLUMN] or rules
    if len(columns) == 1:
        return columns[0]
    guess = mapping_of(ours)
    if field in guess.doubts or field not in guess.rules:
        return None
    return next((rule for rule in columns if rule.spot.column == guess.rules[field].spot.column >= 0), None)
