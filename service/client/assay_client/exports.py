"""Receiving an export, and making sure that all of it came."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp
from typing import IO, Literal, TypeAlias

from assay_client.errors import CutOff
from assay_client.outcomes import View

ExportFormat: TypeAlias = Literal["jsonl", "csv", "xlsx"]
ExportStatus: TypeAlias = Literal["accepted", "needs_review", "rejected", "failed"]
Destination: TypeAlias = str | os.PathLike[str] | IO[bytes]

_SEAL_BYTES = 256


class Exported(View):
    until: datetime
    """Where its window ends. Pass it as `since` next time, and nothing is missed or doubled."""
    records: int
    revised: int
    """How many were reported after they were accepted. Each replaces any earlier record with its `id`."""


class Unsealer:
    """Passes a download on to a file, bar its last bytes. Those are the service's seal on the others."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._digest = sha256()
        self._tail = b""

    def receive(self, piece: bytes) -> None:
        received = self._tail + piece
        content, self._tail = received[:-_SEAL_BYTES], received[-_SEAL_BYTES:]
        self._digest.update(content)
        self._file.write(content)

    def finish(self, until: datetime) -> Exported:
        with suppress(ValueError, KeyError, TypeError):
            seal = json.loads(self._tail)
            if seal["sha256"] == self._digest.hexdigest():
                return Exported(until=until, records=seal["records"], revised=seal["revised"])
        raise CutOff("The export was cut off before its end. Run it again, from the same time.")


def format_of(to: Destination, rows: str | None) -> str:
    suffix = Path(to).suffix.lower()[1:] if isinstance(to, str | os.PathLike) else ""
    if suffix in ("jsonl", "csv", "xlsx"):
        return suffix
    return "jsonl" if rows is None else "csv"


def written_time(moment: datetime | None) -> str | None:
    if moment is not None and moment.utcoffset() is None:
        raise ValueError("Give `since` and `until` a time zone, as `datetime.now(UTC)` has.")
    return None if moment is None else moment.isoformat()


@contextmanager
def opened(to: Destination) -> Iterator[IO[bytes]]:
    """A path is replaced only if all goes well, by a file that only its owner can read."""
    if not isinstance(to, str | os.PathLike):
        yield to
        return
    path = Path(to)
    descriptor, name = mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
