"""What a PDF costs to read, by its length, and, given the data folder, which labelled values get a box.

python -m benchmarks.documents [DATA]
"""

import argparse
import asyncio
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil

from assay import pointers
from assay.documents import forks
from assay.documents.document import Document
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.evidence import Printed, Quote, cite, cite_wrapped
from assay.settings import Settings
from benchmarks.markdown import print_table
from benchmarks.sets import cases_in
from loadtests.processes import cpu_milliseconds
from support.files import pdf, table

SETS = ("pdf-invoices", "zugferd-invoices")
ROWS = 50
ROUNDS = 5
ONE_PAGE_FILES = 200
# The two labels that the data's own notes say are not printed.
UNPRINTED = {("saeco", "/issuer"), ("zugferd-1p0-comfort-rabatte", "/line_items/0/amount")}


def read(content: bytes) -> Document:
    return asyncio.run(FileReader(Settings()).read(File(content)))


def boxed(document: Document, quotes: list[Quote]) -> set[str]:
    """The paths of the values that have evidence, and a box for every span of it."""
    cited = {path: (span,) for path, span in cite(quotes, Printed(document.text, None)).items()}
    cited |= cite_wrapped([quote for quote in quotes if quote.path not in cited], document, None)
    return {path for path, spans in cited.items() if all(document.locate(span).boxes for span in spans)}


def statement(pages: int) -> bytes:
    def rows(page: int) -> list[list[str]]:
        numbers = range(page * ROWS, (page + 1) * ROWS)
        return [[f"K-{n:06}", f"Steel bolt, size {n % 90}", str(n % 7 + 1), f"{n % 900}.50"] for n in numbers]

    return pdf(*(table(rows(page)) for page in range(pages)))


def cost(content: bytes, pages: int) -> tuple[float, float, float, float]:
    """CPU seconds and peak MiB of the processes that read, then of this one, which cites a value a page."""
    started = time.process_time()
    quotes = [Quote(f"/rows/{page}/sku", f"K-{page * ROWS:06}") for page in range(pages)]
    assert len(boxed(read(content), quotes)) == pages
    forks.stop()  # A process, with those that it has forked, is counted only once it has ended.
    child, own = (resource.getrusage(who) for who in (resource.RUSAGE_CHILDREN, resource.RUSAGE_SELF))
    seconds = time.process_time() - started
    return child.ru_utime + child.ru_stime, child.ru_maxrss / 1024, seconds, own.ru_maxrss / 1024


async def one_page() -> None:
    reader, file = FileReader(Settings()), File(statement(1))
    forks.stop()
    started = cpu_milliseconds(psutil.Process())
    await reader.read(file)
    loaded = cpu_milliseconds(psutil.Process())
    for _ in range(ONE_PAGE_FILES):
        await reader.read(file)
    first, later = loaded - started, (cpu_milliseconds(psutil.Process()) - loaded) / ONE_PAGE_FILES
    print(f"A one-page PDF takes {later:.0f} ms of CPU in all processes, and the first takes {first:.0f} ms.")


def growth() -> None:
    files = {pages: statement(pages) for pages in (100, 1000)}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        # The sizes take turns, so that a machine whose speed drifts slows both alike.
        rounds = [
            [fresh.submit(cost, files[pages], pages).result() for pages in files] for _ in range(ROUNDS)
        ]
    costs = [list(map(median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]
    rows = []
    for pages, medians in zip(files, costs, strict=True):
        forms = ("{:.2f} s", "{:.0f} MiB") * 2
        rows.append([pages, *map(str.format, forms, medians)])
    rows.append(["Ratio", *(f"{large / small:.1f}" for small, large in zip(*costs, strict=True))])
    print_table(["Pages", "Reading", "Its memory", "Evidence", "Its memory"], rows, labels=0)


def boxes(data: Path) -> None:
    total = found = 0
    for name in SETS:
        for case in cases_in(data / name):
            leaves = pointers.leaves(case["expected"], "")
            quotes = [
                Quote(path, value)
                for path, value in leaves
                if value is not None and (case["id"], path) not in UNPRINTED
            ]
            paths = boxed(read((data / name / case["file"]).read_bytes()), quotes)
            total, found = total + len(quotes), found + len(paths)
            for quote in (quote for quote in quotes if quote.path not in paths):
                print(f"No box: {case['id']} {quote.path} {quote.value}")
    print(f"{found} of {total} printed labelled values have evidence with a box.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    if data := parser.parse_args().data:
        boxes(data)
    asyncio.run(one_page())
    growth()
