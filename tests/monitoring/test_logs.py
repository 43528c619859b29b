"""The log of a real `assay serve`, and the lines that a formatter makes."""

import contextvars
import json
import logging

import httpx
import pytest

from assay.api.tracing import Traced
from assay.telemetry import Metrics
from assay.telemetry.logs import JsonFormatter, QuietFormatter, bind
from support.monitoring import Scrape
from support.replicas import Replica, stand_in_engine
from support.service import BILL
from support.stand_in import bill_text


async def test_a_request_id_leads_to_the_extractions_outcome_and_no_line_holds_the_document(tmp_path):
    with (
        stand_in_engine(tmp_path / "engine.log") as engine,
        Replica(tmp_path / "log", data_dir=tmp_path, engine_url=engine.url) as replica,
    ):
        async with httpx.AsyncClient(
            base_url=await replica.listening(), trust_env=False, timeout=90
        ) as client:
            posted = {"contract": BILL, "text": bill_text(7)}
            response = await client.post(
                '/v1/extractions?metadata={"about":"Zanzibar"}',
                json=posted,
                headers={"X-Request-ID": "from-proxy"},
            )
            await client.get("/healthz")
        replica.popen.terminate()
        replica.popen.wait()
    text = replica.log.read_text()
    lines = {line["event"]: line for line in map(json.loads, text.splitlines()) if "event" in line}
    submitted, outcome, request = lines["submitted"], lines["outcome"], lines["request"]
    assert (
        submitted["request_id"] == request["request_id"] == response.headers["x-request-id"] == "from-proxy"
    )
    assert submitted["extraction_id"] == outcome["extraction_id"] == response.json()["id"]
    assert (outcome["outcome"], outcome["attempts"]) == ("accepted", 1)
    assert (request["method"], request["path"], request["status"]) == ("POST", "/v1/extractions", 200)
    assert response.json()["data"]["vendor"] not in text
    assert "Zanzibar" not in text


@pytest.mark.parametrize("given", [{}, {"X-Request-ID": 'a "quoted" id'}, {"X-Request-ID": "a" * 129}])
async def test_a_request_with_no_usable_id_gets_a_new_one_even_when_it_fails(given):
    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 500})
        await send({"type": "http.response.body"})

    metrics = Metrics()
    async with httpx.AsyncClient(transport=httpx.ASGITransport(Traced(app, metrics))) as client:
        ids = {(await client.get("http://localhost/", headers=given)).headers["x-request-id"] for _ in "ab"}
    assert [len(each) for each in ids] == [32, 32]
    assert Scrape(metrics.render([], None).decode())("http_responses_total", "status") == {"500": 2}


@pytest.mark.parametrize("formatter", [JsonFormatter(), QuietFormatter()])
def test_an_errors_line_has_the_bound_id_and_the_errors_type_but_not_its_message(formatter):
    def line():
        bind(request_id="r-1")
        error = ValueError("Bill from Zanzibar Traders")
        told = {"msg": "It failed.", "levelno": logging.ERROR, "exc_info": (ValueError, error, None)}
        return formatter.format(logging.makeLogRecord(told))

    logged = contextvars.Context().run(line)
    assert all(word in logged for word in ("It failed.", "r-1", "ValueError"))
    assert "Zanzibar" not in logged
