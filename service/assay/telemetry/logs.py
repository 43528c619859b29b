"""Log lines, as text or JSON. A call adds fields with `extra=fields(...)`, and a task with `bind(...)`."""

import json
import logging
import sys
import traceback
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any

from assay.settings import LogFormat

_TEXT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
_bound: ContextVar[Mapping[str, str]] = ContextVar("bound", default=MappingProxyType({}))


def bind(**ids: str) -> None:
    """Put these ids, and no earlier ones, on each line that this task logs from now on."""
    _bound.set(ids)


def fields(**values: object) -> dict[str, object]:
    """The `extra` of a line whose JSON form has these keys too."""
    return {"fields": values}


class QuietFormatter(logging.Formatter):
    """Shows an exception's type and where it came from, but not its message, which may quote a document."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own rendering here.
        return super().format(record)

    def formatMessage(self, record: logging.LogRecord) -> str:
        ids = (f"{name}={value}" for name, value in _bound.get().items() if value not in record.message)
        return " ".join([super().formatMessage(record), *ids])

    def formatException(self, ei: Any) -> str:
        error: BaseException | None = ei[1]
        chain: list[BaseException] = []
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\nwhich led to\n".join(
            "".join(traceback.format_tb(each.__traceback__)) + type(each).__qualname__ for each in chain[::-1]
        )


class JsonFormatter(QuietFormatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage().strip(),
            **_bound.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


def configure_logging(level: int = logging.INFO) -> None:
    """Log to standard error, as text."""
    handler = logging.StreamHandler()
    handler.setFormatter(QuietFormatter(_TEXT))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("assay").setLevel(level)
    # It quotes the bytes of a malformed body.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)


def use_log_format(wanted: LogFormat) -> None:
    """Change the format of what `configure_logging` set up. A host program's own handlers are left alone."""
    as_text = sys.stderr.isatty() if wanted is LogFormat.AUTO else wanted is LogFormat.TEXT
    for handler in logging.getLogger().handlers:
        if isinstance(handler.formatter, QuietFormatter):
            handler.setFormatter(QuietFormatter(_TEXT) if as_text else JsonFormatter())
