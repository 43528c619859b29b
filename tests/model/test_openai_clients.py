"""Programs for OpenAI's SDK and for Instructor get typed records from a real model, by a base URL alone."""

import instructor
import openai
import pytest
from pydantic import BaseModel

from model.servers import Server, on_vllm

pytestmark = [pytest.mark.model, on_vllm(Server.CAPABLE)]

TEXT = "Invoice\nInvoice number: INV-2041\nVendor: Zanzibar Traders\nTotal: 740.10"
ASKED = {
    "model": "gpt-4o",
    "messages": [{"role": "system", "content": "Extract the invoice."}, {"role": "user", "content": TEXT}],
}
RIGHT = {"invoice_number": "INV-2041", "vendor": "Zanzibar Traders", "total": 740.10}


class Invoice(BaseModel):
    invoice_number: str
    vendor: str
    total: float


@pytest.fixture
def client(vllm, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with openai.OpenAI(base_url=f"{vllm.assay.url}/v1", api_key="sk-for-openai") as client:
        yield client


def test_parse(client):
    message = client.chat.completions.parse(**ASKED, response_format=Invoice).choices[0].message
    assert message.parsed == Invoice(**RIGHT), message.refusal


def test_streaming(client):
    with client.chat.completions.stream(**ASKED, response_format=Invoice) as stream:
        message = stream.get_final_completion().choices[0].message
    assert message.parsed == Invoice(**RIGHT), message.refusal


def test_instructor_in_its_default_mode(client):
    assert instructor.from_openai(client).create(**ASKED, response_model=Invoice).model_dump() == RIGHT


def test_instructor_with_json_schema(client):
    patched = instructor.from_openai(client, mode=instructor.Mode.JSON_SCHEMA)
    assert patched.create(**ASKED, response_model=Invoice).model_dump() == RIGHT
