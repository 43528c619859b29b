import os
from pathlib import Path

import pytest

from assay.jsonvalues import dumps
from assay.learning.gate import DEFAULT_MIN_CONFIDENCE
from support.gpu_host import GpuHost, card
from support.records import STRING, closed
from support.service import RIGHT, TEXT, TOO_LARGE


@pytest.mark.parametrize(
    ("record", "status", "outcome"), [(RIGHT, 0, "accepted"), (TOO_LARGE, 3, "needs_review")]
)
def test_verify_runs_the_checks_alone(assay, record, status, outcome):
    Path("bill.txt").write_text(TEXT, encoding="utf-16")
    Path("reply.json").write_text(dumps(record), encoding="utf-8-sig")
    ran = assay("verify", "bill.json", "--document", "bill.txt", "--reply", "reply.json")
    assert (ran.status, ran.lines[0]["status"]) == (status, outcome)
    assert ran.lines[0]["fields"]["/vendor"]["evidence"][0]["start"] == 10


def test_check_shows_origins_and_enforcers_and_warns_of_free_strings(assay):
    Path("memo.json").write_text(dumps(closed(subject=STRING | {"maxLength": 9})))
    ran = assay("contracts", "check", "memo.json")
    assert ran.status == 0
    assert ["/subject", "string", "document", "type", "maxLength"] in [
        line.split() for line in ran.out.splitlines()
    ]
    assert "will need evidence: /subject" in ran.out


def test_check_refuses_an_unusable_contract_with_its_path(assay):
    Path("memo.json").write_text(dumps(closed(depot={"enum": []})))
    ran = assay("contracts", "check", "memo.json")
    assert (ran.status, ran.err.partition(":")[0]) == (1, "/properties/depot")


def test_a_stored_version_is_listed_and_never_changes(assay):
    Path("other.json").write_text(dumps(closed(a=STRING)))
    assert assay("contracts", "add", "bill@1", "bill.json").status == 0
    assert assay("contracts", "add", "bill@1", "bill.json").status == 0
    changed = assay("contracts", "add", "bill@1", "other.json")
    assert changed.status == 1
    assert "new version" in changed.err
    listed = {line["name"]: line["versions"] for line in assay("contracts", "list").lines}
    assert (listed["bill"], listed["gst-invoice"]) == ([1], [2, 3, 4])


def test_policy_changes_only_the_keys_that_are_given(assay):
    assay("contracts", "policy", "gst-invoice", "--retention-days", "30", "--redact-path", "/total")
    (policy,) = assay("contracts", "policy", "gst-invoice", "--retention-days", "off").lines
    assert (policy["retention_days"], policy["redact_paths"]) == (None, ["/total"])
    assert assay("contracts", "policy", "gst-invoice", "--retention-days", "-1").status == 2


def test_min_confidence_can_be_set_turned_off_and_reset(assay):
    for written, expected in {"80%": 0.8, "off": 0, "default": DEFAULT_MIN_CONFIDENCE}.items():
        (policy,) = assay("contracts", "policy", "gst-invoice", "--min-confidence", written).lines
        assert float(policy["min_confidence"]) == expected
    assert assay("contracts", "policy", "gst-invoice", "--min-confidence", "80").status == 2


def test_doctor_names_a_problem_and_its_fix(assay, monkeypatch):
    monkeypatch.setenv("ASSAY_VLLM_COMMAND", "no-such-program")
    ran = assay("doctor")
    assert ran.status == 1
    assert "PROBLEM ASSAY_VLLM_COMMAND" in ran.out
    assert "ok      Database" in ran.out


def test_doctor_says_which_scripts_can_be_read_and_names_a_language_that_is_missing(assay, monkeypatch):
    monkeypatch.setattr("assay.documents.formats.ocr.tesseract.installed_languages", lambda: {"eng", "ukr"})
    report = assay("doctor").out
    assert "ok      Scripts read in scans: Latin, Chinese, Japanese, Cyrillic (ukr)." in report
    assert "note    A scan is `incomplete` if it has print in Arabic (ara), " in report
    monkeypatch.setenv("ASSAY_OCR_LANGUAGES", "ukr+tha")
    assert "PROBLEM ASSAY_OCR_LANGUAGES names tha" in assay("doctor").out


def test_doctor_checks_the_driver_the_compiler_and_the_card_of_a_gpu_host(assay, tmp_path, monkeypatch):
    host = GpuHost(tmp_path)
    monkeypatch.setenv("PATH", str(host.tools), prepend=os.pathsep)
    monkeypatch.setenv("ASSAY_VLLM_COMMAND", str(host.program))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    ran = assay("doctor")
    assert ran.status == 0, ran.out
    assert all(f"ok      {part}" in ran.out for part in ("Compiler", "Driver", "GPU 0"))

    host.has(card(used=6000), driver="570.172.08", cuda="12.8")
    monkeypatch.setenv("CC", "no-such-compiler")
    ran = assay("doctor")
    assert ran.status == 1
    assert all(f"PROBLEM {part}" in ran.out for part in ("vLLM needs a C", "NVIDIA's driver", "GPU 0"))


def test_a_bad_setting_is_named(assay, monkeypatch):
    monkeypatch.setenv("ASSAY_GRAMMAR_BACKEND", "auto")
    ran = assay("doctor")
    assert ran.status == 1
    assert ran.err.startswith("ASSAY_GRAMMAR_BACKEND")
