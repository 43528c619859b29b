"""Wide and deep schemas: each either works in the real backends, or is refused before they see it."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from assay.contracts.contract import build_contract
from assay.contracts.problems import UnusableContract
from assay.findings import Status
from assay.grammar import bounds
from assay.grammar.cache import grammar_for
from assay.grammar.patterns import plain_regex
from assay.settings import Backend
from support.grammars import matcher_for
from support.records import STRING, closed, found, run
from support.scripted import ScriptedEngine

BACKENDS = [Backend.LLGUIDANCE, pytest.param(Backend.XGRAMMAR, marks=pytest.mark.model)]
INTEGER = {"type": "integer"}


def fields(count, value):
    return {f"field_{number}": value for number in range(count)}


def chain(links):
    """Objects that each hold the next, by reference."""
    definitions = {f"d{n}": closed(a={"$ref": f"#/$defs/d{n + 1}"}) for n in range(links)}
    return {"$ref": "#/$defs/d0", "$defs": {**definitions, f"d{links}": STRING}}


def decode_apart(cases, backend, stack_bytes):
    """Admit each schema and write its reply, in a process that may crash without ending the tests."""
    done = subprocess.run(
        [sys.executable, "-m", "support.grammars", backend, str(stack_bytes)],
        input=json.dumps(cases),
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("backend", BACKENDS)
def test_wide_schemas_are_decoded_on_a_small_stack(backend):
    sparse = {"field_7": "x", "field_300": None, "field_601": "y", "field_699": "z"}
    cases = {
        "required": (closed(**fields(3000, STRING)), fields(3000, "x")),
        "optional": ({"type": "object", "properties": fields(700, STRING)}, sparse),
        "tuple": (closed(v={"prefixItems": [INTEGER] * 500}), {"v": [1] * 400}),
        "constants": (closed(v={"oneOf": [{"const": n} for n in range(2500)]}), {"v": 2499}),
    }
    assert decode_apart(cases, backend, stack_bytes=256 * 1024) == dict.fromkeys(cases, True)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_deepest_grammar_that_is_allowed_fits_a_stack_of_two_megabytes(backend):
    links = bounds.MAX_DEPTH // 2 - 1
    with pytest.raises(UnusableContract, match="rules deep"):
        grammar_for(build_contract(chain(links + 1)), backend)
    cases = {"deepest": (chain(links), {"a": {"a": None}})}
    assert decode_apart(cases, backend, stack_bytes=2 * 1024 * 1024) == {"deepest": True}


def test_the_widest_unions_that_are_allowed_are_decoded():
    tagged = [closed(tag={"const": n}, a=STRING) for n in range(666)]
    cases = {
        "tagged": (closed(v={"anyOf": tagged}), {"v": {"tag": 665, "a": "x"}}),
        "listed": (closed(v={"enum": [[n] for n in range(1990)]}), {"v": [1989]}),
    }
    assert decode_apart(cases, Backend.LLGUIDANCE, stack_bytes=256 * 1024) == dict.fromkeys(cases, True)


def shared(definition, uses):
    return closed(**fields(uses, {"$ref": "#/$defs/it"})) | {"$defs": {"it": definition}}


@pytest.mark.parametrize(
    ("schema", "limit"),
    [
        (chain(1000), "rules deep and the limit is 500"),
        (closed(**{f"f{n}": {"enum": [[n] * 1500]} for n in range(21)}), "symbols and the limit is 60,000"),
        (shared(closed(**{"k" * 5000: STRING}), 500), "limit of 2,000,000 characters"),
        (closed(**{"k" * 10_000: STRING}), "limit of 10,000 bytes"),
        (closed(v={"enum": [[1] * 5000]}), "limit of 10,000 bytes"),
        (closed(v={"anyOf": [closed(tag={"const": n}) for n in range(700)]}), "limit is 666 first keys"),
        (closed(v={"enum": [[n] for n in range(2001)]}), "lists and objects in an enum"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_schema_over_a_limit_is_refused_before_a_backend_sees_it(schema, limit, monkeypatch):
    monkeypatch.setattr("assay.grammar.cache.fault_in", lambda *_: pytest.fail("The backend was asked."))
    with pytest.raises(UnusableContract, match=limit):
        grammar_for(build_contract(schema), Backend.LLGUIDANCE)


async def test_work_under_a_stored_contract_that_is_over_a_limit_fails_and_reaches_no_engine():
    engine = ScriptedEngine()
    outcome = await run(chain(300), "Anything", engine)
    assert outcome.status is Status.FAILED
    assert "rules deep" in outcome.findings[0].message
    assert engine.requests == []


async def test_a_key_that_breaks_a_long_optional_run_is_left_out_of_the_record_when_null():
    schema = closed(rows={"type": "array", "items": {"type": "object", "properties": fields(400, STRING)}})
    reply = {"rows": [{"field_7": "Acme", "field_300": None}]}
    engine = ScriptedEngine(reply)
    assert (await run(schema, "Acme", engine)).data == {"rows": [{"field_7": "Acme"}]}
    accepts = matcher_for(engine.requests[0].grammar)
    assert accepts(json.dumps(reply))
    assert not accepts('{"rows": [{"field_7": "Acme"}]}')


async def test_a_wide_record_that_fails_everywhere_is_repaired():
    engine = ScriptedEngine(fields(300, "Invented"), fields(300, "Acme"))
    outcome = await run(closed(**fields(300, STRING)), "Acme Ltd", engine)
    assert outcome.candidate == fields(300, "Acme")
    assert matcher_for(engine.requests[1].grammar)(json.dumps(fields(300, "Acme")))


async def test_one_endless_word_in_a_document_stays_out_of_a_repairs_grammar():
    engine = ScriptedEngine({"shop": "Invented"}, {"shop": "Acme"})
    outcome = await run(
        closed(shop=STRING),
        "Acme " + "x" * 30_000,
        engine,
    )
    assert found(outcome) == [("unconfirmed_repair", "/shop")]
    assert len(engine.requests[1].grammar) < bounds.MAX_LITERAL_BYTES


def test_counts_that_multiply_are_left_to_the_validator():
    assert plain_regex("^([A-Z]{2}-){3}$", fixed_width=True)
    assert plain_regex(r"^([a-z]{1,63}\.){1,3}(com|org|net)$", fixed_width=False)
    assert plain_regex("^(a{0,64}){1,20}$", fixed_width=False) is None
    assert plain_regex("^(([0-9]|[a-f]){2}){32}$", fixed_width=True)
    assert plain_regex("^" + "(a*)*" * 30 + "$", fixed_width=False) is None
    assert plain_regex("^(((a?b?){1,9}){1,9}){1,9}$", fixed_width=False) is None


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("required", ["", "a", "c", "e", "bd", "abcde"])
def test_an_object_takes_just_those_keys_in_order_that_include_the_required(required, backend):
    schema = closed(**dict.fromkeys("abcde", INTEGER)) | {"required": list(required)}
    accepts = matcher_for(grammar_for(build_contract(schema), backend), backend)
    for choice in product([False, True], repeat=5):
        record = {name: 1 for name, is_there in zip("abcde", choice, strict=True) if is_there}
        text = json.dumps(record)
        assert accepts(text) == (set(required) <= record.keys())
        assert not accepts(text.replace("}", ", }"))
        assert not accepts(text.replace("{", "{, "))
        assert len(record) < 2 or not accepts(json.dumps(dict(reversed(record.items()))))


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_tuple_may_stop_after_any_place_and_skips_none(backend):
    schema = closed(v={"prefixItems": [{"const": n} for n in range(5)], "items": {"const": 9}, "minItems": 2})
    accepts = matcher_for(grammar_for(build_contract(schema), backend), backend)
    whole = [0, 1, 2, 3, 4, 9, 9]
    assert [accepts(json.dumps({"v": whole[:count]})) for count in range(8)] == [False] * 2 + [True] * 6
    assert not any(accepts(json.dumps({"v": whole[:at] + whole[at + 1 :]})) for at in range(5))
