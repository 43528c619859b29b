from contextlib import nullcontext
from pathlib import Path

from assay.jsonvalues import dumps
from support.files import at, pdf
from support.scripted import ScriptedEngine
from support.service import RIGHT, TEXT


def write_cases(cases):
    Path("cases.jsonl").write_text("\n".join(dumps({"expected": RIGHT} | each) for each in cases))


def test_imported_cases_calibrate_confidence_and_show_a_bound(assay, monkeypatch):
    monkeypatch.setattr("assay.cli.waiting.open_engine", lambda _: nullcontext(ScriptedEngine(RIGHT)))
    assay("contracts", "add", "bill@1", "bill.json")
    [policy] = assay("contracts", "policy", "bill", "--max-error", "40%", "--counted-path", "/total").lines
    assert dumps([policy["max_error"], policy["counted_paths"]]) == '[0.4,["/total"]]'
    early = assay("calibrate", "bill")
    assert (early.status, early.lines[0]["status"]) == (3, "not_shown")
    assert "more reviews" in early.err

    write_cases({"id": str(number), "text": f"{TEXT}\nOrder {number}"} for number in range(80))
    assert assay("labels", "import", "bill", "cases.jsonl").lines[0]["imported"] == 80
    done = assay("calibrate", "bill")
    assert (done.status, done.lines[0]["status"], done.lines[0]["shown"]["labels"]) == (0, "shown", 30)


def test_a_cases_file_is_read_like_an_upload(assay):
    assay("contracts", "add", "bill@1", "bill.json")
    write_cases([{"id": "scan", "file": "bill.pdf"}])
    Path("bill.pdf").write_bytes(b"%PDF-1.7 ...")
    refused = assay("labels", "import", "bill", "cases.jsonl")
    assert (refused.status, 'Case "scan"' in refused.err) == (1, True)
    Path("bill.pdf").write_bytes(pdf(at(40, 40, "Zanzibar Traders 7,400.10")))
    assay("labels", "import", "bill", "cases.jsonl")
    assert assay("labels", "export", "bill").lines[0]["text"] == "Zanzibar Traders 7,400.10"


def test_an_imported_cases_other_spelling_is_right_too(assay, monkeypatch):
    monkeypatch.setattr("assay.cli.waiting.open_engine", lambda _: nullcontext(ScriptedEngine(RIGHT)))
    assay("contracts", "add", "bill@1", "bill.json")
    assay("contracts", "policy", "bill", "--max-error", "40%")
    spelled = {"expected": RIGHT | {"vendor": "Z. Traders"}, "normalized": {"/vendor": RIGHT["vendor"]}}
    write_cases({"id": str(number), "text": f"{TEXT}\nOrder {number}"} | spelled for number in range(80))
    assay("labels", "import", "bill", "cases.jsonl")
    assert assay("calibrate", "bill").lines[0]["shown"]["error"] == 0
    assert assay("labels", "export", "bill").lines[0]["normalized"] == spelled["normalized"]
