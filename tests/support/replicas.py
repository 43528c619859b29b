"""Real processes on loopback, which a test can kill and start again."""

import os
import re
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path

from support.ports import reserved_port
from support.processes import eventually

ASSAY = str(Path(sysconfig.get_path("scripts"), "assay"))


def environment(**settings):
    """This process's environment, with only the given settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASSAY_")}
    return inherited | {f"ASSAY_{name.upper()}": str(value) for name, value in settings.items()}


class Process:
    def __init__(self, command, env, log):
        self._command, self._env, self.log = command, env, log
        self.popen = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("a") as log:
            self.popen = subprocess.Popen(self._command, env=self._env, stdout=log, stderr=log)

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Replica(Process):
    """`assay serve` on a port of its own choosing. `url` is None unless it is listening."""

    def __init__(self, log, **settings):
        super().__init__([ASSAY, "serve", "--port", "0"], environment(**settings), log)
        self.url = None
        self._starts = 0

    def start(self):
        self._starts += 1
        super().start()

    def kill(self):
        self.url = None
        super().kill()

    async def listening(self):
        def urls():
            assert self.popen.poll() is None, self.log.read_text()
            return re.findall(r"Listening on (\S+)", self.log.read_text())

        await eventually(lambda: len(urls()) == self._starts)
        self.url = urls()[-1]
        return self.url


@contextmanager
def stand_in_engine(log):
    port = reserved_port()
    env = environment() | {"PYTHONPATH": os.pathsep.join(map(str, Path(__file__).parents[1:3]))}
    with Process([sys.executable, "-m", "support.stand_in", str(port)], env, log) as engine:
        engine.url = f"http://127.0.0.1:{port}"
        yield engine
