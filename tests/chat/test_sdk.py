"""Programs for OpenAI's SDK, which differ only in their base URL."""

import json
from decimal import Decimal
from typing import Annotated, Literal

import openai
import pytest
from pydantic import BaseModel, Field

from support.chat import ASKED, BILLED, INVENTED, Bill, json_schema, user
from support.service import BILL, RIGHT, TEXT

TOOL = openai.pydantic_function_tool(Bill)
FORCED = {"type": "function", "function": {"name": "Bill"}}


def test_parse_gives_a_typed_record_from_an_ordinary_extraction(served, client):
    completion = client.chat.completions.parse(
        **ASKED, response_format=Bill, metadata={"row": "17"}, temperature=0.9, max_tokens=1, seed=3
    )

    [choice] = completion.choices
    assert (choice.message.parsed, choice.message.refusal, choice.finish_reason) == (BILLED, None, "stop")
    assert choice.message.content == '{"vendor":"Zanzibar Traders","total":7400.10}'
    [extraction] = served.extractions()
    assert (completion.id, completion.model) == (extraction["id"], extraction["contract"])
    assert (extraction["status"], extraction["metadata"]) == ("accepted", {"row": "17"})
    assert completion.assay["extraction_id"] == completion.id
    assert completion.usage.total_tokens == 100 + extraction["usage"]["output_tokens"]
    assert served.document(completion.id) == TEXT
    assert "Read the bill." in served.engine.requests[0].messages[0].content


def test_a_record_that_is_not_accepted_is_a_refusal_with_the_id_and_the_findings(served, client):
    served.replies(INVENTED)
    completion = client.chat.completions.parse(**ASKED, response_format=Bill)

    message = completion.choices[0].message
    assert (message.parsed, message.content, message.tool_calls) == (None, None, None)
    assert f"Extraction {completion.id} needs a review" in message.refusal
    assert "- not_in_document at /vendor: " in message.refusal
    assert [each["code"] for each in completion.assay["findings"]] == ["not_in_document"]
    assert [each["id"] for each in served.http.get("/reviews").json()["items"]] == [completion.id]


def test_the_same_idempotency_key_gives_the_reviewed_record_later(served, client):
    served.replies(INVENTED)
    asked = ASKED | {"response_format": Bill, "extra_headers": {"Idempotency-Key": "bill-1"}}
    refused = client.chat.completions.parse(**asked)
    decision = {"decision": "accept", "data": {"vendor": "Zanzibar Traders", "total": 7400.10}}
    served.http.post(f"/extractions/{refused.id}/review", json=decision).raise_for_status()

    again = client.chat.completions.parse(**asked)

    assert (again.id, again.choices[0].message.parsed) == (refused.id, BILLED)
    with pytest.raises(openai.BadRequestError, match="different request"):
        client.chat.completions.parse(**asked | {"messages": [user("Another.")]})


def test_the_stream_helper_gives_a_typed_record_and_its_usage(client):
    options = {"include_usage": True}
    with client.chat.completions.stream(**ASKED, response_format=Bill, stream_options=options) as stream:
        done = [event.parsed for event in stream if event.type == "content.done"]
        completion = stream.get_final_completion()

    assert done == [completion.choices[0].message.parsed] == [BILLED]
    assert completion.usage.prompt_tokens == 100


def test_a_stream_holds_only_the_accepted_record_and_not_the_reply_that_was_repaired(served, client):
    served.replies(INVENTED, {"vendor": "Zanzibar Traders"})
    asked = ASKED | {"response_format": json_schema(BILL["schema"])}
    chunks = list(client.chat.completions.create(**asked, stream=True))

    assert len(served.engine.requests) > 1
    content = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    assert json.loads(content, parse_float=Decimal) == RIGHT
    assert [chunk.choices[0].finish_reason for chunk in chunks] == [None, None, "stop"]
    assert {chunk.id for chunk in chunks} == {served.extractions()[0]["id"]}


