"""What a reviewer gets when no reply ever finished: the fields that were written whole before one broke off.

A model that loops mostly does so in a list, after the fields above it are done. The verdicts here keep the
findings that ended the run, so they are never accepted.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from assay import pointers
from assay.checks.findings import Code, Finding
from assay.checks.parse import parse_reply
from assay.checks.verdict import Verdict
from assay.jsonvalues import JsonObject
from assay.pipeline.assemble import assemble
from assay.pipeline.completion import has_run_on
from assay.pipeline.confirm import confirm
from assay.pipeline.job import Job
from assay.pipeline.outcome import Attempt, Purpose

_STRING_OR_MARK = re.compile(r'(?s)"(?:[^"\\]|\\.)*+"?|[][{},]')
_DEPTHS = {"{": 1, "[": 1, "}": -1, "]": -1}
_UNREAD = "No reply got to the end of this field."


def salvage(job: Job, verdict: Verdict, attempts: Sequence[Attempt]) -> Verdict:
    """`verdict` has no record. As after any repair, a value that passed the checks stays."""
    first = saved = Verdict()
    for attempt, written in _finished(attempts):
        old = saved.record or job.settled
        faulted = {pointers.split(path)[0] for each in saved.findings for path in each.paths}
        sound = {name: value for name, value in old.items() if name not in faulted}
        saved = assemble(job, old | job.columns.with_keys(written) | sound)
        if attempt.purpose is Purpose.REPAIR:
            saved = confirm(job, first, saved)
        if first.record is None:
            first = saved
    return replace(saved, findings=(*verdict.findings, *saved.findings))


def mark_unread(job: Job, verdict: Verdict, attempts: Sequence[Attempt]) -> Verdict:
    """Gives each field that the record lacks its own finding, which stands until someone fills it in."""
    if verdict.record is None:
        return verdict
    reached = {name for _, written in _finished(attempts) for name in written}
    branches = job.contract.shape.objects
    unread: dict[str, None] = {}
    for branch in [each for each in branches if reached <= each.fields.keys()] or branches:
        # Fields are written in the schema's order, so one above the last was left out on purpose.
        below = list(takewhile(lambda name: name not in reached, reversed([*branch.fields])))
        unread |= dict.fromkeys(name for name in branch.fields if name in below or name in branch.required)
    marked = {path for each in verdict.findings if each.code is Code.INCOMPLETE for path in each.paths}
    findings = [
        Finding(code=Code.INCOMPLETE, message=_UNREAD, paths=(path,))
        for name in unread
        if name not in verdict.record and name not in job.contract.schema.given
        if (path := pointers.join("", name)) not in marked
    ]
    return replace(verdict, findings=(*verdict.findings, *findings))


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
