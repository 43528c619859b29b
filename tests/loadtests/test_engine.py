"""The stand-in engine, as Assay's own client sees it."""

import asyncio
from contextlib import aclosing, asynccontextmanager

import pytest
import typer

from assay.engines.base import EngineFault, EngineMisconfigured, EngineUnavailable, Finish, Message, Request
from assay.engines.vllm import VllmEngine
from assay.jsonvalues import loads
from loadtests.engine import Behaviour, Fault, StandIn, parse_faults
from loadtests.invoices import invoice, read_invoice
from support.stand_in import listening

INVOICE = invoice("A-1", 2_000)
REQUEST = Request(messages=(Message("user", INVOICE.text),), grammar="start: /.+/", max_tokens=500)


@asynccontextmanager
async def engine_that(**behaviour):
    async with (
        listening(StandIn(read_invoice, Behaviour(**behaviour))) as url,
        aclosing(VllmEngine(url)) as engine,
    ):
        yield engine


async def test_it_reads_an_invoice_rightly():
    async with engine_that() as engine:
        completion = await engine.complete(REQUEST)
    assert {"schema_version": 3} | loads(completion.text) == INVOICE.record
    assert len(INVOICE.text.encode()) == 2_000


async def test_calls_beyond_its_concurrency_wait_their_turn():
    async with engine_that(latency=0.1, concurrency=2) as engine:
        await engine.ready()
        started = asyncio.get_running_loop().time()
        await asyncio.gather(*(engine.complete(REQUEST) for _ in range(6)))
        assert asyncio.get_running_loop().time() - started >= 0.3


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (Fault.UNAVAILABLE, EngineUnavailable),
        (Fault.DROP, EngineUnavailable),
        (Fault.MALFORMED, EngineUnavailable),
        (Fault.ERROR, EngineFault),
        (Fault.IGNORE_GRAMMAR, EngineMisconfigured),
    ],
)
async def test_each_fault_is_the_one_that_assay_takes_it_for(fault, error):
    async with engine_that(faults={fault: 1}) as engine:
        with pytest.raises(error):
            await engine.complete(REQUEST)


async def test_a_fault_spoils_about_its_share_of_the_calls():
    async with engine_that(faults={Fault.TRUNCATE: 0.25}) as engine:
        finishes = [(await engine.complete(REQUEST)).finish for _ in range(80)]
    assert 10 <= finishes.count(Finish.LENGTH) <= 30


@pytest.mark.parametrize("options", ["503", "slow=1", "503=x", "503=-1", "503=nan", "503=0.6 drop=0.6"])
def test_a_fault_that_makes_no_sense_is_refused(options):
    with pytest.raises(typer.BadParameter, match="NAME=SHARE"):
        parse_faults(options.split())
