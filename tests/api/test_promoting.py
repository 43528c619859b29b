import asyncio

import pytest

from assay.engines.base import EngineUnavailable
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.releases.promotions import NewPromotion
from support.processes import eventually
from support.records import STRING, closed
from support.scripted import ScriptedEngine
from support.service import LATER, assert_problem, bearer, everything_stored, serving, working
from support.versions import FIRST, SECOND, WORSE, read, review, store

URL = "/v1/contracts/bill/promotions"


class Reader(ScriptedEngine):
    """Holds every call once it has answered `allowance` of them."""

    def __init__(self):
        super().__init__(self._step)
        self.allowance = None
        self.released = asyncio.Event()

    async def _step(self, request):
        if self.is_holding:
            await self.released.wait()
        return read(request)

    @property
    def is_holding(self):
        return self.allowance is not None and len(self.requests) > self.allowance


@pytest.fixture
async def client(on_sqlite):
    engine = Reader()
    async with serving(on_sqlite, engine, lease_seconds=1) as client:
        client.engine = engine
        await store(client.service, FIRST, SECOND, WORSE)
        yield client


async def promote(client, **body):
    response = await client.post(URL, json=body)
    assert response.status_code == 200, response.text
    return response.json()


async def live(client, name="bill"):
    listed = (await client.get("/v1/contracts")).json()["items"]
    return next(each["live_version"] for each in listed if each["name"] == name)


async def held_promotion(client):
    await review(client.service, range(6))
    client.engine.allowance = len(client.engine.requests)
    response = await client.post(URL, json={"version": 2}, headers=LATER)
    assert (response.status_code, response.json()["status"]) == (202, "replaying")
    await eventually(lambda: client.engine.is_holding)
    return response


async def test_a_version_that_does_no_worse_goes_live_and_ends_its_canary(client):
    await review(client.service, range(6))
    await client.patch("/v1/contracts/bill/policy", json={"canary": {"version": 2, "share": 0.1}})
    promotion = await promote(client, version=2)
    assert (promotion["status"], promotion["replayed"], await live(client)) == ("promoted", 6, 2)
    assert list(promotion["replay"]["judgement"]["fields"]) == ["/kind", "/total", "/vendor"]
    assert (await client.get("/v1/contracts/bill/policy")).json()["canary"] is None
    assert len((await client.get("/v1/extractions")).json()["items"]) == 6
    assert_problem(await client.post(URL, json={"version": 2}), 409, "live already")


async def test_a_worse_version_is_refused_unless_forced_with_a_reason(client):
    await review(client.service, range(8))
    refused = await promote(client, version=3)
    assert (refused["status"], await live(client)) == ("refused", 1)
    assert "does worse than bill@1, beyond chance, in: whole records, /total." in refused["detail"]
    assert_problem(await client.post(URL, json={"version": 3, "force": True, "reason": " "}), 422, "`reason`")
    await promote(client, version=3, force=True, reason="Finance wants limits.")
    assert await live(client) == 3
    assert [(each["status"], each["reason"]) for each in (await client.get(URL)).json()["items"]] == [
        ("forced", "Finance wants limits."),
        ("refused", None),
    ]


async def test_too_few_reviewed_documents_prove_nothing_however_often_they_were_sent(client):
    assert "0 reviewed records" in (await promote(client, version=2))["detail"]
    await review(client.service, [1, 2, 3] * 3)
    promotion = await promote(client, version=2)
    assert (promotion["status"], promotion["replay"]["judgement"]["verdict"]) == ("refused", "too_few")
    assert (promotion["replayed"], await live(client)) == (3, 1)


async def test_records_that_lack_a_new_input_are_left_out_and_the_latest_are_replayed(client):
    await review(client.service, range(7))
    await client.put("/v1/contracts/bill/versions/4", json=FIRST | {"inputs": closed(order=STRING)})
    assert (await promote(client, version=4))["replay"]["left_out"] == 7
    client.engine.requests.clear()
    assert (await promote(client, version=2, max_records=6))["replayed"] == 6
    assert not any("Total 9000" in each.messages[-1].content for each in client.engine.requests)


