"""Runs the benchmarks, and prints their tables as Markdown. See docs/guides/benchmarking.md.

It uses the server at ASSAY_ENGINE_URL, or else starts vLLM as `assay serve` would. Run it again to resume.
"""

import argparse
import asyncio
import os
import signal
import sys
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from assay.extras import has_extra
from assay.settings import Settings
from benchmarks import OUTPUT
from benchmarks.markdown import print_table
from benchmarks.suite import host
from benchmarks.suite.listing import BENCHMARKS, Benchmark, Group
from benchmarks.suite.process import Surroundings
from benchmarks.suite.runner import Runner

EXTRAS = ("embeddings", "ocr", "office")
"""Without one of these most benchmarks would still run, and give worse figures with no word of why."""
MOST_JOBS = 4
"""Each may take 2 GB."""


def named(names: Sequence[str]) -> list[Benchmark]:
    """In the list's order, which lets them share replies."""
    if unknown := set(names) - {*Group, *(each.name for each in BENCHMARKS)}:
        raise ValueError(f"No benchmark or group is called {', '.join(sorted(unknown))}. --list names them.")
    return [each for each in BENCHMARKS if each.name in names or each.group in names]


def default_cache(folder: Path, settings: Settings) -> Path:
    """A reply's key has the model but not the server's precision, so each server has a folder."""
    return folder / f"replies-{sha256((settings.engine_url or settings.vllm_args).encode()).hexdigest()[:8]}"


async def run_until_stopped(runner: Runner, chosen: Sequence[Benchmark]) -> bool:
    """A signal cancels the run, so that no server or database is left behind."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
            asyncio.get_running_loop().add_signal_handler(number, asyncio.current_task().cancel)
    return await runner.run(chosen)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, nargs="?", metavar="DATA", help="the folder of the public sets")
    add("names", nargs="*", metavar="NAME", help=f"only these benchmarks, or groups: {', '.join(Group)}")
    add("--skip", nargs="+", action="extend", default=[], metavar="NAME", help="leave these out")
    add("--list", action="store_true", help="name the benchmarks, and run none")
    add("--output", type=Path, default=OUTPUT, metavar="FOLDER", help="by default, build/benchmarks")
    add("--cache", type=Path, metavar="FOLDER", help="for the model's replies; by default, in the output")
    add("--again", action="store_true", help="repeat those that have finished too")
    add("--jobs", type=int, default=min(host.cores(), MOST_JOBS), help="`no-model` benchmarks at once")
    add("--limit", type=float, default=180, metavar="MINUTES", help="for each benchmark; by default, 180")
    options = parser.parse_intermixed_args(arguments)

    if options.list:
        rows = ([each.name, each.group, f"`{each.command}`"] for each in BENCHMARKS)
        print_table(["Name", "Group", "Command"], rows, labels=3)
        return 0
    if not (options.data and options.data.is_dir()):
        parser.error("DATA must be the folder of the public sets. An empty one runs what needs no data.")
    if options.jobs < 1 or options.limit <= 0:
        parser.error("--jobs and --limit must be above 0.")
    if missing := [extra for extra in EXTRAS if not has_extra(extra)]:
        parser.error(f"These extras are missing: {', '.join(missing)}. `make benchmarks` installs them.")
    try:
        left_out, settings = named(options.skip), Settings()
        chosen = [each for each in named(options.names or [*Group]) if each not in left_out]
    except ValueError as error:
        parser.error(str(error))

    around = Surroundings(
        data=options.data.resolve(),
        settings=settings,
        postgres=os.environ.get("ASSAY_TEST_POSTGRES_URL"),
        cache=(options.cache or default_cache(options.output, settings)).resolve(),
        limit_seconds=60 * options.limit,
    )
    runner = Runner(around, options.output, jobs=options.jobs, resumes=not options.again)
    try:
        return 0 if asyncio.run(run_until_stopped(runner, chosen)) else 1
    except asyncio.CancelledError:
        print("Stopped. Run it again, without --again, to go on from here.", file=sys.stderr)
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
