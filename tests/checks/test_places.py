"""A single value's place: its label, its rivals, and the sums and the letterhead that stand in for labels."""

import pytest

from assay.checks.run import check
from assay.contracts.contract import build_contract
from assay.contracts.definition import OnFail
from assay.documents.document import Document
from assay.draft import Draft, Proposal, Source
from assay.task import Task
from support.places import DAY, NUMBER, TEXT, faults_in, verdict_on

TOTALS = "Subtotal 100.00\nTax 20.00\nTotal 120.00"
TILL = "Tea 4.20\nScone 3.10\n{} 7.30\nCASH 10.00\nCHANGE 2.70"
ROUNDED = "Total 60.31\nRounding -0.01\nTo be collected 60.30"
PREPAID = (
    "Rechnungssumme ohne USt.\t177,49\nSteuerbetrag\t20,16\nBruttosumme\t197,65\n"
    "Anzahlung\t-50,00\nZahlbetrag\t147,65"
)
PARTIES = "From: Alder Ltd\nBill to: Birchwood Mills Limited"
BLOCKS = "Alder Ltd\nVAT no: GB111222333\n\nBill to:\nBirchwood Mills\nVAT no: GB444555666\n\nTotal 9.00"
SIDE_BY_SIDE = "Seller\tBuyer\nAlder Ltd\tBirchwood Mills\n4 Quay Street\t9 Dock Road"
LETTERHEAD = (
    "Ines Varga\nALDER (UK) TRADING LTD\n4 Quay Street,\nLeeds LS1 4AB\nTel: 0113 496 0000\n"
    "2026-03-02\nTotal 9.00"
)
DATES = "Invoice date    Due date\n2026-03-02      2026-04-01"
DUE_BY = "Statement date: Feb 6, 2026\nAmount due by Feb 27, 2026: $148.62"
CARRIED = "Balance brought forward 204.18\nGrocer 86.42\nBalance carried forward 117.76"
BOXES = "1 Wages\t2 Tax withheld\n64,500.00\t3,999.00\n7 Tips\t8 Benefits"
BILL_AND_SHIP = "Bill to:\tDeliver to:\nAlder Ltd\tAlder Ltd\n4 Quay Street\t9 Dock Road"
ESTIMATED = "Subtotal $183.00\nEstimated tax $12.83\nOrder total $195.83"
BARRED = (
    "Van Dijk B.V. | Havenweg 9 | 3812 PK Amersfoort | KvK 32099871\n\nHorizon\nPostbus 410\n8000 AK Zwolle"
)
CASH_AND_CARD = "Total 55.00\nCash 20.00\nCard 35.00"
ONE_LINE = (
    "Alder Doors 4 Quay Street Leeds Tel : 0113 496 0000 VAT No : GB111222333 TAX INVOICE Invoice No . Dated "
    "AD/77 - 20 2026-03-02 Buyer Birchwood Mills 9 Dock Road Hull Place of Supply : England "
    "VAT No : GB444555666 "
    "County Name : Yorkshire Description Quantity Rate Amount Oak door 45 pcs 10 450 Total 45 pcs 1,540.00 "
    "Goods stay ours until paid for"
)
IN_ONE_LINE = {
    "seller_name": "Alder Doors",
    "seller_vat_number": "GB111222333",
    "buyer_name": "Birchwood Mills",
    "buyer_vat_number": "GB444555666",
    "invoice_number": "AD/77 - 20",
    "total": 1540,
}


