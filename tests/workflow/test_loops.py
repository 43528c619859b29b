import asyncio

import pytest

from assay.concurrency import for_each
from assay.errors import AssayError
from assay.workflow.loops import LeaseLost, while_leased


async def test_a_job_ends_with_its_result_after_its_lease_was_renewed():
    renewed = asyncio.Event()

    async def renew():
        renewed.set()
        return True

    assert await while_leased(renewed.wait(), renew, lease_seconds=0.01) is True


async def test_a_job_whose_lease_is_lost_has_stopped_before_its_caller_hears():
    stopped = []

    async def job():
        try:
            await asyncio.Event().wait()
        finally:
            stopped.append(True)

    with pytest.raises(LeaseLost):
        await while_leased(job(), lambda: asyncio.sleep(0, False), lease_seconds=0.01)
    assert stopped


async def test_a_fan_out_takes_items_only_as_room_comes_free():
    taken, done, ahead = [], [], []

    async def numbers():
        for number in range(20):
            taken.append(number)
            yield number

    async def work(number):
        await asyncio.sleep(0)
        ahead.append(len(taken) - len(done))
        done.append(number)

    await for_each(numbers(), work, at_once=3)
    assert sorted(done) == list(range(20))
    assert max(ahead) == 4  # Three at work, and the next in hand.


async def test_the_first_error_of_a_fan_out_comes_out_bare_and_nothing_more_starts():
    started = []

    async def work(number):
        started.append(number)
        if number == 1:
            raise AssayError("Away.")
        await asyncio.Event().wait()

    with pytest.raises(AssayError, match="Away"):
        await for_each(range(20), work, at_once=2)
    assert started == [0, 1]
