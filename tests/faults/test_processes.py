"""`assay serve` in several processes: what they share, and what happens when one is stopped or dies."""

import asyncio
import os
import re
import resource
import shlex
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest

from assay.settings import Settings
from assay.workflow.access.keys import Role
from assay.workflow.service import open_service
from support import fake_vllm
from support.monitoring import Scrape
from support.processes import alive, descendants, eventually
from support.replicas import ASSAY, Replica, environment
from support.service import BILL, Gate
from support.stand_in import BillReader, bill_text

TOKEN = "for-prometheus"


@asynccontextmanager
async def serving(folder, before_reply=None, **settings):
    """Each request has a connection of its own, so requests in a row go to the two processes in turn."""
    async with BillReader(before_reply or (lambda _: asyncio.sleep(0))).listening() as engine:
        settings = {"engine_url": engine.url, "processes": 2, "metrics_token": TOKEN} | settings
        with Replica(folder / "log", data_dir=folder, **settings) as replica:
            limits = httpx.Limits(max_keepalive_connections=0)
            url = await replica.listening()
            async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60, limits=limits) as client:
                yield SimpleNamespace(replica=replica, client=client, parent=replica.popen)


def template_of(parent):
    [template] = [each for each in psutil.Process(parent.pid).children() if "--uds" not in each.cmdline()]
    return template


def children_of(parent):
    return [each for each in template_of(parent).children() if each.status() != psutil.STATUS_ZOMBIE]


def bearing(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


def post(client, total=5, *, key=None, later=False):
    headers = bearing(key) | ({"Prefer": "respond-async"} if later else {})
    return client.post("/v1/extractions", json={"contract": BILL, "text": bill_text(total)}, headers=headers)


async def scrapes(client, key=TOKEN):
    """One from each process."""
    return [Scrape((await client.get("/metrics", headers=bearing(key))).text) for _ in range(2)]


async def keys_for(folder, *tenants):
    async with open_service(Settings(data_dir=folder, database_url=None)) as service:
        return [await service.access.create_key(tenant, [Role.ADMIN]) for tenant in tenants]


async def test_a_burst_of_connections_is_spread_evenly(tmp_path):
    async with serving(tmp_path) as served:
        port = served.client.base_url.port

        def held():
            return [
                sum(each.laddr.port == port for each in child.net_connections("tcp"))
                for child in children_of(served.parent)
            ]

        with ExitStack() as stack:
            for _ in range(40):
                stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            await eventually(lambda: sum(held()) == 40)
            assert held() == [20, 20]


async def test_any_process_gives_the_metrics_of_all_and_a_death_takes_none_away(tmp_path):
    ada, bea = await keys_for(tmp_path, "ada", "bea")
    async with serving(tmp_path) as served:
        client = served.client
        for total, key in enumerate((ada, ada, ada, bea)):
            assert (await post(client, total, key=key)).json()["status"] == "accepted"
        before = await scrapes(client)
        for scrape in before:
            assert scrape("extractions_total", "tenant") == {"ada": 3, "bea": 1}
            assert scrape("extraction_duration_seconds_count") == 4
            assert scrape("grammar_lookups_total") >= 4
            assert scrape("engine_state", "state") == {"ready": 1}
            assert scrape("queue_depth", tenant="bea") == 0  # Only one process has worked for her.
            usage = {each.name: each.value for each in scrape.samples}
            assert usage["process_cpu_seconds_total"] > 0
            assert usage["process_max_fds"] == 2 * resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        for scrape in await scrapes(client, bea):
            assert {each.labels.get("tenant") for each in scrape.samples} == {"bea"}
            assert scrape("extractions_total") == 1

        dead = children_of(served.parent)
        for child in dead:
            child.kill()
        await eventually(lambda: len(set(children_of(served.parent)) - set(dead)) == 2)
        assert (await post(client, 9, key=bea)).json()["status"] == "accepted"
        for scrape in await scrapes(client):
            assert scrape("extractions_total", "tenant") == {"ada": 3, "bea": 2}
            counters = {(each.name, str(each.labels)): each.value for each in scrape.samples}
            for each in before[-1].samples:
                if each.name.endswith(("_total", "_bucket", "_count", "_sum")):
                    assert counters[each.name, str(each.labels)] >= each.value
    assert served.replica.log.read_text().count("Listening on") == 1


async def test_the_limit_holds_over_all_processes_and_another_tenant_gets_its_share(tmp_path):
    ada, bea = await keys_for(tmp_path, "ada", "bea")
    gate = Gate()

    async def hold_adas(prompt):
        if "Total 77" not in prompt:
            await gate(prompt)

    async with serving(tmp_path, hold_adas, concurrency=8) as served:
        for total in range(12):
            await post(served.client, total, key=ada, later=True)
        await eventually(lambda: gate.held == 8)
        [scrape, _] = await scrapes(served.client)
        assert (gate.held, scrape("queue_depth", "status")) == (8, {"running": 8, "queued": 4})
        assert (await post(served.client, 77, key=bea)).json()["status"] == "accepted"
        await eventually(lambda: gate.held == 9)  # The call that was taken back for her is sent again.
        gate.opened.set()

        async def all_are_done():
            return (await scrapes(served.client))[0]("extractions_total", tenant="ada") == 12

        await eventually(all_are_done)


@pytest.mark.parametrize("signals", [1, 2])
async def test_a_signal_to_every_process_counts_once_and_a_second_ends_the_wait(tmp_path, signals):
    gate = Gate()
    async with serving(tmp_path, gate, drain_seconds=200) as served:
        running = [asyncio.create_task(post(served.client, total)) for total in range(2)]
        await eventually(lambda: gate.held == 2)
        family = [served.parent.pid, *descendants(served.parent.pid)]
        for pid in family:
            os.kill(pid, signal.SIGINT)
        await eventually(lambda: "Stopping." in served.replica.log.read_text())
        with pytest.raises(httpx.ConnectError):
            await served.client.get("/healthz")
        if signals == 2:
            served.parent.terminate()
        else:
            await asyncio.sleep(0.5)  # Time to give up, for a process that had taken it for two.
            gate.opened.set()
            assert [(await each).json()["status"] for each in running] == ["accepted", "accepted"]
        assert await asyncio.to_thread(served.parent.wait, 60) == 0
        await asyncio.gather(*running, return_exceptions=True)
        assert not alive(family)
    with closing(sqlite3.connect(tmp_path / "assay.db")) as database:
        statuses = database.execute("SELECT status FROM extractions").fetchall()
    assert statuses == [("queued" if signals == 2 else "accepted",)] * 2
    assert served.replica.log.read_text().count("Stopping.") == 1


def supervising(folder, model):
    program = folder / "vllm"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, fake_vllm.__file__])} "$@"\n')
    program.chmod(0o755)
    arguments = shlex.join(["--pids", str(folder / "starts")])
    return {"engine_url": "", "vllm_command": program, "vllm_args": arguments, "model": model}


