"""HTTP to one model's server, with every failure to get an answer turned into one of our errors."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import httpx

from assay.engines.base import EngineMisconfigured, EngineUnavailable
from assay.engines.chat.errors import error_for
from assay.jsonvalues import JsonObject, dumps

_CONNECT_SECONDS = 5
# vLLM closes a connection after 5 idle seconds, and a request sent just then would be lost.
_LIMITS = httpx.Limits(keepalive_expiry=3)


class Connections:
    """Lends each request a client of its own.

    httpx's pool walks all its connections for every request, which costs 20 ms of CPU with 256 in flight.
    """

    def __init__(self, address: str | Path, api_key: str | None = None, *, keeps_alive: bool = True) -> None:
        """`address` is a URL, or the path of a Unix socket."""
        self._socket = str(address) if isinstance(address, Path) else None
        self._url = httpx.URL("http://vllm") if isinstance(address, Path) else _root(address)
        self.name = self._socket or str(self._url.copy_with(userinfo=b"", query=None))
        self._headers = {"Content-Type": "application/json"}
        if not keeps_alive:
            self._headers["Connection"] = "close"
        if api_key:
            self._headers["Authorization"] = f"Bearer {_checked(api_key)}"
        self._tls = httpx.create_ssl_context()
        self._clients: list[httpx.AsyncClient] = []
        self._idle: list[httpx.AsyncClient] = []

    async def fetch(self, path: str, body: JsonObject | None = None, *, patience: float | None) -> bytes:
        """The body of a 200. It is a GET unless there is something to send."""
        async with self.stream(path, body, patience=patience) as response:
            return await response.aread()

    @asynccontextmanager
    async def stream(
        self, path: str, body: JsonObject | None, *, patience: float | None
    ) -> AsyncIterator[httpx.Response]:
        """A 200 as it arrives. Leaving early drops the connection, which stops the decoding."""
        method, content = ("GET", None) if body is None else ("POST", dumps(body))
        timeout = httpx.Timeout(patience, connect=_CONNECT_SECONDS)
        client = self._idle.pop() if self._idle else self._new_client()
        try:
            async with client.stream(method, path, content=content, timeout=timeout) as response:
                if response.status_code != httpx.codes.OK:
                    raise error_for(response.status_code, await response.aread())
                yield response
        except httpx.RequestError as error:
            raise EngineUnavailable(
                f"No answer from the engine at {self.name} ({type(error).__name__}). Check that it runs."
            ) from error
        finally:
            self._idle.append(client)

    async def aclose(self) -> None:
        for client in self._clients:
            await client.aclose()

    def _new_client(self) -> httpx.AsyncClient:
        # Given a transport, httpx ignores HTTP_PROXY, so documents go to the engine and nowhere else.
        transport = httpx.AsyncHTTPTransport(uds=self._socket, verify=self._tls, limits=_LIMITS)
        self._clients.append(
            httpx.AsyncClient(base_url=self._url, headers=self._headers, transport=transport)
        )
        return self._clients[-1]


def _root(address: str) -> httpx.URL:
    problem = EngineMisconfigured("ASSAY_ENGINE_URL must be a URL such as http://localhost:8000.")
    try:
        url = httpx.URL(address.strip())
    except httpx.InvalidURL as error:
        raise problem from error
    if url.scheme not in ("http", "https") or not url.host or url.query or not 0 <= (url.port or 0) < 2**16:
        raise problem
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/v1"))


def _checked(api_key: str) -> str:
    key = api_key.strip()
    if not (key.isascii() and key.isprintable()):
        raise EngineMisconfigured("ASSAY_ENGINE_API_KEY must be printable ASCII: it is sent in a header.")
    return key
