"""The two clients. They hold nothing but the I/O that `Operations` asks for."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import closing, suppress
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, cast

import httpx

from assay_client.exchange import Request, Result, Steps
from assay_client.operations import Operations
from assay_client.proxies import is_this_machine

P = ParamSpec("P")

# A thousand tasks may share one client: each waits for a connection for as long as that takes.
_TIMEOUT = httpx.Timeout(120, connect=10, pool=None)


def _blocking(
    operation: Callable[Concatenate[Operations, P], Steps[Result]],
) -> Callable[Concatenate["Assay", P], Result]:
    @wraps(operation)
    def run(self: "Assay", /, *args: P.args, **kwargs: P.kwargs) -> Result:
        with closing(operation(self._operations, *args, **kwargs)) as steps:
            answer = None
            while True:
                try:
                    step = steps.send(answer)
                except StopIteration as end:
                    return cast(Result, end.value)
                answer = self._take(step)

    return run


def _awaitable(
    operation: Callable[Concatenate[Operations, P], Steps[Result]],
) -> Callable[Concatenate["AsyncAssay", P], Coroutine[Any, Any, Result]]:
    @wraps(operation)
    async def run(self: "AsyncAssay", /, *args: P.args, **kwargs: P.kwargs) -> Result:
        with closing(operation(self._operations, *args, **kwargs)) as steps:
            answer = None
            while True:
                try:
                    step = steps.send(answer)
                except StopIteration as end:
                    return cast(Result, end.value)
                answer = await self._take(step)

    return run


class Assay:
    """A client that threads may share. `url` and `key` default to `ASSAY_URL` and `ASSAY_API_KEY`.

    Pass `http` for your own certificates, proxy or timeouts. It is used as it is, and stays yours to close.
    Without it, the environment's proxy is used for every host but this machine.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        key: str | None = None,
        retries: int = 5,
        http: httpx.Client | None = None,
    ) -> None:
        self._operations = Operations(url, key, retries)
        self._owns_http = http is None
        if http is None:
            # Given a transport, httpx takes no proxy from the environment, and still heeds SSL_CERT_FILE.
            direct = httpx.HTTPTransport() if is_this_machine(self._operations.url) else None
            http = httpx.Client(timeout=_TIMEOUT, transport=direct)
        self._http = http

    extract = _blocking(Operations.extract)
    submit = _blocking(Operations.submit)
    split = _blocking(Operations.split)
    submit_bundle = _blocking(Operations.submit_bundle)
    bundle = _blocking(Operations.bundle)
    verify = _blocking(Operations.verify)
    wait = _blocking(Operations.wait)
    get = _blocking(Operations.get)
    extractions = _blocking(Operations.extractions)
    export = _blocking(Operations.export)
    document = _blocking(Operations.document)
    file = _blocking(Operations.file)
    erase = _blocking(Operations.erase)
    store = _blocking(Operations.store)
    contract = _blocking(Operations.contract)
    review_queue = _blocking(Operations.review_queue)
    accept = _blocking(Operations.accept)
    reject = _blocking(Operations.reject)
    import_labels = _blocking(Operations.import_labels)
    bound = _blocking(Operations.bound)

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take(self, step: Request | float | Path) -> object:
        if isinstance(step, Path):
            return step.read_bytes()
        if not isinstance(step, Request):
            time.sleep(step)
            return None
        try:
            if step.receive is None:
                return self._http.request(step.method, step.url, **step.options)
            with self._http.stream(step.method, step.url, **step.options) as response:
                if not response.is_success:
                    response.read()
                    return response
                with suppress(httpx.RequestError):
                    for piece in response.iter_bytes():
                        step.receive(piece)
                return response
        except httpx.RequestError as error:
            return error


class AsyncAssay:
    """`Assay` for asyncio, with the same arguments and methods."""

    def __init__(
        self,
        url: str | None = None,
        *,
        key: str | None = None,
        retries: int = 5,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        self._operations = Operations(url, key, retries)
        self._owns_http = http is None
        if http is None:
            direct = httpx.AsyncHTTPTransport() if is_this_machine(self._operations.url) else None
            http = httpx.AsyncClient(timeout=_TIMEOUT, transport=direct)
        self._http = http

    extract = _awaitable(Operations.extract)
    submit = _awaitable(Operations.submit)
    split = _awaitable(Operations.split)
    submit_bundle = _awaitable(Operations.submit_bundle)
    bundle = _awaitable(Operations.bundle)
    verify = _awaitable(Operations.verify)
    wait = _awaitable(Operations.wait)
    get = _awaitable(Operations.get)
    extractions = _awaitable(Operations.extractions)
    export = _awaitable(Operations.export)
    document = _awaitable(Operations.document)
    file = _awaitable(Operations.file)
    erase = _awaitable(Operations.erase)
    store = _awaitable(Operations.store)
    contract = _awaitable(Operations.contract)
    review_queue = _awaitable(Operations.review_queue)
    accept = _awaitable(Operations.accept)
    reject = _awaitable(Operations.reject)
    import_labels = _awaitable(Operations.import_labels)
    bound = _awaitable(Operations.bound)

    async def aclose(self) -> None:
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _take(self, step: Request | float | Path) -> object:
        if isinstance(step, Path):
            return await asyncio.to_thread(step.read_bytes)
        if not isinstance(step, Request):
            await asyncio.sleep(step)
            return None
        try:
            if step.receive is None:
                return await self._http.request(step.method, step.url, **step.options)
            async with self._http.stream(step.method, step.url, **step.options) as response:
                if not response.is_success:
                    await response.aread()
                    return response
                with suppress(httpx.RequestError):
                    async for piece in response.aiter_bytes():
                        await asyncio.to_thread(step.receive, piece)
                return response
        except httpx.RequestError as error:
            return error
