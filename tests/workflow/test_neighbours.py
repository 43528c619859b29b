"""One tenant's load must not keep another's work from being done. Each load here would last for ever."""

import asyncio

from assay.documents.reader import FileReader
from assay.sharing.cores import usable_cores
from assay.workflow.service import open_service
from support.processes import eventually
from support.readers import reader, table_rows
from support.records import NUMBER, STRING, closed
from support.scripted import ScriptedEngine
from support.service import RIGHT, TEXT, Gate, bill, label_of, working


async def outcome(service, tenant, submission):
    return await service.wait(tenant, await service.submit(tenant, submission), 60)


async def test_documents_that_hang_the_engine_keep_no_other_tenant_out(on_each_database):
    hang, most = Gate(), 0

    def answer(request):
        nonlocal most
        most = max(most, hang.held + 1)
        return hang(request) if label_of(request) == "hangs" else RIGHT

    async with working(on_each_database, ScriptedEngine(answer), concurrency=4) as service:
        stuck = [await service.submit("loud", bill("hangs"), awaited=True) for _ in range(12)]
        await eventually(lambda: hang.held == 4)
        served = await asyncio.gather(*(outcome(service, "quiet", bill()) for _ in range(5)))
        assert [each.status for each in served] == ["accepted"] * 5
        hang.opened.set()
        for each in stuck:
            finished = await service.wait("loud", each)
            assert (finished.status, finished.usage.attempts) == ("accepted", 1)
    assert most == 4


async def test_work_that_another_replica_took_in_is_not_kept_out_either(on_each_database):
    hang = Gate()
    engine = ScriptedEngine(lambda request: hang(request) if label_of(request) == "hangs" else RIGHT)
    async with working(on_each_database, engine, concurrency=2) as service:
        for _ in range(4):
            await service.submit("loud", bill("hangs"))
        await eventually(lambda: hang.held == 2)
        async with open_service(on_each_database) as other:
            assert (await outcome(other, "quiet", bill())).status == "accepted"


async def test_slow_files_keep_no_other_tenants_file_from_being_read(on_sqlite, monkeypatch):
    slow, ask = Gate(), FileReader._ask

    async def slowly(self, job):
        if b"slow" in job.file.content:
            await slow(None)
        return await ask(self, job)

    monkeypatch.setattr(FileReader, "_ask", slowly)
    async with working(on_sqlite, ScriptedEngine(RIGHT), concurrency=10) as service:
        for _ in range(12):
            await service.submit("loud", bill(content=b"<html>slow</html>"))
        await eventually(lambda: slow.held == usable_cores())
        served = await outcome(service, "quiet", bill(content=f"<html><pre>{TEXT}</pre></html>".encode()))
        assert (served.status, slow.held) == ("accepted", usable_cores())


async def test_the_parts_of_long_tables_stay_within_the_concurrency(on_sqlite):
    row = closed(id=STRING, credit=NUMBER, debit=NUMBER)
    text = "\n".join(["id | credit | debit", *(f"T{n} | {n} | 0" for n in range(1, 601))])
    engine, flying, most = reader(lambda shown: {"rows": table_rows(shown)}), 0, 0
    [read] = engine.script

    async def count(request):
        nonlocal flying, most
        flying += 1
        most = max(most, flying)
        await eventually(lambda: most >= 3)  # However slowly the three documents start.
        await asyncio.sleep(0.05)
        flying -= 1
        return read(request)

    engine.script = [count]
    table = bill(contract=closed(rows={"type": "array", "items": row}), content=text)
    async with working(on_sqlite, engine, concurrency=3) as service:
        finished = await asyncio.gather(*(outcome(service, "t", table) for _ in range(3)))
    assert [len(each.data["rows"]) for each in finished] == [600] * 3
    assert most == 3
