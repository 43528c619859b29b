import httpx
import pytest

from assay.api.app import create_app
from assay.engines.base import EngineUnavailable
from support.chat import ASKED, assert_openai_error
from support.scripted import ScriptedEngine
from support.service import BILL, POSTED, RIGHT, TOO_LARGE, assert_problem, bearer, everything_stored, serving

ADMIN = {"admin"}
SUBMIT = {"submit"} | ADMIN
REVIEW = {"review"} | ADMIN
READ = {"read"} | REVIEW
EVERYONE = SUBMIT | READ
OPEN = {"GET /healthz", "GET /readyz"}
# Who may call each route, and a body that works. Erasing is last, since the others need the extraction.
ROUTES = {
    "POST /v1/extractions": (SUBMIT, POSTED | {"contract": "bill"}),
    "POST /v1/verifications": (SUBMIT, POSTED | {"contract": "bill", "reply": "{}"}),
    "POST /v1/chat/completions": (SUBMIT, ASKED | {"model": "bill"}),
    "GET /v1/models": (EVERYONE, None),
    "GET /v1/extractions": (EVERYONE, None),
    "GET /v1/extractions/{id}": (EVERYONE, None),
    "GET /v1/extractions/{id}/document": (EVERYONE, None),
    "GET /v1/extractions/{id}/file": (EVERYONE, None),
    "GET /v1/extractions/{id}/pages/{n}": (EVERYONE, None),
    "GET /v1/extractions/{id}/attempts": (EVERYONE, None),
    "POST /v1/bundles": (SUBMIT, {"contracts": ["bill"], "text": POSTED["text"]}),
    "GET /v1/bundles/{id}": (EVERYONE, None),
    "POST /v1/bundles/{id}/review": (REVIEW, {"documents": [{"pages": [1, 1], "contract": "bill"}]}),
    "DELETE /v1/bundles/{id}": (ADMIN, None),
    "GET /v1/export": (EVERYONE, None),
    "GET /v1/reviews": (REVIEW, None),
    "POST /v1/reviews/claim": (REVIEW, None),
    "POST /v1/extractions/{id}/claim": (REVIEW, None),
    "POST /v1/extractions/{id}/skip": (REVIEW, None),
    "POST /v1/extractions/{id}/review": (REVIEW, {"decision": "accept", "note": "Agreed."}),
    "POST /v1/extractions/{id}/report": (SUBMIT | REVIEW, {"note": "Wrong."}),
    "GET /v1/contracts/{name}/labels": (REVIEW, None),
    "POST /v1/contracts/{name}/labels": (
        ADMIN,
        {"id": "1", "text": "Ada 5", "expected": {"vendor": "Ada", "total": 5}},
    ),
    "GET /v1/contracts/{name}/bound": (READ, None),
    "GET /v1/extractions/{id}/reviews": (REVIEW, None),
    "POST /v1/extractions/{id}/reruns": (SUBMIT, {}),
    "GET /v1/contracts/{name}/diff": (EVERYONE, None),
    "GET /v1/contracts/{name}/comparison": (READ, None),
    "GET /v1/contracts": (EVERYONE, None),
    "GET /v1/contracts/{name}/versions/{n}": (EVERYONE, None),
    "GET /v1/contracts/{name}/policy": (EVERYONE, None),
    "PUT /v1/contracts/{name}/policy": (ADMIN, {"retention_days": 5}),
    "PATCH /v1/contracts/{name}/policy": (ADMIN, {"retention_days": 6}),
    "POST /v1/contracts/{name}/promotions": (ADMIN, {"roll_back": True}),
    "GET /v1/contracts/{name}/promotions": (READ, None),
    "GET /v1/contracts/{name}/promotions/{id}": (READ, None),
    "POST /v1/contracts/{name}/promotions/{id}/cancel": (ADMIN, None),
    "GET /metrics": (ADMIN, None),
    "PUT /v1/contracts/{name}/versions/{n}": (ADMIN, BILL),
    "DELETE /v1/extractions/{id}": (ADMIN, None),
}


@pytest.fixture
async def client(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(TOO_LARGE, RIGHT), metrics_token="operator") as client:
        yield client


async def call(client, route, headers, id_="0" * 32):
    method, path = route.replace("/diff", "/diff?new=1").replace("/export", "/export?contract=bill").split()
    return await client.request(
        method, path.format(id=id_, name="bill", n=1), json=ROUTES[route][1], headers=headers
    )


async def fill(client, headers):
    await call(client, "PUT /v1/contracts/{name}/versions/{n}", headers)
    return (await call(client, "POST /v1/extractions", headers)).json()["id"]


