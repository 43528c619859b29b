"""Splitting a file through the client."""

import pytest
from pydantic import BaseModel

from assay.engines.base import EngineUnavailable
from assay_client import BundlePending
from support import post
from support.post import as_pdf, as_text, delivery, invoice

PAGES = [*invoice(101, 500, pages=2), *delivery(7001)]


class Invoice(BaseModel):
    """An invoice from a supplier."""

    invoice_number: str
    total: int


@pytest.mark.parametrize("saved", [as_pdf, as_text])
def test_each_record_has_the_type_of_its_own_contract(served, either, saved):
    served.replies(post.read)
    bundle = either.split([Invoice, post.DELIVERY], saved(PAGES))
    bill, note = bundle.extractions
    assert (bill.pages, bill.unwrap()) == ((1, 2), Invoice(invoice_number="INV-101", total=500))
    assert (note.pages, note.bundle_id, note.unwrap()["carrier"]) == ((3, 3), bundle.id, "Heron Freight")
    assert either.bundle(bundle.id, [Invoice, post.DELIVERY]).extractions[0].unwrap() == bill.unwrap()
    assert either.bundle(bundle.id).extractions[0].unwrap() == {"invoice_number": "INV-101", "total": 500}


def test_a_wait_that_runs_out_gives_the_bundle_which_goes_on(served, assay, monkeypatch):
    served.replies(post.read)
    with monkeypatch.context() as patch:
        patch.setattr(served.engine, "outage", EngineUnavailable("Away."))
        with pytest.raises(BundlePending) as raised:
            assay.split([Invoice, post.DELIVERY], as_text(PAGES), timeout=0.2)
    again = assay.split(
        [Invoice, post.DELIVERY], as_text(PAGES), idempotency_key=raised.value.idempotency_key
    )
    assert (again.id, len(again.extractions)) == (raised.value.bundle.id, 2)


def test_one_name_is_not_taken_for_a_list_of_letters(assay):
    with pytest.raises(TypeError, match="as a list"):
        assay.split("invoice", "text")
