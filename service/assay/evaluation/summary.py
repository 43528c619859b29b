"""Results to figures, each layer apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from assay.contracts.contract import Contract
from assay.evaluation.estimates import Estimate, percentile, pooled_share, ratio, share
from assay.evaluation.results import Result
from assay.evaluation.scoring import Mark
from assay.findings import OUTCOMES, Code, Finding, Status
from assay.pipeline.outcome import Outcome
from assay.readers.events import Purpose


class Layer(StrEnum):
    PARSE = "parse"
    SCHEMA = "schema"
    EVIDENCE = "evidence"
    RULES = "rules"


_LAYER_OF = {
    Code.TRUNCATED: Layer.PARSE,
    Code.REFUSED: Layer.PARSE,
    Code.MALFORMED_JSON: Layer.PARSE,
    Code.SCHEMA_INVALID: Layer.SCHEMA,
    Code.MISSING_VALUE: Layer.SCHEMA,
    Code.NOT_IN_DOCUMENT: Layer.EVIDENCE,
    Code.REPETITION: Layer.EVIDENCE,
    Code.SUSPECT_VALUE: Layer.EVIDENCE,
    Code.MISPLACED: Layer.EVIDENCE,
    Code.OVERLOOKED: Layer.EVIDENCE,
    Code.RULE_FAILED: Layer.RULES,
}
_FIRST_TRIES = {Purpose.FIRST, Purpose.PART, Purpose.COLUMNS, Purpose.SECOND_READING}
_NULL_LABEL = {Mark.RIGHT_ABSTENTION, Mark.UNWANTED_VALUE}
_VALUE_LABEL = {Mark.RIGHT, Mark.WRONG_VALUE, Mark.WRONG_ABSTENTION}


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The names are those of the JSON report. docs/guides/evaluation.md gives each figure's denominator."""

    cases: int
    layers: dict[Layer, Estimate]
    first_try: Estimate
    field_accuracy: Estimate
    record_accuracy: Estimate
    wrong_accepted: Estimate
    wrong_repaired: Estimate
    right_abstentions: Estimate
    wrong_abstentions: Estimate
    unwanted_values: Estimate
    review_rate: Estimate
    attempts_per_case: Estimate
    tokens_per_correct_record: Estimate
    p50_seconds: Estimate
    p95_seconds: Estimate
    outcomes: dict[Status, Estimate]
    findings: dict[Code, Estimate]
    fields: dict[str, Estimate]


def summarise(results: Sequence[Result], contract: Contract) -> Summary:
    outcomes = [result.outcome for result in results]
    labelled = [result for result in results if result.right is not None]
    accepted = [result for result in labelled if result.outcome.status is Status.ACCEPTED]
    seconds = [result.seconds for result in results if result.seconds]
    return Summary(
        cases=len(results),
        layers=layer_rates([each.attempts[0].findings for each in outcomes if each.attempts], contract),
        first_try=share(
            each.status is Status.ACCEPTED and _FIRST_TRIES.issuperset(_purposes(each)) for each in outcomes
        ),
        field_accuracy=pooled_share([score.right for score in result.scores] for result in results),
        record_accuracy=share(bool(result.right) for result in labelled),
        wrong_accepted=share(not result.right for result in accepted),
        wrong_repaired=share(not result.right for result in accepted if _was_repaired(result.outcome)),
        right_abstentions=_marked(results, Mark.RIGHT_ABSTENTION, among=_NULL_LABEL),
        wrong_abstentions=_marked(results, Mark.WRONG_ABSTENTION, among=_VALUE_LABEL),
        unwanted_values=_marked(results, Mark.UNWANTED_VALUE, among=_NULL_LABEL),
        review_rate=share(outcome.status is Status.NEEDS_REVIEW for outcome in outcomes),
        attempts_per_case=ratio([(len(outcome.attempts), 1) for outcome in outcomes]),
        tokens_per_correct_record=ratio(
            [(_tokens(each.outcome), int(bool(each.right))) for each in labelled]
        ),
        p50_seconds=percentile(seconds, 0.5),
        p95_seconds=percentile(seconds, 0.95),
        outcomes={status: share(outcome.status is status for outcome in outcomes) for status in OUTCOMES},
        findings=_findings(outcomes),
        fields=_fields(results),
    )


def summarise_groups(results: Sequence[Result], contract: Contract) -> dict[str, Summary]:
    groups = defaultdict(list)
    for result in results:
        if result.case.group is not None:
            groups[result.case.group].append(result)
    return {group: summarise(members, contract) for group, members in groups.items()}


def layer_rates(attempts: Sequence[Sequence[Finding]], contract: Contract) -> dict[Layer, Estimate]:
    """Each layer's pass rate among the attempts that passed the layers before it, given their findings."""
    failed_layers = [{layer_of(finding) for finding in findings} for findings in attempts]
    rates = {}
    for layer in Layer:
        if layer is Layer.RULES and not contract.definition.rules:
            failed_layers = []  # With no rule to pass, there is nothing to measure.
        rates[layer] = share(layer not in failed for failed in failed_layers)
        failed_layers = [failed for failed in failed_layers if layer not in failed]
    return rates


def layer_of(finding: Finding) -> Layer | None:
    # A repetition with no path is a reply that looped, and so gave no record.
    if finding.code is Code.REPETITION and not finding.paths:
        return Layer.PARSE
    return _LAYER_OF.get(finding.code)


def _marked(results: Sequence[Result], mark: Mark, *, among: set[Mark]) -> Estimate:
    return pooled_share(
        [score.mark is mark for score in each.scores if score.mark in among] for each in results
    )


def _findings(outcomes: Sequence[Outcome]) -> dict[Code, Estimate]:
    codes = [dict.fromkeys(finding.code for finding in outcome.findings) for outcome in outcomes]
    counts = Counter(code for each in codes for code in each)
    return {code: share(code in each for each in codes) for code, _ in counts.most_common()}


def _fields(results: Sequence[Result]) -> dict[str, Estimate]:
    trials: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for score in result.scores:
            trials[score.field][result.case.id].append(score.right)
    return {field: pooled_share(by_case.values()) for field, by_case in trials.items()}


def _was_repaired(outcome: Outcome) -> bool:
    return Purpose.REPAIR in _purposes(outcome)


def _purposes(outcome: Outcome) -> set[Purpose]:
    return {attempt.purpose for attempt in outcome.attempts}


def _tokens(outcome: Outcome) -> int:
    return sum(attempt.prompt_tokens + attempt.output_tokens for attempt in outcome.attempts)
