"""The same record, or the same file, a second time."""

import asyncio
from decimal import Decimal
from hashlib import sha256
from pathlib import Path

import pytest
from sqlalchemy import event, select

from assay.contracts.bundled import find_bundled
from assay.jsonvalues import dumps, loads
from assay.store import extractions, identities, labels
from assay.store.reach import Reach
from assay.store.tables import audits, deliveries, fates
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.contracts.policies import Policy
from assay.workflow.duplicates import twins, versions
from assay.workflow.learning.examples import Examples
from assay.workflow.learning.labels import Export
from assay.workflow.queue.intake import Submission, resubmission
from assay.workflow.refusals import RecordRefused
from support.records import NULLABLE, NUMBER, STRING, closed
from support.scripted import ScriptedEngine
from support.service import assert_problem, bearer, serving, working
from support.twins import INVOICE, PLAIN, codes, invoice, read_rightly, record, send

TENANT = "default"
HOOK = "http://localhost/never-sent"  # A process that works only on its own submissions sends no webhooks.
GST = Path(__file__).parents[2] / "examples/gst-invoice"


@pytest.fixture
async def client(on_each_database):
    engine = ScriptedEngine(read_rightly)
    async with serving(on_each_database, engine, own_only=True, webhook_allow=HOOK) as client:
        await client.service.contracts.add(TENANT, "invoice", 1, INVOICE)
        await client.service.contracts.add(TENANT, "plain", 1, PLAIN)
        yield client


@pytest.fixture
def service(client):
    return client.service


def accept(service, extraction, data=None, note=None):
    return service.reviewing.decide(LOCAL_CALLER, extraction.id, "accept", data, note)


def reject(service, extraction):
    return service.reviewing.decide(LOCAL_CALLER, extraction.id, "reject", None, None)


def report(service, extraction):
    return service.reviewing.report(LOCAL_CALLER, extraction.id, "Wrong.")


async def rerun(service, extraction):
    again = await resubmission(service.database, TENANT, extraction.id)
    return await service.wait(TENANT, await service.submit(TENANT, again))


async def rows_of(service, query):
    return await service.database.read(lambda connection: connection.execute(query).all())


async def expire(service, *redact_paths, name="invoice"):
    policy = Policy(retention_days=0, redact_paths=list(redact_paths))
    await service.contracts.change_policy(TENANT, name, policy)
    await service.retention.sweep()


async def test_the_same_invoice_in_another_file_is_held_and_names_the_first(service):
    first = await send(service)
    second = await send(service, invoice("a-17", 130, "ZANZIBAR  traders"))
    assert (first.status, first.duplicate_of) == ("accepted", None)
    assert (second.status, second.duplicate_of, second.data) == ("needs_review", first.id, None)
    assert (second.decided_by, second.decided_at) == (None, None)
    assert [(each.code, each.paths) for each in second.findings] == [("duplicate", ["/vendor", "/number"])]
    assert await service.records.get(TENANT, second.id) == second
    queue = await service.reviewing.queue.page(Reach(TENANT), None, "duplicate", None, 9)
    assert [each.id for each in queue.items] == [second.id]
    assert (await send(service, invoice("A-18"))).status == "accepted"


async def test_tenants_names_and_inline_contracts_are_each_apart(service):
    await service.contracts.add("other", "invoice", 1, INVOICE)
    await service.contracts.add(TENANT, "credit", 1, INVOICE)
    places = [("invoice", TENANT), ("invoice", "other"), ("credit", TENANT), (INVOICE, TENANT)]
    places.append((INVOICE | {"prompt": "Edited."}, TENANT))
    firsts = [await send(service, None, *place) for place in places]
    assert {(each.status, each.duplicate_of) for each in firsts} == {("accepted", None)}
    seconds = [await send(service, invoice(copy="Copy"), *place) for place in places]
    assert [each.duplicate_of for each in seconds] == [each.id for each in firsts]


async def test_with_no_identity_the_same_file_is_only_marked_and_from_the_start(service):
    first = await send(service, contract="plain")
    queued = await service.submit(TENANT, Submission(contract="plain", content=invoice().encode()))
    assert (queued.status, queued.duplicate_of) == ("queued", first.id)
    done = await service.wait(TENANT, queued)
    assert (done.status, done.duplicate_of, done.findings) == ("accepted", first.id, [])
    assert (await send(service, contract="plain")).duplicate_of == first.id
    assert (await send(service, invoice(copy="Copy"), "plain")).duplicate_of is None


