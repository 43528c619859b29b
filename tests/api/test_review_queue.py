import asyncio

import pytest
from typer.testing import CliRunner

from assay.cli.main import app
from assay.evaluation.cases import read_cases
from assay.jsonvalues import dumps, loads
from assay.store.reach import Reach
from assay.store.tables import extractions, skips
from assay.workflow.contracts.policies import Policy
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, assert_problem, bearer, everything_stored, serving

INVENTED = RIGHT | {"vendor": "Nobody"}


@pytest.fixture
async def client(on_each_database):
    async with serving(on_each_database, ScriptedEngine(TOO_LARGE)) as client:
        for name in ("bill", "other"):
            await client.put(f"/v1/contracts/{name}/versions/1", json=BILL)
        yield client


async def add(client, reply=TOO_LARGE, contract="bill"):
    client.service.engine.script = [reply]
    return (await client.post("/v1/extractions", json={"contract": contract, "text": TEXT})).json()["id"]


async def post(client, id_, action, headers=None, **body):
    return await client.post(f"/v1/extractions/{id_}/{action}", content=dumps(body), headers=headers)


async def claim(client, headers=None, **filters):
    response = await client.post("/v1/reviews/claim", params=filters, headers=headers)
    return None if response.status_code == 204 else response.json()["id"]


async def listed(client, **filters):
    return [each["id"] for each in (await client.get("/v1/reviews", params=filters)).json()["items"]]


async def two_reviewers(client):
    return [await bearer(client, "default", "review") for _ in range(2)]


async def set_all(client, table, **values):
    await client.service.database.write(lambda connection: connection.execute(table.update().values(values)))


async def test_the_queue_is_listed_counted_and_claimed_by_contract_and_reason(client):
    large, invented = await add(client), await add(client, INVENTED)
    both = await add(client, TOO_LARGE | {"vendor": "Nobody"}, "other")
    await add(client, RIGHT)

    assert await listed(client) == [large, invented, both]
    assert await listed(client, contract="bill@1") == [large, invented]
    assert await listed(client, reason="rule_failed:small") == await listed(client, reason="rule_failed")
    assert await listed(client, reason="rule_failed") == [large, both]
    assert await listed(client, reason="rule_failed", contract="bill@2") == []
    first = (await client.get("/v1/reviews?reason=not_in_document&limit=1")).json()
    assert await listed(client, reason="not_in_document", cursor=first["next_cursor"]) == [both]
    counts = await client.service.reviewing.queue.counts(Reach("default"), "other", "not_in_document")
    assert counts.by_contract == {"bill": 1, "other": 1}
    assert counts.by_reason == {"not_in_document": 1, "rule_failed": 1, "rule_failed:small": 1}

    assert await claim(client, contract="other", reason="not_in_document") == both
    assert [await claim(client, reason="rule_failed") for _ in range(2)] == [large, None]
    assert_problem(await client.post("/v1/reviews/claim", json={"contract": "other"}), 422, "query string")
    await post(client, large, "review", decision="reject")
    assert await listed(client, reason="rule_failed") == [both]


@pytest.mark.parametrize("filters", [{}, {"reason": "rule_failed"}])
async def test_racing_claims_never_get_the_same_extraction(client, filters):
    ids = [await add(client) for _ in range(6)]
    keys = await two_reviewers(client)
    claimed = await asyncio.gather(*(claim(client, key, **filters) for key in keys * 5))
    assert sorted(filter(None, claimed)) == ids


async def test_a_claim_keeps_others_out_until_its_lease_ends(client):
    id_ = await add(client)
    asha, ben = await two_reviewers(client)
    held = (await client.post("/v1/reviews/claim?seconds=60", headers=asha)).json()["claim"]

    assert (await client.get("/v1/reviews", headers=ben)).json()["items"][0]["claim"] == held
    await post(client, id_, "skip", ben)
    assert_problem(await post(client, id_, "claim", ben), 409, held["reviewer"])
    assert_problem(await post(client, id_, "review", ben, decision="reject"), 409, held["reviewer"])
    assert (await post(client, id_, "claim", asha)).json()["claim"]["ends_at"] > held["ends_at"]

    await set_all(client, extractions, claim_ends_at=1.0)
    assert (await client.get("/v1/reviews", headers=ben)).json()["items"][0]["claim"] is None
    assert (await post(client, id_, "claim", ben)).status_code == 200
    assert_problem(await post(client, id_, "review", asha, decision="reject"), 409, "claimed")
    assert (await post(client, id_, "review", ben, decision="reject")).status_code == 200
    assert_problem(await post(client, id_, "claim", ben), 409, "rejected")


