"""The types and members that one place has gained or lost."""

from collections.abc import Iterator

from assay.contracts.schema_diff.differences import NARROWER, SURPRISE, SchemaDifference, listed
from assay.contracts.shapes import Number, Shape, Text
from assay.jsonvalues import Json, dumps


def value_changes(path: str, old: Shape, new: Shape) -> Iterator[SchemaDifference]:
    """The types and listed values that were gained or lost."""
    gained, lost = listed(_beyond(new, old)), listed(_beyond(old, new))
    are_constants = all(each.is_choice and "const" in each.keywords for each in (old, new))
    if gained and lost and are_constants:
        yield SchemaDifference(path, f"The constant was {lost}, and is {gained}.", SURPRISE + NARROWER)
        return
    if gained:
        yield SchemaDifference(path, f"It may now be {gained}.", SURPRISE)
    if lost:
        yield SchemaDifference(path, f"It can no longer be {lost}.", NARROWER)


def implied_origin_change(path: str, old: Shape, new: Shape) -> Iterator[SchemaDifference]:
    """A new description can make a summary of a field, which its author should hear of."""
    was, now = ({each.origin for each in shape.variants if isinstance(each, Text)} for shape in (old, new))
    if was and now and was != now:
        yield SchemaDifference(path, f"Its origin was `{listed(was)}`, and is `{listed(now)}`.", ())


def _beyond(one: Shape, other: Shape) -> list[str]:
    """In words, the types and members that `one` admits and `other` doesn't.

    Beyond an integer, a number admits "any fraction". Beyond a string it admits "any number".
    """
    other_types = _types(other)
    words = [name for name in _types(one) if name not in other_types]
    if "any integer" in words and "any fraction" in words:
        words.remove("any integer")
        words[words.index("any fraction")] = "any number"

    other_members = {_key(value) for value in other.choices}
    for value in one.choices:
        if _key(value) not in other_members and _type(value) not in other_types:
            words.append(dumps(value))
    return list(dict.fromkeys(words))


def _types(shape: Shape) -> list[str]:
    numbers = [each for each in shape.variants if isinstance(each, Number)]
    present = {
        "any string": any(isinstance(each, Text) for each in shape.variants),
        "any integer": numbers,
        "any fraction": not all(each.integer for each in numbers),
        "a list": shape.lists,
        "an object": shape.objects,
    }
    return [name for name, found in present.items() if found]


def _type(value: Json) -> str | None:
    """The type that admits the value whatever it is, where there is one."""
    if isinstance(value, str):
        return "any string"
    if value is None or isinstance(value, bool | list | dict):
        return None
    return "any integer" if value == int(value) else "any fraction"


def _key(value: Json) -> object:
    # In Python True equals 1, and a list has no hash.
    return (dumps(value),) if isinstance(value, bool | list | dict) else value
