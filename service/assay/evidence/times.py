"""Times of day as people print them, and the date that each belongs to."""

import re
from bisect import bisect_left
from collections import defaultdict
from datetime import date, time, timedelta
from functools import cached_property

from assay.evidence.dates import Dates, PrintedDate
from assay.evidence.folding import fold
from assay.evidence.matches import Extent, Matches

# Minutes east of UTC. Some abbreviations name several zones.
_ZONES = {
    "z": (0,), "utc": (0,), "gmt": (0,), "bst": (60, 360), "cet": (60,), "cest": (120,), "eet": (120,),
    "eest": (180,), "msk": (180,), "ist": (330, 60, 120), "sgt": (480,), "hkt": (480,), "jst": (540,),
    "kst": (540,), "aest": (600,), "aedt": (660,), "est": (-300,), "edt": (-240,), "cst": (-360, 480),
    "cdt": (-300,), "mst": (-420,), "mdt": (-360,), "pst": (-480, 480), "pdt": (-420,),
}  # fmt: skip
_HALF = r" ?(?:[ap](?:\. ?)?m|[صم])\b"
_TIME = re.compile(
    r"(?P<hour>[0-9](?<![0-9].)(?:(?<![0-9][:.].)|(?<=/[0-9]{4}:.))[0-9]?)"
    rf"(?:(?:[:h時时]|\.(?=[0-9]{{2}}(?:{_HALF}| ?(?:uhr|hrs)\b)))(?P<minute>[0-9]{{2}})分?"
    r"(?:(?::|(?<=分))(?P<second>[0-9]{2})秒?(?:(?:\.|,(?=[0-9]{3}\s))(?P<fraction>[0-9]{1,9}))?)?(?!:?[0-9])"
    rf"|(?={_HALF}| uhr\b))(?P<half>{_HALF})?"
    rf"(?:\.? ?\(?(?P<zone>{'|'.join(_ZONES)})\b\)?)?"
    # Without seconds, a zone or ISO's T, `10:00-11:00` is a range.
    r"(?: ?(?P<sign>\+|-(?=[0-9]{4})|(?(second)|(?(zone)|(?<=t[0-9]{2}:[0-9]{2})))-)"
    r"(?P<hours>[01]?[0-9])(?::?(?P<minutes>[0-9]{2}))?(?![0-9]|[:.][0-9]))?"
)
_HALF_BEFORE = re.compile(fold(r"(午前|上午|凌晨|早上|오전|午後|下午|晚上|오후) ?$"))
_AFTERNOON = re.compile(fold("p|م|午後|下午|晚上|오후"))
_RANGE_END = re.compile(rf" *(?:-|to) *([0-9]{{1,2}})(?:[:.][0-9]{{2}})?({_HALF})")
# A date further from its time than this is left out of the span.
_SPAN_REACH = 40


class Times:
    """The times of day in a folded text."""

    def __init__(self, text: str, dates: Dates) -> None:
        self._text = text
        self._dates = dates

    def find(self, moment: time, day: date | None = None) -> Matches:
        """Prints of the time, with no other offset than its own, and on `day` if one is given."""
        prints = self._by_minute.get((moment.hour, moment.minute), {})

        def confirm(start: int) -> Extent | None:
            if not _agrees(prints[start], moment):
                return None
            return prints[start].span() if day is None else self._with_date(prints[start].span(), day)

        return Matches(list(prints), confirm)

    @cached_property
    def _by_minute(self) -> dict[tuple[int, int], dict[int, re.Match[str]]]:
        prints: dict[tuple[int, int], dict[int, re.Match[str]]] = defaultdict(dict)
        for match in _TIME.finditer(self._text):
            prints[_hour(match), int(match["minute"] or 0)][match.start()] = match
        return prints

    def _with_date(self, extent: Extent, day: date) -> Extent | None:
        """A time belongs to the nearest date, and to one on its own line before any other."""

        def gap(printed: PrintedDate) -> Extent:
            return min(printed.end, extent[1]), max(printed.start, extent[0])

        def distance(printed: PrintedDate) -> tuple[bool, int]:
            start, end = gap(printed)
            if self._text.find("\n", start, end) < 0:
                return False, end - start
            return True, printed.start  # Lines of times follow the date that heads them.

        index = bisect_left(self._dates.printed, extent[0], key=lambda printed: printed.start)
        nearest = min(self._dates.printed[max(0, index - 1) : index + 1], key=distance, default=None)
        if nearest is None or day not in nearest.readings:
            return None
        start, end = gap(nearest)
        if end - start > _SPAN_REACH:
            return extent
        return min(nearest.start, extent[0]), max(nearest.end, extent[1])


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


def _agrees(match: re.Match[str], moment: time) -> bool:
    if int(match["second"] or 0) != moment.second:
        return False
    if moment.microsecond and int((match["fraction"] or "").ljust(6, "0")[:6]) != moment.microsecond:
        return False
    offset, printed = moment.utcoffset(), _offsets(match)
    return offset is None or not printed or offset // timedelta(minutes=1) in printed


def _offsets(match: re.Match[str]) -> tuple[int, ...]:
    if not match["sign"]:
        return _ZONES.get(match["zone"], ())
    minutes = int(match["hours"]) * 60 + int(match["minutes"] or 0)
    return (-minutes if match["sign"] == "-" else minutes,)
