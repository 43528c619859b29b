from assay.contracts.contract import build_contract
from assay.contracts.definition import OnFail
from assay.engines.base import Finish
from assay.evaluation.cases import Case
from assay.evaluation.matching import Match
from assay.evaluation.results import Result
from assay.evaluation.scoring import Labels, score_record
from assay.evaluation.summary import summarise
from assay.evaluation.thresholds import Thresholds, check_thresholds
from assay.findings import Code, Finding, Status
from assay.pipeline.outcome import Outcome
from assay.readers.events import Attempt, Purpose

SCHEMA = {"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": ["string", "null"]}}}
CONTRACT = build_contract({"schema": SCHEMA, "rules": [{"name": "any", "check": "data.a != ''"}]})
RIGHT = {"a": "x", "b": None}


def attempt(*codes, purpose=Purpose.FIRST):
    findings = tuple(Finding(code=code, message="") for code in codes)
    return Attempt(
        purpose=purpose,
        prompt_digest="",
        reply="",
        finish=Finish.STOP,
        findings=findings,
        prompt_tokens=90,
        output_tokens=10,
        retries=0,
        seconds=0,
    )


def result(name, status, record, *attempts, expected=RIGHT, expected_status=None):
    labels = Labels(expected=expected, normalized={}, is_scored=lambda pointer: True)
    case = Case(id=name, group=None, source="x", inputs={}, labels=labels, expected_status=expected_status)
    findings = attempts[-1].findings if attempts else ()
    if status == "failed":
        findings = (Finding(code=Code.ENGINE_ERROR, message="Refused."),)
    elif status == "rejected":
        findings = (Finding(code=Code.RULE_FAILED, message="Not a bill.", on_fail=OnFail.REJECT),)
    elif status == "needs_review" and not findings:
        findings = (Finding(code=Code.LOW_CONFIDENCE, message="Unsure."),)
    outcome = Outcome(record=record, attempts=attempts, findings=findings)
    assert outcome.status == status
    return Result(
        case=case, outcome=outcome, scores=score_record(labels, record, Match.FOLDED), seconds=len(attempts)
    )


def counts(*estimates):
    return [(each.count, each.total) for each in estimates]


RESULTS = [
    result("right", Status.ACCEPTED, RIGHT, attempt()),
    result(
        "mended badly",
        Status.ACCEPTED,
        {"a": "x", "b": "y"},
        attempt(Code.RULE_FAILED),
        attempt(purpose=Purpose.REPAIR),
    ),
    result(
        "right candidate", Status.NEEDS_REVIEW, RIGHT, attempt(Code.NOT_IN_DOCUMENT, Code.NOT_IN_DOCUMENT)
    ),
    result("abstained", Status.NEEDS_REVIEW, {"a": None, "b": None}, attempt(Code.MISSING_VALUE)),
    result("looped", Status.NEEDS_REVIEW, None, attempt(Code.REPETITION)),
    result("failed", Status.FAILED, None),
]
SUMMARY = summarise(RESULTS, CONTRACT)


def test_each_layer_is_measured_among_the_first_attempts_that_reached_it():
    assert counts(*SUMMARY.layers.values(), SUMMARY.first_try) == [(4, 5), (3, 4), (2, 3), (1, 2), (1, 6)]


def test_a_contract_with_no_rules_has_no_rule_pass_rate():
    assert summarise(RESULTS, build_contract(SCHEMA)).layers["rules"].value is None


def test_accuracy_counts_candidates_and_failures():
    assert counts(SUMMARY.field_accuracy, SUMMARY.record_accuracy) == [(6, 12), (2, 6)]
    assert counts(SUMMARY.fields["/a"], SUMMARY.fields["/b"]) == [(3, 6), (3, 6)]
    assert counts(SUMMARY.wrong_accepted, SUMMARY.wrong_repaired) == [(1, 2), (1, 1)]


def test_having_no_record_is_not_an_abstention():
    estimates = SUMMARY.right_abstentions, SUMMARY.wrong_abstentions, SUMMARY.unwanted_values
    assert counts(*estimates) == [(3, 4), (1, 4), (1, 4)]


def test_outcomes_and_findings_count_cases():
    assert counts(SUMMARY.review_rate, *SUMMARY.outcomes.values()) == [(3, 6), (2, 6), (3, 6), (0, 6), (1, 6)]
    assert counts(SUMMARY.findings[Code.NOT_IN_DOCUMENT]) == [(1, 6)]


def test_tokens_spent_on_wrong_records_are_charged_to_the_right_ones():
    assert (SUMMARY.tokens_per_correct_record.value, SUMMARY.attempts_per_case.value) == (300, 1)
    assert (SUMMARY.p50_seconds.value, SUMMARY.p95_seconds.value, SUMMARY.p95_seconds.total) == (1, 2, 5)


def test_accepting_a_case_that_needs_review_is_wrong():
    results = [
        result(status, status, RIGHT, attempt(), expected={}, expected_status=Status.NEEDS_REVIEW)
        for status in (Status.ACCEPTED, Status.NEEDS_REVIEW, Status.REJECTED)
    ]
    assert [each.right for each in results] == [False, True, False]
    assert counts(summarise(results, CONTRACT).wrong_accepted) == [(1, 1)]


def test_a_case_with_no_label_is_not_counted_as_right():
    summary = summarise([result("blank", Status.ACCEPTED, RIGHT, attempt(), expected={})], CONTRACT)
    assert counts(summary.record_accuracy, summary.wrong_accepted) == [(0, 0), (0, 0)]


def test_a_gate_passes_at_its_threshold_and_not_beyond():
    thresholds = Thresholds(
        min_field_accuracy=0.5, min_record_accuracy=0.34, max_wrong_accepted=0, max_review_rate=0.5
    )
    assert [gate.passed for gate in check_thresholds(SUMMARY, thresholds)] == [True, False, False, True]


def test_a_gate_with_nothing_to_measure_is_missed():
    [gate] = check_thresholds(summarise(RESULTS[2:], CONTRACT), Thresholds(max_wrong_accepted=1))
    assert str(gate) == "Missed --max-wrong-accepted 1: there was nothing to measure."
