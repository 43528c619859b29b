"""What the model is set to read: which fields, from which text, after which examples."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from assay import pointers
from assay.contracts.outline import written_part
from assay.contracts.shapes import List, Shape
from assay.draft import Proposal
from assay.jsonvalues import JsonObject
from assay.learning.examples import Example, choose_examples
from assay.readers.model.columns import Columns, columns_shown
from assay.task import Task

EXAMPLE_CHARACTERS = 2_400


@dataclass(frozen=True)
class Assignment:
    task: Task
    paths: tuple[str, ...] = ()
    """The only fields to read, where the task's document is a part of a longer one."""
    settled: Sequence[Proposal] = ()
    """Other readers' values for the top-level fields that the model isn't asked for."""
    rivals: Mapping[str, Sequence[Proposal]] = field(default_factory=dict)
    """All that other readers have proposed, by path. It can confirm what the model writes."""
    example_characters: int = EXAMPLE_CHARACTERS

    def part(self, paths: tuple[str, ...], extents: Iterable[tuple[int, int]]) -> "Assignment":
        """Some fields, from some of the text. Rules and validators are for the whole record."""
        task = replace(
            self.task,
            contract=replace(self.task.contract, rules=()),
            document=self.task.document.excerpt(extents),
            validator=None,
            reviewed=(),
        )
        return Assignment(task, paths)

    def asks_for(self, path: str) -> bool:
        return not self.paths or any(pointers.within(path, each) for each in self.paths)

    @cached_property
    def settled_record(self) -> JsonObject:
        return {pointers.split(each.path)[0]: each.value for each in self.settled}

    @cached_property
    def fields(self) -> dict[str, Shape]:
        """The shape of each field to read, by pointer. `""` is the whole record."""
        schema, outline = self.task.contract.schema, self.task.outline
        if self.paths:
            return {path: outline.values.get(path) or _any_length(outline.lists[path]) for path in self.paths}
        if self.settled:
            unasked = schema.given | self.settled_record.keys()
            asked = [name for name in schema.fields if name not in unasked]
            return {pointers.join("", name): schema.fields[name] for name in asked}
        return {"": written_part(schema)}

    @cached_property
    def examples(self) -> list[Example]:
        return choose_examples(
            self.task.contract,
            self.task.document.text,
            self.task.reviewed,
            omitted=frozenset(self.settled_record),
            room=self.example_characters,
        )

    @cached_property
    def columns(self) -> Columns:
        return columns_shown(self.task.outline, [example.answer for example in self.examples])


def _any_length(items: Shape) -> Shape:
    """A part may print none of a list's items, and what it does print must not be cut to `maxItems`."""
    variants = [
        replace(each, min_items=0, max_items=None) if isinstance(each, List) else each
        for each in items.variants
    ]
    return replace(items, variants=variants)
