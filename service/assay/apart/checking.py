"""Checks that a caller waits for, such as a verification: on a thread while they are cheap, else apart."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from assay.apart.messages import Order
from assay.apart.pool import OutOfTime, Pool, TooLarge
from assay.contracts.regexes import backtracking_keywords
from assay.errors import AssayError
from assay.jsonvalues import Json, dumps
from assay.sharing.cores import usable_cores
from assay.sharing.party import current_party
from assay.sharing.quota import Quota

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

SHORT_CHARACTERS = 64 * 1024
"""Unless its rules are costly, a check on this much takes some tens of milliseconds."""
_SAFE_TO_BACKTRACK = 2048  # Characters of a record.
_CONTRACT_CHARACTERS_PER_COPY = 512


def size_of_check(written_contract: Json, record_characters: int, text: str) -> int:
    """The work of checking a record, as the characters of text that would take as long.

    The validator is native code, and no other thread runs during a call to it. So what could make one call
    long counts as more than its length, and is done apart.
    """
    # Each error holds a copy of the failing value, so 3,000 missing fields cost 3,000 times the record.
    # The contract's length stands in for how many errors there could be.
    copied = record_characters * len(dumps(written_contract)) // _CONTRACT_CHARACTERS_PER_COPY
    size = len(text) + record_characters + copied
    backtracking = backtracking_keywords(written_contract)
    if "patternProperties" in backtracking or (backtracking and record_characters > _SAFE_TO_BACKTRACK):
        return max(size, SHORT_CHARACTERS + 1)  # Never short, and so never on a thread.
    return size


class _Credit:
    """The seconds of the service's own CPU that a tenant's checks may still use.

    A short text can be costly too, under a rule that loops or a large inline contract, and only running it
    tells. So checks are charged what they took, wherever they ran, and the credit grows back at a tenth of
    a second each second. A tenant that keeps sending costly ones stays in debt, and so stays apart.
    """

    _MOST, _LEAST, _REGAINED = 0.5, -5.0, 0.1

    def __init__(self) -> None:
        self._seconds, self._as_of = self._MOST, time.monotonic()

    @property
    def seconds(self) -> float:
        return min(self._MOST, self._seconds + self._REGAINED * (time.monotonic() - self._as_of))

    def charge(self, seconds: float) -> None:
        self._seconds, self._as_of = max(self._LEAST, self.seconds - seconds), time.monotonic()


class Checker:
    def __init__(self, pool: Pool, deadline_seconds: float) -> None:
        self._pool = pool
        self._deadline_seconds = deadline_seconds
        self._credits = defaultdict[str, _Credit](_Credit)
        self._threads = Quota(total=64, per_tenant=2)
        self._processes = Quota(total=2 * usable_cores(), per_tenant=usable_cores(), name="checking")

    async def run(self, check: Callable[[*Arguments], Result], *arguments: *Arguments, size: int) -> Result:
        """What `check` gives, or `TooLarge`. `size` is about how many characters it works on.

        The function, its arguments and its result must all pickle, so a lambda won't do.
        """
        credit = self._credits[current_party().tenant]
        result: Result
        if size <= SHORT_CHARACTERS:
            async with self._threads.take():
                if credit.seconds > 0:
                    result, seconds = await asyncio.to_thread(_timed, check, arguments)
                    credit.charge(seconds)
                    return _returned(result)
        async with self._processes.take():
            try:
                order = Order(_timed, (check, arguments))
                result, seconds = await self._pool.carry_out(order, size=size, seconds=self._deadline_seconds)
            except OutOfTime:
                raise TooLarge(
                    f"The checks took over {self._deadline_seconds:g} seconds. "
                    "Split the document, or raise ASSAY_DEADLINE_SECONDS."
                ) from None
        if size <= SHORT_CHARACTERS:
            credit.charge(seconds)
        return _returned(result)


def _timed(check: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, float]:
    """The result and its CPU time. A refusal is given as the result, since it may have been costly too."""
    started = time.thread_time()
    try:
        result = check(*arguments)
    except AssayError as refusal:
        result = refusal
    return result, time.thread_time() - started


def _returned(result: Result) -> Result:
    if isinstance(result, AssayError):
        raise result
    return result
