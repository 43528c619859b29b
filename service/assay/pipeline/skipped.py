"""Rows that a list leaves out. A model that tires of a long table closes the list as if it were whole."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from assay import pointers
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Verdict
from assay.pipeline.job import Job
from assay.pipeline.lines import Line
from assay.pipeline.tables import FEWEST_ROWS, Row, words_in

_SUMS = {"balance", "carried", "forward", "page", "subtotal", "sum", "total", "totals"}
_TITLES = 2


def skipped_rows(job: Job, verdict: Verdict) -> Iterator[Finding]:
    for path in job.outline.lists:
        if job.asks_for(path) and (skipped := list(_skipped(job, verdict, path))):
            first = " ".join(min(skipped, key=lambda line: line.start).text.split())[:120]
            message = f"The list has no item for {len(skipped):,} of its table's rows, from this on: {first}"
            yield Finding(code=Code.INCOMPLETE, message=message, paths=(path,))


def _skipped(job: Job, verdict: Verdict, path: str) -> Iterator[Line]:
    if not job.rows or not job.outline.is_printed(path):
        return
    tables = defaultdict[object, list[Row]](list)
    for row in job.rows:
        tables[row.table].append(row)
    listed = _cited(job, verdict, [at for at in verdict.fields if pointers.within(at, path)])
    cited = _cited(job, verdict, verdict.fields)
    for rows in (rows for rows in tables.values() if len(rows) >= FEWEST_ROWS):
        taken = [row.line for row in rows if row.line.start in listed]
        left = [row.line for row in rows if row.line.start not in cited and not _SUMS & words_in(row.line)]
        heading = words_in(rows[0].heading) if rows[0].heading else set()
        is_overlooked = not listed and len(job.outline.names(path) & heading) > 1
        if is_overlooked or (taken and _are_like(taken, left)):
            yield from left


def _cited(job: Job, verdict: Verdict, paths: Iterable[str]) -> set[int]:
    """Where each line starts that prints one of these values."""
    spans = (span for path in paths for span in verdict.fields[path].evidence)
    return {
        line.start
        for span in spans
        for line in job.lines[job.line_at(span.start) : job.line_at(span.end - 1) + 1]
    }


def _are_like(taken: list[Line], left: list[Line]) -> bool:
    """A list may be meant to hold some rows only, such as those that say `REFUND`."""
    form = taken[0].form
    if form and not form.has_digits and not taken[0].is_delimited and len(left) <= _TITLES:
        return False
    marks = set.intersection(*map(words_in, taken)).difference(*map(words_in, left))
    return len(taken) == 1 or not marks
