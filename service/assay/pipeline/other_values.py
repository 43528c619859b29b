"""The values that lost to the record's. They are kept with the findings, for a reviewer to choose from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from assay.draft import BY_MODEL, Draft
from assay.findings import OtherValue
from assay.jsonvalues import Json, same
from assay.learning.choices.ranking import Ranking
from assay.pipeline.choices import rankings_of
from assay.pipeline.outcome import Outcome
from assay.readers.base import Reading

_LEAST_CHANCE = 0.1
"""Readers rank every candidate, and those that they all but rule out would only distract."""


def with_other_values(outcome: Outcome, draft: Draft, readings: Sequence[Reading]) -> Outcome:
    rankings = rankings_of(readings)
    findings = []
    for finding in outcome.findings:
        others = list(finding.other_values)
        for path in finding.paths:
            for value in _proposed(path, draft, rankings):
                is_single = value is not None and not isinstance(value, dict | list)
                if is_single and not same(value, draft.value_at(path)):
                    others.append(OtherValue(path, value))
        findings.append(replace(finding, other_values=tuple(others)))
    return replace(outcome, findings=tuple(findings))


def _proposed(path: str, draft: Draft, rankings: Mapping[str, Ranking]) -> Iterator[Json]:
    """The model's own value first, if another reader's took its place."""
    proposals = draft.rivals.get(path, ())
    yield from (each.value for each in proposals if each.source in BY_MODEL)
    if ranking := rankings.get(path):
        yield from (each.value for each in ranking.guesses if each.chance >= _LEAST_CHANCE)
    else:
        others = (each for each in proposals if each.source not in BY_MODEL)
        yield from (each.value for each in others if each.chance >= _LEAST_CHANCE)
