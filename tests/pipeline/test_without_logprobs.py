"""A server that keeps the model's doubt from us must not make Assay surer."""

import pytest

from assay.settings import Backend
from support.records import JUDGED, NUMBER, STRING, closed, found, purposes, run
from support.scripted import ScriptedEngine, written_with

TEXT = "Café Nord\nHeron Freight\nNet 100.00\nTotal 118.00"
TEAMS = closed(team={"enum": ["billing", "shipping", "other"]})


def another_server(*script):
    return ScriptedEngine(*script, backend=Backend.JSON_SCHEMA)


@pytest.mark.parametrize(
    ("schema", "record"),
    [
        (closed(shop=STRING), {"shop": "Café Nord"}),
        (closed(total=NUMBER), {"total": 118}),
        (TEAMS, {"team": "billing"}),
    ],
)
async def test_a_value_is_less_sure_than_one_that_the_model_was_sure_of(schema, record):
    without = await run(schema, TEXT, another_server(record))
    weighed = await run(schema, TEXT, another_server(written_with(record, **dict.fromkeys(record, 0.9))))
    assert without.confidence < weighed.confidence


async def test_a_value_under_its_own_label_is_accepted_at_once():
    outcome = await run(closed(total=NUMBER), TEXT, another_server({"total": 118}))
    assert (outcome.status, purposes(outcome)) == ("accepted", ["first"])


async def test_the_wording_of_a_summary_needs_no_logprobs():
    assert (
        await run(closed(summary=JUDGED), TEXT, another_server({"summary": "a bill"}))
    ).status == "accepted"


async def test_a_choice_is_held_however_often_the_model_would_repeat_it():
    outcome = await run(TEAMS, TEXT, another_server({"team": "billing"}))
    assert (found(outcome), outcome.candidate) == ([("low_confidence", "/team")], {"team": "billing"})


@pytest.mark.parametrize(("again", "status"), [("Café Nord", "accepted"), ("Heron Freight", "needs_review")])
async def test_a_name_with_no_label_must_come_again(again, status):
    outcome = await run(closed(shop=STRING), TEXT, another_server({"shop": "Café Nord"}, {"shop": again}))
    assert (outcome.status, purposes(outcome)) == (status, ["first", "second_reading"])
