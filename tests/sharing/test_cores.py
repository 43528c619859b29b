"""What a container's limits leave of the host, and how many processes serve on it."""

import pytest

from assay.api.processes import count
from assay.settings import Settings
from assay.sharing import cores

GIB = 2**30
REMOTE = {"engine_url": "http://127.0.0.1:8000"}


@pytest.mark.parametrize(
    ("membership", "files", "usable"),
    [
        ("0::/", {"cpu.max": "250000 100000", "memory.max": str(GIB)}, 3),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "50000 100000", "a/memory.max": str(GIB)}, 1),
        ("0::/", {"cpu.max": "max 100000", "memory.max": str(GIB)}, 6),
        (
            "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1",
            {
                "cpu/cpu.cfs_quota_us": "200000",
                "cpu/cpu.cfs_period_us": "100000",
                "memory/memory.limit_in_bytes": str(GIB),
            },
            2,
        ),
    ],
)
def test_a_control_groups_limits_hold(tmp_path, monkeypatch, membership, files, usable):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(cores, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cores, "_CGROUPS", tmp_path)
    monkeypatch.setattr(cores, "_cpu_limit", cores._cpu_limit.__wrapped__)
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: range(6))
    assert (cores.usable_cores(), cores.usable_memory_bytes()) == (usable, GIB)


@pytest.mark.parametrize(
    ("settings", "memory_gib", "processes"),
    [
        (REMOTE, 64, 8),
        (REMOTE, 4, 1),
        (REMOTE, 7, 3),
        (REMOTE | {"concurrency": 8}, 64, 2),
        (REMOTE | {"engine_kind": "openai"}, 64, 1),
        (REMOTE | {"processes": 12}, 4, 12),
        (REMOTE | {"processes": 4, "concurrency": 1}, 64, 1),
        ({"engine_url": None, "processes": 4}, 64, 1),  # The embedded engine.
    ],
)
def test_how_many_processes_serve_on_eight_cores(monkeypatch, settings, memory_gib, processes):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    monkeypatch.setattr(count, "usable_cores", lambda: 8)
    monkeypatch.setattr(count, "usable_memory_bytes", lambda: memory_gib * GIB)
    assert count.count_processes(Settings(**settings)).number == processes
