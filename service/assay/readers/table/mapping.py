"""A mapping gives each field of a list its rule in one layout, and says which rules are in doubt.

Each candidate is scored by its heading, its cells' looks, the table's arithmetic, and the samples: a few rows
that the model, or a reviewer, has written. The best pairs of a field and a spot are taken first. A rule is
then in doubt unless two things speak for it and nothing against it:

| Its heading names the field | The samples                | The rule                                    |
|-----------------------------|----------------------------|---------------------------------------------|
| clearly                     | give no other print        | stands                                      |
| clearly                     | give another print         | is in doubt                                 |
| loosely, or not at all      | all agree                  | stands if it adds up, or has no equal rival |
| loosely, or not at all      | fit no rule                | gives way to the model, row by row          |
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from assay import jsonvalues
from assay.evidence import Printed, respells
from assay.evidence.quotes import format_of
from assay.jsonvalues import Json, JsonObject
from assay.readers.table.candidates import Candidate, Candidates
from assay.readers.table.fields import CLEAR, LOOSE, Field
from assay.readers.table.rules import Place, Reach, Rule, Spot
from assay.readers.table.search.tables import Row
from assay.readers.table.values import UNFIT, Notation, side_of

_FOR_THE_SAMPLES = 0.6  # If they all agree. So they outweigh a loose heading, and not an exact one.
_FOR_CARELESS_SAMPLES = 0.05
_FOR_NEARNESS = 0.8  # Times a cosine. Those of a right and a wrong heading differ by 0.1 to 0.3.
_SIDE_MARKS = {"", "CR", "DR", "C", "D", "S", "H"}
_LEAD = 0.1  # A candidate that is this much likelier than another has no rival in it.


class Sample(NamedTuple):
    row: Row
    item: JsonObject
    shown: Printed
    """What its writer saw."""


@dataclass(frozen=True)
class Mapping:
    rules: dict[Field, Rule] = field(default_factory=dict)
    left_to_the_model: set[Field] = field(default_factory=set)
    """Those that no rule explains. A field that is in neither isn't printed."""
    doubts: dict[Field, str] = field(default_factory=dict)
    agreeing: dict[Row, list[Field]] = field(default_factory=dict)
    """For each sample's row, the fields in which it has the rule's value."""


def mapping_of(candidates: Candidates, samples: Sequence[Sample] = ()) -> Mapping:
    return _Mapper(candidates, samples).mapping()


class _Vote(NamedTuple):
    """What the samples say of one rule."""

    rule: Rule
    agreeing: list[Sample]
    """Those that have the rule's value. To agree on a blank says nothing."""
    dissenting: list[Sample]

    @property
    def share(self) -> float:
        return len(self.agreeing) / max(1, len(self.agreeing) + len(self.dissenting))


