"""Each class of failure has one bounded response."""

import asyncio

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tenacity import RetryCallState

from assay.contracts.contract import build_contract
from assay.engines.base import (
    EngineFault,
    EngineMisconfigured,
    EngineUnavailable,
    Finish,
    PromptTooLong,
    RequestRefused,
)
from assay.readers.session import BACKOFF
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed, found, purposes, run
from support.scripted import ScriptedEngine, reply

TEXT = "Invoice M-88\nNet 100\nTax 18\nTotal 118\nPaid 120"
SCHEMA = closed(net=NUMBER, tax=NUMBER, total=NUMBER)
RIGHT = {"net": 100, "tax": 18, "total": 118}
WRONG_TOTAL = RIGHT | {"total": 120}
CUT_OFF = reply('{"net": 100, "ta', Finish.LENGTH)
AWAY = EngineUnavailable("No answer.")


def with_rule(on_fail, **more):
    rule = {"name": "adds_up", "check": "data.net + data.tax == data.total", "message": "It doesn't add up."}
    return {"schema": SCHEMA, "rules": [rule | {"on_fail": on_fail}], **more}


async def test_a_right_reply_is_accepted_in_one_call():
    outcome = await run(with_rule("repair"), TEXT, ScriptedEngine(RIGHT))
    assert (outcome.status, outcome.data, outcome.candidate) == ("accepted", RIGHT, None)
    assert purposes(outcome) == ["first"]


async def test_a_transport_fault_is_retried_without_spending_a_repair():
    engine = ScriptedEngine(AWAY, AWAY, AWAY, RIGHT)
    outcome = await run({"schema": SCHEMA, "max_repairs": 0}, TEXT, engine)
    assert outcome.status == "accepted"
    assert [attempt.retries for attempt in outcome.attempts] == [3]
    assert len(set(engine.requests)) == 1


@pytest.mark.parametrize(("outage", "calls"), [(AWAY, 4), (EngineMisconfigured("Constraints are off."), 1)])
async def test_an_engine_that_stays_away_gives_no_outcome(outage, calls):
    engine = ScriptedEngine(outage)
    with pytest.raises(EngineUnavailable):
        await run(SCHEMA, TEXT, engine)
    assert len(engine.requests) == calls


def test_retries_back_off_with_jitter():
    state, waits = RetryCallState(None, None, (), {}), []
    for state.attempt_number in (1, 2, 3):
        waits.append({BACKOFF(state) for _ in range(20)})
    assert all(len(each) > 1 for each in waits)
    assert max(waits[0]) <= min(waits[1]) <= max(waits[1]) <= min(waits[2])


async def test_a_request_that_always_breaks_a_healthy_engine_fails():
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(EngineFault("500")))
    assert (outcome.status, found(outcome)) == ("failed", [("engine_error",)])


async def test_a_request_that_breaks_with_the_engine_waits():
    def die(_):
        engine.outage = AWAY
        return EngineFault("500")

    engine = ScriptedEngine(die)
    with pytest.raises(EngineUnavailable):
        await run(SCHEMA, TEXT, engine)


@pytest.mark.parametrize("refusal", [RequestRefused("Grammar error."), PromptTooLong("Too long.")])
async def test_a_request_the_engine_wont_take_fails_and_is_never_retried(refusal):
    engine = ScriptedEngine(refusal)
    outcome = await run(SCHEMA, TEXT, engine)
    assert (outcome.status, outcome.findings[0].message) == ("failed", str(refusal))
    assert len(engine.requests) == 1


async def test_a_reply_that_is_cut_off_gets_a_larger_budget_and_the_same_grammar():
    engine = ScriptedEngine(CUT_OFF, RIGHT)
    outcome = await run(SCHEMA, TEXT, engine)
    first, second = engine.requests
    assert (outcome.status, purposes(outcome)) == ("accepted", ["first", "larger_budget"])
    assert (second.messages, second.grammar) == (first.messages, first.grammar)
    assert second.max_tokens > first.max_tokens


@pytest.mark.parametrize("text", ['{"net":' + " " * 900, '{"net": 100, "tax": 18, "total": 118}'])
async def test_a_reply_that_stays_cut_off_goes_to_review_even_if_it_parses(text):
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(reply(text, Finish.LENGTH)))
    assert (outcome.status, found(outcome)[0], outcome.data) == ("needs_review", ("truncated",), None)
    assert "total" not in (outcome.candidate or {})
    assert purposes(outcome) == ["first", "larger_budget"]


async def test_no_larger_budget_is_tried_when_the_context_is_full():
    engine = ScriptedEngine(CUT_OFF, context_tokens=CUT_OFF.prompt_tokens + CUT_OFF.output_tokens)
    assert purposes(await run(SCHEMA, TEXT, engine)) == ["first"]


@pytest.mark.parametrize("text", ['Sure! {"net": 100}', '{"net": 1, "net": 2}', "[100]", ""])
async def test_a_malformed_reply_is_repaired(text):
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(text, RIGHT))
    assert (outcome.data, purposes(outcome)) == (RIGHT, ["first", "repair"])


async def test_a_schema_invalid_reply_is_repaired_with_the_exact_finding():
    engine = ScriptedEngine({"summary": "far too long"}, {"summary": "short"})
    outcome = await run(closed(summary=JUDGED | {"maxLength": 5}), TEXT, engine)
    assert outcome.data == {"summary": "short"}
    assert outcome.attempts[0].findings[0].message in engine.requests[1].messages[-1].content


