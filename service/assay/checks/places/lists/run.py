"""The steps by which each list of a record is checked."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from assay import pointers
from assay.checks.places.lists.blanks import RowBlanks
from assay.checks.places.lists.columns import RowColumns
from assay.checks.places.lists.completeness import LONGEST_REWRITTEN, Completeness, no_item_for, spans_of
from assay.checks.places.lists.empty import rows_of_an_empty_list
from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.grid import Grid
from assay.checks.places.lists.gutters import GutterSearch
from assay.checks.places.lists.headings import NAMES_A_FIELD, HeadingsInForce, headings_as_items
from assay.checks.places.lists.item_row import ItemRow
from assay.checks.places.lists.items import ItemField, ListItem
from assay.checks.places.lists.leftovers import LeftoverSearch
from assay.checks.places.lists.panes import PanedGrid
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.products import RowProducts
from assay.checks.places.lists.rows import stray_values
from assay.checks.places.lists.running import amounts_left_over, crossed_values, members_left_over
from assay.checks.places.lists.scope import RowScope, scope_of
from assay.checks.places.lists.sections import wrong_sections
from assay.checks.places.lists.subtotals import subtotals_as_items
from assay.checks.places.lists.totals import ColumnSums, totals_as_items
from assay.contracts.definition import OnFail
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence.placement import Placement
from assay.findings import Finding
from assay.jsonvalues import Json
from assay.task import Task

_MOST_FAULTS = 24
"""In one list. The rest are told of in one finding."""


def place_items(task: Task, draft: Draft) -> dict[str, Placement]:
    """A placement for each list and each printed value in one, and for each null that should have a value."""
    root = task.contract.shape
    found = list(_lists_in(draft.values, "", root, task))
    if not found:
        return {}
    grid = Grid(task.document, task.index)
    if not len(grid):
        return {}
    lists = [PrintedList(path, value, shape, root, draft, grid) for path, value, shape in found]
    if runs := GutterSearch(grid, lists).runs():
        grid = PanedGrid(grid, runs)
        lists = [PrintedList(path, value, shape, root, draft, grid) for path, value, shape in found]
    cited = set[int]().union(*(each.lines for each in lists))
    single_lines = _lines_of_single_numbers(draft, grid)
    whole = Completeness(lists, root, cited, single_lines)
    placements: dict[str, Placement] = {}
    for printed in lists:
        if printed.fields:
            placements |= _place_list(
                printed, whole, is_cut_short=draft.is_partial, asks_if_whole=task.asks_if_lists_are_whole
            )
    return placements


def _place_list(
    printed: PrintedList, whole: Completeness, *, is_cut_short: bool, asks_if_whole: bool
) -> dict[str, Placement]:
    cited, single_lines = whole.cited, whole.single_lines
    placements = {printed.path: Placement()}
    for item in printed.items:
        placements |= {item.path + field.key: _placement(0, adds_up=False) for field in item.values}
    scope = scope_of(printed.shape, printed.name)
    # A reading that broke off is `incomplete`, and one that is ill cited is `not_in_document`.
    may_lack_rows = is_cut_short or scope.picks_rows or _is_full(printed)
    should_be_whole = printed.is_well_cited and not may_lack_rows

    faults: list[tuple[ListItem, ItemFault]] = []
    left_over: list[Span] = []
    shortfall: Finding | None = None
    is_whole = False
    if printed.has_rows:
        headings, sums = HeadingsInForce(printed), ColumnSums(printed, single_lines)
        faults = _judge_rows(printed, headings, sums, scope, placements)
        if should_be_whole and not faults:
            left_over = spans_of(LeftoverSearch(printed, headings, sums, scope, cited).rows())
            shortfall = None if left_over else whole.shortfall(printed, headings, sums, scope)
            if asks_if_whole and not (left_over or shortfall):
                is_whole = whole.is_shown(printed, headings, sums, scope)
        placements[printed.path] = Placement(adds_up=bool(sums.holding), is_whole=is_whole)
    elif printed.items:
        faults = list(crossed_values(printed))
        left_over = amounts_left_over(printed) if should_be_whole and not faults else []
    elif should_be_whole:
        left_over = spans_of(rows_of_an_empty_list(printed, cited, single_lines))
    if should_be_whole and len(printed.at_home) == 1:
        left_over = left_over or members_left_over(printed, printed.items[0].home)

    shortfall = no_item_for(printed, left_over) if left_over else shortfall
    findings = {printed.path: shortfall} if shortfall else {}
    for item, fault in faults:
        path = item.path + fault.field.key if fault.field else printed.path
        if path not in findings:
            findings[path] = fault.finding(item, printed.path)
    for path, finding in _within_bounds(printed, findings).items():
        placements[path] = Placement(fit=-1, rivals=findings.get(path, finding).rivals, fault=finding)
    return placements


def _judge_rows(
    printed: PrintedList,
    headings: HeadingsInForce,
    sums: ColumnSums,
    scope: RowScope,
    placements: dict[str, Placement],
) -> list[tuple[ListItem, ItemFault]]:
    """What is wrong with the items. Each one that has no fault has its support put in `placements`."""
    products = RowProducts(printed)
    wanted = scope.wanted | scope.kinds
    faults = [
        *totals_as_items(printed, sums, wanted),
        *subtotals_as_items(printed, sums, wanted),
        *headings_as_items(printed),
    ]
    no_items = {item for item, _ in faults}
    faults += wrong_sections(printed)
    # One number is no sum of a column, though a total repeats it.
    summed = sums.holding if len(printed.items) > 1 else {}
    for item in printed.items:
        if item in no_items:
            continue
        fits, found = _judge_item(printed, item, headings, products)
        faults += ((item, fault) for fault in found)
        multiplied = [each.field for each in products.adding_up(item)]
        for field in item.values if not found else ():
            adds_up = field in multiplied or field in summed
            placements[item.path + field.key] = _placement(fits[field], adds_up=adds_up)
    return faults


def _is_full(printed: PrintedList) -> bool:
    return any(each.max_items == printed.length for each in printed.shape.lists)


def _judge_item(
    printed: PrintedList, item: ListItem, headings: HeadingsInForce, products: RowProducts
) -> tuple[dict[ItemField, float], list[ItemFault]]:
    """How well each value's heading fits its field, and what is wrong with the item."""
    faults = list(stray_values(printed, item))
    row = ItemRow(printed, item, headings)
    columns, fits = RowColumns(row), {}
    for field, value in item.values.items():
        fits[field], fault = columns.judge(value)
        faults += [fault] if fault else []
    faults += filter(None, map(RowBlanks(row).overlooked, item.blanks))
    if not faults and (item.blanks or min(fits.values()) < NAMES_A_FIELD):
        # The look of a number says less than a heading that names it.
        faults += (
            each for each in products.faults(item) if each.field and not columns.is_settled(each.field, fits)
        )
    return fits, faults


