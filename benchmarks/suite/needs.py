"""Why a benchmark can't run on this host, and what would let it."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from assay.engines.choose import choose_engine
from assay.engines.embedded.engine import EMBEDDED
from assay.extras import has_extra
from assay.settings import ServerKind, Settings
from benchmarks.suite.listing import Benchmark, Group, Server

_PROGRAMS = {"chromium": "Chromium", "psql": "psql", "soffice": "LibreOffice", "tesseract": "Tesseract"}


def lacks(benchmark: Benchmark, data: Path, settings: Settings, postgres: str | None) -> Iterator[str]:
    if missing := [name for name in benchmark.sets if not (data / name).is_dir()]:
        yield f"{data} lacks the data of {', '.join(missing)}."
    if benchmark.uses_postgres and not postgres:
        yield "It needs PostgreSQL: set ASSAY_TEST_POSTGRES_URL to a user that may create databases."
    for program in benchmark.programs:
        if not shutil.which(program):
            yield f"It needs {_PROGRAMS[program]}, and `{program}` is not on PATH."
    if benchmark.languages and shutil.which("tesseract"):
        installed = subprocess.run(
            ["tesseract", "--list-langs"], capture_output=True, text=True
        ).stdout.split()
        if missing := [code for code in benchmark.languages if code not in installed]:
            yield f"Tesseract lacks the languages {', '.join(missing)}."
    if "xgrammar" in benchmark.command and not has_extra("xgrammar"):
        yield "It needs the `xgrammar` extra, which `make benchmarks` installs."
    if benchmark.group is Group.MODEL and (reason := _why_not_this_engine(benchmark.server, settings)):
        yield reason


def _why_not_this_engine(wanted: Server, settings: Settings) -> str | None:
    is_vllm = settings.engine_kind is ServerKind.VLLM
    if wanted is Server.OTHER and is_vllm:
        return "It is for another server, such as Ollama: set ASSAY_ENGINE_KIND=openai and ASSAY_ENGINE_URL."
    if wanted in (Server.VLLM, Server.OWN) and not is_vllm:
        return "It needs vLLM, and ASSAY_ENGINE_KIND names another server."
    if wanted is Server.OWN and settings.engine_url:
        return "It starts vLLM itself. Stop the one at ASSAY_ENGINE_URL, unset that, and run it by its name."
    chosen = choose_engine(settings)
    if chosen.kind is EMBEDDED:
        return f"{chosen.reason} It needs a model on a server: set ASSAY_ENGINE_URL or ASSAY_VLLM_COMMAND."
    return None
