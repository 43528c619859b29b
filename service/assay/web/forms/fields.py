"""A record and its shape as a tree of fields. Every value has one, even where the schema refuses it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from hashlib import sha256

from assay import pointers
from assay.contracts.shapes import Object, Shape, either
from assay.jsonvalues import Json, JsonObject, dumps
from assay.web.forms.values import choices_of, takes_date, takes_number, takes_text, text_of
from assay.web.wording import words

_ONE_LINE = 48
_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")


class Control(StrEnum):
    LINE = "line"
    LINES = "lines"
    CHOICE = "choice"
    JSON = "json"  # A list or an object where the schema has no such thing.
    GIVEN = "given"  # The caller's input or a constant, which nobody may change.
    OBJECT = "object"
    LIST = "list"


@dataclass(kw_only=True, eq=False)
class Field:
    pointer: str
    label: str
    shape: Shape
    value: Json
    is_present: bool = True
    is_required: bool = False
    is_entry: bool = False
    """An item of a list, or a key that the schema doesn't name."""
    children: list["Field"] = field(default_factory=list)

    @cached_property
    def control(self) -> Control:
        return _control_for(self.shape, self.value)

    @cached_property
    def id(self) -> str:
        """Its name in the page. A pointer can't be one, since a map's keys come from the document."""
        return "f" + sha256(self.pointer.encode()).hexdigest()[:12]

    @property
    def is_group(self) -> bool:
        return self.control in (Control.OBJECT, Control.LIST)

    @property
    def text(self) -> str:
        return self.text_for(self.value)

    def text_for(self, value: Json) -> str:
        is_json = self.control in (Control.CHOICE, Control.JSON) and value is not None
        return dumps(value) if is_json else text_of(value)

    @property
    def options(self) -> dict[str, Json]:
        """By their text. A value that is not allowed is among them, or showing the form would change it."""
        return {self.text_for(each): each for each in (None, *choices_of(self.shape), self.value)}

    @property
    def kind(self) -> str:
        if takes_date(self.shape):
            return "date"
        return "number" if takes_number(self.shape) and not takes_text(self.shape) else "text"

    @property
    def next_item(self) -> Shape | None:
        """The shape of one more item, if this is a list with room for it."""
        size = len(self.children)
        roomy = [each for each in self.shape.lists if each.max_items is None or size < each.max_items]
        shape = either([each.member(str(size)) for each in roomy])
        return shape if self.control is Control.LIST and shape.variants else None

    @property
    def is_map(self) -> bool:
        return isinstance(self.value, dict) and any(each.is_map for each in self.shape.objects)

    @property
    def may_go(self) -> bool:
        """Whether it has a button that removes it. Other fields are emptied instead."""
        is_optional = self.shape.nullable or not self.is_required
        return self.is_entry or (self.is_group and is_optional and self.value is not None)

    def walk(self) -> Iterator["Field"]:
        yield self
        for child in self.children:
            yield from child.walk()


def fields_of(shape: Shape, record: JsonObject, given: Collection[str] = ()) -> Field:
    """The root field. `given` names the top-level keys that the service fills in."""
    acronyms = {word for each in shape.reachable() for word in _ACRONYM.findall(each.description)}
    root = Field(pointer="", label="Record", shape=shape, value=record)
    _grow(root, acronyms | {"ID", "URL"})
    for child in root.children:
        if pointers.split(child.pointer)[0] in given:
            child.control, child.children = Control.GIVEN, []
    return root


def _control_for(shape: Shape, value: Json) -> Control:
    if shape.is_choice:
        return Control.CHOICE
    if isinstance(value, dict):
        return Control.OBJECT if shape.objects else Control.JSON
    if isinstance(value, list):
        return Control.LIST if shape.lists else Control.JSON
    if value is None and (shape.lists or shape.objects) and not (takes_text(shape) or takes_number(shape)):
        return Control.LIST if shape.lists else Control.OBJECT
    text = text_of(value)
    return Control.LINES if "\n" in text or len(text) > _ONE_LINE else Control.LINE


def _grow(parent: Field, acronyms: Collection[str]) -> None:
    if parent.control is Control.OBJECT and isinstance(parent.value, dict):
        parent.children = list(_keys(parent, parent.value, acronyms))
    elif parent.control is Control.LIST:
        parent.children = [
            Field(
                pointer=pointers.join(parent.pointer, step),
                label=f"{parent.label} #{int(step) + 1}",
                shape=shape,
                value=item,
                is_entry=True,
            )
            for step, item, shape in parent.shape.members(parent.value)
        ]
    for child in parent.children:
        _grow(child, acronyms)


def _keys(parent: Field, value: JsonObject, acronyms: Collection[str]) -> Iterator[Field]:
    branch = _branch(parent.shape, value)
    for key in dict.fromkeys([*branch.fields, *value]):
        shape, is_named = branch.member(key), key in branch.fields
        # A union's tag offers every branch's value, which is how one gets from branch to branch.
        if shape.is_choice and (tags := parent.shape.child(key)) and tags.is_choice:
            shape = tags
        if shape.variants or key in value:
            yield Field(
                pointer=pointers.join(parent.pointer, key),
                label=label_for(key, shape, acronyms) if is_named else key or "(no name)",
                shape=shape,
                value=value.get(key),
                is_present=key in value,
                is_required=key in branch.required,
                is_entry=not is_named,
            )


def label_for(key: str, shape: Shape, acronyms: Collection[str] = ("ID", "URL")) -> str:
    # Generated schemas title a field with its own name, and an object or an enum with its class's.
    title = shape.keywords.get("title")
    is_own = isinstance(title, str) and title.strip() and not (shape.objects or shape.is_choice)
    return str(title) if is_own and str(title).lower() != words(key).lower() else words(key, acronyms)


def _branch(shape: Shape, value: JsonObject) -> Object:
    """The kind of object that the value is, or else comes closest to: by its tags first, then by its keys."""

    def closeness(branch: Object) -> tuple[bool, bool, int]:
        tags = [key for key in branch.fields if value.get(key) is not None and branch.fields[key].is_choice]
        agrees = all(branch.fields[key].variants_for(value[key]) for key in tags)
        return branch.fits(value), agrees, len(branch.fields.keys() & value.keys())

    return max(shape.objects, key=closeness) if len(shape.objects) > 1 else shape.objects[0]
