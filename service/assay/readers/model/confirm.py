"""When a repaired value may be accepted.

A repair is limited to what the document prints, so whatever it writes passes the evidence check, right or
wrong. A `document` value that it replaced therefore needs some other support.
"""

from collections.abc import Iterator
from decimal import Decimal

from assay import jsonvalues, pointers
from assay.checks.validator import is_from_validator
from assay.checks.verdict import Verdict
from assay.contracts.kinds import Kind, kind_at
from assay.contracts.shapes import Origin, Shape
from assay.draft import Draft, Source
from assay.evidence import respells
from assay.evidence.placement import CLEAR_FIT, Placement
from assay.evidence.quotes import needs_evidence
from assay.findings import Code, Finding, OtherValue
from assay.jsonvalues import Json, JsonObject, same
from assay.readers.model.assignment import Assignment
from assay.readers.model.drafting import by_model, check_written
from assay.readers.model.miscopies import is_the_same_print
from assay.task import Task


def check_repaired(
    assignment: Assignment, first: Verdict, record: JsonObject, *, is_partial: bool = False
) -> Verdict:
    """The checks on a repaired record, with a finding for each change since `first` that nothing supports."""
    task, old = assignment.task, first.record
    written = Draft.of(task.contract.schema.without_given(record), Source.REPAIR)
    written = written.without_unstated(task.contract.shape)
    rewritten = []
    for path, value in pointers.leaves(written.record):
        if path and not _is_kept(old, written.record, path):
            rewritten.append(by_model(path, value, Source.REPAIR))
    verdict = check_written(assignment, record, rewritten, is_partial=is_partial)
    new = verdict.draft
    faulted = {path for finding in verdict.findings if not finding.rule for path in finding.paths}
    changed = [path for path in _changed_paths(task, first, new) if path not in faulted]
    changed = [path for path in changed if not _is_respelled(task, old, new.values, path)]
    changed = [path for path in changed if not new.is_vouched_for(path)]
    is_alone = sum(new.placements.get(path, Placement()).fit < CLEAR_FIT for path in changed) == 1
    changed = [path for path in changed if not _place_supports(task, old, new, path, is_alone=is_alone)]
    rules = list(new.rule_results.passed.values())
    return verdict.doubting(
        _unconfirmed(old, path) for path in changed if not _a_rule_vouches(task, old, new, path, rules)
    )


def _changed_paths(task: Task, first: Verdict, new: Draft) -> list[str]:
    shape, paths = task.contract.shape, []
    for finding in first.findings:
        # What a loop crowded out can't be told from what was never there.
        if finding.code is Code.REPETITION:
            for path in finding.paths or ("",):
                if _printed_values(shape.at(path), new.value_at(path)):
                    paths.append(path)
    if first.record is not None:
        paths += _replaced(shape, first.record, new.record, "")
        paths += _forced_choices(task, first, new) if task.validator else ()
    return list(dict.fromkeys(paths))


def _forced_choices(task: Task, first: Verdict, new: Draft) -> Iterator[str]:
    """Enums and booleans that the model may have changed only to please a validator.

    Told that the currency must be EUR, a model writes EUR whatever is printed. A rule's author asks for that
    risk with `on_fail: repair`, but every validator starts a repair. So a new choice stands alone only if the
    old one was refused by name, and is neither printed nor a boolean, which leaves nothing to choose.
    """
    for path, old, shape in task.contract.shape.walk(first.record):
        if not shape.is_choice or old is None or same(old, new.value_at(path)):
            continue
        faults = [each for each in first.findings if any(pointers.overlap(path, at) for at in each.paths)]
        if not all(is_from_validator(each.rule, task.contract) for each in faults):
            continue
        was_refused_by_name = any(each.paths == (path,) for each in faults)
        is_printed = isinstance(old, str) and any(task.index.printed.matches(old))
        if is_printed or isinstance(old, bool) or not was_refused_by_name:
            yield path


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


def _is_respelled(task: Task, old: JsonObject | None, new: JsonObject, path: str) -> bool:
    before, after = pointers.get(old, path), pointers.get(new, path)
    if isinstance(before, dict | list) or isinstance(after, dict | list):
        return False
    if isinstance(before, str) and isinstance(after, str) and kind_at(task.contract.shape, path) is Kind.DATE:
        return task.index.of_text(before).date_texts() == [after] or respells(before, after)
    return respells(before, after)


def _place_supports(task: Task, old: JsonObject | None, new: Draft, path: str, *, is_alone: bool) -> bool:
    """Whether the document confirms the value or, where no label speaks of it, leaves it to confidence.

    It does the latter only if the first answer pointed at the same print, so that the repair didn't force
    the model on it. `is_alone` says that the repair changed just one value that has no label of its own.
    """
    placement = new.placements.get(path, Placement())
    if placement.is_confirmed:
        # A model that is told to make a sum hold, and changes several values, may have found another sum.
        return placement.fit >= CLEAR_FIT or (is_alone and placement.fit >= 0)
    before, after = pointers.get(old, path), new.value_at(path)
    if placement.fit < 0 or placement.rivals or not (isinstance(before, str) and isinstance(after, str)):
        return False
    kind = kind_at(task.contract.shape, path)
    is_address = kind is Kind.ADDRESS
    return (is_address or kind is Kind.TEXT) and is_the_same_print(before, after, is_address=is_address)


def _a_rule_vouches(
    task: Task, old: JsonObject | None, new: Draft, path: str, rules: list[tuple[str, ...]]
) -> bool:
    """Whether a rule that passed ties the value to others, which the repair left alone and are printed.

    `rules` has the operands of each rule that passed. If `net + tax == total` holds, and the repair changed
    only the total, then two values that it didn't choose agree with it. A default chooses no print, so it
    may be new too, as when two taxes are both withdrawn.
    """

    def is_printed(at: str) -> bool:
        return at in new.evidence

    def is_sound(at: str) -> bool:
        value, shape = new.value_at(at), task.contract.shape.at(at)
        is_default = value is not None and shape is not None and shape.is_default(value)
        return is_default or (_is_kept(old, new.record, at) and is_printed(at))

    if new.value_at(path) is None:  # A rule that lets null through has checked nothing.
        return False
    changed = {leaf for leaf, _ in pointers.leaves(new.value_at(path), path) if is_printed(leaf)}
    for operands in rules:
        others = [at for at in operands if not pointers.within(at, path)]
        if (
            (changed or {path}).issubset(operands)
            and all(map(is_sound, others))
            and any(map(is_printed, others))
        ):
            return True
    return False


def _is_kept(old: JsonObject | None, new: JsonObject | None, path: str) -> bool:
    return old is not None and same(pointers.get(old, path), pointers.get(new, path))


def _unconfirmed(old: JsonObject | None, path: str) -> Finding:
    first = pointers.get(old, path)
    was = "a reply that looped" if old is None else jsonvalues.dumps(first)[:120]
    return Finding(
        code=Code.UNCONFIRMED_REPAIR,
        message=f"A repair replaced {was}, and nothing else confirms the new value.",
        paths=(path,) if path else (),
        other_values=() if first is None or isinstance(first, list) else (OtherValue(path, first),),
    )
