import random

import pytest

from assay.evaluation.estimates import percentile, pooled_share, ratio, share


def trials(count, total):
    return [True] * count + [False] * (total - count)


@pytest.mark.parametrize(
    ("count", "total", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_a_share_has_wilsons_interval(count, total, low, high):
    estimate = share(trials(count, total))
    assert (estimate.count, estimate.total, estimate.value) == (count, total, count / total)
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=5e-5)


def test_nothing_to_measure_gives_no_value():
    estimates = [share([]), pooled_share([[], []]), ratio([(500, 0)]), percentile([], 0.5)]
    assert [(each.value, each.total) for each in estimates] == [(None, 0)] * 4


def test_fields_that_fail_together_are_no_surer_than_their_records():
    pooled = pooled_share([[right] * 10 for right in trials(25, 50)])
    records = share(trials(25, 50))
    assert (pooled.count, pooled.total) == (250, 500)
    assert (pooled.low, pooled.high) == pytest.approx((records.low, records.high), abs=0.03)


def test_a_few_perfect_cases_do_not_claim_certainty():
    estimate = pooled_share([[True] * 4] * 5)
    assert (estimate.value, estimate.total, estimate.low) == (1, 20, share([True] * 5).low)


def test_two_similar_cases_are_no_surer_than_their_fields():
    pooled, fields = pooled_share([trials(5, 7), trials(6, 7)]), share(trials(11, 14))
    assert (pooled.low, pooled.high) == (fields.low, fields.high)


def test_a_ratio_over_one_right_record_has_no_upper_bound():
    estimate = ratio([(100, 1)] + [(100, 0)] * 9)
    assert (estimate.value, estimate.high) == (1000, None)


def test_a_percentile_is_an_observed_value_with_a_repeatable_interval():
    values = random.Random(1).sample(range(1, 101), 100)
    estimate = percentile(values, 0.95)
    assert estimate.low < estimate.value == 95 < estimate.high
    assert estimate == percentile(values, 0.95)
