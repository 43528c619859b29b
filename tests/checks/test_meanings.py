"""Labels that the vocabulary lacks count through their meaning, with the `embeddings` extra."""

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.evidence.embeddings import vectors
from assay.evidence.folding import fold
from assay.evidence.naming.lexicon import words_in
from assay.evidence.naming.unknown import spelt_out
from assay.jsonvalues import dumps
from assay.task import Task
from support.records import NUMBER, STRING, closed, found

TEXT, FIGURE = {"type": ["string", "null"]}, {"type": ["number", "null"]}
CHECKUP = closed(doctor=TEXT, hospital=TEXT, weight=FIGURE, age=FIGURE, allergies=TEXT)
REPORT = (
    "Médico: Raúl Esteve\nHôpital: Sainte Odile\nUniversidad: Río Alto\nPeso: 71,50\nEdad: 43\nCamas: 12\n"
)
RIGHT = {"doctor": "Raúl Esteve", "hospital": "Sainte Odile", "weight": 71.5, "age": 43, "allergies": None}
MISTAKES = [
    ({"weight": 43, "age": 71.5}, "misplaced", "/weight", '"71,50" under "peso"'),
    ({"doctor": "Río Alto"}, "misplaced", "/doctor", '"Raúl Esteve" under "médico"'),
    ({"weight": 43}, "misplaced", "/weight", '"71,50" under "peso"'),
    ({"doctor": None}, "overlooked", "/doctor", '"Raúl Esteve" under "médico"'),
]


def check(schema, text, record):
    return verify(Task(contract=build_contract(schema), document=Document(text)), dumps(record))


def test_a_right_record_is_accepted_and_its_own_labels_confirm_it(with_embeddings):
    verdict = check(CHECKUP, REPORT, RIGHT)
    assert found(verdict) == []
    assert verdict.draft.placements["/doctor"].is_confirmed


@pytest.mark.parametrize(("change", "code", "path", "said"), MISTAKES)
def test_a_mistake_is_caught_and_its_rival_named(with_embeddings, change, code, path, said):
    [finding] = [each for each in check(CHECKUP, REPORT, RIGHT | change).findings if each.paths == (path,)]
    assert (finding.code, finding.on_fail) == (code, "repair")
    assert said in finding.message
    assert finding.rivals[0].text in said


def test_a_rows_second_figure_is_not_left_for_an_empty_field(with_embeddings):
    text = "Deductions\tThis period\tYear to date\nFederal income tax\t241.18\t4,190.33"
    record = {"federal_tax": 241.18, "state_tax": None}
    assert found(check(closed(federal_tax=FIGURE, state_tax=FIGURE), text, record)) == []


def test_with_no_model_such_labels_say_nothing():
    verdict = check(CHECKUP, REPORT, RIGHT)
    assert found(verdict) == []
    assert not verdict.draft.placements["/doctor"].is_confirmed


def test_a_description_names_a_field_whose_key_does_not(with_embeddings):
    schema = closed(kg=FIGURE | {"description": "Weight, in kilograms."}, yrs=FIGURE | {"title": "Age"})
    assert found(check(schema, REPORT, {"kg": 71.5, "yrs": 43})) == []
    assert ("misplaced", "/kg") in found(check(schema, REPORT, {"kg": 43, "yrs": 71.5}))


def test_a_distant_label_alone_is_no_fault(with_embeddings):
    schema = closed(deductible=NUMBER, licence_plate=STRING)
    record = {"deductible": 350, "licence_plate": "GH482KT"}
    assert found(check(schema, "Agente: Marco Tessari\nTarga: GH482KT\nFranchigia: 350,00\n", record)) == []


def test_an_amount_is_no_rival_to_a_percentage(with_embeddings):
    schema = closed(weight=NUMBER)
    assert found(check(schema, "Piso: 2%\nPeso: 3200\n", {"weight": 2})) == []
    assert found(check(schema, "Piso: 2\nPeso: 3200\n", {"weight": 2})) == [("misplaced", "/weight")]


def test_a_label_that_fits_another_field_better_fills_no_empty_one(with_embeddings):
    schema, record = closed(lawyer=TEXT, prosecutor=TEXT), {"lawyer": "Célia Rocha", "prosecutor": None}
    assert found(check(schema, "Advogado: Célia Rocha\n", record)) == []


def test_the_model_is_not_asked_where_words_settle_a_form_or_it_is_a_bill(monkeypatch):
    asked = []
    monkeypatch.setattr(vectors, "_source", asked.append)
    bill = closed(total=NUMBER, vehicle=TEXT, driver=TEXT)

    check(
        bill,
        "Lorry: MH14EM5235\nChauffeur: Ravi\nTotal: 80.00",
        {"total": 80, "vehicle": "MH14EM5235", "driver": None},
    )
    check(closed(doctor=TEXT), "Doctor: Amara Osei\nWard: Oak", {"doctor": "Amara Osei"})
    assert asked == []

    check(CHECKUP, REPORT, RIGHT)
    assert len(asked) == 1


@pytest.mark.parametrize("label", ["Número de póliza", "Должность", "보증금", "ガス料金", "Größe"])
def test_the_model_gets_a_label_with_its_accents(label):
    folded = fold(f"Café 12\n{label}: ")
    assert spelt_out(words_in(fold(label)), folded) == label.casefold()
