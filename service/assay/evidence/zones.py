"""Time zones as documents print them, beside a time or once for all."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from typing import TypeAlias
from zoneinfo import ZoneInfo, available_timezones

from assay.evidence.folding import Folded, fold

Zones: TypeAlias = tuple[tzinfo, ...]
"""Those that a print may mean: `IST` is India's, Ireland's and Israel's."""

# Minutes east of UTC.
_OFFSETS = {
    "z": (0,), "utc": (0,), "gmt": (0,), "bst": (60, 360), "cet": (60,), "cest": (120,), "eet": (120,),
    "eest": (180,), "msk": (180,), "ist": (330, 60, 120), "sgt": (480,), "hkt": (480,), "jst": (540,),
    "kst": (540,), "aest": (600,), "aedt": (660,), "est": (-300,), "edt": (-240,), "cst": (-360, 480),
    "cdt": (-300,), "mst": (-420,), "mdt": (-360,), "pst": (-480, 480), "pdt": (-420,), "mez": (60,),
    "mesz": (120,), "wib": (420,), "wita": (480,), "myt": (480,), "pkt": (300,), "sast": (120,),
    "brt": (-180,), "awst": (480,), "nzst": (720,), "nzdt": (780,), "hst": (-600,), "мск": (180,),
}  # fmt: skip
# These don't say whether it is summer time, so the date does.
_REGIONS = {
    "America/New_York": ("et", "eastern time"),
    "America/Chicago": ("ct", "central time"),
    "America/Denver": ("mt", "mountain time"),
    "America/Los_Angeles": ("pt", "pacific time"),
    "Europe/Paris": ("central european time",),
    "Europe/London": ("uk time",),
    "Asia/Shanghai": ("北京时间",),
    "Asia/Tokyo": ("日本時間",),
}
_NAMED = {name: region for region, names in _REGIONS.items() for name in names}
_CONTINENTS = ("africa/", "america/", "asia/", "atlantic/", "australia/", "europe/", "indian/", "pacific/")
_ALSO_WORDS = ("ist", "est", "cet", "et", "ct", "mt", "pt", "pkt", "hst", "z")  # Zones only in capitals.

_NAMES = "|".join(sorted([*_OFFSETS, *_NAMED], key=len, reverse=True))
_ZONE = (
    rf"(?P<zone>{_NAMES}|[a-z]{{4,10}}/[a-z_]{{3,20}}(?:/[a-z_]{{3,20}})?)(?![a-z])"
    r"(?:(?<=utc|gmt) ?(?P<sign>[-+])(?P<hours>[01]?[0-9])(?::?(?P<minutes>[0-9]{2}))?(?![0-9]))?"
)
_MENTION = re.compile(rf"(?<![a-z/]){_ZONE}")
_AFTER_A_TIME = re.compile(rf"(?: ?(?:uhr|hrs|h)\b)?\.? ?(?P<bracket>\()?{_ZONE}(?(bracket)\)?)")
_SPEAKS_OF_TIMES = re.compile(
    fold(
        r"\btimes?\b|time ?zone|\btz\b|zeit|heure|horai?r|\bhoras?\b|fuseau|\borari|tijd"
        r"|время|时|時間|시간|waktu"
    )
)
_REACH = 40
_A_YEAR = 2025  # Any will do, to see which offsets a zone has.


def zone_after(folded: Folded, offset: int) -> tuple[Zones, int]:
    """What is printed just after a time, and where that ends."""
    match = _AFTER_A_TIME.match(folded.text, offset)
    zones = _zones_in(match, folded) if match else ()
    return zones, match.end() if match and zones else offset


def offset_in(match: re.Match[str]) -> Zones:
    """From the groups `sign`, `hours` and `minutes`."""
    minutes = int(match["hours"]) * 60 + int(match["minutes"] or 0)
    return (_fixed(-minutes if match["sign"] == "-" else minutes),)


def _zones_in(match: re.Match[str], folded: Folded) -> Zones:
    if match["sign"]:
        return offset_in(match)
    name = match["zone"]
    touches_digits = match.string[match.start("zone") - 1].isdigit()
    if name in _ALSO_WORDS and not touches_digits and not folded.span(match.span("zone")).text.isupper():
        return ()
    if name in _OFFSETS:
        return tuple(map(_fixed, _OFFSETS[name]))
    region = _NAMED.get(name) or (name.startswith(_CONTINENTS) and _iana_names().get(name))
    return (ZoneInfo(region),) if region else ()


def zones_for_all(folded: Folded) -> Iterator[tuple[int, Zones]]:
    """Each mention that speaks of a document's times, such as `All times are UTC`, and where it starts."""
    text = folded.text
    for mention in _MENTION.finditer(text):
        start, end = mention.span()
        before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
        after = text[end : end + _REACH].partition("\n")[0]
        is_plainly_one = "/" in mention["zone"] or mention["zone"] in ("utc", "gmt")
        is_meant = is_plainly_one or _SPEAKS_OF_TIMES.search(f"{before} {mention[0]} {after}")
        if is_meant and mention["zone"] != "z" and (zones := _zones_in(mention, folded)):
            yield start, zones


def offsets_of(zones: Zones, clock: time, day: date | None) -> tuple[timedelta, ...]:
    """The offsets that these zones may have when their clocks show that time.

    The hour that is repeated when summer time ends has two. So has a zone with summer time if the day is
    unknown, and then its standard one comes first.
    """
    offsets: dict[timedelta, None] = {}
    for zone in zones:
        if day:
            moments = [datetime.combine(day, clock.replace(fold=each), zone) for each in (0, 1)]
        else:
            moments = [datetime(_A_YEAR, month, 1, tzinfo=zone) for month in (1, 7)]
            moments.sort(key=lambda moment: moment.utcoffset() or timedelta())
        offsets |= dict.fromkeys(moment.utcoffset() or timedelta() for moment in moments)
    return tuple(offsets)


def _fixed(minutes: int) -> tzinfo:
    return timezone(timedelta(minutes=minutes))


@cache
def _iana_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
