"""A date and time with no offset, in a field with no `format`: `2026-03-05T14:24` for `5 Mar 2026 14:24`.

Such a value claims no zone, so it needs none. One with an offset needs `format: date-time`, which checks it.
"""

from collections.abc import Iterator

from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans
from assay.evidence.times import moment_of


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    moment = None if quote.format else moment_of(value, "date-time")
    if moment and moment.clock.tzinfo is None:
        for span in source.printed.find(value, "date-time"):
            yield (span,)