async def test_copies_of_a_file_that_arrive_at_once_all_name_the_first(service):
    submission = Submission(contract="plain", content=invoice())
    opened = asyncio.Event()

    async def read_later(request):
        await opened.wait()
        return read_rightly(request)

    service.engine.script = [read_later]
    queued = await asyncio.gather(*(service.submit(TENANT, submission) for _ in range(8)))
    opened.set()
    first, *others = [await service.wait(TENANT, each) for each in sorted(queued, key=lambda each: each.id)]
    assert (first.duplicate_of, {each.duplicate_of for each in others}) == (None, {first.id})


async def test_a_file_that_failed_is_no_original(service):
    failed = [await send(service, b"\0\1\2 not a document", "plain") for _ in range(2)]
    assert [(each.status, each.duplicate_of) for each in failed] == [("failed", None)] * 2


async def test_a_null_equals_nothing_but_the_very_same_file_is_still_held(service):
    first = await send(service, invoice(None))
    assert (await send(service, invoice(None, 130))).status == "accepted"
    again = await send(service, invoice(None))
    assert (codes(again), again.duplicate_of) == (["duplicate"], first.id)


async def test_the_same_file_about_another_input_is_another_record(service):
    schema = closed(vendor=STRING, number=NULLABLE, total=NUMBER, job=STRING | {"x-assay-origin": "input"})
    contract = {"schema": schema, "identity": ["/job", "/number"]}
    sent = [await send(service, None, contract, inputs={"job": job}) for job in ("x", "y", "X")]
    assert [codes(each) for each in sent] == [[], [], ["duplicate"]]


async def test_a_contract_with_no_identity_runs_no_statement_for_duplicates(service):
    statements = []
    await send(service, invoice("1"), "plain")

    def note(connection, cursor, statement, *_):
        statements.append(statement)

    engine = await service.database.write(lambda connection: connection.engine)
    event.listen(engine, "before_cursor_execute", note)
    await accept(service, await send(service, invoice(total=9001), "plain"), note="Agreed.")
    event.remove(engine, "before_cursor_execute", note)
    assert [each for each in statements if "identit" in each] == []
    assert [each.split()[0] for each in statements if "AS earlier" in each] == ["INSERT", "UPDATE"]


# Races


@pytest.fixture
def slow_claims(monkeypatch):
    """On PostgreSQL, each transaction dawdles between finding no twin and committing."""
    enter = identities.enter

    def slowly(connection, *arguments):
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("SELECT pg_sleep(0.3)")
        enter(connection, *arguments)

    monkeypatch.setattr(identities, "enter", slowly)


@pytest.mark.usefixtures("slow_claims")
@pytest.mark.parametrize("copies", ["ABCD", "AAAA"])
async def test_of_runs_that_race_in_two_services_one_is_accepted(service, on_each_database, copies):
    together = asyncio.Barrier(4)

    async def read_together(request):
        await together.wait()
        return read_rightly(request)

    service.engine.script = [read_together]
    async with working(on_each_database, ScriptedEngine(read_together), own_only=True) as other:
        sending = zip([service, other] * 2, copies, strict=True)
        sent = await asyncio.gather(*(send(each, invoice(copy=copy)) for each, copy in sending))
    stored = [await service.records.get(TENANT, each.id) for each in sent]
    [winner] = [each for each in stored if each.status == "accepted"]
    assert winner.duplicate_of is None
    assert [(codes(each), each.duplicate_of) for each in stored if each is not winner] == [
        (["duplicate"], winner.id)
    ] * 3


@pytest.mark.usefixtures("slow_claims")
async def test_of_reviewers_that_race_the_second_is_told_though_she_gave_a_note(service):
    held = [await send(service, invoice(total=9001, copy=copy)) for copy in "ABC"]
    decisions = [accept(service, each, note="Large, but agreed.") for each in held]
    outcomes = await asyncio.gather(*decisions, return_exceptions=True)
    refused = [each for each in outcomes if isinstance(each, RecordRefused)]
    assert [each.findings[0].code for each in refused] == ["duplicate"] * 2
    stored = [await service.records.get(TENANT, each.id) for each in held]
    assert sorted(each.status for each in stored) == ["accepted", "needs_review", "needs_review"]


