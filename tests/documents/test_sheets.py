"""XLSX: what its cells show, and which of them can be seen."""

from datetime import date, datetime

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Color, Font, GradientFill, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.worksheet.table import Table, TableStyleInfo

from assay.documents.document import UnreadableDocument
from assay.documents.reading import read_document
from support.files import zipped
from support.workbooks import (
    as_strict,
    lines_of,
    new_sheet,
    replaced,
    saved_book,
    text_of,
    unread_in,
    with_sheet,
    xlsx,
)

WHITE = Font(color="FFFFFF")


def filled(colour):
    return PatternFill("solid", fgColor=colour, bgColor=colour)


def sheet_row(number, flags="", **cells):
    written = (
        f'<c r="{column}{number}" s="0">{"" if value is None else f"<v>{value}</v>"}</c>'
        for column, value in cells.items()
    )
    return f'<row r="{number}" {flags}>{"".join(written)}</row>'


def test_a_sheets_rows_keep_their_empty_cells():
    content = xlsx(["Day", "Debit", "Credit"], [], [date(2026, 3, 5), None, 5], ["a\nb", 0.1 + 0.2, True])
    assert read_document(content).text == "Sheet: Sheet\nDay\tDebit\tCredit\n2026-03-05\t\t5\na b\t0.3\tTRUE"


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (1234.565, "#,##0.00", "1234.57"),
        (0.18, "0%", "18%"),
        (42, "00000", "00042"),
        (-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-5.00 $"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "0.00 $"),
        (-5, "#,##0.00_);[Red](#,##0.00)", "-5.00"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (42, '"INV-"0000', "INV-0042"),
        (12345, '"PO"0', "PO12345"),
        (5551234567, "\\(000\\) 000-0000", "(555) 123-4567"),
        (0.19, "0 %", "19%"),
        (-5, '0.00" Cr";0.00" Dr"', "-5.00 Dr"),
        (1234567.891, "[>=10000000]##\\,##\\,##\\,##0.00;##,##0.00", "1234567.89"),
        (1.5, "0.0##", "1.5"),
        (1200, "General", "1200"),
        (3.5, 'General" kg"', "3.5 kg"),
        (7, '0" days; net"', "7 days; net"),
        (1500000, "#,##0,", "1500000"),
        (1234.5, "0.0000E+00", "1234.5"),
        (4111111111111111, "General", "4111111111111111"),
        (0, '"Yes";;"No"', "No"),
        ("7", '"No. "@', "No. 7"),
        ("Tea", "0.00;;", "Tea"),
        (46086.6, "d/m/yy", "2026-03-05"),
        (46086.6, "d/m/yy h:mm", "2026-03-05 14:24"),
        (46086.999999999, "d/m/yy h:mm:ss", "2026-03-06"),
        (46086, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2026-03-05"),
        (46086, '[$-411]ggge"年"m"月"d"日";@', "2026-03-05"),
        (46086, "[$-107041E]d\\ mmmm\\ bbbb", "2026-03-05"),
        (46086, "mmm-yy", "March 2026"),
        (46086, "[$-407]mmmm\\ yyyy", "März 2026"),
        (46086, "MM/YYYY", "2026-03"),
        (46086, "dddd", "Thursday"),
        (46086.6, "h:mm AM/PM", "14:24"),
        (0.001, "mm:ss.0", "01:26"),
        (1.6, "[h]:mm:ss", "38:24:00"),
        (1, "yyyy-mm-dd", "1900-01-01"),
        (10**9, "yyyy-mm-dd", "########"),
    ],
)
def test_a_value_reads_as_its_format_shows_it(value, number_format, shown):
    assert lines_of(xlsx([value], number_format=number_format)) == [shown]


@pytest.mark.parametrize(
    ("number", "serial", "shown"),
    [(31, 46086, "2026-03-05"), (57, 46086, "2026-03-05"), (81, 46086, "2026-03-05"), (32, 0.5, "12:00")],
)
def test_an_east_asian_or_thai_format_is_known_by_its_number(number, serial, shown):
    content = replaced(xlsx([serial], number_format="0.00"), 'numFmtId="2"', f'numFmtId="{number}"')
    assert lines_of(content) == [shown]


def test_dates_may_count_from_1904():
    sheet = new_sheet([datetime.fromisoformat("2026-03-05 08:30")])
    sheet.parent.epoch = MAC_EPOCH
    assert lines_of(saved_book(sheet)) == ["2026-03-05 08:30:00"]


@pytest.mark.parametrize(("stored", "shown"), [("1.2345E+03", "1234.5"), ("1E3", "1000"), ("NaN", "#NUM!")])
def test_a_number_may_be_stored_with_an_exponent(stored, shown):
    assert lines_of(with_sheet(sheet_row(1, A=stored))) == [shown]


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("Oak_x000D_\nshelf", "Oak shelf"),
        ("a_x005F_x000D_b", "a_x000D_b"),
        ("_xD83D__xDE00_ _xD83D_", "😀 \ufffd"),
        ("a_x0000_b", "ab"),
    ],
)
def test_escaped_characters_are_decoded(stored, shown):
    assert lines_of(replaced(xlsx(["text"]), ">text<", f">{stored}<")) == [shown]


