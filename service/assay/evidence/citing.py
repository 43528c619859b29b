"""Choosing, of the prints of a value, the one to cite."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from assay.documents.document import Span
from assay.evidence.claims import Claim
from assay.evidence.items import ItemPlacer
from assay.evidence.labels import PERFECT, label_score
from assay.evidence.matches import Extent, Matches
from assay.evidence.printed import Printed

# How many prints are compared with their labels, in all and at least for each claim.
_PRINTS = 3000
_FEWEST_PRINTS = 16


def cite(claims: Iterable[Claim], printed: Printed) -> dict[str, Span]:
    """The best span for each claim, by path. A value that isn't printed has no entry.

    Equal values in different list items get a span each while there are enough, and then share.
    """
    found = [claim for claim in claims if any(printed.matches(claim.value, claim.format))]
    items: dict[str, list[Claim]] = defaultdict(list)
    for claim in found:
        items[claim.item].append(claim)
    single = items.pop("", [])
    prints = max(_FEWEST_PRINTS, _PRINTS // max(1, len(single)))
    extents = {claim.path: _beside_label(claim, printed, prints) for claim in single}
    extents |= ItemPlacer(items, printed).place()
    return {claim.path: printed.folded.span(extents[claim.path]) for claim in found}


def _beside_label(claim: Claim, printed: Printed, prints: int) -> Extent:
    matches, phrases = printed.matches(claim.value, claim.format), claim.phrases
    best, best_score = next(iter(matches)), 0.0
    if len(matches.candidates) == 1:
        return best
    extents: Iterable[Extent] = matches
    if len(matches.candidates) > prints:
        extents = islice(chain(_after_labels(claim, matches, printed, prints), matches), prints)
    for extent in extents:
        score = label_score(printed.folded.text, extent, phrases)
        if score > best_score:
            best, best_score = extent, score
        if score == PERFECT:
            break
    return best


def _after_labels(claim: Claim, matches: Matches, printed: Printed, prints: int) -> Iterator[Extent]:
    """For a value printed too often to look at each: those that follow a print of its label."""
    names = [claim.label, *map(" ".join, claim.phrases), *chain.from_iterable(claim.phrases)]
    for labels in sorted(map(printed.matches, dict.fromkeys(names)), key=lambda found: len(found.candidates)):
        for start in labels.candidates[: prints // 4]:
            yield from islice(matches.after(start), 2)
