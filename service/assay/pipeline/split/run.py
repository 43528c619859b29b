"""One split, from task to stretches.

pages ─► signs at each seam ─► the model, where they leave it open ─► cuts ─► the same for each type
"""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from assay.engines.base import Engine
from assay.pipeline.split import questions
from assay.pipeline.split.cover_notes import is_a_document
from assay.pipeline.split.fitting import Fitting
from assay.pipeline.split.known import Precedents
from assay.pipeline.split.numbering import Numbering
from assay.pipeline.split.pages import BundlePage, pages_of
from assay.pipeline.split.profiles import profile_of
from assay.pipeline.split.questions import Question
from assay.pipeline.split.scores import SURE, Scores, scores_of
from assay.pipeline.split.seams import OpenDocument, Seam
from assay.pipeline.split.task import SplitTask, Stretch, Unsure
from assay.pipeline.split.weighing import signs_at
from assay.readers.events import Listener, ignore
from assay.readers.session import ModelSession

_FOR_A_TYPE = 4
"""The log-odds of an answer that counts. They settle an even case, and not one that leant the other way."""
_MOST_OPTIONS = 3


async def split(
    task: SplitTask, engine: Engine, *, deadline_seconds: float = 600, on_event: Listener = ignore
) -> list[Stretch]:
    """The file's documents. It raises only `EngineUnavailable`, and then the task should wait and run again.

    Past the deadline neither the model nor the embeddings are asked, and the other signs decide.
    """
    deadline = time.monotonic() + deadline_seconds

    async def ask(asked: Mapping[int, Question]) -> dict[int, int]:
        if not asked or time.monotonic() >= deadline:
            return {}
        model = ModelSession(
            engine=engine,
            info=await engine.ready(),
            deadline_seconds=deadline - time.monotonic(),
            on_event=on_event,
            on_text=None,
            turn=None,
        )
        return await questions.answers_to(asked, model, task.cache_salt)

    pile = await asyncio.to_thread(_Pile, task, deadline)
    if not pile.printed:
        blank = Stretch(first=1, last=pile.page_count, contract=task.contracts[0], is_recognised=False)
        return [] if task.is_cover_note else [blank]
    if task.is_cover_note and not await asyncio.to_thread(pile.is_more_than_a_note):
        return []

    odds = await asyncio.to_thread(pile.odds_of_cuts, {})
    if answers := await ask(pile.open_seams(odds)):
        odds = await asyncio.to_thread(pile.odds_of_cuts, answers)
    parts = await asyncio.to_thread(pile.parts, odds)
    answers = await ask(pile.open_types(parts))
    return [_stretch(task, part, answers.get(part.first), odds) for part in parts]


@dataclass(frozen=True)
class _Scored:
    """The pages between two cuts, with their scores for each contract."""

    first: int
    last: int
    first_printed: BundlePage
    scores: Scores

    @property
    def options(self) -> list[int]:
        """The contracts that the model is offered, by index."""
        return self.scores.ranking[:_MOST_OPTIONS]


class _Pile:
    """A file's pages, each by its position from 1. A blank one stays with the page before it."""

    def __init__(self, task: SplitTask, deadline: float) -> None:
        pages = list(pages_of(task.document))
        self.page_count = len(pages)
        self.printed = {position: page for position, page in enumerate(pages, 1) if not page.is_blank}
        self._numbering = Numbering(self.printed, self.page_count)
        profiles = [profile_of(contract) for contract in task.contracts]
        self._fitting = Fitting(profiles, may_embed=lambda: time.monotonic() < deadline)
        self._precedents = Precedents(task)

    def is_more_than_a_note(self) -> bool:
        pages = list(self.printed.values())
        return is_a_document(pages[0], scores_of(pages, self._fitting, self._precedents))

    def odds_of_cuts(self, answers: Mapping[int, int]) -> dict[int, float]:
        """The log-odds that each page starts a document. Each is set against the document so far."""
        odds, document = {}, OpenDocument()
        for position, page in self.printed.items():
            if document.pages:
                seam = Seam(
                    document=document,
                    page=page,
                    position=position,
                    numbering=self._numbering,
                    fitting=self._fitting,
                    precedents=self._precedents,
                )
                odds[position] = sum(signs_at(seam).values())
                if position in answers:
                    odds[position] = _with_answer(odds[position], answers[position])
                if odds[position] > 0:
                    document = OpenDocument()
            document.add(page)
        return odds

    def open_seams(self, odds: Mapping[int, float]) -> dict[int, Question]:
        return {
            position: questions.about_seam(last, page)
            for (_, last), (position, page) in pairwise(self.printed.items())
            if abs(odds[position]) < SURE
        }

    def parts(self, odds: Mapping[int, float]) -> list[_Scored]:
        cuts = [position for position, each in odds.items() if each > 0]
        parts = []
        for first, end in pairwise([1, *cuts, self.page_count + 1]):
            pages = [self.printed[position] for position in range(first, end) if position in self.printed]
            parts.append(_Scored(first, end - 1, pages[0], scores_of(pages, self._fitting, self._precedents)))
        return parts

    def open_types(self, parts: list[_Scored]) -> dict[int, Question]:
        profiles = self._fitting.profiles
        return {
            part.first: questions.about_type(part.first_printed, [profiles[index] for index in part.options])
            for part in parts
            if not part.scores.is_clear
        }


def _with_answer(odds: float, answer: int) -> float:
    """The model settles an open cut the way that it leant. Where it overturns the signs, the doubt stays."""
    if abs(odds) >= SURE:  # An earlier answer has changed the document that the page is set against.
        return odds
    way = 1 if answer == questions.STARTS else -1
    return way * (SURE if odds * way >= 0 else SURE / 2)


def _stretch(task: SplitTask, part: _Scored, answer: int | None, odds: Mapping[int, float]) -> Stretch:
    scores = part.scores
    if answer is not None:
        scores = scores.raised([*part.options, None][answer], _FOR_A_TYPE)
    inner = (odds.get(position, -SURE) for position in range(part.first + 1, part.last + 1))
    is_unsure = {
        Unsure.START: odds.get(part.first, SURE) < SURE,
        Unsure.END: odds.get(part.last + 1, SURE) < SURE,
        Unsure.INSIDE: any(each > -SURE for each in inner),
        Unsure.TYPE: not scores.is_sure,
    }
    return Stretch(
        first=part.first,
        last=part.last,
        contract=task.contracts[scores.ranking[0]],
        is_recognised=scores.is_recognised,
        unsure_of=frozenset(doubt for doubt, holds in is_unsure.items() if holds),
    )
