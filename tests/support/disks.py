"""A small filesystem that can really be filled, and programs that are not root. Neither needs privileges."""

import errno
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.programs import program, succeeds

# In a user namespace of its own a program is an ordinary user, whom a file's permissions do bind.
UNPRIVILEGED = ["unshare", "--map-user=1000", "--map-group=1000"]


def require_namespaces():
    if not succeeds([program("unshare"), "--map-root-user", "--mount", *UNPRIVILEGED, "true"]):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("This machine doesn't allow user namespaces.")


class SmallDisk:
    """It is mounted on `path`, but only for programs whose command starts with `inside`."""

    def __init__(self, path, pid):
        self.path = path
        self.inside = [program("nsenter"), f"--target={pid}", "--user", "--mount", "--preserve-credentials"]
        self._filler = Path(f"/proc/{pid}/root{path}/filler")

    def fill(self):
        with self._filler.open("ab", buffering=0) as filler, pytest.raises(OSError) as raised:  # noqa: PT011, PT012
            while True:
                filler.write(bytes(65_536))
        assert raised.value.errno == errno.ENOSPC

    def free(self):
        self._filler.unlink()


@contextmanager
def small_disk(path, megabytes):
    require_namespaces()
    path.mkdir()
    # The mount lasts as long as this shell, which waits for its input to end.
    script = f'mount -t tmpfs -o size={megabytes}m,mode=700 small "$0" && echo mounted && read _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield SmallDisk(path, holder.pid)
