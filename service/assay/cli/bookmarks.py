"""The file in which `assay export` keeps how far it has come."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from assay.cli.exports import destination
from assay.errors import AssayError
from assay.jsonvalues import JsonObject, dumps


class _Kept(BaseModel):
    of: JsonObject
    """The filters. Under others, the records before `until` were never exported."""
    since: AwareDatetime | None
    """Where the last export began, for whoever has lost its file."""
    until: AwareDatetime


@dataclass(frozen=True)
class Bookmark:
    path: Path
    filters: JsonObject
    until: datetime | None
    """Where the last export ended. None before the first."""

    def advance(self, since: datetime | None, until: datetime) -> None:
        with destination(self.path) as file:
            file.write(_Kept(of=self.filters, since=since, until=until).model_dump_json(indent=2).encode())


@contextmanager
def hold_bookmark(path: Path, filters: JsonObject) -> Iterator[Bookmark]:
    """Two runs at once would both export the same records, so the second is refused."""
    try:
        # The lock is on a file of its own, since the bookmark's is replaced.
        lock = path.with_name(f".{path.name}.lock").open("a")
    except OSError as error:
        raise AssayError(f"{path} can't be written: {error.strerror}.") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise AssayError(f"Another export is using {path}. Wait for it to end.") from error
        yield Bookmark(path, filters, _read(path, filters))


def _read(path: Path, filters: JsonObject) -> datetime | None:
    try:
        kept = _Kept.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise AssayError(f"{path} can't be read: {error.strerror}.") from error
    except ValidationError as error:
        raise AssayError(f"{path} is not a bookmark. Name a new file, and the export makes it.") from error
    if kept.of != filters:
        raise AssayError(
            f"{path} is the bookmark of another export, {dumps(kept.of)}. Give each its own. "
            f"To go on from it, name a new file and add --since {kept.until.isoformat()}."
        )
    return kept.until