class _Mapper:
    def __init__(self, candidates: Candidates, samples: Sequence[Sample]) -> None:
        self._candidates, self._table, self._samples = candidates, candidates.table, samples
        self._votes = {
            (each, candidate): self._best_vote(each, candidate.rule)
            for each, own in candidates.by_field.items()
            for candidate in own
        }
        self._nearness = candidates.nearness if samples else {}
        self._chosen = self._assign()

    def mapping(self) -> Mapping:
        mapping = Mapping(agreeing={sample.row: [] for sample in self._samples})
        for each in self._candidates.items.fields:
            candidate = self._chosen.get(each)
            if self._needs_the_model(each, candidate):
                mapping.left_to_the_model.add(each)
                continue
            if candidate:
                mapping.rules[each] = self._votes[each, candidate].rule
                for sample in self._votes[each, candidate].agreeing:
                    mapping.agreeing[sample.row].append(each)
            doubt = self._doubt_about(each, candidate) if candidate else self._doubt_about_absence(each)
            if doubt:
                mapping.doubts[each] = doubt
        return mapping

    def _assign(self) -> dict[Field, Candidate]:
        def score(pair: tuple[Field, Candidate]) -> float:
            return self._prior(*pair) + weight * self._votes[pair].share

        weight = _FOR_THE_SAMPLES if self._follows_the_headings() else _FOR_CARELESS_SAMPLES
        chosen: dict[Field, Candidate] = {}
        taken: set[Spot] = set()
        for each, candidate in sorted(self._votes, key=score, reverse=True):
            if (
                each not in chosen
                and candidate.rule.spot not in taken
                and self._is_worth_taking(each, candidate)
            ):
                chosen[each] = candidate
                taken.add(candidate.rule.spot)
        return chosen

    def _prior(self, each: Field, candidate: Candidate) -> float:
        return candidate.prior + _FOR_NEARNESS * self._nearness.get((each, candidate), 0)

    def _follows_the_headings(self) -> bool:
        """A model that mistakes two plainly named columns says little about any. One may be our mistake."""
        mistakes = 0
        for each, own in self._candidates.by_field.items():
            if own and own[0].fit >= CLEAR and own[0].rule.spot.place is Place.COLUMN:
                vote = self._votes[each, own[0]]
                mistakes += len(vote.dissenting) > len(vote.agreeing)
        return mistakes < 2

    def _is_worth_taking(self, each: Field, candidate: Candidate) -> bool:
        vote, place = self._votes[each, candidate], candidate.rule.spot.place
        if vote.share > 0.5 or candidate.adds_up:
            return True
        if place in (Place.COLUMN, Place.PAIR):
            return candidate.fit >= LOOSE or (each.is_needed and candidate.fit >= 0)
        # The letterhead's `Date` is not each row's, unless the rows must have one or a sample takes it.
        if each.is_needed:
            return candidate.fit >= (CLEAR if each.is_number else LOOSE)
        return candidate.fit >= CLEAR and place is not Place.ABOVE

    def _best_vote(self, each: Field, rule: Rule) -> _Vote:
        """For the way of reading the spot that explains the samples best. The usual way wins a tie."""
        votes = (self._vote(each, variant) for variant in variants_of(each, rule))
        return (
            max(votes, key=lambda vote: len(vote.agreeing) - len(vote.dissenting))
            if self._samples
            else next(votes)
        )

    def _vote(self, each: Field, rule: Rule) -> _Vote:
        agreeing, dissenting = [], []
        for sample in self._samples:
            value = self._candidates.values.of(self._table.cell(sample.row, rule), each, rule.notation)
            written = written_in(sample, each)
            if value is UNFIT and rule.notation is Notation.USUAL:
                continue  # The model will read that row in any case.
            if value is not UNFIT and is_the_same(value, written, each):
                agreeing += [sample] if written is not None else []
            elif written is None or is_shown(written, each, sample.shown):
                dissenting.append(sample)  # A value that isn't printed is a slip, and speaks for nothing.
        return _Vote(rule, agreeing, dissenting)

    def _needs_the_model(self, each: Field, candidate: Candidate | None) -> bool:
        if candidate is None:
            if each.is_needed or not each.is_printed:
                return True
            return any(not self._is_another_fields(sample, each) for sample in self._stating(each))
        vote, is_column = self._votes[each, candidate], candidate.rule.spot.place is Place.COLUMN
        if not vote.dissenting or (candidate.fit >= CLEAR and candidate.rule.spot.place is Place.LINKED):
            return False
        if (
            each.is_number
            and vote.agreeing
            and all(self._has_lost_a_sign(one, each, vote.rule) for one in vote.dissenting)
        ):
            return False
        if is_column and candidate.fit >= LOOSE:
            if any(self._has_another_sign(sample, each, vote.rule) for sample in vote.dissenting):
                return True  # Something else in the row gives the sign.
            return not vote.agreeing and all(
                self._is_a_part(sample, each, vote.rule) for sample in vote.dissenting
            )
        return not is_column or not any(self._is_another_fields(sample, each) for sample in vote.dissenting)

    def _doubt_about(self, each: Field, candidate: Candidate) -> str | None:
        vote, spot = self._votes[each, candidate], candidate.rule.spot
        opening = f"`{each.key}` is read from {spot}"
        for sample in vote.dissenting:
            if candidate.fit < CLEAR or not self._is_a_slip(sample, each, vote):
                return f"{opening}, but {_dissent(sample, each)}."
        rival = self._rival_of(each, candidate)
        if rival and not self._is_settled_by_the_samples(each, candidate, rival):
            return f"{opening}, but {rival.rule.spot} may as well be meant."
        is_named = candidate.fit >= CLEAR or (candidate.adds_up and candidate.fit >= LOOSE)
        if not (is_named or vote.agreeing):
            return f"{opening}, and nothing confirms that."
        if self._drops_the_side(each, vote.rule):
            return f"{opening}, and has no sign to tell debits from credits."
        if self._has_untried_cells(vote):
            return f"{opening}, where it is unclear how many lines belong to a cell."
        return None

    def _doubt_about_absence(self, each: Field) -> str | None:
        for sample in self._stating(each):
            return f"The table has no column for `{each.key}`, but {_dissent(sample, each)}."
        return None

    def _rival_of(self, each: Field, candidate: Candidate) -> Candidate | None:
        """Another spot that the page speaks for about as much, and that no other field has a claim to."""
        claimed = {own.rule.spot for other, own in self._chosen.items() if self._has_a_claim(other, own)}
        # Of two columns that are both headed `Revenue`, neither is any field's by name.
        claimed = {spot for spot in claimed if spot.label != candidate.rule.spot.label or not spot.label}
        return next(
            (other for other in self._equals(each, candidate) if other.rule.spot not in claimed), None
        )

    def _has_a_claim(self, each: Field, candidate: Candidate) -> bool:
        """Whether the spot is the field's by name, by arithmetic, or for want of another."""
        if candidate.fit >= CLEAR or candidate.adds_up:
            return True
        return all(other.rule.spot in self._named for other in self._equals(each, candidate))

    @cached_property
    def _named(self) -> set[Spot]:
        return {each.rule.spot for each in self._chosen.values() if each.fit >= CLEAR or each.adds_up}

    def _equals(self, each: Field, candidate: Candidate) -> Iterator[Candidate]:
        least = self._prior(each, candidate) - _LEAD
        for other in self._candidates.by_field[each]:
            has_the_look = (
                other.rule.spot.place is Place.COLUMN and other.looks_right > candidate.looks_right - 0.5
            )
            is_like = has_the_look or other.fit >= CLEAR
            is_near = other is not candidate and not other.is_empty and self._prior(each, other) > least
            if is_like and is_near and self._differ(each, candidate, other):
                yield other

    def _is_settled_by_the_samples(self, each: Field, candidate: Candidate, rival: Candidate) -> bool:
        """They may choose between two headings that name the field, as `Product` and `Description` do."""
        are_named_apart = candidate.fit >= CLEAR and candidate.rule.spot.label != rival.rule.spot.label
        return are_named_apart and bool(
            self._votes[each, candidate].agreeing and self._votes[each, rival].dissenting
        )

    def _differ(self, each: Field, one: Candidate, other: Candidate) -> bool:
        def text(row: Row, candidate: Candidate) -> str | None:
            cell = self._table.cell(row, candidate.rule)
            return cell.text if cell else None

        return any(text(row, one) != text(row, other) for row in self._table.regular_rows)

    def _has_untried_cells(self, vote: _Vote) -> bool:
        """Whether some cells have further lines under them, and no sample shows if those are part of them."""

        def kind(row: Row) -> tuple[bool, bool]:
            wrapped, stacked = (
                len(each.get(vote.rule.spot.column, "-")) for each in (row.wrapped, row.stacked)
            )
            return wrapped > 1, stacked > wrapped

        tried = {(False, False), *(kind(sample.row) for sample in vote.agreeing)}
        return not tried.issuperset(map(kind, self._table.regular_rows))

    def _is_a_slip(self, sample: Sample, each: Field, vote: _Vote) -> bool:
        """Whether the sample only repeats a neighbour's cell, as a small model does where it meets a blank.

        It does not if it keeps to that cell in every sample, and gives the neighbour another.
        """
        written = written_in(sample, each)
        others = [other for other in self._chosen if other is not each]
        is_repeated = any(is_the_same(written_in(sample, other), written, each) for other in others)
        return (
            written is not None
            and self._is_another_fields(sample, each)
            and (is_repeated or bool(vote.agreeing))
        )

    def _stating(self, each: Field) -> Iterator[Sample]:
        for sample in self._samples:
            written = written_in(sample, each)
            if written is not None and is_shown(written, each, sample.shown):
                yield sample

    def _is_another_fields(self, sample: Sample, each: Field) -> bool:
        """Whether the sample gives the field a cell of its row that another field has. Small models do."""
        for other, candidate in self._chosen.items():
            value = self._candidates.values.of(self._table.cell(sample.row, candidate.rule), each)
            if (
                other is not each
                and value is not UNFIT
                and is_the_same(value, written_in(sample, each), each)
            ):
                return True
        return False

    def _has_lost_a_sign(self, sample: Sample, each: Field, rule: Rule) -> bool:
        value = self._candidates.values.of(self._table.cell(sample.row, rule), each, rule.notation)
        return isinstance(value, int | Decimal) and value < 0 and respells(-value, written_in(sample, each))

    def _has_another_sign(self, sample: Sample, each: Field, rule: Rule) -> bool:
        value = self._candidates.values.of(self._table.cell(sample.row, rule), each, rule.notation)
        return isinstance(value, int | Decimal) and value > 0 and respells(-value, written_in(sample, each))

    def _drops_the_side(self, each: Field, rule: Rule) -> bool:
        """Whether debits and credits would all be positive, with no other field to tell them apart."""
        fields = self._candidates.items.fields
        if rule.notation is not Notation.USUAL or not each.is_number or each.number_format.debit_sign:
            return False
        if not all(other.is_printed or other in self._chosen for other in fields):
            return False  # A judged field may well be the side.
        rows = self._table.regular_rows
        if len({side_of(cell) for row in rows if (cell := self._table.cell(row, rule))}) > 1:
            return True
        beside = rule.spot.column + 1
        marks = {row.cells[beside].text.upper() if beside in row.cells else "" for row in rows}
        is_free = all(other.rule.spot.column != beside for other in self._chosen.values())
        return is_free and len(marks) > 1 and marks <= _SIDE_MARKS

    def _is_a_part(self, sample: Sample, each: Field, rule: Rule) -> bool:
        """Whether the sample has some of the cell's words, as `Dwelling` is of `Coverage A - Dwelling`."""
        cell, written = (
            self._table.cell(sample.row, rule._replace(reach=Reach.ALL_LINES)),
            written_in(sample, each),
        )
        return cell is not None and isinstance(written, str) and written in cell.text


