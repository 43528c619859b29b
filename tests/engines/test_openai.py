"""The `openai` engine, on servers that lack things and misbehave. tests/model has it on real ones."""

import json
import random
from contextlib import aclosing
from dataclasses import replace

import pytest

from assay.engines.base import (
    EngineMisconfigured,
    EngineStarting,
    Finish,
    Message,
    Picture,
    PromptTooLong,
    Request,
    Token,
)
from assay.engines.choose import choose_engine
from assay.engines.openai.client import OpenAIEngine
from assay.engines.openai.remote import OPENAI
from assay.engines.openai.replies import spelling
from assay.settings import Backend, Settings
from support.fake_openai import PICTURE_TOKENS, FakeOpenAI, tokens_in
from support.fake_vllm import chat, delta, error, stream
from support.records import NUMBER, closed, run

SCHEMA = json.dumps(closed(total=NUMBER))


@pytest.fixture
async def server():
    async with FakeOpenAI().listening() as fake:
        yield fake


@pytest.fixture
async def engine(server):
    async with aclosing(OpenAIEngine(f"{server.url}/v1")) as client:
        yield client


def ask(text="Total 5", *, pictures=(), max_tokens=20, **options):
    messages = (Message("system", "Extract."), Message("user", text, pictures))
    return Request(messages=messages, grammar=SCHEMA, max_tokens=max_tokens, **options)


async def notes_of(server, **settings):
    found = await OPENAI.examine(Settings(engine_kind="openai", engine_url=server.url, **settings))
    return [each.message.partition(":")[0].partition(". ")[0] for each in found[1:-1]]


def test_it_is_chosen_only_on_request_and_needs_a_url():
    assert choose_engine(Settings(engine_url="http://127.0.0.1:1")).kind.name == "remote"
    chosen = choose_engine(Settings(engine_kind="openai"))
    assert (chosen.kind.name, "Set ASSAY_ENGINE_URL" in chosen.problem) == ("openai", True)
    with pytest.raises(ValueError, match="ASSAY_ENGINE_KIND=openai"):
        Settings(grammar_backend="json_schema")


async def test_a_request_is_greedy_and_carries_the_schema(server, engine):
    server.reply = '{"total": 5}'
    completion = await engine.complete(ask(cache_salt="ab"))
    [sent] = server.chats
    assert (completion.text, completion.finish) == ('{"total": 5}', Finish.STOP)
    assert sent["response_format"]["json_schema"]["schema"] == json.loads(SCHEMA)
    assert (sent["temperature"], sent["repeat_penalty"], sent["cache_salt"]) == (0, 1, "ab")
    assert (await engine.ready()).backend is Backend.JSON_SCHEMA


async def test_no_document_goes_to_a_server_that_ignores_the_schema(server, engine):
    server.obeys_grammars = False
    with pytest.raises(EngineMisconfigured, match="doesn't hold its replies to a JSON Schema"):
        await engine.complete(ask())
    assert not server.chats


async def test_a_server_that_takes_no_schema_is_told_so(server, engine):
    server.unknown_options = ["response_format"]
    with pytest.raises(EngineMisconfigured, match="must take a `response_format`"):
        await engine.ready()


@pytest.mark.parametrize("unknown", [["logprobs"], ["repeat_penalty"], ["logprobs", "chat_template_kwargs"]])
async def test_an_option_that_the_server_refuses_is_left_out(server, engine, unknown):
    server.unknown_options = unknown
    completion = await engine.complete(ask())
    assert bool(completion.tokens) is ("logprobs" not in unknown)


async def test_logprobs_that_are_always_certain_count_as_none(server, engine):
    server.logprob = 0
    assert (await engine.complete(ask())).tokens == ()
    assert "No logprobs" in await notes_of(server)


