"""The backup and restore commands, read from the page that documents them."""

import os

import httpx
import pytest

from deploy.files import documented
from deploy.postgres import postgres_programs, postgres_server
from support.ports import reserved_port
from support.programs import output_of, program
from support.replicas import Replica, environment, stand_in_engine
from support.service import BILL
from support.stand_in import bill_text


def submit(client, total):
    posted = {"contract": BILL, "text": bill_text(total, "Śrī Gaṇeśa & Sons")}
    return client.post("/v1/extractions", json=posted).raise_for_status().json()["id"]


def fill(client):
    """One extraction that was accepted, one that a reviewer rejected, and one that waits for a reviewer."""
    _, rejected, _ = (submit(client, total) for total in (7400, 9100, 9200))
    client.post(f"/v1/extractions/{rejected}/review", json={"decision": "reject"}).raise_for_status()
    stored = everything(client)
    assert [extraction["status"] for extraction, *_ in stored] == ["needs_review", "rejected", "accepted"]
    return stored


def everything(client):
    return [
        [
            client.get(f"/v1/extractions/{each['id']}{part}").raise_for_status().json()
            for part in ("", "/document", "/attempts", "/reviews")
        ]
        for each in client.get("/v1/extractions").json()["items"]
    ]


def test_under_compose_a_dump_is_restored_and_a_damaged_one_changes_nothing(stack):
    def run(commands):
        for line in commands.split(" &&\n"):
            stack.compose(line)

    backup, restore = documented("Under Compose")
    stack.up()
    stack.engine.start()
    client = stack.client(key := stack.first_key())
    stored = fill(client)
    run(backup)
    submit(client, 1)

    dump = stack.folder / "assay.dump"
    whole = dump.read_bytes()
    dump.write_bytes(whole[:-500])
    with pytest.raises(AssertionError, match="pg_restore: error"):
        run(restore)
    assert everything(client)[1:] == stored

    dump.write_bytes(whole)
    run(restore)
    assert everything(client) == stored
    assert stack.first_key() == key  # The restart made no other.
    submit(client, 2)
    assert everything(client)[0][0]["data"]["total"] == 2


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with stand_in_engine(tmp_path_factory.mktemp("engine") / "log") as engine:
        yield engine


@pytest.fixture
def on_sqlite_files(tmp_path):
    program("sqlite3")
    settings = {"data_dir": tmp_path / "data"}
    return "SQLite", environment(**settings), settings, settings


@pytest.fixture
def on_own_postgres(tmp_path):
    (tmp_path / "password").write_text("for-this-test")
    port = reserved_port()
    env = {
        "PATH": f"{postgres_programs()}{os.pathsep}{os.defpath}",
        "PGPORT": str(port),
        "PGUSER": "assay",
        "POSTGRES_USER": "assay",
        "POSTGRES_DB": "old",
        "POSTGRES_PASSWORD_FILE": str(tmp_path / "password"),
    }
    old, new = (f"postgresql://assay:for-this-test@127.0.0.1:{port}/{name}" for name in ("old", "new"))
    with postgres_server(env) as socket:
        output_of(["createdb", "--host", socket, "new"], env=env)
        env |= {"ASSAY_DATABASE_URL": old, "NEW_DATABASE_URL": new}
        yield "Your own PostgreSQL", env, {"database_url": old}, {"database_url": new}


@pytest.mark.parametrize("database", ["on_sqlite_files", "on_own_postgres"])
async def test_a_backup_of_a_running_service_is_restored_after_a_crash(database, engine, request, tmp_path):
    heading, env, before, after = request.getfixturevalue(database)
    backup, restore = documented(heading)

    with httpx.Client(trust_env=False, timeout=90) as client:
        with Replica(tmp_path / "before.log", engine_url=engine.url, **before) as replica:
            client.base_url = await replica.listening()
            stored = fill(client)
            output_of(backup, shell=True, env=env, cwd=tmp_path)
            submit(client, 1)

        output_of(restore, shell=True, env=env, cwd=tmp_path)

        with Replica(tmp_path / "after.log", engine_url=engine.url, **after) as replica:
            client.base_url = await replica.listening()
            assert everything(client) == stored
