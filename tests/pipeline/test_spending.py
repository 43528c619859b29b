"""Calls that could change nothing are not made, and those that are made share what the engine has cached."""

import random

import pytest

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import Finish
from assay.jsonvalues import dumps
from assay.learning.reviewed import Reviewed
from assay.pipeline.run import extract
from assay.settings import Backend
from assay.task import Task
from support.grammars import matcher_for
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed, found, gate, purposes, run
from support.scripted import ScriptedEngine, reply, written_with

NOTE = "Shipped by Heron Freight Ltd\nDate: 5 March 2026 14:30\nReference: K-17\nHandle with care"
RIGHT = {"carrier": "Heron Freight Ltd", "reference": "K-17"}
SCHEMA = closed(carrier=STRING, reference=STRING)
CLAUSE = "the tenant shall keep each room door gate and roof in good order at all times"
RAMBLING = " ".join(random.Random(0).choices(CLAUSE.split(), k=80))


def cut_off(record):
    """A reply whose tokens ran out just before the end of its last text."""
    return reply(dumps(record, indent=0).removesuffix('"}'), Finish.LENGTH)


def reviews(count):
    reviewed = []
    for number in range(20, 20 + count):
        text, record = NOTE.replace("K-17", f"K-{number}"), RIGHT | {"reference": f"K-{number}"}
        reviewed.append(Reviewed(text=text, record=record))
    return reviewed


async def run_taught(engine, reviewed, text=NOTE, schema=SCHEMA):
    task = Task(contract=build_contract(schema), document=Document(text), reviewed=reviewed, gate=gate(False))
    return await extract(task, engine)


async def test_the_model_may_decline_a_repairs_only_option():
    engine = ScriptedEngine({"paid_date": "5 March 2026 14:30"}, {"paid_date": None})
    outcome = await run(closed(paid_date=NULLABLE), NOTE, engine)
    assert (outcome.record, purposes(outcome)) == ({"paid_date": None}, ["first", "repair"])


async def test_the_same_repair_is_not_asked_for_twice():
    written = {"schema": closed(reference=STRING), "max_repairs": 3}
    outcome = await run(written, NOTE, ScriptedEngine({"reference": "Z-99"}))
    assert (found(outcome), purposes(outcome)) == ([("not_in_document", "/reference")], ["first", "repair"])


async def test_a_runaway_in_the_last_field_costs_only_that_field():
    engine = ScriptedEngine(cut_off(RIGHT | {"reference": RAMBLING}), {"reference": "K-17"})
    outcome = await run(SCHEMA, NOTE, engine)
    assert found(outcome.attempts[0]) == [("not_in_document", "/reference")]
    assert (outcome.record, purposes(outcome)) == (RIGHT, ["first", "repair"])
    assert matcher_for(engine.requests[1].grammar)('{"reference": "K-17"}')


async def test_a_runaway_that_crowds_out_other_fields_is_a_loop():
    outcome = await run(SCHEMA, NOTE, ScriptedEngine(cut_off({"carrier": RAMBLING}), RIGHT))
    assert (outcome.candidate, found(outcome)) == (RIGHT, [("unconfirmed_repair",)])
    assert purposes(outcome) == ["first", "repair"]


@pytest.mark.parametrize(
    ("field", "begun"),
    [
        (STRING, RAMBLING[:300]),
        (STRING, RAMBLING[:300].replace("door", "dor", 1)),
        (JUDGED, RAMBLING[::-1]),
    ],
    ids=["printed", "miscopied", "judged"],
)
async def test_a_long_text_that_may_be_right_gets_a_larger_budget(field, begun):
    engine = ScriptedEngine(cut_off({"clause": begun}), {"clause": RAMBLING})
    outcome = await run(closed(clause=field), f"Clause: {RAMBLING}", engine)
    assert (outcome.record, purposes(outcome)) == ({"clause": RAMBLING}, ["first", "larger_budget"])


