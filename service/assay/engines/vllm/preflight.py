"""Whether vLLM can start on this host's GPUs. `assay doctor` and the supervisor both ask.

vLLM finds each of these faults itself, but only after minutes of downloading and loading, and it reports
them deep in a traceback. A check stops a start only if that is bound to fail. When in doubt, it is a note.
"""

import math
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from assay.engines.kind import Diagnosis, Severity
from assay.engines.vllm import gpus, launch
from assay.engines.vllm.demands import Demands, demands_of
from assay.engines.vllm.gpus import Card
from assay.engines.vllm.installation import Installation, describe, environment_for
from assay.shares import exact_percent

# By CUDA's major version, from NVIDIA's release notes.
_OLDEST_DRIVER = {12: 525, 13: 580}
_OLDEST_COMPUTE_CAPABILITY = {13: 7.5}
# vLLM measures the free memory once it has opened the card, which itself takes up to about this much.
_CUDA_CONTEXT_MIB = 600
_LEAST_FOR_ANY_MODEL_MIB = 2048
_COMPILE_SECONDS = 60


def check_host(command: Sequence[str]) -> list[Diagnosis]:
    """`command` is the `vllm` program and its arguments. This blocks for up to a few seconds."""
    program, *arguments = command
    environment = environment_for(program)
    installation = describe(program, environment)
    if installation is None:
        message = (
            f"The driver, the compiler and the GPU's memory are not checked: {program} is not the script "
            "of a Python that has vLLM and torch."
        )
        return [Diagnosis(Severity.NOTE, message)]
    if not installation.for_cuda:
        return [Diagnosis(Severity.NOTE, "This vLLM is not built for NVIDIA's cards, so none is checked.")]
    if installation.torch_cuda is None:
        message = (
            f"The torch of {installation.python} is built without CUDA, so vLLM can't use a GPU. Uninstall "
            "torch, unset UV_TORCH_BACKEND and PIP_FIND_LINKS, and install the `vllm` extra again."
        )
        return [Diagnosis(Severity.PROBLEM, message)]
    cuda = int(installation.torch_cuda.partition(".")[0])
    return [_compiler(installation, environment), *_driver_and_cards(cuda, demands_of(arguments))]


