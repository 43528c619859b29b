"""Users' databases hold this JSON. If a test here fails, mend the conversion, and leave the text as it is."""

from dataclasses import replace
from decimal import Decimal

import pytest

from assay.checks.verdict import FieldReport, Verdict
from assay.documents.document import Box, Span
from assay.draft import Draft, Source
from assay.engines.base import EngineInfo, Finish
from assay.evaluation.paired import Judgement, Pair, SideScore, SignTest
from assay.findings import Code, Finding
from assay.jsonvalues import dumps, loads
from assay.learning.bound import Look, Plan, Point, Step
from assay.learning.bound.prospects import Support
from assay.learning.confidence import FieldFeatures, RecordFeatures, Scorer, field_key
from assay.learning.snapshot import Basis, Cutoff, Progress, Snapshot
from assay.pipeline.outcome import Outcome
from assay.readers.events import Attempt, Purpose
from assay.settings import Backend
from assay.store.formats.releases import pair_from, stored_pair
from assay.store.formats.results import (
    findings_from,
    stored_attempt,
    stored_failure,
    stored_outcome,
    stored_provenance,
    stored_usage,
    stored_verdict,
)
from assay.store.formats.snapshots import progress_from, snapshot_from, stored_progress, stored_snapshot
from assay.workflow.contracts.policies import Canary
from assay.workflow.releases.replaying import Replay

ENGINE = EngineInfo(engine="vllm 0.32.0", model="small", backend=Backend.LLGUIDANCE, context_tokens=8192)
FINDING = Finding(code=Code.RULE_FAILED, message="Too large.", paths=("/total",), rule="small")
ATTEMPT = Attempt(
    purpose=Purpose.REPAIR,
    prompt_digest="f69f",
    reply="half \ud800",
    finish=Finish.STOP,
    findings=(FINDING,),
    prompt_tokens=100,
    output_tokens=11,
    retries=1,
    seconds=0.5,
)


def test_an_outcome():
    box = Box(page=2, left=0.1, top=0.2, right=0.3, bottom=0.4)
    span = Span(start=30, end=37, text="7400.10", page=2, boxes=(box,))
    outcome = Outcome(
        record={"total": Decimal("7400.10")},
        findings=(FINDING,),
        fields={"/total": FieldReport(source=Source.LAYOUT, evidence=(span,))},
        confidence=0.61754,
        confidences={"/total": 0.78576},
        calibrated=True,
    )
    assert dumps(stored_outcome(outcome)) == (
        '{"record":{"total":7400.10},'
        '"findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"Too large."}],'
        '"confidence":0.6175,"calibrated":true,'
        '"fields":{"/total":{"source":"layout","confidence":0.7858,"evidence":[{"start":30,"end":37,'
        '"text":"7400.10","page":2,"boxes":[{"page":2,"left":0.1,"top":0.2,"right":0.3,"bottom":0.4}]}]}}}'
    )


def test_a_reviewers_record():
    fields = {"/size": FieldReport(source=Source.REVIEWER)}
    verdict = Verdict(draft=Draft.of({"size": "small"}, Source.REVIEWER), fields=fields)
    assert dumps(stored_verdict(verdict)) == (
        '{"record":{"size":"small"},"findings":[],"confidence":null,"calibrated":false,'
        '"fields":{"/size":{"source":"reviewer","confidence":null,"evidence":[]}}}'
    )


def test_a_failure():
    assert dumps(stored_failure(Code.UNREADABLE_DOCUMENT, "It is empty.")) == (
        '{"record":null,"findings":[{"code":"unreadable_document","message":"It is empty."}],"fields":{}}'
    )


def test_an_attempt():
    text = (
        r'{"purpose":"repair","prompt_digest":"f69f","reply":"half \\ud800","finish":"stop",'
        '"findings":[{"code":"rule_failed","rule":"small","paths":["/total"],"message":"Too large."}],'
        '"prompt_tokens":100,"output_tokens":11,"retries":1,"seconds":0.5,"number":2,"model":"small"}'
    )
    assert dumps(stored_attempt(ATTEMPT, 2, ENGINE)) == text
    assert findings_from(loads(text)) == [FINDING]


def test_usage_and_provenance():
    attempts = [stored_attempt(ATTEMPT, number, ENGINE) for number in (1, 2)]
    assert dumps(stored_usage(attempts)) == '{"attempts":2,"prompt_tokens":200,"output_tokens":22}'
    assert dumps(stored_provenance(ENGINE)) == (
        '{"model":"small","engine":"vllm 0.32.0","backend":"llguidance"}'
    )


