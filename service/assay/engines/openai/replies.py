"""Getting a reply, and evening out how servers differ in giving its tokens."""

import re
from collections.abc import Callable, Sequence
from contextlib import aclosing

from assay.engines.base import Token
from assay.engines.chat.replies import ChatChoice, ChatChunk, Reply
from assay.engines.loops import ends_in_loop
from assay.engines.openai.server import Chat, ChatServer

_LOOPED = ChatChunk(choices=[ChatChoice(finish_reason="repetition")])
_OLLAMA_GIVES_UP_AFTER = 30
"""It breaks off a reply that has one token this many times in a row, and gives no reason."""
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


async def streamed_reply(
    server: ChatServer, chat: Chat, on_text: Callable[[str], None], max_repeats: int | None
) -> Reply:
    """None of these servers ends a loop, so that is done here, by leaving."""
    reply, pieces = Reply(), []
    async with aclosing(server.stream(chat)) as chunks:
        async for chunk in chunks:
            if piece := reply.take(chunk):
                on_text(piece)
                pieces.append(piece)
                if max_repeats and ends_in_loop(pieces, max_repeats):
                    reply.take(_LOOPED)
                    break
    if not reply.is_finished and ends_in_loop(pieces, _OLLAMA_GIVES_UP_AFTER):
        reply.take(_LOOPED)
    return reply


def spelling(text: str, tokens: Sequence[Token]) -> tuple[Token, ...]:
    """The tokens, made to spell the reply's JSON. Empty if they are not this reply's.

    llama.cpp lets a model write a Markdown fence, and leaves that out of the text alone. Ollama gives a token
    that is a part of a character as U+FFFD, so what lies beyond ASCII is taken from the text.
    """
    first = next((index for index, token in enumerate(tokens) if "{" in token.text), len(tokens))
    runs = iter(_BEYOND_ASCII.findall(text))
    spelt, is_in_run = [], False
    for index, token in enumerate(tokens[first:]):
        characters = []
        for character in token.text[token.text.index("{") :] if index == 0 else token.text:
            if character.isascii():
                characters.append(character)
            elif not is_in_run:
                characters.append(next(runs, ""))
            is_in_run = not character.isascii()
        spelt.append(token._replace(text="".join(characters)))
    whole = "".join("".join(token.text for token in spelt).split())
    return tuple(spelt) if whole.startswith("".join(text.split())) else ()
