"""Whether the document as a whole shows a list to be short, though no row next to its items is left over."""

from collections import Counter
from collections.abc import Collection, Sequence

from assay import pointers
from assay.checks.places.lists.counts import unmet_count
from assay.checks.places.lists.further import FurtherItems
from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.headings import HeadingsInForce
from assay.checks.places.lists.numbering import row_after_a_gap, skipped_rows
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.scope import RowScope
from assay.checks.places.lists.stated_totals import StatedTotals
from assay.checks.places.lists.totals import ColumnSums
from assay.contracts.definition import OnFail
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.findings import Code, Finding

LONGEST_REWRITTEN = 20
"""In rows. A model that lost its way in a longer list would do so again, so it isn't asked to rewrite one."""


class Completeness:
    def __init__(
        self, lists: Sequence[PrintedList], root: Shape, cited: Collection[int], single_lines: Collection[int]
    ) -> None:
        """`cited` are the lines of any list's values, and `single_lines` those of the other numbers."""
        # A list within an item, such as one order's lines, answers only for its own part of the document.
        self._lengths = {each: each.length for each in lists if not _is_within_an_item(each)}
        self._root = root
        self._lists_on = Counter(number for each in lists for number in each.lines)
        self.cited = cited
        self.single_lines = single_lines

    def shortfall(
        self, printed: PrintedList, headings: HeadingsInForce, sums: ColumnSums, scope: RowScope
    ) -> Finding | None:
        if printed not in self._lengths:
            return None
        taken = self._taken_lines(printed)
        if rows := self._further_items(printed, headings, sums, scope, taken):
            return no_item_for(printed, spans_of(rows))
        if not scope.wants_every_row:
            return None
        if (printed.length > LONGEST_REWRITTEN or not sums.holding) and (
            rows := skipped_rows(printed, taken)
        ):
            return no_item_for(printed, spans_of(rows))
        others = [length for each, length in self._lengths.items() if each is not printed and length]
        if unmet := unmet_count(printed, self._root, self.cited, others):
            count, line = unmet
            message = f"The list has {printed.length:,} items of {count:,}: {line.quoted}."
            return _overlooked(printed, message, spans_of([line]), count)
        if printed.length > LONGEST_REWRITTEN and not sums.holding and (row := row_after_a_gap(printed)):
            message = f"The rows' numbers jump, so a page or a line may be lost before {row.quoted}."
            return _overlooked(printed, message, spans_of([row]), printed.length)
        if printed.length > LONGEST_REWRITTEN and (total := StatedTotals(printed, sums).unmet()):
            field, line = total
            message = f"{field.quoted} doesn't add up to the total under its column: {line.quoted}."
            return _overlooked(printed, message, spans_of([line]), printed.length)
        return None

    def is_shown(
        self, printed: PrintedList, headings: HeadingsInForce, sums: ColumnSums, scope: RowScope
    ) -> bool:
        """Whether a list with no shortfall is known to be whole. A short one was only looked at nearby."""
        if printed not in self._lengths:
            return False
        if sums.holding or printed.length > LONGEST_REWRITTEN:
            return True
        taken = self._taken_lines(printed)
        return not FurtherItems(printed, headings, scope, taken, self.single_lines).anywhere()

    def _taken_lines(self, printed: PrintedList) -> set[int]:
        """The cited lines, less any that only lends a value to other rows, as a group's first row does."""
        lending, own = set[int](), set(printed.at_home)
        for item in printed.items:
            for value in item.values.values():
                is_own = value.field not in printed.grouping_fields and printed.is_own(item, value)
                (own if is_own else lending).add(value.line)
        return set(self.cited) - {number for number in lending - own if self._lists_on[number] <= 1}

    def _further_items(
        self,
        printed: PrintedList,
        headings: HeadingsInForce,
        sums: ColumnSums,
        scope: RowScope,
        taken: set[int],
    ) -> list[GridLine]:
        """A few items say little of what another looks like, so a short table must repeat its headings."""
        search = FurtherItems(printed, headings, scope, taken, self.single_lines)
        if printed.length > LONGEST_REWRITTEN:
            return search.anywhere()
        rows = search.under_our_headings(in_any_section=True)
        if printed.length + len(rows) > LONGEST_REWRITTEN:
            return rows
        return search.under_our_headings(in_any_section=False) if rows and not sums.holding else []


def no_item_for(printed: PrintedList, left_over: list[Span]) -> Finding:
    quoted = printed.grid.excerpt(left_over[0].start, left_over[0].end).quoted
    more = f", nor for {len(left_over) - 1:,} more" if len(left_over) > 1 else ""
    message = f"The list has no item for {quoted}{more}."
    return _overlooked(printed, message, left_over, printed.length + len(left_over))


def spans_of(rows: list[GridLine]) -> list[Span]:
    return [Span(row.start, row.start + len(row.text), row.text) for row in rows]


def _overlooked(printed: PrintedList, message: str, rivals: list[Span], whole_length: int) -> Finding:
    return Finding(
        code=Code.OVERLOOKED,
        message=message,
        paths=(printed.path,),
        on_fail=OnFail.REPAIR if whole_length <= LONGEST_REWRITTEN else OnFail.REVIEW,
        rivals=tuple(rivals[:LONGEST_REWRITTEN]),
    )


def _is_within_an_item(printed: PrintedList) -> bool:
    return any(step.isdecimal() for step in pointers.split(printed.path))
