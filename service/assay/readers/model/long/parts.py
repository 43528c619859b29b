"""A part is what one call is shown of a long document, and the fields that it is asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from assay.checks.verdict import Verdict
from assay.documents.document import Page
from assay.documents.lines import Extent
from assay.readers.model.prompt import DESCRIBED_FIELDS

FIELDS_IN_A_CALL = 100
"""Of a record that is too wide for one reply. Their values then fit the budget of a first attempt."""


@dataclass(frozen=True, kw_only=True)
class Part:
    paths: tuple[str, ...]
    extents: tuple[Extent, ...]
    """In order. Their texts are shown end to end."""
    pages: tuple[Page, ...] = ()
    """Those that are shown as pictures."""

    def offset(self, shown: int) -> int:
        """Where in the document a character stands, given where it was shown."""
        for start, end in self.extents:
            if shown < end - start:
                return start + shown
            shown -= end - start
        raise IndexError(shown)


Verdicts: TypeAlias = dict[Part, Verdict]
"""What came of each part so far. One that hasn't been read has a verdict with no record."""


def in_groups(paths: Sequence[str]) -> list[tuple[str, ...]]:
    """The fields as they can be asked for: all at once, unless they are more than a prompt describes."""
    size = FIELDS_IN_A_CALL if len(paths) > DESCRIBED_FIELDS else DESCRIBED_FIELDS
    return [tuple(paths[start : start + size]) for start in range(0, len(paths), size)]


def joined(extents: Iterable[Extent]) -> tuple[Extent, ...]:
    """In order, and with those that touch made one."""
    result: list[Extent] = []
    for start, end in sorted(extents):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return tuple(result)
