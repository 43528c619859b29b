from decimal import Decimal

import pytest

from assay.evidence import respells


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Acme Sdn. Bhd.", "ACME SDN BHD"),
        ("Cafe Muller", "Café Müller"),
        ("TI-184/19-20", "TI-184/19 - 20"),
        ("INV001", "INV-001"),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("2018-12-25", "25/12/2018"),
        ("2018-04-03", "03/04/2018"),
        ("5 March 2026", "2026-03-05"),
        (7400, "7,400.00"),
        (Decimal("9.0"), "RM9.00"),
        (Decimal("-2340.75"), "-2.340,75"),
        (-12, "(12.00)"),
        (500, "Rs.500/-"),
        (Decimal("1E+2"), 100),
    ],
)
def test_another_spelling_is_a_respelling(old, new):
    assert respells(old, new)
    assert respells(new, old)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.50", "150"),
        (Decimal("1.50"), 150),
        ("1.234", 1234),
        (-5, 5),
        ("-5", "5"),
        ("-RM 5 off", "RM 5 off"),
        ("1.5 kg", "15 kg"),
        (".5 kg", "5 kg"),
        ("1 10.00", "110.00"),
        ("10-15", "1015"),
        ("10²", "102"),
        ("5%", "5"),
        ("$5", "€5"),
        ("007", 7),
        ("INV-001", "INV-002"),
        ("O12", "012"),
        ("C++", "C"),
        ("राम", "रम"),
        ("03/04/2018", "04/03/2018"),
        ("2018-1-12", "2018-11-2"),
        ("2018-12-25", "2018-12-26"),
        ("-", "?"),
        (None, "None"),
        (True, 1),
    ],
)
def test_a_change_of_meaning_is_not_a_respelling(old, new):
    assert not respells(old, new)
    assert not respells(new, old)
