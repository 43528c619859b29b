"""Which of the lines around a list's items are rows that it lacks."""

import pytest

from support.lists import DATE, faults, numbered
from support.records import NUMBER, STRING

OVERLOOKED = [("overlooked", "")]

BALANCES = {"date": DATE, "description": STRING, "balance": NUMBER}
REGISTER = "Date\tDescription\tPaid out\tBalance\n"
FIRST_PAGE = REGISTER + "2026-03-02\tRent\t900.00\t1,100.00\n2026-03-03\tGas\t40.00\t1,060.00\n"
NEXT_ROWS = "2026-03-09\tWater\t25.00\t1,035.00\n2026-03-12\tPhone\t30.00\t1,005.00\n"
CHEQUES = (
    "\nCHEQUES\n\nDate\tPayee\tAmount\tFee\tNumber\n"
    "2026-03-04\tAda Moss\t100.00\t1.50\t4416\n2026-03-05\tBo Lind\t66.00\t0.75\t4417\n"
)
MARCH = numbered(
    ("2026-03-02", "Rent", 1100), ("2026-03-03", "Gas", 1060),
    ("2026-03-09", "Water", 1035), ("2026-03-12", "Phone", 1005),
)  # fmt: skip


def test_a_table_with_other_headings_at_the_foot_of_the_page_is_another_table():
    assert faults(BALANCES, f"{FIRST_PAGE}{CHEQUES}\fHeron Bank", MARCH[:2]) == []


def test_a_table_goes_on_after_another_that_interrupts_it():
    text = f"{FIRST_PAGE}{CHEQUES}\f{REGISTER}{NEXT_ROWS}"
    assert faults(BALANCES, text, MARCH) == []
    for some in (MARCH[:2], MARCH[2:], MARCH[:3], [*MARCH[:2], MARCH[3]]):
        assert faults(BALANCES, text, some) == OVERLOOKED, some


@pytest.mark.parametrize(
    "heading", ["Date\tDescription\tPaid out\tBa1ance\n", "Date\tDetails\tDebit\tBalance\n", ""]
)
def test_a_table_goes_on_under_headings_that_are_much_the_same(heading):
    assert faults(BALANCES, f"{FIRST_PAGE}\f{heading}{NEXT_ROWS}", MARCH[:2]) == OVERLOOKED
