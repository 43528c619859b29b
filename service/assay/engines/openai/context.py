"""How large a server's context is, and what it does with a prompt that is too long for it."""

from dataclasses import dataclass
from enum import Enum, auto

from assay.engines.base import EngineFault, EngineMisconfigured, Message, PromptTooLong, RequestRefused
from assay.engines.openai.probes import DECODING_SECONDS
from assay.engines.openai.server import Chat, ChatServer

ASSUMED_CONTEXT_TOKENS = 4096
"""The default of Ollama and of LM Studio."""
_LEAST_CONTEXT_TOKENS = 512
_FILLER = " the"  # One token in any vocabulary.
_SHORT, _LONGER = 32, 160
_SPARE_TOKENS = 8
_LEAST_TOKENS_A_SECOND = 10


class SizeIs(Enum):
    STATED = auto()
    MEASURED = auto()
    ASSUMED = auto()


@dataclass(frozen=True, kw_only=True)
class Context:
    tokens: int
    size_is: SizeIs
    refuses_long_prompts: bool = False
    counts_tokens: bool
    """Whether the counts in its replies go up with the prompt, as real ones do."""
    template_tokens: int = 0
    """What the chat template adds to one message, if tokens are counted."""


async def find_context(server: ChatServer, configured: int | None, *, has_cut: bool) -> Context:
    """`configured` is a claim, which the server's own word or a measurement overrules if that is smaller.

    Once a server `has_cut` a prompt, its own word is only a claim too.
    """
    short, longer = [await prompt_tokens(server, _filled(words)) for words in (_SHORT, _LONGER)]
    per_word = (longer - short) / (_LONGER - _SHORT)
    # A count that leaves out what was cached comes out lower the second time.
    counts = short > 0 and per_word >= 0.5 and short == await prompt_tokens(server, _filled(_SHORT))
    template = max(0, round(short - _SHORT * per_word)) if counts else 0
    stated = server.context_tokens
    claimed = min(filter(None, (stated, configured)), default=ASSUMED_CONTEXT_TOKENS)
    if stated and not has_cut:
        return Context(
            tokens=claimed,
            size_is=SizeIs.STATED,
            refuses_long_prompts=server.may_refuse and counts and await _refuses(server, stated),
            counts_tokens=counts,
            template_tokens=template,
        )
    if not counts:
        return Context(tokens=claimed, size_is=SizeIs.ASSUMED, counts_tokens=False)
    tokens = await _measured(server, claimed, template, per_word)
    return Context(tokens=tokens, size_is=SizeIs.MEASURED, counts_tokens=True, template_tokens=template)


async def prompt_tokens(server: ChatServer, message: Message, patience: float = DECODING_SECONDS) -> int:
    """By the server's count, which it gives only with a reply. 0 if it gives none."""
    usage = (await server.ask(Chat(messages=[message], max_tokens=1), patience=patience)).usage
    return usage.prompt_tokens if usage else 0


async def _refuses(server: ChatServer, context_tokens: int) -> bool:
    try:
        await prompt_tokens(server, _filled(context_tokens + 1), _patience_for(context_tokens))
    except PromptTooLong:
        return True
    except (RequestRefused, EngineFault):
        pass
    return False


async def _measured(server: ChatServer, tokens: int, template: int, per_word: float) -> int:
    """Fills the context, and sees whether the server counts all that was sent. If not, it tries less."""
    while tokens >= _LEAST_CONTEXT_TOKENS:
        words = int((tokens - template - _SPARE_TOKENS) / per_word)
        try:
            counted = await prompt_tokens(server, _filled(words), _patience_for(tokens))
        except (RequestRefused, EngineFault):
            counted = 0
        if counted >= template + words * per_word - 1:
            return tokens
        # Most contexts are a power of two. A server that cuts may also say how much it kept.
        tokens = max(1 << (tokens - 1).bit_length() - 1, min(counted, tokens - 2 * _SPARE_TOKENS))
    raise EngineMisconfigured(
        f"The server at {server.connections.name} cuts or refuses a prompt of {_LEAST_CONTEXT_TOKENS} "
        "tokens. Give its model a larger context."
    )


def _filled(words: int) -> Message:
    return Message("user", (_FILLER * words).lstrip())


def _patience_for(tokens: int) -> float:
    return DECODING_SECONDS + tokens / _LEAST_TOKENS_A_SECOND
