"""What one extraction is given."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from assay import pointers
from assay.checks.evidence import Printed
from assay.contracts.contract import Contract
from assay.contracts.shapes import List, Shape
from assay.documents.document import Document
from assay.grammar.lowering import written_part
from assay.jsonvalues import JsonObject
from assay.learning.reviewed import Reviewed
from assay.pipeline.lines import Line, lines_of
from assay.pipeline.outcome import Attempt
from assay.pipeline.outline import Outline, outline_of
from assay.pipeline.tables import Row, rows_of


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
    paths: tuple[str, ...] = ()
    """The only fields to read, where the document is a part of a longer one."""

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
        if not self.paths:
            return {"": written_part(self.contract.schema)}
        return {
            path: self.outline.values.get(path) or _any_length(self.outline.lists[path])
            for path in self.paths
        }

    @property
    def outline(self) -> Outline:
        return outline_of(self.contract)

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
