"""Assay beside Instructor on long lists: right rows per engine-second.

The lists are made by seed, one in each of several layouts, from the item names of real receipts. Each layout
has one short list that counts as reviewed. Instructor is shown the nearest of those, and may write a
fifth more than the longest right answer takes.
"""

import asyncio
import csv
import io
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer

from assay import jsonvalues
from assay.evaluation.cases import Case
from assay.jsonvalues import JsonObject
from loadtests.labelled import LabelledSet, open_set
from loadtests.rivals import Rival, asks_of
from loadtests.rounds import COST_HEADINGS, Arena, Round, compared, open_arena, print_heading, print_row

# Only three columns, so that a CPU can write 100 rows in a few minutes. More would favour Assay.
_COLUMNS = {
    "name": {"type": "string", "description": "What the article is."},
    "quantity": {"type": "integer", "description": "How many were ordered."},
    "price": {"type": "number", "description": "The price of one."},
}
_ITEM = {"type": "object", "properties": _COLUMNS, "required": list(_COLUMNS)}
_SCHEMA = {
    "type": "object",
    "properties": {"items": {"type": "array", "description": "Every line of the order.", "items": _ITEM}},
    "required": ["items"],
}
_LONGEST_NAME = 16
_REVIEWED_ROWS = 5
_ROWS_A_PAGE = 40
_SPARE_TOKENS = 1.2
_HEADINGS = (
    "Rows right",
    "Wrong rows",
    "Lists right",
    "Wrong, of those accepted",
    "Right, and held",
    *COST_HEADINGS,
    "Right rows a second",
)

Rows = Sequence[dict[str, Any]]


def _as_csv(rows: Rows) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["Product", "Units", "Unit cost"])
    writer.writerows(row.values() for row in rows)
    return text.getvalue()


def _as_markdown(rows: Rows) -> str:
    lines = ["## Order for the harbour kiosk", "", "| Qty | Description | Each |", "|--:|---|--:|"]
    lines += ["| {quantity} | {name} | {price} |".format(**row) for row in rows]
    return "\n".join([*lines, "", "Please deliver to the side door."])


def _as_pages(rows: Rows) -> str:
    lines = []
    for page, first in enumerate(range(0, len(rows), _ROWS_A_PAGE), start=1):
        lines += ["LARKSPUR CANTEEN SUPPLIES", "Purchase order", ""]
        lines.append(f"{'Item':<19}{'Rate':>6}{'Ordered':>9}")
        for row in rows[first : first + _ROWS_A_PAGE]:
            lines.append("{name:<19}{price:>6}{quantity:>9}".format(**row))
        lines += ["", f"Page {page}", ""]
    return "\n".join(lines)


def _as_mail(rows: Rows) -> str:
    """Pasted from a sheet, with only single spaces left between the cells."""
    lines = ["Hello Imre,", "", "here is what we need for next week.", "", "Article Qty Price"]
    lines += ["{name} {quantity} {price}".format(**row) for row in rows]
    return "\n".join([*lines, "", "Thanks,", "Oda"])


LAYOUTS: list[Callable[[Rows], str]] = [_as_csv, _as_markdown, _as_pages, _as_mail]


def names_in(folder: Path) -> list[str]:
    """The short item names of a labelled set of receipts."""
    names = set()
    for line in (folder / "cases.jsonl").read_bytes().splitlines():
        case: Any = jsonvalues.loads(line)
        names |= {" ".join((item["name"] or "").split()) for item in case["expected"]["line_items"]}
    return sorted(name for name in names if len(name) <= _LONGEST_NAME and name.replace(" ", "").isalpha())


def made_case(seed: str, layout: Callable[[Rows], str], names: Sequence[str], count: int) -> JsonObject:
    pick = random.Random(seed)
    rows: list[Any] = []
    for name in pick.sample(names, count):
        price = Decimal(pick.randrange(50, 3_000)).scaleb(-2)
        cells = name, pick.randrange(1, 25), price
        rows.append(dict(zip(_COLUMNS, cells, strict=True)))
    return {"id": seed, "text": layout(rows), "expected": {"items": rows}}


