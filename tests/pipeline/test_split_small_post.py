"""A small firm's post: short documents that all name the firm, with till receipts and letters among them."""

import pytest

from assay.contracts.contract import build_contract
from assay.pipeline.split.task import Unsure
from assay.pipeline.split.titles import Title, title_in
from support.splits import CONTRACTS, INVOICES, LETTERHEAD, ORDERS, contract_with, invoice, split_pages, told

RECEIPTS = contract_with("shop date total", description="A till receipt from a shop.")
STATEMENTS = contract_with("account_number opening_balance closing_balance")
DELIVERIES = contract_with("delivery_note_number supplier delivery_date")
OFFERED = [*CONTRACTS, RECEIPTS, STATEMENTS, DELIVERIES]

FIRM = "Marshall Brothers Bakery Ltd\n12 Millbrook Lane\nYork YO1 7HH"
BILL = f"Stone Mills Ltd\n{FIRM}\nINVOICE\nInvoice no: 7731\nDate: 2 March 2026\nTotal due\t90.00"
LETTER = f"""Gale & Moss Solicitors
{FIRM}
9 March 2026
Dear Ms Marshall,
Please send orders and invoice queries to our new address from the date of this letter.
Yours sincerely"""
REMITTANCE = f"Calder Hotels plc\nRemittance advice\n{FIRM}\nDate: 27 March 2026\nF-1001\t120.00"
CONFIRMATION = "Oak Ltd\nOrder confirmation\nOrder number: 7781\nOrder date: 18 March 2026\nTotal\t80.00"


def till(coffee):
    return (
        f"CORNER MART\n12/03/2026 14:32\nCOFFEE\t{coffee}.00\nTOTAL\t{coffee}.00\n"
        f"CASH\t20.00\nCHANGE\t{20 - coffee}.00\nThank you"
    )


def statement(month, opening):
    return f"""Metro Savings
Your statement
Account number: 55667788
Statement date: 28 {month} 2026
Opening balance\t{opening}.00
02 {month}\tStanding order RENT\t20.00\t{opening - 20}.00
03 {month}\tCard payment\t10.00\t{opening - 30}.00
Closing balance\t{opening - 30}.00"""


def window_cleaning(number):
    return f"Invoice {number}\nFrom: Joe Bloggs Window Cleaning\nDate: 2 March 2026\nTotal: 35.00"


POST = {
    "the recipient is no header": [(BILL, INVOICES), (LETTER, None), (REMITTANCE, None)],
    "receipts with no title": [(BILL, INVOICES), (till(4), RECEIPTS), (till(7), RECEIPTS)],
    "a statement for each month": [
        (statement("March", 900), STATEMENTS),
        (statement("May", 870), STATEMENTS),
    ],
    "numbers of two digits": [(window_cleaning(17), INVOICES), (window_cleaning(18), INVOICES)],
    "a note": [(BILL, INVOICES), ("Hi Jo,\nThe keys are under the mat.\nSam", None)],
}


@pytest.mark.parametrize("name", POST)
async def test_it_is_split_without_doubt(name):
    pages = [page for page, _ in POST[name]]
    expected = [(at, at, contract) for at, (_, contract) in enumerate(POST[name], 1)]
    assert told(await split_pages(pages, OFFERED)) == expected


@pytest.mark.parametrize(
    ("pages", "contract"),
    [
        ([invoice("HF-1"), f"{LETTERHEAD}\nDespatch note 6610\nPallets\t2"], DELIVERIES),
        (["Sam's Gardens\nInvoice SG-400\nHedge trimming 60.00", till(4)], RECEIPTS),
    ],
)
async def test_a_second_document_is_never_joined_without_a_doubt(pages, contract):
    first, *others = await split_pages(pages, OFFERED)
    assert [each.contract for each in others] == [contract] or Unsure.INSIDE in first.unsure_of


@pytest.mark.parametrize(
    ("page", "contract"),
    [(statement("March", 900), INVOICES), (till(4), INVOICES), (CONFIRMATION, ORDERS), (BILL, RECEIPTS)],
)
async def test_a_like_genre_whose_contract_is_not_offered_goes_to_a_person(page, contract):
    (stretch,) = await split_pages([page], [contract])
    assert Unsure.TYPE in stretch.unsure_of or not stretch.is_recognised


async def test_a_till_s_tax_invoice_is_a_receipt():
    assert told(await split_pages([f"TAX INVOICE\n{till(4)}"], [RECEIPTS])) == [(1, 1, RECEIPTS)]


async def test_a_word_of_the_contract_s_name_and_a_number_start_a_document():
    services = {"type": "array", "items": {"type": "string"}}
    incidents = build_contract(
        {"title": "Incident digest", "type": "object", "properties": {"services": services}}
    )
    pages = [BILL, *(f"Incident {number}: sign-in failures\nauth-api is down." for number in (2207, 2214))]
    expected = [(1, 1, INVOICES), (2, 2, incidents), (3, 3, incidents)]
    assert told(await split_pages(pages, [INVOICES, incidents])) == expected


@pytest.mark.parametrize(
    ("cell", "genre"),
    [
        ("your electricity bill", "invoice"),
        ("ihre rechnung", "invoice"),
        ("payslip for march 2026", "payslip"),
        ("your invoice 4471", None),
        ("for invoice 4471", None),
        ("your order", None),
    ],
)
def test_your_and_for_may_be_in_a_title(cell, genre):
    assert title_in(cell) == (genre and Title(genre, is_label=False))
