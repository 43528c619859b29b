"""What a kind of engine tells Assay about itself, so that it can be chosen, opened and examined.

To add an engine, write a module with an `Engine` and its `EngineKind`, and add that to `choose.ENGINE_KINDS`.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from enum import Enum, auto

from assay.engines.base import Engine
from assay.settings import Settings

USE_A_REMOTE_ENGINE = "set ASSAY_ENGINE_URL to a running vLLM"
"""The way to do without any extra."""


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """The settings or the machine call for this engine."""

    reason: str | None
    """None for a fallback, whose reason is whatever ruled out the engine listed before it."""
    problem: str | None = None
    """What keeps the engine from starting, and the fix."""
    is_demanded: bool = False
    """Whether a setting asks for it. If so, no other engine stands in for it when it has a problem."""


@dataclass(frozen=True)
class Unwanted:
    """Neither the settings nor the machine call for this engine."""

    reason: str


class Severity(Enum):
    OK = auto()
    NOTE = auto()  # The engine may well start.
    IN_USE = auto()  # A running Assay has the card. That is healthy, but leaves no room for a second engine.
    PROBLEM = auto()


@dataclass(frozen=True)
class Diagnosis:
    """One thing that was learnt about the set-up: a line of `assay doctor`."""

    severity: Severity
    message: str

    @property
    def stops_a_start(self) -> bool:
        return self.severity in (Severity.IN_USE, Severity.PROBLEM)


async def _nothing_to_examine(settings: Settings) -> Sequence[Diagnosis]:
    return ()


@dataclass(frozen=True, kw_only=True)
class EngineKind:
    name: str
    """As the log and `assay doctor` give it."""
    assess: Callable[[Settings], Wanted | Unwanted]
    """It may look at the machine, but starts and contacts nothing."""
    open: Callable[[Settings], AbstractAsyncContextManager[Engine]]
    """Entering doesn't wait for a model: until it has loaded, the engine raises `EngineStarting`."""
    examine: Callable[[Settings], Awaitable[Sequence[Diagnosis]]] = _nothing_to_examine
    """What more `assay doctor` can say, once this engine is chosen and has no problem. It loads no model."""