@pytest.mark.parametrize(
    ("text", "record"),
    [
        (TOTALS, {"subtotal": 100, "tax": 20, "total": 120}),
        (TILL.format("TOTAL"), {"total": 7.3}),
        (TILL.format("XYZZY"), {"total": 7.3}),
        (ROUNDED, {"total": 60.3}),
        (PREPAID, {"net_total": 177.49, "tax": 20.16, "total": 197.65, "amount_due": 147.65}),
        ("Coffee 4.00\nAmount paid 4.00", {"total": 4}),
        ("Subtotal 7.00\nVAT 0.40\nNet total 7.40", {"total": 7.4}),
        ("Total 3 31.00", {"total": 31}),
        ("100.00\nSubtotal\n20.00\nTax\n120.00\nTotal", {"subtotal": 100, "tax": 20, "total": 120}),
        ("Discount 10%  5.00\nTotal 45.00", {"discount": 5, "total": 45}),
        ("Discount 10%\nTotal 45.00", {"discount": 10, "total": 45}),
        ("Subtotal 40.00\nDiscount 4.00\nTotal 36.00", {"net_amount": 36}),
        ("Discount -2.50\nTotal 9.00", {"discount": 2.5, "total": 9}),
        ("Discount -2.50\nTotal 9.00", {"discount": -2.5, "total": 9}),
        ("DELIVERY NOTE 44\nDate: 2026-03-05", {"delivery_note_date": "2026-03-05"}),
        ("Total 3 items 31.00", {"total": 31}),
        ("Ending balance\t2026-07-31\t682.22\n\nLoan\nNew balance\t13.01", {"ending_balance": 682.22}),
        ("ALDER BOOKS\nTel: 555 0171 22\nSold by: B1187 Ida Osei", {"merchant": "ALDER BOOKS"}),
        ("Terms: Net 30\nShelf 40.00\nTotal 40.00", {"net_amount": 40}),
        ("Alder Ltd\nVAT no: GB318447109", {"vat": "GB318447109", "supplier_vat": "GB318447109"}),
        ("Alter Kontostand vom 30.06.2026\t412,80", {"opening_balance": 412.8}),
        ("Итого 100,00\nНДС 15,00\nВсего к оплате 120,00", {"subtotal": 100, "total": 120}),
        ("From: ida@example.net\nTo: help@example.org", {"customer_email": "ida@example.net"}),
        (
            "Cover\tLimit\tPremium\nHome\t900\t84\nGoods\t500\tIncl.\nTotal annual premium\t96",
            {"premium": 96},
        ),
        ("Ida Osei\n" + "Led a team.\n" * 20 + "References\nName: Paul Hughes", {"name": "Ida Osei"}),
        (
            "Keystone Co.\nPhone: 555 0171 22\nVendor:\nAlder Ltd",
            {"vendor": "Alder Ltd", "vendor_phone": None},
        ),
        ("Item\tQty\tTotal\nOak shelf\t2\t84.00\nShipping 6.00\nPlease transfer 90.00", {"total": 90}),
        ("Monthly rent, payable in advance\nTotal due 900.00", {"rent": 900, "total": 900}),
        (PARTIES, {"supplier": "Alder Ltd", "customer": "Birchwood Mills Limited"}),
        ("Buyer: Mr Odile Varga", {"buyer": "Odile Varga"}),
        ("INVOICE\nAlder Mills Ltd", {"buyer_name": "Alder Mills Ltd", "invoice_number": None}),
        ("WELCOME TO ALDER\nTotal 4.00", {"merchant": "ALDER"}),
        ("Patient: Odile Varga", {"first_name": "Odile", "last_name": "Varga"}),
        (BLOCKS, {"seller_vat_id": "GB111222333", "buyer_vat_id": "GB444555666"}),
        (SIDE_BY_SIDE, {"seller_address": "4 Quay Street", "buyer_address": "9 Dock Road"}),
        (LETTERHEAD, {"merchant": "ALDER (UK) TRADING LTD", "address": "4 Quay Street, Leeds LS1 4AB"}),
        (DATES, {"invoice_date": "2026-03-02", "due_date": "2026-04-01"}),
        ("CASH  2026-03-02", {"date": "2026-03-02"}),
        ("Order date: 2026-03-02", {"date": "2026-03-02"}),
        (
            "Invoice 7\nTotal 5.00\nPO number: n/a\nCustomer copy",
            {"total": 5, "po_number": None, "customer": None},
        ),
        ("Invoice 7\nTotal 5.00", {"total": 5, "vendor": None, "address": None}),
        ("VAT 20.00\nTotal 120.00", {"total": 120, "vat_number": None}),
        ("Invoice no: 7\nOrder no:\nDate: 2026-03-02", {"invoice_number": "7", "order_number": None}),
        (ONE_LINE, IN_ONE_LINE),
        ("Landscape\tLandform\tAspect\n(see key)\nupland", {"landscape": "upland"}),
        ("INSURED:\tLENDER:\nOdile Varga\tAlder Bank", {"insured": "Odile Varga", "lender": "Alder Bank"}),
        ("ALDER LTD,\nas Borrower,\nBIRCH LTD,\nas Guarantor", {"borrower": "ALDER LTD"}),
        ("8.1\tGoverning Law\t63\n\nThe laws of Texas apply.", {"governing_law": "Texas"}),
        ("Total EUR 49,99", {"currency": "EUR", "total": 49.99}),
        (DUE_BY, {"amount_due": 148.62, "due_date": "2026-02-27"}),
        ("Amount due as of 2026-02-06: 148.62", {"statement_date": "2026-02-06", "due_date": None}),
        (CARRIED, {"opening_balance": 204.18, "closing_balance": 117.76}),
        ("Credit date: 2026-08-19\nCredit to: Alder", {"issue_date": "2026-08-19", "customer": "Alder"}),
        ("Customer number: 40028817", {"account_number": "40028817"}),
        ("Total 20.25\nCash 50.00\nChange 29.75\nAmount paid 20.25", {"amount_tendered": 50}),
        ("Previous balance\t305.93\t65.21\n\nLoan\nPrevious balance\t26.18", {"previous_balance": 305.93}),
        ("Salary: $85k-$110k", {"salary_min": 85000, "salary_max": 110000}),
        ("Alder Mills Ltd, Mill Lane, Leeds\nTotal 9.00", {"supplier": "Alder Mills Ltd"}),
        ("Buyer: Alder Bakery, Leeds", {"buyer": "Alder Bakery"}),
        (BOXES, {"wages": 64500, "tax_withheld": 3999, "tips": None}),
        ("Surname: Varga\nForename: Odile", {"last_name": "Varga", "first_name": "Odile"}),
        (BILL_AND_SHIP, {"delivery_address": "9 Dock Road"}),
        ("Bill to:\n4 Quay Street\n\nDeliver to: as above", {"delivery_address": "4 Quay Street"}),
        (ESTIMATED, {"subtotal": 183, "tax": 12.83, "shipping": None, "total": 195.83}),
        ("Alder Ltd\n\nTotal paid by\tRelief on\nthe employer\tcharges", {"employer_name": "Alder Ltd"}),
        ("INVOICE\tAlder Ltd\nNo: 60412\t4 Quay Street", {"supplier": "Alder Ltd"}),
        ("DELIVERY NOTE\tAlder Ltd\nNo: 60412\t4 Quay Street", {"supplier": "Alder Ltd"}),
        ("Date due\tMarch 3, 2026\n\nAlder Inc\tBill to\n4 Quay Street\tBirch LLC", {"seller": "Alder Inc"}),
        ("ALDER DOORS\nShop 7, Quay Street\nState Name: Kerala", {"vendor_name": "ALDER DOORS"}),
        ("Steuer %\tNetto\tSteuer\nA= 19,0%\t0,83\t0,16\nSumme\t6,32\t0,54", {"tax_amount": 0.54}),
        ("Netto 200,00\nzzgl. 19 % USt.   38,00 €", {"vat_rate": 19}),
        (BARRED, {"vendor_address": "Havenweg 9, 3812 PK Amersfoort"}),
        ("Invoice no:\nOrder no:\nCP-7712\nPO-5510", {"invoice_number": "CP-7712"}),
        ("Data wystawienia: 31.03.2026\nData sprzedaży: 27.03.2026", {"sale_date": "2026-03-27"}),
        ("まるやま食品 駅前店\n合計 ¥959", {"merchant": "まるやま食品"}),
        ("Your bill\nDear Odile Varga,\nTotal 9.00", {"customer_name": "Odile Varga"}),
        ("Consignee: Birch Ltd\nFrom: NINGBO\tTo: MELBOURNE", {"buyer": "Birch Ltd"}),
        ("Birch Ltd\nBuyer: Ida Osei", {"buyer_company": "Birch Ltd", "purchaser_contact": "Ida Osei"}),
        ("Closing date 2025-08-24\nPayment due date 2025-09-19", {"statement_date": "2025-08-24"}),
        ("사업자번호: 123-45-67890", {"business_number": "123-45-67890"}),
        ("Alder\tOrder No.\tDated\nBuyer (Bill to)\tPO/889\t14-Aug-25", {"order_number": "PO/889"}),
        (CASH_AND_CARD, {"cash": 20, "card": 35}),
    ],
)
def test_a_right_record_is_accepted(text, record):
    assert faults_in(text, record) == set()


