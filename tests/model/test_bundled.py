"""Each bundled contract reads its main sample rightly, over HTTP, on vLLM and on llama.cpp."""

import asyncio
import shutil
from contextlib import aclosing
from pathlib import Path

import httpx
import pytest

from assay.contracts.bundled import bundled_contracts
from assay.documents.document import Document
from assay.engines.vllm import VllmEngine
from assay.pipeline.run import extract
from assay.task import Task
from model.other_servers import llama_cpp
from model.servers import Server, assay_serving, on_vllm
from model.weights import LARGEST

pytestmark = pytest.mark.model

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLES = {
    "gst-invoice": ("intra-state.txt", {}),
    "ticket-triage": ("double-charge.txt", {"ticket_id": "T-104233"}),
    "ci-run-status": ("failed.txt", {}),
    "incident-digest": ("status-update.txt", {}),
}

on_both_servers = pytest.mark.parametrize(
    "vllm", [None, Server.CAPABLE], indirect=True, ids=["llama.cpp", "vllm"]
)


async def submit_samples(assay, names):
    """The extraction that `assay serve` answers for every version of these contracts, by reference."""
    submissions = []
    for name in names:
        file, inputs = SAMPLES[name]
        text = (EXAMPLES / name / file).read_text()
        for contract in bundled_contracts()[name].values():
            submissions.append({"contract": contract.reference, "text": text, "inputs": inputs})
    async with httpx.AsyncClient(base_url=assay.url, trust_env=False, timeout=None) as client:
        answers = await asyncio.gather(*(client.post("/v1/extractions", json=each) for each in submissions))
    extractions = [answer.raise_for_status().json() for answer in answers]
    return {extraction["contract"]: extraction for extraction in extractions}


@pytest.fixture(scope="module")
def outcomes(vllm, require, tmp_path_factory):
    """From the vLLM that `assay serve` started or, while none runs, from llama.cpp."""
    if vllm:
        engine, found = "vllm ", asyncio.run(submit_samples(vllm.assay, SAMPLES))
    else:
        require(shutil.which("llama-server"), "llama-server, from `.ci/tools`,")
        folder = tmp_path_factory.mktemp("llama.cpp")
        with (
            llama_cpp(LARGEST, folder) as url,
            assay_serving(folder, engine_kind="openai", engine_url=url) as assay,
        ):
            engine, found = "llama.cpp ", asyncio.run(submit_samples(assay, SAMPLES))
    assert all(each["provenance"]["engine"].startswith(engine) for each in found.values())
    return found


def checked(extraction):
    """The record, which passed every check. Its confidence is near the line, and moves with the dtype."""
    codes = {finding["code"] for finding in extraction["findings"]}
    # Each version reads the same sample, so one that has an identity may find it accepted already.
    assert codes <= {"low_confidence", "duplicate"}, (extraction["candidate"], extraction["findings"])
    return dict(extraction["data"] or extraction["candidate"])


@on_both_servers
@pytest.mark.parametrize(
    ("version", "added"), [(2, {}), *((each, {"place_of_supply": "Maharashtra"}) for each in (3, 4))]
)
def test_an_invoice_within_a_state_is_read(outcomes, version, added):
    assert checked(outcomes[f"gst-invoice@{version}"]) == {
        "schema_version": version,
        "invoice_number": "VP/25-26/0412",
        "invoice_date": "2026-02-04",
        "seller_gstin": "27AAKCV4821M1ZT",
        "buyer_gstin": "27AAHFS7390D1ZY",
        "taxable_value": 24500,
        "cgst": 2205,
        "sgst": 2205,
        "igst": 0,
        "total": 28910,
        "supply_type": "intra_state",
        "unreadable": [],
        **added,
    }


@on_both_servers
@pytest.mark.parametrize(("version", "added"), [(1, {}), (2, {"language": "en"})])
def test_a_disputed_charge_is_routed_to_a_person_in_billing(outcomes, version, added):
    record = checked(outcomes[f"ticket-triage@{version}"])
    assert any(word in record["summary"].lower() for word in ("twice", "two", "second", "double", "refund"))
    assert record.pop("priority") in ("normal", "high")
    del record["summary"]
    assert record == {
        "schema_version": version,
        "ticket_id": "T-104233",
        "category": "billing",
        "requires_human": True,
        "order_id": "ORD-20481937",
        "missing_fields": [],
        **added,
    }


@on_both_servers
def test_a_failed_run_is_quoted_with_its_job(outcomes):
    record = checked(outcomes["ci-run-status@1"])
    assert "RUN-4821 failed" in record.pop("evidence_quote")
    assert record == {"run_id": "RUN-4821", "status": "failed", "failing_job": "integration-tests"}


@on_both_servers
def test_each_service_gets_its_state(outcomes):
    assert checked(outcomes["incident-digest@1"])["mentions"] == [
        {"service": "auth-api", "status": "outage"},
        {"service": "vector-indexer", "status": "degraded"},
        {"service": "billing-export", "status": "healthy"},
    ]


@on_vllm(Server.XGRAMMAR)
async def test_xgrammar_holds_a_reply_to_a_bundled_schema_too(vllm):
    """That server's model is too small to read the sample rightly, so only the form is judged."""
    contract = bundled_contracts()["ci-run-status"][1]
    task = Task(contract=contract, document=Document((EXAMPLES / "ci-run-status/failed.txt").read_text()))
    async with aclosing(VllmEngine(vllm.url, backend=vllm.backend)) as engine:
        outcome = await extract(task, engine)
    assert contract.schema.validator.is_valid(outcome.record)
    assert {attempt.finish for attempt in outcome.attempts} == {"stop"}
