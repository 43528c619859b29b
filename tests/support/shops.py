"""Seeded bills from a few shops, each with a layout of its own."""

import random
from decimal import Decimal

from assay.learning.likeness import similarities
from assay.learning.reviewed import Reviewed
from support.records import NULLABLE, NUMBER, STRING, closed

SCHEMA = closed(shop=STRING, day={"type": "string", "format": "date"}, total=NUMBER, order=NULLABLE)
LAYOUTS = {
    "Heron Freight": "{shop}\nHarbour Road, Leith\nShipped {other_day}\nIssued {day}\nOrder {order}\n"
    "Carriage {net}\nInsurance {extra}\nAmount due {total}\nPay within thirty days by bank transfer",
    "Café Nord": "Welcome to our table\n{shop}\n{day} cashier Mia\nCoffee and cake {net}\nTip {extra}\n"
    "SUM {total}\nCash tendered {paid}\nVoucher valid until {other_day}",
    "Quill & Sons": "Stationery since forever\nTo pay: {total}\nGoods: {net}\nPostage: {extra}\n"
    "Your reference: {order}\nReturns close {other_day}\nWritten on {day}\nWith thanks, {shop}",
}


def bill(shop, seed):
    """A text and its record."""
    pick = random.Random(f"{shop}{seed}")
    net, extra = (Decimal(pick.randrange(1000, 99999)).scaleb(-2) for _ in range(2))
    day, order = pick.randrange(1, 28), f"PO-{pick.randrange(10_000, 99_999)}"
    days = {"day": f"{day} March 2026", "other_day": f"{pick.randrange(1, 28)} April 2026"}
    text = LAYOUTS[shop].format(
        shop=shop, net=net, extra=extra, total=net + extra, paid=2000, order=order, **days
    )
    return text, {
        "shop": shop,
        "day": f"2026-03-{day:02}",
        "total": net + extra,
        "order": order if order in text else None,
    }


def reviewed_for(text, each_shop=8):
    """As the service would find them."""
    bills = [bill(shop, seed) for shop in LAYOUTS for seed in range(each_shop)]
    likeness = similarities(text, (text for text, _ in bills))
    found = [Reviewed(text=t, record=r, similarity=s) for (t, r), s in zip(bills, likeness, strict=True)]
    return sorted(found, key=lambda each: -each.similarity)
