"""The site on a real port, and Chromium to visit it."""

import asyncio
import re
import socket
from contextlib import asynccontextmanager
from html import unescape
from itertools import cycle

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from assay.api.server import Server
from assay.jsonvalues import dumps
from assay.settings import Settings
from assay.web.app import create_site
from assay.workflow.contracts.policies import Policy
from assay.workflow.queue.intake import Submission
from support import shops
from support.nginx import balancer
from support.programs import program
from support.readers import shown
from support.scripted import ScriptedEngine
from support.service import BILL, TEXT, TOO_LARGE, changed, working

expect.set_options(timeout=30_000)


class Site:
    def __init__(self, service, url, *others):
        self.service = service
        self.services = [service, *others]
        self.url = url

    async def add(self, reply=TOO_LARGE, text=TEXT, contract="bill", **more):
        """The id of a new extraction, to which the model gave this reply."""
        self.service.engine.script = [reply]
        submitted = await self.service.submit("default", Submission(contract=contract, content=text, **more))
        return (await self.service.wait("default", submitted)).id

    async def bound(self, labels):
        """Give the contract `shop` an error bound, and this many labels that the model reads rightly."""
        service = self.service
        await service.contracts.add("default", "shop", 1, {"schema": shops.SCHEMA, "max_repairs": 0})
        await service.contracts.change_policy("default", "shop", Policy(max_error=0.4, audit_rate=1))
        bills = dict(map(shops.bill, cycle(shops.LAYOUTS), range(labels)))
        lines = "\n".join(dumps({"id": text, "text": text, "expected": bills[text]}) for text in bills)
        service.engine.script = [lambda request: bills[shown(request).strip()]]
        async with self.visitor() as client:
            (await client.post("/v1/contracts/shop/labels", content=lines)).raise_for_status()
        await service.calibration.run("default", "shop", service.engine)

    async def get(self, id_):
        return await self.service.records.get("default", id_)

    async def key(self, name="Asha", role="review", tenant="default"):
        return await self.service.access.create_key(tenant, role, name)

    @asynccontextmanager
    async def visitor(self, key=None):
        """A client that keeps cookies and runs no script. `send_form` posts as the site's forms do."""
        async with httpx.AsyncClient(base_url=self.url, trust_env=False, follow_redirects=True) as client:
            client.csrf = hidden((await client.get("/try")).text)["csrf"]
            client.send_form = lambda path, /, **form: client.post(path, data={"csrf": client.csrf, **form})
            if key:
                await client.send_form("/sign-in", key=key)
            yield client


def hidden(page):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: unescape(value) for name, value in found}


@pytest.fixture
def root_path():
    """A module overrides this to have the site served under a sub-path."""
    return ""


@asynccontextmanager
async def listening(settings, engine):
    async with working(settings, engine) as service:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            server = Server(service, create_site)
            serving = asyncio.create_task(server.serve([listener]))
            yield Site(service, f"http://127.0.0.1:{listener.getsockname()[1]}")
            server.should_exit = True
            await serving


@pytest.fixture
async def site(on_sqlite, root_path):
    async with listening(changed(on_sqlite, root_path=root_path), ScriptedEngine(TOO_LARGE)) as site:
        await site.service.contracts.add("default", "bill", 1, BILL)
        yield site


@pytest.fixture
async def replicas(postgres_url, root_path, tmp_path):
    """Two servers on one PostgreSQL, which take the requests to one address in turn. They share an engine.

    To have `site` and `new_page` be this, a module defines a fixture `site` that returns it.
    """
    settings, engine = Settings(database_url=postgres_url, root_path=root_path), ScriptedEngine(TOO_LARGE)
    async with (
        listening(settings, engine) as one,
        listening(settings, engine) as other,
        balancer(tmp_path, [one.url, other.url]) as url,
    ):
        await one.service.contracts.add("default", "bill", 1, BILL)
        yield Site(one.service, url, other.service)


@pytest.fixture
async def new_page(site):
    """Opens a page with cookies of its own. A script error, a blocked resource or another host is a fault.

    So is a dialog, outside `browsing.warned_of_leaving`. `beside=page` opens another tab in that page's
    browser. `restarting=page` ends that browser, and starts it with its lasting cookies and local storage.
    """
    faults = []

    async def open_page(*, beside=None, restarting=None, **options):
        if restarting:
            state = await restarting.context.storage_state()
            await restarting.context.close()
            lasting = [cookie for cookie in state["cookies"] if cookie["expires"] > 0]
            options["storage_state"] = state | {"cookies": lasting}
        context = beside.context if beside else await browser.new_context(base_url=site.url, **options)
        page = await context.new_page()
        page.on_dialog = refuse
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: page.on_dialog(dialog))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(site.url) or faults.append(sent.url))
        return page

    async def refuse(dialog):
        faults.append(f"A dialog: {dialog.type} {dialog.message}")
        await dialog.accept()

    chromium = program("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        yield open_page
        await browser.close()
    assert faults == []
