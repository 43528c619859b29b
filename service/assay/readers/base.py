"""What a reader is. It proposes values, and `pipeline/choose.py` decides which of them stand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from assay.checks.verdict import Verdict
from assay.documents.lines import Extent
from assay.draft import Proposal
from assay.findings import Finding
from assay.jsonvalues import same
from assay.learning.choices.ranking import Ranking
from assay.readers.session import ModelSession
from assay.task import Task


@dataclass(frozen=True, kw_only=True)
class ListOnPage:
    """Where a reader found the rows of a list."""

    extents: Sequence[Extent] = ()
    """Of their lines."""
    is_sure: bool = False
    is_doubted_anyway: bool = False
    """Whether the reader's doubts hold even if the model writes the same list, as it did for the samples."""
    most_items: int | None = None
    """How many the list could have at most, if the page shows that these rows are its own."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What one reader made of one document."""

    proposals: Sequence[Proposal] = ()
    """Where a path has several, the likeliest comes first."""
    findings: tuple[Finding, ...] = ()
    """What went wrong in reading. One about a value is dropped unless this reader's value is chosen."""
    settled: Sequence[Proposal] = ()
    """Those of `proposals`, for top-level fields or in whole lists, that the model needn't be asked for."""
    lists: Mapping[str, ListOnPage] = field(default_factory=dict)
    """By path. Those that it proposes are weighed whole."""
    rankings: Mapping[str, Ranking] = field(default_factory=dict)
    """By path, for the choices that it proposes: what it makes of every other choice too."""
    unread: Sequence[str] | None = None
    """If the reading broke off, the top-level fields that it never reached."""
    basis: str = "another reading"
    """What the reader goes by, to tell a reviewer: "Going by ..., it is 118."."""

    @cached_property
    def by_path(self) -> Mapping[str, Sequence[Proposal]]:
        found: dict[str, list[Proposal]] = {}
        for proposal in self.proposals:
            found.setdefault(proposal.path, []).append(proposal)
        return found

    @property
    def likeliest(self) -> list[Proposal]:
        """The reader's own answer for each path."""
        return [proposals[0] for proposals in self.by_path.values()]


@dataclass(frozen=True)
class SoFar:
    """How things stand after the readers that came earlier."""

    readings: Sequence[Reading]
    verdict_with: Callable[[Reading], Verdict]
    """What would come of choosing and checking, if this reading were added. It blocks."""
    expect_last: Callable[[Reading], None]
    """For the last reader, on a thread: this is likely to be its reading. What follows is then worked out on
    the same thread, which saves a hand-off. It blocks."""

    @property
    def settled(self) -> list[Proposal]:
        """What a reader has settled, unless another would rather have a different value."""
        settled = {}
        for proposal in (each for reading in self.readings for each in reading.settled):
            likeliest = (
                each.by_path[proposal.path][0] for each in self.readings if proposal.path in each.by_path
            )
            if all(each is proposal or same(each.value, proposal.value) for each in likeliest):
                settled[proposal.path] = proposal
        return list(settled.values())

    @property
    def lists(self) -> Mapping[str, ListOnPage]:
        return {path: each for reading in self.readings for path, each in reading.lists.items()}

    @cached_property
    def proposals(self) -> Mapping[str, Sequence[Proposal]]:
        return proposals_by_path(self.readings)


class Reader(Protocol):
    async def read(self, task: Task, so_far: SoFar, model: ModelSession) -> Reading:
        """An empty reading if there is nothing to say. Work that takes the CPU belongs on a thread.

        A reader may ask the model through `model`. If the deadline passes or the engine refuses its request,
        the extraction goes on without its reading.
        """


def proposals_by_path(readings: Sequence[Reading]) -> Mapping[str, Sequence[Proposal]]:
    """Those of several readers together, the likeliest first."""
    pooled = Reading(proposals=[proposal for each in readings for proposal in each.proposals]).by_path
    return {path: sorted(proposals, key=lambda each: -each.chance) for path, proposals in pooled.items()}
