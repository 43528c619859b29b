from decimal import Decimal

import pytest

from assay.evidence import Printed
from support.places import DAY, TEXT, faults_in


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1.2345E+03", "1234.5"),
        ("1,2345E+03", "1234.5"),
        ("-1.5e-05, 2.5e3 and 1E+06", "-0.000015 2500 1000000"),
        ("id,mass,n\n5,1.2345E+03,7", "5 1234.5 7"),
        ("12E45 AB-1.5E3 550e8400-4e-12", ""),
    ],
)
def test_a_number_with_an_exponent_is_its_value_alone(text, numbers):
    printed = Printed(text, None)
    expected = list(map(Decimal, numbers.split()))
    assert printed.numbers() == expected
    assert all(map(printed.find, expected))


def test_a_code_is_no_exponent_and_a_rounded_number_is_no_identifier():
    assert not faults_in("Part: 12E45\nMass: 1.2E+03", {"part": "12E45", "mass": "1200"})
    assert faults_in("Account: 4.08173E+11", {"account": "408173000000"}) == {("not_in_document", "/account")}


@pytest.mark.parametrize(
    ("printed", "right", "wrong"),
    [
        ("4 0 8 1 7 2 6 5", "40817265", "4081726"),
        ("4 0 8 1 7 2 6 5", 40817265, 817265),
        ("4 0 8 1 7 2 6 5 1 9", "4081726519", "408172651"),
        ("4\t0\t8\t1", "4081", "408"),
        ("|1|4|0|3|", 1403, 140),
        ("| 0 | 4 | 0 | 3 |", "0403", "403"),
        ("[A][B][0][3][7]", "AB037", "B037"),
        ("1 2 5 0 . 7 5", 1250.75, 125075),
    ],
)
def test_boxes_are_evidence_for_all_that_they_hold(printed, right, wrong):
    assert not faults_in(f"Member: {printed}\nName: Odile", {"member": right})
    assert faults_in(f"Member: {printed}\nName: Odile", {"member": wrong}) == {("not_in_document", "/member")}


@pytest.mark.parametrize("printed", ["1 4 0 8 2 0 2 6", "1 4 / 0 8 / 2 6", "|2|0|2|6|0|8|1|4|"])
def test_boxes_may_hold_a_date(printed):
    assert not faults_in(f"Date: {printed}", {"date": "2026-08-14"}, date=TEXT | DAY)
    assert faults_in(f"Date: {printed}", {"date": "2026-08-15"}, date=TEXT | DAY)


@pytest.mark.parametrize("printed", ["14082026", "14 08 2026"])
def test_digits_that_run_together_are_a_date_only_after_a_dates_label(printed):
    assert not faults_in(f"Date\t{printed}", {"date": "2026-08-14"}, date=TEXT | DAY)
    assert faults_in(f"Member\t{printed}", {"date": "2026-08-14"}, date=TEXT | DAY)


def test_a_row_of_single_digits_still_prints_each():
    assert Printed("Home 1 4 0 3", None).numbers() == [1, 4, 0, 3, 1403]
