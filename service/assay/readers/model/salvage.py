"""What a reviewer gets when no reply ever finished: the fields that were written whole before one broke off.

A model that loops mostly does so in a list, after the fields above it are done. The reading keeps the
findings that ended the run, so it is never accepted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from assay import pointers
from assay.checks.verdict import Verdict
from assay.contracts.schema import Schema
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject
from assay.readers.base import Reading
from assay.readers.events import Attempt, Purpose
from assay.readers.model.attempts import AttemptLoop
from assay.readers.model.completion import finished_fields
from assay.readers.model.confirm import check_repaired
from assay.readers.model.drafting import check_written
from assay.readers.model.logprobs import reading_of


def salvage(attempts: AttemptLoop, endings: tuple[Finding, ...]) -> Reading:
    """`endings` say why there is no record. As after any repair, a value that passed the checks stays."""
    assignment = attempts.assignment
    first = saved = Verdict()
    reached: set[str] = set()
    for attempt, written in _finished(attempts.made):
        old = saved.record or assignment.settled_record
        faulted = {pointers.split(path)[0] for each in saved.findings for path in each.paths}
        sound = {name: value for name, value in old.items() if name not in faulted}
        record = old | assignment.columns.with_keys(written) | sound
        if attempt.purpose is Purpose.REPAIR:
            saved = check_repaired(assignment, first, record, is_partial=True)
        else:
            saved = check_written(assignment, record, is_partial=True)
        if first.record is None:
            first = saved
        reached.update(written)
    if saved.record is None and not assignment.settled_lists and assignment.settled:
        saved = check_written(assignment, assignment.settled_record, is_partial=True)
    draft = replace(saved.draft, doubts=(*endings, *saved.draft.doubts))
    return replace(reading_of(draft, {}), unread=_unread(assignment.task.contract.schema, reached))


def _unread(schema: Schema, reached: set[str]) -> list[str]:
    """The top-level fields that the record needs, or that the replies may yet have written."""
    branches = schema.shape.objects
    unread: dict[str, None] = {}
    for branch in [each for each in branches if reached <= each.fields.keys()] or branches:
        # Fields are written in the schema's order, so one above the last was left out on purpose.
        below = list(takewhile(lambda name: name not in reached, reversed([*branch.fields])))
        unread |= dict.fromkeys(name for name in branch.fields if name in below or name in branch.required)
    return [pointers.join("", name) for name in unread if name not in schema.given]


def _finished(attempts: Sequence[Attempt]) -> Iterator[tuple[Attempt, JsonObject]]:
    for attempt in attempts:
        has_broken_off = any(each.code in (Code.TRUNCATED, Code.REPETITION) for each in attempt.findings)
        if has_broken_off and (written := finished_fields(attempt.reply)):
            yield attempt, written
