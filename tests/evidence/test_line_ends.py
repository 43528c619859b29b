"""A word or a code that is broken at a line's end is evidence for all of it, and not for its first half."""

import pytest

from assay import jsonvalues
from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.documents.reading import read_document
from assay.task import Task
from support.files import at, pdf, pdf_meaning
from support.places import TEXT, faults_in

BESIDE = ("Thank you", "Call again", "See you")


def as_text(lines):
    return Document("\n".join(lines))


def as_text_in_columns(lines):
    return Document("\n".join(f"{line}\t{other}" for line, other in zip(lines, BESIDE, strict=False)))


def as_pdf(lines, beside=()):
    foreign = sorted({each for line in lines for each in line if not each.isascii()})
    meanings = dict(zip("àáâãäåèéêëñòóôõöùúûü", foreign, strict=False))
    drawn = {ord(meant): letter for letter, meant in meanings.items()}
    page = "".join(at(40, 40 + 12 * row, line.translate(drawn)) for row, line in enumerate(lines))
    page += "".join(at(400, 40 + 12 * row, other) for row, other in enumerate(beside[: len(lines)]))
    return read_document(pdf_meaning(meanings, page) if meanings else pdf(page))


def as_pdf_in_columns(lines):
    return as_pdf(lines, BESIDE)


def is_accepted(document, value):
    contract = build_contract({"type": "object", "properties": {"material": TEXT}})
    record = jsonvalues.dumps({"material": value})
    return not verify(Task(contract=contract, document=document), record).findings


@pytest.mark.parametrize("written", [as_text, as_text_in_columns, as_pdf, as_pdf_in_columns])
@pytest.mark.parametrize(
    ("text", "whole", "halves"),
    [
        ("stain-\nless steel", "stainless steel", ["stain", "stain-"]),
        ("stain\N{SOFT HYPHEN}\nless steel", "stainless steel", ["stain"]),
        ("STAIN-\nLESS STEEL", "STAINLESS STEEL", ["STAIN"]),
        ("Ein-\nund Ausbau", "Ein- und Ausbau", ["Ein", "Ein-"]),
        ("hand-\noperated", "hand-operated", ["hand"]),
        ("hand-\noperated stain-\nless pump", "hand-operated stainless pump", ["hand-operated stain"]),
        ("Anne-\nMarie Roy", "Anne-Marie Roy", ["Anne"]),
        ("PO-2026-\n000481", "PO-2026-000481", ["PO-2026", "PO-2026-", "PO-2026000481"]),
        ("INV-\n000481", "INV-000481", ["INV-"]),
        ("2026-\n0481", "2026-0481", ["2026"]),
        ("AB/2026/\n0481", "AB/2026/0481", ["AB/2026", "AB/2026/"]),
        ("https://example.org/a/\nb.pdf", "https://example.org/a/b.pdf", ["https://example.org/a/"]),
        ("東京電力株\n式会社", "東京電力株式会社", []),
        ("บริษัทไทย\nจำกัด", "บริษัทไทยจำกัด", []),
    ],
)
def test_a_broken_word_is_evidence_only_for_all_of_it(written, text, whole, halves):
    document = written(f"Material: {text}".split("\n"))
    assert is_accepted(document, whole)
    assert [half for half in halves if is_accepted(document, half)] == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("BBB-\nOutlook stable", "BBB-"),
        ("AB123-\nDate: 5 March 2026", "AB123"),
        ("PUNE-\n411062", "PUNE"),
        ("https://example.org/\nwww.example.net", "https://example.org/"),
        ("2026-03-01-\n2026-03-31", "2026-03-01"),
        ("1 Mar 2026-\n31 Mar 2026", "1 Mar 2026"),
        ("03-1234567/\n03-7654321", "03-1234567"),
        ("stain-\r\n    less steel", "stainless steel"),
        ("stain-\nless, or\nMaterial: stain", "stain"),
    ],
)
def test_a_mark_at_a_lines_end_may_end_the_value(text, value):
    assert is_accepted(Document(f"Material: {text}"), value)


def test_a_name_that_is_broken_in_its_legal_form_is_clipped_without_the_rest():
    text = "東京電力株\n式会社\n合計 1,200"
    assert faults_in(text, {"company": "東京電力株"}) == {("misplaced", "/company")}
    assert not faults_in(text, {"company": "東京電力株式会社"})
