"""One extraction, from task to outcome. The service, the library and evaluation all come here.

document ─► readers ─► choose ─► check ─► gate ─► outcome
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from assay.contracts.problems import UnusableContract
from assay.engines.base import Engine, RequestRefused
from assay.engines.vision import require_vision
from assay.findings import Code, Finding
from assay.pipeline.conclusion import Judge
from assay.pipeline.doubts import with_second_reading
from assay.pipeline.other_values import with_other_values
from assay.pipeline.outcome import Outcome
from assay.readers.base import Reader, Reading, SoFar
from assay.readers.choices import ChoiceReader
from assay.readers.events import Listener, ignore
from assay.readers.layout.reader import LayoutReader
from assay.readers.model.reader import ModelReader
from assay.readers.model.second import read_again
from assay.readers.session import ModelSession
from assay.readers.table.reader import TableReader
from assay.sharing.turns import Turn
from assay.task import Task

READERS: list[Reader] = [
    LayoutReader(),
    TableReader(),
    ChoiceReader(),
]
"""Those that read before the model. It costs the most, so it comes last and gets what they leave."""


async def extract(
    task: Task,
    engine: Engine,
    *,
    deadline_seconds: float = 600,
    on_event: Listener = ignore,
    on_text: Callable[[str], None] | None = None,
    turn: Turn | None = None,
) -> Outcome:
    """Every end is an outcome, bar one: `EngineUnavailable` means that the task should wait and run again.

    `on_text` is called with each piece of each reply, before any check has seen it. `turn` is for a service
    that runs many extractions at once.
    """
    if task.is_empty:
        return Outcome(findings=(Finding(code=Code.UNREADABLE_DOCUMENT, message="The document is empty."),))
    try:
        await require_vision(task.contract, engine)
    except UnusableContract as error:
        refusal = Finding(code=Code.UNUSABLE_CONTRACT, message=str(error))
        return Outcome(findings=(refusal,), engine=await engine.ready())
    model = ModelSession(
        engine=engine,
        info=await engine.ready(),
        deadline_seconds=deadline_seconds,
        on_event=on_event,
        on_text=on_text,
        turn=turn,
    )
    readings: tuple[Reading, ...] = ()
    # The other readers go by the text, and would settle a value that a hand has since crossed out.
    for reader in () if task.pictured_pages else READERS:
        readings += (await _read_if_possible(reader, task, Judge(task, readings, model).so_far, model),)
    judge = Judge(task, readings, model)
    last = await ModelReader().read(task, judge.so_far, model)
    verdict, outcome, doubted = await judge.conclude(last)
    if doubted:
        agreements = await read_again(task, verdict, doubted, model, judge.so_far)
        outcome = replace(outcome, attempts=tuple(model.attempts))
        outcome = await asyncio.to_thread(with_second_reading, task, outcome, agreements)
    return with_other_values(outcome, verdict.draft, (*readings, last))


async def _read_if_possible(reader: Reader, task: Task, so_far: SoFar, model: ModelSession) -> Reading:
    """The model reader will meet the same deadline or refusal, and has the findings for them."""
    try:
        async with model.until_deadline():
            return await reader.read(task, so_far, model)
    except (TimeoutError, RequestRefused):
        return Reading()