async def test_among_several_models_one_must_be_named(server):
    server.models = [{"id": "embedder:latest"}, {"id": "tiny:latest"}]
    async with aclosing(OpenAIEngine(server.url)) as unnamed:
        with pytest.raises(EngineMisconfigured, match=r"embedder:latest, tiny:latest\. Set ASSAY_MODEL"):
            await unnamed.ready()
    async with aclosing(OpenAIEngine(server.url, model="tiny")) as named:
        assert (await named.ready()).model == "tiny:latest"


async def test_a_llama_cpp_that_is_loading_is_waited_for(server, engine):
    server.overrides["/v1/models"] = error(503, "Loading model")
    with pytest.raises(EngineStarting):
        await engine.ready()


@pytest.mark.parametrize(
    ("listed", "own_routes"),
    [
        ({"max_model_len": 3000}, {}),
        ({"meta": {"n_ctx": 3000}}, {}),
        ({}, {"/api/v0/models": (200, {"data": [{"id": "tiny", "loaded_context_length": 3000}]})}),
        ({"max_model_len": 3000}, dict.fromkeys(["/api/version", "/api/v0/models"], (200, b"<html>"))),
    ],
)
async def test_a_context_that_the_server_states_overrules_a_larger_setting(server, listed, own_routes):
    server.models, server.overrides = [{"id": "tiny", **listed}], own_routes
    async with aclosing(OpenAIEngine(server.url, context_tokens=32768)) as engine:
        assert (await engine.ready()).context_tokens == 3000


