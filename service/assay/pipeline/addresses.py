"""Where a postal address starts and ends, when it is set as a block of short lines."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from assay.documents.document import Span

_LONGEST_LINE = 80
_MOST_LINES = 5
# A label, an email address, a phone or registration number, a price, a date, or a heading.
_SOMETHING_ELSE = re.compile(r"[:@]|\d{7}|\d-\d{4}|\d\.\d\d\b|\d[/.-]\d\d?[/.-]\d|^[^\w#]")


class Lines:
    def __init__(self, text: str, *, taken: list[Span]) -> None:
        """`taken` is where the record's other values are printed."""
        self._text = text
        self._taken = taken

    def cuts_address(self, span: Span) -> bool:
        """Whether a comma joins the span to a line, or to more of its own lines, that it leaves out."""
        block = self._lines_of(span)
        if not self._is_short(block):
            return False
        before, after = self._text[block.start : span.start].strip(), self._text[span.end : block.end].strip()
        above, below = next(self._above(block), None), next(self._below(block), None)
        return bool(
            (before.endswith(",") and self._is_free(self._span(block.start, span.start)))
            or (
                re.match(r",? ?\w", after)
                and "," in f"{after[0]}{span.text[-1]}"
                and self._is_free(self._span(span.end + 1, block.end))
            )
            or (above and not before and _ends_in_comma(above) and self._is_free(above))
            or (below and after in ("", ",") and _ends_in_comma(block) and self._is_free(below))
        )

    def whole_address(self, span: Span) -> str | None:
        """The span's lines with the address lines around them, on one line. None if it stands in prose."""
        block = self._lines_of(span)
        if not self._is_short(block) or not all(map(self._is_free, self._each_line(block))):
            return None
        for line in takewhile(self._is_address, islice(self._above(block), _MOST_LINES)):
            block = self._span(line.start, block.end)
        for line in islice(self._below(block), _MOST_LINES):
            continues = _ends_in_comma(block) and self._is_free(line)
            if not continues and (block.text.rstrip().endswith(".") or not self._is_address(line)):
                break
            block = self._span(block.start, line.end)
        return " ".join(block.text.split())

    def _is_address(self, line: Span) -> bool:
        return self._is_free(line) and bool(re.search(r"[,\d]", line.text))

    def _is_free(self, line: Span) -> bool:
        """Whether nothing marks the line as something other than an address."""
        is_taken = any(other.start < line.end and line.start < other.end for other in self._taken)
        text = line.text.strip()
        return bool(text) and self._is_short(line) and not is_taken and not _SOMETHING_ELSE.search(text)

    def _is_short(self, block: Span) -> bool:
        return all(len(line.strip()) <= _LONGEST_LINE for line in block.text.split("\n"))

    def _each_line(self, block: Span) -> Iterator[Span]:
        return (
            self._span(*line.span()) for line in re.compile(".+").finditer(self._text, block.start, block.end)
        )

    def _above(self, block: Span) -> Iterator[Span]:
        while block.start > 0:
            block = self._span(self._text.rfind("\n", 0, block.start - 1) + 1, block.start - 1)
            yield block

    def _below(self, block: Span) -> Iterator[Span]:
        while block.end < len(self._text):
            block = self._span(block.end + 1, self._line_end(block.end + 1))
            yield block

    def _lines_of(self, span: Span) -> Span:
        start = span.start + len(span.text) - len(span.text.lstrip())
        end = span.start + len(span.text.rstrip())
        return self._span(self._text.rfind("\n", 0, start) + 1, self._line_end(end))

    def _line_end(self, offset: int) -> int:
        return end if (end := self._text.find("\n", offset)) >= 0 else len(self._text)

    def _span(self, start: int, end: int) -> Span:
        return Span(start, end, self._text[start:end])


def _ends_in_comma(line: Span) -> bool:
    return line.text.rstrip().endswith(",")
