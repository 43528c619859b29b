import math
import random
from fractions import Fraction
from statistics import median

import pytest

from assay.learning.bound import (
    RISK,
    Graded,
    Look,
    Plan,
    binomial_tail,
    contradicted,
    labels_to_pass,
    plan_tests,
    reviews_needed,
    shown,
    spent_at,
)
from benchmarks import bound as simulation

SURE, UNSURE = Graded(0.9, wrong=False), Graded(0.5, wrong=False)
SURE_AND_WRONG, UNSURE_AND_WRONG = Graded(0.9, wrong=True), Graded(0.5, wrong=True)
HELD_BACK = Graded(None, wrong=True)


def plan_of(*sizes, max_error=0.1):
    looks = tuple(Look(labels=size, risk=0.025) for size in sizes)
    return Plan(max_error=max_error, thresholds=(0.9, 0.5), looks=looks)


@pytest.mark.parametrize(
    ("most", "trials"), [(0, 1), (0, 149), (3, 56), (40, 300), (900, 10_000), (5, 5), (0, 0)]
)
def test_the_p_value_is_the_exact_binomial_sum(most, trials):
    ways = sum(math.comb(trials, k) * 9 ** (trials - k) for k in range(most + 1))
    assert binomial_tail(most, trials, 0.1) == pytest.approx(float(Fraction(ways, 10**trials)), rel=1e-9)


def test_a_bound_of_two_percent_takes_at_least_149_labels():
    assert labels_to_pass(0.02, RISK, errors=0) == 149
    for at_hand in range(149):
        plan = plan_tests(0.02, [0.999] * 50, at_hand=at_hand)
        assert shown(plan, [Graded(0.999, wrong=False)] * at_hand) is None


def test_all_the_looks_of_a_long_series_stay_within_the_risk():
    spent = sum(look.risk for number in range(1, 200) for look in plan_tests(0.1, [], number=number).looks)
    assert 0.99 * RISK < spent < RISK


def test_labels_between_looks_show_nothing():
    plan = plan_of(100, 200)
    assert shown(plan, [SURE] * 99) is None
    assert shown(plan, [SURE_AND_WRONG] * 5 + [SURE] * 194) is None
    assert shown(plan, [SURE_AND_WRONG] * 5 + [SURE] * 195).labels == 200


def test_the_laxest_threshold_that_passes_is_taken():
    assert shown(plan_of(100), [SURE] * 50 + [UNSURE] * 50).threshold == 0.5
    assert shown(plan_of(100), [SURE] * 50 + [UNSURE] * 40 + [UNSURE_AND_WRONG] * 10).threshold == 0.9


def test_testing_stops_at_the_first_threshold_that_fails():
    assert shown(plan_of(400), [SURE_AND_WRONG] + [SURE] * 9 + [UNSURE] * 390) is None


def test_records_that_the_checks_hold_back_are_neither_accepted_nor_errors():
    point = shown(plan_of(100), [SURE, HELD_BACK] * 50)
    assert (point.automation, point.error) == (0.5, 0)


def test_reviewing_only_the_easy_ones_shows_nothing():
    assert shown(plan_of(100), [SURE, SURE, SURE, None] * 100) is None


def test_a_review_can_only_add_to_what_a_look_shows():
    chance = random.Random(0)
    for _ in range(50):
        labels = chance.choices([SURE, UNSURE, UNSURE_AND_WRONG, HELD_BACK], [20, 10, 1, 2], k=100)
        so_far, thresholds = [None] * 100, []
        for at in chance.sample(range(100), 100):
            so_far[at] = labels[at]
            point = shown(plan_of(100), so_far)
            thresholds.append(point.threshold if point else math.inf)
        assert thresholds == sorted(thresholds, reverse=True)


def test_tests_start_short_of_the_records_that_confidence_expects_to_be_wrong():
    plan = plan_tests(0.1, [0.99 - at / 10_000 for at in range(25)] + [0.3] * 20 + [None] * 5)
    assert plan.thresholds == (pytest.approx(0.9876), 0.3, 0)


def test_imported_labels_all_go_into_the_first_look():
    assert plan_tests(0.15, [0.9] * 100, at_hand=140).looks[0].labels == 140


def test_reviews_needed_count_down_and_move_on_to_a_look_that_could_pass():
    plan = plan_of(100, 200, 500)
    assert reviews_needed(plan, [SURE] * 30 + [None] * 5) == 70
    assert reviews_needed(plan, [SURE] * 93 + [SURE_AND_WRONG] * 7) == 400
    assert reviews_needed(plan, [SURE] * 80 + [SURE_AND_WRONG] * 20) is None


def test_a_snapshot_is_spent_when_it_has_no_prospect_or_no_look_left():
    plan = plan_of(100, 200, 500)
    assert spent_at(plan, [SURE] * 80 + [SURE_AND_WRONG] * 20) == 100
    assert spent_at(plan, [SURE] * 499 + [None]) is None
    assert spent_at(plan, [SURE] * 500) == 500


def test_a_long_good_past_does_not_hide_a_bad_run_of_audits():
    assert not contradicted(0.02, [False] * 5000 + [True] * 6)
    assert contradicted(0.02, [False] * 5000 + [True] * 7)
    assert not contradicted(0.1, ([False] * 19 + [True]) * 250)


@pytest.mark.parametrize("reviewer", ["in order", "wrong records last"])
def test_simulated_runs_hold_the_bound_and_accept_about_half(reviewer):
    traffic = simulation.Traffic()
    runs = [simulation.simulate(seed, traffic, 0.1, simulation.REVIEWERS[reviewer]) for seed in range(15)]
    assert sum(run.broken for run in runs) <= 1
    assert median(run.automation for run in runs) > 0.5


def test_simulated_audits_withdraw_a_bound_whose_error_triples():
    assert median(simulation.audits_to_withdraw(seed, 0.1, 0.07, 0.21) for seed in range(30)) <= 100
