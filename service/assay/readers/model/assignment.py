"""What the model is set to read: which fields, from which text, after which examples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import cast

from assay import pointers
from assay.contracts.outline import written_part
from assay.contracts.shapes import List, Shape
from assay.documents.document import Page
from assay.draft import Proposal
from assay.engines.base import EngineInfo
from assay.jsonvalues import Json, JsonObject
from assay.learning.examples import Example, choose_examples
from assay.readers.base import ListOnPage, SoFar
from assay.readers.model.columns import Columns, columns_shown
from assay.readers.model.pictures import PICTURE_TOKENS
from assay.task import Task

EXAMPLE_CHARACTERS = 2_400


@dataclass(frozen=True)
class Assignment:
    task: Task
    paths: tuple[str, ...] = ()
    """The only fields to read, where the task's document is a part of a longer one."""
    settled: Sequence[Proposal] = ()
    """Other readers' values for the top-level fields and the lists that the model isn't asked for."""
    lists: Mapping[str, ListOnPage] = field(default_factory=dict)
    """Where other readers found the rows of lists, whether or not they settled those."""
    rows_shown: int = 0
    """How many rows of a table the text has, where it is a window that has little else."""
    most_items: Mapping[str, int] = field(default_factory=dict)
    """For some lists, how many items the text has room for. The grammar ends them there."""
    rivals: Mapping[str, Sequence[Proposal]] = field(default_factory=dict)
    """All that other readers have proposed, by path. It can confirm what the model writes."""
    example_characters: int = EXAMPLE_CHARACTERS

    def part(
        self, paths: tuple[str, ...], extents: Iterable[tuple[int, int]], pages: tuple[Page, ...] = ()
    ) -> "Assignment":
        """Some fields, from some of the text and pictures. Rules and validators are for the whole record."""
        task = replace(
            self.task,
            contract=replace(self.task.contract, rules=()),
            document=self.task.document.excerpt(extents),
            only_pages=pages,
            validator=None,
            reviewed=(),
        )
        return Assignment(task, paths)

    def asks_for(self, path: str) -> bool:
        if self.is_read_by_rule(path):
            return False
        return not self.paths or any(pointers.within(path, each) for each in self.paths)

    @cached_property
    def settled_lists(self) -> dict[str, ListOnPage]:
        return {each.path: self.lists[each.path] for each in self.settled if each.path in self.lists}

    def is_read_by_rule(self, path: str) -> bool:
        """Whether it is in a settled list. The model never writes such a list, not even in a repair."""
        return any(pointers.within(path, each) for each in self.settled_lists)

    def asking_for_all_values(self) -> "Assignment":
        return replace(self, settled=[each for each in self.settled if self.is_read_by_rule(each.path)])

    @cached_property
    def settled_record(self) -> JsonObject:
        record: Json = {}
        for each in self.settled:
            if each.path in self.lists or not self.is_read_by_rule(each.path):
                record = pointers.put(record, each.path, each.value)
        return cast(JsonObject, record)

    @cached_property
    def fields(self) -> dict[str, Shape]:
        """The shape of each field to read, by pointer. `""` is the whole record."""
        schema, outline = self.task.contract.schema, self.task.outline
        if self.paths:
            fields = {
                path: outline.values.get(path) or _any_length(outline.lists[path]) for path in self.paths
            }
        elif self.settled or self.most_items:
            own = {name: shape for name, shape in schema.fields.items() if name not in schema.given}
            fields = dict(self._unsettled("", own))
        else:
            return {"": written_part(schema)}
        for path in fields.keys() & self.most_items.keys():
            fields[path] = _at_most(fields[path], self.most_items[path])
        return fields

    def _unsettled(self, parent: str, fields: Mapping[str, Shape]) -> Iterator[tuple[str, Shape]]:
        """An object that holds a settled or a counted list is asked for field by field."""
        settled = {each.path for each in self.settled}
        for name, shape in fields.items():
            path = pointers.join(parent, name)
            if path in settled:
                continue
            if any(each.startswith(f"{path}/") for each in (*self.settled_lists, *self.most_items)):
                yield from self._unsettled(path, shape.fields())
            else:
                yield path, shape

    @cached_property
    def examples(self) -> list[Example]:
        return choose_examples(
            self.task.contract,
            self.task.document.text,
            self.task.reviewed,
            omitted=frozenset(
                self.settled_record.keys() - {pointers.split(at)[0] for at in self.fields if at}
            ),
            room=self.example_characters,
        )

    @cached_property
    def columns(self) -> Columns:
        return columns_shown(self.task.outline, [example.answer for example in self.examples])


def assignment_of(task: Task, so_far: SoFar, info: EngineInfo) -> Assignment:
    """The whole document, for all that the other readers have left."""
    assignment = Assignment(task, settled=so_far.settled, lists=so_far.lists, rivals=so_far.proposals)
    most_items = {}
    for path, on_page in assignment.lists.items():
        if on_page.most_items and not assignment.is_read_by_rule(path):
            most_items[path] = on_page.most_items
    room = EXAMPLE_CHARACTERS
    if task.reviewed:  # An example must not crowd out the document or its reply.
        pictures = PICTURE_TOKENS * len(task.pictured_pages)
        room = min(room, info.context_tokens - 2 * task.index.tokens - pictures)
    return replace(assignment, most_items=most_items, example_characters=room)


@lru_cache(maxsize=256)  # Grammars are kept by the identity of their shapes.
def _at_most(items: Shape, count: int) -> Shape:
    """The grammar allows one item more, so that a list which ran on can be told from one that is whole."""
    variants = [
        replace(each, max_items=min(count, each.max_items or count)) if isinstance(each, List) else each
        for each in items.variants
    ]
    return replace(items, variants=variants)


@lru_cache(maxsize=256)
def _any_length(items: Shape) -> Shape:
    """A part may print none of a list's items, and what it does print must not be cut to `maxItems`."""
    variants = [
        replace(each, min_items=0, max_items=None) if isinstance(each, List) else each
        for each in items.variants
    ]
    return replace(items, variants=variants)