def test_a_phonetic_guide_is_no_part_of_the_text():
    string = '<is><t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></is>'
    assert lines_of(with_sheet(f'<row><c t="inlineStr">{string}</c></row>')) == ["東京"]


def test_strict_open_xml_reads_as_the_usual_kind():
    sheet = new_sheet(["Due", date(2026, 3, 5), 0.5], ["Old", 9])
    sheet.parent.iso_dates, sheet.row_dimensions[2].hidden, sheet["C1"].number_format = True, True, "0%"
    assert lines_of(as_strict(saved_book(sheet))) == ["Due\t2026-03-05\t50%"]


@pytest.mark.parametrize("flags", ['hidden="1"', 'hidden="true" outlineLevel="1"', 'ht="0" customHeight="1"'])
def test_a_hidden_row_is_left_out(flags):
    rows = sheet_row(1, A=1) + sheet_row(2, flags, A=2) + sheet_row(3, A=3)
    assert lines_of(with_sheet(rows)) == ["1", "3"]


def test_a_hidden_row_does_not_end_a_table():
    sheet = new_sheet(["Item", "Unit"], ["Tea", "box"], ["Old", "bag"], ["Rice", "sack"])
    sheet.row_dimensions[3].hidden = True
    (table,) = read_document(saved_book(sheet)).tables
    assert len(list(table.rows())) == 3


@pytest.mark.parametrize("flags", ['hidden="1" width="9"', 'width="0" customWidth="1"'])
def test_hidden_columns_leave_no_gap(flags):
    columns = f'<cols><col min="2" max="3" {flags}/></cols>'
    assert lines_of(with_sheet(sheet_row(1, A=1, B=2, C=3, D=4), columns)) == ["1\t4"]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_left_out(state):
    sheet = new_sheet(["Total", 5])
    other = sheet.parent.create_sheet("Costs")
    other.append(["Cost", "=1+2"])
    other.sheet_state = state
    assert text_of(saved_book(sheet)) == "Sheet: Sheet\nTotal\t5"
    assert not unread_in(saved_book(sheet))


@pytest.mark.parametrize(
    ("style", "is_shown"),
    [
        ({"font": WHITE}, False),
        ({"font": Font(color=Color(theme=0))}, False),
        ({"font": Font(color=Color(theme=0, tint=-0.05))}, False),
        ({"font": Font(color=Color(theme=0, tint=-0.5))}, True),
        ({"font": Font(color=Color(indexed=9))}, False),
        ({"font": Font(color=Color(indexed=10)), "fill": filled("FF0000")}, False),
        ({"fill": filled("000000")}, False),
        ({"font": Font(size=1)}, False),
        ({"font": WHITE, "fill": filled("1F3864")}, True),
        ({"font": WHITE, "fill": filled(Color(theme=4))}, True),
        ({"font": WHITE, "fill": GradientFill(stop=("000000", "0000FF"))}, True),
        ({"number_format": ";;;"}, False),
        ({"number_format": "[White]0;;;[Color2]@"}, False),
        ({"font": WHITE, "number_format": "[Red]0;;;[Red]@"}, True),
    ],
)
@pytest.mark.parametrize("value", [910, "910"])
def test_a_value_is_read_only_if_it_stands_out_from_its_background(style, is_shown, value):
    assert ("910" in text_of(xlsx([value, "Tea"], **style))) == is_shown


