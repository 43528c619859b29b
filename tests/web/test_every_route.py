"""To a narrow key, every route and page answers the same whether or not there is work out of its reach.

The routes are read from the application, so a new one is walked too.
"""

import re
from contextlib import asynccontextmanager
from types import SimpleNamespace

import httpx
import pytest

from assay.contracts.contract import build_contract
from assay.web.app import create_site
from assay.workflow.access.keys import operator
from assay.workflow.bundles.intake import BundleSubmission
from assay.workflow.queue.intake import Submission
from assay.workflow.releases.promotions import NewPromotion
from support.chat import ASKED
from support.files import at, pdf
from support.routes import routes_of
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, everything_stored, working

OPEN = {"/healthz", "/readyz", "/openapi.json", "/sign-in", "/sign-out"}
ROUTES = [
    (method, route.path)
    for route in routes_of(create_site(None))
    for method in getattr(route, "methods", None) or ()
    if route.path not in OPEN
]
INLINE = BILL | {"prompt": "Someone else's prompt."}
NO_ID = "0" * 32
JSON_BODIES = {
    "/v1/bundles/{id}/review": {"documents": [{"pages": [1, 1], "contract": "bill"}]},
    "/v1/extractions/{id}/review": {"decision": "reject"},
    "/v1/extractions/{id}/report": {"note": "Wrong."},
    "/v1/contracts/{name}/versions/{n}": BILL,
    "/v1/contracts/{name}/labels": {"id": "1", "text": "Ada 5", "expected": {"vendor": "Ada", "total": 5}},
    "/v1/contracts/{name}/promotions": {"roll_back": True},
}
NAMES_A_CONTRACT = ("/v1/extractions", "/v1/verifications", "/try")


@pytest.fixture
async def service(on_each_database):
    async with working(on_each_database, ScriptedEngine(TOO_LARGE)) as service:
        await service.contracts.add("acme", "mine", 1, BILL["schema"])
        yield service


@asynccontextmanager
async def holding(service, roles, **limits):
    """A client with a new key, which it both sends and has signed in with."""
    key = await service.access.create_key("acme", roles, **limits)
    transport = httpx.ASGITransport(create_site(service))
    headers = {"Authorization": f"Bearer {key}"}
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost", headers=headers) as client:
        client.csrf = re.search(r'name="csrf" value="(\w+)"', (await client.get("/sign-in")).text)[1]
        await client.post("/sign-in", data={"csrf": client.csrf, "key": key})
        yield client


async def store_contract(service):
    await service.contracts.add("acme", "bill", 1, BILL)
    await service.contracts.add("acme", "bill", 2, BILL | {"prompt": "Read it."})


async def do_work(service):
    """As another key: one extraction that needs a review, one that is accepted, and an inline one."""
    other = await service.access.holder_of(await service.access.create_key("acme", "submit"))

    async def extract(contract, content, reply):
        service.engine.script = [reply]
        submission = Submission(contract=contract, content=content, caller=other)
        return (await service.wait("acme", await service.submit("acme", submission))).id

    file = pdf(at(40, 40, "Bill from Zanzibar Traders") + at(40, 80, "Total 9,999.00"))
    waiting = await extract("bill", file, TOO_LARGE)
    await extract("bill", TEXT, RIGHT)
    await extract(INLINE, TEXT, TOO_LARGE)
    return waiting


async def send_bundle(service):
    other = await service.access.holder_of(await service.access.create_key("acme", "submit"))
    submission = BundleSubmission(contracts=["bill"], content=TEXT, caller=other)
    return (await service.bundles.wait("acme", await service.bundles.submit("acme", submission))).id


async def promote(service):
    asked = NewPromotion(version=2, force=True, reason="It is better.")
    return (await service.promotions.ask(operator("acme"), "bill", asked)).id


def requests_to(method, path, csrf, id_, contracts):
    """The ways to call a route: with each filter, or with each of `contracts` in its body."""
    if method == "GET":
        queries = [{}, {"new": 1}]
        if "{" not in path:
            queries += [{"status": "needs_review"}, {"reason": "rule_failed"}, {"q": "Zanzibar"}, {"q": id_}]
            queries += [{"contract": each} for each in ("bill", "bill@1", "inline", *contracts)]
            queries.append({"contract": "bill", "as_version": 1})
        return [{"params": query} for query in queries]
    form = {"csrf": csrf, "note": "Wrong.", "action": "reject", "field": "/total", "start": 0, "end": 4}
    form |= {"basis": "b", "page": "p", "revision": 1, "loaded": 0}
    if path == "/try":
        return [{"data": form | {"contract": each}, "files": {"file": TEXT.encode()}} for each in contracts]
    if path == "/v1/chat/completions":
        return [{"json": ASKED | {"model": each}} for each in contracts]
    if path == "/v1/bundles":
        return [{"json": {"contracts": [each], "text": TEXT}} for each in contracts]
    if path in NAMES_A_CONTRACT:
        reply = {"reply": "{}"} if path == "/v1/verifications" else {}
        return [{"json": {"contract": each, "text": TEXT, **reply}} for each in contracts]
    return [{"json": JSON_BODIES.get(path, {})} if path.startswith("/v1/") else {"data": form}]


async def walk(client, contracts, extraction=NO_ID, promotion=NO_ID, bundle=NO_ID):
    """Each route's answers, without the id that was asked for. Erasing is last."""
    answers = {}
    for method, path in sorted(ROUTES, key=lambda route: (route[0] == "DELETE", route[0] != "GET")):
        id_ = promotion if "/promotions/" in path else bundle if "/bundles/" in path else extraction
        url = path.format(id=id_, name="bill", n=1)
        answers[method, path] = []
        for options in requests_to(method, path, client.csrf, id_, contracts):
            response = await client.request(method, url, **options)
            shown = f"{response.headers.get('location')} {response.text}".replace(id_, NO_ID)
            shown = re.sub(r'name="once" value="\w+"', "", shown)  # Random on each page.
            answers[method, path].append(SimpleNamespace(status=response.status_code, shown=shown))
    return answers


def by_digest(written):
    return f"inline@{build_contract(written).digest}"


async def test_a_submit_key_finds_no_trace_of_another_keys_work(service):
    await store_contract(service)
    contracts = [by_digest(INLINE)]
    async with holding(service, "submit") as client:
        without = await walk(client, contracts)
        extraction, bundle = await do_work(service), await send_bundle(service)
        before = await everything_stored(service)
        assert await walk(client, contracts, extraction, bundle=bundle) == without
    assert await everything_stored(service) == before


async def test_a_key_limited_to_a_contract_finds_no_trace_of_another(service):
    contracts = ["bill", by_digest(INLINE), by_digest(BILL)]
    async with holding(service, "admin", contracts=["mine"]) as client:
        without = await walk(client, contracts)
        await store_contract(service)
        ids = await do_work(service), await promote(service), await send_bundle(service)
        before = await everything_stored(service)
        assert await walk(client, contracts, *ids) == without
    assert await everything_stored(service) == before


async def test_the_walk_gets_through_to_every_route_with_a_key_that_reaches_all(service):
    """Otherwise the tests above could pass because their requests were malformed."""
    await store_contract(service)
    ids = await do_work(service), await promote(service), await send_bundle(service)
    async with holding(service, "admin") as client:
        answers = await walk(client, [by_digest(INLINE)], *ids)
    statuses = {route: {each.status for each in answered} for route, answered in answers.items()}
    assert {route: seen for route, seen in statuses.items() if not seen & {200, 204, 303, 409}} == {}
