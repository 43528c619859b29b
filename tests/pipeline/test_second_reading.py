"""Where the layout reader is sure and wrong, or the record has more than plain required fields."""

import random
from decimal import Decimal

import pytest

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.learning.reviewed import Reviewed
from assay.pipeline.run import extract
from assay.task import Task
from support.records import NUMBER, STRING, closed, found, gate, purposes
from support.scripted import ScriptedEngine

TOTAL = Decimal("212.50")
OPTIONAL = closed(total=NUMBER, remise=NUMBER) | {"required": ["total"]}
WITH_DEFAULT = closed(total=NUMBER, remise=NUMBER | {"default": 0})


def facture(total="212,50", line=""):
    return f"Menuiserie Dupont et fils\n{line}Livraison 24,40\nTotal à payer {total}\nMerci et à bientôt"


def factures(record_of, has_remise=lambda number: False):
    for number in range(16):
        total, remise = (random.Random(number).randrange(11, most) for most in (999, 99))
        remise = remise if has_remise(number) else None
        text = facture(f"{total},50", f"Remise {remise},00\n" if remise else "")
        yield Reviewed(text=text, record=record_of(total + Decimal("0.50"), remise))


def flat(total, remise):
    return {"total": total} | ({"remise": remise} if remise else {})


async def run(schema, text, reviewed, said, **more):
    contract = build_contract({"schema": schema, "locale": "fr-FR", **more})
    task = Task(
        contract=contract, document=Document(text), reviewed=list(reviewed), gate=gate(is_calibrated=True)
    )
    return await extract(task, ScriptedEngine(said))


async def test_a_default_teaches_that_nothing_is_printed():
    reviewed = factures(lambda *values: {"remise": 0} | flat(*values), lambda number: number % 2)
    outcome = await run(WITH_DEFAULT, facture(), reviewed, said := {"total": TOTAL, "remise": 0})
    assert (outcome.data, outcome.signals["/remise"].agreement) == (said, True)


@pytest.mark.parametrize(
    ("schema", "unstated"),
    [
        (OPTIONAL, {}),
        (WITH_DEFAULT, {"remise": 0}),
        (closed(total=NUMBER, remise={"type": ["number", "null"]}), {"remise": None}),
        (closed(total=NUMBER, remise=NUMBER), {"remise": None}),
    ],
)
async def test_a_value_that_all_teachers_print_is_not_made_up(schema, unstated):
    outcome = await run(schema, facture(), factures(flat, lambda _: True), {"total": TOTAL} | unstated)
    assert outcome.data in (None, {"total": TOTAL} | unstated)


async def test_a_value_under_a_new_label_is_not_dropped_unseen():
    text, reviewed = facture(line="Geste de 11,00 accordé\n"), factures(flat, lambda number: number == 1)
    outcome = await run(OPTIONAL, text, reviewed, {"total": TOTAL, "remise": 11})
    assert found(outcome) == [("conflict", "/remise")]
    assert outcome.signals["/remise"].agreement is False


@pytest.mark.parametrize(
    ("more", "candidate"), [({}, {"total": TOTAL}), ({"paid": {"type": "boolean"}}, None)]
)
@pytest.mark.usefixtures("no_places")
async def test_a_null_in_place_of_a_printed_object_is_a_conflict(more, candidate):
    schema = closed(shop=STRING, sum={"anyOf": [closed(total=NUMBER, **more), {"type": "null"}]})
    reviewed = factures(lambda total, _: {"shop": "Dupont", "sum": {"total": total}})
    outcome = await run(schema, facture(), reviewed, {"shop": "Dupont", "sum": None})
    assert (outcome.candidate["sum"], found(outcome)) == (candidate, [("conflict", "/sum/total")])


async def test_the_model_is_asked_after_all_if_a_settled_value_fails_a_check():
    said = {"total": Decimal("1212.50")}
    outcome = await run(closed(total=NUMBER), facture("1 212,50"), factures(flat), said)
    assert (outcome.record, purposes(outcome)) == (said, ["first"])


@pytest.mark.usefixtures("no_places")
async def test_no_document_is_rejected_on_the_layout_readers_word():
    schema, said = closed(total=NUMBER, paid={"type": "boolean"}), {"total": Decimal("24.40"), "paid": True}
    rule = {"name": "small", "check": "data.total < 200", "paths": ["/paid"], "on_fail": "reject"}
    outcome = await run(schema, facture(), factures(flat), said, rules=[rule])
    assert (outcome.candidate, found(outcome)) == (said, [("conflict", "/total")])
