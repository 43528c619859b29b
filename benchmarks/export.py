"""Whether an export's memory stays flat, and whether LibreOffice shows every digit of a large workbook.

    python -m benchmarks.export [--sizes 10000 100000] [--database-url URL]

It stores invoices of three lines, each value with its evidence. Then it runs `assay export` in each format,
on the database and through `assay serve`. Peak memory is the kernel's figure for each process, so this needs
Linux, and `soffice` on the path.
"""

import argparse
import asyncio
import csv
import os
import random
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import httpx
import psutil

from assay import pointers
from assay.workflow.access.keys import DEFAULT_TENANT as TENANT
from assay.workflow.service import open_service
from benchmarks.databases import DATABASE_HELP, scratch_settings
from benchmarks.markdown import print_table
from support.exports import as_libreoffice_shows, insert_records
from support.ports import reserved_port
from support.records import STRING, closed

NUMBER = {"type": "number"}
LINE = closed(sku=STRING, quantity={"type": "integer"}, price=NUMBER)
SCHEMA = closed(
    number=STRING,
    account=STRING,
    issued=STRING | {"format": "date"},
    total=NUMBER,
    rate=NUMBER,
    lines={"type": "array", "items": LINE},
)
BATCH = 1000
FORMATS = {"JSON Lines": "jsonl", "CSV": "csv", "Workbook": "xlsx"}
# The command reports its own peak. That of `wait4` would include the memory of the process that forked it.
ASSAY = [
    sys.executable,
    "-c",
    "import atexit, sys; from assay.cli.main import main; "
    "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); main()",
]


def invoice(number):
    """Each of its values is one that a spreadsheet is apt to change."""
    chance = random.Random(number)

    def decimal(most_digits, decimals):
        return Decimal(chance.randrange(10 ** chance.randint(1, most_digits))).scaleb(-decimals)

    return {
        "number": f"{number:07}",
        "account": f"{chance.randrange(10**20):020}",
        "issued": str(date(1890, 1, 1) + timedelta(days=chance.randrange(50_000))),
        "total": decimal(15, 2),
        "rate": decimal(19, 6),
        "lines": [
            {"sku": sku, "quantity": chance.randrange(1000), "price": decimal(7, 3)}
            for sku in (f"{number % 10}E5", f"03-{number % 28 + 1:02}", f"={number}+1")
        ],
    }


def result_of(record):
    fields = {}
    for pointer, value in pointers.leaves(record):
        evidence = {"start": 0, "end": 9, "text": str(value), "page": None, "boxes": []}
        fields[pointer] = {"source": "model", "confidence": 0.99, "evidence": [evidence]}
    return {"record": record, "findings": [], "confidence": 0.9, "fields": fields}


async def fill(settings, numbers):
    async with open_service(settings) as service:
        contract, _ = await service.contracts.add(TENANT, "invoice", 1, SCHEMA)
        for start in numbers[::BATCH]:
            results = [result_of(invoice(each)) for each in range(start, min(start + BATCH, numbers.stop))]
            await service.database.write(insert_records, contract, results, decided_at=1.7e9 + start)


def peak_in(status):
    return int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) / 1024


def export(size, output, *more):
    """Gives the seconds and the peak MiB of the command."""
    started = time.monotonic()
    ran = subprocess.run([*ASSAY, "export", "invoice", "-o", output, *more], capture_output=True, text=True)
    if f"Records: {size:,}." not in ran.stderr:
        sys.exit(ran.stderr)
    return time.monotonic() - started, peak_in(ran.stderr)


@contextmanager
def serving():
    """A new server for each export, so that its peak is that export's. It has no engine, and needs none."""
    port, no_engine = reserved_port(), reserved_port()
    environment = os.environ | {"ASSAY_ENGINE_URL": f"http://127.0.0.1:{no_engine}"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*ASSAY, "serve", "--port", str(port)], env=environment, **quiet) as server:
        try:
            with httpx.Client(transport=httpx.HTTPTransport(retries=8)) as client:
                client.get(f"http://127.0.0.1:{port}/healthz", timeout=60)
            yield f"http://127.0.0.1:{port}", psutil.Process(server.pid)
        finally:
            server.terminate()


def largest_peak(server):
    """Of its processes, since any of them may have served the export."""
    family = (server, *server.children(recursive=True))
    return max(peak_in(Path(f"/proc/{each.pid}/status").read_text()) for each in family)


def compare(workbook, size):
    """Gives how many values were compared with what LibreOffice shows, and how many differ."""
    sheets = as_libreoffice_shows("soffice", workbook)
    compared = wrong = 0
    with sheets["Accepted"].open(newline="") as records, sheets["lines"].open(newline="") as items:
        item_rows = csv.DictReader(items)
        for number, row in zip(range(size), csv.DictReader(records), strict=True):
            record = invoice(number)
            pairs = []
            for line in record.pop("lines"):
                item_row = next(item_rows)
                wrong += item_row["id"] != row["id"]
                pairs += [(value, item_row[f"data.lines.{key}"]) for key, value in line.items()]
            pairs += [(value, row[f"data.{key}"]) for key, value in record.items()]
            compared += len(pairs)
            wrong += sum(str(value) != shown for value, shown in pairs)
        wrong += len(list(item_rows))
    return compared, wrong


def measure(size, output):
    seconds, peak = export(size, output)
    with serving() as (url, server):
        remote_seconds, remote_peak = export(size, output, "--server", url)
        servers_peak = largest_peak(server)
    return [
        f"{output.stat().st_size / 2**20:.0f} MiB",
        f"{seconds:.0f} s",
        f"{peak:.0f} MiB",
        f"{remote_seconds:.0f} s",
        f"{remote_peak:.0f} MiB",
        f"{servers_peak:.0f} MiB",
    ]


async def main(sizes, database_url):
    async with scratch_settings(database_url) as settings:
        folder, stored, rows = settings.data_dir, 0, []
        os.environ["ASSAY_DATA_DIR"] = str(folder)  # For the commands that it starts.
        os.environ["ASSAY_DATABASE_URL"] = database_url or ""
        os.environ["ASSAY_EMBEDDING_MODEL"] = "none"
        for size in sorted(sizes):
            await fill(settings, range(stored, size))
            stored = size
            for name, suffix in FORMATS.items():
                rows.append([name, size, *measure(size, folder / f"out.{suffix}")])
        headings = ["Format", "Records", "File", "`assay export`", "Its memory", "With `--server`"]
        print_table([*headings, "Its memory", "The server's memory"], rows)
        compared, wrong = compare(folder / "out.xlsx", stored)
    print(f"LibreOffice shows {wrong:,} of {compared:,} values otherwise than they were stored.")
    return wrong > 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--database-url", help=DATABASE_HELP)
    options = parser.parse_args()
    sys.exit(asyncio.run(main(options.sizes, options.database_url)))
