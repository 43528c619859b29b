"""Cuts and types that the pages themselves settle, with no help from the model."""

import pytest

from assay.contracts.contract import build_contract
from assay.documents.reading import read_document
from assay.pipeline.split.run import split
from assay.pipeline.split.task import SplitTask, Unsure
from support.files import at, pdf
from support.scripted import ScriptedEngine
from support.splits import (
    ADVERT,
    CONTRACTS,
    CREDIT_NOTES,
    FAX_COVER,
    FOOTER,
    INVOICES,
    LEASE,
    LEASES,
    LETTERHEAD,
    ORDER,
    ORDERS,
    PAYSLIPS,
    TERMS,
    contract_with,
    invoice,
    payslip,
    split_pages,
    told,
)

A, B = invoice("HF-101"), invoice("HF-102")
REST = f"{LETTERHEAD}\nDescription\tQty\tAmount\nCustoms\t1\t35.00\nTotal due\t115.00\n{FOOTER}"
LONG = [invoice("HF-140", None), REST]
NUMBERED = [invoice("HF-150", None, foot="Page 1 of 2"), "Customs\t1\t35.00\nTotal due\t115.00\nPage 2 of 2"]
CREDIT_NOTE = A.replace("INVOICE\n", "CREDIT NOTE\nCredit note no: CN-12\n")
GERMAN = [
    "Müller Werkzeug GmbH\nRechnung Nr. 2026-044\nDatum: 04.02.2026\nBohrer 10 4,50 45,00\nÜbertrag 45,00",
    "Übertrag 45,00\nZange 1 19,00 19,00\nGesamtbetrag 64,00",
]
JAPANESE = "注文書\n注文番号: 2026-118\n注文日: 2026年2月3日\n山田製作所 御中\n合計\t2,200円"
ARABIC = "شركة النور للتجارة\nفاتورة ضريبية\nرقم الفاتورة: 5521\nالتاريخ: 2026/01/04\nالإجمالي\t575.00"
EXHIBIT = ["EXHIBIT A\nInventory\nSofa\t1\nBed\t2\nPage 1 of 2", "Chairs\t4\nLamp\t3\nPage 2 of 2"]

# Each is a list of documents: its pages, and its contract.
POST = {
    "one vendor twice": [([A], INVOICES), ([B], INVOICES)],
    "the very same twice": [([A], INVOICES), ([A], INVOICES)],
    "the same two pages twice": [
        (LONG, INVOICES),
        (LONG, INVOICES),
        (NUMBERED, INVOICES),
        (NUMBERED, INVOICES),
    ],
    "a repeated letterhead": [([A], INVOICES), (LONG, INVOICES), ([B], INVOICES)],
    "a whole head on each page": [
        ([invoice("HF-7", None), invoice("HF-7", item="Crates")], INVOICES),
        ([A], INVOICES),
    ],
    "carried forward": [(GERMAN, INVOICES), ([A], INVOICES)],
    "terms on the back": [([A, TERMS], INVOICES), ([B, TERMS], INVOICES)],
    "terms after the last page": [([*NUMBERED, f"{TERMS}\nPage 1 of 1"], INVOICES), ([ORDER], ORDERS)],
    "terms on every back": [([NUMBERED[0], TERMS, NUMBERED[1], TERMS], INVOICES), ([A], INVOICES)],
    "blank backs": [(["", A, " ", ". ,"], INVOICES), ([NUMBERED[0], "", NUMBERED[1]], INVOICES)],
    "a fax cover": [([FAX_COVER], None), ([A], INVOICES)],
    "an order and the invoice that quotes it": [([ORDER], ORDERS), ([A], INVOICES), ([ORDER], ORDERS)],
    "an invoice and its credit note": [([A], INVOICES), ([CREDIT_NOTE], CREDIT_NOTES), ([B], INVOICES)],
    "payslips with no title": [
        ([payslip("Ann Reed", "0042", 2500)], PAYSLIPS),
        ([payslip("Bo Chen", "0043", 2700)], PAYSLIPS),
    ],
    "prose with no page numbers": [([A], INVOICES), (LEASE, LEASES), ([B], INVOICES)],
    "an exhibit that numbers itself": [([*LEASE, *EXHIBIT], LEASES), ([A], INVOICES)],
    "an original and its marked copy": [([f"ORIGINAL\n{A}", f"DUPLICATE\n{A}"], INVOICES), ([B], INVOICES)],
    "a slip to send back": [
        ([A, f"{LETTERHEAD}\nREMITTANCE ADVICE\nInvoice no: HF-101\nAmount due: 200.00"], INVOICES)
    ],
    "other scripts": [([JAPANESE], ORDERS), ([ARABIC], INVOICES), (GERMAN, INVOICES)],
}


