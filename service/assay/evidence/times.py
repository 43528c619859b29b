"""Times of day as people print them, and the date that each belongs to."""

import re
from bisect import bisect_left
from collections import defaultdict
from datetime import date, datetime, time
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

from assay.documents.document import Span
from assay.evidence.date_parts import RANGE_LINK, PrintedDate
from assay.evidence.dates import Dates
from assay.evidence.folding import Folded, fold
from assay.evidence.matches import Extent, Matches
from assay.evidence.zones import Zones, offset_in, offsets_of, zone_after, zones_for_all

_HALF = r" ?(?:[ap](?:\. ?)?m|[صم])\b"
_TIME = re.compile(
    r"(?P<hour>[0-9](?<![0-9].)(?:(?<![0-9][:.].)|(?<=/[0-9]{4}:.))[0-9]?)"
    rf"(?:(?:[:h時时]|\.(?=[0-9]{{2}}(?:{_HALF}| ?(?:uhr|hrs)\b)))(?P<minute>[0-9]{{2}})分?"
    r"(?:(?::|(?<=分))(?P<second>[0-9]{2})秒?(?:(?:\.|,(?=[0-9]{3}\s))(?P<fraction>[0-9]{1,9}))?)?(?!:?[0-9])"
    rf"|(?={_HALF}| uhr\b))(?P<half>{_HALF})?"
    # Without seconds or ISO's T, `10:00-11:00` is a range.
    r"(?: ?(?P<sign>\+|-(?=[0-9]{4})|(?(second)|(?<=t[0-9]{2}:[0-9]{2}))-)"
    r"(?P<hours>[01]?[0-9])(?::?(?P<minutes>[0-9]{2}))?(?![0-9]|[:.][0-9]))?"
)
_HALF_BEFORE = re.compile(fold(r"(午前|上午|凌晨|早上|오전|午後|下午|晚上|오후) ?$"))
_AFTERNOON = re.compile(fold("p|م|午後|下午|晚上|오후"))
_RANGE_END = re.compile(rf" *(?:-|to) *([0-9]{{1,2}})(?:[:.][0-9]{{2}})?({_HALF})")
# A date further from its time than this is left out of the span.
_SPAN_REACH = 40
_ISO_DATE_TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}.*")
_ISO_TIME = re.compile(r"[0-9]{2}:[0-9]{2}.*")
_UNTIL = re.compile(RANGE_LINK)


class Moment(NamedTuple):
    """The value of a `time` or a `date-time`."""

    clock: time
    day: date | None


def moment_of(value: str, value_format: object) -> Moment | None:
    try:
        if value_format == "date-time" and _ISO_DATE_TIME.fullmatch(value):
            moment = datetime.fromisoformat(value.upper())
            return Moment(moment.timetz(), moment.date())
        if value_format == "time" and _ISO_TIME.fullmatch(value):
            return Moment(time.fromisoformat(value.upper()), None)
    except ValueError:
        return None
    return None


