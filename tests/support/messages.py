"""Support messages whose team can be told from their words, and whose `is_odd` from nothing."""

import random
from itertools import product

from assay.contracts.contract import build_contract
from assay.evidence.embeddings.messages import MessageEncoder
from assay.learning.choices.classifier import Classifier, Sample
from assay.learning.choices.features import meanings_of, vector_of
from assay.learning.choices.fields import choice_fields
from assay.learning.reviewed import Reviewed
from support.records import closed

TEAM = {"enum": ["billing", "shipping", "account"]}
TEAMS = closed(team=TEAM)
TOPICS = [
    "card_arrival", "exchange_rate", "close_account", "forgotten_passcode", "stolen_phone",
    "pending_transfer", "age_limit", "cash_withdrawal", "verify_identity", "other",
]  # fmt: skip
INTENTS = closed(intent={"enum": TOPICS})
_TROUBLES = {
    "billing": ["you charged my card twice", "the invoice charged too much", "a wrong fee is on my invoice"],
    "shipping": ["my parcel has not arrived", "the courier lost the parcel", "the courier never arrived"],
    "account": ["my password is refused", "the login forgot my password", "my login is refused"],
}
_OPENINGS = ["Hello", "Dear team", "Good morning", "Excuse me", "Sorry", "Listen", "Well"]
_ENDINGS = ["Please help", "Thanks", "What now", "Regards", "Call me"]


def messages(count):
    """Each with its record. The teams take turns."""
    pick = random.Random(0)
    wordings = pick.sample(list(product(_OPENINGS, range(3), _ENDINGS)), 105)
    made = []
    for (opening, trouble, ending), team in product(wordings, _TROUBLES):
        record = {"team": team, "is_odd": pick.random() < 0.5}
        made.append((f"{opening}, {_TROUBLES[team][trouble]}. {ending}.", record))
    return made[:count]


def classifier_of(schema, reviews, unlabelled=(), encoder=None):
    """By default, with no embedding model."""
    fields, encoder = choice_fields(build_contract(schema)), encoder or MessageEncoder()
    samples = []
    for text, record in reviews:
        reviewed = Reviewed(text=text, record=record, unlabelled=unlabelled)
        labels = [each.label_of(reviewed) for each in fields]
        samples.append(
            Sample(text=text, labels=labels, vector=vector_of(text, *meanings_of([text], encoder), encoder))
        )
    return Classifier(fields, samples, encoder)


def chances(ranking):
    return {each.value: each.chance for each in ranking.guesses}
