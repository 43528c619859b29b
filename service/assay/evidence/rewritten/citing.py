"""Tries each notation in turn, and chooses which of a value's prints to cite."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from assay.evidence.folding import fold
from assay.evidence.labels import label_score
from assay.evidence.quotes import Quote
from assay.evidence.rewritten import (
    boxed,
    columns,
    grouped,
    halves,
    masked,
    moments,
    names,
    pages,
    phones,
    postcodes,
    punctuation,
    territories,
    urls,
)
from assay.evidence.rewritten.source import SourceText, Spans

Notation = Callable[[str, Quote, SourceText], Iterable[Spans]]
"""Given a value and its field, it finds the prints. It says at once if the value is not of its sort."""

NOTATIONS: tuple[Notation, ...] = (
    moments.find,
    territories.find,
    phones.find,
    grouped.find,
    boxed.find,
    masked.find,
    postcodes.find,
    urls.find,
    punctuation.find,
    names.find,
    columns.find,
    pages.find,
    halves.find,
)

_MOST_COMPARED = 50  # Prints of one value, with its label.
_LABEL_REACH = 400  # Characters before a print, which hold its label and the line above.


def cite_rewritten(
    quotes: Sequence[Quote], source: SourceText, cited: Mapping[str, Spans]
) -> dict[str, Spans]:
    """The evidence for these quotes, by path. `cited` is that of the record's other values."""
    alike: dict[tuple[str, str], list[Quote]] = defaultdict(list)
    for quote in quotes:
        if isinstance(quote.value, str):
            alike[quote.field, quote.value].append(quote)
    found: dict[str, Spans] = {}
    item_starts: dict[str, int] | None = None
    for (_, value), equals in alike.items():
        if not (prints := _prints(value.strip(), equals[0], source)):
            continue
        if not equals[0].item:
            found[equals[0].path] = _beside_label(equals[0], prints, source)
            continue
        if item_starts is None:
            item_starts = _item_starts(cited)
        for turn, quote in enumerate(equals):
            start = item_starts.get(quote.item)
            in_turn = prints[min(turn, len(prints) - 1)]
            found[quote.path] = in_turn if start is None else _nearest(prints, start, source)
    return found


def _prints(value: str, quote: Quote, source: SourceText) -> list[Spans]:
    for notation in NOTATIONS:
        prints = sorted(set(notation(value, quote, source)))
        if whole := [spans for spans in prints if not halves.is_a_half(quote, spans[-1], source)]:
            return whole
    return []


def _beside_label(quote: Quote, prints: list[Spans], source: SourceText) -> Spans:
    def score(spans: Spans) -> float:
        start = spans[0].start
        lead = fold(source.text[max(0, start - _LABEL_REACH) : start])
        rest = fold(source.text[start : start + _LABEL_REACH])
        return label_score(lead + rest, (len(lead), len(lead)), quote.phrases)

    return prints[0] if len(prints) == 1 else max(islice(prints, _MOST_COMPARED), key=score)


def _item_starts(cited: Mapping[str, Spans]) -> dict[str, int]:
    """For each list item, where its longest cited value stands. A long one is seldom printed twice."""
    longest: dict[str, Spans] = {}
    for path, spans in cited.items():
        item = Quote(path, "").item
        if item not in longest or len(spans[0].text) > len(longest[item][0].text):
            longest[item] = spans
    return {item: spans[0].start for item, spans in longest.items()}


def _nearest(prints: list[Spans], offset: int, source: SourceText) -> Spans:
    """Of the print before the offset and the one after it, that on its line, or else the nearer."""

    def distance(spans: Spans) -> tuple[bool, int]:
        start, end = sorted((spans[0].start, offset))
        return source.text.find("\n", start, end) >= 0, end - start

    after = bisect_left(prints, offset, key=lambda spans: spans[0].start)
    return min(prints[max(0, after - 1) : after + 1], key=distance)
