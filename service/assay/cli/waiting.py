"""For commands that read many stored documents with a model."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from assay.cli.terminal import console
from assay.engines.base import Engine
from assay.engines.choose import open_engine, wait_until_ready
from assay.engines.slots import SlottedEngine
from assay.settings import Settings


@asynccontextmanager
async def ready_engine(settings: Settings) -> AsyncIterator[Engine]:
    async with open_engine(settings) as engine:
        await wait_until_ready(engine)
        yield SlottedEngine(engine, settings.concurrency)


@contextmanager
def counting(text: str) -> Iterator[Callable[[int], None]]:
    """Gives a function that shows a count, in the place of `{}`."""
    columns = (SpinnerColumn(), TextColumn(text.format("{task.completed}")), TimeElapsedColumn())
    with Progress(*columns, console=console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=None)
        yield lambda done: progress.update(task, completed=done)
