"""Each kind of rule, and the lines that are no rows."""

from decimal import Decimal

import pytest

from support import files
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed, purposes, run
from support.tables import (
    HEADING,
    LINE,
    ORDER,
    aligned,
    assert_read_by_rule,
    cells_of,
    delimited,
    goods,
    read,
    with_list,
    writing,
)

MAYBE = {"type": ["number", "null"]}


def line_with(**fields):
    return with_list(closed(**LINE["properties"], **fields))


def total_of(rows):
    return str(sum(row["amount"] for row in rows))


async def test_the_cost_does_not_grow_with_the_rows():
    few, many = [await read(ORDER, aligned(cells_of(goods(n))), {"lines": goods(n)}) for n in (60, 1200)]
    assert many.data == {"lines": goods(1200)}
    assert many.output_tokens <= 1.1 * few.output_tokens
    assert many.prompt_tokens <= 1.1 * few.prompt_tokens


@pytest.mark.parametrize("title", ["Warehouse: {}", "Warehouse {}"])
async def test_a_value_comes_from_the_heading_above_its_row(title):
    sections = {name: goods(15, first) for name, first in (("W-17", 1), ("W-23", 16), ("W-48", 31))}
    text = "\n\n".join(f"{title.format(name)}\n{aligned(cells_of(rows))}" for name, rows in sections.items())
    right = [row | {"warehouse": name} for name, rows in sections.items() for row in rows]
    await assert_read_by_rule(line_with(warehouse=STRING), text, {"lines": right})


async def test_a_value_comes_from_the_title_of_its_section():
    sections = {"Fasteners": goods(12), "Electrical": goods(12, 13), "Decorating": goods(12, 25)}
    body = "\n\n".join(f"{name}\n{aligned(cells_of(rows, None))}" for name, rows in sections.items())
    right = [row | {"department": name} for name, rows in sections.items() for row in rows]
    await assert_read_by_rule(line_with(department=STRING), f"{aligned([HEADING])}\n{body}", {"lines": right})


