"""A reviewer's unsaved edits, on both databases."""

import asyncio

import pytest

from assay.store.edits import UnsavedEdits
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.refusals import Conflict, Forbidden, NotFound
from support.scripted import ScriptedEngine
from support.service import RIGHT, TOO_LARGE, bill, everything_stored, working


@pytest.fixture
async def service(on_each_database):
    async with working(on_each_database, ScriptedEngine(TOO_LARGE)) as service:
        yield service


async def waiting(service):
    return (await service.wait("default", await service.submit("default", bill()))).id


async def reviewer(service, tenant="default"):
    return await service.access.holder_of(await service.access.create_key(tenant, "review", "Asha"))


def typed(page, revision):
    return UnsavedEdits("basis", page, revision, f'"quokka \0 {page} {revision}"')


async def test_edits_reach_only_the_key_that_made_them_and_outlast_a_skip_and_anothers_claim(service):
    edits, id_ = service.reviewing.edits, await waiting(service)
    asha, namesake = await reviewer(service), await reviewer(service)
    await service.reviewing.queue.claim(namesake, id_)
    assert await edits.keep(asha, id_, typed("a", 1), loaded=0) is None
    await service.reviewing.queue.skip(asha, id_)

    assert [await edits.get(each, id_) for each in (asha, namesake, LOCAL_CALLER)] == [
        typed("a", 1),
        None,
        None,
    ]
    stranger = await reviewer(service, "other")
    with pytest.raises(NotFound):
        await edits.get(stranger, id_)
    with pytest.raises(NotFound):
        await edits.keep(stranger, id_, typed("a", 1), loaded=0)


async def test_a_page_overwrites_only_edits_that_it_has_seen(service):
    edits, id_ = service.reviewing.edits, await waiting(service)
    for unsaved, loaded, in_the_way, stored in [
        (typed("a", 2), 0, None, typed("a", 2)),
        (typed("a", 1), 0, None, typed("a", 2)),  # Overtaken on its way.
        (typed("b", 5), 1, typed("a", 2), typed("a", 2)),
        (typed("b", 3), 2, None, typed("b", 3)),
        (typed("a", 9), 0, typed("b", 3), typed("b", 3)),
    ]:
        assert await edits.keep(LOCAL_CALLER, id_, unsaved, loaded=loaded) == in_the_way
        assert await edits.get(LOCAL_CALLER, id_) == stored


@pytest.mark.parametrize("ending", ["decided", "erased", "revoked"])
async def test_no_edits_are_left_even_if_they_arrive_at_the_same_moment(service, ending):
    for _ in range(5):
        id_, asha = await waiting(service), await reviewer(service)

        async def keep_typing(id_=id_, asha=asha):
            for revision in range(2, 10_000):
                await service.reviewing.edits.keep(asha, id_, typed("a", revision), loaded=0)

        await service.reviewing.edits.keep(asha, id_, typed("a", 1), loaded=0)
        typing = asyncio.gather(keep_typing(), keep_typing(), return_exceptions=True)
        if ending == "decided":
            await service.reviewing.decide(LOCAL_CALLER, id_, "accept", RIGHT, None)
        elif ending == "erased":
            await service.records.erase("default", id_)
        else:
            await service.access.revoke_key(asha.person)
        refusal = {"decided": Conflict, "erased": NotFound, "revoked": Forbidden}[ending]
        assert [type(each) for each in await typing] == [refusal, refusal]
    assert "quokka" not in await everything_stored(service)
