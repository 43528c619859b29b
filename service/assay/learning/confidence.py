"""From how a value was read to the chance that it is right.

A field's confidence is a logistic regression on its signals: each feature is multiplied by its weight, and
the sum is the log-odds that the value is right. A sum of 0 is a chance of 0.5, and one of 2.3 is 0.91.

A record's confidence is the product of its counted fields', rescaled by a second regression, because the
fields of one record tend to go wrong together. Until reviews have fitted that, only the weakest few count.

Both regressions are pulled towards the default weights, so that a signal which fifty reviews never show
keeps its usual weight.
"""

import heapq
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import NamedTuple

from assay.learning.signals import Signals

MIN_LESSONS = 50
"""With fewer, a fit says little that the defaults don't."""


class FieldFeatures(NamedTuple):
    """One number for each feature of a value: either how much of it the value has, or its weight."""

    base: float
    """Every value has 1 of it, so its weight is the regression's intercept."""
    token_odds: float
    """The log-odds of the value's least likely token, less those of a usual token."""
    choice_odds: float
    """The log-odds of a whole choice, less those of a clear one. It adds to `token_odds`."""
    prose_odds: float
    """For prose, `token_odds` again, so that its weight can cancel theirs."""
    lacks_tokens: float
    """Whether its tokens are unknown, or are those of prose."""
    is_read_again: float
    is_read_otherwise: float
    """What a second reading gave: the same value, or another."""
    many_choices: float
    """The logarithm of how many times more choices it has than a few."""
    is_repaired_phrase: float
    """A repair is handed such a phrase whole, so its two ends are a check's guess and not the model's."""
    agrees: float
    disagrees: float
    layout_odds: float
    """The log-odds that the layout reader gives to this value."""
    classifier_odds: float
    """For a choice of the model's: how far the classifier puts it above even odds, or below a blind guess."""
    classified_odds: float
    """For a choice of the classifier's own: the log-odds that it gives to it."""
    # The rest are the `Signals` of the same names.
    fit: float
    is_confirmed: float
    has_rivals: float
    nearness: float
    """Scaled to run from −0.5 to 2."""
    classifier_lift: float
    is_classified: float
    layout_doubt: float
    similarity: float
    precedent: float
    is_near_miss: float
    is_respelled: float
    is_null: float
    has_evidence: float
    is_repaired: float
    has_finding: float


class RecordFeatures(NamedTuple):
    """The same, for a whole record."""

    base: float
    product_odds: float
    """The log-odds of the product of its fields' confidences, times `_SLOPE_SPREAD`."""


# In log-odds. These are round numbers, chosen with a small model's readings of receipts, invoices and
# messages in view, and so that a model is believed where it is sure, unless the place speaks against it.
_DEFAULT_WEIGHTS = FieldFeatures(
    base=1.6,
    token_odds=0.7,
    choice_odds=1.3,
    prose_odds=-0.7,
    lacks_tokens=1.0,
    is_read_again=0.5,
    is_read_otherwise=-2.0,
    many_choices=-1.2,
    is_repaired_phrase=-0.5,
    fit=0.5,
    is_confirmed=1.0,
    has_rivals=-1.0,
    nearness=1.5,
    classifier_odds=1.0,
    classifier_lift=0.0,  # The model is shown like reviews too, so it tends to err as the classifier does.
    is_classified=-1.6,  # With `base` undone, the classifier's own chance is the confidence.
    classified_odds=1.0,
    agrees=1.0,
    disagrees=-1.0,
    layout_odds=0.2,
    layout_doubt=-1.0,
    similarity=0.5,
    precedent=1.5,
    is_near_miss=-1.5,
    is_respelled=-1.0,
    is_null=-0.5,
    has_evidence=0.0,
    is_repaired=-0.5,
    has_finding=-4.0,
)
_SLOPE_SPREAD = 0.25
"""Reviews may shift a record's confidence freely, and stretch it only a little.

Every weight has a prior of spread 1, so scaling the feature by a quarter gives the slope a spread of 0.25.
"""
_DEFAULT_RECORD_WEIGHTS = RecordFeatures(base=0.0, product_odds=1 / _SLOPE_SPREAD)
"""These undo that scaling, and leave the product as it is."""
_SUREST = 0.999
"""A reader's chance counts as no more than this, or certainty would outweigh every other feature."""
_USUAL_TOKEN_ODDS = 2.0
"""A chance of 0.88. Tokens that are this sure neither add to a value's log-odds nor take from them."""
_CLEAR_CHOICE_ODDS = 0.3
"""A chance of 0.57. With the default weights, a choice of 0.55 gets a confidence of 0.55, and one of 0.7 gets
0.82. A copied value's tokens say less, because its spelling takes some of their chance."""
_MOST_CHOICE_ODDS = 0.6
"""Only the step from a near tie to a clear lead is that steep. A small model is often wrong at 0.85."""
_FEW_CHOICES = 4
"""Among more than this, some mean nearly the same, and a model is sure of one without weighing the others."""
_CLEAR_NEARNESS = 0.1
"""A choice that is this much nearer than any other is nearly always right. One that is much further may be
right too, since a name says only part of what its choice covers, so distance counts for less."""
_LEAST_LIFT = -2.0
"""The classifier is blind to much that a model sees, such as a "not". So it can hold back the choice of a
model that hesitates, and not of one that is sure."""
_WEAKEST_VALUES = 3
"""The default weights can't tell 0.99 from 0.9999, and over 500 cells that is 0.007 or 0.95."""
_MIN_RECORDS_FOR_OWN_WEIGHT = 5
_FEWEST_OVERRULINGS = 3
_NEARLY_ZERO = 1e-12
_ITEM_INDEX = re.compile(r"/[0-9]+(?=/|$)")

