"""`verify`, and contracts that are dicts or lists."""

from decimal import Decimal

import httpx
import pytest
from pydantic import BaseModel, Field

import assay_client
from assay_client import Accepted, Contract, Failed, NeedsReview, Unfit
from support.files import at, pdf
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, assert_problem

PDF = pdf(at(40, 40, "Zanzibar Traders") + at(40, 60, "Total 7,400.10"))


class Bill(BaseModel):
    vendor: str
    total: Decimal


def test_text_and_files_are_verified_with_no_model_call_and_nothing_stored(either, served, tmp_path):
    served.replies()
    (tmp_path / "bill.pdf").write_bytes(PDF)
    from_text = either.verify(Bill, TEXT, Bill(**RIGHT))
    from_file = either.verify(Bill, tmp_path / "bill.pdf", RIGHT)
    assert (type(from_text), from_text.unwrap(), from_file.unwrap()) == (Accepted, *[Bill(**RIGHT)] * 2)
    assert from_file.fields["/total"].evidence[0].page == 1
    assert (served.engine.requests, either.extractions().items) == ([], [])


def test_a_verification_has_each_outcome(assay):
    class Small(Bill):
        total: Decimal = Field(max_digits=2)

    stored = assay.store("bill", 1, BILL)
    held = assay.verify(stored, TEXT, TOO_LARGE)
    assert (type(held), held.contract, held.findings[0].rule) == (NeedsReview, "bill@1", "small")
    assert assay.verify("bill", PDF, "{").findings[0].code == "malformed_json"
    assert type(assay.verify(Small, TEXT, RIGHT)) is Unfit
    unreadable = assay.verify("bill", b"%PDF-1.7", RIGHT)
    assert (type(unreadable), unreadable.findings[0].code) == (Failed, "unreadable_document")
    with pytest.raises(assay_client.NotFound):
        assay.verify("no-such-contract", b"%PDF-1.7", RIGHT)


def test_a_form_takes_its_reply_as_a_file_and_names_a_missing_part(served):
    def post(**files):
        headers = {"Authorization": f"Bearer {served.key('submit')}"}
        data = {"contract": Contract(Bill).to_json()}
        return httpx.post(f"{served.url}/v1/verifications", data=data, files=files, headers=headers)

    reply = b'{"vendor": "Zanzibar Traders", "total": 7400.10}'
    assert post(file=PDF, reply=reply).json()["status"] == "accepted"
    for encoding in ("utf-8-sig", "utf-16"):
        assert post(file=PDF, reply=reply.decode().encode(encoding)).json()["status"] == "accepted"
    as_field = (None, reply.decode().encode("utf-8-sig"))
    assert post(file=PDF, reply=as_field, inputs="{}".encode("utf-8-sig")).json()["status"] == "accepted"
    assert_problem(post(file=PDF, reply=reply.replace(b"Z", b"\xc9")), 400, "Save it as UTF-8")
    assert_problem(post(file=PDF), 422, "reply")
    assert_problem(post(reply=reply), 422, "`file`")


def test_a_dict_is_a_contract_wherever_one_is_taken(assay, served):
    served.replies(RIGHT)
    assert assay.extract(BILL["schema"], TEXT).unwrap() == RIGHT
    assert assay.wait(assay.submit(BILL, TEXT.encode()).id).unwrap() == RIGHT
    assert assay.extract(assay.store("bill", 1, BILL), TEXT).unwrap() == RIGHT
    assert assay.contract("bill", 1) == BILL


def test_a_list_of_models_is_read_stored_verified_and_reviewed(assay, served):
    bills = [Bill(**RIGHT)]
    served.replies({"items": [RIGHT]}, {"items": [RIGHT | {"vendor": "Nobody"}]})
    assert assay.extract(list[Bill], TEXT).unwrap() == bills
    stored = assay.store("bills", 1, Contract(list[Bill], max_repairs=0, examples=[(TEXT, bills)]))
    assert assay.verify(stored, TEXT, bills).unwrap() == bills
    held = assay.extract(stored, TEXT)
    assay.accept(held.id, bills)
    assert assay.get(held.id, list[Bill]).unwrap() == bills


def test_to_json_is_what_the_service_sent(assay, served):
    served.replies(RIGHT)
    outcome = assay.get(assay.extract(Bill, TEXT).id, Bill)
    headers = {"Authorization": f"Bearer {served.key('admin')}"}
    assert outcome.to_json() == httpx.get(f"{served.url}/v1/extractions/{outcome.id}", headers=headers).text


def test_json_may_be_bytes_and_a_mistaken_argument_is_named(assay, tmp_path):
    assert assay.verify(BILL, TEXT, b'{"vendor": "Zanzibar Traders", "total": 7400.10}').unwrap() == RIGHT
    with pytest.raises(TypeError, match="read_bytes"):
        assay.verify(BILL, TEXT, tmp_path / "reply.json")
    with pytest.raises(TypeError, match="JSON Schema"):
        assay.store("bill", 1, {"vendor": str})