@pytest.mark.parametrize(
    ("text", "record", "misplaced"),
    [
        (TOTALS, {"subtotal": 120, "tax": 20, "total": 100}, "subtotal total"),
        (TOTALS, {"subtotal": 20, "tax": 100, "total": 120}, "subtotal tax"),
        (TILL.format("TOTAL"), {"total": 10}, "total"),
        (TILL.format("TOTAL"), {"total": 4.2}, "total"),
        (TILL.format("XYZZY"), {"total": 4.2}, "total"),
        ("Total 60.31\nRounding -0.01\nTotal 60.30", {"total": 60.31}, "total"),
        ("Total 100.00\nVAT 20.00\nAmount due 120.00", {"total": 100}, "total"),
        ("Discount 10%  5.00\nTotal 45.00", {"discount": 10}, "discount"),
        (CARRIED, {"opening_balance": 117.76, "closing_balance": 204.18}, "opening_balance closing_balance"),
        ("Customer no: 40028\nAccount no: 77120", {"account_number": "40028"}, "account_number"),
        ("Salary: $85k-$110k", {"salary_min": 110000, "salary_max": 85000}, "salary_min salary_max"),
        ("Buyer: Varga, Odile", {"buyer": "Varga"}, "buyer"),
        ("Buyer: Alder Osei, Varga & Reyes LLP", {"buyer": "Alder Osei"}, "buyer"),
        (BOXES, {"wages": 3999, "tax_withheld": 64500}, "wages tax_withheld"),
        (
            "Surname: Varga\nForename: Odile",
            {"last_name": "Odile", "first_name": "Varga"},
            "last_name first_name",
        ),
        (
            "Employeur : Alder\nSalarié : Varga",
            {"employer": "Varga", "employee": "Alder"},
            "employer employee",
        ),
        (BILL_AND_SHIP, {"delivery_address": "4 Quay Street"}, "delivery_address"),
        ("Total 481.50\nBalance due 0.00", {"balance_due": 481.5}, "balance_due"),
        ("Total 9,600.00\nTotal outstanding on account 13,200.00", {"total": 13200}, "total"),
        ("Base\t% IVA\tCuota IVA\n352,40\t21\t74,00", {"tax_rate": 74, "tax": 21}, "tax_rate tax"),
        ("Invoice date 2025-08-26\nOrder date 2025-08-24", {"invoice_date": "2025-08-24"}, "invoice_date"),
        (CASH_AND_CARD, {"cash": 35, "card": 20}, "cash card"),
        ("\t2026\t2025\nCosts\t5,858\t2,997\nProfit\t4,337\t1,844", {"profit": 2997}, "profit"),
        (
            '{"note":"' + "Thanks. " * 40 + '","subtotal":139.5,"shipping":8.95,"tax":11.51,"total":159.96}',
            {"subtotal": 139.5, "shipping": 11.51, "tax": 8.95, "total": 159.96},
            "shipping tax",
        ),
        ("Period: 1 March 2026 - 31 March 2026", {"period_end": "2026-03-01"}, "period_end"),
        ("IVA 21% s/ 66,85\t14,04", {"vat": 66.85}, "vat"),
        (
            "Net 100\nTax 18\nTotal 118\nPaid 120\nChange 2",
            {"net": 118, "tax": 2, "total": 120},
            "net tax total",
        ),
        ("Collected: 2026-05-19\nReported: 2026-05-20", {"collection_date": "2026-05-20"}, "collection_date"),
        ("Period: 2026-01-01 - 2026-01-31", {"start_date": "2026-01-31"}, "start_date"),
        (
            "In 2026-09-14\nOut 2026-09-17",
            {"start_date": "2026-09-17", "end_date": "2026-09-14"},
            "start_date end_date",
        ),
        ("Triglycerides\t140", {"triglycerides": 140, "glucose": 140}, "glucose"),
        ("Policy number: HO 4471 902 18", {"policy_number": "HO 4471 902"}, "policy_number"),
        ("Guest: Tomas Lindqvist", {"guest_name": "Tomas"}, "guest_name"),
        ("Tea 4.20\nTax 0.00", {"tax": 4.2}, "tax"),
        ("POPULAR BOOK\nCO. (M) SDN BHD\nTotal 9.00", {"merchant": "POPULAR BOOK"}, "merchant"),
        ("Previous balance 412.60\nThank you -412.60", {"previous_balance": -412.6}, "previous_balance"),
        ("Total 100.00\nGrand total 120.00", {"total": 100}, "total"),
        ("Total 120.00\nVAT @ 20% included in total 20.00", {"total": 20}, "total"),
        ("Total 120.00", {"tax": 120, "total": 120}, "tax"),
        ("MwSt. 19 % 38,00 €", {"tax": 19}, "tax"),
        (PREPAID, {"total": 147.65, "amount_due": 197.65}, "total amount_due"),
        ("Opening balance 10.00\nClosing balance 25.00", {"closing_balance": 10}, "closing_balance"),
        ("Policy no: P-11\nClaim no: C-22", {"policy_number": "C-22"}, "policy_number"),
        (PARTIES, {"supplier": "Birchwood Mills Limited", "customer": "Alder Ltd"}, "supplier customer"),
        (PARTIES, {"customer": "Limited"}, "customer"),
        (PARTIES, {"customer": "Birchwood Mills"}, "customer"),
        (
            BLOCKS,
            {"seller_vat_id": "GB444555666", "buyer_vat_id": "GB111222333"},
            "seller_vat_id buyer_vat_id",
        ),
        (
            SIDE_BY_SIDE,
            {"seller": "Birchwood Mills", "buyer_address": "4 Quay Street"},
            "seller buyer_address",
        ),
        (LETTERHEAD, {"merchant": "(UK) TRADING LTD"}, "merchant"),
        (LETTERHEAD, {"merchant": "ALDER (UK)"}, "merchant"),
        (LETTERHEAD, {"merchant": "4 Quay Street", "address": "ALDER (UK) TRADING LTD"}, "merchant address"),
        (DATES, {"invoice_date": "2026-04-01", "due_date": "2026-03-02"}, "invoice_date due_date"),
        ("Invoice 8 dated 2026-03-09\nYour order 5 dated 2026-03-02", {"date": "2026-03-02"}, "date"),
        (ONE_LINE, IN_ONE_LINE | {"invoice_number": "AD/77"}, "invoice_number"),
        (ONE_LINE, IN_ONE_LINE | {"total": 45}, "total"),
        (ONE_LINE, IN_ONE_LINE | {"buyer_vat_number": "GB111222333"}, "buyer_vat_number"),
    ],
)
def test_a_value_from_another_place_is_misplaced(text, record, misplaced):
    assert faults_in(text, record) == {("misplaced", f"/{key}") for key in misplaced.split()}


