"""How many pictures a server takes in one request. No route says, so it is found by trying."""

from base64 import b64decode

from assay.engines.base import TEMPLATE_OPTIONS, EngineUnavailable, Message, Picture, RequestRefused
from assay.engines.chat.connections import Connections
from assay.engines.chat.messages import chat_messages
from assay.engines.chat.replies import decode
from assay.engines.vllm.launch import MOST_PICTURES
from assay.engines.vllm.routes import Tokens

_SECONDS = 60
_WHITE_SQUARE = Picture(
    b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQAAAACCEkxzAAAAFElEQVR42mP8zwAB"
        "TAyjjFEGyQwAzx8Bf7QK4E8AAAAASUVORK5CYII="
    ),
    "image/png",
    width=64,
    height=64,
)


async def most_pictures(server: Connections, model: str) -> int:
    """0 without vision, and never over `MOST_PICTURES`. /tokenize applies the limit, and runs no model."""
    with_one = await _tokens_with(1, server, model)
    # A picture that adds no tokens was dropped, as by a gateway that passes only text.
    if with_one is None or with_one <= (await _tokens_with(0, server, model) or 0):
        return 0
    for count in range(MOST_PICTURES, 1, -1):
        if await _tokens_with(count, server, model) is not None:
            return count
    return 1


async def _tokens_with(pictures: int, server: Connections, model: str) -> int | None:
    """None if the server won't count them. Whatever the reason is, it must not hold up work on text."""
    messages = chat_messages([Message("user", "What is this?", (_WHITE_SQUARE,) * pictures)])
    body = {"model": model, "messages": messages, "chat_template_kwargs": TEMPLATE_OPTIONS}
    try:
        return decode(await server.fetch("/tokenize", body, patience=_SECONDS), Tokens).count
    except (RequestRefused, EngineUnavailable):
        return None
