"""Which control shows a value, and how its text and the value turn into each other."""

from enum import StrEnum

from assay.api.bodies import require_little_structure
from assay.contracts.shapes import Shape
from assay.jsonvalues import Json, MalformedJson, dumps, loads
from assay.web.forms.values import plain_lines, takes_number, takes_text, text_of, typed

_ONE_LINE = 48
_DEEPEST_COLUMN = 3


class Control(StrEnum):
    LINE = "line"
    LINES = "lines"
    CHOICE = "choice"
    ITEMS = "items"  # A list of plain values within one cell of a grid, one to a line.
    JSON = "json"  # A list or an object where the schema has no such thing.
    GIVEN = "given"  # The caller's input or a constant, which nobody may change.
    OBJECT = "object"
    GRID = "grid"
    LIST = "list"  # Items that don't share one set of columns, each shown as a form of its own.


def control_for(shape: Shape, value: Json, *, in_grid: bool = False) -> Control:
    if shape.is_choice:
        return Control.CHOICE
    if in_grid:
        return _control_in_grid(shape, value)
    if isinstance(value, dict):
        return Control.OBJECT if shape.objects else Control.JSON
    if isinstance(value, list) and not shape.lists:
        return Control.JSON
    if isinstance(value, list) or (value is None and shape.lists and not _is_plain(shape)):
        return Control.GRID if _suits_a_grid(shape, value or []) else Control.LIST
    if value is None and shape.objects and not _is_plain(shape):
        return Control.OBJECT
    text = text_of(value)
    return Control.LINES if "\n" in text or len(text) > _ONE_LINE else Control.LINE


def text_in(control: Control, value: Json) -> str:
    if control is Control.ITEMS and isinstance(value, list):
        return "\n".join(map(text_of, value))
    is_json = control in (Control.CHOICE, Control.JSON) and value is not None
    return dumps(value) if is_json else text_of(value)


def value_in(control: Control, text: str, shape: Shape, was: Json, locale: str | None) -> Json:
    """Text that means no value of the shape stays text, for the checks to refuse."""
    text = plain_lines(text).strip()
    if control is Control.ITEMS:
        lines = filter(None, map(str.strip, text.split("\n")))
        kept = {text_of(item): item for item in was} if isinstance(was, list) else {}
        return [kept[line] if line in kept else typed(line, shape.lists[0].items, locale) for line in lines]
    if not text:
        return None
    if control in (Control.LINE, Control.LINES):
        return typed(text, shape, locale, was_text=isinstance(was, str))
    try:
        require_little_structure(text, "A value")
        return loads(text)
    except MalformedJson:
        return text


def _control_in_grid(shape: Shape, value: Json) -> Control:
    if _is_plain(shape):
        return Control.JSON if isinstance(value, dict | list) else Control.LINE
    if shape.objects:
        return Control.OBJECT
    fits_lines = isinstance(value, list) and all(map(_is_one_line, value))
    return Control.ITEMS if value is None or fits_lines else Control.JSON


def _is_one_line(value: Json) -> bool:
    text = text_of(value)
    return not isinstance(value, dict | list) and text == text.strip() != "" and "\n" not in text


def _is_plain(shape: Shape) -> bool:
    return shape.is_choice or takes_text(shape) or takes_number(shape)


def _suits_a_grid(shape: Shape, items: list[Json]) -> bool:
    if len(shape.lists) > 1 or shape.lists[0].prefix:
        return False
    item = shape.lists[0].items
    # Where the schema allows any item, objects are easier to edit as forms than as JSON in a cell.
    if _is_plain(item):
        return not any(isinstance(each, dict | list) for each in items)
    return _has_columns(item, depth=0) and all(_has_only_columns(item, each) for each in items)


def _has_columns(shape: Shape, depth: int) -> bool:
    """Whether every value of the shape can be laid out in the same cells."""
    if _is_plain(shape):
        return True
    if len(shape.lists) + len(shape.objects) != 1:
        return False
    if shape.lists:
        return not shape.lists[0].prefix and _is_plain(shape.lists[0].items)
    branch = shape.objects[0]
    members = [each for each in branch.fields.values() if each.variants]
    if branch.is_map or not members or depth >= _DEEPEST_COLUMN:
        return False
    return all(_has_columns(each, depth + 1) for each in members)


def _has_only_columns(shape: Shape, value: Json) -> bool:
    """False for a value with a part that no column would show."""
    if value is None or _is_plain(shape) or shape.lists:
        return True
    fields = shape.objects[0].fields
    return isinstance(value, dict) and all(
        key in fields and fields[key].variants and _has_only_columns(fields[key], member)
        for key, member in value.items()
    )
