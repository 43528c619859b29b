"""How records become rows and columns.

A layout comes from the schemas alone. So a file's headings can be sent before any record has been read, and
they are the same from one export to the next. Take this record:

    {"seller": {"name": "Acme"}, "lines": [{"sku": "A"}, {"sku": "B"}]}

`seller` is an object, so its fields are columns: `data.seller.name`. A list or a map can go three ways:

- It stays whole, as JSON in the column `data.lines`. That is CSV's way.
- It is *apart*, in a grid of its own with the columns `item.lines` (1, 2) and `data.lines.sku`. That is a
  workbook's way.
- It is *joined*: the record's own grid gets those two columns, and a line for each item, under `rows`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from assay import pointers
from assay.contracts.meanings import Meaning, meaning_of
from assay.contracts.shapes import Number, Shape, Text, either
from assay.errors import AssayError
from assay.jsonvalues import Json, JsonObject

# A sheet has 16,384 columns, and a date-time takes two. Definitions that refer to each other can declare
# far more fields than that. Those past this many are kept as JSON, in a line's `others`.
_MOST_FIELDS = 8_000
_MOST_GRIDS = 50
"""Further lists stay whole. Nobody finds their way among more sheets, and each may need an open file."""


class NoSuchList(AssayError):
    """`rows` names nothing that has items."""


@dataclass(frozen=True)
class FieldColumn:
    name: str
    meaning: Meaning = Meaning.TEXT
    may_be_object: bool = False


@dataclass(eq=False)
class Grid:
    """The columns for the records themselves, or for the items of one list."""

    title: str
    columns: dict[str, FieldColumn] = field(default_factory=dict)


@dataclass
class GridLine:
    grid: Grid
    cells: JsonObject = field(default_factory=dict)
    """By their columns' names. A null has no cell."""
    others: JsonObject = field(default_factory=dict)
    """Values that the schemas give no column, by the name that it would have."""

    def repeated(self) -> "GridLine":
        """For a further item of a joined list. Other lists are left out, or two long ones would multiply."""
        scalars = {name: value for name, value in self.cells.items() if not isinstance(value, dict | list)}
        return GridLine(self.grid, scalars)


@dataclass(eq=False)
class _Slot:
    """What is done with the value at one place in a record."""

    name: str
    has_column: bool = False
    members: dict[str, "_Slot"] = field(default_factory=dict)
    items: "_Items | None" = None


class _Items(NamedTuple):
    """A list or a map that gets a line for each item."""

    kind: type
    grid: Grid
    position: str
    """The column for an item's number, counted from 1, or for its key."""
    slot: _Slot


class _Where(NamedTuple):
    grid: Grid
    pointer: str
    name: str
    positions: tuple[str, ...]
    """The position columns of the lists that it is within."""
    within: frozenset[int]
    """The variants that it is within, by identity. One that comes again shows the schema to be recursive."""


class RecordLayout:
    def __init__(
        self, shapes: Sequence[Shape], *, prefix: str = "data", rows: str | None = None, apart: bool = False
    ) -> None:
        """With several `shapes`, it has the columns of all."""
        self.main = Grid("")
        self.grids = [self.main]
        self.has_joined = False
        """Whether `rows` named a list or a map."""
        self._prefix = prefix
        self._rows = rows and rows.removesuffix("/*")
        self._apart = apart
        self._fields = 0
        self._root = self._plan(either(list(shapes)), _Where(self.main, "", prefix, (), frozenset()))

    def lines(self, record: JsonObject | None) -> Iterator[GridLine]:
        """At least one in the main grid, and one for each item of the lists that are apart."""
        return _lines(self._root, record, GridLine(self.main), {})

    def _plan(self, shape: Shape, where: _Where) -> _Slot:
        self._fields += 1
        slot = _Slot(where.name)
        containers = {id(each) for each in (*shape.objects, *shape.lists)}
        fields = shape.fields()
        is_opaque = bool(containers & where.within) or (not fields and _admits_anything(shape))
        if not is_opaque:
            where = where._replace(within=where.within | containers)
            for key, member in fields.items():
                if self._fields < _MOST_FIELDS:
                    below = where._replace(
                        pointer=pointers.join(where.pointer, key), name=column_name(where.name, key)
                    )
                    slot.members[key] = self._plan(member, below)
            slot.items = self._plan_items(shape, where)
        stays_whole = slot.items is None and (shape.lists or _is_map(shape))
        if is_opaque or stays_whole or _may_be_scalar(shape):
            slot.has_column = True
            column = FieldColumn(slot.name, meaning_of(shape, where.pointer), bool(shape.objects))
            where.grid.columns.setdefault(slot.name, column)
        return slot

    def _plan_items(self, shape: Shape, where: _Where) -> _Items | None:
        if not (shape.lists or _is_map(shape)) or not (item := shape.child("*")):
            return None
        is_named = where.pointer == self._rows
        is_joined = is_named or pointers.within(self._rows or "", f"{where.pointer}/*")
        if not is_joined and not (self._apart and len(self.grids) <= _MOST_GRIDS):
            return None
        self.has_joined |= is_named
        # An item takes its list's name. In a list of lists, that name is taken.
        name = f"{where.name}.*" if where.pointer.endswith("/*") else where.name
        path = name.removeprefix(self._prefix)
        positions = (*where.positions, f"item{path}")
        grid = where.grid if is_joined else Grid(path[1:] or "entries")
        if not is_joined:
            self.grids.append(grid)
        for position in positions:
            grid.columns.setdefault(position, FieldColumn(position))
        slot = self._plan(item, _Where(grid, f"{where.pointer}/*", name, positions, where.within))
        return _Items(list if shape.lists else dict, grid, positions[-1], slot)


