"""Rows on a page, where spacing says which lines belong together."""

import textwrap

import pytest

from support import files
from support.records import STRING, closed, found
from support.tables import HEADING, LINE, ORDER, assert_read_by_rule, cells_of, goods, read, with_list

LEFTS = (40, 110, 270, 360, 460)
LINE_PITCH, PADDING, PAGE_END = 12, 6, 420
FURNITURE = files.at(40, 20, "Heron Supplies")


def wrapping(count):
    rows = goods(count)
    for row in rows[1::3]:
        row["description"] += " for timber and masonry, Grey or Black, in a carton of ten"
    return rows


def printed(table, *, align=0, splits_rows=False, repeats_heading=True):
    """`align` is where in a tall row its figures stand: 0 at the top, and 1 at the foot."""
    heading, *rows = table
    pages, top = [FURNITURE + files.table([heading], LEFTS, top=60)], 60 + LINE_PITCH + PADDING

    def turn_the_page():
        pages.append(FURNITURE + files.table([heading] * repeats_heading, LEFTS, top=60))
        return 60 + (LINE_PITCH + PADDING) * repeats_heading

    for cells in rows:
        pieces = textwrap.wrap(cells[1], 28) or [""]
        if top + (0 if splits_rows else len(pieces) * LINE_PITCH) > PAGE_END:
            top = turn_the_page()
        for number, piece in enumerate(pieces):
            top = turn_the_page() if top > PAGE_END else top
            is_home = number == round(align * (len(pieces) - 1))
            pages[-1] += files.table(
                [[cells[0], piece, *cells[2:]] if is_home else ["", piece]], LEFTS, top=top
            )
            top += LINE_PITCH
        top += PADDING
    return files.pdf(*(page + files.at(280, 780, f"Page {at + 1}") for at, page in enumerate(pages)))


@pytest.mark.parametrize("align", [0, 0.5, 1])
async def test_a_wrapped_cell_is_whole_wherever_its_figures_stand(align):
    """Several pages open and close with the same words, which are no header or footer for that."""
    rows = wrapping(90)
    outcome = await assert_read_by_rule(ORDER, printed(cells_of(rows), align=align), {"lines": rows})
    spans = outcome.fields["/lines/88/description"].evidence
    assert " ".join(span.text for span in spans) == rows[88]["description"]
    assert {span.page for span in spans} == {outcome.fields["/lines/88/code"].evidence[0].page}


@pytest.mark.parametrize("repeats_heading", [True, False])
async def test_a_row_goes_on_over_the_end_of_a_page(repeats_heading):
    rows = wrapping(120)
    content = printed(cells_of(rows), splits_rows=True, repeats_heading=repeats_heading)
    await assert_read_by_rule(ORDER, content, {"lines": rows})


async def test_a_title_is_no_part_of_the_code_above_it_and_holds_on_the_next_page():
    sections = {"Fasteners": goods(28), "Electrical": goods(17, 29), "Decorating": goods(25, 46)}
    table = [HEADING]
    for name, rows in sections.items():
        table += [[name, ""], *cells_of(rows, None)]
    right = [row | {"department": name} for name, rows in sections.items() for row in rows]
    schema = with_list(closed(**LINE["properties"], department=STRING))
    await assert_read_by_rule(schema, printed(table), {"lines": right})


@pytest.mark.parametrize("left", [22, 26])
async def test_a_running_number_may_stand_too_close_for_a_gap(left):
    """At 22 the headings are still apart."""
    rows = goods(30, 10)
    table = [["#", *HEADING], *([str(at), *cells] for at, cells in enumerate(cells_of(rows, None), 10))]
    await assert_read_by_rule(ORDER, files.pdf(files.table(table, (left, *LEFTS))), {"lines": rows})


async def test_running_numbers_show_that_a_page_is_lost():
    rows = [row | {"code": str(number)} for number, row in enumerate(goods(60), 1)]
    await assert_read_by_rule(ORDER, printed(cells_of(rows)), {"lines": rows})
    del rows[20:40]
    outcome = await read(ORDER, printed(cells_of(rows)), {"lines": rows})
    assert (outcome.record, found(outcome)) == ({"lines": rows}, [("overlooked", "/lines")])
    assert "before “41 " in outcome.findings[0].message
