"""What a reviewer gets when no reply ever finished: the fields that were written whole before one broke off.

A model that loops mostly does so in a list, after the fields above it are done. The reading keeps the
findings that ended the run, so it is never accepted.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from assay import pointers
from assay.checks.parse import parse_reply
from assay.checks.verdict import Verdict
from assay.contracts.schema import Schema
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject
from assay.readers.base import Reading
from assay.readers.events import Attempt, Purpose
from assay.readers.model.attempts import AttemptLoop
from assay.readers.model.completion import has_run_on
from assay.readers.model.confirm import check_repaired
from assay.readers.model.drafting import check_written
from assay.readers.model.logprobs import reading_of

_STRING_OR_MARK = re.compile(r'(?s)"(?:[^"\\]|\\.)*+"?|[][{},]')
_DEPTHS = {"{": 1, "[": 1, "}": -1, "]": -1}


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


def finished_fields(reply: str) -> JsonObject:
    """The object's own members that a comma follows. The last may be cut anywhere, even in a number."""
    depth = end = 0
    for found in _STRING_OR_MARK.finditer(reply):
        depth += _DEPTHS.get(found[0], 0)
        if found[0] == "," and depth == 1:
            end = found.start()
    parsed = parse_reply(reply[:end] + "}")
    members = () if isinstance(parsed, Finding) else parsed.items()
    return dict(takewhile(lambda member: not has_run_on(member[1]), members))
