"""Assay beside its peers on one vLLM: accuracy, tokens, and right records per engine-second.

Each contender reads the same documents with no reviews, and then with the same reviewed records. Instructor
is shown the nearest of those, as Assay's own search finds it.
"""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from assay.evaluation.cache import CachedEngine
from assay.evaluation.cases import Case
from assay.evaluation.matching import Match
from assay.evaluation.scoring import score_record
from assay.workflow.access.keys import DEFAULT_TENANT
from loadtests.labelled import LabelledSet, open_set
from loadtests.rivals import Rival, asks_of
from loadtests.rounds import (
    COST_HEADINGS,
    Arena,
    MeteredEngine,
    Round,
    compared,
    open_arena,
    print_heading,
    print_row,
)

_HEADINGS = (
    "Fields right",
    "Records right",
    "Wrong, of those accepted",
    "Right, and held",
    *COST_HEADINGS,
    "Right records a second",
)


def _report(title: str, cases: Sequence[Case], done: Round) -> tuple[int, Round]:
    """Prints the round's row, and gives its number of right records with it."""
    fields: list[bool] = []
    right = wrong_accepted = right_held = 0
    for case, record, is_accepted in zip(cases, done.records, done.valid, strict=True):
        marks = [score.right for score in score_record(case.labels, record, Match.ALNUM)]
        fields += marks
        right += all(marks)
        wrong_accepted += is_accepted and not all(marks)
        right_held += all(marks) and not is_accepted
    accuracy = [
        f"{sum(fields) / len(fields):.1%}",
        f"{right} of {len(cases)}",
        f"{wrong_accepted} of {sum(done.valid)}",
        str(right_held),
    ]
    print_row([title, *accuracy, *done.cost_cells, done.rate_cell(right)])
    return right, done


async def _calibrate(labelled: LabelledSet, arena: Arena) -> str:
    """Gives what it cost, in words."""
    before, engine = await arena.counters(), MeteredEngine(CachedEngine(labelled.engine, labelled.cache))
    await labelled.service.calibration.run(DEFAULT_TENANT, labelled.contract.name, engine)
    calls = len(engine.completions)
    tokens_in = sum(each.prompt_tokens for each in engine.completions)
    tokens_out = sum(each.output_tokens for each in engine.completions)
    is_timed = (await arena.spent_since(before)).calls >= calls
    seconds = f"{engine.calls.seconds:,.0f} engine-seconds" if is_timed else "no timing, as replies were kept"
    return (
        f"Calibrating on the reviews is done once, and is not in the table: {calls:,} calls, "
        f"{tokens_in:,} tokens in and {tokens_out:,} out, with {seconds}."
    )


async def _compare(labelled: LabelledSet, arena: Arena, documents: int, reviews: int) -> None:
    if documents + reviews > len(labelled.cases):
        raise typer.BadParameter(f"The set has only {len(labelled.cases)} cases.")
    cases, engine = labelled.shuffled()[:documents], labelled.engine
    model = (await engine.ready()).model

    def rival() -> Rival:
        return Rival(arena.client, model, labelled.contract.written)

    async def play_both(title: str) -> str:
        evaluation = await labelled.evaluation(cases)
        played = await arena.play_rival(
            rival().with_instructor, await asks_of(evaluation), engine.concurrency
        )
        theirs = _report(f"Instructor, {title}", cases, played)
        ours = _report(f"Assay, {title}", cases, await arena.play_assay(evaluation, engine))
        return f"With {title}: {compared('records', ours, theirs)}"

    print_heading(_HEADINGS)
    asks = await asks_of(await labelled.evaluation(cases))
    _report("A bare call, no reviews", cases, await arena.play_rival(rival().bare, asks, engine.concurrency))
    untaught = await play_both("no reviews")
    await labelled.teach(labelled.shuffled()[-reviews:], calibrate=False)
    calibration = await _calibrate(labelled, arena)
    taught = await play_both(f"{reviews} reviews")
    print(f"\n- {untaught}\n- {taught}\n- {calibration}")


def main(
    folder: Annotated[Path, typer.Argument(help="A labelled set of string fields, such as data/receipts.")],
    documents: Annotated[int, typer.Option(min=1, help="How many cases to read.")] = 50,
    reviews: Annotated[int, typer.Option(min=50, help="How many others to take as reviewed.")] = 200,
    cache: Annotated[Path | None, typer.Option(help="Keeps the replies of calibration.")] = None,
) -> None:
    """Run each contender in turn on the idle vLLM at ASSAY_ENGINE_URL."""

    async def run() -> None:
        async with open_arena() as arena, open_set(folder, cache) as labelled:
            await _compare(labelled, arena, documents, reviews)

    asyncio.run(run())


if __name__ == "__main__":
    typer.run(main)
