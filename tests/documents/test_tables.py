"""The tables that each format records, and those that are found from the lines."""

import io

import pytest
from openpyxl import Workbook

from assay.documents.document import Document
from assay.documents.lines import lines_of
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.documents.reading import read_document
from assay.documents.table_search import tables_of
from assay.settings import Settings
from support.files import at, mail, pdf, table

HEADING = ["Date", "Payee", "Debit", "Credit"]
ROWS = [["1 May", "Rent", "900.00", ""], ["2 May", "Pay", "", "1,055.00"]]


def spelled(document, tables):
    """Each table as the cells of its heading, and then those of each row."""

    def cells(each, row):
        return row and [document.text[start:end] for start, end in each.cells(row, document.text)]

    return [[cells(each, row) for row in (each.heading, *each.rows())] for each in tables]


def recorded(document):
    return spelled(document, document.tables)


def searched(document):
    return spelled(document, tables_of(document, lines_of(document.text), frozenset({"debit", "credit"})))


def html(heading, *rows):
    lines = ["<th>".join(["<tr>", *heading]), *("<td>".join(["<tr>", *row]) for row in rows)]
    return f"<table>{''.join(lines)}</table>"


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append([cell or None for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_pdfs_table_goes_on_over_a_page_break_and_the_prose_around_it():
    prose = at(
        40, 200, "Please keep this statement with your records, and tell us of any error within a month."
    )
    document = read_document(pdf(table([HEADING, ROWS[0]]) + prose, table(ROWS[1:])))
    assert recorded(document) == [[None, HEADING, *ROWS]]
    assert searched(document) == [[HEADING, *ROWS]]


def test_rows_in_other_columns_are_another_table_and_one_row_is_none():
    others = [["Net", "Tax", "Gross"], ["10", "2", "12"]]
    below, footer = (
        table(others, (400, 450, 500), top=200),
        table([["Acme", "Leeds", "1"]], (40, 80, 140), top=700),
    )
    assert recorded(read_document(pdf(table(ROWS[:1] * 2) + below + footer))) == [
        [None, ROWS[0][:3], ROWS[0][:3]],
        [None, *others],
    ]


def test_a_web_page_keeps_each_table_with_the_heading_that_it_marks():
    page = f"<p>Bill 😀</p>{html(HEADING, *ROWS)}<table><tr><td>Net<td>5<tr><th>Total<th>6</table>"
    assert recorded(read_document(page.encode())) == [[HEADING, *ROWS], [None, ["Net", "5"], ["Total", "6"]]]


def test_a_marked_heading_holds_over_a_row_that_looks_like_one():
    rows = [["May", "None", "", ""], *ROWS, *ROWS]
    assert searched(read_document(html(HEADING, *rows).encode())) == [[HEADING, *rows]]


def test_a_row_is_whole_however_long():
    rows = [["3 May", "Notes " * 200 + "end", "1", "2"], *ROWS]
    assert searched(read_document(html(HEADING, *rows).encode())) == [[HEADING, *rows]]


def test_a_sheets_table_has_its_short_rows_and_ends_where_another_is_headed():
    others = [["Tax", "Rate"], ["VAT", "20"]]
    document = read_document(workbook(["Statement"], HEADING, *ROWS, [], *others))
    assert searched(document) == [[HEADING, ROWS[0][:3], ROWS[1]], others]


def test_the_tables_of_attachments_are_in_order_and_in_place():
    message = mail(a=pdf(table([HEADING, *ROWS])), b=html(HEADING, ROWS[0]).encode())
    assert recorded(read_document(message.as_bytes())) == [[None, HEADING, *ROWS], [HEADING, ROWS[0]]]


async def test_tables_come_back_from_the_process_that_reads():
    document = await FileReader(Settings()).read(File(html(HEADING, *ROWS).encode()))
    assert recorded(document) == [[HEADING, *ROWS]]


def test_an_excerpt_keeps_the_rows_that_it_holds_whole():
    document = read_document(html(HEADING, *ROWS).encode())
    heading, first, second = ((line.start, line.end) for line in lines_of(document.text))
    assert recorded(document.excerpt([heading, second])) == [[HEADING, ROWS[1]]]
    assert recorded(document.excerpt([(first[0] + 1, second[1])])) == [[None, ROWS[1]]]
    assert recorded(document.excerpt([heading])) == []


@pytest.mark.parametrize("delimiter", ["\t", " | ", ";", ",", "   "])
def test_in_plain_text_it_takes_ten_rows_to_make_a_table(delimiter):
    rows = [["id", "debit", "credit"], *([f"T{n}", str(n), "0"] for n in range(10))]
    assert searched(Document("\n".join(map(delimiter.join, rows)))) == [rows]
    assert searched(Document("\n".join(map(delimiter.join, rows[:-1])))) == []


def test_a_short_table_has_its_own_heading_though_another_had_as_many_columns():
    taxes = [["Tax", "Base", "Rate", "Amount"], ["VAT", "10", "20", "2"]]
    page = table([HEADING, *ROWS]) + table(taxes, (350, 400, 450, 500), top=200)
    assert searched(read_document(pdf(page))) == [[HEADING, *ROWS], taxes]


def test_a_repeated_heading_goes_on_with_a_table_and_another_starts_a_new_one():
    swapped, rows = ["Date", "Payee", "Credit", "Debit"], ROWS[:1] * 10
    pages = ["\n".join(map("\t".join, [heading, *rows])) for heading in (HEADING, HEADING, swapped)]
    assert searched(Document("\n\f".join(pages))) == [[HEADING, *rows, *rows], [swapped, *rows]]


def test_a_table_after_a_stray_line_break_and_space_is_kept():
    document = read_document(f"<p>Bill</p><br> {html(HEADING, ROWS[0])}".encode())
    assert document.text == "Bill\n\n Date\tPayee\tDebit\tCredit\n1 May\tRent\t900.00\t"
    assert recorded(document) == [[HEADING, ROWS[0]]]