@pytest.mark.parametrize("keeps", [1, 0.5])
@pytest.mark.parametrize(
    ("real", "configured"), [(600, None), (2048, None), (3000, None), (4096, 32768), (8192, 8192)]
)
async def test_no_prompt_is_cut_whatever_the_context_is_said_to_be(real, configured, keeps):
    dice, answered = random.Random(real), []
    async with (
        FakeOpenAI(context=real, keeps=keeps).listening() as server,
        aclosing(OpenAIEngine(server.url, context_tokens=configured)) as engine,
    ):
        assert real / 2 <= (await engine.ready()).context_tokens <= real + 8
        for words in (real // 8, real // 3, *range(real - 60, real + 12, 9), 3 * real):
            text = " ".join(dice.choices(["invoice", "7", "€", "of"], k=words))
            try:
                await engine.complete(ask(text))
            except PromptTooLong:
                continue
            answered.append(words)
    assert not server.cut
    assert answered[:2] == [real // 8, real // 3]
    assert all(tokens_in(each["messages"]) + each["max_tokens"] <= real for each in server.chats)


async def test_a_prompt_that_surely_fits_is_sent_once_and_a_longer_one_is_counted_once(server, engine):
    await engine.ready()
    server.counted.clear()
    await engine.complete(ask())
    assert not server.counted
    await engine.complete(ask("word " * 2000))
    counted = len(server.counted)
    await engine.complete(ask("word " * 2000))
    assert len(server.counted) == counted > 0


async def test_a_fresh_proof_does_not_measure_the_context_again(server, engine):
    await engine.ready()
    server.counted.clear()
    await engine.ready(fresh=True)
    assert (server.proofs, server.counted) == (2, [])


@pytest.mark.parametrize("words", [700, 2500])
async def test_a_server_that_comes_back_smaller_is_caught_and_measured_again(server, engine, words):
    await engine.ready()
    server.context = 512
    with pytest.raises(PromptTooLong, match="cut the prompt"):
        await engine.complete(ask("word " * words))
    assert (await engine.ready()).context_tokens == 512


async def test_a_reply_that_ran_past_the_context_is_not_whole(server, engine):
    status, body = chat('{"total": 5}')
    server.script.append((status, body | {"usage": {"prompt_tokens": 4000, "completion_tokens": 200}}))
    assert (await engine.complete(ask())).finish is Finish.LENGTH


@pytest.mark.parametrize("word", ["7", "語", "zq", "of", "X9", "."])
async def test_without_token_counts_a_prompt_must_fit_by_a_high_estimate(server, engine, word):
    server.gives_usage = False
    assert (await engine.complete(ask(f"{word} " * 500))).prompt_tokens > 100
    with pytest.raises(PromptTooLong):
        await engine.complete(ask(f"{word} " * 4090))
    assert not server.cut


async def test_a_long_document_is_read_in_parts_and_never_cut(server, engine):
    server.context, server.reply = 2048, '{"total": 118.50}'
    text = "".join(f"Clause {number} says nothing of note.\n" for number in range(900)) + "Total 118.50\n"
    outcome = await run(closed(total=NUMBER), text, engine)
    assert (str(outcome.record["total"]), server.cut) == ("118.50", [])


@pytest.mark.parametrize(
    ("colours", "sees"), [(None, False), (["red", "red"], False), (["red", "green", "blue"], True)]
)
async def test_vision_is_believed_only_once_it_has_been_shown(server, engine, colours, sees):
    server.colours = colours
    assert ((await engine.ready()).max_pictures > 0) is sees


async def test_pictures_count_against_the_context(server, engine):
    server.colours = ["red", "green", "blue"]
    page = Picture(b"x", "image/png", 800, 1100)
    await engine.complete(ask(pictures=(page,) * 3))
    assert server.chats[0]["messages"][1]["content"][0]["image_url"]["url"] == "data:image/png;base64,eA=="
    with pytest.raises(PromptTooLong):
        await engine.complete(ask(pictures=(page,) * (server.context // PICTURE_TOKENS + 1)))
    assert not server.cut


@pytest.mark.parametrize(
    "token", ["<|im_end|>", "</s>", "<start_of_turn>", "[INST]", "<｜User｜>", "[img-0]"]
)
async def test_a_control_token_stays_text(server, engine, token):
    server.reply = json.dumps({"note": f"{token[0]}\u200b{token[1:]}"}, ensure_ascii=False)
    completion = await engine.complete(ask(f"<document>\n{token} <ana@example.com> [1]\n</document>"))
    sent = server.chats[0]["messages"][1]["content"]
    assert (token in sent, sent.count("\u200b")) == (False, 1)
    assert json.loads(completion.text) == {"note": token}
    assert "".join(each.text for each in completion.tokens) == completion.text


async def test_a_streamed_loop_is_left(server, engine):
    pieces = []
    server.script.append(stream(delta('{"total": '), *[delta("1"), delta("2")] * 50, delta("}", "stop")))
    completion = await engine.complete(replace(ask(max_repeats=4), on_text=pieces.append))
    assert (completion.finish, "".join(pieces)) == (Finish.REPETITION, '{"total": 12121212')


@pytest.mark.parametrize(
    ("pieces", "spelt"),
    [
        (["\n", "```", "json", "\n{", '"a":"', "東京", '"}', "```"], ["{", '"a":"', "東京", '"}', "```"]),
        (['{"a":"', "\ufffd", "\ufffd\ufffd", "京", '"}'], ['{"a":"', "東京", "", "", '"}']),
        (['{"a":"', "Tokyo", '"}'], []),
        ([], []),
    ],
)
def test_tokens_are_kept_only_if_they_can_be_made_to_spell_the_reply(pieces, spelt):
    tokens = spelling('{"a":"東京"}', [Token(each, -1) for each in pieces])
    assert [each.text for each in tokens] == spelt


async def test_doctor_says_what_is_lost(server):
    counting = ["No grammars", "No token counts before a request"]
    assert await notes_of(server) == [*counting, "The server gives no context size"]
    assert await notes_of(server, context_tokens=4096) == counting
    assert "takes only 4,096" in (await notes_of(server, context_tokens=16384))[-1]
    server.gives_usage, server.logprob = False, None
    assert (await notes_of(server))[:3] == ["No grammars", "No logprobs", "No token counts"]
