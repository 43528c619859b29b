import asyncio
import os
import socket
import subprocess
import sys
import sysconfig
from contextlib import nullcontext

import pytest

from assay.cli.doctor import doctor
from assay.engines import choose
from assay.engines.base import EngineMisconfigured, EngineUnavailable
from assay.engines.choose import choose_engine, open_engine, wait_until_ready
from assay.engines.embedded.engine import EMBEDDED
from assay.engines.kind import Diagnosis, EngineKind, Severity, Unwanted, Wanted
from assay.engines.vllm.remote import REMOTE
from assay.engines.vllm.supervisor import SUPERVISED
from assay.settings import Backend, Settings


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Sets up a machine that has only what is named: `gpu`, `vllm`, `local`."""
    for name in [*filter(lambda name: name.startswith("ASSAY_"), os.environ), "CUDA_VISIBLE_DEVICES"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path))

    def having(*parts):
        monkeypatch.setattr("assay.engines.embedded.engine.has_extra", lambda _: "local" in parts)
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
            REMOTE,
            "URL is set",
        ),
        (["vllm", "local"], {"vllm_command": "vllm"}, SUPERVISED, "COMMAND is set"),
        (["gpu", "vllm", "local"], {}, SUPERVISED, "is a GPU"),
        (["vllm", "local"], {}, EMBEDDED, "no GPU"),
        (["gpu", "local"], {}, EMBEDDED, "vLLM is not installed"),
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
    assert choose_engine(Settings()).kind is EMBEDDED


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


def test_an_engine_that_a_setting_demands_has_no_stand_in(machine):
    machine("gpu", "local")
    assert choose_engine(Settings()).kind is EMBEDDED
    assert choose_engine(Settings(vllm_command="vlm")).kind is SUPERVISED


def test_one_entry_in_the_list_adds_an_engine(machine, monkeypatch, tmp_path, capsys):
    abacus = object()

    def assess(settings):
        return Wanted(reason="It has beads.") if settings.model == "beads" else Unwanted("It has no beads.")

    async def examine(settings):
        return [Diagnosis(Severity.NOTE, "One bead is stuck.")]

    async def opened():
        async with open_engine(Settings()) as engine:
            return engine

    kind = EngineKind(name="abacus", assess=assess, open=lambda _: nullcontext(abacus), examine=examine)
    monkeypatch.setattr(choose, "ENGINE_KINDS", [kind, *choose.ENGINE_KINDS])
    machine("local")
    assert choose_engine(Settings()).kind is EMBEDDED

    monkeypatch.setenv("ASSAY_MODEL", "beads")
    monkeypatch.setenv("ASSAY_DATA_DIR", str(tmp_path))
    assert asyncio.run(opened()) is abacus
    doctor()
    assert "ok      Engine: abacus. It has beads.\nnote    One bead is stuck.\n" in capsys.readouterr().out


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
            with pytest.raises(EngineUnavailable, match=f"No answer from the engine at {url}"):
                await wait_until_ready(engine)


def test_importing_the_engines_does_not_import_torch():
    code = "import sys, assay.engines.choose; print({'torch', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
