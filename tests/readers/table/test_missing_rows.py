"""A list that is read by rule is compared with the whole document, whatever the model says."""

import csv
import io

import pytest

from support.records import NUMBER, STRING, closed, found, run
from support.tables import (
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

WANTED = goods(50)
OVERLOOKED = [("overlooked", "/lines")]

BUDGET = with_list(closed(category=STRING, january=NUMBER, february=NUMBER, march=NUMBER))
MONTHS = ("Category", "Jan 2026", "Feb 2026", "Mar 2026")
COSTS = [
    {"category": f"Cost {n}x", "january": 311 + n * n, "february": 523 + 7 * n, "march": 977 - n}
    for n in range(100, 136)
]


@pytest.mark.parametrize("delimiter", ["\t", ",", " | "])
@pytest.mark.parametrize("words", [2, 1_000])
async def test_a_row_that_the_model_turns_down_is_overlooked(delimiter, words):
    rows = [*WANTED[:-1], WANTED[-1] | {"description": " ".join(["Pump"] * words)}]
    outcome = await run(ORDER, delimited(cells_of(rows), delimiter), writing(rows[:-1]))
    assert found(outcome) == OVERLOOKED


@pytest.mark.parametrize("laid_out", [aligned, delimited])
async def test_the_rows_must_come_to_their_total(laid_out):
    total = ["Total", "", "", "", str(sum(row["amount"] for row in WANTED))]
    await assert_read_by_rule(ORDER, laid_out([*cells_of(WANTED), total]), {"lines": WANTED})
    rows = WANTED[:20] + WANTED[30:]
    outcome = await read(ORDER, laid_out([*cells_of(rows), total]), {"lines": rows})
    assert (outcome.record, found(outcome)) == ({"lines": rows}, OVERLOOKED)


@pytest.mark.parametrize(
    "more", [["Jan 2026", "Feb 2026"], ["2026-01-31"], ["VAT 7.50%"], [f"Measure {n}" for n in range(200)]]
)
async def test_no_empty_list_is_accepted_for_a_table_with_figures_in_its_heading(more):
    heading, *body = cells_of(WANTED)
    text = delimited([heading + more, *(row + ["12"] * len(more) for row in body)], "\t")
    assert found(await run(ORDER, text, writing([]))) == OVERLOOKED


async def test_columns_that_are_headed_by_dates_leave_the_others_their_rules():
    heading, *body = cells_of(WANTED)
    text = delimited([[*heading, "2026-01-31", "2026-02-28"], *([*row, "12", "14"] for row in body)], "\t")
    await assert_read_by_rule(ORDER, text, {"lines": WANTED})


async def test_nor_is_one_accepted_where_only_the_cells_say_what_the_columns_are():
    assert found(await run(BUDGET, delimited(cells_of(COSTS, MONTHS), ","), writing([]))) == OVERLOOKED


async def test_a_row_is_no_total_for_speaking_of_one():
    rows = [row | {"description": "The total on page 2 is wrong"} for row in WANTED]
    assert found(await run(ORDER, delimited(cells_of(rows)), writing([]))) == OVERLOOKED


async def test_a_section_under_the_same_dated_headings_is_overlooked():
    def section(title, rows):
        sums = [str(sum(row[month] for row in rows)) for month in ("january", "february", "march")]
        return f"{title}\n" + delimited([*cells_of(rows, MONTHS), ["Subtotal", *sums]], ",")

    text = f"{section('North', COSTS[:18])}\n\n{section('South', COSTS[18:])}"
    assert found(await run(BUDGET, text, writing(COSTS[18:]))) == OVERLOOKED


async def test_a_first_row_that_names_a_field_by_chance_is_no_heading():
    names = [
        f"{first} {last}"
        for first in ("Ada", "Ben", "Cy", "Di", "Eve")
        for last in ["Oak", "Elm", "Ash", "Fir", "Yew"]
    ]
    rows = [{"name": name, "team": "Sales", "role": "Clerk"} for name in names]
    rows[0]["role"] = "Team"
    schema = with_list(closed(name=STRING, team=STRING, role=STRING))
    assert found(await run(schema, delimited(cells_of(rows, rows[0]), ","), writing(rows[1:]))) == OVERLOOKED


async def test_a_quoted_cell_of_many_lines_is_read_whole():
    rows = goods(50)
    rows[20]["description"] = "\n".join(["The pump stops, and then it starts again."] * 100)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(cells_of(rows))
    outcome = await run(ORDER, text.getvalue(), writing(rows))
    assert outcome.record["lines"][20]["description"].split() == rows[20]["description"].split()
