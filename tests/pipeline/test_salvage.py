"""A reply that never finishes still leaves a reviewer the fields that it did finish."""

from decimal import Decimal

import pytest

from assay.engines.base import Finish
from assay.jsonvalues import dumps
from assay.pipeline.salvage import finished_fields
from support.records import NUMBER, STRING, closed, found, run
from support.scripted import ScriptedEngine, reply

TEXT = "Zanzibar Traders\nTea 2.50\nTotal 7,400.10"
SCHEMA = closed(vendor=STRING, total=NUMBER, items={"type": "array", "items": STRING})
HEAD = {"vendor": "Zanzibar Traders", "total": Decimal("7400.10")}


def looping(head, finish=Finish.REPETITION):
    return reply(dumps(head | {"items": ["Tea"] * 30}, indent=0).removesuffix("]}"), finish)


async def test_the_fields_above_a_list_that_loops_are_the_candidate_with_their_evidence():
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(looping(HEAD)))
    assert (outcome.status, outcome.data, outcome.candidate) == ("needs_review", None, HEAD)
    assert found(outcome) == [("repetition",), ("incomplete", "/items")]
    [span] = outcome.fields["/total"].evidence
    assert TEXT[span.start : span.end] == "7,400.10"


async def test_a_saved_value_that_is_not_printed_is_marked():
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(looping(HEAD | {"total": 1000})))
    assert found(outcome) == [("repetition",), ("not_in_document", "/total"), ("incomplete", "/items")]


@pytest.mark.parametrize("check", ["has(data.items)", "data.total > 0"])
async def test_a_part_that_the_schema_allows_is_neither_accepted_nor_rejected(check):
    contract = {
        "schema": SCHEMA | {"required": ["vendor", "total"]},
        "rules": [{"name": "strict", "check": check, "on_fail": "reject"}],
    }
    outcome = await run(contract, TEXT, ScriptedEngine(looping(HEAD)))
    assert (outcome.status, found(outcome)) == ("needs_review", [("repetition",), ("incomplete", "/items")])


@pytest.mark.parametrize(
    ("repaired", "source"), [(HEAD, "repair"), ({"vendor": "Zanzibar Traders"}, "model")]
)
async def test_the_fullest_reply_is_saved_and_among_equals_the_last(repaired, source):
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(looping(HEAD), looping(repaired)))
    assert (outcome.candidate, outcome.fields["/vendor"].source) == (HEAD, source)


async def test_nothing_is_saved_from_a_refusal():
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(looping(HEAD, Finish.REFUSAL)))
    assert (found(outcome), outcome.candidate) == ([("refused",)], None)


def test_wherever_a_reply_is_cut_only_whole_fields_are_saved():
    record = {'a", {': 'x\\", [\n', "b": Decimal("1250.50"), "c": [{"d": [1, 2]}, {}], "e": None, "f": 12}
    text = dumps(record, indent=0)
    saved = [list(finished_fields(text[:end]).items()) for end in range(len(text) + 1)]
    assert all(each == list(record.items())[: len(each)] for each in saved)
    assert {len(each) for each in saved} == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("text", ["", "Well, no.", "[1, 2, ", '{"a": 1, "a": 2, "b', 'Sure! {"a": 1, "b'])
def test_nothing_is_saved_from_what_is_not_the_start_of_an_object(text):
    assert finished_fields(text) == {}
