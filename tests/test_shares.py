import pytest

from assay.shares import decimals_between, exact_percent, percent


@pytest.mark.parametrize(
    ("share", "decimals", "written"),
    [
        (0, 0, "0%"),
        (-1e-17, 0, "0%"),
        (0.00001, 0, "<0.1%"),
        (0.005, 0, "0.5%"),
        (0.125, 1, "12.5%"),
        (0.99, 0, "99%"),
        (0.996, 0, "99.6%"),
        (0.99999, 0, ">99.9%"),
        (0.99999, 2, ">99.99%"),
        (1 - 1e-16, 0, "100%"),
    ],
)
def test_only_none_reads_as_0_and_only_all_as_100(share, decimals, written):
    assert percent(share, decimals) == written


@pytest.mark.parametrize("written", ["0", "0.00001", "0.5", "7", "12.34567", "60", "99.95", "100"])
def test_a_share_that_was_set_keeps_its_digits(written):
    assert exact_percent(float(f"{written}e-2")) == f"{written}%"


@pytest.mark.parametrize(("lower", "written"), [(0.41, "41%"), (0.597, "59.7%"), (0.59996, "59.996%")])
def test_a_share_just_under_a_limit_reads_as_under_it(lower, written):
    assert percent(lower, decimals_between(lower, 0.6)) == written
