"""What is shown beside each field: its doubts in plain words, its evidence, and what it was before."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from assay import pointers
from assay.checks.findings import Code
from assay.jsonvalues import Json, same
from assay.web import wording
from assay.web.forms.fields import Control, Field
from assay.workflow.views import FieldView, FindingView

# The checks find these again for as long as they hold. The others come from how the model behaved.
_RECHECKED = (
    Code.SCHEMA_INVALID,
    Code.MISSING_VALUE,
    Code.NOT_IN_DOCUMENT,
    Code.RULE_FAILED,
    Code.EMPTY_RECORD,
)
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


class Sheet:
    def __init__(
        self,
        root: Field,
        findings: Iterable[FindingView],
        reports: Mapping[str, FieldView],
        *,
        first: Iterable[FindingView] = (),
        original: Json = None,
    ) -> None:
        """The fields that `first` finds fault with come first. They stay put as others are mended."""
        self.root = root
        self._reports = reports
        self._original = original
        self._fields = {field.pointer: field for field in root.walk()}
        self.doubts = [self._doubt(finding) for finding in findings]
        self._doubts_of: dict[Field, list[Doubt]] = defaultdict(list)
        for doubt in self.doubts:
            for field in doubt.fields:
                self._doubts_of[field].append(doubt)
        leading = {pointers.join("", *pointers.split(path)[:1]) for each in first for path in each.paths}
        ordered = sorted(root.children, key=lambda field: field.control is Control.GIVEN)
        self.doubtful = [field for field in ordered if field.pointer in leading]
        self.others = [field for field in ordered if field.pointer not in leading]

    def id_of(self, pointer: str | None) -> str:
        return self._nearest(pointer).id if pointer else ""

    def doubts_of(self, field: Field) -> list[Doubt]:
        return self._doubts_of.get(field, [])

    def report_of(self, field: Field) -> FieldView | None:
        return self._reports.get(field.pointer)

    def spans_of(self, field: Field) -> list[tuple[int, int]]:
        report = self.report_of(field)
        return [(span.start, span.end) for span in report.evidence] if report else []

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
            message = ""  # It would only quote the value that it stands beside.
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


def still_standing(
    stored: Sequence[FindingView], fresh: Sequence[FindingView], before: Json, now: Json
) -> list[FindingView]:
    """The stored findings that no check makes, while their values are untouched, and then the fresh ones."""
    kept = [
        finding
        for finding in stored
        if finding.code not in _RECHECKED
        and finding not in fresh
        and all(same(pointers.get(before, path), pointers.get(now, path)) for path in finding.paths)
    ]
    # That a value is not printed says nothing more about one that is not even of the right form.
    misfits = {path for each in fresh if each.code == Code.SCHEMA_INVALID for path in each.paths}
    return kept + [
        each for each in fresh if each.code != Code.NOT_IN_DOCUMENT or misfits.isdisjoint(each.paths)
    ]
