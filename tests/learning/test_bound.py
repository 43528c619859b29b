import math
import random
from dataclasses import replace
from fractions import Fraction
from statistics import median

import pytest

from assay.learning.bound import Graded, Look, Plan, Point, Step
from assay.learning.bound.chances import Bets, binomial_tail, fewest_labels
from assay.learning.bound.contradiction import bad_stretch, is_past_the_bound
from assay.learning.bound.plan import RISK
from assay.learning.bound.planning import plan_tests, with_look
from assay.learning.bound.prospects import fewest_reviews, reviews_needed, spent_at, supported
from assay.learning.bound.showing import shown
from benchmarks import bound as simulation

SURE, UNSURE = Graded(0.9, wrong=False), Graded(0.5, wrong=False)
SURE_AND_WRONG, UNSURE_AND_WRONG = Graded(0.9, wrong=True), Graded(0.5, wrong=True)
HELD_BACK = Graded(None, wrong=True)


def taught(accepted=0, wrong=0, threshold=0.9):
    return Point(threshold=threshold, labels=accepted, accepted=accepted, wrong=wrong)


def plan_of(shares=(1, 0), **changes):
    steps = tuple(
        Step(taught=taught(threshold=at), expected_wrong=0, share=share)
        for at, share in zip((0.9, 0.5), shares, strict=True)
    )
    plan = Plan(max_error=0.1, steps=steps, betting_risk=0.04, risk_left=0.01, most_labels=2000)
    return replace(plan, **changes)


@pytest.mark.parametrize(
    ("most", "trials"), [(0, 1), (0, 149), (3, 56), (40, 300), (900, 10_000), (5, 5), (0, 0)]
)
def test_the_p_value_of_a_look_is_the_exact_binomial_sum(most, trials):
    ways = sum(math.comb(trials, k) * 9 ** (trials - k) for k in range(most + 1))
    assert binomial_tail(most, trials, 0.1) == pytest.approx(float(Fraction(ways, 10**trials)), rel=1e-9)


