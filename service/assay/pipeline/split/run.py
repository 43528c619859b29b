"""One split, from task to stretches."""

import asyncio
from itertools import pairwise

from assay.engines.base import Engine
from assay.pipeline.split.fitting import Fitting
from assay.pipeline.split.known import Precedents
from assay.pipeline.split.pages import pages_of
from assay.pipeline.split.profiles import profile_of
from assay.pipeline.split.scores import scores_of
from assay.pipeline.split.seams import OpenDocument, Seam, signs_at
from assay.pipeline.split.task import SplitTask, Stretch, Unsure
from assay.readers.events import Listener, ignore

SURE = 2.0


async def split(
    task: SplitTask, engine: Engine, *, deadline_seconds: float = 600, on_event: Listener = ignore
) -> list[Stretch]:
    return await asyncio.to_thread(_by_signs, task)


def _by_signs(task: SplitTask) -> list[Stretch]:
    pages = list(pages_of(task.document))
    fitting, precedents = Fitting([profile_of(each) for each in task.contracts]), Precedents(task)
    printed = {position: page for position, page in enumerate(pages, 1) if not page.is_blank}
    if not printed:
        blank = Stretch(first=1, last=len(pages), contract=task.contracts[0], is_recognised=False)
        return [] if task.is_cover_note else [blank]
    is_through = all(any(each.number == at for each in page.numbers) for at, page in printed.items())
    odds, document = {}, OpenDocument()
    for position, page in printed.items():
        if document.pages:
            seam = Seam(
                document=document,
                page=page,
                position=position,
                is_numbered_through=is_through,
                fitting=fitting,
                precedents=precedents,
            )
            odds[position] = sum(signs_at(seam).values())
            if odds[position] > 0:
                document = OpenDocument()
        document.add(page)
    stretches = []
    for first, end in pairwise([1, *(at for at in odds if odds[at] > 0), len(pages) + 1]):
        scores = scores_of([printed[at] for at in range(first, end) if at in printed], fitting, precedents)
        doubts = {
            Unsure.START: odds.get(first, SURE) < SURE,
            Unsure.END: odds.get(end, SURE) < SURE,
            Unsure.INSIDE: any(odds.get(at, -SURE) > -SURE for at in range(first + 1, end)),
            Unsure.TYPE: scores.lead < SURE,
        }
        stretches.append(
            Stretch(
                first=first,
                last=end - 1,
                contract=task.contracts[scores.ranking[0]],
                is_recognised=scores.is_recognised,
                unsure_of=frozenset(each for each in doubts if doubts[each]),
            )
        )
    if task.is_cover_note and not (pages[0].title and pages[0].stated.totals and stretches[0].is_recognised):
        return []
    return stretches
