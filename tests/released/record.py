"""Writes the files in `v0_1_0/`: a database of each kind, what the release answers from it, and its names.

They are evidence of what the release did, so never write them again to make a test pass. This script runs
only on the release's code. Copy this folder into a checkout of 0f9ba81, and there:

    ASSAY_TEST_POSTGRES_URL=postgresql://localhost/postgres PYTHONPATH=tests:service/client \\
        .venv/bin/python -m released.record
"""

import asyncio
import os
import secrets
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import assay
from assay.jsonvalues import dumps as as_json
from assay.settings import Settings
from assay.store.edits import UnsavedEdits
from assay.store.tables import schema
from released import answers, depot, dumps
from released.names import public_names
from support.files import at, pdf
from support.processes import eventually
from support.programs import output_of, succeeds
from support.receiver import receiver
from support.service import LATER, Gate

RELEASE = "0f9ba81"
FOLDER = Path(__file__).parent / "v0_1_0"


class Office:
    """A day's use of the service. `notes` is what a test needs to know of it: keys, ids and secrets."""

    def __init__(self, client, engine, hook):
        self.client, self.service, self.engine, self.hook = client, client.service, engine, hook
        self.ids = {}
        self.notes = {"receiver_url": hook.url, "keys": {}, "ids": self.ids}

    async def call(self, method, url, key="admin", headers=None, **options):
        headers = answers.bearer(self.notes, key) | (headers or {})
        response = await self.client.request(method, f"/v1{url}", headers=headers, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    async def submit(self, name, contract, text, key="admin", headers=None, **fields):
        posted = {"contract": contract, "text": text, **fields}
        self.ids[name] = (await self.call("POST", "/extractions", key, headers, json=posted))["id"]
        return f"/extractions/{self.ids[name]}"

    async def upload(self, name, content, headers=None):
        url = f"/extractions?contract=bill@1&file_name={name}.pdf"
        self.ids[name] = (await self.call("POST", url, headers=headers, content=content))["id"]

    async def make_keys(self):
        access, keys = self.service.access, self.notes["keys"]
        for role in ("admin", "submit", "review"):
            keys[role] = await access.create_key("acme", role, f"The {role} key")
        keys["revoked"] = await access.create_key("acme", "admin")
        await access.revoke_key(keys["revoked"])
        keys["another tenant's"] = await access.create_key("globex", "admin")
        self.notes["session"] = await access.sign_in(keys["review"])
        self.notes["webhook_secret"] = await access.webhook_secret("acme")

    async def store_contracts(self):
        versions = (depot.BILL, depot.BILL_WITH_PAYER, depot.BILL | {"prompt": "Read with care."})
        for number, written in enumerate(versions, start=1):
            await self.call("PUT", f"/contracts/bill/versions/{number}", json=written)
        await self.call("PUT", "/contracts/parcel/versions/1", json=depot.PARCEL)
        await self.call("PUT", "/contracts/receipt/versions/1", json=depot.BILL)

    async def extract(self):
        once = {"Idempotency-Key": "first"}
        url = await self.submit(
            "accepted", "bill@1", depot.bill("7400.10"), "submit", once, metadata={"row": 17}
        )
        self.ids["rerun"] = (await self.call("POST", f"{url}/reruns", json={"contract": "bill@2"}))["id"]
        await self.submit("inline", depot.BILL, depot.bill("12.50") + "\n\0 नमस्ते 🧾")
        await self.submit("of another tenant", depot.BILL, depot.bill("13.00"), "another tenant's")
        await self.upload("pdf", pdf(at(40, 60, "Bill from Café Zanzibar"), at(300, 500, "Total 81.25")))
        await self.upload("unreadable", b"%PDF-1.7 and no more")
        self.engine.requests.clear()
        self.engine.script = ("{not JSON", depot.read)
        await self.submit("repaired", "bill@1", depot.bill("14.00"))
        self.engine.script = (depot.read,)

    async def review(self):
        async def post(url, **body):
            await self.call("POST", url, "review", json=body or None)

        url = await self.submit("corrected", "bill@1", depot.bill("9100.00") + "\nLess deposit: 8100.00")
        record = {"vendor": "Café Zanzibar", "total": 8100}
        await post(f"{url}/review", decision="accept", data=record, note="The deposit was paid.")
        url = await self.submit("rejected", "bill@1", depot.bill("9200.00"))
        await post(f"{url}/review", decision="reject", note="Not ours.")
        await post(await self.submit("skipped", "bill@1", depot.bill("9300.00")) + "/skip")
        url = await self.submit("claimed", "bill@1", depot.bill("9400.00"))
        await self.call("POST", f"{url}/claim?seconds=3600")
        await self.submit("waiting", "bill@1", depot.bill("9500.00"))
        reviewer = await self.service.access.holder_of(self.notes["keys"]["review"])
        unsaved = UnsavedEdits(basis="basis", page="page", revision=1, content="{}")
        await self.service.reviewing.edits.keep(reviewer, self.ids["waiting"], unsaved, loaded=0)
        url = await self.submit("reported", "bill@1", depot.bill("15.00"))
        await post(f"{url}/report", note="The total is disputed.", paths=["/total"])

    async def expire(self):
        await self.submit("expired", "receipt", depot.bill("16.00"))
        policy = {"retention_days": 0, "redact_paths": ["/vendor"]}
        await self.call("PATCH", "/contracts/receipt/policy", json=policy)
        await self.service.retention.sweep()

    async def show_a_bound(self):
        policy = "/contracts/parcel/policy"
        await self.call("PATCH", policy, json={"max_error": 0.4, "counted_paths": ["/size"], "audit_rate": 1})
        cases = [{"id": str(n), "text": depot.parcel(n), "expected": {"size": "small"}} for n in range(75)]
        await self.call("POST", "/contracts/parcel/labels", content="\n".join(map(as_json, cases)))
        await self.service.calibration.run("acme", "parcel", self.engine)
        url = await self.submit("audited", "parcel", depot.parcel(101))
        await self.call("POST", f"{url}/review", "review", json={"decision": "accept"})
        await self.submit("drawn for an audit", "parcel", depot.parcel(102))
        await self.submit("below the threshold", "parcel", depot.parcel(105))
        # From here on next to nothing is drawn, so that a test knows what will become of a new document.
        await self.call("PATCH", policy, json={"audit_rate": 1e-12})
        await self.service.calibration.run("acme", "parcel", self.engine)
        assert (await self.call("GET", "/contracts/parcel/bound"))["status"] == "shown"

    async def release(self):
        url = "/contracts/bill/promotions"
        await self.call("POST", url, json={"version": 3})  # Refused, for too few records.
        await self.call("POST", url, json={"version": 3, "force": True, "reason": "Only the prompt changed."})
        policy = {"canary": {"version": 2, "share": 0.5}, "retention_days": 36_500}
        await self.call("PATCH", "/contracts/bill/policy", json=policy)
        for number in range(4):
            once = {"Idempotency-Key": f"canary-{number}"}
            await self.submit(f"beside a canary {number}", "bill", depot.bill(f"2{number}.00"), headers=once)

    async def leave_work_undone(self):
        """A webhook that its receiver refuses, a run and a replay that the model holds up, and a queue."""
        await self.submit("undelivered", "bill@1", depot.bill("17.00"), webhook=f"{self.hook.url}/refused")
        await eventually(lambda: len(self.hook.got) == 2)
        self.notes["webhook"] = {"id": self.hook.got[0].headers["webhook-id"], "body": self.hook.got[0].body}
        self.engine.script = (gate := Gate(),)
        await self.submit("running", "bill@1", depot.bill("18.00"), headers=LATER)
        await eventually(lambda: gate.held == 1)
        await self.submit(
            "queued", "bill@1", depot.bill("19.00"), headers=LATER, webhook=f"{self.hook.url}/new"
        )
        await self.upload("queued pdf", pdf(at(40, 60, "Bill from Café Zanzibar, Total 82.50")), LATER)
        promotion = await self.call("POST", "/contracts/bill/promotions", headers=LATER, json={"version": 1})
        self.notes["replaying"] = promotion["id"]
        await eventually(lambda: gate.held > 1)


def empty_tables(connection):
    return [name for name, table in schema.tables.items() if not connection.execute(table.select()).first()]


async def write_database(url):
    """Gives its dump, taken while the service is at work, and the notes on it."""
    async with receiver(*["503 Service Unavailable"] * 10) as hook:
        settings = Settings(database_url=url, webhook_allow=hook.url, concurrency=1)
        engine = depot.model()
        engine.concurrency = 1
        async with answers.site(settings, engine) as client, client.service.working():
            office = Office(client, engine, hook)
            await office.make_keys()
            await office.store_contracts()
            await office.extract()
            await office.review()
            await office.expire()
            await office.show_a_bound()
            await office.release()
            await office.leave_work_undone()
            assert await client.service.database.read(empty_tables) == []
            return await asyncio.to_thread(dumps.dump, url), office.notes | {"saved_at": time.time()}


async def ask_the_release(url, sql, notes):
    async with receiver() as hook:
        await dumps.restore(url, sql, notes, hook.url)
        async with answers.site(Settings(database_url=url), depot.model()) as client:
            found = {"contents": await answers.contents(client, notes)}
            found["reach"] = await answers.reach(client, notes)
            async with client.service.working(own_only=True):
                found["new_work"] = await answers.new_work(client, notes)
    return found


@contextmanager
def new_sqlite():
    with TemporaryDirectory() as folder:
        yield f"sqlite:///{folder}/assay.db"


@contextmanager
def new_postgres():
    server, name = os.environ["ASSAY_TEST_POSTGRES_URL"], f"assay_test_{secrets.token_hex(6)}"
    output_of(["psql", server, "--command", f"CREATE DATABASE {name}"])
    try:
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
    finally:
        output_of(["psql", server, "--command", f"DROP DATABASE {name} WITH (FORCE)"])


def one_answer_to_a_line(parts):
    blocks = []
    for name, part in parts.items():
        lines = ",\n".join(f"  {as_json(key)}: {as_json(value)}" for key, value in part.items())
        blocks.append(f"{as_json(name)}: {{\n{lines}\n}}")
    return "{" + ",\n".join(blocks) + "}\n"


def main():
    if not succeeds(["git", "diff", "--quiet", RELEASE, "--", "."], cwd=Path(assay.__file__).parents[1]):
        sys.exit(f"The installed Assay is not {RELEASE}. This script's docstring says how to run it.")
    for kind, new_database in (("sqlite", new_sqlite), ("postgres", new_postgres)):
        with new_database() as url:
            sql, notes = asyncio.run(write_database(url))
        with new_database() as url:
            found = asyncio.run(ask_the_release(url, sql, notes))
        (FOLDER / f"{kind}.sql").write_text(sql, encoding="utf-8")
        (FOLDER / f"{kind}.json").write_text(one_answer_to_a_line({"notes": notes} | found), encoding="utf-8")
    (FOLDER / "names.txt").write_text("\n".join(public_names()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
