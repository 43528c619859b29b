"""`GET /v1/export`."""

import pytest

from assay.jsonvalues import loads
from support.exports import add_records, csv_rows, sheets_of
from support.records import STRING, closed
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, assert_problem, bearer, serving


@pytest.fixture
async def client(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        await client.put("/v1/contracts/bill/versions/1", json=BILL)
        yield client


def export(client, headers=None, **query):
    return client.get("/v1/export", params={"contract": "bill"} | query, headers=headers)


async def ids(client, headers=None, **query):
    response = (await export(client, headers, **query)).raise_for_status()
    return [loads(line)["id"] for line in response.content.splitlines()]


async def submit(client, reply=RIGHT, headers=None, **more):
    client.service.engine.script = [reply]
    body = {"contract": "bill", "text": TEXT} | more
    return (await client.post("/v1/extractions", json=body, headers=headers)).json()["id"]


async def test_a_line_is_the_extraction_and_the_header_is_the_next_since(client):
    id_ = await submit(client, file_name="march.txt")
    response = await export(client)
    shown = loads((await client.get(f"/v1/extractions/{id_}")).content)
    assert loads(response.content) == shown | {"file_name": "march.txt", "revision": 1}
    later = await submit(client)
    assert await ids(client, since=response.headers["assay-until"]) == [later]
    # A `+` that is not escaped arrives as a space.
    assert await ids(client, since=response.headers["assay-until"].replace("Z", " 00:00")) == [later]
    assert await ids(client, until=response.headers["assay-until"]) == [id_]


async def test_held_records_come_only_when_asked_for_and_after_the_accepted(client):
    held, accepted = await submit(client, TOO_LARGE), await submit(client, file_name="a.txt")
    both = ["needs_review", "accepted"]
    assert (await ids(client), await ids(client, status=both)) == ([accepted], [accepted, held])

    response = await export(client, status=both, format="xlsx")
    assert response.headers["content-disposition"].endswith('Z.xlsx"')
    sheets = sheets_of(response.content)
    assert [(row["file"], row["data.total"]) for row in sheets["Accepted"]] == [("a.txt", 7400.1)]
    assert [(row["candidate.total"], row["findings"]) for row in sheets["Held"]] == [
        (9999, "rule_failed /total")
    ]


async def test_metadata_must_match_in_every_key(client):
    first = await submit(client, metadata={"batch": "march", "row": 17, "odd": "\0"})
    second = await submit(client, metadata={"batch": "march", "row": "17"})
    await submit(client)
    assert await ids(client, metadata='{"batch": "march", "row": "17"}') == [first, second]
    assert await ids(client, metadata='{"row": 17.0}') == [first]
    assert await ids(client, metadata='{"batch": "march", "row": null}') == []


async def test_a_name_has_the_columns_of_its_live_version_and_of_those_in_the_export(client):
    await client.put("/v1/contracts/bill/versions/2", json=closed(payee=STRING))
    assert "data.payee" not in (await export(client, format="csv")).text
    old, new = await submit(client), *await add_records(client.service, "bill@2", [{"payee": "Ada"}])
    rows = csv_rows((await export(client, format="csv")).content)
    assert [(row["data.payee"], row["data.total"]) for row in rows] == [("Ada", ""), ("", "7400.10")]
    assert (await ids(client, contract="bill@1"), await ids(client, contract="bill@2")) == ([old], [new])


async def test_inline_contracts_are_exported_together_or_by_their_digest(client):
    assert list(sheets_of((await export(client, contract="inline", format="xlsx")).content)) == ["Accepted"]
    first, second = [await submit(client, contract=BILL | {"prompt": prompt}) for prompt in "ab"]
    reference = (await client.get(f"/v1/extractions/{first}")).json()["contract"]
    assert (await ids(client, contract="inline"), await ids(client, contract=reference)) == (
        [first, second],
        [first],
    )
    assert len(sheets_of((await export(client, contract="inline", format="xlsx")).content)) == 2


async def test_a_key_exports_what_it_may_list(client):
    ada, ben = [await bearer(client, "default", "submit") for _ in range(2)]
    own, others = await submit(client, headers=ada), await submit(client, headers=ben)
    assert await ids(client, ada) == [own]
    assert await ids(client, await bearer(client, "default", "read")) == [own, others]
    limited = await export(client, await bearer(client, "default", "admin", contracts=["other"]))
    stranger = await export(client, await bearer(client, "other", "admin"))
    assert_problem(limited, 404)
    assert limited.text == stranger.text


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ({"status": "queued"}, "needs_review"),
        ({"since": "2026-03-01T00:00:00"}, "timezone"),
        ({"since": "20260301"}, "such as 2026-03-01T09:30:00Z"),
        ({"until": "2026"}, "such as 2026-03-01T09:30:00Z"),
        ({"until": "9999-12-31T23:59:59-23:00"}, "in the future"),
        ({"metadata": "[1]"}, "JSON object"),
        ({"metadata": "a=b"}, "JSON object"),
        ({"rows": "/lines"}, "CSV and workbooks"),
        ({"rows": "/lines", "format": "csv"}, "no list at `/lines`"),
        ({"after": "x"}, "`since`"),
        ({"contract": 'a"b'}, "doesn't name a contract"),
    ],
)
async def test_a_mistake_is_refused_before_the_first_byte(on_sqlite, query, says):
    async with serving(on_sqlite, ScriptedEngine(RIGHT)) as client:
        assert_problem(await export(client, **{"contract": "ticket-triage"} | query), 422, says)
