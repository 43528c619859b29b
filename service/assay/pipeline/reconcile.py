"""The model's record against the layout reader's: which value stands, and what is known of each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from assay import jsonvalues, pointers
from assay.checks.evidence import respells
from assay.checks.findings import Code, Finding
from assay.checks.verdict import FieldReport, Source, Status, Verdict
from assay.jsonvalues import Json, JsonObject, same
from assay.learning.precedents import is_alike, is_near_miss, precedent_for
from assay.learning.readings import Reading
from assay.learning.signals import Signals
from assay.pipeline.assemble import assemble
from assay.pipeline.job import Job
from assay.pipeline.logprobs import Logprobs

_LEAST_CHANCE = 0.2
_LEAST_SUPPORT = 0.02
"""The layout reader knows only the layouts that it has seen, so it never quite rules a value out."""
_USUAL_SURENESS = 0.9
_UNCONFIRMED_SURENESS = 0.6


def reconcile(job: Job, verdict: Verdict, logprobs: Logprobs) -> Verdict:
    """The verdict with the layout reader's value wherever that is the surer, through the same checks."""
    if not job.readings or verdict.status is Status.FAILED:
        return verdict
    old = verdict.record or {}
    taken = {
        path: reading.value
        for path, reading in job.readings.items()
        if not same(reading.value, pointers.get(old, path))
        and _prevails(reading, pointers.get(old, path), _sureness(job, verdict, path, logprobs))
    }
    overruled = [path for path in taken if not job.readings[path].agrees_with(pointers.get(old, path))]
    new = _with_values(job, verdict, taken) if taken else verdict
    fields = {
        path: replace(field, source=_source(job, verdict, new, path)) for path, field in new.fields.items()
    }
    conflicts = [_conflict(job, old, path) for path in overruled if not _may_overrule(job, old, new, path)]
    return replace(new, findings=(*new.findings, *conflicts), fields=fields)


def signals_of(job: Job, by_model: Verdict, final: Verdict, logprobs: Logprobs) -> dict[str, Signals]:
    faulted = {path for each in final.findings if each.code is not Code.CONFLICT for path in each.paths}
    # To leave a field out is an answer too, and may be wrong.
    absent = {path: FieldReport(source=Source.MODEL) for path in _absent(job, final)}
    signals = {}
    for path, value in (*pointers.leaves(final.record or {}), *dict.fromkeys(absent).items()):
        if (field := final.fields.get(path) or absent.get(path)) is None or field.source is Source.INPUT:
            continue
        reading, tokens = job.readings.get(path), logprobs.get(path)
        has_two = _has_answered(job, by_model, path) and not _is_settled(job, by_model, path)
        written = pointers.get(by_model.record, path)
        reviewed = job.reviewed if path in job.outline.values else ()
        signals[path] = Signals(
            logprob=min(tokens) if tokens and field.source is not Source.LAYOUT else None,
            agreement=reading.agrees_with(written) if reading and has_two else None,
            layout_support=reading.support_for(value) if reading else 0,
            layout_doubt=reading.doubt_of(value) if reading else 0,
            similarity=job.reviewed[0].similarity if job.reviewed else 0,
            precedent=precedent_for(value, path, reviewed),
            is_near_miss=is_near_miss(value, path, reviewed),
            is_respelled=has_two and not is_alike(written, value) and respells(written, value),
            is_null=value is None,
            has_evidence=bool(field.evidence),
            is_repaired=field.source is Source.REPAIR,
            has_finding=path in faulted,
        )
    return signals


def _absent(job: Job, verdict: Verdict) -> list[str]:
    paths = job.readings if verdict.record is not None else ()
    return [
        path
        for path in paths
        if pointers.get(verdict.record, path) is None and path not in verdict.fields and job.may_lack(path)
    ]


def _leaf_on(record: Json, path: str) -> str:
    """The path, or the null above it that stands in place of an object."""
    parent = path.rpartition("/")[0]
    return _leaf_on(record, parent) if parent and not isinstance(pointers.get(record, parent), dict) else path


