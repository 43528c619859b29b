"""A long document is read in a process of its own, which can be stopped and can't harm the service."""

import asyncio
import os
from contextlib import aclosing
from importlib import import_module

import psutil
import pytest

from assay.apart import pool as pools
from assay.apart.extracting import LONG_CHARACTERS, extract
from assay.apart.messages import Order
from assay.apart.pool import Pool
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import EngineUnavailable
from assay.pipeline import run
from assay.store import queue
from assay.task import Task
from assay.workflow.service import open_service
from support.processes import eventually
from support.readers import reader
from support.records import found, on_attempts
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, Gate, bill, working

PROSE = "The parties went on to discuss other matters, none of which bears on the case.\n"
LONG = f"{TEXT}\n" + PROSE * (LONG_CHARACTERS // len(PROSE) + 1)
RULES = """
import asyncio, os, re, time
from assay.contracts.rules import Violation

def names_its_process(context):
    yield Violation(str(os.getpid()))

def holds_the_interpreter(context):
    re.match("(a*)*b", "a" * 100)

def takes_300_megabytes(context):
    takes_300_megabytes.kept = b"x" * 300_000_000
    time.sleep(0.5)
    return []

async def gives_up_on_a_thread(parent):
    await asyncio.wait([asyncio.create_task(asyncio.to_thread(time.sleep, 600))], timeout=0.1)

def dies(context):
    os._exit(9)
"""


@pytest.fixture
def under_rule(install, tmp_path):
    def contract(name):
        (tmp_path / "apart_rules.py").write_text(RULES)
        install({name: f"apart_rules:{name}"})
        return build_contract(BILL | {"rules": [{"name": "own", "python": name}]})

    return contract


def children():
    return [each for each in psutil.Process().children() if "assay.apart.child" in each.cmdline()]


def bill_reader():
    return reader(lambda shown: RIGHT if "Zanzibar" in shown else dict.fromkeys(RIGHT))


async def read_apart(contract, engine, *, deadline=120, memory=2**30, **listeners):
    async with aclosing(Pool(memory)) as pool:
        return await extract(
            pool,
            Task(contract=contract, document=Document(LONG)),
            engine,
            deadline_seconds=deadline,
            **listeners,
        )


async def test_the_outcome_is_the_pipelines_own_and_listeners_hear_every_attempt():
    contract, heard, texts = build_contract(BILL), [], []
    apart = await read_apart(
        contract, bill_reader(), on_event=on_attempts(heard.append), on_text=texts.append
    )
    in_place = await run.extract(Task(contract=contract, document=Document(LONG)), bill_reader())
    assert (apart.data, apart.fields, apart.signals) == (RIGHT, in_place.fields, in_place.signals)
    assert sorted(each.reply for each in in_place.attempts) == sorted(texts) != []
    assert list(apart.attempts) == heard
    assert children() == []


async def test_the_service_reads_a_long_text_and_a_long_file_apart(on_each_database, under_rule):
    contract = under_rule("names_its_process")
    async with working(on_each_database, bill_reader()) as service:
        for content in (LONG + "\n" * queue.CLAIMED_WHOLE_BYTES, LONG.replace("\n", "\r\n").encode()):
            extraction = await service.wait(
                "t", await service.submit("t", bill(contract=contract, content=content))
            )
            assert extraction.candidate == RIGHT
            assert int(extraction.findings[0].message) != os.getpid()


async def test_a_claim_leaves_a_long_text_in_the_database(on_each_database):
    async with open_service(on_each_database) as service:
        for content in (TEXT, LONG * 5):
            await service.submit("t", bill(content=content))
        _, rows = await service.database.write(queue.claim, list(queue.Lane), 2, 60, None)
    assert [(row.text, row.text_bytes) for row in rows] == [(TEXT, len(TEXT)), (None, 5 * len(LONG))]


async def test_work_that_nothing_can_interrupt_ends_with_the_deadline(under_rule):
    outcome = await read_apart(under_rule("holds_the_interpreter"), bill_reader(), deadline=3)
    assert (outcome.status, found(outcome)) == ("needs_review", [("deadline_exceeded",)])
    assert children() == []


async def test_a_process_is_used_again_unless_it_was_left_with_work_running(under_rule):
    task = Task(contract=under_rule("names_its_process"), document=Document(LONG))
    async with aclosing(Pool(2**30)) as pool:
        first, second = [await extract(pool, task, bill_reader(), deadline_seconds=120) for _ in range(2)]
        assert first.findings[0].message == second.findings[0].message
        await pool.carry_out(
            Order(import_module("apart_rules").gives_up_on_a_thread, ()), size=0, seconds=120
        )
        assert children() == []


async def test_giving_up_ends_the_process_and_its_calls():
    gate = Gate()
    reading = asyncio.create_task(read_apart(build_contract(BILL), ScriptedEngine(gate)))
    await eventually(lambda: gate.held)
    reading.cancel()
    await asyncio.wait([reading])
    assert (gate.held, children()) == (0, [])


async def test_an_outage_reaches_the_caller_as_it_would_in_place():
    away = EngineUnavailable("Away.", status=503)
    with pytest.raises(EngineUnavailable, match="Away") as raised:
        await read_apart(build_contract(BILL), ScriptedEngine(away))
    assert raised.value.status == 503


async def test_a_document_gets_more_memory_than_is_usual_but_no_more_than_the_limit(under_rule):
    contract = under_rule("takes_300_megabytes")
    assert pools._BASE_BYTES < 300_000_000
    assert (await read_apart(contract, bill_reader(), memory=2**30)).data == RIGHT
    outcome = await read_apart(contract, bill_reader(), memory=250_000_000)
    assert (outcome.status, found(outcome)) == ("failed", [("unreadable_document",)])
    assert "ASSAY_READ_MEMORY_BYTES" in outcome.findings[0].message


async def test_a_process_that_dies_is_an_error_and_no_more(under_rule):
    with pytest.raises(ChildProcessError, match="status 9"):
        await read_apart(under_rule("dies"), bill_reader())
