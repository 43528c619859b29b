"""The last digits of a masked card or account number: `1234` for `XXXXXXXXXXXX1234`."""

import re
from collections.abc import Iterator

from assay.evidence.folding import fold
from assay.evidence.matches import Extent
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans, Topic, topics_of

_MASK = "[x*•●∙·#]"
_VALUE = re.compile(rf"(?:(?:{_MASK}|\.)+[ -]?)*+([0-9]{{3,6}})")
# The digits are the last, so neither more of the mask nor an amount's decimals follow them.
_LAST = rf"(?![0-9a-z*•●]|[.,][0-9]|[ -]{_MASK}{{2}}|-[0-9])"
_MASKED = re.compile(rf"(?<![a-z*•●∙·#]){_MASK}{{2,}}+(?:[ -]{_MASK}++){{0,8}}[ -]?([0-9]{{3,6}}){_LAST}")
_WHOLE_CARD = re.compile(rf"(?<![0-9])(?:[0-9]{{4}}[ -]?){{3}}([0-9]{{4}}){_LAST}")


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    if not (wanted := _VALUE.fullmatch(fold(value))):
        return
    extents = source.part(_masked_numbers).get(wanted[1], [])
    if not extents and Topic.LAST_DIGITS in topics_of(quote):
        extents = source.part(_whole_cards).get(wanted[1], [])
    for extent in extents:
        yield (source.printed.folded.span(extent),)


def _masked_numbers(source: SourceText) -> dict[str, list[Extent]]:
    return _by_last_digits(_MASKED, source)


def _whole_cards(source: SourceText) -> dict[str, list[Extent]]:
    return _by_last_digits(_WHOLE_CARD, source)


def _by_last_digits(pattern: re.Pattern[str], source: SourceText) -> dict[str, list[Extent]]:
    """Each extent is that of the whole number, so that what stands before it is its label."""
    found: dict[str, list[Extent]] = {}
    for match in pattern.finditer(source.printed.folded.text):
        found.setdefault(match[1], []).append(match.span())
    return found
