import asyncio

import pytest

from assay.engines.base import Message, Request
from assay.engines.slots import SlottedEngine
from assay.sharing.party import work_for
from support.scripted import ScriptedEngine


class Calls:
    """Calls by name, which the engine holds until each is answered. `a1.x` is tenant a's extraction a1."""

    def __init__(self, slots):
        self.flying, self.sent, self._answers, self.tasks = [], [], {}, {}
        self._engine = SlottedEngine(ScriptedEngine(self._hold), slots)

    async def make(self, *names):
        for name in names:
            self._answers[name] = asyncio.Event()
            self.tasks[name] = asyncio.create_task(self._call(name))
            await self._settle()

    async def answer(self, name):
        self._answers[name].set()
        assert (await self.tasks[name]).text == name
        await self._settle()

    async def cancel(self, name):
        self.tasks[name].cancel()
        await self._settle()

    async def _call(self, name):
        if name != "service":
            work_for(name[0], name.partition(".")[0])
        return await self._engine.complete(
            Request(messages=(Message("user", name),), grammar="", max_tokens=1)
        )

    async def _hold(self, request):
        name = request.messages[0].content
        self.sent.append(name)
        self.flying.append(name)
        try:
            await self._answers[name].wait()
        finally:
            self.flying.remove(name)
        return name

    async def _settle(self):
        for _ in range(10):
            await asyncio.sleep(0)


async def test_a_second_tenant_takes_over_the_newest_call_which_is_then_sent_again():
    calls = Calls(3)
    await calls.make("a1", "a2", "a3", "a4", "b1")
    assert calls.flying == ["a1", "a2", "b1"]
    await calls.answer("b1")
    assert calls.flying == ["a1", "a2", "a3"]
    await calls.answer("a3")
    assert calls.sent == ["a1", "a2", "a3", "b1", "a3", "a4"]


@pytest.mark.parametrize(
    ("slots", "kept"), [(1, ["a1"]), (3, ["a1", "a2", "b1"]), (4, ["a1", "a2", "b1", "b2"])]
)
async def test_no_tenant_takes_more_than_an_equal_share_from_another(slots, kept):
    calls = Calls(slots)
    await calls.make("a1", "a2", "a3", "a4", "b1", "b2", "b3", "b4")
    assert calls.flying == kept


async def test_a_short_document_goes_before_the_further_parts_of_a_long_one():
    calls = Calls(2)
    await calls.make("a1.1", "a1.2", "a1.3", "a1.4", "a2")
    await calls.answer("a1.1")
    assert calls.flying == ["a1.2", "a2"]


async def test_the_services_own_work_waits_for_a_free_slot():
    calls = Calls(2)
    await calls.make("a1", "a2", "a3", "service")
    assert calls.flying == ["a1", "a2"]
    await calls.answer("a1")
    assert calls.flying == ["a2", "service"]


async def test_a_cancelled_call_gives_up_its_slot_or_its_place():
    calls = Calls(1)
    await calls.make("a1", "a2", "a3")
    await calls.cancel("a2")
    await calls.cancel("a1")
    assert calls.sent == ["a1", "a3"]
