"""Choosing, of the prints of a value, the one to cite."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from assay.documents.document import Span
from assay.evidence.items import ItemPlacer
from assay.evidence.labels import PERFECT, label_score
from assay.evidence.matches import Extent, Matches
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote

# How many prints are compared with their labels, in all and at least for each quote.
_PRINTS = 3000
_FEWEST_PRINTS = 16


def cite(quotes: Iterable[Quote], printed: Printed) -> dict[str, Span]:
    """The best span for each quote, by path. A value that isn't printed has no entry.

    Equal values in different list items get a span each while there are enough, and then share.
    """
    found = [quote for quote in quotes if any(printed.matches(quote.value, quote.format))]
    items: dict[str, list[Quote]] = defaultdict(list)
    for quote in found:
        items[quote.item].append(quote)
    single = items.pop("", [])
    prints = max(_FEWEST_PRINTS, _PRINTS // max(1, len(single)))
    extents = {quote.path: _beside_label(quote, printed, prints) for quote in single}
    extents |= ItemPlacer(items, printed).place()
    return {quote.path: printed.folded.span(extents[quote.path]) for quote in found}


def _beside_label(quote: Quote, printed: Printed, prints: int) -> Extent:
    matches, phrases = printed.matches(quote.value, quote.format), quote.phrases
    best, best_score = next(iter(matches)), 0.0
    if len(matches.candidates) == 1:
        return best
    extents: Iterable[Extent] = matches
    if len(matches.candidates) > prints:
        extents = islice(chain(_after_labels(quote, matches, printed, prints), matches), prints)
    for extent in extents:
        score = label_score(printed.folded.text, extent, phrases)
        if score > best_score:
            best, best_score = extent, score
        if score == PERFECT:
            break
    return best


def _after_labels(quote: Quote, matches: Matches, printed: Printed, prints: int) -> Iterator[Extent]:
    """For a value printed too often to look at each: those that follow a print of its label."""
    names = [quote.label, *map(" ".join, quote.phrases), *chain.from_iterable(quote.phrases)]
    for labels in sorted(map(printed.matches, dict.fromkeys(names)), key=lambda found: len(found.candidates)):
        for start in labels.candidates[: prints // 4]:
            yield from islice(matches.after(start), 2)
