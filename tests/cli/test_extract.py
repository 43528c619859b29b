import asyncio
import csv
import re
from pathlib import Path

import pytest

from assay.cli import extractors
from assay.cli.arguments import with_service
from assay.cli.encodings import changes_reading
from assay.engines.base import EngineMisconfigured
from assay.jsonvalues import dumps, loads
from assay.settings import Settings
from support.files import at, pdf
from support.records import STRING, closed
from support.scripted import ScriptedEngine
from support.stand_in import bill_text


def read_bill(request):
    found = re.search(r"Bill from (.+)\nTotal (-?\d+)", request.messages[-1].content)
    return {"vendor": found[1], "total": int(found[2])}


def write_bills(*totals, folder="in"):
    Path(folder).mkdir(exist_ok=True, parents=True)
    for total in totals:
        Path(folder, f"{total}.txt").write_text(bill_text(total))


def test_outcomes_come_one_a_line_in_the_order_given(assay):
    async def first_is_slow(request):
        await asyncio.sleep(0.3 if read_bill(request)["total"] == 3 else 0)
        return read_bill(request)

    write_bills(1, 2, 3)
    ran = assay(
        "extract", "bill.json", "in/3.txt", "in/1.txt", "in/2.txt", engine=ScriptedEngine(first_is_slow)
    )
    assert ran.status == 0
    assert [(line["metadata"]["file"], line["data"]["total"]) for line in ran.lines] == [
        ("in/3.txt", 3),
        ("in/1.txt", 1),
        ("in/2.txt", 2),
    ]


def test_a_folder_is_read_whole_and_one_bad_file_costs_no_other(assay):
    write_bills(1, 9999)
    write_bills(2, folder="in/sub")
    Path("in/.DS_Store").write_bytes(b"\0")
    Path("in/scan.pdf").write_bytes(b"%PDF-1.7")
    ran = assay("extract", "bill.json", "in", engine=ScriptedEngine(read_bill))
    assert ran.status == 3
    assert [line["status"] for line in ran.lines] == ["accepted", "needs_review", "failed", "accepted"]
    assert ran.lines[2]["findings"][0]["code"] == "unreadable_document"