@pytest.mark.usefixtures("slow_claims")
async def test_a_run_and_a_reviewer_that_race_accept_one(service):
    held = await send(service, invoice(total=9001))
    await asyncio.gather(accept(service, held, note="Agreed."), send(service), return_exceptions=True)
    stored = (await service.records.page(TENANT)).items
    assert sorted((each.status, "duplicate" in codes(each)) for each in stored) == [
        ("accepted", False),
        ("needs_review", True),
    ]


async def test_a_twin_that_is_accepted_between_the_check_and_the_write_undoes_the_decision(
    service, monkeypatch
):
    held, check, late = await send(service, invoice(total=9001)), type(service.reviewing).check, []

    async def check_and_be_overtaken(*arguments):
        standing = await check(*arguments)
        late.extend([] if late else [await send(service)])
        return standing

    monkeypatch.setattr(type(service.reviewing), "check", check_and_be_overtaken)
    with pytest.raises(RecordRefused, match="duplicate"):
        await accept(service, held, note="Agreed.")
    assert (await service.records.get(TENANT, held.id)).duplicate_of == late[0].id
    assert await service.records.reviews(TENANT, held.id) == []


# Review


async def test_a_duplicate_takes_a_note_and_keeps_its_finding(service):
    first, second = await send(service), await send(service, invoice(total=130))
    with pytest.raises(RecordRefused):
        await accept(service, second)
    accepted = await accept(service, second, note="A second delivery under one number.")
    assert (accepted.status, codes(accepted), accepted.duplicate_of) == ("accepted", ["duplicate"], first.id)
    await service.records.erase(TENANT, first.id)
    assert (await send(service, invoice(total=140))).duplicate_of == second.id


async def test_over_http_a_reviewer_is_told_once_of_a_twin_that_came_later(client, service):
    held, twin = await send(service, invoice(total=9001)), await send(service)
    url, decision = f"/v1/extractions/{held.id}", {"decision": "accept", "note": "Large, but agreed."}
    refusal = await client.post(f"{url}/review", json=decision)
    assert_problem(refusal, 422, "duplicate_of")
    assert [each["code"] for each in refusal.json()["findings"]] == ["duplicate", "rule_failed"]
    [item] = (await client.get("/v1/reviews?reason=duplicate")).json()["items"]
    assert (item["id"], item["duplicate_of"]) == (held.id, twin.id)
    assert (await client.post(f"{url}/review", json=decision)).json()["status"] == "accepted"


@pytest.mark.usefixtures("no_places")
async def test_a_correction_can_end_a_duplicate_or_make_one(service):
    await send(service)
    other = await send(service, invoice("B-2"))
    held = await send(service, invoice(copy="or B-2 or C-3"))
    for note in (None, "A note on the first twin."):
        with pytest.raises(RecordRefused):
            await accept(service, held, record("B-2" if note else "A-17"), note)
    assert (await service.records.get(TENANT, held.id)).duplicate_of == other.id
    accepted = await accept(service, held, record("C-3"))
    assert (accepted.findings, accepted.duplicate_of) == ([], None)
    assert (await send(service, invoice("C-3"))).duplicate_of == held.id


@pytest.mark.parametrize("fate", ["reported", "rejected", "corrected", "erased", "redacted"])
async def test_when_the_first_of_three_is_gone_the_second_takes_its_place(service, fate):
    first, second, third = [await send(service, invoice(copy=copy)) for copy in "ABC"]
    if fate == "erased":
        await service.records.erase(TENANT, first.id)
    elif fate == "redacted":
        await expire(service, "/number")
    else:
        await report(service, first)
    if fate == "rejected":
        await reject(service, first)
    if fate == "corrected":
        await accept(service, first, record("Z-9"), "By phone.")
        assert (await send(service, invoice("Z-9"))).duplicate_of == first.id

    accepted = await accept(service, second)
    assert (accepted.findings, accepted.duplicate_of) == ([], None)
    with pytest.raises(RecordRefused):
        await accept(service, third)
    assert (await reject(service, third)).duplicate_of == second.id
    if fate == "reported":
        with pytest.raises(RecordRefused, match="duplicate"):
            await accept(service, first, note="It was right after all.")


