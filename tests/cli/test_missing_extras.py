"""The commands name an extra that the reading process can't import."""

import asyncio
import csv
import os
from contextlib import nullcontext
from pathlib import Path

import pytest

from assay.extras import EXTRAS
from assay.jsonvalues import dumps
from support.files import mail, picture, saved
from support.outlook import winmail
from support.replicas import Replica, stand_in_engine
from support.scripted import ScriptedEngine
from support.stand_in import bill_text


@pytest.fixture(autouse=True)
def files(assay, tmp_path, monkeypatch):
    Path("site").mkdir()
    absent = dict.fromkeys([*EXTRAS["ocr"], *EXTRAS["office"]])
    Path("site/sitecustomize.py").write_text(f"import sys; sys.modules.update({absent})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    Path("scan.png").write_bytes(saved(picture((40, 40, "Total 5"))))
    Path("bill.eml").write_bytes(mail(bill_text(5), terms=winmail({})).as_bytes())


def findings_in(text):
    return [row["findings"] for row in csv.DictReader(text.splitlines())]


def test_one_file_names_its_extra(assay):
    ran = assay("extract", "bill.json", "scan.png", "--format", "csv", engine=ScriptedEngine(lambda _: {}))
    assert findings_in(ran.out) == ["unreadable_document (needs the `ocr` extra)"]
    assert "The `ocr` extra is missing, so all or part of scan.png was not read. Run `pip install" in ran.err


def test_a_server_names_the_extra_for_a_file_and_for_a_part(assay, tmp_path, monkeypatch):
    with (
        stand_in_engine(tmp_path / "engine.log") as engine,
        Replica(tmp_path / "serve.log", engine_url=engine.url, data_dir=tmp_path / ".data") as replica,
    ):
        server = asyncio.run(replica.listening())
        monkeypatch.setenv("ASSAY_API_KEY", assay("keys", "create", "--tenant", "a", "--role", "submit").out)
        ran = assay(
            "extract", "bill.json", "bill.eml", *["scan.png"] * 4, "--server", server, "-o", "out.csv"
        )
    assert findings_in(Path("out.csv").read_text())[:2] == [
        "incomplete (needs the `office` extra)",
        "unreadable_document (needs the `ocr` extra)",
    ]
    assert f"The `office` extra is missing on the server at {server}, so all or part of bill.eml" in ran.err
    assert "scan.png and 1 more was not read" in ran.err
    assert "--fresh" in ran.err


def test_an_evaluation_names_the_extra(assay, monkeypatch):
    Path("cases.jsonl").write_text(dumps({"id": "a", "file": "scan.png", "expected": {"total": 5}}))
    monkeypatch.setattr("assay.cli.evaluate.open_engine", lambda _: nullcontext(ScriptedEngine(lambda _: {})))
    ran = assay("eval", "bill.json", "cases.jsonl")
    assert "The `ocr` extra is missing, so all or part of case a was not read." in ran.err
