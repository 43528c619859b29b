"""The inputs of docs/guides/sizing.md that need no service: tokens per invoice, and the cost of a file.

python -m benchmarks.sizing DATA
"""

import argparse
import asyncio
import resource
from pathlib import Path

import psutil

from assay import jsonvalues
from assay.contracts.bundled import bundled_contracts
from assay.contracts.names import parse_reference
from assay.documents import forks
from assay.documents.document import Document
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.readers.model.assignment import Assignment
from assay.readers.model.prompt import first_prompt
from assay.settings import Settings
from assay.task import Task
from benchmarks.markdown import print_table
from benchmarks.tokenizer import count_tokens
from loadtests.invoices import CONTRACT, invoice

FILES = 8
WARMING = 2
"""The first file shows which libraries are needed, and the second has them loaded for the rest."""


def report_tokens():
    name, version = parse_reference(CONTRACT)
    sample = invoice("LT-0A1B2C3D-1", 2_000)
    task = Task(contract=bundled_contracts()[name][version], document=Document(sample.text))
    prompt = sum(count_tokens(message.content) for message in first_prompt(Assignment(task)))
    reply = jsonvalues.dumps(task.contract.schema.without_given(sample.record))
    spaced = reply.replace('":', '": ').replace(',"', ', "')
    print(f"A 2 KB invoice takes {prompt:,} tokens as a prompt, and {count_tokens(spaced)} as a reply.")


def seconds_of(preloaded):
    """Its own CPU time, and that of the reading processes that it has forked."""
    times = preloaded.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


async def read_files(folder):
    """The peak is over every process so far, so the smaller kind of file must be read first."""
    reader = FileReader(Settings())
    files = [File(path.read_bytes()) for path in sorted((folder / "files").iterdir())[:FILES]]
    for file in files[:WARMING]:
        await reader.read(file)
    (preloaded,) = psutil.Process().children()
    before = seconds_of(preloaded)
    for file in files:
        await reader.read(file)
    seconds, kept = (seconds_of(preloaded) - before) / len(files), preloaded.memory_info().rss >> 20
    forks.stop()  # A process, with those that it has forked, is counted only once it has ended.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    return [f"`{folder.name}`", len(files), f"{seconds:.2f} s", f"{peak} MiB", f"{kept} MiB"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    rows = [asyncio.run(read_files(data / name)) for name in ("pdf-invoices", "receipt-images")]
    print_table(["Set", "Files", "CPU for each", "Most memory", "Kept loaded"], rows)
    report_tokens()


if __name__ == "__main__":
    main()