async def until_both_say(client, status, words=""):
    async def both_do():
        answers = [await client.get("/readyz") for _ in range(2)]
        return all(each.status_code == status and words in each.text for each in answers)

    await eventually(both_do)


async def test_all_use_one_vllm_and_nothing_outlives_a_killed_parent(tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory() as temporary:
        monkeypatch.setenv("TMPDIR", temporary)
        async with serving(tmp_path, **supervising(tmp_path, "polite")) as served:
            await until_both_say(served.client, 200)
            [start] = (tmp_path / "starts").read_text().splitlines()
            os.kill(int(start.split()[0]), signal.SIGKILL)
            await until_both_say(served.client, 503, "vLLM is loading polite")
            await until_both_say(served.client, 200)
            family, [metrics] = descendants(served.parent.pid), Path(temporary).glob("assay-metrics-*")  # noqa: ASYNC240
            served.parent.kill()
            await eventually(lambda: not alive(family))
            assert not metrics.exists()


async def test_every_process_says_why_vllm_cannot_start(tmp_path):
    async with serving(tmp_path, **supervising(tmp_path, "missing")) as served:
        await until_both_say(served.client, 503, "missing is not a model")


async def test_a_process_that_cannot_start_again_is_tried_ever_more_slowly(tmp_path):
    async with serving(tmp_path) as served:
        with closing(sqlite3.connect(tmp_path / "assay.db")) as database, database:
            database.execute("UPDATE alembic_version SET version_num = 'later'")
        children_of(served.parent)[0].kill()

        def pauses():
            return re.findall(r"Another starts in (\S+) s", served.replica.log.read_text())

        await eventually(lambda: len(pauses()) >= 3)
        assert pauses()[:3] == ["0.25", "0.5", "1"]
        assert "set up by a newer Assay" in served.replica.log.read_text()
        assert (await post(served.client)).json()["status"] == "accepted"


async def test_the_service_stops_if_no_process_could_be_replaced(tmp_path):
    async with serving(tmp_path) as served:
        family = descendants(served.parent.pid)
        template_of(served.parent).kill()
        assert await asyncio.to_thread(served.parent.wait, 60) == 1
        await eventually(lambda: not alive(family))
    assert "Start `assay serve` again" in served.replica.log.read_text()


async def test_an_erasure_clears_the_files_that_another_process_wrote(tmp_path):
    async with serving(tmp_path) as served:
        extraction = (await post(served.client)).json()
        assert (await served.client.delete(f"/v1/extractions/{extraction['id']}")).is_success
        await eventually(
            lambda: all(b"Zanzibar" not in each.read_bytes() for each in tmp_path.glob("assay.db*"))
        )


def test_a_start_that_fails_says_why_once(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [ASSAY, "serve", "--processes", "3", "--port", str(taken.getsockname()[1])]
        env = environment(data_dir=tmp_path, engine_url=f"http://127.0.0.1:{taken.getsockname()[1]}")
        ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stderr.count("Can't listen"), "Traceback" in ran.stderr) == (1, 1, False)