@pytest.mark.parametrize(
    ("text", "record", "key", "shape", "stated"),
    [
        (TOTALS, {"total": 120}, "tax", NUMBER, "20.00"),
        (ESTIMATED, {"subtotal": 183, "total": 195.83}, "tax", NUMBER, "12.83"),
        (DUE_BY, {"amount_due": 148.62}, "due_date", TEXT | DAY, "Feb 27, 2026"),
        (TILL.format("XYZZY"), {"item": "Tea"}, "total", NUMBER, "7.30"),
        ("Invoice 7\nTo pay 25.00", {"invoice": "7", "due_date": None}, "total", NUMBER, "25.00"),
        (
            "Tenant: Varga\nThe parties agree that the deposit is $500.",
            {"tenant": "Varga"},
            "deposit",
            NUMBER,
            "500",
        ),
        ("Total discount 3.00\nTotal 9.00", {"total": 9}, "discount", NUMBER, "3.00"),
        ("Tenant\tVarga\nLandlord\tAlder", {"tenant": "Varga"}, "landlord", TEXT, "Alder"),
        ("Subtotal: $30.00\tTax: $4.80", {"tax": 4.8}, "subtotal", NUMBER, "30.00"),
        ("Sales tax (8% on $50.00)\t$4.00\nTotal\t54.00", {"total": 54}, "tax", NUMBER, "4.00"),
        ("Total 9.00\nMinimum payment due\t3.00", {"total": 9}, "minimum_payment", NUMBER, "3.00"),
        ("Total 9.00\nIBAN DE89 3704 0044", {"total": 9}, "iban", TEXT, "DE89 3704 0044"),
        (
            "Alder Inc\n4 Quay Street,\nAustin 73301\nTexas\nTel: 555 0171 22\nTotal 9.00",
            {"total": 9},
            "address",
            TEXT,
            "4 Quay Street,\nAustin 73301\nTexas",
        ),
        (PARTIES, {"seller": "Alder Ltd"}, "buyer", TEXT, "Birchwood Mills Limited"),
        ("Счёт № 264\nИтого 5,00", {"total": 5}, "invoice_number", TEXT, "264"),
        (BLOCKS, {"seller_vat_id": "GB111222333"}, "buyer_vat_id", TEXT, "GB444555666"),
        (LETTERHEAD, {"total": 9}, "vendor", TEXT, "ALDER (UK) TRADING LTD"),
        (LETTERHEAD, {"total": 9}, "address", TEXT, "4 Quay Street,\nLeeds LS1 4AB"),
        (LETTERHEAD, {"total": 9}, "date", TEXT | DAY, "2026-03-02"),
        ("株式会社こもれび文具\n合計 ¥4,070", {"total": 4070}, "seller_name", TEXT, "株式会社こもれび文具"),
        ("Total 5.00\nStatus: Paid", {"total": 5}, "status", {"enum": ["paid", "open", None]}, "Paid"),
    ],
)
@pytest.mark.parametrize("how", ["null", "left out"])
def test_a_stated_value_is_not_to_be_overlooked(text, record, key, shape, stated, how):
    given = record | {key: None} if how == "null" else record
    (finding,) = verdict_on(text, given, **{key: shape}).findings
    assert (finding.code, finding.paths, finding.rivals[0].text) == ("overlooked", (f"/{key}",), stated)


