"""What a `format` means beside a `pattern` that contradicts it.

JSON Schema's `time` needs seconds and an offset, as in `14:30:00Z`. Zod writes `format: time` beside a
pattern for `14:30`, and people write `format: date` beside one for `31/12/2026`. No value meets both, and the
pattern is what the author checked, so the format gives way: to a local time where the pattern spells one, and
otherwise altogether.
"""

from collections.abc import Callable
from datetime import datetime, time
from functools import lru_cache
from itertools import product

import jsonschema_rs

from assay.contracts import regexes

LOCAL_FORMATS = {"local time": "time", "local date-time": "date-time"}
"""Each is the standard format that it maps to, with the seconds and the offset optional."""
MOST_PATTERNS = 200
"""How many of a schema's patterns are looked into. Each takes milliseconds, and a real schema has a few."""

_CLOCKS = ("hh:mm", "hh:mm:ss", "hh:mm:ss.sss", "hh:mm:ss.ssssss")
_ZONES = ("", "Z", "+hh:mm", "+hhmm")
_DAYS = {"time": ("",), "date-time": ("YYYY-MM-DDT", "YYYY-MM-DD ")}
# A pattern may allow only office hours or recent years, so a spelling is tried at several moments.
_TRIAL_YEARS = (1999, 2000, 2020, 2025, 2026, 2030)
_TRIAL_HOURS = (0, 6, 9, 12, 15, 18, 22)
# No pattern for a date or an identifier comes near these, and a larger one is left as it is.
_LONGEST_PATTERN = 1_000
_SMALL = jsonschema_rs.FancyRegexOptions(backtrack_limit=1_000, size_limit=100_000)


@lru_cache(maxsize=1024)
def format_beside(pattern: str, written: str) -> str | None:
    """The format to hold values to, where the author wrote this one. None leaves them to the pattern."""
    if local_spellings(pattern, written):
        return next(local for local, standard in LOCAL_FORMATS.items() if standard == written)
    return None if are_disjoint(pattern, written) else written


@lru_cache(maxsize=1024)
def local_spellings(pattern: str, standard: str) -> tuple[str, ...]:
    """The ways that the pattern spells a time, such as `hh:mm`. Empty if the standard format has them all."""
    if standard not in _DAYS or (matches := _matcher(pattern)) is None:
        return ()
    is_standard = jsonschema_rs.validator_for({"format": standard}, validate_formats=True).is_valid
    spellings, are_standard, is_open_ended = [], [], False
    for day, zone, clock in product(_DAYS[standard], _ZONES, _CLOCKS):
        if example := next(filter(matches, _examples(day, clock, zone)), None):
            spellings.append(day + clock + zone)
            are_standard.append(is_standard(example))
            is_open_ended = is_open_ended or matches(f"{example}?") or matches(f"?{example}")
    # `^2026-` matches a local time too, but it only narrows the format, and spells nothing.
    if all(are_standard) or (is_open_ended and any(are_standard)):
        return ()
    return tuple(spellings)


@lru_cache(maxsize=1024)
def are_disjoint(pattern: str, written: str) -> bool:
    """Whether it can be shown that no string has both the pattern and the format."""
    if _matcher(pattern) is None:
        return False
    # llguidance has a regex for each common format, and intersects it with the pattern.
    from llguidance import LLMatcher

    both = {"type": "string", "pattern": pattern, "format": written}
    return LLMatcher.validate_grammar(LLMatcher.grammar_from_json_schema(both)).startswith("Unsatisfiable")


def has_local_format(local: str, text: str) -> bool:
    """Whether the clock and the calendar have this moment. Its spelling is for the pattern to judge."""
    kind = time if LOCAL_FORMATS[local] == "time" else datetime
    try:
        kind.fromisoformat(text.upper())
    except ValueError:
        return False
    return True


def _matcher(pattern: str) -> Callable[[str], bool] | None:
    """None for a pattern that is invalid, or too costly to try."""
    if max(len(pattern), regexes.written_out(pattern)) > _LONGEST_PATTERN:
        return None
    try:
        return jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=_SMALL).is_valid
    except jsonschema_rs.ValidationError:
        return None


@lru_cache(maxsize=64)
def _examples(day: str, clock: str, zone: str) -> tuple[str, ...]:
    offset = zone.replace("hh", "01").replace("mm", "00")
    examples = []
    for year, hour in product(_TRIAL_YEARS, _TRIAL_HOURS):
        on_the_hour = clock.replace("hh", f"{hour:02}").replace("m", "0").replace("s", "0")
        examples.append(day.replace("YYYY-MM-DD", f"{year}-01-01") + on_the_hour + offset)
    return tuple(dict.fromkeys(examples))
