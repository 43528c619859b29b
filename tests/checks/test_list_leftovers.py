"""Which of the lines around a list's items are rows that it lacks."""

import pytest

from support.lists import DATE, MAYBE, faults, numbered
from support.records import NUMBER, STRING

OVERLOOKED = [("overlooked", "")]

BALANCES = {"date": DATE, "description": STRING, "balance": NUMBER}
REGISTER = "Date\tDescription\tPaid out\tBalance\n"
FIRST_PAGE = REGISTER + "2026-03-02\tRent\t900.00\t1,100.00\n2026-03-03\tGas\t40.00\t1,060.00\n"
NEXT_ROWS = "2026-03-09\tWater\t25.00\t1,035.00\n2026-03-12\tPhone\t30.00\t1,005.00\n"
CHEQUES = (
    "\nCHEQUES\n\nDate\tPayee\tAmount\tFee\n"
    "2026-03-04\tAda Moss\t100.00\t1.50\n2026-03-05\tBo Lind\t66.00\t0.75\n"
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


COVERS = {"name": STRING, "limit": MAYBE, "premium": MAYBE}


@pytest.mark.parametrize("position", range(3))
@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("Outbuildings   $41,000    Included", ("Outbuildings", 41000, None)),
        ("Outbuildings   $41,000    See note", ("Outbuildings", 41000, None)),
        ("Outbuildings   $41,000", ("Outbuildings", 41000, None)),
        ("Outbuildings   N/A        Included", ("Outbuildings", None, None)),
    ],
)
def test_a_row_may_have_a_word_or_nothing_for_its_amount(line, row, position):
    lines = ["Dwelling       $410,000   $1,012", "Contents       $205,000   $1,380"]
    kept = [("Dwelling", 410000, 1012), ("Contents", 205000, 1380)]
    text = "\n".join(["Coverage       Limit      Premium", *lines[:position], line, *lines[position:]])
    assert faults(COVERS, text, [*kept, row]) == []
    assert faults(COVERS, text, kept) == OVERLOOKED


@pytest.mark.parametrize("line", ["Thank you   Come again", "Shipping    Free", "Total       Waived"])
def test_a_remark_in_the_amounts_column_makes_no_row(line):
    text = f"Cloves      12.50\nPepper      30.00\n{line}"
    assert faults({"name": STRING, "amount": MAYBE}, text, numbered(("Cloves", 12.5), ("Pepper", 30))) == []


def test_a_bare_text_between_two_items_is_a_row_whatever_figures_it_has():
    names = ["Asthma", "Type 1 diabetes", "Gout"]
    text = "\n".join(["Diagnoses", *names, "Signed on ward 4"])
    assert faults(STRING, text, names, key="diagnoses") == []
    assert faults(STRING, text, names[::2], key="diagnoses") == OVERLOOKED


def test_a_credit_that_makes_up_the_total_is_a_row_in_a_list_that_has_credits():
    text = "Standing charge\t20.10\nRebate\t-4.25\nUsage\t61.30\n\t\t-1.15\nTotal\t76.00"
    amounts = numbered((20.1,), (-4.25,), (61.3,), (-1.15,))
    keywords = {"key": "charges", "description": "Each charge, without the total."}
    assert faults({"amount": NUMBER}, text, amounts, **keywords) == []
    assert faults({"amount": NUMBER}, text, amounts[:3], **keywords) == OVERLOOKED
