"""From what the model wrote to a checked record."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from assay import jsonvalues, pointers
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Verdict
from assay.checks.verify import check_record
from assay.contracts.shapes import Object, Shape
from assay.jsonvalues import Json, JsonObject
from assay.learning.leaks import leaked_values
from assay.pipeline.job import Job
from assay.pipeline.skipped import skipped_rows
from assay.pipeline.suspects import suspect_values


def assemble(job: Job, written: JsonObject) -> Verdict:
    schema = job.contract.schema
    written = schema.without_given(written)
    written = _without(written, set(_unstated(schema.shape, written)))
    verdict = _check(job, written)
    # A key that nobody asked for is no reason to hold a record back.
    faulted = [path for finding in verdict.findings if not finding.rule for path in finding.paths]
    if stray := {
        key for key in _uninvited(schema.shape, written) if any(pointers.within(at, key) for at in faulted)
    }:
        verdict = _check(job, _without(written, stray))
    doubts = (*suspect_values(job, verdict), *skipped_rows(job, verdict), *_leaks(job, written))
    return replace(verdict, findings=(*verdict.findings, *doubts))


def _leaks(job: Job, record: JsonObject) -> Iterator[Finding]:
    if job.examples:
        definition = job.contract.definition
        known = jsonvalues.dumps([definition.prompt, definition.record_schema, job.inputs])
        yield from leaked_values(job.contract, record, job.printed, job.examples, known)


def _check(job: Job, record: JsonObject) -> Verdict:
    verdict = check_record(job.contract, job.document, record, job.inputs, job.printed)
    return replace(verdict, findings=tuple(each for each in verdict.findings if _is_fair(job, record, each)))


def _is_fair(job: Job, record: JsonObject, finding: Finding) -> bool:
    if job.is_unfinished:  # Rules, and whatever else speaks of the whole record, can't judge a part of it.
        is_written = (path and pointers.split(path)[0] in record for path in finding.paths)
        return not finding.rule and bool(finding.paths) and all(is_written)
    if not job.paths:
        return True
    # A part of a document answers neither for the other fields nor for the length of a list.
    is_about_a_list = finding.code is Code.SCHEMA_INVALID and not job.outline.lists.keys().isdisjoint(
        finding.paths
    )
    return bool(finding.paths) and all(map(job.asks_for, finding.paths)) and not is_about_a_list


def _unstated(root: Shape, record: JsonObject) -> Iterator[str]:
    """Optional fields for which null can only mean "not stated"."""
    for pointer, value, shape in root.walk(record):
        if isinstance(value, dict) and None in value.values():
            required = shape.required_in(value)
            for key, member, child in shape.members(value):
                is_field = bool(child.variants) and (not child.nullable or not shape.child(key))
                if member is None and is_field and key not in required:
                    yield pointers.join(pointer, key)


def _uninvited(root: Shape, record: JsonObject) -> Iterator[str]:
    """Keys that the schema neither declares nor forbids."""
    for pointer, value, shape in root.walk(record):
        if isinstance(value, dict):
            branches = [each for each in shape.variants_for(value) if isinstance(each, Object)]
            if branches and all(each.extra.variants and not each.is_map for each in branches):
                yield from (pointers.join(pointer, key) for key in value if not shape.child(key))


def _without(record: JsonObject, unwanted: set[str]) -> JsonObject:
    def copy(value: Json, pointer: str) -> Json:
        if isinstance(value, dict):
            members = {key: pointers.join(pointer, key) for key in value}
            return {key: copy(value[key], at) for key, at in members.items() if at not in unwanted}
        if isinstance(value, list):
            return [copy(item, f"{pointer}/{index}") for index, item in enumerate(value)]
        return value

    return cast(JsonObject, copy(record, "")) if unwanted else record
