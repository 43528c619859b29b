"""Asks the grammar libraries themselves whether a grammar lets a text be written.

Run as a program, it decodes replies token by token on a thread with a stack of a given size.
"""

import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from llguidance import LLMatcher, LLTokenizer, TokenizerWrapper

from assay.contracts.contract import build_contract
from assay.grammar.cache import grammar_for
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


def _decodes(schema, reply, backend):
    """Whether each byte of the reply is in the mask before it. Some limits are met only in making a mask."""
    grammar, tokens = grammar_for(build_contract(schema), backend), json.dumps(reply).encode()
    if backend is Backend.LLGUIDANCE:
        matcher = LLMatcher(_tokenizer(), grammar, log_level=0)
        steps = (matcher.compute_logit_bias()[token] and matcher.consume_token(token) for token in tokens)
        return all(steps) and matcher.is_accepting()
    import xgrammar

    vocabulary = xgrammar.TokenizerInfo(list(_Bytes.tokens), stop_token_ids=[_Bytes.eos_token_id])
    matcher = xgrammar.GrammarMatcher(
        xgrammar.GrammarCompiler(vocabulary, max_threads=1).compile_lark(grammar)
    )
    mask = xgrammar.allocate_token_bitmask(1, len(_Bytes.tokens))
    for token in (*tokens, _Bytes.eos_token_id):
        matcher.fill_next_token_bitmask(mask)
        if not (int(mask[0, token // 32]) >> token % 32 & 1 and matcher.accept_token(token)):
            return False
    return matcher.is_terminated()


def _main():
    backend, cases = Backend(sys.argv[1]), json.load(sys.stdin)
    if backend is Backend.XGRAMMAR:
        import xgrammar  # noqa: F401 (torch is imported here, where the stack is of the usual size)
    threading.stack_size(int(sys.argv[2]))
    with ThreadPoolExecutor(1) as thread:
        json.dump(
            {name: thread.submit(_decodes, *case, backend).result() for name, case in cases.items()},
            sys.stdout,
        )


if __name__ == "__main__":
    _main()
