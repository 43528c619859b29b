"""Replies that run away: the model starts to copy a value, and then goes on and on.

A reply that is cut off usually gets a larger budget. One that has run away would only spend that too, and a
long reply holds its place in the engine for as long as a dozen short ones.
"""

from typing import cast

from pydantic_core import from_json
from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from assay import pointers
from assay.draft import Source
from assay.evidence.quotes import needs_evidence
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject
from assay.readers.model.asks import Ask
from assay.readers.model.assignment import Assignment
from assay.readers.model.budget import is_far_too_long
from assay.readers.model.completion import LOOP, finished_fields
from assay.readers.model.drafting import check_written

_LEAST_SHARE = 1 / 3
"""Of the reply. A value that takes less is not why the tokens ran out."""
_LIKE_A_MISCOPY = 95
"""Out of 100. A long passage with a slip or two is worth finishing, since a repair can put it right."""
_LEAST_CHANCE = 0.2
"""Another reader that is less sure of a value than this has none to offer."""


def read_runaway(assignment: Assignment, ask: Ask, reply: str) -> JsonObject | Finding | None:
    """What to make of a reply that broke off, or None if it had not run away.

    If it ran away in the last of the fields that were asked for, it crowded nothing out. It then stands as
    if it had stopped there, with one value that is not printed. Anywhere else it counts as a loop.
    """
    begun = _ending_in_a_text(reply)
    if begun is None:
        return None
    *_, (path, last) = pointers.leaves(begun)
    text = str(last)
    whole_words = text.rpartition(" ")[0] or text
    if len(text) < _LEAST_SHARE * len(reply):
        return None
    # Where reviews have shown that the fields are short, only an exact copy is taken for a long passage.
    likeness = _LIKE_A_MISCOPY if ask.expected_tokens is None else 100
    task = assignment.task
    is_copied = _is_copied(whole_words, task.document.text, likeness)
    if is_copied or not _is_unprinted(assignment, path, whole_words):
        # A model may also copy faithfully, and never stop. Cut short, such a value could pass for whole.
        return LOOP if ask.expected_tokens and is_far_too_long(text, path, task.reviewed) else None
    outline = task.outline
    fields = list(outline.values if "" in ask.fields else ask.fields)
    name, *steps_below = pointers.split(path)
    record = finished_fields(reply) | {name: whole_words}
    if path != fields[-1] or steps_below or outline.lists or record.keys() != begun.keys():
        return LOOP
    return record


def _is_unprinted(assignment: Assignment, path: str, text: str) -> bool:
    """Whether the field is to be copied, and the document has no such text, however it might go on."""
    task = assignment.task
    shape = task.outline.values.get(path)
    if shape is None or not needs_evidence(text, shape) or task.pictured_pages:
        return False
    # The checks also find a text that runs down a column, with other columns' words between its lines.
    record = cast(JsonObject, pointers.put(None, path, text))
    findings = check_written(assignment, record, is_partial=True).findings
    return any(each.code is Code.NOT_IN_DOCUMENT and each.paths == (path,) for each in findings)


def _is_copied(text: str, document: str, least_likeness: int) -> bool:
    """Unlike evidence, this finds a text that ends in mid-word, as one with no spaces may."""
    printed = " ".join(document.split())
    likeness = fuzz.partial_ratio(text, printed, processor=default_process, score_cutoff=least_likeness)
    return bool(likeness) and len(text) <= len(printed)


def is_covered_by_others(assignment: Assignment) -> bool:
    """Whether other readers have a value for every field.

    What is written after a loop is never accepted, so a repair could only give the reviewer a candidate.
    These readers then give one with no call.
    """
    outline = assignment.task.outline
    for path in (*outline.values, *outline.lists):
        best = next(iter(assignment.rivals.get(path, ())), None)
        # A record of choices alone has nothing that a loop could crowd out, so its repair may be accepted.
        if best is None or best.source is Source.CLASSIFIER:
            return False
        if best.value is None or best.chance < _LEAST_CHANCE:
            return False
    return True


def _ending_in_a_text(reply: str) -> JsonObject | None:
    """All that the reply has begun, if it broke off inside a string value."""
    try:
        finished: Json = from_json(reply, allow_partial=True)
        begun: Json = from_json(reply, allow_partial="trailing-strings")
    except ValueError:
        return None
    return begun if isinstance(begun, dict) and begun != finished else None