async def test_the_walks_below_cover_every_route_in_the_openapi_document(client):
    paths = (await client.get("/openapi.json")).json()["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == ROUTES.keys() | OPEN


async def test_once_a_key_exists_no_route_answers_without_a_valid_one(client):
    id_ = await fill(client, {})
    revoked = await bearer(client, "default", "admin")
    await client.service.access.revoke_key(revoked["Authorization"].split()[1])
    before = await everything_stored(client.service)
    for route in ROUTES:
        for headers in [{}, revoked, {"Authorization": "Bearer guess"}, {"Authorization": "Basic YTpi"}]:
            response = await call(client, route, headers, id_)
            is_openai = route in ("POST /v1/chat/completions", "GET /v1/models")
            (assert_openai_error if is_openai else assert_problem)(response, 401)
            assert response.headers["www-authenticate"] == "Bearer"
    assert await everything_stored(client.service) == before
    assert {(await client.get(route.split()[1])).status_code for route in OPEN} == {200}


@pytest.mark.parametrize("held", [*sorted(EVERYONE), "submit read", "review submit"])
async def test_each_route_answers_its_roles_and_no_other(client, held):
    held = set(held.split())
    id_ = await fill(client, await bearer(client, "acme", "admin"))
    headers = await bearer(client, "acme", *held)
    if not held & READ:  # It reaches only its own.
        client.service.engine.script = [TOO_LARGE]
        id_ = (await call(client, "POST /v1/extractions", headers)).json()["id"]
    statuses = {route: (await call(client, route, headers, id_)).status_code for route in ROUTES}
    unusual = {"DELETE /v1/extractions/{id}": 204, "POST /v1/extractions/{id}/skip": 204}
    # The name has one version, so it has no promotion, and nothing to roll back to.
    unusual |= {route: 404 for route in ROUTES if "promotions/" in route}
    unusual["POST /v1/contracts/{name}/promotions"] = 422
    unusual |= {route: 404 for route in ROUTES if "bundles/" in route}  # The id is an extraction's.
    unusual["GET /v1/extractions/{id}/pages/{n}"] = 404  # Text has no pages.
    if not held & REVIEW:  # Nobody has accepted the record.
        unusual["POST /v1/extractions/{id}/report"] = 409
    assert statuses == {
        route: unusual.get(route, 200) if held & roles else 403 for route, (roles, _) in ROUTES.items()
    }


async def test_to_another_tenant_every_route_looks_as_if_nothing_were_there(on_each_database):
    async with serving(on_each_database, ScriptedEngine(TOO_LARGE)) as client:
        owner, stranger = await bearer(client, "acme", "admin"), await bearer(client, "other", "admin")
        routes = [route for route in ROUTES if route != "PUT /v1/contracts/{name}/versions/{n}"]

        async def walk(*id_):
            answers = [await call(client, route, stranger, *id_) for route in routes]
            return [(each.status_code, each.text) for each in answers]

        empty = await walk()
        id_ = await fill(client, owner)
        inline = (await client.post("/v1/extractions", json=POSTED, headers=owner)).json()["contract"]
        before = await everything_stored(client.service)
        assert await walk(id_) == empty
        assert_problem(
            await client.post("/v1/extractions", json=POSTED | {"contract": inline}, headers=stranger), 404
        )
        assert await everything_stored(client.service) == before

        same_name = await client.put("/v1/contracts/bill/versions/1", json=BILL["schema"], headers=stranger)
        assert same_name.status_code == 201
        key = {"Idempotency-Key": "1"}
        same_key = [
            await client.post("/v1/extractions", json=POSTED, headers=each | key)
            for each in (owner, stranger)
        ]
        assert len({each.json()["id"] for each in same_key}) == 2


async def test_a_key_is_not_stored(client):
    key = await client.service.access.create_key("acme", "submit")
    assert key.rpartition("_")[2] not in await everything_stored(client.service)


@pytest.mark.parametrize(
    ("peer", "headers", "allowed"),
    [
        ("127.0.0.1", {"Host": "localhost:8000", "Origin": "http://localhost:8000"}, True),
        ("::1", {"Host": "[::1]:8000"}, True),
        ("::ffff:127.0.0.1", {"Host": "[::1]"}, True),
        ("127.0.0.1", {"Host": "127.0.0.1"}, True),
        ("192.0.2.7", {"Host": "localhost"}, False),
        ("127.0.0.1", {"Host": "rebound.example:8000"}, False),
        ("127.0.0.1", {"Host": "localhost.example"}, False),
        ("127.0.0.1", {"Host": "localhost:8000", "Origin": "https://site.example"}, False),
        ("127.0.0.1", {"Host": "localhost:8000", "Origin": "http://localhost:3000"}, False),
        ("127.0.0.1", {"Host": "localhost:8000", "Origin": "null"}, False),
    ],
)
async def test_with_no_key_only_this_machine_is_answered_and_no_other_sites_page(
    client, peer, headers, allowed
):
    transport = httpx.ASGITransport(
        create_app(client.service), client=(peer, 1)
    )  # In process: no socket is opened.
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as caller:
        assert {(await call(caller, route, headers)).status_code == 403 for route in ROUTES} == {not allowed}
        with_key = headers | await bearer(client, "acme", "submit")
        assert (await call(caller, "GET /v1/extractions", with_key)).status_code == 200


async def test_readiness_says_why_not_while_the_process_stays_alive(client):
    client.service.engine.outage = EngineUnavailable("The model is loading.")
    assert_problem(await client.get("/readyz"), 503, "The model is loading.")
    assert (await client.get("/healthz")).json() == {"status": "ok"}
