"""Which documents the model is shown with their answers, and how little of each will do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from sys import getsizeof
from typing import cast

from assay.contracts.contract import Contract
from assay.contracts.shapes import Origin, Shape
from assay.evidence import Printed, cite
from assay.evidence.matches import Extent
from assay.evidence.quotes import needs_evidence, quotes_of
from assay.jsonvalues import Json, JsonObject, dumps
from assay.learning.likeness import similarities
from assay.learning.recent import Recent
from assay.learning.reviewed import Reviewed, places_of

_MOST_FOR_JUDGEMENTS = 6
_MOST_TRIED = 8
_ITEMS_SHOWN = 3
_LABEL_CHARACTERS = 40
_TRAILING_CHARACTERS = 20
_OPENING_CHARACTERS = 600
_GAP = "\n…\n"
_BYTES_AN_ENTRY = 400

_excerpts = Recent[str](most_bytes=8 << 20)


@dataclass(frozen=True)
class Example:
    text: str
    answer: JsonObject


def choose_examples(
    contract: Contract, text: str, reviewed: Sequence[Reviewed], *, omitted: frozenset[str], room: int
) -> list[Example]:
    """The nearest last. `omitted` names fields that won't be asked for, and `room` is in characters."""
    unasked = contract.schema.given | omitted
    own = [
        Example(each.text, _without(contract.filled(each.record, {}), unasked))
        for each in contract.definition.examples
    ]
    usable = [each for each in reviewed[:_MOST_TRIED] if _fits(contract, each, unasked)]
    if own and usable:
        nearest, *others = similarities(text, [usable[0].text, *(each.text for each in own)])
        if nearest <= max(others):
            return own
    chosen: list[Example] = []
    for each in usable:
        answer = cast(JsonObject, _shortened(_without(each.record, unasked), contract.shape))
        example = Example(_excerpt(contract, each.text, answer), answer)
        if (size := len(example.text) + len(dumps(answer))) <= room:
            chosen.append(example)
            room -= size
            # One shows where printed values stand. A judgement takes several, or it is merely copied.
            if not _is_judged(contract.shape, answer) or len(chosen) == _MOST_FOR_JUDGEMENTS:
                break
    return chosen[::-1] or own


def _fits(contract: Contract, reviewed: Reviewed, unasked: frozenset[str]) -> bool:
    """Whether all that would be shown was reviewed, and is an answer under this version.

    It may lack a required field that nobody labelled, since the grammar makes the model write that anyway.
    """
    may_lack = unasked | (contract.schema.required - reviewed.record.keys())
    if any(path.split("/")[1] not in may_lack for path in reviewed.unlabelled if path):
        return False
    return not any(contract.schema.problems(reviewed.record, "", may_lack=may_lack))


def _without(record: JsonObject, names: frozenset[str]) -> JsonObject:
    return {name: value for name, value in record.items() if name not in names}


def _shortened(value: Json, shape: Shape) -> Json:
    """With only the first items of each list of printed values."""
    if not isinstance(value, dict | list):
        return value
    members = {step: _shortened(member, child) for step, member, child in shape.members(value)}
    if isinstance(value, dict):
        return members
    is_printed = any(needs_evidence(member, child) for _, member, child in shape.walk(value))
    return list(members.values())[: _ITEMS_SHOWN if is_printed else None]


def _is_judged(shape: Shape, answer: JsonObject) -> bool:
    scalars = (
        (value, child) for _, value, child in shape.walk(answer) if not isinstance(value, dict | list | None)
    )
    return any(child.origin_of(value) is Origin.INFERRED for value, child in scalars)


def _excerpt(contract: Contract, text: str, answer: JsonObject) -> str:
    written = dumps(answer)
    return _excerpts.get(
        (contract.digest, text, written),
        lambda: _cut(contract, text, answer),
        lambda excerpt: _BYTES_AN_ENTRY + sum(map(getsizeof, (text, written, excerpt))),
    )


def _cut(contract: Contract, text: str, answer: JsonObject) -> str:
    """Each value with its label and the rest of its line. What a judgement rests on is unknown."""
    extents = [_around(text, *place) for place in _cited(contract, text, answer)]
    if _is_judged(contract.shape, answer) or not extents:
        extents.append(_around(text, 0, min(len(text), _OPENING_CHARACTERS)))
    merged: list[Extent] = []
    for start, end in sorted(extents):
        if merged and start - merged[-1][1] <= _TRAILING_CHARACTERS:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return _GAP.join(text[start:end].strip() for start, end in merged)


def _cited(contract: Contract, text: str, answer: JsonObject) -> Iterator[Extent]:
    printed = Printed(text, contract.definition.locale)
    quotes = quotes_of(contract.schema, answer)
    spans = cite(quotes, printed)
    for quote in quotes:
        if span := spans.get(quote.path):
            yield span.start, span.end
        else:
            yield from places_of(quote.value, quote.format, text, printed)


def _around(text: str, start: int, end: int) -> Extent:
    """Whole lines, or whole words where the lines are long. A label may stand on the line above."""
    floor, ceiling = max(0, start - _LABEL_CHARACTERS), end + _TRAILING_CHARACTERS
    first = text.rfind("\n", floor, max(floor, start - 1))
    if first < 0:
        first = text.find(" ", floor, start) if floor else 0
    last = text.find("\n", end, ceiling)
    if last < 0:
        last = text.rfind(" ", end, ceiling) if ceiling < len(text) else len(text)
    return max(first, floor), max(last, end)
