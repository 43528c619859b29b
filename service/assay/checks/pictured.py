"""Values that rest on a page's picture alone. No check can read a picture, so a person looks at the page.

docs/guides/pictures.md has the table of what counts as support in the text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from assay import jsonvalues
from assay.checks.form_fields import FormFields, row_of
from assay.checks.stated_choices import StatedChoices
from assay.contracts.shapes import Shape
from assay.documents.document import Box, Page, Span
from assay.draft import Draft
from assay.evidence.quotes import needs_evidence
from assay.findings import Code, Finding
from assay.jsonvalues import Json
from assay.task import Task

_MAX_QUOTE = 120
_MOST_RUNS_NAMED = 8
_MOST_PRINTS = 50


def values_rest_on_text(task: Task, draft: Draft) -> Iterator[Finding]:
    """For a task with pictures. It takes the place of `values_are_printed`, and covers judged values too."""
    if not task.pictured_pages:
        return
    schema, fields = task.contract.schema, FormFields(task, draft)
    choices = StatedChoices(task, draft, fields)
    for path, value, shape in schema.shape.walk(schema.without_given(draft.values)):
        if not (
            value is None
            or isinstance(value, dict | list)
            or _is_supported(task, draft, fields, choices, path, shape)
        ):
            yield _only_in_a_picture(task, draft, path, choices.labels_of(path, shape))


def rests_on_a_picture(finding: Finding) -> bool:
    """Whether it is one of this check's. Any other of that code is a fault, and has no page to show."""
    return finding.code is Code.NOT_IN_DOCUMENT and bool(finding.spans)


def named_pages(pages: Sequence[Page]) -> str:
    """Such as "page 2", or "pages 1 to 4, 7"."""
    runs: list[list[int]] = []
    for page in pages:
        if runs and runs[-1][1] + 1 == page.number:
            runs[-1][1] = page.number
        else:
            runs.append([page.number, page.number])
    names = [str(first) if first == last else f"{first} to {last}" for first, last in runs[:_MOST_RUNS_NAMED]]
    more = " and others" if runs[_MOST_RUNS_NAMED:] else ""
    return f"{'pages' if pages[1:] else 'page'} {', '.join(names)}{more}"


def top_of(page: Page) -> Span:
    """A place to show a reviewer. It holds no text, since the page may have none."""
    return Span(page.start, page.start, "", page.number, (Box(page.number, 0, 0, 1, 0.02),))


def _is_supported(
    task: Task, draft: Draft, fields: FormFields, choices: StatedChoices, path: str, shape: Shape
) -> bool:
    value = draft.value_at(path)
    if needs_evidence(value, shape) and path not in draft.evidence:
        return False
    if isinstance(value, bool) or value in shape.choices:
        # Even a default needs support: to say that a box is not ticked is to read the picture.
        is_constant = shape.is_choice and len(shape.choices) == 1
        return is_constant or choices.states(path, shape)
    if path in draft.evidence:
        span = draft.spans[path]
        if fields.form.box_of(span) is not None:
            return choices.is_picked(path, span)
        return not (fields.is_on_a_scale(path, span) or fields.is_left_to_a_pen(path, shape, [span]))
    if value == "":
        return True
    prints = task.index.printed.find(value)[:_MOST_PRINTS] if isinstance(value, str | int | Decimal) else []
    is_plausible = shape.is_default(value) or (isinstance(value, str) and bool(prints))
    return is_plausible and not fields.is_left_to_a_pen(path, shape, prints)


def _only_in_a_picture(task: Task, draft: Draft, path: str, labels: Sequence[Span]) -> Finding:
    pages = task.pictured_pages
    message = (
        f"The text doesn't state {_quoted(draft.value_at(path))}, so it rests on the picture alone. "
        f"Look at {named_pages(pages)}."
    )
    place = _likeliest_place(task, draft, path, labels)
    if place and pages[1:]:
        message += f" It should be on page {place.page}."
    # Handwriting is likeliest where no text was found.
    place = place or top_of(next((page for page in pages if page.start == page.end), pages[0]))
    return Finding(code=Code.NOT_IN_DOCUMENT, message=message, paths=(path,), spans=(place,))


def _likeliest_place(task: Task, draft: Draft, path: str, labels: Sequence[Span]) -> Span | None:
    """The value's row, or else its label, if only one of the pages has that."""
    placement = draft.placements.get(path)
    prints = row_of(draft, path) or (placement and placement.rivals) or labels
    pages = {page.number: page for page in task.pictured_pages}
    located = [span for span in map(task.document.locate, prints) if span.page in pages]
    if len({span.page for span in located}) != 1:
        return None
    # The task's text may be a part of the document, so only the print's boxes are kept, and not its offsets.
    boxes = located[0].boxes
    return replace(top_of(pages[boxes[0].page]), boxes=boxes)


def _quoted(value: Json) -> str:
    text = jsonvalues.dumps(value)
    return text if len(text) <= _MAX_QUOTE else f"{text[:_MAX_QUOTE]}…"
