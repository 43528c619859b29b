"""The keys that one object has gained or lost, or now requires."""

from collections.abc import Collection, Iterator
from typing import TypeAlias

from assay import pointers
from assay.contracts.changes import Party
from assay.contracts.schema_diff.differences import NARROWER, SURPRISE, WIDER, SchemaDifference
from assay.contracts.schema_diff.spots import SchemaSpot

ObjectKeys: TypeAlias = tuple[dict[str, None], dict[str, None]]
"""Those of one object, in the old schema and in the new."""


def object_changes(
    path: str, old: SchemaSpot, new: SchemaSpot, keys: ObjectKeys
) -> Iterator[SchemaDifference]:
    before, after = keys
    old_required, new_required = old.required, new.required
    for name in before | after:
        at = pointers.join(path, name)
        was_required, is_required = name in old_required, name in new_required
        if name not in after:
            yield _removed_field(at, new, was_required=was_required)
        elif name not in before:
            yield _added_field(at, old, is_required=is_required)
        else:
            yield from requirement_change(at, was_required, is_required)

    if new.is_open and not old.is_open:
        yield SchemaDifference(path, "Other keys are now allowed.", WIDER)
    elif old.is_open and not new.is_open:
        yield SchemaDifference(path, "Other keys are now refused.", NARROWER)

    old_order = [name for name in before if name in after]
    new_order = [name for name in after if name in before]
    if old_order != new_order:
        yield SchemaDifference(path, "The fields are in another order.", ())


def requirement_change(path: str, was_required: bool, is_required: bool) -> Iterator[SchemaDifference]:
    if is_required and not was_required:
        yield SchemaDifference(path, "It is now required.", NARROWER)
    elif was_required and not is_required:
        yield SchemaDifference(path, "It is now optional.", SURPRISE)


def _removed_field(path: str, new: SchemaSpot, *, was_required: bool) -> SchemaDifference:
    breaks = []
    if was_required or new.is_open:  # A new record lacks the key, or may hold anything under it.
        breaks.append(Party.STRICT)
    breaks.append(Party.TOLERANT)
    if not new.takes_anything_else:  # An old record still has the key.
        breaks.append(Party.STORED)
    return SchemaDifference(path, "The field is gone.", tuple(breaks))


def _added_field(path: str, old: SchemaSpot, *, is_required: bool) -> SchemaDifference:
    breaks = []
    if not old.takes_anything_else:  # The old schema may refuse the key.
        breaks.append(Party.STRICT)
    if is_required or old.is_open:  # An old record lacks the key, or may hold anything under it.
        breaks.append(Party.STORED)
    message = f"A new {'required' if is_required else 'optional'} field."
    if old.is_open and not is_required:
        message += " The object was open, so an old record may hold anything under this key."
    return SchemaDifference(path, message, tuple(breaks))


def keys_of(spot: SchemaSpot, path: str, renamed: Collection[str]) -> dict[str, None]:
    """The declared keys that can hold a value, over every branch, as a set that keeps their order.

    Those that are `renamed` are compared apart.
    """
    names: dict[str, None] = {}
    for branch in spot.shape.objects:
        for name, field in branch.fields.items():
            if field.variants and pointers.join(path, name) not in renamed:
                names[name] = None
    return names
