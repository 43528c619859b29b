"""Checks that a caller waits for: where they run, and that the caller can't tell."""

import asyncio
import os
import time
from contextlib import aclosing

import pytest

from assay.apart.checking import SHORT_CHARACTERS, Checker, size_of_check
from assay.apart.pool import Pool, TooLarge
from assay.contracts.contract import build_contract
from assay.jsonvalues import dumps
from assay.sharing.party import work_for
from support.records import closed
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, assert_problem, serving

LONG = SHORT_CHARACTERS + 1


@pytest.fixture
async def pool():
    async with aclosing(Pool(2**30)) as pool:
        yield pool


async def is_apart(checker, tenant, size=1):
    work_for(tenant)
    return await checker.run(os.getpid, size=size) != os.getpid()


def spin(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass


async def test_a_tenant_whose_short_checks_are_costly_is_moved_apart_and_no_other(pool):
    checker = Checker(pool, 60)
    assert not await is_apart(checker, "loud")
    await checker.run(spin, 1.5, size=1)
    assert (await is_apart(checker, "loud"), await is_apart(checker, "quiet")) == (True, False)


async def test_a_process_serves_one_long_check_after_another_until_it_has_been_idle(pool):
    checker = Checker(pool, 60)
    first, second = [await checker.run(os.getpid, size=LONG) for _ in range(2)]
    assert os.getpid() != first == second
    await pool.end_idle(0)
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)


async def test_one_tenants_endless_checks_leave_room_for_anothers(pool):
    checker = Checker(pool, 600)
    work_for("loud")
    endless = [asyncio.create_task(checker.run(time.sleep, 600, size=LONG)) for _ in range(40)]
    await asyncio.sleep(0)
    assert (await is_apart(checker, "quiet"), await is_apart(checker, "quiet", LONG)) == (False, True)
    for each in endless:
        each.cancel()
    await asyncio.wait(endless)


async def test_a_check_is_stopped_at_the_deadline(pool):
    with pytest.raises(TooLarge, match="ASSAY_DEADLINE_SECONDS"):
        await Checker(pool, 0.5).run(time.sleep, 600, size=LONG)


async def test_a_long_verification_answers_as_a_short_one_does(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine()) as client:
        await client.put("/v1/contracts/bill/versions/1", json=BILL)
        for changes in (
            {},
            {"contract": "bill"},
            {"reply": dumps(TOO_LARGE)},
            {"inputs": {"unknown": 1}},
            {"contract": {"type": "array"}},
        ):
            body = {"contract": BILL, "reply": dumps(RIGHT)} | changes
            short, long = [
                await client.post("/v1/verifications", json=body | {"text": text})
                for text in (TEXT, TEXT + "\n" * LONG)
            ]
            assert (long.status_code, long.text) == (short.status_code, short.text)
            assert short.status_code in (200, 422)


async def test_a_verification_that_needs_too_much_memory_is_refused(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(), read_memory_bytes=2**26) as client:
        body = {"contract": BILL, "text": "1 " * 4_000_000, "reply": dumps(RIGHT)}
        assert_problem(await client.post("/v1/verifications", json=body), 422, "ASSAY_READ_MEMORY_BYTES")


def test_a_wide_contract_beside_a_sizeable_record_is_not_taken_for_a_short_check():
    wide = {"type": "object", "required": [f"f{number}" for number in range(3_000)]}
    assert size_of_check(BILL, 20_000, TEXT) < SHORT_CHARACTERS < size_of_check(wide, 20_000, TEXT)


async def test_a_document_that_is_too_much_to_check_can_still_be_reviewed(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(TOO_LARGE, context_tokens=10**6)) as client:
        held = await client.post("/v1/extractions", json={"contract": BILL, "text": TEXT + "\n" * LONG})
        client.service.checker._deadline_seconds = 0
        review = f"/v1/extractions/{held.json()['id']}/review"
        broken, unexplained, accepted = [
            await client.post(review, content=dumps({"decision": "accept", "data": data, "note": note}))
            for data, note in (({"vendor": 1}, "Read it."), (RIGHT, None), (RIGHT, "Read it."))
        ]
    assert_problem(broken, 422, "doesn't satisfy the schema")
    assert_problem(unexplained, 422, "say in `note`")
    assert accepted.json()["status"] == "accepted"
    assert "Only the schema could be checked" in accepted.json()["findings"][0]["message"]


BACKTRACKS = r"^(?=a)(a+)+\1$"
SLOW_VALUES = [f"{'a' * 30}{number}" for number in range(60_000)]


async def test_inputs_that_keep_a_pattern_backtracking_are_stopped_at_the_deadline(on_sqlite):
    inputs = {"properties": {"names": {"type": "array", "items": {"not": {"pattern": BACKTRACKS}}}}}
    contract = BILL | {"inputs": inputs | {"type": "object"}}
    async with serving(on_sqlite, ScriptedEngine(RIGHT), deadline_seconds=2) as client:
        body = {"contract": contract, "text": TEXT, "inputs": {"names": SLOW_VALUES}}
        assert_problem(await client.post("/v1/extractions", json=body), 422, "ASSAY_DEADLINE_SECONDS")


@pytest.mark.parametrize(
    ("schema", "characters", "is_short"),
    [
        ({"pattern": "^a+$"}, 10_000, True),
        ({"pattern": BACKTRACKS}, 1_000, True),
        ({"pattern": BACKTRACKS}, 10_000, False),
        ({"patternProperties": {BACKTRACKS: {}}}, 1_000, False),
    ],
)
def test_a_pattern_that_backtracks_is_tried_in_place_only_on_a_small_record(schema, characters, is_short):
    assert (size_of_check({"properties": {"v": schema}}, characters, TEXT) <= SHORT_CHARACTERS) == is_short


async def test_other_threads_run_while_a_pattern_backtracks_over_a_long_list():
    items = {"type": "string", "not": {"pattern": BACKTRACKS}}
    validator = build_contract(closed(names={"type": "array", "items": items})).schema.validator
    checking, turns = (
        asyncio.create_task(asyncio.to_thread(validator.is_valid, {"names": SLOW_VALUES[:200]})),
        0,
    )
    while not checking.done():
        await asyncio.sleep(0.001)
        turns += 1
    assert checking.result()
    assert turns > 10