def _compiler(installation: Installation, environment: Mapping[str, str]) -> Diagnosis:
    """Triton compiles a small Python extension to launch its kernels, with CC, or else gcc, or else clang."""
    names = [environment["CC"]] if "CC" in environment else ["gcc", "clang"]
    found = [path for name in names if (path := shutil.which(name, path=environment["PATH"]))]
    version = installation.python_version
    fix = (
        f"Run `apt install gcc libc6-dev python{version}-dev`, or `dnf install gcc python{version}-devel`, "
        "or set CC to a C compiler."
    )
    if not found:
        missing = " or ".join(names) or "program named by the empty CC"
        return Diagnosis(
            Severity.PROBLEM, f"vLLM needs a C compiler, and there is no {missing} on PATH. {fix}"
        )
    compiler = found[0]
    try:
        run = subprocess.run(
            [compiler, "-fsyntax-only", f"-I{installation.headers}", "-x", "c", "-"],
            input="#include <Python.h>\n",
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_COMPILE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Diagnosis(Severity.NOTE, f"The compiler is not checked: {error}.")
    if run.returncode != 0:
        errors = [line for line in run.stderr.splitlines() if "error" in line] or [run.stderr.strip()]
        message = (
            f"vLLM compiles C against the headers of {installation.python}, which belong in "
            f"{installation.headers}, and {compiler} can't: {errors[0]}. {fix}"
        )
        return Diagnosis(Severity.PROBLEM, message)
    return Diagnosis(Severity.OK, f"Compiler: {compiler}, with the headers of Python {version}.")


def _driver_and_cards(cuda: int, demands: Demands | None) -> Iterator[Diagnosis]:
    try:
        cards = gpus.cards()
    except gpus.DriverFault as fault:
        yield Diagnosis(Severity.PROBLEM, driver_fault_message(fault))
        return
    except gpus.NoReport as reason:
        yield Diagnosis(Severity.NOTE, f"The driver and the GPU's memory are not checked: {reason}.")
        return
    if not cards:
        yield Diagnosis(
            Severity.NOTE, "The driver and the GPU's memory are not checked: nvidia-smi lists no card."
        )
        return
    yield _driver(cards[0].driver, cuda)
    if demands is None:
        yield Diagnosis(
            Severity.NOTE, "The GPU's memory is not checked: only vLLM can interpret ASSAY_VLLM_ARGS."
        )
    elif not 0 < demands.share <= 1:
        yield Diagnosis(
            Severity.PROBLEM, "Give --gpu-memory-utilization as a share from 0 to 1, such as 0.8."
        )
    else:
        yield from _cards(cards, cuda, demands)


def driver_fault_message(fault: gpus.DriverFault) -> str:
    return (
        f"NVIDIA's driver doesn't work. nvidia-smi says: {fault}. If the driver was just upgraded, reboot. "
        f"Otherwise install driver {max(_OLDEST_DRIVER.values())} or newer."
    )


def _driver(driver: str, cuda: int) -> Diagnosis:
    oldest, major = _OLDEST_DRIVER.get(cuda), driver.partition(".")[0]
    if oldest is None or not major.isdecimal():
        return Diagnosis(Severity.NOTE, f"Driver: {driver}, which is not checked against CUDA {cuda}.")
    if int(major) >= oldest:
        return Diagnosis(Severity.OK, f"Driver: {driver}. vLLM's CUDA {cuda} needs {oldest} or newer.")
    message = f"NVIDIA's driver is {driver}, and vLLM's CUDA {cuda} needs {oldest} or newer."
    asked_for = os.environ.get("VLLM_ENABLE_CUDA_COMPATIBILITY", "").strip().lower() in ("1", "true")
    if asked_for or (gpus.newest_cuda() or 0) >= cuda:
        return Diagnosis(Severity.NOTE, f"{message} It will depend on NVIDIA's compatibility package.")
    return Diagnosis(Severity.PROBLEM, f"{message} Upgrade the driver, and reboot.")


def _cards(cards: list[Card], cuda: int, demands: Demands) -> Iterator[Diagnosis]:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if "MIG-" in (visible or ""):
        yield Diagnosis(
            Severity.NOTE, "The GPU's memory is not checked: CUDA_VISIBLE_DEVICES names a MIG slice."
        )
        return
    usable = cards if visible is None else gpus.select(cards, visible)
    if demands.device_ids:
        usable = gpus.select(usable, demands.device_ids)
    if len(usable) < demands.cards:
        message = (
            f"vLLM needs {demands.cards} GPU(s), and may use {len(usable)} of this host's {len(cards)}. "
            "Check CUDA_VISIBLE_DEVICES, and --device-ids and the parallel sizes in ASSAY_VLLM_ARGS."
        )
        yield Diagnosis(Severity.PROBLEM, message)
        return
    # nvidia-smi numbers cards by their slot, and CUDA puts the fastest first. Among unlike cards, a number
    # may so mean another card to vLLM than it does here.
    sure_which = (
        len({card.name for card in cards}) == 1
        or os.environ.get("CUDA_DEVICE_ORDER") == "PCI_BUS_ID"
        or (visible or "").startswith("GPU-")
    )
    for card in usable[: demands.cards]:
        diagnosis = _too_old(card, cuda) or _memory(card, demands)
        if diagnosis.stops_a_start and not sure_which:
            doubt = "vLLM may pick another of these unlike cards: set CUDA_DEVICE_ORDER=PCI_BUS_ID."
            diagnosis = Diagnosis(Severity.NOTE, f"{diagnosis.message} {doubt}")
        yield diagnosis


def _too_old(card: Card, cuda: int) -> Diagnosis | None:
    oldest = _OLDEST_COMPUTE_CAPABILITY.get(cuda, 0)
    if card.compute_capability is None or card.compute_capability >= oldest:
        return None
    message = (
        f"{card} has compute capability {card.compute_capability}, and vLLM's CUDA {cuda} needs {oldest} "
        "or more. Use a newer card. To run on the CPU, set CUDA_VISIBLE_DEVICES=-1, and no "
        "ASSAY_VLLM_COMMAND."
    )
    return Diagnosis(Severity.PROBLEM, message)


def _memory(card: Card, demands: Demands) -> Diagnosis:
    if card.free_mib is None or not card.total_mib:
        return Diagnosis(Severity.NOTE, f"{card} doesn't report its memory, so that is not checked.")
    taken_mib = demands.share * card.total_mib
    takes = f"vLLM takes {exact_percent(demands.share)} of it, {_gib(taken_mib)}"
    if demands.least_mib and taken_mib < demands.least_mib:
        message = (
            f"{card} has {_gib(card.total_mib)}, and {takes}. {launch.GPU_MODEL} needs at least "
            f"{_gib(demands.least_mib)} with these settings. Set ASSAY_MODEL to a smaller or quantised "
            "model, lower ASSAY_CONTEXT_TOKENS and ASSAY_CONCURRENCY, or give vLLM more memory."
        )
        return Diagnosis(Severity.PROBLEM, message)
    state = f"{card} has {_gib(card.free_mib)} free of {_gib(card.total_mib)}, and {takes}."
    if card.free_mib >= taken_mib + _CUDA_CONTEXT_MIB:
        return Diagnosis(Severity.OK, state)
    processes = gpus.processes_on(card)
    fix = _how_to_make_room(processes, card.free_mib, card.total_mib, demands)
    if card.free_mib >= taken_mib:
        return Diagnosis(Severity.NOTE, f"{state} That may be too tight. {fix}")
    if any(_is_supervised(process.pid) for process in processes):
        return Diagnosis(
            Severity.IN_USE, f"{card} is in use by the vLLM of an Assay that is already running."
        )
    return Diagnosis(Severity.PROBLEM, f"{state} {fix}")


def _how_to_make_room(processes: list[gpus.CardUser], free_mib: int, total_mib: int, demands: Demands) -> str:
    others = ", ".join(f"{process.name} (pid {process.pid})" for process in processes)
    fix = f"Stop {others or 'whatever else uses it'}, or choose another card with CUDA_VISIBLE_DEVICES"
    share = math.floor(100 * (free_mib - _CUDA_CONTEXT_MIB) / total_mib) / 100
    if share * total_mib > (demands.least_mib or _LEAST_FOR_ANY_MODEL_MIB):
        return f"{fix}, or add `--gpu-memory-utilization {share:.2f}` to ASSAY_VLLM_ARGS."
    return f"{fix}."


def _is_supervised(pid: int) -> bool:
    """Every process of a supervised vLLM is in a group that the tether leads."""
    try:
        leader = Path(f"/proc/{os.getpgid(pid)}/cmdline").read_bytes()
    except OSError:
        return False
    # The other Assay may be installed elsewhere, or be another version, so only the path's end is compared.
    return re.search(rb"assay/engines/(vllm/)?tether\.py", leader) is not None


def _gib(mib: float) -> str:
    return f"{mib / 1024:.1f} GiB"
