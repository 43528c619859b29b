"""Invoices whose right record is known, so that every outcome of a load test can be checked."""

import random
import re
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

CONTRACT = "gst-invoice@3"

_SELLER, _BUYER = "27AAKCV4821M1ZT", "27AAHFS7390D1ZY"
_LABELLED = re.compile(r"^([A-Za-z ]+): (.+)$", re.MULTILINE)
_WORDS = "goods remain our property until paid in full and claims for damage in transit must be made promptly"


@dataclass(frozen=True)
class Invoice:
    text: str
    record: dict[str, Any]


def invoice(number: str, size: int) -> Invoice:
    """The same number gives the same invoice. Small print fills it up to `size` bytes."""
    chance = random.Random(number)
    day = date(2026, 1, 1) + timedelta(days=chance.randrange(300))
    taxable = Decimal(chance.randrange(1_000, 90_000))
    tax = taxable * Decimal("0.09")
    total = taxable + 2 * tax
    text = (
        f"TAX INVOICE\nVarna Packaging Pvt Ltd, Pune\nSeller GSTIN: {_SELLER}\n"
        f"Invoice No: {number}\nDate: {day:%d/%m/%Y}\n"
        f"Bill to: Sahyadri Agro Foods, Nashik\nBuyer GSTIN: {_BUYER}\nPlace of supply: Maharashtra\n"
        f"Taxable value: {taxable:,.2f}\nCGST: {tax:,.2f}\nSGST: {tax:,.2f}\nGrand total: {total:,.2f}\n\n"
    )
    record = {
        "schema_version": 3,
        "invoice_number": number,
        "invoice_date": day.isoformat(),
        "seller_gstin": _SELLER,
        "buyer_gstin": _BUYER,
        "place_of_supply": "Maharashtra",
        "taxable_value": taxable,
        "cgst": tax,
        "sgst": tax,
        "igst": 0,
        "total": total,
        "supply_type": "intra_state",
        "unreadable": [],
    }
    room = max(0, size - len(text))
    return Invoice(text + " ".join(chance.choices(_WORDS.split(), k=room // 3 + 1))[:room], record)


async def read_invoice(prompt: str) -> dict[str, Any]:
    """The stand-in's answer: what the prompt's last `Label: value` lines say."""
    printed = dict(_LABELLED.findall(prompt))

    def amount(label: str) -> Decimal | None:
        found = re.fullmatch(r"[0-9][0-9,]*\.[0-9]+", printed.get(label, ""))
        return Decimal(found[0].replace(",", "")) if found else None

    return {
        "invoice_number": printed.get("Invoice No"),
        "invoice_date": "-".join(reversed(printed.get("Date", "").split("/"))) or None,
        "seller_gstin": printed.get("Seller GSTIN"),
        "buyer_gstin": printed.get("Buyer GSTIN"),
        "place_of_supply": printed.get("Place of supply"),
        "taxable_value": amount("Taxable value"),
        "cgst": amount("CGST"),
        "sgst": amount("SGST"),
        "igst": 0,
        "total": amount("Grand total"),
        "supply_type": "intra_state",
        "unreadable": [],
    }
