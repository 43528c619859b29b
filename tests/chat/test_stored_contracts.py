"""A stored contract's name as `model`, alone or with the program's own type."""

import json
from decimal import Decimal

import openai
import pytest
from pydantic import BaseModel, Field, create_model

from support.chat import ASKED, BILLED, Bill, user
from support.service import BILL, RIGHT, TEXT, TOO_LARGE

NAMED = {"model": "bill", "messages": [user(TEXT)]}
OPTIONAL = {"note": {"type": "string"}, "tax": {"type": "number", "default": 0}}
WIDER = {"schema": BILL["schema"] | {"properties": BILL["schema"]["properties"] | OPTIONAL}}


@pytest.fixture(autouse=True)
def stored(served):
    served.store("bill", BILL)


@pytest.mark.parametrize("form", [openai.omit, {"type": "json_object"}, {"type": "text"}])
@pytest.mark.parametrize("model", ["bill", "bill@1"])
def test_a_name_alone_gives_the_contracts_record(client, model, form):
    completion = client.chat.completions.create(**NAMED | {"model": model}, response_format=form)
    assert json.loads(completion.choices[0].message.content, parse_float=Decimal) == RIGHT
    assert (completion.model, completion.assay["ignored"]) == ("bill@1", [])


def test_its_rules_apply_when_the_program_sends_a_type_too(served, client):
    served.replies(RIGHT, TOO_LARGE)
    accepted, refused = (client.chat.completions.parse(**NAMED, response_format=Bill) for _ in range(2))

    assert (accepted.model, accepted.choices[0].message.parsed) == ("bill@1", BILLED)
    assert "rule_failed (small) at /total" in refused.choices[0].message.refusal


def test_a_type_with_fewer_fields_gets_only_those_and_the_rules_still_see_all(served, client):
    vendor = create_model("Vendor", vendor=str)
    served.replies(RIGHT, TOO_LARGE)
    accepted, refused = (client.chat.completions.parse(**NAMED, response_format=vendor) for _ in range(2))

    assert accepted.choices[0].message.content == '{"vendor":"Zanzibar Traders"}'
    assert "rule_failed" in refused.choices[0].message.refusal


def test_what_the_contract_leaves_out_comes_as_its_default_or_as_null(served, client):
    class Full(Bill):
        note: str | None
        tax: float = 19

    served.store("wider", WIDER)
    completion = client.chat.completions.parse(**NAMED | {"model": "wider"}, response_format=Full)
    assert completion.choices[0].message.parsed == Full(**RIGHT, note=None, tax=0)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"vendor": str, "iban": (str | None, None)}, "It has no `/iban`."),
        ({"vendor": list[str]}, "Its `/vendor` is string, and not array."),
        ({"total": str}, "Its `/total` is number, and not string."),
    ],
)
def test_a_type_that_the_contract_cannot_fill_is_refused_before_anything_is_stored(
    served, client, fields, said
):
    with pytest.raises(openai.BadRequestError) as raised:
        client.chat.completions.parse(**NAMED, response_format=create_model("Other", **fields))

    assert (raised.value.code, raised.value.param) == ("schema_mismatch", "response_format")
    assert said in raised.value.body["message"]
    assert served.extractions() == []


def test_an_accepted_record_that_the_programs_schema_refuses_is_a_refusal(client):
    class Small(BaseModel):
        total: Decimal = Field(le=100)

    message = client.chat.completions.parse(**NAMED, response_format=Small).choices[0].message
    assert message.content is None
    assert "was accepted, but its record doesn't fit your schema. /total" in message.refusal


def test_its_own_prompt_is_used_and_the_answer_says_so(served, client):
    completion = client.chat.completions.parse(**ASKED | {"model": "bill"}, response_format=Bill)
    assert (completion.model, completion.assay["ignored"]) == ("bill@1", ["prompt"])
    assert "Read the bill." not in served.engine.requests[0].messages[0].content


def test_inputs_go_in_the_body(served, client):
    inputs = {"type": "object", "properties": {"limit": {"type": "number"}}, "required": ["limit"]}
    served.store(
        "limited",
        BILL | {"inputs": inputs, "rules": [{"name": "under", "check": "data.total < inputs.limit"}]},
    )

    def ask(**body):
        return (
            client.chat.completions.create(**NAMED | {"model": "limited"}, extra_body=body).choices[0].message
        )

    assert ask(inputs={"limit": 8000}).content
    assert "rule_failed (under)" in ask(inputs={"limit": 10}).refusal
    with pytest.raises(openai.BadRequestError, match="limit") as raised:
        ask()
    assert raised.value.param == "inputs"


@pytest.mark.parametrize("model", ["meta-llama/Llama-3.1-8B", "qwen3:4b", "inline", ""])
def test_any_other_name_will_do_with_a_schema(client, model):
    completion = client.chat.completions.parse(**NAMED | {"model": model}, response_format=Bill)
    assert completion.model.startswith("inline@")


@pytest.mark.parametrize(("model", "form"), [("gpt-4o", openai.omit), ("bill@2", Bill), ("bil@1", Bill)])
def test_a_missing_contract_is_not_found_if_it_is_needed_or_has_a_version(client, model, form):
    with pytest.raises(openai.NotFoundError) as raised:
        client.chat.completions.parse(**NAMED | {"model": model}, response_format=form)
    assert (raised.value.code, raised.value.param) == ("model_not_found", "model")


def test_the_models_are_the_contracts_that_the_key_reaches(served, client):
    owners = {model.id: model.owned_by for model in client.models.list()}
    assert (owners["bill"], owners["gst-invoice"]) == (served.tenant, "assay")
    with served.client(served.key("submit", contracts=["bill"])) as limited:
        assert [model.id for model in limited.models.list()] == ["bill"]
    with served.client(served.key("submit", tenant="stranger")) as stranger:
        assert "bill" not in [model.id for model in stranger.models.list()]


def test_a_limited_key_may_use_only_its_contracts(served):
    with served.client(served.key("submit", contracts=["bill"])) as limited:
        assert limited.chat.completions.parse(**NAMED, response_format=Bill).model == "bill@1"
        with pytest.raises(openai.PermissionDeniedError, match="limited to stored contracts"):
            limited.chat.completions.parse(**ASKED, response_format=Bill)
        with pytest.raises(openai.NotFoundError):
            limited.chat.completions.create(**NAMED | {"model": "gst-invoice"})
