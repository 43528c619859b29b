"""How a model's context is shared between prompt and reply. A prompt is never cut to fit."""

from collections.abc import Sequence

from assay.engines.base import Message, PromptTooLong

# Prose averages 4 characters a token. Only a page of padding comes anywhere near this.
_MOST_CHARACTERS_PER_TOKEN = 32
_SHORTEST_USEFUL_REPLY = 16
_FIX = "Send a shorter document, or give the engine a larger context."


def refuse_huge(messages: Sequence[Message], context_tokens: int) -> None:
    """Refuse a prompt so long that counting its tokens would be a waste."""
    characters = sum(len(message.content) for message in messages)
    if characters > context_tokens * _MOST_CHARACTERS_PER_TOKEN:
        raise PromptTooLong(
            f"The prompt has {characters:,} characters, far more than the model's context of "
            f"{context_tokens:,} tokens can hold. {_FIX}"
        )


def grant(max_tokens: int, *, prompt_tokens: int, context_tokens: int) -> int:
    """How many tokens the reply may have."""
    room = context_tokens - prompt_tokens
    if room < min(max_tokens, _SHORTEST_USEFUL_REPLY):
        raise PromptTooLong(
            f"The prompt has {prompt_tokens:,} tokens, which leaves no room for a reply in the model's "
            f"context of {context_tokens:,}. {_FIX}"
        )
    return min(max_tokens, room)
