"""With no reviews and no bound, how sure the model was decides whether a sound record is accepted."""

import math

import pytest

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import Completion, Finish, PromptTooLong, RequestRefused, Token
from assay.jsonvalues import dumps
from assay.learning.gate import Gate
from assay.learning.signals import Signals
from assay.pipeline.run import extract
from assay.task import Task
from support.grammars import matcher_for
from support.records import JUDGED, NUMBER, STRING, closed, found, purposes, run
from support.scripted import ScriptedEngine, written_with

TEXT = "Café Nord\nHeron Freight\nNet 100.00\nTotal 118.00"
SHOP = closed(shop=STRING)
TEAMS = closed(team={"enum": ["billing", "shipping", "other"]})


async def through(gate, schema, engine):
    return await extract(Task(contract=build_contract(schema), document=Document(TEXT), gate=gate), engine)


@pytest.mark.parametrize(
    ("schema", "record"),
    [
        (SHOP, {"shop": "Café Nord"}),
        (TEAMS, {"team": "billing"}),
        (closed(is_paid={"type": "boolean"}), {"is_paid": True}),
    ],
)
async def test_a_sure_value_is_accepted_and_a_guess_is_held(schema, record):
    [name] = record
    sure = await run(schema, TEXT, ScriptedEngine(written_with(record, **{name: 0.99})))
    assert (sure.data, purposes(sure)) == (record, ["first"])
    assert sure.confidence > 0.9

    guess = await run(schema, TEXT, ScriptedEngine(written_with(record, **{name: 0.05})))
    assert (found(guess), guess.candidate) == ([("low_confidence", f"/{name}")], record)
    assert purposes(guess) == ["first"], "No second reading could have saved it."


async def test_a_min_confidence_of_zero_leaves_it_to_the_checks():
    engine = ScriptedEngine(written_with({"shop": "Café Nord"}, shop=0.001))
    assert (await through(Gate(min_confidence=0), SHOP, engine)).status == "accepted"


async def test_a_bound_that_is_in_force_takes_the_place_of_min_confidence():
    engine = ScriptedEngine(written_with({"shop": "Café Nord"}, shop=0.05))
    assert (await through(Gate(max_error=0.1, threshold=0.01), SHOP, engine)).status == "accepted"


async def test_an_engine_that_gives_no_probabilities_is_believed_but_not_blindly():
    engine = ScriptedEngine({"shop": "Café Nord"})
    assert (await through(Gate(), SHOP, engine)).status == "accepted"
    outcome = await through(Gate(min_confidence=0.99), SHOP, engine)
    assert (found(outcome), purposes(outcome)) == ([("low_confidence", "/shop")], ["first"])


async def test_a_values_own_label_outweighs_some_doubt():
    record = {"shop": "Café Nord", "total": 118}
    engine = ScriptedEngine(written_with(record, shop=0.6, total=0.6))
    outcome = await run(closed(shop=STRING, total=NUMBER), TEXT, engine)
    assert outcome.confidences["/total"] > 0.85 > outcome.confidences["/shop"]


async def test_the_wording_of_a_summary_is_no_doubt():
    engine = ScriptedEngine(written_with({"summary": "a bill"}, summary=0.02))
    assert (await run(closed(summary=JUDGED), TEXT, engine)).status == "accepted"


def test_a_long_list_is_judged_by_its_weakest_cells_and_the_finding_names_them():
    cells = {f"/rows/{row}/amount": Signals(logprob=-0.02) for row in range(5000)}
    assert Gate().assess(cells).hold is None
    guesses = {"/rows/7/amount": Signals(logprob=-2.5), "/rows/90/amount": Signals(logprob=-3)}
    assert Gate().assess(cells | guesses).hold.paths == ("/rows/90/amount", "/rows/7/amount")


async def test_a_near_tie_between_two_choices_is_held():
    engine = ScriptedEngine(written_with({"is_paid": True}, is_paid=0.51))
    assert found(await run(closed(is_paid={"type": "boolean"}), TEXT, engine)) == [
        ("low_confidence", "/is_paid")
    ]


