"""A person's name in another order: `Odile Varga` for `VARGA, ODILE`."""

from collections.abc import Iterator

import regex

from assay.documents.document import Span
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans, Topic, topics_of

_WORD = r"\p{L}[\p{L}\p{M}'’.-]{0,30}+"
_NAME = regex.compile(rf"{_WORD}(?:,? {_WORD}){{1,4}}")
_PLACES = frozenset({Topic.TOWN, Topic.REGION, Topic.COUNTRY})
_LEGAL_FORM = regex.compile(r"(?i)\b(?:inc|ltd|llc|llp|plc|corp|gmbh|s\.a)\b")
_NAME_BEFORE = regex.compile(r"(\p{Lu}[\p{L}\p{M}]+)(,?) $")
_NAME_AFTER = regex.compile(r"(,?) (\p{Lu}[\p{L}\p{M}]+)\b(?![.:#])")


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    if not _NAME.fullmatch(value) or value.count(",") > 1:
        return
    topics = topics_of(quote)
    if topics & _PLACES or _LEGAL_FORM.search(value):  # Austin, Texas and Birchwood, Inc. have no surname.
        return
    is_for_a_person = Topic.PERSON in topics and Topic.THING not in topics and not quote.item
    for first, second in _halves(value):
        # Tickets print VARGA/ODILE. With a comma on both sides, the surname would be another.
        joiners = (" ",) if "," in value else (", ", "/", " ")
        for span in source.prints_of(second + joiner + first for joiner in joiners):
            is_marked = "," in value or _marks_the_surname(span.text)
            is_one_cell = "\n" not in span.text and "\t" not in span.text
            if (is_marked or is_for_a_person) and is_one_cell and not _straddles_two_names(span, source):
                yield (span,)


def _halves(name: str) -> Iterator[tuple[str, str]]:
    """Each way to cut it in two. Only its comma, if it has one, tells where the surname ends."""
    if "," in name:
        first, _, second = name.partition(", ")
        yield first, second
        return
    words = name.split()
    for cut in range(1, len(words)):
        yield " ".join(words[:cut]), " ".join(words[cut:])


def _marks_the_surname(printed: str) -> bool:
    """By a comma or a slash, or by capitals as in `VARGA Odile`."""
    words = printed.split()
    return "," in printed or "/" in printed or (words[0].isupper() and words[-1].istitle())


def _straddles_two_names(span: Span, source: SourceText) -> bool:
    """`Anna Varga, Odile Smith` prints no Odile Varga, and nor does `Smith, Varga, Odile, Anna`."""
    before, after = _NAME_BEFORE.search(source.before(span)), _NAME_AFTER.match(source.after(span))
    words = span.text.split()
    runs_on_before = before is not None and before[1].isupper() == words[0].isupper()
    runs_on_after = after is not None and after[2].isupper() == words[-1].isupper()
    return runs_on_before and runs_on_after
