"""A passage that runs over the end of a page, with a footer and a header in its midst."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from assay.evidence.matches import Extent
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans

_PAGE_WORD = r"(?:page|seite|p[aá]gina|pág|blad|strona|sida|side|sayfa|halaman|страница|стр|pg?)\.?"
_PAGE_NUMBER = rf"\b{_PAGE_WORD}:? ?\d{{1,4}}(?: ?(?:/|[^\W\d]{{1,4}}) ?\d{{1,4}})?\b|第 ?\d{{1,4}} ?[页頁]"
_NUMBERED = re.compile(
    rf"^(?:{_PAGE_NUMBER})|(?:^|[-–|·•\t]|  ) ?(?:{_PAGE_NUMBER})$|^[-–] ?\d{{1,4}} ?[-–]$", re.I
)
_ONLY_A_PAGE_NUMBER = re.compile(rf"^[-– \t]{{0,200}}(?:{_PAGE_NUMBER})[-– \t]{{0,200}}$", re.I | re.M)
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_PAGE = re.compile(r"[^\f]+")
_NUMBER_AT_AN_END = re.compile(r"^\d{1,4}(?= |$)|(?<![^ ])\d{1,4}(?: ?(?:/|[^\W\d]{1,4}) ?\d{1,4})?$")
_EDGE_LINES = 4  # A header or a footer has no more.
_FEWEST_WORDS = 3


def find(value: str, _quote: Quote, source: SourceText) -> Iterator[Spans]:
    is_a_passage = len(value.split()) >= _FEWEST_WORDS or not value.isascii()
    if not is_a_passage or not (furniture := source.part(_furniture)):
        return
    body = source.part(_without_furniture)
    for extent in body.matches(value):
        found = body.folded.span(extent)
        within = furniture[bisect_left(furniture, (found.start, 0)) : bisect_left(furniture, (found.end, 0))]
        edges = [found.start, *(edge for line in within for edge in line), found.end]
        parts = [_trimmed(source, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        if within:
            yield tuple(source.span(start, end) for start, end in parts if start < end)


def _trimmed(source: SourceText, start: int, end: int) -> Extent:
    text = source.text[start:end]
    return end - len(text.lstrip()), start + len(text.rstrip())


def _without_furniture(source: SourceText) -> Printed:
    """The document with spaces in place of its headers and footers, which moves no offset."""
    parts: list[str] = []
    at = 0
    for start, end in source.part(_furniture):
        parts += (source.text[at:start], " " * (end - start))
        at = end
    return Printed("".join([*parts, source.text[at:]]), source.locale)


def _furniture(source: SourceText) -> list[Extent]:
    """The lines at a page's top or bottom that give its number, or that another page has there too."""
    # A text that was copied out of a PDF has no page breaks, but still has the numbers.
    found = {_trimmed(source, *match.span()) for match in _ONLY_A_PAGE_NUMBER.finditer(source.text)}
    tops, bottoms = [], []
    for page in _PAGE.finditer(source.text) if "\f" in source.text else ():
        lines = list(_LINE.finditer(source.text, *page.span()))
        tops.append(lines[:_EDGE_LINES])
        bottoms.append(lines[: -_EDGE_LINES - 1 : -1])
    for edges in (tops, bottoms):
        pages_with = Counter(form for edge in edges for form in set(map(_form, edge)))
        for edge in edges:
            for line in edge:  # From the edge inwards, as far as the first line of the page's own.
                if pages_with[_form(line)] < 2 and not _NUMBERED.search(line[0]):
                    break
                found.add(line.span())
    return sorted(found)


def _form(line: re.Match[str]) -> str:
    """What a footer keeps from page to page. Only a page's number may change, at either end of it."""
    return _NUMBER_AT_AN_END.sub("0", " ".join(line[0].split()))