_MOST_NEWTON_STEPS = 100
_MOST_HALVINGS = 12
_CONVERGED = 1e-6


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """One training sample: how a document was read, with what its review made of that."""

    signals: Mapping[str, Signals]
    wrong_paths: Collection[str] | None
    """None where the review says nothing of single fields, as a rejection doesn't."""
    counted: Collection[str]
    """Those of `signals` that count towards the record."""
    wrong: bool
    """Whether anything that counts is wrong or missing."""


@dataclass(frozen=True, kw_only=True)
class Scorer:
    """With no arguments it has the default weights."""

    weights: FieldFeatures = _DEFAULT_WEIGHTS
    own_weights: Mapping[str, float] = field(default_factory=dict)
    """How much easier or harder than others a field has proved, by its `field_key`."""
    record_weights: RecordFeatures = _DEFAULT_RECORD_WEIGHTS
    calibrated: bool = False
    prefers_the_model: bool = False
    """Whether its reviews hardly ever showed another reader to be right against the model."""

    def of_fields(self, signals: Mapping[str, Signals]) -> dict[str, float]:
        """The chance that each value is right, by path."""
        confidences = {}
        for path, each in signals.items():
            key, features = field_key(path), _features(each)
            odds = _weighted_sum(self.weights, features) + self.own_weights.get(key, 0)
            # That other fields proved easy says nothing of one that next to no review has labelled.
            if self.calibrated and key not in self.own_weights:
                odds = min(odds, _weighted_sum(_DEFAULT_WEIGHTS, features))
            confidences[path] = _chance(odds)
        return confidences

    def of_record(self, counted: Iterable[float]) -> float:
        """From the confidence of each field that counts."""
        if not self.calibrated:
            counted = heapq.nsmallest(_WEAKEST_VALUES, counted)
        return _chance(_weighted_sum(self.record_weights, _record_features(counted)))

    def of_lesson(self, lesson: Lesson) -> float:
        return self.of_record(_counted_confidences(self, lesson))


def fit(lessons: Sequence[Lesson]) -> Scorer:
    """The scorer that these lessons make likeliest. None of them may later test it."""
    scorer = _fit_fields(lessons)
    samples = []
    for lesson in lessons:
        samples.append((_record_features(_counted_confidences(scorer, lesson)), not lesson.wrong))
    record_weights = RecordFeatures(*_regress(_DEFAULT_RECORD_WEIGHTS, samples))
    # A few odd labels could turn the slope over, and the least sure records would be accepted first.
    if record_weights.product_odds <= 0:
        return scorer
    return replace(scorer, record_weights=record_weights)


def field_key(path: str) -> str:
    """What names a field in a scorer. `/items/0/price` and `/items/7/price` are one field.

    It is a digest, because a map's keys come from the document, and a scorer outlives documents. Stored
    scorers hold these keys, so the recipe must not change.
    """
    return sha256(_ITEM_INDEX.sub("/*", path).encode(errors="surrogatepass")).hexdigest()[:8]


def _fit_fields(lessons: Sequence[Lesson]) -> Scorer:
    """Each value is one sample. After its features comes a 1 or a 0 for each field with its own weight."""
    own_keys = _common_fields(lessons)
    samples, right_overrulings = [], 0
    for lesson in lessons:
        if lesson.wrong_paths is None:
            continue
        for path, signals in lesson.signals.items():
            key = field_key(path)
            which_field = [key == each for each in own_keys]
            samples.append(([*_features(signals), *which_field], path not in lesson.wrong_paths))
            right_overrulings += signals.overrules_the_model and path not in lesson.wrong_paths
    fitted = _regress([*_DEFAULT_WEIGHTS, *[0.0] * len(own_keys)], samples)
    shared, own = fitted[: len(_DEFAULT_WEIGHTS)], fitted[len(_DEFAULT_WEIGHTS) :]
    return Scorer(
        weights=FieldFeatures(*shared),
        own_weights=dict(zip(own_keys, own, strict=True)),
        calibrated=True,
        prefers_the_model=right_overrulings < _FEWEST_OVERRULINGS,
    )


def _common_fields(lessons: Sequence[Lesson]) -> list[str]:
    """The keys of the fields that are in enough records to get a weight of their own."""
    records_with = Counter[str]()
    for lesson in lessons:
        records_with.update({field_key(path) for path in lesson.signals})
    return sorted(key for key, count in records_with.items() if count >= _MIN_RECORDS_FOR_OWN_WEIGHT)


