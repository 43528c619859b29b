"""How well bundles are split, when they are joined from the labelled PDFs in a seeded order.

    python -m benchmarks.bundles DATA [--half tuning|held-out|all] [--cache FOLDER] [--extract]

Set ASSAY_ENGINE_URL first, or pass --no-model. The files of each set are dealt into two halves by the digests
of their names. docs/benchmarks/accuracy.md says how far each was in view when the splitter was made.
"""

import argparse
import asyncio
import io
import random
from collections import Counter
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
import pypdfium2

from assay.cli.waiting import ready_engine
from assay.contracts.contract import Contract
from assay.documents.document import Document
from assay.documents.paging import page_extents
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.engines.base import EngineInfo, RequestRefused
from assay.evaluation.cache import CachedEngine, ReplyCache
from assay.pipeline.run import extract
from assay.pipeline.split.run import split
from assay.pipeline.split.task import SplitTask
from assay.readers.events import Attempt
from assay.settings import Backend, Settings
from assay.task import Task
from benchmarks import REPLIES, ROOT
from benchmarks.markdown import print_table, share
from benchmarks.sets import cases_in, contract_at, contract_of

SETS = ["pdf-invoices", "zugferd-invoices", "real-documents", "longlist-*", "credit-agreements"]
INVOICE_SETS = {"pdf-invoices", "zugferd-invoices"}
TEXT_SETS = ["receipts", "gst-invoices"]
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}
DISTRACTORS = 3
SHORT = 4
"""In pages. Only such documents are extracted."""
DEADLINE_SECONDS = 3600
SHARES = [
    ("right", "documents"),
    ("right pages", "documents"),
    ("missed cuts", "cuts"),
    ("extra cuts", "pages"),
    ("sure, wrongly cut", "sure"),
    ("sure, wrongly typed", "sure"),
    ("right but held", "right with a contract"),
    ("falsely unrecognised", "with a contract"),
    ("rightly unrecognised", "with no contract"),
    ("held", "with no contract"),
    ("model calls", "pages"),
    ("accepted", "extracted"),
    ("accepted, wrongly cut", "accepted"),
]
"""What is reported. A stretch is `sure` if it has a contract and no doubt, and so is not held."""


@dataclass(frozen=True)
class Source:
    file: Path
    folder: str
    contract: Contract


@dataclass(frozen=True)
class Bundle:
    sources: list[Source]
    pages: list[tuple[int, int]]
    document: Document


class NoModel:
    concurrency = 8

    async def ready(self, *, fresh=False):
        return EngineInfo(engine="none", model="none", backend=Backend.LLGUIDANCE, context_tokens=4096)

    async def complete(self, request):
        raise RequestRefused("There is no model.")


@cache
def readers_digest():
    """Of the code that reads files. A bundle that other code has read is not reused."""
    paths = sorted((ROOT / "service/assay/documents").rglob("*.py"))
    return sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


def sources_in(data, half):
    found = []
    for pattern in SETS:
        of_the_set = []
        for folder in sorted(data.glob(pattern)):
            for case in cases_in(folder):
                if case["file"].endswith(".pdf"):
                    of_the_set.append(Source(folder / case["file"], folder.name, contract_of(case, folder)))
        of_the_set.sort(key=lambda source: sha256(source.file.name.encode()).hexdigest())
        found += of_the_set[HALVES[half]]
    return found


def dealt(sources, rounds, seed):
    """Each round puts every file into one bundle of 3 to 6. Every other round groups them by type."""
    chance = random.Random(seed)
    for number in range(rounds):
        order = chance.sample(sources, len(sources))
        if number % 2:
            types = [source.contract for source in order]
            order.sort(key=lambda source, types=types: types.index(source.contract))
        while order:
            size = len(order) if len(order) <= 6 else chance.randint(3, min(6, len(order) - 3))
            yield order[:size]
            order = order[size:]


