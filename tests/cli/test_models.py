"""`models.py:Bill` where a command takes a contract."""

import asyncio
import csv
import sys
from pathlib import Path

import pytest

from assay import verify
from assay.cli.arguments import with_service
from assay.cli.models import load_model
from assay.settings import Settings
from assay.workflow.access.keys import DEFAULT_TENANT, operator
from support.replicas import Replica, stand_in_engine
from support.scripted import ScriptedEngine
from support.stand_in import bill_text

MODELS = """
from __future__ import annotations

from pydantic import BaseModel, field_validator

import assay
from bill_limits import Amount, LIMIT

print("Loading the models")


class Bill(BaseModel):
    vendor: str
    total: Amount

    @field_validator("total")
    @classmethod
    def is_small(cls, total):
        if total > LIMIT:
            raise ValueError("The total is too large.")
        return total


Bills = list[Bill]
strict = assay.Contract(Bill, rules=[assay.Rule("never", "false", on_fail="reject")])
"""


def bill(total):
    return {"vendor": "Zanzibar Traders", "total": total}


def write_models(folder=".", amount="int", limit=100, source=MODELS):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "models.py").write_text(source)
    Path(folder, "bill_limits.py").write_text(f"Amount, LIMIT = {amount}, {limit}")


@pytest.fixture(autouse=True)
def files(assay, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # It would hide an edit in the same second.
    write_models()
    for total in (5, 500):
        Path(f"{total}.txt").write_text(bill_text(total))


def test_a_models_validator_starts_a_repair_and_holds_the_record(assay):
    engine = ScriptedEngine(bill(500))
    ran = assay("extract", "models.py:Bill", "500.txt", engine=engine)
    [line] = ran.lines
    assert (ran.status, line["status"], line["findings"][0]["rule"]) == (3, "needs_review", "is_small")
    assert "The total is too large." in engine.requests[1].messages[-1].content


def test_the_name_may_be_a_list_or_a_contract(assay):
    [listed] = assay("extract", "models.py:Bills", "5.txt", engine=ScriptedEngine({"items": [bill(5)]})).lines
    [strict] = assay("extract", "models.py:strict", "5.txt", engine=ScriptedEngine(bill(5))).lines
    assert (listed["data"], strict["status"]) == ({"items": [bill(5)]}, "rejected")


def test_an_edited_validator_reads_the_files_again_and_a_comment_does_not(assay):
    engine, command = ScriptedEngine(bill(5)), ("extract", "models.py:Bill", "5.txt", "-o", "out.jsonl")
    assay(*command, engine=engine)
    write_models(source=f"# Our bills.\n{MODELS}")
    assert (assay(*command).status, len(engine.requests)) == (0, 1)
    write_models(source=MODELS.replace("total > LIMIT", "total < LIMIT"))
    assert "1 needs_review" in assay(*command).err


def test_a_reviewed_record_that_the_model_refuses_fills_no_column(assay):
    command = ("extract", "models.py:Bill", "500.txt", "-o", "out.csv")

    def row():
        [only] = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
        return only

    assay(*command, engine=ScriptedEngine(bill(500)))
    with_service(
        Settings(),
        lambda service: service.reviewing.decide(
            operator(DEFAULT_TENANT), row()["id"], "accept", None, "So."
        ),
    )
    ran = assay(*command)
    assert (ran.status, "1 unfit" in ran.err) == (3, True)
    assert (row()["status"], row()["data.total"], row()["findings"]) == ("unfit", "", "rule_failed /total")


def test_a_validator_that_crashes_holds_its_record_and_says_where(assay):
    write_models(limit="None")
    [line] = assay("extract", "models.py:Bill", "5.txt", engine=ScriptedEngine(bill(5))).lines
    assert line["status"] == "needs_review"
    assert "TypeError" in line["findings"][0]["message"]
    assert "(models.py, line 19)" in line["findings"][0]["message"]


def test_what_a_server_accepts_is_put_to_the_validators(assay, tmp_path):
    with (
        stand_in_engine(tmp_path / "engine.log") as engine,
        Replica(tmp_path / "serve.log", engine_url=engine.url, data_dir=tmp_path / ".served") as replica,
    ):
        url = asyncio.run(replica.listening())
        ran = assay("extract", "models.py:Bill", "5.txt", "500.txt", "--server", url)
    assert [(line["status"], line["data"]) for line in ran.lines] == [("accepted", bill(5)), ("unfit", None)]
    assert (ran.status, "Bill.is_small" in ran.err) == (3, True)


def test_verify_runs_the_validators(assay):
    Path("reply.json").write_text('{"vendor": "Zanzibar Traders", "total": 500}')
    ran = assay("verify", "models.py:Bill", "--document", "500.txt", "--reply", "reply.json")
    assert (ran.status, ran.lines[0]["findings"][0]["rule"]) == (3, "is_small")


def test_a_stored_model_is_said_to_lack_its_validators(assay):
    added = assay("contracts", "add", "bill@1", "models.py:Bill")
    checked = assay("contracts", "check", "models.py:Bill", "--json")
    assert added.lines[0]["digest"] == checked.lines[0]["digest"]
    assert "Bill.is_small" in added.err
    assert "`Rule`" in added.err


def test_each_side_of_a_diff_gets_its_own_neighbours(assay):
    write_models("new", amount="str")
    [found] = assay("contracts", "diff", "models.py:Bill", "new/models.py:Bill", "--json").lines
    assert found["breaks"]


def test_a_file_in_a_package_may_import_from_it(assay):
    write_models("ledger", source=MODELS.replace("from bill_limits", "from .bill_limits"))
    Path("ledger/__init__.py").touch()
    assert assay("contracts", "check", "ledger/models.py:Bill").status == 0


@pytest.mark.parametrize(
    ("argument", "source", "says"),
    [
        ("gone.py:Bill", "", "There is no file gone.py"),
        ("models.py:Invoice", MODELS, "has no `Invoice`. Its models are: Bill, strict."),
        ("models.py", MODELS, "Name the model too, as models.py:NAME"),
        ("app.models:Bill", "", "by its file, as app/models.py:Bill"),
        ("models.py:LIMIT", MODELS, "Expected a subclass of pydantic.BaseModel"),
        ("models.py:Bill", "\nimport not_installed", "No module named 'not_installed' (models.py, line 2)"),
        ("models.py:Bill", "class Bill(", "SyntaxError"),
        ("models.py:Bill", "raise SystemExit(0)", "can't be imported: SystemExit"),
        ("models.py:Bill", MODELS.replace("total: Amount", "total: Sum"), "`Sum`"),
    ],
)
def test_a_mistake_is_named(assay, argument, source, says):
    write_models(source=source)
    ran = assay("extract", argument, "5.txt", engine=ScriptedEngine())
    assert (ran.status, ran.out) == (1, "")
    assert says in ran.err


def test_the_models_file_is_never_the_output(assay):
    assert "overwrite" in assay("extract", "models.py:Bill", "5.txt", "-o", "models.py").err


def test_advice_is_in_a_models_terms(assay):
    Path("reply.json").write_text('{"vendor": "Nobody", "total": 5}')
    for ran in (
        assay("extract", "models.py:Bill", "5.txt", engine=ScriptedEngine({"vendor": "Nobody", "total": 5})),
        assay("verify", "models.py:Bill", "--document", "5.txt", "--reply", "reply.json"),
        assay("contracts", "check", "models.py:Bill"),
    ):
        assert "`Annotated[..., assay.Inferred]`" in ran.out


def test_a_value_is_printed_as_read_where_the_library_gives_what_a_validator_returns(assay):
    source = MODELS.replace('"total")', '"vendor")').replace("total > LIMIT", "False")
    write_models(source=source.replace("return total", "return total.upper()"))
    ran = assay("extract", "models.py:Bill", "5.txt", engine=ScriptedEngine(bill(5)))
    assert ran.lines[0]["data"] == bill(5)
    assert (
        verify(load_model("models.py:Bill").model, bill_text(5), bill(5)).unwrap().vendor
        == "ZANZIBAR TRADERS"
    )
