"""A reader or a check is one line in a list, and every way in runs the same checks."""

import pytest

from assay.checks import run as checks
from assay.contracts.contract import build_contract
from assay.contracts.definition import OnFail
from assay.documents.document import Document
from assay.draft import Draft, Proposal, Source
from assay.engines.base import EngineUnavailable, Finish
from assay.findings import Code, Finding
from assay.jsonvalues import dumps
from assay.learning.gate import Gate
from assay.pipeline import run as pipeline
from assay.pipeline.choose import choose
from assay.readers.base import Reading
from assay.task import Task
from support.grammars import matcher_for
from support.records import NUMBER, STRING, closed, found, purposes, run
from support.scripted import ScriptedEngine, reply

TEXT = "Heron Freight\nIssued 3 May 2026 by hand\nNet 100\nTotal 118"
BILL = closed(shop=STRING, total=NUMBER)
RIGHT = {"shop": "Heron Freight", "total": 118}


def task_for(written=BILL, text=TEXT, **more):
    return Task(contract=build_contract(written), document=Document(text), **more)


class TotalReader:
    def __init__(self, *, settles):
        self.settles = settles

    async def read(self, task, so_far, model):
        total = Proposal("/total", int(task.document.text.split()[-1]), Source.LAYOUT, 0.99)
        return Reading(proposals=[total], settled=[total] if self.settles else [], basis="the last line")


def add_reader(monkeypatch, reader):
    monkeypatch.setattr(pipeline, "READERS", [reader, *pipeline.READERS])


async def test_the_model_is_not_asked_for_what_a_new_reader_settles(monkeypatch):
    add_reader(monkeypatch, TotalReader(settles=True))
    engine = ScriptedEngine({"shop": "Heron Freight"})
    outcome = await run(BILL, TEXT, engine)
    assert (outcome.data, outcome.fields["/total"].source) == (RIGHT, "layout")
    assert not matcher_for(engine.requests[0].grammar)(dumps(RIGHT, indent=0))


async def test_a_new_reader_contests_the_model_and_moves_confidence(monkeypatch):
    alone = await run(BILL, TEXT, ScriptedEngine(RIGHT))
    add_reader(monkeypatch, TotalReader(settles=False))
    agreed = await run(BILL, TEXT, ScriptedEngine(RIGHT))
    assert agreed.confidences["/total"] > alone.confidences["/total"]
    disputed = await run(BILL, TEXT, ScriptedEngine(RIGHT | {"total": 100}))
    assert (disputed.candidate, found(disputed)) == (RIGHT, [("conflict", "/total")])
    assert disputed.findings[0].message == "The model read 100. Going by the last line, it is 118."


async def test_a_new_check_runs_once_in_an_extraction_and_in_a_verification(monkeypatch):
    seen = []

    def is_round(task, draft):
        seen.append(draft.spans["/total"].text)
        if draft.value_at("/total") % 10:
            yield Finding(code=Code.SUSPECT_VALUE, message="Not round.", paths=("/total",))

    monkeypatch.setattr(checks, "CHECKS", [*checks.CHECKS, is_round])
    assert found(await run(BILL, TEXT, ScriptedEngine(RIGHT))) == [("suspect_value", "/total")]
    assert found(checks.verify(task_for(), dumps(RIGHT))) == [("suspect_value", "/total")]
    assert seen == ["118", "118"]


ROWS = [f"Part {letter} | {number}.50" for number, letter in enumerate("ABCDEFGHIJKL", start=20)]


@pytest.mark.parametrize(
    ("schema", "text", "record", "finding"),
    [
        (closed(date=STRING), TEXT, {"date": "Heron Freight"}, ("suspect_value", "/date")),
        (closed(due_date=STRING), TEXT, {"due_date": "3 May 2026"}, ("missing_value", "/due_date")),
        (
            closed(parts={"type": "array", "items": STRING}),
            "\n".join(ROWS),
            {"parts": ["Part A", "Part B"]},
            ("incomplete", "/parts"),
        ),
    ],
)
async def test_a_verification_finds_what_an_extraction_does(schema, text, record, finding):
    written = {"schema": schema, "max_repairs": 0}
    verdict = checks.verify(task_for(written, text), dumps(record))
    assert found(verdict) == [finding]
    assert (await run(written, text, ScriptedEngine(record))).findings == verdict.findings


async def test_the_callers_validator_starts_a_repair_and_sees_only_valid_records():
    seen = []

    def validator(record):
        seen.append(record["total"])
        if record["total"] != 118:
            yield Finding(code=Code.RULE_FAILED, message="Add tax.", paths=("/total",), on_fail=OnFail.REPAIR)

    engine = ScriptedEngine(RIGHT | {"total": "x"}, RIGHT | {"total": 100}, RIGHT)
    outcome = await pipeline.extract(
        task_for({"schema": BILL, "max_repairs": 2}, validator=validator), engine
    )
    assert (outcome.record, purposes(outcome), seen) == (RIGHT, ["first", "repair", "repair"], [100, 118])
    assert "Add tax." in engine.requests[2].messages[-1].content


async def test_an_outcome_has_been_through_its_gate_and_can_go_through_another():
    held = await pipeline.extract(task_for(gate=Gate(max_error=0.05)), ScriptedEngine(RIGHT))
    assert (held.status, found(held)) == ("needs_review", [("bound_not_shown",)])
    assert 0 < held.confidence < 1
    assert held.through(Gate()).data == RIGHT
    faulted = await pipeline.extract(task_for(), ScriptedEngine(reply("", Finish.REFUSAL)))
    assert found(faulted.through(Gate())) == [("refused",)]


async def test_every_call_is_reported():
    events = []
    await run(BILL, TEXT, ScriptedEngine(EngineUnavailable("Away."), RIGHT), on_event=events.append)
    names = [type(each).__name__ for each in events]
    assert names == ["CallBegan", "CallFailed", "CallRetried", "CallEnded", "Attempt"]


def test_a_draft_keeps_the_value_that_lost_as_a_rival_and_drops_the_doubt_about_it():
    doubt = Finding(code=Code.UNCONFIRMED_REPAIR, message="Unconfirmed.", paths=("/total",))
    by_model = Reading(proposals=[Proposal("", RIGHT | {"total": 100}, Source.REPAIR)], findings=(doubt,))
    by_layout = Reading(proposals=[Proposal("/total", 118, Source.LAYOUT, 0.9)])
    draft = choose(task_for(), [by_layout, by_model])
    assert (draft.record, draft.source_of("/shop"), draft.source_of("/total")) == (RIGHT, "repair", "layout")
    assert [(each.value, each.source) for each in draft.rivals["/total"]] == [
        (118, "layout"),
        (100, "repair"),
    ]
    assert [each.code for each in draft.doubts] == ["conflict"]


def test_a_new_list_takes_the_sources_of_the_old_items_with_it():
    draft = Draft.of({"rows": ["a", "b"]}, Source.MODEL).taking([Proposal("/rows/1", "c", Source.REPAIR)])
    assert [draft.source_of(f"/rows/{index}") for index in (0, 1)] == ["model", "repair"]
    assert draft.taking([Proposal("/rows", ["x", "y"], Source.REVIEWER)]).source_of("/rows/1") == "reviewer"
