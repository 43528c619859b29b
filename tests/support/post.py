"""A day's post: invoices and delivery notes, their contracts, and a model that reads them."""

import re

from assay.pipeline.split.task import Stretch, Unsure
from support.files import at, pdf
from support.readers import shown


def _schema(description, **properties):
    return {
        "type": "object",
        "description": description,
        "properties": properties,
        "required": list(properties),
    }


INVOICE = {
    "schema": _schema(
        "An invoice from a supplier.", invoice_number={"type": "string"}, total={"type": "number"}
    ),
    "max_repairs": 0,
}
DELIVERY = {
    "schema": _schema(
        "A delivery note, which comes with goods.",
        delivery_number={"type": "string"},
        carrier={"type": "string"},
    ),
    "max_repairs": 0,
}
NAMES = ["invoice", "delivery"]
ADVERT = (
    "Summer is here\nCome to our garden party, with music and games for all the family.\nEveryone is welcome."
)


def invoice(number, total=500, pages=1):
    """The text of each page."""
    head = f"Zanzibar Traders\nINVOICE\nInvoice number: INV-{number}\nDate: 2026-03-04"
    bodies = [head, *(["Rope, continued"] * (pages - 1))]
    bodies[-1] += f"\nTotal: {total}.00"
    return [f"{body}\nPage {page} of {pages}" for page, body in enumerate(bodies, 1)]


def delivery(number):
    return [f"Quill Paper\nDELIVERY NOTE\nDelivery number: DN-{number}\nCarrier: Heron Freight\nPage 1 of 1"]


def as_pdf(pages):
    return pdf(
        *("".join(at(40, 40 + 20 * n, line) for n, line in enumerate(each.split("\n"))) for each in pages)
    )


def as_text(pages):
    return "\f".join(pages)


def read(request):
    """A step for a scripted engine. To a question about a cut or a type it gives no usable answer."""
    text = shown(request)
    if "delivery_number" in request.grammar and (found := re.search(r"DN-\d+", text)):
        return {"delivery_number": found[0], "carrier": "Heron Freight"}
    if "invoice_number" in request.grammar:
        number, total = re.search(r"INV-\d+", text), re.search(r"Total: (\d+)", text)
        return {"invoice_number": number and number[0], "total": total and int(total[1])}
    return {}


async def store_contracts(service, tenant="default", invoice=INVOICE):
    await service.contracts.add(tenant, "invoice", 1, invoice)
    await service.contracts.add(tenant, "delivery", 1, DELIVERY)


def split_as(monkeypatch, *stretches):
    """Has every file split so. Each is its first page, its last, a contract's name or None, and any doubts.

    Gives the list to which each task is added.
    """
    tasks = []

    async def split(task, engine, **_):
        tasks.append(task)
        by_name = {each.name: each for each in task.contracts}
        return [
            Stretch(
                first=first,
                last=last,
                contract=by_name.get(name, task.contracts[0]),
                is_recognised=name is not None,
                unsure_of=frozenset(map(Unsure, doubts)),
            )
            for first, last, name, *doubts in stretches
        ]

    monkeypatch.setattr("assay.workflow.bundles.splitting.split", split)
    return tasks


def outline(bundle):
    """Of a bundle as HTTP shows it."""
    return [
        (each["pages"], each["contract"].partition("@")[0], each["status"]) for each in bundle["extractions"]
    ]


def codes(extraction):
    return [each["code"] for each in extraction["findings"]]