def test_a_zero_that_the_sheet_does_not_show_is_left_out():
    sheet = new_sheet([1, 0, 2])
    sheet.sheet_view.showZeros = False
    assert lines_of(saved_book(sheet)) == ["1\t\t2"]


@pytest.mark.parametrize(("style", "last"), [("TableStyleMedium2", "Tea\t"), ("TableStyleDark1", "Tea\t5")])
def test_white_text_is_shown_where_a_tables_style_is_dark(style, last):
    sheet = new_sheet(["Item", "Qty"], ["Tea", 5])
    sheet["A1"].font = sheet["B1"].font = sheet["B2"].font = WHITE
    sheet.add_table(Table(displayName="T", ref="A1:B2", tableStyleInfo=TableStyleInfo(name=style)))
    assert lines_of(saved_book(sheet)) == ["Item\tQty", last]


def test_what_is_struck_out_is_marked():
    struck, raised = InlineFont(strike=True), InlineFont(vertAlign="superscript")
    runs = CellRichText(TextBlock(struck, "1"), TextBlock(struck, "00"), "90", TextBlock(raised, "95"))
    assert lines_of(xlsx([120, runs], font=Font(strike=True))) == ["~~120~~\t~~100~~90^95"]


def test_a_white_run_is_left_out_and_its_neighbours_stay_apart():
    assert lines_of(xlsx([CellRichText("1", TextBlock(InlineFont(color="FFFFFF"), "9"), "2")])) == ["1 2"]


@pytest.mark.parametrize(
    ("rule", "lines"),
    [
        (FormulaRule(['$A1="VOID"'], font=Font(strike=True)), ["Void\t~~3~~", "Tea\t8"]),
        (FormulaRule(['AND($A1<>"",B1>5)'], font=Font(strike=True)), ["Void\t3", "Tea\t~~8~~"]),
        (FormulaRule(['NOT(ISERROR(SEARCH("oi",A1)))'], font=WHITE), ["Void\t", "Tea\t8"]),
        (CellIsRule("between", ["1", "5"], font=WHITE), ["Void\t", "Tea\t8"]),
        (CellIsRule("lessThan", ["5"], font=WHITE, fill=filled("C00000")), ["Void\t3", "Tea\t8"]),
        (FormulaRule(["MOD(ROW(),2)=0"], fill=filled("DDEEFF")), ["Void\t3", "Tea\t8"]),
    ],
)
def test_a_conditional_format_may_hide_a_cell_or_strike_it_out(rule, lines):
    sheet = new_sheet(["Void", 3], ["Tea", 8])
    sheet.conditional_formatting.add("B1:B1048576", rule)
    assert (lines_of(saved_book(sheet)), unread_in(saved_book(sheet))) == (lines, [])


@pytest.mark.parametrize(("formula", "lines"), [("A1>5", ["8"]), ("MOD(A1,1)=0", ["3", "8"])])
def test_white_text_is_shown_where_a_conditional_format_may_darken_its_cell(formula, lines):
    sheet = new_sheet([3], [8])
    sheet["A1"].font = sheet["A2"].font = WHITE
    sheet.conditional_formatting.add("A1:A2", FormulaRule([formula], fill=filled("000080")))
    assert lines_of(saved_book(sheet)) == lines


def test_a_rule_that_may_strike_a_cell_out_and_cannot_be_worked_out_is_named():
    sheet = new_sheet([3])
    sheet.conditional_formatting.add("A1", FormulaRule(["A1<TODAY()"], font=Font(strike=True)))
    assert lines_of(saved_book(sheet)) == ["3"]
    assert "conditional format" in unread_in(saved_book(sheet))[0]


