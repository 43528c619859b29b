"""How much CPU an extraction takes with 200 reviews, against one with none. No model is called.

    python -m benchmarks.learning_cost DATA [SET ...] [--reviews N]

Documents go through the service one at a time, from submission to stored outcome, and a scripted engine
answers with their labels. No timed document has been seen before. Each figure comes from a new process:

    fresh     The first documents after a start, so all one-time work is counted.
    steady    The same documents, once each reviewed one has been extracted.
    arriving  As steady, but every fourth document is then reviewed. Storing the review isn't counted.
"""

import argparse
import asyncio
import random
import resource
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from assay import jsonvalues
from assay.engines.base import Completion, EngineInfo, Finish
from assay.evaluation.cases import read_cases
from assay.settings import Backend, Settings
from assay.workflow.access.keys import DEFAULT_TENANT, LOCAL_CALLER
from assay.workflow.queue.intake import Submission
from assay.workflow.service import open_service
from benchmarks.markdown import print_table
from benchmarks.right_model import CONTEXT_TOKENS, with_keys_of

SETS = ("receipts", "gst-invoices", "cord-receipts")
PHASES = ("fresh", "steady", "arriving")
MOST_TIMED, REVIEW_EVERY, WARM_UPS = 100, 4, 5


class LabelEngine:
    concurrency = 8
    expected = None

    async def ready(self, *, fresh=False):
        return EngineInfo(
            engine="scripted", model="labels", backend=Backend.LLGUIDANCE, context_tokens=CONTEXT_TOKENS
        )

    async def complete(self, request):
        text = jsonvalues.dumps(with_keys_of(request.grammar, self.expected), indent=0)
        return Completion(text=text, finish=Finish.STOP, prompt_tokens=1, output_tokens=1)


async def open_cases(service, folder, name, reviews):
    """The contract, its reviewed cases, and the unseen ones."""
    schema = jsonvalues.loads((folder / "schema.json").read_bytes())
    contract, _ = await service.contracts.add(DEFAULT_TENANT, name, 1, schema)
    cases = read_cases(folder / "cases.jsonl", contract)
    random.Random(0).shuffle(cases)
    return contract, cases[-reviews:], cases[:-reviews][:MOST_TIMED]


async def teach(data_dir, folder, reviews):
    async with open_service(Settings(data_dir=data_dir, database_url=None)) as service:
        contract, reviewed, _ = await open_cases(service, folder, "taught", reviews)
        await service.importer.add(LOCAL_CALLER, contract, reviewed, examples_only=True)


async def time_phase(data_dir, folder, reviews, name, phase):
    """The mean CPU time of an extraction in ms, and the process's peak memory in MiB."""
    engine = LabelEngine()
    settings = Settings(data_dir=data_dir, database_url=None)
    async with open_service(settings, engine) as service, service.working(own_only=True):

        async def extract(contract_name, case):
            engine.expected, started = case.labels.expected, time.process_time()
            submission = Submission(contract=contract_name, content=case.source)
            await service.wait(DEFAULT_TENANT, await service.submit(DEFAULT_TENANT, submission, awaited=True))
            return time.process_time() - started

        await open_cases(service, folder, "untaught", reviews)
        contract, reviewed, unseen = await open_cases(service, folder, name, reviews)
        for case in reviewed[:WARM_UPS]:  # What any process loads once would flatter the ratio.
            await extract("untaught", case)
        for case in reviewed if phase != "fresh" else ():
            await extract(name, case)
        seconds = 0
        for number, case in enumerate(unseen):
            seconds += await extract(name, case)
            if (name, phase) == ("taught", "arriving") and number % REVIEW_EVERY == 0:
                await service.importer.add(LOCAL_CALLER, contract, [case], examples_only=True)
    return 1000 * seconds / len(unseen), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def run_phase(taught_dir, *arguments):
    with tempfile.TemporaryDirectory() as temporary:
        data_dir = shutil.copytree(taught_dir, Path(temporary) / "data")
        return asyncio.run(time_phase(data_dir, *arguments))


def in_new_process(*arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(run_phase, *arguments).result()


def measure(options):
    for name in options.sets or SETS:
        with tempfile.TemporaryDirectory() as taught_dir:
            common = Path(taught_dir), options.data / name, options.reviews
            asyncio.run(teach(*common))
            for phase in PHASES:
                if phase != "arriving":  # With no reviews, that is the steady state.
                    none, none_memory = in_new_process(*common, "untaught", phase)
                taught, memory = in_new_process(*common, "taught", phase)
                times = f"{taught:.1f} ms", f"{none:.1f} ms", f"{taught / none:.1f}"
                yield [f"`{name}`", phase, *times, f"{memory:.0f} and {none_memory:.0f} MiB"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--reviews", type=int, default=200)
    headings = ["Set", "Phase", "With reviews", "With none", "Ratio", "Peak memory of each"]
    print_table(headings, measure(parser.parse_args()), labels=2)
