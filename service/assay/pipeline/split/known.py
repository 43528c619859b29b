"""What the documents that people have seen say of the pages in hand."""

from collections.abc import Sequence
from typing import NamedTuple

from assay.contracts.contract import Contract
from assay.pipeline.split.pages import BundlePage, overlap
from assay.pipeline.split.task import KnownDocument, SplitTask

ALIKE = 0.5
"""Two pages of one form have at least this likeness, and one sender's different forms seldom do."""
AS_ALIKE = 0.04
"""Likenesses that differ by less are equal, since a few other items or names change them by that much."""
_MOST_DOCUMENTS = 200
_MOST_PAGES = 24
_MOST_PRECEDENTS = 8


class Precedent(NamedTuple):
    """A known document that starts much as a page does."""

    pages: list[BundlePage]
    contract: Contract | None
    likeness: float


class KnownType(NamedTuple):
    contract: Contract | None
    is_sure: bool


class Precedents:
    def __init__(self, task: SplitTask) -> None:
        self._known = [(_pages_of(each), each.contract) for each in task.known[:_MOST_DOCUMENTS]]
        self._found: dict[BundlePage, list[Precedent]] = {}

    def starting_like(self, page: BundlePage) -> list[Precedent]:
        """The likest first. Of those that are as alike, the newest, so that a correction can be corrected."""
        if page not in self._found:
            found = []
            for pages, contract in self._known:
                if pages and (likeness := likeness_of(page, pages[0])) >= ALIKE:
                    found.append(Precedent(pages, contract, likeness))
            best = max((each.likeness for each in found), default=0)
            found.sort(key=lambda each: min(each.likeness, best - AS_ALIKE), reverse=True)
            self._found[page] = found[:_MOST_PRECEDENTS]
        return self._found[page]

    def type_of(self, page: BundlePage) -> KnownType | None:
        """Where people have given pages of this form two types, the words in which those differ decide."""
        if not (found := self.starting_like(page)):
            return None
        best = found[0]
        rival = next((each for each in found if each.contract != best.contract), None)
        if rival is None or rival.likeness < best.likeness - 2 * AS_ALIKE:
            return KnownType(best.contract, is_sure=True)
        ours, theirs = (page.head_words & each.pages[0].head_words for each in (best, rival))
        winner = rival if len(theirs) > len(ours) else best
        is_one_sided = ours <= theirs or theirs <= ours
        return KnownType(winner.contract, is_sure=is_one_sided or abs(len(ours) - len(theirs)) > 1)


def likeness_of(page: BundlePage, known: BundlePage) -> float:
    """On a short page most words are values, so the same labels under the same first lines count too.

    A sender's credit note differs from its invoice by little but its title, and is not like it at all.
    """
    if page.genre != known.genre or page.head_words.isdisjoint(known.head_words):
        return 0
    by_words = page.likeness(known)
    by_frame = (overlap(page.labels, known.labels) + overlap(page.top_words, known.top_words)) / 2
    return max(by_words, (by_words + by_frame) / 2)


def likest_join(precedents: Sequence[Precedent], page: BundlePage) -> tuple[float, BundlePage] | None:
    """The later page of these documents that is most like this one, with its likeness."""
    joins = [(likeness_of(page, later), later) for each in precedents for later in each.pages[1:]]
    best = max(joins, key=lambda join: join[0], default=None)
    return best if best and best[0] >= ALIKE else None


def _pages_of(document: KnownDocument) -> list[BundlePage]:
    texts = document.pages
    if len(texts) > _MOST_PAGES:
        texts = texts[: _MOST_PAGES // 2] + texts[-_MOST_PAGES // 2 :]
    return [page for page in map(BundlePage, texts) if not page.is_blank]
