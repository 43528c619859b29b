"""Finding the stored versions that lie between two."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from assay.contracts.contract import Contract
from assay.contracts.lineage import Lineage, is_later, likeliest_parent, meet
from assay.contracts.problems import UnusableContract

_CANDIDATES = 8
"""A version that declares no migration is taken to descend from one of this many before it."""


@dataclass(frozen=True)
class Descent:
    """Among the versions of one name."""

    versions: Sequence[int]
    """In ascending order."""
    find: Callable[[int], Awaitable[Contract]]

    async def lineage(self, source: Contract, target: Contract) -> Lineage:
        """The later of the two is followed to its parent, until they meet or one has none."""
        back, forth = [source], [target]
        while not meet(back[-1], forth[-1]):
            goes_back = source.version is not None and is_later(back[-1], forth[-1])
            line, other = (back, forth[-1]) if goes_back else (forth, back[-1])
            if (parent := await self._parent(line[-1], other)) is None:
                break
            line.append(parent)
        return Lineage(back, forth)

    async def _parent(self, contract: Contract, other: Contract) -> Contract | None:
        if migrate := contract.definition.migrate:
            # A file has no number, and is taken for the version that the other one migrates from.
            if other.version in (None, migrate.from_version):
                return other
            return await self.find(migrate.from_version) if migrate.from_version in self.versions else None
        if contract.version is None or other.version is None:
            return None
        earlier = []
        for version in [each for each in self.versions if each < contract.version][-_CANDIDATES:]:
            with suppress(UnusableContract):  # Its Python rule was uninstalled, say.
                earlier.append(await self.find(version))
        return await asyncio.to_thread(likeliest_parent, contract, earlier)
