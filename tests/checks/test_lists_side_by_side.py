"""Two tables on the same lines. Each is checked as if it stood alone."""

import re

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.jsonvalues import dumps
from assay.task import Task
from support.lists import faults, judge, with_cells
from support.records import NUMBER, STRING, closed

FIELDS = {"name": STRING, "amount": NUMBER}
ASSETS = [("Buildings", 70800), ("Machines", 5150), ("Stock", 1430), ("Debtors", 2275)]
DEBTS = [("Share capital", 50000), ("Reserves", 19405), ("Bank loan", 8300), ("Creditors", 1950)]
CELLS = [
    ("Assets", "2025", "2024", "Liabilities", "2025", "2024"),
    ("Buildings", "70,800", "72,100", "Share capital", "50,000", "45,000"),
    ("Machines", "5,150", "5,900", "", "", ""),
    ("", "", "", "Reserves", "19,405", "24,870"),
    ("Stock", "1,430", "1,210", "Bank loan", "8,300", "9,100"),
    ("Debtors", "2,275", "1,880", "Creditors", "1,950", "2,120"),
    ("Total", "79,655", "81,090", "Total", "79,655", "81,090"),
]
SPACED = "\n".join("{:12}{:>8}{:>9}     {:15}{:>8}{:>9}".format(*row).rstrip() for row in CELLS)
LAYOUTS = {
    "spaced": f"Heron Mills\nBalance sheet\n\n{SPACED}\n\nApproved by the board on 3 March 2026.",
    "tabbed": "\n".join("\t".join(row).rstrip() for row in CELLS),
    "markdown": "\n".join(f"| {' | '.join(row)} |" for row in CELLS),
    "one year, and no totals": "\n".join(
        f"{row[0]:12}{row[1]:>8}     {row[3]:15}{row[4]:>8}".rstrip() for row in CELLS[:-1]
    ),
}
each_layout = pytest.mark.parametrize("text", LAYOUTS.values(), ids=list(LAYOUTS))


def as_two_lists(text, assets, debts):
    lists = {"assets": assets, "liabilities": debts}
    listed = {"type": "array", "items": closed(**FIELDS)}
    schema = closed(assets=listed, liabilities=listed)
    record = {key: [dict(zip(FIELDS, row, strict=True)) for row in rows] for key, rows in lists.items()}
    verdict = verify(Task(contract=build_contract(schema), document=Document(text)), dumps(record))
    return [(each.code, each.paths[0]) for each in verdict.findings]


@each_layout
def test_right_lists_are_accepted(text):
    assert judge(FIELDS, text, ASSETS + DEBTS).findings == ()
    assert as_two_lists(text, ASSETS, DEBTS) == []


@each_layout
def test_a_row_that_is_dropped_from_either_side_is_overlooked(text):
    rows = ASSETS + DEBTS
    for index in range(len(rows)):
        assert faults(FIELDS, text, rows[:index] + rows[index + 1 :]) == [("overlooked", "")], index
    for index in range(len(DEBTS)):
        found = as_two_lists(text, ASSETS, DEBTS[:index] + DEBTS[index + 1 :])
        assert found == [("overlooked", "/liabilities")], index


@each_layout
def test_an_amount_from_the_other_side_is_misplaced(text):
    rows = ASSETS + DEBTS
    for index, other in ((0, 4), (4, 0), (2, 6), (7, 3), (3, 7)):
        assert "misplaced" in dict(faults(FIELDS, text, with_cells(rows, index, {1: rows[other][1]}))), index


@pytest.mark.parametrize(("index", "amount"), [(2, 1210), (6, 9100)])
def test_an_amount_of_the_year_before_is_misplaced(index, amount):
    wrong = with_cells(ASSETS + DEBTS, index, {1: amount})
    assert faults(FIELDS, SPACED, wrong) == [("misplaced", f"/{index}/amount")]


def test_one_table_may_be_set_in_three_panes():
    text = (
        "Number\tAmount\tNumber\tAmount\tNumber\tAmount\n"
        "C-16\t100.00\tC-18\t266.00\tC-20\t69.00\nC-17\t12.00\tC-19\t114.00"
    )
    fields = {"number": STRING, "amount": NUMBER}
    rows = [(number, int(amount)) for number, amount in re.findall(r"(C-\d+)\t(\d+)", text)]
    assert faults(fields, text, rows) == []
    assert faults(fields, text, rows[:-1]) == [("overlooked", "")]


def test_one_row_of_a_wide_table_is_no_pair_of_tables():
    text = "Ada\tMaths\t80\tPhysics\t75\nBo\tMaths\t70\tPhysics\t60"
    assert faults({"subject": STRING, "mark": NUMBER}, text, [("Maths", 80), ("Physics", 75)]) == []


WORKS = """Material             Cost       Labour               Cost
Digging of the                  Digging of the
trench               1,200      trench               2,400
Laying of the                   Laying of the
drain                1,350      drain                3,150
Backfill             1,075      Backfill             2,900
Sowing of the                   Sowing of the
lawn                 1,020      lawn                 2,050
"""
TASKS = ("Digging of the trench", "Laying of the drain", "Backfill", "Sowing of the lawn")


def test_both_tables_may_have_the_same_wrapped_texts():
    left = list(zip(TASKS, (1200, 1350, 1075, 1020), strict=True))
    right = list(zip(TASKS, (2400, 3150, 2900, 2050), strict=True))
    assert as_two_lists(WORKS, left, right) == []
    assert as_two_lists(WORKS, left, right[:1] + right[2:]) == [("overlooked", "/liabilities")]
    assert "misplaced" in dict(as_two_lists(WORKS, left, with_cells(right, 2, {0: TASKS[3]})))


@each_layout
@pytest.mark.parametrize(("left", "right"), [(0, 0), (2, 2), (1, 3), (3, 1), (2, 0)])
def test_both_tables_may_have_one_name_or_one_amount(text, left, right):
    (name, amount), (other_name, other_amount) = ASSETS[left], DEBTS[right]
    for column, ours, theirs in ((0, name, other_name), (1, f"{amount:,}", f"{other_amount:,}")):
        changed = text.replace(theirs, ours.ljust(len(theirs))).replace("79,655", "")
        debts = with_cells(DEBTS, right, {column: ASSETS[left][column]})
        assert faults(FIELDS, changed, ASSETS + debts) == []
        assert as_two_lists(changed, ASSETS, debts) == []
