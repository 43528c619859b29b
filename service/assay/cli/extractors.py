"""Where `assay extract` gets its work done: in this process, or on a server."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple, Protocol, TypeVar, cast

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
from assay.cli.remote import command_error
from assay.cli.terminal import say
from assay.contracts.contract import Contract
from assay.contracts.names import INLINE
from assay.contracts.schema import Schema
from assay.contracts.shapes import Shape
from assay.engines.base import EngineStarting, EngineUnavailable
from assay.engines.choose import wait_until_ready
from assay.engines.vision import require_vision
from assay.errors import AssayError
from assay.jsonvalues import JsonObject
from assay.settings import Settings
from assay.text import codec_of
from assay.workflow.bundles.intake import BundleSubmission
from assay.workflow.queue.intake import Submission
from assay.workflow.queue.sent import Sent
from assay.workflow.service import Service, open_service
from assay.workflow.views import Extraction
from assay_client import (
    AsyncAssay,
    Pending,
    QueueFull,
    StatusError,
    UnexpectedAnswer,
    Unreachable,
)
from assay_client.submissions import pauses_until

T = TypeVar("T")

PATIENCE_SECONDS = 60
"""How long an outage may last before the command stops."""
_BUNDLES_AT_ONCE = 16
"""Each becomes many extractions, so a few keep the engine busy."""
_CHECK_SECONDS = 5


def _is_too_long(state: RetryCallState) -> bool:
    return (state.seconds_since_start or 0) >= PATIENCE_SECONDS


class Extracted(NamedTuple):
    position: int
    """Of its contract, among those that were asked for."""
    extraction: JsonObject
    """As the HTTP API shows it."""


class Extractor(Protocol):
    window: int
    """How many files to have under way."""

    async def extract(self, upload: Upload) -> list[Extracted]:
        """One for each of the file's documents, once they all have an outcome."""

    async def shape(self, extraction: JsonObject) -> Shape:
        """The shape of the contract that it was read under."""


@asynccontextmanager
async def in_process(
    settings: Settings,
    tenant: str,
    contracts: Sequence[Contract],
    models: Sequence[LoadedModel | None],
    *,
    split: bool,
) -> AsyncIterator[Extractor]:
    """Where a contract was made from one of the `models`, its validators check each record too."""
    identity, validators = "", {}
    for contract, model in zip(contracts, models, strict=True):
        identity += contract.digest
        if model:
            validators[contract.digest] = model.findings_on
            # To edit a validator is to edit the contract, though the contract's digest doesn't show it.
            identity += "".join(model.validators.values())
    async with open_service(settings) as service, service.working(own_only=True, validators=validators):
        try:
            await service.engine.ready()
        except EngineStarting as starting:
            say(str(starting))
            await wait_until_ready(service.engine)
        for contract in contracts:
            await require_vision(contract, service.engine)
        yield _InProcess(service, tenant, contracts, identity, split=split)


class _InProcess:
    def __init__(
        self, service: Service, tenant: str, contracts: Sequence[Contract], identity: str, *, split: bool
    ) -> None:
        self.window = (
            _BUNDLES_AT_ONCE if split else 4 * (service.settings.concurrency or service.engine.concurrency)
        )
        self._service = service
        self._tenant = tenant
        self._contracts = contracts
        self._identity = identity
        self._split = split

    async def extract(self, upload: Upload) -> list[Extracted]:
        identity = self._identity
        if encoding := self._service.settings.legacy_encoding:
            is_affected = await asyncio.to_thread(changes_reading, encoding, upload.content)
            if is_affected:  # Any other file keeps its extraction, and so its review.
                identity += f" {codec_of(encoding)}"
        sent = Sent(
            content=upload.content,
            file_name=upload.file_name,
            inputs=upload.inputs,
            metadata=upload.metadata,
            idempotency_key=_key(upload, identity),
            rerun=upload.rerun,
        )
        extractions = await self._read_bundle(sent) if self._split else [await self._read_one(sent)]
        return [
            Extracted(self._position_of(each.contract), each.model_dump(by_alias=True))
            for each in extractions
        ]

    async def shape(self, extraction: JsonObject) -> Shape:
        return self._contracts[self._position_of(extraction["contract"])].shape

    def _position_of(self, reference: str) -> int:
        return [each.reference for each in self._contracts].index(reference)

    async def _read_one(self, sent: Sent) -> Extraction:
        extraction = await self._service.submit(
            self._tenant, Submission(contract=self._contracts[0], **vars(sent))
        )
        while (extraction := await self._service.wait(self._tenant, extraction, _CHECK_SECONDS)).pending:
            await self._require_engine()
        return extraction

    async def _read_bundle(self, sent: Sent) -> list[Extraction]:
        bundles = self._service.bundles
        bundle = await bundles.submit(self._tenant, BundleSubmission(contracts=self._contracts, **vars(sent)))
        while (bundle := await bundles.wait(self._tenant, bundle, _CHECK_SECONDS)).pending:
            await self._require_engine()
        return bundle.extractions

    @retry(
        retry=retry_if_exception_type(EngineUnavailable), stop=_is_too_long, wait=wait_fixed(1), reraise=True
    )
    async def _require_engine(self) -> None:
        await wait_until_ready(self._service.engine)


