"""What helps a reviewer to settle a finding: other values for the field, and where to look."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from assay import pointers
from assay.checks.verdict import Verdict
from assay.contracts.kinds import words_of
from assay.contracts.shapes import Number, Shape, Text
from assay.documents.document import Span
from assay.evidence.notations.asked import NumberFormat
from assay.evidence.quotes import number_format_of
from assay.evidence.struck import as_stored
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject, same
from assay.readers.model.options import readings_of
from assay.task import Task

_MOST_RIVALS = 4
"""For one field. More are no quicker to choose from than the page itself."""


@dataclass(frozen=True)
class Rival:
    """Another value that the document, or another reader, gives for one field."""

    path: str
    value: Json
    """Of the field's type, and never null."""
    span: Span | None = None


def rivals_in(other: Json, path: str, record: JsonObject, root: Shape) -> Iterator[Rival]:
    """The fields in which another reading of a value, or of a whole row, differs from the record."""
    if isinstance(other, dict):
        for key, member in other.items():
            yield from rivals_in(member, pointers.join(path, key), record, root)
    elif other is not None and not isinstance(other, list) and not same(other, pointers.get(record, path)):
        shape = root.at(path)
        if shape and shape.variants_for(other):
            yield Rival(path, other)


def distinct(rivals: Iterable[Rival]) -> tuple[Rival, ...]:
    """Each value once, and no more than a few for one field."""
    by_path = defaultdict[str, list[Rival]](list)
    for rival in rivals:
        if not any(same(rival.value, each.value) for each in by_path[rival.path]):
            by_path[rival.path].append(rival)
    return tuple(rival for kept in by_path.values() for rival in kept[:_MOST_RIVALS])


class Clues:
    def __init__(self, task: Task, verdict: Verdict) -> None:
        self._task, self._verdict = task, verdict

    def rivals_for(self, finding: Finding) -> tuple[Rival, ...]:
        """Those that the checks have found on the page."""
        if len(finding.paths) != 1 or not (shape := self._task.contract.shape.at(path := finding.paths[0])):
            return ()
        rivals: list[Rival] = []
        for span in self._rival_prints(finding)[:_MOST_RIVALS]:
            for value in self._readings(path, shape, span):
                if not same(value, self._verdict.draft.value_at(path)):
                    rivals.append(Rival(path, value, self._located(span)))
        return distinct(rivals)

    def with_span(self, rival: Rival) -> Rival:
        """Another reader's value, with its print: in a list the nearest to its row, and else the first."""
        if isinstance(rival.value, bool) or not isinstance(rival.value, str | int | Decimal):
            return rival
        shape = self._task.contract.shape.at(rival.path)
        formats = [each.format for each in shape.variants if isinstance(each, Text)] if shape else []
        prints = self._task.index.printed.find(rival.value, next(iter(formats), None))
        start = next((each.start for each in self._row_of(rival.path)), 0)
        span = min(prints, key=lambda each: abs(each.start - start), default=None)
        return Rival(rival.path, rival.value, span and self._located(span))

    def spans_for(self, finding: Finding) -> tuple[Span, ...]:
        """Rows that a list lacks, or where a value that is missing or not printed should be."""
        spans: Sequence[Span] = finding.spans
        if not spans and len(finding.paths) == 1 and (path := finding.paths[0]) not in self._verdict.spans:
            spans = self._rival_prints(finding) or self._row_of(path) or self._label_of(path)
        return tuple(map(self._located, spans))

    def _rival_prints(self, finding: Finding) -> Sequence[Span]:
        """A rule names no rival, but what stands under its value's label may well be the answer."""
        placement = self._verdict.draft.placements.get(finding.paths[0])
        if finding.rivals or not placement or finding.code is Code.DOUBTFUL_TEXT:
            return finding.rivals
        return placement.rivals

    def _readings(self, path: str, shape: Shape, span: Span) -> Iterator[Json]:
        if shape.is_choice:
            printed = self._task.index.of_text(span.text)
            yield from (each for each in shape.choices if isinstance(each, str) and printed.find(each))
        for variant in shape.variants:
            if isinstance(variant, Text):
                yield from readings_of(self._task, variant, span)
            elif isinstance(variant, Number):
                for number in self._numbers_at(span, number_format_of(path, shape)):
                    if not variant.integer:
                        yield number
                    elif number == int(number):
                        yield int(number)

    def _numbers_at(self, span: Span, asked: NumberFormat) -> Sequence[Decimal]:
        """Read in its place, where a sign or a scale may stand. `2 150.00` is read whole, and not as 150."""
        printed = self._task.index.printed
        found = printed.numbers_between(*printed.folded.extent(span), asked)
        return max(found, key=lambda each: each[0][1] - each[0][0], default=(None, ()))[1]

    def _row_of(self, path: str) -> list[Span]:
        """The first print of the innermost list item that the path is in."""
        for row in (path, *pointers.ancestors(path)):
            if row.rpartition("/")[2].isdecimal():
                cells = pointers.leaves(self._verdict.draft.value_at(row), row)
                return [self._verdict.spans[cell] for cell, _ in cells if cell in self._verdict.spans][:1]
        return []

    def _label_of(self, path: str) -> list[Span]:
        """Where the document prints the field's name, though no value that fits it."""
        shape = self._task.contract.shape.at(path)
        if not shape or pointers.stated(self._verdict.draft.value_at(path)):
            return []
        names = (shape.keywords.get("title"), " ".join(words_of(path.rpartition("/")[2])))
        for name in (each for each in names if isinstance(each, str) and each):
            if prints := self._task.index.printed.find(name):
                return prints[:1]
        return []

    def _located(self, span: Span) -> Span:
        return as_stored(self._task.document.locate(span), self._task.document)
