"""What stands against a reviewer's record: the checks' findings, and the stored ones not yet answered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from assay.checks.pictured import rests_on_a_picture
from assay.checks.run import check
from assay.checks.verdict import Verdict
from assay.documents.document import Document, Span
from assay.draft import Draft, Source
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject
from assay.store.formats.results import span_from
from assay.task import Task
from assay.workflow.duplicates.twins import Twin
from assay.workflow.review.answers import Answers, Unanswered, may_lack_rows
from assay.workflow.review.changes import Changes
from assay.workflow.review.clues import Clues, Rival, distinct, rivals_in
from assay.workflow.review.lineage import Lineage, guess_lineage
from assay.workflow.review.stored import StoredReading


@dataclass(frozen=True, kw_only=True)
class Doubt:
    """A finding as a reviewer gets it. One about a whole list is told cell by cell, where that is known."""

    code: str
    rule: str | None = None
    message: str
    paths: tuple[str, ...] = ()
    """In the reviewer's record."""
    needs_note: bool = False
    """Whether the record can be accepted only with a note. Otherwise it just asks for a look."""
    breaks_schema: bool = False
    """Whether not even a note will do."""
    rivals: tuple[Rival, ...] = ()
    spans: tuple[Span, ...] = ()
    """Places in the document to show for it, besides its values' evidence."""


@dataclass(frozen=True)
class Standing:
    verdict: Verdict
    """Its findings are just those that take a note, and its draft has only the record and the evidence."""
    doubts: tuple[Doubt, ...]
    twin: Twin | None = None


def standing_of(
    stored: StoredReading, document: Document | None, record: JsonObject, lineage: Lineage | None
) -> Standing:
    """It blocks for as long as the checks take."""
    corrected = _Corrected(stored, document, record, lineage)
    return corrected.standing(corrected.checked())


def standing_by_schema(
    stored: StoredReading, reason: str, record: JsonObject, lineage: Lineage | None
) -> Standing:
    """For a document that can't be checked against, for this `reason`."""
    corrected = _Corrected(stored, None, record, lineage)
    verdict = corrected.checked()
    broken = [each for each in verdict.findings if each.breaks_schema]
    unchecked = Finding(code=Code.INCOMPLETE, message=f"Only the schema could be checked. {reason}")
    return corrected.standing(replace(verdict, findings=(*broken, unchecked)))


def doubts_as_stored(stored: StoredReading, document: Document | None) -> tuple[Doubt, ...]:
    """For a page that only shows an extraction. No check runs, and nothing here asks for a note."""
    changes = Changes(stored.values, stored.values, Lineage({}))
    doubts = []
    for whole in stored.findings:
        for finding in whole.get("details", [whole]):
            paths = tuple(path for each in finding.get("paths", ()) for path in changes.named_by(each))
            left = Unanswered(finding, paths, needs_note=False, whole=whole)
            doubts.append(_stored_doubt(left, stored, changes, document or Document("")))
    return tuple(doubts)


