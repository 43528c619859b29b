"""Runs the chosen benchmarks in order, and writes their report as they finish."""

import platform
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from assay.cli.waiting import ready_engine
from assay.concurrency import for_each
from assay.errors import AssayError
from assay.settings import Settings
from benchmarks.own_vllm import own_vllm
from benchmarks.suite import host, process
from benchmarks.suite.listing import Benchmark, Group
from benchmarks.suite.needs import lacks
from benchmarks.suite.process import Ran, Surroundings

_QUOTED_LINES = 12


class Runner:
    """In `folder` it keeps report.md, each benchmark's log, and in finished/ the sections to resume from."""

    def __init__(self, around: Surroundings, folder: Path, *, jobs: int, resumes: bool) -> None:
        self._around = around
        self._folder = folder
        self._jobs = jobs
        commit = host.commit()
        self._resumes = resumes and commit is not None
        self._header = {
            "Commit": commit or "Unknown, so no earlier result is used",
            "CPU": host.cpu(),
            "GPU": host.gpu(),
            "Python": platform.python_version(),
        }
        self._engine = ""
        """Its name, version and model, once they are known."""
        self._report: list[str] = []
        self._failed: list[str] = []
        for name in ("finished", "logs"):
            (folder / name).mkdir(parents=True, exist_ok=True)

    async def run(self, chosen: Sequence[Benchmark]) -> bool:
        """Whether none failed."""
        around, skipped, runnable = self._around, defaultdict(list), []
        for benchmark in chosen:
            if reasons := " ".join(lacks(benchmark, around.data, around.settings, around.postgres)):
                skipped[reasons].append(benchmark.name)
            else:
                runnable.append(benchmark)
        skips = [f"- {_names(names)}: {reasons}" for reasons, names in skipped.items()]
        for skip in skips:  # Now, and not only after hours.
            _progress(f"Skipping {skip.removeprefix('- ')}")

        await self._run_on_the_engine([each for each in runnable if each.uses_the_engine])
        for group in Group:
            rest = [each for each in runnable if each.group is group and not each.uses_the_engine]
            at_once = self._jobs if group is Group.NO_MODEL else 1
            await for_each(rest, lambda each: self._run_one(each, around), at_once=at_once)

        finished = len(runnable) - len(self._failed)
        self._add(f"## Summary\n\n{finished} of {len(chosen)} finished.")
        if self._failed:
            self._add(f"Failed: {_names(self._failed)}.")
        if skips:
            self._add("Skipped:\n\n" + "\n".join(skips))
        _progress(f"The report is in {self._folder / 'report.md'}.")
        return not self._failed

    async def _run_on_the_engine(self, benchmarks: Sequence[Benchmark]) -> None:
        """It writes the header first, which has to wait for the engine's name."""
        async with AsyncExitStack() as stack:
            settings, problem = self._around.settings, None
            try:
                if benchmarks:
                    settings = await self._open_engine(benchmarks, stack)
            except AssayError as error:
                problem = str(error)
            header = self._header | {"Engine and model": self._engine or "None is shared by this run"}
            if not self._around.settings.engine_url and self._engine and settings.vllm_args:
                header["ASSAY_VLLM_ARGS"] = f"`{settings.vllm_args}`"
            self._add("# Benchmarks\n\n" + "\n".join(f"- {name}: {text}" for name, text in header.items()))
            for benchmark in benchmarks:
                if problem and not self._is_finished(benchmark):
                    self._fail(benchmark, Ran("", 0, f"The engine can't be used. {problem}"))
                else:
                    await self._run_one(benchmark, replace(self._around, settings=settings))

    async def _open_engine(self, benchmarks: Sequence[Benchmark], stack: AsyncExitStack) -> Settings:
        """Gives the settings that reach it. Our own vLLM is not started if nothing is left for it to do."""
        settings = self._around.settings
        name_file = self._folder / "finished" / f"engine-{self._digest(benchmarks[0])}.txt"
        if not settings.engine_url:
            self._engine = name_file.read_text() if name_file.exists() else ""
            if all(map(self._is_finished, benchmarks)):
                return settings
            log = self._folder / "logs/vllm.log"
            _progress(f"Starting vLLM. Its log is {log}.")
            settings = await stack.enter_async_context(own_vllm(settings, log))
        async with ready_engine(settings) as engine:
            info = await engine.ready()
        self._engine = (
            f"{info.model} on {info.engine}, under {info.backend}, with a context of {info.context_tokens:,}"
        )
        name_file.write_text(self._engine)
        return settings

    async def _run_one(self, benchmark: Benchmark, around: Surroundings) -> None:
        kept = self._kept(benchmark)
        if self._is_finished(benchmark):
            _progress(f"{benchmark.name} has already finished.")
            self._add(kept.read_text())
            return
        _progress(f"Running {benchmark.name}...")
        kept.unlink(missing_ok=True)
        log = self._folder / "logs" / f"{benchmark.name}.log"
        log.write_text("")
        ran = await process.run(benchmark, around, log)
        if ran.failure:
            self._fail(benchmark, ran, log.read_text(errors="replace"))
            return
        section = _section(benchmark, ran)
        unfinished = kept.with_suffix(".part")  # A kill in mid-write must not leave half a result.
        unfinished.write_text(section)
        unfinished.replace(kept)
        self._add(section)

    def _fail(self, benchmark: Benchmark, ran: Ran, log: str = "") -> None:
        self._failed.append(benchmark.name)
        last_lines = "\n".join(log.strip().splitlines()[-_QUOTED_LINES:])
        self._add(f"{_section(benchmark, ran)}\n\n**Failed.** {ran.failure}\n\n{_fenced(last_lines)}")

    def _is_finished(self, benchmark: Benchmark) -> bool:
        return self._resumes and self._kept(benchmark).exists()

    def _kept(self, benchmark: Benchmark) -> Path:
        engine = self._engine if benchmark.uses_the_engine else ""
        digest = self._digest(benchmark, benchmark.command, engine)
        return self._folder / "finished" / f"{benchmark.name}-{digest}.md"

    def _digest(self, benchmark: Benchmark, *more: str) -> str:
        """Of the commit, the host, the data's folder and the settings that this benchmark is given."""
        variables = process.settings_for(benchmark, self._around.settings)
        variables.pop("ASSAY_ENGINE_API_KEY", None)
        return sha256(repr([self._header, self._around.data, variables, more]).encode()).hexdigest()[:12]

    def _add(self, text: str) -> None:
        self._report.append(text.strip())
        print(self._report[-1], end="\n\n", flush=True)
        (self._folder / "report.md").write_text("\n\n".join(self._report) + "\n")


def _section(benchmark: Benchmark, ran: Ran) -> str:
    minutes, seconds = divmod(round(ran.seconds), 60)
    output = ran.output.strip()
    has_a_table = any(line.startswith("|-") for line in output.splitlines())
    parts = [
        f"## {benchmark.title}",
        f"`{benchmark.name}` took {minutes} min {seconds} s: `{benchmark.command}`",
        output.replace("\n\n\n", "\n\n") if has_a_table else _fenced(output),
    ]
    return "\n\n".join(parts).strip()


def _fenced(text: str) -> str:
    return f"```text\n{text}\n```" if text else ""


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
