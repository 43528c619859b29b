import pytest

from assay.documents.document import Document, Span
from assay.documents.reading import read_document
from assay.evidence.index import Index
from assay.evidence.labels import PrintedLabel, heading_above
from support.files import pdf, table


def place_of(document, value):
    start = document.text.rindex(value)
    return Index(document, None, frozenset()).place_of(Span(start, start + len(value), value))


def rows_of(document, value):
    start = document.text.rindex(value)
    return list(Index(document, None, frozenset()).rows_touching(start, start + len(value)))


@pytest.mark.parametrize(
    ("text", "label", "is_beside", "is_direct"),
    [
        ("Qty 2 Grand total: 9.50", PrintedLabel("Grand total", ": "), True, True),
        ("Total 4.00 9.50", PrintedLabel("Total", " 4.00 "), True, False),
        ("VAT 20% due 9.50", PrintedLabel("VAT 20% due", " "), True, True),
        ("Net | Tax | 9.50", PrintedLabel("Tax", " | "), True, True),
        ("Total 4.00 RM9.50", PrintedLabel("Total 4.00 RM", ""), True, True),
        ("Cash\nTotal\n9.50", PrintedLabel("Total", "\n"), False, True),
        ("合计9.50", PrintedLabel("合计", ""), True, True),
        ("Total" + " " * 80 + "9.50", PrintedLabel(), False, True),
        ("9.50", PrintedLabel(), False, True),
    ],
)
def test_a_label_is_the_nearest_words_before_a_value(text, label, is_beside, is_direct):
    found = place_of(Document(text), "9.50").label
    assert (found, found.is_beside, found.is_direct) == (label, is_beside, is_direct)


@pytest.mark.parametrize(
    ("text", "heading"), [("Net | Total\n4.00 | 9.50", "Total"), ("Amount to pay\n\n9.50", "Amount to pay")]
)
def test_the_heading_above_is_a_cell_where_the_lines_pair_up(text, heading):
    assert heading_above(text, text.index("9.50")) == heading


def test_a_value_in_a_table_has_its_row_even_on_a_later_page():
    first = [["Date", "Payee", "Debit", "Credit"], ["1 May", "Rent", "900.00", ""]]
    [row] = rows_of(read_document(pdf(table(first), table([["2 May", "Pay", "", "9.50"]]))), "9.50")
    assert (row.table.row_count, row.number) == (2, 1)


def test_rows_that_alternate_are_each_in_their_own_table():
    text = "id,debit,credit\n" + "".join(f"T{n},{n},0\nnote {n};x{n}\n" for n in range(12))
    entry, note = rows_of(Document(text), "T7,7,0\nnote 7")
    assert (entry.number, note.number, note.table is entry.table) == (7, 7, False)


def test_the_earlier_labels_on_a_line_are_given_too():
    place = place_of(Document("Cash 5\nTotal 40 pcs 9.50"), "9.50")
    assert [label.text for label in place.labels_on_its_line] == ["pcs", "Total"]
