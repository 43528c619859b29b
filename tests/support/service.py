"""A small contract, and the service running in the test's own process."""

import asyncio
import re
from contextlib import asynccontextmanager
from decimal import Decimal

import httpx

from assay.api.app import create_app
from assay.settings import Settings
from assay.store.tables import schema
from assay.workflow.queue.intake import Submission
from assay.workflow.service import open_service

BILL = {
    "schema": {
        "type": "object",
        "properties": {"vendor": {"type": "string"}, "total": {"type": "number"}},
        "required": ["vendor", "total"],
        "additionalProperties": False,
    },
    "max_repairs": 0,
    "rules": [{"name": "small", "check": "data.total < 9000", "paths": ["/total"]}],
}
TEXT = "Bill from Zanzibar Traders\nTotal 7,400.10\nAmount due 9,999.00"
RIGHT = {"vendor": "Zanzibar Traders", "total": Decimal("7400.10")}
TOO_LARGE = {"vendor": "Zanzibar Traders", "total": Decimal("9999.00")}
POSTED = {"contract": BILL, "text": TEXT}
LATER = {"Prefer": "respond-async"}


def bill(label="", **changes):
    """A submission that `label_of` can tell from others."""
    return Submission(**{"contract": BILL, "content": f"{TEXT}\nlabel-{label}"} | changes)


def label_of(request):
    return re.search(r"label-(\w*)", request.messages[-1].content)[1]


def changed(settings, **changes):
    return Settings(**settings.model_dump() | changes)


class Gate:
    """A step for a scripted engine that holds each call until the gate opens."""

    def __init__(self, reply=RIGHT):
        self.opened = asyncio.Event()
        self.held = 0
        self._reply = reply

    async def __call__(self, request):
        self.held += 1
        try:
            await self.opened.wait()
        finally:
            self.held -= 1
        return self._reply


@asynccontextmanager
async def working(settings, engine, *, own_only=False, **changes):
    async with (
        open_service(changed(settings, **changes), engine) as service,
        service.working(own_only=own_only),
    ):
        yield service


@asynccontextmanager
async def serving(settings, engine, **changes):
    """An HTTP client on this machine, with the service behind it as `.service`."""
    async with working(settings, engine, **changes) as service:
        transport = httpx.ASGITransport(create_app(service), raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            client.service = service
            yield client


async def bearer(client, tenant, *roles, **limits):
    return {"Authorization": f"Bearer {await client.service.access.create_key(tenant, roles, **limits)}"}


async def everything_stored(service):
    """Every row of every table, as text."""

    def dump(connection):
        return repr([connection.execute(table.select()).all() for table in schema.tables.values()])

    return await service.database.read(dump)


def assert_problem(response, status, *words):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    for word in words:
        assert word in response.json()["detail"]