async def test_a_number_that_ran_on_before_a_runaway_is_not_lost_without_a_word():
    schema = closed(weight=NUMBER, reference=STRING) | {"required": ["reference"]}
    engine = ScriptedEngine(cut_off({"weight": 10**39, "reference": RAMBLING}), {"reference": "K-17"})
    outcome = await run(schema, NOTE, engine)
    assert (found(outcome.attempts[0]), outcome.status) == ([("repetition",)], "needs_review")


async def test_after_a_loop_other_readers_give_the_candidate_with_no_repair():
    outcome = await run_taught(ScriptedEngine(cut_off({"carrier": RAMBLING})), reviews(16))
    assert (outcome.candidate, purposes(outcome)) == (RIGHT, ["first"])


@pytest.mark.parametrize(
    ("count", "schema", "backend", "is_shorter"),
    [
        (16, SCHEMA, Backend.LLGUIDANCE, True),
        (15, SCHEMA, Backend.LLGUIDANCE, False),
        (16, closed(carrier=JUDGED, reference=STRING), Backend.LLGUIDANCE, False),
        (16, SCHEMA, Backend.JSON_SCHEMA, False),
    ],
)
async def test_enough_reviews_of_copied_values_shorten_the_first_budget(count, schema, backend, is_shorter):
    engine = ScriptedEngine(RIGHT, backend=backend)
    await run_taught(engine, reviews(count), schema=schema)
    assert (engine.requests[0].max_tokens < 256) is is_shorter


async def test_a_printed_value_that_outgrows_reviews_of_uneven_length_gets_the_whole_larger_budget():
    uneven = [*reviews(16), Reviewed(text=CLAUSE, record=RIGHT | {"carrier": CLAUSE}, similarity=0)]
    engine = ScriptedEngine(cut_off({"carrier": RAMBLING[:300]}), RIGHT | {"carrier": RAMBLING})
    await run_taught(engine, uneven, NOTE.replace(RIGHT["carrier"], RAMBLING))
    assert engine.requests[0].max_tokens < 256
    assert engine.requests[1].max_tokens == 1024


async def test_a_printed_value_far_longer_than_reviews_of_even_length_goes_to_review_as_it_is():
    engine = ScriptedEngine(cut_off(RIGHT | {"reference": RAMBLING[:300]}))
    outcome = await run_taught(engine, reviews(16), f"{NOTE}\n{RAMBLING}")
    assert (outcome.status, outcome.candidate, purposes(outcome)) == ("needs_review", RIGHT, ["first"])


def starts_with_prompt_of(first, later):
    *preamble, question = first.messages
    return list(later.messages[:-1]) == preamble and later.messages[-1].content.startswith(question.content)


async def test_a_repair_and_a_second_reading_start_with_the_whole_first_prompt():
    """The document is so long that its example must be dropped, from every prompt alike."""
    text = f"Heron Freight Ltd\nReference: K-17\n{RAMBLING}"
    example = Reviewed(text=RAMBLING, record={"carrier": RAMBLING, "reference": None}, similarity=0)
    first = written_with({"carrier": "Heron Freight Ltd", "reference": "K-17 (of 2)"}, carrier=0.8)
    engine = ScriptedEngine(
        first, {"reference": "K-17"}, {"carrier": "Heron Freight Ltd"}, context_tokens=900
    )
    outcome = await run_taught(engine, [example], text, closed(carrier=STRING, reference=NULLABLE))
    assert purposes(outcome) == ["first", "repair", "second_reading"]
    assert len(engine.requests[0].messages) == 2
    assert all(starts_with_prompt_of(engine.requests[0], later) for later in engine.requests[1:])


async def test_documents_with_the_same_example_differ_only_in_their_last_message():
    engine = ScriptedEngine(RIGHT)
    for text in (NOTE, NOTE + "\nThis way up"):
        await run_taught(engine, reviews(3), text)
    one, other = (request.messages for request in engine.requests)
    assert [message.role for message in one] == ["system", "user", "assistant", "user"]
    assert one[:-1] == other[:-1]
