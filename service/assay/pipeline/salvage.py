"""What a reviewer gets when no reply ever finished: the fields that were written whole before one broke off.

A model that loops mostly does so in a list, after the fields above it are done.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from assay import pointers
from assay.checks.findings import Code, Finding
from assay.checks.parse import parse_reply
from assay.checks.verdict import Source, Verdict
from assay.engines.base import Finish
from assay.jsonvalues import JsonObject
from assay.pipeline.assemble import assemble
from assay.pipeline.job import Job
from assay.pipeline.outcome import Attempt, Purpose

_STRING_OR_MARK = re.compile(r'(?s)"(?:[^"\\]|\\.)*+"?|[][{},]')
_DEPTHS = {"{": 1, "[": 1, "}": -1, "]": -1}


def salvage(job: Job, verdict: Verdict, attempts: Sequence[Attempt]) -> Verdict:
    """`verdict` has no record. Its findings stay, so what is saved is never accepted."""
    unfinished = [each for each in attempts if each.finish in (Finish.LENGTH, Finish.REPETITION)]
    # The fullest, and among equals the last, since a repair is held to what the document prints.
    attempt = max(reversed(unfinished), key=lambda each: len(finished_fields(each.reply)), default=None)
    if attempt is None or not (written := finished_fields(attempt.reply)):
        return verdict
    checked = assemble(job, job.columns.with_keys(written))
    schema = job.contract.schema
    unread = [pointers.join("", name) for name in schema.fields if name not in {*written, *schema.given}]
    # Rules, and whatever else speaks of the record as a whole, can't be judged on a part of it.
    findings = [
        each
        for each in checked.findings
        if not each.rule and each.paths and all(at and pointers.split(at)[0] in written for at in each.paths)
    ]
    if unread:
        message = "The reply broke off before this field was written."
        findings.append(Finding(code=Code.INCOMPLETE, message=message, paths=tuple(unread)))
    source = Source.REPAIR if attempt.purpose is Purpose.REPAIR else Source.MODEL
    return Verdict(
        record=checked.record,
        findings=(*verdict.findings, *findings),
        fields={
            path: replace(field, source=source) if field.source is Source.MODEL else field
            for path, field in checked.fields.items()
        },
    )


def finished_fields(reply: str) -> JsonObject:
    """The object's own members that a comma follows. The last may be cut anywhere, even in a number."""
    depth = end = 0
    for found in _STRING_OR_MARK.finditer(reply):
        depth += _DEPTHS.get(found[0], 0)
        if found[0] == "," and depth == 1:
            end = found.start()
    parsed = parse_reply(reply[:end] + "}")
    return {} if isinstance(parsed, Finding) else parsed
