"""Pages of everyday post, and the contracts for them."""

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import RequestRefused
from assay.pipeline.split.run import split
from assay.pipeline.split.task import SplitTask
from support.scripted import ScriptedEngine


def contract_with(keys, **keywords):
    """A bare schema, which says nothing but the names of its fields."""
    properties = {key: {"type": "string"} for key in keys.split()}
    return build_contract({"type": "object", "properties": properties, **keywords})


INVOICES = contract_with("invoice_number date vendor total")
CREDIT_NOTES = contract_with("credit_note_number date vendor total invoice_number")
ORDERS = contract_with("po_number order_date supplier total")
PAYSLIPS = contract_with("employeeName employeeId payPeriod grossPay netPay")
LEASES = contract_with("landlord tenant monthly_rent deposit")
CONTRACTS = [INVOICES, CREDIT_NOTES, ORDERS, PAYSLIPS, LEASES]

LETTERHEAD = "Heron Freight Ltd\n4 Quay Road, Hull HU1 2AB\nTel 01482 555 010"
FOOTER = "Registered in England 0441200"
TERMS = """Terms and conditions of sale
1. Payment is due within thirty days of the invoice date and without any deduction.
2. The goods remain our property until the buyer has paid for them in full."""
FAX_COVER = "FAX COVER SHEET\nTo: Accounts\nFrom: Heron Freight\nDate: 3 March 2026\nPages: 4\nRe: invoices"
ADVERT = """Fresh pizza, fast!
Two large pizzas for the price of one, every Tuesday in March.
Call Luigi on 555 0199 or visit us in the High Street.
Free garlic bread with this leaflet"""
ORDER = """Marsh Bakery
12 Mill Lane, York
PURCHASE ORDER
PO number: PO-7731
Order date: 20 February 2026
Supplier: Heron Freight Ltd
Pallet transport\t2\t100.00
Total\t200.00"""
LEASE = [
    """RESIDENTIAL LEASE AGREEMENT
This lease is made on 1 May 2026 between Ida Frost (the Landlord) and Tom Vale (the Tenant).
1. Property. The Landlord lets the house at 9 Park Row in Bath to the Tenant.
2. Rent. The monthly rent is 950 pounds, which the Tenant shall pay in advance on the""",
    """first day of each month to the account that the Landlord has named in writing.
3. Deposit. The Tenant pays a deposit of 1,100 pounds on the signing of this lease.""",
    """4. Notice. Either party may end this lease by giving two months of notice in writing.
Signed by the Landlord and by the Tenant""",
]


def invoice(number, total="200.00", *, item="Pallet transport", foot=FOOTER):
    """With no `total`, the first page of several."""
    lines = [LETTERHEAD, "INVOICE", f"Invoice no: {number}", "Date: 3 March 2026", "Your order: PO-7731"]
    lines += ["Bill to: Marsh Bakery", "Description\tQty\tAmount", f"{item}\t2\t{total or '80.00'}"]
    return "\n".join([*lines, *([f"Total due\t{total}"] if total else []), foot])


def payslip(name, number, pay):
    return (
        f"Oak Dental Ltd\nEmployee: {name}\tEmployee no: {number}\nPay period: January 2026\n"
        f"Basic salary\t{pay}.00\nIncome tax\t300.00\nGross pay\t{pay}.00\nNet pay\t{pay - 300}.00"
    )


async def split_pages(pages, contracts=CONTRACTS, engine=None, *, options=None, **task):
    """By default, the model refuses to help."""
    engine = engine or ScriptedEngine(RequestRefused("No."))
    task = SplitTask(contracts=contracts, document=Document("\f".join(pages)), **task)
    return await split(task, engine, **options or {})


def told(stretches):
    """Each one's pages, its contract or None, and its doubts if it has any."""
    return [
        (each.first, each.last, each.contract if each.is_recognised else None, *sorted(each.unsure_of))
        for each in stretches
    ]
