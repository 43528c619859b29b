"""What narrow keys do reach. tests/web/test_every_route.py shows what they don't."""

import asyncio
import re
from itertools import product

import pytest
from sqlalchemy import event

from assay.findings import Status
from assay.store import extractions, review_queue
from assay.store.database import open_database
from assay.store.reach import Reach
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, assert_problem, bearer, serving

ONE = {"Idempotency-Key": "1"}


@pytest.fixture
async def client(on_each_database):
    async with serving(on_each_database, ScriptedEngine(TOO_LARGE)) as client:
        for name in ("a", "b", "c"):
            await client.put(f"/v1/contracts/{name}/versions/1", json=BILL | {"prompt": name})
        yield client


def key(client, *roles, **limits):
    return bearer(client, "default", *roles, **limits)


def post(client, headers, contract="a", text=TEXT):
    return client.post("/v1/extractions", json={"contract": contract, "text": text}, headers=headers)


async def submit(client, headers, contract="a", text=TEXT):
    return (await post(client, headers, contract, text)).raise_for_status().json()["id"]


async def listed(client, headers, path="/v1/extractions", **filters):
    """The ids on all the pages, which hold two each."""
    ids, query = [], {"limit": 2, **filters}
    while True:
        page = (await client.get(path, params=query, headers=headers)).raise_for_status().json()
        ids += [item["id"] for item in page["items"]]
        if page["next_cursor"] is None:
            return ids
        query["cursor"] = page["next_cursor"]


async def test_a_submit_key_lists_its_own_and_a_read_key_everyones(client):
    with_no_key = await submit(client, {})
    ada, ben = await key(client, "submit"), await key(client, "submit")
    ids = [await submit(client, who, name) for name in "aab" for who in (ada, ben)]
    rerun = (await client.post(f"/v1/extractions/{ids[0]}/reruns", headers=ada)).json()["id"]

    assert await listed(client, ada) == [rerun, ids[4], ids[2], ids[0]]
    assert await listed(client, ben, contract="a@1", status="needs_review") == [ids[3], ids[1]]
    assert await listed(client, await key(client, "read")) == [rerun, *reversed(ids), with_no_key]


async def test_a_key_with_two_contracts_sees_them_in_one_order(client):
    ids = {await submit(client, {}, name): name for name in "cabcbaac"}
    wanted = [id_ for id_, name in ids.items() if name != "c"]
    both = await key(client, "review", contracts=["b", "a"])

    assert await listed(client, both) == wanted[::-1]
    assert await listed(client, both, "/v1/reviews") == wanted
    assert await listed(client, both, "/v1/reviews", reason="rule_failed") == wanted
    claims = [await client.post("/v1/reviews/claim", headers=both) for _ in range(len(wanted) + 1)]
    assert [each.json()["id"] for each in claims[:-1]] == wanted
    assert claims[-1].status_code == 204
    contracts = (await client.get("/v1/contracts", headers=both)).json()["items"]
    assert [each["name"] for each in contracts] == ["a", "b"]


async def test_what_is_out_of_reach_is_refused_in_the_words_for_what_is_missing(client):
    id_ = await submit(client, {}, "b")
    limited, stranger = await key(client, "admin", contracts=["a"]), await bearer(client, "other", "admin")
    for path in (f"/v1/extractions/{id_}", "/v1/contracts/b/policy", "/v1/contracts/b/bound"):
        hidden, missing = [await client.get(path, headers=each) for each in (limited, stranger)]
        assert_problem(hidden, 404)
        assert hidden.text == missing.text


async def test_a_limited_key_sends_inline_contracts_only_if_it_is_allowed_them(client):
    limited = await key(client, "submit", "read", contracts=["a"])
    rerun = f"/v1/extractions/{await submit(client, limited)}/reruns"
    assert_problem(await post(client, limited, BILL), 403, "limited to stored contracts")
    assert_problem(await client.post(rerun, json={"contract": BILL}, headers=limited), 403)
    assert_problem(await client.post(rerun, json={"contract": "b"}, headers=limited), 404)
    checked = {"contract": BILL, "text": TEXT, "reply": "{}"}
    assert_problem(await client.post("/v1/verifications", json=checked, headers=limited), 403)

    inline = await key(client, "submit", contracts=["inline"])
    first = (await post(client, inline, BILL)).json()
    assert (await post(client, inline, first["contract"])).status_code == 200
    assert (await client.post(f"/v1/extractions/{first['id']}/reruns", headers=inline)).status_code == 200


