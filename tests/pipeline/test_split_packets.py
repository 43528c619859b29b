"""Documents whose parts look like documents, and pages that only look like parts."""

from assay.contracts.contract import build_contract
from support.splits import CONTRACTS, INVOICES, contract_with, invoice, split_pages

STAFF = [
    ("Ida Frost", "EM-4417", "1981-04-02"),
    ("Tom Vale", "EM-5028", "1990-11-23"),
    ("Ann Roe", "EM-6639", "1975-06-30"),
]
ROSTER = build_contract(
    {
        "type": "object",
        "title": "Crew",
        "properties": {
            "rows": {"type": "array", "items": contract_with("name badge birth_date hired").written}
        },
    }
)


def pages_of(stretches):
    return [(each.first, each.last) for each in stretches]


async def test_a_link_to_the_contents_is_no_table_of_contents():
    cover = (
        "Table of Contents\nLOAN AGREEMENT\nDated 4 May 2026\nBorrower: Oak Dental Ltd\nLender: Fen Bank plc"
    )
    lenders = "Table of Contents\nSchedule 2\nLender\tCommitment\nFen Bank plc\t900,000.57\nTotal\t900,000.57"
    loans = contract_with("borrower lender commitment", description="A loan agreement.")
    pages = [invoice("A-1") + "\nPage 1 of 1", cover, lenders, invoice("A-2") + "\nPage 1 of 1"]
    assert pages_of(await split_pages(pages, [INVOICES, loans])) == [(1, 1), (2, 3), (4, 4)]


async def test_a_title_page_a_blank_form_and_a_disclaimer_go_with_their_invoice_in_doubt():
    title = "Marsh Print Shop\nINVOICE\nYour copy is on page 2."
    blank = "INVOICE\nInvoice no:\nDate:\nBill to:\nDescription\tQty\tAmount\nTotal due"
    notice = "Disclaimer\nWe give no warranty of any kind for the advice that is printed on these pages."
    (whole,) = await split_pages([title, invoice("A-1"), blank, notice])
    assert (whole.last, whole.contract, "inside" in whole.unsure_of) == (4, INVOICES, True)


async def test_a_sheet_about_one_row_stays_with_its_list_in_doubt():
    rows = [f"{name}\t{badge}\t{born}\t2020-01-15" for name, badge, born in STAFF]
    listed = "\n".join(["Crew", "Name\tBadge\tBirth date\tHired", *rows, "Page 1 of 1"])
    sheets = [
        f"Harbour Authority Ltd\nTel 01482 555 010\nCrew record\nName: {name}\nBadge: {badge}\n"
        f"Birth date: {born}\nHired: 2020-01-15\n"
        "We certify that this person has passed our safety course, and may work on any quay.\nPage 1 of 1"
        for name, badge, born in STAFF[:2]
    ]
    (whole,) = await split_pages([listed, *sheets], [ROSTER, *CONTRACTS])
    assert (whole.last, whole.contract, "inside" in whole.unsure_of) == (3, ROSTER, True)


async def test_a_contract_for_one_trades_invoices_takes_only_those():
    keys = "invoice_number date vendor total"
    any_, hotels = (
        contract_with(keys, title="Invoice"),
        contract_with(f"{keys} quantity", title="Hotel invoice"),
    )
    for sender, wanted in (("Heron Freight", any_), ("Heron Hotel", hotels)):
        (found,) = await split_pages([invoice("A-1").replace("Heron Freight", sender)], [hotels, any_])
        assert found.contract == wanted


async def test_two_short_notes_with_no_heading_are_not_joined_without_doubt():
    notes = [
        "The search service was slow for most of the morning after a disk had filled up.",
        "Our payments provider was away for ten minutes and then came back without any help.",
    ]
    assert all({"start", "end", "inside"} & each.unsure_of for each in await split_pages(notes))


async def test_a_tills_tax_invoice_is_a_receipt_where_receipts_have_a_contract():
    receipts = contract_with("shop date total", title="Receipt")
    slip = "Corner Shop\nTAX INVOICE\nInvoice no: 88213\n03/03/2026 14:02\nMilk 2.10\nTotal 2.10"
    paid = f"{slip}\nCash 5.00\nChange 2.90"
    (found,) = await split_pages([paid], [INVOICES, receipts])
    (doubted,) = await split_pages([slip], [INVOICES, receipts])
    (alone,) = await split_pages([paid], [INVOICES])
    assert [(found.contract, found.unsure_of), (alone.contract, alone.unsure_of)] == [
        (receipts, frozenset()),
        (INVOICES, frozenset()),
    ]
    assert doubted.unsure_of == {"type"}