async def test_a_repair_that_was_handed_a_name_with_no_label_is_weighed_and_barely_passes():
    engine = ScriptedEngine(written_with({"shop": "Café Nort"}), written_with({"shop": "Café Nord"}))
    outcome = await run(SHOP, TEXT, engine)
    assert (outcome.status, outcome.confidence < 0.75) == ("accepted", True)


@pytest.mark.parametrize(
    ("second", "status"),
    [
        ({"shop": "Café Nord"}, "accepted"),
        ({"shop": "Heron Freight"}, "needs_review"),
        ({"shop": None}, "needs_review"),
        ('{"shop": "Caf', "needs_review"),
        (RequestRefused("No."), "needs_review"),
    ],
)
async def test_a_value_near_the_line_is_read_again_and_never_replaced(second, status):
    record = {"shop": "Café Nord", "total": 118}
    engine = ScriptedEngine(written_with(record, shop=0.45), second)
    pieces = []
    outcome = await run(closed(shop=STRING, total=NUMBER), TEXT, engine, on_text=pieces.append)
    assert (outcome.status, outcome.record, len(pieces)) == (status, record, 1)
    again = engine.requests[1]
    assert "Café Nord" not in again.messages[-1].content.removeprefix(engine.requests[0].messages[-1].content)
    accepts = matcher_for(again.grammar)
    assert [accepts(dumps({"shop": name}, indent=0)) for name in ("Heron Freight", "Bistro")] == [True, False]


async def test_a_choice_is_read_again_with_its_options_backwards():
    engine = ScriptedEngine(written_with({"team": "billing"}, team=0.54), {"team": "billing"})
    outcome = await run(TEAMS, TEXT, engine)
    assert (outcome.status, purposes(outcome)) == ("accepted", ["first", "second_reading"])
    assert '"other", "shipping", "billing"' in engine.requests[1].messages[-1].content


async def test_a_choice_has_the_chance_of_all_its_tokens():
    pieces = [('{"team": "', 1), ("bill", 0.5), ("ing", 0.5), ('"}', 1)]
    tokens = tuple(Token(text, math.log(chance)) for text, chance in pieces)
    text = '{"team": "billing"}'
    first = Completion(text=text, finish=Finish.STOP, prompt_tokens=1, output_tokens=4, tokens=tokens)
    outcome = await run(TEAMS, TEXT, ScriptedEngine(first))
    assert math.exp(outcome.signals["/team"].choice_logprob) == pytest.approx(0.25)


async def test_a_rule_that_ties_two_printed_values_raises_their_confidence():
    schema, record = closed(low=NUMBER, high=NUMBER), {"low": 3, "high": 6}

    async def confidence_under(*checks):
        rules = [{"name": "rule", "check": each} for each in checks]
        return (await run({"schema": schema, "rules": rules}, "3 and 6", ScriptedEngine(record))).confidence

    assert await confidence_under("data.low * 2 == data.high") > await confidence_under()
    assert await confidence_under("data.low > 0") == await confidence_under()


async def test_an_empty_list_is_not_asked_for_again():
    schema = closed(total=NUMBER, flags={"type": "array", "items": {"enum": ["late", "torn"]}})
    outcome = await run(schema, TEXT, ScriptedEngine(written_with({"total": 118, "flags": []}, flags=0.55)))
    assert (found(outcome), purposes(outcome)) == ([("low_confidence", "/flags")], ["first"])
    assert outcome.confidence > 0.5, "A second reading would have been made of any other value."


@pytest.mark.parametrize(("chance", "status"), [(0.99, "accepted"), (0.05, "needs_review")])
async def test_a_guess_is_held_in_a_document_that_is_read_in_parts_too(chance, status):
    def answer(request):
        if len(request.messages[-1].content) > 8000:
            return PromptTooLong("Too long.")
        return written_with({"team": "billing"}, team=chance)

    text = "".join(f"Line {number} of my letter to the billing team.\n" for number in range(400))
    outcome = await run(TEAMS, text, ScriptedEngine(answer, context_tokens=2048))
    assert (outcome.status, "part" in purposes(outcome)) == (status, True)
