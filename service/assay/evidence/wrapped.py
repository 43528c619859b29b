"""Values that wrap in their cell, so that the text has other cells between their lines."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, repeat

from assay.documents.document import Document, Span
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote

_COLUMN_END = "\n\0\n"  # No value runs on over it.


def cite_wrapped(quotes: list[Quote], document: Document, locale: str | None) -> dict[str, tuple[Span, ...]]:
    """A span for each line of each value, by path. Equal values in one field take their prints in turn."""
    texts = [quote for quote in quotes if isinstance(quote.value, str)]
    if not texts or not (columns := list(document.columns())):
        return {}
    downwards = Downwards(columns, locale)
    prints: dict[tuple[str, object], Iterator[tuple[Span, ...]]] = {}
    cited = {}
    for quote in texts:
        if (key := (quote.field, quote.value)) not in prints:
            found = downwards.find(quote)
            prints[key] = chain(found, repeat(found[-1] if found else ()))
        if spans := next(prints[key]):
            cited[quote.path] = spans
    return cited


class Downwards:
    """The cells of a document, column by column."""

    def __init__(self, columns: list[list[Span]], locale: str | None) -> None:
        self._cells = list(chain.from_iterable(columns))
        lines = [
            cell.text + (_COLUMN_END if cell is column[-1] else "\n") for column in columns for cell in column
        ]
        self._starts = list(accumulate(map(len, lines), initial=0))
        self._printed = Printed("".join(lines), locale)

    def find(self, quote: Quote) -> list[tuple[Span, ...]]:
        found = (tuple(self._in_document(span)) for span in self._printed.find(quote.value, quote.format))
        # On one line, it has been looked for already, and among its neighbours.
        return sorted(spans for spans in found if len(spans) > 1)

    def _in_document(self, span: Span) -> Iterator[Span]:
        for index in range(bisect_right(self._starts, span.start) - 1, bisect_left(self._starts, span.end)):
            cell, offset = self._cells[index], self._starts[index]
            start, end = max(span.start - offset, 0), min(span.end - offset, len(cell.text))
            yield Span(cell.start + start, cell.start + end, cell.text[start:end])
