"""A record with more fields than one reply can hold is asked for in groups."""

import re

import pytest

from support.readers import reader
from support.records import STRING, closed, purposes, run


def form(count):
    return {f"box_{number}_a": f"V{number}" for number in range(count)}


def filling_in(context_tokens):
    return reader(lambda shown: dict(re.findall(r"(box_\d+_a): (\w+)", shown)), context_tokens)


def text_of(record):
    return "\n".join(f"{name}: {value}" for name, value in record.items())


@pytest.mark.parametrize(
    ("count", "calls"), [(300, ["first", "larger_budget"]), (301, ["part"] * 4), (1_100, ["part"] * 11)]
)
async def test_every_field_is_described_to_the_model_and_read(count, calls):
    record, engine = form(count), filling_in(131_072)
    outcome = await run(closed(**dict.fromkeys(record, STRING)), text_of(record), engine)
    assert (outcome.data, list(outcome.data), purposes(outcome)) == (record, list(record), calls)
    prompts = "\n".join(message.content for request in engine.requests for message in request.messages)
    assert set(re.findall(r"^- (box_\w+)", prompts, re.MULTILINE)) == record.keys()


async def test_optional_fields_that_are_not_stated_stay_out_of_the_record():
    stated = dict(list(form(1_200).items())[::100])
    schema = {"type": "object", "properties": dict.fromkeys(form(1_200), STRING)}
    assert (await run(schema, text_of(stated), filling_in(32_768))).data == stated
