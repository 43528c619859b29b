"""Figures as books of account print them."""

import pytest

from support.lists import faults
from support.places import faults_in
from support.records import NUMBER, STRING

LINE = {"label": STRING, "amount": NUMBER}
CASH_FLOW = """Line\tAmount
Depreciation\t2,745
Receivables\t31,900
Trade creditors\t105,410
From operations\t140,055
Equipment bought\t(17,474)
Increase in the year\t122,581
Loan repaid\t26,239
"""
FLOWS = [
    ("Depreciation", 2745),
    ("Receivables", 31900),
    ("Trade creditors", 105410),
    ("Equipment bought", -17474),
    ("Loan repaid", 26239),
]


@pytest.mark.parametrize(
    "printed",
    [
        "-kr 3415",
        "kr -3415",
        "-Kč 3415",
        "-S/ 3,415.00",
        "-R 3,415.00",
        "-USD $3415",
        "-$\t3415",
        "3415,00 EUR-",
    ],
)
def test_a_refund_keeps_its_minus_whichever_side_its_currency_is_on(printed):
    assert not faults_in(f"Refund: {printed}", {"refund": -3415})
    assert faults_in(f"Refund: {printed}", {"refund": 3415}) == {("not_in_document", "/refund")}


def test_a_discount_may_lose_its_minus():
    assert not faults_in("Discount: -kr 15", {"discount": 15})


def test_only_a_quantity_may_be_padded_with_zeros():
    assert not faults_in("Qty: 0005", {"quantity": 5})
    assert faults_in("Total: 0005", {"total": 5}) == {("not_in_document", "/total")}


def test_a_line_that_carries_on_a_subtotal_is_no_missing_item():
    assert not faults(LINE, CASH_FLOW, FLOWS)
    assert faults(LINE, CASH_FLOW.replace("122,581", "132,581"), FLOWS) == [("overlooked", "")]


@pytest.mark.parametrize(("net", "findings"), [("(153,853)", []), ("(163,853)", [("overlooked", "")])])
def test_a_net_amount_may_be_a_difference(net, findings):
    grants = [(f"Grant {chr(65 + number)}", 1000 + 7 * number * number) for number in range(22)]
    rows = [("Turnover", 1730983), ("Costs", 1884836), ("Offices", 23205), *grants]
    lines = [f"{label}\t{amount:,}" for label, amount in rows]
    lines[3:3] = ["Net income\t(177,058)" if not findings else "Net income\t(187,058)"]
    lines[2:2] = [f"Net revenue\t{net}"]
    assert faults(LINE, "\n".join(["Line\tAmount", *lines]), rows) == findings


@pytest.mark.parametrize(
    ("title", "findings"),
    [("Charges\t7\tDetails of your charges", []), ("Charges\t7\tCredits\t2", [("overlooked", "")])],
)
def test_a_callout_between_two_titles_is_no_count(title, findings):
    rows = [("Delivery", 5), ("Supply", 11), ("City tax", 2)]
    text = "\n".join([title, "", "Line\tAmount", *(f"{label}\t{amount}.00" for label, amount in rows)])
    assert faults(LINE, text, rows, key="charges") == findings


@pytest.mark.parametrize(("stock", "findings"), [(31900, []), (31800, [("overlooked", "")])])
def test_a_line_that_a_schedule_breaks_down_is_no_missing_item(stock, findings):
    text = (
        "Line\tAmount\nProfit\t58,537\nAdjustments\t34,645\nEquipment\t17,474\n"
        f"Depreciation\t2,745\nStock\t{stock:,}\n\t34,645"
    )
    rows = [("Profit", 58537), ("Equipment", 17474), ("Depreciation", 2745), ("Stock", stock)]
    assert faults(LINE, text, rows) == findings


@pytest.mark.parametrize(("more", "findings"), [("\t-\t-", []), ("", [("overlooked", "")])])
def test_a_wider_table_on_a_page_of_its_own_has_no_items(more, findings):
    between = f"Reserves\t103,113{more}\nGifts\t84,200{more}\nLegacies\t18,913{more}"
    text = f"Stock\t58,537\nLand\t17,474\n\f{between}\n\fLoans\t2,745\nLeases\t31,900"
    rows = [("Stock", 58537), ("Land", 17474), ("Loans", 2745), ("Leases", 31900)]
    assert faults(LINE, text, rows) == findings


@pytest.mark.parametrize(("prior", "findings"), [(0, []), (7, [("misplaced", "/1/prior")])])
def test_a_number_from_elsewhere_cannot_take_the_place_of_a_dash(prior, findings):
    text = (
        "Line\tAmount\tPrior\nStock\t537\t410\nLand\t474\t-\nLoans\t745\t120\nLeases\t900\t880\n\nSee note 7"
    )
    rows = [("Stock", 537, 410), ("Land", 474, prior), ("Loans", 745, 120), ("Leases", 900, 880)]
    assert faults(LINE | {"prior": NUMBER}, text, rows) == findings
