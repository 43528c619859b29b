"""Whether a renamed field reads as well as before, on a real model. Set ASSAY_ENGINE_URL first.

    python -m benchmarks.renaming DATA [--with-set] [--calibrate]

Receipts are reviewed under version 1. The unseen ones are then read under it, and under a version 2 in which
`company` is `supplier`. Replies are cached.
"""

import argparse
import asyncio
from dataclasses import replace
from pathlib import Path

from assay.draft import Source
from assay.evaluation.cache import CachedEngine
from assay.evaluation.cases import parse_cases
from assay.jsonvalues import dumps, loads
from assay.workflow.access.keys import DEFAULT_TENANT, LOCAL_CALLER
from assay.workflow.releases.promotions import NewPromotion
from benchmarks import REPLIES
from benchmarks.learning import DECISIONS, decisions, read
from benchmarks.markdown import print_table, share_of
from benchmarks.sets import cases_in
from loadtests.labelled import open_set

UNSEEN = 100
OLD, NEW = "company", "supplier"
RENAME = {"from": 1, "rename": {f"/{OLD}": f"/{NEW}"}}
WITH_SET = {"from": 1, "set": {f"/{NEW}": f"data.{OLD}"}, "remove": [f"/{OLD}"]}


def renamed(value):
    """A schema or a case with the new name wherever it had the old one, as a key or as a pointer."""
    return loads(dumps(value).replace(f'"{OLD}"', f'"{NEW}"').replace(f'"/{OLD}"', f'"/{NEW}"'))


async def measure(bench, cases, field):
    results = await read(bench, cases)
    scores = [score for result in results for score in result.scores]
    reports = [each.outcome.fields[field] for each in results if field in each.outcome.fields]
    return [
        f"{bench.contract.version}, with `{field}`",
        share_of([score.right for score in scores if score.field == field]),
        sum(each.source is Source.LAYOUT for each in reports),
        share_of([score.right for score in scores]),
        sum(result.right for result in results),
        *decisions(results),
    ]


async def main(options):
    folder = options.data / "receipts"
    async with open_set(folder, options.cache) as first:
        cases, service, name = first.shuffled(), first.service, first.contract.name
        await first.teach(cases[UNSEEN:], calibrate=options.calibrate)
        before = await measure(first, cases[:UNSEEN], f"/{OLD}")

        migrate = WITH_SET if options.with_set else RENAME
        written = {"schema": renamed(first.contract.written), "migrate": migrate}
        contract, _ = await service.contracts.add(DEFAULT_TENANT, name, 2, written)
        await service.promotions.ask(
            LOCAL_CALLER, name, NewPromotion(version=2, force=True, reason="To try.")
        )
        if options.calibrate:
            await service.calibration.run(DEFAULT_TENANT, name, CachedEngine(first.engine, first.cache))
        lines = [dumps(renamed(case)) for case in cases_in(folder)]
        cases = parse_cases("\n".join(lines).encode(), contract, "The cases", folder)
        second = replace(first, contract=contract, cases=cases)
        after = await measure(second, second.shuffled()[:UNSEEN], f"/{NEW}")
    headings = ["Version", "That field right", "By the layout reader", "All fields right", "Records right"]
    print_table([*headings, *DECISIONS], [before, after])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--with-set", action="store_true", help="Migrate by `set` and `remove`.")
    parser.add_argument("--calibrate", action="store_true")
    parser.add_argument("--cache", type=Path, default=REPLIES, help="The folder of cached replies.")
    asyncio.run(main(parser.parse_args()))