async def test_rolling_back_retraces_the_promotions_and_never_goes_forwards(client):
    client.engine.outage = EngineUnavailable("Rolling back needs no model.")
    for version in (2, 3):
        await promote(client, version=version, force=True, reason="Test.")
    assert [(await promote(client, roll_back=True))["version"] for _ in range(2)] == [2, 1]
    assert_problem(await client.post(URL, json={"roll_back": True}), 422, "No version was live before")
    assert_problem(await client.post(URL, json={"roll_back": True, "version": 3}), 422, "Version 3 was not")
    assert await live(client) == 1


async def test_a_bundled_version_can_be_pinned_and_is_forgotten_once_the_name_is_ones_own(client):
    url = "/v1/contracts/ticket-triage"
    await client.post(f"{url}/promotions", json={"version": 1, "force": True, "reason": "Old consumers."})
    assert await live(client, "ticket-triage") == 1
    for version in (1, 2):
        await client.put(f"{url}/versions/{version}", json=FIRST)
    assert_problem(await client.post(f"{url}/promotions", json={"roll_back": True}), 422)


async def test_a_long_replay_answers_202_and_goes_on_without_its_caller(client):
    first = await held_promotion(client)
    again = await client.post(URL, json={"version": 2}, headers={"Prefer": "wait=0"})
    assert (again.status_code, again.json()["id"]) == (202, first.json()["id"])
    assert_problem(await client.post(URL, json={"version": 3}), 409, "is being replayed")
    client.engine.released.set()
    promotions = client.service.promotions
    await promotions.wait("default", await promotions.get("default", "bill", first.json()["id"]), 20)
    assert (await client.get(first.headers["location"])).json()["status"] == "promoted"
    stranger = await bearer(client, "other", "admin")
    assert_problem(await client.get(first.headers["location"], headers=stranger), 404)


@pytest.mark.parametrize("overruled", [False, True])
async def test_a_replay_that_was_cancelled_or_overruled_promotes_nothing(client, overruled):
    location = (await held_promotion(client)).headers["location"]
    if overruled:
        await promote(client, version=3, force=True, reason="Now.")
    else:
        (await client.post(f"{location}/cancel")).raise_for_status()
    client.engine.released.set()
    # Replays take turns, so the earlier one has stopped by the time that this one is decided.
    await promote(client, version=2, max_records=1)
    assert (await client.get(location)).json()["status"] == "cancelled"
    assert await live(client) == (3 if overruled else 1)
    assert_problem(await client.post(f"{location}/cancel"), 409, "roll back")


async def test_another_process_goes_on_from_where_a_replay_stopped(on_each_database):
    first, second = Reader(), Reader()
    async with working(on_each_database, first, lease_seconds=1) as service:
        await store(service, FIRST, SECOND)
        erased, *_ = ids = await review(service, range(8))
        first.allowance = len(first.requests) + 8
        promotion = await service.promotions.ask(LOCAL_CALLER, "bill", NewPromotion(version=2))
        while (promotion := await service.promotions.wait("default", promotion, 0.1)).replayed < 3:
            pass
        for id_ in (erased, ids[-1]):
            await service.records.erase("default", id_)
    async with working(on_each_database, second, lease_seconds=1) as service:
        promotion = await service.promotions.wait("default", promotion, 20)
        assert (promotion.status, promotion.replayed) == ("promoted", 6)
        assert len(second.requests) <= 2 * 4
        for id_ in ids[1:-1]:
            await service.records.erase("default", id_)
        assert not [word for word in (*ids, "Zanzibar") if word in await everything_stored(service)]


async def test_a_replay_waits_out_an_outage_and_does_not_score_it(client):
    await review(client.service, range(6))
    outage = [EngineUnavailable("Away.")] * 10
    client.engine.script = (lambda request: outage.pop() if outage else read(request),)
    promotion = await promote(client, version=2)
    assert (promotion["status"], promotion["replay"]["judgement"]["records"]["old_wrong"]) == ("promoted", 0)
