"""`assay serve` as a process that is stopped, or dies."""

import asyncio

import httpx

from assay.settings import Settings
from assay.workflow.queue.runs import MAX_CRASHES
from assay.workflow.service import open_service
from support.processes import eventually
from support.replicas import Replica
from support.service import BILL, Gate, bill
from support.stand_in import BillReader, bill_text


async def test_sigterm_lets_running_work_finish_and_sends_waiting_callers_to_poll(tmp_path):
    gate = Gate()
    async with (
        BillReader(gate).listening() as engine,
        httpx.AsyncClient(trust_env=False, timeout=60) as client,
    ):
        with Replica(tmp_path / "log", data_dir=tmp_path, engine_url=engine.url, concurrency=1) as replica:
            url = f"{await replica.listening()}/v1/extractions"
            post = {
                "json": {"contract": BILL, "text": bill_text(7400)},
                "params": {"metadata": '{"a": "quokka"}'},
            }
            running = asyncio.create_task(client.post(url, **post))
            await eventually(lambda: gate.held)
            queued = asyncio.create_task(client.post(url, **post))
            while len((await client.get(url)).json()["items"]) < 2:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

            replica.popen.terminate()
            assert ((await queued).status_code, (await queued).json()["status"]) == (202, "queued")
            gate.opened.set()
            assert (await running).json()["data"] == {"vendor": "Zanzibar Traders", "total": 7400}
            assert await asyncio.to_thread(replica.popen.wait, 30) == 0

    log = replica.log.read_text()
    assert "POST /v1/extractions HTTP" in log
    assert [word for word in ("Zanzibar", "quokka", "Traceback") if word in log] == []


async def test_a_document_that_keeps_killing_its_worker_fails_and_those_beside_it_do_not(tmp_path):
    company = []  # How many other documents were running at each death.

    async def kill_on_poison(prompt):
        process = replica.popen
        running.append(prompt)
        if not company:  # The first death comes with all of them running.
            await eventually(lambda: company or ("Poison" in prompt and len(running) == len(vendors)))
        await asyncio.sleep(0.15 if "Poison" in prompt else 0.3)
        running.remove(prompt)
        if "Poison" in prompt:
            company.append(len(running))
            process.kill()

    running, vendors = [], ["Ada", "Poison", "Bea", "Cy"]
    async with open_service(Settings(data_dir=tmp_path, database_url=None)) as service:
        submitted = [await service.submit("t", bill(content=bill_text(5, each))) for each in vendors]
        outcomes = asyncio.gather(*(service.wait("t", each) for each in submitted))
        async with BillReader(kill_on_poison).listening() as engine:
            settings = {"engine_url": engine.url, "lease_seconds": 1, "processes": 1}
            with Replica(tmp_path / "log", data_dir=tmp_path, **settings) as replica:
                while not outcomes.done():
                    await eventually(lambda: outcomes.done() or replica.popen.poll() is not None)
                    if not outcomes.done():
                        replica.start()

    assert [each.status for each in outcomes.result()] == ["accepted", "failed", "accepted", "accepted"]
    assert outcomes.result()[1].findings[0].code == "worker_crashed"
    assert (len(company), company[-3:]) == (MAX_CRASHES, [0, 0, 0])
    assert company[0] > 0
