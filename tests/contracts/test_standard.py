"""Schemas that say something otherwise than JSON Schema does: `nullable`, and a pattern against a format."""

import json
from hashlib import sha256

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.contracts.diff import diff
from assay.contracts.problems import UnusableContract
from assay.documents.document import Document
from assay.grammar.cache import grammar_for
from assay.jsonvalues import dumps
from assay.settings import Backend
from assay.task import Task
from support.grammars import matcher_for
from support.records import NULLABLE, STRING, closed, run
from support.scripted import ScriptedEngine

DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
DEFINITIONS = {"definitions": {"party": closed(name=STRING), "unit": {"type": "string", "enum": ["kg"]}}}
PARTY, UNIT = {"$ref": "#/definitions/party"}, {"$ref": "#/definitions/unit"}
OR_NULL = {"nullable": True}
CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
DAY = r"\d{4}-\d{2}-\d{2}"


@pytest.mark.parametrize("draft", [{}, DRAFT_7])
@pytest.mark.parametrize(
    ("field", "right", "wrong"),
    [
        (STRING | OR_NULL, "a", 1),
        (STRING | {"x-nullable": True}, "a", 1),
        ({"type": "string", "enum": ["a"]} | OR_NULL, "a", "b"),
        ({"enum": ["a", None]} | OR_NULL, "a", "b"),
        ({"const": "a"} | OR_NULL, "a", "b"),
        (UNIT | OR_NULL, "kg", "lb"),
        ({"allOf": [PARTY]} | OR_NULL, {"name": "a"}, {}),
        ({"type": "object", "allOf": [PARTY]} | OR_NULL, {"name": "a"}, {"name": None}),
        ({"allOf": [PARTY, OR_NULL]}, {"name": "a"}, {}),
        ({"oneOf": [PARTY, UNIT]} | OR_NULL, "kg", "lb"),
        ({"oneOf": [STRING | OR_NULL, {"type": "number"} | OR_NULL]}, 1, []),
        ({"properties": {"name": STRING}} | OR_NULL, {"name": "a"}, {"name": 1}),
        ({"type": "array", "items": STRING | OR_NULL} | OR_NULL, ["a", None], [1]),
    ],
)
def test_a_nullable_field_takes_null_and_nothing_else_that_it_did_not(field, right, wrong, draft):
    contract = build_contract(closed(v=field) | DEFINITIONS | draft)
    accepts = matcher_for(grammar_for(contract, Backend.LLGUIDANCE))
    for value in (None, right):
        assert contract.schema.validator.is_valid({"v": value})
        assert accepts(json.dumps({"v": value}))
    assert not contract.schema.validator.is_valid({"v": wrong})
    assert contract.shape.at("/v").nullable


def test_null_is_allowed_only_where_the_keyword_stands():
    fields = {"a": PARTY | OR_NULL, "b": PARTY, "c": STRING | {"nullable": False}, "nullable": STRING}
    contract = build_contract(closed(**fields) | DEFINITIONS)
    assert [name for name, shape in contract.schema.fields.items() if shape.nullable] == ["a"]


async def test_a_nullable_field_that_is_not_stated_is_null():
    engine = ScriptedEngine({"shop": "Pemba", "order": None})
    outcome = await run(closed(shop=STRING, order=STRING | OR_NULL), "Shop: Pemba", engine)
    assert outcome.record == {"shop": "Pemba", "order": None}
    assert not any(finding.breaks_schema for finding in outcome.findings)


def test_the_digest_and_the_stored_contract_are_what_the_author_wrote():
    written = closed(v=STRING | OR_NULL)
    contract = build_contract(written)
    assert contract.written == written
    assert contract.digest == sha256(dumps(written).encode()).hexdigest()


def test_the_diff_reads_nullable_as_the_type_that_it_stands_for():
    plain, openapi, standard = (build_contract(closed(v=v)) for v in (STRING, STRING | OR_NULL, NULLABLE))
    assert [change.message for change in diff(plain, openapi, [])] == ["It may now be null."]
    assert diff(openapi, standard, []) == []


def test_a_problem_is_pointed_at_where_its_author_wrote_it():
    with pytest.raises(UnusableContract) as refusal:
        build_contract(closed(v={"allOf": [{"$ref": "#/nowhere"}]} | OR_NULL))
    assert refusal.value.problems[0].path == "/properties/v/allOf/0/$ref"


def test_a_stored_contract_opens_though_it_cannot_be_rewritten():
    written = closed(a={"allOf": [STRING]} | OR_NULL, b={"$ref": "#/properties/a/allOf/0"})
    assert build_contract(written, is_stored=True).schema.validator.is_valid({"a": "x", "b": "y"})
    with pytest.raises(UnusableContract, match=r"\$defs"):
        build_contract(written)


@pytest.mark.parametrize(
    ("standard", "pattern", "text", "right", "wrong"),
    [
        ("time", f"^{CLOCK}$", "Doors at 7:30 pm", "19:30", "19:30:00Z"),
        ("time", rf"^{CLOCK}(?::[0-5]\d(?:\.\d+)?)?$", "At 19:30:05", "19:30:05", "19:30:05Z"),
        ("time", r"^\d\d:\d\d$", "At 19:30 or 29:30", "19:30", "29:30"),
        ("date-time", rf"^{DAY}T{CLOCK}(?::[0-5]\d)?(?:Z|)$", "5 March 2026 19:30", "2026-03-05T19:30", "x"),
        ("date-time", rf"^{DAY}T{CLOCK}(?:Z)$", "5 March 2026 19:30 UTC", "2026-03-05T19:30Z", "x"),
        ("date-time", rf"^{DAY} {CLOCK}$", "5 March 2026 19:30", "2026-03-05 19:30", "2026-02-30 19:30"),
        ("date", r"^\d{2}/\d{2}/\d{4}$", "On 25/03/2026", "25/03/2026", "2026-03-25"),
        ("uuid", "^[0-9a-f]{32}$", "ab" * 16, "ab" * 16, "ab"),
        ("duration", r"^\d+:\d\d$", "It ran 3:45", "3:45", "PT3M45S"),
    ],
)  # fmt: skip
def test_a_pattern_decides_where_its_format_contradicts_it(standard, pattern, text, right, wrong):
    contract = build_contract(closed(v=STRING | {"format": standard, "pattern": pattern}))
    assert verify(Task(contract=contract, document=Document(text)), dumps({"v": right})).findings == ()
    assert matcher_for(grammar_for(contract, Backend.LLGUIDANCE))(json.dumps({"v": right}))
    assert not contract.schema.validator.is_valid({"v": wrong})


@pytest.mark.parametrize(
    ("standard", "pattern", "wrong"),
    [
        ("date-time", "^2026-", "2026-03-05T19:30"),
        ("date", f"^{DAY}$", "2026-02-30"),
        ("email", r"@example\.com$", "@example.com"),
    ],
)
def test_a_format_still_holds_beside_a_pattern_that_only_narrows_it(standard, pattern, wrong):
    contract = build_contract(closed(v=STRING | {"format": standard, "pattern": pattern}))
    assert not contract.schema.validator.is_valid({"v": wrong})


def test_a_contradiction_across_a_reference_is_refused_unless_it_is_stored():
    written = closed(v={"$ref": "#/$defs/time", "pattern": f"^{CLOCK}$"})
    written["$defs"] = {"time": STRING | {"format": "time"}}
    with pytest.raises(UnusableContract, match="side by side"):
        build_contract(written)
    assert "v" in build_contract(written, is_stored=True).schema.fields
