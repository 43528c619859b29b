"""The grammar cache's series. The cache belongs to the process, and so to no tenant or service."""

from prometheus_client import Counter, Histogram

from assay.telemetry.labels import ContractLabels

LABELS = ContractLabels()
LOOKUPS = Counter("assay_grammar_lookups", "Grammars asked of the cache.", ["contract"], registry=None)
COMPILE_SECONDS = Histogram(
    "assay_grammar_compile_seconds",
    "Time to lower and check a grammar that was not in the cache.",
    ["contract"],
    buckets=(0.001, 0.01, 0.1, 1, 10),
    registry=None,
)
