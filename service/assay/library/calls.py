"""`extract`, `aextract` and `verify`: the client's arguments, outcomes and errors, around the pipeline."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from os import PathLike
from typing import Any, TypeAlias, cast

from assay.checks import run as checks
from assay.documents.document import UnreadableDocument
from assay.engines.base import EngineUnavailable
from assay.engines.vision import require_vision
from assay.errors import AssayError, raising_first_error
from assay.grammar.cache import grammar_for
from assay.jsonvalues import JsonObject
from assay.learning.gate import DEFAULT_MIN_CONFIDENCE
from assay.library.advice import advised_for_a_model
from assay.library.arguments import Arguments, NoSuchContract, check_arguments, gate_with
from assay.library.host import Host, the_host
from assay.library.validators import ValidatorCrashed
from assay.pipeline import run as pipeline
from assay.workflow.views import shown_result, unreadable
from assay_client import Contract, Invalid, NotFound, Outcome, Problem, StatusError, Unavailable
from assay_client.contracts import Record, reply_of
from assay_client.operations import Reply, Values
from assay_client.outcomes import as_extraction, state_of
from assay_client.submissions import Document

AnyContract: TypeAlias = type[Record] | Contract[Record] | Mapping[str, Any] | PathLike[str] | str


def extract(
    contract: AnyContract[Record],
    document: Document,
    *,
    inputs: Values | None = None,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Outcome[Record]:
    """Read a record from a document, on the engine that the `ASSAY_` variables choose.

    `contract` is a Pydantic model, `list[Model]`, a `Contract`, a JSON Schema or a whole contract as a dict,
    the `Path` of a contract's file, or a bundled contract's name. `document` is text, or a file as `bytes` or
    a `Path`. A `str` is the text itself, and one that is plainly a file's name raises `Invalid`.
    A record whose confidence is under `min_confidence` needs review, and 0 leaves that to the checks alone.

    A record that is not accepted is an outcome, and `unwrap()` then raises `NotAccepted`. The first call
    waits for the model to load, and later ones reuse it. Threads may call this at once, and so may a
    notebook, whose event loop is running.
    """
    host = the_host()
    with _as_the_caller_expects():
        return host.run(_extract(host, contract, document, inputs, min_confidence))


async def aextract(
    contract: AnyContract[Record],
    document: Document,
    *,
    inputs: Values | None = None,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Outcome[Record]:
    """`extract` for asyncio. Start as many as you like: those that the engine has no room for wait."""
    host = the_host()
    with _as_the_caller_expects():
        return await asyncio.wrap_future(
            host.start(_extract(host, contract, document, inputs, min_confidence))
        )


def verify(
    contract: AnyContract[Record], document: Document, record: Reply, *, inputs: Values | None = None
) -> Outcome[Record]:
    """Check a record against a document, as `extract` checks its own. It needs no engine.

    `record` is an instance, a dict, a list for `list[Model]`, or JSON as text or bytes.
    """
    host = the_host()
    with _as_the_caller_expects():
        arguments = check_arguments(contract, document, inputs)
        reply = reply_of(record, arguments.model)
        try:
            task = host.run(arguments.task(host))
        except UnreadableDocument as error:
            return _outcome(arguments, shown_result(unreadable(error)))
        verdict = checks.verify(task, reply)
    return _outcome(arguments, shown_result(verdict))


async def _extract(
    host: Host, contract: object, document: Document, inputs: Values | None, min_confidence: float
) -> Outcome[Any]:
    """It runs on the host's event loop. Whatever can be refused is refused before a model loads."""
    created_at = datetime.now(UTC)
    gate = gate_with(min_confidence)
    arguments = await asyncio.to_thread(check_arguments, contract, document, inputs)
    settings = arguments.settings
    await asyncio.to_thread(grammar_for, arguments.contract, settings.backend)
    try:
        task = replace(await arguments.task(host), gate=gate)
    except UnreadableDocument as error:
        return _outcome(arguments, shown_result(unreadable(error)))
    async with host.engine.use(settings) as engine:
        await require_vision(arguments.contract, engine)
        with raising_first_error(ValidatorCrashed):  # A long document's parts are read in a task group.
            outcome = await pipeline.extract(task, engine, deadline_seconds=settings.deadline_seconds)
    result = await asyncio.to_thread(shown_result, outcome)
    result["created_at"] = created_at
    result["usage"] = {
        "attempts": len(outcome.attempts),
        "prompt_tokens": outcome.prompt_tokens,
        "output_tokens": outcome.output_tokens,
    }
    if info := outcome.engine:
        result["provenance"] = {"model": info.model, "engine": info.engine, "backend": info.backend}
    return await asyncio.to_thread(_outcome, arguments, result)


def _outcome(arguments: Arguments, result: JsonObject) -> Outcome[Any]:
    contract = arguments.contract
    if arguments.model:
        result = advised_for_a_model(result)
    provenance = {"contract_digest": contract.digest, **result.get("provenance", {})}
    # The client's types hold plain strings, and a status is one of a `Literal`.
    shown = result | {
        "status": result["status"].value,
        "contract": contract.reference,
        "provenance": provenance,
    }
    return cast(Outcome[Any], state_of(as_extraction(shown), arguments.model))


@contextmanager
def _as_the_caller_expects() -> Iterator[None]:
    """Our errors become those that the client raises for the same cause, and a validator's own is itself."""
    try:
        yield
    except ValidatorCrashed as crash:
        raise crash.error from crash.error.__cause__
    except EngineUnavailable as error:
        raise _client_error(Unavailable, 503, error) from error
    except NoSuchContract as error:
        raise _client_error(NotFound, 404, error) from None
    except AssayError as error:
        raise _client_error(Invalid, 422, error) from None


def _client_error(kind: type[StatusError], status: int, cause: AssayError) -> StatusError:
    mistakes = [vars(each) for each in getattr(cause, "problems", ())]
    error = kind(str(cause))
    error.problem = Problem.model_validate({"status": status, "detail": str(cause), "errors": mistakes})
    return error
