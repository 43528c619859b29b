"""What a judged text took from an example. A printed value needs no such check: it must have evidence."""

from collections.abc import Iterator, Sequence

import regex

from assay.contracts.contract import Contract
from assay.contracts.definition import OnFail
from assay.contracts.shapes import Origin, Text
from assay.evidence import Printed
from assay.evidence.folding import UNSPACED, fold
from assay.evidence.quotes import quotes_of
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject
from assay.learning.examples import Example

# A word with a digit, or one with a capital where no sentence starts.
_LETTER = rf"[^\W{UNSPACED}]"
_NAME = regex.compile(
    rf"(?<!{_LETTER})(?:{_LETTER}*\d(?:[.,:/-]?{_LETTER})*|(?<!^|[.!?:]\s+)\p{{Lu}}{_LETTER}+)"
)
_SIGNATURE = regex.compile(r"(?m)^\p{Lu}\w+(?=\s*$)")
_SHORTEST = 3


def leaked_values(
    contract: Contract, record: JsonObject, printed: Printed, examples: Sequence[Example], known: str
) -> Iterator[Finding]:
    """`known` is whatever else the model was told, and may fairly repeat."""
    judged = list(_judged_texts(contract, record))
    if not judged:
        return
    particulars = [each for each in _particulars(contract, examples) if len(each) >= _SHORTEST]

    def borrows(text: str) -> bool:
        said = Printed(text, None)
        taken = (each for each in particulars if said.find(each) and not printed.find(each))
        return any(fold(each) not in fold(known) for each in taken)

    for path in dict.fromkeys(path for path, text in judged if borrows(text)):
        # The words themselves belong to another document, so the message leaves them out.
        message = "This repeats something from an example that the document doesn't print."
        yield Finding(code=Code.NOT_IN_DOCUMENT, message=message, paths=(path,), on_fail=OnFail.REPAIR)


def _particulars(contract: Contract, examples: Sequence[Example]) -> Iterator[str]:
    """The values that examples print, and the names and numbers in them."""
    for example in examples:
        yield from (str(quote.value) for quote in quotes_of(contract.schema, example.answer))
        yield from (name for name in _NAME.findall(example.text) if not name.isalpha())
        names = {*_NAME.findall(example.text), *_SIGNATURE.findall(example.text)}
        shown = Printed(example.text, None)
        for _, text in _judged_texts(contract, example.answer):
            yield from _NAME.findall(text)
            yield from names.intersection(regex.findall(rf"{_LETTER}+", text))
            if shown.find(text):
                yield text


def _judged_texts(contract: Contract, record: JsonObject) -> Iterator[tuple[str, str]]:
    """A map's keys are among them, since no evidence is asked of a key."""
    for path, value, shape in contract.shape.walk(record):
        if isinstance(value, dict) and any(each.is_map for each in shape.objects):
            declared = shape.fields()
            yield from ((path, key) for key in value if key not in declared)
        is_free = all(isinstance(each, Text) for each in shape.variants_for(value))
        if isinstance(value, str) and is_free and shape.origin_of(value) is Origin.INFERRED:
            yield path, value
