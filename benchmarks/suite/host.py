"""The code and the machine that a run's figures belong to."""

import os
import platform
import re
import subprocess
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import psutil

from benchmarks import ROOT
from benchmarks.own_vllm import cards

# Figures are pasted into these while a run is unfinished, which must not start it over.
_PROSE = (":!docs", ":!README.md", ":!CHANGELOG.md")


def commit(root: Path = ROOT) -> str | None:
    """With a digest of the uncommitted changes, if there are any. None outside a clone."""

    def git(*words: str) -> bytes:
        return subprocess.check_output(["git", *words], cwd=root, stderr=subprocess.DEVNULL)

    try:
        name, changes = (
            git("rev-parse", "--short", "HEAD").decode().strip(),
            git("diff", "HEAD", "--", *_PROSE),
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return f"{name}, with uncommitted changes ({sha256(changes).hexdigest()[:8]})" if changes else name


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cpu() -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            name = found[1]
    return f"{name}, {cores()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB"


def gpu() -> str:
    counts = Counter(f"{card.name}, driver {card.driver}" for card in cards())
    return "; ".join(f"{count} × {name}" for name, count in counts.items()) or "None"
