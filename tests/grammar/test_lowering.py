from datetime import date
from decimal import Decimal

import pytest

from assay.contracts.contract import build_contract
from assay.grammar.cache import fault_in, grammar_for
from assay.grammar.printed import Printable, repair_grammar
from assay.grammar.report import enforcement_report
from assay.settings import Backend
from support.grammars import matcher_for
from support.records import JUDGED, NUMBER, STRING, closed

INTEGER = {"type": "integer"}
DRAFT_4 = "http://json-schema.org/draft-04/schema#"


@pytest.fixture(params=[Backend.LLGUIDANCE, pytest.param(Backend.XGRAMMAR, marks=pytest.mark.model)])
def backend(request):
    return request.param


def writes(written, backend):
    return matcher_for(grammar_for(build_contract(written), backend), backend)


@pytest.mark.parametrize(
    ("schema", "allowed", "blocked"),
    [
        (STRING, ['""', r'"27\" \t D:\\ é 😀"'], ["1", '"raw\ttab"', r'"\ud83d"']),
        (STRING | {"minLength": 1, "maxLength": 4}, ['"QRSTUVW"', r'"a\"b"'], ['""']),
        (NUMBER | {"minimum": 0, "multipleOf": 5}, ["-15", "1000000.00", "1e-7"], ["9" * 41, "01", '"1"']),
        (INTEGER | {"maximum": 10**30}, ["-3"], ["2.5"]),
        (INTEGER | {"minimum": 1, "maximum": 5, "x-assay-origin": "inferred"}, ["1", "5"], ["0", "6", "12"]),
        (
            {"enum": ['a"b', "x::=y", 1, True, [1, {"k": None}]]},
            [r'"a\"b"', '"x::=y"', "1", '[1, {"k": null}]'],
            ['"c"'],
        ),
        ({"enum": ["a", 1], "type": "string"}, ['"a"'], ["1"]),
        (STRING | {"pattern": r"^ORD-\d{4}$"}, ['"ORD-1234"'], ['"ORD-123"', '"ORD-١٢٣٤"']),
        (STRING | {"pattern": r"^[A-Z]{2}/[\d.-]{2}(?:a|b)$"}, ['"AB/1.a"', '"AB/-2b"'], ['"AB/1xa"']),
        (STRING | {"pattern": "^[A-Z]+$"}, ['"ACME LTD"'], []),
        (JUDGED | {"pattern": "^[a-z]{2,3}$"}, ['"en"'], ['"English"']),
        (JUDGED | {"pattern": "^a|b$"}, ['"axx"'], []),
        (STRING | {"pattern": "^(?!0+$)[0-9]+$"}, ['"0"'], []),
        (STRING | {"format": "date"}, ['"2026-02-31"'], ['"5 March 2026"']),
        (STRING | {"format": "made-up", "x-guidance": {"whitespace_flexible": True}}, ['"x"'], [' "x"']),
        (
            {"type": "array", "items": INTEGER, "minItems": 2, "maxItems": 2},
            ["[]", "[1, 2, 3]"],
            ["[1, 2, 3, 4]", "[1,2]"],
        ),
        (
            {"type": "array", "items": {"enum": ["a"]}, "minItems": 1, "maxItems": 2},
            ['["a", "a"]'],
            ["[]", '["a", "a", "a"]'],
        ),
        (
            {"type": "array", "prefixItems": [STRING, INTEGER], "items": False},
            ['["a", 1]'],
            ["[1]", '["a", 1, 2]'],
        ),
        ({"type": "object", "additionalProperties": INTEGER}, ["{}", '{"x": 1, "y": 2}'], ['{"x": "1"}']),
        ({}, ['[1, {"a": ["b", false]}]'], ["[1,]"]),
        (
            {"oneOf": [closed(t={"const": "a"}, n=INTEGER), closed(t={"const": "b"}, s=STRING)]},
            ['{"t": "b", "s": "x"}'],
            ['{"t": "b", "n": 1}'],
        ),
        (
            {
                "allOf": [
                    {"properties": {"a": INTEGER}, "required": ["a"]},
                    {"properties": {"b": STRING}, "required": ["b"]},
                ]
            },
            ['{"a": 1, "b": "x"}'],
            ['{"a": 1}'],
        ),
        (
            {"properties": {"a": INTEGER}, "if": {"required": ["a"]}, "then": {"properties": {"b": STRING}}},
            ['{"a": 1, "b": "x"}'],
            ['{"b": 1}'],
        ),
        (
            {"properties": {"a": INTEGER, "b": INTEGER, "c": INTEGER}},
            ["{}", '{"b": 1}', '{"a": 1, "c": 2}'],
            ['{"c": 1, "a": 2}', '{"a": "x"}'],
        ),
    ],
)
def test_a_field_may_hold_what_its_schema_allows_or_be_not_stated(schema, allowed, blocked, backend):
    accepts = writes(closed(v=schema), backend)
    assert [text for text in [*allowed, "null"] if not accepts(f'{{"v": {text}}}')] == []
    assert [text for text in blocked if accepts(f'{{"v": {text}}}')] == []


