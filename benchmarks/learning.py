"""What confidence and reviewed records are worth, on a real model. Set ASSAY_ENGINE_URL first.

    python -m benchmarks.learning DATA receipts|gst-invoices|support-messages [--calibrate]
    python -m benchmarks.learning DATA receipts|gst-invoices|support-messages --no-reviews [--tuning]
    python -m benchmarks.learning DATA bound

Labels are imported into a temporary database, and read back as the service reads them. Replies are cached.
"""

import argparse
import asyncio
import random
import statistics
from collections import Counter
from dataclasses import replace
from pathlib import Path

from scipy.stats import mannwhitneyu

from assay.draft import Source
from assay.evaluation.cache import ReplyCache
from assay.evaluation.grading import Truth, grade
from assay.evaluation.matching import Match, fingerprints
from assay.evaluation.run import run_cases
from assay.findings import Status
from assay.learning.bound import curve
from assay.learning.bound.planning import with_look
from assay.learning.bound.showing import shown
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.contracts.policies import Policy
from assay.workflow.learning.snapshots import learning_state_of
from benchmarks import REPLIES
from benchmarks.markdown import print_table, share, share_of
from loadtests.labelled import open_set

UNSEEN = {"receipts": 100, "gst-invoices": 50, "support-messages": 50}
TUNING = {"receipts": 64, "gst-invoices": 32, "support-messages": 100}
"""The cases after the unseen ones. The default weights and `min_confidence` were chosen on these, though
the unseen cases' totals were looked at on the way."""
FLOORS = (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
VENDOR = {"receipts": "company", "gst-invoices": "supplier_name"}
MAX_ERROR, COUNTED = 0.15, ["/company", "/date", "/total"]
EXAMPLES, LABELS, SPLITS = 100, 140, 20
DECISIONS = ("Accepted", "Of those, wrong", "Right, and held")


class WithoutLogprobs(ReplyCache):
    """Gives the same replies as a server with no logprobs would."""

    def get(self, key):
        return (reply := super().get(key)) and self._stripped(reply)

    def keep(self, key, reply):
        return self._stripped(super().keep(key, reply))

    def _stripped(self, reply):
        return replace(reply, completion=replace(reply.completion, tokens=()))


async def read(bench, cases):
    return await run_cases(await bench.evaluation(cases), bench.engine, lambda: None)


def truth_of(case):
    return Truth(case.labels.expected, case.unlabelled, case.labels.normalized)


def decisions(results, outcomes=None):
    """The cells under `DECISIONS`."""
    outcomes = outcomes or [result.outcome for result in results]
    pairs = zip(results, outcomes, strict=True)
    accepted = [result.right for result, outcome in pairs if outcome.status is Status.ACCEPTED]
    held_though_right = sum(result.right for result in results) - accepted.count(True)
    return [len(accepted), accepted.count(False), held_though_right]


def accuracy(results):
    right, wrong = [], []
    for result in results:
        for score in result.scores:
            (right if score.right else wrong).append(result.outcome.confidences.get(score.path, 0))
    auroc = f"{mannwhitneyu(right, wrong).statistic / len(right) / len(wrong):.3f}" if right and wrong else ""
    fields, records = share(len(right), len(right) + len(wrong)), sum(result.right for result in results)
    return [len(results), fields, auroc, records, *decisions(results)]


def spending(results):
    outcomes = [result.outcome for result in results]
    sources = Counter(field.source for outcome in outcomes for field in outcome.fields.values())
    return [
        sum(len(outcome.attempts) for outcome in outcomes),
        sum(not outcome.attempts for outcome in outcomes),
        sum(outcome.prompt_tokens for outcome in outcomes),
        sum(outcome.output_tokens for outcome in outcomes),
        sources[Source.LAYOUT],
        sources[Source.CLASSIFIER],
    ]


def report(groups):
    """`groups` has the results of each row, by its title."""
    print_table(
        ["", "Cases", "Fields right", "AUROC", "Records right", *DECISIONS],
        ([title, *accuracy(results)] for title, results in groups.items()),
    )
    print_table(
        ["", "Calls", "Cases with none", "Tokens in", "Tokens out", "Layout values", "Classifier values"],
        ([title, *spending(results)] for title, results in groups.items()),
    )


def report_floors(results, gate):
    """What each `min_confidence` would accept, given the second readings that the default called for."""
    rows = []
    for floor in FLOORS:
        outcomes = [result.outcome.through(replace(gate, min_confidence=floor)) for result in results]
        rows.append([floor, *decisions(results, outcomes)])
    print_table(["`min_confidence`", *DECISIONS], rows, labels=0)


async def measure_without_reviews(bench, cases, name, tuning):
    results = await read(bench, cases[UNSEEN[name] :][: TUNING[name]] if tuning else cases[: UNSEEN[name]])
    report({f"`{name}`, no reviews": results})
    report_floors(results, (await bench.evaluation([])).gate)


async def measure_accuracy(bench, cases, name, calibrate):
    unseen, reviewed = cases[: UNSEEN[name]], cases[UNSEEN[name] :]
    await bench.teach(reviewed, calibrate=calibrate)
    results = await read(bench, unseen)
    groups = {f"`{name}`, {len(reviewed)} reviewed": results}
    if name in VENDOR:

        def vendor(case):
            return fingerprints(case.labels.expected[VENDOR[name]], Match.ALNUM)

        known = set().union(*map(vendor, reviewed))
        for title, is_new in (("Those from known vendors", False), ("Those from new vendors", True)):
            if some := [each for each in results if known.isdisjoint(vendor(each.case)) is is_new]:
                groups[title] = some
    report(groups)
    report_floors(results, (await bench.evaluation([])).gate)


async def measure_bound(bench, cases):
    service, name = bench.service, bench.contract.name
    policy = Policy(max_error=MAX_ERROR, counted_paths=COUNTED)
    await service.contracts.change_policy(DEFAULT_TENANT, name, policy, merge=True)
    await bench.teach(cases[-EXAMPLES:], calibrate=True)
    plan = (await service.database.read(learning_state_of, DEFAULT_TENANT, name)).fitted.snapshot.plan
    plan = with_look(plan, LABELS)
    gate = replace((await bench.evaluation([])).gate, min_confidence=0)
    results = await read(bench, cases[:-EXAMPLES])
    graded = [grade(each.outcome, truth_of(each.case), gate) for each in results]
    points = []
    for seed in range(SPLITS):
        drawn = random.Random(seed).sample(graded, len(graded))
        point = shown(plan, drawn[:LABELS])
        points += curve([point.threshold if point else float("inf")], drawn[LABELS:])
    accepted, wrong = sum(each.accepted for each in points), sum(each.wrong for each in points)
    report({f"`receipts`, {EXAMPLES} reviewed": results})
    figures = {
        "Right on the counted fields": share_of([not each.wrong for each in graded]),
        "Splits that show the bound": share_of([each.threshold <= 1 for each in points]),
        "The median split accepts": f"{statistics.median(each.automation for each in points):.1%}",
        "Wrong, of all accepted": share(wrong, accepted),
    }
    print_table([*figures], [[*figures.values()]], labels=0)


async def main(options):
    name = "receipts" if options.what == "bound" else options.what
    async with open_set(options.data / name, options.cache) as bench:
        if options.without_logprobs:
            bench = replace(bench, cache=WithoutLogprobs(bench.cache.folder))
        cases = bench.cases if options.in_file_order else bench.shuffled()
        if options.what == "bound":
            await measure_bound(bench, cases)
        elif options.no_reviews:
            await measure_without_reviews(bench, cases, name, options.tuning)
        else:
            await measure_accuracy(bench, cases, name, options.calibrate)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=[*UNSEEN, "bound"])
    parser.add_argument("--calibrate", action="store_true")
    parser.add_argument("--no-reviews", action="store_true")
    parser.add_argument("--tuning", action="store_true", help="With --no-reviews, read the tuning cases.")
    parser.add_argument(
        "--in-file-order", action="store_true", help="Don't shuffle the cases before splitting."
    )
    parser.add_argument("--without-logprobs", action="store_true", help="For ASSAY_ENGINE_KIND=openai.")
    parser.add_argument("--cache", type=Path, default=REPLIES, help="The folder of cached replies.")
    asyncio.run(main(parser.parse_args()))