@pytest.mark.parametrize(
    ("enum", "values"),
    [
        (Source, "model repair layout input reviewer"),
        (Purpose, "first part larger_budget repair"),
        (Finish, "stop length repetition refusal"),
        (
            Code,
            "truncated repetition refused malformed_json schema_invalid missing_value not_in_document "
            "suspect_value rule_failed empty_record unconfirmed_repair conflict doubtful_text incomplete "
            "low_confidence bound_not_shown audit deadline_exceeded unreadable_document engine_error "
            "unusable_contract worker_crashed internal_error",
        ),
    ],
)
def test_an_enum_keeps_the_values_that_are_stored(enum, values):
    assert set(values.split()) <= {member.value for member in enum}


def test_a_snapshot():
    text = (
        '{"basis":{"contract_digest":"42dd","model":"small","backend":"llguidance","assay":"0.1.0",'
        '"max_error":0.4,"counted_paths":["/size"]},"boundary":"0664","up_to":51,"examples":49,"taught":50,'
        '"scorer":{"weights":{"base":0.1,"token_odds":0.2,"agrees":0.3,"disagrees":0.4,"layout_odds":0.5,'
        '"layout_doubt":0.6,"similarity":0.7,"precedent":0.8,"is_near_miss":0.9,"is_respelled":1.0,'
        '"is_null":1.1,"has_evidence":1.2,"is_repaired":1.3,"has_finding":1.4,'
        '"0bae5208":-0.08363798711965156},"record_weights":{"base":-0.07,"product_odds":4.3},'
        '"calibrated":true},"plan":{"max_error":0.4,"thresholds":[0.9968981344736662,0.0],'
        '"looks":[{"labels":25,"risk":0.025}]},"number":2,"origin":"0663"}'
    )
    weights = FieldFeatures(
        base=0.1,
        token_odds=0.2,
        agrees=0.3,
        disagrees=0.4,
        layout_odds=0.5,
        layout_doubt=0.6,
        similarity=0.7,
        precedent=0.8,
        is_near_miss=0.9,
        is_respelled=1.0,
        is_null=1.1,
        has_evidence=1.2,
        is_repaired=1.3,
        has_finding=1.4,
        choice_odds=0.0,
        prose_odds=0.0,
        lacks_tokens=0.0,
        is_read_again=0.0,
        is_read_otherwise=0.0,
        many_choices=0.0,
        is_repaired_phrase=0.0,
        fit=0.0,
        is_confirmed=0.0,
        has_rivals=0.0,
        nearness=0.0,
        classifier_odds=0.0,
        classifier_lift=0.0,
        is_classified=-0.1,
        classified_odds=1.0,
    )
    snapshot = Snapshot(
        basis=Basis(
            contract_digest="42dd",
            model="small",
            backend="llguidance",
            assay_version="0.1.0",
            embeddings="none",
            max_error=0.4,
            counted_paths=("/size",),
        ),
        cutoff=Cutoff(last_id="0664", last_serial=51),
        examples=49,
        reviewed=50,
        scorer=Scorer(
            weights=weights,
            own_weights={field_key("/size"): -0.08363798711965156},
            record_weights=RecordFeatures(base=-0.07, product_odds=4.3),
            calibrated=True,
        ),
        plan=Plan(
            max_error=0.4,
            steps=tuple(
                Step(taught=Point(threshold=at, labels=0, accepted=0, wrong=0), expected_wrong=0, share=share)
                for at, share in ((0.9968981344736662, 1), (0.0, 0))
            ),
            betting_risk=0,
            looks=(Look(labels=25, risk=0.025),),
            risk_left=0.05 / 7,
            most_labels=25,
        ),
        series_start="0663",
    )
    assert snapshot_from(text) == snapshot

    later = {
        "choice_odds": 0.25,
        "prose_odds": 0.75,
        "lacks_tokens": 2.5,
        "is_read_again": 3.5,
        "is_read_otherwise": 4.5,
        "many_choices": 5.5,
        "is_repaired_phrase": 1.25,
        "fit": 6.5,
        "is_confirmed": 7.5,
        "has_rivals": 8.5,
        "nearness": 9.5,
        "classifier_odds": 0.35,
        "classifier_lift": 0.45,
        "is_classified": 0.55,
        "classified_odds": 0.65,
    }
    text = text.replace('"has_finding":1.4,', f'"has_finding":1.4,{dumps(later)[1:-1]},')
    snapshot = replace(snapshot, scorer=replace(snapshot.scorer, weights=weights._replace(**later)))
    text = text.replace('"assay":"0.1.0",', '"assay":"0.1.0","embeddings":"none",')
    text = text.replace('"calibrated":true', '"calibrated":true,"prefers_the_model":true')
    snapshot = replace(snapshot, scorer=replace(snapshot.scorer, prefers_the_model=True))
    text = text[: text.index('"plan"')] + (
        '"plan":{"max_error":0.4,"looks":[],"steps":[{"taught":{"threshold":0.5,"labels":50,"accepted":40,'
        '"wrong":2},"expected_wrong":1.5,"share":1.0}],"betting_risk":0.04,"risk_left":0.01,'
        '"most_labels":360},"origin":"0663"}'
    )
    step = Step(taught=Point(threshold=0.5, labels=50, accepted=40, wrong=2), expected_wrong=1.5, share=1.0)
    plan = Plan(max_error=0.4, steps=(step,), betting_risk=0.04, risk_left=0.01, most_labels=360)
    snapshot = replace(snapshot, plan=plan)
    assert stored_snapshot(snapshot) == text
    assert snapshot_from(text) == snapshot


