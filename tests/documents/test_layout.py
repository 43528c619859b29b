from assay.documents.layout import typeset
from assay.documents.pieces import PrintedPage, Rectangle, TextRun


def word(column, line):
    return TextRun("a", Rectangle(10 * column, 10 * line, 10 * column + 1, 10 * line + 1), marks=[])


def test_a_line_of_a_thousand_cells_does_not_cost_each_later_line_a_thousand_tabs():
    runs = [word(column, 0) for column in range(1000)] + [word(999, line) for line in range(1, 100)]
    text = next(typeset([PrintedPage(index=0, width=10_000, height=1000, runs=runs)])).text
    assert (text.count("a"), text.count("\t")) == (1099, 999)


def test_a_price_between_two_lines_of_a_scan_does_not_join_them():
    def recognised(text, left, middle):
        return TextRun(text, Rectangle(left, middle - 10, left + 60, middle + 10), marks=[], is_loose=True)

    runs = [recognised("Lettuce", 0, 100), recognised("0.50", 200, 106), recognised("Pickles", 0, 113)]
    (page,) = typeset([PrintedPage(index=0, width=300, height=300, runs=runs)])
    assert page.text == "Lettuce\t0.50\nPickles"
