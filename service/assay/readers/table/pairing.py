"""Pairing fields with spots: the likeliest pairs first, and no spot for two fields."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from assay.readers.table.candidates import Candidate, Candidates
from assay.readers.table.fields import CLEAR, LOOSE, Field
from assay.readers.table.rules import Spot, SpotKind
from assay.readers.table.votes import RowSample, Vote, best_vote

_FOR_THE_SAMPLES = 0.6  # If they all agree. So they outweigh a loose heading, and not an exact one.
_FOR_CARELESS_SAMPLES = 0.05
_FOR_NEARNESS = 0.8  # Times a cosine. Those of a right and a wrong heading differ by 0.1 to 0.3.
_LEAD = 0.1  # A candidate that is this much likelier than another has no rival in it.


class Pairing:
    def __init__(self, candidates: Candidates, samples: Sequence[RowSample]) -> None:
        self.candidates, self.samples = candidates, samples
        self.votes = {
            (field, candidate): best_vote(candidate.rule, field, samples, candidates)
            for field, own in candidates.by_field.items()
            for candidate in own
        }
        self._nearness = candidates.nearness if samples else {}
        self.chosen = self._choose()

    def is_another_fields(self, sample: RowSample, field: Field) -> bool:
        """Whether the sample gives the field a cell of its row that another field has. Small models do."""
        others = (candidate.rule for other, candidate in self.chosen.items() if other is not field)
        return any(sample.agrees(rule, field, self.candidates) for rule in others)

    def misreads_a_column_besides(self, field: Field) -> bool:
        """Whether some sample is wrong even in a column that is plainly another field's."""
        own = self.chosen[field].rule.spot
        return any(
            vote.dissenting or vote.astray for vote in self._votes_on_named_columns if vote.rule.spot != own
        )

    def rival_of(self, field: Field) -> Candidate | None:
        """Another spot that the page speaks for about as much, and that no other field has a claim to."""
        label = self.chosen[field].rule.spot.label
        claimed = {own.rule.spot for other, own in self.chosen.items() if self._has_a_claim(other)}
        # Of two columns that are both headed `Revenue`, neither is any field's by name.
        claimed = {spot for spot in claimed if spot.label != label or not label}
        return next((other for other in self._equals(field) if other.rule.spot not in claimed), None)

    def _choose(self) -> dict[Field, Candidate]:
        weight = _FOR_THE_SAMPLES if self._follows_the_headings() else _FOR_CARELESS_SAMPLES
        pairs = sorted(self.votes, key=lambda pair: -self._prior(*pair) - weight * self.votes[pair].share)
        chosen: dict[Field, Candidate] = {}
        taken: set[Spot] = set()
        for field, candidate in pairs:
            is_free = field not in chosen and candidate.rule.spot not in taken
            if is_free and self._is_worth_taking(field, candidate):
                chosen[field] = candidate
                taken.add(candidate.rule.spot)
        return chosen

    def _prior(self, field: Field, candidate: Candidate) -> float:
        return candidate.prior + _FOR_NEARNESS * self._nearness.get((field, candidate), 0)

    def _follows_the_headings(self) -> bool:
        """A model that mistakes two plainly named columns says little about any. One may be our mistake."""
        return sum(len(vote.dissenting) > len(vote.agreeing) for vote in self._votes_on_named_columns) < 2

    @cached_property
    def _votes_on_named_columns(self) -> list[Vote]:
        likeliest = ((field, own[0]) for field, own in self.candidates.by_field.items() if own)
        return [
            self.votes[field, each]
            for field, each in likeliest
            if each.fit >= CLEAR and each.rule.spot.kind is SpotKind.COLUMN
        ]

    def _is_worth_taking(self, field: Field, candidate: Candidate) -> bool:
        place = candidate.rule.spot.kind
        if self.votes[field, candidate].share > 0.5 or candidate.adds_up:
            return True
        if place in (SpotKind.COLUMN, SpotKind.PAIR):
            return candidate.fit >= LOOSE or (field.is_needed and candidate.fit >= 0)
        # The letterhead's `Date` is not each row's, unless the rows must have one or a sample takes it.
        if field.is_needed:
            return candidate.fit >= (CLEAR if field.is_number else LOOSE)
        return candidate.fit >= CLEAR and place is not SpotKind.ABOVE

    def _has_a_claim(self, field: Field) -> bool:
        """Whether its spot is the field's by name, by arithmetic, or for want of another."""
        if self.chosen[field].rule.spot in self._named:
            return True
        return all(other.rule.spot in self._named for other in self._equals(field))

    @cached_property
    def _named(self) -> set[Spot]:
        return {each.rule.spot for each in self.chosen.values() if each.fit >= CLEAR or each.adds_up}

    def _equals(self, field: Field) -> Iterator[Candidate]:
        """The field's other candidates that are about as likely, and would give other values."""
        chosen = self.chosen[field]
        for other in self.candidates.by_field[field]:
            has_the_look = (
                other.rule.spot.kind is SpotKind.COLUMN and other.looks_right > chosen.looks_right - 0.5
            )
            is_near = self._prior(field, other) > self._prior(field, chosen) - _LEAD
            is_like = is_near and not other.is_empty and (has_the_look or other.fit >= CLEAR)
            if other is not chosen and is_like and self._differ(chosen, other):
                yield other

    def _differ(self, one: Candidate, other: Candidate) -> bool:
        table = self.candidates.table
        for row in table.regular_rows:
            ours, theirs = table.cell(row, one.rule), table.cell(row, other.rule)
            if (ours and ours.text) != (theirs and theirs.text):
                return True
        return False
