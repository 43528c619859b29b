"""A bundle goes in, and comes out as ordinary extractions."""

import asyncio

import pytest

from assay.documents.document import UnreadableDocument
from assay.engines.base import EngineUnavailable
from assay.jsonvalues import dumps, loads
from assay.workflow.bundles import splitting, workers
from assay.workflow.bundles.intake import BundleSubmission
from assay.workflow.contracts.policies import Policy
from support import post
from support.files import mail
from support.monitoring import scrape
from support.post import ADVERT, NAMES, as_pdf, as_text, codes, delivery, invoice, outline, split_as
from support.processes import eventually
from support.receiver import receiver
from support.scripted import ScriptedEngine
from support.service import LATER, assert_problem, bearer, everything_stored, serving, working

PAGES = [*invoice(101, 500, pages=2), *invoice(102, 640), *delivery(7001)]
RIGHT = [([1, 2], "invoice", "accepted"), ([3, 3], "invoice", "accepted"), ([4, 4], "delivery", "accepted")]


@pytest.mark.parametrize("saved", [as_pdf, as_text, lambda pages: as_text(pages).encode("utf-16")])
async def test_each_document_becomes_an_extraction_with_its_pages(api, saved):
    bundle = await api.send_bundle(saved(PAGES))
    assert (bundle["status"], bundle["contracts"]) == ("finished", ["invoice@1", "delivery@1"])
    assert outline(bundle) == RIGHT
    first, second, third = bundle["extractions"]
    assert [first["data"]["total"], second["data"]["total"]] == [500, 640]
    assert third["data"]["delivery_number"] == "DN-7001"
    assert (await api.get(f"/v1/extractions/{second['id']}")).json() == second
    assert second["bundle_id"] == bundle["id"]
    text = (await api.get(f"/v1/extractions/{second['id']}/document")).json()["text"]
    assert "INV-102" in text
    assert "INV-101" not in text


async def test_the_calls_that_a_split_makes_are_counted(api):
    unnumbered = "Zanzibar Traders\nINVOICE\nInvoice number: INV-101\nDate: 2026-03-04\nTotal: 500.00"
    await api.send_bundle(as_text([unnumbered, "Deliveries are made on weekdays.\nThe yard closes at five."]))
    shown, sent = await scrape(api.service), api.service.engine.requests
    assert shown("attempts_total", purpose="split", contract="invoice@1") > 0
    assert shown("attempts_total") == len(sent)


async def test_an_extraction_has_a_file_of_its_own_pages_and_can_be_read_again(api):
    second = (await api.send_bundle(as_pdf(PAGES)))["extractions"][1]
    path = f"/v1/extractions/{second['id']}"
    assert second["fields"]["/total"]["evidence"][0]["page"] == 1
    assert [(await api.get(f"{path}/pages/{n}")).status_code for n in (1, 2)] == [200, 404]
    assert (await api.post(f"{path}/reruns")).json()["data"] == second["data"]
    alone = await api.post(
        "/v1/extractions?contract=invoice", content=(await api.get(f"{path}/file")).content
    )
    assert (alone.json()["data"], alone.json()["duplicate_of"]) == (second["data"], second["id"])


async def test_a_raw_body_and_inline_contracts_will_do(api):
    raw = await api.post("/v1/bundles?contracts=invoice&contracts=delivery@1", content=as_pdf(PAGES))
    assert outline(raw.json()) == RIGHT
    assert raw.headers["location"] == f"/v1/bundles/{raw.json()['id']}"
    inline = await api.send_bundle(as_pdf(PAGES), contracts=dumps([post.INVOICE, post.DELIVERY]))
    invoices, deliveries = inline["contracts"]
    assert [each["contract"] for each in inline["extractions"]] == [invoices, invoices, deliveries]


async def test_pages_that_fit_no_contract_are_held_and_not_read(api, monkeypatch):
    split_as(monkeypatch, (1, 1, None), (2, 2, "invoice"))
    advert, bill = (await api.send_bundle(as_pdf([ADVERT, *invoice(101)])))["extractions"]
    assert (advert["status"], codes(advert), advert["candidate"]) == ("needs_review", ["unrecognised"], None)
    assert (advert["usage"]["attempts"], bill["status"]) == (0, "accepted")


async def test_a_mails_attachments_are_its_documents_and_a_damaged_one_fails_alone(api):
    attachments = {
        "a.pdf": as_pdf(PAGES[:3]),
        "b.pdf": b"%PDF-1.4 cut short",
        "c.pdf": as_pdf(delivery(7001)),
    }
    bundle = await api.send_bundle(mail("Please find our papers attached.", **attachments).as_bytes())
    assert outline(bundle) == [*RIGHT[:2], (None, "invoice", "failed"), RIGHT[2]]
    file = await api.get(f"/v1/extractions/{bundle['extractions'][3]['id']}/file")
    assert file.content == attachments["c.pdf"]
    assert "c.pdf" in file.headers["content-disposition"]


