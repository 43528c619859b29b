"""The classifier's choice against the model's: which of them stands, and what that says for confidence.

The classifier goes by likeness, and a capable model by what the document says. So the surer the model is, the
more evidence it takes to go against it.

| The model's choice                       | To doubt it takes          | To replace it takes              |
|------------------------------------------|----------------------------|----------------------------------|
| Would be held as too unsure              | A name that is nearer      | The same                         |
| Would be accepted, with a chance of <0.9 | The same                   | Reviews of that choice           |
| Has a chance of 0.9, or none is known    | Reviews of that choice     | It is never replaced             |
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from assay import pointers
from assay.draft import Draft, Source
from assay.learning.choices.ranking import Ranking
from assay.learning.confidence import Scorer
from assay.learning.gate import DEFAULT_MIN_CONFIDENCE
from assay.learning.signals import Signals
from assay.readers.base import Reading
from assay.readers.choices import is_printed
from assay.readers.model.drafting import USUAL_CHANCE
from assay.task import Task

_LEAST_LEAD = 1.5
"""However unsure the model is, the classifier must find its own choice this many times as likely."""
_MANY_CHOICES = 20
_LEAST_CHANCE = 1e-4


def rankings_of(readings: Sequence[Reading]) -> dict[str, Ranking]:
    return {path: ranking for each in readings for path, ranking in each.rankings.items()}


def classifier_prevails(task: Task, draft: Draft, path: str, ranking: Ranking, chance: float) -> bool:
    """Whether its choice takes the place of the draft's, to which the model gave `chance`.

    Each of the two scores the product of what both readers give it, as with the layout reader. A model with a
    chance of 0.5 gives way to a choice that the classifier finds twice as likely, and one of 0.8 to 8 times.
    """
    if chance >= USUAL_CHANCE:
        return False
    best, theirs = ranking.best, ranking.of(draft.value_at(path))
    has_a_place = isinstance(pointers.get(draft.record, path.rpartition("/")[0]), dict)
    if theirs is None or not (has_a_place and draft.has_reached(path)):
        return False
    # Among many choices a model is surer than it should be, so all of the rest counts, and not half.
    rest = (1 - chance) / (1 if len(ranking.guesses) >= _MANY_CHOICES else 2)
    if best.chance * rest <= theirs.chance * chance or best.chance < _LEAST_LEAD * theirs.chance:
        return False
    if chance and is_printed(task, theirs.value):
        return False
    return ranking.knows(theirs) or (theirs.is_named and not _would_be_accepted(chance, ranking))


def with_ranking(signals: Signals, ranking: Ranking, draft: Draft, path: str, *, was_asked: bool) -> Signals:
    """A choice's signals, with what the classifier makes of it."""
    guess, proposal = ranking.of(draft.value_at(path)), draft.proposal_for(path)
    is_classified = proposal is not None and proposal.source is Source.CLASSIFIER
    if guess is None or not (ranking.is_familiar or is_classified):
        return signals
    # The classifier has weighed every like document, so those that the model was shown don't count again.
    weighed = replace(signals, classifier_support=guess.chance, precedent=0, is_near_miss=False)
    if is_classified:
        agreement = False if was_asked else None
        return replace(weighed, is_classified=True, agreement=agreement, similarity=0, is_respelled=False)
    is_sure = not signals.is_unweighed and (proposal is None or proposal.chance >= USUAL_CHANCE)
    least = -math.inf if ranking.knows(guess) or (guess.is_named and not is_sure) else 0
    if ranking.is_taught:
        lift = _log_odds(guess.chance) - _log_odds(1 / len(ranking.guesses))
        return replace(weighed, classifier_lift=max(lift, least))
    # A near name only makes up for the doubt that many choices cast on the model's tokens.
    return signals if signals.logprob is None else replace(signals, nearness=max(guess.nearness, least))


def _would_be_accepted(chance: float, ranking: Ranking) -> bool:
    """By default, on the model's word alone. That takes 0.66 among 9 choices, and 0.99 among 77."""
    logprob = math.log(max(chance, _LEAST_CHANCE))
    signals = Signals(logprob=logprob, choice_logprob=logprob, choices=len(ranking.guesses))
    return Scorer().of_fields({"": signals})[""] >= DEFAULT_MIN_CONFIDENCE


def _log_odds(chance: float) -> float:
    return math.log(max(chance, _LEAST_CHANCE) / max(1 - chance, _LEAST_CHANCE))
