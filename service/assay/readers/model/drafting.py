"""From what the model wrote to a checked draft, which tells the model reader whether to ask again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from assay import jsonvalues, pointers
from assay.checks.run import check
from assay.checks.verdict import Verdict
from assay.checks.zones import in_their_zones
from assay.contracts.shapes import Object, Shape
from assay.draft import Draft, Proposal, Source
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject, same
from assay.readers.model.assignment import Assignment
from assay.readers.model.leaks import leaked_values

USUAL_CHANCE = 0.9
"""For a value of the model's whose probabilities are not known."""


def by_model(path: str, value: Json, source: Source = Source.MODEL) -> Proposal:
    return Proposal(path, value, source, USUAL_CHANCE)


def check_written(
    assignment: Assignment, written: JsonObject, repairs: Iterable[Proposal] = (), *, is_partial: bool = False
) -> Verdict:
    """`repairs` are those of the written values that came from a repair."""
    schema = assignment.task.contract.schema
    written = in_their_zones(assignment.task, schema.without_given(written))
    proposals = [by_model("", written)]
    proposals += [replace(each, value=pointers.get(written, each.path)) for each in repairs]
    for each in assignment.settled:
        if assignment.is_read_by_rule(each.path):  # A time in it may have been given its zone.
            proposals.append(replace(each, value=pointers.get(written, each.path)))
        elif same(each.value, pointers.get(written, each.path)):
            proposals.append(each)
    draft = Draft(rivals=assignment.rivals, is_partial=is_partial)
    draft = draft.taking(proposals).without_unstated(schema.shape)
    verdict = _check(assignment, draft)
    if stray := _stray_keys(schema.shape, draft.values, verdict.findings):
        verdict = _check(assignment, draft.without(stray))
    return verdict.doubting([*_leaks(assignment, draft.values), *_overruns(assignment, draft.values)])


def _overruns(assignment: Assignment, record: JsonObject) -> Iterator[Finding]:
    """Lists that only the grammar brought to an end."""
    for path, most in assignment.most_items.items():
        if isinstance(items := pointers.get(record, path), list) and len(items) > most:
            message = f"The list runs on past {most:,} items, which is all that the text has room for."
            yield Finding(code=Code.REPETITION, message=message, paths=(path,))


def _check(assignment: Assignment, draft: Draft) -> Verdict:
    verdict = check(assignment.task, draft)
    if not assignment.paths:
        return verdict
    return replace(verdict, findings=tuple(each for each in verdict.findings if _concerns(each, assignment)))


def _concerns(finding: Finding, part: Assignment) -> bool:
    """A part of a document answers neither for the other fields nor for the length of a list."""
    lists = part.task.outline.lists
    if finding.code is Code.SCHEMA_INVALID and any(path in lists for path in finding.paths):
        return False
    return bool(finding.paths) and all(map(part.asks_for, finding.paths))


def _stray_keys(root: Shape, record: JsonObject, findings: Iterable[Finding]) -> set[str]:
    """Keys that nobody asked for, and that fail a check. They are no reason to hold a record back."""
    faulted = [path for finding in findings if not finding.rule for path in finding.paths]
    if not faulted:
        return set()
    return {key for key in _uninvited(root, record) if any(pointers.within(path, key) for path in faulted)}


def _uninvited(root: Shape, record: JsonObject) -> Iterator[str]:
    """Keys that the schema neither declares nor forbids."""
    for pointer, value, shape in root.walk(record):
        if isinstance(value, dict):
            branches = [each for each in shape.variants_for(value) if isinstance(each, Object)]
            if branches and all(each.extra.variants and not each.is_map for each in branches):
                yield from (pointers.join(pointer, key) for key in value if not shape.child(key))


def _leaks(assignment: Assignment, record: JsonObject) -> Iterator[Finding]:
    if assignment.examples:
        task, definition = assignment.task, assignment.task.contract.definition
        known = jsonvalues.dumps([definition.prompt, definition.record_schema, task.inputs])
        yield from leaked_values(task.contract, record, task.index.printed, assignment.examples, known)
