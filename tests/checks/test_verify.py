import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document, Span
from assay.jsonvalues import dumps
from assay.task import Task
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed, found

STRINGS = {"type": "array", "items": STRING}


def check(written, text, record, **inputs):
    reply = record if isinstance(record, str) else dumps(record)
    return verify(Task(contract=build_contract(written), document=Document(text), inputs=inputs), reply)


def test_a_printed_record_is_accepted_with_its_evidence():
    verdict = check(closed(v={"const": 2}, total=NUMBER), "Total ₹7,400.10", '{"total": 7400.10}')
    assert verdict.status == "accepted"
    assert dumps(verdict.record) == '{"v":2,"total":7400.10}'
    assert verdict.fields["/total"].evidence == (Span(7, 15, "7,400.10"),)
    assert verdict.fields["/v"].source == "input"


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (JUDGED | {"format": "date"}, "2026-02-30"),
        (JUDGED | {"pattern": r"^\d+$"}, "12\n"),
        (JUDGED | {"pattern": "^(a+)+$"}, "a" * 60 + "b"),
        (JUDGED | {"not": {"const": "x"}}, "x"),
        ({"type": "array", "items": JUDGED, "uniqueItems": True}, ["a", "a"]),
        ({"oneOf": [JUDGED, JUDGED | {"maxLength": 5}]}, "both"),
    ],
)
def test_the_full_schema_is_asserted(schema, value):
    assert found(check(closed(v=schema), "text", {"v": value})) == [("schema_invalid", "/v")]


def test_a_format_from_a_later_draft_is_asserted_too():
    written = closed(v=JUDGED | {"format": "uuid"}) | {"$schema": "http://json-schema.org/draft-07/schema#"}
    assert found(check(written, "text", {"v": "not a uuid"})) == [("schema_invalid", "/v")]


def test_schema_findings_name_the_field_at_fault():
    optional = {"anyOf": [closed(street=JUDGED, town=JUDGED), {"type": "null"}]}
    verdict = check(
        closed(a=JUDGED, place=optional), "text", {"place": {"street": None, "town": 5}, "z": None}
    )
    assert sorted(found(verdict)) == [
        ("missing_value", "/place/street"),
        ("schema_invalid", "/a"),
        ("schema_invalid", "/place/town"),
        ("schema_invalid", "/z"),
    ]


def test_a_judged_field_with_no_origin_is_told_the_line_to_add():
    (finding,) = check(closed(topic=STRING), "A long story.", {"topic": "Short."}).findings
    assert finding.code == "not_in_document"
    assert "x-assay-origin: inferred" in finding.message


@pytest.mark.parametrize(
    ("schema", "value", "needs_evidence"),
    [
        (NUMBER | {"default": 0}, 0, False),
        (NUMBER | {"default": 0}, 5, True),
        (STRING, "", True),
        ({"enum": ["EUR"]}, "EUR", False),
        ({"enum": ["EUR"], "x-assay-origin": "document"}, "EUR", True),
        ({"anyOf": [{"enum": ["none"]}, STRING]}, "none", False),
        ({"anyOf": [{"enum": ["none"]}, STRING]}, "other", True),
        ({"anyOf": [JUDGED, {"type": "null"}]}, "judged", False),
        (STRINGS | {"x-assay-origin": "inferred"}, ["inherited"], False),
        (
            closed(a=STRING | {"x-assay-origin": "document"}) | {"x-assay-origin": "inferred"},
            {"a": "x"},
            True,
        ),
        ({}, {"any": ["thing"]}, True),
        (
            {"oneOf": [closed(t={"const": 1}, a=JUDGED), closed(t={"const": 2}, a=STRING)]},
            {"t": 1, "a": "x"},
            False,
        ),
        (
            {"oneOf": [closed(t={"const": 1}, a=JUDGED), closed(t={"const": 2}, a=STRING)]},
            {"t": 2, "a": "x"},
            True,
        ),
    ],
)
def test_a_value_needs_evidence_by_its_origin(schema, value, needs_evidence):
    verdict = check(closed(v=schema, flag={"type": "boolean"}), "Nothing here.", {"v": value, "flag": True})
    assert [finding.code for finding in verdict.findings] == (["not_in_document"] if needs_evidence else [])


def test_real_duplicates_each_have_a_span_and_invented_ones_are_a_repetition():
    text = "Receipt\nTea\nTea\nTea\nBun"
    real = check(closed(lines=STRINGS), text, {"lines": ["Tea", "Tea", "Tea", "Bun"]})
    assert real.status == "accepted"
    assert [field.evidence[0].start for field in real.fields.values()] == [8, 12, 16, 20]
    assert found(check(closed(lines=STRINGS), text, {"lines": ["Tea"] * 4})) == [("repetition", "/lines")]


def test_rows_may_share_a_value_that_is_printed_once():
    rows = [{"item": "Tea", "currency": "EUR"}, {"item": "Bun", "currency": "EUR"}]
    written = closed(rows={"type": "array", "items": closed(item=STRING, currency=STRING)})
    assert check(written, "Prices in EUR\nTea\nBun", {"rows": rows}).status == "accepted"


def test_nothing_but_nulls_and_defaults_is_empty_but_an_empty_list_is_an_answer():
    written = closed(v={"const": 1}, a=NULLABLE, tax=NUMBER | {"default": 0}, notes=STRINGS)
    assert found(check(written, "A poem.", {"a": None, "tax": 0, "notes": []})) == [("empty_record",)]
    assert check(closed(notes=STRINGS), "A poem.", {"notes": []}).status == "accepted"


def test_a_record_cant_overrule_the_callers_input():
    written = closed(id=STRING | {"x-assay-origin": "input"}, a=JUDGED)
    verdict = check(written, "text", {"id": "other", "a": "x"}, id="mine")
    assert found(verdict) == [("conflict", "/id")]
    assert verdict.record["id"] == "mine"


def test_only_a_printed_value_gets_a_document_rejected():
    written = {
        "schema": closed(id=STRING),
        "rules": [{"name": "ours", "check": "data.id == 'A1'", "on_fail": "reject"}],
    }
    assert check(written, "Order B2", {"id": "B2"}).status == "rejected"
    assert check(written, "Order A1", {"id": "B2"}).status == "needs_review"


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("Bun 1 EUR\nTea 1 EUR\nTable 1", [("repetition", "/rows")]),
        ("Bun 1 EUR\nTea 1 EUR", [("repetition", "/rows")]),
        ("Bun 1 EUR\nTea 1 EUR\nTea 1 EUR", []),
        ("In EUR\nBun 1\nTea 1\nTea 1", []),
        ("Bun 1\nTea 1 EUR\nTea 1", []),
        ("In EUR: Bun 1, Tea 1, Tea 1", []),
    ],
)
def test_a_row_listed_twice_cannot_borrow_common_values_from_other_lines(text, findings):
    written = closed(rows={"type": "array", "items": closed(item=STRING, count=NUMBER, currency=STRING)})
    rows = [{"item": item, "count": 1, "currency": "EUR"} for item in ("Bun", "Tea", "Tea")]
    assert found(check(written, text, {"rows": rows})) == findings
