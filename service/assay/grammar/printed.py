"""The grammar of a repair: the failing fields alone, limited to what this document prints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

import regex

from assay import jsonvalues, pointers
from assay.contracts.shapes import Choice, Number, Object, Origin, Shape, Text
from assay.grammar import terminals
from assay.grammar.lowering import Lowering
from assay.jsonvalues import Json
from assay.settings import Backend

# llguidance gives up while decoding somewhere past 60 KB of words, or 8 KB of single characters. XGrammar
# spends half a second and 25 MB on each kilobyte.
MAX_CHUNKS = {Backend.LLGUIDANCE: 6_000, Backend.XGRAMMAR: 400}
MAX_OPTIONS = 1_000

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = rf"[^\W{_UNSPACED}]+"
# A value starts and ends between chunks, so it can't be half of a word, a number or a code.
_CHUNK = regex.compile(rf"{_WORD}(?:(?:[-./'@]|(?<=\d)[,:](?=\d)){_WORD})*|.")


@dataclass(frozen=True, kw_only=True)
class Printable:
    """What the `document` fields of a repair may hold."""

    passage: str
    numbers: Sequence[Decimal]
    dates: Sequence[date]
    options: Mapping[str, Sequence[str]]
    """The only strings for some fields, by pointer."""


def chunks_of(text: str) -> list[str]:
    return _CHUNK.findall(" ".join(text.split()))


def repair_grammar(fields: Mapping[str, Shape], backend: Backend, printable: Printable | None) -> str:
    """The record cut down to `fields`, by pointer. Without `printable`, values are as free as at first."""
    options = printable.options if printable else {}
    shapes = {
        path: _among(options[path], shape) if path in options else shape for path, shape in fields.items()
    }
    lowering = _PrintedLowering(backend, printable) if printable else Lowering(backend, closed=True)
    return lowering.grammar(
        _nested({tuple(pointers.split(path)): shape for path, shape in shapes.items()}).objects
    )


def _among(options: Sequence[str], shape: Shape) -> Shape:
    others = [variant for variant in shape.variants if not isinstance(variant, Text)]
    return replace(
        shape, variants=[Choice(origin=Origin.DOCUMENT, values=tuple(options[:MAX_OPTIONS])), *others]
    )


def _nested(fields: Mapping[tuple[str, ...], Shape]) -> Shape:
    """Objects that lead to each field. A list's items are keyed by index, so one pointer reads both."""
    if () in fields:
        return fields[()]
    members = {
        step: _nested({steps[1:]: shape for steps, shape in fields.items() if steps[0] == step})
        for step in dict.fromkeys(steps[0] for steps in fields)
    }
    record = Object(fields=members, required=frozenset(members), extra=Shape(pointer=""), is_map=False)
    return Shape(pointer="", variants=[record])


class _PrintedLowering(Lowering):
    def __init__(self, backend: Backend, printable: Printable) -> None:
        super().__init__(backend, closed=True)
        self._printable = printable

    def text(self, text: Text) -> list[str]:
        if text.origin is not Origin.DOCUMENT or text.format in ("time", "date-time"):
            return super().text(text)
        if text.format == "date":
            return self._one_of([day.isoformat() for day in self._printable.dates])
        return [self._substring()]

    def number(self, number: Number) -> list[str]:
        if number.origin is not Origin.DOCUMENT or len(self._printable.numbers) > MAX_OPTIONS:
            return super().number(number)
        whole = [int(each) for each in self._printable.numbers if each == int(each)]
        # A model writes 7400.00 or 7400 as it likes, and must not be steered to another number by that.
        return self._one_of([*whole, *(() if number.integer else self._printable.numbers)])

    def _one_of(self, values: Sequence[Json]) -> list[str]:
        return self.choice(Choice(origin=Origin.DOCUMENT, values=tuple(values[: 2 * MAX_OPTIONS]) or (None,)))

    def _substring(self) -> str:
        # The backends do no JSON escaping of their own here.
        chunks = [jsonvalues.dumps(chunk)[1:-1] for chunk in chunks_of(self._printable.passage)]
        body = self.terminal("%regex " + terminals.for_vllm(jsonvalues.dumps({"substring_chunks": chunks})))
        if self.backend is Backend.LLGUIDANCE:
            body = f"({body} & /[^ ](.*[^ ])?/)"
        return self.terminal(f"{terminals.QUOTE} {body} {terminals.QUOTE}")
