"""How well enums and booleans are read, with no reviews and with half a set teaching the other half.

    python -m benchmarks.choices DATA support-messages|tickets|receipts [--no-reviews | --calibrate]

Set ASSAY_ENGINE_URL first. With `--right CHANCE`, a scripted model that is never wrong takes the real one's
place, so whatever is wrong or held is the classifier's doing.

Each half is read in turn, taught by the other. The classifier's constants were chosen on `tickets` and on
`support-messages`, so expect less of other messages.

`tickets` is tickets.tsv: 90 messages in ten languages, written and labelled by a model. `receipts` asks two
things that likeness can't tell: whether the total is over 20, and in which part of its month the date falls.
"""

import argparse
import asyncio
import csv
import math
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from assay.engines.base import Completion, EngineInfo, Finish, Token
from assay.jsonvalues import dumps
from assay.settings import Backend
from benchmarks import REPLIES
from benchmarks.learning import WithoutLogprobs, read, report
from benchmarks.right_model import document_in
from benchmarks.sets import cases_in
from loadtests.labelled import open_set


class LabelModel:
    """It gives each label with the same chance. At 0, it gives no probabilities."""

    concurrency = 8

    def __init__(self, cases, chance):
        self._labels = {case.source.strip(): case.labels.expected for case in cases}
        self._chance = chance

    async def ready(self, *, fresh=False):
        model = f"right at {self._chance}"
        return EngineInfo(engine="scripted", model=model, backend=Backend.LLGUIDANCE, context_tokens=8192)

    async def complete(self, request):
        tokens = []
        for name, value in self._labels[document_in(request).strip()].items():
            tokens.append(Token(f"{', ' if tokens else '{'}{dumps(name)}: ", 0))
            tokens.append(Token(dumps(value), math.log(self._chance or 1)))
        tokens.append(Token("}", 0))
        return Completion(
            text="".join(each.text for each in tokens),
            finish=Finish.STOP,
            prompt_tokens=0,
            output_tokens=0,
            tokens=tuple(tokens) if self._chance else (),
        )


def tickets():
    with Path(__file__).with_name("tickets.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [(row.pop("text"), row | {"wants_refund": row["wants_refund"] == "true"}) for row in rows]


def receipts(data):
    labelled = []
    for case in cases_in(data / "receipts"):
        total = re.search(r"\d+", str(case["expected"].get("total")))
        day = re.match(r"\d\d?\b", str(case["expected"].get("date")))
        if total and day:
            part = ("early", "middle", "late")[min(int(day[0]) // 11, 2)]
            labelled.append((case["text"], {"total_is_over_20": int(total[0]) >= 20, "part_of_month": part}))
    return labelled


def write_set(folder, labelled):
    fields = {}
    for name, value in labelled[0][1].items():
        choices = sorted({record[name] for _, record in labelled})
        fields[name] = {"type": "boolean"} if isinstance(value, bool) else {"enum": choices}
    folder.mkdir()
    (folder / "schema.json").write_text(
        dumps({"type": "object", "properties": fields, "required": [*fields]})
    )
    cases = ({"id": id_, "text": text, "expected": record} for id_, (text, record) in enumerate(labelled))
    (folder / "cases.jsonl").write_text("\n".join(map(dumps, cases)))


async def measure(folder, cache, options, half):
    async with open_set(folder, cache) as bench:
        if options.right is not None:
            bench = replace(bench, engine=LabelModel(bench.cases, options.right))
        if options.without_logprobs:
            bench = replace(bench, cache=WithoutLogprobs(bench.cache.folder))
        if options.even_odd:
            halves = bench.cases[1::2], bench.cases[::2]
        else:
            shuffled, middle = bench.shuffled(), len(bench.cases) // 2
            halves = shuffled[middle:], shuffled[:middle]
        unseen, reviewed = halves[half], [] if options.no_reviews else halves[1 - half]
        if reviewed:
            await bench.teach(reviewed, calibrate=options.calibrate)
        return await read(bench, unseen)


async def main(options):
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.data / options.what
        if options.what != "support-messages":
            folder = Path(temporary) / options.what
            write_set(folder, tickets() if options.what == "tickets" else receipts(options.data))
        cache = options.cache if options.right is None else Path(temporary) / "replies"
        groups = {}
        for half in range(options.halves):
            groups[f"Half {half + 1}"] = await measure(folder, cache, options, half)
    if options.halves > 1:
        groups["Both"] = [result for results in groups.values() for result in results]
    report(groups)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["support-messages", "tickets", "receipts"])
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--no-reviews", action="store_true")
    mode.add_argument("--calibrate", action="store_true")
    parser.add_argument("--even-odd", action="store_true", help="Split by the file's even and odd lines.")
    parser.add_argument("--without-logprobs", action="store_true", help="For ASSAY_ENGINE_KIND=openai.")
    parser.add_argument("--halves", type=int, choices=[1, 2], default=2, help="With 1, read only the first.")
    parser.add_argument("--right", type=float, metavar="CHANCE", help="With 0, it gives no probabilities.")
    parser.add_argument("--cache", type=Path, default=REPLIES, help="The folder of cached replies.")
    asyncio.run(main(parser.parse_args()))
