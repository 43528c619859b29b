"""The library, and the client's `Contract`, with `images`."""

from dataclasses import replace

import pytest
from pydantic import BaseModel

import assay
from assay_client import Contract, Invalid
from support.files import pdf
from support.forms import ORDER_PAGE, STAMP, read_order


class Order(BaseModel):
    customer: str
    quantity: int


def test_the_model_sees_the_pages_of_a_file(engine):
    engine.script, engine.info = [read_order], replace(engine.info, max_pictures=1)

    plain = assay.extract(Contract(Order, images=True), pdf(ORDER_PAGE))
    handwritten = assay.extract(Contract(Order, images=True), pdf(STAMP))

    assert plain.unwrap().quantity == 100
    assert (handwritten.status, handwritten.candidate["quantity"]) == ("needs_review", 150)


def test_an_engine_without_vision_raises(engine):
    with pytest.raises(Invalid, match="takes no pictures"):
        assay.extract(Contract(Order, images=True), pdf(ORDER_PAGE))


def test_a_contract_without_images_is_written_without_the_key_and_so_keeps_its_digest():
    assert "images" not in Contract(Order).to_json()
