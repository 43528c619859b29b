"""A value that runs down one column of plain text, such as an address beside another.

A PDF's columns are known from its pages. Those of a text are found here, by its tabs or its runs of spaces.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from assay.documents.document import Span
from assay.evidence.folding import UNSPACED
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans
from assay.evidence.wrapped import Downwards

_LINE = re.compile(r"[^\n\f]*\n?|\f")
_ALIGNED_CELL = re.compile(r"\S++(?: \S++)*+")
_NUMBER_CELL = re.compile(r"(?:^|\t|\| *| {2})[-(]?[^\w\s]?[0-9][0-9.,]*\)? *(?=$|[\t|]| {2})")
_ENDS_A_CELL, _STARTS_A_CELL = re.compile(r"[^\s:](?:\t| {3})\s*$"), re.compile(r"(?:\t| {3})\s*\S")
_MAY_END_MID_WORD = re.compile(f"[-‐/\xad{UNSPACED}]")
_LINE_REACH = 500


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    is_one_word = " " not in value and "\n" not in value
    if downwards := source.part(_read_downwards):
        is_an_address = "," in value or "\n" in value or "address" in quote.field.lower()
        for spans in downwards.find(quote):
            if is_one_word and not _MAY_END_MID_WORD.search(source.text[spans[0].end - 1 : spans[0].end + 1]):
                continue
            if is_an_address or not _joins_rows(spans, source):
                yield spans


def jumps_columns(span: Span, source: SourceText) -> bool:
    """Whether it runs from one line's right column into the next line's left, as only the text's order does.

    Those are halves of two addresses. After a label, though, a value may go on at the start of the next line.
    """
    if span.text.count("\n") != 1 or not _ENDS_A_CELL.search(source.before(span)):
        return False
    second_line = span.text.partition("\n")[2]
    if second_line[:1].isspace() or not _STARTS_A_CELL.match(source.after(span)):
        return False
    # In a PDF's text a line may lack its empty cells, so its words' positions have the last say.
    boxes = source.document.locate(span).boxes
    return not boxes or boxes[-1].right < boxes[0].left


def _read_downwards(source: SourceText) -> Downwards | None:
    columns = [] if source.document.pages else list(columns_of(source))
    return Downwards(columns, source.locale) if columns else None


def columns_of(source: SourceText) -> Iterator[list[Span]]:
    """Cells that stand directly under one another, where other cells come between some of them."""
    growing: dict[int, list[Span]] = {}
    for line in _LINE.finditer(source.text):  # The last is empty, and so ends every column.
        cells = dict(_cells_of(line, source))
        for place in [place for place in growing if place not in cells]:
            column = growing.pop(place)
            between = (source.text[one.end : other.start] for one, other in pairwise(column))
            if any(not gap.isspace() for gap in between):
                yield column
        for place, cell in cells.items():
            growing.setdefault(place, []).append(cell)


def _cells_of(line: re.Match[str], source: SourceText) -> Iterator[tuple[int, Span]]:
    """Each with its place: its number among tabs or bars, or else the character at which it starts."""
    is_delimited = "\t" in line[0] or "|" in line[0]
    if not is_delimited:
        for cell in _ALIGNED_CELL.finditer(line[0]):
            yield cell.start(), source.span(line.start() + cell.start(), line.start() + cell.end())
        return
    start = line.start()
    for number, cell_text in enumerate(re.split(r"[\t|]", line[0])):
        if content := cell_text.strip():
            at = start + cell_text.index(content)
            yield number, source.span(at, at + len(content))
        start += len(cell_text) + 1


def _joins_rows(spans: Spans, source: SourceText) -> bool:
    """Lines that each have a number for a cell are a table's rows, and Tea above Coffee is two items."""
    rows = 0
    for span in spans:
        before = source.text[max(0, span.start - _LINE_REACH) : span.start].rpartition("\n")[2]
        after = source.text[span.end : span.end + _LINE_REACH].partition("\n")[0]
        rows += bool(_NUMBER_CELL.search(f"{before}x{after}"))
    return rows > 1
