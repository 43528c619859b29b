"""A file that holds two documents goes to review, and what only resembles one doesn't."""

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import PAGE_BREAK, Document
from assay.evidence.folding import fold
from assay.evidence.page_numbers import first_pages
from assay.jsonvalues import dumps
from assay.pipeline.run import extract
from assay.task import Task
from support.records import NUMBER, STRING, closed
from support.scripted import ScriptedEngine

INVOICE = closed(invoice_number=STRING, date=STRING, total=NUMBER)
FIRST = {"invoice_number": "INV-101", "date": "14/03/2026", "total": 80}
TERMS = "Terms of sale\n" + "Goods stay ours until they are paid for, and risk passes on delivery.\n" * 6


def invoice(number="INV-101", date="14/03/2026", total="80.00"):
    return (
        f"Heron Supplies Ltd\n12 Quay Street, Bristol\nInvoice no: {number}\nDate: {date}\n"
        f"Bill to: Alder Bakery\nFlour, one sack    {total}\nTotal: {total}\nThank you for your custom.\n"
    )


SECOND = invoice("INV-102", "21/03/2026", "95.50")


def task_for(schema, *pages):
    return Task(contract=build_contract(schema), document=Document(PAGE_BREAK.join(pages)))


def told(schema, record, *pages):
    findings = verify(task_for(schema, *pages), dumps(record)).findings
    return [each.message for each in findings if each.code == "several_documents"]


@pytest.mark.parametrize(
    "record",
    [FIRST, FIRST | {"total": 95.5}, {"invoice_number": "INV-102", "date": "21/03/2026", "total": 95.5}],
)
def test_two_invoices_are_told_first_whichever_the_record_is_of(record):
    verdict = verify(task_for(INVOICE, invoice(), SECOND), dumps(record))
    assert verdict.status == "needs_review"
    assert verdict.causes_first[0].code == "several_documents"
    assert '"INV-101" and "INV-102"' in verdict.causes_first[0].message


@pytest.mark.parametrize(
    "second",
    [
        pytest.param(invoice("INV-102"), id="for the same amount on the same day"),
        pytest.param(
            "Möller Bürobedarf GmbH\nHafenstraße 4, 20457 Hamburg\nRechnungsnummer: 2026-77\n"
            "Rechnungsdatum: 19.03.2026\nPapier, zehn Pakete    41,65\nGesamtbetrag: 41,65\n",
            id="from another seller, in another language",
        ),
    ],
)
def test_a_second_invoice_need_not_differ_in_everything_or_be_alike(second):
    assert told(INVOICE, FIRST, invoice(), second)


def test_invoices_are_told_apart_by_a_number_that_the_contract_does_not_ask_for():
    assert told(closed(total=NUMBER), {"total": 80}, invoice(), SECOND)


def test_two_payslips_are_told_by_the_labels_of_the_records_own_values():
    def payslip(name, pay):
        return f"Launaseðill\nStarfsmaður: {name}\nDeild: Lager\nÚtborgað: {pay}\n"

    schema, record = (
        closed(employee=STRING, take_home=NUMBER),
        {"employee": "Sigrún Egils", "take_home": 412500},
    )
    first = payslip("Sigrún Egils", "412500")
    assert told(schema, record, first, payslip("Bjarni Hall", "388200"))
    assert not told(schema, record, first, first)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Tea 4.00\nTotal 4.00\nPage 1 of 1", "Bun 6.50\nTotal 6.50\nPage 1 of 1"),
        ("14/03/2026 09:12\nTea 4.00\nTotal 4.00", "15/03/2026 17:40\nBun 6.50\nTotal 6.50"),
        (
            "Cafe\nTea 4.00\nTotal 4.00\nCash 10.00\nChange 6.00\nThanks",
            "Cafe\nBun 6.50\nTotal 6.50\nCard 6.50",
        ),
        (
            "Cafe\nTea 3.60\nSubtotal 3.60\nTax 0.40\nTotal 4.00",
            "Cafe\nBun 5.85\nSubtotal 5.85\nTax 0.65\nTotal 6.50",
        ),
    ],
    ids=["page numbers", "time stamps", "payments", "subtotals"],
)
def test_receipts_with_no_number_have_other_signs(first, second):
    assert told(closed(total=NUMBER), {"total": 4}, first, second)
    assert not told(closed(total=NUMBER), {"total": 4}, first, first)


@pytest.mark.parametrize("numbered", [True, False])
def test_the_second_of_two_long_invoices_is_found_in_the_middle_of_the_file(numbered):
    def long_invoice(*values):
        head, total, rest = invoice(*values).partition("Total")
        return head + "Flour, one sack, as it was ordered by phone\n" * 900 + total + rest

    schema = INVOICE if numbered else closed(total=NUMBER)
    record, mark = {key: FIRST[key] for key in schema["properties"]}, "" if numbered else "Page 1 of 20\n"
    first, second = mark + long_invoice(), mark + long_invoice("INV-102", "21/03/2026", "95.50")
    assert told(schema, record, first, second)
    assert not told(schema, record, first, first)


