"""Today's code opens the databases that 0.1.0 wrote, finds everything in them, and carries on the work."""

import asyncio
import io
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from standardwebhooks import Webhook

from assay.jsonvalues import loads
from assay.settings import Settings
from released import answers, depot, dumps
from released.answers import bearer, differences
from support.exports import sheets_of
from support.processes import eventually
from support.programs import output_of
from support.receiver import receiver
from support.replicas import ASSAY, environment

FOLDER = Path(__file__).parent / "v0_1_0"
OWN_VERSION = "assay.workflow.learning.snapshots._own_version"


@pytest.fixture
async def old(database_url, monkeypatch):
    """Today's service on a released database, with what the release answered from it as `then`."""
    # Any new version number withdraws a bound, by design. That has a test of its own, below.
    monkeypatch.setattr(OWN_VERSION, lambda: "0.1.0")
    kind = dumps.kind_of(database_url)
    then = loads((FOLDER / f"{kind}.json").read_text(encoding="utf-8"))
    notes, engine = then["notes"], depot.model()
    async with receiver() as hook:
        await dumps.restore(
            database_url, (FOLDER / f"{kind}.sql").read_text(encoding="utf-8"), notes, hook.url
        )
        async with answers.site(
            Settings(database_url=database_url, webhook_allow=hook.url), engine
        ) as client:
            yield SimpleNamespace(
                client=client, service=client.service, engine=engine, hook=hook, then=then, notes=notes
            )


async def get(old, url):
    response = await old.client.get(url, headers=bearer(old.notes, "admin"))
    return loads(response.raise_for_status().text)


async def finished(old, url):
    async with asyncio.timeout(120):
        while (found := await get(old, url))["status"] in ("queued", "running", "replaying"):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    return found


async def test_everything_is_read_back_whole(old):
    assert list(differences(old.then["contents"], await answers.contents(old.client, old.notes))) == []


@pytest.mark.parametrize("contract", ["bill", "parcel", "inline"])
async def test_every_record_is_exported(old, contract):
    statuses = ["accepted", "needs_review", "rejected", "failed"]
    query = {"contract": contract, "status": statuses, "format": "xlsx"}
    response = await old.client.get("/v1/export", params=query, headers=bearer(old.notes, "admin"))
    sheets = sheets_of(response.raise_for_status().content)
    exported = [(row["id"], row["status"]) for rows in sheets.values() for row in rows if "status" in row]
    listed = (await get(old, f"/v1/extractions?contract={contract}&limit=1000"))["items"]
    assert exported
    assert sorted(exported) == sorted(
        (each["id"], each["status"]) for each in listed if each["status"] in statuses
    )


async def test_a_record_of_the_release_holds_its_duplicate_under_a_version_with_an_identity(old):
    admin = bearer(old.notes, "admin")
    earlier = await get(old, f"/v1/extractions/{old.notes['ids']['corrected']}")
    written = depot.BILL | {"identity": ["/vendor", "/total"]}
    (await old.client.put("/v1/contracts/bill/versions/9", json=written, headers=admin)).raise_for_status()
    async with old.service.working():
        sent = {"contract": "bill@9", "text": depot.bill(earlier["data"]["total"])}
        copy = (await old.client.post("/v1/extractions", json=sent, headers=admin)).json()
    assert (copy["status"], copy["duplicate_of"]) == ("needs_review", earlier["id"])


async def test_keys_and_sessions_have_the_reach_that_they_had(old):
    assert list(differences(old.then["reach"], await answers.reach(old.client, old.notes))) == []

    page = f"/extractions/{old.notes['ids']['accepted']}"
    assert (await old.client.get(page)).status_code != 200
    signed_in = await old.client.get(page, headers={"Cookie": f"assay_session={old.notes['session']}"})
    assert signed_in.status_code == 200
    assert "Café Zanzibar" in signed_in.text


async def test_the_command_line_lists_the_keys(old, database_url):
    env = environment(database_url=database_url)
    listed = await asyncio.to_thread(output_of, [ASSAY, "keys", "list"], env=env)
    by_id = {key["id"]: key for key in map(loads, listed.splitlines())}
    keys = {name: by_id[key.split("_")[1]] for name, key in old.notes["keys"].items()}
    for role in ("admin", "submit", "review"):
        made = {"tenant": "acme", "role": role, "name": f"The {role} key", "revoked_at": None}
        assert list(differences(made, keys[role])) == []
    assert keys["revoked"]["revoked_at"] is not None


