"""How two versions of a contract are related. Each descends from an earlier one, so they form a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from assay.contracts.contract import Contract
from assay.contracts.migration import Migrator, NotMigrated
from assay.jsonvalues import same

_FIELDS_COMPARED = 5000


@dataclass(frozen=True)
class Lineage:
    """The way from a source to a target: back to the version that both descend from, and forth from there."""

    back: Sequence[Contract]
    """The source, its parent and so on."""
    forth: Sequence[Contract]
    """The target, its parent and so on."""

    @property
    def is_joined(self) -> bool:
        """False if the way leads through a version that was never stored."""
        ours, theirs = self.back[-1], self.forth[-1]
        later = ours if ours.version and is_later(ours, theirs) else theirs
        return not later.definition.migrate or meet(ours, theirs) or _have_one_schema(ours, theirs)

    def steps(self) -> list[Contract]:
        """The versions whose migrations lead forwards from the source to the target, oldest first."""
        source, target = self.back[0], self.forth[0]
        is_backwards = source.version is not None and is_later(source, target)
        is_renamed = any(Migrator(each).renames.pairs for each in self.back[:-1])
        # The way back changes nothing, as when the source differs from its parent only in its prompt.
        stands_in = _have_one_schema(source, target if is_backwards else self.back[-1]) and not is_renamed
        if stands_in and is_backwards:
            return []
        if stands_in and self.is_joined:
            return [each for each in reversed(self.forth[:-1]) if each.definition.migrate]
        if is_backwards:
            raise NotMigrated(
                f"{source.reference} is later than {target.reference}, and migrations lead only forwards. "
                f"Run the document again under {target.reference}."
            )
        # A version that declares no migration is offered earlier records as they are.
        declared = list(takewhile(lambda each: each.definition.migrate, self.forth))
        if len(declared) < len(self.forth) and is_later(self.forth[len(declared)], source):
            return declared[::-1]
        raise NotMigrated(
            f"No chain of migrations leads from {source.reference} to {target.reference}. "
            "Store a version that declares one in `migrate`, or run the document again."
        )


def is_later(one: Contract, other: Contract) -> bool:
    """A file has no number, and is taken for a version that is yet to be stored."""
    return other.version is not None and (one.version is None or one.version > other.version)


def meet(one: Contract, other: Contract) -> bool:
    """Whether no migration lies between them, as when one is a copy of the other with its `migrate`."""
    ours, theirs = one.definition.migrate, other.definition.migrate
    if ours is None or theirs is None:
        return one.digest == other.digest
    return ours == theirs or (ours.from_version == theirs.from_version and _have_one_schema(one, other))


def likeliest_parent(contract: Contract, earlier: Sequence[Contract]) -> Contract | None:
    """For a version that declares no migration: the one whose fields are most like its own, or the later.

    That is mostly the one before it. After a roll-back, it may be a copy of an older one.
    """
    ours = _traits(contract)
    return min(earlier, key=lambda each: (len(ours ^ _traits(each)), -(each.version or 0)), default=None)


def _traits(contract: Contract) -> set[tuple[str, str | None]]:
    """Each field counts twice, so that one with a new description still counts."""
    traits = set[tuple[str, str | None]]()
    for path, shape in islice(contract.shape.outline(), _FIELDS_COMPARED):
        traits |= {(path, None), (path, shape.description)}
    return traits


def _have_one_schema(one: Contract, other: Contract) -> bool:
    return one is other or same(one.definition.record_schema, other.definition.record_schema)