async def test_a_blank_cell_at_the_left_stands_for_the_one_above():
    right = [
        {"site": ("Leeds", "Derby", "Truro")[number // 10]} | row for number, row in enumerate(goods(30))
    ]
    table = cells_of(right, ("Site", *HEADING))
    for number, row in enumerate(table[1:]):
        row[0] = "" if number % 10 else row[0]
    await assert_read_by_rule(line_with(site=STRING), delimited(table, "\t"), {"lines": right})


async def test_a_value_comes_from_a_label_under_its_row():
    right = [
        row | {"batch": f"B{700 + number}" if number % 3 else None} for number, row in enumerate(goods(30))
    ]
    lines = [aligned([HEADING])]
    for row, cells in zip(right, cells_of(goods(30), None), strict=True):
        lines += [aligned([cells]), *([f"    Batch: {row['batch']}"] if row["batch"] else [])]
    await assert_read_by_rule(line_with(batch=NULLABLE), "\n".join(lines), {"lines": right})


async def test_a_value_comes_from_another_table_that_shares_the_rows_key():
    right = [
        row | {"origin": ("Wales", "Spain", "Chile")[number % 3]} for number, row in enumerate(goods(20))
    ]
    other = [("Code", "Origin", "Weight"), *((row["code"], row["origin"], "1.5") for row in reversed(right))]
    text = f"{delimited(cells_of(goods(20)))}\n\nCustoms details\n{delimited(other)}"
    await assert_read_by_rule(line_with(origin=STRING), text, {"lines": right})


async def test_a_cell_that_wraps_is_read_whole():
    rows, table = goods(20), [HEADING]
    for number, (row, cells) in enumerate(zip(rows, cells_of(rows, None), strict=True)):
        table.append(cells)
        if number % 4 == 1:
            cells[1], row["description"] = (
                "Galvanised coach screws",
                "Galvanised coach screws assorted lengths",
            )
            table.append(["", "assorted lengths"])
    await assert_read_by_rule(ORDER, aligned(table), {"lines": rows})


async def test_a_blank_debit_is_told_from_a_blank_credit():
    right = []
    for day in range(1, 25):
        sides = (Decimal(f"{day}1.50"), None) if day % 3 else (None, Decimal(f"{day}7.25"))
        right.append(
            {
                "date": f"2026-03-{day:02}",
                "payee": f"Shop {'ABCD'[day % 4]}",
                "debit": sides[0],
                "credit": sides[1],
            }
        )
    page = files.table(cells_of(right, ("Date", "Payee", "Debit", "Credit")), lefts=(40, 140, 320, 420))
    item = closed(date={"type": "string", "format": "date"}, payee=STRING, debit=MAYBE, credit=MAYBE)
    await assert_read_by_rule(with_list(item), files.pdf(page), {"lines": right})


async def test_cells_are_read_by_the_documents_own_conventions():
    text = "Datum;Text;Betrag\n" + "\n".join(f"{day:02}.04.2026;Miete;-1.{day:03},50" for day in range(1, 21))
    right = [
        {"date": f"2026-04-{day:02}", "text": "Miete", "amount": Decimal(f"-1{day:03}.50")}
        for day in range(1, 21)
    ]
    item = closed(date={"type": "string", "format": "date"}, text=STRING, amount=NUMBER)
    await assert_read_by_rule(with_list(item), text, {"lines": right})


async def test_subtotals_and_sums_that_are_carried_forward_are_no_rows():
    first, second = goods(15), goods(15, 16)
    pages = [
        aligned([*cells_of(first), ["", "Carried forward", "", "", total_of(first)]]),
        aligned(
            [
                HEADING,
                ["", "Brought forward", "", "", total_of(first)],
                *cells_of(second, None),
                ["", "Subtotal", "", "", total_of(first + second)],
                ["", "VAT 20%", "", "", "1.00"],
            ]
        ),
    ]
    await assert_read_by_rule(ORDER, "\n\f".join(pages), {"lines": first + second})


async def test_a_row_is_no_total_for_having_one_columns_sum():
    rows = goods(40)
    rows[30]["quantity"] = sum(row["quantity"] for row in rows[:30])
    await assert_read_by_rule(ORDER, aligned(cells_of(rows)), {"lines": rows})


async def test_a_row_is_no_total_for_its_name():
    rows = goods(20)
    rows[8]["description"] = "Total Care toothpaste"
    await assert_read_by_rule(ORDER, aligned(cells_of(rows)), {"lines": rows}, rows_asked=1)


async def test_a_later_section_may_rename_and_reorder_its_columns():
    first, second = goods(20), goods(20, 21)
    later = [
        [row[at] for at in (1, 0, 3, 2, 4)]
        for row in cells_of(second, ("Code", "Item", "Quantity", "Price", "Total"))
    ]
    await assert_read_by_rule(
        ORDER, f"{delimited(cells_of(first))}\n\n{delimited(later)}", {"lines": first + second}
    )


async def test_two_lists_under_the_same_headings_are_told_apart_by_their_titles():
    right = {"deliveries": goods(14), "returns": goods(12, 15)}
    text = "\n\n".join(f"{name.title()}\n{aligned(cells_of(rows))}" for name, rows in right.items())
    await assert_read_by_rule(closed(**dict.fromkeys(right, ORDER["properties"]["lines"])), text, right)


async def test_the_model_reads_only_the_cell_that_no_rule_gives():
    rows = goods(50)
    table = cells_of(rows)
    table[21][3] = "see note"
    table.insert(22, [f"Note: the unit price is {rows[20]['unit_price']} after the rebate."])
    outcome = await read(ORDER, aligned(table), {"lines": rows})
    assert outcome.record == {"lines": rows}
    assert {path for path, each in outcome.fields.items() if each.source == "model"} <= {
        f"/lines/20/{key}" for key in rows[20]
    }
    assert outcome.fields["/lines/20/unit_price"].source == "model"


async def test_the_model_gives_a_judged_column_row_by_row():
    right = [row | {"trade": "painter" if "Paint" in row["description"] else "other"} for row in goods(45)]
    outcome = await assert_read_by_rule(
        line_with(trade=JUDGED), aligned(cells_of(goods(45))), {"lines": right}, rows_asked=45
    )
    assert "code" not in outcome.attempts[-1].reply


async def test_cards_among_the_rows_are_read_by_the_model_in_their_place():
    rows = goods(46)
    cards = [
        "\n".join(f"{label}: {cell}" for label, cell in zip(HEADING, row, strict=True))
        for row in cells_of(rows[20:23], None)
    ]
    text = "\n\n".join([aligned(cells_of(rows[:20])), "Special orders", *cards, aligned(cells_of(rows[23:]))])
    await assert_read_by_rule(ORDER, text, {"lines": rows}, rows_asked=3)


async def test_the_other_fields_are_read_without_the_rows():
    rows = goods(900)
    text = f"Order no. PO-5521\n\n{aligned(cells_of(rows))}\n\nTotal: {total_of(rows)}"
    right = {"order_number": "PO-5521", "total": Decimal(total_of(rows)), "lines": rows}
    outcome = await assert_read_by_rule(
        with_list(LINE, order_number=STRING, total=NUMBER), text, right, rows_asked=1
    )
    assert outcome.prompt_tokens < 3_000


async def test_a_list_in_an_object_is_read_too():
    rows = goods(20)
    right = {"order": {"number": "PO-5521", "lines": rows}}
    outcome = await read(
        closed(order=with_list(LINE, number=STRING)),
        f"Order number: PO-5521\n\n{aligned(cells_of(rows))}",
        right,
    )
    assert (outcome.data, outcome.fields["/order/lines/3/code"].source) == (right, "table")


def payments(count):
    return [
        {"payee": f"Shop {'ABCD'[n % 4]}{n}", "amount": Decimal(f"{'-' * (n % 3 > 0)}{n}1.50")}
        for n in range(1, count)
    ]


PAYMENTS = with_list(closed(payee=STRING, amount=NUMBER))


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        (("Debit", "Credit"), lambda amount: [str(-amount), ""] if amount < 0 else ["", str(amount)]),
        (("Amount",), lambda amount: [f"{abs(amount)} {'DR' if amount < 0 else 'CR'}"]),
        (("Amount",), lambda amount: [f"(${-amount})" if amount < 0 else f"${amount}"]),
    ],
)
async def test_an_amount_takes_its_sign_from_its_column_or_its_mark(heading, cells):
    rows = payments(60)
    table = [("Payee", *heading), *([row["payee"], *cells(row["amount"])] for row in rows)]
    await assert_read_by_rule(PAYMENTS, delimited(table, "\t"), {"lines": rows})