async def test_what_one_reviewer_skips_goes_to_the_others_and_comes_back_later(client):
    first, second = await add(client), await add(client)
    asha, ben = await two_reviewers(client)
    await post(client, await claim(client, asha), "skip", asha)
    assert [await claim(client, asha), await claim(client, asha)] == [second, None]
    assert await claim(client, ben) == first
    await post(client, first, "skip", ben)
    assert await claim(client, asha) is None

    await set_all(client, skips, until=1.0)
    assert await claim(client, asha) == first
    for id_ in (first, second):  # The second is a copy of the first, and so names it.
        await client.service.records.erase("default", id_)
    assert first not in await everything_stored(client.service)


async def test_a_reported_record_is_withdrawn_until_it_is_corrected_and_each_step_is_kept(client):
    id_ = await add(client, RIGHT | {"vendor": "zanzibar traders"})
    assert_problem(await post(client, id_, "report", note=" "), 422, "note")

    reported = (await post(client, id_, "report", note="Wrong case.", paths=["/vendor"])).json()
    assert (reported["status"], reported["data"], reported["decided_at"]) == ("needs_review", None, None)
    assert reported["findings"] == [
        {"code": "reported", "rule": None, "paths": ["/vendor"], "message": "Wrong case."}
    ]
    assert_problem(await post(client, id_, "report", note="Again."), 409, "needs_review")
    assert await claim(client, reason="reported") == id_

    corrected = loads((await post(client, id_, "review", decision="accept", data=RIGHT)).text)
    assert (corrected["data"], corrected["findings"]) == (RIGHT, [])
    history = (await client.get(f"/v1/extractions/{id_}/reviews")).json()["items"]
    assert [(each["decision"], each["previous"]["candidate"]["vendor"]) for each in history] == [
        ("report", "zanzibar traders"),
        ("accept", "zanzibar traders"),
    ]

    await client.service.contracts.change_policy("default", "bill", Policy(retention_days=0))
    await client.service.retention.sweep()
    assert "Wrong case" not in await everything_stored(client.service)
    assert_problem(await post(client, id_, "report", note="Late."), 410, "retention")
    assert (await client.get("/v1/contracts/bill/labels")).text == ""


async def test_reviewed_records_export_as_cases_that_eval_reads(client, database_url, tmp_path):
    corrected, rejected, _waiting = [await add(client) for _ in range(3)]
    await add(client, RIGHT)
    await post(client, corrected, "review", decision="accept", data=RIGHT)
    await post(client, rejected, "review", decision="reject")

    exported = (await client.get("/v1/contracts/bill/labels")).text
    (tmp_path / "cases.jsonl").write_text(exported)
    cases = read_cases(tmp_path / "cases.jsonl", await client.service.contracts.find("default", "bill"))
    assert [(each.id, each.source, dumps(each.labels.expected), each.expected_status) for each in cases] == [
        (corrected, TEXT, dumps(RIGHT), None),
        (rejected, TEXT, "{}", "needs_review"),
    ]
    env = {"ASSAY_DATABASE_URL": database_url}
    run = await asyncio.to_thread(CliRunner().invoke, app, ["labels", "export", "bill"], env=env)
    assert run.stdout == exported


async def test_an_export_migrates_older_records_and_leaves_out_those_that_it_cannot(client, database_url):
    await post(client, await add(client), "review", decision="accept", data=RIGHT)
    schema = BILL["schema"] | {"properties": BILL["schema"]["properties"] | {"paid": {"type": "boolean"}}}
    migrate = {"from": 1, "set": {"/paid": "false"}}
    await client.put("/v1/contracts/bill/versions/2", json={"schema": schema, "migrate": migrate})
    await client.put("/v1/contracts/bill/versions/3", json={"schema": schema | {"minProperties": 4}})

    case = loads((await client.get("/v1/contracts/bill/labels?version=2")).text)
    assert (case["expected"], case["unlabelled"]) == (RIGHT | {"paid": False}, ["/paid"])
    empty = await client.get("/v1/contracts/bill/labels?version=3")
    assert (empty.text, empty.headers["assay-cases"], empty.headers["assay-left-out"]) == (
        "",
        "0",
        "misfit=1",
    )
    env = {"ASSAY_DATABASE_URL": database_url}
    run = await asyncio.to_thread(CliRunner().invoke, app, ["labels", "export", "bill@3"], env=env)
    assert "Left out: 1 of version 1. The migration fails" in run.stderr
    assert "Export bill@1 for them." in run.stderr

    schema = BILL["schema"] | {"properties": BILL["schema"]["properties"] | {"due": {"type": "string"}}}
    await client.put("/v1/contracts/bill/versions/4", json={"schema": schema | {"required": ["due"]}})
    partial = await client.get("/v1/contracts/bill/labels?version=4")
    assert (partial.headers["assay-partial-cases"], "assay-left-out" in partial.headers) == ("1", False)
    assert (loads(partial.text)["expected"], loads(partial.text)["partial"]) == (RIGHT, True)
    imported = (await client.post("/v1/contracts/bill/labels?version=4", content=partial.text)).json()
    assert (imported["imported"], imported["already_there"], imported["partial"]) == (0, 0, 1)
