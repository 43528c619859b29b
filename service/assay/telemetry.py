"""Logs and metrics. Neither ever holds a document's text or a record's values."""

import logging
import traceback
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, generate_latest

MAX_CONTRACT_LABELS = 500
_SECONDS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600)


class QuietFormatter(logging.Formatter):
    """Shows an exception's type and where it came from, but not its message, which may quote a document."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own rendering here.
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        error: BaseException | None = ei[1]
        chain: list[BaseException] = []
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\nwhich led to\n".join(
            "".join(traceback.format_tb(each.__traceback__)) + type(each).__qualname__ for each in chain[::-1]
        )


def configure_logging(level: int = logging.INFO) -> None:
    """Log to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(QuietFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("assay", "uvicorn.access"):
        logging.getLogger(name).setLevel(level)
    logging.getLogger("uvicorn.access").addFilter(_drop_query)
    # It quotes the bytes of a malformed body.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)


def _drop_query(record: logging.LogRecord) -> bool:
    """A query string can hold a caller's inputs."""
    record.args = tuple(arg.partition("?")[0] if isinstance(arg, str) else arg for arg in record.args or ())
    return True


class Metrics:
    """What this process has done since it started. Every series belongs to a tenant."""

    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._labelled: set[tuple[str, str]] = set()
        self.outcomes = self._counter("extractions", "Extractions that reached an outcome.", "status")
        self.findings = self._counter("findings", "Findings that stood at the outcome.", "code")
        self.attempts = self._counter("attempts", "Model calls that gave a reply.", "purpose")
        self.tokens = self._counter("tokens", "Tokens read and written by the model.", "kind")
        self.reviews = self._counter("reviews", "Reviewers' decisions.", "decision")
        self.seconds = Histogram(
            "assay_extraction_duration_seconds",
            "Running time of the run that gave the outcome.",
            ["tenant", "contract"],
            buckets=_SECONDS,
            registry=self._registry,
        )
        self._depth = Gauge(
            "assay_queue_depth",
            "Extractions with no outcome yet, over all replicas.",
            ["tenant", "status"],
            registry=self._registry,
        )

    def labels(self, tenant: str, contract: str) -> tuple[str, str]:
        """The first two labels of a series. Callers can make contracts freely, but not series."""
        labels = (tenant, "inline" if contract.startswith("inline@") else contract)
        if len(self._labelled) < MAX_CONTRACT_LABELS:
            self._labelled.add(labels)
        return labels if labels in self._labelled else (tenant, "other")

    def render(self, depths: Iterable[tuple[str, str, int]], tenant: str | None) -> bytes:
        """Prometheus text for one tenant, or for all."""
        self._depth.clear()
        for owner, status, depth in depths:
            self._depth.labels(owner, status).set(depth)
        return generate_latest(self._registry if tenant is None else _OneTenant(self._registry, tenant))

    def _counter(self, name: str, description: str, label: str) -> Counter:
        return Counter(f"assay_{name}", description, ["tenant", "contract", label], registry=self._registry)


@dataclass
class _OneTenant:
    registry: CollectorRegistry
    tenant: str

    def collect(self) -> Iterator[Metric]:
        for family in map(copy, self.registry.collect()):
            family.samples = [sample for sample in family.samples if sample.labels["tenant"] == self.tenant]
            yield family