@pytest.mark.parametrize(
    ("text", "is_overlooked"),
    [("Total 49.99 USD", True), ("Total £49.99", True), ("Total 49.99 €", False), ("Total 49.99", False)],
)
def test_a_default_gives_way_to_what_is_stated(text, is_overlooked):
    faults = faults_in(
        text, {"total": 49.99, "currency": "EUR"}, currency={"type": "string", "default": "EUR"}
    )
    assert faults == ({("overlooked", "/currency")} if is_overlooked else set())


def test_a_null_object_overlooks_its_fields():
    buyer = {"type": ["object", "null"], "properties": {"name": TEXT}}
    assert faults_in(PARTIES, {"seller": "Alder Ltd", "buyer": None}, buyer=buyer) == {
        ("overlooked", "/buyer/name")
    }


def test_a_description_says_which_amount_is_meant():
    net = NUMBER | {"description": "Total before tax."}
    assert not faults_in(TOTALS, {"total": 100}, total=net)
    assert faults_in(TOTALS, {"total": 120}, total=net) == {("misplaced", "/total")}


@pytest.mark.parametrize(("total", "is_held"), [(7.3, False), (10, True), (4.2, True)])
def test_the_total_paid_is_still_the_total(total, is_held):
    paid = NUMBER | {"description": "Total paid, including tip"}
    assert bool(faults_in(TILL.format("TOTAL"), {"total": total}, total=paid)) is is_held


