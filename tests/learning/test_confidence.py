import math
import random
from dataclasses import replace
from statistics import mean

import pytest

from assay.learning.confidence import Lesson, Scorer, fit
from assay.learning.gate import Gate
from assay.learning.signals import Signals

USUAL = Signals(logprob=-0.1, has_evidence=True)


def lesson(signals=USUAL, *, wrong=False, path="/total"):
    return Lesson(signals={path: signals}, wrong_paths=[path] * wrong, counted=[path], wrong=wrong)


def confidence(scorer, signals=USUAL, path="/total"):
    return scorer.of_fields({path: signals})[path]


@pytest.mark.parametrize(
    "doubt",
    [
        {"logprob": -3},
        {"agreement": False},
        {"layout_doubt": 1},
        {"is_repaired": True},
        {"has_finding": True},
    ],
)
def test_a_doubt_lowers_confidence_before_a_fit_and_after_one_that_never_saw_it(doubt):
    fitted = fit([lesson(wrong=at < 5) for at in range(50)])
    for scorer in (Scorer(), fitted):
        assert confidence(scorer, replace(USUAL, **doubt)) < confidence(scorer)
    assert (Scorer().calibrated, fitted.calibrated) == (False, True)


@pytest.mark.parametrize("logprob", [0.0, 1e-7, -9999.0, -math.inf])
def test_any_logprob_gives_a_chance(logprob):
    assert 0 < confidence(Scorer(), Signals(logprob=logprob)) < 1


def test_fifty_right_records_do_not_make_it_certain():
    assert 0.9 < confidence(fit([lesson()] * 50)) < 0.995


def test_a_fit_finds_the_true_rates():
    chance, rates = random.Random(0), {True: 0.97, None: 0.6, False: 0.2}
    kinds = {agreement: replace(USUAL, agreement=agreement) for agreement in rates}
    scorer = fit([lesson(kinds[each], wrong=chance.random() > rates[each]) for each in list(rates) * 400])
    for agreement, rate in rates.items():
        assert confidence(scorer, kinds[agreement]) == pytest.approx(rate, abs=0.05)


def test_a_field_that_is_often_wrong_gets_less_in_every_item_and_its_name_is_not_kept():
    hard = [lesson(wrong=at % 2 == 0, path=f"/items/{at}/zanzibar") for at in range(40)]
    scorer = fit([*hard, *[lesson()] * 40])
    assert confidence(scorer, path="/items/99/zanzibar") < 0.6 < 0.9 < confidence(scorer)
    assert "zanzibar" not in repr(scorer)


def test_a_records_confidence_allows_for_fields_that_go_wrong_together():
    signals = {f"/field{number}": USUAL for number in range(6)}
    lessons = [
        Lesson(signals=signals, wrong_paths=signals if wrong else (), counted=signals, wrong=wrong)
        for wrong in [True, False, False, False, False] * 40
    ]
    assert mean(map(fit(lessons).of_lesson, lessons)) == pytest.approx(0.8, abs=0.05)


def test_rejections_alone_can_be_fitted():
    rejected = Lesson(signals={"/total": USUAL}, wrong_paths=None, counted=["/total"], wrong=True)
    assert fit([rejected] * 50).of_lesson(rejected) < 0.5


@pytest.mark.parametrize(("seen_right", "is_held"), [(0, True), (2, True), (3, False)])
def test_another_reader_overrules_the_model_only_once_reviews_have_shown_it_to_be_right(seen_right, is_held):
    agreed = {"/vendor": Signals(logprob=-0.01, agreement=True, layout_support=0.95)}
    overruled = {"/vendor": Signals(agreement=False, layout_support=0.95)}
    lessons = [
        Lesson(signals=signals, wrong_paths=(), counted=["/vendor"], wrong=False)
        for signals in [agreed] * 50 + [overruled] * seen_right
    ]
    gate = Gate(scorer=fit(lessons))
    assert gate.assess(agreed).hold is None
    assert (gate.assess(overruled).hold is not None) is is_held