class _Corrected:
    def __init__(
        self, stored: StoredReading, document: Document | None, record: JsonObject, lineage: Lineage | None
    ) -> None:
        self._stored, self._record = stored, record
        self._lineage = lineage or guess_lineage(stored.record or {}, record)
        self._task = Task(
            contract=stored.contract,
            document=document or Document(""),
            inputs=stored.inputs,
            asks_if_lists_are_whole=may_lack_rows(stored),
        )

    def checked(self) -> Verdict:
        """A reviewer sees the pages, so it is no fault in their record that only a picture shows a value."""
        verdict = check(self._task, self._stored.draft_of(self._record, self._lineage))
        return replace(verdict, findings=tuple(filterfalse(rests_on_a_picture, verdict.findings)))

    def standing(self, verdict: Verdict) -> Standing:
        changes = Changes(self._stored.values, verdict.draft.values, self._lineage)
        left = Answers(self._stored, changes, verdict, self._task.document).unanswered()
        clues = Clues(self._task, verdict)
        doubts = []
        for each in left:
            doubt = _stored_doubt(each, self._stored, changes, self._task.document)
            if doubt.code == Code.INCOMPLETE and not doubt.spans:
                gap = Finding(code=Code.INCOMPLETE, message=doubt.message, paths=doubt.paths)
                doubt = replace(doubt, rivals=clues.rivals_for(gap), spans=clues.spans_for(gap))
            else:
                doubt = replace(doubt, rivals=tuple(map(clues.with_span, doubt.rivals)))
            doubts.append(doubt)
        doubts += (self._with_readers_rivals(each, changes, clues) for each in _fresh_doubts(verdict, clues))
        fresh = [each for each in verdict.findings if each.code is not Code.DOUBTFUL_TEXT]
        findings = (*_to_override(left, changes), *fresh)
        # It may have to travel from another process, so what only the checks needed stays behind.
        draft = Draft(record=verdict.record, evidence=verdict.draft.evidence)
        return Standing(Verdict(draft=draft, findings=findings, fields=verdict.fields), tuple(doubts))

    def _with_readers_rivals(self, doubt: Doubt, changes: Changes, clues: Clues) -> Doubt:
        """A check's finding on an untouched value also offers what other readers gave for it."""
        rivals = list(doubt.rivals)
        for path in doubt.paths if self._stored.other_values else ():
            before = self._lineage.before(path)
            if before and before in self._stored.other_values and not changes.is_changed(before):
                for value in self._stored.other_values[before]:
                    found = rivals_in(value, path, changes.record, self._stored.contract.shape)
                    rivals += map(clues.with_span, found)
        return replace(doubt, rivals=distinct(rivals))


def _stored_doubt(left: Unanswered, stored: StoredReading, changes: Changes, document: Document) -> Doubt:
    finding, in_doubt = left.finding, set(left.paths)
    rivals: list[Rival] = []
    for other in finding.get("other_values", ()):
        if other["path"] in in_doubt and (path := changes.after(other["path"])) is not None:
            rivals += rivals_in(other["value"], path, changes.record, stored.contract.shape)
    return Doubt(
        code=finding["code"],
        rule=finding.get("rule"),
        message=finding["message"],
        paths=_present(left.paths, changes),
        needs_note=left.needs_note,
        rivals=distinct(rivals),
        spans=tuple(document.locate(span_from(span)) for span in finding.get("spans", ())),
    )


def _fresh_doubts(verdict: Verdict, clues: Clues) -> Iterator[Doubt]:
    # That a value is not printed says nothing more about one that is not even of the right form.
    misfits = {path for each in verdict.findings if each.code is Code.SCHEMA_INVALID for path in each.paths}
    for finding in (each for whole in verdict.findings for each in whole.details or [whole]):
        if finding.code is Code.NOT_IN_DOCUMENT and not misfits.isdisjoint(finding.paths):
            continue
        paths, asks_for_a_look = finding.paths, finding.code is Code.DOUBTFUL_TEXT
        if asks_for_a_look:  # Whoever wrote a value has looked at its print.
            paths = tuple(path for path in paths if verdict.draft.source_of(path) != Source.REVIEWER)
        if paths or not finding.paths:
            yield Doubt(
                code=finding.code.value,
                rule=finding.rule,
                message=finding.message,
                paths=paths,
                needs_note=not asks_for_a_look,
                breaks_schema=finding.breaks_schema,
                rivals=clues.rivals_for(finding),
                spans=clues.spans_for(finding),
            )


def _to_override(left: Sequence[Unanswered], changes: Changes) -> Iterator[Finding]:
    """One for each stored finding that takes a note, however many of its details are left."""
    by_whole = defaultdict[int, list[Unanswered]](list)
    for each in left:
        if each.needs_note:
            by_whole[id(each.whole)].append(each)
    for first, *others in by_whole.values():
        whole = first.whole
        paths = _present([path for each in (first, *others) for path in each.paths], changes)
        yield Finding(code=Code(whole["code"]), rule=whole.get("rule"), message=whole["message"], paths=paths)


def _present(paths: Sequence[str], changes: Changes) -> tuple[str, ...]:
    return tuple(dict.fromkeys(path for path in map(changes.after, paths) if path is not None))
