"""llguidance compiles a grammar inside vLLM's engine, so one that crashes it takes the engine down."""

from contextlib import aclosing

import pytest

from assay.contracts.contract import build_contract
from assay.engines.base import Finish, Message, Request
from assay.engines.vllm import VllmEngine
from assay.grammar.bounds import MAX_SYMBOLS
from assay.grammar.cache import grammar_for
from model.servers import Server, on_vllm
from support.records import STRING, closed

pytestmark = [pytest.mark.model, on_vllm(Server.LLGUIDANCE)]

# A required field takes a little over three symbols, so this is within 1% of the most that Assay admits.
WIDEST = int(MAX_SYMBOLS / 3.08)


@pytest.mark.parametrize("width", [3000, WIDEST])
async def test_a_schema_of_thousands_of_required_strings_is_decoded_and_the_engine_lives(vllm, width):
    fields = {f"f{number}": STRING for number in range(width)}
    grammar = grammar_for(build_contract({"schema": closed(**fields)}), vllm.backend)
    request = Request(
        messages=(Message("user", "f0 is red, and f1 is blue."),), grammar=grammar, max_tokens=12
    )

    async with aclosing(VllmEngine(vllm.url, backend=vllm.backend)) as engine:
        completion = await engine.complete(request)
        assert await engine.answers()

    assert completion.finish is Finish.LENGTH
    assert completion.text.startswith('{"f0": "')
