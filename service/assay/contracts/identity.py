"""What a contract's `identity` may name: the single values that together make two records one."""

from collections.abc import Iterator, Sequence

from assay import pointers
from assay.contracts.cel.hints import suggest
from assay.contracts.problems import Problem
from assay.contracts.shapes import Shape, Text

YEAR_STARTS = "x-assay-year-starts"
"""On a date in the identity: only its year counts, and a year begins with this month."""

_SINGLE = "Name a string, a number or a choice that a record has once."


def identity_problems(identity: Sequence[str], root: Shape) -> Iterator[Problem]:
    parts = []
    for index, path in enumerate(identity):
        at = f"/identity/{index}"
        if path in identity[:index]:
            yield Problem(at, f"`{path}` is listed twice. Remove one.")
        elif fault := _fault_of(path, root):
            yield Problem(at, fault)
        else:
            parts.append(root.at(path))
    if identity and len(parts) == len(identity) and all(part and _is_constant(part) for part in parts):
        yield Problem("/identity", "These values never vary, so all records would be one. Add one that does.")
    for shape in root.reachable():
        if YEAR_STARTS in shape.keywords and (fault := _fault_of_year(shape)):
            yield Problem(shape.pointer, fault)


def _fault_of(path: str, root: Shape) -> str | None:
    shape, above = root, ""
    for step in pointers.split(path):
        if shape.lists or step == "*":
            return f"`{above or path}` holds many values, in an order that may differ. {_SINGLE}"
        if (child := shape.child(step)) is None:
            return f"The schema has no field `{path}`. {suggest(step, shape.fields()) or _SINGLE}"
        shape, above = child, pointers.join(above, step)
    if shape.lists or shape.objects:
        return f"`{path}` may be a list or an object. {_SINGLE}"
    return None


def _is_constant(shape: Shape) -> bool:
    return shape.is_choice and len([value for value in shape.choices if value is not None]) <= 1


def _fault_of_year(shape: Shape) -> str | None:
    month = shape.keywords[YEAR_STARTS]
    if type(month) is not int or not 1 <= month <= 12:
        return f"`{YEAR_STARTS}` is a month, from 1 to 12. Write 4 for a year that starts in April."
    if not any(isinstance(each, Text) and each.format == "date" for each in shape.variants):
        return f"`{YEAR_STARTS}` is for a date. Give the field `format: date`, or remove the keyword."
    return None
