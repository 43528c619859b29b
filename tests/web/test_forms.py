"""From a record and a reviewer's steps to the record that is stored."""

from decimal import Decimal
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.contracts.contract import build_contract
from assay.jsonvalues import dumps
from assay.web.forms.edits import MAX_STEPS, Step, edits_of, parse_work
from assay.web.forms.form import Form
from assay.web.forms.values import readings, typed
from assay.workflow.refusals import Invalid
from assay.workflow.views import Extraction, FieldView, FindingView
from support.records import NULLABLE, NUMBER, STRING, closed

DATE = {"type": "string", "format": "date"}
INTEGER = {"type": "integer"}
EITHER = {"anyOf": [NUMBER, STRING]}
PAYMENT = {"oneOf": [closed(by={"const": "card"}, last4=STRING), closed(by={"const": "bank"}, iban=NULLABLE)]}
DEPOT = {"anyOf": [closed(city=STRING, gate=NULLABLE), {"type": "null"}]}
ROW = {"type": "object", "properties": {"a": NULLABLE, "c": DEPOT, "d": {"type": "array", "items": STRING}}}
FIELDS = {
    "a": NULLABLE,
    "b": NUMBER,
    "c": {"enum": ["x", 1, None]},
    "d": {"type": "array", "items": {"$ref": "#"}, "maxItems": 2},
    "e": {"type": "object", "additionalProperties": NUMBER},
    "f": PAYMENT,
    "g": {"type": "array", "items": ROW},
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


def form_of(contract, record, *steps, findings=(), fields=None):
    stored = Extraction.model_construct(findings=findings, fields=fields or {}, expired_at=None)
    detail = SimpleNamespace(extraction=stored, contract=contract, record=record, inputs={}, erased=None)
    return Form(detail, edits_of([Step(**step) for step in steps]))


def texts(**by_address):
    return {"texts": {"/" + name.replace("_", "/"): text for name, text in by_address.items()}}


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(KEYS.filter(lambda key: key != "f"), VALUES),
    st.lists(st.none() | st.dictionaries(st.sampled_from("acd"), VALUES), max_size=3),
)
def test_an_untouched_form_gives_back_exactly_its_record_whatever_that_holds(record, rows):
    loose_rows = {
        "type": "array",
        "items": ROW | {"properties": ROW["properties"] | {"c": {"type": "object"}}},
    }
    contract = build_contract({"type": "object", "properties": FIELDS | {"f": {}, "g": loose_rows}})
    record = contract.filled(record | {"g": rows}, {})
    assert dumps(form_of(contract, record).record) == dumps(record)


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
        pytest.param("9" * 5000, INTEGER, None, "9" * 5000, id="5,000 digits"),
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
    form = form_of(LOOSE, {"a": "x", "b": 1, "c": 1}, texts(a=" ", b="", c='"x"'))
    assert form.record == {"a": None, "c": "x"}


def test_changing_a_unions_tag_brings_the_other_branchs_fields():
    record, switched = {"f": {"by": "card", "last4": "1234"}}, texts(f_by='"bank"')
    assert form_of(LOOSE, record, switched).record == {"f": {"by": "bank", "iban": None}}
    assert form_of(LOOSE, record, switched, texts(f_by=None)).record == record


def test_a_key_that_the_schema_has_no_place_for_goes_when_it_is_removed_or_emptied():
    contract = build_contract(closed(a=STRING))
    for step in ({"remove": "/b"}, texts(b="")):
        assert form_of(contract, {"a": "x", "b": "y"}, step).record == {"a": "x"}


def test_lists_and_maps_grow_and_a_full_list_offers_no_more():
    steps = [{"add": address} for address in ("/d/n0", "/d/n1", "/d/n1/d/n2", "/e", "/e/a%2Fb")]
    form = form_of(LOOSE, {}, *steps, {"texts": {"/e/a%2Fb": "2.50"}})
    assert dumps(form.record) == '{"d":[{},{"d":[{}]}],"e":{"a/b":2.50}}'
    assert (form.field("/d").has_room, form.field("/d/n1/d").has_room) == (False, True)


def test_an_edit_stays_with_its_row_whatever_happens_above_it():
    steps = [texts(g_2_a="z"), {"remove": "/g/0"}, {"add": "/g/n2", "before": "/g/1"}, texts(g_n2_a="new")]
    form = form_of(LOOSE, {"g": [{"a": "w"}, {"a": "x"}, {"a": "y"}]}, *steps)
    assert form.record == {"g": [{"a": "new"}, {"a": "x"}, {"a": "z"}]}
    assert form.lineage.rows["/g"] == [None, 1, 2]
    assert form.nearest("/g/2/a").address == "/g/2/a"
    assert form.nearest("/g/0/a").address == "/g/n2/a"


