"""A reader or a check is one line in a list, and every way in runs the same checks."""

import asyncio
from dataclasses import replace

import pytest

from assay.checks import run as checks
from assay.contracts.contract import build_contract
from assay.contracts.definition import OnFail
from assay.documents.document import Document
from assay.draft import Draft, Proposal, Source
from assay.engines.base import EngineUnavailable, Finish, PromptTooLong, Request, Token
from assay.findings import Code, Finding
from assay.jsonvalues import dumps
from assay.learning.gate import Gate
from assay.pipeline import run as pipeline
from assay.pipeline.choose import choose
from assay.readers.base import Reading
from assay.task import Task
from support.grammars import matcher_for
from support.records import NUMBER, STRING, closed, found, gate, purposes, run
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
        total = Proposal("/total", int(task.document.text.split()[-1]), "last_line", 0.99)
        return Reading(proposals=[total], settled=[total] if self.settles else [], basis="the last line")


def add_reader(monkeypatch, reader):
    monkeypatch.setattr(pipeline, "READERS", [*pipeline.READERS, reader])


async def test_the_model_is_not_asked_for_what_a_new_reader_settles(monkeypatch):
    add_reader(monkeypatch, TotalReader(settles=True))
    engine = ScriptedEngine({"shop": "Heron Freight"})
    outcome = await run(BILL, TEXT, engine)
    assert (outcome.data, outcome.fields["/total"].source) == (RIGHT, "last_line")
    assert not matcher_for(engine.requests[0].grammar)(dumps(RIGHT, indent=0))


async def test_a_new_reader_contests_the_model_and_moves_confidence(monkeypatch):
    alone = await run(BILL, TEXT, ScriptedEngine(RIGHT))
    add_reader(monkeypatch, TotalReader(settles=False))
    agreed = await run(BILL, TEXT, ScriptedEngine(RIGHT))
    assert agreed.confidences["/total"] > alone.confidences["/total"]
    disputed = await run(BILL, TEXT, ScriptedEngine(RIGHT | {"total": 100}))
    assert (disputed.candidate, found(disputed)) == (RIGHT, [("conflict", "/total")])
    assert disputed.findings[0].message == "The model read 100. Going by the last line, it is 118."


class Says:
    """A reader with a fixed reading."""

    def __init__(self, name, value, chance, *, path="/total", settles=False, findings=()):
        proposals = [Proposal(path, value, name, chance)]
        self.reading = Reading(proposals=proposals, settled=proposals if settles else [], findings=findings)

    async def read(self, task, so_far, model):
        so_far.verdict_with(self.reading)  # Looking ahead must change nothing.
        return self.reading


async def read_with(monkeypatch, readers, *replies, written=BILL, **more):
    monkeypatch.setattr(pipeline, "READERS", readers)
    return await pipeline.extract(task_for(written, **more), ScriptedEngine(*replies))


@pytest.mark.parametrize("order", [1, -1])
async def test_a_less_sure_reader_does_not_overrule_the_model_and_a_surer_one(monkeypatch, order):
    readers = [Says("a", 100, 0.85), Says("b", 118, 0.99)][::order]
    outcome = await read_with(monkeypatch, readers, RIGHT, gate=gate(is_calibrated=True))
    assert (outcome.data, outcome.signals["/total"].agreement) == (RIGHT, True)


@pytest.mark.parametrize(
    ("label", "is_calibrated", "findings"),
    [
        ("Total", True, []),
        ("Xyzzy", True, [("conflict", "/total")]),
        ("Total", False, [("conflict", "/total")]),
    ],
)
async def test_once_calibrated_a_values_place_settles_a_dispute(monkeypatch, label, is_calibrated, findings):
    more = {"text": f"Heron Freight\n{label} 118", "gate": gate(is_calibrated)}
    outcome = await read_with(monkeypatch, [Says("a", 118, 0.6)], *[RIGHT | {"total": 7}] * 3, **more)
    assert (outcome.record, found(outcome)) == (RIGHT, findings)


async def test_a_field_that_two_readers_settle_differently_goes_to_the_model(monkeypatch):
    readers = [Says("a", 118, 0.99, settles=True), Says("b", 100, 0.99, settles=True)]
    outcome = await read_with(monkeypatch, readers, RIGHT)
    assert (outcome.record, outcome.fields["/total"].source) == (RIGHT, "model")