async def test_a_file_whose_identity_was_corrected_is_held_when_it_is_misread_again(service):
    first = await send(service)
    await accept(service, await report(service, first), record("Z-9"), "By phone.")
    again = await send(service)
    assert (codes(again), again.duplicate_of) == (["duplicate"], first.id)


async def test_expiry_keeps_an_identity_for_just_as_long_as_its_values(service):
    first = await send(service)
    await expire(service, "/total")
    assert (await send(service)).duplicate_of == first.id
    await send(service, invoice("B-2"))
    await expire(service, "/number")
    entries = await rows_of(service, select(identities.identities).order_by("extraction_id"))
    assert [(bool(each.by_values), each.by_file) for each in entries] == [(True, None), (False, None)]
    again = await send(service, invoice("B-2"))
    assert (again.status, again.duplicate_of) == ("accepted", None)


async def test_the_functions_for_a_transaction_hold_and_release_a_record(service):
    first, held = await send(service), await send(service, invoice(total=9001))
    contract = await service.contracts.find(TENANT, "invoice")

    def accept_outside_a_run(connection):
        extractions.decide(connection, held.id, "needs_review", "accepted", "checks")
        row = extractions.find(connection, TENANT, held.id)
        twins.settle(connection, row, contract, row.final_result)
        return extractions.find(connection, TENANT, held.id).status

    assert await service.database.write(accept_outside_a_run) == "needs_review"
    await service.database.write(twins.release_identity, first.id)
    assert await service.database.write(accept_outside_a_run) == "accepted"
    assert (await send(service, invoice(copy="Copy"))).duplicate_of == held.id


# What is no second sending


async def test_a_rerun_is_no_duplicate_of_its_own_readings_but_of_another_sending(service):
    first = await send(service)
    child, sibling = await rerun(service, first), await rerun(service, first)
    grandchild = await rerun(service, child)
    await service.records.erase(TENANT, child.id)
    reruns = [child, sibling, grandchild, await rerun(service, grandchild)]
    assert {(each.status, each.duplicate_of) for each in reruns} == {("accepted", None)}
    again = await rerun(service, await send(service))
    assert (codes(again), again.duplicate_of) == (["duplicate"], first.id)


async def test_a_retry_is_the_same_extraction(service):
    first, retried = [await send(service, idempotency_key="1") for _ in range(2)]
    assert (retried, retried.status) == (first, "accepted")


async def test_rerun_holds_only_for_the_same_key_file_and_metadata(client):
    ada, ben = [await bearer(client, TENANT, "submit") for _ in range(2)]

    async def post(key, path):
        form = {"contract": "invoice", "metadata": dumps({"file": path}), "rerun": "true"}
        answer = await client.post(
            "/v1/extractions", data=form, files={"file": invoice().encode()}, headers=key
        )
        return answer.json()

    first, *others = [await post(*each) for each in [(ada, "a"), (ada, "a"), (ada, "b"), (ben, "a")]]
    assert [(each["status"], each["rerun_of"]) for each in others] == [
        ("accepted", first["id"]),
        ("needs_review", None),
        ("needs_review", None),
    ]


async def test_imported_labels_and_verifications_neither_hold_nor_are_held(client, service):
    await send(service)
    cases = [{"id": each, "text": invoice(each), "expected": record(each)} for each in ("A-17", "B-2")]
    imported = await client.post("/v1/contracts/invoice/labels", content="\n".join(map(dumps, cases)))
    assert imported.json()["imported"] == 2
    checked = {"contract": "invoice", "text": invoice(), "reply": dumps(record())}
    assert (await client.post("/v1/verifications", json=checked)).json()["status"] == "accepted"
    await service.contracts.add(TENANT, "invoice", 2, INVOICE | {"prompt": "New."})
    assert (await send(service, invoice("B-2"), "invoice@2")).status == "accepted"


# Versions


