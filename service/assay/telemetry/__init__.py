"""Logs and metrics. Neither ever holds a document's text or a record's free values."""

from assay.telemetry.labels import MAX_CONTRACT_LABELS
from assay.telemetry.logs import QuietFormatter, configure_logging
from assay.telemetry.metrics import Metrics

__all__ = ["MAX_CONTRACT_LABELS", "Metrics", "QuietFormatter", "configure_logging"]