ONE_DOCUMENT = {
    "an original and its duplicate": [
        f"ORIGINAL\n{invoice()}Page 1 of 1",
        f"DUPLICATE\n{invoice()}Page 1 of 1",
    ],
    "a header on each page": [
        "Invoice no: INV-101\nDate: 14/03/2026\nFlour 30.00\nTotal carried forward 30.00\nPage 1 of 2",
        "Invoice no: INV-101\nDate: 14/03/2026\nYeast 50.00\nTotal: 80.00\nPage 2 of 2",
    ],
    "terms with page numbers of their own": [
        f"{invoice()}Page 1 of 1",
        f"{TERMS}Date: 20/01/2024\nPage 1 of 1",
    ],
    "a card slip": [
        invoice(),
        "HERON SUPPLIES\nCARD SALE\nTerminal: 4471\nInvoice no: 000318\nDate: 14/03/2026\nVISA ****1234\n"
        "Total: 80.00\nAPPROVED\nCardholder copy",
    ],
    "a card slip with a tip": [
        invoice(),
        "HERON SUPPLIES\nCARD SALE\nInvoice no: 000318\nDate: 14/03/2026\nVISA ****1234\n"
        "Amount: 80.00\nTip: 8.00\nTotal: 88.00\nAPPROVED\nCardholder copy",
    ],
    "a reference at the top": [
        invoice().replace("Bill to", "This corrects\nInvoice no: INV-077\nDate: 17/02/2026\nBill to")
    ],
    "a reference at the foot": [invoice() + "It replaces\nInvoice no: INV-077\nTotal: 120.00\n"],
    "a table of earlier invoices": [
        invoice() + "Still open:\n" + "".join(f"Invoice no: INV-0{n}  Total: {n}.50\n" for n in range(10, 30))
    ],
    "a total for each service, and one for both": [
        "Invoice no: INV-101\nDate: 14/03/2026\nGas\nUsage 25.00\nSubtotal 25.00\nTax 5.00\nTotal 30.00\n"
        "Water\nUsage 45.00\nSubtotal 45.00\nTax 5.00\nTotal 50.00\nGrand total 80.00"
    ],
}


@pytest.mark.parametrize("pages", ONE_DOCUMENT.values(), ids=ONE_DOCUMENT)
def test_one_document_is_not_taken_for_several(pages):
    assert told(INVOICE, FIRST, *pages) == []


def test_two_people_on_one_form_are_not_two_forms():
    text = "Application\nInsured\nName: Ruth Abelard\nAge: 41\n\nBeneficiary\nName: Simon Abelard\nAge: 12\n"
    schema = closed(insured_name=STRING, insured_age=NUMBER, beneficiary_name=STRING)
    record = {"insured_name": "Ruth Abelard", "insured_age": 41, "beneficiary_name": "Simon Abelard"}
    assert told(schema, record, text) == []


def test_a_contract_for_a_list_of_invoices_takes_several():
    schema = closed(seller=STRING, invoices={"type": "array", "items": closed(total=NUMBER)})
    record = {"seller": "Heron Supplies Ltd", "invoices": [{"total": 80}, {"total": 95.5}]}
    assert told(schema, record, invoice(), SECOND) == []


async def test_no_repair_is_spent_on_a_file_of_several_documents():
    unprinted = FIRST | {"total": 175.5}
    outcome = await extract(task_for(INVOICE, invoice(), SECOND), ScriptedEngine(unprinted))
    assert len(outcome.attempts) == 1
    assert [each.code for each in outcome.findings][:2] == ["several_documents", "not_in_document"]


@pytest.mark.parametrize(
    "text",
    [
        "Page 1 of 3",
        "Seite 1 von 2",
        "Pág. 1/4",
        "Sida 1 (2)",
        "Стр. 1 из 1",
        "第1页 共3页",
        "1/2 ページ",
        "Síða 1 af 1",
    ],
)
def test_a_first_page_is_known_in_any_language(text):
    assert len(list(first_pages(fold(text)))) == 1


@pytest.mark.parametrize(
    "text", ["Page 11 of 12", "Page 2 of 2", "1/3/2026", "Item 1 of 1", "Tea 1 x 1", "Flat 1/2, High Street"]
)
def test_other_figures_are_no_first_page(text):
    assert list(first_pages(fold(text))) == []


@pytest.mark.parametrize(
    ("description", "is_told"),
    [
        ("The total of invoice INV-101", False),
        ("The total of invoice INV-999", True),
        ("The total of the invoice, whose number is like INV-101", True),
    ],
)
def test_a_contract_may_say_which_of_the_documents_it_is_for(description, is_told):
    schema = closed(invoice_number=STRING, date=STRING, total=NUMBER | {"description": description})
    assert bool(told(schema, FIRST, invoice(), SECOND)) is is_told