def test_spacing_is_fixed_and_keys_keep_the_authors_order(backend):
    accepts = writes(closed(quote=STRING, approved={"type": "boolean"}), backend)
    assert accepts('{"quote": "No.", "approved": false}')
    assert not accepts('{"approved": false, "quote": "No."}')
    assert not accepts('{"quote":  "No.", "approved": false}')
    assert not accepts('{"quote": "No.", "approved": false} ')


def test_the_model_cant_write_constants_or_inputs(backend):
    accepts = writes(
        closed(version={"const": 2}, id=STRING | {"x-assay-origin": "input"}, a=INTEGER), backend
    )
    assert accepts('{"a": 1}')
    assert not accepts('{"version": 2, "id": "x", "a": 1}')


def test_recursion_and_old_drafts_lower(backend):
    kids = {"type": "array", "items": {"$ref": "#node", "type": "string"}}  # Draft 4 ignores the type.
    node = {"id": "#node", **closed(pair={"type": "array", "items": [INTEGER, STRING]}, kids=kids)}
    accepts = writes({"$schema": DRAFT_4, "$ref": "#node", "definitions": {"node": node}}, backend)
    assert accepts('{"pair": [1, "a"], "kids": [{"pair": [2, "b"], "kids": []}]}')
    assert not accepts('{"pair": ["a"], "kids": []}')


def test_an_open_object_takes_a_few_other_keys_after_its_own():
    accepts = writes({"type": "object", "properties": {"a": INTEGER}}, Backend.LLGUIDANCE)
    assert accepts('{"a": 1, "b": "x"}')
    assert not accepts('{"a": 1' + "".join(f', "k{number}": 1' for number in range(17)) + "}")


def test_a_large_enum_lowers(backend):
    accepts = writes(closed(v={"enum": [f"code-{number}" for number in range(5000)]}), backend)
    assert accepts('{"v": "code-4999"}')
    assert not accepts('{"v": "code-5000"}')


def test_a_grammar_that_the_library_refuses_has_a_fault(backend):
    assert fault_in("start: missing", backend)
    assert fault_in('start: "a"', backend) is None


def test_a_repair_can_write_only_what_the_document_prints(backend):
    shape = build_contract(
        closed(
            name=STRING, rows={"type": "array", "items": closed(n=NUMBER)}, day=STRING | {"format": "date"}
        )
    ).shape
    printable = Printable(
        passage='Item: 27" monitor\n(see D:\\stock) a::=b RUN-71. 東京都',
        numbers=[Decimal("7400.00")],
        dates=[date(2026, 3, 5)],
        options={},
    )
    grammar = repair_grammar(
        {path: shape.at(path) for path in ("/name", "/rows/2/n", "/day")}, backend, printable
    )
    matches = matcher_for(grammar, backend)

    def accepts(name="null", n="null", day="null"):
        return matches(f'{{"name": {name}, "rows": {{"2": {{"n": {n}}}}}, "day": {day}}}')

    assert "::=" not in grammar
    assert accepts(r'"27\" monitor (see D:\\stock)"', "7400.00", '"2026-03-05"')
    assert all(accepts(name) for name in ('"RUN-71"', '"a::=b"', '"東京"'))
    assert accepts(n="7400")
    assert not any(accepts(name) for name in ('"RUN-7"', '"moni"', '"Item monitor"'))
    assert not accepts(n="740")
    assert not accepts(day='"2026-03-06"')


def test_the_report_says_who_enforces_each_keyword():
    rows = {"type": "array", "maxItems": 9, "items": closed(n=NUMBER | {"minimum": 0})}
    written = closed(
        v={"const": 1},
        id=STRING | {"pattern": r"^A\d{3}$"},
        amount=STRING | {"pattern": "^(?!0)[0-9]+$", "maxLength": 9},
        kind={"enum": ["a", "b"]},
        rows=rows,
    )
    report = {field.path: field for field in enforcement_report(build_contract(written))}
    assert {path: (field.origin, field.needs_evidence) for path, field in report.items() if field.origin} == {
        "/v": ("input", False),
        "/id": ("document", True),
        "/amount": ("document", True),
        "/kind": ("inferred", False),
        "/rows/*/n": ("document", True),
    }
    assert report["/id"].keywords == {"type": "grammar", "pattern": "grammar"}
    assert report["/amount"].keywords == {"type": "grammar", "pattern": "validator", "maxLength": "validator"}
    assert report["/rows"].keywords == {"type": "grammar", "maxItems": "validator"}
    assert report["/rows/*/n"].keywords == {"type": "grammar", "minimum": "validator"}
    assert report[""].keywords["additionalProperties"] == "grammar"
