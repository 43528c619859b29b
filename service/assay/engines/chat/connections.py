"""HTTP to one model's server, with every failure to get an answer turned into one of our errors."""

from base64 import b64encode
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cached_property
from http import HTTPStatus
from io import BytesIO
from pathlib import Path

import aiohttp
import httpx
from yarl import URL

from assay.engines.base import EngineMisconfigured, EngineUnavailable
from assay.engines.chat.errors import error_for
from assay.jsonvalues import JsonObject, dumps

_CONNECT_SECONDS = 5
_SENT_AT_ONCE = 2**20
_IDLE_SECONDS = 3
"""vLLM closes a connection after 5 idle seconds, and a request sent just then would be lost."""


class Connections:
    """It uses aiohttp. httpx takes more CPU for a request, and more again with each that is in flight.

    Proxy variables, redirects and cookies are ignored, so documents go to the engine and nowhere else.
    """

    def __init__(self, address: str | Path, api_key: str | None = None, *, keeps_alive: bool = True) -> None:
        """`address` is a URL, or the path of a Unix socket."""
        self._socket = str(address) if isinstance(address, Path) else None
        url = URL("http://vllm") if isinstance(address, Path) else _root(address)
        self._url = str(url.with_user(None)).rstrip("/")
        self.name = self._socket or self._url
        self._headers = {"Content-Type": "application/json"}
        if not keeps_alive:
            self._headers["Connection"] = "close"
        if api_key:
            self._headers["Authorization"] = f"Bearer {_checked(api_key)}"
        if url.user or url.password:  # A gateway's login.
            login = f"{url.user or ''}:{url.password or ''}"
            self._headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
        self._has_connected = False

    async def fetch(self, path: str, body: JsonObject | None = None, *, patience: float | None) -> bytes:
        """The body of a 200. It is a GET unless there is something to send."""
        with self._outages():
            async with await self._send(path, body, patience) as response:
                return await response.read()

    @asynccontextmanager
    async def stream(self, path: str, body: JsonObject) -> AsyncIterator[AsyncIterator[bytes]]:
        """The body of a 200 as it arrives. Leaving early drops the connection, which stops the decoding."""
        with self._outages():
            async with await self._send(path, body, None) as response:
                yield response.content.iter_any()

    async def aclose(self) -> None:
        if self._has_connected:
            await self._session.close()

    async def _send(
        self, path: str, body: JsonObject | None, patience: float | None
    ) -> aiohttp.ClientResponse:
        response = await self._session.request(
            "GET" if body is None else "POST",
            self._url + path,
            data=None if body is None else _payload(body),
            timeout=aiohttp.ClientTimeout(total=patience, connect=_CONNECT_SECONDS),
            allow_redirects=False,
        )
        if response.status != HTTPStatus.OK:
            async with response:
                raise error_for(response.status, await response.read())
        return response

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """It belongs to the event loop that first uses it."""
        self._has_connected = True
        connector: aiohttp.BaseConnector
        if self._socket:
            connector = aiohttp.UnixConnector(self._socket, limit=0, keepalive_timeout=_IDLE_SECONDS)
        else:
            # httpx's context trusts what webhooks do: certifi's authorities, or SSL_CERT_FILE.
            tls = httpx.create_ssl_context() if self._url.startswith("https:") else True
            connector = aiohttp.TCPConnector(ssl=tls, limit=0, keepalive_timeout=_IDLE_SECONDS)
        return aiohttp.ClientSession(
            connector=connector, headers=self._headers, cookie_jar=aiohttp.DummyCookieJar()
        )

    @contextmanager
    def _outages(self) -> Iterator[None]:
        try:
            yield
        except (aiohttp.ClientError, TimeoutError) as error:
            raise EngineUnavailable(
                f"No answer from the engine at {self.name} ({type(error).__name__}). Check that it runs."
            ) from error


def _payload(body: JsonObject) -> bytes | BytesIO:
    """A large one, such as pages as pictures, is sent in pieces, so that other tasks go on meanwhile."""
    encoded = dumps(body).encode()
    return BytesIO(encoded) if len(encoded) > _SENT_AT_ONCE else encoded


def _root(address: str) -> URL:
    problem = EngineMisconfigured("ASSAY_ENGINE_URL must be a URL such as http://localhost:8000.")
    try:
        url = URL(address.strip())
    except ValueError as error:
        raise problem from error
    if url.scheme not in ("http", "https") or not url.host or url.query_string:
        raise problem
    return url.with_path(url.raw_path.rstrip("/").removesuffix("/v1"), encoded=True)


def _checked(api_key: str) -> str:
    key = api_key.strip()
    if not (key.isascii() and key.isprintable()):
        raise EngineMisconfigured("ASSAY_ENGINE_API_KEY must be printable ASCII: it is sent in a header.")
    return key
