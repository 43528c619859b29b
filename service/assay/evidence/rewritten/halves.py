"""Whether a print is only the first half of a word or a code that goes on in the next line.

`stain` is no more printed in `stain-` above `less` than it is in `stainless`. But a line may also end in a
blood group, a trailing minus or a link's last slash, so what stands below must look like the rest.
"""

from collections.abc import Iterator
from itertools import chain, pairwise

import regex

from assay.documents.document import Span
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.columns import columns_of
from assay.evidence.rewritten.source import SourceText, Spans

_SOFT_HYPHEN = "\N{SOFT HYPHEN}"
_REACH = 200
_MARK = regex.compile(rf"(?<=\w)[-‐/{_SOFT_HYPHEN}](?=[\t\r\n]| [ \t\r\n|])")
_NEXT_LINE = regex.compile(r" *\r?\n[ >]*(?P<text>[^\t\r\n]*)")
_LABEL = regex.compile(r"\p{Lu}[^\d:]{0,30}:(?:\s|$)")
# Each is matched against the two halves, which have a line break between them.
_BROKEN = regex.compile(
    r"""
      \S* \p{L}{2} [-‐] \n \p{Ll}                                        # stain-, less
    | (?!\S*://) \w (?=\S*\p{L}|\S+[-‐/]\w) (?=\S*\d) \S* \n [\p{Lu}/-]* \d    # PO-2026-, 000481
    | \S+ :// \S+ \n (?!www\.|\S*[@:]) \S* (?:[/=_]|\.[a-z]{3,4}\b)      # A link, and more of its path.
    """,
    regex.VERBOSE,
)
_CUT_BEFORE_THE_MARK = regex.compile(r"\p{L}\S*\p{L}[-‐]\n\p{L}|\d+[-‐/]\n(?!(?:19|20)\d\d\b)\d{3}")
"""`Anne` and `2026` are halves above `Marie` and `0481`, while `BBB-` and `500-` may be whole."""
_CUT_AFTER_THE_MARK = regex.compile(r"\p{Lu}{2,}[-‐/]\n\d{3,}+(?![.,]\d)")
"""`INV-` is a half above `000481`, while `PUNE` is whole above its postcode."""


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    """Where the print that was found first is a half, the value may be whole in another."""
    if any(is_a_half(quote, span, source) for span in source.prints_of([value])):
        yield from ((span,) for span in source.prints_of([value]))


def is_a_half(quote: Quote, span: Span, source: SourceText) -> bool:
    if not isinstance(quote.value, str) or quote.format in ("date", "time", "date-time"):
        return False
    mark = _MARK.match(source.text, span.end) or _MARK.match(source.text, span.end - 1)
    if not mark or not (rest := _text_below(mark.end(), source).strip()) or _LABEL.match(rest):
        return False
    if mark[0] == _SOFT_HYPHEN:
        return True
    first = source.text[max(0, mark.end() - _REACH) : mark.end()].split()[-1]
    if _are_two_of_a_kind(first[:-1], rest.split()[0]):
        return False
    halves, cut = f"{first}\n{rest}", _CUT_BEFORE_THE_MARK if mark.end() > span.end else _CUT_AFTER_THE_MARK
    return bool(_BROKEN.match(halves) or cut.match(halves))


def _are_two_of_a_kind(first: str, second: str) -> bool:
    """As the days of a period are, or two phone numbers with a slash between them."""
    return not first.isalnum() and regex.sub(r"\d+", "0", first) == regex.sub(r"\d+", "0", second)


def _text_below(end: int, source: SourceText) -> str:
    """What follows the cell that ends at this offset: the cell under it, or else the next line."""
    if below := source.part(_cells_below).get(end):
        return below.text[:_REACH]
    line = _NEXT_LINE.match(source.text, end, end + _REACH)
    return line["text"] if line else ""


def _cells_below(source: SourceText) -> dict[int, Span]:
    """By the end of the cell above."""
    columns = source.document.columns() if source.document.pages else columns_of(source)
    return {above.end: below for above, below in chain.from_iterable(map(pairwise, columns))}
