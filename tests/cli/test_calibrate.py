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


def test_a_file_learns_from_imported_cases_in_every_command(assay, monkeypatch):
    engine = ScriptedEngine(RIGHT)
    for module in ("waiting", "evaluate"):
        monkeypatch.setattr(f"assay.cli.{module}.open_engine", lambda _: nullcontext(engine))
    write_cases({"id": str(number), "text": f"{TEXT}\nOrder {number}"} for number in range(50))

    def is_shown_an_example(*options):
        engine.requests.clear()
        assay("eval", "bill.json", "cases.jsonl", "--limit", "1", "--no-cache", *options)
        return len(engine.requests[0].messages) > 2

    assert not is_shown_an_example()
    assert not Path(".data").exists()
    assert assay("calibrate", "bill.json").status == 3
    assert assay("labels", "import", "bill.json", "cases.jsonl").lines[0]["imported"] == 50
    assert is_shown_an_example()
    assert not is_shown_an_example("--no-reviews")
    done = assay("calibrate", "bill.json")
    assert (done.status, done.lines[0]["calibrated"]) == (0, True)
    Path("new.txt").write_text(f"{TEXT}\nOrder 77")
    [extraction] = assay("extract", "bill.json", "new.txt", engine=engine).lines
    assert (extraction["contract"], extraction["calibrated"]) == (done.lines[0]["contract"], True)


def test_a_files_reviews_can_be_copied_to_a_name(assay):
    write_cases([{"id": "one", "text": TEXT}])
    reference = assay("labels", "import", "bill.json", "cases.jsonl").lines[0]["contract"]
    Path("other.json").write_text(dumps({"type": "object", "properties": {"total": {"type": "number"}}}))
    assert assay("labels", "export", "other.json").lines == []
    assert "assay labels export bill.json" in assay("contracts", "add", "bill@1", "bill.json").err
    Path("cases.jsonl").write_text(assay("labels", "export", reference).out)
    assert assay("labels", "import", "bill@1", "cases.jsonl", "--examples-only").lines[0]["imported"] == 1
