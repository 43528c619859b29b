from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.evidence import Printed


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1,23,456.00", "123456"),
        ("-2.340,75", "-2340.75"),
        ("1'234.50", "1234.5"),
        ("1 234,50", "1234.5"),
        ("1 000 000", "1000000"),
        ("2 150.00", "2 2150 150"),
        ("2 140,00 280,00", "2 140 280"),
        ("2 140,00 428,00", "2140 428"),
        ("1 10.00", "1 10"),
        ("2½ kg, 3 ¼ kg, 4 1/2 kg, 5² m", ""),
        ("9.50¹ and 7 m²", "9.5 7"),
        ("12 34", "12 34"),
        ("(12.00)", "12 -12"),
        ("($12.00)", "12 -12"),
        ("12.00-", "-12"),
        ("△1500円", "1500 -1500"),
        ("RM9", "9"),
        ("ADJUSTMENT -RM 0.02", "-0.02"),
        ("RM-0.02", "-0.02"),
        ("−$5", "-5"),
        ("Rs.500/-", "500"),
        ("pay .50", "0.5"),
        ("TOTAL.....60.31", "60.31"),
        ("5kg 18% 2x3.50", "5 18 0.18 2 3.5"),
        ("१२३ ١٢٫٥ ４２", "123 12.5 42"),
        ("合计500元", "500"),
        ("Balance -15", "-15"),
        ("5.00 -15.00", "5 -15"),
        ("Total - 15.00", "15 -15"),
        ("Total:-15.00", "15 -15"),
        ("10-15", "10 15"),
        ("$85,000.00-$110,000.00", "85000 110000"),
        ("$85-$110, $25/hr-$30/hr", "85 110 25 30"),
        ("US$85- US$110", "85 110"),
        ("USD 85-USD 110, RM500-RM700", "85 110 500 700"),
        ("45 000 €-55 000 €", "45000 55000"),
        ("45 000-55 000, 1.000.000-2.000.000", "45000 55000 1000000 2000000"),
        ("8000元-12000元 5kg-10kg", "8000 12000 5 10"),
        ("10%-15%", "10 0.1 15 0.15"),
        ("3-4%", "3 0.03 4 0.04"),
        ("$5.00 -$15.00", "5 -15"),
        ("15,00-€", "-15"),
        ("15,00 €-", "-15"),
        ("Round off (-)0.20", "0.2 -0.2"),
        ("AB12-AB14 12ab-34ab", ""),
        ("a 30-day term", "30"),
        ("3,250,12.50", "3 250 12.5"),
        ("item,qty,price\nTea,3,250\n", "3 250"),
        ('item,price\nTea,"3,250.10"\n', "3250.1"),
        ("JOHOR BAHRU,JOHOR\nTotal 1,234.50", "1234.5"),
        ("Paid 1,234.50, thanks", "1234.5"),
        ("1.234", "1.234 1234"),
        ("0.125", "0.125"),
        ("8.500.00", "8500"),
        ("12345678901234567890123456789012.5", "12345678901234567890123456789012.5"),
        ("ORD-12345678 A12B 12AB34 933109-X INV/2024 id_7 000849813504", ""),
        ("25/12/2018 2018-12-25 05.03.26 05-Apr-19 5 March 2026 2026年3月5日", ""),
        ("20:49:59 10:30 10.0.0.1 v1.20 555-1234", ""),
        ("2 set 50", "2 50"),
        ("10²", ""),
    ],
)
def test_a_print_gives_these_numbers_and_no_others(text, numbers):
    printed, expected = Printed(text, None), [Decimal(number) for number in numbers.split()]
    assert sorted(printed.numbers()) == sorted(expected)
    assert all(printed.find(number) for number in expected)
    opposites = {number.copy_negate() for number in expected} - set(expected)
    assert not any(printed.find(number) for number in opposites)


@pytest.mark.parametrize(
    ("text", "locale", "number"),
    [
        ("1.234", "de_DE", "1234"),
        ("1.234", "en_IN", "1.234"),
        ("1,234", "de_DE", "1.234"),
        ("1,234.50", "de_DE", "1234.5"),
        ("1.234,50", "en_US", "1234.5"),
        ("1\u202f234,50", "fr_FR", "1234.5"),
    ],
)
def test_the_locale_settles_only_what_is_ambiguous(text, locale, number):
    assert Printed(text, locale).numbers() == [Decimal(number)]


def test_a_quantity_beside_a_price_is_read_by_how_the_locale_groups_digits():
    assert Printed("2 150.00", "en_IN").numbers() == [2, 150]
    assert Printed("2 150,00", "de_DE").numbers() == [2, 2150, 150]
    assert Printed("2 150,00", "fr_FR").numbers() == [2150]


def test_numbers_are_listed_once_each_in_order():
    assert Printed("9 then 2.50 then 9.00 then 1", None).numbers() == [9, Decimal("2.5"), 1]


def test_the_same_digits_at_another_scale_are_another_number():
    printed = Printed("1.50 and 1500", None)
    assert [printed.find(number) for number in (15, 150, 1, 50, Decimal("1E+300"))] == [[]] * 5


def test_the_span_of_a_negative_number_shows_its_sign():
    assert [span.text for span in Printed("a -RM 2.00 b (2.00) c 2.00-", None).find(-2)] == [
        "-RM 2.00",
        "(2.00)",
        "2.00-",
    ]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.decimals(-(10**10), 10**10, places=2),
    st.sampled_from(["en_US", "en_IN", "de_DE", "fr_FR", "sv_SE", "pt_BR"]),
)
def test_a_number_is_found_as_its_locale_writes_it(number, locale):
    printed = Printed(f"Total: {format_decimal(number, locale=locale)} due", locale)
    assert printed.find(number)
    assert not printed.find(number + Decimal("0.01"))


def test_the_numbers_of_a_range_come_with_their_places():
    text = "Net 1,234.50 less (20.00) on 5 March 2026, total 1.214"
    printed = Printed(text, "en_GB")
    found = [(text[slice(*extent)], readings) for extent, readings in printed.numbers_between(6, len(text))]
    assert found == [("(20.00)", (20, -20)), ("1.214", (Decimal("1.214"),))]
