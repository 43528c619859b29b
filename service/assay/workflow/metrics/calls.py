"""How one run's calls to the engine went, from the events that the pipeline reports."""

import time

from assay.engines.base import EngineUnavailable, PromptTooLong
from assay.readers.events import CallBegan, CallEnded, CallFailed, Event


class Calls:
    def __init__(self) -> None:
        self.prompt_too_long = False
        """Whether that is why the last call that failed did so."""
        self.first_failure: EngineUnavailable | None = None
        self._any_went_unanswered = False
        self._under_way = 0
        self._waiting_since = 0.0
        self._waited = 0.0

    @property
    def unanswered(self) -> bool:
        """Whether any call gave no completion, because it failed or was given up."""
        return self._any_went_unanswered or self._under_way > 0

    @property
    def seconds(self) -> float:
        """Spent waiting for the engine, with the pauses between retries. Calls side by side count once."""
        # A process that is stopped at the deadline never reports the end of its calls.
        return self._waited + (time.monotonic() - self._waiting_since if self._under_way else 0)

    def hear(self, event: Event) -> None:
        match event:
            case CallBegan():
                if not self._under_way:
                    self._waiting_since = time.monotonic()
                self._under_way += 1
            case CallFailed(error):
                self._any_went_unanswered = True
                self.prompt_too_long = isinstance(error, PromptTooLong)
                if isinstance(error, EngineUnavailable) and self.first_failure is None:
                    self.first_failure = error
            case CallEnded(is_answered):
                self._any_went_unanswered |= not is_answered
                self._under_way -= 1
                if not self._under_way:
                    self._waited += time.monotonic() - self._waiting_since