async def test_a_ditto_mark_stands_for_the_cell_above():
    rows = [row | {"description": "Wall plug"} for row in goods(20)]
    table = cells_of(rows)
    for cells in table[2:]:
        cells[1] = "ditto"
    assert (await read(ORDER, delimited(table), {"lines": rows})).record == {"lines": rows}


async def test_a_number_in_another_unit_is_not_taken_as_it_stands():
    rows = [{"parcel": f"P-{n:04}", "weight_kg": Decimal(f"{n}.5")} for n in range(1, 60)]
    table = [("Parcel", "Weight"), *([row["parcel"], f"{row['weight_kg']} kg"] for row in rows)]
    table[30][1], rows[29]["weight_kg"] = "750 g", Decimal("0.75")
    outcome = await read(
        with_list(closed(parcel=STRING, weight_kg=NUMBER)), delimited(table), {"lines": rows}
    )
    assert outcome.record == {"lines": rows}


async def test_a_row_with_no_figures_is_kept_for_its_key():
    rows = goods(400)
    rows[200] |= dict.fromkeys(("quantity", "unit_price", "amount"))
    schema = with_list(
        closed(code=STRING, description=STRING, quantity=MAYBE, unit_price=MAYBE, amount=MAYBE)
    )
    await assert_read_by_rule(schema, aligned(cells_of(rows)), {"lines": rows}, rows_asked=1)


async def test_a_heading_over_a_group_of_columns_tells_them_apart():
    rows = [{"store": f"Store {n}", "sales_2024": 900 + n, "sales_2025": 300 + 3 * n} for n in range(50)]
    body = [[row["store"], "7", str(row["sales_2024"]), "8", str(row["sales_2025"])] for row in rows]
    text = delimited(
        [("", "2024", "", "2025", ""), ("Store", "Units", "Sales", "Units", "Sales"), *body], "\t"
    )
    schema = with_list(closed(store=STRING, sales_2025=NUMBER, sales_2024=NUMBER))
    await assert_read_by_rule(schema, text, {"lines": rows})


async def test_a_constant_needs_no_call():
    right = {"lines": [row | {"kind": "goods"} for row in goods(50)]}
    await assert_read_by_rule(line_with(kind={"const": "goods"}), aligned(cells_of(goods(50))), right)


async def test_a_sparse_row_is_no_total_for_its_name():
    rows = [{"debtor": f"Firm {n} Ltd", "owed": 100 + n} for n in range(60)]
    rows[20]["debtor"], rows[21]["debtor"] = "Total Security Ltd", "Balance Physio"
    body = [[row["debtor"], str(row["owed"]), "", "", "", str(row["owed"])] for row in rows]
    text = delimited([("Debtor", "Current", "1-30 days", "31-60 days", "60+", "Owed"), *body], ",")
    await assert_read_by_rule(
        with_list(closed(debtor=STRING, owed=NUMBER)), text, {"lines": rows}, rows_asked=2
    )


async def test_a_decimal_that_may_be_a_string_gets_the_number():
    rows = [{"payee": f"Shop S{n}", "amount": Decimal(f"2{n:03}.40")} for n in range(50)]
    text = "Payee;Amount\n" + "\n".join(f"Shop S{n};2.{n:03},40" for n in range(50))
    await assert_read_by_rule(
        with_list(closed(payee=STRING, amount={"anyOf": [NUMBER, STRING]})), text, {"lines": rows}
    )


async def test_a_very_wide_sheet_is_read():
    rows = goods(50)
    table = [[*cells, *(f"Filler column {at}" for at in range(190))] for cells in cells_of(rows)]
    outcome = await run(ORDER, delimited(table, "\t"), writing(rows))
    assert (outcome.data, set(purposes(outcome))) == ({"lines": rows}, {"columns"})


async def test_a_footer_is_no_title_for_the_next_page():
    rows = goods(60)
    pages = [f"Orders\n{aligned(cells_of(rows[:30]))}\n\nPrinted 4 May, page 1", aligned(cells_of(rows[30:]))]
    await assert_read_by_rule(with_list(LINE, "orders"), "\n\f".join(pages), {"orders": rows})