def merges(*ranges):
    return "<mergeCells>" + "".join(f'<mergeCell ref="{each}"/>' for each in ranges) + "</mergeCells>"


def test_a_merged_range_shows_only_its_first_value():
    assert lines_of(with_sheet(sheet_row(1, A=1, B=2, C=3), merges("A1:B1"))) == ["1\t\t3"]


def test_a_merged_name_holds_for_each_row_and_an_amount_is_said_once():
    sheet = new_sheet([1001, "North", date(2026, 3, 5), "Tea", 120, "9.50 €"], [None, None, None, "Rice"])
    for column in "ABCEF":
        sheet.merge_cells(f"{column}1:{column}3")
    first, second = lines_of(saved_book(sheet))
    assert first == "1001\tNorth\t2026-03-05\tTea\t120\t9.50 €"
    assert second.rstrip() == "1001\tNorth\t2026-03-05\tRice"


def test_a_merged_name_shows_though_its_first_row_is_hidden():
    sheet = new_sheet(["North", "Old"], [None, "Tea"], [None, "Rice"])
    sheet.merge_cells("A1:A3")
    sheet.row_dimensions[1].hidden = True
    assert lines_of(saved_book(sheet)) == ["North\tTea", "North\tRice"]


def test_a_merged_range_as_large_as_the_sheet_adds_nothing():
    assert lines_of(with_sheet(sheet_row(1, A=1), merges("A1:XFD1048576"))) == ["1"]


def test_a_sheet_whose_ranges_overlap_without_end_is_refused():
    rows = "".join(sheet_row(number, A=1) for number in range(1, 2001))
    with pytest.raises(UnreadableDocument, match="too many merged ranges"):
        lines_of(with_sheet(rows, merges(*["B1:B2000"] * 1000)))


def test_rows_past_the_size_that_a_sheet_states_are_read():
    assert lines_of(replaced(xlsx(["a"], ["b"], ["c"]), '"A1:A3"', '"A1:A2"')) == ["a", "b", "c"]


def test_a_formula_that_was_never_worked_out_is_named():
    assert "no saved result" in read_document(xlsx([2, "=A1*2"])).unread[0]


def test_an_empty_styled_cell_far_to_the_right_adds_nothing():
    rows = "".join(sheet_row(number, A=1, B=2, XFD=None) for number in range(1, 301))
    assert lines_of(with_sheet(rows)) == ["1\t2"] * 300


def test_a_value_far_to_the_right_keeps_a_column_of_its_own():
    rows = sheet_row(1, A=1, C=2, XFD=3) + sheet_row(2, XFD=4) + sheet_row(3, A=5, B=None, C=None)
    gap = "\t" * 9
    assert lines_of(with_sheet(rows)) == [f"1\t\t2{gap}3", f"\t\t{gap}4", "5\t\t"]


def test_a_far_row_is_reached_without_those_before_it():
    rows = sheet_row(1, A=1) + sheet_row(1_048_576, A=2) + sheet_row(10**12, A=3)
    assert lines_of(with_sheet(rows)) == ["1", "2", "3"]


def test_a_sheet_that_would_be_nearly_all_tabs_is_refused():
    rows = "".join(sheet_row(number, **{get_column_letter(number): 1}) for number in range(1, 1000))
    with pytest.raises(UnreadableDocument, match="256 columns for each cell"):
        read_document(with_sheet(rows))


def test_a_number_format_of_endless_brackets_is_refused():
    with pytest.raises(UnreadableDocument, match="number format"):
        read_document(replaced(xlsx([1], number_format="0.000"), '"0.000"', f'"{"[$" * 5000}"'))


def test_a_binary_workbook_is_refused_by_name():
    with pytest.raises(UnreadableDocument, match="Save it as XLSX"):
        text_of(zipped({"xl/workbook.bin": ""}))


def test_a_workbook_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setattr("assay.documents.pieces.has_extra", lambda _: False)
    with pytest.raises(UnreadableDocument, match="`office` extra"):
        text_of(xlsx(["a"]))
