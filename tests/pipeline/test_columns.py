"""Tables whose later rows are written without their keys."""

from decimal import Decimal

import pytest

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import Completion, EngineFault, Finish, Token
from assay.jsonvalues import dumps
from assay.pipeline.run import extract
from assay.settings import Backend
from assay.task import Task
from support.grammars import matcher_for
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed, found, purposes, run
from support.scripted import ScriptedEngine

pytestmark = pytest.mark.usefixtures("no_tables")

ROW = closed(item=STRING, amount=NUMBER)
SHOWN = [{"amount": 3, "item": "Soup"}, {"amount": 4, "item": "Bread"}]
TEXT = "Tea 2.50\nBun 1.25\nJam 0.75"
RIGHT = [{"item": item, "amount": Decimal(amount)} for item, amount in map(str.split, TEXT.splitlines())]
BARE = [RIGHT[0], *(list(row.values()) for row in RIGHT[1:])]


def bill(row=ROW, shown=SHOWN):
    return {
        "schema": closed(bill=closed(lines={"type": "array", "items": row})),
        "examples": [{"text": "Soup 3\nBread 4", "record": record(shown)}],
    }


def record(rows):
    return {"bill": {"lines": rows}}


def text_of(rows):
    return dumps(record(rows), indent=0)


@pytest.mark.parametrize(
    "backend", [Backend.LLGUIDANCE, pytest.param(Backend.XGRAMMAR, marks=pytest.mark.model)]
)
async def test_only_the_first_row_has_keys_and_the_record_has_them_all(backend):
    engine = ScriptedEngine(record(BARE), backend=backend)
    outcome = await run(bill(), TEXT, engine)
    assert outcome.data == record(RIGHT)
    [request] = engine.requests
    assert request.messages[2].content == text_of([{"item": "Soup", "amount": 3}, ["Bread", 4]])
    accepts = matcher_for(request.grammar, backend)
    assert all(accepts(text_of(rows)) for rows in (BARE, [], None, [RIGHT[0], ["Bun", None]]))
    for later in (RIGHT[1], ["Bun"], ["Bun", 1, 1], [1, "Bun"]):
        assert not accepts(text_of([RIGHT[0], later]))
    assert not accepts(text_of(BARE[1:]))


@pytest.mark.parametrize(
    "written",
    [
        bill()["schema"],
        bill(shown=SHOWN[:1]),
        bill(closed(item=JUDGED, amount=NUMBER)),
        bill(closed(item=NULLABLE, amount=NUMBER)),
        bill(ROW | {"required": ["amount"]}),
        bill(closed(item=STRING, amount=NUMBER | {"default": 0})),
        bill(shown=[*SHOWN, {"item": "", "amount": 4}]),
        bill(ROW | {"type": ["object", "null"]}, [*SHOWN, None]),
        bill({"properties": ROW["properties"], "required": ROW["required"]}, [*SHOWN, None]),
        bill(ROW | {"additionalProperties": STRING}),
    ],
    ids=[
        *("no example", "one row", "a judgement", "a nullable column", "an optional column", "a default"),
        *("a blank cell", "a null row", "a row of no type", "a map"),
    ],
)
async def test_every_row_keeps_its_keys_where_bare_values_would_be_unsafe(written):
    engine = ScriptedEngine(record(RIGHT))
    await run(written, TEXT, engine)
    accepts = matcher_for(engine.requests[0].grammar)
    assert accepts(text_of(RIGHT))
    assert not accepts(text_of(BARE))
    assert not any('["Bread"' in message.content for message in engine.requests[0].messages)


async def test_a_bare_value_is_checked_and_repaired_under_its_key():
    wrong = [RIGHT[0], ["Bun", 9], BARE[2]]
    engine = ScriptedEngine(record(wrong), record({"1": {"amount": Decimal("1.25")}}))
    outcome = await run(bill(), TEXT, engine)
    assert purposes(outcome) == ["first", "repair"]
    assert found(outcome.attempts[0]) == [("not_in_document", "/bill/lines/1/amount")]
    assert outcome.record == record(RIGHT)


async def test_a_row_of_the_wrong_length_is_never_guessed_at():
    outcome = await run(bill() | {"max_repairs": 0}, TEXT, ScriptedEngine(record([RIGHT[0], ["Bun"]])))
    assert ("schema_invalid", "/bill/lines/1") in found(outcome)


async def test_an_engine_that_breaks_on_bare_rows_is_asked_for_keys():
    engine = ScriptedEngine(EngineFault("It broke."), record(RIGHT))
    assert (await run(bill(), TEXT, engine)).data == record(RIGHT)
    assert matcher_for(engine.requests[1].grammar)(text_of(RIGHT))


async def test_a_bare_value_keeps_its_own_logprob():
    before, after = text_of(BARE).split("1.25")
    tokens = (Token(before, 0), Token("1.25", -3), Token(after, 0))
    engine = ScriptedEngine(
        Completion(text=text_of(BARE), finish=Finish.STOP, prompt_tokens=1, output_tokens=3, tokens=tokens)
    )
    outcome = await extract(Task(contract=build_contract(bill()), document=Document(TEXT)), engine)
    doubted = [path for path, signals in outcome.signals.items() if signals.logprob == -3]
    assert doubted == ["/bill/lines/1/amount"]
