"""A real vision model reads what only a page's picture shows, and a model without vision refuses to try."""

import json
import os
from contextlib import aclosing

import httpx
import pytest
from PIL import Image

from assay.engines.base import Message, Picture, Request
from assay.engines.vllm.client import VllmEngine
from model.servers import MOST_PICTURES, Server, on_vllm
from support.files import at, box, pdf, saved
from support.records import closed

pytestmark = pytest.mark.model

STAMP = {
    # A model this small would pick the first of an enum's choices, whatever it sees.
    "schema": closed(color={"type": "string"}),
    "prompt": "What color is the square in the image?",
    "images": True,
}
INKS = {"red": "0.9 0 0 rg", "blue": "0 0 0.9 rg"}


def note(colour):
    return pdf(at(60, 80, "Delivery note 4471", size=20) + box(120, 220, 480, 580, INKS[colour]))


def submit(vllm, file):
    form = {"data": {"contract": json.dumps(STAMP)}, "files": {"file": file}}
    return httpx.post(f"{vllm.assay.url}/v1/extractions", **form, trust_env=False, timeout=None)


@on_vllm(Server.VISION)
def test_two_notes_with_the_same_text_get_the_answers_that_their_pictures_show(vllm):
    texts = set()
    for colour in INKS:
        extraction = submit(vllm, note(colour)).raise_for_status().json()

        assert (extraction["status"], extraction["candidate"]) == ("needs_review", {"color": colour})
        [finding] = extraction["findings"]
        assert (finding["code"], finding["paths"]) == ("not_in_document", ["/color"])
        assert "page 1" in finding["message"]
        document = httpx.get(f"{vllm.assay.url}/v1/extractions/{extraction['id']}/document", trust_env=False)
        texts.add(document.raise_for_status().json()["text"])
    assert texts == {"Delivery note 4471"}


@on_vllm(Server.VISION)
async def test_the_probe_finds_the_servers_limit_and_pictures_count_as_tokens(vllm):
    if os.environ.get("ASSAY_TEST_VISION_URL"):
        pytest.skip("The limit of the server that ASSAY_TEST_VISION_URL names is not known.")
    page = Picture(saved(Image.new("RGB", (300, 400), "white")), "image/png", 300, 400)
    async with aclosing(VllmEngine(vllm.url)) as engine:
        assert (await engine.ready()).max_pictures == MOST_PICTURES
        counts = []
        for pictures in ((), (page,)):
            request = Request(
                messages=(Message("user", "Hi", pictures),), grammar='start: "ok"', max_tokens=4
            )
            counts.append((await engine.complete(request)).prompt_tokens)
    assert counts[1] >= counts[0] + 64


@on_vllm(Server.LLGUIDANCE)
def test_a_model_without_vision_refuses_the_contract_at_submission(vllm):
    answer = submit(vllm, note("red"))

    assert answer.status_code == 422
    assert "ASSAY_VISION=true" in answer.json()["detail"]
