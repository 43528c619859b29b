"""The page numbers of a whole file: which run through it, and which hold pages with no number together."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from assay.evidence.page_numbers import PageNumber
from assay.pipeline.split.pages import BundlePage

_NEARLY_ALL = 0.75
"""OCR misses a page number now and then."""
_LONGEST_GAP = 3
"""In pages, between two bare figures. Further apart, two that fit each other may do so by chance."""


class Numbering:
    def __init__(self, printed: Mapping[int, BundlePage], page_count: int) -> None:
        """`printed` has the pages that aren't blank, by their positions."""
        # The pages of one run have the same count, and numbers that are equally far from their positions.
        runs: dict[tuple[int, int | None], dict[int, PageNumber]] = defaultdict(dict)
        for position, page in printed.items():
            for each in page.numbers:
                runs[position - each.number, each.count][position] = each
        self._counts_of_the_file = {
            count for count in (None, page_count) if len(runs[0, count]) >= _NEARLY_ALL * len(printed)
        }
        self._bridged: set[int] = set()
        for (offset, count), run in runs.items():
            if offset == 0 and count in self._counts_of_the_file:
                continue
            for (one, earlier), (other, later) in pairwise(run.items()):
                is_near = other - one <= _LONGEST_GAP and len(run) > 2
                if other - one > 1 and (is_near or (earlier.is_labelled and later.is_labelled) or count):
                    self._bridged.update(range(one + 1, other + 1))

    def is_of_the_file(self, number: PageNumber, position: int) -> bool:
        """Whether nearly all its pages are numbered so. A scanner or a batch print may have done that."""
        return number.number == position and number.count in self._counts_of_the_file

    def is_bridged(self, position: int) -> bool:
        """Whether the page lies in a gap of one run, as between "Page 3 of 9" and "Page 6 of 9"."""
        return position in self._bridged
