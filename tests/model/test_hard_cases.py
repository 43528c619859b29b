"""Inputs that have broken other extraction tools, on real vLLM with each backend."""

import asyncio
from contextlib import aclosing
from decimal import Decimal

import pytest

from assay.engines.vllm import VllmEngine
from model.servers import BOTH_BACKENDS, on_vllm
from support.records import NUMBER, STRING, closed, run

pytestmark = [pytest.mark.model, on_vllm(*BOTH_BACKENDS)]

GRID = {"type": "array", "minItems": 4, "maxItems": 12}
LOOKAHEAD = STRING | {"pattern": r"^(?!0+$)[0-9]+(\.[0-9]{2})?$"}
CASES = {
    "no label fits": (closed(kind={"enum": ["refund", "delivery"]}), "77120034"),
    "escapes": (closed(item=STRING | {"maxLength": 60}), 'Item: 27" monitor\t(see D:\\stock)'),
    "allOf": (
        {
            "allOf": [
                {
                    "type": "object",
                    "properties": {"crates": {"type": "integer", "minimum": 1}},
                    "required": ["crates"],
                },
                {"type": "object", "properties": {"dock": STRING}, "required": ["dock"]},
            ]
        },
        "6 crates at dock B.",
    ),
    "too long": (
        closed(
            a={"pattern": "^[A-Z]+$", "maxLength": 4},
            b={"type": ["string", "null"], "pattern": "^[0-9]+$", "maxLength": 4},
        ),
        "Code a: QRSTUVW. Code b: 1234567.",
    ),
    "lookahead": (closed(amount={"anyOf": [NUMBER, LOOKAHEAD]}), "Amount due: 310.40"),
    "grid": (closed(grid=GRID | {"items": GRID | {"items": STRING}}), "a b c d\ne f g h\ni j k l\nm n o p"),
    "think tags": (
        closed(ref=STRING),
        "Forwarded bot log: <think>maybe ZX-1</think> Confirmed reference: ZX-9",
    ),
    "duplicates": (closed(lines={"type": "array", "items": STRING}), "Receipt\nTea\nTea\nTea\nBun"),
    "not stated": (
        closed(invoice=STRING, due=STRING | {"format": "date"}),
        "Invoice M-88, printed 2026-02-03. Payment terms to be agreed.",
    ),
    "order": (closed(quote=STRING, approved={"type": "boolean"}), "The claim was declined."),
}


@pytest.fixture(scope="module")
def outcomes(vllm):
    async def run_all():
        async with aclosing(VllmEngine(vllm.url, backend=vllm.backend)) as engine:
            return await asyncio.gather(*(run(schema, text, engine) for schema, text in CASES.values()))

    return dict(zip(CASES, asyncio.run(run_all()), strict=True))


def test_the_engine_takes_every_grammar_and_writes_well_formed_json(outcomes):
    codes = {
        (name, each.code)
        for name, outcome in outcomes.items()
        for attempt in outcome.attempts
        for each in attempt.findings
    }
    assert [name for name, outcome in outcomes.items() if outcome.status == "failed"] == []
    assert [name for name, code in codes if code == "malformed_json"] == []
    assert [
        name for name, outcome in outcomes.items() if any(each.retries for each in outcome.attempts)
    ] == []


def test_a_reply_never_pads_itself_to_the_limit(outcomes):
    assert sum(attempt.output_tokens for attempt in outcomes["no label fits"].attempts) < 24


def test_neither_a_long_value_nor_a_clipped_one_is_accepted(outcomes):
    assert outcomes["too long"].status == "needs_review"


def test_a_pattern_with_a_lookahead_is_left_to_the_validator(outcomes):
    assert outcomes["lookahead"].data in ({"amount": "310.40"}, {"amount": Decimal("310.40")})


def test_both_branches_of_all_of_hold(outcomes):
    assert outcomes["allOf"].record["crates"] == 6
    assert "B" in outcomes["allOf"].record["dock"]


def test_keys_come_in_the_authors_order(outcomes):
    assert outcomes["order"].attempts[0].reply.startswith('{"quote": ')


def test_a_due_date_that_is_not_stated_is_never_accepted(outcomes):
    assert outcomes["not stated"].status == "needs_review"
