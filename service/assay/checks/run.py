"""The one list of checks. Extractions, verifications, reviews and imported labels all go through it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from assay import jsonvalues, pointers
from assay.checks.emptiness import something_is_found
from assay.checks.inventions import nothing_is_invented
from assay.checks.legibility import text_is_legible
from assay.checks.parse import parse_reply
from assay.checks.pictured import rests_on_a_picture, values_rest_on_text
from assay.checks.places.run import values_are_in_place, with_placements
from assay.checks.printed import items_are_not_repeated, values_are_printed
from assay.checks.rules import rules_hold, with_rule_results
from assay.checks.schema import schema_holds
from assay.checks.several import file_is_one_document
from assay.checks.suspects import values_suit_their_kind
from assay.checks.validator import validator_agrees
from assay.checks.verdict import FieldReport, Verdict
from assay.checks.zones import times_have_their_zone
from assay.contracts.definition import OnFail
from assay.documents.document import Span
from assay.draft import Draft, Proposal, Source
from assay.evidence.quotes import quotes_of
from assay.evidence.struck import as_stored
from assay.findings import Code, Finding
from assay.grammar.spellings import composed
from assay.jsonvalues import same
from assay.task import CheckedRecord, Task

Check: TypeAlias = Callable[[Task, Draft], Iterable[Finding]]
"""It judges the record, and never who proposed it: a value is no more right for being a reviewer's."""

CHECKS: list[Check] = [
    file_is_one_document,
    schema_holds,
    values_are_printed,
    values_rest_on_text,
    nothing_is_invented,
    times_have_their_zone,
    items_are_not_repeated,
    something_is_found,
    text_is_legible,
    rules_hold,
    validator_agrees,
    values_suit_their_kind,
    values_are_in_place,
]

_RECORDS_KEPT = 3
"""Choosing between two readers compares up to this many records, and then one of them is checked again."""


def check(task: Task, draft: Draft) -> Verdict:
    """It blocks for as long as the checks take, so call it on a thread."""
    if draft.record is None:
        return Verdict(draft=draft, findings=draft.doubts)
    draft = _with_given_values(task, draft)
    evidence, placements, rule_results, findings = _checked_once(task, draft)
    fields = {}
    for path, _ in pointers.leaves(draft.values):
        if path:  # An empty record is its own leaf, and has no fields.
            spans = tuple(as_stored(span, task.document) for span in evidence.get(path, ()))
            fields[path] = FieldReport(
                source=draft.source_of(path),
                evidence=spans,
                is_vouched_for=path in draft.rivals and draft.is_vouched_for(path),
            )
    # The reader of a part knows better than the checks on the whole record which pages it was shown.
    placed = {each.paths for each in draft.doubts if rests_on_a_picture(each)}
    findings = tuple(each for each in findings if not (rests_on_a_picture(each) and each.paths in placed))
    found = set(findings)
    findings = tuple(each for each in findings if not _is_explained(each, draft))
    findings = tuple(_reviewed_if_in_doubt(each, draft) for each in findings)
    findings += tuple(each for each in draft.doubts if each not in found)
    draft = replace(draft, evidence=evidence, placements=placements, rule_results=rule_results)
    return Verdict(draft=draft, findings=findings, fields=fields)


def verify(task: Task, reply: str) -> Verdict:
    """The checks on a record that is given as text."""
    parsed = parse_reply(reply)
    draft = Draft(doubts=(parsed,)) if isinstance(parsed, Finding) else Draft.of(parsed, Source.MODEL)
    return check(task, draft)


def _is_explained(finding: Finding, draft: Draft) -> bool:
    """What a reading never reached, it didn't overlook."""
    unread = (each for each in draft.doubts if each.code is Code.INCOMPLETE)
    return finding.code is Code.OVERLOOKED and any(map(finding.overlaps, unread))


def _reviewed_if_in_doubt(finding: Finding, draft: Draft) -> Finding:
    """A column that may be the wrong one is no reason to reject the document."""
    doubts = (each for each in draft.doubts if Source.TABLE in map(draft.source_of, each.paths))
    is_unfair = finding.on_fail is OnFail.REJECT and any(map(finding.overlaps, doubts))
    return replace(finding, on_fail=OnFail.REVIEW) if is_unfair else finding


def _with_given_values(task: Task, draft: Draft) -> Draft:
    """The draft with the caller's inputs and the contract's constants, which no reader is asked for."""
    schema = task.contract.schema
    conflicts = []
    for name in schema.input_fields:
        proposed = draft.values.get(name)
        if proposed is not None and not same(proposed, task.inputs.get(name)):
            message = "This field is the caller's to give, and the record has another value."
            conflicts.append(Finding(code=Code.CONFLICT, message=message, paths=(pointers.join("", name),)))
    record = task.contract.filled(draft.values, task.inputs)
    given = [
        Proposal(pointers.join("", name), record[name], Source.INPUT) for name in schema.given & {*record}
    ]
    return replace(draft, record=record).taking(given).doubting(conflicts)


def _checked_once(task: Task, draft: Draft) -> CheckedRecord:
    """The model reader has mostly had the final record checked already, to see whether to repair it."""
    # A check may give way where another reader vouches for a value, so that is part of the key.
    vouched = [path for path in draft.rivals if draft.is_vouched_for(path)]
    wrapped = dict(_wrapped_prints(task, draft))
    key = jsonvalues.dumps([draft.is_partial, vouched, list(wrapped), draft.record])
    if (checked := task.checked.pop(key, None)) is None:
        evidence = task.index.cite(quotes_of(task.contract.schema, draft.values))
        draft = replace(draft, evidence=evidence | wrapped)
        draft = with_rule_results(task, with_placements(task, draft))
        findings = _run_checks(task, draft)
        checked = CheckedRecord(draft.evidence, draft.placements, draft.rule_results, findings)
    task.checked[key] = checked
    for oldest in list(task.checked)[:-_RECORDS_KEPT]:
        task.checked.pop(oldest, None)
    return checked


def _wrapped_prints(task: Task, draft: Draft) -> Iterator[tuple[str, tuple[Span, ...]]]:
    """A search can't tell which of two equal wrapped cells is a row's, but the reader that joined it knows.

    Its word counts only where the document has the value's very letters there.
    """
    for proposal in draft.chosen.values():
        for path, spans in (proposal.wrapped or {}).items():
            printed = "".join(task.document.text[span.start : span.end] for span in spans)
            value = draft.value_at(path)
            if isinstance(value, str) and "".join(value.split()) == "".join(composed(printed).split()):
                yield path, tuple(map(task.document.locate, spans))


def _run_checks(task: Task, draft: Draft) -> tuple[Finding, ...]:
    findings = [finding for each in CHECKS for finding in each(task, draft)]
    if draft.is_partial:
        findings = [each for each in findings if _is_about_what_was_read(each, draft)]
    return tuple(_without_unfair_rejections(findings))


def _is_about_what_was_read(finding: Finding, draft: Draft) -> bool:
    """A part of a record answers neither for the fields that it lacks nor for the record as a whole."""
    return bool(finding.paths) and all(map(draft.has_reached, finding.paths))


def _without_unfair_rejections(findings: Sequence[Finding]) -> Iterator[Finding]:
    """A value that the document doesn't print is no reason to reject the document, so a person looks."""
    misread = [each for each in findings if each.code in (Code.NOT_IN_DOCUMENT, Code.REPETITION)]
    for finding in findings:
        if finding.on_fail is OnFail.REJECT and any(map(finding.overlaps, misread)):
            yield replace(finding, on_fail=OnFail.REVIEW)
        else:
            yield finding
