"""`assay export`, on the database and through a server, and the workbooks of `assay extract`."""

import fcntl
from pathlib import Path

import pytest

from assay.jsonvalues import dumps
from assay.workflow.records import exporting
from support.exports import csv_rows, sheets_of
from support.listening import on_its_own_thread
from support.records import STRING, closed
from support.scripted import ScriptedEngine
from support.service import RIGHT, TEXT, TOO_LARGE


@pytest.fixture(params=["here", "server"])
def export(request, assay, tmp_path):
    """Runs `assay export bill.json`."""
    if request.param == "here":
        yield lambda *arguments: assay("export", "bill.json", *arguments)
        return
    with on_its_own_thread(tmp_path / ".data") as running:
        running.call(running.service.drain)  # It only answers. The commands do their own extracting.
        yield lambda *arguments: assay("export", "bill.json", *arguments, "--server", running.url)


def extract(assay, name, reply=RIGHT):
    Path(name).write_text(f"{TEXT}\n{name}")
    assay("extract", "bill.json", name, engine=ScriptedEngine(reply))


def files(ran):
    assert ran.status == 0, ran.err
    return [line["metadata"]["file"] for line in ran.lines]


def test_records_are_filtered_and_come_in_the_format_of_the_output(assay, export):
    extract(assay, "a.txt")
    extract(assay, "b.txt")
    extract(assay, "held.txt", TOO_LARGE)
    assert files(export()) == ["a.txt", "b.txt"]
    assert files(export("--metadata", "file=b.txt", "--since", "2020-01-01")) == ["b.txt"]
    assert files(export("--until", "2020-01-01T00:00:00Z")) == []
    assert export("--format", "csv").out.startswith(
        "file,id,contract,status,data.vendor,data.total,findings,"
    )
    assert "Records: 3." in export("-o", "out.xlsx", "--status", "accepted", "--status", "needs_review").err
    assert {name: len(rows) for name, rows in sheets_of(Path("out.xlsx").read_bytes()).items()} == {
        "Accepted": 2,
        "Held": 1,
    }


def test_a_bookmark_moves_on_only_after_a_whole_export(assay, export, monkeypatch):
    extract(assay, "a.txt")
    assert (files(export("--bookmark", "b")), files(export("--bookmark", "b"))) == (["a.txt"], [])
    extract(assay, "b.txt")
    Path("out.csv").write_text("earlier")
    Path("out.csv").chmod(0o600)
    before = Path("b").read_text()

    def fail(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(exporting, "_written", fail)
        ran = export("--bookmark", "b", "-o", "out.csv")
    assert (ran.status, "cut off" in ran.err or "No space" in ran.err) == (1, True)
    assert (Path("b").read_text(), Path("out.csv").read_text()) == (before, "earlier")

    export("--bookmark", "b", "-o", "out.csv", "--since", "2020-01-01")
    assert [row["file"] for row in csv_rows(Path("out.csv").read_bytes())] == ["b.txt"]
    assert Path("out.csv").stat().st_mode & 0o077 == 0


def test_a_bookmark_serves_one_export_and_one_run_at_a_time(assay):
    assert assay("export", "gst-invoice", "--bookmark", "b").status == 0
    assert "another export" in assay("export", "gst-invoice", "--bookmark", "b", "--status", "rejected").err
    assert "is not a bookmark" in assay("export", "gst-invoice", "--bookmark", "bill.json").err
    with Path(".b.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another export is using" in assay("export", "gst-invoice", "--bookmark", "b").err


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["gone"], 1, "no contract gone"),
        (["bill.json"], 1, "No extraction has been made under bill.json"),
        (["bill.json", "-o", "bill.json"], 2, "overwrite"),
        (["gst-invoice", "--rows", "/lines"], 1, "Name one of these: /unreadable"),
        (["gst-invoice", "--rows", "/line_items", "-o", "out.jsonl"], 2, "CSV and workbooks"),
        (["gst-invoice", "--format", "csv", "-o", "out.xlsx"], 2, "can't hold csv"),
        (["gst-invoice", "--since", "yesterday"], 2, "2026-03-01"),
        (["gst-invoice", "--metadata", "batch"], 2, "NAME=VALUE"),
        (["gst-invoice", "--bookmark", "x.csv", "-o", "x.csv"], 2, "of its own"),
        (["gst-invoice", "--bookmark", "nowhere/b"], 1, "can't be written"),
        (["gst-invoice", "--server", "localhost"], 1, "URL of a running Assay"),
    ],
)
def test_a_mistake_is_named(assay, arguments, status, says):
    ran = assay("export", *arguments)
    assert (ran.status, ran.out) == (status, "")
    assert says in ran.err


def test_extract_writes_a_workbook_or_a_line_for_each_item(assay):
    Path("order.json").write_text(dumps(closed(number=STRING, tags={"type": "array", "items": STRING})))
    Path("in").mkdir()
    Path("in/a.txt").write_text("Order number 007\nTags: red, green")
    engine = ScriptedEngine({"number": "007", "tags": ["red", "green"]})
    assert assay("extract", "order.json", "in", "--rows", "/tag", engine=engine).status == 2
    assert engine.requests == []
    rows = csv_rows(assay("extract", "order.json", "in", "--rows", "/tags").out.encode())
    assert [(row["data.number"], row["data.tags"]) for row in rows] == [("007", "red"), ("007", "green")]

    for _ in range(2):  # The second time, it is in the folder that is read.
        assert assay("extract", "order.json", "in", "-o", "in/out.xlsx").status == 0
    sheets = sheets_of(Path("in/out.xlsx").read_bytes())
    assert ([row["data.number"] for row in sheets["Accepted"]], len(sheets["tags"])) == (["007"], 2)
    Path("in/own.xlsx").write_bytes(b"PK\3\4")
    assert "overwrite" in assay("extract", "order.json", "in", "-o", "in/own.xlsx").err


def test_a_second_run_shows_why_it_holds_a_record_and_where_the_first_is(assay):
    Path("order.json").write_text(dumps({"schema": closed(number=STRING), "identity": ["/number"]}))
    Path("a.txt").write_text("Order number 007")
    first = assay("extract", "order.json", "a.txt", engine=ScriptedEngine({"number": "007"}))
    assert (first.status, "duplicates" in first.err) == (0, False)

    again = assay("extract", "order.json", "a.txt", "--format", "csv")
    [row] = csv_rows(again.out.encode())
    assert (row["data.number"], row["candidate"]) == ("", '{"number":"007"}')
    assert row["confidence"] == str(first.lines[0]["confidence"])
    assert row["reasons"] == "A record with the same `number` was accepted before."
    assert "duplicates of accepted records: 1" in again.err
    assert [line["id"] for line in assay("export", "order.json").lines] == [row["duplicate_of"]]
