"""When a repaired value may be accepted.

A repair is limited to what the document prints, so whatever it writes passes the evidence check, right or
wrong. A `document` value that it replaced therefore needs some other support.
"""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from assay import jsonvalues, pointers
from assay.checks.evidence import respells
from assay.checks.findings import Code, Finding
from assay.checks.grounding import needs_evidence
from assay.checks.verdict import Source, Verdict
from assay.contracts.kinds import Kind, kind_at
from assay.contracts.shapes import Origin, Shape
from assay.jsonvalues import Json, JsonObject, same
from assay.pipeline.job import Job
from assay.pipeline.options import dates_in


def confirm(job: Job, first: Verdict, repaired: Verdict) -> Verdict:
    """`repaired`, with a finding for each change since `first` that nothing supports."""
    if repaired.record is None:
        return repaired
    old, new = first.record, repaired.record
    doubted = [path for finding in repaired.findings if not finding.rule for path in finding.paths]
    # What a loop crowded out can't be told from what was never there.
    looped = [path for each in first.findings if each.code is Code.REPETITION for path in each.paths or ("",)]
    replaced = dict.fromkeys(
        path for path in looped if _printed_values(job.contract.shape.at(path), pointers.get(new, path))
    )
    if old is not None:
        replaced |= dict.fromkeys(_replaced(job.contract.shape, old, new, ""))
    findings = [
        Finding(code=Code.UNCONFIRMED_REPAIR, message=_message(old, path), paths=(path,) if path else ())
        for path in replaced
        if path not in doubted
        and not _is_respelled(job, old, new, path)
        and not job.layout_vouches(new, path)
        and not _a_rule_vouches(job, old, repaired, path)
    ]
    fields = {
        path: field
        if _is_kept(old, new, path) or field.source is Source.INPUT
        else replace(field, source=Source.REPAIR)
        for path, field in repaired.fields.items()
    }
    return replace(repaired, findings=(*repaired.findings, *findings), fields=fields)


def _replaced(shape: Shape, old: Json, new: Json, path: str) -> Iterator[str]:
    """Where a printed value went, came or changed."""
    if isinstance(old, dict) and isinstance(new, dict):
        required = shape.required_in(new)
        for key, _, child in shape.members(old | new):
            # A required key that was forgotten held no answer, and one the schema forbids is no loss.
            if child.variants and (key in old or key not in required):
                yield from _replaced(child, old.get(key), new.get(key), pointers.join(path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for (index, item, child), old_item in zip(shape.members(new), old, strict=True):
            yield from _replaced(child, old_item, item, pointers.join(path, index))
    elif isinstance(old, list) and isinstance(new, list):
        # Merging duplicates loses nothing that is printed.
        before, after = (
            {_printed_values(child, item) for _, item, child in shape.members(each)} - {()}
            for each in (old, new)
        )
        if before != after or (after and len(new) > len(old)):
            yield path
    elif not same(old, new) and (_is_read(shape, old) or _is_read(shape, new)):
        yield path


def _is_read(shape: Shape, value: Json) -> bool:
    """Whether the value holds anything of `document` origin. A default counts: it says "none printed"."""
    scalars = (
        (member, child) for _, member, child in shape.walk(value) if isinstance(member, str | int | Decimal)
    )
    return any(child.origin_of(member) is Origin.DOCUMENT for member, child in scalars)


def _printed_values(shape: Shape | None, value: Json) -> tuple[str, ...]:
    members = shape.walk(value) if shape else ()
    return tuple(
        jsonvalues.dumps([path, member]) for path, member, child in members if needs_evidence(member, child)
    )


def _is_respelled(job: Job, old: JsonObject | None, new: JsonObject, path: str) -> bool:
    before, after = pointers.get(old, path), pointers.get(new, path)
    if isinstance(before, dict | list) or isinstance(after, dict | list):
        return False
    if isinstance(before, str) and isinstance(after, str) and kind_at(job.contract.shape, path) is Kind.DATE:
        return dates_in(job.index(before)) == [after] or respells(before, after)
    return respells(before, after)


def _a_rule_vouches(job: Job, old: JsonObject | None, repaired: Verdict, path: str) -> bool:
    """Whether a rule that passed ties the value to others, which the repair left alone and are printed."""
    new, is_printed = repaired.record, repaired.spans.__contains__

    def is_sound(at: str) -> bool:
        value, shape = pointers.get(new, at), job.contract.shape.at(at)
        is_default = value is not None and shape is not None and shape.is_default(value)
        return _is_kept(old, new, at) and (is_printed(at) or is_default)

    if pointers.get(new, path) is None:  # A rule that lets null through has checked nothing.
        return False
    changed = {leaf for leaf, _ in pointers.leaves(pointers.get(new, path), path) if is_printed(leaf)} or {
        path
    }
    for operands in repaired.passed_rules.values():
        others = [at for at in operands if not pointers.within(at, path)]
        if changed.issubset(operands) and all(map(is_sound, others)) and any(map(is_printed, others)):
            return True
    return False


def _is_kept(old: JsonObject | None, new: JsonObject | None, path: str) -> bool:
    return old is not None and same(pointers.get(old, path), pointers.get(new, path))


def _message(old: JsonObject | None, path: str) -> str:
    was = "a reply that looped" if old is None else jsonvalues.dumps(pointers.get(old, path))[:120]
    return f"A repair replaced {was}, and nothing else confirms the new value."
