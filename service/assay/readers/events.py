"""What an extraction reports while it runs, for metrics and for the record of its attempts."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from assay.engines.base import Finish
from assay.errors import AssayError
from assay.findings import Finding


class Purpose(StrEnum):
    FIRST = "first"
    PART = "part"  # The first at one part of a long document.
    COLUMNS = "columns"  # A sample of a table's rows, which shows what its columns mean.
    LARGER_BUDGET = "larger_budget"
    REPAIR = "repair"
    SECOND_READING = "second_reading"  # Of a doubted value. It bears on confidence, and changes no value.
    SPLIT = "split"  # Whether a page of a bundle starts a document, or which contract that belongs to.


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One model call that gave a reply. It is reported once the reply has been checked."""

    purpose: Purpose
    prompt_digest: str
    reply: str
    finish: Finish
    findings: tuple[Finding, ...]
    """What was wrong with the whole record after this call."""
    prompt_tokens: int
    output_tokens: int
    retries: int
    seconds: float


@dataclass(frozen=True)
class CallBegan:
    """A wait for the engine starts. The parts of a long document may have several under way."""


@dataclass(frozen=True)
class CallFailed:
    error: AssayError


@dataclass(frozen=True)
class CallRetried:
    """A request that failed is sent again."""


@dataclass(frozen=True)
class CallEnded:
    """The wait is over, with all its retries."""

    is_answered: bool


Event: TypeAlias = Attempt | CallBegan | CallFailed | CallRetried | CallEnded
Listener: TypeAlias = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a caller that wants only the outcome."""