def test_a_grid_has_columns_for_an_object_in_its_rows_and_one_cell_for_a_list_of_words():
    record = {"g": [{"c": None, "d": ["red", "big"]}, {"c": {"city": "Pune", "gate": None}}]}
    columns = form_of(LOOSE, record).field("/g").columns
    assert [column.label for column in columns] == ["A", "C: City", "C: Gate", "D"]
    form = form_of(LOOSE, record, texts(g_0_c_city="Goa", g_0_d="big\n\nblue\n", g_1_c_city=""))
    assert form.record == {"g": [{"c": {"city": "Goa", "gate": None}, "d": ["big", "blue"]}, {"c": None}]}
    assert form.lineage.rows["/g/0/d"] == [1, None]


@pytest.mark.parametrize("rows", [[{"a": "x", "unknown": 1}], ["no object"], [{"c": 3}]])
def test_a_list_with_a_value_that_no_column_would_show_is_no_grid(rows):
    form = form_of(LOOSE, {"g": rows})
    assert form.field("/g").control == "list"
    assert form.record == {"g": rows}


def test_rows_typed_as_json_are_told_by_their_values():
    fields = {"/g/1/a": FieldView(source="table"), "/g/0/a": FieldView(source="model")}
    typed_out = {"json": '{"g": [{"a": "y"}, {"a": "new"}]}'}
    form = form_of(LOOSE, {"g": [{"a": "x"}, {"a": "y"}]}, texts(a="forgotten"), typed_out, fields=fields)
    assert form.record == {"g": [{"a": "y"}, {"a": "new"}]}
    assert [form.report_of(row.cells[0]) for row in form.field("/g").children] == [fields["/g/1/a"], None]


def test_what_the_caller_gave_cannot_be_edited():
    contract = build_contract(closed(ticket=STRING | {"x-assay-origin": "input"}, name=STRING))
    form = form_of(contract, {"ticket": "T1"}, texts(ticket="T2", name="Ann"), {"remove": "/ticket"})
    assert form.record == {"ticket": "T1", "name": "Ann"}


@pytest.mark.parametrize(
    ("work", "words"),
    [
        ("{", "can't be read"),
        ('{"steps": [{"move": 1}]}', "move"),
        (dumps({"steps": [{}] * (MAX_STEPS + 1)}), "20,000"),
    ],
    ids=["broken", "unknown", "many"],
)
def test_edits_that_no_page_would_send_are_refused(work, words):
    with pytest.raises(Invalid, match=words):
        parse_work(work)


def test_faulted_fields_come_first_and_then_the_least_confident_and_an_edit_moves_none():
    contract = build_contract(closed(a=NUMBER, b=NUMBER, c=closed(x=NUMBER), d=NUMBER, e=NUMBER, f=NUMBER))
    record = {"a": 1, "b": 2, "c": {"x": 3}, "d": 4, "e": 5, "f": 6}
    confidences = {"/a": 0.99, "/b": 0.6, "/c/x": 0.0, "/d": 0.9, "/e": 0.95, "/f": None}
    stored = {
        "findings": [FindingView(code="conflict", paths=["/e"], message="It may be 3.")],
        "fields": {path: FieldView(source="model", confidence=each) for path, each in confidences.items()},
    }
    for steps in ([], [texts(b="7", e="3")]):
        sections = form_of(contract, record, *steps, **stored).sections()
        assert {heading: [each.pointer for each in fields] for heading, fields in sections.items()} == {
            "Check first": ["/e"],
            "Least sure": ["/c", "/b"],
            "The rest": ["/a", "/d", "/f"],
        }


def test_the_outline_changes_when_a_union_brings_other_columns():
    def kind(name, **columns):
        return closed(kind={"const": name}, items={"type": "array", "items": closed(name=STRING, **columns)})

    contract = build_contract(closed(it={"oneOf": [kind("goods", count=NUMBER), kind("work", hours=NUMBER)]}))
    record = {"it": {"kind": "goods", "items": []}}
    before = form_of(contract, record).outline
    assert form_of(contract, record, {"add": "/it/items/n0"}).outline == before
    assert form_of(contract, record, texts(it_kind='"work"')).outline != before


def test_a_line_that_is_left_alone_in_a_cell_keeps_its_type():
    rows = {"type": "array", "items": closed(tags={"type": "array", "items": EITHER})}
    form = form_of(build_contract(closed(g=rows)), {"g": [{"tags": ["12"]}]}, texts(g_0_tags="12\n13"))
    assert dumps(form.record) == '{"g":[{"tags":["12",13]}]}'


def test_a_null_item_can_be_made_an_object():
    assert form_of(LOOSE, {"d": [None]}, {"add": "/d/0"}, texts(d_0_a="x")).record == {"d": [{"a": "x"}]}
