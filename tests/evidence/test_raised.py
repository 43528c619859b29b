from decimal import Decimal

import pytest

from assay.evidence import Printed
from support.places import faults_in
from support.tables import ORDER, assert_read_by_rule, cells_of, delimited, goods


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("34^95", "34.95"),
        ("34⁹⁵", "34.95"),
        ("$1,299^99", "1299.99"),
        ("1.299^99 €", "1299.99"),
        ("1 299⁹⁹ €", "1299.99"),
        ("34.^95, 34,⁹⁶ €, $34 ^97", "34.95 34.96 34.97"),
        ("-$34^00 and 0^99/kg", "-34 0.99"),
        ("480^12", "480.12"),
        ("$10^12 and $2^32", "10.12 2.32"),
        ("480^2", "480"),
        ("1,200.00¹ and 7.50^12", "1200 7.5"),
        ("480^1,2 and 490¹²³", "480 490"),
        ("$5^2 and 6^1", "5 6"),
        ("Seats 5^2\n^2 Or more", "5"),
        ("Acme Ltd^1", ""),
        ("$2.5M^2 and 3 million¹", "2500000 3000000"),
        ("Fee 480^12\n^12 With tax", "480"),
        ("Fee $480¹²\n¹² With tax", "480"),
        ("Fee 480^12\nNote 12: with tax", "480 12"),
        ("Fee 480^12\n12 The fee includes tax.", "480 12"),
        ("Tea 3^12\nJam 4^95\n12 High Street", "3.12 4.95 12"),
        ("Tea 3^95\n95 High Street", "3.95 95"),
        ("7 m^2 and 8 mm²", "7 8"),
        ("10^6 and 10¹²", "1000000 1000000000000"),
        ("1.5 x 10^6 and 3×10⁻³", "1500000 0.003"),
        ("2^32, 5^2 and 2¹¹⁄₁₆", ""),
        ("14 August 2026^12, 08/14/2026^12", ""),
        ("A^34^95^B", "34 95"),
    ],
)
def test_raised_digits_are_cents_a_mark_or_a_power(text, numbers):
    printed = Printed(text, None)
    expected = list(map(Decimal, numbers.split()))
    assert printed.numbers() == expected
    assert all(map(printed.find, expected))


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("34^95", ["34.95", "34^95"], ["3495", "34", "95"]),
        ("480^2", ["480"], ["4802", "2"]),
        ("80 m^2", ["80 m²", "80 m^2", "80 m2"], ["80 m³"]),
        ("80 m²", ["80 m^2"], ["80 m^3"]),
        ("10^6", ["10^6", "10⁶"], ["106", "10"]),
        ('"left-pad": "^1.2.3"', ["^1.2.3"], ["^1.2"]),
        ("5 March^1 2026, 6 March 2026^12", ["2026-03-05", "2026-03-06"], ["2001-03-05"]),
        ("14^th August 2026, 5 March^12", ["2026-08-14"], ["2012-03-05"]),
    ],
)
def test_strings_and_dates_are_found_beside_raised_digits(text, right, wrong):
    printed = Printed(text, None)
    assert [each for each in right + wrong if printed.find(each)] == right


@pytest.mark.parametrize("mark", ["^1", "¹"])
def test_a_mark_is_no_part_of_a_name_and_no_rival(mark):
    text = f"Supplier: Acme Ltd{mark}\nFee{mark}: 480{mark}\n{mark} With tax"
    assert not faults_in(text, {"supplier": "Acme Ltd", "fee": 480})


@pytest.mark.parametrize("fee", [480, 480.12])
@pytest.mark.parametrize(
    "rest", ["Tea 3^95\n^12 With tax", "12 High Street", "As the terms^11 say"], ids=["both", "line", "marks"]
)
def test_a_print_that_the_document_leaves_in_doubt_is_held(rest, fee):
    assert faults_in(f"Fee: 480^12\n{rest}", {"fee": fee}) == {("doubtful_text", "/fee")}


async def test_a_table_with_raised_cents_is_read_by_rule():
    rows = goods(60)
    text = delimited(cells_of(rows), "\t").replace(".", "^")
    await assert_read_by_rule(ORDER, text, {"lines": rows})
