"""Telling a document that the engine always fails on from an engine that is failing on everything.

An outage must not cost a document its outcome, and a document that can never pass must not wait for ever. So
each run that the engine breaks off earns its document some blame, by how far the evidence points to it. At
`FULL_BLAME` the document fails. A gateway that times out on one long scan, while it passes the rest, fails
that scan in three runs.
"""

import time
from collections import OrderedDict
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass

from assay.engines.base import Engine, EngineMisconfigured, EngineUnavailable
from assay.engines.chat.errors import BUSY_STATUSES
from assay.sharing.quota import Quota

FULL_BLAME = 100
_WHILE_OTHERS_PASS = 34
_WHILE_ONLY_PROBES_PASS = 10
_WHILE_MOST_FAIL = 1  # As under a rate limit that lets the small probes through.
_FOR_A_DEATH = 10

_MANY = 8
"""Fewer documents than this may all be bad ones."""
_DEATHS_BY_CHANCE = 2
_LATEST = 64
_REMEMBERED = 4096


@dataclass
class _Seen:
    """What has become of one document's calls."""

    has_passed: bool = False
    at: float = 0
    deaths: int = 0


class EngineHistory:
    """What this process has lately seen the engine do with each document."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._seen = OrderedDict[str, _Seen]()  # The latest last.
        self._suspects = Quota(total=1, per_tenant=1, name="suspects")

    def saw_pass(self, id_: str) -> None:
        self._note(id_, has_passed=True)

    def turn_of(self, id_: str) -> AbstractAsyncContextManager[None]:
        """Documents under which the engine keeps dying go one at a time, so the next death tells which."""
        is_suspect = id_ in self._seen and self._seen[id_].deaths >= _DEATHS_BY_CHANCE
        return self._suspects.take() if is_suspect else nullcontext()

    async def blame(self, id_: str, started: float, failure: EngineUnavailable | None) -> int:
        """For a run that began at `started`, and that had a call go unanswered."""
        since = self._seen[id_].at if id_ in self._seen and self._seen[id_].at < started else started
        seen = self._note(id_, has_passed=False)
        try:
            await self._engine.ready(fresh=True)
        except EngineUnavailable as outage:
            if not _may_be_a_death(failure or outage):
                return 0
            seen.deaths += 1
            return _FOR_A_DEATH if seen.deaths > _DEATHS_BY_CHANCE else 0
        others = [each for other, each in self._seen.items() if other != id_][-_LATEST:]
        failing = sum(not each.has_passed for each in others)
        if failing >= _MANY and failing > len(others) / 2:
            return _WHILE_MOST_FAIL
        if any(each.has_passed and each.at > since for each in others):
            return _WHILE_OTHERS_PASS
        return _WHILE_ONLY_PROBES_PASS

    def _note(self, id_: str, *, has_passed: bool) -> _Seen:
        seen = self._seen.setdefault(id_, _Seen())
        self._seen.move_to_end(id_)
        seen.has_passed, seen.at = has_passed, time.monotonic()
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return seen


def _may_be_a_death(failure: EngineUnavailable) -> bool:
    """No document makes an engine busy with others, or changes its settings."""
    return failure.status not in BUSY_STATUSES and not isinstance(failure, EngineMisconfigured)