@asynccontextmanager
async def on_server(
    url: str, contracts: Sequence[str | JsonObject], *, split: bool = False
) -> AsyncIterator[Extractor]:
    advice = "Give --server the URL of a running Assay"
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
        yield _OnServer(client, contracts, split=split)


class _OnServer:
    def __init__(self, client: AsyncAssay, contracts: Sequence[str | JsonObject], *, split: bool) -> None:
        self.window = _BUNDLES_AT_ONCE if split else 64
        self._client = client
        self._contracts = contracts
        self._split = split
        self._identity = ",".join(
            each if isinstance(each, str) else jsonvalues.dumps(each) for each in contracts
        )
        self._asked_as: dict[str, str | JsonObject] = {}
        """The contracts, by the references that the server has given them."""
        self._shapes: dict[str, Shape] = {}

    async def extract(self, upload: Upload) -> list[Extracted]:
        options: dict[str, Any] = {
            "file_name": upload.file_name,
            "inputs": upload.inputs,
            "metadata": upload.metadata,
            "idempotency_key": _key(upload, self._identity),
            "rerun": upload.rerun,
        }
        client, contracts = self._client, self._contracts
        if self._split:
            bundle = await _patiently(lambda: client.submit_bundle(contracts, upload.content, **options))
            bundle = await _polled(
                bundle, partial(client.bundle, bundle.id), lambda each: each.status != "finished"
            )
            references, states = bundle.contracts, bundle.extractions
        else:
            state = await _patiently(lambda: client.submit(contracts[0], upload.content, **options))
            state = await _polled(
                state, partial(client.get, state.id), lambda each: isinstance(each, Pending)
            )
            references, states = [state.contract], [state]
        self._asked_as.update(zip(references, contracts, strict=True))
        return [
            Extracted(references.index(each.contract), cast(JsonObject, jsonvalues.loads(each.to_json())))
            for each in states
        ]

    async def shape(self, extraction: JsonObject) -> Shape:
        if (reference := extraction["contract"]) not in self._shapes:
            name, version = reference.split("@")
            asked = self._asked_as[reference]
            written: JsonObject = asked if isinstance(asked, dict) else {"type": "object"}
            if name != INLINE:  # No route shows an inline contract.
                written = await _patiently(lambda: self._client.contract(name, int(version)))
            # The schema alone, since a contract's Python rules may be installed only on the server.
            self._shapes[reference] = Schema(written.get("schema", written), "").shape
        return self._shapes[reference]


async def _polled(state: T, poll: Callable[[], Awaitable[T]], is_pending: Callable[[T], bool]) -> T:
    """The client's `wait` has one limit for the queue and for an outage. Here only an outage has any."""
    pauses = pauses_until(math.inf)
    while is_pending(state):
        await asyncio.sleep(next(pauses))
        state = await _patiently(poll)
    return state


async def _patiently(call: Callable[[], Awaitable[T]]) -> T:
    """Makes the call again until an outage has lasted too long. The client's errors become the command's."""
    retrying = AsyncRetrying(
        retry=retry_if_exception(_may_pass), stop=_is_too_long, wait=_as_asked, reraise=True
    )
    try:
        async for attempt in retrying:
            with attempt:
                result = await call()
    except (StatusError, Unreachable, UnexpectedAnswer) as error:
        raise command_error(error) from error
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
