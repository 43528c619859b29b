from struct import pack

import pytest
from PIL import Image
from xlwt import Formula, easyxf

from assay.documents.document import UnreadableDocument
from assay.documents.reading import read_document
from support.files import saved
from support.workbooks import enclosed_in, lines_of, new_xls, record, saved_xls, unread_in

CHART, TEXT_BOX, PICTURE, CHECK_BOX, DROP_DOWN = 5, 6, 8, 11, 20
HIDDEN, UNFILLED = (0x3BF, 0x20002), (0x1BF, 0x100000)


def formatted(value, number_format):
    return value, easyxf(num_format_str=number_format)


def test_values_read_as_their_formats_show_them():
    row = ["Tea", 3, formatted(0.085, "0.0%"), formatted(46086, "D-MMM-YY"), formatted(9.5, '0.00 "€"'), True]
    assert lines_of(saved_xls(new_xls(row))) == ["Tea\t3\t8.5%\t2026-03-05\t9.50 €\tTRUE"]


def test_dates_may_count_from_1904():
    sheet = new_xls([formatted(44624, "YYYY-MM-DD")])
    sheet.parent.dates_1904 = True
    assert lines_of(saved_xls(sheet)) == ["2026-03-05"]


def test_hidden_rows_columns_and_sheets_are_left_out():
    sheet = new_xls([1, 2, 3], [4, 5, 6], [7, 8, 9])
    sheet.row(1).hidden = sheet.col(1).hidden = True
    other = sheet.parent.add_sheet("Costs")
    other.write(0, 0, "Cost")
    other.visibility = 2
    assert lines_of(saved_xls(sheet)) == ["1\t3", "7\t9"]


def test_white_text_is_read_only_on_a_fill():
    white, dark = "font: colour white;", "pattern: pattern solid, fore_colour dark_blue"
    row = [(1, easyxf(white)), (2, easyxf(white + dark)), formatted(3, ";;;"), 4]
    assert lines_of(saved_xls(new_xls(row))) == ["\t2\t\t4"]


def test_what_is_struck_out_is_marked():
    struck = easyxf("font: struck_out on")
    sheet = new_xls([(120, struck)])
    sheet.write_rich_text(0, 1, ["Was ", ("100", struck.font), " 90"])
    assert lines_of(saved_xls(sheet)) == ["~~120~~\tWas ~~100~~ 90"]


def test_a_merged_name_holds_for_each_row():
    sheet = new_xls()
    sheet.write_merge(0, 1, 0, 0, "North")
    sheet.write(0, 1, "Tea")
    sheet.write(1, 1, "Rice")
    assert lines_of(saved_xls(sheet)) == ["North\tTea", "North\tRice"]


def test_page_headers_and_footers_are_read():
    sheet = new_xls([5])
    sheet.header_str, sheet.footer_str = b"&L&BAcme&R&P", b"&CIBAN DE44"
    first = record(0x89C, bytes(28) + pack("<5H", 2, 0, 0, 4, 0) + pack("<HB", 4, 0) + b"PO-1")
    assert lines_of(saved_xls(sheet, first)) == ["Acme", "PO-1", "5", "IBAN DE44"]


def test_a_conditional_format_may_strike_a_cell_out():
    area = pack("<4H", 0, 1, 0, 0)
    font = bytes(68) + pack("<I8xi4xI", 0x80, -1, 0) + bytes(26)
    over_five = pack("<BBHHIH", 1, 5, 3, 0, 1 << 26, 0) + font + pack("<BH", 0x1E, 5)
    records = record(0x1B0, bytes(4) + area + pack("<H", 1) + area) + record(0x1B1, over_five)
    assert lines_of(saved_xls(new_xls([3], [8]), records)) == ["3", "~~8~~"]


def drawn(kind, content, instance=0):
    return pack("<HHI", instance << 4, kind, len(content)) + content


def shape(kind, text="", parts=b"", properties=()):
    """A drawing of one object, over B1."""
    listed = drawn(0xF00B, b"".join(pack("<HI", *each) for each in properties), len(properties))
    anchor = drawn(0xF010, pack("<9H", 0, 1, 0, 0, 0, 2, 0, 1, 0))
    own = drawn(0xF004, drawn(0xF00A, bytes(8), 202) + listed + anchor + drawn(0xF011, b""))
    records = record(0xEC, drawn(0xF002, drawn(0xF003, drawn(0xF004, b"") + own)))
    records += record(0x5D, record(0x15, pack("<3H12x", kind, 1, 0)) + parts)
    if text:
        records += record(0x1B6, pack("<10xHH4x", len(text), 16)) + record(0x3C, b"\0" + text.encode())
        records += record(0x3C, pack("<HH4xHH4x", 0, 0, len(text), 0))
    return records