def test_a_fault_names_its_rival_and_starts_a_repair():
    (finding,) = verdict_on(TOTALS, {"total": 100}).findings
    assert finding.message == 'The document gives "120.00" under "total", which fits this field better.'
    assert (finding.on_fail, [each.text for each in finding.rivals]) == (OnFail.REPAIR, ["120.00"])


@pytest.mark.parametrize(
    ("text", "is_confirmed"),
    [
        ("Total 7.30", True),
        (TILL.format("XYZZY"), True),
        ("Xyzzy 7.30", False),
        ("Total 7.30\nTotal 9.10", False),
    ],
)
def test_a_label_or_a_sum_confirms_a_value_that_has_no_rival(text, is_confirmed):
    assert verdict_on(text, {"total": 7.3}).draft.placements["/total"].is_confirmed is is_confirmed


def test_a_value_is_cited_under_its_label_in_any_language():
    text = "Eichenregal 84,00\nGesamtbetrag 84,00"
    assert verdict_on(text, {"total": 84}).spans["/total"].start == text.rindex("84,00")


def test_a_near_miss_is_shown_what_its_label_has_and_gets_no_advice_to_turn_the_check_off():
    (finding,) = verdict_on("Loan: $5 million", {"loan": 5}).findings
    assert finding.message == 'The document doesn\'t print 5. Under its label it has "5 million".'


