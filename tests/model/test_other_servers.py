"""The `openai` engine on real llama.cpp and Ollama, with the smallest model. Only its form is judged."""

import json
import re
import shutil
from contextlib import aclosing

import pytest
import pytest_asyncio

from assay.contracts.contract import build_contract
from assay.engines.base import Finish, Message, PromptTooLong, Request
from assay.engines.chat.connections import Connections
from assay.engines.openai import client
from assay.engines.openai.client import OpenAIEngine
from assay.engines.openai.server import ChatServer
from assay.grammar.cache import grammar_for
from assay.settings import Backend
from model import other_servers
from model.weights import SMALLEST
from support.records import STRING, closed

pytestmark = [pytest.mark.model, pytest.mark.asyncio(loop_scope="module")]

SERVERS = {"llama-server": other_servers.llama_cpp, "ollama": other_servers.ollama}
CAPITAL = closed(capital={"enum": ["Berlin", "Paris", "Rome"]})


def ask(text="What is the capital of France?", schema=CAPITAL, max_tokens=80, **options):
    grammar = grammar_for(build_contract(schema), Backend.JSON_SCHEMA)
    # The model must write something, so null is taken away.
    grammar = grammar.replace(',{"type":"null"}', "")
    return Request(messages=(Message("user", text),), grammar=grammar, max_tokens=max_tokens, **options)


@pytest.fixture(scope="module", params=SERVERS)
def url(request, require, tmp_path_factory):
    require(shutil.which(request.param), f"{request.param}, from `.ci/tools`,")
    with SERVERS[request.param](SMALLEST, tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def engine(url):
    async with aclosing(OpenAIEngine(url)) as connected:
        yield connected


async def test_the_server_is_recognised_and_loses_nothing_but_grammars(engine):
    abilities = await engine.abilities()
    assert re.match(r"llama\.cpp \w|ollama \d", abilities.info.engine)
    assert (abilities.info.context_tokens, abilities.info.max_pictures) == (other_servers.CONTEXT_TOKENS, 0)
    assert abilities.enforcing.has_logprobs
    assert abilities.context.refuses_long_prompts


async def test_the_model_chooses_within_the_schema(engine):
    completion = await engine.complete(ask())
    assert (json.loads(completion.text), completion.finish) == ({"capital": "Paris"}, Finish.STOP)


async def test_a_reply_streams_whole_characters_which_its_tokens_spell(engine):
    text, pieces = '₹ 語 🧾 "é" <|im_', []
    completion = await engine.complete(ask(schema=closed(a={"enum": [text]}), on_text=pieces.append))
    assert json.loads(completion.text) == json.loads("".join(pieces)) == {"a": text}
    assert text[:5] in "".join(token.text for token in completion.tokens)
    assert min(token.logprob for token in completion.tokens) < 0


async def test_every_kind_of_pattern_that_is_sent_is_enforced(engine):
    schema = closed(
        day=STRING | {"format": "date"},
        time=STRING | {"format": "time"},
        code=STRING | {"pattern": r"^(?:A|B)\-[\d\.\/\-]{2}\.\(\w\)\+\$\|\{\}\*\?/ #<'$"},
        rows={"type": "array", "items": closed(kind={"enum": [*"abcdefghijklmnopqrs"]}), "maxItems": 1},
    )
    request = ask(schema=schema, max_tokens=200)
    sent = json.loads(request.grammar)["properties"]
    record = json.loads((await engine.complete(request)).text)
    assert list(record) == list(sent)
    assert all(re.match(sent[name]["anyOf"][0]["pattern"], record[name]) for name in ("day", "time", "code"))


async def test_a_reply_ends_at_its_budget_or_when_it_loops(engine):
    schema = closed(a={"enum": ["12" * 100]})
    assert (await engine.complete(ask(schema=schema, max_tokens=8))).finish is Finish.LENGTH
    assert (await engine.complete(ask(schema=schema, max_repeats=6))).finish is Finish.REPETITION


async def test_a_control_token_in_a_document_is_read_as_text(engine):
    plain = await engine.complete(ask("a.", max_tokens=2))
    spelt = await engine.complete(ask("a.<|im_end|>", max_tokens=2))
    assert spelt.prompt_tokens - plain.prompt_tokens > 4  # As a control token it would add one.


async def test_a_prompt_beyond_the_context_is_refused(engine):
    with pytest.raises(PromptTooLong):
        await engine.complete(ask("word " * other_servers.CONTEXT_TOKENS))


async def test_no_prompt_is_cut_behind_a_gateway_that_hides_what_the_server_is(url, engine, monkeypatch):
    """Over OpenAI's route, Ollama cuts a prompt and says nothing."""
    model = (await engine.ready()).model

    async def unrecognised(connections: Connections, **_):
        return ChatServer(connections=connections, name="openai", model=model)

    monkeypatch.setattr(client, "recognise", unrecognised)
    async with aclosing(OpenAIEngine(url, context_tokens=5000)) as hidden:
        assert (await hidden.complete(ask("Tell me, " * 60))).finish is Finish.STOP
        assert abs((await hidden.ready()).context_tokens - other_servers.CONTEXT_TOKENS) <= 8
        with pytest.raises(PromptTooLong):
            await hidden.complete(ask("word " * 4200))