@pytest.mark.parametrize(
    ("properties", "lines"),
    [([UNFILLED], ["Total\t910", "141"]), ([], ["Total", "141"]), ([HIDDEN], ["Total\t910"])],
)
def test_a_text_box_is_read_and_hides_what_it_covers(properties, lines):
    assert (
        lines_of(saved_xls(new_xls(["Total", 910]), shape(TEXT_BOX, "141", properties=properties))) == lines
    )


@pytest.mark.parametrize("part", [0x12, 0x0A])
def test_a_box_is_read_with_its_tick(part):
    box = shape(CHECK_BOX, "I agree", record(part, pack("<H6x", 1)), [UNFILLED])
    assert lines_of(saved_xls(new_xls(["Terms"]), box)) == ["Terms\t☒ I agree"]


def test_a_drop_down_reads_as_its_label():
    sheet = new_xls(["Delivery", 2], ["Post"], ["Courier"])
    sheet.row(1).hidden = sheet.row(2).hidden = True
    choices = record(0x13, pack("<HH4xB4Hx3H", 16, 9, 0x25, 1, 2, 0, 0, 2, 2, 0))
    assert lines_of(saved_xls(sheet, shape(DROP_DOWN, parts=choices))) == ["Delivery\tCourier"]


def with_picture(kind):
    sheet = new_xls(["Total"])
    stored = drawn(0xF007, bytes(36) + drawn(kind, bytes(17) + b"shown"))
    store = record(0xEB, drawn(0xF000, drawn(0xF001, stored)))
    sheet.parent._Workbook__country_rec = lambda: (
        store
    )  # xlwt has no other way to add to a workbook's records.
    return saved_xls(sheet, shape(PICTURE, properties=[(0x4104, 1)]))


def test_a_picture_is_given():
    assert enclosed_in(with_picture(0xF01E)) == [(b"shown", True)]


def test_a_metafile_is_named():
    assert "no JPEG, PNG or TIFF" in unread_in(with_picture(0xF01A))[0]


def test_a_picture_as_excel_95_kept_it_is_named():
    sheet = new_xls(["Total"])
    sheet.insert_bitmap_data(saved(Image.new("RGB", (40, 40)), "BMP"), 2, 2)
    assert "old kind" in unread_in(saved_xls(sheet))[0]


def test_an_encrypted_workbook_is_refused():
    sheet = new_xls(["Total"])
    sheet.parent._Workbook__country_rec = lambda: record(0x2F, bytes(6))
    with pytest.raises(UnreadableDocument, match="Remove its password"):
        lines_of(saved_xls(sheet))


def test_a_chart_gives_its_text():
    chart = record(0x809, bytes(16)) + record(0x100D, pack("<HBB", 0, 5, 0) + b"Sales") + record(0x0A, b"")
    content = saved_xls(new_xls(["Tea"]), shape(CHART, properties=[UNFILLED]) + chart)
    assert lines_of(content) == ["Tea", "Sales"]


def values_from(sheet_number):
    return record(0x1051, pack("<BB4xHBH8x", 1, 2, 11, 0x3B, sheet_number))


TYPED_VALUES, TREND_LINE = record(0x1051, pack("<BB6x", 1, 1)), record(0x104A, bytes(2))


@pytest.mark.parametrize(
    ("series", "is_unread"),
    [
        (values_from(2), False),
        (values_from(1), True),
        (TYPED_VALUES, True),
        (values_from(2) + TYPED_VALUES + TREND_LINE, False),
    ],
    ids=["shown", "hidden", "typed in", "trend line"],
)
def test_a_chart_of_values_that_no_shown_sheet_holds_is_named(series, is_unread):
    sheet = new_xls(["Tea", 5])
    hidden = sheet.get_parent().add_sheet("Data")
    hidden.visibility = 1
    hidden.write(0, 0, Formula(f"Data!B1+'{sheet.name}'!B1"))  # So formulas know them as 1 and 2.
    chart = record(0x809, bytes(16)) + series + record(0x0A, b"")
    unread = read_document(saved_xls(sheet, shape(CHART, properties=[UNFILLED]) + chart)).unread
    assert ["a chart of values" in reason for reason in unread] == [True] * is_unread
