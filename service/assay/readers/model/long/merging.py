"""What a merged field keeps of the readings that it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from assay import pointers
from assay.checks.verdict import Verdict
from assay.draft import Source
from assay.findings import Code, Finding
from assay.jsonvalues import Json
from assay.readers.model.long.parts import Verdicts, joined
from assay.task import Task

# The checks on the whole record find the other codes again. They would miss a value that the document prints,
# though not in the part that it was read from.
_LASTING = {
    Code.TRUNCATED,
    Code.REPETITION,
    Code.REFUSED,
    Code.MALFORMED_JSON,
    Code.NOT_IN_DOCUMENT,
    Code.UNCONFIRMED_REPAIR,
}
_REFUSALS = {Code.ENGINE_ERROR, Code.UNUSABLE_CONTRACT}


@dataclass(kw_only=True)
class Merged:
    value: Json = None
    findings: list[Finding] = field(default_factory=list)
    repaired: list[str] = field(default_factory=list)
    """The pointers of the values that a repair wrote."""

    def take(self, verdict: Verdict, path: str, *, to: str) -> None:
        """Keep what is known of the value at `path` in a reading, which stands at `to` in the record."""
        for finding in lasting(verdict):
            if paths := [to + at[len(path) :] for at in finding.paths if pointers.within(at, path)]:
                self.findings.append(replace(finding, paths=tuple(paths)))
        for leaf, _ in pointers.leaves(pointers.get(verdict.record, path)):
            if (report := verdict.fields.get(path + leaf)) and report.source is Source.REPAIR:
                self.repaired.append(to + leaf)


def lasting(verdict: Verdict) -> Iterator[Finding]:
    """A part that the engine refused is a gap in the record, and doesn't fail the rest."""
    for finding in verdict.findings:
        if finding.code in _REFUSALS:
            yield replace(finding, code=Code.INCOMPLETE)
        elif finding.code in _LASTING:
            yield finding


def gaps(task: Task, path: str, verdicts: Verdicts) -> Iterator[Finding]:
    """A finding that names the lines that no reply was had for, if there are any."""
    unread = joined(part.extents[-1] for part, verdict in verdicts.items() if verdict.record is None)
    if unread:
        first, last = (task.document.text.count("\n", 0, at) + 1 for at in (unread[0][0], unread[0][1] - 1))
        more = f", nor for {len(unread) - 1:,} later parts" if unread[1:] else ""
        message = f"There is no usable reply for lines {first:,} to {last:,}{more}."
        yield Finding(code=Code.INCOMPLETE, message=message, paths=(path,) if path else ())