async def test_a_new_identity_counts_what_an_old_version_has_accepted_and_goes_on_accepting(service):
    before, waiting = await send(service, contract="plain"), await send(service, invoice("W", 9001), "plain")
    await service.contracts.add(TENANT, "plain", 2, INVOICE)
    assert (await send(service, invoice(copy="Copy"), "plain@2")).duplicate_of == before.id

    after = await send(service, invoice("B-2"), "plain@1")
    await accept(service, waiting, note="Agreed.")
    for number, earlier in (("B-2", after), ("W", waiting)):
        assert (await send(service, invoice(number, 130), "plain@2")).duplicate_of == earlier.id

    await accept(service, await report(service, after), record("C-3"), "By phone.")
    assert "duplicate" not in codes(await send(service, invoice("B-2", 140), "plain@2"))
    assert (await send(service, invoice("C-3"), "plain@2")).duplicate_of == after.id


async def test_an_identity_follows_a_rename_and_so_does_its_redaction(service):
    first = await send(service)
    renamed = {
        "schema": closed(seller=STRING, number=NULLABLE, total=NUMBER),
        "identity": ["/number", "/seller"],
        "migrate": {"from": 1, "rename": {"/vendor": "/seller"}},
    }
    await service.contracts.add(TENANT, "invoice", 2, renamed)
    service.engine.script = [{"seller": "Zanzibar Traders", "number": "A-17", "total": 120}]
    assert (await send(service, invoice(copy="Copy"), "invoice@2")).duplicate_of == first.id
    await expire(service, "/seller")
    assert await rows_of(service, select(identities.identities.c.by_values)) == [(None,), (None,)]


async def test_catching_up_goes_in_batches_and_only_so_far_back(service, monkeypatch):
    monkeypatch.setattr(versions, "MOST_CAUGHT_UP", 5)
    monkeypatch.setattr(versions, "_AT_ONCE", 2)
    old = []
    for number in range(7):
        old.append(await send(service, invoice(f"N-{number}"), "plain"))
    await service.contracts.add(TENANT, "plain", 2, INVOICE)
    contract = await service.contracts.find(TENANT, "plain@2")
    await versions.catch_up(service.database, service.contracts, TENANT, contract)
    entered = await rows_of(service, select(identities.identities.c.extraction_id).order_by("extraction_id"))
    assert [id_ for (id_,) in entered] == [each.id for each in old[2:]]


async def test_a_gst_invoice_is_one_within_its_financial_year_across_the_upgrade(service):
    text = (GST / "intra-state.txt").read_text()
    read = loads((GST / "cases.jsonl").read_text().splitlines()[0])["expected"]

    async def dated(printed, day, contract="gst-invoice"):
        service.engine.script = [read | {"invoice_date": day}]
        return await send(service, text.replace("04/02/2026", printed), contract)

    old = await dated("04/02/2026", "2026-02-04", "gst-invoice@3")
    same_year, next_year = await dated("31/03/2026", "2026-03-31"), await dated("01/04/2026", "2026-04-01")
    assert (same_year.contract, codes(same_year), same_year.duplicate_of) == (
        "gst-invoice@4",
        ["duplicate"],
        old.id,
    )
    assert (next_year.status, next_year.data["total"]) == ("accepted", Decimal(28910))


async def test_a_review_of_the_last_gst_invoice_teaches_the_new_one(service):
    text = (GST / "intra-state.txt").read_text()
    service.engine.script = [read := loads((GST / "cases.jsonl").read_text().splitlines()[0])["expected"]]
    await accept(service, await report(service, await send(service, text, "gst-invoice@3")), note="Right.")
    examples = Examples(service.database, service.contracts)
    [example] = await examples.similar(TENANT, find_bundled("gst-invoice"), text)
    assert (example.record, list(example.unlabelled)) == (read | {"schema_version": 4}, [])


# Learning


