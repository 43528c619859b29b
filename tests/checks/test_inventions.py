"""Which fields are summaries, and what an `inferred` text may say."""

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.contracts.diff import diff
from assay.documents.document import Document
from assay.jsonvalues import dumps
from assay.task import Task
from support.records import JUDGED, NUMBER, STRING, closed, found, purposes, run
from support.scripted import ScriptedEngine

MAIL = (
    "Hello, I was charged twice for order ORD-88213 on 3 March 2026 at 14:30: $1,250.00 each time. "
    "Please send back the second payment to my account in Austin, TX. Odile Varga"
)
BRIEF = "Guten Tag, ich habe am 03.04.2026 in München zweimal 49,90 € bezahlt. Jörg Müller, Deutschland"


def check(written, text, record, **inputs):
    return verify(
        Task(contract=build_contract(written), document=Document(text), inputs=inputs), dumps(record)
    )


def origin_of(name, field):
    return build_contract(closed(**{name: field})).shape.at(f"/{name}").origin_of("some text")


@pytest.mark.parametrize(
    ("name", "description", "origin"),
    [
        ("summary", "", "inferred"),
        ("issueSummary", "", "inferred"),
        ("zusammenfassung", "", "inferred"),
        ("about", "One sentence on what the message is about.", "inferred"),
        ("about", "A short summary of the complaint", "inferred"),
        ("about", "Summarize the call.", "inferred"),
        ("about", "Bref résumé de la demande", "inferred"),
        ("about", "Don't copy: use your own words.", "inferred"),
        ("summary", "The ticket's summary, as printed.", "document"),
        ("summary", "Verbatim.", "document"),
        ("summary_id", "", "document"),
        ("account", "The number in the summary box", "document"),
        ("account", "Summary table heading", "document"),
        ("law", "The sentence that names the governing law", "document"),
        ("description", "Short description of the product", "document"),
    ],
)
def test_a_field_that_asks_for_a_summary_is_inferred(name, description, origin):
    assert origin_of(name, STRING | {"description": description}) == origin


def test_a_declared_origin_a_pattern_and_an_object_are_left_alone():
    assert origin_of("summary", STRING | {"x-assay-origin": "document"}) == "document"
    assert origin_of("summary", STRING | {"pattern": "^a"}) == "document"
    shape = build_contract(closed(tax_summary=closed(code=STRING, amount=NUMBER))).shape
    assert shape.at("/tax_summary/code").origin_of("a") == "document"


def test_a_list_of_summaries_is_inferred_and_another_of_the_same_definition_is_not():
    texts = {"$ref": "#/$defs/texts"}
    written = closed(key_points=texts, names=texts) | {"$defs": {"texts": {"type": "array", "items": STRING}}}
    shape = build_contract(written).shape
    assert [shape.at(f"/{name}/0").origin_of("a") for name in ("key_points", "names")] == [
        "inferred",
        "document",
    ]


def test_the_diff_tells_of_a_description_that_changes_the_origin():
    old, new = (build_contract(closed(a=STRING | {"description": each})) for each in ("Subject", "A summary"))
    assert "Its origin was `document`, and is `inferred`." in [each.message for each in diff(old, new, [])]


