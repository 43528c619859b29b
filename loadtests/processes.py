"""Starting the servers that a measurement needs, and reading what they have used."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil

BIN = Path(sys.executable).parent
_STOP_SECONDS = 3


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    url: str

    @property
    def memory_megabytes(self) -> float:
        """Of all its processes. A page that several of them share counts once."""
        total = 0
        for member in _family(self.process):
            with suppress(psutil.NoSuchProcess):
                total += member.memory_full_info().pss
        return total / 1e6


def stand_in(latency: float) -> AbstractContextManager[Server]:
    return serving([sys.executable, "-m", "loadtests.engine", "--port", "0", "--latency", str(latency)])


def assay(**settings: str) -> AbstractContextManager[Server]:
    return serving([str(BIN / "assay"), "serve", "--port", "0"], **settings)


@contextmanager
def serving(command: Sequence[str], **settings: str) -> Iterator[Server]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASSAY_")}
    given = {f"ASSAY_{name.upper()}": value for name, value in settings.items()}
    with NamedTemporaryFile() as output:
        process = subprocess.Popen(command, env=inherited | given, stdout=output, stderr=output)
        log = Path(output.name)
        try:
            while not (found := re.search(r"Listening on (http://[\d.:]+)", log.read_text())):
                if process.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.1)
            yield Server(psutil.Process(process.pid), found[1])
        finally:
            _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Ask first, so that it can remove its temporary files. Then kill whatever is left of it."""
    family = _family(psutil.Process(process.pid)) if process.poll() is None else []
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_STOP_SECONDS)
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


def _family(process: psutil.Process) -> list[psutil.Process]:
    return [*process.children(recursive=True), process]


def cpu_milliseconds(process: psutil.Process) -> float:
    """With that of its children, living or dead."""
    seconds = 0.0
    for member in _family(process):
        with suppress(psutil.NoSuchProcess):  # Its time has passed to its parent.
            times = member.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return 1000 * seconds
