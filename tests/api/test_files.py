"""Uploads: stored as sent, read by a worker, shown, and erased."""

import pytest

from assay.documents.document import Box
from assay.engines.base import EngineUnavailable
from support.files import at, ink_in, pdf
from support.scripted import ScriptedEngine
from support.service import BILL, LATER, RIGHT, TEXT, TOO_LARGE, assert_problem, everything_stored, serving

URL = "/v1/extractions?contract=bill"
PDF = pdf(
    at(40, 40, "Bill from Zanzibar Traders"), at(40, 40, "Total 7,400.10") + at(40, 80, "Amount due 9,999.00")
)


async def send(client, content=PDF, **more):
    await client.put("/v1/contracts/bill/versions/1", json=BILL)
    response = await client.post(URL, content=content, **more)
    return response.headers["location"], response.json()


def evidence_of(shown):
    return shown["fields"]["/total"]["evidence"][0]


async def test_evidence_has_a_box_that_fits_the_pages_image(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        location, shown = await send(client)
        document = (await client.get(f"{location}/document")).json()
        image = await client.get(f"{location}/pages/2")
        assert_problem(await client.get(f"{location}/pages/3"), 404, "no page 3")
    evidence, page = evidence_of(shown), document["pages"][1]
    assert document["text"][evidence["start"] : evidence["end"]] == "7,400.10"
    assert evidence["page"] == page["number"] == 2
    assert page["start"] < evidence["start"] < page["end"]
    assert image.headers["content-type"] == "image/jpeg"
    assert ink_in(image.content, Box(**evidence["boxes"][0])) > 0.05


async def test_a_file_is_kept_as_sent_before_anything_reads_it(on_sqlite):
    engine = ScriptedEngine(RIGHT)
    engine.outage = EngineUnavailable("The model is loading.")
    async with serving(on_sqlite, engine) as client:
        location, _ = await send(client, headers=LATER)
        file = await client.get(f"{location}/file")
        assert (file.content, file.headers["content-disposition"].partition(";")[0]) == (PDF, "attachment")
        assert_problem(await client.get(f"{location}/document"), 409, "not been read")


async def test_a_correction_and_a_rerun_keep_their_pages(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(TOO_LARGE)) as client:
        location, _ = await send(client)
        corrected = {"decision": "accept", "data": RIGHT | {"total": 7400.10}}
        for route, body in (("review", corrected), ("reruns", {})):
            assert evidence_of((await client.post(f"{location}/{route}", json=body)).json())["page"] == 2


async def test_expiry_and_erasure_take_the_file_and_its_pages(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        (erased, _), (expired, _) = await send(client), await send(client)
        await client.delete(erased)
        assert (await everything_stored(client.service)).count("%PDF") == 1
        await client.patch("/v1/contracts/bill/policy", json={"retention_days": 0})
        await client.service.retention.sweep()
        assert "%PDF" not in await everything_stored(client.service)
        for part in ("document", "file", "pages/1"):
            assert_problem(await client.get(f"{erased}/{part}"), 404)
            assert_problem(await client.get(f"{expired}/{part}"), 410)


async def test_a_file_of_too_many_pages_fails_by_name_and_is_kept(on_sqlite):
    async with serving(on_sqlite, engine := ScriptedEngine(RIGHT), max_pages=1) as client:
        location, shown = await send(client)
        assert (shown["status"], engine.requests) == ("failed", [])
        assert "ASSAY_MAX_PAGES" in shown["findings"][0]["message"]
        assert (await client.get(f"{location}/file")).content == PDF


@pytest.mark.parametrize("as_part", [False, True])
async def test_a_text_file_is_read_in_the_encoding_that_it_declares(on_sqlite, as_part):
    text, media_type = f"{TEXT}\nСпасибо", "text/plain; charset=koi8-r"
    content = text.encode("koi8-r")
    sent = (
        {"content": None, "files": {"file": ("bill.txt", content, media_type)}}
        if as_part
        else {"content": content, "headers": {"content-type": media_type}}
    )
    async with serving(on_sqlite, ScriptedEngine(RIGHT)) as client:
        location, _ = await send(client, **sent)
        assert (await client.get(f"{location}/document")).json()["text"] == text
        assert (await client.get(f"{location}/file")).content == content
