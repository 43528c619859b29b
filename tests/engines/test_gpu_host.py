"""Starting vLLM on a GPU host: the child's environment, and the checks that come first."""

import os
import shlex
import shutil

import psutil
import pytest

from assay.engines.base import EngineMisconfigured
from assay.engines.choose import choose_engine, open_engine, wait_until_ready
from assay.engines.embedded.engine import EMBEDDED
from assay.engines.kind import Severity
from assay.engines.vllm import supervisor
from assay.engines.vllm.preflight import check_host
from assay.engines.vllm.sizing import calls_held_by
from assay.settings import Settings
from support.gpu_host import MISMATCH, GpuHost, card, uuid_of, write_script
from support.processes import eventually
from support.programs import program

BUSY = card(used=6000, processes=[(4_000_001, "/usr/bin/ollama")])
SMALL = card("NVIDIA GeForce RTX 3070", total=8192, reserved=350)
MEDIUM = card("NVIDIA GeForce RTX 3060", total=12288, reserved=380)


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A host on which vLLM would start, until a test changes it."""
    for name in list(os.environ):
        if name.startswith(("ASSAY_", "CUDA_", "VLLM_")) or name in ("CC", "CPATH", "C_INCLUDE_PATH"):
            monkeypatch.delenv(name)
    host = GpuHost(tmp_path)
    for name in ("gcc", "sleep", "ps"):
        (host.tools / name).symlink_to(program(name))
    host.starts = tmp_path / "starts"
    host.starts.touch()
    monkeypatch.setenv("PATH", str(host.tools))
    monkeypatch.setenv("ASSAY_VLLM_COMMAND", str(host.program))
    monkeypatch.setenv("ASSAY_VLLM_ARGS", shlex.join(["--pids", str(host.starts)]))
    monkeypatch.setattr(supervisor, "FIRST_PAUSE_SECONDS", 0.01)
    return host


def said(severity, **options):
    """The messages with that severity, as one text."""
    settings = Settings(**options)
    checks = check_host([settings.vllm_command, *supervisor.vllm_arguments(settings)])
    return "\n".join(check.message for check in checks if check.severity is severity)


def problems(**options):
    return said(Severity.PROBLEM, **options)


def server_of(host):
    return psutil.Process(int(host.starts.read_text().splitlines()[-1].split()[0]))


async def environment_of_the_child(host, **options):
    async with open_engine(Settings(**options)) as engine:
        await wait_until_ready(engine)
        return server_of(host).environ()


async def test_the_sampler_that_needs_a_compiler_is_off_unless_the_operator_wants_it(host, monkeypatch):
    assert (await environment_of_the_child(host))["VLLM_USE_FLASHINFER_SAMPLER"] == "0"
    monkeypatch.setenv("VLLM_USE_FLASHINFER_SAMPLER", "1")
    assert (await environment_of_the_child(host))["VLLM_USE_FLASHINFER_SAMPLER"] == "1"


@pytest.mark.parametrize("reached", ["directly", "through links", "as a copy"])
async def test_the_child_finds_the_tools_beside_vllm_after_the_operators_own(host, tmp_path, reached):
    for name in ("ninja", "sleep"):
        write_script(host.program.with_name(name), "#!/bin/sh\n")
    elsewhere = tmp_path / "vllm"
    if reached == "through links":
        (tmp_path / "link").symlink_to(host.program)
        elsewhere.symlink_to("link")
    elif reached == "as a copy":
        shutil.copy(host.program, elsewhere)

    command = host.program if reached == "directly" else elsewhere
    path = (await environment_of_the_child(host, vllm_command=str(command)))["PATH"]

    assert shutil.which("ninja", path=path) == str(host.program.with_name("ninja"))
    assert shutil.which("sleep", path=path) == str(host.tools / "sleep")


def test_an_ordinary_host_passes_every_check(host):
    compiler, driver, memory = said(Severity.OK).splitlines()
    assert compiler.startswith(f"Compiler: {host.tools}/gcc, with the headers of Python 3.")
    assert driver == "Driver: 580.95.05. vLLM's CUDA 13 needs 580 or newer."
    assert memory == "GPU 0 (NVIDIA A10G) has 22.0 GiB free of 22.0 GiB, and vLLM takes 92% of it, 20.2 GiB."


@pytest.mark.parametrize(("driver", "cuda"), [("575.57.08", "12.9"), ("470.182.03", "11.4")])
def test_an_old_driver_is_refused(host, driver, cuda):
    host.has(card(), driver=driver, cuda=cuda)
    assert problems() == (
        f"NVIDIA's driver is {driver}, and vLLM's CUDA 13 needs 580 or newer. Upgrade the driver, and reboot."
    )


def test_an_old_driver_will_do_for_a_cuda_12_build_or_with_the_compatibility_package(host, monkeypatch):
    host.has(card(), driver="535.183.01", cuda="13.0")
    assert problems() == ""
    host.has(card(), driver="535.183.01", cuda="12.2")
    assert problems() != ""
    with monkeypatch.context() as patch:
        patch.setenv("VLLM_ENABLE_CUDA_COMPATIBILITY", "1")
        assert problems() == ""
    host.installs(cuda="12.9")
    assert problems() == ""


def test_a_broken_driver_is_named_and_not_taken_for_a_missing_gpu(host):
    host.has(card(), error=MISMATCH)
    assert "Driver/library version mismatch" in problems()
    choice = choose_engine(Settings(vllm_command=None))
    assert choice.kind is EMBEDDED
    assert "Driver/library version mismatch" in choice.reason
    assert "reboot" in choice.reason
    host.has()
    assert choose_engine(Settings(vllm_command=None)).reason.startswith("There is no GPU")


def test_a_card_that_cuda_13_dropped_is_refused(host):
    host.has(card("Tesla V100-SXM2-32GB", total=32768, compute_cap="7.0"))
    assert "compute capability 7.0" in problems()
    host.has(card("Tesla T4", total=15360, compute_cap="7.5"))
    assert problems() == ""


def test_a_torch_without_cuda_is_refused_only_under_the_vllm_that_needs_it(host):
    host.installs(cuda=None)
    assert "is built without CUDA" in problems()
    host.installs(cuda=None, requires='flashinfer-python; extra == "flashinfer"')
    host.has(BUSY, driver="470.182.03")
    assert problems() == ""


def test_a_missing_compiler_is_refused_and_cc_names_another(host, monkeypatch):
    (host.tools / "gcc").rename(host.tools / "cc")
    assert "there is no gcc or clang on PATH. Run `apt install gcc" in problems()
    monkeypatch.setenv("CC", "cc")
    assert problems() == ""


def test_the_headers_are_those_of_the_python_that_runs_vllm(host, tmp_path):
    (host.packages / "sitecustomize.py").write_text(
        f"import sysconfig\nsysconfig.get_config_vars()['installed_base'] = {str(tmp_path / 'bare')!r}\n"
    )
    assert f"the headers of {host.program.with_name('python')}, which belong in {tmp_path}/bare" in problems()
    assert "Python.h" in problems()


@pytest.mark.parametrize(
    "start", ["#!/usr/bin/env python3", "#!/bin/sh\n'''exec' \"{python}\" \"$0\" \"$@\"\n' '''"]
)
def test_the_python_is_found_behind_each_kind_of_first_line(host, monkeypatch, start):
    if "env" in start:
        monkeypatch.setenv("PATH", str(host.program.parent), prepend=os.pathsep)
    write_script(host.program, f"{start.format(python=host.program.with_name('python'))}\n{host.script}\n")
    host.has(BUSY)
    assert "ollama" in problems()


def test_a_wrapper_script_may_do_anything_and_so_is_not_refused(host):
    write_script(host.program, '#!/bin/sh\nCUDA_VISIBLE_DEVICES=1 exec other-vllm "$@"\n')
    host.has(BUSY, card())
    assert problems() == ""
    assert "not checked" in said(Severity.NOTE)


def test_a_busy_card_is_refused_with_who_holds_it_and_a_share_that_passes(host):
    host.has(BUSY)
    assert problems() == (
        "GPU 0 (NVIDIA A10G) has 16.1 GiB free of 22.0 GiB, and vLLM takes 92% of it, 20.2 GiB. "
        "Stop /usr/bin/ollama (pid 4000001), or choose another card with CUDA_VISIBLE_DEVICES, "
        "or add `--gpu-memory-utilization 0.70` to ASSAY_VLLM_ARGS."
    )
    assert "takes 70%" in said(Severity.OK, vllm_args="--gpu-memory-utilization 0.70")


def test_no_share_is_offered_that_the_model_would_not_fit_in(host):
    host.has(card(used=16000))
    assert problems().endswith(
        "Stop whatever else uses it, or choose another card with CUDA_VISIBLE_DEVICES."
    )


@pytest.mark.parametrize(
    "arguments",
    [
        "--gpu-memory-utilization=0.6",
        "--gpu_memory_utilization 0.6",
        "--gpu-memory-util 0.6",
        "--device-memory-utilization .6",
        "--gpu-memory-utilization 0.99 -O3 -cc.mode=0 --enforce-eager --gpu-memory-utilization 0.6",
    ],
)
def test_the_share_is_read_however_vllm_lets_it_be_spelt(host, arguments):
    host.has(BUSY)
    assert "takes 60%" in said(Severity.OK, vllm_args=arguments)


@pytest.mark.parametrize(
    "arguments",
    ["--config vllm.yaml", "--gpu-memory-utilization most", "-tp 0", "-tp 4 --nnodes 4", "-tp 4 -tp"],
)
def test_arguments_that_only_vllm_can_judge_are_left_to_it(host, arguments):
    host.has(BUSY)
    assert problems(vllm_args=arguments) == ""
    assert "ASSAY_VLLM_ARGS" in said(Severity.NOTE, vllm_args=arguments)


def test_memory_that_the_driver_reserves_is_not_counted_as_used(host):
    assert problems(vllm_args="--gpu-memory-utilization 0.98") == ""
    assert "may be too tight" in said(Severity.NOTE, vllm_args="--gpu-memory-utilization 0.98")


@pytest.mark.parametrize(
    ("visible", "arguments", "problem"),
    [
        (None, "", "GPU 0"),
        ("1", "", None),
        ("2,0", "", None),
        (uuid_of(1)[:12], "", None),
        (None, "--device-ids 2", None),
        ("1,0", "--device-ids 1", "GPU 0"),
        ("1,2", "-tp 2", None),
        ("1,0", "--data-parallel-size 2", "GPU 0"),
        ("1,7,2", "-tp 2", "needs 2 GPU(s), and may use 1 of this host's 3"),
        ("", "", "may use 0"),
        ("MIG-c6d4f1ef-42e4-5de3-91c7-45d71c87eb3f", "", None),
    ],
)
def test_only_the_cards_that_vllm_will_use_count(host, monkeypatch, visible, arguments, problem):
    host.has(BUSY, card(), card())
    if visible is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    found = problems(vllm_args=arguments)
    assert problem in found if problem else found == ""


def test_among_unlike_cards_a_number_is_trusted_only_in_the_order_of_their_slots(host, monkeypatch):
    host.has(SMALL, card())
    assert problems() == ""
    assert "set CUDA_DEVICE_ORDER=PCI_BUS_ID" in said(Severity.NOTE)
    monkeypatch.setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
    assert "RTX 3070" in problems()


@pytest.mark.parametrize(
    ("cards", "options", "fits"),
    [
        ([SMALL], {}, False),
        ([SMALL], {"model": "a/smaller-one"}, True),
        ([SMALL], {"vllm_args": "-q fp8"}, True),
        ([SMALL, SMALL], {"vllm_args": "--tensor-parallel-size 2"}, True),
        ([SMALL, SMALL], {"vllm_args": "--data-parallel-size 2"}, False),
        ([MEDIUM], {}, True),
        ([MEDIUM], {"concurrency": 256}, False),
        ([MEDIUM], {"context_tokens": 262_144}, False),
        ([card()], {"vllm_args": "--gpu-memory-utilization 0.3"}, False),
    ],
)
def test_a_card_too_small_for_the_default_model_is_refused(host, cards, options, fits):
    host.has(*cards)
    found = problems(**options)
    assert found == "" if fits else "Qwen/Qwen3.5-4B needs at least" in found


@pytest.mark.parametrize("unknown", ["[N/A]", "[Insufficient Permissions]"])
def test_a_card_that_does_not_report_its_memory_is_not_refused(host, unknown):
    host.has(card("NVIDIA GB10", total=unknown, used=unknown, compute_cap=unknown))
    assert problems() == ""
    assert "doesn't report its memory" in said(Severity.NOTE)


def test_without_nvidia_smi_nothing_is_known_and_nothing_is_refused(host):
    (host.tools / "nvidia-smi").unlink()
    assert problems() == ""
    assert "nvidia-smi is not on PATH" in said(Severity.NOTE)


async def test_a_start_that_must_fail_is_not_made_until_the_host_is_mended(host):
    host.has(BUSY, driver="570.172.08", cuda="12.8")
    async with open_engine(Settings()) as engine:
        with pytest.raises(
            EngineMisconfigured, match=r"can't start on this host.*Upgrade the driver.*ollama"
        ):
            await wait_until_ready(engine)
        assert host.starts.read_text() == ""

        host.has(card())
        await eventually(host.starts.read_text)
        assert (await wait_until_ready(engine)).engine == "vllm 0.32.0"


async def test_memory_that_a_dead_server_has_yet_to_give_back_does_not_hold_up_its_restart(host):
    async with open_engine(Settings()) as engine:
        await wait_until_ready(engine)
        host.has(card(used=21000))
        server_of(host).kill()
        await eventually(lambda: len(host.starts.read_text().splitlines()) == 2)
        await wait_until_ready(engine)


async def test_the_card_of_a_running_assay_is_no_fault_but_stops_a_second_one(host):
    async with open_engine(Settings()) as first:
        await wait_until_ready(first)
        host.has(card(used=21000, processes=[(server_of(host).pid, "VLLM::EngineCore")]))
        assert problems() == ""
        async with open_engine(Settings()) as second:
            with pytest.raises(EngineMisconfigured, match="an Assay that is already running"):
                await wait_until_ready(second)


def test_a_share_given_as_a_percentage_is_named(host):
    assert "from 0 to 1" in problems(vllm_args="--gpu-memory-utilization 80")


@pytest.mark.parametrize(
    ("sizes", "options", "calls"),
    [
        ([23028], {}, 88),
        ([15360], {}, 32),
        ([49140], {}, 256),
        ([81559, 23028], {}, 88),
        (["[N/A]"], {}, 32),
        ([81559], {"model": "other"}, 32),
        ([23028], {"vllm_args": "--gpu-memory-utilization 0.7"}, 48),
        ([23028, 23028], {"vllm_args": "--data-parallel-size 2"}, 176),
        ([23028], {"vllm_args": "--max-num-seqs 7"}, 7),
    ],
)
def test_the_calls_in_flight_are_sized_to_the_card(host, sizes, options, calls):
    host.has(*(card(total=size) for size in sizes))
    assert calls_held_by(supervisor.vllm_arguments(Settings(**options))) == calls


async def test_assay_sends_as_many_calls_as_its_vllm_was_started_for(host):
    async with open_engine(Settings()) as engine:
        await wait_until_ready(engine)
        arguments = server_of(host).cmdline()
        assert (engine.concurrency, arguments[arguments.index("--max-num-seqs") + 1]) == (88, "88")