def variants_of(each: Field, rule: Rule) -> Iterator[Rule]:
    notations = [Notation.USUAL]
    if each.is_number:
        notations += [
            Notation.FRACTION,
            Notation.GROUPED,
            Notation.CREDITS_NEGATIVE,
            Notation.DEBITS_NEGATIVE,
        ]
    elif not each.shape.is_choice:
        notations += [Notation.ISO_DAY_FIRST, Notation.ISO_MONTH_FIRST]
    reaches = dict.fromkeys([rule.reach, *Reach]) if rule.spot.place is Place.COLUMN else [rule.reach]
    for notation in notations:
        for reach in reaches:
            yield Rule(rule.spot, reach, notation)


def written_in(sample: Sample, each: Field) -> Json:
    written = sample.item.get(each.key)
    return None if written == "" or each.shape.is_default(written) else written


def is_the_same(value: Json, written: Json, each: Field) -> bool:
    if each.shape.is_default(value) and written is None:
        return True
    if isinstance(value, str) and isinstance(written, str) and (value[4:5] == "-") != (written[4:5] == "-"):
        return False  # One date in two notations. The rule must have the sample's.
    return respells(value, written)


def is_shown(written: Json, each: Field, shown: Printed) -> bool:
    if isinstance(written, bool | list | dict) or not each.is_printed or written is None:
        return True
    words = written.split() if isinstance(written, str) else []  # They may be on several lines.
    if words[1:] and all(any(shown.matches(word)) for word in words if word.isalnum()):
        return True
    return any(shown.matches(written, each.number_format if each.is_number else format_of(each.shape)))


def _dissent(sample: Sample, each: Field) -> str:
    written = written_in(sample, each)
    ours = "no value" if written is None else jsonvalues.dumps(written)[:60]
    return f"the model read {ours} in the row “{sample.row.home.text[:100]}”"
