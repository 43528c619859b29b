"""The grammar of a repair: the failing fields alone, limited to what this document prints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

import regex

from assay import jsonvalues, pointers
from assay.contracts.shapes import Choice, Number, Object, Origin, Shape, Text
from assay.grammar import bounds, terminals
from assay.grammar.json_schema import lower_to_schema
from assay.grammar.lowering import Lowering
from assay.grammar.spellings import composed
from assay.jsonvalues import Json
from assay.settings import Backend

# llguidance gives up while decoding somewhere past 60 KB of words, or 8 KB of single characters. XGrammar
# spends half a second and 25 MB on each kilobyte. A JSON Schema can't say "some of this text".
MAX_CHUNKS = {Backend.LLGUIDANCE: 6_000, Backend.XGRAMMAR: 400, Backend.JSON_SCHEMA: 0}
MAX_OPTIONS = 1_000
_BYTES_PER_CHUNK = 32

# Scripts that are written without spaces. Each of their characters is a chunk.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = rf"[^\W{_UNSPACED}]+"
# A value starts and ends between chunks, so it can't be half of a word, a number or a code. A chunk is
# a word with whatever joins it to the next, such as `RUN-7`, `1,234.50` or `12:30`, or else one character.
_CHUNK = regex.compile(rf"{_WORD}(?:(?:[-./'@]|(?<=\d)[,:](?=\d)){_WORD})*|.")


@dataclass(frozen=True, kw_only=True)
class Printable:
    """What the `document` fields of a repair may hold."""

    passage: str
    numbers: Sequence[Decimal]
    dates: Sequence[date]
    options: Mapping[str, Sequence[str]]
    """The only strings for some fields, by pointer."""

    def values_for(self, variant: Text | Number) -> list[Json] | None:
        """The printed dates or numbers, as the variant holds them. None if it is not limited to a list."""
        values: list[Json]
        if variant.origin is not Origin.DOCUMENT:
            return None
        if isinstance(variant, Text):
            if variant.format != "date":
                return None
            values = [day.isoformat() for day in self.dates]
        elif len(self.numbers) > MAX_OPTIONS:
            return None
        else:
            # A model writes 7400.00 or 7400 as it likes, and must not be steered to another number by that.
            values = [*_whole(self.numbers), *(() if variant.integer else self.numbers)]
        # Twice, since a whole number comes in two spellings. With nothing printed, only null is left.
        return values[: 2 * MAX_OPTIONS] or [None]

    def values_with_default(self, shape: Shape, variant: Text | Number) -> list[Json] | None:
        values = self.values_for(variant)
        return values and [*values, *_default_spellings(shape)]


def chunks_of(text: str) -> list[str]:
    """The text's words and signs, in NFC. Evidence is found whichever way an accent is spelt."""
    return _CHUNK.findall(composed(" ".join(text.split())))


def weight_of(text: str) -> int:
    """How much of `MAX_CHUNKS` the text takes. A very long word, as in Base64, counts as several."""
    return sum(1 + len(chunk.encode()) // _BYTES_PER_CHUNK for chunk in chunks_of(text))


def repair_grammar(fields: Mapping[str, Shape], backend: Backend, printable: Printable | None) -> str:
    """The record cut down to `fields`, by pointer. Without `printable`, values are as free as at first."""
    options = printable.options if printable else {}
    shapes_by_steps = {}
    for path, shape in fields.items():
        steps = tuple(pointers.split(path))
        shapes_by_steps[steps] = _among(options[path], shape) if path in options else shape
    if backend is Backend.JSON_SCHEMA:
        return lower_to_schema(_nested(shapes_by_steps), printable.values_with_default if printable else None)
    lowering = _PrintedLowering(backend, printable) if printable else Lowering(backend, closed=True)
    return lowering.grammar(_nested(shapes_by_steps))


def _among(options: Sequence[str], shape: Shape) -> Shape:
    """The shape, with `options` in place of free text."""
    others = [variant for variant in shape.variants if not isinstance(variant, Text)]
    values = tuple(map(composed, options[:MAX_OPTIONS]))
    if isinstance(default := shape.keywords.get("default"), str):
        values += (default,)
    return replace(shape, variants=[Choice(origin=Origin.DOCUMENT, values=values), *others])


def _nested(fields: Mapping[tuple[str, ...], Shape]) -> Shape:
    """Objects that lead to each field, which is given by the steps of its pointer.

    A list becomes an object with indexes for keys, as in `{"items": {"2": {"amount": 5}}}`. So the pointer
    `/items/2/amount` finds the value both in the reply and in the record.
    """
    if () in fields:
        return fields[()]
    by_first_step: dict[str, dict[tuple[str, ...], Shape]] = {}
    for steps, shape in fields.items():
        by_first_step.setdefault(steps[0], {})[steps[1:]] = shape
    members = {step: _nested(below) for step, below in by_first_step.items()}
    record = Object(fields=members, required=frozenset(members), extra=Shape(pointer=""), is_map=False)
    return Shape(pointer="", variants=[record])


class _PrintedLowering(Lowering):
    def __init__(self, backend: Backend, printable: Printable) -> None:
        super().__init__(backend, closed=True)
        self._printable = printable
        self._listed: dict[Text | Number, list[str] | None] = {}

    def text(self, text: Text) -> list[str]:
        if text.origin is not Origin.DOCUMENT or text.format in ("time", "date-time"):
            return super().text(text)
        return self._printed(text) or [self._substring]

    def number(self, number: Number) -> list[str]:
        return self._printed(number) or super().number(number)

    def listed(self, shape: Shape) -> list[str]:
        return [*super().listed(shape), *self.one_of(_default_spellings(shape))]

    # Each of these is worked out once, however many fields take it.

    def _printed(self, variant: Text | Number) -> list[str] | None:
        if variant not in self._listed:
            values = self._printable.values_for(variant)
            self._listed[variant] = self.one_of(values) if values else None
        return self._listed[variant]

    @cached_property
    def _substring(self) -> str:
        """A terminal for any JSON string that is a run of the passage's chunks."""
        # The backends do no JSON escaping of their own here.
        chunks = [jsonvalues.dumps(chunk)[1:-1] for chunk in chunks_of(self._printable.passage)]
        bounds.require_literal(max(chunks, key=len, default=""), "")
        # Escaping can undo NFC: the `a` that ends `\u001a` takes up an accent after it.
        self.note_forced("".join(chunks))
        body = self.terminal("%regex " + terminals.for_vllm(jsonvalues.dumps({"substring_chunks": chunks})))
        if self.backend is Backend.LLGUIDANCE:
            # Not empty, and with no space at either end. XGrammar has no `&`.
            body = f"({body} & /[^ ](.*[^ ])?/)"
        return self.terminal(f"{terminals.QUOTE} {body} {terminals.QUOTE}")


def _default_spellings(shape: Shape) -> list[Json]:
    """A default says "none is printed", so a repair may write it though the document doesn't."""
    default = shape.keywords.get("default")
    if isinstance(default, bool) or not isinstance(default, str | int | Decimal):
        return []
    variants = shape.variants_for(default)
    if isinstance(default, str) or default != int(default):
        return [default] if variants else []
    # A model that sets out to write 0.00 must not be steered to a printed 0.50.
    whole = int(default)
    if any(isinstance(each, Number) and not each.integer for each in variants):
        return [whole, Decimal(f"{whole}.0"), Decimal(f"{whole}.00")]
    return [whole] if variants else []


def _whole(numbers: Sequence[Decimal]) -> list[int]:
    return [int(each) for each in numbers if each == int(each)]