@pytest.mark.parametrize("form", [{"response_format": Bill}, {"tools": [TOOL], "tool_choice": FORCED}])
def test_a_streamed_refusal_has_no_content_and_no_call(served, client, form):
    served.replies(INVENTED)
    with client.chat.completions.stream(**ASKED, **form) as stream:
        completion = stream.get_final_completion()

    message = completion.choices[0].message
    assert (message.content, message.tool_calls) == (None, None)
    assert completion.id in message.refusal


@pytest.mark.parametrize("choice", [FORCED, "required", "auto", openai.omit])
def test_one_tool_gets_the_record_as_its_arguments(client, choice):
    completion = client.chat.completions.parse(**ASKED, tools=[TOOL], tool_choice=choice)
    with client.chat.completions.stream(**ASKED, tools=[TOOL], tool_choice=choice) as stream:
        streamed = stream.get_final_completion()

    for each in (completion, streamed):
        [call] = each.choices[0].message.tool_calls
        assert (call.function.name, call.function.parsed_arguments) == ("Bill", BILLED)
        assert (each.choices[0].message.content, each.choices[0].finish_reason) == (None, "tool_calls")


def test_a_named_tool_is_picked_from_several(client):
    other = openai.pydantic_function_tool(Bill, name="Other")
    completion = client.chat.completions.parse(**ASKED, tools=[other, TOOL], tool_choice=FORCED)
    assert completion.choices[0].message.tool_calls[0].function.name == "Bill"


def test_a_long_record_is_streamed_in_pieces(served, client):
    class Letter(BaseModel):
        body: Annotated[str, Field(json_schema_extra={"x-assay-origin": "input"})]
        vendor: str

    served.replies({"vendor": "Zanzibar Traders"})
    inputs = {"body": "Grüße " * 5000}
    with client.chat.completions.stream(
        **ASKED, response_format=Letter, extra_body={"inputs": inputs}
    ) as stream:
        deltas = [event for event in stream if event.type == "content.delta"]
        assert stream.get_final_completion().choices[0].message.parsed.body == inputs["body"]
    assert len(deltas) == 4


def test_what_strict_mode_requires_and_the_document_lacks_gets_its_default(served, client):
    class Order(BaseModel):
        vendor: str
        currency: str = "EUR"
        tip: Decimal = Decimal("0.50")
        note: str | None = None

    served.replies({"vendor": "Zanzibar Traders", "currency": None, "tip": None, "note": None})
    message = client.chat.completions.parse(**ASKED, response_format=Order).choices[0].message

    assert message.parsed == Order(vendor="Zanzibar Traders"), message.refusal
    assert list(json.loads(message.content)) == ["vendor", "currency", "tip", "note"]


def test_a_decimal_is_never_a_string_that_the_program_could_not_parse(served, client):
    served.replies({"vendor": "Zanzibar Traders", "total": "7,400.10"})
    message = client.chat.completions.parse(**ASKED, response_format=Bill).choices[0].message
    assert "schema_invalid at /total" in message.refusal


def test_a_decimal_keeps_more_digits_than_a_double_has(served, client):
    total = Decimal("12345678901234567.89")
    served.replies({"vendor": "Zanzibar Traders", "total": total})
    messages = [user(f"Bill from Zanzibar Traders\nTotal {total}")]
    completion = client.chat.completions.parse(model="gpt-4o", messages=messages, response_format=Bill)
    assert completion.choices[0].message.parsed.total == total


def test_a_tagged_union_keeps_its_branch_and_gets_that_ones_defaults(served, client):
    class Person(BaseModel):
        kind: Literal["person"] = "person"
        name: str

    class Firm(BaseModel):
        kind: Literal["firm"] = "firm"
        name: str
        country: str = "TZ"

    class Sent(BaseModel):
        vendor: Annotated[Person | Firm, Field(discriminator="kind")]

    served.replies({"vendor": {"kind": "firm", "name": "Zanzibar Traders"}})
    message = client.chat.completions.parse(**ASKED, response_format=Sent).choices[0].message
    assert json.loads(message.content) == {
        "vendor": {"kind": "firm", "name": "Zanzibar Traders", "country": "TZ"}
    }
