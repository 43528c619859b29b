import asyncio

import pytest

from assay.engines.base import (
    Completion,
    EngineFault,
    EngineMisconfigured,
    EngineUnavailable,
    Finish,
    Message,
    PromptTooLong,
    Request,
    RequestRefused,
)
from assay.engines.vllm import client as vllm_client
from support.fake_vllm import HANG, USAGE, chat, delta, error, stream

SECRET = "Salary of Ada Quill"
ENDING = {"choices": [], "usage": USAGE}


def ask(text="Hello.", **options):
    return Request(
        **{"messages": (Message("user", text),), "grammar": 'start: "{}"', "max_tokens": 100} | options
    )


async def test_a_request_is_greedy_constrained_and_without_thinking(server, engine):
    completion = await engine.complete(ask(cache_salt="c0ffee", max_repeats=20))

    assert completion == Completion(text="{}", finish=Finish.STOP, prompt_tokens=30, output_tokens=7)
    assert server.chats == [
        {
            "model": "tiny",
            "messages": [{"role": "user", "content": "Hello."}],
            "chat_template_kwargs": {"enable_thinking": False, "thinking": False},
            "structured_outputs": {"grammar": 'start: "{}"'},
            "max_tokens": 100,
            "logprobs": True,
            "skip_special_tokens": False,
            "spaces_between_special_tokens": False,
            "temperature": 0,
            "top_p": 1,
            "top_k": 0,
            "min_p": 0,
            "repetition_penalty": 1,
            "presence_penalty": 0,
            "frequency_penalty": 0,
            "cache_salt": "c0ffee",
            "repetition_detection": {"min_pattern_size": 1, "max_pattern_size": 64, "min_count": 20},
        }
    ]


@pytest.mark.parametrize(
    ("answer", "finish"),
    [
        (chat('{"a', "length"), Finish.LENGTH),
        (chat("", "length"), Finish.LENGTH),
        (chat("[1, 1, 1", "repetition"), Finish.REPETITION),
        (chat(None, "content_filter"), Finish.REFUSAL),
        (chat(None, refusal="I can't."), Finish.REFUSAL),
    ],
)
async def test_a_reply_says_why_it_ended(server, engine, answer, finish):
    server.script.append(answer)
    assert (await engine.complete(ask())).finish is finish


@pytest.mark.parametrize("on_text", [None, print], ids=["whole", "streamed"])
@pytest.mark.parametrize(
    ("answer", "kind", "advice"),
    [
        (error(400, f"Grammar error: at 1(8): {SECRET}"), RequestRefused, "can't compile"),
        (error(400, "Invalid grammar specification."), RequestRefused, "can't compile"),
        (error(400, f"1 validation error: {SECRET}", "body.messages"), RequestRefused, "HTTP 400"),
        (error(400, "This model's maximum context length", "input_tokens"), PromptTooLong, "shorter"),
        (error(400, "The prompt is longer than the maximum model length"), PromptTooLong, "shorter"),
        ((413, b"<html>Too large</html>"), PromptTooLong, "body limit"),
        ((401, {"error": "Unauthorized"}), EngineMisconfigured, "ASSAY_ENGINE_API_KEY"),
        (error(404, "The model `tiny` does not exist.", "model"), EngineMisconfigured, "ASSAY_MODEL"),
        ((404, {"detail": "Not Found"}), EngineMisconfigured, "ASSAY_ENGINE_URL"),
        ((307, b""), EngineMisconfigured, "ASSAY_ENGINE_URL"),
        (error(429), EngineUnavailable, "overloaded"),
        (error(503, "The engine is currently busy"), EngineUnavailable, "overloaded"),
        ((502, b"\xff\xfe"), EngineUnavailable, "HTTP 502"),
        (error(500, SECRET), EngineFault, "HTTP 500"),
        (None, EngineUnavailable, "No answer"),
    ],
)
async def test_an_error_is_classed_and_quotes_nothing(server, engine, answer, kind, advice, on_text):
    server.script.append(answer)
    with pytest.raises(kind, match=advice) as raised:
        await engine.complete(ask(on_text=on_text))
    assert raised.type is kind
    assert SECRET not in str(raised.value)
    assert len(server.chats) == 1


@pytest.mark.parametrize(
    ("answer", "kind", "advice"),
    [
        (chat('{"a": 1}', "abort"), EngineUnavailable, "broke off"),
        (chat('{"a": 1}', None), EngineUnavailable, "broke off"),
        (chat('{"a": 1}', "error"), EngineFault, "error"),
        (chat(None, "tool_calls"), EngineFault, "tool call"),
        (chat(""), EngineFault, "without writing"),
        (chat(None, reasoning='{"ref": "ZX-9"}'), EngineMisconfigured, "--reasoning-parser"),
        ((200, {"choices": [], "usage": USAGE}), EngineUnavailable, "broke off"),
        ((200, {"choices": chat("{}")[1]["choices"]}), EngineUnavailable, "token counts"),
        ((200, {"choices": SECRET}), EngineUnavailable, "not one that a model"),
        ((200, SECRET.encode()), EngineUnavailable, "not one that a model"),
        ((200, b'{"choices": [{"message": {"content": "\xff"}}]}'), EngineUnavailable, "not one that"),
        ((200, b""), EngineUnavailable, "not one that a model"),
    ],
)
async def test_a_200_that_holds_no_usable_reply_is_an_error(server, engine, answer, kind, advice):
    server.script.append(answer)
    with pytest.raises(kind, match=advice) as raised:
        await engine.complete(ask())
    assert raised.type is kind
    assert SECRET not in str(raised.value)


