"""The pipeline for a long document, in a process apart. Its calls still go through the service's engine."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from assay.apart.child import Parent
from assay.apart.messages import Order
from assay.apart.pool import OutOfTime, Pool, TooLarge
from assay.contracts.contract import Contract
from assay.contracts.regexes import backtracking_keywords
from assay.engines.base import Completion, Engine, EngineInfo, Request
from assay.findings import Code, Finding
from assay.pipeline import run
from assay.pipeline.outcome import Outcome
from assay.readers.events import Attempt, Event, Listener, ignore
from assay.readers.model.long.needs import is_wide
from assay.readers.session import missed_deadline
from assay.sharing.turns import Turn
from assay.task import Task

LONG_CHARACTERS = 64 * 1024
"""About 25 pages. On a shorter text, the costliest step takes about as long as a process does to start."""


def grace_after(deadline_seconds: float) -> float:
    """The time after the deadline in which the parts that were read may still be merged and checked."""
    return max(1, deadline_seconds / 10)


async def extract(
    pool: Pool,
    task: Task,
    engine: Engine,
    *,
    deadline_seconds: float,
    on_event: Listener = ignore,
    on_text: Callable[[str], None] | None = None,
    turn: Turn | None = None,
) -> Outcome:
    """As the pipeline's own `extract`, which most tasks go to directly."""
    if not _needs_a_process(task):
        return await run.extract(
            task, engine, deadline_seconds=deadline_seconds, on_event=on_event, on_text=on_text, turn=turn
        )
    info = await engine.ready()
    attempts: list[Attempt] = []

    def hear(event: Event) -> None:
        if isinstance(event, Attempt):
            attempts.append(event)
        on_event(event)

    async def complete(request: Request, is_streamed: bool) -> Completion:
        return await engine.complete(replace(request, on_text=on_text if is_streamed else None))

    offers: dict[str, Callable[..., object]] = {
        "ready": lambda fresh: engine.ready(fresh=fresh),
        "complete": complete,
        "text": on_text or (lambda text: None),
        "event": hear,
    }
    if task.draw_page:  # The file stays here, and the process asks for each page that it shows.
        offers["draw"] = task.draw_page
    sent = replace(task, draw_page=None) if task.draw_page else task
    order = Order(_extract_here, (sent, engine.concurrency, deadline_seconds, "draw" in offers))
    seconds = deadline_seconds + grace_after(deadline_seconds)
    try:
        outcome: Outcome = await pool.carry_out(
            order, size=len(task.document.text), seconds=seconds, offers=offers
        )
    except OutOfTime:
        outcome = Outcome(findings=(await missed_deadline(engine, deadline_seconds),), engine=info)
    except TooLarge as error:
        outcome = Outcome(findings=(Finding(code=Code.UNREADABLE_DOCUMENT, message=str(error)),), engine=info)
    return replace(outcome, attempts=tuple(attempts))


def _needs_a_process(task: Task) -> bool:
    if task.validator:  # It is the caller's code, and exists only in the caller's process.
        return False
    return len(task.document.text) > LONG_CHARACTERS or is_wide(task) or _has_slow_keys(task.contract)


@lru_cache(maxsize=256)
def _has_slow_keys(contract: Contract) -> bool:
    """The validator tries a pattern that backtracks on all of an object's keys in one native call."""
    return "patternProperties" in backtracking_keywords(contract.definition.record_schema)


async def _extract_here(
    parent: Parent, task: Task, concurrency: int, deadline_seconds: float, can_draw: bool
) -> Outcome:
    if can_draw:
        task = replace(task, draw_page=partial(parent.ask, "draw"))
    outcome = await run.extract(
        task,
        _ParentsEngine(parent, concurrency),
        deadline_seconds=deadline_seconds,
        on_event=partial(parent.tell, "event"),
        on_text=partial(parent.tell, "text"),
    )
    return replace(outcome, attempts=())  # The service has been told of each.


class _ParentsEngine:
    def __init__(self, parent: Parent, concurrency: int) -> None:
        self.concurrency = concurrency
        self._parent = parent

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        info: EngineInfo = await self._parent.ask("ready", fresh)
        return info

    async def complete(self, request: Request) -> Completion:
        is_streamed = request.on_text is not None
        completion: Completion = await self._parent.ask(
            "complete", replace(request, on_text=None), is_streamed
        )
        return completion
