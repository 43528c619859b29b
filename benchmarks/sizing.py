"""The inputs of docs/guides/sizing.md that need no service: tokens per invoice, and the cost of a file.

python -m benchmarks.sizing DATA_FOLDER
"""

import argparse
import asyncio
import resource
from pathlib import Path

from tokenizers import Tokenizer

from assay import jsonvalues
from assay.contracts.bundled import bundled_contracts
from assay.contracts.names import parse_reference
from assay.documents.document import Document
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.readers.model.assignment import Assignment
from assay.readers.model.prompt import first_prompt
from assay.settings import Settings
from assay.task import Task
from loadtests.invoices import CONTRACT, invoice

FILES = 8


def count_tokens():
    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-360M-Instruct")
    name, version = parse_reference(CONTRACT)
    sample = invoice("LT-0A1B2C3D-1", 2_000)
    task = Task(contract=bundled_contracts()[name][version], document=Document(sample.text))
    prompt = sum(len(tokenizer.encode(message.content)) for message in first_prompt(Assignment(task)))
    reply = jsonvalues.dumps(task.contract.schema.without_given(sample.record))
    spaced = reply.replace('":', '": ').replace(',"', ', "')
    print(f"A 2 KB invoice: {prompt:,} tokens of prompt and {len(tokenizer.encode(spaced))} of reply")


async def read_files(folder):
    """The peak is over every process so far, so the smaller kind of file must be read first."""
    reader, before = FileReader(Settings()), resource.getrusage(resource.RUSAGE_CHILDREN)
    files = sorted((folder / "files").iterdir())[:FILES]
    for path in files:
        await reader.read(File(path.read_bytes()))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / len(files)
    print(f"{folder.name}: {seconds:.2f} s of CPU a file, and at most {after.ru_maxrss >> 10} MiB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for name in ("pdf-invoices", "receipt-images"):
        asyncio.run(read_files(data / name))
    count_tokens()


if __name__ == "__main__":
    main()
