"""Refuses a schema that is valid, but under which no extraction could work."""

from collections.abc import Iterator
from itertools import islice

from assay.contracts.formats import MOST_PATTERNS, are_disjoint
from assay.contracts.identity import YEAR_STARTS
from assay.contracts.kinds import KIND, Kind
from assay.contracts.normalise import ORIGIN
from assay.contracts.problems import MAX_PROBLEMS, Problem, UnusableContract
from assay.contracts.shapes import List, Number, Object, Origin, Shape, Text, Variant


def make_usable(root: Shape) -> None:
    """Drop the variants that no finite value fits, or raise if the author can't have meant them."""
    shapes = root.reachable()
    finite = _finite(shapes)
    # One sort of problem at a time, since an earlier one may be the cause of a later one.
    problems = list(_bad_keywords(shapes))
    if not problems:
        problems = [*_root_problems(root, finite), *_endless(shapes, finite)]
    if not problems:
        problems = list(_buried_inputs(root))
    if problems:
        raise UnusableContract(*islice(dict.fromkeys(problems), MAX_PROBLEMS))
    for shape in shapes:
        shape.variants = [variant for variant in shape.variants if _has_value(variant, finite)]


def require_formats_to_fit(root: Shape) -> None:
    """Raise where a `format` and a `pattern` from different subschemas leave no value between them.

    Side by side they are reconciled. But a format behind a `$ref` may be right for the other fields there.
    """
    examined = set()
    for shape in root.reachable():
        for text in shape.variants:
            if not (isinstance(text, Text) and text.pattern and text.format) or text.spellings:
                continue
            examined.add((text.pattern, text.format))
            if len(examined) <= MOST_PATTERNS and are_disjoint(text.pattern, text.format):
                message = (
                    f"No value has both this `pattern` and `format: {text.format}`. "
                    "Remove one of them, or write them side by side, where the pattern decides."
                )
                raise UnusableContract(Problem(shape.pointer, message))


def _bad_keywords(shapes: list[Shape]) -> Iterator[Problem]:
    for shape in shapes:
        if shape.keywords.get("enum") == []:
            yield Problem(shape.pointer, "This `enum` is empty. List its values, or remove the field.")
        for keyword in shape.keywords:
            if keyword.lower().startswith("x-assay") and keyword not in (ORIGIN, KIND, YEAR_STARTS):
                known = f"`{ORIGIN}`, `{KIND}` or `{YEAR_STARTS}`"
                yield Problem(shape.pointer, f"`{keyword}` is unknown. Write {known}.")
        if shape.keywords.get(KIND, Kind.TEXT) not in list(Kind):
            yield Problem(shape.pointer, f"`{KIND}` is one of: {', '.join(Kind)}.")


def _root_problems(root: Shape, finite: set[Shape]) -> Iterator[Problem]:
    if root.lists and not root.objects:
        yield Problem(root.pointer, "The root must be an object. Put the list under a key such as `items`.")
    elif not root.objects or ("type" not in root.keywords and root.lists):
        message = "The root must be an object: give it `type: object` and `properties`."
        yield Problem(root.pointer, f"{message} In a contract, the schema stands under the key `schema`.")
    elif root not in finite:
        cause = _way_down(root, finite, set())[-1]
        if not cause.variants:
            yield Problem(cause.pointer, "This is required, but no value satisfies it. Loosen or remove it.")
        elif not _needs(cause, finite):  # Otherwise it is a loop, which `_endless` reports.
            yield Problem(cause.pointer, "This is required, but its least value is above its greatest.")


def _endless(shapes: list[Shape], finite: set[Shape]) -> Iterator[Problem]:
    cleared: set[Shape] = set()  # These lead to a value that is impossible, and not to a loop.
    for shape in shapes:
        if shape in finite or shape in cleared:
            continue
        *way, cause = _way_down(shape, finite, cleared)
        if cause not in cleared and _needs(cause, finite):
            message = "This must contain itself for ever, so no record can end. Make it optional or nullable."
            yield Problem(cause.pointer, message)
            return
        cleared.update(way, [cause])


def _buried_inputs(root: Shape) -> Iterator[Problem]:
    if root.declared_origin is Origin.INPUT:
        yield Problem(root.pointer, "The whole record can't be an `input`. Mark single fields.")
        return
    extracted = Shape(pointer="")  # The top-level fields that aren't inputs, as one shape.
    for child in root.children():
        if child.declared_origin is not Origin.INPUT:
            extracted.variants += child.variants
    for shape in extracted.reachable():
        if shape.declared_origin is Origin.INPUT:
            yield Problem(
                shape.pointer, "Only a top-level field can be an `input`. Move it, or mark its parent."
            )
            return


def _finite(shapes: list[Shape]) -> set[Shape]:
    """The shapes that some finite value fits.

    A shape is finite if all the members that one of its variants requires are. So a string is finite at once,
    and an object that requires a string is next. An object that requires itself waits for ever.
    """
    finite: set[Shape] = set()
    # An entry is one variant: its shape, and the required members that are yet to be looked at.
    ready: list[tuple[Shape, Iterator[Shape]]] = []
    for shape in shapes:
        for variant in shape.variants:
            if not _is_empty_range(variant):
                ready.append((shape, iter(_required(variant))))
    # A variant is looked at again only when the member that it was waiting for turns out to be finite.
    waiting: dict[Shape, list[tuple[Shape, Iterator[Shape]]]] = {}
    while ready:
        shape, members = ready.pop()
        if needed := next((member for member in members if member not in finite), None):
            waiting.setdefault(needed, []).append((shape, members))
        else:
            finite.add(shape)
            ready += waiting.pop(shape, [])
    return finite


def _has_value(variant: Variant, finite: set[Shape]) -> bool:
    return not _is_empty_range(variant) and all(member in finite for member in _required(variant))


def _is_empty_range(variant: Variant) -> bool:
    return (
        isinstance(variant, Number) and variant.bounds is not None and variant.bounds[0] > variant.bounds[1]
    )


def _required(variant: Variant) -> list[Shape]:
    if isinstance(variant, Object):
        return [shape for name, shape in variant.fields.items() if name in variant.required]
    if isinstance(variant, List):
        return [*variant.prefix, variant.items][: variant.min_items]
    return []


def _needs(shape: Shape, finite: set[Shape]) -> list[Shape]:
    """The members that the shape requires, and that no finite value fits."""
    needs = []
    for variant in shape.variants:
        needs += [member for member in _required(variant) if member not in finite]
    return needs


def _way_down(shape: Shape, finite: set[Shape], known: set[Shape]) -> list[Shape]:
    """Follow required members to one that nothing fits, to where they start to loop, or to a `known` one."""
    way: dict[Shape, None] = {}
    while shape not in way and shape not in known and (needs := _needs(shape, finite)):
        way[shape] = None
        shape = needs[0]
    return [*way, shape]