class Times:
    """The times of day in a folded text."""

    def __init__(self, folded: Folded, dates: Dates) -> None:
        self._folded = folded
        self._text = folded.text
        self._dates = dates

    def find(self, moment: Moment) -> Matches:
        """Prints of the time, with no other zone beside them than its own, and on its day if it has one."""
        prints = self._by_minute.get((moment.clock.hour, moment.clock.minute), {})

        def confirm(start: int) -> Extent | None:
            zones, end = self._own_zones(prints[start])
            offset = moment.clock.utcoffset()
            if offset is not None and zones and offset not in offsets_of(zones, *moment):
                return None
            if not _has_the_seconds(prints[start], moment.clock):
                return None
            return (start, end) if moment.day is None else self._with_date((start, end), moment.day)

        return Matches(list(prints), confirm)

    def setting_of(self, span: Span, moment: Moment) -> tuple[Zones, date | None]:
        """The zone and the day that the document gives to the print of a time in that span."""
        minute = moment.clock.hour, moment.clock.minute
        if minute not in self._by_minute:  # It is found only by reading down a column.
            return self._zones_for_all, moment.day
        prints, starts = self._by_minute[minute], self._starts_by_minute[minute]
        index = bisect_left(starts, span.start, key=lambda start: self._folded.span((start, start + 1)).start)
        match = prints[starts[min(index, len(starts) - 1)]]
        zones, end = self._own_zones(match)
        # In `14:00-15:00 CET`, the zone is that of both.
        link = None if zones else _UNTIL.match(self._text, end)
        if link and (later := _TIME.match(self._text, link.end())):
            zones, _ = self._own_zones(later)
        nearest = self._nearest_date(match.span())
        day = moment.day or (nearest.readings[0] if nearest and len(nearest.readings) == 1 else None)
        return zones or self._zones_for_all, day

    def _own_zones(self, match: re.Match[str]) -> tuple[Zones, int]:
        """Those that are printed beside the time, and where its print ends."""
        return (offset_in(match), match.end()) if match["sign"] else zone_after(self._folded, match.end())

    @cached_property
    def _zones_for_all(self) -> Zones:
        """Nothing if the document names several. A zone beside one time says nothing of another."""
        found = set()
        for start, zones in zones_for_all(self._folded):
            before = list(_TIME.finditer(self._text, max(0, start - _SPAN_REACH), start))
            if not before or self._own_zones(before[-1])[1] <= start:
                found.add(zones)
        # `Europe/Berlin (UTC+1)` is one zone, whose name says more than today's offset.
        named = {zones for zones in found if isinstance(zones[0], ZoneInfo)} or found
        return named.pop() if len(named) == 1 else ()

    @cached_property
    def _starts_by_minute(self) -> dict[tuple[int, int], list[int]]:
        return {minute: list(prints) for minute, prints in self._by_minute.items()}

    @cached_property
    def _by_minute(self) -> dict[tuple[int, int], dict[int, re.Match[str]]]:
        prints: dict[tuple[int, int], dict[int, re.Match[str]]] = defaultdict(dict)
        for match in _TIME.finditer(self._text):
            prints[_hour(match), int(match["minute"] or 0)][match.start()] = match
        return prints

    @cached_property
    def _days(self) -> list[PrintedDate]:
        return [printed for printed in self._dates.printed if printed.has_day]

    def _with_date(self, extent: Extent, day: date) -> Extent | None:
        nearest = self._nearest_date(extent)
        if nearest is None or day not in nearest.readings:
            return None
        start, end = _gap(nearest, extent)
        if end - start > _SPAN_REACH:
            return extent
        return min(nearest.start, extent[0]), max(nearest.end, extent[1])

    def _nearest_date(self, extent: Extent) -> PrintedDate | None:
        """A time belongs to the nearest date, and to one on its own line before any other."""

        def distance(printed: PrintedDate) -> tuple[bool, int]:
            start, end = _gap(printed, extent)
            if self._text.find("\n", start, end) < 0:
                return False, end - start
            return True, printed.start  # Lines of times follow the date that heads them.

        index = bisect_left(self._days, extent[0], key=lambda printed: printed.start)
        return min(self._days[max(0, index - 1) : index + 1], key=distance, default=None)


def _gap(printed: PrintedDate, extent: Extent) -> Extent:
    return min(printed.end, extent[1]), max(printed.start, extent[0])


def _hour(match: re.Match[str]) -> int:
    hour, start = int(match["hour"]), match.start()
    before = _HALF_BEFORE.search(match.string, max(0, start - 8), start)
    if hour > 12:
        return hour
    if half := match["half"] or (before and before[1]):
        return hour % 12 + 12 * bool(_AFTERNOON.search(half))
    if end := _RANGE_END.match(match.string, match.end()):
        # `2:00-3:00 PM` starts after noon, and `11:00-1:00 PM` before it.
        changes_half = hour % 12 > int(end[1]) % 12
        return hour % 12 + 12 * (bool(_AFTERNOON.search(end[2])) != changes_half)
    return hour


def _has_the_seconds(match: re.Match[str], clock: time) -> bool:
    if int(match["second"] or 0) != clock.second:
        return False
    return not clock.microsecond or int((match["fraction"] or "").ljust(6, "0")[:6]) == clock.microsecond
