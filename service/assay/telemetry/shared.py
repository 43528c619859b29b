"""One set of metrics for the processes that serve on a host, by prometheus_client's multiprocess mode.

Each process keeps its values in files of its own, and whichever is scraped adds them all up. The files are
named by the process's place and not by its pid. So its replacement counts on from where it stopped, and no
files pile up.
"""

import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from threading import Lock

from prometheus_client import CollectorRegistry, Counter, Gauge, Metric, ProcessCollector, values
from prometheus_client.multiprocess import MultiProcessCollector

from assay.telemetry import grammars

_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_folder: Path | None = None


def share_metrics(folder: Path, place: int) -> None:
    """Call this before anything is counted."""
    global _folder
    _folder = folder
    os.environ[_FOLDER_VARIABLE] = str(folder)
    # The library makes this choice when it is imported, which is before the number of processes is known.
    values.ValueClass = values.MultiProcessValue(lambda: place)  # type: ignore[no-untyped-call]
    grammars.LABELS.journal = file_named("grammars")


def without_shared_metrics(environment: Mapping[str, str]) -> dict[str, str]:
    """For a short-lived program, which would otherwise leave files of its own in the folder."""
    return {name: value for name, value in environment.items() if name != _FOLDER_VARIABLE}


def file_named(name: str) -> Path | None:
    """One that all the processes can use, or None if this one is alone."""
    return _folder / name if _folder else None


def collect(registry: CollectorRegistry) -> Iterator[Metric]:
    """The registry's families, with the samples of all the processes."""
    if _folder is None:
        yield from registry.collect()
        return
    everyones = MultiProcessCollector(None, str(_folder)).collect()  # type: ignore[no-untyped-call]
    by_name = {family.name: family for family in everyones}
    for family in registry.collect():
        yield by_name.get(family.name, family)


class Usage:
    """The usual `process_` series. The library's collector would show only the process that is scraped."""

    def __init__(self, registry: CollectorRegistry) -> None:
        self._collector = ProcessCollector(registry=None)
        self._lock = Lock()
        self._counted_seconds = 0.0
        self._cpu = Counter("process_cpu_seconds", "User and system CPU time.", registry=registry)
        self._gauges: dict[str, Gauge] = {}
        for family in self._collector.collect():  # Only Linux has any.
            if family.type == "gauge":
                self._gauges[family.name] = Gauge(
                    family.name,
                    family.documentation,
                    multiprocess_mode="min" if family.name == "process_start_time_seconds" else "sum",
                    registry=registry,
                )
        self.update()

    def update(self) -> None:
        """A process that shares its metrics calls this now and then, for when another is scraped."""
        with self._lock:
            seconds = time.process_time()
            self._cpu.inc(seconds - self._counted_seconds)
            self._counted_seconds = seconds
            for family in self._collector.collect():
                if family.name in self._gauges:
                    self._gauges[family.name].set(family.samples[0].value)
