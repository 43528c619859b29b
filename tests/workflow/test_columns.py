"""Refilling a column of a list from the one that a reviewer picks in the document."""

import csv
import io
import json
from decimal import Decimal

import pytest

from assay.contracts.contract import build_contract
from assay.documents.document import Document, Span
from assay.documents.reading import read_document
from assay.evidence.index import Index
from assay.evidence.quotes import Quote
from assay.workflow.refusals import Invalid
from assay.workflow.review.columns import UNFIT, column_at, values_in
from support import office
from support.files import at, pdf, picture, saved, span_of, table
from support.scans import require_language
from support.workbooks import xlsx

HEADING = ("Code", "Article", "Qty", "Net amount", "Gross")
ROWS = [
    ("K-1", "Steel bolt", "2", "1,204.50", "1,445.40"),
    ("K-2", "Copper wire", "14", "7.00", "8.40"),
    ("K-3", "Door hinge", "2", "", "3.10"),
    ("K-4", "Wall plug", "", "19.90", "23.88"),
    ("K-5", "Wood glue", "6", "3.10", "3.72"),
    ("K-6", "Paint roller", "1", "55.00", "66.00"),
]
NET = [row[3] for row in ROWS]
MISREAD = [(code, article, quantity, gross) for code, article, quantity, _, gross in ROWS]
"""The grid, with the gross amounts where the net ones belong."""


def evidence_of(document, grid):
    """As the checks cite it."""
    quotes = [
        Quote(f"/rows/{number}/field{column}", value)
        for number, row in enumerate(grid)
        for column, value in enumerate(row)
        if value
    ]
    rows = [[] for _ in grid]
    for path, spans in Index(document, None, frozenset()).cite(quotes).items():
        rows[int(path.split("/")[2])] += spans
    return rows


def pick(document, words, grid=MISREAD):
    document = Document(document) if isinstance(document, str) else document
    return column_at(document, span_of(document, words), evidence_of(document, grid))


def texts(document, words, grid=MISREAD):
    return [cell and cell.text for cell in pick(document, words, grid).cells]


def aligned(rows):
    return "".join("{:<6}{:<16}{:>5}{:>14}{:>12}\n".format(*row) for row in rows)


def delimited(rows, delimiter=","):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    return file.getvalue()


