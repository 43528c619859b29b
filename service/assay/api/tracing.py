"""Each request's id, its line in the log, and its count."""

import logging
import re
import secrets
import time
from dataclasses import dataclass
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assay.api.root_path import below
from assay.telemetry.logs import bind, fields
from assay.telemetry.metrics import Metrics

_SANE_ID = re.compile(r"[A-Za-z0-9._:=+/-]{1,128}")
_POLLED = ("/healthz", "/readyz", "/metrics")
_LONGEST_PATH = 200

log = logging.getLogger("assay.access")


@dataclass(frozen=True)
class Traced:
    """It goes round the whole application, since a 500 is sent from outside the application's middleware."""

    app: ASGIApp
    metrics: Metrics
    root_path: str = ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        given, started = Headers(scope=scope).get("x-request-id", ""), time.monotonic()
        request_id = given if _SANE_ID.fullmatch(given) else secrets.token_hex(16)
        # It is never unbound: the server logs an error after we have returned, in the request's own task.
        bind(request_id=request_id)

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
                self._note(scope, message["status"], time.monotonic() - started)
            await send(message)

        return await self.app(scope, receive, send_with_id)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        if status == 200 and below(self.root_path, scope["path"]) in _POLLED:
            return
        self.metrics.responses.labels(status).inc()
        # The query string is left out, because it can hold a caller's inputs.
        method, path = scope["method"], quote(scope["path"], safe="/@")[:_LONGEST_PATH]
        client = scope["client"][0] if scope.get("client") else None
        told = fields(
            event="request", method=method, path=path, status=status, seconds=round(seconds, 4), client=client
        )
        log.info("%s %s HTTP/%s %d", method, path, scope["http_version"], status, extra=told)
