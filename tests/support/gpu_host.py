"""A GPU host in a folder: vLLM's CUDA build in an environment of its own, and `nvidia-smi`.

The Python and the C compiler are real. vLLM is the fake server, and `nvidia-smi` is this file as a script.
"""

import json
import shlex
import sys
import venv
from pathlib import Path

MISMATCH = "Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 580.95"


def card(name="NVIDIA A10G", *, total=23028, reserved=511, used=0, compute_cap="8.6", processes=()):
    """Sizes are in MiB. `processes` are pairs of a pid and a name."""
    free = total - reserved - used if isinstance(total, int) else total
    memory = {"memory.total": total, "memory.used": used, "memory.free": free}
    return {"name": name, "compute_cap": compute_cap, "processes": processes, **memory}


def uuid_of(index):
    return f"GPU-{str(index) * 8}-2d49-4863-197c-9c469071178a"


def write_script(path, text):
    path.write_text(text)
    path.chmod(0o755)


class GpuHost:
    def __init__(self, folder):
        self.tools = folder / "tools"
        """The folder for PATH. It holds `nvidia-smi`."""
        self.tools.mkdir()
        self._state = folder / "gpus.json"
        nvidia_smi = shlex.join([sys.executable, "-IS", __file__, str(self._state)])
        write_script(self.tools / "nvidia-smi", f'#!/bin/sh\nexec {nvidia_smi} "$@"\n')
        self.has(card())

        venv.create(folder / "env", symlinks=True)
        self.program = folder / "env/bin/vllm"
        [self.packages] = folder.glob("env/lib/python*/site-packages")
        server = [sys.executable, str(Path(__file__).with_name("fake_vllm.py"))]
        self.script = f"import os, sys\nos.execv({sys.executable!r}, {server!r} + sys.argv[1:])"
        write_script(self.program, f"#!{folder}/env/bin/python\n{self.script}\n")
        (self.packages / "torch").mkdir()
        (self.packages / "torch/__init__.py").write_text("raise ImportError('Too slow for a check.')")
        (self.packages / "vllm-0.32.0.dist-info").mkdir()
        self.installs(cuda="13.0")

    def has(self, *cards, driver="580.95.05", cuda="13.0", error=None):
        self._state.write_text(json.dumps({"cards": cards, "driver": driver, "cuda": cuda, "error": error}))

    def installs(self, *, cuda, requires="flashinfer-python==0.7.0.post1"):
        (self.packages / "torch/version.py").write_text(f"cuda = {cuda!r}\n")
        (self.packages / "vllm-0.32.0.dist-info/METADATA").write_text(
            f"Metadata-Version: 2.4\nName: vllm\nVersion: 0.32.0\nRequires-Dist: {requires}\n"
        )


def _nvidia_smi(state, query="", output_format=None):
    """Prints what the real one does, errors too, on standard output. Returns its exit status."""
    if state["error"] or not state["cards"]:
        print(state["error"] or "No devices were found")
        return 18 if state["error"] else 6
    driver = state["driver"]
    cards, processes = [], []
    for index, each in enumerate(state["cards"]):
        cards.append(each | {"index": index, "uuid": uuid_of(index), "driver_version": driver})
        for pid, name in each["processes"]:
            processes.append({"gpu_uuid": uuid_of(index), "pid": pid, "process_name": name})
    if not query:
        print(f"| NVIDIA-SMI {driver}      Driver Version: {driver}      CUDA Version: {state['cuda']}     |")
        return 0
    if query == "--list-gpus":
        for each in cards:
            print(f"GPU {each['index']}: {each['name']} (UUID: {each['uuid']})")
        return 0
    assert output_format == "--format=csv,noheader,nounits"
    option, fields = query.split("=")
    if "compute_cap" in fields and int(driver.partition(".")[0]) <= 470:
        print('Field "compute_cap" is not a valid field to query.\n')
        return 2
    for row in {"--query-gpu": cards, "--query-compute-apps": processes}[option]:
        print(*(row[field] for field in fields.split(",")), sep=", ")
    return 0


if __name__ == "__main__":
    sys.exit(_nvidia_smi(json.loads(Path(sys.argv[1]).read_text()), *sys.argv[2:]))
