"""Values that wrap in their cell, so that the text has other cells between their lines."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, islice, repeat

import regex

from assay.documents.document import Document, Span
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote

_COLUMN_END = "\n\0\n"  # No value runs on over it.
# A hyphen at a line's end may be the word's own, or only mark where the word was broken.
_IN_A_BROKEN_WORD = regex.compile(r"(?<=\p{L}{2})[-‐](?=\n\p{Ll})|(?<=\p{Lu}{2})[-‐](?=\n\p{Lu}{2})")
_IN_A_COMPOUND = regex.compile(r"(?<=\p{L}{2})[-‐](?=\p{L})")
_MOST_HYPHENS = 8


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
        text = "".join(lines)
        readings = dict.fromkeys([text, _IN_A_BROKEN_WORD.sub(" ", text)])
        self._readings = [Printed(each, locale) for each in readings]

    def find(self, quote: Quote) -> list[tuple[Span, ...]]:
        prints = (span for printed in self._readings for span in printed.find(quote.value, quote.format))
        found = {tuple(self._in_document(span)) for span in chain(prints, self._broken_twice(quote))}
        # On one line, it has been looked for already, and among its neighbours.
        return sorted(spans for spans in found if len(spans) > 1)

    def _broken_twice(self, quote: Quote) -> Iterator[Span]:
        """Once at a hyphen of the value's own, and once in a word: `hand-`, `operated stain-`, `less`."""
        value = str(quote.value)
        for without_hyphens in self._readings[1:]:
            for hyphen in islice(_IN_A_COMPOUND.finditer(value), _MOST_HYPHENS):
                before, after = value[: hyphen.start()], value[hyphen.end() :]
                last_word = before.split()[-1].casefold()
                for span in without_hyphens.find(f"{before} {after}", quote.format):
                    if f"{last_word} \n" in span.text.casefold():
                        yield span

    def _in_document(self, span: Span) -> Iterator[Span]:
        for index in range(bisect_right(self._starts, span.start) - 1, bisect_left(self._starts, span.end)):
            cell, offset = self._cells[index], self._starts[index]
            start, end = max(span.start - offset, 0), min(span.end - offset, len(cell.text))
            yield Span(cell.start + start, cell.start + end, cell.text[start:end])
