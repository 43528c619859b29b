"""A document, indexed once for all the readers and checks that ask about it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from assay.documents.document import Document, Span
from assay.documents.lines import TextLine, lines_of
from assay.documents.table_search import tables_of
from assay.documents.tables import Table
from assay.documents.tokens import estimate_tokens
from assay.evidence.citing import cite
from assay.evidence.places import Place, RowFinder, TableRow
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote
from assay.evidence.rewritten import (
    SourceText,
    cite_rewritten,
    is_a_half,
    is_stray,
    jumps_columns,
    shows_place,
)
from assay.evidence.wrapped import cite_wrapped


class Index:
    """Each part is built when it is first asked for."""

    def __init__(self, document: Document, locale: str | None, heading_words: frozenset[str]) -> None:
        """`heading_words` are words that a table's heading is likely to hold."""
        self._document = document
        self._locale = locale
        self._heading_words = heading_words

    @cached_property
    def printed(self) -> Printed:
        return Printed(self._document.text, self._locale)

    def of_text(self, text: str) -> Printed:
        """What another text prints, such as a single value, read by the same locale and calendar."""
        return Printed(text, self._locale, in_thai=self.printed.in_thai)

    def cite(self, quotes: Sequence[Quote]) -> dict[str, tuple[Span, ...]]:
        """The evidence for each quote that has any, by path. A value that wraps has a span for each line."""
        cited: dict[str, tuple[Span, ...]] = {}
        spans_by_path = cite(quotes, self.printed)
        for quote in quotes:
            span = spans_by_path.get(quote.path)
            if span and not self._only_looks_like(quote, span):
                cited[quote.path] = (span,)
        missing = [quote for quote in quotes if quote.path not in cited]
        wrapped = cite_wrapped(missing, self._document, self._locale)
        for quote in missing:
            if quote.path in wrapped and not is_a_half(quote, wrapped[quote.path][-1], self._source):
                cited[quote.path] = wrapped[quote.path]
        missing = [quote for quote in missing if quote.path not in cited]
        cited |= cite_rewritten(missing, self._source, cited)
        return {path: tuple(map(self._document.locate, spans)) for path, spans in cited.items()}

    def _only_looks_like(self, quote: Quote, span: Span) -> bool:
        source = self._source
        return is_stray(quote, span, source) or jumps_columns(span, source) or is_a_half(quote, span, source)

    def shows_place(self, name: str) -> bool:
        """Whether this names a country or a region that the document has, in any language or by its code."""
        return shows_place(name, self._source)

    @cached_property
    def _source(self) -> SourceText:
        return SourceText(self._document, self.printed, self._locale)

    @cached_property
    def tokens(self) -> int:
        """About how many the document takes."""
        return estimate_tokens(self._document.text)

    @cached_property
    def lines(self) -> list[TextLine]:
        return lines_of(self._document.text)

    def line_at(self, offset: int) -> int:
        """The position in `lines` of the one that holds this character."""
        return bisect_right(self.lines, offset, key=lambda line: line.start) - 1

    @cached_property
    def tables(self) -> list[Table]:
        """Those that the file's format recorded, and those that the other lines make."""
        return tables_of(self._document, self.lines, self._heading_words)

    def rows_touching(self, start: int, end: int) -> Iterator[TableRow]:
        """The rows of `tables` that overlap these offsets, in order."""
        return self._rows.touching(start, end)

    def place_of(self, span: Span) -> Place:
        return Place(span, self._document.text)

    @cached_property
    def _rows(self) -> RowFinder:
        return RowFinder(self.tables)
