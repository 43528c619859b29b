"""Every way in which the service reads a file gives the model its pages, under a contract with `images`."""

import asyncio
import io
from dataclasses import replace

import pytest
from PIL import Image

from assay.apart import extracting
from assay.engines.base import EngineStarting
from assay.jsonvalues import dumps
from assay.learning.snapshot import Cutoff
from assay.workflow.learning.backtesting import Backtester
from assay.workflow.releases.replaying import Side
from support.files import pdf, saved
from support.forms import CORRECTED, ORDER, ORDER_PAGE, PRINTED, STAMP, pictures_in, read_order
from support.scripted import ScriptedEngine
from support.service import LATER, assert_problem, serving

STAMPED = pdf(ORDER_PAGE + STAMP)


@pytest.fixture
def engine():
    return ScriptedEngine(read_order, max_pictures=4)


@pytest.fixture
async def client(on_sqlite, engine):
    async with serving(on_sqlite, engine) as client:
        await client.service.contracts.add("default", "order", 1, ORDER)
        yield client


async def submit(client, content, **options):
    return await client.post(
        "/v1/extractions", data={"contract": "order"}, files={"file": content}, **options
    )


async def accepted_by_a_reviewer(client):
    id_ = (await submit(client, STAMPED)).json()["id"]
    decided = await client.post(
        f"/v1/extractions/{id_}/review", json={"decision": "accept", "data": CORRECTED}
    )
    assert (decided.status_code, decided.json().get("data")) == (200, CORRECTED), decided.text
    return id_


async def test_a_run_and_a_rerun_see_the_pages(client, engine):
    plain, stamped = [(await submit(client, each)).json() for each in (pdf(ORDER_PAGE), STAMPED)]
    again = (await client.post(f"/v1/extractions/{stamped['id']}/reruns", json={})).json()

    assert (plain["data"], stamped["candidate"], again["candidate"]) == (PRINTED, CORRECTED, CORRECTED)
    assert "page 1" in stamped["findings"][0]["message"]
    assert [(each.width, each.height) for each in pictures_in(engine.requests[0])] == [(1152, 1536)]


async def test_a_process_apart_has_its_pages_drawn_by_the_service(client, monkeypatch):
    monkeypatch.setattr(extracting, "LONG_CHARACTERS", 1)

    assert (await submit(client, STAMPED)).json()["candidate"] == CORRECTED


async def test_a_photo_in_which_no_text_is_found_is_read_and_can_be_reviewed(client):
    photo = saved(Image.new("RGB", (600, 800), "red"), "JPEG")
    extraction = (await submit(client, photo)).json()
    url = f"/v1/extractions/{extraction['id']}"

    assert (extraction["status"], extraction["candidate"]) == ("needs_review", CORRECTED)
    assert Image.open(io.BytesIO((await client.get(f"{url}/pages/1")).content)).size == (600, 800)
    decided = await client.post(f"{url}/review", json={"decision": "accept", "data": CORRECTED})
    assert decided.json()["status"] == "accepted"
    assert (await submit(client, photo)).json()["candidate"] == CORRECTED


async def test_a_replay_and_a_backtest_see_the_pages(client, engine):
    service, id_ = client.service, await accepted_by_a_reviewer(client)
    contract = await service.contracts.find("default", "order")
    engine.requests.clear()

    await service.promotions.replayer.replay(
        "default", Side(contract, engine), Side(contract, engine), 10, {}
    )
    backtester = Backtester(
        database=service.database,
        contracts=service.contracts,
        tasks=service.tasks,
        pool=service.pool,
        engine=engine,
        deadline_seconds=60,
        tenant="default",
        contract=contract,
        on_extracted=lambda: None,
    )
    outcome = await backtester.extract(await backtester.label(id_), Cutoff(last_serial=0, last_id=id_))

    assert outcome.record == CORRECTED
    assert [len(pictures_in(each)) for each in engine.requests] == [1, 1, 1]


async def test_a_verification_holds_what_the_text_doesnt_state(client):
    form = {"contract": "order", "reply": dumps(CORRECTED)}
    verification = (await client.post("/v1/verifications", data=form, files={"file": pdf(STAMP)})).json()

    assert [each["code"] for each in verification["findings"]] == ["not_in_document"] * 2


async def test_an_engine_without_vision_refuses_at_submission(client, engine):
    engine.info = replace(engine.info, max_pictures=0)

    assert_problem(await submit(client, STAMPED), 422, "images: true", "ASSAY_VISION=true")


async def test_an_engine_that_was_still_loading_refuses_in_the_outcome(client, engine):
    engine.info, engine.outage = replace(engine.info, max_pictures=0), EngineStarting("It is loading.")
    id_ = (await submit(client, STAMPED, headers=LATER)).json()["id"]
    engine.outage = None

    service = client.service
    extraction = await asyncio.wait_for(
        service.wait("default", await service.records.get("default", id_)), 30
    )
    assert (extraction.status, [each.code for each in extraction.findings]) == (
        "failed",
        ["unusable_contract"],
    )
    assert engine.requests == []
