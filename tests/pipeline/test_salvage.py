"""A reply that never finishes still leaves a reviewer the fields that it did finish."""

from decimal import Decimal

import pytest

from assay import pointers
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import Finish
from assay.jsonvalues import dumps
from assay.pipeline.run import extract
from assay.readers.model.completion import finished_fields
from assay.task import Task
from support import shops
from support.records import NUMBER, STRING, closed, found, gate, run
from support.scripted import ScriptedEngine, reply

TEXT = "Zanzibar Traders\nTea 2.50\nTotal 7,400.10"
LIST = {"type": "array", "items": STRING}
SCHEMA = closed(vendor=STRING, total=NUMBER, items=LIST)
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
    assert found(outcome) == [("repetition",), ("incomplete", "/items"), ("not_in_document", "/total")]


@pytest.mark.parametrize("check", ["has(data.items)", "data.total > 0"])
async def test_a_part_that_the_schema_allows_is_neither_accepted_nor_rejected(check):
    contract = {
        "schema": SCHEMA | {"required": ["vendor", "total"]},
        "rules": [{"name": "strict", "check": check, "on_fail": "reject"}],
    }
    outcome = await run(contract, TEXT, ScriptedEngine(looping(HEAD)))
    assert (outcome.status, found(outcome)) == ("needs_review", [("repetition",), ("incomplete", "/items")])


@pytest.mark.parametrize(
    "repaired", [HEAD | {"total": Decimal("2.50")}, dict.fromkeys(HEAD), {"vendor": "Zanzibar Traders"}]
)
async def test_a_repair_that_also_loops_replaces_no_value_that_passed(repaired):
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(looping(HEAD), looping(repaired)))
    assert (outcome.candidate, outcome.fields["/total"].source) == (HEAD, "model")


async def test_a_value_that_such_a_repair_does_replace_is_unconfirmed():
    unlabelled = TEXT.replace("Total ", "")
    outcome = await run(SCHEMA, unlabelled, ScriptedEngine(looping(HEAD | {"total": 1000}), looping(HEAD)))
    assert (outcome.candidate, outcome.fields["/total"].source) == (HEAD, "repair")
    assert found(outcome) == [("repetition",), ("incomplete", "/items"), ("unconfirmed_repair", "/total")]


@pytest.mark.parametrize("finish", [Finish.STOP, Finish.REPETITION])
async def test_a_number_that_ran_on_is_where_the_reply_broke_off(finish):
    text = dumps(HEAD | {"total": Decimal("7400.1" + "0" * 40), "items": ["Tea"]})
    outcome = await run(SCHEMA, TEXT, ScriptedEngine(reply(text, finish)))
    assert (outcome.candidate, outcome.unread) == ({"vendor": "Zanzibar Traders"}, ["/total", "/items"])


async def test_only_what_the_reply_had_yet_to_write_is_incomplete():
    bill = closed(vendor=STRING, order=STRING, total=NUMBER, items=LIST, tax=NUMBER)
    schema = {"type": "object", "oneOf": [bill | {"required": ["vendor"]}, closed(sender=STRING)]}
    outcome = await run(schema, TEXT, ScriptedEngine(looping(HEAD)))
    assert found(outcome) == [("repetition",), ("incomplete", "/items"), ("incomplete", "/tax")]


@pytest.mark.parametrize("is_calibrated", [False, True])
@pytest.mark.parametrize("written", [(), ("paid",), ("paid", "shop", "day", "total", "order")])
async def test_the_layout_reader_fills_in_what_it_can_and_no_rule_judges_the_part(is_calibrated, written):
    text, record = shops.bill("Heron Freight", "new")
    schema = closed(paid={"type": "boolean"}, **shops.SCHEMA["properties"], items=LIST)
    rule = {"name": "has_items", "check": "has(data.items)", "on_fail": "reject"}
    task = Task(
        contract=build_contract({"schema": schema | {"required": list(record)}, "rules": [rule]}),
        document=Document(text),
        reviewed=shops.reviewed_for(text),
        gate=gate(is_calibrated),
    )
    head = {name: record.get(name, True) for name in written}
    outcome = await extract(task, ScriptedEngine(looping(head)))
    assert (outcome.status, outcome.candidate) == ("needs_review", record | head)
    assert outcome.unread == (["/items"] if written else ["/paid", "/items"])
    assert all(pointers.split(each.paths[0])[0] not in head for each in outcome.findings if each.paths)
    assert all(each.agreement is not False for each in outcome.signals.values())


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
