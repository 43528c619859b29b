"""Sees that a prompt and its reply fit the context, on servers that would cut the prompt without a word.

| The server                     | What is done                                                      |
|--------------------------------|-------------------------------------------------------------------|
| Refuses a long prompt          | No more than to leave the reply its room                          |
| Counts the tokens of a request | The prompt is counted in pieces, and the reply must count as many |
| Does neither                   | The prompt must fit by an estimate that errs on the high side     |

A count is checked on every request, since a server may reload its model with a smaller context at any time.
"""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from assay.engines import budget
from assay.engines.base import EngineUnavailable, Message, Picture
from assay.engines.chat.replies import TokenCounts
from assay.engines.openai.context import Context, prompt_tokens
from assay.engines.openai.server import ChatServer

_TOKENS_PER_MESSAGE = 16  # More than any template puts around one.
_UNCOUNTED_TEMPLATE_TOKENS = 96
_TOKENS_PER_SEAM = 4  # How far off a piece's count may be, for its two ends.
_BYTES_PER_CHARACTER = 4
_REMEMBERED_PIECES = 1024
_NEVER_CUT_BYTES = 256
"""No context is too small for a message of this length."""
_FEWEST_PICTURE_TOKENS = 16
_PIXELS_PER_TOKEN = 28 * 28
_UNCOUNTED_PICTURE_TOKENS = 1500
# Two small letters, with a space or a capital before them. Any other byte counts as a token.
_LETTER_PAIR = re.compile(rb" ?[A-Z]?[a-z]{2}")


class TokenRange(NamedTuple):
    least: int
    most: int


class Fitter:
    def __init__(self, server: ChatServer, context: Context) -> None:
        self._server = server
        self._context = context
        self._counted: dict[bytes, int] = {}

    async def grant(self, messages: Sequence[Message], max_tokens: int) -> int:
        """How many tokens the reply may have. Raises `PromptTooLong` if there is no room for one."""
        context = self._context
        budget.refuse_huge(messages, context.tokens)
        if context.refuses_long_prompts and self._server.is_known:
            return min(max_tokens, context.tokens)
        if not context.counts_tokens:
            most = _high_estimate(messages)
        elif self._surely_fits(messages, max_tokens):
            return max_tokens
        else:
            most = (await self._count(messages)).most
        return budget.grant(max_tokens, prompt_tokens=most, context_tokens=context.tokens)

    async def was_cut(self, messages: Sequence[Message], counted: int) -> bool:
        """For a server that counts tokens. `counted` is the count in the prompt's reply."""
        if self._context.refuses_long_prompts:
            return False
        return counted < (await self._count(messages)).least

    def has_run_past(self, usage: TokenCounts) -> bool:
        """If so, the server threw away a part of the prompt to write on. The last token takes no room."""
        real_size = self._server.context_tokens or self._context.tokens
        return usage.prompt_tokens + usage.completion_tokens - 1 > real_size

    def _surely_fits(self, messages: Sequence[Message], max_tokens: int) -> bool:
        """A token is at least one byte, which often settles it without asking."""
        if any(each.pictures for each in messages):
            return False
        most = sum(len(each.content.encode()) + _TOKENS_PER_MESSAGE for each in messages)
        return self._context.template_tokens + most + max_tokens <= self._context.tokens

    async def _count(self, messages: Sequence[Message]) -> TokenRange:
        counted = seams = trimmed = 0
        for piece in self._pieces(messages):
            counted += await self._tokens_in(piece)
            seams += _TOKENS_PER_SEAM
            trimmed += len(piece.content) - len(piece.content.strip())  # A template may drop these.
            if counted > self._context.tokens:
                break
        around = self._context.template_tokens + len(messages) * _TOKENS_PER_MESSAGE
        return TokenRange(least=counted - seams, most=counted + seams + trimmed + around)

    def _pieces(self, messages: Sequence[Message]) -> Iterator[Message]:
        """Messages of their own, each so short that no server would cut it."""
        room = (self._context.tokens - self._context.template_tokens) // 2
        for message in messages:
            yield from (Message("user", "", (picture,)) for picture in message.pictures)
            # With two pieces or more, even pieces that were cut add up to more than a prompt that was.
            length = min(room, max(_NEVER_CUT_BYTES, len(message.content) // 2 + 1))
            length = length if message.content.isascii() else min(length, room // _BYTES_PER_CHARACTER)
            for start in range(0, len(message.content), length):
                yield Message("user", message.content[start : start + length])

    async def _tokens_in(self, piece: Message) -> int:
        """The instructions come in every request, and a repair repeats the document."""
        sizes = [(each.width, each.height) for each in piece.pictures]
        key = sha256(f"{sizes}{piece.content}".encode()).digest()
        if (tokens := self._counted.get(key)) is None:
            is_blank = not (piece.pictures or piece.content.strip())  # Some servers refuse such a message.
            tokens = (
                0 if is_blank else await prompt_tokens(self._server, piece) - self._context.template_tokens
            )
            if piece.pictures and tokens < _FEWEST_PICTURE_TOKENS:
                raise EngineUnavailable("The engine dropped a picture. Its model may have changed.")
            if len(self._counted) >= _REMEMBERED_PIECES:
                self._counted.clear()
            self._counted[key] = tokens
        return tokens


def _high_estimate(messages: Sequence[Message]) -> int:
    """About twice the count of English prose, and no less than that of digits, codes or another script."""
    tokens = _UNCOUNTED_TEMPLATE_TOKENS
    for message in messages:
        tokens += len(_LETTER_PAIR.sub(b".", message.content.encode())) + _TOKENS_PER_MESSAGE
        tokens += sum(map(_high_estimate_of, message.pictures))
    return tokens


def _high_estimate_of(picture: Picture) -> int:
    return max(_UNCOUNTED_PICTURE_TOKENS, picture.width * picture.height // _PIXELS_PER_TOKEN)