@pytest.mark.usefixtures("no_places")
async def test_two_unsure_readers_do_not_confirm_a_repair(monkeypatch):
    readers = [Says("a", 100, 0.4), Says("b", 100, 0.4)]
    outcome = await read_with(monkeypatch, readers, RIGHT | {"total": 7}, {"total": 100})
    assert found(outcome) == [("unconfirmed_repair", "/total")]


@pytest.mark.usefixtures("no_places")
async def test_a_readers_doubt_counts_only_if_its_value_is_chosen(monkeypatch):
    doubt = (Finding(code=Code.DOUBTFUL_TEXT, message="Smudged.", paths=("/total",)),)
    unsure = await read_with(monkeypatch, [Says("a", 100, 0.1, findings=doubt)], RIGHT)
    assert unsure.record == RIGHT
    assert ("doubtful_text", "/total") not in found(unsure)
    outcome = await read_with(monkeypatch, [Says("a", 100, 0.99, findings=doubt)], RIGHT)
    assert found(outcome) == [("conflict", "/total"), ("doubtful_text", "/total")]


async def test_a_reader_vouches_for_a_value_that_a_rule_of_thumb_would_doubt(monkeypatch):
    record = {"date": "Heron Freight"}
    readers = [Says("a", "Heron Freight", 0.9, path="/date")]
    outcome = await read_with(monkeypatch, readers, record, written=closed(date=STRING))
    assert (outcome.data, purposes(outcome)) == (record, ["first"])


@pytest.mark.parametrize("items", [[], None])
async def test_a_cell_of_an_item_that_the_record_lacks_is_left_out(monkeypatch, items):
    written = closed(shop=STRING, items={"type": ["array", "null"], "items": closed(price=NUMBER)})
    record = {"shop": "Heron Freight", "items": items}
    outcome = await read_with(
        monkeypatch, [Says("a", 100, 0.99, path="/items/0/price")], record, written=written
    )
    assert outcome.record == record


async def test_a_whole_list_replaces_one_with_a_faulted_cell(monkeypatch):
    written = {"schema": closed(prices={"type": "array", "items": NUMBER}), "max_repairs": 0}
    readers = [Says("a", [100, 118], 0.3, path="/prices")]
    outcome = await read_with(monkeypatch, readers, {"prices": [100, 7]}, written=written)
    assert (outcome.candidate, found(outcome)) == ({"prices": [100, 118]}, [("conflict", "/prices")])


async def test_an_empty_object_is_contested_however_sure_its_tokens(monkeypatch):
    written = closed(total=NUMBER, ship=closed(to=STRING) | {"required": []})
    text = '{"total": 118, "ship": {}}'
    sure = replace(reply(text), tokens=(Token(text, -0.001),))
    outcome = await read_with(monkeypatch, [Says("a", "Heron", 0.85, path="/ship/to")], sure, written=written)
    assert found(outcome) == [("conflict", "/ship/to")]


async def test_an_object_that_a_repair_empties_is_the_repairs():
    written = closed(total=NUMBER, ship=closed(to=STRING) | {"required": []})
    engine = ScriptedEngine({"total": 118, "ship": {"to": "Leith"}}, {"ship": {"to": None}})
    assert (await run(written, TEXT, engine)).fields["/ship"].source == "repair"


class Asks:
    async def read(self, task, so_far, model):
        await model.call(Request(messages=(), grammar="", max_tokens=1))
        return Reading(proposals=[Proposal("/total", 100, "asks")])


async def test_an_extraction_goes_on_without_a_reader_whose_request_is_refused(monkeypatch):
    assert (await read_with(monkeypatch, [Asks()], PromptTooLong("Too long."), RIGHT)).data == RIGHT


async def test_the_deadline_holds_for_every_reader(monkeypatch, let_pass):
    async def hang(request):
        let_pass(600)
        await asyncio.Event().wait()

    assert found(await read_with(monkeypatch, [Asks()], hang)) == [("deadline_exceeded",)]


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
            ("overlooked", "/parts"),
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
