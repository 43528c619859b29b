"""What one extraction is given."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from assay import pointers
from assay.checks.evidence import Printed
from assay.contracts.contract import Contract
from assay.contracts.shapes import List, Shape
from assay.documents.document import Document
from assay.grammar.lowering import written_part
from assay.jsonvalues import JsonObject
from assay.learning.examples import Example, choose_examples
from assay.learning.readings import Reading
from assay.learning.reviewed import Reviewed
from assay.pipeline.columns import Columns, columns_shown
from assay.pipeline.lines import Line, lines_of
from assay.pipeline.outcome import Attempt
from assay.pipeline.outline import Outline, outline_of
from assay.pipeline.tables import Row, rows_of
from assay.pipeline.tokens import estimate_tokens

_SAME_LAYOUT = 0.3
_SETTLED = 0.95


@dataclass(frozen=True, kw_only=True)
class Job:
    contract: Contract
    document: Document
    inputs: JsonObject = field(default_factory=dict)
    """Already passed by `Contract.check_inputs`."""
    cache_salt: str | None = None
    on_text: Callable[[str], None] | None = None
    """Called with each piece of each reply, before any check has seen it."""
    on_attempt: Callable[[Attempt], None] | None = None
    reviewed: Sequence[Reviewed] = ()
    """Like documents that a person has settled, the nearest first."""
    is_calibrated: bool = False
    """Whether confidence has been fitted on reviews, so that it can judge the layout reader's values."""
    may_settle: bool = True
    """Whether the model may go unasked for what the layout reader is sure of."""
    example_characters: int = 2_400
    paths: tuple[str, ...] = ()
    """The only fields to read, where the document is a part of a longer one."""
    is_unfinished: bool = False
    """Whether the attempts ended with no whole reply, so that any record is only a part of one."""

    def part(self, paths: tuple[str, ...], extents: Iterable[tuple[int, int]]) -> "Job":
        """The job of reading some fields from some of the text. Rules are for the whole record."""
        contract = replace(self.contract, rules=())
        document = self.document.excerpt(extents)
        return replace(self, contract=contract, document=document, reviewed=(), paths=paths)

    def asks_for(self, path: str) -> bool:
        return not self.paths or any(pointers.within(path, each) for each in self.paths)

    @cached_property
    def fields(self) -> dict[str, Shape]:
        """The shape of each field to read, by pointer. `""` is the whole record."""
        schema = self.contract.schema
        if self.settled:
            asked = (name for name in schema.fields if name not in schema.given and name not in self.settled)
            return {pointers.join("", name): schema.fields[name] for name in asked}
        if not self.paths:
            return {"": written_part(schema)}
        return {
            path: self.outline.values.get(path) or _any_length(self.outline.lists[path])
            for path in self.paths
        }

    @cached_property
    def readings(self) -> Mapping[str, Reading]:
        """The layout reader's, by pointer. It reads printed values that are in no list."""
        fields = {
            path: shape
            for path, shape in (self.outline.values.items() if self.reviewed else ())
            if self.outline.is_printed(path) and not (shape.objects or shape.lists)
        }
        if not fields:
            return {}
        from assay.learning.layout.reader import read_layout  # NumPy and SciPy take 50 MB.

        return read_layout(self.document.text, self.reviewed, fields, self.contract.definition.locale)

    @cached_property
    def settled(self) -> JsonObject:
        """The top-level fields that the layout reader is so sure of that the model isn't asked."""
        schema = self.contract.schema
        is_known_layout = self.reviewed and self.reviewed[0].similarity >= _SAME_LAYOUT
        if not (self.is_calibrated and self.may_settle and is_known_layout):
            return {}
        paths = {name: pointers.join("", name) for name in schema.fields}
        return {
            name: reading.value
            for name, path in paths.items()
            if (reading := self.readings.get(path)) and not self.may_lack(path)
            if reading.value is not None and reading.chance >= _SETTLED
        }

    @cached_property
    def examples(self) -> list[Example]:
        return choose_examples(
            self.contract,
            self.document.text,
            self.reviewed,
            omitted=frozenset(self.settled),
            room=self.example_characters,
        )

    @cached_property
    def columns(self) -> Columns:
        return columns_shown(self.outline, [example.answer for example in self.examples])

    def may_lack(self, path: str) -> bool:
        """Whether the field has a default or is optional, or lies in an object that is or may be null.

        The layout reader can't be trusted on whether such a value is there. If all its teachers print one
        it takes the nearest thing, and under a new label it sees none.
        """
        shape = self.contract.shape
        for step in pointers.split(path):
            if shape.nullable or not all(step in each.required for each in shape.objects):
                return True
            shape = shape.fields()[step]
        return shape.keywords.get("default") is not None

    def layout_vouches(self, record: JsonObject | None, path: str) -> bool:
        return path in self.readings and self.readings[path].vouches_for(pointers.get(record, path))

    @property
    def outline(self) -> Outline:
        return outline_of(self.contract)

    @cached_property
    def tokens(self) -> int:
        """About how many the document takes."""
        return estimate_tokens(self.document.text)

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.document.text)

    def line_at(self, offset: int) -> int:
        """The index of the line that holds this character."""
        return bisect_right(self.lines, offset, key=lambda line: line.start) - 1

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of(self.lines, frozenset().union(*map(self.outline.names, self.outline.lists)))

    @cached_property
    def printed(self) -> Printed:
        return self.index(self.document.text)

    def index(self, text: str) -> Printed:
        """What a text prints, read by the contract's locale."""
        return Printed(text, self.contract.definition.locale)


def _any_length(items: Shape) -> Shape:
    """A part may print none of a list's items, and what it does print must not be cut to `maxItems`."""
    variants = [
        replace(each, min_items=0, max_items=None) if isinstance(each, List) else each
        for each in items.variants
    ]
    return replace(items, variants=variants)
