"""The numbers, dates and identifiers in a text that its writer was not given, in any spelling."""

import re
from collections.abc import Iterator
from decimal import Decimal

import regex

from assay.checks.inventions.given import NUMERAL, GivenText, without_accents
from assay.documents.document import Span
from assay.evidence.folding import UNSPACED, fold
from assay.evidence.printed import Printed

_PART = rf"[^\W{UNSPACED}]++"
_TOKEN = regex.compile(rf"{_PART}(?:(?:[/-]|(?<=\d)[.,:](?=\d)){_PART})*+")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.h]([0-9]{2}))?(?::[0-9]{2})? ?(?:([ap])\.?m\b)?")
_LETTERS_FIRST = re.compile(r"[a-z]{2,}")
_HAS_A_WORD = regex.compile(r"\p{L}{3}")
_GENERAL = re.compile(r"q[1-4]|h[12]|24/7|b2[bc]|2fa|[23]d")
# A writer counts for itself: "2 payments" for "charged twice", "five items" for a list. Digits that high,
# though, are more often a quantity that was miscopied.
_MOST_COUNTED_IN_DIGITS, _MOST_COUNTED_IN_WORDS = 3, 12
_A_COUNT = regex.compile(r"(?<![\p{Sc}#] ?)\d(?:x|st|nd|rd)?(?= \p{Ll}|[.,]?$|\. \p{L})")


def unknown_figures(text: str, given: GivenText) -> Iterator[str]:
    said = given.task.index.of_text(text)
    known, unknown = _dates_and_numbers(said, given)
    is_settled = bytearray(len(text))
    for span in known:
        is_settled[span.start : span.end] = b"\1" * len(span.text)
    for span in unknown:
        if not all(is_settled[span.start : span.end]):  # Otherwise its other reading is known.
            is_settled[span.start : span.end] = b"\1" * len(span.text)
            yield span.text
    for token in _TOKEN.finditer(text):
        digits = [at for at in range(*token.span()) if text[at].isdecimal()]
        if not all(is_settled[at] for at in digits) and not _is_known(token, given):
            yield token[0]


def _dates_and_numbers(said: Printed, given: GivenText) -> tuple[list[Span], list[Span]]:
    """Those that were given in some notation, and those that surely were not. The rest are in neither."""
    known: list[Span] = []
    unknown: list[Span] = []
    for day in said.dates():
        (known if given.prints(day.isoformat()) else unknown).extend(said.find(day.isoformat()))
    for number in said.numbers():
        for span in said.find(number):
            is_a_count = abs(number) <= _MOST_COUNTED_IN_WORDS and not any(map(str.isdecimal, span.text))
            # The first two are cheap, and spare most summaries an index of the document's numbers.
            if is_a_count or given.has_numeral(span.text) or given.prints(number) or given.prints(-number):
                known.append(span)
            elif _HAS_A_WORD.search(span.text) and not given.has_numeral(str(number)):
                unknown.append(span)  # As "forty" or "2.5 billion", which its digits alone don't tell.
    return known, unknown


def _is_known(token: regex.Match[str], given: GivenText) -> bool:
    folded = fold(token[0])
    if _A_COUNT.match(token.string, token.start()) and Decimal(folded[0]) <= _MOST_COUNTED_IN_DIGITS:
        return True
    # "Order 88213" may be taken from ORD-88213, but INV-88213 may not.
    prefix = _LETTERS_FIRST.match(without_accents(folded))
    has_its_letters = prefix is None or prefix[0] in given.words
    if has_its_letters and all(map(given.has_numeral, NUMERAL.findall(folded))):
        return True
    return bool(_GENERAL.fullmatch(folded)) or given.prints(folded) or _is_a_known_time(token, given)


def _is_a_known_time(token: regex.Match[str], given: GivenText) -> bool:
    """Whether it is `2:30 pm` for a printed 14:30, or the other way round."""
    clock = _CLOCK.match(fold(token.string[token.start() : token.end() + len(" p.m.")]))
    if not clock or not (clock[2] or clock[3]):
        return False
    hour = int(clock[1]) % 12 + (12 if clock[3] == "p" else 0) if clock[3] else int(clock[1])
    return given.prints(f"{hour:02}:{clock[2] or '00'}", "time")
