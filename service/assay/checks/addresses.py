"""Where a postal address starts and ends, when it is set as a block of short lines."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, takewhile

from assay.documents.document import Span
from assay.evidence.naming import terms_of
from assay.evidence.naming.terms import KNOWN

_LONGEST_LINE = 80
_MOST_LINES = 5
# Five or six digits in most countries; letters and digits in Britain and Canada.
_POSTCODE = re.compile(r"(?<![\w/-])(\d{5,6}|[A-Z]\w{1,3} \d[A-Z]\w)(?![\w/])")
_REGION = re.compile(r" *[^\W\d]+(?:[ .][^\W\d]+){0,2}\.? *")
# A label, an email address, a phone or registration number, a price, a date, a heading, or prose.
_SOMETHING_ELSE = re.compile(
    r"[:@]|\d{7}|\d{5}-[A-Z]\b|\d-\d{4}|\d\.\d\d\b|\d[/.-]\d\d?[/.-]\d|^[^\w#]|\b[a-z]+ [a-z]+ [a-z]+\b"
)


def lines_around(text: str, spans: Mapping[str, Span], path: str) -> "AddressLines":
    """For the address at `path`. `spans` is where each of the record's values is printed."""
    return AddressLines(text, taken=[span for at, span in spans.items() if at != path])


class AddressLines:
    def __init__(self, text: str, *, taken: list[Span]) -> None:
        """`taken` is where the record's other values are printed."""
        self._text = text
        self._taken = taken

    def cuts_address(self, span: Span) -> bool:
        """Whether the span leaves out its block's postcode or house number, or what a comma joins to it."""
        whole = self.block_around(span)
        if whole is None:
            return False
        before, after = self._text[whole.start : span.start], self._text[span.end : whole.end]
        lacks_postcode = not _POSTCODE.search(span.text) and _POSTCODE.search(after)
        lacks_number = not re.search(r"\d", _POSTCODE.sub("", span.text)) and re.search(r"\d", before)
        is_joined = before.rstrip().endswith(",") or re.match(r",\s*\w", "," * _ends_in_comma(span) + after)
        return bool(lacks_postcode or lacks_number or is_joined)

    def whole_address(self, span: Span) -> str | None:
        """The span's block on one line. None if it doesn't stand in one."""
        whole = self.block_around(span)
        return " ".join(whole.text.split()) if whole else None

    def block_around(self, span: Span) -> Span | None:
        """The span's lines, with the address lines above and below them."""
        block = self._lines_of(span)
        if not all(map(self._is_free, self._each_line(block))):
            return None
        for line in takewhile(self._is_address, islice(self._above(block), _MOST_LINES)):
            block = self._span(line.start, block.end)
        for line in takewhile(self._is_free, islice(self._below(block), _MOST_LINES)):
            # A district or a town has no comma or digit. It belongs if the postcode comes after it.
            brings_postcode = _POSTCODE.search(line.text) and not _POSTCODE.search(block.text)
            goes_on = (
                line.start == block.end + 1 and "," in line.text and not block.text.rstrip().endswith(".")
            )
            if _ends_in_comma(block) or brings_postcode or goes_on or self._is_region(line, block):
                block = self._span(block.start, line.end)
        return block

    def _is_region(self, line: Span, block: Span) -> bool:
        """A state or a country on a line of its own, between the postcode's line and a label."""
        is_after_postcode = line.start == block.end + 1 and _POSTCODE.search(block.text.rpartition("\n")[2])
        if not is_after_postcode or block.text.rstrip().endswith(".") or not _REGION.fullmatch(line.text):
            return False
        return terms_of(line.text).isdisjoint(KNOWN) and not any(
            map(self._is_free, islice(self._below(line), 1))
        )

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
