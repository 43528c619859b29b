"""A record and the edits on it, made into a tree of fields. The root's value is the edited record.

Only what an edit names is read from text. Every other value is carried over exactly as it was.
"""

import re
from collections.abc import Mapping
from functools import cache, partial
from typing import cast
from urllib.parse import quote, unquote

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.shapes import Object, Shape, either
from assay.jsonvalues import Json, JsonObject
from assay.web.forms.controls import Control, control_for, value_in
from assay.web.forms.edits import Edits
from assay.web.forms.fields import ACRONYMS, Field, label_for
from assay.web.forms.values import choices_of

_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")
_BLANK_DEPTH = 4


def fields_of(contract: Contract, record: JsonObject, edits: Edits) -> Field:
    root = Field(
        address="",
        pointer="",
        origin="",
        label="Record",
        shape=contract.shape,
        control=Control.OBJECT,
        start=record,
    )
    return _Builder(contract, edits).complete(root)


class _Builder:
    def __init__(self, contract: Contract, edits: Edits) -> None:
        self._edits = edits
        self._given = contract.schema.given
        self._locale = contract.definition.locale
        acronyms = {
            word for each in contract.shape.reachable() for word in _ACRONYM.findall(each.description)
        }
        self._label_for = cache(partial(label_for, acronyms=acronyms | ACRONYMS))

    def complete(self, field: Field) -> Field:
        """Give the field its children and its value."""
        field.value = field.start
        if field.control in (Control.GRID, Control.LIST):
            self._complete_list(field)
        elif field.control is Control.OBJECT:
            self._complete_object(field)
        elif field.control is not Control.GIVEN and field.address in self._edits.texts:
            text = self._edits.texts[field.address]
            field.value = value_in(field.control, text, field.shape, field.start, self._locale)
        return field

    def _complete_list(self, field: Field) -> None:
        starts = {
            f"{field.address}/{index}": item for index, item in enumerate(cast(list[Json], field.start or []))
        }
        addresses = list(starts)
        for address, before in self._edits.added_in(field.address).items():
            if address not in starts:
                addresses.insert(addresses.index(before) if before in addresses else len(addresses), address)

        items: list[Json] = []
        for address in addresses:
            is_kept = address not in self._edits.removed
            item = self._item(field, address, len(items), starts)
            item.pointer = _below(field.pointer, len(items)) if is_kept else None
            item.label = f"{field.label} #{len(items) + 1}" if is_kept else f"{field.label} (removed)"
            field.children.append(self.complete(item))
            if is_kept:
                items.append(item.value)
        # A list that must have items, and has lost them all, is not stated.
        is_gone = field.start is None or (addresses and all(each.min_items for each in field.shape.lists))
        field.value = items if items or not is_gone else None
        if field.control is Control.GRID:
            field.blank_row = self.complete(self._item(field, f"{field.address}/*", 0, {}))

    def _item(self, parent: Field, address: str, position: int, starts: dict[str, Json]) -> Field:
        shape = either([each.member(str(position)) for each in parent.shape.lists])
        start = starts.get(address)
        # A stored item that is null can be added too, as a missing object can.
        if address not in starts or (start is None and address in self._edits.added_in(parent.address)):
            start = blank(shape, wanted=True)
        in_grid = parent.control is Control.GRID
        item = Field(
            address=address,
            pointer=None,
            origin=_below(parent.origin, address.rpartition("/")[2]) if address in starts else None,
            label=parent.label,
            shape=shape,
            control=control_for(shape, start, in_grid=in_grid),
            start=start,
            parent=parent,
            is_entry=True,
        )
        item.row = item if in_grid else None
        return item

    def _complete_object(self, field: Field) -> None:
        if field.start is None and not field.row:
            return  # It has a button that adds it. In a grid it has its cells all the same.
        start = cast(JsonObject, field.start or {})
        branch = self._branch(field, start, self._edits.texts)
        if branch is not self._branch(field, start, {}):  # It is of another kind now, with other keys.
            start = {key: member for key, member in start.items() if branch.member(key).variants}
        added = dict.fromkeys(
            unquote(each.rpartition("/")[2]) for each in self._edits.added_in(field.address)
        )
        members = dict(start)
        for key in dict.fromkeys([*branch.fields, *start, *added]):
            if not (branch.member(key).variants or key in start):
                continue
            child = self.complete(self._member(field, branch, key, is_added=key in added))
            field.children.append(child)
            is_removed = child.may_go and child.address in self._edits.removed
            if child.value is not None and not is_removed:
                members[key] = child.value
            elif (is_removed and child.is_entry) or not _is_null_when_empty(child):
                if is_removed or child.start is not None:
                    members.pop(key, None)
            else:
                members[key] = None
        is_gone = field.row and _goes_with_its_values(field) and not pointers.stated(members)
        field.value = None if is_gone else members

    def _member(self, parent: Field, branch: Object, key: str, *, is_added: bool) -> Field:
        members = cast(JsonObject, parent.start or {})
        address, shape, start = _address(parent, key), branch.member(key), members.get(key)
        # A union's tag offers every branch's value, which is how one gets from branch to branch.
        if shape.is_choice and (tags := parent.shape.child(key)) and tags.is_choice:
            shape = tags
        is_given = parent.parent is None and key in self._given
        is_missing = key in branch.required and key not in members and parent.start is not None
        if not is_given and ((is_added and start is None) or is_missing):
            start = blank(shape, wanted=is_added)
        is_named = key in branch.fields
        label = self._label_for(key, shape) if is_named else key or "(no name)"
        member = Field(
            address=address,
            pointer=_below(parent.pointer, key),
            origin=_below(parent.origin, key),
            label=f"{parent.label}: {label}" if parent.row not in (None, parent) else label,
            shape=shape,
            control=Control.GIVEN if is_given else control_for(shape, start, in_grid=bool(parent.row)),
            start=start,
            parent=parent,
            row=parent.row,
            is_required=key in branch.required and not is_given,
            is_entry=not is_named,
        )
        if member.may_go and address in self._edits.removed:
            member.pointer = None
        return member

    def _branch(self, field: Field, start: JsonObject, texts: Mapping[str, str]) -> Object:
        """The kind of object that the value is, or else comes closest to: by its tags, then by its keys."""
        if len(field.shape.objects) == 1:
            return field.shape.objects[0]
        value = dict(start)
        for key, shape in field.shape.fields().items():
            if shape.is_choice and (text := texts.get(_address(field, key))) is not None:
                value[key] = value_in(Control.CHOICE, text, shape, None, None)

        def closeness(branch: Object) -> tuple[bool, bool, int]:
            tags = [
                key for key in branch.fields if value.get(key) is not None and branch.fields[key].is_choice
            ]
            agrees = all(branch.fields[key].variants_for(value[key]) for key in tags)
            return branch.fits(value), agrees, len(branch.fields.keys() & value.keys())

        return max(field.shape.objects, key=closeness)


def blank(shape: Shape, depth: int = 0, *, wanted: bool = False) -> Json:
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
    return {key: blank(each, depth + 1) for key, each in branch.fields.items() if key in branch.required}


def _is_null_when_empty(field: Field) -> bool:
    """Otherwise its key is left out, or stays as it was if it was empty all along."""
    if field.is_entry:  # Emptying a key that the schema has no place for removes it.
        return bool(field.shape.variants)
    return field.is_required or (field.shape.nullable and field.start is not None)


def _goes_with_its_values(field: Field) -> bool:
    """An object in a grid has no buttons: it comes with its first value, and goes with its last."""
    return field.start is None or (not field.is_entry and field.may_go and bool(pointers.stated(field.start)))


def _address(parent: Field, key: str) -> str:
    """Keys may come from the document, so they are escaped, as JavaScript's `encodeURIComponent` does."""
    return parent.address + "/" + quote(key, safe="!'()*")


def _below(pointer: str | None, step: str | int) -> str | None:
    return None if pointer is None else pointers.join(pointer, step)
