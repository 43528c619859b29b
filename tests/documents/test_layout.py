from assay.documents.layout import typeset
from assay.documents.pieces import PrintedPage, Rectangle, TextRun


def word(column, line):
    return TextRun("a", Rectangle(10 * column, 10 * line, 10 * column + 1, 10 * line + 1), marks=[])


def test_a_line_of_a_thousand_cells_does_not_cost_each_later_line_a_thousand_tabs():
    runs = [word(column, 0) for column in range(1000)] + [word(999, line) for line in range(1, 100)]
    text = next(typeset([PrintedPage(index=0, width=10_000, height=1000, runs=runs)])).text
    assert (text.count("a"), text.count("\t")) == (1099, 999)
