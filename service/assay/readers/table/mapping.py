"""A mapping gives each field of a list its rule in one layout, or leaves it to the model.

Each candidate is scored by its heading, its cells' looks, the table's arithmetic (`candidates.py`) and the
samples (`votes.py`). The best pairs are taken (`pairing.py`), and each must then be borne out (`doubts.py`).
"""

import dataclasses
from collections.abc import Sequence

from assay.readers.table.candidates import Candidates
from assay.readers.table.doubts import doubt_about
from assay.readers.table.fields import CLEAR, LOOSE, Field
from assay.readers.table.pairing import Pairing
from assay.readers.table.rules import CellRule, Reach, SpotKind
from assay.readers.table.search.tables import Row
from assay.readers.table.votes import RowSample


@dataclasses.dataclass(frozen=True)
class ColumnMapping:
    rules: dict[Field, CellRule] = dataclasses.field(default_factory=dict)
    left_to_the_model: set[Field] = dataclasses.field(default_factory=set)
    """Those that no rule explains. A field that is in neither isn't printed."""
    doubts: dict[Field, str] = dataclasses.field(default_factory=dict)
    agreeing: dict[Row, list[Field]] = dataclasses.field(default_factory=dict)
    """For each sample's row, the fields in which it has the rule's value."""


def mapping_of(candidates: Candidates, samples: Sequence[RowSample] = ()) -> ColumnMapping:
    pairing = Pairing(candidates, samples)
    mapping = ColumnMapping(agreeing={sample.row: [] for sample in samples})
    for field in (each for each in candidates.items.fields if each.constant is None):
        if _needs_the_model(field, pairing):
            mapping.left_to_the_model.add(field)
            continue
        if field in pairing.chosen:
            vote = pairing.votes[field, pairing.chosen[field]]
            mapping.rules[field] = vote.rule
            for sample in vote.agreeing:
                mapping.agreeing[sample.row].append(field)
        if doubt := doubt_about(field, pairing):
            mapping.doubts[field] = doubt
    return mapping


def _needs_the_model(field: Field, pairing: Pairing) -> bool:
    """Whether the samples show that no rule gives the field. A named column is only doubted."""
    candidate, candidates = pairing.chosen.get(field), pairing.candidates
    if candidate is None:
        stating = (sample for sample in pairing.samples if sample.states(field))
        is_elsewhere = any(not pairing.is_another_fields(sample, field) for sample in stating)
        return field.is_needed or not field.is_printed or is_elsewhere
    vote, place = pairing.votes[field, candidate], candidate.rule.spot.kind
    if not vote.dissenting or (candidate.fit >= CLEAR and place is SpotKind.LINKED):
        return False
    if candidate.fit >= LOOSE and pairing.misreads_a_column_besides(field):
        return False  # Such a model would read the rows worse than the rule does.
    turned = {sample.sign_turned(vote.rule, field, candidates) for sample in vote.dissenting}
    if vote.agreeing and turned == {1}:  # The model has only dropped a minus.
        return False
    if -1 in turned:  # Something else in the row gives the sign.
        return True
    if place is not SpotKind.COLUMN:
        return not all(pairing.is_another_fields(sample, field) for sample in vote.dissenting)
    if candidate.fit >= LOOSE:
        return not vote.agreeing and all(
            _is_a_part(each, field, vote.rule, candidates) for each in vote.dissenting
        )
    return not any(pairing.is_another_fields(sample, field) for sample in vote.dissenting)


def _is_a_part(sample: RowSample, field: Field, rule: CellRule, candidates: Candidates) -> bool:
    """Whether the sample has some of the cell's words, as `Dwelling` is of `Coverage A - Dwelling`."""
    cell = candidates.table.cell(sample.row, rule._replace(reach=Reach.ALL_LINES))
    written = sample.value_of(field)
    return cell is not None and isinstance(written, str) and written in cell.text
