"""A record with nothing in it, which mostly means that the document is of another kind."""

from collections.abc import Iterator

from assay.draft import Draft
from assay.findings import Code, Finding
from assay.task import Task


def something_is_found(task: Task, draft: Draft) -> Iterator[Finding]:
    """An empty list alone is an answer, "there are none". Beside nothing but nulls, it isn't."""
    schema = task.contract.schema
    read = schema.without_given(draft.values)
    only_empty_lists = bool(read)
    for _, value, shape in schema.shape.walk(read):
        if value is None or (shape.is_default(value) and value != []):
            only_empty_lists = False
        elif not isinstance(value, dict | list):
            return
    if not only_empty_lists:
        yield Finding(
            code=Code.EMPTY_RECORD, message="Nothing was found. It may be the wrong kind of document."
        )
