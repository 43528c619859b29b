"""Where `assay extract` gets its work done: in this process, or on a server."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import sha256
from http import HTTPStatus
from typing import Any, Protocol

import httpx
from tenacity import RetryCallState, retry, retry_if_exception_type, wait_fixed

from assay import jsonvalues
from assay.cli.batch import Upload
from assay.cli.proxies import transport_for
from assay.cli.terminal import say
from assay.contracts.contract import Contract
from assay.contracts.names import INLINE
from assay.contracts.schema import Schema
from assay.contracts.shapes import Shape
from assay.engines.base import EngineStarting, EngineUnavailable
from assay.engines.choose import wait_until_ready
from assay.errors import AssayError
from assay.jsonvalues import Json, JsonObject
from assay.settings import Settings
from assay.workflow.queue.intake import Submission
from assay.workflow.service import Service, open_service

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
async def in_process(settings: Settings, tenant: str, contract: Contract) -> AsyncIterator[Extractor]:
    async with open_service(settings) as service, service.working(own_only=True):
        try:
            await service.engine.ready()
        except EngineStarting as starting:
            say(str(starting))
            await wait_until_ready(service.engine)
        yield _InProcess(service, tenant, contract)


class _InProcess:
    def __init__(self, service: Service, tenant: str, contract: Contract) -> None:
        self.window = 4 * (service.settings.concurrency or service.engine.concurrency)
        self._service = service
        self._tenant = tenant
        self._contract = contract

    async def extract(self, upload: Upload) -> JsonObject:
        submission = Submission(
            contract=self._contract,
            content=upload.content,
            inputs=upload.inputs,
            metadata=upload.metadata,
            idempotency_key=_key(upload, self._contract.digest),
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
    key = os.environ.get("ASSAY_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise AssayError("ASSAY_API_KEY is not a key. Set it to what `assay keys create` printed.")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        async with httpx.AsyncClient(
            base_url=url, headers=headers, timeout=PATIENCE_SECONDS, transport=transport_for(url)
        ) as http:
            await http.get("/healthz")
            yield _OnServer(http, contract)
    except (httpx.TransportError, httpx.InvalidURL) as error:
        raise AssayError(
            f"{url} doesn't answer ({error}). Give --server the URL of a running Assay."
        ) from error


class _Busy(AssayError):
    def __init__(self, message: str, seconds: float = 1) -> None:
        super().__init__(message)
        self.seconds = seconds


def _as_asked(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    return error.seconds if isinstance(error, _Busy) else 0


class _OnServer:
    window = 64

    def __init__(self, http: httpx.AsyncClient, contract: Json) -> None:
        self._http = http
        self._contract = contract if isinstance(contract, str) else jsonvalues.dumps(contract)
        self._inline = contract if isinstance(contract, dict) else {"type": "object"}
        self._shapes: dict[str, Shape] = {}

    async def extract(self, upload: Upload) -> JsonObject:
        extraction = await self._request(
            "POST",
            "/v1/extractions",
            headers={"Prefer": "respond-async", "Idempotency-Key": _key(upload, self._contract)},
            data={
                "contract": self._contract,
                "inputs": jsonvalues.dumps(upload.inputs),
                "metadata": jsonvalues.dumps(upload.metadata),
            },
            files={"file": ("document", upload.content)},
        )
        pause, longest = _POLL_SECONDS
        while extraction["status"] in ("queued", "running"):
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, longest)
            extraction = await self._request("GET", f"/v1/extractions/{extraction['id']}")
        return extraction

    async def shape(self, extraction: JsonObject) -> Shape:
        if (reference := extraction["contract"]) not in self._shapes:
            name, version = reference.split("@")
            written: JsonObject = self._inline  # No route shows an inline contract.
            if name != INLINE:
                written = (await self._request("GET", f"/v1/contracts/{name}/versions/{version}"))["contract"]
            # The schema alone, since a contract's Python rules may be installed only on the server.
            self._shapes[reference] = Schema(written.get("schema", written), "").shape
        return self._shapes[reference]

    @retry(
        retry=retry_if_exception_type(_Busy),
        stop=_is_too_long,
        wait=_as_asked,
        reraise=True,
    )
    async def _request(self, method: str, path: str, **options: Any) -> JsonObject:
        try:
            response = await self._http.request(method, path, **options)
        except httpx.TransportError as error:
            raise _Busy(f"The server doesn't answer: {error}") from error
        body = _body(response)
        if response.is_success and "contract" in body:
            return body
        message = f"The server answered {response.status_code}. {body.get('detail', 'Is it Assay?')}"
        if response.status_code == HTTPStatus.UNAUTHORIZED:
            message += " Set ASSAY_API_KEY."
        if response.status_code == HTTPStatus.TOO_MANY_REQUESTS or response.is_server_error:
            wait = response.headers.get("Retry-After", "")
            raise _Busy(message, min(int(wait), PATIENCE_SECONDS) if wait.isdecimal() else 1)
        raise AssayError(message)


def _body(response: httpx.Response) -> JsonObject:
    try:
        body = jsonvalues.loads(response.content)
    except jsonvalues.MalformedJson:
        return {}
    return body if isinstance(body, dict) else {}


def _key(upload: Upload, contract: str) -> str:
    """A contract that was edited between two runs makes new extractions."""
    return sha256(f"{upload.fingerprint} {contract}".encode()).hexdigest()