async def joined(sources, reader, folder):
    pdf, pages = pypdfium2.PdfDocument.new(), []
    for source in sources:
        first = len(pdf) + 1
        pdf.import_pages(pypdfium2.PdfDocument(source.file))
        pages.append((first, len(pdf)))
    kept = folder / sha256(" ".join(source.file.name for source in sources).encode()).hexdigest()
    if not kept.exists():
        pdf.save(content := io.BytesIO())
        unfinished = kept.with_suffix(".part")
        unfinished.write_bytes(msgspec.msgpack.encode(await reader.read(File(content.getvalue()))))
        unfinished.replace(kept)
    return Bundle(sources, pages, msgspec.msgpack.decode(kept.read_bytes(), type=Document))


def offers(bundle, everything, chance):
    """For each case: the contracts on offer, and the right one for each document, or None.

    Two of the sets each have a schema for any invoice, and nothing on a page says which was meant. A user
    would have one, so most cases give a bundle's invoices the schema of its first.
    """
    invoices = list(dict.fromkeys(each.contract for each in everything if each.folder in INVOICE_SETS))
    own = [each.contract for each in bundle.sources]
    invoice = next((each for each in own if each in invoices), chance.choice(invoices))
    right = [invoice if each in invoices else each for each in own]
    pool = dict.fromkeys(invoice if each.contract in invoices else each.contract for each in everything)
    others = [each for each in pool if each not in right]
    offered = [*dict.fromkeys(right), *chance.sample(others, DISTRACTORS)]
    chance.shuffle(offered)
    missing = chance.choice(right)
    yield f"its contracts and {DISTRACTORS} others", offered, right
    yield "every contract", list(pool), right
    yield "both invoice contracts", list(dict.fromkeys([*offered, *invoices])), own
    yield (
        "one contract left out",
        [each for each in offered if each != missing],
        [None if each == missing else each for each in right],
    )


def is_held(stretch):
    return bool(stretch.unsure_of) or not stretch.is_recognised


def count(bundle, right, stretches, *, misses):
    counts = Counter(documents=len(right), pages=bundle.pages[-1][1])
    cuts, made = {first for first, _ in bundle.pages[1:]}, {each.first for each in stretches[1:]}
    counts.update({"cuts": len(cuts), "missed cuts": len(cuts - made), "extra cuts": len(made - cuts)})
    found = {(each.first, each.last): each for each in stretches}
    expected = dict(zip(bundle.pages, right, strict=True))
    for source, (pages, contract) in zip(bundle.sources, expected.items(), strict=True):
        stretch = found.get(pages)
        is_right = bool(stretch) and (stretch.contract if stretch.is_recognised else None) == contract
        counts["right pages"] += bool(stretch)
        counts["right"] += is_right
        touching = [each for each in stretches if each.first <= pages[1] and pages[0] <= each.last]
        if contract is None:
            counts["with no contract"] += 1
            counts["rightly unrecognised"] += is_right
            counts["held"] += all(map(is_held, touching))
        else:
            counts["with a contract"] += 1
            counts["right with a contract"] += is_right
            counts["right but held"] += is_right and is_held(stretch)
            counts["falsely unrecognised"] += not all(each.is_recognised for each in touching)
        if misses and not is_right:
            got = [(each.first, each.last, each.is_recognised, *each.unsure_of) for each in touching]
            print(f"  {source.file.stem} on {pages}: {got}")
    for pages, stretch in found.items():
        if not is_held(stretch):
            counts["sure"] += 1
            counts["sure, wrongly cut"] += pages not in expected
            counts["sure, wrongly typed"] += pages in expected and expected[pages] != stretch.contract
    return counts