def test_only_an_amount_that_is_taken_off_may_lose_its_minus():
    assert faults_in("Total -9.00", {"total": 9}) == {("not_in_document", "/total")}


@pytest.mark.parametrize(("chance", "is_held"), [(0.5, True), (0.95, False)])
def test_a_label_gives_way_to_what_reviews_have_taught(chance, is_held):
    contract = build_contract({"type": "object", "properties": {"total": NUMBER}})
    taught = Draft(rivals={"/total": [Proposal("/total", 100, Source.LAYOUT, chance)]})
    draft = taught.taking([Proposal("", {"total": 100}, Source.MODEL)])
    assert bool(check(Task(contract=contract, document=Document(TOTALS)), draft).findings) is is_held


@pytest.mark.parametrize(
    ("text", "is_confirmed"),
    [("Job lint failed", True), ("Job lint passed", False), ("Job lint Failed: 2", False)],
)
def test_a_word_after_the_value_may_complete_its_label(text, is_confirmed):
    placement = verdict_on(text, {"failing_job": "lint"}).draft.placements["/failing_job"]
    assert placement.is_confirmed is is_confirmed


FILLER = " and so the goods that are listed here were packed and sent as agreed," * 3


@pytest.mark.parametrize(
    ("first", "second", "name", "is_clipped"),
    [
        ("ALDER DOORS 4 Quay Street", "For ALDER DOORS Signed", "ALDER", True),
        ("ALDER DOORS 4 Quay Street", "For ALDER DOORS Signed", "DOORS", True),
        ("ALDER DOORS 4 Quay Street", "For ALDER DOORS Signed", "ALDER DOORS", False),
        ("ALDER DOORS Leeds 4", "For ALDER DOORS Leeds Signed", "ALDER DOORS", False),
        ("Alder Ltd Leeds 4", "For Alder Ltd Leeds Signed", "Alder Ltd", False),
        ("Alder Doors Quay Street Old Town 4", "For Alder Doors Quay Street Old Town", "Alder Doors", False),
        ("Mrs Odile Varga sells", "signed by Mrs Odile Varga today", "Odile Varga", False),
        ("Professor Odile Varga sells", "signed by Professor Odile Varga today", "Odile Varga", False),
        ("Mrs Odile Varga sells", "signed by Mrs Odile Varga today", "Odile", True),
        ("Odile Varga sells", "and Odile Varga sells them", "Odile Varga", False),
    ],
)
def test_in_running_text_a_name_is_what_all_its_prints_share(first, second, name, is_clipped):
    faults = faults_in(f"{first}{FILLER} {second}{FILLER}", {"seller": name})
    assert faults == ({("misplaced", "/seller")} if is_clipped else set())


@pytest.mark.parametrize(
    ("address", "is_confirmed"),
    [
        ("4 Quay Street, Leeds LS1 4AB", True),
        ("ALDER (UK) TRADING LTD 4 Quay Street, Leeds LS1 4AB", False),
        ("4 Quay Street, Leeds LS1 4AB Tel", False),
    ],
)
def test_a_letterhead_confirms_only_the_very_address_that_it_has(address, is_confirmed):
    placement = verdict_on(LETTERHEAD, {"address": address}).draft.placements["/address"]
    assert placement.is_confirmed is is_confirmed


@pytest.mark.parametrize(
    ("printed", "code"), [("240,00 TL", "TRY"), ("240,00 lei", "RON"), ("24,000원", "KRW")]
)
def test_a_currency_is_found_by_its_customary_sign(printed, code):
    assert faults_in(f"Total {printed}", {"currency": code}) == set()
    assert faults_in(f"Total {printed}", {"currency": "EUR"}) == {("not_in_document", "/currency")}


def test_the_end_of_a_long_note_is_no_label_for_the_next_cell():
    text = "Flight Center, Greenbelt\nTEST HARDNESS PER ASTM E-18, LOCATION OPTIONAL\tCHECKED"
    assert not faults_in(text, {"location": "Greenbelt"})
