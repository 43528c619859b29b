"""From how a value was read to the chance that it is right.

A field's confidence is a logistic regression on its signals. A record's is the product of its counted
fields', rescaled by a second regression, because the fields of one record tend to go wrong together.
Both are pulled towards the defaults, so that a signal which fifty reviews never show keeps its usual weight.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from assay.learning.signals import Signals

MIN_LESSONS = 50
"""With fewer, a fit says little that the defaults don't."""

# In log-odds. These are judgements, fitted on no data.
_DEFAULTS = {
    "base": 1.0,
    "token_odds": 0.4,
    "agrees": 1.0,
    "disagrees": -1.0,
    "layout_odds": 0.4,
    "layout_doubt": -1.0,
    "similarity": 0.5,
    "precedent": 1.5,
    "is_near_miss": -1.5,
    "is_respelled": -1.0,
    "is_null": -0.5,
    "has_evidence": 0.3,
    "is_repaired": -1.0,
    "has_finding": -2.5,
}
_SLOPE_SPREAD = 0.25  # Reviews may shift a record's confidence freely, and stretch it only a little.
_RECORD_DEFAULTS = {"base": 0.0, "product_odds": 1 / _SLOPE_SPREAD}
_SUREST = 0.999
_USUAL_TOKEN_ODDS = 2.0
_MIN_RECORDS_FOR_OWN_WEIGHT = 5
_NEARLY_ZERO = 1e-12
_ITEM = re.compile(r"/[0-9]+(?=/|$)")

_Row = Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """One reading, with what its review made of it."""

    signals: Mapping[str, Signals]
    wrong_paths: Collection[str] | None
    """None where the review says nothing of single fields, as a rejection doesn't."""
    counted: Collection[str]
    """Those of `signals` that count towards the record."""
    wrong: bool
    """Whether anything that counts is wrong or missing."""


@dataclass(frozen=True, kw_only=True)
class Scorer:
    weights: Mapping[str, float] = field(default_factory=_DEFAULTS.copy)
    record_weights: Mapping[str, float] = field(default_factory=_RECORD_DEFAULTS.copy)
    calibrated: bool = False

    def of_fields(self, signals: Mapping[str, Signals]) -> dict[str, float]:
        return {path: _chance(self.weights, _features(path, each)) for path, each in signals.items()}

    def of_record(self, counted: Iterable[float]) -> float:
        """From the confidence of each field that counts."""
        return _chance(self.record_weights, _record_features(counted))

    def of_lesson(self, lesson: Lesson) -> float:
        return self.of_record(_counted_confidences(self, lesson))


def fit(lessons: Sequence[Lesson]) -> Scorer:
    """The scorer that these lessons make likeliest. None of them may later test it."""
    seen = Counter(key for lesson in lessons for key in set(map(_field_key, lesson.signals)))
    own = {key: 0.0 for key, count in sorted(seen.items()) if count >= _MIN_RECORDS_FOR_OWN_WEIGHT}
    fields = [
        (_features(path, signals), path not in lesson.wrong_paths)
        for lesson in lessons
        if lesson.wrong_paths is not None
        for path, signals in lesson.signals.items()
    ]
    scorer = Scorer(weights=_regress(_DEFAULTS | own, fields), calibrated=True)
    records = [(_record_features(_counted_confidences(scorer, each)), not each.wrong) for each in lessons]
    record_weights = _regress(_RECORD_DEFAULTS, records)
    # A few odd labels could turn the slope over, and the least sure records would be accepted first.
    return replace(scorer, record_weights=record_weights) if record_weights["product_odds"] > 0 else scorer


def _features(path: str, signals: Signals) -> _Row:
    # A repair chooses among a few printed values, so its tokens are sure whether or not it is right.
    logprob = None if signals.is_repaired else signals.logprob
    token_odds = 0 if logprob is None else _tempered_odds(math.exp(logprob)) - _USUAL_TOKEN_ODDS
    return {
        "base": 1,
        "token_odds": token_odds,
        "agrees": signals.agreement is True,
        "disagrees": signals.agreement is False,
        "layout_odds": _tempered_odds(signals.layout_support)
        if signals.layout_support or signals.layout_doubt
        else 0,
        "layout_doubt": signals.layout_doubt,
        "similarity": signals.similarity,
        "precedent": signals.precedent,
        "is_near_miss": signals.is_near_miss,
        "is_respelled": signals.is_respelled,
        "is_null": signals.is_null,
        "has_evidence": signals.has_evidence,
        "is_repaired": signals.is_repaired,
        "has_finding": signals.has_finding,
        _field_key(path): 1,
    }


def _field_key(path: str) -> str:
    """A digest, because a map's keys come from the document, and a scorer outlives documents."""
    return sha256(_ITEM.sub("/*", path).encode(errors="surrogatepass")).hexdigest()[:8]


def _counted_confidences(scorer: Scorer, lesson: Lesson) -> Iterable[float]:
    return scorer.of_fields({path: lesson.signals[path] for path in lesson.counted}).values()


def _record_features(confidences: Iterable[float]) -> _Row:
    product = min(max(math.prod(confidences), _NEARLY_ZERO), 1 - _NEARLY_ZERO)
    return {"base": 1, "product_odds": _log_odds(product) * _SLOPE_SPREAD}


def _tempered_odds(chance: float) -> float:
    return _log_odds(min(max(chance, 1 - _SUREST), _SUREST))


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def _chance(weights: _Row, features: _Row) -> float:
    odds = sum(weights.get(name, 0) * value for name, value in features.items())
    return (1 + math.tanh(odds / 2)) / 2  # The logistic function, in a form that can't overflow.


def _regress(defaults: _Row, rows: Sequence[tuple[_Row, bool]]) -> dict[str, float]:
    """Logistic regression by Newton's method, with a normal prior of variance 1 around each default."""
    import numpy as np  # Only a process that fits pays for it.

    inputs = np.array([[row.get(name, 0) for name in defaults] for row, _ in rows], float)
    inputs = inputs.reshape(len(rows), len(defaults))
    right = np.array([is_right for _, is_right in rows], float)
    weights = prior = np.array(list(defaults.values()))

    def loss(at: "np.typing.NDArray[np.float64]") -> float:
        odds = inputs @ at
        return float(np.sum(np.logaddexp(0, odds) - right * odds) + np.sum((at - prior) ** 2) / 2)

    for _ in range(100):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        gradient = inputs.T @ (chances - right) + weights - prior
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + np.eye(len(prior))
        step = np.linalg.solve(curvature, gradient)
        if np.abs(step).max() < 1e-6:
            break
        # Far from the answer a whole step overshoots.
        weights = min((weights - step / 2**halvings for halvings in range(12)), key=loss)
    return dict(zip(defaults, weights.tolist(), strict=True))