def markdown(rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def html(rows):
    cells = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<!doctype html><html><body><p>Invoice</p><table>{cells}</table></body></html>".encode()


def word(rows):
    return office.docx(office.table(*([office.paragraph(cell) for cell in row] for row in rows)))


FORMS = {
    "aligned": lambda rows: Document(aligned(rows)),
    "csv": lambda rows: Document(delimited(rows)),
    "semicolons": lambda rows: Document(delimited(rows, ";")),
    "markdown": lambda rows: Document(markdown(rows)),
    "html": lambda rows: read_document(html(rows)),
    "word": lambda rows: read_document(word(rows)),
    "sheet": lambda rows: read_document(xlsx(*rows)),
    "pdf": lambda rows: read_document(pdf(table(rows))),
}


@pytest.mark.parametrize("words", ["19.90", "amount"])
@pytest.mark.parametrize("form", FORMS)
def test_a_cell_or_the_heading_gives_the_whole_column(form, words):
    document = FORMS[form]([HEADING, *ROWS])
    column = pick(document, words)
    assert column.heading == "Net amount"
    assert [cell.text for cell in column.cells] == NET
    assert [document.text[cell.start : cell.end] for cell in column.cells] == NET


@pytest.mark.parametrize("form", FORMS)
def test_a_table_needs_no_heading(form):
    column = pick(FORMS[form](ROWS), "19.90")
    assert (column.heading, [cell.text for cell in column.cells]) == (None, NET)


@pytest.mark.parametrize("form", FORMS)
def test_subtotals_and_rows_that_the_list_lacks_are_passed_over(form):
    subtotal = ("", "Subtotal", "", "1,211.50", "1,456.90")
    document = FORMS[form]([HEADING, *ROWS[:3], subtotal, *ROWS[3:]])
    grid = [MISREAD[0], MISREAD[2], MISREAD[5]]
    assert texts(document, "19.90", grid) == ["1,204.50", "", "55.00"]
    assert texts(document, "Steel", grid) == ["Steel bolt", "Door hinge", "Paint roller"]


@pytest.mark.parametrize("form", FORMS)
def test_a_table_of_words_alone(form):
    rows = [("Ann", "Leeds", "red", "sales", "day"), ("Bob", "York", "blue", "stores", "night")]
    document = FORMS[form]([("Name", "Town", "Team", "Unit", "Shift"), *rows])
    assert texts(document, "Unit", [row[:2] for row in rows]) == ["sales", "stores"]


def test_a_scan():
    require_language("eng")
    rows = [
        ("Article", "Net", "Gross"),
        ("Bolt", "12.50", "15.00"),
        ("Wire", "", "8.40"),
        ("Glue", "3.10", "3.72"),
    ]
    words = [(40 + 220 * x, 60 + 50 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row)]
    document = read_document(saved(picture(*words, size=(800, 800))))
    assert texts(document, "12.50", [row[::2] for row in rows[1:]]) == ["12.50", "", "3.10"]


def test_json_and_xml_have_a_column_for_each_key():
    objects = [{key: cell for key, cell in zip(HEADING, row, strict=True) if cell} for row in ROWS]
    tags = ("".join(f"<{key[:3]}>{cell}</{key[:3]}>" for key, cell in each.items()) for each in objects)
    for text in (
        json.dumps(objects),
        json.dumps(objects, indent=2),
        "\n".join(f"<a>{row}</a>" for row in tags),
    ):
        assert texts(text, "19.90") == [each or None for each in NET]


SHIFTED = (70, 130, 260, 300, 400)  # The gross amounts stand where the first page has the net ones.


@pytest.mark.parametrize("heading", [[HEADING], []])
@pytest.mark.parametrize("lefts", [(40, 120, 300, 400, 500), SHIFTED])
def test_each_page_has_its_own_positions(heading, lefts):
    document = read_document(pdf(table([HEADING, *ROWS[:3]]), table([*heading, *ROWS[3:]], lefts)))
    assert texts(document, "7.00") == texts(document, "55.00") == NET
    assert pick(document, "55.00").heading == "Net amount"


def test_a_page_with_no_heading_may_leave_a_column_empty():
    rows = [*ROWS[:2], *ROWS[3:], ROWS[2]]
    grid = [row[:3] for row in rows]
    first = table([HEADING, *rows[:-1]])
    assert texts(read_document(pdf(first, table(rows[-1:]))), "7.00", grid)[-1] == ""
    assert texts(read_document(pdf(first, table(rows[-1:], SHIFTED))), "7.00", grid)[-1] is None


def test_a_page_of_other_columns_in_the_same_positions_is_left_alone():
    others = [("K-7", "Tape", "Leeds", "closed", "B12"), ("K-8", "Saw", "York", "open", "B13")]
    document = read_document(pdf(table([HEADING, *ROWS]), table(others)))
    assert texts(document, "7.00", [row[:2] for row in [*ROWS, *others]]) == [*NET, None, None]


def test_the_heading_of_an_empty_table_does_not_head_the_next():
    others = [("Ref", "Article", "Bin", "Town", "State"), ("K-7", "Tape", "B12", "Leeds", "open")]
    text = aligned([HEADING, *ROWS]) + "\n" + aligned([HEADING]) + "No orders in May\n" + aligned(others)
    assert texts(text, "7.00", [row[:2] for row in [*ROWS, others[1]]]) == [*NET, None]


def test_a_cell_that_repeats_another_cells_value_stays_whole():
    text = "Name,Licence,State\nAnn,LA 100 200,LA\nBob,CO 101 237,CO\n"
    assert texts(text, "237", [("Ann", "LA"), ("Bob", "CO")]) == ["LA 100 200", "CO 101 237"]


def test_a_column_is_followed_by_its_heading_and_not_into_another():
    def swapped(row):
        return (*row[:3], row[4], row[3])

    renamed = (*HEADING[:3], "Deposit", "Gross")
    sections = [HEADING, ROWS[0]], map(swapped, [HEADING, *ROWS[1:4]]), [renamed, *ROWS[4:]]
    assert texts("\n".join(map(aligned, sections)), "7.00") == [*NET[:4], None, None]


def test_rows_with_different_blanks_are_not_counted_off():
    text = (
        "Rent       900.00\nSales                 120.00\nPower       55.00\nRefund                  9.00\n"
    )
    paid = texts(text, "900.00", [("Rent",), ("Sales",), ("Power",), ("Refund",)])
    assert [each or "" for each in paid] == ["900.00", "", "55.00", ""]


def test_cells_that_do_not_line_up_are_counted_off():
    text = "".join("  ".join(row) + "\n" for row in [HEADING, *ROWS])
    assert texts(text, "7.00") == ["1,204.50", "7.00", None, None, "3.10", "55.00"]


def test_a_quoted_cell_may_have_commas_quotes_and_line_breaks():
    rows = [
        ("K-1", 'Bolt, 2" long', "4.00"),
        ("K-2", "Wire\nof copper, bare", "7.00"),
        ("K-3", "Glue", "3.10"),
    ]
    text, grid = delimited([("Code", "Article", "Net"), *rows]), [row[:1] for row in rows]
    assert texts(text, "Glue", grid) == ['Bolt, 2" long', "Wire of copper, bare", "Glue"]
    assert texts(text, "7.00", grid) == ["4.00", "7.00", "3.10"]


def test_a_row_with_a_stray_delimiter_is_left_alone():
    text = "Code,Article,Net,Gross\nK-1,Bolt,4.00,4.80\nK-2,Wire,bare,7.00,\nK-3,Glue,3.10,3.72\n"
    assert texts(text, "Net", [("K-1",), ("K-2",), ("K-3",)]) == ["4.00", None, "3.10"]


@pytest.mark.parametrize("words", ["Copper", "bare"])
@pytest.mark.parametrize("form", ["aligned", "pdf"])
def test_a_wrapped_cell_is_whole(form, words):
    document = FORMS[form]([HEADING, *ROWS[:2], ("", "bare, on a reel", "", "", ""), *ROWS[2:]])
    found = texts(document, words, [(row[0], row[4]) for row in ROWS])
    assert found[:3] == ["Steel bolt", "Copper wire bare, on a reel", "Door hinge"]


DUPLICATES = (
    "Article  Qty   Net\nBolt       2  1.00\nWire       1  2.00\nWire       1  3.00\nGlue       5  4.00\n"
)


def test_equal_rows_take_their_lines_in_order():
    grid = [("Bolt", "2"), ("Wire", "1"), ("Wire", "1"), ("Glue", "5")]
    assert texts(DUPLICATES, "Net", grid) == ["1.00", "2.00", "3.00", "4.00"]


def test_a_row_that_could_be_either_of_two_lines_is_left_alone():
    assert texts(DUPLICATES, "Net", [("Bolt", "2"), ("Wire", "1"), ("Glue", "5")]) == ["1.00", None, "4.00"]


def test_a_row_with_no_evidence_or_a_scattered_one_is_left_alone():
    grid = [MISREAD[0], (), ("K-2", "Wall plug", "6", "66.00"), MISREAD[2]]
    assert texts(aligned([HEADING, *ROWS]), "Net", grid) == ["1,204.50", None, None, ""]


def test_rows_may_be_in_another_order_than_the_documents():
    assert texts(aligned([HEADING, *ROWS]), "Net", MISREAD[::-1]) == NET[::-1]


def test_a_column_that_slipped_by_a_row_is_put_right():
    grid = [(row[1], row[2], below[3]) for row, below in zip(ROWS, [*ROWS[1:], ROWS[2]], strict=True)]
    assert texts(aligned([HEADING, *ROWS]), "Net", grid) == NET


def test_a_value_from_a_groups_first_row_neither_moves_a_row_nor_is_blanked():
    text = "Depot,Article,Net\nLeeds,Bolt,1.00\n,Wire,2.00\n,Glue,3.00\nYork,Plug,4.00\n"
    grid = [("Leeds", "Bolt"), ("Leeds", "Wire"), ("Leeds", "Glue"), ("York", "Plug")]
    assert texts(text, "Net", grid) == ["1.00", "2.00", "3.00", "4.00"]
    assert texts(text, "Depot", grid) == ["Leeds", None, None, "York"]


def test_tables_side_by_side_are_refused():
    text = "Day,Net,Day,Net\n" + "".join(f"D{day},{day}.25,D{day + 6},{day}.75\n" for day in range(1, 7))
    with pytest.raises(Invalid, match="can't be told apart"):
        pick(text, "1.25", [(f"D{day}",) for day in range(1, 12)])


def test_single_spaces_divide_the_figures_from_the_words():
    text = "2 Steel bolt 4.00 4.80\n1 Wire 7.00 8.40\n3 Door hinge 9.99\n6 Wood glue 3.10 3.72\n"
    grid = [("2", "4.80"), ("1", "8.40"), ("3", "9.99"), ("6", "3.72")]
    assert texts(text, "7.00", grid) == ["4.00", "7.00", None, "3.10"]
    assert texts(text, "Wire", grid) == ["Steel bolt", "Wire", None, "Wood glue"]


@pytest.mark.parametrize("between", ["\n", ""])
def test_cards_have_a_column_for_each_label(between):
    lines = [[f"{label}: {cell}\n" for label, cell in zip(HEADING, row, strict=True) if cell] for row in ROWS]
    text, grid = between.join(map("".join, lines)), [row[1:3] for row in ROWS]
    assert pick(text, "19.90", grid).heading == "Net amount"
    assert texts(text, "19.90", grid) == texts(text, "Net", grid) == [each or None for each in NET]
    assert texts(text, "K-4", grid) == [row[0] for row in ROWS]


def test_rows_of_two_lines():
    rows = [row for row in ROWS if all(row)]
    text = "Code   Article        Qty\n       Net       Gross\n"
    text += "".join("{:<7}{:<15}{:>3}\n       {:<10}{}\n".format(*row) for row in rows)
    grid = [(row[0], row[1], row[4]) for row in rows]
    assert texts(text, "7.00", grid) == [row[3] for row in rows]
    assert texts(text, "Copper", grid) == [row[1] for row in rows]
    with pytest.raises(Invalid):  # It stands over the articles too.
        pick(text, "Net", grid)


def test_a_struck_out_price_is_not_taken():
    text = markdown([HEADING, *ROWS]).replace("7.00", "~~9.00~~ 7.00")
    assert texts(text, "19.90") == NET


@pytest.mark.parametrize("words", ["Harbour", "4711", "Thank", "250.00", "Paid"])
def test_a_pick_outside_the_table_is_refused(words):
    above, below = "Harbour Tools Ltd\nInvoice: 4711\n\n", "\nThank you.\n\nDate,Paid\n2026-03-04,250.00\n"
    with pytest.raises(Invalid, match="in no table that holds these rows"):
        pick(above + aligned([HEADING, *ROWS]) + below, words)


def test_a_pick_in_another_table_with_the_same_positions_is_refused():
    payments = [("Ref", "Payer", "Days", "Paid", "Owed"), ("P-1", "Acme", "30", "250.00", "9.00")]
    for document in (
        aligned([HEADING, *ROWS]) + "\n" + aligned(payments),
        read_document(pdf(table([HEADING, *ROWS]) + at(40, 300, "Payments") + table(payments, top=320))),
    ):
        with pytest.raises(Invalid, match="in no table that holds these rows"):
            pick(document, "250.00")


def test_a_pick_over_two_columns_is_refused():
    with pytest.raises(Invalid, match="several columns"):
        pick(delimited([HEADING, *ROWS]), "7.00,8.40")


def test_a_long_list():
    rows = [(f"K-{number}", "Bolt", str(number % 7 + 1), f"{number}.25", "1.00") for number in range(2_000)]
    assert texts(delimited([HEADING, *rows]), "Net", [row[:3] for row in rows]) == [row[3] for row in rows]


def values(schema, *cells, locale=None, above=""):
    text, spans = above, []
    for cell in cells:
        spans.append(None if cell is None else Span(len(text), len(text) + len(cell), cell))
        text += f"{cell}\n"
    shape = build_contract({"type": "object", "properties": {"field": schema}}).shape.fields()["field"]
    return values_in(spans, shape, Document(text), locale, path="/rows/0/field")


NUMBER, DATE = {"type": "number"}, {"type": "string", "format": "date"}


def test_a_blank_cell_is_told_from_one_that_cannot_be_read():
    assert values(NUMBER, "$1,204.50", "(7.00)", "", "see below", None) == [
        Decimal("1204.50"),
        Decimal(-7),
        None,
        UNFIT,
        UNFIT,
    ]
    assert values({"type": "integer"}, "3", "2.50") == [3, UNFIT]


def test_a_dash_is_zero_only_where_a_number_cannot_be_null():
    assert values(NUMBER, "-", "n/a") == [0, UNFIT]
    assert values({"type": ["number", "null"]}, "-", "n/a") == [None, None]


def test_the_column_settles_its_day_and_month_before_the_document_does():
    above = "Printed 12/31/2026\n"
    assert values(DATE, "03/04/2026", "25/04/2026", above=above) == ["2026-04-03", "2026-04-25"]
    assert values(DATE, "03/04/2026", above=above) == ["2026-03-04"]
    assert values(DATE, "03/04/2026", locale="en_GB") == ["2026-04-03"]
    assert values(DATE, "03/04/2026", "05/05/2026") == [UNFIT, "2026-05-05"]


def test_the_column_settles_its_decimal_mark():
    assert values(NUMBER, "1.250", "2.400,50") == [1250, Decimal("2400.50")]
    assert values(NUMBER, "1.250", "0.125", "12.5") == [Decimal("1.25"), Decimal("0.125"), Decimal("12.5")]
    assert values(NUMBER, "1.250", "730") == [1250, 730]
    assert values(NUMBER, "1.250", locale="de_DE") == [1250]
    assert values(NUMBER, "1.250", "3.500") == [UNFIT, UNFIT]


def test_choices_and_text():
    assert values({"enum": ["open", "paid_up"]}, "Open", "Paid up", "void") == ["open", "paid_up", UNFIT]
    assert values({"type": "boolean"}, "Yes", "N") == [True, False]
    assert values({"type": "string", "maxLength": 4}, "007", "too long") == ["007", UNFIT]


def test_thousands_that_a_space_groups_are_one_number():
    assert values(NUMBER, "10,25", "1 250,75", "12 345") == [Decimal("10.25"), Decimal("1250.75"), 12345]
