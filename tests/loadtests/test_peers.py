from decimal import Decimal

import pytest

pytest.importorskip("instructor")

from loadtests.peer_lists import LAYOUTS, made_case, rows_of
from loadtests.rounds import Round, Spent, compared

NAMES = ["Iced Tea", "Rye Loaf", "Oat Bar"]


def lasting(seconds):
    return Round([], [], Spent(0, 0, 0, 0), seconds)


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        ((40, lasting(10)), (10, lasting(20)), "8.0 times"),
        ((40, lasting(10)), (0, lasting(20)), "Instructor gets no rows right"),
        ((40, lasting(0)), (10, lasting(20)), "with no call"),
    ],
)
def test_a_ratio_is_given_only_where_there_is_one(ours, theirs, said):
    assert said in compared("rows", ours, theirs)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_made_list_prints_each_row_on_a_line(layout):
    case = made_case("seed", layout, NAMES, 3)
    for row in case["expected"]["items"]:
        assert any(all(str(cell) in line for cell in row.values()) for line in case["text"].splitlines())


def test_a_row_counts_once_whatever_its_spelling():
    expected = {"items": [{"name": "Iced Tea", "quantity": 2, "price": Decimal("1.50")}]}
    read = {"items": [{"name": "ICED-TEA", "quantity": 2, "price": Decimal("1.5")}] * 2}
    assert (rows_of(expected) & rows_of(read)).total() == 1
    assert (rows_of(read) - rows_of(expected)).total() == 1