def column_name(prefix: str, key: str) -> str:
    return prefix + "." + key.replace("\\", "\\\\").replace(".", "\\.")


def require_list(rows: str, shapes: Sequence[Shape]) -> None:
    """Raises `NoSuchList` unless one of the shapes has a list or a map at this pointer."""
    if RecordLayout(shapes, rows=rows).has_joined:
        return
    lists = []
    for number, (pointer, shape) in enumerate(either(list(shapes)).outline()):
        if number == _MOST_FIELDS:
            break
        if pointer and (shape.lists or _is_map(shape)) and not _admits_anything(shape):
            lists.append(pointer)
    advice = f"Name one of these: {', '.join(lists[:10])}." if lists else "It has none, so leave `rows` out."
    raise NoSuchList(f"The contract has no list at `{rows[:80]}`. {advice}")


def _lines(slot: _Slot, value: Json, line: GridLine, positions: JsonObject) -> Iterator[GridLine]:
    lists: list[tuple[_Items, list[tuple[Json, Json]]]] = []
    line.cells.update(positions)
    _fill(slot, value, line, lists)
    if not any(items.grid is line.grid and entries for items, entries in lists):
        yield line
    for items, entries in lists:
        for number, (position, item) in enumerate(entries):
            if items.grid is not line.grid:
                start = GridLine(items.grid)
            elif number == 0:
                start = GridLine(line.grid, dict(line.cells), line.others)
            else:
                start = line.repeated()
            yield from _lines(items.slot, item, start, positions | {items.position: position})


def _fill(
    slot: _Slot, value: Json, line: GridLine, lists: list[tuple[_Items, list[tuple[Json, Json]]]]
) -> None:
    """Put the value into the line. The items that get lines of their own are added to `lists`."""
    if value is None:
        return
    if isinstance(value, dict):
        undeclared = {}
        for key, member in value.items():
            if key in slot.members:
                _fill(slot.members[key], member, line, lists)
            else:
                undeclared[key] = member
        if not undeclared:
            return
        value = undeclared
    if slot.items and isinstance(value, slot.items.kind) and isinstance(value, dict | list):
        lists.append((slot.items, list(value.items() if isinstance(value, dict) else enumerate(value, 1))))
    elif slot.has_column:
        line.cells[slot.name] = value
    else:
        line.others[slot.name] = value


def _is_map(shape: Shape) -> bool:
    return any(each.is_map for each in shape.objects)


def _admits_anything(shape: Shape) -> bool:
    return bool(shape.lists and shape.objects) and any(isinstance(each, Number) for each in shape.variants)


def _may_be_scalar(shape: Shape) -> bool:
    """Null alone needs no column, unless it is all that the field can be."""
    if not (shape.objects or shape.lists):
        return bool(shape.variants)
    has_choice = any(value is not None for value in shape.choices)
    return has_choice or any(isinstance(each, Text | Number) for each in shape.variants)
