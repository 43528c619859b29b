from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.contracts.contract import build_contract
from assay.jsonvalues import dumps
from assay.web.forms.annotations import Annotations, still_standing
from assay.web.forms.editing import EditedRecord
from assay.web.forms.values import readings, typed
from assay.workflow.refusals import Invalid
from assay.workflow.views import Extraction, FieldView, FindingView
from support.records import NULLABLE, NUMBER, STRING, closed
from support.service import BILL

DATE = {"type": "string", "format": "date"}
INTEGER = {"type": "integer"}
EITHER = {"anyOf": [NUMBER, STRING]}
PAYMENT = {"oneOf": [closed(by={"const": "card"}, last4=STRING), closed(by={"const": "bank"}, iban=NULLABLE)]}
FIELDS = {
    "a": NULLABLE,
    "b": NUMBER,
    "c": {"enum": ["x", 1, None]},
    "d": {"type": "array", "items": {"$ref": "#"}, "maxItems": 2},
    "e": {"type": "object", "additionalProperties": NUMBER},
    "f": PAYMENT,
}
LOOSE = build_contract({"type": "object", "properties": FIELDS})
KEYS = st.sampled_from([*FIELDS, "", "~/", "*", "0"])
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.decimals(allow_nan=False, allow_infinity=False, places=20)
    | st.text('a 1\r\n\0\t"😀'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


def shape_of(schema):
    return build_contract(closed(it=schema)).shape.at("/it")


def at(editing, pointer):
    return next(field for field in editing.root.walk() if field.pointer == pointer)


def edited(editing, **texts):
    editing.edit({at(editing, "/" + name.replace("_", "/")).id: text for name, text in texts.items()})
    return editing.record


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(KEYS.filter(lambda key: key != "f"), VALUES))
def test_an_untouched_form_gives_back_exactly_its_record_whatever_that_holds(record):
    editing = EditedRecord(build_contract({"type": "object", "properties": FIELDS | {"f": {}}}), record)
    editing.edit({field.id: field.text.replace("\n", "\r\n") for field in editing.root.walk()})
    assert dumps(editing.record) == dumps(record)


@pytest.mark.parametrize(
    ("text", "schema", "locale", "value"),
    [
        ("7400.10", NUMBER, None, Decimal("7400.10")),
        ("₹ 1,23,456.50", NUMBER, "en_IN", Decimal("123456.50")),
        ("1.234,50", NUMBER, "de_DE", Decimal("1234.50")),
        ("1,234", NUMBER, None, "1,234"),
        ("5k", NUMBER, None, "5k"),
        ("2½", NUMBER, None, "2½"),
        ("5²", NUMBER, None, "5²"),
        ("1e999", NUMBER, None, "1e999"),
        ("12", STRING, None, "12"),
        ("true", NULLABLE, None, "true"),
        ("12", EITHER, None, 12),
        ("03/04/2026", DATE, "en_US", "2026-03-04"),
        ("03/04/2026", DATE, None, "03/04/2026"),
    ],
)
def test_typed_text_becomes_a_value_only_when_it_has_one_meaning(text, schema, locale, value):
    assert dumps(typed(text, shape_of(schema), locale)) == dumps(value)


@pytest.mark.parametrize(
    ("text", "schema", "values"),
    [
        ("Total: Rs. 7,400.10", NUMBER, [Decimal("7400.10")]),
        ("٣٥٠", NUMBER, [350]),
        ("12.00", INTEGER, [12]),
        ("CGST 9% 540.00", NUMBER, [9, Decimal("0.09"), Decimal("540.00")]),
        ("none", NUMBER, []),
        ("2026年3月5日", DATE, ["2026-03-05"]),
        ("Harbour\n  Road 007", STRING, ["Harbour Road 007"]),
        ("Flat 12", EITHER, ["Flat 12"]),
        ("Paid by CARD", {"enum": ["card", "cash"]}, ["card"]),
    ],
)
def test_a_selection_is_read_as_its_field_asks(text, schema, values):
    assert dumps(readings(text, shape_of(schema), "en_IN")) == dumps(values)