async def test_a_pdfs_boxes_lie_on_the_ink_of_its_page_images(old):
    url = f"/v1/extractions/{old.notes['ids']['pdf']}"
    fields = (await get(old, url))["fields"]
    for path, page in (("/vendor", 1), ("/total", 2)):
        [box] = fields[path]["evidence"][0]["boxes"]
        assert box["page"] == page
        response = await old.client.get(f"{url}/pages/{page}", headers=bearer(old.notes, "admin"))
        image = Image.open(io.BytesIO(response.content)).convert("L")
        across, down = image.size
        edges = (box["left"] * across, box["top"] * down, box["right"] * across, box["bottom"] * down)
        darkest, _ = image.crop(tuple(map(int, edges))).getextrema()
        assert darkest < 128


async def test_the_snapshot_the_bound_and_the_canary_govern_new_documents(old):
    async with old.service.working(own_only=True):
        await old.service.calibration.run("acme", "parcel", old.engine)
        assert old.engine.requests == []  # Its labels need not be read again.
        now = await answers.new_work(old.client, old.notes)
    assert list(differences(old.then["new_work"], now)) == []
    assert (now["parcel 1001"]["status"], now["parcel 1001"]["calibrated"]) == ("accepted", True)
    assert now["parcel 1005"]["findings"] == ["low_confidence"]
    assert {now[f"bill {number}"] for number in range(6)} == {"bill@2", "bill@3"}
    first_prompt = "".join(message.content for message in old.engine.requests[0].messages)
    assert first_prompt.count("from the depot") > 1  # A stored example, and the document.


async def test_unfinished_work_finishes_and_its_webhooks_arrive_signed(old):
    ids = old.notes["ids"]
    async with old.service.working():
        for name, total in (("running", "18.00"), ("queued", "19.00"), ("queued pdf", "82.50")):
            extraction = await finished(old, f"/v1/extractions/{ids[name]}")
            assert extraction["data"] == {"vendor": "Café Zanzibar", "total": Decimal(total)}
        promotion = await finished(old, f"/v1/contracts/bill/promotions/{old.notes['replaying']}")
        assert (promotion["status"], promotion["replayed"]) == ("refused", 1)
        await eventually(lambda: len(old.hook.got) == 2)

    got = {request.path: request for request in old.hook.got}
    verify = Webhook(old.notes["webhook_secret"]).verify
    assert verify(got["/new"].body, got["/new"].headers)["data"]["id"] == ids["queued"]
    assert verify(got["/refused"].body, got["/refused"].headers)["data"]["id"] == ids["undelivered"]
    assert {"id": got["/refused"].headers["webhook-id"], "body": got["/refused"].body} == old.notes["webhook"]


async def test_idempotency_keys_claims_and_skips_still_hold(old):
    ids, reviewer = old.notes["ids"], bearer(old.notes, "review")
    posted = {"contract": "bill@1", "text": depot.bill("7400.10"), "metadata": {"row": 17}}
    headers = bearer(old.notes, "submit") | {"Idempotency-Key": "first", "Prefer": "respond-async"}
    again = await old.client.post("/v1/extractions", json=posted, headers=headers)
    assert again.json()["id"] == ids["accepted"]

    # Two older ones are passed over: this key skipped one, and another key has claimed the other.
    claimed = await old.client.post("/v1/reviews/claim", headers=reviewer)
    assert claimed.json()["id"] == ids["waiting"]
    decision = {"decision": "accept", "note": "It is that large."}
    decided = await old.client.post(
        f"/v1/extractions/{ids['waiting']}/review", json=decision, headers=reviewer
    )
    assert decided.json()["status"] == "accepted"


async def test_a_new_version_number_shows_the_bound_again_from_the_stored_labels(old, monkeypatch):
    monkeypatch.setattr(OWN_VERSION, lambda: "a later one")
    before = await get(old, "/v1/contracts/parcel/bound")
    await old.service.calibration.run("acme", "parcel", old.engine)
    after = await get(old, "/v1/contracts/parcel/bound")
    assert after["status"] == "shown"
    assert after["snapshot"]["id"] != before["snapshot"]["id"]


def test_the_comparison_allows_new_keys_and_nothing_else():
    then = {"items": [{"total": Decimal("7400.10"), "calibrated": True}]}
    assert list(differences(then, {"items": [then["items"][0] | {"new": 1}], "more": 2})) == []
    for items in (
        [],
        [{"total": Decimal("7400.10")}],
        [{"total": Decimal("7400.1"), "calibrated": True}],
        [{"total": Decimal("7400.10"), "calibrated": 1}],
    ):
        assert len(list(differences(then, {"items": items}))) == 1
