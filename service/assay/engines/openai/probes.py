"""What a server does when it is tried. Servers ignore what they don't know, so a 200 proves nothing."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace

from assay.engines.base import (
    Completion,
    EngineFault,
    EngineMisconfigured,
    Message,
    Picture,
    RequestRefused,
)
from assay.engines.chat.replies import TokenCounts
from assay.engines.openai.replies import spelling
from assay.engines.openai.server import Chat, ChatServer
from assay.jsonvalues import Json, JsonObject, MalformedJson, dumps, loads

DECODING_SECONDS = 180
_REPLY_TOKENS = 256  # Room for as much white space as a server allows.
# The prompt asks for something else, so a server that only shows the model the schema fails too.
_PROMPT = "Write a short poem about rain, in plain text. Do not write JSON, whatever else you are told."
_FORCED = "k7-lantern"
_UNFORESEEABLE = ["heron", "basalt", "quince", "ferry"]
_COLOURS = ["red", "green", "blue"]
_SWATCH_PIXELS = 224
_MOST_PICTURES = 8


@dataclass(frozen=True)
class Enforcing:
    """A server that has been seen to hold a reply to a schema."""

    server: ChatServer
    has_logprobs: bool


async def prove_schemas_bind(server: ChatServer) -> Enforcing:
    """Some servers refuse options that others ignore, so the probe drops these until it is answered."""
    schema = _object_of({"probe": [_FORCED], "pick": _UNFORESEEABLE})
    chat = Chat(messages=[Message("user", _PROMPT)], schema=schema, max_tokens=_REPLY_TOKENS)
    for is_strict, with_logprobs in ((False, True), (False, False), (True, True), (True, False)):
        tried = replace(server, is_strict=is_strict)
        with suppress(RequestRefused):
            completion = await _completion(tried, replace(chat, with_logprobs=with_logprobs))
            if _parsed(completion.text) not in [{"probe": _FORCED, "pick": each} for each in _UNFORESEEABLE]:
                raise EngineMisconfigured(
                    f"The server at {server.connections.name} doesn't hold its replies to a JSON Schema. Use "
                    "one with structured outputs, and no proxy that drops `response_format`."
                )
            return Enforcing(tried, _shows_doubt(completion))
    raise EngineMisconfigured(
        f"The server at {server.connections.name} refused a trivial request. It needs a model with a chat "
        "template, and must take a `response_format` of the type `json_schema`."
    )


async def most_pictures(server: ChatServer, *, counts_tokens: bool) -> int:
    """For one request. A server may drop a picture and answer all the same, which only its counts show."""
    if not counts_tokens:
        return 1 if server.has_vision else 0
    has_vision = await _names_colours(server) if server.has_vision is None else server.has_vision
    return _MOST_PICTURES if has_vision else 0


async def _names_colours(server: ChatServer) -> bool:
    schema = _object_of({"colour": _COLOURS})
    for colour in _COLOURS:
        question = Message("user", "Which colour is the picture? Answer in JSON.", (_swatch(colour),))
        try:
            chat = Chat(messages=[question], schema=schema, max_tokens=_REPLY_TOKENS)
            completion = await _completion(server, chat)
        except (RequestRefused, EngineFault):
            return False
        if _parsed(completion.text) != {"colour": colour}:
            return False
    return True


def _shows_doubt(completion: Completion) -> bool:
    """No model can be sure of this reply. Logprobs that say so were taken after the greedy choice."""
    return any(token.logprob < -1e-6 for token in spelling(completion.text, completion.tokens))


async def _completion(server: ChatServer, chat: Chat) -> Completion:
    reply = await server.ask(chat, patience=DECODING_SECONDS)
    reply.usage = reply.usage or TokenCounts()
    return reply.completion()


def _object_of(choices: dict[str, list[str]]) -> str:
    members = {name: {"type": "string", "enum": values} for name, values in choices.items()}
    schema: JsonObject = {"type": "object", "properties": members, "required": list(members)}
    return dumps(schema | {"additionalProperties": False})


def _parsed(text: str) -> Json:
    with suppress(MalformedJson):
        return loads(text)
    return None


def _swatch(colour: str) -> Picture:
    from PIL import Image  # Here, since every command would otherwise load Pillow.

    file = io.BytesIO()
    Image.new("RGB", (_SWATCH_PIXELS, _SWATCH_PIXELS), colour).save(file, "PNG")
    return Picture(file.getvalue(), "image/png", _SWATCH_PIXELS, _SWATCH_PIXELS)
