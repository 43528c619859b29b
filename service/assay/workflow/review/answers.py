"""What answers a stored finding. Changing an unrelated value never does.

docs/reference/findings.md has the table of what answers each, and which take a note.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from assay import pointers
from assay.checks.validator import is_from_validator
from assay.checks.verdict import Verdict
from assay.documents.document import Document
from assay.findings import Code
from assay.store.formats.results import StoredFinding
from assay.workflow.review.changes import Changes
from assay.workflow.review.stored import StoredReading

_REMADE = {
    Code.SCHEMA_INVALID,
    Code.MISSING_VALUE,
    Code.SUSPECT_VALUE,
    Code.MISPLACED,
    Code.OVERLOOKED,
    Code.SEVERAL_DOCUMENTS,
    Code.EMPTY_RECORD,
    Code.DOUBTFUL_TEXT,
    Code.DUPLICATE,
}
_ENDINGS = {Code.TRUNCATED, Code.REFUSED, Code.MALFORMED_JSON, Code.DEADLINE_EXCEEDED}
_NOTHING_READ = StoredFinding(
    code=Code.INCOMPLETE, message="The model gave no record, and nothing is filled in."
)
_LIST_UNREAD = "The model gave no record, and nothing shows that this list is now whole."


class Unanswered(NamedTuple):
    finding: StoredFinding
    paths: tuple[str, ...]
    """Those of its values that are still in doubt, by their pointers in the stored record."""
    needs_note: bool
    whole: StoredFinding
    """The finding of which it is a detail, or else itself."""


def may_lack_rows(stored: StoredReading) -> bool:
    """Whether an answer may depend on a list being shown whole."""
    codes = {each["code"] for each in stored.findings}
    return stored.record is None or not codes.isdisjoint({Code.INCOMPLETE, *_ENDINGS})


def _rests_on_a_picture(finding: StoredFinding) -> bool:
    """As `checks.pictured.rests_on_a_picture`, for one that is stored."""
    return finding["code"] == Code.NOT_IN_DOCUMENT and bool(finding.get("spans"))


class Answers:
    def __init__(self, stored: StoredReading, changes: Changes, verdict: Verdict, document: Document) -> None:
        """`verdict` is of the checks on the reviewer's record."""
        self._stored, self._changes, self._verdict, self._document = stored, changes, verdict, document
        self._found_again = {(each.code.value, each.paths) for each in verdict.findings}
        self._has_gaps = any(
            each["code"] == Code.INCOMPLETE and each.get("paths") for each in stored.findings
        )
        self._still_in_doubt = cache(self._find_in_doubt)  # Many findings may name one long list.

    def unanswered(self) -> list[Unanswered]:
        """The stored findings that still stand, and that the checks don't make themselves."""
        lasting = [each for each in self._stored.findings if not self._is_remade(each)]
        left: list[Unanswered] = []
        for whole in (each for each in lasting if not self._is_an_ending(each)):
            # Any copy of a repeated row may be the one to go, so a change anywhere in its list answers it.
            for finding in [whole] if whole["code"] == Code.REPETITION else whole.get("details", [whole]):
                left += self._what_is_left(finding, whole)
        if self._stored.record is None and not self._has_gaps:
            left += self._without_a_record()
        return [*self._endings([each for each in lasting if self._is_an_ending(each)], left), *left]

    def _without_a_record(self) -> Iterator[Unanswered]:
        """The checks can tell a value that is missing, but not always a list's rows."""
        if self._changes.are_none:
            yield Unanswered(_NOTHING_READ, (), needs_note=True, whole=_NOTHING_READ)
            return
        for path in self._lists():
            unread = StoredFinding(code=Code.INCOMPLETE, message=_LIST_UNREAD, paths=[path])
            yield from self._what_is_left(unread, unread)

    def _lists(self) -> Iterator[str]:
        """Those that the record has a place for, and that are not in another."""
        schema, record = self._stored.contract.schema, self._changes.record
        for path, shape in schema.shape.outline():
            if not shape.lists or shape.objects or pointers.split(path)[0] in schema.given:
                continue
            if isinstance(pointers.get(record, path.rpartition("/")[0]), dict):
                yield path

    def _is_shown_whole(self) -> bool:
        """Whether every value is stated, and no list has a row left over. Nothing can show a map whole."""
        record, placements = self._changes.record, self._verdict.draft.placements
        if any(
            pointers.get(record, pointers.join("", key)) is None
            for key in self._stored.contract.schema.fields
        ):
            return False
        lists = [placements.get(path) for path in self._lists()]
        has_map = any(
            each.is_map for _, shape in self._stored.contract.shape.outline() for each in shape.objects
        )
        return not has_map and all(each is not None and each.is_whole for each in lists)

    def _is_remade(self, finding: StoredFinding) -> bool:
        code = finding["code"]
        if code == Code.RULE_FAILED:  # A Pydantic model's validators run only in the caller's process.
            return not is_from_validator(finding.get("rule"), self._stored.contract)
        if code == Code.INCOMPLETE and not finding.get("paths"):
            return finding["message"].startswith((*self._document.unread, *self._document.small_unread))
        if _rests_on_a_picture(finding):  # It knows its pages, which the checks on a whole record don't.
            return False
        if code in (Code.NOT_IN_DOCUMENT, Code.REPETITION):
            # Readers make these too, as for a value that was copied from an example.
            return (code, tuple(map(self._changes.after, finding.get("paths", ())))) in self._found_again
        return code in _REMADE

    def _is_an_ending(self, finding: StoredFinding) -> bool:
        """Whether it only says why a reply broke off. Other findings say what that left undone."""
        code = finding["code"]
        if code in _ENDINGS:
            return True
        is_of_a_reply = code == Code.REPETITION or (code == Code.INCOMPLETE and self._has_gaps)
        return is_of_a_reply and not finding.get("paths")

    def _endings(self, endings: Sequence[StoredFinding], left: Sequence[Unanswered]) -> Iterator[Unanswered]:
        if not endings:
            return
        # Where no finding says what is missing, no change can answer them. But beside other findings, a
        # deadline has only cut their repair short.
        is_of_a_repair = len(endings) < len(self._stored.findings) and all(
            each["code"] == Code.DEADLINE_EXCEEDED for each in endings
        )
        are_alone = self._stored.record is not None and not (self._has_gaps or is_of_a_repair)
        if (
            are_alone
            or self._changes.are_none
            or any(each.finding["code"] == Code.INCOMPLETE for each in left)
        ):
            for each in endings:
                paths = tuple(path for path in each.get("paths", ()) if self._changes.after(path) is not None)
                yield Unanswered(each, paths, needs_note=are_alone and not self._is_shown_whole(), whole=each)

    def _what_is_left(self, finding: StoredFinding, whole: StoredFinding) -> Iterator[Unanswered]:
        code, named = finding["code"], finding.get("paths", [])
        paths = tuple(path for each in named for path in self._still_in_doubt(code, each))
        if named and not paths:
            return
        if code == Code.RULE_FAILED and named:
            # Any one of its values may have been the wrong one, and the validator can't be asked again.
            needs_note = len(paths) == len(named)
        elif code in (Code.RULE_FAILED, Code.REPORTED):
            needs_note = bool(named) or self._changes.are_none
        elif _rests_on_a_picture(finding):  # To look at the page is all that it asks.
            needs_note = False
        else:
            needs_note = code in (Code.INCOMPLETE, Code.NOT_IN_DOCUMENT, Code.REPETITION)
        yield Unanswered(finding, paths, needs_note, whole)

    def _find_in_doubt(self, code: str, named: str) -> list[str]:
        changes = self._changes
        present = [path for path in changes.named_by(named) if changes.after(path) is not None]
        if code == Code.INCOMPLETE:
            return [path for path in present if not self._is_filled(path)]
        if code in (Code.REPORTED, Code.RULE_FAILED, Code.REPETITION):
            return [path for path in present if not changes.is_changed(path)]
        untouched = [path for path in present if not changes.is_reworked(path)]
        is_column = "*" in pointers.split(named)
        return [] if is_column and self._is_replaced(present, untouched) else untouched

    def _is_replaced(self, column: Sequence[str], untouched: Sequence[str]) -> bool:
        """Whether another column was taken. It may agree with the first in many rows, which then stay."""
        if len(untouched) == len(column):
            return False
        return 2 * len(untouched) < len(column) or all(map(self._is_printed_twice_in_its_row, untouched))

    def _is_printed_twice_in_its_row(self, path: str) -> bool:
        """A blank counts too, since two columns may both be blank in a row."""
        field, text = self._stored.fields.get(path), self._document.text
        if not (field and field["evidence"]):
            return self._changes.old(path) is None
        cell = field["evidence"][0]
        end = text.find("\n", cell["end"])
        line = text[text.rfind("\n", 0, cell["start"]) + 1 : end if end >= 0 else None]
        return len(re.findall(rf"(?<![\w.]){re.escape(cell['text'])}(?![\w.])", line)) > 1

    def _is_filled(self, path: str) -> bool:
        """Whether what was left unread there has been made up for."""
        changes = self._changes
        new, present = changes.new(path), changes.after(path) or ""
        if not (pointers.stated(new) and changes.is_changed(path)):
            return False
        if isinstance(new, list):
            # Nothing can show that a list of plain values, such as tags, is whole.
            if not changes.old(path) and not any(isinstance(item, dict) for item in new):
                return True
            placement = self._verdict.draft.placements.get(present)
            return placement is not None and placement.is_whole and changes.has_new_rows(path)
        if isinstance(new, dict) and not path.rpartition("/")[2].isdecimal():
            lists = {pointers.join(path, key) for key, member in new.items() if isinstance(member, list)}
            return all(
                map(self._is_filled, lists | {each for each in self._lists() if each.startswith(f"{path}/")})
            )
        return True
