"""The parts of a submission: its body, its idempotency key, and how long to wait for its outcome."""

import math
import os
import re
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from assay_client.errors import AssayError
from assay_client.exchange import Steps
from assay_client.jsonvalues import dumps

Document: TypeAlias = str | bytes | os.PathLike[str]
"""A `str` is always the text itself, and never a file's name."""

JSON = {"Content-Type": "application/json"}
_HELD_SECONDS = 30  # How long the service may hold a submission open: less than proxies commonly allow.
_FIRST_POLL, _SLOWEST_POLL = 0.1, 2.0
_UNSENDABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def body_of(document: Document, fields: dict[str, Any], headers: Mapping[str, Any]) -> Steps[dict[str, Any]]:
    """The options of a request that sends a document: JSON for text, and a form for a file."""
    if isinstance(document, str):
        return {"content": dumps(fields | {"text": document}), "headers": {**headers, **JSON}}
    content = document if isinstance(document, bytes) else (yield Path(document))
    parts = {name: each if isinstance(each, str) else dumps(each) for name, each in fields.items()}
    own_name = "document" if isinstance(document, bytes) else Path(document).name
    file_name = _UNSENDABLE.sub("\ufffd", parts.pop("file_name", "") or own_name)
    return {"data": parts, "files": {"file": (file_name, content)}, "headers": headers}


@contextmanager
def idempotent(key: str | None) -> Iterator[str]:
    key = uuid.uuid4().hex if key is None else key
    if key != key.strip(" ") or _UNSENDABLE.search(key):
        raise ValueError("An idempotency key can't hold control codes, or begin or end with a space.")
    try:
        yield key
    except AssayError as error:
        error.idempotency_key = key
        raise


def preference_for(deadline: float | None) -> str:
    """That the service hold a submission open for its outcome or, with no `deadline`, answer at once."""
    if deadline is None:
        return "respond-async"
    return f"wait={math.ceil(min(_HELD_SECONDS, max(0, deadline - time.monotonic())))}"


def pauses_until(deadline: float) -> Iterator[float]:
    """Between polls. They grow, and end at the deadline."""
    pause = _FIRST_POLL
    while (left := deadline - time.monotonic()) > 0:
        yield min(pause, left)
        pause = min(pause * 1.5, _SLOWEST_POLL)
