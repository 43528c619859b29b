"""The `openai` engine, on servers that lack things and misbehave. tests/model has it on real ones."""

import json
import math
import random
from contextlib import aclosing

import pytest

from assay.engines.base import (
    EngineMisconfigured,
    EngineStarting,
    EngineUnavailable,
    Finish,
    Message,
    Picture,
    PromptTooLong,
    Request,
    RequestRefused,
    Token,
)
from assay.engines.choose import choose_engine
from assay.engines.openai.client import OpenAIEngine
from assay.engines.openai.remote import OPENAI
from assay.engines.openai.replies import spelling
from assay.settings import Backend, Settings
from support.fake_openai import PICTURE_TOKENS, FakeOpenAI, tokens_in
from support.fake_vllm import chat, error
from support.records import NUMBER, closed, run

COLOURS = ["red", "green", "blue"]
PAGE = Picture(b"x", "image/png", 800, 1100)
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


async def test_a_doubt_about_what_follows_a_value_is_no_doubt_about_the_value(server, engine):
    rivals = {'",': 0.6, '"': 0.3, "0": 0.1}
    top = [{"token": token, "logprob": math.log(chance)} for token, chance in rivals.items()]
    tokens = [
        {"token": '{"a":"5', "logprob": 0},
        top[1] | {"top_logprobs": top},
        {"token": "}", "logprob": 0},
    ]
    status, body = chat('{"a":"5"}')
    body["choices"][0]["logprobs"] = {"content": tokens}
    server.script.append((status, body | {"usage": {"prompt_tokens": 30, "completion_tokens": 3}}))
    assert math.exp((await engine.complete(ask())).tokens[1].logprob) == pytest.approx(0.9)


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


async def test_a_prompt_is_counted_once_and_not_at_all_by_a_server_that_refuses_long_ones(server, engine):
    await engine.complete(ask("word " * 200))
    server.counted.clear()
    await engine.complete(ask("word " * 200))
    assert not server.counted

    server.models = [{"id": "tiny", "owned_by": "sglang", "max_model_len": server.context}]
    server.refuses_long_prompts = True
    await engine.ready(fresh=True)
    server.counted.clear()
    await engine.complete(ask("other " * 200))
    assert not server.counted


async def test_a_fresh_proof_does_not_measure_the_context_again(server, engine):
    await engine.ready()
    server.counted.clear()
    await engine.ready(fresh=True)
    assert (server.proofs, server.counted) == (2, [])


@pytest.mark.parametrize("stated", [None, 16384])
@pytest.mark.parametrize("words", [730, 2500])
async def test_a_server_that_comes_back_smaller_is_caught_and_measured_again(server, engine, words, stated):
    server.models = [{"id": "tiny", "max_model_len": stated}]
    await engine.ready()
    server.context = 700
    with pytest.raises(PromptTooLong, match="cut the prompt"):
        await engine.complete(ask("word " * words))
    assert 700 <= (await engine.ready()).context_tokens <= 708


@pytest.mark.parametrize("change", [{"models": [{"id": "other"}]}, {"gives_usage": False}])
async def test_a_reply_from_a_server_that_has_changed_is_not_taken(server, engine, change):
    await engine.ready()
    vars(server).update(change)
    with pytest.raises(EngineUnavailable):
        await engine.complete(ask())
    assert (await engine.complete(ask())).finish is Finish.STOP


async def test_without_counts_a_smaller_stated_context_is_noticed(server, engine):
    server.gives_usage, server.models = False, [{"id": "tiny", "max_model_len": 16384}]
    await engine.ready()
    server.models[0]["max_model_len"] = 4096
    with pytest.raises(EngineUnavailable, match="has changed"):
        await engine.complete(ask("word " * 5000))
    with pytest.raises(PromptTooLong):
        await engine.complete(ask("word " * 5000))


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


async def test_vision_that_is_turned_on_later_is_found(server, engine):
    await engine.ready()
    server.colours = [*COLOURS]
    assert (await engine.ready(fresh=True)).max_pictures


async def test_a_model_that_has_begun_to_drop_pictures_is_not_taken_to_have_seen_them(server, engine):
    server.colours = [*COLOURS]
    await engine.ready()
    server.picture_tokens, server.colours = 0, ["red"] * 9
    with pytest.raises(EngineUnavailable, match="dropped a picture"):
        await engine.complete(ask(pictures=(PAGE,)))
    with pytest.raises(RequestRefused, match="takes no pictures"):
        await engine.complete(ask(pictures=(PAGE,)))


async def test_several_pictures_that_are_refused_can_be_sent_in_parts(server, engine):
    server.colours = COLOURS * 2
    server.script.append(error(400, "At most 1 image"))
    with pytest.raises(PromptTooLong, match="several pictures"):
        await engine.complete(ask(pictures=(PAGE, PAGE)))


async def test_pictures_count_against_the_context(server, engine):
    server.colours = [*COLOURS]
    await engine.complete(ask(pictures=(PAGE,) * 3))
    assert server.chats[0]["messages"][1]["content"][0]["image_url"]["url"] == "data:image/png;base64,eA=="
    with pytest.raises(PromptTooLong):
        await engine.complete(ask(pictures=(PAGE,) * (server.context // PICTURE_TOKENS + 1)))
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


async def test_an_unknown_servers_reply_is_handed_over_whole(server, engine):
    pieces, server.reply = [], '{"total": 5}'
    await engine.complete(ask(on_text=pieces.append))
    assert (pieces, "stream" in server.chats[0]) == (['{"total": 5}'], False)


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
    counting = ["No grammars", "No refusal of long prompts"]
    assert await notes_of(server) == [*counting, "The server gives no context size"]
    assert await notes_of(server, context_tokens=4096) == counting
    assert "takes only 4,096" in (await notes_of(server, context_tokens=16384))[-1]
    server.gives_usage, server.logprob = False, None
    assert (await notes_of(server))[:3] == ["No grammars", "No logprobs", "No token counts"]
