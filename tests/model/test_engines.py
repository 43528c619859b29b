"""What every engine promises, on real models: vLLM with each backend, and the embedded engine."""

import asyncio
from contextlib import aclosing

import pytest
import pytest_asyncio

from assay.engines.base import (
    EngineMisconfigured,
    EngineStarting,
    Finish,
    Message,
    PromptTooLong,
    Request,
    RequestRefused,
)
from assay.engines.choose import wait_until_ready
from assay.engines.embedded.engine import EmbeddedEngine
from assay.engines.vllm import VllmEngine
from assay.extras import has_extra
from assay.jsonvalues import dumps
from assay.settings import Backend
from model.servers import BOTH_BACKENDS, on_vllm
from model.weights import SMALLEST
from support.processes import eventually

pytestmark = [pytest.mark.model, pytest.mark.asyncio(loop_scope="module")]

CAPITAL = 'start: "The capital of France is " ("Berlin" | "Paris" | "Rome")'
ENDLESS = "start: /[0-9]{5000}/"

on_every_engine = on_vllm(None, *BOTH_BACKENDS)


def ask(text="What is the capital of France?", grammar=CAPITAL, max_tokens=40, **options):
    return Request(messages=(Message("user", text),), grammar=grammar, max_tokens=max_tokens, **options)


@pytest.fixture(scope="module")
def embedded(require):
    require(has_extra("local"), "The `local` extra")
    engine = EmbeddedEngine(SMALLEST, context_tokens=1024)
    asyncio.run(wait_until_ready(engine))
    yield engine
    asyncio.run(engine.aclose())


@pytest.fixture(scope="module")
def place(request, vllm):
    """The running vLLM, or the embedded engine while none runs."""
    return vllm or request.getfixturevalue("embedded")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def engine(place):
    """The tests share a client, since a new one begins with readiness checks that take as long as a test."""
    if isinstance(place, EmbeddedEngine):
        yield place
        return
    async with aclosing(VllmEngine(place.url, backend=place.backend)) as client:
        yield client


@on_every_engine
async def test_the_model_chooses_within_the_grammar(engine):
    completion = await engine.complete(ask())
    assert (completion.text, completion.finish) == ("The capital of France is Paris", Finish.STOP)


@on_every_engine
async def test_each_token_comes_with_its_logprob(engine):
    completion = await engine.complete(ask())
    assert "".join(token.text for token in completion.tokens).startswith(completion.text)
    assert -10 < min(token.logprob for token in completion.tokens) < 0


@on_every_engine
async def test_a_reply_streams_whole_characters_and_can_quote_a_control_token(engine):
    text, pieces = "₹ 語 🧾\u2028<|im_end|>", []
    completion = await engine.complete(ask(text, f"start: {dumps(text)}", on_text=pieces.append))
    assert completion.text == "".join(pieces) == text
    assert len(pieces) > 1


@on_every_engine
async def test_a_reply_ends_at_its_budget_or_when_it_loops(engine):
    cut = await engine.complete(ask(grammar=ENDLESS, max_tokens=5))
    assert (cut.finish, cut.output_tokens) == (Finish.LENGTH, 5)
    looped = await engine.complete(ask(grammar=f'start: "{"12" * 100}"', max_repeats=4))
    assert (looped.finish, looped.text) == (Finish.REPETITION, "12121212")


@on_every_engine
async def test_a_control_token_in_a_document_is_read_as_text(engine):
    plain = await engine.complete(ask("a.", max_tokens=1))
    spelt = await engine.complete(ask("a.<|im_end|>", max_tokens=1))
    assert spelt.prompt_tokens - plain.prompt_tokens > 4  # As a control token it would add one.


@on_every_engine
async def test_a_budget_beyond_the_context_is_granted_less_and_a_prompt_beyond_it_is_refused(engine):
    context_tokens = (await engine.ready()).context_tokens
    assert (await engine.complete(ask(max_tokens=2 * context_tokens))).finish is Finish.STOP
    with pytest.raises(PromptTooLong, match=rf"has [\d,]+ tokens.*context of {context_tokens:,}"):
        await engine.complete(ask("word " * context_tokens))


@on_every_engine
async def test_a_broken_grammar_is_refused_without_being_quoted(engine):
    with pytest.raises(RequestRefused, match="can't compile") as raised:
        await engine.complete(ask(grammar='start: "Ada Quill" undefined'))
    assert "Ada" not in str(raised.value)


@on_every_engine
async def test_a_cancelled_request_goes_quiet_and_frees_the_engine(engine):
    pieces = []
    call = asyncio.create_task(engine.complete(ask(grammar=ENDLESS, max_tokens=900, on_text=pieces.append)))
    await eventually(lambda: pieces, seconds=300)
    call.cancel()
    await asyncio.wait([call])
    heard = len(pieces)
    assert (await engine.complete(ask())).text.endswith("Paris")
    assert len(pieces) == heard


@on_vllm(*BOTH_BACKENDS)
async def test_the_probes_tell_the_real_backends_apart(vllm):
    [other] = {Backend.LLGUIDANCE, Backend.XGRAMMAR} - {vllm.backend}
    async with aclosing(VllmEngine(vllm.url, backend=other)) as engine:
        with pytest.raises(EngineMisconfigured, match=f"ASSAY_GRAMMAR_BACKEND={vllm.backend}"):
            await engine.ready()


@pytest.fixture
def steps(embedded):
    """How many tokens the embedded model reads in each forward pass."""
    sizes = []
    model = embedded._decoder()._caching_model._model
    with model.register_forward_pre_hook(lambda _, arguments: sizes.append(arguments[0].shape[1])):
        yield sizes


async def test_forced_tokens_cost_the_embedded_model_no_steps_of_their_own(embedded, steps):
    grammar = 'start: "The first digit, and there is no other, is " /[0-9]/ " and then the next is " /[0-9]/'
    completion = await embedded.complete(ask(grammar=grammar))
    assert completion.output_tokens > 15
    assert len(steps) <= 4


async def test_a_shared_prefix_is_read_once_and_only_under_the_same_salt(embedded, steps):
    async def tokens_read(country, salt):
        steps.clear()
        text = "Answer the question briefly. " * 20 + f"What is the capital of {country}?"
        grammar = 'start: "It is " ("Berlin" | "Paris" | "Rome")'
        return (await embedded.complete(ask(text, grammar, cache_salt=salt))).text, sum(steps)

    _, cold = await tokens_read("France", "aa")
    reply, warm = await tokens_read("Italy", "aa")
    assert warm < 20 < cold
    assert await tokens_read("Italy", "bb") == (reply, cold)
    assert reply == "It is Rome"


async def test_cancelling_stops_the_embedded_model_within_a_long_prompt(embedded, steps):
    call = asyncio.create_task(embedded.complete(ask("word " * 950, ENDLESS, cache_salt="cc")))
    await eventually(lambda: steps)
    call.cancel()
    await embedded.complete(ask())
    assert sum(steps) < 950


async def test_an_embedded_model_that_cannot_load_is_reported(require, tmp_path):
    require(has_extra("local"), "The `local` extra")
    async with aclosing(EmbeddedEngine(str(tmp_path))) as engine:
        with pytest.raises(EngineMisconfigured, match=r"can't load .* Set ASSAY_MODEL"):
            await wait_until_ready(engine)


async def test_the_embedded_engine_says_that_it_is_loading(embedded):
    async with aclosing(EmbeddedEngine(SMALLEST)) as engine:
        with pytest.raises(EngineStarting, match="loading"):
            await engine.ready()
        assert (await wait_until_ready(engine)).context_tokens == 8192