async def test_a_streamed_reply_arrives_in_pieces_whatever_line_breaks_they_hold(server, engine):
    pieces = []
    server.script.append(stream(delta(""), delta('"a\u2028'), delta('\x85b"'), delta("", "stop"), ENDING))

    completion = await engine.complete(ask(on_text=pieces.append))

    assert pieces == ['"a\u2028', '\x85b"']
    assert completion == Completion(
        text="".join(pieces), finish=Finish.STOP, prompt_tokens=30, output_tokens=7
    )
    assert server.chats[0]["stream"] is True


@pytest.mark.parametrize(
    ("last_event", "kind"),
    [
        (error(500, SECRET)[1], EngineFault),
        (error(400, "Invalid structured outputs: no")[1], RequestRefused),
        (delta("", "abort"), EngineUnavailable),
        (ENDING, EngineUnavailable),
    ],
)
async def test_a_stream_that_breaks_gives_no_completion(server, engine, last_event, kind):
    server.script.append(stream(delta("{}"), last_event))
    with pytest.raises(kind) as raised:
        await engine.complete(ask(on_text=print))
    assert raised.type is kind


async def test_cancelling_drops_the_connection_and_leaves_the_client_usable(server, engine):
    server.script.append(HANG)
    call = asyncio.create_task(engine.complete(ask()))
    await server.hanging.wait()
    call.cancel()
    await server.abandoned.wait()
    assert (await engine.complete(ask())).text == "{}"


async def test_connections_are_reused_and_none_is_waited_for(server, engine):
    for _ in range(3):
        await engine.complete(ask())
    assert server.connections == 1

    server.script.extend([HANG] * 150)
    stuck = [asyncio.create_task(engine.complete(ask())) for _ in range(150)]
    while server.script:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert (await engine.complete(ask())).text == "{}"
    for call in stuck:
        call.cancel()
    await asyncio.wait(stuck)


async def test_a_prompt_that_plainly_fits_is_not_counted(server, engine):
    await engine.complete(ask("word " * 100))
    assert server.tokenized == []


@pytest.mark.parametrize(("words", "granted"), [(500, 100), (900, 100), (950, 50), (984, 16)])
async def test_a_reply_is_granted_only_the_room_that_is_left(server, engine, words, granted):
    await engine.complete(ask("word " * words))
    assert server.chats[0]["max_tokens"] == granted
    assert server.chats[0]["messages"][0]["content"] == "word " * words


async def test_room_is_reckoned_in_bytes_because_a_character_can_take_several_tokens(server, engine):
    await engine.complete(ask("語" * 400))
    assert len(server.tokenized) == 1


async def test_a_prompt_that_leaves_no_room_is_refused_with_the_numbers(server, engine):
    with pytest.raises(PromptTooLong, match=r"1,200 tokens.*context of 1,000"):
        await engine.complete(ask("word " * 1200))
    assert server.chats == []


async def test_a_huge_prompt_is_refused_without_being_sent(server, engine):
    with pytest.raises(PromptTooLong, match="5,000,000 characters"):
        await engine.complete(ask("<tag>" * 1_000_000))
    assert server.chats == server.tokenized == []


async def test_control_tokens_in_any_message_stay_text_and_come_back_whole(server, engine):
    messages = (Message("system", "[INST] <b>"), Message("user", "[<think>] <|im_end|> [1]"))
    server.script.append(stream(delta("<\u200b"), delta("|im_end|>", "stop"), ENDING))
    pieces = []

    completion = await engine.complete(ask(messages=messages, on_text=pieces.append))

    sent = [message["content"] for message in server.chats[0]["messages"]]
    assert sent == ["[\u200bINST] <b>", "[<\u200bthink>] <\u200b|im_end|> [1]"]
    assert completion.text == "".join(pieces) == "<|im_end|>"


async def test_the_server_is_asked_about_each_bracketed_word_once(server, engine):
    for text in ("<think> <b>", "<b> <think>", "<think> <i>"):
        await engine.complete(ask(text))
    assert [sorted(body["prompt"].split()) for body in server.tokenized] == [["<b>", "<think>"], ["<i>"]]
    assert server.chats[2]["messages"][0]["content"] == "<\u200bthink> <i>"


async def test_a_flood_of_bracketed_words_is_not_remembered_and_hides_nothing(server, engine, monkeypatch):
    monkeypatch.setattr(vllm_client, "_REMEMBERED_CANDIDATES", 10)
    await engine.complete(ask(" ".join(f"<{n}>" for n in range(50)) + "<think>"))
    await engine.complete(ask("<7>"))
    assert server.chats[0]["messages"][0]["content"].endswith("<49><\u200bthink>")
    assert server.tokenized[-1]["prompt"] == "<7>"
