"""A server's failures as our errors. Its own messages can quote a document, so none is passed on."""

import msgspec

from assay.engines.base import (
    EngineFault,
    EngineMisconfigured,
    EngineStarting,
    EngineUnavailable,
    PromptTooLong,
    RequestRefused,
)
from assay.errors import AssayError

BUSY_STATUSES = (408, 429, 503, 504)
"""The engine, or a gateway before it, had no room or no time for the request."""

_READ_CHARACTERS = 200  # What a message quotes comes after its own words.
_BAD_GRAMMAR = ("grammar error", "invalid grammar", "invalid structured outputs")
_TOO_LONG_CODES = ("input_tokens", "input_text", "exceed_context_size_error", "context_length_exceeded")
_TOO_LONG_WORDS = ("longer than the maximum model length", "context length")


class ErrorDetail(msgspec.Struct):
    message: str = ""
    type: str | None = None
    param: str | None = None
    code: int | str | None = None


class _ErrorBody(ErrorDetail):
    """Most servers nest the detail. SGLang gives it at the top, and Ollama and LM Studio only a message."""

    error: ErrorDetail | str | None = None


def error_for(status: int, body: bytes) -> AssayError:
    error = _detail_in(body)
    if status in (400, 413, 422):
        return _refusal(status, error)
    if status in (401, 403):
        return EngineMisconfigured(
            f"The engine turned down the API key (HTTP {status}). Set ASSAY_ENGINE_API_KEY to its --api-key.",
            status=status,
        )
    if status == 503 and error.message == "Loading model":  # llama.cpp listens while it loads.
        return EngineStarting("The engine is loading its model.", status=status)
    if status in (*BUSY_STATUSES, 502):
        return EngineUnavailable(f"The engine is overloaded or restarting (HTTP {status}).", status=status)
    if status >= 500:
        return EngineFault(
            f"The engine failed on this request (HTTP {status}). Its log says why.", status=status
        )
    if error.param == "model" or error.message.startswith("model "):
        return EngineMisconfigured("The engine no longer serves this model. Check ASSAY_MODEL.")
    return EngineMisconfigured(
        f"The engine answered HTTP {status}. Set ASSAY_ENGINE_URL to the root of its server and, unless that "
        "is vLLM, set ASSAY_ENGINE_KIND=openai.",
        status=status,
    )


def _refusal(status: int, error: ErrorDetail) -> RequestRefused:
    message = error.message[:_READ_CHARACTERS].lower()
    if message.startswith(_BAD_GRAMMAR):
        return RequestRefused("The engine can't compile this grammar. Simplify the contract's schema.")
    if status == 413:
        return PromptTooLong(
            "The request is too large for the engine's proxy (HTTP 413). Raise its body limit."
        )
    has_the_code = any(each in _TOO_LONG_CODES for each in (error.param, error.type, error.code))
    if has_the_code or any(words in message for words in _TOO_LONG_WORDS):
        return PromptTooLong("The prompt is longer than the engine's context. Send a shorter document.")
    return RequestRefused(f"The engine refused the request (HTTP {status}). Its log says why.")


def _detail_in(body: bytes) -> ErrorDetail:
    try:
        found = msgspec.json.decode(body, type=_ErrorBody)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return ErrorDetail()  # A proxy's error page says no more than its status does.
    return ErrorDetail(found.error) if isinstance(found.error, str) else found.error or found
