import os
import socket
import subprocess
import sys

import pytest

from assay.engines import choose
from assay.engines.base import EngineMisconfigured, EngineUnavailable
from assay.engines.choose import EngineKind, choose_engine, open_engine, wait_until_ready
from assay.settings import Backend, Settings


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Sets up a machine that has only what is named: `gpu`, `vllm`, `local`."""
    for name in [*filter(lambda name: name.startswith("ASSAY_"), os.environ), "CUDA_VISIBLE_DEVICES"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(choose.sysconfig, "get_path", lambda _: str(tmp_path))

    def having(*parts):
        monkeypatch.setattr(choose, "has_extra", lambda _: "local" in parts)
        for part, program in {"gpu": "nvidia-smi", "vllm": "vllm"}.items():
            if part in parts:
                (tmp_path / program).write_text("#!/bin/sh\necho 'GPU 0: A10G'\n")
                (tmp_path / program).chmod(0o755)

    return having


@pytest.mark.parametrize(
    ("parts", "options", "kind", "reason"),
    [
        (
            ["gpu", "vllm"],
            {"engine_url": "http://a", "vllm_command": "vllm"},
            EngineKind.REMOTE,
            "URL is set",
        ),
        (["vllm", "local"], {"vllm_command": "vllm"}, EngineKind.SUPERVISED, "COMMAND is set"),
        (["gpu", "vllm", "local"], {}, EngineKind.SUPERVISED, "is a GPU"),
        (["vllm", "local"], {}, EngineKind.EMBEDDED, "no GPU"),
        (["gpu", "local"], {}, EngineKind.EMBEDDED, "vLLM is not installed"),
    ],
)
def test_the_engine_follows_from_the_settings_and_the_machine(machine, parts, options, kind, reason):
    machine(*parts)
    choice = choose_engine(Settings(**options))
    assert (choice.kind, choice.problem) == (kind, None)
    assert reason in choice.reason


def test_a_hidden_gpu_does_not_count(machine, monkeypatch):
    machine("gpu", "vllm", "local")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert choose_engine(Settings()).kind is EngineKind.EMBEDDED


@pytest.mark.parametrize(
    ("parts", "options", "fix"),
    [
        ([], {}, r"pip install '\.\[local\]'"),
        (["gpu"], {}, r"pip install '\.\[vllm\]'"),
        (["local"], {"vllm_command": "vlm"}, "ASSAY_VLLM_COMMAND is vlm"),
        (["local"], {"grammar_backend": Backend.XGRAMMAR}, "Unset ASSAY_GRAMMAR_BACKEND"),
    ],
)
async def test_an_engine_that_cannot_start_is_refused_with_the_fix(machine, parts, options, fix):
    machine(*parts)
    with pytest.raises(EngineMisconfigured, match=fix):
        async with open_engine(Settings(**options)):
            pass


async def test_the_settings_reach_a_remote_engine(server):
    server.api_key, server.backend = "sesame", "xgrammar"
    server.models.append({"id": "second", "max_model_len": 2000})
    options = {"engine_api_key": "sesame", "model": "second", "grammar_backend": "xgrammar", "concurrency": 3}
    async with open_engine(Settings(engine_url=server.url, **options)) as engine:
        assert ((await wait_until_ready(engine)).context_tokens, engine.concurrency) == (2000, 3)


async def test_a_url_that_does_not_answer_opens_but_is_not_waited_for():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        async with open_engine(Settings(engine_url=url)) as engine:
            with pytest.raises(EngineUnavailable, match=f"No answer from vLLM at {url}"):
                await wait_until_ready(engine)


def test_importing_the_engines_does_not_import_torch():
    code = "import sys, assay.engines.choose; print({'torch', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
