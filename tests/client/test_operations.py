"""Each thing that a client can do, against the real service."""

import asyncio
import pickle
from decimal import Decimal

import httpx
import pytest
from pydantic import BaseModel

import assay_client
from assay.workflow.records.retention import Retention
from assay_client import (
    Accepted,
    Assay,
    AsyncAssay,
    Contract,
    Failed,
    Label,
    NeedsReview,
    Outcome,
    Pending,
    Rule,
    Stored,
)
from support.files import at, pdf
from support.service import RIGHT, TEXT, TOO_LARGE, Gate


class Bill(BaseModel):
    vendor: str
    total: Decimal


SMALL = Contract(Bill, rules=[Rule("small", "data.total < 9000", paths=["/total"])])


@pytest.mark.parametrize("form", ["text", "bytes", "path"])
def test_a_document_is_text_bytes_or_a_path(served, either, form, tmp_path):
    (tmp_path / "bill.txt").write_text(TEXT)
    document = {"text": TEXT, "bytes": TEXT.encode(), "path": tmp_path / "bill.txt"}[form]
    metadata = {"row": 17, "rate": Decimal("0.10"), "by": "Zoë"}
    served.replies(RIGHT)

    outcome = either.extract(SMALL, document, metadata=metadata)

    assert outcome.unwrap() == Bill(**RIGHT)
    assert repr(outcome.metadata) == repr(metadata)


def test_a_stored_contract_gives_an_instance_or_with_no_model_a_dict(served, either):
    served.replies(RIGHT)
    stored = either.store("bill", 1, SMALL)

    assert stored == either.store("bill", 1, SMALL) == Stored("bill@1", Bill)
    assert either.extract(stored, TEXT).unwrap() == Bill(**RIGHT)
    assert either.extract("bill", TEXT.encode()).unwrap() == RIGHT
    with pytest.raises(assay_client.Conflict):
        either.store("bill", 1, Bill)


def test_an_empty_file_is_an_outcome_and_a_missing_one_an_error(either, tmp_path):
    outcome = either.extract(Bill, b"")

    assert isinstance(outcome, Failed)
    assert outcome.findings[0].code == "unreadable_document"
    with pytest.raises(FileNotFoundError):
        either.extract(Bill, tmp_path / "missing.txt")


def test_unwrapping_what_needs_a_review_says_why_without_its_values(served, assay):
    served.replies(TOO_LARGE)
    outcome = assay.extract(SMALL, TEXT)

    with pytest.raises(assay_client.NotAccepted) as raised:
        outcome.unwrap()

    assert str(raised.value) == f"Extraction {outcome.id} is NeedsReview. small /total"
    assert pickle.loads(pickle.dumps(raised.value)).outcome.candidate == TOO_LARGE


def test_background_work_is_waited_for_and_a_wait_that_ends_loses_nothing(served, either):
    served.replies(gate := Gate())
    pending = either.submit(Bill, TEXT)

    assert isinstance(pending, Pending)
    assert isinstance(either.get(pending.id), Pending)
    with pytest.raises(TimeoutError):
        either.wait(pending.id, timeout=0.1)
    with pytest.raises(assay_client.StillPending) as raised:
        either.extract(Bill, TEXT, timeout=0)

    served.call(gate.opened.set)
    assert either.wait(pending.id, Bill).unwrap() == Bill(**RIGHT)
    again = either.extract(Bill, TEXT, idempotency_key=raised.value.idempotency_key)
    assert (type(again), again.id) == (Accepted, raised.value.extraction.id)


def test_a_reviewer_pages_through_the_queue_and_decides(served, either):
    served.replies(TOO_LARGE)
    corrected, overridden, rejected = (either.extract(SMALL, TEXT).id for _ in range(3))
    first = either.review_queue(limit=2)
    last = either.review_queue(cursor=first.next_cursor)

    assert [each.id for each in first.items + last.items] == [corrected, overridden, rejected]
    assert (type(last.items[0]), last.next_cursor) == (NeedsReview, None)
    with pytest.raises(assay_client.Invalid) as raised:
        either.accept(overridden)
    assert raised.value.problem.findings[0].rule == "small"
    assert either.accept(overridden, note="Agreed by phone.").decided_by == "reviewer"
    assert either.accept(corrected, Bill(**RIGHT)).fields["/total"].source == "reviewer"
    assert either.reject(rejected).candidate == TOO_LARGE
    with pytest.raises(assay_client.Conflict):
        either.reject(corrected)
    accepted = either.extractions(Bill, status="accepted").items
    assert [each.data for each in accepted] == [Bill(**TOO_LARGE), Bill(**RIGHT)]


