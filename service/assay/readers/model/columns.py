"""Tables whose keys are written once: the first row has them, and each later row is a list of bare values.

vLLM takes a step for every token of every key. A model keeps to the columns only if an example shows it how,
so with no example every row keeps its keys.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from assay import pointers
from assay.contracts.outline import Outline
from assay.contracts.shapes import Choice, List, Object, Origin, Shape, either
from assay.jsonvalues import Json, JsonObject

_COLUMN_COUNTS = range(2, 33)
_NULL = Shape(pointer="", variants=[Choice(origin=Origin.DOCUMENT, values=(None,))])
_NO_MORE = Shape(pointer="", declared_origin=Origin.INFERRED)  # Only a judged list is held to its length.


@dataclass(frozen=True)
class Columns:
    names: Mapping[str, Sequence[str]]
    """Each table's keys, by its pointer."""

    def as_written(self, path: str, shape: Shape) -> Shape:
        """The shape of the reply for the field at `path`."""
        if path in self.names:
            return replace(shape, variants=[_rows(v) if isinstance(v, List) else v for v in shape.variants])
        if not any(pointers.within(table, path) for table in self.names):
            return shape
        [record] = shape.objects
        fields = {key: self.as_written(pointers.join(path, key), each) for key, each in record.fields.items()}
        variants = [replace(record, fields=fields) if each is record else each for each in shape.variants]
        return replace(shape, variants=variants)

    def without_keys(self, record: JsonObject) -> JsonObject:
        def written(index: int, row: Json, names: Sequence[str]) -> Json:
            cells = {name: cast(JsonObject, row)[name] for name in names}
            return list(cells.values()) if index else cells

        return self._with_rows(record, written)

    def with_keys(self, reply: JsonObject) -> JsonObject:
        def read(_: int, row: Json, names: Sequence[str]) -> Json:
            is_bare = isinstance(row, list) and len(row) == len(names)
            return dict(zip(names, cast(list[Json], row), strict=True)) if is_bare else row

        return self._with_rows(reply, read)

    def _with_rows(
        self, record: JsonObject, change: Callable[[int, Json, Sequence[str]], Json]
    ) -> JsonObject:
        for path, names in self.names.items():
            if isinstance(rows := pointers.get(record, path), list):
                changed = [change(index, row, names) for index, row in enumerate(rows)]
                record = cast(JsonObject, pointers.put(record, path, changed))
        return record


def columns_shown(outline: Outline, answers: Sequence[JsonObject]) -> Columns:
    """Those of the tables that the examples' `answers` show well."""
    names = {path: _names(shape.lists[0].items) for path, shape in outline.lists.items()}
    return Columns({path: each for path, each in names.items() if _is_shown(path, each, answers)})


def _is_shown(path: str, names: Sequence[str], answers: Sequence[JsonObject]) -> bool:
    """With a second row, and no blank cell."""
    tables = [rows for answer in answers if isinstance(rows := pointers.get(answer, path), list)]
    return (
        len(names) in _COLUMN_COUNTS
        and any(len(rows) > 1 for rows in tables)
        and all(_is_full(row, names) for rows in tables for row in rows)
    )


def _is_full(row: Json, names: Sequence[str]) -> bool:
    return isinstance(row, dict) and all(row.get(name) not in (None, "") for name in names)


def _names(row: Shape) -> list[str]:
    """Empty unless every row must print every value.

    After a blank cell, bare values slip into the wrong columns. A judgement needs its key to explain it.
    """
    match row.variants:
        case [Object(is_map=False, fields=fields, required=required)] if fields.keys() <= required:
            return list(fields) if all(map(_is_always_printed, fields.values())) else []
    return []


def _is_always_printed(cell: Shape) -> bool:
    origins = {getattr(each, "origin", None) for each in cell.variants}
    return origins == {Origin.DOCUMENT} and not cell.nullable and "default" not in cell.keywords


def _rows(table: List) -> List:
    [row] = table.items.objects
    cells = tuple(either([cell, _NULL]) for cell in row.fields.values())
    later = List(prefix=cells, items=_NO_MORE, min_items=len(cells), max_items=len(cells))
    return replace(table, prefix=(table.items,), items=replace(table.items, variants=[later]))
