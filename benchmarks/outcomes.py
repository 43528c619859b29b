"""Records what the pipeline asks and decides, so that a refactoring can be shown to change neither.

    python -m benchmarks.outcomes DATA before.jsonl
    (make the change)
    python -m benchmarks.outcomes DATA after.jsonl --against before.jsonl

Set ASSAY_ENGINE_URL first. Replies are cached by the whole request, so the second run calls the model only
where a prompt, a grammar or a budget has changed.
"""

import argparse
import asyncio
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from assay.evaluation.run import run_cases
from assay.jsonvalues import dumps
from benchmarks import REPLIES
from loadtests.labelled import open_set


@dataclass(frozen=True)
class Scenario:
    folder: str
    cases: int
    reviewed: int = 0
    calibrated: bool = False

    def __str__(self):
        return f"{self.folder}, {self.reviewed} reviewed" + (", calibrated" if self.calibrated else "")


SCENARIOS = [
    Scenario("receipts", 40),
    Scenario("receipts", 40, reviewed=60),
    Scenario("receipts", 40, reviewed=60, calibrated=True),
    Scenario("support-messages", 20),
    Scenario("support-messages", 20, reviewed=100),
    Scenario("gst-invoices", 12),
    Scenario("gst-invoices", 12, reviewed=100),
    Scenario("cord-receipts", 12),
    Scenario("cord-receipts", 12, reviewed=100),
    Scenario("pdf-invoices", 5),
    Scenario("receipt-images", 3),
    Scenario("zugferd-invoices", 3),
]


def described(outcome):
    """All that an outcome holds but its timings. Parts are read side by side, so attempts are sorted."""
    attempts = [
        [each.prompt_digest, each.purpose, each.reply, [finding.as_json() for finding in each.findings]]
        for each in outcome.attempts
    ]
    return {
        "attempts": sorted(attempts, key=dumps),
        "status": outcome.status,
        "record": outcome.record,
        "findings": [finding.as_json() for finding in outcome.findings],
        "fields": {path: [each.source, each.evidence] for path, each in outcome.fields.items()},
        "confidence": round(outcome.confidence or 0, 4),
        "confidences": {path: round(each, 4) for path, each in outcome.confidences.items()},
    }


async def record(scenario, data, cache):
    async with open_set(data / scenario.folder, cache) as bench:
        cases = bench.shuffled()
        if scenario.reviewed:
            await bench.teach(cases[-scenario.reviewed :], calibrate=scenario.calibrated)
        results = await run_cases(await bench.evaluation(cases[: scenario.cases]), bench.engine, lambda: None)
    return [dumps({"case": f"{scenario}: {each.case.id}", **described(each.outcome)}) for each in results]


def count_differences(before, after):
    old, new = ({case["case"]: case for case in map(json.loads, path.open())} for path in (before, after))
    differing = 0
    for name in old | new:
        was, now = old.get(name, {}), new.get(name, {})
        if keys := [key for key in was | now if was.get(key) != now.get(key)]:
            print(f"{name} differs in {', '.join(keys)}")
            differing += 1
    print(f"{differing} of {len(old | new)} outcomes differ.")
    return differing


async def record_all(options):
    with options.output.open("w") as output:
        for scenario in SCENARIOS:
            print(*await record(scenario, options.data, options.cache), sep="\n", file=output, flush=True)
            print(f"Recorded {scenario}.", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument(
        "--against", type=Path, help="An earlier output. Exits with 1 if any outcome differs."
    )
    parser.add_argument("--cache", type=Path, default=REPLIES, help="The folder of cached replies.")
    options = parser.parse_args()
    asyncio.run(record_all(options))
    if options.against and count_differences(options.against, options.output):
        sys.exit(1)


if __name__ == "__main__":
    main()
