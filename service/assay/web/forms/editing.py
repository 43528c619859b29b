"""A posted form to a record. The form carries the record that it shows; only touched values change."""

from collections.abc import Mapping
from typing import cast

from assay import pointers
from assay.api.bodies import require_little_structure
from assay.contracts.contract import Contract
from assay.contracts.shapes import Shape
from assay.jsonvalues import Json, JsonObject, MalformedJson, loads
from assay.web.forms.fields import Control, Field, fields_of
from assay.web.forms.values import choices_of, plain_lines, typed
from assay.workflow.refusals import Invalid

_BLANK_DEPTH = 4


class EditedRecord:
    """A record under review."""

    def __init__(self, contract: Contract, record: JsonObject) -> None:
        self.contract = contract
        self._become(record)

    def field(self, id_: str) -> Field:
        if found := next((each for each in self.root.walk() if each.id == id_), None):
            return found
        raise Invalid("That field is no longer in the record. Reload the page.")

    def edit(self, form: Mapping[str, str]) -> None:
        record: Json = self.record
        for field in self.root.walk():
            text = plain_lines(form.get(field.id, field.text))
            if text != field.text and not field.is_group and field.control is not Control.GIVEN:
                value = value_of(field, text, self.contract.definition.locale)
                is_emptied = value is None and not field.is_entry
                record = _without(record, field) if is_emptied else pointers.put(record, field.pointer, value)
        self._become(record)

    def add(self, field: Field, key: str = "") -> str:
        """Start a missing object, or give a list or a map one more entry. Gives what is new, by pointer."""
        if item := field.next_item:
            items = field.value if isinstance(field.value, list) else []
            self._become(pointers.put(self.record, field.pointer, [*items, _blank(item, wanted=True)]))
            return pointers.join(field.pointer, len(items))
        if field.is_map:
            if not key or key in cast(JsonObject, field.value):
                raise Invalid("Give the new entry a name that no other has.")
            pointer, shape = pointers.join(field.pointer, key), field.shape.child(key) or field.shape
        elif field.is_group and field.value is None:
            pointer, shape = field.pointer, field.shape
        else:
            raise Invalid(f"{field.label} has no room for more.")
        self._become(pointers.put(self.record, pointer, _blank(shape, wanted=True)))
        return pointer

    def remove(self, field: Field) -> str:
        """Gives the pointer of what held it."""
        if field.may_go and field.pointer:
            self._become(_without(self.record, field))
        return field.pointer.rpartition("/")[0] if field.is_entry else field.pointer

    def _become(self, record: Json) -> None:
        # A required key must be there even to be null, and an untouched control would never add it.
        for field in self._fields(record).walk():
            if field.is_required and not field.is_present and field.control is not Control.GIVEN:
                record = pointers.put(record, field.pointer, _blank(field.shape))
        self.record, self.root = cast(JsonObject, record), self._fields(record)

    def _fields(self, record: Json) -> Field:
        return fields_of(self.contract.shape, cast(JsonObject, record), self.contract.schema.given)


def parse_record(text: str) -> JsonObject:
    try:
        require_little_structure(text, "The record")
        record = loads(text)
    except MalformedJson as error:
        raise Invalid(f"The record is not valid JSON: {error}.") from error
    if not isinstance(record, dict):
        raise Invalid("The record must be a JSON object, in curly brackets.")
    return record


def value_of(field: Field, text: str, locale: str | None) -> Json:
    if not (text := text.strip()):
        return None
    if field.control in (Control.LINE, Control.LINES):
        return typed(text, field.shape, locale, was_text=isinstance(field.value, str))
    try:
        require_little_structure(text, "A value")
        return loads(text)
    except MalformedJson:
        return text


def _without(record: Json, field: Field) -> Json:
    """The record with the field left out, or null where the schema has it so."""
    if not field.is_entry and (field.is_required or field.shape.nullable):
        return pointers.put(record, field.pointer, None)
    above, step = field.pointer.rpartition("/")[0], pointers.split(field.pointer)[-1]
    parent = pointers.get(record, above)
    if isinstance(parent, list):
        return pointers.put(record, above, [item for index, item in enumerate(parent) if str(index) != step])
    return pointers.put(record, above, {k: v for k, v in cast(JsonObject, parent).items() if k != step})


def _blank(shape: Shape, depth: int = 0, *, wanted: bool = False) -> Json:
    """The least that a value of this shape must have. Unless one is `wanted`, null will do where it may."""
    if (shape.nullable and not wanted) or depth > _BLANK_DEPTH:
        return None
    if shape.is_choice:
        return only[0] if len(only := choices_of(shape)) == 1 else None
    if shape.lists:
        return []
    if not shape.objects:
        return None
    branch = shape.objects[0]
    return {key: _blank(each, depth + 1) for key, each in branch.fields.items() if key in branch.required}