def test_a_snapshots_progress():
    text = (
        '{"reviewed":26,"reviews_needed":24,"shown":{"threshold":0.03,"labels":25,"accepted":18,"wrong":1},'
        '"curve":[{"threshold":0.99,"labels":26,"accepted":3,"wrong":0}]}'
    )
    progress = Progress(
        reviewed=26,
        reviews_needed=24,
        shown=Point(threshold=0.03, labels=25, accepted=18, wrong=1),
        curve=[Point(threshold=0.99, labels=26, accepted=3, wrong=0)],
    )
    assert stored_progress(progress) == text
    assert progress_from(text) == progress

    text = (
        text[:-1]
        + ',"supports":[0.45,{"threshold":0.03,"labels":25,"accepted":18,"wrong":1}],"stalled":true}'
    )
    progress = replace(progress, supports=Support(0.45, progress.shown), is_stalled=True)
    assert stored_progress(progress) == text
    assert progress_from(text) == progress


def test_a_canary():
    text, canary = '{"version":2,"share":0.1}', Canary(version=2, share=0.1)
    assert dumps(canary.stored()) == text
    assert Canary.from_stored(loads(text)) == canary


def test_a_pair_of_a_replay_under_way():
    text = (
        '{"fields":["/total","/vendor"],"old":{"wrong":[],"accepted":true},'
        '"new":{"wrong":["/total"],"accepted":false},"unjudged":1}'
    )
    old, new = SideScore(wrong=(), accepted=True), SideScore(wrong=("/total",), accepted=False)
    pair = Pair(fields=("/total", "/vendor"), old=old, new=new, unjudged=1)
    assert dumps(stored_pair(pair)) == text
    assert pair_from(loads(text)) == pair


def test_a_finished_replay():
    rest = '"old_wrong":4,"new_wrong":3,"better":2,"worse":1,"p_value":0.875,"threshold":0.01,"failed":false}'
    text = (
        '{"old":"bill@1","new":"bill@3","old_model":"small","new_model":"large","left_out":5,'
        '"judgement":{"verdict":"no_worse","records":{"records":9,' + rest + ","
        '"wrong_accepted":{"records":8,' + rest + ',"fields":{"/total":{"records":7,' + rest + "},"
        '"unjudged":6}}'
    )
    counts = {"old_wrong": 4, "new_wrong": 3, "better": 2, "worse": 1}
    whole, accepted, total = (
        SignTest(records=records, **counts, p_value=0.875, threshold=0.01, failed=False)
        for records in (9, 8, 7)
    )
    judgement = Judgement(
        verdict="no_worse", records=whole, wrong_accepted=accepted, fields={"/total": total}, unjudged=6
    )
    replay = Replay(
        old="bill@1", new="bill@3", old_model="small", new_model="large", left_out=5, judgement=judgement
    )
    assert dumps(replay.stored()) == text
    assert Replay.from_stored(loads(text)) == replay
