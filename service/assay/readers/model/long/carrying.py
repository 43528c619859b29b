"""What a value brings along when it moves from one part's draft into the whole record."""

import re
from collections.abc import Iterator
from dataclasses import replace

from assay import pointers
from assay.checks.pictured import named_pages, top_of
from assay.checks.verdict import Verdict
from assay.documents.document import Span
from assay.documents.lines import Extent
from assay.draft import Proposal, Source
from assay.findings import Code, Finding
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
_REFUSALS = {Code.ENGINE_ERROR, Code.UNUSABLE_CONTRACT, Code.UNREADABLE_DOCUMENT}
_LINE = re.compile(r"\S.{0,200}")
_MOST_SHOWN = 20


def repairs_within(verdict: Verdict, path: str, *, to: str) -> Iterator[Proposal]:
    """What a repair wrote at or below `path` in a part's record. In the whole record, that path is `to`."""
    for leaf, value in pointers.leaves(verdict.draft.value_at(path)):
        proposal = verdict.draft.proposal_for(path + leaf)
        if path + leaf in verdict.fields and proposal and proposal.source is Source.REPAIR:
            yield replace(proposal, path=to + leaf, value=value)


def findings_within(verdict: Verdict, path: str, *, to: str) -> Iterator[Finding]:
    """The lasting findings on the same values."""
    for finding in lasting(verdict):
        if (moved := finding.moved(path, to=to)).paths:
            yield moved


def lasting(verdict: Verdict) -> Iterator[Finding]:
    """A part that was refused, or can't be drawn, is a gap in the record, and doesn't fail the rest."""
    for finding in verdict.findings:
        if finding.code in _REFUSALS:
            yield replace(finding, code=Code.INCOMPLETE)
        elif finding.code in _LASTING:
            yield finding


def gaps(task: Task, path: str, verdicts: Verdicts) -> Iterator[Finding]:
    """A finding that names the lines that no reply was had for, if there are any."""
    parts = [part for part, verdict in verdicts.items() if verdict.record is None]
    if pages := sorted({page for part in parts for page in part.pages}, key=lambda page: page.number):
        message = f"There is no usable reply for {named_pages(pages)}."
        tops = tuple(map(top_of, pages[:_MOST_SHOWN]))
        yield Finding(code=Code.INCOMPLETE, message=message, paths=(path,) if path else (), spans=tops)
    if unread := joined(part.extents[-1] for part in parts if not part.pages):
        text, (start, end) = task.document.text, unread[0]
        first, last = text.count("\n", 0, start) + 1, text.count("\n", 0, end - 1) + 1
        more = f", nor for {len(unread) - 1:,} later parts" if unread[1:] else ""
        message = f"There is no usable reply for lines {first:,} to {last:,}{more}."
        starts = tuple(_first_line(text, extent) for extent in unread[:_MOST_SHOWN])
        yield Finding(code=Code.INCOMPLETE, message=message, paths=(path,) if path else (), spans=starts)


def _first_line(text: str, extent: Extent) -> Span:
    """The first that isn't blank."""
    found = _LINE.search(text, *extent)
    return Span(found.start(), found.end(), found[0]) if found else Span(extent[0], extent[0], "")
