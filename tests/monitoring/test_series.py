"""What `/metrics` shows after known work."""

import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import event
from tenacity import wait_none

from assay.engines.base import (
    EngineMisconfigured,
    EngineStarting,
    EngineUnavailable,
    Finish,
    Message,
    PromptTooLong,
    Request,
    RequestRefused,
)
from assay.readers import session
from assay.store.backlogs import backlogs
from assay.store.database import DatabaseUnavailable
from assay.telemetry import MAX_CONTRACT_LABELS, Metrics
from assay.workflow.metrics import gauges
from assay.workflow.metrics.calls import Calls
from support.monitoring import Scrape, scrape
from support.processes import eventually
from support.scripted import ScriptedEngine, reply
from support.service import (
    BILL,
    POSTED,
    RIGHT,
    TEXT,
    TOO_LARGE,
    Gate,
    assert_problem,
    bearer,
    bill,
    serving,
    working,
)

AWAY = EngineUnavailable("It is away.")
INVENTED = RIGHT | {"vendor": "Quito Imports"}


@pytest.fixture(autouse=True)
def fresh_counts(monkeypatch):
    """Each scrape waits for a count of its own, however busy the machine is."""
    monkeypatch.setattr(gauges, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(gauges, "QUICK_SECONDS", 60)


def with_fields(**more):
    schema = BILL["schema"]
    return BILL | {"schema": schema | {"properties": schema["properties"] | more}}


async def store(client, contract=BILL, headers=None):
    (await client.put("/v1/contracts/bill/versions/1", json=contract, headers=headers)).raise_for_status()


async def extract(client, headers=None, **changes):
    posted = {"contract": "bill", "text": TEXT} | changes
    return (await client.post("/v1/extractions", json=posted, headers=headers)).raise_for_status().json()


async def after(settings, *script, documents=1, contract=BILL):
    async with serving(settings, ScriptedEngine(*script)) as client:
        await store(client, contract)
        for _ in range(documents):
            await extract(client)
        return await scrape(client.service)


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(session, "BACKOFF", wait_none())


async def test_a_layer_is_counted_only_for_first_attempts_that_passed_the_layers_before_it(on_sqlite):
    seen = await after(on_sqlite, RIGHT, TOO_LARGE, INVENTED, RIGHT | {"total": None}, "{", documents=5)
    assert seen("extractions_total", "contract", "status") == {"bill@1 accepted": 1, "bill@1 needs_review": 4}
    passed = {"parse": 4, "schema": 3, "evidence": 2, "rules": 1}
    assert seen("layer_checks_total", "layer", result="passed") == passed
    assert seen("layer_checks_total", "layer", result="failed") == dict.fromkeys(passed, 1)
    codes = ("rule_failed", "not_in_document", "missing_value", "overlooked", "malformed_json")
    assert seen("findings_total", "code") == dict.fromkeys(codes, 1)
    assert seen("rule_failures_total", "rule") == {"small": 1}
    assert seen("unparsed_replies_total", "code") == {"malformed_json": 1}
    assert seen("tokens_total", kind="prompt") == 500


async def test_a_truncation_and_a_repair_are_counted_though_the_outcome_shows_neither(on_sqlite):
    script = (reply('{"vendor', Finish.LENGTH), RIGHT, "{", RIGHT)
    seen = await after(on_sqlite, *script, documents=2, contract=BILL | {"max_repairs": 1})
    assert seen("extractions_total", "status") == {"accepted": 2}
    assert seen("attempts_total", "purpose") == {"first": 2, "larger_budget": 1, "repair": 1}
    assert seen("unparsed_replies_total", "code") == {"truncated": 1, "malformed_json": 1}
    assert seen("repaired_total", "status") == {"accepted": 1}
    assert seen("findings_total") == 0


async def test_retries_are_counted_even_when_none_of_them_gives_a_reply(on_sqlite):
    seen = await after(on_sqlite, *[AWAY] * (1 + session.MAX_RETRIES), AWAY, RIGHT)
    assert seen("retries_total") == session.MAX_RETRIES + 1
    assert seen("requeues_total", "reason") == {"engine": 1}
    assert seen("extractions_total") == seen("attempts_total") == 1


@pytest.mark.parametrize(
    ("error", "reason"), [(RequestRefused("No."), "schema"), (PromptTooLong("No."), "prompt_too_long")]
)
async def test_a_refused_schema_is_told_from_a_long_prompt(on_sqlite, error, reason):
    seen = await after(on_sqlite, error)
    assert seen("refusals_total", "reason") == {reason: 1}
    assert list(seen("last_refusal_timestamp_seconds", "reason")) == [reason]


async def test_the_stages_add_up_to_the_running_time_and_a_slow_model_shows_as_the_models(on_sqlite):
    seen = await after(on_sqlite, lambda _: asyncio.sleep(0.2, RIGHT))
    stages = seen("stage_duration_seconds_sum", "stage")
    assert stages["model"] >= 0.19
    assert stages["model"] + stages["checks"] + stages["store"] == pytest.approx(
        seen("extraction_duration_seconds_sum")
    )
    assert seen("stage_duration_seconds_count", stage="queue") == 1


async def test_calls_side_by_side_count_their_time_once():
    calls, engine = Calls(), ScriptedEngine(lambda _: asyncio.sleep(0.05, RIGHT))
    model = session.ModelSession(
        engine=engine,
        info=await engine.ready(),
        deadline_seconds=60,
        on_event=calls.hear,
        on_text=None,
        turn=None,
    )
    request = Request(messages=(), grammar="", max_tokens=1)
    started = asyncio.get_running_loop().time()
    await asyncio.gather(*(model.call(replace(request, messages=(Message("user", n),))) for n in "abc"))
    assert 0.04 < calls.seconds <= asyncio.get_running_loop().time() - started


async def test_only_members_of_small_enums_become_labels(on_sqlite):
    contract = with_fields(
        kind={"enum": ["goods", "services"]},
        paid={"type": "boolean"},
        region={"enum": [f"region {n}" for n in range(17)]},
    )
    records = [RIGHT | {"kind": kind, "paid": True, "region": "region 3"} for kind in ("goods", "Zanzibar")]
    seen = await after(on_sqlite, *records, documents=2, contract=contract)
    assert seen("enum_values_total", "path", "value") == {"/kind goods": 1, "/paid true": 2}
    assert seen("enum_values_total", value="services") == 0
    assert "Zanzibar" not in seen.text
    assert "region" not in seen.text


async def test_inline_contracts_share_their_series_and_add_no_label_of_their_own(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(TOO_LARGE)) as client:
        for name in ("one", "two"):
            await extract(client, contract=with_fields(**{name: {"enum": ["left", "right"]}}))
        seen = await scrape(client.service, "default")
    assert seen("extractions_total", "contract") == {"inline": 2}
    assert not any(word in seen.text for word in ('"left"', '"small"'))


def test_making_contracts_does_not_make_series_without_end():
    metrics = Metrics()
    labels = {metrics.labels("t", f"bill@{n}") for n in range(2 * MAX_CONTRACT_LABELS)}
    assert len(labels) == MAX_CONTRACT_LABELS + 1
    assert metrics.labels("t", "bill@0") == ("t", "bill@0")


async def test_a_review_that_changes_the_record_counts_as_a_correction(on_sqlite):
    same, other = ({"vendor": RIGHT["vendor"], "total": total} for total in (9999, 7400.1))
    async with serving(on_sqlite, ScriptedEngine(TOO_LARGE)) as client:
        await store(client)
        for review in (
            {"decision": "accept", "note": "It is right."},
            {"decision": "accept", "note": "It is right.", "data": same},
            {"decision": "accept", "data": other},
            {"decision": "reject"},
        ):
            id_ = (await extract(client))["id"]
            (await client.post(f"/v1/extractions/{id_}/review", json=review)).raise_for_status()
        seen = await scrape(client.service)
    assert seen("reviews_total", "decision") == {"accept": 2, "correct": 1, "reject": 1}
    assert seen("review_backlog") == seen("review_age_seconds") == 0


async def test_a_grammar_is_looked_up_for_each_document_and_compiled_once(on_sqlite):
    contract = with_fields(only_in_this_test={"type": "string"})
    async with serving(on_sqlite, ScriptedEngine(RIGHT)) as client:
        await store(client, contract)
        await extract(client)
        before = await scrape(client.service)
        await extract(client)
        later = await scrape(client.service)
    assert later("grammar_lookups_total") > before("grammar_lookups_total")
    assert later("grammar_compile_seconds_count") == before("grammar_compile_seconds_count") > 0


async def test_only_the_operator_sees_every_tenant_and_the_series_that_have_none(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(RIGHT), metrics_token="operator") as client:
        keys = {tenant: await bearer(client, tenant, "admin") for tenant in ("acme", "other")}
        for key in keys.values():
            await client.post("/v1/extractions", json=POSTED, headers=key)
        operator = {"Authorization": "Bearer operator"}
        own, everything = [
            Scrape((await client.get("/metrics", headers=key)).text) for key in (keys["acme"], operator)
        ]
        assert_problem(await client.get("/v1/extractions", headers=operator), 401)
    assert {each.labels.get("tenant") for each in own.samples} == {"acme"}
    assert everything("extractions_total", "tenant") == {"acme": 1, "other": 1}
    assert everything("database_up") == 1


async def test_replicas_counters_add_up_and_each_reports_the_whole_backlog(on_each_database):
    engines = ScriptedEngine(TOO_LARGE), ScriptedEngine(TOO_LARGE)
    async with working(on_each_database, engines[0]) as one, working(on_each_database, engines[1]) as two:
        for service, tenant in [(one, "a"), (two, "a"), (one, "b")] * 4:
            await service.wait(tenant, await service.submit(tenant, bill()))
        await asyncio.gather(one.drain(), two.drain())
        await one.submit("a", bill())
        seen = [await scrape(service) for service in (one, two)]
    assert sum(each("extractions_total") for each in seen) == 12
    for each in seen:
        assert each("review_backlog", "tenant") == {"a": 8, "b": 4}
        assert each("queue_depth", "tenant", "status") == {"a queued": 1}
        assert each("review_age_seconds", tenant="a") > each("queue_age_seconds", tenant="a") >= 0


async def test_counting_the_backlogs_reads_no_finished_extraction(on_sqlite):
    def plans(connection):
        ran = []
        event.listen(connection, "before_cursor_execute", lambda *call: ran.append(call[2:4]))
        backlogs(connection)
        explain = connection.exec_driver_sql
        return [
            row.detail for sql, values in list(ran) for row in explain(f"EXPLAIN QUERY PLAN {sql}", values)
        ]

    async with working(on_sqlite, ScriptedEngine(RIGHT)) as service:
        await service.submit("a", bill())
        steps = await service.database.read(plans)
    scans = [step for step in steps if step.startswith("SCAN")]
    assert scans == ["SCAN bundles USING INDEX bundles_waiting"]  # That index holds only those that wait.
    assert any("(tenant=? AND status=?)" in step for step in steps)


async def test_an_outcome_that_was_not_stored_is_not_counted(on_sqlite):
    gate = Gate()
    async with serving(on_sqlite, ScriptedEngine(gate, RIGHT), concurrency=1) as client:
        await store(client)
        erased = await extract(client, {"Prefer": "respond-async"})
        await eventually(lambda: gate.held)
        assert (await scrape(client.service))("queue_depth", "status") == {"running": 1}
        (await client.delete(f"/v1/extractions/{erased['id']}")).raise_for_status()
        gate.opened.set()
        await extract(client)
        seen = await scrape(client.service)
    assert seen("extractions_total") == seen("layer_checks_total", layer="parse") == 1


@pytest.mark.parametrize(
    ("outage", "state"),
    [
        (None, "ready"),
        (EngineStarting("It is loading."), "starting"),
        (AWAY, "away"),
        (EngineMisconfigured("It ignores grammars."), "misconfigured"),
    ],
)
async def test_the_engines_state_is_the_one_that_the_workers_last_met(on_sqlite, outage, state):
    engine = ScriptedEngine(RIGHT)
    engine.outage = outage
    async with working(on_sqlite, engine) as service:
        assert (await scrape(service))("engine_state", "state") == {state: 1}


@pytest.mark.parametrize("hangs", [False, True])
async def test_without_the_database_the_counters_stay_and_the_backlogs_are_unknown(
    on_sqlite, monkeypatch, hangs
):
    async def read(*_):
        await asyncio.sleep(3600 * hangs)
        raise DatabaseUnavailable("It is away.")

    async with working(on_sqlite, ScriptedEngine(TOO_LARGE)) as service:
        await service.wait("a", await service.submit("a", bill()))
        assert (await scrape(service))("review_backlog") == 1
        monkeypatch.setattr(service.database, "read", read)
        if hangs:
            monkeypatch.setattr(gauges, "PATIENCE_SECONDS", 0.05)
            monkeypatch.setattr(gauges, "STALE_SECONDS", 0.01)
        seen = await scrape(service)
    assert (seen("database_up"), seen("extractions_total")) == (0, 1)
    assert "assay_review_backlog" not in seen.text
