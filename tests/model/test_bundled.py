"""On a real model, each bundled contract reads its main sample rightly, and the record is accepted."""

import asyncio
from pathlib import Path

import pytest

from assay.contracts.bundled import bundled_contracts
from assay.documents.document import Document
from assay.engines.choose import open_engine, wait_until_ready
from assay.pipeline.run import Job, extract
from assay.settings import Backend, Settings

pytestmark = pytest.mark.model

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLES = {
    "gst-invoice": ("intra-state.txt", {}),
    "ticket-triage": ("double-charge.txt", {"ticket_id": "T-104233"}),
    "ci-run-status": ("failed.txt", {}),
    "incident-digest": ("status-update.txt", {}),
}


async def read_samples(url, backend, names):
    """The outcome of every version of these contracts, by reference."""
    jobs = {
        contract.reference: Job(
            contract=contract, document=Document((EXAMPLES / name / file).read_text()), inputs=inputs
        )
        for name, (file, inputs) in SAMPLES.items()
        if name in names
        for contract in bundled_contracts()[name].values()
    }
    async with open_engine(Settings(engine_url=url, grammar_backend=backend)) as engine:
        await wait_until_ready(engine)
        outcomes = await asyncio.gather(*(extract(job, engine) for job in jobs.values()))
    return dict(zip(jobs, outcomes, strict=True))


@pytest.fixture(scope="module")
def outcomes(llguidance_url):
    return asyncio.run(read_samples(llguidance_url, Backend.LLGUIDANCE, SAMPLES))


def accepted(outcome):
    assert outcome.status == "accepted", (outcome.record, outcome.findings)
    return dict(outcome.record)


@pytest.mark.parametrize(("version", "added"), [(2, {}), (3, {"place_of_supply": "Maharashtra"})])
def test_an_invoice_within_a_state_is_read(outcomes, version, added):
    assert accepted(outcomes[f"gst-invoice@{version}"]) == {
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


@pytest.mark.parametrize(("version", "added"), [(1, {}), (2, {"language": "en"})])
def test_a_disputed_charge_is_routed_to_a_person_in_billing(outcomes, version, added):
    record = accepted(outcomes[f"ticket-triage@{version}"])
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


def test_a_failed_run_is_quoted_with_its_job(outcomes):
    record = accepted(outcomes["ci-run-status@1"])
    assert "RUN-4821 failed" in record.pop("evidence_quote")
    assert record == {"run_id": "RUN-4821", "status": "failed", "failing_job": "integration-tests"}


def test_each_service_gets_its_state(outcomes):
    assert accepted(outcomes["incident-digest@1"])["mentions"] == [
        {"service": "auth-api", "status": "outage"},
        {"service": "vector-indexer", "status": "degraded"},
        {"service": "billing-export", "status": "healthy"},
    ]


async def test_xgrammar_holds_a_reply_to_a_bundled_schema_too(xgrammar_url):
    """That server's model is too small to read the sample rightly, so only the form is judged."""
    [outcome] = (await read_samples(xgrammar_url, Backend.XGRAMMAR, ["ci-run-status"])).values()
    assert bundled_contracts()["ci-run-status"][1].schema.validator.is_valid(outcome.record)
    assert {attempt.finish for attempt in outcome.attempts} == {"stop"}
