"""JSON Pointers (RFC 6901), which name a value in a record. In a pattern, `*` is every item of a list."""

from collections.abc import Iterator

from assay.jsonvalues import Json, JsonObject


def join(pointer: str, *steps: str | int) -> str:
    for step in steps:
        pointer += "/" + str(step).replace("~", "~0").replace("/", "~1")
    return pointer


def split(pointer: str) -> list[str]:
    steps = pointer.split("/")[1:]
    return [step.replace("~1", "/").replace("~0", "~") for step in steps] if "~" in pointer else steps


def within(pointer: str, ancestor: str) -> bool:
    """Whether `pointer` is `ancestor` or lies below it."""
    return pointer == ancestor or pointer.startswith(ancestor + "/")


def ancestors(pointer: str) -> Iterator[str]:
    """Each pointer above this one, the nearest first and `""` last."""
    while pointer:
        pointer = pointer.rpartition("/")[0]
        yield pointer


def overlap(one: str, other: str) -> bool:
    return within(one, other) or within(other, one)


def get(value: Json, pointer: str) -> Json:
    """The value at `pointer`, or None where there is none."""
    for step in split(pointer):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def put(value: Json, pointer: str, member: Json) -> Json:
    """A copy of `value` with `member` at `pointer`. Objects missing on the way are made."""
    if not pointer:
        return member
    step = split(pointer)[0]
    rest = pointer[len(join("", step)) :]
    if isinstance(value, list):
        return [put(item, rest, member) if str(index) == step else item for index, item in enumerate(value)]
    members = value if isinstance(value, dict) else {}
    return {**members, step: put(members.get(step), rest, member)}


def expand(value: Json, pattern: str) -> list[str]:
    """The pointers that `pattern` names in `value`. Without a `*` that is the pattern itself."""
    found = [""]
    for step in split(pattern):
        found = [join(pointer, each) for pointer in found for each in _steps(value, pointer, step)]
    return found


def leaves(value: Json, pointer: str = "") -> Iterator[tuple[str, Json]]:
    """Every scalar, empty list and empty object in `value`, in order."""
    if isinstance(value, dict | list) and value:
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(member, join(pointer, step))
    else:
        yield pointer, value


def stated(value: Json) -> JsonObject:
    """The leaves that say something, by pointer. Two values with the same ones differ only in blanks."""
    return {pointer: leaf for pointer, leaf in leaves(value) if leaf not in (None, [], {})}


def _steps(value: Json, pointer: str, step: str) -> list[str]:
    if step != "*":
        return [step]
    parent = get(value, pointer)
    if isinstance(parent, list):
        return [str(index) for index in range(len(parent))]
    return list(parent) if isinstance(parent, dict) else []
