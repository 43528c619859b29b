"""Where `assay extract` gets its work done: in this process, or on a server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import Protocol, TypeVar, cast

import httpx
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry,
    retry_if_exception,
    retry_if_exception_type,
    wait_fixed,
)

from assay import jsonvalues
from assay.cli.batch import Upload
from assay.cli.encodings import changes_reading
from assay.cli.models import LoadedModel
from assay.cli.terminal import say
from assay.contracts.contract import Contract
from assay.contracts.names import INLINE
from assay.contracts.schema import Schema
from assay.contracts.shapes import Shape
from assay.engines.base import EngineStarting, EngineUnavailable
from assay.engines.choose import wait_until_ready
from assay.engines.vision import require_vision
from assay.errors import AssayError
from assay.jsonvalues import Json, JsonObject
from assay.settings import Settings
from assay.text import codec_of
from assay.workflow.queue.intake import Submission
from assay.workflow.service import Service, open_service
from assay_client import (
    AsyncAssay,
    Pending,
    QueueFull,
    StatusError,
    Unauthorized,
    UnexpectedAnswer,
    Unreachable,
)

T = TypeVar("T")

PATIENCE_SECONDS = 60
"""How long an outage may last before the command stops."""
_CHECK_SECONDS = 5
_POLL_SECONDS = (0.1, 2)


def _is_too_long(state: RetryCallState) -> bool:
    return (state.seconds_since_start or 0) >= PATIENCE_SECONDS


class Extractor(Protocol):
    window: int
    """How many files to have under way."""

    async def extract(self, upload: Upload) -> JsonObject:
        """The extraction as the HTTP API shows it, once it has an outcome."""

    async def shape(self, extraction: JsonObject) -> Shape:
        """The shape of the contract that it was read under."""


@asynccontextmanager
async def in_process(
    settings: Settings, tenant: str, contract: Contract, model: LoadedModel | None
) -> AsyncIterator[Extractor]:
    """With the `model` that the contract was made from, its validators check each record too."""
    validator = model.findings_on if model else None
    # To edit a validator is to edit the contract, though the contract's digest doesn't show it.
    identity = contract.digest + ("".join(model.validators.values()) if model else "")
    async with open_service(settings) as service, service.working(own_only=True, validator=validator):
        try:
            await service.engine.ready()
        except EngineStarting as starting:
            say(str(starting))
            await wait_until_ready(service.engine)
        await require_vision(contract, service.engine)
        yield _InProcess(service, tenant, contract, identity)


class _InProcess:
    def __init__(self, service: Service, tenant: str, contract: Contract, identity: str) -> None:
        self.window = 4 * (service.settings.concurrency or service.engine.concurrency)
        self._service = service
        self._tenant = tenant
        self._contract = contract
        self._identity = identity

    async def extract(self, upload: Upload) -> JsonObject:
        identity = self._identity
        if encoding := self._service.settings.legacy_encoding:
            is_affected = await asyncio.to_thread(changes_reading, encoding, upload.content)
            if is_affected:  # Any other file keeps its extraction, and so its review.
                identity += f" {codec_of(encoding)}"
        submission = Submission(
            contract=self._contract,
            content=upload.content,
            file_name=upload.file_name,
            inputs=upload.inputs,
            metadata=upload.metadata,
            idempotency_key=_key(upload, identity),
            rerun=upload.rerun,
        )
        extraction = await self._service.submit(self._tenant, submission)
        while (extraction := await self._service.wait(self._tenant, extraction, _CHECK_SECONDS)).pending:
            await self._require_engine()
        return extraction.model_dump(by_alias=True)

    async def shape(self, extraction: JsonObject) -> Shape:
        return self._contract.shape

    @retry(
        retry=retry_if_exception_type(EngineUnavailable), stop=_is_too_long, wait=wait_fixed(1), reraise=True
    )
    async def _require_engine(self) -> None:
        await wait_until_ready(self._service.engine)


@asynccontextmanager
async def on_server(url: str, contract: Json) -> AsyncIterator[Extractor]:
    advice = "Give --server the URL of a running Assay"
    if not isinstance(contract, str | dict):
        raise AssayError("A contract is an object with the key `schema`, or a JSON Schema.")
    try:
        client = AsyncAssay(url, retries=0)  # `_patiently` retries, by the clock and not by a count.
    except (ValueError, httpx.InvalidURL) as error:
        raise AssayError(f"{error} {advice}, and ASSAY_API_KEY what `assay keys create` printed.") from error
    async with client:
        try:
            # Any answer will do. With none at the start, the URL is more likely wrong than the server down.
            with suppress(StatusError, UnexpectedAnswer):
                await client.extractions(status="queued", limit=1)
        except Unreachable as error:
            raise AssayError(f"{url} doesn't answer ({error.__cause__}). {advice}.") from error
        yield _OnServer(client, contract)


class _OnServer:
    window = 64

    def __init__(self, client: AsyncAssay, contract: str | JsonObject) -> None:
        self._client = client
        self._contract = contract
        self._identity = contract if isinstance(contract, str) else jsonvalues.dumps(contract)
        self._inline: JsonObject = contract if isinstance(contract, dict) else {"type": "object"}
        self._shapes: dict[str, Shape] = {}

    async def extract(self, upload: Upload) -> JsonObject:
        state = await _patiently(
            lambda: self._client.submit(
                self._contract,
                upload.content,
                file_name=upload.file_name,
                inputs=upload.inputs,
                metadata=upload.metadata,
                idempotency_key=_key(upload, self._identity),
                rerun=upload.rerun,
            )
        )
        # The client's `wait` has one limit for the queue and for an outage. Here only an outage has any.
        poll = partial(self._client.get, state.id)
        pause, longest = _POLL_SECONDS
        while isinstance(state, Pending):
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, longest)
            state = await _patiently(poll)
        return cast(JsonObject, jsonvalues.loads(state.to_json()))

    async def shape(self, extraction: JsonObject) -> Shape:
        if (reference := extraction["contract"]) not in self._shapes:
            name, version = reference.split("@")
            written = self._inline  # No route shows an inline contract.
            if name != INLINE:
                written = await _patiently(lambda: self._client.contract(name, int(version)))
            # The schema alone, since a contract's Python rules may be installed only on the server.
            self._shapes[reference] = Schema(written.get("schema", written), "").shape
        return self._shapes[reference]


async def _patiently(call: Callable[[], Awaitable[T]]) -> T:
    """Makes the call again until an outage has lasted too long. The client's errors become the command's."""
    retrying = AsyncRetrying(
        retry=retry_if_exception(_may_pass), stop=_is_too_long, wait=_as_asked, reraise=True
    )
    try:
        async for attempt in retrying:
            with attempt:
                result = await call()
    except StatusError as error:
        advice = " Set ASSAY_API_KEY." if isinstance(error, Unauthorized) else ""
        raise AssayError(f"The server answered {error.problem.status}. {error}{advice}") from error
    except (Unreachable, UnexpectedAnswer) as error:
        raise AssayError(str(error)) from error
    return result


def _may_pass(error: BaseException) -> bool:
    is_servers_fault = isinstance(error, StatusError) and error.problem.status >= 500
    return is_servers_fault or isinstance(error, Unreachable | QueueFull)


def _as_asked(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.retry_after if isinstance(error, StatusError) else None
    return 1 if asked is None else min(asked, PATIENCE_SECONDS)


def _key(upload: Upload, contract: str) -> str:
    """A contract that was edited between two runs makes new extractions."""
    return sha256(f"{upload.fingerprint} {contract}".encode()).hexdigest()