def joined(documents):
    pages, expected = [], []
    for own, contract in documents:
        expected.append((len(pages) + 1, len(pages) + len(own), contract))
        pages += own
    return pages, expected


@pytest.mark.parametrize("name", POST)
async def test_everyday_post_is_split_without_doubt_or_a_model_call(name):
    pages, expected = joined(POST[name])
    engine = ScriptedEngine("nonsense")
    assert told(await split_pages(pages, engine=engine)) == expected
    assert engine.requests == []


@pytest.mark.parametrize(
    "header",
    [
        "03/03/2026 10:41 FAX 01482555011 HERON P.{0:03}/{1:03}",
        "From: Heron  To: 5550100  Page {0} of {1}  2026-03-03",
    ],
)
@pytest.mark.parametrize("name", POST)
async def test_a_fax_machine_s_page_numbers_change_nothing(name, header):
    pages, expected = joined(POST[name])
    faxed = [f"{header.format(number, len(pages))}\n{page}" for number, page in enumerate(pages, 1)]
    assert told(await split_pages(faxed)) == expected


async def test_invoices_that_were_printed_as_one_numbered_batch_are_cut():
    pages = [invoice(f"HF-{number}01", f"{number}0.00", foot=f"Page {number} of 3") for number in (1, 2, 3)]
    assert told(await split_pages(pages)) == [(1, 1, INVOICES), (2, 2, INVOICES), (3, 3, INVOICES)]


async def test_a_numbered_report_with_a_section_for_each_person_is_one_document():
    visits = contract_with("site inspector visit_date findings")
    page = "Yearly inspections, Marsh Bakery\nSite: {}\nInspector: {}\nVisit date: {} May 2026\n"
    page += "Findings: none\nPage {} of 3"
    sections = [("York", "Ann Reed", 4, 1), ("Hull", "Bo Chen", 9, 2), ("Bath", "Una Bell", 12, 3)]
    assert told(await split_pages([page.format(*each) for each in sections], [visits])) == [(1, 3, visits)]


CHECK = "Heron Freight Ltd\nYearly licence checks\nDriver: {}\nLicence no: {}\nPenalty points: 0"
CHECKS = [
    CHECK.format(*each) for each in (("Ann Reed", "R4410"), ("Bo Chen", "C9921"), ("Una Bell", "B1077"))
]
DRIVER = contract_with("driver licence_number penalty_points")
DRIVERS = build_contract(
    {"type": "object", "properties": {"rows": {"type": "array", "items": DRIVER.written}}}
)


async def test_like_forms_are_documents_under_a_contract_for_one_and_sections_under_a_list():
    assert told(await split_pages(CHECKS, [DRIVER])) == [(1, 1, DRIVER), (2, 2, DRIVER), (3, 3, DRIVER)]
    assert told(await split_pages(CHECKS, [DRIVERS])) == [(1, 3, DRIVERS)]


async def test_sections_of_a_list_that_number_themselves_are_left_to_a_person():
    pages = [f"{page}\nPage 1 of 1" for page in CHECKS]
    assert told(await split_pages(pages, [DRIVERS])) == [(1, 3, DRIVERS, Unsure.INSIDE)]


async def test_a_contract_for_a_list_of_invoices_keeps_them_together():
    listed = {"type": "array", "items": contract_with("invoice_number total").written}
    batches = build_contract(
        {"type": "object", "properties": {"vendor": {"type": "string"}, "invoices": listed}}
    )
    assert told(await split_pages([A, invoice("HF-102", "95.00")], [batches])) == [(1, 2, batches)]


async def test_parts_of_one_report_that_each_have_a_page_1_are_left_to_a_person():
    results = contract_with("patient sample_number collected_on result")
    page = "City Pathology\nPatient: Raj Nair\nSample no: 551201\nCollected on: 02/02/2026\n"
    page += "Result\n{}\nPage 1 of 1"
    pages = [page.format("Sodium is 140"), page.format("Thyroxine is 15")]
    assert told(await split_pages(pages, [results])) == [(1, 2, results, Unsure.INSIDE)]


async def test_an_insert_between_two_numbered_pages_is_part_of_their_document():
    pages = [invoice("HF-150", None, foot="Page 1 of 3"), ORDER, "Total due\t115.00\nPage 3 of 3", A]
    assert told(await split_pages(pages)) == [(1, 3, INVOICES), (4, 4, INVOICES)]


async def test_a_title_page_and_contents_go_with_the_page_1_after_them():
    contents = "Contents\nProperty\t1\nRent\t1\nNotice\t3"
    numbered = [f"{page}\nPage {number}" for number, page in enumerate(LEASE, 1)]
    stretches = await split_pages(
        [A, "RESIDENTIAL LEASE AGREEMENT\nIda Frost and Tom Vale", contents, *numbered]
    )
    assert told(stretches) == [(1, 1, INVOICES), (2, 6, LEASES)]


