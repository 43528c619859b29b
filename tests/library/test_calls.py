"""What the library takes, gives and raises."""

import json
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

import assay
import assay_client
from support.files import at, pdf
from support.scripted import written_with
from support.service import BILL, RIGHT, TEXT, TOO_LARGE

ROOT = Path(__file__).parents[2]


class Bill(BaseModel):
    vendor: str
    total: Decimal


def test_a_model_and_a_pdf_give_an_instance_and_nothing_is_written(engine, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    Path("bill.pdf").write_bytes(pdf(at(40, 40, "Zanzibar Traders") + at(40, 60, "Total 7,400.10")))
    engine.script = [RIGHT]

    outcome = assay.extract(Bill, Path("bill.pdf"))

    assert (type(outcome), outcome.unwrap()) == (assay_client.Accepted, Bill(**RIGHT))
    assert outcome.fields["/total"].evidence[0].boxes[0].page == 1
    assert (outcome.usage.attempts, outcome.provenance.model, outcome.decided_by) == (1, "scripted", "checks")
    assert '"total":7400.10' in outcome.to_json()
    assert list(tmp_path.iterdir()) == [tmp_path / "bill.pdf"]


def test_a_guess_needs_review_unless_min_confidence_allows_it(engine):
    engine.script = [written_with(RIGHT, vendor=0.001)]
    [finding] = assay.extract(Bill, TEXT).findings
    assert (finding.code, finding.paths) == ("low_confidence", ["/vendor"])
    assert assay.extract(Bill, TEXT, min_confidence=0).unwrap() == Bill(**RIGHT)
    with pytest.raises(assay_client.Invalid, match="from 0 to 1"):
        assay.extract(Bill, TEXT, min_confidence=80)


def test_a_schema_a_contract_and_a_file_give_dicts(engine, tmp_path):
    (tmp_path / "bill.json").write_text(json.dumps(BILL))
    engine.script = [RIGHT]
    for contract in (BILL["schema"], BILL, tmp_path / "bill.json"):
        assert assay.extract(contract, TEXT.encode()).unwrap() == RIGHT


def test_a_bundled_contract_is_found_by_name_and_version():
    assert assay.verify("gst-invoice@2", TEXT, {}).contract == "gst-invoice@2"
    assert assay.verify("gst-invoice", TEXT, {}).contract == "gst-invoice@4"


def test_a_contract_brings_its_rules_and_inputs(engine):
    class Filed(Bill):
        batch: Annotated[str, assay.Input]

    contract = assay.Contract(Filed, rules=[assay.Rule("small", "data.total < 9000", on_fail="reject")])
    engine.script = [RIGHT, TOO_LARGE]
    assert assay.extract(contract, TEXT, inputs={"batch": "march"}).unwrap().batch == "march"
    rejected = assay.extract(contract, TEXT, inputs={"batch": "march"})
    assert isinstance(rejected, assay.Rejected)
    with pytest.raises(assay.NotAccepted, match="small /total"):
        rejected.unwrap()


def test_a_lists_paths_point_into_its_candidate(engine):
    invented = RIGHT | {"vendor": "Nobody"}
    engine.script = [{"items": [RIGHT]}, {"items": [invented]}]
    assert assay.extract(list[Bill], TEXT).unwrap() == [Bill(**RIGHT)]
    held = assay.extract(assay.Contract(list[Bill], max_repairs=0), TEXT)
    assert (held.candidate, held.findings[0].paths) == ({"items": [invented]}, ["/items/0/vendor"])


@pytest.mark.parametrize("record", [RIGHT, Bill(**RIGHT), '{"vendor": "Zanzibar Traders", "total": 7400.10}'])
def test_verify_takes_a_record_in_any_form_and_opens_no_engine(engine, record):
    assert assay.verify(Bill, TEXT, record).unwrap() == Bill(**RIGHT)
    listed = f"[{record}]" if isinstance(record, str) else [record]
    assert assay.verify(list[Bill], TEXT.encode(), listed).unwrap() == [Bill(**RIGHT)]
    assert engine.history == []


@pytest.mark.parametrize(
    ("record", "code"), [(RIGHT | {"total": 5}, "not_in_document"), ("{", "malformed_json")]
)
def test_verify_holds_a_wrong_record(record, code):
    outcome = assay.verify(Bill, TEXT, record)
    assert (type(outcome), outcome.findings[0].code) == (assay.NeedsReview, code)


@pytest.mark.parametrize("document", [b"%PDF-1.7", " \n", "\ud800"])
def test_an_unreadable_document_fails_before_a_model_loads(engine, document):
    for outcome in (assay.extract(Bill, document), assay.verify(Bill, document, RIGHT)):
        assert (type(outcome), outcome.findings[0].code) == (assay.Failed, "unreadable_document")
    assert engine.history == []


@pytest.mark.parametrize(
    ("contract", "document", "inputs", "error", "says"),
    [
        ("bill", TEXT, None, assay.NotFound, "gst-invoice"),
        ("contracts/bill.yaml", TEXT, None, assay.NotFound, "`Path`"),
        (Path("gone.yaml"), TEXT, None, assay.Invalid, "gone.yaml can't be read"),
        ({"type": "array"}, TEXT, None, assay.Invalid, "object"),
        (Bill, TEXT, {"batch": 1}, assay.Invalid, "/inputs/batch"),
        (Bill, TEXT * 100, None, assay.Invalid, "ASSAY_MAX_BODY_BYTES"),
        (Bill, Path(__file__), None, assay.Invalid, "ASSAY_MAX_BODY_BYTES"),
        (Bill, Path("gone.pdf"), None, FileNotFoundError, "gone.pdf"),
        (Bill, 5, None, TypeError, "text, bytes or a Path"),
        (Bill, TEXT, [1], TypeError, "`inputs`"),
        (int, TEXT, None, TypeError, "BaseModel.*as a dict, or a contract's name"),
        (list[str], TEXT, None, TypeError, "make it a model's field"),
        ({"number": str}, TEXT, None, TypeError, "JSON Schema.*BaseModel"),
        ({"lines": [{"price": int | None}]}, TEXT, None, TypeError, "JSON Schema.*BaseModel"),
        ({"bills": list[Bill]}, TEXT, None, TypeError, "JSON Schema.*BaseModel"),
    ],
)
def test_a_mistake_is_named_before_a_model_loads(
    engine, monkeypatch, contract, document, inputs, error, says
):
    monkeypatch.setenv("ASSAY_MAX_BODY_BYTES", "1000")
    with pytest.raises(error, match=says):
        assay.extract(contract, document, inputs=inputs)
    assert engine.history == []


def test_a_bad_setting_is_named_as_its_variable(monkeypatch):
    monkeypatch.setenv("ASSAY_CONCURRENCY", "many")
    with pytest.raises(assay.AssayError, match="ASSAY_CONCURRENCY"):
        assay.extract(Bill, TEXT)


def test_every_exported_class_is_the_clients_own():
    for name in set(assay.__all__) - {"extract", "aextract", "verify", "close"}:
        assert getattr(assay, name) is getattr(assay_client, name)
    assert "extract" in dir(assay)
    assert not hasattr(assay, "extractt")


def test_importing_assay_imports_nothing_else():
    program = "import assay, sys; print(*(m for m in sys.modules if m.startswith(('assay', 'pydantic'))))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["assay"]


def test_the_guides_example_prints_what_it_says(engine, capsys):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/library.md").read_text(), re.DOTALL)
    engine.script = ['{"items": [{"item": "Cloves", "price": 12.50}, {"item": "Pepper", "price": 8.00}]}']
    exec(example, {"__name__": __name__})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# > (.*)", example, re.MULTILINE)


@pytest.mark.parametrize("name", ["invoices/march.pdf", "C:\\in\\SCAN.JPG", "notes.txt\n", "March bill.pdf"])
def test_a_files_name_is_not_taken_for_its_text(engine, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("March bill.pdf").touch()
    with pytest.raises(assay.Invalid, match=r"pass `Path\("):
        assay.extract(list[Bill], name)
    with pytest.raises(assay.Invalid, match="as bytes"):
        assay.verify(list[Bill], name, [])
    assert engine.history == []


@pytest.mark.parametrize(
    "text",
    [b"march.pdf", "Please see march.pdf", "Files:\nmarch.pdf", "~5 in march.pdf", "a " * 300 + "march.pdf"],
)
def test_a_text_may_end_in_a_files_name(text):
    class Mention(BaseModel):
        file: str

    assert assay.verify(Mention, text, {"file": "march.pdf"}).unwrap().file == "march.pdf"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_verify_takes_json_as_bytes(encoding):
    reply = '[{"vendor": "Zanzibar Traders", "total": 7400.10}]'.encode(encoding)
    assert assay.verify(list[Bill], TEXT, reply).unwrap() == [Bill(**RIGHT)]


@pytest.mark.parametrize(
    ("record", "error"),
    [(Path("r.json"), TypeError), (None, TypeError), (Bill, TypeError), (b'"\xe9"', ValueError)],
)
def test_verify_refuses_what_is_no_record(record, error):
    with pytest.raises(error, match="record"):
        assay.verify(Bill, TEXT, record)


def test_advice_is_in_the_terms_that_the_contract_was_written_in():
    invented = RIGHT | {"vendor": "Nobody"}
    assert "`Annotated[..., assay.Inferred]`" in assay.verify(Bill, TEXT, invented).findings[0].message
    assert "`x-assay-origin: inferred`" in assay.verify(BILL, TEXT, invented).findings[0].message


def test_the_advice_on_a_fields_kind_works_in_a_model():
    class Dated(BaseModel):
        date: str

    class Advised(BaseModel):
        date: str = Field(json_schema_extra={"x-assay-kind": "text"})

    text, record = "Date: 2024-03-01 ref 77", {"date": "2024-03-01 ref 77"}
    [finding] = assay.verify(Dated, text, record).findings
    assert '`Field(json_schema_extra={"x-assay-kind": "text"})`' in finding.message
    assert assay.verify(Advised, text, record).findings == []


def test_an_unknown_encoding_is_told_which_names_are_known(monkeypatch):
    monkeypatch.setenv("ASSAY_LEGACY_ENCODING", "latin-1")
    with pytest.raises(assay.Invalid, match=r"the web's labels.*latin1"):
        assay.verify(Bill, TEXT, RIGHT)