def rows_of(record: Any) -> Counter[tuple[object, ...]]:
    """Each row as its cells, with texts cut down to their letters and digits."""
    rows = Counter[tuple[object, ...]]()
    for item in (record or {}).get("items") or ():
        cells = [item.get(key) for key in _COLUMNS]
        rows[tuple(_plain(cell) if isinstance(cell, str) else cell for cell in cells)] += 1
    return rows


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _report(title: str, cases: Sequence[Case], done: Round) -> tuple[int, Round]:
    """Prints the round's row, and gives its number of right rows with it."""
    labelled = right = wrong = whole = wrong_accepted = right_held = 0
    for case, record, is_accepted in zip(cases, done.records, done.valid, strict=True):
        expected, read = rows_of(case.labels.expected), rows_of(record)
        labelled += expected.total()
        right += (expected & read).total()
        wrong += (read - expected).total()
        whole += read == expected
        wrong_accepted += is_accepted and read != expected
        right_held += read == expected and not is_accepted
    accuracy = [
        f"{right:,} of {labelled:,}",
        f"{wrong:,}",
        f"{whole} of {len(cases)}",
        f"{wrong_accepted} of {sum(done.valid)}",
        str(right_held),
    ]
    print_row([title, *accuracy, *done.cost_cells, done.rate_cell(right)])
    return right, done


async def _room_for_replies(
    arena: Arena, labelled: LabelledSet, cases: Sequence[Case], prompts: Sequence[str]
) -> int:
    """The rival's `max_tokens`. A context in which it could not finish would be no comparison."""
    info = await labelled.engine.ready()
    answers = [jsonvalues.dumps(case.labels.expected, indent=0) for case in cases]
    reply = max([await arena.count_tokens(info.model, each) for each in answers])
    prompt = max([await arena.count_tokens(info.model, each) for each in prompts])
    if prompt + reply > info.context_tokens:
        raise typer.BadParameter(
            f"Instructor needs a context of {prompt + reply:,} tokens, and the engine has "
            f"{info.context_tokens:,}. Raise its --max-model-len, or pass fewer --rows."
        )
    return min(int(reply * _SPARE_TOKENS), info.context_tokens - prompt)


async def _compare(labelled: LabelledSet, arena: Arena, lists: int) -> None:
    cases, reviewed, engine = labelled.cases[:lists], labelled.cases[lists:], labelled.engine
    print_heading(_HEADINGS)
    untaught = _report(
        "Assay, no reviews", cases, await arena.play_assay(await labelled.evaluation(cases), engine)
    )
    await labelled.teach(reviewed, calibrate=False)
    evaluation, title = await labelled.evaluation(cases), f"{len(reviewed)} reviews"
    taught = _report(f"Assay, {title}", cases, await arena.play_assay(evaluation, engine))

    asks = await asks_of(evaluation)
    # The schema stands in for the instructions and the chat template, which are shorter.
    prompts = [jsonvalues.dumps([_SCHEMA, examples], indent=0) * 2 + text for text, examples in asks]
    max_tokens = await _room_for_replies(arena, labelled, cases, prompts)
    rival = Rival(arena.client, (await engine.ready()).model, labelled.contract.written, max_tokens)
    theirs = _report(
        f"Instructor, {title}", cases, await arena.play_rival(rival.with_instructor, asks, engine.concurrency)
    )
    print(f"\n- With no reviews, against Instructor with them: {compared('rows', untaught, theirs)}")
    print(f"- With {title}: {compared('rows', taught, theirs)}")
    # A small model gets next to no row of a long list right, and a ratio to that says little.
    flawless = sum(rows_of(case.labels.expected).total() for case in cases), theirs[1]
    at_least = compared("rows", untaught, flawless)
    print(f"- With no reviews, had Instructor got every row right in the time it took: {at_least}")
    if unfinished := theirs[1].valid.count(False):
        print(f"- Instructor gave no record for {unfinished} of the lists, in {max_tokens:,} tokens each.")


def main(
    data: Annotated[Path, typer.Argument(help="The folder of public sets, which has cord-receipts.")],
    lists: Annotated[int, typer.Option(min=1, help="How many lists to read.")] = len(LAYOUTS),
    rows: Annotated[int, typer.Option(min=1, max=400, help="How many rows each has.")] = 100,
    seed: Annotated[int, typer.Option(help="Another gives other rows.")] = 0,
) -> None:
    """Run each contender in turn on the idle vLLM at ASSAY_ENGINE_URL."""
    names = names_in(data / "cord-receipts")
    cases = []
    for number in range(lists):
        cases.append(made_case(f"{seed}-list-{number}", LAYOUTS[number % len(LAYOUTS)], names, rows))
    for number, layout in enumerate(LAYOUTS):
        cases.append(made_case(f"{seed}-reviewed-{number}", layout, names, _REVIEWED_ROWS))

    async def run(folder: Path) -> None:
        async with open_arena() as arena, open_set(folder, None) as labelled:
            await _compare(labelled, arena, lists)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "orders")
        folder.mkdir()
        (folder / "schema.json").write_text(jsonvalues.dumps(_SCHEMA))
        (folder / "cases.jsonl").write_text("\n".join(map(jsonvalues.dumps, cases)))
        asyncio.run(run(folder))


if __name__ == "__main__":
    typer.run(main)