@pytest.mark.parametrize("content", [b"%PDF-1.4 cut short", b"PK\3\4 cut short", "  \f "])
async def test_a_file_that_cannot_be_read_is_one_failed_extraction_that_keeps_it(api, content):
    (failed,) = (await api.send_bundle(content))["extractions"]
    assert (failed["status"], codes(failed)) == ("failed", ["unreadable_document"])
    kept = (await api.get(f"/v1/extractions/{failed['id']}/file")).content
    assert kept == (content.encode() if isinstance(content, str) else content)


async def test_a_file_that_cannot_be_cut_stays_whole_and_is_held(api, monkeypatch):
    async def refuse(*_):
        raise UnreadableDocument("It is a portfolio.")

    monkeypatch.setattr(api.service.documents.reader, "cut", refuse)
    (whole,) = (await api.send_bundle(as_pdf(PAGES)))["extractions"]
    assert (whole["pages"], whole["status"], codes(whole)[0]) == ([1, 4], "needs_review", "unsure_split")


async def test_the_limit_on_pages_holds_for_text_and_for_attachments_together(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(post.read), max_pages=3) as api:
        await post.store_contracts(api.service)
        two_files = mail(**{"a.pdf": as_pdf(PAGES[:2]), "b.pdf": as_pdf(PAGES[2:])}).as_bytes()
        for content in (as_text(PAGES), two_files):
            (failed,) = (await api.post("/v1/bundles?contracts=invoice", content=content)).json()[
                "extractions"
            ]
            assert "ASSAY_MAX_PAGES" in failed["findings"][0]["message"]


async def test_a_document_that_the_file_has_twice_is_accepted_once_also_on_a_rerun(api):
    await api.service.contracts.add("default", "once", 1, post.INVOICE | {"identity": ["/invoice_number"]})
    twice = as_pdf([*invoice(101), *invoice(101)])
    for more in ({}, {"rerun": "true"}):
        copies = (await api.send_bundle(twice, contracts="once", **more))["extractions"]
        assert sorted((each["status"], codes(each)) for each in copies) == [
            ("accepted", []),
            ("needs_review", ["duplicate"]),
        ]
    again = await api.send_bundle(twice, contracts="once")
    assert [codes(each) for each in again["extractions"]] == [["duplicate"], ["duplicate"]]


async def test_requests_with_one_idempotency_key_make_one_bundle(api):
    key, file = {"Idempotency-Key": "monday"}, as_pdf(PAGES)
    bundles = await asyncio.gather(*(api.send_bundle(file, key) for _ in range(5)))
    assert [*bundles[1:], await api.send_bundle(file, key)] == [bundles[0]] * 5
    assert len((await api.get("/v1/extractions")).json()["items"]) == 3
    other = await api.post("/v1/bundles?contracts=invoice", content=file, headers=key)
    assert_problem(other, 422, "different request")


async def test_each_extraction_gets_the_metadata_the_webhook_and_its_own_inputs(on_sqlite):
    takes_clerk = post.INVOICE | {"inputs": {"type": "object", "properties": {"clerk": {"type": "string"}}}}
    async with (
        receiver() as hook,
        serving(on_sqlite, ScriptedEngine(post.read), webhook_allow=[hook.url]) as api,
    ):
        await post.store_contracts(api.service, invoice=takes_clerk)
        body = {"contracts": NAMES, "text": as_text(PAGES), "metadata": {"box": 7}, "webhook": hook.url}
        bundle = (await api.post("/v1/bundles", json=body | {"inputs": {"clerk": "Asha"}})).json()
        details = [
            await api.service.reviewing.detail("default", each["id"]) for each in bundle["extractions"]
        ]
        assert [each.inputs for each in details] == [{"clerk": "Asha"}, {"clerk": "Asha"}, {}]
        await eventually(lambda: len(hook.got) == 3)
        told = [loads(each.body)["data"] for each in hook.got]
        assert sorted((each["pages"], each["metadata"]) for each in told) == [
            (each[0], {"box": 7}) for each in RIGHT
        ]


@pytest.mark.parametrize(
    ("changes", "status", "words"),
    [
        ({"contracts": []}, 422, "from 1 to 32"),
        ({"contracts": ["invoice"] * 33}, 422, "from 1 to 32"),
        ({"contracts": ["invoice", "invoice@1"]}, 422, "twice"),
        ({"contracts": ["invoice", "nothing"]}, 404, "nothing"),
        ({"contract": "invoice"}, 422, "/contract"),
        ({"inputs": {"clerk": "Asha"}}, 422, "None of the contracts"),
        ({"contracts": ["invoice", "ticket-triage"]}, 422, "For ticket-triage@"),
        ({"webhook": "http://127.0.0.1:9/"}, 422, "ASSAY_WEBHOOK_ALLOW"),
    ],
)
async def test_a_bad_request_is_refused_and_stores_nothing(api, changes, status, words):
    before = await everything_stored(api.service)
    response = await api.post("/v1/bundles", json={"contracts": NAMES, "text": as_text(PAGES), **changes})
    assert_problem(response, status, words)
    assert await everything_stored(api.service) == before


