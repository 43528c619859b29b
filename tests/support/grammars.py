"""Asks the grammar libraries themselves whether a grammar lets a text be written."""

from functools import cache

from llguidance import LLMatcher, LLTokenizer, TokenizerWrapper

from assay.settings import Backend


class _Bytes:
    """A tokenizer with one token for each byte, so that no model has to be downloaded."""

    eos_token_id = 256
    bos_token_id = None
    tokens = (*(bytes([byte]) for byte in range(256)), b"<eos>")
    special_token_ids = (256,)

    def __call__(self, text):
        return list(text if isinstance(text, bytes) else text.encode())


@cache
def _tokenizer():
    return LLTokenizer(TokenizerWrapper(_Bytes()), slices=[])


def matcher_for(grammar, backend=Backend.LLGUIDANCE):
    """A function that says whether the grammar accepts a whole text."""
    return _llguidance(grammar) if backend is Backend.LLGUIDANCE else _xgrammar(grammar)


def _llguidance(grammar):
    start = LLMatcher(_tokenizer(), LLMatcher.grammar_from_lark(grammar), log_level=0)
    assert not start.is_error(), start.get_error()

    def accepts(text):
        matcher, tokens = start.deep_copy(), list(text.encode())
        return matcher.try_consume_tokens(tokens) == len(tokens) and matcher.is_accepting()

    return accepts


def _xgrammar(grammar):
    import xgrammar

    compiled = xgrammar.GrammarCompiler(xgrammar.TokenizerInfo([]), max_threads=1).compile_lark(grammar)

    def accepts(text):
        matcher = xgrammar.GrammarMatcher(compiled, terminate_without_stop_token=True)
        return matcher.accept_string(text) and matcher.is_terminated()

    return accepts
