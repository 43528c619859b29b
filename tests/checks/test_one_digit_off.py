"""A value with one digit wrong is often printed somewhere else, and must be held all the same."""

import pytest

from support.lists import MAYBE, faults, with_cells
from support.places import DAY, TEXT, faults_in

PRICED = {"name": TEXT, "quantity": MAYBE, "unit_price": MAYBE, "discount_percent": MAYBE, "amount": MAYBE}
PADDED = """Delivery of week 6
Name\tQuantity\tUnit price\tDiscount\tAmount
Desk\t0010\t150,000\t40%\t900,000
Lamp\t0010\t50,000\t40%\t300,000
Shelf\t0005\t20,000\t30%\t70,000
Chair\t0002\t10,000\t30%\t14,000
"""
PADDED_ROWS = [
    ("Desk", 10, 150000, 40, 900000),
    ("Lamp", 10, 50000, 40, 300000),
    ("Shelf", 5, 20000, 30, 70000),
    ("Chair", 2, 10000, 30, 14000),
]


@pytest.mark.parametrize(("row", "cells"), [(2, {1: 6}), (0, {1: 40}), (0, {2: 50000})])
def test_a_row_with_a_padded_quantity_keeps_to_its_own_numbers(row, cells):
    assert faults(PRICED, PADDED, PADDED_ROWS) == []
    assert faults(PRICED, PADDED, with_cells(PADDED_ROWS, row, cells))


def test_a_notes_number_is_no_amount_for_a_row_that_has_a_dash():
    text = "\tNote\t2026\t2025\nCash\t\t5,200\t4,100\nPlant\t4\t14,729\t-\nStock\t\t900\t750\n"
    fields = {"name": TEXT, "current": MAYBE, "prior": MAYBE}
    rows = [("Cash", 5200, 4100), ("Plant", 14729, 0), ("Stock", 900, 750)]
    assert faults(fields, text, rows) == []
    assert faults(fields, text, with_cells(rows, 1, {2: 4})) == [("misplaced", "/1/prior")]


def test_the_last_row_takes_no_amount_from_far_below_it():
    text = "Rent\t700.00\nPower\t82.50\nFee\t10.00\n" + "See overleaf\n" * 4 + "0.00\n"
    fields, rows = {"name": TEXT, "debit": MAYBE}, [("Rent", 700), ("Power", 82.5), ("Fee", 10)]
    assert faults(fields, text, rows) == []
    assert faults(fields, text, with_cells(rows, 2, {1: 0})) == [("misplaced", "/2/debit")]


@pytest.mark.parametrize("wrong", range(3))
def test_one_orders_lines_take_no_quantity_from_another_orders(wrong):
    def order(*rows):
        line = "<line><sku>{}</sku><title>{}</title><qty>{}</qty><price>{}</price></line>\n"
        return "<order>\n" + "".join(line.format(*row) for row in rows) + "</order>\n" + "<x>y</x>\n" * 14

    rows = [("S-61", "Sofa", 4, 1299), ("S-81", "Shelf", 1, 339), ("S-20", "Lamp", 3, 159)]
    text = "".join(order((*row[:2], 2, row[3])) for row in rows) + order(*rows)
    fields = {"sku": TEXT, "title": TEXT, "quantity": MAYBE, "price": MAYBE}
    described = {"description": "Only the lines of the last order"}
    assert faults(fields, text, rows, **described) == []
    changed = with_cells(rows, wrong, {2: 2})
    assert faults(fields, text, changed, **described) == [("misplaced", f"/{wrong}/quantity")]


@pytest.mark.parametrize(
    ("key", "stated"),
    [
        ("all_other_perils_deductible", "All Other Perils (other than Wind):\t$1,000"),
        ("ytd_estimated_solar_charges_at_true_up", "YTD Estimated Solar Charges At True-Up\t$1,000"),
        ("engine_idle_speed_rpm", "Idle speed: 1000"),
    ],
)
def test_a_number_with_no_label_gives_way_to_one_with_much_of_the_fields_name(key, stated):
    text = f"{stated}\n\nPlease keep this page with the rest of your papers.\n\nWater backup\t$5,000\n"
    assert not faults_in(text, {key: 1000})
    assert faults_in(text, {key: 5000}) == {("misplaced", f"/{key}")}


def test_a_count_with_no_label_is_no_less_than_its_list():
    text, listed = "GE*2\nPO1*Bolt\nPO1*Nut\nPO1*Rivet\nCTT*3", {"type": "array", "items": TEXT}
    record = {"line_items": ["Bolt", "Nut", "Rivet"], "line_item_count": 3}
    assert not faults_in(text, record, line_items=listed)
    wrong = record | {"line_item_count": 2}
    assert faults_in(text, wrong, line_items=listed) == {("misplaced", "/line_item_count")}


@pytest.mark.parametrize(("day", "path"), [("2026-10-01", "/pay_end"), ("2026-10-31", "/pay_start")])
def test_one_end_of_a_period_is_not_both(day, path):
    text, days = "Période du\t01/10/2026\tau 31/10/2026", {"pay_start": TEXT | DAY, "pay_end": TEXT | DAY}
    assert not faults_in(text, {"pay_start": "2026-10-01", "pay_end": "2026-10-31"}, **days)
    assert faults_in(text, {"pay_start": day, "pay_end": day}, **days) == {("misplaced", path)}


@pytest.mark.parametrize("base", [2000, 0])
def test_the_only_row_with_a_number_in_some_column_takes_none_from_elsewhere(base):
    text = (
        "Ceiling 2,000.00, arrears 0.00\n\nName\tBase\tAmount\nSalary\t\t2,900.00\nBonus\t3,000.00\t450.00\n"
    )
    fields = {"name": TEXT, "base": MAYBE, "amount": MAYBE}
    rows = [("Salary", None, 2900), ("Bonus", 3000, 450)]
    assert faults(fields, text, rows) == []
    assert faults(fields, text, with_cells(rows, 1, {1: base})) == [("misplaced", "/1/base")]