def _within_bounds(printed: PrintedList, findings: dict[str, Finding]) -> dict[str, Finding]:
    """The finding for each path. Where a whole column is wrong, one finding on the list stands for all."""
    on_fail = OnFail.REPAIR if printed.length <= LONGEST_REWRITTEN else OnFail.REVIEW
    if len(findings) > _MOST_FAULTS:
        path, first = next(iter(findings.items()))
        message = f"{len(findings):,} of the list's values are out of place. At {path}: {first.message}"
        details = tuple(detail for each in findings.values() for detail in each.details or [each])
        summary = Finding(
            code=first.code, message=message, paths=(printed.path,), on_fail=on_fail, details=details
        )
        return dict.fromkeys([printed.path, *findings], summary)
    if printed.path in findings and on_fail is OnFail.REVIEW:
        return findings | {printed.path: replace(findings[printed.path], on_fail=on_fail)}
    return findings


@lru_cache(maxsize=256)
def _placement(fit: float, *, adds_up: bool) -> Placement:
    """So that the values of a long list have a few between them."""
    return Placement(fit=fit, adds_up=adds_up)


def _lists_in(value: Json, path: str, shape: Shape, task: Task) -> Iterator[tuple[str, Json, Shape]]:
    """Each list with its path and shape. Outside any item, one that is null or left out counts as empty."""
    if not path:
        for at, field in task.outline.lists.items():
            if not pointers.get(value, at):
                yield at, None, field
    if isinstance(value, list) and value and len(shape.lists) == 1 and not shape.lists[0].prefix:
        yield path, value, shape
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if any(isinstance(each, dict | list) for each in members):
        for step, member, child in shape.members(value):
            if isinstance(member, dict | list) and (path or step not in task.contract.schema.given):
                yield from _lists_in(member, pointers.join(path, step), child, task)


def _lines_of_single_numbers(draft: Draft, grid: Grid) -> set[int]:
    """The lines of the record's numbers that are in no list: its total, its tax and the like."""
    lines = set()
    pending: list[tuple[str, Json]] = [("", draft.values)]
    while pending:
        path, value = pending.pop()
        if isinstance(value, dict):
            pending += ((pointers.join(path, key), member) for key, member in value.items())
        elif not isinstance(value, str | list) and path in draft.evidence:
            lines.add(grid.number_at(draft.evidence[path][0].start))
    return lines