@pytest.mark.parametrize("contracts", [CONTRACTS, [INVOICES]], ids=["several", "one"])
async def test_an_advert_is_unrecognised_and_kept_out_of_the_invoices(contracts):
    stretches = told(await split_pages([A, ADVERT, B], contracts))
    assert [each[:3] for each in stretches] == [(1, 1, INVOICES), (2, 2, None), (3, 3, INVOICES)]


async def test_an_order_is_no_invoice_though_it_has_an_invoice_s_fields():
    assert told(await split_pages([A, ORDER], [INVOICES])) == [(1, 1, INVOICES), (2, 2, None)]


async def test_a_credit_note_under_a_contract_for_invoices_is_left_to_a_person():
    assert told(await split_pages([CREDIT_NOTE], [INVOICES])) == [(1, 1, INVOICES, Unsure.TYPE)]


async def test_two_contracts_that_fit_equally_leave_the_type_unsure():
    [stretch] = await split_pages([A], [INVOICES, contract_with("invoice_no date supplier total")])
    assert stretch.is_recognised
    assert stretch.unsure_of == {Unsure.TYPE}


HOTEL_BILL = A.replace("Heron Freight Ltd", "Harbour Hotel Ltd")
KEYS = {"type": "object", "properties": {key: {"type": "string"} for key in ("number", "date", "total")}}
TOLD_APART = {
    "name": lambda word: build_contract(KEYS, name=f"{word}-invoice", version=1),
    "title": lambda word: build_contract(KEYS | {"title": f"{word.title()}Invoice"}),
    "description": lambda word: build_contract(KEYS | {"description": f"An invoice from {word.title()}."}),
    "prompt": lambda word: build_contract({"schema": KEYS, "prompt": f"Read this {word} invoice. Be exact."}),
}


@pytest.mark.parametrize("by", TOLD_APART)
async def test_contracts_with_the_same_fields_are_told_apart_by_what_they_say(by):
    heron, hotel = TOLD_APART[by]("heron"), TOLD_APART[by]("hotel")
    assert told(await split_pages([HOTEL_BILL, B], [heron, hotel])) == [(1, 1, hotel), (2, 2, heron)]


async def test_a_contract_s_example_shows_what_its_documents_look_like():
    slip = "Wren Quarry\nWeighbridge\nLorry: {}\nLaden: {} kg\nEmpty: 9100 kg"
    example = {"text": slip.format("AB12", 24000), "record": {"a": "AB12"}}
    weighings = build_contract(
        {"schema": {"type": "object", "properties": {"a": {"type": "string"}}}, "examples": [example]}
    )
    assert told(await split_pages([slip.format("XY77", 21000)], [INVOICES, weighings])) == [(1, 1, weighings)]


async def test_embeddings_match_fields_to_labels_in_another_language(with_embeddings):
    results = contract_with("patient test result unit reference_range")
    page = "Laboratorio Central\nPaciente: Marta Gil\nPrueba\tResultado\tUnidad\tRango de referencia\n"
    page += "Glucosa\t92\tmg/dL\t70-100"
    assert told(await split_pages([page], [*CONTRACTS, results])) == [(1, 1, results)]


async def test_a_file_with_no_text_is_one_unrecognised_document():
    assert told(await split_pages(["", "", "."])) == [(1, 3, None)]


async def test_a_pdf_s_empty_page_goes_with_the_document_before():
    def drawn(text):
        return "".join(
            at(40, 40 + 14 * row, line.replace("\t", "    ")) for row, line in enumerate(text.split("\n"))
        )

    document = read_document(pdf(drawn(A), "", drawn(ORDER)))
    stretches = await split(SplitTask(contracts=CONTRACTS, document=document), ScriptedEngine("nonsense"))
    assert told(stretches) == [(1, 2, INVOICES), (3, 3, ORDERS)]


MAIL = "From: Heron Freight <post@heron.example>\nDate: 3 March 2026\nSubject: Invoice HF-101\n\n"


@pytest.mark.parametrize(
    "body",
    [
        "",
        "Please find attached invoice 123 for 500 EUR.",
        "Hello,\nhere is our invoice no. HF-101 of 3 March 2026, with a total of 200.00.\nKind regards",
        "Your invoice is attached.\nInvoice no: HF-101\nDate: 3 March 2026\nTotal due: 200.00",
        "Anbei unsere Rechnung.\nRechnung Nr. 2026-044\nDatum: 04.02.2026\nGesamtbetrag: 64,00",
    ],
)
async def test_a_cover_note_is_no_document(body):
    assert await split_pages([MAIL + body], is_cover_note=True) == []


async def test_a_mail_s_body_that_is_itself_an_invoice_is_a_document():
    body = f"{MAIL}{A}\nOur terms of sale are attached."
    assert told(await split_pages([body], is_cover_note=True)) == [(1, 1, INVOICES)]