def test_a_printed_summary_is_still_accepted():
    text = "Key: PAY-12\nSummary: Login Fails On Safari 17 for Acme\nStatus: Open"
    assert found(check(closed(summary=STRING), text, {"summary": "Login Fails On Safari 17 for Acme"})) == []


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        (MAIL, "The customer was charged twice for order 88213 and wants the second payment back."),
        (MAIL, "Customer wants a refund. Duplicate billing hit Odile Varga's account, per the PDF."),
        (MAIL, "Ms. Varga made 2 payments of 1250 USD on March 3rd, and two are too many."),
        (MAIL, "Charged on 2026-03-03 at 2:30 pm, a Tuesday, in Texas."),
        (MAIL, "Duplicate Charge on an Order"),
        (MAIL, "Die Kundin verlangt eine Rückerstattung für die Bestellung 88213 vom 3. März."),
        (BRIEF, "Doppelte Abbuchung: Der Kunde Jörg Müller möchte dem Händler Bescheid geben."),
        (BRIEF, "Jorg Muller paid 49.90 twice in Munich, Germany, on 3 April 2026, and writes in German."),
        ("Acme raised $2.5M. Thirty staff.", "Acme raised 2,500,000 dollars, and has 30 staff."),
        ("Pan Kowalski prosi o zwrot za fakturę 55.", "Prośba pana Kowalskiego o zwrot pieniędzy."),
        ("Иван Петров просит вернуть 500 рублей.", "A refund of 500 roubles for Ivan Petrov."),
    ],
)
def test_a_faithful_summary_is_accepted(text, summary):
    assert [each.message for each in check(closed(summary=STRING), text, {"summary": summary}).findings] == []


@pytest.mark.parametrize(
    ("text", "summary", "invented"),
    [
        (MAIL, "The customer was charged twice for order 77410.", "77410"),
        (MAIL, "Refund order 8821", "8821"),
        (MAIL, "The customer disputes INV-88213.", "INV-88213"),
        (MAIL, "The customer was charged $1,520.00 twice.", "1,520.00"),
        (MAIL, "The customer was charged $2 too much.", "2"),
        (MAIL, "The customer was charged on 14 March 2026.", "14 March 2026"),
        (MAIL, "The customer was charged on 3 April.", "April"),
        (MAIL, "Marco Bellini was charged twice for an order.", "Marco Bellini"),
        (MAIL, "Marco wants the second payment back.", "Marco"),
        (MAIL, "The refund is for Odile Vargas.", "Vargas"),
        (MAIL, "The refund is for Mr. Bellini.", "Bellini"),
        (MAIL, "The customer paid with PayPal in France.", "France"),
        ("Order 12 late. Jane Doe", "The order of Jane Dole is late.", "Dole"),
        ("Acme raised $2.5M.", "Acme raised $2.5 billion in all.", "2.5 billion"),
        ("Acme has 30 staff.", "Acme has forty people working for it.", "forty"),
        (BRIEF, "Marco Bellini wurde zweimal belastet und möchte sein Geld zurück.", "Marco Bellini"),
        (BRIEF, "Die Zahlung von Herrn Bellini wurde zweimal gebucht.", "Bellini"),
        ("注文88213で二重に請求されました。", "注文77410で二重請求があり、返金を求めている。", "77410"),
    ],
)
def test_a_name_or_number_that_the_document_lacks_is_found(text, summary, invented):
    verdict = check(closed(summary=STRING), text, {"summary": summary})
    assert found(verdict) == [("not_in_document", "/summary")]
    assert invented in verdict.findings[0].message


@pytest.mark.parametrize("label", ["Office Supplies", "P1", "en-US", "45 days", "2026-04-02"])
def test_an_inferred_label_or_worked_out_value_is_not_held_to_the_document(label):
    assert found(check(closed(v=JUDGED), MAIL, {"v": label})) == []


def test_the_inputs_and_the_contract_may_be_repeated():
    written = {"schema": closed(summary=STRING), "inputs": closed(plan=STRING), "prompt": "We are Holm."}
    record = {"summary": "A customer on the plan Gold 500 asks Holm for a refund."}
    assert found(check(written, MAIL, record, plan="Gold 500")) == []
    assert found(check(written, MAIL, record, plan="Basic")) == [("not_in_document", "/summary")]


async def test_an_invention_starts_a_repair():
    engine = ScriptedEngine(
        {"summary": "A refund for order 77410."}, {"summary": "A refund for order 88213."}
    )
    outcome = await run(closed(summary=STRING), MAIL, engine)
    assert purposes(outcome)[:2] == ["first", "repair"]
    assert outcome.record == {"summary": "A refund for order 88213."}
