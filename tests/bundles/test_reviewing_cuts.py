"""A doubtful cut is held, a reviewer confirms or moves it, and the next split knows."""

import asyncio
import random
from itertools import pairwise

import pytest

from assay.workflow.contracts.policies import Policy
from support import post
from support.files import mail
from support.post import ADVERT, as_pdf, as_text, codes, delivery, invoice, outline, split_as
from support.processes import eventually
from support.service import LATER, assert_problem, bearer, everything_stored

PAGES = [*invoice(101, 500, pages=2), *invoice(102, 640), *delivery(7001)]
RIGHT = [([1, 2], "invoice"), ([3, 3], "invoice"), ([4, 4], "delivery")]
UNSURE = [(1, 2, "invoice", "end"), (3, 3, "invoice", "start"), (4, 4, "delivery")]
WRONG = [(1, 1, "invoice", "end"), (2, 3, "invoice", "start"), (4, 4, "delivery")]
ACCEPTED = [(*each, "accepted") for each in RIGHT]


async def review(api, bundle, documents, headers=None, **more):
    listed = [{"pages": pages, "contract": contract} for pages, contract in documents]
    return await api.post(
        f"/v1/bundles/{bundle['id']}/review", json={"documents": listed, **more}, headers=headers
    )


async def reasons(api, headers=None):
    return [codes(each) for each in (await api.get("/v1/reviews", headers=headers)).json()["items"]]


async def test_a_doubt_holds_a_record_until_its_cut_is_confirmed(api, monkeypatch):
    split_as(monkeypatch, *UNSURE)
    bundle = await api.send_bundle(as_pdf(PAGES))
    assert [codes(each) for each in bundle["extractions"]] == [["unsure_split"], ["unsure_split"], []]
    assert bundle["extractions"][0]["candidate"]["total"] == 500
    calls = len(api.service.engine.requests)
    after = (await review(api, bundle, RIGHT)).json()
    assert outline(after) == ACCEPTED
    assert [each["id"] for each in after["extractions"]] == [each["id"] for each in bundle["extractions"]]
    assert {each["decided_by"] for each in after["extractions"]} == {"checks"}
    assert (len(api.service.engine.requests), await reasons(api), after["revision"]) == (calls, [], 0)


@pytest.mark.parametrize(("on_fail", "status"), [("review", "needs_review"), ("reject", "rejected")])
async def test_confirming_a_cut_answers_no_other_finding(api, monkeypatch, on_fail, status):
    rules = [{"name": "small", "check": "data.total < 600", "on_fail": on_fail}]
    await api.service.contracts.add("default", "invoice", 2, post.INVOICE | {"rules": rules})
    split_as(monkeypatch, *UNSURE)
    bundle = await api.send_bundle(as_text(PAGES), contracts=["invoice@2", "delivery"])
    assert bundle["extractions"][1]["status"] == "needs_review"
    large = (await review(api, bundle, RIGHT)).json()["extractions"][1]
    assert (large["status"], codes(large)) == (status, ["rule_failed"])
    assert (await api.get("/v1/reviews?reason=unsure_split")).json()["items"] == []


async def test_confirming_two_copies_accepts_only_one(api, monkeypatch):
    await api.service.contracts.add("default", "once", 1, post.INVOICE | {"identity": ["/invoice_number"]})
    split_as(monkeypatch, (1, 1, "once", "end"), (2, 2, "once", "start"))
    bundle = await api.send_bundle(as_text([*invoice(101), *invoice(101)]), contracts=["once"])
    first, second = (await review(api, bundle, [([1, 1], "once"), ([2, 2], "once")])).json()["extractions"]
    assert (first["status"], second["duplicate_of"], await reasons(api)) == (
        "accepted",
        first["id"],
        [["duplicate"]],
    )


async def test_confirming_a_cut_does_not_accept_a_record_that_was_since_reported(api, monkeypatch):
    split_as(monkeypatch, *UNSURE)
    bundle = await api.send_bundle(as_text(PAGES))
    path = f"/v1/extractions/{bundle['extractions'][0]['id']}"
    assert (await api.post(f"{path}/review", json={"decision": "accept"})).json()["status"] == "accepted"
    await api.post(f"{path}/report", json={"note": "The total is wrong."})
    await review(api, bundle, RIGHT)
    assert await reasons(api) == [["reported"]]


