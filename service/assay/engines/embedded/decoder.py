"""Greedy decoding under a grammar, with transformers and llguidance. Nothing else imports torch."""

import codecs
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

import jinja2
import llguidance.hf
import torch
import transformers
from llguidance import LLMatcher

from assay.engines import budget, control_tokens
from assay.engines.base import (
    TEMPLATE_OPTIONS,
    Completion,
    EngineFault,
    EngineInfo,
    Finish,
    Message,
    Request,
    RequestRefused,
    Token,
)
from assay.engines.loops import ends_in_loop
from assay.settings import Backend

# On a CPU, more than this takes longer than anyone waits.
_DEFAULT_CONTEXT_TOKENS = 8192
# A prompt is read in slices, which bounds both memory and the wait for a cancellation.
_SLICE_TOKENS = 256


def load_decoder(name: str, context_tokens: int | None) -> "Decoder":
    transformers.logging.set_verbosity_error()
    # The releases that vLLM allows don't know the argument's new name.
    warnings.filterwarnings("ignore", ".*past_key_values", FutureWarning)
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    if not tokenizer.chat_template:
        raise ValueError("it has no chat template")
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=_fastest_dtype())
    longest = getattr(model.config.get_text_config(), "max_position_embeddings", _DEFAULT_CONTEXT_TOKENS)
    if context_tokens and context_tokens > longest:
        raise ValueError(f"its context is {longest:,} tokens, less than ASSAY_CONTEXT_TOKENS asks for")
    info = EngineInfo(
        engine=f"transformers {transformers.__version__}",
        model=name,
        backend=Backend.LLGUIDANCE,
        context_tokens=context_tokens or min(longest, _DEFAULT_CONTEXT_TOKENS),
    )
    return Decoder(model, tokenizer, info)


def _fastest_dtype() -> Any:
    """Without instructions for it, bfloat16 is emulated, and several times slower than float32."""
    capabilities = torch.cpu.get_capabilities()
    return (
        torch.bfloat16 if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else torch.float32
    )


class Decoder:
    """For one thread at a time."""

    def __init__(self, model: Any, tokenizer: Any, info: EngineInfo) -> None:
        self.info = info
        self._caching_model = _CachingModel(model)
        self._tokenizer = tokenizer
        # Some vocabularies add runs of spaces too, which control nothing.
        self._control_tokens = [token for token in tokenizer.get_added_vocab() if len(token.strip()) > 1]
        size = max(model.config.get_text_config().vocab_size, len(tokenizer))
        self._vocabulary = llguidance.hf.from_tokenizer(tokenizer, n_vocab=size)

    def complete(self, request: Request, abandoned: threading.Event) -> Completion:
        context_tokens = self.info.context_tokens
        budget.refuse_huge(request.messages, context_tokens)
        defused = control_tokens.defuse(request, self._control_tokens)
        prompt = self._tokenize(defused.request.messages)
        max_tokens = budget.grant(
            request.max_tokens, prompt_tokens=len(prompt), context_tokens=context_tokens
        )
        matcher = self._matcher(defused.request.grammar)
        self._caching_model.keep_prefix(prompt, request.cache_salt)

        output: list[int] = []
        pieces: list[Token] = []
        finish = Finish.STOP
        utf8 = codecs.getincrementaldecoder("utf-8")(errors="replace")  # A token can end mid-character.
        for token, logprob in self._generate(prompt, matcher, abandoned):
            output.append(token)
            piece = defused.restore(utf8.decode(self._vocabulary.decode_bytes([token])))
            pieces.append(Token(piece, logprob))
            if request.on_text and piece:
                request.on_text(piece)
            if not matcher.is_stopped() and (cut := _cut(output, max_tokens, request.max_repeats)):
                finish = cut
                break
        return Completion(
            text="".join(piece.text for piece in pieces),
            finish=finish,
            prompt_tokens=len(prompt),
            output_tokens=len(output),
            tokens=tuple(pieces),
        )

    def _tokenize(self, messages: Sequence[Message]) -> list[int]:
        chat = [{"role": message.role, "content": message.content} for message in messages]
        try:
            tokens: list[int] = self._tokenizer.apply_chat_template(
                chat, add_generation_prompt=True, return_dict=False, **TEMPLATE_OPTIONS
            )
        except jinja2.TemplateError as error:
            raise RequestRefused(f"The model's chat template refuses the prompt: {error}") from error
        return tokens

    def _matcher(self, grammar: str) -> LLMatcher:
        matcher = LLMatcher(self._vocabulary, grammar, log_level=0)
        if matcher.is_error():  # llguidance's own message quotes the grammar, which may quote the document.
            raise RequestRefused("llguidance can't compile this grammar. Simplify the contract's schema.")
        return matcher

    def _generate(
        self, prompt: list[int], matcher: LLMatcher, abandoned: threading.Event
    ) -> Iterator[tuple[int, float]]:
        """Each token and its logprob. The model is asked only where the grammar leaves a choice."""
        tokens = list(prompt)
        while not matcher.is_stopped():
            forced = [(token, 0.0) for token in matcher.compute_ff_tokens()]
            for token, logprob in forced or [self._choose(tokens, matcher, abandoned)]:
                if not matcher.consume_token(token):
                    raise EngineFault("The grammar hit one of llguidance's limits while decoding.")
                if token in self._vocabulary.eos_tokens:
                    return
                tokens.append(token)
                yield token, logprob
        if matcher.is_error():
            raise EngineFault("The grammar hit one of llguidance's limits while decoding.")

    def _choose(self, tokens: list[int], matcher: LLMatcher, abandoned: threading.Event) -> tuple[int, float]:
        logits = self._caching_model.next_logits(tokens, abandoned)
        # One byte for each token, and zero for one that the grammar forbids.
        bias = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)
        logprob, token = (
            logits.float().masked_fill(bias[: len(logits)] == 0, -torch.inf).log_softmax(0).max(0)
        )
        return int(token), float(logprob)