async def test_a_digest_does_not_lead_to_a_stored_contract_that_is_out_of_reach(client):
    digest = (await post(client, {}, "b")).json()["provenance"]["contract_digest"]
    inline = await key(client, "admin", contracts=["inline"])
    assert_problem(await post(client, inline, f"inline@{digest}"), 404)


async def test_a_submit_key_reports_its_own_record_and_no_other(client):
    client.service.engine.script = [RIGHT]
    ada, ben = await key(client, "submit"), await key(client, "submit")
    report = f"/v1/extractions/{await submit(client, ada)}/report"
    assert_problem(await client.post(report, json={"note": "Wrong."}, headers=ben), 404)
    assert (await client.post(report, json={"note": "Wrong."}, headers=ada)).status_code == 200


async def test_an_idempotency_key_neither_gives_nor_betrays_what_is_out_of_reach(client):
    ada, ben, cy = [await key(client, "submit") | ONE for _ in range(3)]
    limited = await key(client, "admin", contracts=["b"]) | ONE
    requests = [(ada, "a", TEXT), (ben, "a", TEXT), (cy, "a", f"{TEXT} More."), (limited, "b", TEXT)]

    ids = [await submit(client, *request) for request in requests]

    assert len(set(ids)) == 4
    assert [await submit(client, *request) for request in requests] == ids
    assert_problem(await post(client, cy), 422, "different request")
    events = await post(client, ben | {"Accept": "text/event-stream"})
    assert (ids[0] in events.text, ids[1] in events.text) == (False, True)


async def test_a_key_that_may_read_an_extraction_gets_it_for_its_idempotency_key(client):
    await submit(client, await key(client, "submit") | ONE, "b")
    id_ = await submit(client, await key(client, "submit") | ONE)
    wide = await key(client, "submit", "read") | ONE
    assert await submit(client, wide) == id_
    assert_problem(await post(client, wide, "c"), 422, "different request")


async def test_keys_that_race_with_one_idempotency_key_make_one_extraction(client):
    keys = [await key(client, "submit", "read") for _ in range(6)]
    for number in range(5):
        same = {"Idempotency-Key": str(number)}
        assert len(set(await asyncio.gather(*(submit(client, each | same) for each in keys)))) == 1


async def test_a_key_that_replaces_another_has_its_extractions_within_its_own_limits(client):
    first = await key(client, "submit")
    id_ = await submit(client, first | ONE)
    await client.service.access.revoke_key(first["Authorization"].split()[1])
    second = await key(client, "submit", replaces=first["Authorization"].split()[1])
    third = await key(client, "submit", replaces=second["Authorization"].split()[1])
    narrowed = await key(client, "submit", replaces=third["Authorization"].split()[1], contracts=["b"])

    assert await submit(client, third | ONE) == id_
    assert await listed(client, third) == [id_]
    assert await listed(client, narrowed) == []
    assert await submit(client, narrowed | ONE, "b") != id_


async def test_a_narrow_keys_lists_walk_through_nobody_elses_rows(on_sqlite):
    def plans(connection, query):
        ran = []

        def note(*call):
            ran.append(call[2:4])

        event.listen(connection, "before_cursor_execute", note)
        query(connection)
        event.remove(connection, "before_cursor_execute", note)
        explain = connection.exec_driver_sql
        return [row.detail for sql, values in ran for row in explain(f"EXPLAIN QUERY PLAN {sql}", values)]

    async with open_database(on_sqlite) as database:

        async def assert_seeks(query, **columns):
            steps = await database.read(plans, query)
            # A page's rows are fetched by their ids. What matters is how the ids are found.
            finding = [each for each in steps if re.match(r"\w+ (extractions|reasons) (?!.*\(id=\?\))", each)]
            assert finding
            for step in finding:
                assert step.startswith("SEARCH")
                assert [name for name, value in columns.items() if value and f"{name}=?" not in step] == []

        two = frozenset("ab")
        for contracts, submitter, status, name in product(
            (None, two), (None, "ada"), (None, Status.FAILED), (None, "a")
        ):
            reach = Reach("t", contracts, submitter)
            filters = {"status": status, "name": name, "version": None, "after": "f", "limit": 9}
            await assert_seeks(
                lambda db, reach=reach, filters=filters: extractions.page(db, reach, **filters),
                contract_name=contracts or name,
                submitted_by=submitter,
                status=status,
            )
        for reason in (None, "audit"):
            part = review_queue.Filter(reach=Reach("t", two), reason=reason)
            await assert_seeks(lambda db, part=part: review_queue.page(db, part, None, 9), contract_name=two)
        own = Reach("t", submitter="ada")
        await assert_seeks(lambda db: extractions.used_inline(db, own, "d"), contract_digest="d")
