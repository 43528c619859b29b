"""Every series that `/metrics` shows. A test holds docs/reference/monitoring.md to this list."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Metric,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily

from assay.telemetry import grammars, shared
from assay.telemetry.labels import ContractLabels

Labels = tuple[str, str]
"""A tenant and a contract: the first two labels of most series."""

_SECONDS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600)
# Storing takes milliseconds, and a backlog's queue can take hours.
_STAGE_SECONDS = (0.002, 0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300, 1800, 10_800)

# Each counter would otherwise bring a second series, which nothing reads.
disable_created_metrics()  # type: ignore[no-untyped-call]


class EngineState(StrEnum):
    READY = "ready"
    STARTING = "starting"
    AWAY = "away"
    MISCONFIGURED = "misconfigured"  # It answers, but has not proved that grammars bind it.


class Metrics:
    """What has been done since the start, by this process and any that it shares its metrics with.

    A series with no tenant is for the operator alone.
    """

    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._contracts = ContractLabels(shared.file_named("contracts"))
        self.zeroed: set[Labels] = set()
        """The pairs whose series have been started."""
        self.outcomes = self._counter("extractions", "Extractions that reached an outcome.", "status")
        self.layers = self._counter("layer_checks", "First attempts that reached a layer.", "layer", "result")
        self.findings = self._counter("findings", "Findings that stood at the outcome.", "code")
        self.rule_failures = self._counter("rule_failures", "Outcomes at which a rule had failed.", "rule")
        self.enum_values = self._counter("enum_values", "Members of small enums.", "path", "value")
        self.reviews = self._counter("reviews", "Reviewers' decisions.", "decision")
        self.attempts = self._counter("attempts", "Model calls that gave a reply.", "purpose")
        self.repaired = self._counter("repaired", "Outcomes that came after a repair.", "status")
        self.unparsed = self._counter("unparsed_replies", "Replies that gave no record.", "code")
        self.tokens = self._counter("tokens", "Tokens read and written by the model.", "kind")
        self.retries = self._counter("retries", "Requests sent again after a fault.")
        self.requeues = self._counter("requeues", "Runs that went back to the queue.", "reason")
        self.refusals = self._counter("refusals", "Extractions that the engine will never take.", "reason")
        self.last_refusal = Gauge(
            "assay_last_refusal_timestamp_seconds",
            "When the engine last refused an extraction.",
            ["tenant", "contract", "reason"],
            multiprocess_mode="max",
            registry=self._registry,
        )
        self.seconds = self._histogram("extraction", "Running time of the last run.", _SECONDS)
        self.stages = self._histogram("stage", "An extraction's time in each stage.", _STAGE_SECONDS, "stage")
        self.responses = Counter(
            "assay_http_responses", "HTTP responses.", ["status"], registry=self._registry
        )
        self._engine_state = EngineState.STARTING
        self._registry.register(grammars.LOOKUPS)
        self._registry.register(grammars.COMPILE_SECONDS)
        self.usage = shared.Usage(self._registry)

    @property
    def known(self) -> set[Labels]:
        """Every pair that `labels` has given."""
        return self._contracts.given()

    def labels(self, tenant: str, contract: str) -> Labels:
        return tenant, self._contracts.label(contract, tenant)

    def set_engine_state(self, state: EngineState) -> None:
        self._engine_state = state

    def render(self, read: Iterable[Metric], tenant: str | None) -> bytes:
        """Prometheus text for one tenant, or for all: these series, and those `read` from the database."""
        self.usage.update()
        engine = GaugeMetricFamily(
            "assay_engine_state", "1 for the state that the engine is in.", labels=["state"]
        )
        for each in EngineState:
            engine.add_metric([each], each is self._engine_state)
        return generate_latest(_Shown(chain(shared.collect(self._registry), [engine], read), tenant))

    def _counter(self, name: str, description: str, *labels: str) -> Counter:
        return Counter(f"assay_{name}", description, ["tenant", "contract", *labels], registry=self._registry)

    def _histogram(self, name: str, description: str, buckets: tuple[float, ...], *labels: str) -> Histogram:
        return Histogram(
            f"assay_{name}_duration_seconds",
            description,
            ["tenant", "contract", *labels],
            buckets=buckets,
            registry=self._registry,
        )


@dataclass
class _Shown:
    families: Iterable[Metric]
    tenant: str | None

    def collect(self) -> Iterator[Metric]:
        for family in map(copy, self.families):
            if self.tenant is not None:
                family.samples = [each for each in family.samples if each.labels.get("tenant") == self.tenant]
            yield family
