"""Runs a command for only as long as standard input stays open, then kills the whole process group.

The kernel closes a pipe however its owner dies, so vLLM gives up the GPU even when Assay gets SIGKILL.
The supervisor runs this file as a script, at the head of a new process group.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 10


def main(command: list[str]) -> None:
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        threading.Thread(target=_stop_at_end_of_input, args=(child,), daemon=True).start()
        print(f"vLLM exited with status {child.wait()}.", flush=True)
    except OSError as error:
        print(f"vLLM can't be run: {error}", flush=True)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def _stop_at_end_of_input(child: subprocess.Popen[bytes]) -> None:
    sys.stdin.read()
    os.killpg(os.getpid(), signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        child.wait(GRACE_SECONDS)
    child.kill()


if __name__ == "__main__":
    main(sys.argv[1:])