async def test_a_bundle_waits_for_the_engine_and_counts_against_the_queues_limit(on_each_database):
    engine = ScriptedEngine(post.read)
    engine.outage = EngineUnavailable("Away.")
    async with serving(on_each_database, engine, max_queued=1) as api:
        await post.store_contracts(api.service)
        body = {"contracts": NAMES, "text": as_text(PAGES)}
        key = {"Idempotency-Key": "1"}
        waiting = await api.post("/v1/bundles", json=body, headers=LATER | key)
        assert (waiting.status_code, waiting.json()["status"], outline(waiting.json())) == (202, "queued", [])
        assert_problem(await api.post("/v1/bundles", json=body), 429)
        depth = 'assay_queue_depth{contract="invoice@1",status="queued",tenant="default"} 1.0'
        assert depth in (await api.get("/metrics")).text
        engine.outage = None
        assert outline((await api.post("/v1/bundles", json=body, headers=key)).json()) == RIGHT


async def test_a_split_that_keeps_failing_goes_without_the_model_and_then_ends(api, monkeypatch):
    seconds = []

    async def split(task, engine, *, deadline_seconds, on_event):
        seconds.append(deadline_seconds)
        raise EngineUnavailable("It broke on this prompt.", status=500)

    monkeypatch.setattr(splitting, "split", split)
    monkeypatch.setattr(workers, "_RETRY_SECONDS", 0)
    (failed,) = (await api.send_bundle(as_text(PAGES)))["extractions"]
    assert failed["status"] == "failed"
    assert [bool(each) for each in seconds] == [True] * 3 + [False] * 3


async def test_a_worker_that_lost_its_lease_adds_no_extraction(on_each_database, monkeypatch):
    real, resume, calls = splitting.split, asyncio.Event(), []

    async def split(*arguments, **options):
        calls.append(True)
        if len(calls) == 1:
            await resume.wait()
        return await real(*arguments, **options)

    async def never_renew(*_):
        return True

    monkeypatch.setattr(splitting, "split", split)
    monkeypatch.setattr(workers.BundleWorkers, "_renew", never_renew)
    async with working(on_each_database, ScriptedEngine(post.read), lease_seconds=2) as service:
        await post.store_contracts(service)
        monkeypatch.setattr(service.bundles._workers, "_per_tenant", 2)
        bundle = await service.bundles.submit(
            "default", BundleSubmission(contracts=NAMES, content=as_text(PAGES))
        )
        await service.bundles.wait("default", bundle)
        resume.set()
        await eventually(lambda: not service.bundles._workers._running)
        assert len((await service.records.page("default")).items) == 3


async def test_a_key_reaches_a_bundle_only_if_it_reaches_all_of_it(api):
    own, other = await bearer(api, "default", "submit"), await bearer(api, "default", "submit")
    narrow = await bearer(api, "default", "admin", contracts=["invoice"])
    bundle = await api.send_bundle(as_text(PAGES), own)
    keys = [own, await bearer(api, "default", "read"), other, narrow, await bearer(api, "acme", "admin")]
    answers = [await api.get(f"/v1/bundles/{bundle['id']}", headers=key) for key in keys]
    assert [each.status_code for each in answers] == [200, 200, 404, 404, 404]
    assert (await api.get(f"/v1/extractions/{bundle['extractions'][0]['id']}", headers=own)).is_success
    assert_problem(
        await api.post("/v1/bundles?contracts=invoice,delivery", content=b"x", headers=narrow), 404
    )


async def test_erasing_or_expiring_one_document_leaves_no_copy_of_it(api):
    first, _, _ = (bundle := await api.send_bundle(as_text(PAGES)))["extractions"]
    await api.delete(f"/v1/extractions/{first['id']}")
    await api.service.contracts.change_policy(
        "default", "delivery", Policy(retention_days=0, redact_paths=["/delivery_number"])
    )
    await api.service.retention.sweep()
    stored = await everything_stored(api.service)
    assert ["INV-101" in stored, "INV-102" in stored, "DN-7001" in stored] == [False, True, False]
    for each in bundle["extractions"][1:]:
        await api.delete(f"/v1/extractions/{each['id']}")
    assert bundle["id"] not in await everything_stored(api.service)


@pytest.mark.parametrize("is_split", [True, False])
async def test_erasing_a_bundle_erases_all_of_it(api, is_split):
    api.service.engine.outage = None if is_split else EngineUnavailable("Away.")
    bundle = await api.send_bundle(as_text(PAGES), None if is_split else LATER)
    assert (await api.delete(f"/v1/bundles/{bundle['id']}")).status_code == 204
    stored = await everything_stored(api.service)
    assert [each for each in ("INV-101", bundle["id"]) if each in stored] == []
