"""Documents to try a contract on, for someone who has none at hand."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from assay.contracts.bundled import BUNDLED_ROOT, find_bundled
from assay.contracts.contract import Contract
from assay.jsonvalues import JsonObject, loads
from assay.web.wording import words

_MOST_EXAMPLES = 5


@dataclass(frozen=True)
class SampleDocument:
    title: str
    text: str
    inputs: JsonObject


def samples_for(contract: Contract) -> list[SampleDocument]:
    """Those that ship with a bundled contract, or else the contract's own examples.

    The examples come second because the model is shown their records, which flatters it.
    """
    bundled = find_bundled(contract.reference) if contract.version else None
    if bundled and bundled.digest == contract.digest:
        return _shipped(contract.name)
    return [
        SampleDocument(f"Example {number} of the contract", example.text, example.record)
        for number, example in enumerate(contract.definition.examples[:_MOST_EXAMPLES], start=1)
    ]


@cache
def _shipped(name: str) -> list[SampleDocument]:
    folder = BUNDLED_ROOT / "examples" / name
    cases: list[Any] = [loads(line) for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()]
    return [
        SampleDocument(words(case["id"]), (folder / case["file"]).read_text("utf-8"), case.get("inputs", {}))
        for case in cases
        if "file" in case
    ]
