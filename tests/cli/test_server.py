"""`assay extract --server` against a real `assay serve`."""

import asyncio
import re
from pathlib import Path

import httpx
import pytest

from assay.jsonvalues import dumps
from support.replicas import Replica, stand_in_engine
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT
from support.stand_in import bill_text


@pytest.fixture
def server(assay, tmp_path):
    with (
        stand_in_engine(tmp_path / "engine.log") as engine,
        Replica(tmp_path / "serve.log", engine_url=engine.url, data_dir=tmp_path / ".data") as replica,
    ):
        yield asyncio.run(replica.listening())


def test_files_go_to_the_server_with_a_key_and_are_sent_once(assay, server, monkeypatch):
    for total in (1, 2):
        Path(f"{total}.txt").write_text(bill_text(total))
    command = ("extract", "bill.json", "2.txt", "1.txt", "--server", server, "-o", "out.jsonl")
    key = assay("keys", "create", "--tenant", "acme", "--role", "submit").out

    refused = assay(*command)
    assert refused.status == 1
    assert "ASSAY_API_KEY" in refused.err
    assert not Path("out.jsonl").exists()

    monkeypatch.setenv("ASSAY_API_KEY", key)
    assert assay(*command).status == 0
    first = Path("out.jsonl").read_text()
    assert ['"total":2}' in line for line in first.splitlines()] == [True, False]
    monkeypatch.setenv("ASSAY_LEGACY_ENCODING", "windows-1252")
    again = assay(*command)
    assert (again.status, "only where the server runs" in again.err) == (0, True)
    assert Path("out.jsonl").read_text() == first


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_fresh_run_finds_the_same_duplicates_and_no_more(assay, request, is_remote):
    Path("once.json").write_text(dumps(BILL | {"identity": ["/total"]}))
    for name in "ab":
        Path(f"{name}.txt").write_text(bill_text(1))
    where = ["--server", request.getfixturevalue("server")] if is_remote else []

    def statuses(*arguments):
        engine = ScriptedEngine({"vendor": re.search("Bill from (.+)", bill_text(1))[1], "total": 1})
        ran = assay("extract", "once.json", *arguments, *where, engine=engine)
        return [each["status"] for each in ran.lines]

    assert statuses("a.txt") == ["accepted"]
    assert statuses("a.txt", "b.txt", "--fresh") == ["accepted", "needs_review"]
    assert statuses("a.txt") == ["needs_review"]


def test_a_csv_has_the_columns_of_the_servers_contract_when_nothing_is_accepted(assay, server):
    assay("contracts", "add", "bill@1", "bill.json")
    Path("big.txt").write_text(bill_text(9999))
    ran = assay("extract", "bill", "big.txt", "--server", server, "--format", "csv")
    header, row = ran.out.splitlines()
    assert header == "file,id,contract,status,data.vendor,data.total,findings,candidate,confidence,reasons"
    assert ",bill@1,needs_review,,," in row


def test_an_inline_contract_can_be_named_by_its_digest(assay, server):
    Path("1.txt").write_text(bill_text(1))
    [first] = assay("extract", "bill.json", "1.txt", "--server", server).lines
    ran = assay("extract", first["contract"], "1.txt", "--server", server, "--format", "csv")
    assert f",accepted,{first['data']['vendor']},1,,," in ran.out.splitlines()[1]


def test_a_file_is_known_by_its_name_whether_it_is_read_here_or_on_the_server(assay, server):
    Path("in").mkdir()
    Path("in/März.txt").write_text(bill_text(1))
    here = assay("extract", "bill.json", "in", engine=ScriptedEngine(RIGHT))
    there = assay("extract", "bill.json", "in", "--server", server)
    for ran in (here, there):
        file = httpx.get(f"{server}/v1/extractions/{ran.lines[0]['id']}/file", trust_env=False)
        assert file.headers["content-disposition"].endswith("''M%C3%A4rz.txt")
