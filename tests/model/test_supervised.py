"""`assay serve` keeps a real vLLM running."""

import asyncio
import os
import signal

import httpx
import pytest

from model.servers import Server, on_vllm, tether_of, wait_until_ready
from support.processes import alive, descendants, eventually
from support.records import closed

pytestmark = [pytest.mark.model, on_vllm(Server.LLGUIDANCE)]

CITY = {"schema": closed(city={"enum": ["Berlin", "Paris", "Rome"]})}


@pytest.fixture
def assay(vllm):
    if os.environ.get("ASSAY_TEST_LLGUIDANCE_URL"):
        pytest.skip("Assay doesn't supervise the server that ASSAY_TEST_LLGUIDANCE_URL names.")
    return vllm.assay


async def test_a_killed_vllm_is_replaced_and_what_was_submitted_meanwhile_is_read(assay):
    server, *workers = first = descendants(tether_of(assay).pid)
    assert workers
    async with httpx.AsyncClient(base_url=assay.url, trust_env=False, timeout=None) as client:
        os.kill(server, signal.SIGKILL)
        await eventually(lambda: not alive(first))
        await eventually(lambda: httpx.get(f"{assay.url}/readyz", trust_env=False).status_code == 503)

        submission = {"contract": CITY, "text": "The meeting is in Paris."}
        answer = asyncio.create_task(client.post("/v1/extractions", json=submission))
        await asyncio.to_thread(wait_until_ready, assay)
        extraction = (await answer).raise_for_status().json()

    assert (extraction["status"], extraction["data"]) == ("accepted", {"city": "Paris"})
    assert descendants(tether_of(assay).pid)[0] != server
