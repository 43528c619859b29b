"""What a run adds to the metrics."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from itertools import product

from prometheus_client import Counter

from assay.contracts.contract import Contract
from assay.engines.base import EngineUnavailable
from assay.evaluation.summary import Layer, layer_of, layer_rates
from assay.findings import OUTCOMES, Code
from assay.pipeline.outcome import Outcome
from assay.readers.events import Attempt, CallRetried, Event, Listener, Purpose
from assay.store.database import DatabaseUnavailable
from assay.telemetry.labels import INLINE, OTHER
from assay.telemetry.logs import fields
from assay.telemetry.metrics import Metrics
from assay.workflow.metrics.calls import Calls
from assay.workflow.metrics.declared import Declared, declared_by
from assay.workflow.views import Extraction

_STAGES = ("queue", "model", "checks", "store")
_UNPARSED = (Code.TRUNCATED, Code.REPETITION, Code.REFUSED, Code.MALFORMED_JSON)
_REQUEUES = {EngineUnavailable: "engine", DatabaseUnavailable: "database", Exception: "error"}

log = logging.getLogger(__name__)


class Refusal(StrEnum):
    PROMPT_TOO_LONG = "prompt_too_long"
    SCHEMA = "schema"  # Any other: the engine has just passed its probes, which differ in their grammar.


class RunMetrics:
    """One run's account. Calls are counted as they happen, and the outcome only once it is stored."""

    _contract: Contract

    def __init__(self, metrics: Metrics, tenant: str, contract: str, waited: float) -> None:
        self._metrics = metrics
        self._labels = metrics.labels(tenant, contract)
        self._declared = Declared()
        self._started = time.monotonic()
        self._waited = waited
        self._storing = 0.0
        self.calls = Calls()

    def begin(self, contract: Contract) -> None:
        self._contract = contract
        if self._labels[1] not in (INLINE, OTHER):
            self._declared = declared_by(contract)
        if self._labels not in self._metrics.zeroed:
            self._metrics.zeroed.add(self._labels)
            self._start_at_zero()

    @contextmanager
    def storing(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._storing = time.monotonic() - started

    def requeue(self, cause: Exception) -> None:
        reason = next(reason for kind, reason in _REQUEUES.items() if isinstance(cause, kind))
        self._metrics.requeues.labels(*self._labels, reason).inc()

    def hear(self, event: Event) -> None:
        self.calls.hear(event)
        if isinstance(event, CallRetried):
            self._metrics.retries.labels(*self._labels).inc()
        elif isinstance(event, Attempt):
            self._attempt(event)

    def _attempt(self, attempt: Attempt) -> None:
        metrics, labels = self._metrics, self._labels
        metrics.attempts.labels(*labels, attempt.purpose).inc()
        metrics.tokens.labels(*labels, "prompt").inc(attempt.prompt_tokens)
        metrics.tokens.labels(*labels, "output").inc(attempt.output_tokens)
        for code in {finding.code for finding in attempt.findings if layer_of(finding) is Layer.PARSE}:
            metrics.unparsed.labels(*labels, code).inc()

    def outcome(self, outcome: Outcome) -> None:
        metrics, labels = self._metrics, self._labels
        of_first_attempt = [attempt.findings for attempt in outcome.attempts[:1]]
        for layer, passed in layer_rates(of_first_attempt, self._contract).items():
            if passed.value is not None:
                metrics.layers.labels(*labels, layer, "passed" if passed.value else "failed").inc()
        if any(attempt.purpose is Purpose.REPAIR for attempt in outcome.attempts):
            metrics.repaired.labels(*labels, outcome.status).inc()
        for rule in {finding.rule for finding in outcome.findings}.intersection(self._declared.rules):
            metrics.rule_failures.labels(*labels, rule).inc()
        for path, member in self._declared.members_in(outcome.record or {}):
            metrics.enum_values.labels(*labels, path, member).inc()
        if any(finding.code is Code.ENGINE_ERROR for finding in outcome.findings):
            self.refusal(Refusal.PROMPT_TOO_LONG if self.calls.prompt_too_long else Refusal.SCHEMA)
        self._times()

    def refusal(self, reason: Refusal) -> None:
        self._metrics.refusals.labels(*self._labels, reason).inc()
        # An alert reads this, since a contract's very first extraction may be refused between two scrapes.
        self._metrics.last_refusal.labels(*self._labels, reason).set_to_current_time()

    def _times(self) -> None:
        running, model = time.monotonic() - self._started, self.calls.seconds
        self._metrics.seconds.labels(*self._labels).observe(running)
        times = (max(0, self._waited), model, running - model - self._storing, self._storing)
        for stage, seconds in zip(_STAGES, times, strict=True):
            self._metrics.stages.labels(*self._labels, stage).observe(seconds)

    def _start_at_zero(self) -> None:
        """Prometheus can't see the step with which a series first appears."""
        metrics, enums = self._metrics, self._declared.enums
        series: dict[Counter, Iterable[Sequence[str]]] = {
            metrics.outcomes: product(OUTCOMES),
            metrics.layers: product(Layer, ("passed", "failed")),
            metrics.findings: product(Code),
            metrics.rule_failures: product(self._declared.rules),
            metrics.enum_values: ((path, member) for path in enums for member in enums[path]),
            metrics.reviews: product(("accept", "correct", "reject", "duplicate", "report")),
            metrics.attempts: product(Purpose),
            metrics.repaired: product(OUTCOMES),
            metrics.unparsed: product(_UNPARSED),
            metrics.tokens: product(("prompt", "output")),
            metrics.requeues: product(_REQUEUES.values()),
            metrics.refusals: product(Refusal),
        }
        for counter, each in series.items():
            for more in each:
                counter.labels(*self._labels, *more)
        metrics.retries.labels(*self._labels)
        metrics.seconds.labels(*self._labels)
        for stage in _STAGES:
            metrics.stages.labels(*self._labels, stage)


def split_listener(metrics: Metrics, tenant: str, contract: str) -> Listener:
    """Counts a split's calls and tokens. They belong to no extraction, and go under this contract."""
    return RunMetrics(metrics, tenant, contract, waited=0).hear


def count_outcome(metrics: Metrics, tenant: str, extraction: Extraction) -> None:
    """Count and log a stored outcome, whether or not a run gave it."""
    labels = metrics.labels(tenant, extraction.contract)
    codes = [finding.code for finding in extraction.findings]
    metrics.outcomes.labels(*labels, extraction.status).inc()
    for code in codes:
        metrics.findings.labels(*labels, code).inc()
    told = fields(
        event="outcome",
        extraction_id=extraction.id,
        tenant=tenant,
        contract=extraction.contract,
        outcome=extraction.status,
        findings=sorted(set(codes)),
        **extraction.usage.model_dump(),
    )
    log.info("Extraction %s ended as %s.", extraction.id, extraction.status, extra=told)
