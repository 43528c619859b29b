"""One table gives one list, however it is saved."""

import csv
import io

import openpyxl
import pytest

from support import files
from support.records import purposes, run
from support.tables import ORDER, aligned, assert_read_by_rule, cells_of, delimited, goods, writing

ROWS = goods(60)
TABLE = cells_of(ROWS)


def as_csv(table, **dialect):
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows(table)
    return saved.getvalue()


def as_workbook(table):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def as_html(table):
    rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in table)
    return f"<!doctype html><html><body><h1>Order</h1><table>{rows}</table></body></html>".encode()


def as_markdown(table):
    return "\n".join(f"| {' | '.join(row)} |" for row in [table[0], ["---"] * 5, *table[1:]])


def as_pdf(table, *, repeats_heading=True, shift=0):
    heading, *rows = table
    pages = []
    for number, start in enumerate(range(0, len(rows), 25)):
        lefts = [left + number * shift for left in (40, 120, 300, 380, 480)]
        body = [heading] * (repeats_heading or not number) + rows[start : start + 25]
        furniture = files.at(40, 20, "Heron Supplies") + files.at(480, 780, f"Page {number + 1} of 3")
        pages.append(furniture + files.table(body, lefts, top=60))
    return files.pdf(*pages)


@pytest.mark.parametrize(
    "save",
    [
        delimited,
        aligned,
        as_markdown,
        as_html,
        as_workbook,
        as_pdf,
        as_csv,
        lambda table: as_csv(table, delimiter=";"),
        lambda table: as_csv(table, delimiter="\t"),
        lambda table: as_csv(table, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        lambda table: aligned(table).replace(" ", "\u00a0"),
        lambda table: delimited(table, ", "),
        lambda table: delimited(table, "  "),
        lambda table: delimited([["Code", "Description", "Qty", "Price", "Amount"], *table[1:]], " "),
        lambda table: as_pdf(table, repeats_heading=False),
        lambda table: as_pdf(table, shift=17),
    ],
)
async def test_every_row_is_read_by_rule(save):
    outcome = await assert_read_by_rule(ORDER, save(TABLE), {"lines": ROWS})
    report = outcome.fields["/lines/59/amount"]
    assert (report.source, report.evidence[0].text) == ("table", str(ROWS[59]["amount"]))


async def test_a_quoted_cell_may_hold_commas_quotes_and_a_line_break():
    rows = goods(20)
    rows[3]["description"], rows[7]["description"] = "Bolt, steel, long", "Hinge for the back door"
    table = cells_of(rows)
    table[8][1] = "Hinge for the\nback door"
    await assert_read_by_rule(ORDER, as_csv(table), {"lines": rows})


async def test_a_table_in_two_panes_is_read_down_one_and_then_the_other():
    rows = goods(24)
    left, right = cells_of(rows[:12]), cells_of(rows[12:])
    text = delimited([one + other for one, other in zip(left, right, strict=True)])
    outcome = await run(ORDER, text, writing(rows))
    assert (outcome.data, set(purposes(outcome))) == ({"lines": rows}, {"columns"})


@pytest.mark.parametrize("saved", ["Cafe\u0301 table", "Café table\0"])
async def test_a_cell_has_the_letters_that_it_shows(saved):
    rows, table = goods(50), cells_of(goods(50))
    rows[9]["description"], table[10][1] = "Café table", saved
    assert (await run(ORDER, as_csv(table), writing(rows))).data == {"lines": rows}


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u202f"])
async def test_thousands_that_a_space_groups_in_one_cell_are_one_number(space):
    rows = goods(50)
    table = cells_of(rows)
    for cells, row in zip(table[1:], rows, strict=True):
        cells[4] = f"{row['amount']:,}".replace(",", space)
    assert sum(space in cells[4] for cells in table) > 20
    await assert_read_by_rule(ORDER, as_csv(table, delimiter=";"), {"lines": rows})