def test_a_stopped_run_resumes_and_a_finished_one_starts_anew(assay, monkeypatch):
    def stop_at_two(request):
        if read_bill(request)["total"] == 1:
            return read_bill(request)
        if any(read_bill(each)["total"] == 1 for each in stopping.requests):
            stopping.outage = EngineMisconfigured("Gone.")
        return EngineMisconfigured("Gone.")

    write_bills(1, 2)
    monkeypatch.setenv("ASSAY_CONCURRENCY", "1")
    monkeypatch.setattr(extractors, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(extractors, "_CHECK_SECONDS", 0.1)
    stopping, resumed, again = (ScriptedEngine(step) for step in (stop_at_two, read_bill, read_bill))
    first = assay("extract", "bill.json", "in", engine=stopping)
    assert (first.status, len(first.lines)) == (1, 1)
    assert "resume" in first.err
    second = assay("extract", "bill.json", "in", engine=resumed)
    assert (second.status, second.lines[0], len(resumed.requests)) == (0, first.lines[0], 1)
    assay("extract", "bill.json", "in", engine=again)
    assert len(again.requests) == 2


def test_an_output_file_is_topped_up_with_new_and_changed_files(assay):
    engine = ScriptedEngine(read_bill)
    write_bills(1, 2)
    assay("extract", "bill.json", "in", "-o", "in/out.jsonl", engine=engine)
    write_bills(3)
    Path("in/1.txt").write_text(bill_text(7))
    assay("extract", "bill.json", "in", "-o", "in/out.jsonl")
    assert sorted(read_bill(request)["total"] for request in engine.requests) == [1, 2, 3, 7]
    assert len(Path("in/out.jsonl").read_text().splitlines()) == 3
    assay("extract", "bill.json", "in", "-o", "in/out.jsonl", "--fresh")
    assert len(engine.requests) == 7


@pytest.mark.parametrize("seller", [None, {"name": "Acme"}, {"name": "Not printed"}])
def test_the_columns_of_a_csv_are_the_schemas_whatever_the_outcomes(assay, seller):
    fields = {"seller": closed(name=STRING) | {"type": ["object", "null"]}, "p.o": {"type": "array"}}
    Path("order.json").write_text(dumps(closed(**fields) | {"required": ["seller"]}))
    Path("a.txt").write_text("From Acme")
    ran = assay(
        "extract", "order.json", "a.txt", "--format", "csv", engine=ScriptedEngine({"seller": seller})
    )
    assert (
        ran.out.splitlines()[0]
        == r"file,id,contract,status,data.seller.name,data.p\.o,findings,candidate,confidence,reasons"
    )
    assert ("assay serve" in ran.err) == (",needs_review," in ran.out)


def test_no_cell_of_a_csv_is_a_formula_and_only_accepted_records_fill_it(assay):
    vendors = ["=1+1 Ltd", "@SUM(A1)", "+x", "＝y", "Plain, Ltd"]
    for number, vendor in enumerate(vendors):
        Path(f"{number}.txt").write_text(bill_text(-5, vendor))
    Path("=big.txt").write_text(bill_text(9999))
    files = [*(f"{number}.txt" for number in range(5)), "=big.txt"]
    assay("extract", "bill.json", *files, "-o", "out.csv", engine=ScriptedEngine(read_bill))
    *accepted, held = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert [row["data.vendor"] for row in accepted] == ["'=1+1 Ltd", "'@SUM(A1)", "'+x", "'＝y", "Plain, Ltd"]
    assert accepted[0]["data.total"] == "-5"
    assert (held["file"], held["data.total"], held["findings"]) == ("'=big.txt", "", "rule_failed /total")


def test_an_input_can_come_from_each_files_name(assay):
    Path("named.json").write_text(dumps(closed(id=STRING | {"x-assay-origin": "input"}, vendor=STRING)))
    write_bills(1, 2)
    engine = ScriptedEngine({"vendor": "Zanzibar Traders"})
    ran = assay("extract", "named.json", "in", "--input", "id=B-{stem}", engine=engine)
    assert [line["data"]["id"] for line in ran.lines] == ["B-1", "B-2"]


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["bill.json", "in", "gone.txt"], 1, "no file gone.txt"),
        (["no-such-contract", "in"], 1, "no contract no-such-contract"),
        (["gone.yaml", "in"], 1, "gone.yaml can't be read"),
        (["ticket-triage", "in"], 1, "/inputs/ticket_id"),
        (["bill.json", "in", "--inputs", "{"], 2, "not JSON"),
        (["bill.json", "in", "--input", "id"], 2, "NAME=VALUE"),
        (["bill.json", "in/1.txt", "-o", "in/1.txt"], 2, "overwrite"),
        (["bill.json", "in", "-o", "in/1.txt"], 2, "overwrite"),
        (["bill.json", "in", "-o", "out.xls"], 2, "Name a .xlsx, .csv or .jsonl file"),
        (["bill.json", "in", "-o", "bill.json"], 2, "overwrite"),
        (["bill.json", "in", "-o", "nowhere/out.csv"], 1, "can't be written"),
        (["bill.json", "in", "--server", "localhost"], 1, "URL of a running Assay"),
    ],
)
def test_a_mistake_is_named_before_any_model_call(assay, arguments, status, says):
    write_bills(1)
    engine = ScriptedEngine(read_bill)
    ran = assay("extract", *arguments, engine=engine)
    assert (ran.status, ran.out, engine.requests) == (status, "", [])
    assert says in ran.err


def test_a_run_is_resumed_however_its_paths_are_spelt_and_from_wherever(assay, monkeypatch):
    engine, home = ScriptedEngine(read_bill), Path.cwd()
    write_bills(1, 2)
    assay("extract", "bill.json", "in", "-o", "out.jsonl", engine=engine)
    first = Path("out.jsonl").read_text()
    monkeypatch.chdir("in")
    assert assay("extract", "../bill.json", str(home / "in"), "-o", "../out.jsonl").status == 0
    assert ((home / "out.jsonl").read_text(), len(engine.requests)) == (first, 2)


