"""The inputs of docs/guides/sizing.md that need no service: tokens per invoice, and the cost of a file.

python -m benchmarks.sizing DATA_FOLDER
"""

import argparse
import asyncio
import resource
from pathlib import Path

import psutil
from tokenizers import Tokenizer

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
from loadtests.invoices import CONTRACT, invoice

FILES = 8
WARMING = 2
"""The first file shows which libraries are needed, and the second has them loaded for the rest."""


def count_tokens():
    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-360M-Instruct")
    name, version = parse_reference(CONTRACT)
    sample = invoice("LT-0A1B2C3D-1", 2_000)
    task = Task(contract=bundled_contracts()[name][version], document=Document(sample.text))
    prompt = sum(len(tokenizer.encode(message.content)) for message in first_prompt(Assignment(task)))
    reply = jsonvalues.dumps(task.contract.schema.without_given(sample.record))
    spaced = reply.replace('":', '": ').replace(',"', ', "')
    print(f"A 2 KB invoice: {prompt:,} tokens of prompt and {len(tokenizer.encode(spaced))} of reply")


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
    print(f"{folder.name}: {seconds:.2f} s of CPU a file, at most {peak} MiB, and {kept} MiB kept loaded")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for name in ("pdf-invoices", "receipt-images"):
        asyncio.run(read_files(data / name))
    count_tokens()


if __name__ == "__main__":
    main()
