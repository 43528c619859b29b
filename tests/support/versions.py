"""Versions of a small contract, a model whose answers depend on the prompt, and reviewed records."""

import re

from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.queue.intake import Submission
from support.records import NULLABLE, NUMBER, STRING, closed

KIND = {"enum": ["goods", "other"]}
SMALL = {"name": "small", "check": "data.total < 9000"}
FIRST = {"schema": closed(vendor=STRING, total=NUMBER, kind=KIND), "max_repairs": 0, "rules": [SMALL]}
SECOND = FIRST | {
    "schema": closed(vendor=STRING, total=NUMBER, kind=KIND, payer=NULLABLE),
    "prompt": "Name the payer.",
    "migrate": {"from": 1, "set": {"/payer": "null"}},
}
WORSE = FIRST | {"prompt": "Give the limit."}


def document(total):
    return f"Bill from Zanzibar Traders\nTotal {total}\nLimit 50000"


def read(request):
    prompt = "\n".join(message.content for message in request.messages)
    total = 50000 if "Give the limit." in prompt else int(re.findall(r"Total (\d+)", prompt)[-1])
    kind = "other" if "Call it other." in prompt else "goods"
    record = {"vendor": "Zanzibar Traders", "total": total, "kind": kind}
    return record | {"payer": None} if "Name the payer." in prompt else record


async def store(service, *written):
    for number, each in enumerate(written, start=1):
        await service.contracts.add("default", "bill", number, each)


async def review(service, totals):
    """Documents that are too large to be accepted without a person, who accepts each as it was read."""
    submissions = [Submission(contract="bill@1", content=document(9000 + total)) for total in totals]
    ids = []
    for extraction in [await service.submit("default", each) for each in submissions]:
        ids.append((await service.wait("default", extraction)).id)
        await service.reviewing.decide(LOCAL_CALLER, extraction.id, "accept", None, "It is that large.")
    return ids
