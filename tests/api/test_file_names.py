"""A file's name is kept however it comes, is given back with the file, and goes when the document goes."""

import pytest

from assay.documents.names import MAX_NAME_LENGTH, kept_name, name_to_save
from assay.documents.pieces import File
from assay.workflow.contracts.policies import Policy
from support.files import at, pdf
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, everything_stored, serving

PDF = pdf(at(40, 40, "Bill from Zanzibar Traders") + at(40, 60, "Total 7,400.10"))
RAW = {"params": {"contract": "bill"}, "content": TEXT}


def form(name, content=TEXT, **fields):
    return {"data": {"contract": "bill", **fields}, "files": {"file": (name, content)}}


def raw(disposition):
    return RAW | {"headers": {"Content-Disposition": disposition.encode()}}


@pytest.fixture
async def client(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        await client.service.contracts.add("default", "bill", 1, BILL)
        yield client


async def submitted(client, path="/v1/extractions", **request):
    return (await client.post(path, **request)).raise_for_status().json()["id"]


async def test_every_way_in_keeps_the_name_and_so_does_a_rerun(client):
    ways = [
        (form("Café 7.txt"), "Café 7.txt"),
        (form("C:\\Users\\asha\\scan.pdf", PDF), "scan.pdf"),
        (form("tmp81.txt", file_name="March.txt"), "March.txt"),
        ({"json": {"contract": "bill", "text": TEXT, "file_name": "a\0b.txt"}}, "ab.txt"),
        (RAW | {"params": {"contract": "bill", "file_name": "請求書.txt"}}, "請求書.txt"),
        (raw('attachment; filename="Café; 1.txt"'), "Café; 1.txt"),
        (raw("attachment; filename=Cafe.txt; filename*=UTF-8''Caf%C3%A9.txt"), "Café.txt"),
        (raw("attachment; filename*=ISO-8859-1''Caf%E9.txt"), "Café.txt"),
        (raw('attachment; filename*=x; filename*0*=y; ;"'), None),
        (form("document"), None),
        (RAW, None),
    ]
    name_of = client.service.documents.name
    for request, name in ways:
        id_ = await submitted(client, **request)
        again = await submitted(client, f"/v1/extractions/{id_}/reruns")
        assert (await name_of("default", id_), await name_of("default", again)) == (name, name)
        assert await name_of("another", id_) is None


async def test_the_file_comes_back_under_its_name(client):
    id_ = await submitted(client, **form("x", PDF, file_name='Café "7"; 50%\r\nSet-Cookie: a.pdf'))
    assert (await client.get(f"/v1/extractions/{id_}/file")).headers["content-disposition"] == (
        'attachment; filename="Caf_ _7__ 50_ Set-Cookie_ a.pdf"; '
        "filename*=UTF-8''Caf%C3%A9%20%227%22%3B%2050%25%20Set-Cookie%3A%20a.pdf"
    )


async def test_expiry_and_erasure_leave_no_name(client):
    erased = await submitted(client, **form("Okonkwo.pdf", PDF))
    await submitted(client, **form("Lindqvist.txt"))
    await client.delete(f"/v1/extractions/{erased}")
    stored = await everything_stored(client.service)
    assert ("Okonkwo" in stored, "Lindqvist" in stored) == (False, True)

    await client.service.contracts.change_policy("default", "bill", Policy(retention_days=0))
    await client.service.retention.sweep()
    assert "Lindqvist" not in await everything_stored(client.service)


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("../../etc/passwd", "passwd"),
        ("invoice\u202efdp.exe", "invoicefdp.exe"),
        (" a\x1b[2J\tb\u2028c\ud800.pdf ", "a[2J b c.pdf"),
        ("Cafe\u0301.pdf", "Café.pdf"),
        ("می\u200cخواهم.pdf", "می\u200cخواهم.pdf"),
        ("folder/", None),
        ("..", None),
    ],
)
def test_a_name_is_kept_as_harmless_text(sent, kept):
    assert kept_name(sent) == kept


def test_a_long_name_keeps_both_its_ends():
    kept = kept_name(f"start{'x' * 10**6}end.pdf")
    assert (len(kept), kept[:5], kept[-7:]) == (MAX_NAME_LENGTH, "start", "end.pdf")


@pytest.mark.parametrize(
    ("name", "content", "saved"),
    [
        ("Scan.PDF", PDF, "Scan.PDF"),
        ("scan", PDF, "scan.pdf"),
        (None, PDF, "id.pdf"),
        ("rows.csv", b"a,b", "rows.csv"),
        ("pay.bat", b"del *", "pay.bat.txt"),
        (".profile", b"rm", "profile.txt"),
        ("page.html", b"<!doctype html><script></script>", "page.html.txt"),
        ("setup.exe", b"\x1f\x8b", "setup.exe.bin"),
        ("setup.exe.", b"\x1f\x8b", "setup.exe.bin"),
    ],
)
def test_a_saved_file_opens_as_what_it_is(name, content, saved):
    assert name_to_save(File(content, name=name), "id") == saved