def _features(signals: Signals) -> FieldFeatures:
    token_odds = choice_odds = layout_odds = 0.0
    # A repair chooses among a few printed values, so its tokens are sure whether or not it is right.
    if signals.logprob is not None and not signals.is_repaired:
        token_odds = _tempered_odds(math.exp(signals.logprob)) - _USUAL_TOKEN_ODDS
        if signals.choice_logprob is not None:
            choice_odds = _tempered_odds(math.exp(signals.choice_logprob)) - _CLEAR_CHOICE_ODDS
            choice_odds = min(max(choice_odds, -_MOST_CHOICE_ODDS), _MOST_CHOICE_ODDS)
    if signals.layout_support or signals.layout_doubt:  # Otherwise the layout reader had no opinion.
        layout_odds = _tempered_odds(signals.layout_support)
    support_odds, lift = _tempered_odds(signals.classifier_support), max(signals.classifier_lift, _LEAST_LIFT)
    return FieldFeatures(
        base=1,
        token_odds=token_odds,
        choice_odds=choice_odds,
        prose_odds=token_odds if signals.is_prose else 0,
        lacks_tokens=(signals.logprob is None and not signals.is_classified) or signals.is_prose,
        is_read_again=signals.second_reading is True,
        is_read_otherwise=signals.second_reading is False,
        many_choices=math.log(max(1, signals.choices / _FEW_CHOICES)),
        is_repaired_phrase=signals.is_repaired and signals.is_bare_phrase and signals.logprob is not None,
        fit=signals.fit,
        is_confirmed=signals.is_confirmed,
        has_rivals=signals.has_rivals,
        nearness=min(max(signals.nearness / _CLEAR_NEARNESS, -0.5), 2),
        classifier_odds=0 if signals.is_classified else max(support_odds, 0) + min(lift, 0),
        classified_odds=support_odds if signals.is_classified else 0,
        classifier_lift=lift,
        is_classified=signals.is_classified,
        agrees=signals.agreement is True,
        disagrees=signals.agreement is False,
        layout_odds=layout_odds,
        layout_doubt=signals.layout_doubt,
        similarity=signals.similarity,
        precedent=signals.precedent,
        is_near_miss=signals.is_near_miss,
        is_respelled=signals.is_respelled,
        is_null=signals.is_null,
        has_evidence=signals.has_evidence,
        is_repaired=signals.is_repaired,
        has_finding=signals.has_finding,
    )


def _counted_confidences(scorer: Scorer, lesson: Lesson) -> Iterable[float]:
    return scorer.of_fields({path: lesson.signals[path] for path in lesson.counted}).values()


def _record_features(confidences: Iterable[float]) -> RecordFeatures:
    # Neither 0 nor 1 has log-odds, and the product over a long list can round to 0.
    product = min(max(math.prod(confidences), _NEARLY_ZERO), 1 - _NEARLY_ZERO)
    return RecordFeatures(base=1, product_odds=_log_odds(product) * _SLOPE_SPREAD)


def _weighted_sum(weights: Sequence[float], features: Sequence[float]) -> float:
    return sum(weight * feature for weight, feature in zip(weights, features, strict=True))


def _tempered_odds(chance: float) -> float:
    return _log_odds(min(max(chance, 1 - _SUREST), _SUREST))


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def _chance(log_odds: float) -> float:
    """The logistic function, 1 / (1 + e^-x), in a form that can't overflow."""
    return (1 + math.tanh(log_odds / 2)) / 2


def _regress(defaults: Sequence[float], samples: Sequence[tuple[Sequence[float], bool]]) -> list[float]:
    """The weights of a logistic regression, with a normal prior of variance 1 around each default.

    A sample is its features, and whether it was right. The loss is convex, so Newton's method finds its one
    minimum. The usual libraries can only pull weights towards zero, which would forget the defaults.
    """
    import numpy as np  # Only a process that fits pays for it.

    inputs = np.array([features for features, _ in samples], float).reshape(len(samples), len(defaults))
    right = np.array([is_right for _, is_right in samples], float)
    weights = prior = np.array(defaults)

    def loss(at: "np.typing.NDArray[np.float64]") -> float:
        odds = inputs @ at
        misfit = np.sum(np.logaddexp(0, odds) - right * odds)  # The negative log-likelihood.
        return float(misfit + np.sum((at - prior) ** 2) / 2)

    for _ in range(_MOST_NEWTON_STEPS):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        gradient = inputs.T @ (chances - right) + weights - prior
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + np.eye(len(prior))
        step = np.linalg.solve(curvature, gradient)
        if np.abs(step).max() < _CONVERGED:
            break
        # Far from the answer a whole step overshoots, so half of it, a quarter and so on are tried too.
        weights = min((weights - step / 2**halvings for halvings in range(_MOST_HALVINGS)), key=loss)
    return [float(weight) for weight in weights]