async def test_a_rejected_duplicate_is_no_label_and_is_counted_apart(client, service):
    await send(service)
    await service.contracts.change_policy(TENANT, "invoice", Policy(audit_rate=1))
    duplicate, junk = await send(service, invoice(copy="Copy")), await send(service, invoice("B-2"))
    junk_again = await send(service, invoice("B-2"))
    assert (codes(duplicate), codes(junk_again)) == (["duplicate", "audit"], ["audit"])
    for each in (duplicate, junk_again, junk):
        await reject(service, each)

    export = Export(
        service.database, service.contracts, TENANT, await service.contracts.find(TENANT, "invoice")
    )
    assert [case["id"] async for case in export.cases()] == [junk.id]
    assert (await export.contents()).cases == 1
    assert await rows_of(service, select(labels.labels.c.extraction_id)) == [(junk.id,)]
    assert await service.database.read(labels.with_document, duplicate.id) is None
    shown = (await client.get("/metrics")).text
    for series, label, count in [("reviews", 'decision="duplicate"', 2), ("findings", 'code="duplicate"', 1)]:
        [line] = [each for each in shown.splitlines() if f"assay_{series}_total" in each and label in each]
        assert float(line.split()[-1]) == count


async def test_duplicates_count_neither_for_nor_against_a_bound(client, service):
    await service.contracts.change_policy(TENANT, "invoice", Policy(max_error=0.4, audit_rate=1))
    numbers = [sha256(bytes([each])).hexdigest()[:12] for each in range(90)]
    texts = {number: invoice(number, copy=" ".join(number[each:] for each in range(8))) for number in numbers}
    cases = [dumps({"id": number, "text": texts[number], "expected": record(number)}) for number in numbers]
    (await client.post("/v1/contracts/invoice/labels", content="\n".join(cases))).raise_for_status()
    await service.calibration.run(TENANT, "invoice", service.engine)

    async def drawing(rate):
        await service.contracts.change_policy(TENANT, "invoice", Policy(audit_rate=rate), merge=True)

    text = texts[numbers[0]]
    await drawing(1e-9)
    first, held = await send(service, text), await send(service, text)
    await drawing(1)
    audited = await send(service, text)
    assert [codes(each) for each in (first, held, audited)] == [[], ["duplicate"], ["duplicate", "audit"]]
    await reject(service, audited)
    await report(service, first)
    await accept(service, held)
    await reject(service, first)
    assert await rows_of(service, select(audits.c.wrong)) == [(None,)]
    assert dict(await rows_of(service, select(fates.c.extraction_id, fates.c.fate))) == {
        first.id: "accepted",
        audited.id: "audited",
    }


# Reach


@pytest.mark.parametrize(("contract", "copy"), [("invoice", "Copy"), ("invoice", ""), ("plain", "")])
async def test_a_submit_key_learns_nothing_of_anothers_extraction(client, service, contract, copy):
    ada, ben = [await bearer(client, TENANT, "submit") for _ in range(2)]
    admin = await bearer(client, TENANT, "admin")

    def post(key, copy, **more):
        body = {"contract": contract, "text": invoice(copy=copy)} | more
        return client.post("/v1/extractions", json=body, headers=key)

    first = (await post(ada, "")).json()["id"]
    posted = await post(ben, copy, webhook=HOOK)
    url = posted.headers["location"]
    streamed = await post(ben | {"Accept": "text/event-stream"}, copy)
    answers = [posted, streamed, *[await client.get(each, headers=ben) for each in (url, "/v1/extractions")]]
    assert [each.status_code for each in answers] == [200] * 4
    [webhook] = await rows_of(service, select(deliveries.c.event))
    assert first not in repr([webhook, *(each.text for each in answers)])
    assert posted.json()["status"] == ("accepted" if contract == "plain" else "needs_review")
    # Its own earlier copy of the file is named.
    assert answers[3].json()["items"][0]["duplicate_of"] == posted.json()["id"]

    assert (await client.get(url, headers=admin)).json()["duplicate_of"] == first
    listed = (await client.get("/v1/extractions", headers=admin)).json()["items"]
    assert [each["duplicate_of"] for each in listed] == [first, first, None]
    assert (await post(admin, copy)).json()["duplicate_of"] == first
    assert first in (await post(admin | {"Accept": "text/event-stream"}, copy)).text
    assert (await post(ada, copy)).json()["duplicate_of"] == first


async def test_a_version_that_is_alone_does_not_go_through_its_own_records(service, monkeypatch):
    monkeypatch.setattr(identities, "not_entered", None)
    assert [(await send(service, invoice(number))).status for number in ("A-1", "A-2")] == ["accepted"] * 2
