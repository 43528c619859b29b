"""A `vllm` program that needs no model, and an environment with none of the developer's settings."""

import os
import sys
from pathlib import Path

import pytest

FAKE_VLLM = """#!{python}
import asyncio, os, sys
sys.path.append({tests!r})
from support.fake_vllm import FakeVllm

with open({starts!r}, "a") as starts:
    print(os.getpid(), *sys.argv[1:], file=starts)
speculates = "--speculative-config" in sys.argv
if "missing" in sys.argv or (speculates and "cannot-speculate" in sys.argv):
    sys.exit("NotImplementedError: not in this build")

async def serve():
    fake = FakeVllm()
    fake.models = [dict(id="tiny", max_model_len=8000)]
    fake.overrides["/metrics"] = 200, b""
    port = int(sys.argv[sys.argv.index("--port") + 1])
    await (await asyncio.start_server(fake.serve, "127.0.0.1", port)).serve_forever()

asyncio.run(serve())
"""


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in [*os.environ]:
        if name.startswith("ASSAY_") and name not in ("ASSAY_EMBEDDING_MODEL", "ASSAY_TEST_POSTGRES_URL"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.fixture
def vllm_starts(tmp_path, monkeypatch, no_settings):
    """Sets ASSAY_VLLM_COMMAND, and gives a function that lists each start's process id and arguments."""
    program, starts = tmp_path / "vllm", tmp_path / "starts"
    tests = str(Path(__file__).parents[1])
    program.write_text(FAKE_VLLM.format(python=sys.executable, tests=tests, starts=str(starts)))
    program.chmod(0o755)
    starts.touch()
    monkeypatch.setenv("ASSAY_VLLM_COMMAND", str(program))
    return lambda: [line.split() for line in starts.read_text().splitlines()]