def test_a_folders_clutter_is_passed_over_but_a_broken_link_is_not(assay):
    write_bills(1)
    for name in ("Thumbs.db", "desktop.ini", "~$bill.docx"):
        Path("in", name).write_bytes(b"\0")
    assert len(assay("extract", "bill.json", "in", engine=ScriptedEngine(read_bill)).lines) == 1
    Path("in/2.txt").symlink_to("gone.txt")
    assert "in/2.txt is a link to nothing" in assay("extract", "bill.json", "in").err


def test_a_csv_that_is_topped_up_after_expiry_keeps_all_but_the_redacted_values(assay):
    command = ("extract", "bill", "in", "-o", "out.csv")
    write_bills(1)
    assay("contracts", "add", "bill@1", "bill.json")
    assay(*command, engine=ScriptedEngine(read_bill))
    assay("contracts", "policy", "bill", "--retention-days", "0", "--redact-path", "/vendor")
    with_service(Settings(), lambda service: service.retention.sweep())
    assert "1 expired" in assay(*command).err
    (row,) = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert (row["data.vendor"], row["data.total"], row["candidate"]) == ("", "1", "")


def test_a_pdf_is_verified_with_boxes(assay):
    Path("bill.pdf").write_bytes(pdf(at(40, 40, "Acme") + at(40, 60, "Total 5.00")))
    Path("reply.json").write_text('{"vendor": "Acme", "total": 5}')
    (line,) = assay("verify", "bill.json", "--document", "bill.pdf", "--reply", "reply.json").lines
    assert [box["page"] for box in line["fields"]["/total"]["evidence"][0]["boxes"]] == [1]


@pytest.mark.parametrize("output", ["in/out.csv", "in/out.jsonl"])
def test_an_earlier_output_in_the_folder_that_is_read_is_replaced(assay, output):
    write_bills(1)
    engine = ScriptedEngine("{}")
    statuses = [assay("extract", "bill.json", "in", "-o", output, engine=engine).status for _ in range(2)]
    assert statuses == [3, 3]


def test_a_changed_encoding_reads_again_only_the_files_that_it_affects(assay, monkeypatch):
    def run():
        assay(
            "extract", "bill.json", "old.txt", "new.txt", "-o", "out.jsonl", engine=ScriptedEngine(read_bill)
        )
        return [loads(line) for line in Path("out.jsonl").read_text().splitlines()]

    Path("old.txt").write_bytes(bill_text(1, "Café Müller").encode("cp1252"))
    Path("new.txt").write_bytes(bill_text(2, "Café Müller").encode())
    held, unaffected = run()
    monkeypatch.setenv("ASSAY_LEGACY_ENCODING", "windows-1252")
    read_again, kept = run()
    assert (held["status"], read_again["status"], kept) == ("needs_review", "accepted", unaffected)
    monkeypatch.setenv("ASSAY_LEGACY_ENCODING", "latin1")  # Another label for the same encoding.
    assert run() == [read_again, kept]
    monkeypatch.setenv("ASSAY_LEGACY_ENCODING", "windows-1251")
    assert run()[0]["id"] not in (held["id"], read_again["id"])


MAIL = b"MIME-Version: 1.0\nContent-Transfer-Encoding: quoted-printable\n%b\nCaf=E9 M=FCller"


@pytest.mark.parametrize(
    ("content", "is_affected"),
    [
        (b"<p>Caf\xe9 M\xfcller", True),
        (b"<meta charset=latin1><p>Caf\xe9 M\xfcller", False),
        (MAIL % b"", True),
        (MAIL % b"Content-Type: text/plain; charset=latin1\n", False),
        (b"%PDF-1.7\n%\xe2\xe3", False),
        (b"{\\rtf Caf\xe9", False),
        ("Café".encode("utf-16"), False),
        (b"", False),
    ],
)
def test_the_encoding_affects_only_text_that_names_none(content, is_affected):
    assert changes_reading("windows-1252", content) == is_affected
