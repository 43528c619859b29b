"""One list from the items of many windows, in the order in which they are printed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median_low

from assay import jsonvalues, pointers
from assay.checks.verdict import Verdict
from assay.documents.lines import Extent
from assay.draft import Proposal
from assay.findings import Code, Finding, OtherValue
from assay.jsonvalues import Json, same
from assay.readers.base import Reading
from assay.readers.model.drafting import by_model
from assay.readers.model.long.carrying import findings_within, gaps, lasting, repairs_within
from assay.readers.model.long.parts import Verdicts
from assay.readers.model.long.windows import Window
from assay.task import Task

_MISSED = "One window listed this item, and another that showed it didn't. Others may be missing."
_CUT = "This item runs past the window that read it, so it may be split or partial."
_UNPLACED = "This item has no printed value to place it by, so it may be listed twice."
_DISPUTED = "Two windows showed this item, and read it differently."
_MENTIONED = (
    "This is listed again for another mention in the text. If it is one thing, give the list `uniqueItems`."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Item:
    value: Json
    path: str
    """In the window's own record."""
    window: Window
    verdict: Verdict
    offsets: tuple[int, ...]
    """Where its values are printed in the window's body."""
    position: int
    """The middle one of `offsets`. An item with none takes the position of the one before it."""

    def within(self, extent: Extent) -> bool:
        return all(extent[0] <= offset < extent[1] for offset in self.offsets)

    @property
    def is_owned(self) -> bool:
        return not self.offsets or self.window.own[0] <= self.position < self.window.own[1]


def read_list(task: Task, path: str, verdicts: Verdicts) -> Reading:
    asked = {part: verdict for part, verdict in verdicts.items() if path in part.paths}
    items, doubts = _kept_items(task, path, asked)
    repairs, findings = list[Proposal](), list(gaps(task, path, asked))
    for verdict in asked.values():
        for finding in lasting(verdict):
            if set(finding.paths) <= {path}:  # It is about the reply or the list, and no one item.
                findings.append(replace(finding, paths=(path,)))
    for index, item in enumerate(items):
        at = pointers.join(path, index)
        repairs += repairs_within(item.verdict, item.path, to=at)
        findings += findings_within(item.verdict, item.path, to=at)
        findings += [replace(doubt.moved("", to=at), paths=(at,)) for doubt in doubts[item]]
    is_stated = any(verdict.draft.value_at(path) is not None for verdict in asked.values())
    value: Json = [item.value for item in items] if is_stated else None
    return Reading(proposals=[by_model(path, value), *repairs], findings=tuple(findings))


def _kept_items(task: Task, path: str, asked: Verdicts) -> tuple[list[_Item], dict[_Item, list[Finding]]]:
    """Each item once and in order, and the doubts about each.

    Windows overlap, so an item near an edge is listed twice. The window that owns its middle has the say.
    """
    windows = sorted((part for part in asked if isinstance(part, Window)), key=lambda window: window.own)
    items = [item for window in windows for item in _items(path, window, asked[window])]
    kept = [item for item in items if item.is_owned]
    doubts = defaultdict[_Item, list[Finding]](list)
    for item, doubt in [*_misfits(kept), *_against_overlaps(kept, items)]:
        doubts[item].append(doubt)
    missed_by_owner = [item for item in doubts if not item.is_owned]
    kept = sorted([*kept, *missed_by_owner], key=lambda item: item.position)
    if task.outline.lists[path].keywords.get("uniqueItems") is True:
        return list(_firsts(kept).values()), doubts
    for item in _mentioned_again(task, kept):
        doubts[item].append(Finding(code=Code.CONFLICT, message=_MENTIONED))
    return kept, doubts


def _items(path: str, window: Window, verdict: Verdict) -> Iterator[_Item]:
    values, position = pointers.get(verdict.record, path), window.own[0]
    for index, value in enumerate(values if isinstance(values, list) else ()):
        at = pointers.join(path, index)
        spans = [verdict.spans[leaf] for leaf, _ in pointers.leaves(value, at) if leaf in verdict.spans]
        offsets = tuple(each for span in spans if (each := window.offset(span.start)) >= window.body[0])
        if offsets or not spans:  # Otherwise it is the carried heading, taken for an item.
            position = median_low(offsets) if offsets else position
            yield _Item(
                value=value, path=at, window=window, verdict=verdict, offsets=offsets, position=position
            )


def _misfits(kept: list[_Item]) -> Iterator[tuple[_Item, Finding]]:
    for item in kept:
        if not item.offsets and item.window.overlaps:
            yield item, Finding(code=Code.INCOMPLETE, message=_UNPLACED)
        elif not item.within(item.window.safe):
            yield item, Finding(code=Code.INCOMPLETE, message=_CUT)


def _against_overlaps(kept: list[_Item], items: list[_Item]) -> Iterator[tuple[_Item, Finding]]:
    """The shared lines are read twice, and the two windows should agree."""
    owners = {offset: item for item in kept for offset in item.offsets}
    owners |= {item.position: item for item in kept}
    for item in items:
        if not item.is_owned and item.within(item.window.safe):
            owner = next((owners[each] for each in (item.position, *item.offsets) if each in owners), None)
            if owner is None:
                owners[item.position] = item
                yield item, Finding(code=Code.INCOMPLETE, message=_MISSED)
            elif not same(owner.value, item.value) and _printed(owner) != _printed(item):
                others = (OtherValue("", item.value),)
                yield owner, Finding(code=Code.CONFLICT, message=_DISPUTED, other_values=others)


def _printed(item: _Item) -> dict[str, int]:
    """Where each of its values is printed. Two spellings of one print agree, as do two judgements of it."""
    leaves = (leaf for leaf, _ in pointers.leaves(item.value) if item.path + leaf in item.verdict.spans)
    return {leaf: item.window.offset(item.verdict.spans[item.path + leaf].start) for leaf in leaves}


def _firsts(items: list[_Item]) -> dict[str, _Item]:
    firsts: dict[str, _Item] = {}
    for item in items:
        firsts.setdefault(jsonvalues.dumps(item.value), item)
    return firsts


def _mentioned_again(task: Task, items: list[_Item]) -> Iterator[_Item]:
    """Equal rows are separate things. A name that prose repeats, pages apart, may well be one."""
    firsts = _firsts(items)
    for item in items:
        is_again = firsts[jsonvalues.dumps(item.value)].window != item.window
        if is_again and item.offsets and task.index.lines[task.index.line_at(item.position)].form is None:
            yield item
