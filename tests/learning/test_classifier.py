"""What the classifier makes of a choice, from names and from reviews."""

import pytest

from assay.contracts.contract import build_contract
from assay.evidence.embeddings.messages import message_encoder
from assay.learning.choices.classifier import rank_by_names
from assay.learning.choices.fields import choice_fields
from support.messages import INTENTS, TEAM, TEAMS, chances, classifier_of, messages
from support.records import STRING, closed

BOOLEAN = {"type": "boolean"}
LOST = "Hi, my parcel was lost by the courier."


def fields_of(written):
    return {each.path: each for each in choice_fields(build_contract(written))}


def by_names(schema, text):
    return rank_by_names(list(fields_of(schema).values()), text)


def test_it_reads_judged_enums_and_booleans_outside_lists():
    schema = closed(
        team=TEAM,
        sender=closed(is_firm=BOOLEAN),
        level={"enum": [1, 2, None]},
        printed=TEAM | {"x-assay-origin": "document"},
        fixed={"const": "bill"},
        open={"anyOf": [TEAM, STRING]},
        tags={"type": "array", "items": TEAM},
    )
    assert {path: each.values for path, each in fields_of(schema).items()} == {
        "/team": ("billing", "shipping", "account"),
        "/sender/is_firm": (True, False),
        "/level": (1, 2, None),
    }


@pytest.mark.parametrize(
    ("field", "meanings"),
    [
        (
            {"enum": ["cardArrival", "TOP_UP", "Kündigung", "退款"]},
            ("card arrival", "top up", "kündigung", "退款"),
        ),
        ({"enum": ["_" * 60 + "tax", "1" * 60]}, ("tax", "")),
        ({"enum": ["EUR", "P1", "de", "Other", 3, None]}, ("",) * 6),
        (
            {
                "enum": ["P1", "low_risk", "x"],
                "description": "How bad. P1: All is down; `low_risk` - It can wait.",
            },
            ("All is down", "low risk: It can wait.", ""),
        ),
        (
            {"oneOf": [{"const": "billing", "description": "Fees"}, {"const": 7, "title": "Parcels"}]},
            ("billing: Fees", "Parcels"),
        ),
    ],
)
def test_a_choice_means_its_name_and_its_description(field, meanings):
    assert fields_of(closed(field=field))["/field"].meanings == meanings


def test_with_no_reviews_many_names_are_matched_by_their_words():
    ranking = by_names(INTENTS, "What rates do you exchange at?")["/intent"]
    assert (ranking.best.value, ranking.is_taught) == ("exchange_rate", False)


@pytest.mark.parametrize(
    "text", ["Somebody took my mobile from my bag.", "Mein Handy wurde gestohlen.", "我的手机被偷了。"]
)
def test_with_embeddings_they_are_matched_by_meaning_in_any_language(with_message_embeddings, text):
    best = by_names(INTENTS, text)["/intent"].best
    assert best.value == "stolen_phone"
    assert best.nearness > 0


@pytest.mark.parametrize(
    ("schema", "text"),
    [
        (closed(priority={"enum": ["low", "normal", "high"]}), "This is not high priority."),
        (closed(is_urgent=BOOLEAN), "True, it is urgent."),
        (INTENTS, "The exchange rate. " * 200),
        (INTENTS, "Exchange rate\n" + "12.50 x 3 = 37.50\n" * 5),
    ],
)
def test_names_say_nothing_of_grades_long_documents_or_forms(schema, text):
    assert by_names(schema, text) == {}


def test_reviews_teach_what_words_can_tell_and_leave_the_rest_even():
    rankings = classifier_of(closed(team=TEAM, is_odd=BOOLEAN), messages(120)).rank(LOST)
    team, is_odd = rankings["/team"], rankings["/is_odd"]
    assert (team.best.value, team.best.chance > 0.95) == ("shipping", True)
    assert is_odd.best.chance < 0.65


def test_always_saying_the_commonest_choice_is_no_skill():
    reviews = [(text, {"is_fraud": n % 50 == 7}) for n, (text, _) in enumerate(messages(300))]
    ranking = classifier_of(closed(is_fraud=BOOLEAN), reviews).rank(LOST)["/is_fraud"]
    assert ranking.best.chance < 0.7


def test_a_text_that_is_reviewed_again_and_again_proves_nothing():
    ranking = classifier_of(closed(is_odd=BOOLEAN), messages(40) * 5).rank(LOST)["/is_odd"]
    assert sum(each.reviews for each in ranking.guesses) == 40
    assert ranking.best.chance < 0.7


def test_a_long_mail_is_familiar_only_among_long_reviews(with_message_embeddings):
    encoder, greeting = (
        message_encoder(with_english=False),
        "I hope that you and your family are all well. " * 7,
    )
    short = messages(42)
    long = [(greeting + text, record) for text, record in short]
    text = long.pop()[0]
    assert classifier_of(TEAMS, long, encoder=encoder).rank(text)["/team"].is_taught
    assert not classifier_of(TEAMS, short[:30] + long[30:], encoder=encoder).rank(text)["/team"].is_taught


def test_few_reviews_or_reviews_of_one_choice_or_unlabelled_ones_teach_nothing():
    assert classifier_of(TEAMS, messages(19)).rank(LOST) == {}
    assert classifier_of(TEAMS, messages(90)[::3]).rank(LOST) == {}
    assert classifier_of(TEAMS, messages(90), unlabelled=["/team"]).rank(LOST) == {}


def test_a_choice_with_no_review_is_reached_by_its_name():
    schema = closed(team={"enum": [*TEAM["enum"], "job_application"]})
    ranking = classifier_of(schema, messages(60)).rank("Where do I send a job application?")["/team"]
    assert (ranking.best.value, ranking.knows(ranking.best)) == ("job_application", False)


def test_leaving_out_the_copies_is_just_as_if_they_had_never_been_reviewed():
    schema, reviews = closed(team=TEAM, is_odd=BOOLEAN), messages(60)
    copies = [(text, {"team": "billing", "is_odd": True}) for text in (LOST, f"{LOST.upper()}!!")]
    taught = classifier_of(schema, [*reviews[:30], *copies, *reviews[30:]])
    left_out, never = taught.rank(LOST, without_copies=True), classifier_of(schema, reviews).rank(LOST)
    for path in ("/team", "/is_odd"):
        assert chances(left_out[path]) == pytest.approx(chances(never[path]), abs=1e-4)
    assert (left_out["/team"].best.value, taught.rank(LOST)["/team"].best.value) == ("shipping", "billing")


@pytest.mark.parametrize("text", ["?", "a", "€", "\ud800 ab", "7"])
def test_a_text_with_hardly_a_word_gets_chances_all_the_same(text):
    ranking = classifier_of(TEAMS, messages(30)).rank(text, without_copies=True)["/team"]
    assert sum(chances(ranking).values()) == pytest.approx(1)
