"""A payslip has several sorts of pay and tax, each for the period and for the year so far."""

import pytest

from support.places import NUMBER, faults_in

RIGHT = {"gross_pay": 2930, "income_tax": 376.4, "net_pay": 2265.54, "ytd_gross": 14210}
PERIOD = "Gross pay\t2,930.00\nTaxable pay\t2,792.50\nPAYE tax\t376.40\nNet pay\t2,265.54\n"
LAYOUTS = {
    "a block": f"{PERIOD}\nYear to date\nGross pay\t14,210.00\nIncome tax\t1,794.20",
    "labels": f"{PERIOD}Year-to-date gross\t14,210.00\nIncome tax YTD\t1,794.20",
    "tabbed columns": (
        "\tCurrent\tYTD\nGross pay\t2,930.00\t14,210.00\nTaxable pay\t2,792.50\t13,522.50\n"
        "Income tax\t376.40\t1,794.20\n\nNet pay\t2,265.54\t11,020.00"
    ),
    "spaced columns": (
        "               This period   Year to date\n"
        "Gross pay         2,930.00      14,210.00\n"
        "Taxable pay       2,792.50      13,522.50\n"
        "Income tax          376.40       1,794.20\n"
        "Net pay           2,265.54      11,020.00"
    ),
    "German": (
        "Grundgehalt\t2.792,50\nGesamtbrutto\t2.930,00\nLohnsteuer\t376,40\nAuszahlungsbetrag\t2.265,54\n\n"
        "Jahreswerte\nGesamtbrutto\t14.210,00\nLohnsteuer\t1.794,20"
    ),
    "French": (
        "Salaire de base\t2 792,50\nSalaire brut\t2 930,00\nImpôt sur le revenu\t376,40\n"
        "Net à payer\t2 265,54\n\n"
        "Cumuls\nSalaire brut\t14 210,00\nImpôt sur le revenu\t1 794,20"
    ),
}
each_layout = pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)


@each_layout
def test_the_right_record_is_accepted(text):
    assert faults_in(text, RIGHT) == set()


@each_layout
@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("gross_pay", 14210),
        ("gross_pay", 2792.5),
        ("ytd_gross", 2930),
        ("income_tax", 1794.2),
        ("net_pay", 2792.5),
    ],
)
def test_another_period_or_sort_of_pay_is_misplaced(text, key, value):
    assert ("misplaced", f"/{key}") in faults_in(text, RIGHT | {key: value})


@each_layout
@pytest.mark.parametrize("key", RIGHT)
def test_no_amount_is_to_be_overlooked(text, key):
    assert faults_in(text, RIGHT | {key: None}, **{key: NUMBER}) == {("overlooked", f"/{key}")}


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("Total payments\t2,930.00\nBank deposit\t2,265.54", {"gross_pay": 2930, "net_pay": 2265.54}),
        ("Taxable pay\t2,792.50\nAmount paid\t2,265.54", {"net_pay": 2265.54}),
        ("Federal income tax\t376.40\nState income tax\t90.10", {"federal_tax": 376.4, "state_tax": 90.1}),
        (
            "Netto-Verdienst\t2.540,53\nAuszahlungsbetrag\t2.500,53",
            {"net_pay": 2540.53, "amount_paid": 2500.53},
        ),
        ("Year to date\nGross pay\t14,210.00", {"gross_pay": 14210}),
        ("YTD\nTax\t1,794.20\nThis period\nTax\t376.40", {"tax": 376.4, "ytd_tax": 1794.2}),
        ("Year to date\nIncome tax\t1,794.20\nNet pay\t2,265.54", {"net_pay": 2265.54}),
    ],
)
def test_other_wordings_are_accepted(text, record):
    assert faults_in(text, record) == set()