def test_what_retention_or_erasure_took_is_not_given_as_data(served, assay):
    served.replies(RIGHT)
    id_ = assay.extract(assay.store("bill", 1, Bill), TEXT).id
    policy = {"retention_days": 0, "redact_paths": ["/vendor"]}
    headers = {"Authorization": f"Bearer {served.key('admin')}"}
    httpx.put(f"{served.url}/v1/contracts/bill/policy", json=policy, headers=headers).raise_for_status()
    served.call(Retention(served.service.database, served.service.contracts).sweep)

    outcome = assay.get(id_, Bill)

    assert (type(outcome), outcome.candidate) == (assay_client.Redacted, RIGHT | {"vendor": None})
    with pytest.raises(assay_client.Expired):
        assay.document(id_)
    assay.erase(id_)
    with pytest.raises(assay_client.NotFound):
        assay.get(id_)


def test_each_refusal_has_its_type_and_the_services_explanation(served, assay):
    with Assay(key="wrong") as stranger, pytest.raises(assay_client.Unauthorized, match="unknown or revoked"):
        stranger.extractions()
    with Assay(key=served.key("submit") + "\n") as submitter, pytest.raises(assay_client.Forbidden):
        submitter.review_queue()
    with pytest.raises(assay_client.NotFound, match="no extraction"):
        assay.get("?limit=1")
    with pytest.raises(assay_client.Invalid, match="surrogate"):
        assay.extract(Bill, "\ud800")
    with pytest.raises(assay_client.Invalid, match="ASSAY_WEBHOOK_ALLOW"):
        assay.submit(Bill, TEXT, webhook=served.url)
    with pytest.raises(assay_client.Invalid, match="Did you mean `total`") as raised:
        assay.extract(Contract(Bill, rules=[Rule("small", "data.totl < 9000")]), TEXT)
    assert raised.value.problem.errors[0].path == "/rules/0/check"


def test_a_key_of_ones_own_stands_for_one_request(served, assay):
    served.replies(RIGHT)

    ids = {assay.extract(Bill, TEXT.encode(), idempotency_key="märz/請求.txt").id for _ in range(2)}

    assert len(ids) == len(served.engine.requests) == 1
    with pytest.raises(assay_client.Invalid, match="different request"):
        assay.extract(Bill, "Another bill", idempotency_key="märz/請求.txt")


@pytest.mark.parametrize("key", [" march/1.txt", "march\n1.txt", "m\udce4rz/1.txt"])
def test_a_key_that_no_header_can_hold_is_not_blamed_on_the_service(assay, key):
    with pytest.raises(ValueError, match="idempotency key"):
        assay.submit("gst-invoice", "An invoice", idempotency_key=key)


async def test_many_tasks_share_one_async_client(served):
    served.replies(RIGHT)

    async def read(client, row) -> Outcome[Bill]:
        return await client.extract(Bill, TEXT, metadata={"row": row})

    async with AsyncAssay() as client:
        outcomes = await asyncio.gather(*(read(client, row) for row in range(20)))

    assert [(each.metadata["row"], each.data) for each in outcomes] == [(n, Bill(**RIGHT)) for n in range(20)]


def test_a_pdf_is_kept_and_its_record_has_boxes_and_confidence(served, assay):
    served.replies(RIGHT)
    file = pdf(at(40, 40, "Bill from Zanzibar Traders"), at(40, 700, "Total 7,400.10"))

    outcome = assay.extract(Bill, file)

    assert assay.file(outcome.id) == file
    assert 0 < outcome.confidence <= outcome.fields["/total"].confidence <= 1
    [span] = outcome.fields["/total"].evidence
    assert assay.document(outcome.id)[span.start : span.end] == span.text
    [box] = span.boxes
    assert span.page == box.page == 2
    assert box.left < box.right < 0.5 < box.top < box.bottom


def test_labels_are_imported_once_and_the_bound_is_read(assay):
    assay.store("bill", 1, Bill)
    labels = [Label(TEXT, Bill(**RIGHT)), Label("Zoë\u2028Total 5", {"vendor": "Zoë", "total": 5})]

    first, again = assay.import_labels("bill", labels[:1]), assay.import_labels("bill", labels, version=1)

    assert (first.imported, again.imported, again.already_there) == (1, 1, 1)
    assert {each.data.total for each in assay.extractions(Bill).items} == {RIGHT["total"], 5}
    with pytest.raises(assay_client.Invalid, match="line 2"):
        assay.import_labels("bill", [labels[0], Label("A bill", {"vendr": "A"})])
    bound = assay.bound("bill")
    assert (bound.contract, bound.status, bound.shown) == ("bill@1", "off", None)


@pytest.mark.parametrize(("route", "more"), [("extractions", {}), ("verifications", {"reply": "{}"})])
def test_an_inline_contract_cannot_name_a_python_rule_or_learn_which_are_installed(served, route, more):
    contract = {"schema": Bill.model_json_schema(), "rules": [{"name": "probe", "python": "acme-vendors"}]}

    answer = httpx.post(
        f"{served.url}/v1/{route}",
        json={"contract": contract, "text": TEXT, **more},
        headers={"Authorization": f"Bearer {served.key('submit')}"},
    )

    [error] = answer.json()["errors"]
    assert (answer.status_code, error["path"]) == (422, "/rules/0/python")
    assert error["message"].startswith("An inline contract can't name a Python rule.")