@pytest.mark.parametrize("saved", [as_pdf, as_text, lambda pages: as_text(pages).encode()])
async def test_moving_a_cut_replaces_the_extractions_on_both_sides(api, monkeypatch, saved):
    split_as(monkeypatch, *WRONG)
    bundle = await api.send_bundle(saved(PAGES))
    assert (await review(api, bundle, RIGHT, revision=0)).is_success
    after = await api.finished(bundle)
    assert (outline(after), after["revision"]) == (ACCEPTED, 1)
    assert [each["data"].get("total") for each in after["extractions"]] == [500, 640, None]
    assert after["extractions"][2]["id"] == bundle["extractions"][2]["id"]
    for old in bundle["extractions"][:2]:
        replaced = (await api.get(f"/v1/extractions/{old['id']}")).json()
        assert (replaced["status"], codes(replaced)) == ("rejected", ["replaced"])
    assert await reasons(api) == []
    # Sent again, it changes nothing. Another review of the old state is refused.
    assert (await review(api, bundle, RIGHT, revision=0)).json() == after
    assert_problem(await review(api, bundle, [([1, 3], "invoice")], revision=0), 409)


async def test_a_record_that_was_wrongly_accepted_is_withdrawn_and_frees_its_identity(api, monkeypatch):
    await api.service.contracts.add("default", "once", 1, post.INVOICE | {"identity": ["/invoice_number"]})
    split_as(monkeypatch, (1, 1, "once"), (2, 2, None))
    bundle = await api.send_bundle(as_text([*invoice(101), "Terms: pay within a month."]), contracts=["once"])
    assert bundle["extractions"][0]["status"] == "accepted"
    await review(api, bundle, [([1, 2], "once")])
    assert outline(await api.finished(bundle)) == [([1, 2], "once", "accepted")]
    assert len((await api.get("/v1/extractions?status=accepted")).json()["items"]) == 1


async def test_a_type_can_be_given_taken_away_and_confirmed_as_none(api, monkeypatch):
    split_as(monkeypatch, (1, 1, None), (2, 2, "invoice", "type"), (3, 3, None))
    bundle = await api.send_bundle(as_pdf([*delivery(7001), ADVERT, ADVERT]))
    await review(api, bundle, [([1, 1], "delivery"), ([2, 2], None), ([3, 3], None)])
    given, taken, confirmed = (await api.finished(bundle))["extractions"]
    assert (given["contract"], given["status"]) == ("delivery@1", "accepted")
    assert [(each["status"], codes(each)) for each in (taken, confirmed)] == [
        ("rejected", ["unrecognised"])
    ] * 2
    assert confirmed["id"] == bundle["extractions"][2]["id"]


async def test_a_review_while_the_documents_are_being_read_counts(api, monkeypatch):
    opened = asyncio.Event()

    async def slowly(request):
        await opened.wait()
        return post.read(request)

    api.service.engine.script = [slowly]
    split_as(monkeypatch, (1, 2, "invoice", "end"), (3, 4, "invoice", "start"))
    bundle = await api.send_bundle(as_text(PAGES), LATER)
    await eventually(lambda: len(api.service.engine.requests) == 2)
    assert (await review(api, bundle, RIGHT)).is_success
    opened.set()
    assert outline(await api.finished(bundle)) == ACCEPTED
    everything = (await api.get("/v1/extractions")).json()["items"]
    assert sorted(each["status"] for each in everything) == ["accepted"] * 3 + ["rejected"]


async def test_two_reviews_at_once_leave_each_page_in_one_extraction(api, monkeypatch):
    split_as(monkeypatch, *WRONG)
    bundle = await api.send_bundle(as_pdf(PAGES))
    one, other = RIGHT[:2], [([1, 3], "invoice")]
    answers = await asyncio.gather(*(review(api, bundle, each, revision=0) for each in (one, other)))
    assert sorted(each.status_code for each in answers) == [200, 409]
    won = one if answers[0].is_success else other
    assert [each[:2] for each in outline(await api.finished(bundle))] == [*won, RIGHT[2]]


@pytest.mark.parametrize("saved", [as_pdf, as_text, lambda pages: as_text(pages).encode()])
async def test_after_any_cuts_each_extraction_has_just_its_pages(api, monkeypatch, saved):
    pages = [f"Sheet S{n}X" if n not in (3, 6) else "" for n in range(1, 8)]
    split_as(monkeypatch, (1, 3, None), (4, 6, None), (7, 7, None))
    bundle, pick = await api.send_bundle(saved(pages)), random.Random(1)
    for _ in range(4):
        starts = [1, *sorted(pick.sample([2, 4, 5, 7], pick.randint(0, 3))), 8]
        wanted = [([first, end - 1], None) for first, end in pairwise(starts)]
        assert (await review(api, bundle, wanted)).is_success
        after = (await api.finished(bundle))["extractions"]
        assert [each["pages"] for each in after] == [each for each, _ in wanted]
        for each in after:
            text = (await api.get(f"/v1/extractions/{each['id']}/document")).json()["text"]
            assert [page.strip() for page in text.split("\f")] == pages[
                each["pages"][0] - 1 : each["pages"][1]
            ]


