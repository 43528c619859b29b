"""The choice reader: it proposes the classifier's likeliest choice for each enum and boolean."""

import asyncio
from collections.abc import Mapping, Sequence

from assay import pointers
from assay.contracts.outline import may_lack
from assay.draft import Proposal, Source
from assay.jsonvalues import Json
from assay.learning.choices.fields import choice_fields
from assay.learning.choices.ranking import SURE, Ranking
from assay.readers.base import Reading, SoFar
from assay.readers.session import ModelSession
from assay.task import Task


class ChoiceReader:
    """It comes after the other readers that need no model, to see what they leave."""

    async def read(self, task: Task, so_far: SoFar, model: ModelSession) -> Reading:
        has_topics = any(each.has_topics for each in choice_fields(task.contract))
        if task.rankings or (task.rankings is None and has_topics):
            return await asyncio.to_thread(_read, task, so_far)
        return Reading()


def is_printed(task: Task, value: Json) -> bool:
    """Whether the document has the choice's very name, or its sign if it is a currency."""
    return isinstance(value, str) and any(task.index.printed.matches(value))


def _read(task: Task, so_far: SoFar) -> Reading:
    rankings = task.rankings
    if rankings is None:
        from assay.learning.choices.classifier import rank_by_names  # NumPy takes 30 MB.

        rankings = rank_by_names(choice_fields(task.contract), task.document.text)
    proposals = []
    for path, ranking in rankings.items():
        proposals.append(Proposal(path, ranking.best.value, Source.CLASSIFIER, ranking.best.chance))
    is_reviewed = any(guess.reviews for ranking in rankings.values() for guess in ranking.guesses)
    return Reading(
        proposals=proposals,
        settled=_settled(task, so_far, proposals, rankings),
        rankings=rankings,
        basis="reviewed documents and the choices' names" if is_reviewed else "the choices' names",
    )


def _settled(
    task: Task, so_far: SoFar, proposals: Sequence[Proposal], rankings: Mapping[str, Ranking]
) -> list[Proposal]:
    """None unless they spare the whole call. In one that is made anyway, a second opinion is a few tokens."""
    sure = [each for each in proposals if _settles(task, each.path, rankings[each.path])]
    schema = task.contract.schema
    left = {pointers.join("", name) for name in schema.fields if name not in schema.given}
    return sure if left <= {each.path for each in (*so_far.settled, *sure)} else []


def _settles(task: Task, path: str, ranking: Ranking) -> bool:
    """Whether the model can go unasked. It would be the only one to notice a choice that is seldom seen."""
    best, *others = ranking.guesses
    return (
        task.gate.is_calibrated
        and ranking.is_reliable
        and best.chance >= SURE
        and all(map(ranking.knows, ranking.guesses))
        and len(pointers.split(path)) == 1
        and not may_lack(task.contract.shape, path)
        and best.value is not None
        and (is_printed(task, best.value) or not any(is_printed(task, each.value) for each in others))
    )
