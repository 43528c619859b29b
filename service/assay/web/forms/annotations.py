"""What is shown beside each field: its doubts in plain words, its evidence, and what it was before."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from assay import pointers
from assay.checks.validator import is_from_validator
from assay.contracts.contract import Contract
from assay.findings import Code
from assay.jsonvalues import Json, JsonObject, same
from assay.web import wording
from assay.web.forms.fields import Control, Field
from assay.workflow.views import Extraction, FieldView, FindingView

# The checks find these again for as long as they hold. The others come from how the model behaved.
_RECHECKED = (
    Code.SCHEMA_INVALID,
    Code.MISSING_VALUE,
    Code.NOT_IN_DOCUMENT,
    Code.MISPLACED,
    Code.OVERLOOKED,
    Code.SEVERAL_DOCUMENTS,
    Code.RULE_FAILED,
    Code.EMPTY_RECORD,
)
_SURE = 0.8  # It only orders the form. What is accepted is the policy's to say.
_LIKE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_MISFITS = {
    "number": "This is not a number. Write it as 1234.50.",
    "date": "This is not one clear date. Write it as 2026-03-31.",
}


@dataclass(frozen=True, kw_only=True)
class Doubt:
    title: str
    message: str
    fields: list[Field]

    @property
    def is_beside_field(self) -> bool:
        return len(self.fields) == 1

    @property
    def is_on_top(self) -> bool:
        """One that is deep in a list is told twice, or it might be a long way down."""
        return not self.is_beside_field or self.fields[0].pointer.count("/") > 1


class Annotations:
    def __init__(
        self,
        root: Field,
        stored: Extraction,
        findings: Iterable[FindingView],
        reports: Mapping[str, FieldView],
    ) -> None:
        """`findings` and `reports` are of the record as it is now. `stored` sets an order that stays put."""
        self.root = root
        self._reports = reports
        self._stored = stored
        self._original = stored.candidate if stored.data is None else stored.data
        self._fields = {field.pointer: field for field in root.walk()}
        self.doubts = [self._doubt(finding) for finding in findings]
        self._doubts_of: dict[Field, list[Doubt]] = defaultdict(list)
        for doubt in self.doubts:
            for field in doubt.fields:
                self._doubts_of[field].append(doubt)
        self.fields = sorted(root.children, key=lambda field: field.control is Control.GIVEN)

    def sections(self) -> dict[str, list[Field]]:
        """By heading: what findings name, then the least confident, then the rest in the schema's order."""
        faulted = {_top(path) for finding in self._stored.findings for path in finding.paths}
        lowest: dict[str, float] = {}
        for path, report in self._stored.fields.items():
            if _is_unsure(report):
                lowest[_top(path)] = min(report.confidence or 0, lowest.get(_top(path), 1))
        sections: dict[str, list[Field]] = {"Check first": [], "Least sure": [], "The rest": []}
        for field in sorted(self.fields, key=lambda field: lowest.get(field.pointer, 1)):
            is_faulted, is_unsure = field.pointer in faulted, field.pointer in lowest
            sections["Check first" if is_faulted else "Least sure" if is_unsure else "The rest"].append(field)
        if not (sections["Check first"] or sections["Least sure"]):
            return {"Record": self.fields}
        return {heading: fields for heading, fields in sections.items() if fields}

    def id_of(self, pointer: str | None) -> str:
        return self._nearest(pointer).id if pointer else ""

    def doubts_of(self, field: Field) -> list[Doubt]:
        return self._doubts_of.get(field, [])

    def stored_report_of(self, field: Field) -> FieldView | None:
        """Its source and confidence, which hold only until the value is changed."""
        is_untouched = field.control is not Control.GIVEN and same(field.value, self.before(field))
        return self._stored.fields.get(field.pointer) if is_untouched else None

    def is_unsure(self, field: Field) -> bool:
        return _is_unsure(self.stored_report_of(field))

    def spans_of(self, field: Field) -> list[JsonObject]:
        report = self._reports.get(field.pointer)
        return (
            [span.model_dump(include={"start", "end", "boxes"}) for span in report.evidence] if report else []
        )

    def is_changed(self, field: Field) -> bool:
        """False below a list that has lost items, where a position no longer means the same item."""
        if self._original is None or same(field.value, self.before(field)):
            return False
        pointer = field.pointer
        while pointer := pointer.rpartition("/")[0]:
            before, now = pointers.get(self._original, pointer), self._fields[pointer].children
            if before is None or (isinstance(before, list) and len(before) > len(now)):
                return False
        return True

    def before(self, field: Field) -> Json:
        return pointers.get(self._original, field.pointer)

    def _doubt(self, finding: FindingView) -> Doubt:
        fields = [field for field in dict.fromkeys(map(self._nearest, finding.paths)) if field.pointer]
        title, message = wording.reason(finding.code), wording.for_reviewer(finding.message)
        if finding.code == Code.NOT_IN_DOCUMENT and fields:
            message = _about_the_point(fields[0])  # Its own would only quote the value beside it.
        elif finding.code == Code.BOUND_NOT_SHOWN:
            message += " Check every value: the bound will rest on this review."
        elif finding.code == Code.LOW_CONFIDENCE:
            message += " Compare the values with the document, and accept them if they are right."
        elif finding.code == Code.SEVERAL_DOCUMENTS:
            message += " Reject this file, or say in the note which document the record is of."
        elif finding.code in (Code.SCHEMA_INVALID, Code.MISSING_VALUE) and len(fields) == 1:
            if fields[0].value is None:
                title, message = wording.reason(Code.MISSING_VALUE), ""
            elif isinstance(fields[0].value, str):
                message = _MISFITS.get(fields[0].kind, message)
        return Doubt(title=title, message=message, fields=fields)

    def _nearest(self, pointer: str) -> Field:
        while pointer not in self._fields:
            pointer = pointer.rpartition("/")[0]
        return self._fields[pointer]


def _about_the_point(field: Field) -> str:
    """Where a document prints 1.250 for 1250, the field looks the same as it and is a thousandth of it."""
    if isinstance(field.value, str) or not _LIKE_THOUSANDS.fullmatch(field.text):
        return ""
    return f"Here the point marks decimals. If you mean {field.text.replace('.', '')}, leave it out."


def _top(pointer: str) -> str:
    return pointers.join("", *pointers.split(pointer)[:1])


def _is_unsure(report: FieldView | None) -> bool:
    return report is not None and report.confidence is not None and report.confidence < _SURE


def still_standing(
    stored: Sequence[FindingView], fresh: Sequence[FindingView], before: Json, now: Json, contract: Contract
) -> list[FindingView]:
    """The stored findings that no check makes, while their values are untouched, and then the fresh ones."""

    def is_untouched(path: str) -> bool:  # The form itself starts a required list or object, blank.
        return same(*(pointers.stated(pointers.get(record, path)) for record in (before, now)))

    def is_rechecked(finding: FindingView) -> bool:  # A Pydantic model's validators don't run here.
        return finding.code in _RECHECKED and not is_from_validator(finding.rule, contract)

    kept = [
        finding
        for finding in stored
        if not is_rechecked(finding) and finding not in fresh and all(map(is_untouched, finding.paths))
    ]
    # That a value is not printed says nothing more about one that is not even of the right form.
    misfits = {path for each in fresh if each.code == Code.SCHEMA_INVALID for path in each.paths}
    return kept + [
        each for each in fresh if each.code != Code.NOT_IN_DOCUMENT or misfits.isdisjoint(each.paths)
    ]
