"""What a server with no grammars is sent. tests/model tries the same patterns on llama.cpp and Ollama."""

import json
from datetime import date
from decimal import Decimal

import jsonschema_rs
import pytest

from assay.contracts.bundled import bundled_contracts
from assay.contracts.contract import build_contract
from assay.grammar.cache import grammar_for
from assay.grammar.printed import Printable, repair_grammar
from assay.settings import Backend
from support.records import JUDGED, NUMBER, STRING, closed

INTEGER = {"type": "integer"}
PORTABLE = {
    *("type", "enum", "anyOf", "$ref", "$defs", "pattern", "properties", "required", "additionalProperties"),
    *("items", "prefixItems", "minItems", "maxItems"),
}


def lowered(written):
    return json.loads(grammar_for(build_contract(written), Backend.JSON_SCHEMA))


def keywords_in(schema):
    yield from schema
    below = [*schema.get("anyOf", ()), *schema.get("prefixItems", ())]
    below += [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for each in (*below, schema.get("items"), schema.get("additionalProperties")):
        if each:
            yield from keywords_in(each)


@pytest.mark.parametrize(
    ("schema", "allowed", "blocked"),
    [
        (STRING | {"minLength": 2, "maxLength": 4}, ["QRSTUVW", ""], [1]),
        (NUMBER | {"minimum": 0, "multipleOf": 5}, [-15, 0.5], ["1"]),
        (INTEGER | {"minimum": 1, "maximum": 5, "x-assay-origin": "inferred"}, [1, 5], [0, 6]),
        ({"enum": ["a", 1, [True]]}, ["a", 1, [True]], ["b", True]),
        ({"enum": [*"abcdefghijklmnopqrstuvwxyz"]}, ["z"], ["aa"]),
        ({"type": "boolean"}, [True, False], [1]),
        (STRING | {"pattern": r"^ORD\-\d{4}$"}, ["ORD-1234"], ["ORD-123"]),
        (STRING | {"pattern": r"^[A-Z]{2}/[\d\.\-]{2}\.(?:a|b)$"}, ["AB/1..a", "AB/-2.b"], ["AB/12xa"]),
        (STRING | {"pattern": r"^\[\d\]$"}, ["[1]", "left to the validator"], []),
        (STRING | {"pattern": "^[A-Z]+$"}, ["ACME LTD"], []),
        (JUDGED | {"pattern": "^[a-z]{2,3}$"}, ["en"], ["English"]),
        (STRING | {"format": "date"}, ["2026-02-31"], ["5 March 2026"]),
        (STRING | {"format": "time"}, ["10:00:00.5+01:00"], ["10:00:00x5Z"]),
        ({"type": "array", "items": INTEGER, "minItems": 2, "maxItems": 2}, [[], [1, 2, 3]], [[1, 2, 3, 4]]),
        ({"type": "array", "prefixItems": [STRING, INTEGER], "items": False}, [["a", 1]], [["a", 1, 2]]),
        ({"type": "object", "additionalProperties": NUMBER}, [{}, {"x": 1}], [{"x": "1"}]),
        ({"type": "object", "properties": {"a": NUMBER}}, [{"a": None}], [{}, {"a": 1, "b": 1}]),
        ({"oneOf": [closed(a=NUMBER), closed(b=STRING)]}, [{"a": 1}, {"b": "x"}], [{"a": "x"}]),
    ],
)
def test_a_value_is_held_loosely_and_may_be_null(schema, allowed, blocked):
    sent = lowered(closed(value=schema))
    writes = jsonschema_rs.validator_for(sent).is_valid
    assert [each for each in (*allowed, None) if not writes({"value": each})] == []
    assert [each for each in blocked if writes({"value": each})] == []
    assert set(keywords_in(sent)) <= PORTABLE
    assert "\\" not in json.dumps(sent)


def test_keys_keep_their_order_and_given_ones_are_left_out():
    sent = json.loads(grammar_for(bundled_contracts()["ticket-triage"][1], Backend.JSON_SCHEMA))
    declared = list(bundled_contracts()["ticket-triage"][1].schema.fields)
    assert sent["required"] == [name for name in declared if name not in ("schema_version", "ticket_id")]


def test_a_schema_may_hold_itself():
    node = {"type": "object", "properties": {"name": STRING, "boss": {"$ref": "#"}}}
    writes = jsonschema_rs.validator_for(lowered(node)).is_valid
    assert writes({"name": "a", "boss": {"name": "b", "boss": {"name": "c", "boss": None}}})
    assert not writes({"name": "a", "boss": {"name": "b", "boss": 1}})


def test_a_repair_is_limited_to_the_printed_numbers_dates_and_options():
    schema = closed(total=NUMBER | {"default": 0}, day=STRING | {"format": "date"}, code=STRING, shop=STRING)
    fields = {f"/{name}": shape for name, shape in build_contract(schema).schema.fields.items()}
    printable = Printable(
        passage="", numbers=[Decimal("12.50")], dates=[date(2026, 3, 5)], options={"/code": ["A-1"]}
    )
    sent = json.loads(repair_grammar(fields, Backend.JSON_SCHEMA, printable))
    writes = jsonschema_rs.validator_for(sent).is_valid
    right = {"total": 12.5, "day": "2026-03-05", "code": "A-1", "shop": "anything"}
    assert writes(right)
    assert writes(right | {"total": 0})
    assert not any(writes(right | each) for each in ({"total": 13}, {"day": "2026-05-03"}, {"code": "A-2"}))