@pytest.mark.parametrize(
    ("documents", "words"),
    [
        ([([1, 1], "invoice")], "Page 2 is in no document"),
        ([([2, 2], "invoice")], "Page 1 is in no document"),
        ([([1, 2], "invoice"), ([2, 3], "invoice")], "Page 2 is in two"),
        ([([1, 2], "invoice"), ([1, 2], "invoice")], "Page 1 is in two"),
        ([([4, 5], "invoice")], "no page 5"),
        ([([2, 1], "invoice")], "the first page"),
        ([([3, 4], "invoice")], "another attachment"),
        ([([1, 2], "ticket-triage")], "invoice@1, delivery@1"),
        ([(None, "invoice")], "`pages` or `id`"),
    ],
)
async def test_a_review_that_makes_no_sense_is_refused(api, documents, words):
    bundle = await api.send_bundle(
        mail(**{"a.pdf": as_pdf(PAGES[:3]), "b.pdf": as_pdf(PAGES[3:])}).as_bytes()
    )
    assert_problem(await review(api, bundle, documents), 422, words)
    assert await api.finished(bundle) == bundle


async def test_an_attachment_without_pages_is_named_by_its_id(api, monkeypatch):
    page = "".join(f"<p>{line}</p>" for line in delivery(7001)[0].split("\n"))
    split_as(monkeypatch, (1, 1, None))
    bundle = await api.send_bundle(f"<!doctype html><html><body>{page}</body></html>".encode())
    documents = [{"id": bundle["extractions"][0]["id"], "contract": "delivery"}]
    await api.post(f"/v1/bundles/{bundle['id']}/review", json={"documents": documents})
    assert outline(await api.finished(bundle)) == [(None, "delivery", "accepted")]


async def test_pages_that_have_expired_do_not_come_back(api, monkeypatch):
    split_as(monkeypatch, *UNSURE)
    bundle = await api.send_bundle(as_text(PAGES))
    await api.service.contracts.change_policy("default", "delivery", Policy(retention_days=0))
    await api.service.retention.sweep()
    assert_problem(await review(api, bundle, [([3, 4], "invoice")]), 410)
    assert outline((await review(api, bundle, RIGHT[:2])).json()) == ACCEPTED


@pytest.mark.parametrize("way", ["erased", "expired"])
async def test_pages_that_go_also_go_from_the_extraction_that_had_them_before(api, monkeypatch, way):
    split_as(monkeypatch, (1, 2, "invoice"), (3, 4, "invoice", "inside"))
    bundle = await api.send_bundle(as_text(PAGES))
    await review(api, bundle, RIGHT)
    note = (await api.finished(bundle))["extractions"][2]
    if way == "erased":
        await api.delete(f"/v1/extractions/{note['id']}")
    else:
        policy = Policy(retention_days=0, redact_paths=["/delivery_number"])
        await api.service.contracts.change_policy("default", "delivery", policy)
        await api.service.retention.sweep()
    stored = await everything_stored(api.service)
    assert ["DN-7001" in stored, "INV-102" in stored] == [False, True]
    assert codes((await api.get(f"/v1/extractions/{bundle['extractions'][1]['id']}")).json()) == ["replaced"]


async def test_what_another_reviewer_has_claimed_is_neither_replaced_nor_accepted(api, monkeypatch):
    split_as(monkeypatch, *UNSURE)
    bundle = await api.send_bundle(as_text(PAGES))
    asha, ben = await bearer(api, "default", "review"), await bearer(api, "default", "review")
    caller = await api.service.access.holder_of(asha["Authorization"].split()[1])
    await api.service.reviewing.queue.claim(caller, bundle["extractions"][0]["id"])
    assert_problem(await review(api, bundle, [([1, 3], "invoice")], ben), 409, "claimed")
    after = (await review(api, bundle, RIGHT, ben)).json()
    assert [each["status"] for each in after["extractions"]] == ["needs_review", "accepted", "accepted"]
    assert_problem(await review(api, bundle, RIGHT, await bearer(api, "default", "submit")), 403)


async def test_the_next_split_is_given_what_reviewers_settled_until_it_is_erased(api, monkeypatch):
    def known(task):
        return sorted((each.contract.name if each.contract else "", each.pages) for each in task.known)

    tasks = split_as(monkeypatch, *WRONG, (5, 5, None))
    text = as_text([*PAGES, ADVERT])
    bundle = await api.send_bundle(text)
    await review(api, bundle, [*RIGHT, ([5, 5], None)])
    await api.finished(bundle)
    await api.send_bundle(text)
    invoices = [("invoice", tuple(PAGES[:2])), ("invoice", (PAGES[2],))]
    assert (known(tasks[0]), known(tasks[1])) == ([], [("", (ADVERT,)), *invoices])
    # It might fit a contract that was not on offer then.
    await api.send_bundle(text, contracts=["invoice", "gst-invoice"])
    assert known(tasks[2]) == invoices
    await api.delete(f"/v1/bundles/{bundle['id']}")
    await api.send_bundle(text)
    assert known(tasks[3]) == []
