"""An identifier whose digits are grouped otherwise, or not at all: `204577` for `20-45-77`."""

import re
from collections.abc import Iterator

from assay.evidence.folding import fold
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.digit_runs import FEWEST_DIGITS, DigitRuns, digits_of, stands_alone
from assay.evidence.rewritten.source import SourceText, Spans, Topic, topics_of

_SEPARATORS = " -./()"
_IDENTIFIER = re.compile(r"\(?[a-z0-9][a-z0-9 ./()-]{4,50}")
_GROUP = re.compile("[a-z0-9]+")
_LAST_RUN = re.compile(rf"[0-9](?:[ ./()-]*[0-9]){{{FEWEST_DIGITS - 1},}}")
# In these the marks have a meaning: amounts, dates and network addresses.
_NO_IDENTIFIER = re.compile(
    r"\(?[0-9 ]+\.[0-9]{1,3}\)?|[0-9]{1,3}(?:\.[0-9]{3})+\.[0-9]{2}|[0-9]{1,3}(?:\.[0-9]{1,3}){3}"
    r"|[0-9]{4}([-./])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-./])[0-9]{1,2}\2[0-9]{4}"
)
# From this many digits on, nobody means anything by the groups: it is an account, card or phone number.
_LONG = 9


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    wanted = fold(value)
    if not _IDENTIFIER.fullmatch(wanted) or _NO_IDENTIFIER.fullmatch(wanted):
        return
    if not (runs := list(_LAST_RUN.finditer(wanted))):
        return
    # The value's last run of digits is looked up, and the rest of it is read outwards from there.
    head, tail = _joined(wanted[: runs[-1].end()]), _joined(wanted[runs[-1].end() :])
    text, is_postcode = source.printed.folded.text, Topic.POSTCODE in topics_of(quote)
    for run_start, run_end in source.part(DigitRuns).with_digits(digits_of(runs[-1][0])):
        first, last = _spelt(text, run_end - 1, head[::-1], -1), _spelt(text, run_end, tail, 1)
        if first is None or last is None:
            continue
        start, end = min(first + 1, run_start), last
        printed = text[start:end]
        is_regrouped = is_postcode or _may_be_regrouped(wanted, printed)
        if is_regrouped and stands_alone(text, start, end) and not _NO_IDENTIFIER.fullmatch(printed):
            yield (source.printed.folded.span((start, end)),)


def _joined(text: str) -> str:
    return "".join(_GROUP.findall(text))


def _spelt(text: str, at: int, characters: str, step: int) -> int | None:
    """The offset after these characters, read from `at` by `step` with a few separators between them."""
    for character in characters:
        for _ in range(3):
            if 0 <= at < len(text) and text[at] in _SEPARATORS:
                at += step
        if not (0 <= at < len(text) and text[at] == character):
            return None
        at += step
    return at


def _may_be_regrouped(wanted: str, printed: str) -> bool:
    """`12 3456` may be two numbers and `100-200` a range, so a short one needs more to go by."""
    digits = len(digits_of(wanted))
    if digits >= _LONG:
        return True
    ours, theirs = _GROUP.findall(wanted), _GROUP.findall(printed)
    if ours != theirs and min(len(ours), len(theirs)) > 1:
        return False
    if " " in printed.replace(" - ", "-"):
        return len(theirs) >= 3 and len(set(map(len, theirs))) == 1  # As in `20 45 77`.
    return digits >= (6 if max(len(ours), len(theirs)) >= 3 else 7)
