"""What one correction teaches the next split."""

import pytest

from assay.pipeline.split.task import KnownDocument, Unsure
from support.splits import CONTRACTS, INVOICES, ORDERS, contract_with, invoice, split_pages, told

INBOUND, OUTBOUND = contract_with("a b"), contract_with("c d")


def timesheet(number):
    return f"TIMESHEET\nDriver: Ann Reed\nWeek: {number}\nMonday\t8\nTuesday\t{number % 9}\nPage 1 of 1"


def slip(number, way="Inbound"):
    return (
        f"Wren Quarry weighbridge\n{way}\nLorry AB{number} weighed {number}00 kg\nKeep this slip in the cab"
    )


def stub(number):
    return f"Heron Freight Ltd\nTear off and return with your cheque\nInvoice no: HF-{number}\nAmount 200.00"


def stamped(text, number):
    return f"{text}\nPage {number} of 9"


# For a number, the documents as a person would have them: the pages of each, and its contract.
CORRECTIONS = {
    "a page that looks like a document belongs to the one before": lambda n: [
        ([invoice(f"HF-{n}"), timesheet(n)], INVOICES),
        ([invoice(f"HF-{n + 1}"), timesheet(n + 1)], INVOICES),
    ],
    "pages that look like one document are several": lambda n: [([slip(n + i)], INBOUND) for i in range(3)],
    "pages of one form come in pairs": lambda n: [([slip(n + i), slip(n + i + 1)], INBOUND) for i in (0, 2)],
    "one word tells two types apart": lambda n: [([slip(n)], INBOUND), ([slip(n + 1, "Outbound")], OUTBOUND)],
    "a page with the invoice's number is none of it": lambda n: [
        ([invoice(f"HF-{n}")], INVOICES),
        ([stub(n)], None),
    ],
    "the title misleads": lambda n: [([invoice(f"HF-{n}")], ORDERS)],
    "the page numbers mislead": lambda n: [([stamped(slip(n + i), i + 3)], INBOUND) for i in range(3)],
    "a copy belongs to its original": lambda n: [([invoice(f"HF-{n + i}")] * 2, INVOICES) for i in range(2)],
}
OFFERED = [*CONTRACTS, INBOUND, OUTBOUND]


def known(documents):
    return [KnownDocument(pages=tuple(pages), contract=contract) for pages, contract in documents]


@pytest.mark.parametrize("name", CORRECTIONS)
async def test_after_one_correction_a_like_bundle_is_split_rightly_and_without_doubt(name):
    pages, expected = [], []
    for own, contract in CORRECTIONS[name](741):
        expected.append((len(pages) + 1, len(pages) + len(own), contract))
        pages += own
    assert told(await split_pages(pages, OFFERED)) != expected
    assert told(await split_pages(pages, OFFERED, known=known(CORRECTIONS[name](215)))) == expected


async def test_a_newer_correction_overrules_an_older():
    taught = known([([slip(12)], OUTBOUND), ([slip(11)], INBOUND)])
    assert told(await split_pages([slip(40)], OFFERED, known=taught)) == [(1, 1, OUTBOUND)]


async def test_a_known_invoice_of_one_page_does_not_cut_the_sender_s_longer_one():
    pages = [invoice("HF-300", None), invoice("HF-300", item="Crates")]
    assert told(await split_pages(pages, known=known([([invoice("HF-1")], INVOICES)]))) == [(1, 2, INVOICES)]


async def test_a_known_invoice_of_two_pages_does_not_join_two_of_one():
    taught = known([([invoice("HF-100", None), invoice("HF-100", item="Crates")], INVOICES)])
    stretches = await split_pages([invoice("HF-300"), invoice("HF-301")], known=taught)
    assert told(stretches) == [(1, 1, INVOICES), (2, 2, INVOICES)]


async def test_a_known_invoice_does_not_make_the_sender_s_credit_note_one():
    note = invoice("HF-300").replace("INVOICE", "CREDIT NOTE")
    stretches = await split_pages([note], [INVOICES], known=known([([invoice("HF-1")], INVOICES)]))
    assert told(stretches) == [(1, 1, INVOICES, Unsure.TYPE)]