async def extracted(bundle, stretches, engine):
    counts, extents = Counter(), page_extents(bundle.document)
    for stretch in stretches:
        if not is_held(stretch) and stretch.last - stretch.first < SHORT:
            part = bundle.document.excerpt([(extents[stretch.first - 1][0], extents[stretch.last - 1][1])])
            task = Task(contract=stretch.contract, document=part)
            outcome = await extract(task, engine, deadline_seconds=DEADLINE_SECONDS)
            counts["extracted"] += 1
            if outcome.status == "accepted":
                counts["accepted"] += 1
                counts["accepted, wrongly cut"] += (stretch.first, stretch.last) not in bundle.pages
    return counts


def report(totals):
    """`totals` has the counts of each column."""
    rows = []
    for part, whole in SHARES:
        cells = [share(counts[part], counts[whole]) for counts in totals.values()]
        if any(cells):
            rows.append([f"{part.capitalize()}, of {whole}", *cells])
    print_table(["", *totals], rows)


async def measure(bundles, sources, engine, arguments, *, extracts):
    totals, chance = {}, random.Random(arguments.seed)
    for bundle in bundles:
        for index, (name, contracts, right) in enumerate(offers(bundle, sources, chance)):
            events = []
            task = SplitTask(contracts=contracts, document=bundle.document)
            stretches = await split(task, engine, deadline_seconds=DEADLINE_SECONDS, on_event=events.append)
            counts = totals.setdefault(name, Counter())
            counts.update(count(bundle, right, stretches, misses=arguments.misses and index == 0))
            counts["model calls"] += sum(isinstance(event, Attempt) for event in events)
            if extracts and index == 0:
                counts.update(await extracted(bundle, stretches, engine))
    report(totals)


async def measure_texts(data, seed):
    """One-page receipts and GST invoices, as text with form feeds: each kind in a pile, and then mixed."""
    totals, chance = {}, random.Random(seed)
    others = [contract_at(data / name / "schema.json") for name in ("longlist-drivers", "credit-agreements")]
    for names in (TEXT_SETS[:1], TEXT_SETS[1:], TEXT_SETS):
        contracts, cases = [contract_at(data / name / "schema.json") for name in names], []
        for name, contract in zip(names, contracts, strict=True):
            cases += [(Source(data / name, name, contract), case["text"]) for case in cases_in(data / name)]
        counts = totals[" and ".join(names)] = Counter()
        for _ in range(40):
            sources, texts = zip(*chance.sample(cases, 5), strict=True)
            bundle = Bundle(sources, [(page, page) for page in range(1, 6)], Document("\f".join(texts)))
            stretches = await split(
                SplitTask(contracts=contracts + others, document=bundle.document), NoModel()
            )
            counts.update(count(bundle, [each.contract for each in sources], stretches, misses=False))
    report(totals)


async def main(arguments):
    if arguments.texts:
        await measure_texts(arguments.data, arguments.seed)
        return
    settings = Settings(read_seconds=DEADLINE_SECONDS)
    sources = sources_in(arguments.data, arguments.half)
    folder = arguments.cache / f"bundles-{readers_digest()}"
    folder.mkdir(parents=True, exist_ok=True)
    reader = FileReader(settings)
    bundles = [
        await joined(each, reader, folder) for each in dealt(sources, arguments.rounds, arguments.seed)
    ]
    print(f"{len(sources)} files in {len(bundles)} bundles. Without a model:")
    await measure(bundles, sources, NoModel(), arguments, extracts=False)
    if not arguments.no_model:
        async with ready_engine(settings) as engine:
            print(f"With {(await engine.ready()).model}:")
            cached = CachedEngine(engine, ReplyCache(arguments.cache))
            await measure(bundles, sources, cached, arguments, extracts=arguments.extract)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=REPLIES, help="for replies and read bundles")
    parser.add_argument("--no-model", action="store_true")
    parser.add_argument("--extract", action="store_true", help="extract the short documents that aren't held")
    parser.add_argument("--texts", action="store_true", help="use two sets of texts, and no model")
    parser.add_argument("--misses", action="store_true", help="name each document that went wrong")
    asyncio.run(main(parser.parse_args()))
