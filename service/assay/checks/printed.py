"""The record against its document: every `document` value is printed there, and no more often than it is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from assay import jsonvalues, pointers
from assay.contracts.definition import OnFail
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence.placement import Placement
from assay.evidence.quotes import needs_evidence
from assay.findings import Code, Finding
from assay.jsonvalues import Json
from assay.task import Task

_A_COPY = "It is the same as an earlier one, and is listed more often than the document prints it."
_MAX_QUOTE = 120
ORIGIN_HINT = (
    " If this field is judged rather than copied, add `x-assay-origin: inferred` to it in the schema."
)
"""For the contract's author. It means nothing to the model."""


def values_are_printed(task: Task, draft: Draft) -> Iterator[Finding]:
    if task.pictured_pages:  # `values_rest_on_text` then finds these, and names their pages.
        return
    schema = task.contract.schema
    for path, value, shape in schema.shape.walk(schema.without_given(draft.values)):
        if path not in draft.evidence and needs_evidence(value, shape):
            hint = _hint(schema.shape.at(path), draft.placements.get(path), value)
            message = f"The document doesn't print {_shown(value)}.{hint}"
            yield Finding(code=Code.NOT_IN_DOCUMENT, message=message, paths=(path,), on_fail=OnFail.REPAIR)


def _hint(shape: Shape | None, placement: Placement | None, value: Json) -> str:
    """A number that has a label on the page is no judgement, and its author shouldn't be told that it is."""
    # Where a text ends is only a guess, which a repair should not be led to copy.
    if placement and placement.rivals and not isinstance(value, str):
        return f" Under its label it has {_shown(placement.rivals[0].text)}."
    return "" if shape and shape.declared_origin else ORIGIN_HINT


def items_are_not_repeated(task: Task, draft: Draft) -> Iterator[Finding]:
    return _repeated(draft.values, draft.spans, task.document.text)


def _repeated(value: Json, spans: Mapping[str, Span], text: str, path: str = "") -> Iterator[Finding]:
    """Lists with equal items that rest on the same print. Real duplicates each have their own."""
    if isinstance(value, list):
        equals = defaultdict[str, list[tuple[Span, ...]]](list)
        last_copies = {}
        for index, item in enumerate(value):
            if cited := tuple(spans[at] for at, _ in pointers.leaves(item, f"{path}/{index}") if at in spans):
                written = jsonvalues.dumps(item)
                equals[written].append(cited)
                last_copies[written] = f"{path}/{index}"
        citers = Counter(span for copies in equals.values() for copy in copies for span in set(copy))
        for written, copies in equals.items():
            have_their_own = all(any(citers[span] == 1 for span in copy) for copy in copies)
            if len(copies) > 1 and (not have_their_own or _share_a_row(copies, text)):
                message = f"{written[:_MAX_QUOTE]} is listed more often than the document prints it."
                copy = Finding(code=Code.REPETITION, message=_A_COPY, paths=(last_copies[written],))
                yield Finding(
                    code=Code.REPETITION,
                    message=message,
                    paths=(path,),
                    on_fail=OnFail.REPAIR,
                    details=(copy,),
                )
                return
    if isinstance(value, dict | list):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(member, dict | list):
                yield from _repeated(member, spans, text, pointers.join(path, step))


def _share_a_row(copies: list[tuple[Span, ...]], text: str) -> bool:
    """Whether equal items share half of a line's values or more, and one finds the rest on other lines.

    That is how a row listed twice is cited when some value, such as a quantity of 1, is printed all over.
    A line whose values are all shared is a heading.
    """
    lines = defaultdict[int, dict[int, list[Span]]](dict)
    for copy in copies:
        for column, span in enumerate(copy):
            lines[text.rfind("\n", 0, span.start)].setdefault(column, []).append(span)
    for columns in lines.values():
        shared = [len(uses) for uses in columns.values() if len(set(uses)) < len(uses)]
        if shared and 0 < sum(len(uses) < max(shared) for uses in columns.values()) <= len(shared):
            return True
    return False


def _shown(value: Json) -> str:
    is_long = isinstance(value, str) and len(value) > _MAX_QUOTE
    return jsonvalues.dumps(f"{str(value)[:_MAX_QUOTE]}…" if is_long else value)
