"""The made-up contracts, documents and model of the released databases.

The committed databases hold these contracts and documents, so what is here may be added to but not changed.
"""

import re
from dataclasses import replace
from decimal import Decimal
from hashlib import sha256

from assay.engines.base import Token
from assay.jsonvalues import dumps
from support.records import NULLABLE, NUMBER, STRING, closed
from support.scripted import ScriptedEngine, reply

BILL = {
    "schema": closed(vendor=STRING, total=NUMBER),
    "rules": [{"name": "small", "check": "data.total < 9000", "paths": ["/total"], "on_fail": "review"}],
}
BILL_WITH_PAYER = BILL | {
    "schema": closed(vendor=STRING, total=NUMBER, payer=NULLABLE),
    "prompt": "Name the payer.",
    "migrate": {"from": 1, "set": {"/payer": "null"}},
}
PARCEL = closed(size={"enum": ["small", "large"]})


def bill(total):
    return f"Bill from Café Zanzibar\nTotal {total}"


def parcel(number):
    """Enough like the others to be their example, and no copy of any."""
    digest = sha256(str(number).encode()).hexdigest()
    return f"Parcel {number} from the depot\n{digest[:8]} {digest[8:16]} {digest[16:24]}"


def read(request):
    """The model's reply. Every parcel is small, but it calls each fifth one large, and is unsure of that."""
    prompt = "\n".join(message.content for message in request.messages)
    # Examples come first in a prompt, and the document last.
    kind, number = re.findall(r"(Total|Parcel) ([\d.]+)", prompt)[-1]
    if kind == "Total":
        record = {"vendor": "Café Zanzibar", "total": Decimal(number)}
        return record | {"payer": None} if "Name the payer." in prompt else record
    is_wrong = int(number) % 5 == 0
    text = dumps({"size": "large" if is_wrong else "small"}, indent=0)
    logprob = -1.0 if is_wrong else -0.01
    return replace(reply(text), tokens=tuple(Token(character, logprob) for character in text))


def model():
    return ScriptedEngine(read)
