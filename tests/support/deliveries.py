"""Delivery notes of any length, and a way to put any reading of one in the review queue."""

import random
from decimal import Decimal

from assay.checks.run import verify
from assay.documents.pieces import File
from assay.jsonvalues import dumps
from assay.store import extractions
from assay.store.formats.results import stored_verdict
from assay.task import Task
from assay.workflow.contracts.policies import Policy
from assay.workflow.queue.intake import Submission
from support.files import at, pdf, table
from support.records import NUMBER, STRING, closed

ITEM = closed(code=STRING, description=STRING, quantity={"type": "integer"}, price=NUMBER, amount=NUMBER)
DELIVERY = {"schema": closed(supplier=STRING, items={"type": "array", "items": ITEM}), "max_repairs": 0}
SUPPLIER = "Harbour Chandlers Ltd"
_HEADING = ["Code", "Description", "Quantity", "List price", "Price", "Amount"]
_KINDS = ["Brass", "Steel", "Nylon", "Bronze", "Teak", "Canvas", "Copper"]
_THINGS = ["shackle", "cleat", "hinge", "pulley", "fender", "bracket", "swivel", "thimble", "eye bolt"]
_ROWS_ON_A_PAGE = 45


class Delivery:
    def __init__(self, count):
        chance = random.Random(count)
        self.items, self.list_prices = [], []
        for number in range(count):
            quantity, price = chance.randint(2, 40), Decimal(chance.randint(150, 24_000)).scaleb(-2)
            description = f"{chance.choice(_KINDS)} {chance.choice(_THINGS)} {chance.randint(4, 60)} mm"
            values = [f"HC-{1001 + number}", description, quantity, price, quantity * price]
            self.items.append(dict(zip(ITEM["properties"], values, strict=True)))
            self.list_prices.append(price + Decimal(chance.randint(101, 999)).scaleb(-2))

    def record(self, changes=None, **fields):
        """The right record, but for `changes`: some values of some rows, by their index."""
        items = [item | (changes or {}).get(index, {}) for index, item in enumerate(self.items)]
        return {"supplier": SUPPLIER, "items": items} | fields

    def with_list_prices(self):
        return self.record({index: {"price": price} for index, price in enumerate(self.list_prices)})

    def _cells(self):
        for item, list_price in zip(self.items, self.list_prices, strict=True):
            code, description, quantity, price, amount = item.values()
            yield [code, description, str(quantity), *(f"{each:,}" for each in (list_price, price, amount))]

    @property
    def text(self):
        lines = ("{:10}{:24}{:>8}{:>12}{:>9}{:>11}".format(*row) for row in [_HEADING, *self._cells()])
        return f"Delivery note\nSupplier: {SUPPLIER}\n\n" + "\n".join(lines) + "\n"

    @property
    def pdf(self):
        rows, lefts = list(self._cells()), (40, 110, 280, 350, 430, 500)
        starts = range(0, len(rows), _ROWS_ON_A_PAGE)
        pages = [
            table([_HEADING, *rows[start : start + _ROWS_ON_A_PAGE]], lefts, 110, 15) for start in starts
        ]
        pages[0] = at(40, 50, "Delivery note", 16) + at(40, 75, f"Supplier: {SUPPLIER}") + pages[0]
        return File(pdf(*pages))


async def plant(service, content, record, *findings, written=DELIVERY, confidence=None):
    """The id of an extraction that waits for a review with this record, the checks' findings and these."""
    if not await service.contracts.versions("default", "delivery"):
        await service.contracts.add("default", "delivery", 1, written)
        await service.contracts.change_policy("default", "delivery", Policy(min_confidence=1))
    service.engine.script = ["Sorry."]
    submitted = await service.submit("default", Submission(contract="delivery", content=content))
    id_ = (await service.wait("default", submitted)).id
    detail = await service.reviewing.detail("default", id_)
    verdict = verify(Task(contract=detail.contract, document=detail.document), dumps(record))
    result = stored_verdict(verdict.doubting(findings))
    for pointer, field in result["fields"].items():
        field["confidence"] = (confidence or {}).get(pointer, 0.97)
    await service.database.write(extractions.replace_result, id_, result)
    return id_
