"""Slow extractions, and the retries that OpenAI's SDK makes by itself."""

import asyncio
from contextlib import asynccontextmanager

import openai
import pytest

from assay.api.chat import waiting
from assay.engines.base import EngineUnavailable
from support.chat import ASKED, BILLED, Bill, json_schema
from support.listening import listening
from support.processes import eventually
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, Gate, bearer, serving

TYPED = ASKED | {"response_format": Bill}
PLAIN = ASKED | {"response_format": json_schema(BILL["schema"])}
CHAT = "/v1/chat/completions"
RETRY = {"x-stainless-retry-count": "1"}


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(waiting, "_TICK_SECONDS", 0.05)


@asynccontextmanager
async def sdk(settings, engine, **changes):
    async with (
        listening(settings, engine, **changes) as (service, url),
        openai.AsyncOpenAI(base_url=f"{url}/v1", api_key="sk-for-openai") as client,
    ):
        yield service, client


async def stored(service):
    return (await service.records.page("default")).items


async def test_it_waits_past_the_time_at_which_a_submission_gets_202(on_sqlite):
    async def slowly(request):
        await asyncio.sleep(0.5)
        return RIGHT

    async with sdk(on_sqlite, ScriptedEngine(slowly), wait_seconds=0.01) as (_, client):
        completion = await client.with_options(max_retries=0).chat.completions.parse(**TYPED)
    assert completion.choices[0].message.parsed == BILLED


async def test_a_retry_after_the_sdks_timeout_joins_the_first_extraction(on_each_database, monkeypatch):
    gate, tries = Gate(), []
    async with sdk(on_each_database, ScriptedEngine(gate)) as (service, client):
        submit = service.submit

        async def counted(*arguments, **options):
            tries.append(await submit(*arguments, **options))
            return tries[-1]

        monkeypatch.setattr(service, "submit", counted)
        impatient = client.with_options(timeout=1, max_retries=5)
        asking = asyncio.create_task(impatient.chat.completions.parse(**TYPED))
        await eventually(lambda: len(tries) > 1)
        gate.opened.set()
        completion = await asking

        assert completion.choices[0].message.parsed == BILLED
        assert [each.id for each in await stored(service)] == [completion.id]


async def test_only_a_retry_of_the_same_request_by_the_same_key_joins_the_latest(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        one, other = [await bearer(client, "acme", "admin") for _ in range(2)]

        async def id_of(headers, **changes):
            return (await client.post(CHAT, json=PLAIN | changes, headers=headers)).json()["id"]

        first, second = await id_of(one), await id_of(one)
        assert await id_of(one | RETRY) == second
        strangers = [await id_of(other | RETRY), await id_of(one | RETRY, metadata={"row": "2"})]
        assert len({first, second, *strangers}) == 4


async def test_when_time_runs_out_the_error_gives_the_id_and_retries_add_nothing(on_sqlite):
    async with sdk(on_sqlite, ScriptedEngine(Gate())) as (service, client):
        with pytest.raises(openai.InternalServerError) as raised:
            await client.chat.completions.parse(**TYPED, extra_headers={"Prefer": "wait=0"})
        [extraction] = await stored(service)

    assert (raised.value.status_code, raised.value.code) == (504, "still_running")
    assert raised.value.body["extraction_id"] == extraction.id
    assert raised.value.request.headers["x-stainless-retry-count"] == "2"


async def test_with_the_engine_away_it_says_so_and_keeps_the_document(on_sqlite):
    engine = ScriptedEngine(RIGHT)
    engine.outage = EngineUnavailable("Away.")
    async with sdk(on_sqlite, engine, wait_seconds=0.1) as (service, client):
        with pytest.raises(openai.InternalServerError) as raised:
            await client.with_options(max_retries=0).chat.completions.parse(**TYPED)
        with pytest.raises(openai.APIError, match="is stored") as streamed:
            [chunk async for chunk in await client.chat.completions.create(**PLAIN, stream=True)]

        assert (raised.value.status_code, raised.value.response.headers["retry-after"]) == (503, "5")
        ids = [error.value.body["extraction_id"] for error in (streamed, raised)]
        assert [(each.id, each.status) for each in await stored(service)] == [(id_, "queued") for id_ in ids]


async def test_a_stream_gives_the_id_and_then_only_comments_and_the_work_outlives_it(on_sqlite):
    gate = Gate()
    async with sdk(on_sqlite, ScriptedEngine(gate)) as (service, client):
        lines = []
        async with client.chat.completions.with_streaming_response.create(**PLAIN, stream=True) as response:
            async for line in response.iter_lines():
                lines += [line] if line else []
                if len(lines) == 3:
                    break
        [extraction] = await stored(service)
        gate.opened.set()

        assert extraction.id in lines[0]
        assert lines[1:] == [": waiting"] * 2
        assert response.headers["location"] == f"/v1/extractions/{extraction.id}"
        assert (await service.wait("default", extraction)).status == "accepted"


async def test_a_record_whose_values_retention_has_erased_is_not_given_again(on_sqlite):
    schema = {
        "type": "object",
        "properties": {"vendor": {"type": ["string", "null"]}, "total": {"type": "number"}},
    }
    async with serving(on_sqlite, ScriptedEngine(RIGHT)) as client:
        await client.put("/v1/contracts/bill/versions/1", json=schema)
        asked = {"json": ASKED | {"model": "bill"}, "headers": {"Idempotency-Key": "1"}}
        assert (await client.post(CHAT, **asked)).json()["choices"][0]["message"]["content"]
        await client.put("/v1/contracts/bill/policy", json={"retention_days": 0, "redact_paths": ["/vendor"]})
        await client.service.retention.sweep()

        message = (await client.post(CHAT, **asked)).json()["choices"][0]["message"]
    assert message["content"] is None
    assert "erased" in message["refusal"]