class _CachingModel:
    """The model, with the KV cache of the tokens that it last read."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._salt: str | None = None
        self._clear()

    def keep_prefix(self, prompt: list[int], salt: str | None) -> None:
        """Forget all but what `prompt` starts with. Its last token is left to read, for its logits."""
        shared = 0
        for cached, wanted in zip(self._read, prompt[:-1], strict=False):
            if cached != wanted:
                break
            shared += 1
        # A sliding window or a recurrent state can't be wound back.
        rewinds = all(type(layer) is transformers.DynamicLayer for layer in self._cache.layers)
        if salt != self._salt or not shared or not rewinds:
            self._clear()
        else:
            self._cache.crop(shared - len(self._read))
            del self._read[shared:]
        self._salt = salt

    def next_logits(self, tokens: list[int], abandoned: threading.Event) -> Any:
        """Scores for what follows `tokens`, which must go on from those last read."""
        for start in range(len(self._read), len(tokens), _SLICE_TOKENS):
            if abandoned.is_set():
                raise CancelledError
            logits = self._feed(tokens[start : start + _SLICE_TOKENS])
        return logits

    def _feed(self, tokens: list[int]) -> Any:
        try:
            with torch.inference_mode():
                output = self._model(torch.tensor([tokens]), past_key_values=self._cache, logits_to_keep=1)
        except (RuntimeError, MemoryError) as error:
            self._clear()  # Some layers have cached these tokens, and some have not.
            raise EngineFault(f"The model failed, perhaps for lack of memory: {error}") from error
        self._read += tokens
        return output.logits[0, -1]

    def _clear(self) -> None:
        self._cache = transformers.DynamicCache(config=self._model.config)
        self._read: list[int] = []


def _cut(output: list[int], max_tokens: int, max_repeats: int | None) -> Finish | None:
    """Why an unfinished reply must end here, if it must. The tests are vLLM's, in its order."""
    if len(output) >= max_tokens:
        return Finish.LENGTH
    return Finish.REPETITION if max_repeats and ends_in_loop(output, max_repeats) else None