def test_an_emptied_field_is_null_where_it_may_be_and_otherwise_left_out():
    assert edited(EditedRecord(LOOSE, {"a": "x", "b": 1, "c": 1}), a=" ", b="", c='"x"') == {
        "a": None,
        "c": "x",
    }


def test_changing_a_unions_tag_brings_the_other_branchs_fields():
    editing = EditedRecord(LOOSE, {"f": {"by": "card", "last4": "1234"}})
    assert edited(editing, f_by='"bank"') == {"f": {"by": "bank", "last4": "1234", "iban": None}}
    editing.remove(at(editing, "/f/last4"))
    assert editing.record == {"f": {"by": "bank", "iban": None}}


def test_lists_and_maps_grow_as_far_as_the_schema_lets_them():
    editing = EditedRecord(LOOSE, {})
    assert [editing.add(at(editing, path)) for path in ("/d", "/d", "/d/1/d", "/e")] == [
        "/d/0",
        "/d/1",
        "/d/1/d/0",
        "/e",
    ]
    editing.edit({at(editing, editing.add(at(editing, "/e"), "a/b")).id: "2.50"})
    assert dumps(editing.record) == '{"d":[{},{"d":[{}]}],"e":{"a/b":2.50}}'
    with pytest.raises(Invalid, match="no room"):
        editing.add(at(editing, "/d"))
    with pytest.raises(Invalid, match="no other has"):
        editing.add(at(editing, "/e"), "a/b")


def test_what_the_caller_gave_cannot_be_edited():
    contract = build_contract(closed(ticket=STRING | {"x-assay-origin": "input"}, name=STRING))
    assert edited(EditedRecord(contract, {"ticket": "T1"}), ticket="T2", name="Ann") == {
        "ticket": "T1",
        "name": "Ann",
    }


def test_faulted_fields_come_first_and_then_the_least_confident_and_an_edit_moves_none():
    contract = build_contract(closed(a=NUMBER, b=NUMBER, c=closed(x=NUMBER), d=NUMBER, e=NUMBER, f=NUMBER))
    record = {"a": 1, "b": 2, "c": {"x": 3}, "d": 4, "e": 5, "f": 6}
    confidences = {"/a": 0.99, "/b": 0.6, "/c/x": 0.0, "/d": 0.9, "/e": 0.95, "/f": None}
    stored = Extraction.model_construct(
        data=None,
        candidate=record,
        findings=[FindingView(code="conflict", paths=["/e"], message="It may be 3.")],
        fields={path: FieldView(source="model", confidence=each) for path, each in confidences.items()},
    )
    for now, unsure in [(record, ["/b", "/c/x"]), (record | {"b": 7}, ["/c/x"])]:
        annotations = Annotations(EditedRecord(contract, now).root, stored, [], {})
        assert {
            heading: [each.pointer for each in fields] for heading, fields in annotations.sections().items()
        } == {
            "Check first": ["/e"],
            "Least sure": ["/c", "/b"],
            "The rest": ["/a", "/d", "/f"],
        }
        assert [field.pointer for field in annotations.root.walk() if annotations.is_unsure(field)] == unsure


def test_a_doubt_about_the_model_lasts_until_its_value_changes():
    record = {"a": "x", "b": 1, "e": {"k": 2}}
    stored = [FindingView(code="unconfirmed_repair", paths=["/e/k"], message="It was 3.")]
    contract = build_contract(BILL)
    assert still_standing(stored, [], record, record | {"b": 2}, contract) == stored
    assert still_standing(stored, [], record, record | {"e": {"k": 3}}, contract) == []


def test_a_validators_finding_lasts_too_but_a_rule_of_the_contract_is_run_again():
    stored = [
        FindingView(code="rule_failed", rule=rule, paths=["/total"], message="No.")
        for rule in ("small", "in_python")
    ]
    assert still_standing(stored, [], {"total": 1}, {"total": 1}, build_contract(BILL)) == stored[1:]
