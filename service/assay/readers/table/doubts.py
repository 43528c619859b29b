"""Why a field's rule is in doubt. One wrong column spoils every row, so a rule must be borne out.

| Its heading names the field | The samples             | The rule                     |
|-----------------------------|-------------------------|------------------------------|
| clearly                     | agree, or there is none | stands                       |
| loosely, or not at all      | agree                   | stands if it has no equal    |
| loosely, or not at all      | there is none           | stands only if it adds up    |
| either way                  | give another value      | is in doubt                  |
"""

from assay import jsonvalues
from assay.readers.table.candidates import Candidate, Candidates
from assay.readers.table.fields import CLEAR, LOOSE, Field
from assay.readers.table.pairing import Pairing
from assay.readers.table.rules import CellRule
from assay.readers.table.search.tables import Row
from assay.readers.table.values import Notation, notations_for, side_of
from assay.readers.table.votes import RowSample, Vote

_SIDE_MARKS = {"", "CR", "DR", "C", "D", "S", "H"}


def doubt_about(field: Field, pairing: Pairing) -> str | None:
    """A sentence for a reviewer."""
    if (candidate := pairing.chosen.get(field)) is None:
        stating = (sample for sample in pairing.samples if sample.states(field))
        return next(
            (f"The table has no column for `{field.key}`, but {_read(each, field)}." for each in stating),
            None,
        )
    reason = _against(field, candidate, pairing)
    return reason and f"`{field.key}` is read from {candidate.rule.spot}, {reason}."


def _against(field: Field, candidate: Candidate, pairing: Pairing) -> str | None:
    vote, candidates = pairing.votes[field, candidate], pairing.candidates
    for sample in vote.dissenting:
        if candidate.fit < CLEAR or not _is_a_slip(sample, field, vote, pairing):
            return f"but {_read(sample, field)}"
    if vote.astray and not vote.agreeing:  # The field may be one to work out from the column.
        return f"but {_read(vote.astray[0], field)}"
    rival = pairing.rival_of(field)
    if rival and not _is_outvoted(rival, field, pairing):
        return f"but {rival.rule.spot} may as well be meant"
    if not (candidate.fit >= CLEAR or (candidate.adds_up and candidate.fit >= LOOSE) or vote.agreeing):
        return "and nothing confirms that"
    if _drops_the_side(field, vote.rule, pairing):
        return "and has no sign to tell debits from credits"
    if not pairing.samples and has_two_readings(vote.rule, field, candidates):
        return "where a value can be read in two ways"
    if _has_untried_lines(vote, candidates):
        return "where it is unclear how many lines belong to a cell"
    return None


def has_two_readings(rule: CellRule, field: Field, candidates: Candidates) -> bool:
    """Whether the notation matters in some row, as it does for `03/04/2026` and for `20%`."""
    if not (field.is_number or field.wants_iso_date):
        return False
    rules = [rule._replace(notation=notation) for notation in notations_for(field)]
    return any(
        len({candidates.value(row, each, field) for each in rules}) > 1
        for row in candidates.table.regular_rows
    )


def _is_a_slip(sample: RowSample, field: Field, vote: Vote, pairing: Pairing) -> bool:
    """Whether the sample only repeats a neighbour's cell, as a small model does where it meets a blank.

    It does not if it keeps to that cell in every sample, and gives the neighbour another.
    """
    written = sample.value_of(field)
    if written is None or not pairing.is_another_fields(sample, field):
        return False
    return bool(vote.agreeing) or any(
        sample.has(written, other) for other in pairing.chosen if other is not field
    )


def _is_outvoted(rival: Candidate, field: Field, pairing: Pairing) -> bool:
    """Samples may choose between two headings that both name the field, as `Product` and `Description` do."""
    chosen = pairing.chosen[field]
    are_named_apart = chosen.fit >= CLEAR and chosen.rule.spot.label != rival.rule.spot.label
    return are_named_apart and bool(
        pairing.votes[field, chosen].agreeing and pairing.votes[field, rival].dissenting
    )


def _drops_the_side(field: Field, rule: CellRule, pairing: Pairing) -> bool:
    """Whether debits and credits would all be positive, with no other field to tell them apart."""
    table, fields = pairing.candidates.table, pairing.candidates.items.fields
    if rule.notation is not Notation.USUAL or not field.is_number or field.number_format.debit_sign:
        return False
    if not all(other.is_printed or other in pairing.chosen for other in fields):
        return False  # A judged field may well be the side.
    if len({side_of(cell) for row in table.regular_rows if (cell := table.cell(row, rule))}) > 1:
        return True
    beside = rule.spot.column + 1
    marks = {row.cells[beside].text.upper() if beside in row.cells else "" for row in table.regular_rows}
    is_free = all(other.rule.spot.column != beside for other in pairing.chosen.values())
    return is_free and len(marks) > 1 and marks <= _SIDE_MARKS


def _has_untried_lines(vote: Vote, candidates: Candidates) -> bool:
    """Whether some cells have further lines under them, and no sample shows if those are part of them."""

    def kinds(rows: list[Row]) -> set[tuple[bool, bool]]:
        return {row.further_lines(vote.rule.spot.column) for row in rows}

    tried = kinds([sample.row for sample in vote.agreeing])
    return not kinds(candidates.table.regular_rows) <= {(False, False), *tried}


def _read(sample: RowSample, field: Field) -> str:
    written = sample.value_of(field)
    ours = "no value" if written is None else jsonvalues.dumps(written)[:60]
    return f"the model read {ours} in the row “{sample.row.home.text[:100]}”"