def _may_overrule(job: Job, old: JsonObject, new: Verdict, path: str) -> bool:
    values = pointers.get(old, path), job.readings[path].value
    is_about_absence = any(each is None or job.outline.values[path].is_default(each) for each in values)
    if is_about_absence:
        return False
    return job.is_calibrated and job.layout_vouches(new.record, path)


def _has_answered(job: Job, verdict: Verdict, path: str) -> bool:
    """Whether the model had its say on the field, if only by leaving it out."""
    return verdict.record is not None and (not job.is_unfinished or pointers.split(path)[0] in verdict.record)


def _sureness(job: Job, verdict: Verdict, path: str, logprobs: Logprobs) -> float:
    if not _has_answered(job, verdict, path):
        return 0
    path = _leaf_on(verdict.record, path)
    if codes := {each.code for each in verdict.findings if path in each.paths and not each.rule}:
        return _UNCONFIRMED_SURENESS if codes == {Code.UNCONFIRMED_REPAIR} else 0
    return math.exp(sum(logprobs[path])) if path in logprobs else _USUAL_SURENESS


def _prevails(reading: Reading, value: Json, sureness: float) -> bool:
    """Each value is weighed by both readers. The model would give half of its doubt to the other one."""
    if reading.chance < _LEAST_CHANCE:
        return False
    if reading.agrees_with(value):  # They differ in spelling, which the layout reader has from reviewers.
        return reading.chance >= 0.5
    return reading.chance * (1 - sureness) / 2 > max(reading.support_for(value), _LEAST_SUPPORT) * sureness


def _with_values(job: Job, verdict: Verdict, values: Mapping[str, Json]) -> Verdict:
    """A value that would fail a check which the model's passes is left out."""
    before = assemble(job, verdict.record) if verdict.record is not None else Verdict()
    after = assemble(job, _put(verdict.record, values))
    if harmful := {
        path
        for path in values
        if _is_faulted(after.findings, leaf := _leaf_on(verdict.record, path))
        and not _is_faulted(before.findings, leaf)
    }:
        values = {path: value for path, value in values.items() if path not in harmful}
        after = assemble(job, _put(verdict.record, values))
    # A rule's `paths` needn't name all that it reads, so any of the values may have broken it.
    if verdict.record is not None and _broken_rules(after) - _broken_rules(before):
        return verdict
    # Those about how the record came to be, such as an unconfirmed repair, can't be found again.
    history = [
        each
        for each in verdict.findings
        if each not in before.findings and not (each.paths and values.keys() >= set(each.paths))
    ]
    return replace(after, findings=(*after.findings, *history))


def _broken_rules(verdict: Verdict) -> set[str]:
    return {each.rule for each in verdict.findings if each.rule}


def _put(record: Json, values: Mapping[str, Json]) -> JsonObject:
    for path, value in values.items():
        record = pointers.put(record, path, value)
    return cast(JsonObject, record or {})


def _is_faulted(findings: Sequence[Finding], path: str) -> bool:
    return any(pointers.overlap(path, at) for each in findings for at in each.paths)


def _source(job: Job, old: Verdict, new: Verdict, path: str) -> Source:
    is_replaced = path in job.readings and not respells(
        pointers.get(old.record, path), pointers.get(new.record, path)
    )
    if is_replaced or _is_settled(job, new, path):
        return Source.LAYOUT
    return old.fields.get(path, new.fields[path]).source


def _is_settled(job: Job, verdict: Verdict, path: str) -> bool:
    """Whether the value is one that the model was never asked for."""
    value = pointers.get(job.settled, path)
    return value is not None and same(value, pointers.get(verdict.record, path))


def _conflict(job: Job, record: JsonObject, path: str) -> Finding:
    value = pointers.get(record, path)
    ours = "no value" if value is None else jsonvalues.dumps(value)[:120]
    theirs = jsonvalues.dumps(job.readings[path].value)[:120]
    message = f"The model read {ours}. Going by similar reviewed documents, it is {theirs}."
    return Finding(code=Code.CONFLICT, message=message, paths=(path,))
