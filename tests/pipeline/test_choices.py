"""The classifier beside the model: whose choice stands, and whether the record is accepted."""

import pickle

import pytest

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.pipeline.run import extract
from assay.task import Task
from support.messages import INTENTS, TEAM, TEAMS, classifier_of, messages
from support.records import closed, found, gate, run
from support.scripted import ScriptedEngine, written_with

RATES = "Which rates do you use when exchanging?"
LOST = "Hello, the courier lost the parcel. Please call me."


async def taught(schema, reviews, engine, *, text=LOST, is_calibrated=False):
    task = Task(
        contract=build_contract(schema),
        document=Document(text),
        rankings=pickle.loads(pickle.dumps(classifier_of(schema, reviews).rank(text))),  # As for a long text.
        gate=gate(is_calibrated),
    )
    return await extract(task, engine)


@pytest.mark.parametrize("is_calibrated", [False, True])
async def test_a_name_takes_the_place_of_the_models_guess_and_a_person_decides(is_calibrated):
    engine = ScriptedEngine(written_with({"intent": "age_limit"}, intent=0.4))
    outcome = await taught(INTENTS, [], engine, text="Exchange rates?", is_calibrated=is_calibrated)
    assert (outcome.candidate, found(outcome)) == ({"intent": "exchange_rate"}, [("conflict", "/intent")])
    assert outcome.fields["/intent"].source == "classifier"
    assert outcome.findings[0].message.endswith('Going by the choices\' names, it is "exchange_rate".')


@pytest.mark.parametrize(
    "reply",
    [
        written_with({"intent": "age_limit"}, intent=0.95),
        written_with({"intent": "age_limit"}, intent=0.75),
        {"intent": "age_limit"},
    ],
)
async def test_a_name_alone_is_nothing_against_a_model_that_would_be_believed(reply):
    assert (await run(INTENTS, RATES, ScriptedEngine(reply))).data == {"intent": "age_limit"}


async def test_no_name_can_speak_against_other():
    outcome = await run(INTENTS, RATES, ScriptedEngine(written_with({"intent": "other"}, intent=0.3)))
    assert (outcome.record, outcome.signals["/intent"].nearness) == ({"intent": "other"}, 0)


@pytest.mark.parametrize(
    ("intent", "chance", "status"),
    [("close_account", 0.55, "accepted"), ("age_limit", 0.7, "needs_review"), ("age_limit", 0.9, "accepted")],
)
async def test_the_meaning_of_a_name_counts_where_the_model_hesitates(
    with_message_embeddings, intent, chance, status
):
    engine = ScriptedEngine(written_with({"intent": intent}, intent=chance), {"intent": "other"})
    assert (await run(INTENTS, "I want to shut my accounts down.", engine)).status == status


async def test_agreement_with_reviews_lets_a_hesitant_model_pass():
    engine = ScriptedEngine(written_with({"team": "shipping"}, team=0.4))
    assert (await run(TEAMS, LOST, engine)).status == "needs_review"
    assert (await taught(TEAMS, messages(30), engine)).data == {"team": "shipping"}


@pytest.mark.parametrize(("is_calibrated", "findings"), [(False, [("conflict", "/team")]), (True, [])])
async def test_reviews_overrule_a_hesitant_model_and_calibration_ends_the_conflict(is_calibrated, findings):
    engine = ScriptedEngine(written_with({"team": "billing"}, team=0.7))
    outcome = await taught(TEAMS, messages(30), engine, is_calibrated=is_calibrated)
    assert (outcome.record, found(outcome)) == ({"team": "shipping"}, findings)
    assert (outcome.signals["/team"].is_classified, outcome.signals["/team"].agreement) == (True, False)


@pytest.mark.parametrize("reply", [{"team": "billing"}, written_with({"team": "billing"}, team=0.99)])
async def test_a_sure_model_is_asked_and_stands_however_sure_the_classifier_is(reply):
    text = "Hello, my parcel has not arrived is not my trouble. Thanks."
    outcome = await taught(TEAMS, messages(120), ScriptedEngine(reply), text=text, is_calibrated=True)
    assert (outcome.record, outcome.fields["/team"].source) == ({"team": "billing"}, "model")


async def test_reviews_say_nothing_against_the_model_on_a_document_that_is_unlike_them_all():
    engine = ScriptedEngine(written_with({"team": "billing"}, team=0.7))
    text = "The parcel of land beside the courier depot was taxed at a higher rate this spring."
    assert classifier_of(TEAMS, messages(120)).rank(text)["/team"].best.value == "shipping"
    outcome = await taught(TEAMS, messages(120), engine, text=text, is_calibrated=True)
    assert outcome.data == {"team": "billing"}


async def test_reviews_that_never_show_a_choice_say_nothing_against_it():
    schema = closed(team={"enum": [*TEAM["enum"], "legal"]})
    outcome = await taught(schema, messages(120), ScriptedEngine({"team": "legal"}), is_calibrated=True)
    assert outcome.data == {"team": "legal"}


@pytest.mark.parametrize("is_odd", [True, False])
async def test_a_choice_that_likeness_cannot_tell_is_left_to_the_model(is_odd):
    engine = ScriptedEngine(written_with({"is_odd": is_odd}, is_odd=0.7))
    outcome = await taught(closed(is_odd={"type": "boolean"}), messages(120), engine)
    assert outcome.data == {"is_odd": is_odd}


@pytest.mark.parametrize("amount", ["EUR 5.00", "€5.00"])
async def test_a_printed_currency_stands_against_the_senders_usual_one(amount):
    schema = closed(currency={"enum": ["EUR", "GBP", "INR"]})
    usual = {"billing": "EUR", "shipping": "GBP", "account": "INR"}
    reviews = [(text, {"currency": usual[record["team"]]}) for text, record in messages(120)]
    engine = ScriptedEngine(written_with({"currency": "EUR"}, currency=0.85))
    outcome = await taught(schema, reviews, engine, text=f"{LOST} {amount}", is_calibrated=True)
    assert outcome.record == {"currency": "EUR"}


async def test_a_choice_is_not_put_into_an_object_that_the_model_left_null():
    schema = closed(routing={"anyOf": [TEAMS, {"type": "null"}]})
    reviews = [(text, {"routing": record}) for text, record in messages(120)]
    engine = ScriptedEngine(written_with({"routing": None}, routing=0.6))
    assert (await taught(schema, reviews, engine)).record == {"routing": None}