@pytest.mark.parametrize("training", [taught(), taught(50), taught(50, 2), taught(200, 90)])
@pytest.mark.parametrize("error", [0.1, 0.12])
def test_betting_on_an_unsafe_threshold_passes_within_the_risk_however_often_it_is_asked(training, error):
    """Every run of 400 labels is summed, so this is the chance itself and no estimate of it."""
    bets, by_errors, passed = Bets(0.1, training), [1.0], 0
    for accepted in range(1, 401):
        by_errors = [
            if_right * (1 - error) + if_wrong * error
            for if_right, if_wrong in zip([*by_errors, 0], [0, *by_errors], strict=True)
        ]
        for wrong in range(accepted // 10 + 1):
            if bets.p_value(accepted, wrong) <= RISK:
                passed, by_errors[wrong] = passed + by_errors[wrong], 0
    assert 0 < passed <= RISK


def test_no_plan_shows_a_bound_of_two_percent_on_fewer_than_149_labels():
    assert fewest_labels(0.02) == 149
    for at_hand in range(149):
        plan = with_look(plan_tests(0.02, [Graded(0.999, wrong=False)] * 50), at_hand)
        assert shown(plan, [Graded(0.999, wrong=False)] * at_hand) is None


def test_a_model_that_is_never_wrong_shows_five_percent_on_80_labels_however_unsure_it_is():
    chance = random.Random(0)
    labels = [Graded(chance.uniform(0.2, 1), wrong=False) for _ in range(130)]
    plan = plan_tests(0.05, labels[:50])
    needed = reviews_needed(plan, [])
    assert fewest_reviews(0.05) <= needed <= 80
    assert shown(plan, labels[50 : 49 + needed]) is None
    assert shown(plan, labels[50 : 50 + needed]).automation == 1


def test_all_the_tests_of_a_long_series_stay_within_the_risk():
    spent, left = 0, RISK
    for number in range(30):
        plan = with_look(
            plan_tests(0.1, [SURE, SURE_AND_WRONG if number % 3 else UNSURE] * 25, risk=left), 900
        )
        assert sum(step.share for step in plan.steps) == pytest.approx(1)
        spent, left = spent + plan.betting_risk + sum(look.risk for look in plan.looks), plan.risk_left
    assert 0.99 * RISK < spent < RISK


def test_a_snapshot_with_poor_training_saves_the_risk_for_its_successors():
    assert plan_tests(0.1, [SURE, SURE_AND_WRONG] * 25).risk_left == pytest.approx(0.045)
    assert plan_tests(0.1, [HELD_BACK] * 50).risk_left == pytest.approx(0.045)
    assert plan_tests(0.1, []).thresholds == [0]


def test_imported_labels_get_a_look_which_shows_what_betting_would_not():
    plan, labels = plan_tests(0.15, [SURE] * 92 + [SURE_AND_WRONG] * 8), ([SURE_AND_WRONG] + [SURE] * 11) * 12
    assert shown(plan, labels) is None
    assert shown(with_look(plan, 144), labels[:-1]) is None
    assert shown(with_look(plan, 144), labels).wrong == 12
    assert with_look(plan, 10) == plan


def test_the_laxest_threshold_that_passes_is_taken():
    assert shown(plan_of(), [SURE, UNSURE] * 70).threshold == 0.5
    assert shown(plan_of(), ([SURE, UNSURE] * 4 + [SURE, UNSURE_AND_WRONG]) * 14).threshold == 0.9


def test_a_threshold_is_tested_only_with_risk_of_its_own_or_after_the_one_before_it_passed():
    labels = [SURE_AND_WRONG] + [SURE] * 9 + [UNSURE] * 390
    assert shown(plan_of(), labels) is None
    assert shown(plan_of(shares=(0.5, 0.5)), labels).threshold == 0.5


def test_a_lucky_start_does_not_outweigh_the_labels_after_it():
    assert shown(plan_of(), [SURE] * 70 + [SURE_AND_WRONG] * 7).wrong == 7
    assert shown(plan_of(), [SURE] * 70 + [SURE_AND_WRONG] * 8) is None


def test_records_that_the_checks_hold_back_are_neither_accepted_nor_errors():
    point = shown(plan_of(), [SURE, HELD_BACK] * 70)
    assert (point.automation, point.error) == (0.5, 0)


def test_reviewing_only_the_easy_ones_shows_nothing():
    assert shown(plan_of(), [SURE, SURE, SURE, None] * 100) is None


def test_no_order_of_reviewing_shows_more_than_reviewing_in_order():
    chance, plan = random.Random(0), plan_of(looks=(Look(labels=100, risk=0.01),))

    def laxest(states):
        return min((point.threshold for each in states if (point := shown(plan, each))), default=math.inf)

    found = set()
    for _ in range(15):
        labels = chance.choices([SURE, UNSURE, UNSURE_AND_WRONG, HELD_BACK], [20, 10, 2, 2], k=120)
        order = chance.sample(range(120), 120)
        states = [
            [each if at in order[:done] else None for at, each in enumerate(labels)] for done in range(121)
        ]
        in_order = laxest(labels[:done] for done in range(121))
        assert laxest(states) >= in_order
        found.add(in_order)
    assert found == {0.5, 0.9}


def test_tests_start_short_of_the_records_that_confidence_expects_to_be_wrong():
    sure = [Graded(0.99 - at / 10_000, wrong=False) for at in range(25)]
    plan = plan_tests(0.1, sure + [Graded(0.3, wrong=True), Graded(0.3, wrong=False)] * 10 + [HELD_BACK] * 5)
    assert {step.taught.accepted: step.share for step in plan.steps if step.share} == {13: 0.2, 25: 0.8}
    assert plan.thresholds[24:26] == pytest.approx([(0.9876 + 0.3) / 2, 3 / 17])


def test_a_good_model_shows_its_bound_though_confidence_runs_lower_than_in_training():
    plan = plan_tests(0.1, [SURE] * 49 + [Graded(0.1, wrong=True)])
    assert shown(plan, [Graded(0.4, wrong=False)] * 150).automation == 1


def test_a_model_that_was_never_wrong_is_not_trusted_far_below_the_confidences_that_were_tested():
    plan, labels = plan_tests(0.05, [Graded(0.99, wrong=False)] * 50), [Graded(0.985, wrong=False)] * 200
    point = shown(plan, labels)
    assert (point.threshold, point.automation) == (pytest.approx(0.98, abs=0.001), 1)
    assert reviews_needed(plan, labels, point) is None


def test_labels_that_were_passed_over_are_still_needed_and_support_nothing():
    plan, labels = plan_tests(0.05, [SURE] * 50), [None] * 20 + [SURE] * 120
    assert reviews_needed(plan, labels) == 20
    assert supported(plan, labels).max_error > 0.15


def test_reviews_needed_count_down_rise_with_errors_and_end_where_there_is_no_hope():
    plan = plan_tests(0.1, [SURE] * 50)
    at_first = reviews_needed(plan, [])
    assert reviews_needed(plan, [SURE] * 10 + [None] * 5) == at_first - 10
    assert reviews_needed(plan, [SURE] * 9 + [SURE_AND_WRONG]) > 2 * at_first
    assert reviews_needed(plan, [SURE] * 80 + [SURE_AND_WRONG] * 20) is None


def test_a_hopeless_test_is_given_up_on_its_first_labels_alone():
    plan, poor = plan_tests(0.1, [SURE] * 50), [SURE, SURE, SURE_AND_WRONG] * 29
    assert spent_at(plan, poor[:-1]) is None
    assert spent_at(plan, poor) == spent_at(plan, poor + [SURE] * 2000) == 87
    assert spent_at(plan, [None] * 10 + poor[10:]) is None
    assert spent_at(plan, ([SURE] * 19 + [SURE_AND_WRONG]) * 5) is None


def test_a_failed_test_says_what_bound_its_labels_would_support():
    training, labels = [SURE, SURE, SURE_AND_WRONG] * 17, [SURE, SURE, SURE_AND_WRONG] * 49
    max_error, point = supported(plan_tests(0.05, training), labels)
    assert 0.4 < max_error < 0.5
    assert shown(plan_tests(max_error, training), labels) == point
    assert supported(plan_tests(0.05, training), [SURE, SURE_AND_WRONG] * 70) is None


def test_a_long_good_past_does_not_hide_a_bad_stretch_of_audits():
    assert bad_stretch(0.02, [False] * 5000 + [True] * 6) is None
    assert bad_stretch(0.02, [False] * 5000 + [True, False] * 7) == (7, 13)
    assert bad_stretch(0.1, ([False] * 19 + [True]) * 250) is None


@pytest.mark.parametrize(
    ("corrected", "accepted", "is_past"), [(37, 146, True), (8, 146, True), (7, 140, False), (1, 1, False)]
)
def test_corrected_records_are_a_floor_on_the_error(corrected, accepted, is_past):
    assert is_past_the_bound(0.05, corrected, accepted) is is_past


@pytest.mark.parametrize("reviewer", ["in order", "wrong records last"])
def test_simulated_runs_hold_the_bound_and_accept_about_half(reviewer):
    traffic = simulation.Traffic()
    runs = [simulation.simulate(seed, traffic, 0.1, simulation.REVIEWERS[reviewer]) for seed in range(15)]
    assert sum(run.broken for run in runs) <= 1
    assert median(run.automation for run in runs) > 0.5


def test_simulated_audits_withdraw_a_bound_whose_error_triples():
    assert median(simulation.audits_to_withdraw(seed, 0.1, 0.07, 0.21) for seed in range(30)) <= 100
