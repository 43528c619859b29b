"""`assay extract A,B FILE --split`, in this process and through a server."""

from pathlib import Path

import pytest

from assay.jsonvalues import dumps
from support import post
from support.exports import sheets_of
from support.listening import on_its_own_thread
from support.post import as_pdf, delivery, invoice
from support.scripted import ScriptedEngine

MODELS = '''
from pydantic import BaseModel, field_validator

class Invoice(BaseModel):
    """An invoice from a supplier."""
    invoice_number: str
    total: int

    @field_validator("total")
    @classmethod
    def is_small(cls, total):
        assert total < 600
        return total
'''


@pytest.fixture(params=["here", "server"])
def split(request, assay, tmp_path):
    """Its `engine` is the one that reads."""
    Path("invoice.json").write_text(dumps(post.INVOICE | {"identity": ["/invoice_number"]}))
    Path("delivery.json").write_text(dumps(post.DELIVERY))
    Path("monday.pdf").write_bytes(as_pdf([*invoice(101, 500, pages=2), *delivery(7001), *invoice(102, 640)]))
    Path("tuesday.pdf").write_bytes(as_pdf(delivery(7002)))

    def run(*arguments, contracts="invoice.json,delivery.json"):
        return assay("extract", contracts, *arguments, "--split", *where, engine=run.engine)

    if request.param == "here":
        where, run.engine = [], ScriptedEngine(post.read)
        yield run
        return
    with on_its_own_thread(tmp_path / ".served") as running:
        where, run.engine = ["--server", running.url], running.engine
        running.engine.script = [post.read]
        yield run


def test_each_document_gets_a_line_with_its_contract_and_pages(split):
    ran = split("monday.pdf", "tuesday.pdf")
    assert ran.status == 0, ran.err
    assert [
        (each["metadata"]["file"], each["pages"], next(iter(each["data"].values()))) for each in ran.lines
    ] == [
        ("monday.pdf", [1, 2], "INV-101"),
        ("monday.pdf", [3, 3], "DN-7001"),
        ("monday.pdf", [4, 4], "INV-102"),
        ("tuesday.pdf", [1, 1], "DN-7002"),
    ]
    assert len({each["contract"] for each in ran.lines}) == 2
    assert [each["asked_as"] for each in ran.lines] == ["invoice.json", "delivery.json"] * 2


def test_a_workbook_has_a_sheet_for_each_contract_and_the_run_resumes_or_starts_over(split):
    def accepted(*more):
        assert split("monday.pdf", "-o", "out.xlsx", *more).status == 0
        return [
            [row["id"] for row in rows] for rows in sheets_of(Path("out.xlsx").read_bytes()).values() if rows
        ]

    first, calls = accepted(), len(split.engine.requests)
    assert list(map(len, first)) == [2, 1]
    assert (accepted(), len(split.engine.requests)) == (first, calls)
    fresh = accepted("--fresh")
    assert (list(map(len, fresh)), set(fresh[0]) & set(first[0])) == ([2, 1], set())


def test_a_models_validators_check_only_its_own_records(split):
    Path("models.py").write_text(MODELS)
    ran = split("monday.pdf", contracts="models.py:Invoice,delivery.json")
    assert (ran.status, [each["status"] == "accepted" for each in ran.lines]) == (3, [True, True, False])


def test_several_contracts_take_the_option(assay):
    Path("a.txt").write_text("A")
    assert "--split" in assay("extract", "bill.json,gst-invoice", "a.txt").err
    assert "A,B,C" in assay("extract", "bill.json,", "a.txt", "--split").err