async def test_a_repair_rule_is_repaired_up_to_the_limit_in_a_prompt_that_doesnt_grow():
    wrong_again = [WRONG_TOTAL | {"total": WRONG_TOTAL[name]} for name in ("net", "tax")]
    engine = ScriptedEngine(WRONG_TOTAL, *wrong_again, WRONG_TOTAL)
    outcome = await run(with_rule("repair", max_repairs=3), TEXT, engine)
    assert (outcome.status, outcome.data, outcome.candidate) == ("needs_review", None, WRONG_TOTAL)
    assert purposes(outcome) == ["first", "repair", "repair", "repair"]
    assert "It doesn't add up." in engine.requests[1].messages[-1].content
    assert engine.requests[3].messages[-1].content.count("It doesn't add up.") == 1


@pytest.mark.parametrize(("on_fail", "status"), [("review", "needs_review"), ("reject", "rejected")])
async def test_a_review_or_reject_rule_ends_it_at_once(on_fail, status):
    badly_added = TEXT.replace("Total 118", "Total 120")
    outcome = await run(with_rule(on_fail), badly_added, ScriptedEngine(WRONG_TOTAL, RIGHT))
    assert (outcome.status, purposes(outcome)) == (status, ["first"])


async def test_a_review_rule_over_an_invented_value_waits_for_its_repair():
    outcome = await run(with_rule("review"), TEXT, ScriptedEngine(RIGHT | {"total": 999}, {"total": 118}))
    assert outcome.data == RIGHT


async def test_a_refusal_goes_straight_to_review():
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(reply("I can't.", Finish.REFUSAL), RIGHT))
    assert (outcome.status, found(outcome), purposes(outcome)) == ("needs_review", [("refused",)], ["first"])


@pytest.mark.parametrize("second", [PromptTooLong("Too long."), "not JSON", CUT_OFF])
async def test_a_repair_that_goes_wrong_leaves_the_first_candidate(second):
    outcome = await run(with_rule("repair"), TEXT, ScriptedEngine(WRONG_TOTAL, second))
    assert (outcome.status, outcome.candidate) == ("needs_review", WRONG_TOTAL)
    assert outcome.findings[0].rule == "adds_up"


async def test_one_deadline_covers_all_attempts(let_pass):
    async def takes_400_seconds(_):
        let_pass(400)
        return await asyncio.sleep(0.01, WRONG_TOTAL)

    engine = ScriptedEngine(takes_400_seconds)
    outcome = await run(with_rule("repair"), TEXT, engine, deadline_seconds=600)
    assert (len(engine.requests), purposes(outcome)) == (2, ["first"])
    assert (outcome.status, outcome.findings[-1].code) == ("needs_review", "deadline_exceeded")


async def test_a_deadline_that_passes_because_the_engine_hangs_is_an_outage(let_pass):
    async def hangs(_):
        engine.outage = AWAY
        let_pass(600)
        await asyncio.Event().wait()

    engine = ScriptedEngine(hangs)
    with pytest.raises(EngineUnavailable):
        await run(SCHEMA, TEXT, engine, deadline_seconds=600)


async def test_a_blank_document_fails_with_no_call():
    engine = ScriptedEngine(RIGHT)
    assert found(await run(SCHEMA, " \n", engine)) == [("unreadable_document",)]
    assert engine.requests == []


ANYTHING = closed(
    v={"const": 1}, id=STRING, note=NULLABLE, total=NUMBER, rows={"type": "array", "items": closed(n=NUMBER)}
) | {"required": ["v", "total"]}
KEYS = st.sampled_from(["v", "id", "note", "total", "rows", "n", "0", "", "a/b"])
SCALARS = st.sampled_from([None, True, 1, 18, 118, 999, "M-88", "made up", ""])
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
RECORDS = st.fixed_dictionaries(
    {"total": st.sampled_from([118, 120, 999, None])},
    optional={
        "id": SCALARS,
        "note": SCALARS,
        "rows": st.lists(st.fixed_dictionaries({"n": SCALARS}), max_size=3),
    },
)
STEPS = st.one_of(
    RECORDS,
    RECORDS,
    st.dictionaries(KEYS, VALUES),
    st.builds(reply, st.text(max_size=20), st.sampled_from(Finish)),
    st.sampled_from([AWAY, EngineFault("500"), RequestRefused("400")]),
)


@settings(derandomize=True, max_examples=400, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(script=st.lists(STEPS, min_size=1, max_size=8), max_repairs=st.integers(0, 3))
def test_whatever_the_engine_replies_calls_stay_in_budget_and_data_fits_the_schema(script, max_repairs):
    rule = {"name": "small", "check": "data.total < 120", "on_fail": "repair"}
    written = {"schema": ANYTHING, "max_repairs": max_repairs, "rules": [rule]}
    engine, most_attempts = ScriptedEngine(*script), 2 + max_repairs
    try:
        outcome = asyncio.run(run(written, TEXT, engine))
    except EngineUnavailable:
        outcome = None
    assert len(engine.requests) <= 4 * most_attempts
    if outcome:
        assert len(outcome.attempts) <= most_attempts
        assert (outcome.data is not None) == (outcome.status == "accepted") == (not outcome.findings)
    if outcome and outcome.data is not None:
        assert build_contract(written).schema.validator.is_valid(outcome.data)
        assert outcome.data["total"] == 118
        assert {outcome.data.get("id"), outcome.data.get("note")} <= {None, "M-88", "18", "118"}
