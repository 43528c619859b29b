"""The choice reader: it proposes the classifier's likeliest choice for each enum and boolean."""

import asyncio

from assay.draft import Proposal, Source
from assay.jsonvalues import Json
from assay.learning.choices.fields import choice_fields
from assay.readers.base import Reading, SoFar
from assay.readers.session import ModelSession
from assay.task import Task


class ChoiceReader:
    """It settles nothing. Likeness is blind to a "not", so the model is always asked too."""

    async def read(self, task: Task, so_far: SoFar, model: ModelSession) -> Reading:
        has_topics = any(each.has_topics for each in choice_fields(task.contract))
        if task.rankings or (task.rankings is None and has_topics):
            return await asyncio.to_thread(_read, task)
        return Reading()


def is_printed(task: Task, value: Json) -> bool:
    """Whether the document has the choice's very name, or its sign if it is a currency."""
    return isinstance(value, str) and any(task.index.printed.matches(value))


def _read(task: Task) -> Reading:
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
        rankings=rankings,
        basis="reviewed documents and the choices' names" if is_reviewed else "the choices' names",
    )
