"""A contract with an identity, and a model that reads its documents rightly."""

import re

from assay.workflow.queue.intake import Submission
from support.readers import shown
from support.records import NULLABLE, NUMBER, STRING, closed

PLAIN = {
    "schema": closed(vendor=STRING, number=NULLABLE, total=NUMBER),
    "max_repairs": 0,
    "rules": [{"name": "small", "check": "data.total < 9000", "paths": ["/total"]}],
}
INVOICE = PLAIN | {"identity": ["/vendor", "/number"]}


def invoice(number="A-17", total=120, vendor="Zanzibar Traders", copy=""):
    """With another `copy`, it is another file of the same invoice. From 9000, it breaks a rule."""
    numbered = f"Number: {number}\n" if number else ""
    return f"Vendor: {vendor}\n{numbered}Total: {total}\n{copy}"


def record(number="A-17", total=120, vendor="Zanzibar Traders"):
    return {"vendor": vendor, "number": number, "total": total}


def read_rightly(request):
    stated = dict(re.findall(r"(\w+): (.+)", shown(request)))
    return record(stated.get("Number"), int(stated["Total"]), stated["Vendor"])


async def send(service, text=None, contract="invoice", tenant="default", **more):
    submission = Submission(contract=contract, content=text or invoice(), **more)
    return await service.wait(tenant, await service.submit(tenant, submission))


def codes(extraction):
    return [finding.code for finding in extraction.findings]
