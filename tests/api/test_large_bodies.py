"""What a large body may cost the service."""

import asyncio

import httpx
import pytest

from assay.api import bodies
from assay.api.bodies import MAX_STRUCTURE_BYTES
from assay.engines.base import EngineUnavailable
from assay.sharing.quota import SMALL_DOCUMENT_BYTES, Quota
from assay.web.app import create_site
from assay.workflow import views
from support.processes import eventually
from support.scripted import ScriptedEngine
from support.service import BILL, LATER, POSTED, RIGHT, TEXT, assert_problem, bearer, serving

LISTS = "[]," * (MAX_STRUCTURE_BYTES // 3)
LARGE = b"word " * (SMALL_DOCUMENT_BYTES // 5 + 1)
RAW = "/v1/extractions?contract=gst-invoice"


@pytest.fixture
async def client(on_sqlite):
    """Its engine is away, so whatever is submitted stays queued."""
    engine = ScriptedEngine(RIGHT)
    engine.outage = EngineUnavailable("Away.")
    async with serving(on_sqlite, engine) as client:
        client.service.uploads = Quota(total=2 * len(LARGE), per_tenant=len(LARGE))
        yield client


@pytest.mark.parametrize("body", ['{"inputs": {"a": [%s 1]}}', '{"text": [%s 1]}', "[%s 1]"], ids=range(3))
async def test_millions_of_values_are_refused_before_any_is_built(client, body):
    response = await client.post("/v1/extractions", content=body % LISTS)
    assert_problem(response, 413, "besides `text` and `reply`")


async def test_a_text_may_be_far_longer_and_so_may_a_document_that_is_json(client):
    assert (
        await client.post("/v1/extractions", json=POSTED | {"text": LISTS * 2}, headers=LATER)
    ).status_code == 202
    as_json = LATER | {"Content-Type": "application/json"}
    assert (await client.post(RAW, content=f"[{LISTS} 1]", headers=as_json)).status_code == 202
    assert_problem(
        await client.post("/v1/extractions", content=f'{{"text": "{LISTS * 2}'), 400, "not valid JSON"
    )


async def test_large_uploads_take_turns_within_a_tenant_and_hold_up_nothing_else(client):
    loud, quiet = [await bearer(client, tenant, "submit") | LATER for tenant in ("loud", "quiet")]
    resumed, past_the_first_part = asyncio.Event(), []

    async def stalling():
        yield LARGE
        past_the_first_part.append(True)
        await resumed.wait()

    stalled = [asyncio.create_task(client.post(RAW, content=stalling(), headers=loud)) for _ in range(3)]
    await eventually(lambda: past_the_first_part)
    assert (await client.post(RAW, content=LARGE, headers=quiet)).status_code == 202
    assert (
        await client.post("/v1/extractions", json={"contract": BILL, "text": TEXT}, headers=loud)
    ).status_code == 202
    assert len(past_the_first_part) == 1
    resumed.set()
    assert [each.status_code for each in await asyncio.gather(*stalled)] == [202] * 3


async def test_a_caller_who_waits_for_the_outcome_holds_no_room(client):
    waiting = [asyncio.create_task(client.post(RAW, content=LARGE)) for _ in range(3)]
    async with asyncio.timeout(50):
        while len((await client.get("/v1/extractions")).json()["items"]) < 3:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    assert not any(each.done() for each in waiting)
    await client.service.drain()
    assert [each.status_code for each in await asyncio.gather(*waiting)] == [202] * 3


async def test_a_sender_that_falls_silent_loses_its_room(client, monkeypatch):
    async def silent():
        yield LARGE
        await asyncio.Event().wait()

    monkeypatch.setattr(bodies, "_SILENT_SECONDS", 0.1)
    assert_problem(await client.post(RAW, content=silent()), 408, "Send it again")
    assert (await client.post(RAW, content=LARGE, headers=LATER)).status_code == 202


async def test_a_stranger_cannot_post_a_large_form(client):
    transport = httpx.ASGITransport(create_site(client.service))
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as browser:
        assert (await browser.post("/sign-in", content=b"key=" + b"%41" * 100_000)).status_code == 413


async def test_a_large_document_is_read_back_in_turns_and_a_small_one_at_once(client):
    large, small = [
        (await client.post(RAW, content=each, headers=LATER)).json()["id"] for each in (LARGE, TEXT)
    ]
    client.service.documents._shown = Quota(total=len(LARGE), per_tenant=len(LARGE), trifle=len(TEXT))
    async with await client.service.documents.room_to_show(large):
        waiting = asyncio.create_task(client.get(f"/v1/extractions/{large}/file"))
        for _ in range(5):
            assert (await client.get(f"/v1/extractions/{small}/file")).text == TEXT
        assert not waiting.done()
    assert (await waiting).content == LARGE


async def test_a_page_shows_only_the_start_of_a_huge_text(client):
    text = "word " * 1_600_000 + "ending"
    id_ = (await client.post("/v1/extractions", json=POSTED | {"text": text}, headers=LATER)).json()["id"]
    transport = httpx.ASGITransport(create_site(client.service))
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as browser:
        page = (await browser.get(f"/extractions/{id_}")).text
    assert ("Only the first 8,000,000 characters" in page, "word ending" in page) == (True, False)


async def test_a_long_record_is_written_piece_by_piece_exactly_as_it_would_be_whole(on_sqlite, monkeypatch):
    async with serving(on_sqlite, ScriptedEngine(RIGHT)) as client:
        whole = await client.post("/v1/extractions", json=POSTED)
        listed = await client.get("/v1/extractions")
        monkeypatch.setattr(views, "LONG_RECORD", 0)
        assert (await client.get(whole.headers["Location"])).text == whole.text
        assert (await client.get("/v1/extractions")).text == listed.text
