"""A record against its labels, one field at a time."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import zip_longest

from assay import pointers
from assay.evaluation.matching import Match, fingerprints, matches
from assay.jsonvalues import Json, JsonObject


class Mark(StrEnum):
    RIGHT = "right"
    RIGHT_ABSTENTION = "right_abstention"  # The label is null, and no value was given.
    WRONG_VALUE = "wrong_value"
    WRONG_ABSTENTION = "wrong_abstention"  # The label has a value, and none was given.
    UNWANTED_VALUE = "unwanted_value"  # The label is null, and a value was given.
    MISSING_ITEM = "missing_item"
    EXTRA_ITEM = "extra_item"
    NO_RECORD = "no_record"


@dataclass(frozen=True, kw_only=True)
class Score:
    field: str
    """A pointer with `*` for each list item, such as `/items/*/amount`."""
    path: str | None
    """Where the value is in the record. None where the record has no place for it."""
    mark: Mark
    expected: Json
    actual: Json

    @property
    def right(self) -> bool:
        return self.mark in (Mark.RIGHT, Mark.RIGHT_ABSTENTION)


@dataclass(frozen=True, kw_only=True)
class Labels:
    expected: JsonObject
    normalized: Mapping[str, Json]
    """Another right spelling, by pointer into `expected`."""
    is_scored: Callable[[str], bool]
    """Asked of a pointer into `expected`, which has `*` for an item that `expected` lacks."""


def score_record(
    labels: Labels, record: JsonObject | None, match: Match, unread: Sequence[str] = ()
) -> tuple[Score, ...]:
    """A score for each labelled value and each value of an extra item. What was never read is wrong."""
    scores = []
    for score in _Comparison(labels, match).score(labels.expected, record, _Address()):
        is_unread = record is None or any(pointers.within(score.path or score.field, path) for path in unread)
        scores.append(replace(score, mark=Mark.NO_RECORD, path=None) if is_unread else score)
    return tuple(scores)


@dataclass(frozen=True)
class _Address:
    """One field's three pointers. They differ only inside lists."""

    field: str = ""
    in_labels: str = ""
    in_record: str = ""

    def member(self, key: str) -> "_Address":
        return self._step(key, key, key)

    def item(self, labelled: int | None, read: int | None) -> "_Address":
        return self._step("*", "*" if labelled is None else labelled, "*" if read is None else read)

    def _step(self, *steps: str | int) -> "_Address":
        return _Address(*map(pointers.join, (self.field, self.in_labels, self.in_record), steps))


@dataclass(frozen=True)
class _Comparison:
    labels: Labels
    match: Match

    def score(self, expected: Json, actual: Json, address: _Address) -> Iterator[Score]:
        if not self.labels.is_scored(address.in_labels):
            return
        if isinstance(expected, dict) and isinstance(actual, dict | None):
            for key, member in expected.items():
                yield from self.score(member, (actual or {}).get(key), address.member(key))
        elif isinstance(expected, list) and isinstance(actual, list | None) and (expected or actual):
            yield from self._items(expected, actual or [], address)
        else:
            mark = self._mark(expected, actual, address)
            yield Score(
                field=address.field, path=address.in_record, mark=mark, expected=expected, actual=actual
            )

    def _mark(self, expected: Json, actual: Json, address: _Address) -> Mark:
        if actual is None:
            return Mark.RIGHT_ABSTENTION if expected is None else Mark.WRONG_ABSTENTION
        if any(matches(spelling, actual, self.match) for spelling in self._spellings(expected, address)):
            return Mark.RIGHT
        return Mark.UNWANTED_VALUE if expected is None else Mark.WRONG_VALUE

    def _spellings(self, expected: Json, address: _Address) -> tuple[Json, Json]:
        return expected, self.labels.normalized.get(address.in_labels, expected)

    def _items(self, expected: list[Json], actual: list[Json], address: _Address) -> Iterator[Score]:
        wanted = [self._traits(item, address.item(index, None)) for index, item in enumerate(expected)]
        found = [self._traits(item, address.item(None, index)) for index, item in enumerate(actual)]
        labelled_fields = {field for traits in wanted for field, _ in traits}
        for labelled, read in _pair(wanted, found):
            item = address.item(labelled, read)
            if labelled is not None and read is not None:
                yield from self.score(expected[labelled], actual[read], item)
            elif labelled is not None:
                for score in self.score(expected[labelled], None, item):
                    yield replace(score, mark=Mark.MISSING_ITEM, path=None)
            elif read is not None:
                yield from self._extra(actual[read], item, labelled_fields)

    def _extra(self, item: Json, address: _Address, labelled_fields: set[str]) -> Iterator[Score]:
        """An extra item is wrong in the fields that its neighbours are scored on, and at least once."""
        leaves = list(self._leaves(item, address))
        for leaf, value in [each for each in leaves if each[0].field in labelled_fields] or leaves:
            yield Score(
                field=leaf.field, path=leaf.in_record, mark=Mark.EXTRA_ITEM, expected=None, actual=value
            )

    def _traits(self, item: Json, address: _Address) -> set[tuple[str, Hashable]]:
        """Each field of an item with its value, in a form by which matching values are equal."""
        traits = set()
        for leaf, value in self._leaves(item, address):
            for spelling in self._spellings(value, leaf):
                traits |= {(leaf.field, each) for each in fingerprints(spelling, self.match)}
        return traits

    def _leaves(self, value: Json, address: _Address) -> Iterator[tuple[_Address, Json]]:
        if not self.labels.is_scored(address.in_labels):
            return
        if isinstance(value, dict) and value:
            for key, member in value.items():
                yield from self._leaves(member, address.member(key))
        elif isinstance(value, list) and value:
            for index, item in enumerate(value):
                yield from self._leaves(item, address.item(index, index))
        else:
            yield address, value


_Traits = set[tuple[str, Hashable]]


def _pair(wanted: list[_Traits], found: list[_Traits]) -> list[tuple[int | None, int | None]]:
    """Each labelled item with the item read that is most like it, and then those read besides.

    The closest pairs are made first, so that one missed row leaves the others right.
    """
    likeness = []
    for labelled, traits in enumerate(wanted):
        for read, others in enumerate(found):
            if shared := len(traits & others):
                # Sorted by the most traits in common, and then by the nearest position in the list.
                likeness.append((-shared, abs(labelled - read), labelled, read))
    partners: dict[int, int] = {}
    unpaired = dict.fromkeys(range(len(found)))
    for _, _, labelled, read in sorted(likeness):
        if labelled not in partners and read in unpaired:
            partners[labelled] = read
            del unpaired[read]
    # What is left pairs off in order, so that a misread item is one mistake and not two.
    rest = zip_longest((index for index in range(len(wanted)) if index not in partners), unpaired)
    return sorted([*partners.items(), *rest], key=lambda pair: len(wanted) if pair[0] is None else pair[0])
