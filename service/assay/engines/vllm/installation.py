"""What stands behind a `vllm` program: its Python, the tools beside it, and the build of torch.

That Python need not be Assay's own, since ASSAY_VLLM_COMMAND may name a program in another environment.
"""

import json
import os
import shutil
import subprocess
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from assay.engines.vllm import launch
from assay.settings import Settings

_PATIENCE_SECONDS = 60
# vLLM's Python runs this. It imports neither torch nor vLLM, which would take many seconds.
_DESCRIBE = """
import importlib.metadata, importlib.util, json, os, runpy, sysconfig

torch_folder = os.path.dirname(importlib.util.find_spec("torch").origin)
requirements = importlib.metadata.requires("vllm") or []
scheme = sysconfig.get_default_scheme().replace("posix_local", "posix_prefix")  # As Triton does for Debian.
print(json.dumps({
    "for_cuda": any(each.startswith("flashinfer") and "extra ==" not in each for each in requirements),
    "torch_cuda": runpy.run_path(os.path.join(torch_folder, "version.py"))["cuda"],
    "python_version": sysconfig.get_python_version(),
    "headers": sysconfig.get_paths(scheme)["include"],
}))
"""


@dataclass(frozen=True, kw_only=True)
class Installation:
    python: str
    python_version: str
    headers: str
    """The folder in which Triton looks for `Python.h`."""
    for_cuda: bool
    """Whether this is vLLM's build for NVIDIA's cards, the only one that depends on FlashInfer."""
    torch_cuda: str | None
    """The version of CUDA that torch was built for, such as `13.0`. None for a build without it."""


def vllm_program(settings: Settings) -> str | None:
    """The path of the `vllm` that Assay would start, if there is one."""
    if settings.vllm_command:
        return shutil.which(settings.vllm_command)
    # The extra puts it beside `assay`, in a folder that need not be on PATH.
    return shutil.which("vllm", path=sysconfig.get_path("scripts")) or shutil.which("vllm")


def environment_for(program: str) -> dict[str, str]:
    """The variables to run `program` with. Whatever the operator has set wins over ours."""
    # vLLM's workers would otherwise listen for each other on the machine's outward address.
    environment = {"VLLM_HOST_IP": "127.0.0.1", **launch.ENVIRONMENT, **os.environ}
    # vLLM's kernel builds run `ninja` by name. pip puts it beside `vllm`, in a folder that is on PATH only
    # if someone activated the environment, which systemd, cron and `.venv/bin/assay serve` don't.
    folders = [*os.get_exec_path(), str(Path(program).resolve().parent), str(Path(program).absolute().parent)]
    if python := _python_of(program):
        folders.append(str(Path(python).parent))
    environment["PATH"] = os.pathsep.join(dict.fromkeys(folders))
    return environment


def describe(program: str, environment: Mapping[str, str]) -> Installation | None:
    """None if the program is not one that pip made, such as an operator's own wrapper script."""
    python = _python_of(program)
    if python is None:
        return None
    try:
        output = subprocess.check_output(
            [python, "-c", _DESCRIBE],
            cwd=Path(program).resolve().parent,
            env=environment,
            stderr=subprocess.DEVNULL,
            timeout=_PATIENCE_SECONDS,
        )
        return Installation(python=python, **json.loads(output))
    except (OSError, subprocess.SubprocessError, ValueError):
        return None


def _python_of(program: str) -> str | None:
    """The interpreter that the script's first line names. It stays a link: that is what selects a venv."""
    try:
        with Path(program).open("rb") as script:
            first, second = (os.fsdecode(script.readline(4096)) for _ in range(2))
    except OSError:
        return None
    if second.startswith("'''exec' "):
        # For a path that is long or has a space, pip and uv start the Python beside the script through `sh`.
        return shutil.which("python", path=Path(program).resolve().parent)
    if first.startswith("#!"):
        for word in first.removeprefix("#!").split():  # `/venv/bin/python -s`, or `/usr/bin/env python3`.
            if Path(word).name.startswith("python"):
                return shutil.which(word)
    return None
