"""The tokenizer that counts are given in, whichever model is served."""

from functools import cache

from tokenizers import Tokenizer


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-360M-Instruct")


def count_tokens(text: str) -> int:
    return len(tokenizer().encode(text))
