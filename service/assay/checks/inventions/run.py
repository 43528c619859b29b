"""The check, and which texts it is for."""

import re
from collections.abc import Iterator

from assay import jsonvalues
from assay.checks.inventions.figures import unknown_figures
from assay.checks.inventions.given import GivenText
from assay.checks.inventions.names import unknown_names
from assay.contracts.definition import OnFail
from assay.contracts.shapes import Origin, Shape, Text
from assay.contracts.summaries import asks_for_own_words
from assay.draft import Draft
from assay.evidence.folding import UNSPACED
from assay.findings import Code, Finding
from assay.task import Task

_FEWEST_WORDS = 4
_UNSPACED_SENTENCE = re.compile(f"(?:[{UNSPACED}][^{UNSPACED}]{{0,20}}){{8}}")
_HAS_A_REFERENCE = re.compile(r"[^\W\d]{2} #?\d{5}")  # As in "Order 88213".
_MOST_SHOWN = 5
_LONGEST_SHOWN = 60


def nothing_is_invented(task: Task, draft: Draft) -> Iterator[Finding]:
    schema, given = task.contract.schema, GivenText(task)
    for path, value, shape in schema.shape.walk(schema.without_given(draft.values)):
        if not (isinstance(value, str) and _is_free_text(value, shape) and _is_prose(value, path, shape)):
            continue
        unknown = list(dict.fromkeys([*unknown_names(value, given), *unknown_figures(value, given)]))
        if unknown:
            shown = ", ".join(jsonvalues.dumps(each[:_LONGEST_SHOWN]) for each in unknown[:_MOST_SHOWN])
            message = f"This brings in {shown}, which the document doesn't print."
            yield Finding(code=Code.NOT_IN_DOCUMENT, message=message, paths=(path,), on_fail=OnFail.REPAIR)


def _is_free_text(value: str, shape: Shape) -> bool:
    if shape.origin_of(value) is not Origin.INFERRED or shape.is_default(value):
        return False
    variants = shape.variants_for(value)
    return bool(variants) and all(isinstance(v, Text) and not (v.pattern or v.format) for v in variants)


def _is_prose(value: str, path: str, shape: Shape) -> bool:
    """A few words are a label or a worked-out value, such as "Office Supplies", "P1" or "30 days"."""
    if len(value.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS or _UNSPACED_SENTENCE.search(value):
        return True
    return bool(_HAS_A_REFERENCE.search(value)) or asks_for_own_words(path.rpartition("/")[2], shape)
