import io
from datetime import date
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from PIL import Image

from assay.documents.document import UnreadableDocument
from assay.documents.reading import read_document
from support.files import saved, zipped

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:r="{OFFICE}/officeDocument/2006/relationships" '
    f'xmlns:mc="{OFFICE}/markup-compatibility/2006"'
)


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl><w:tr>{'</w:tr><w:tr>'.join(cells)}</w:tr></w:tbl>"


def docx(body, header="", **members):
    def relationship(kind, target):
        uri = f"{OFFICE}/officeDocument/2006/relationships/{kind}"
        each = f'<Relationship Id="a" Type="{uri}" Target="{target}"/>'
        return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{each}</Relationships>'

    return zipped(
        {
            "_rels/.rels": relationship("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": relationship("header", "header1.xml"),
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/header1.xml": f"<w:hdr {NAMESPACES}>{header}</w:hdr>",
            **members,
        }
    )


def xlsx(*rows, number_format=None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    if number_format:
        book.active["A1"].number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_word_document_keeps_its_header_its_rows_and_its_punctuation():
    rows = table(
        map(paragraph, ["Item", "Debit", "Credit"]),
        [paragraph("Red") + paragraph("tea"), "<w:p/>", paragraph(5)],
    )
    document = read_document(
        docx(paragraph("A_1 &amp; *B*") + rows + paragraph("End"), header=paragraph("Acme"))
    )
    assert document.text == "Acme\n\nA_1 & *B*\nItem\tDebit\tCredit\nRed tea\t\t5\nEnd"


def test_tracked_changes_read_as_accepted():
    changes = (
        "<w:del><w:r><w:delText>4</w:delText></w:r></w:del><w:ins><w:r><w:t>5</w:t></w:r></w:ins>"
        "<w:moveFrom><w:r><w:t>6</w:t></w:r></w:moveFrom>"
    )
    assert read_document(docx(f"<w:p>{changes}</w:p>")).text == "5"


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ("<w:r><w:noBreakHyphen/><w:t>15.00</w:t></w:r>", "-15.00"),
        ("<w:r><w:t>4</w:t><w:ptab/><w:t>5</w:t><w:cr/><w:t>6</w:t></w:r>", "4\t5\n6"),
        (run(10) + run(2, '<w:vertAlign w:val="superscript"/>'), "10^2"),
        (run(3, "<w:strike/>") + run(0, "<w:strike/>") + run(40, '<w:strike w:val="0"/>'), "~~30~~40"),
        (run(3, "<w:vanish/>") + run(4, '<w:vanish w:val="false"/>'), "4"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/><w:t>Yes</w:t></w:r>', "☒Yes"),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(runs, text):
    assert read_document(docx(f"<w:p>{runs}</w:p>")).text == text


def test_a_text_box_is_read_once_though_word_saves_it_twice():
    box = f"<w:txbxContent>{paragraph('Total 5')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    twice = f"<mc:AlternateContent>{both}</mc:AlternateContent>"
    assert read_document(docx(f"<w:p><w:r>{twice}</w:r></w:p>")).text == "Total 5"


def test_a_table_within_a_table_keeps_its_rows():
    inner = table(map(paragraph, "ab"), map(paragraph, "cd"))
    text = read_document(
        docx(table([paragraph("Left"), inner + paragraph("Under"), paragraph("Right")]))
    ).text
    assert "a\tb\nc\td" in text
    assert text.split() == ["Left", *"abcd", "Under", "Right"]


def test_a_pasted_scan_is_not_dropped_without_a_word(monkeypatch):
    monkeypatch.setattr("assay.documents.pieces.has_extra", lambda extra: extra == "office")
    content = docx(paragraph("See below."), **{"word/media/image1.png": saved(Image.new("L", (900, 900)))})
    (reason,) = read_document(content).unread
    assert reason.startswith("Picture “image1.png”")


def test_a_sheets_rows_keep_their_empty_cells():
    content = xlsx(["Day", "Debit", "Credit"], [], [date(2026, 3, 5), None, 5], ["a\nb", 0.1 + 0.2, True])
    assert read_document(content).text == "Sheet: Sheet\nDay\tDebit\tCredit\n2026-03-05\t\t5\na b\t0.3\tTRUE"


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (1234.565, "#,##0.00", "1234.57"),
        (0.18, "0%", "18%"),
        (42, "00000", "00042"),
        (-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-5.00 $"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (42, '"INV-"0000', "INV-0042"),
        (12345, '"PO"0', "PO12345"),
        (5551234567, "\\(000\\) 000-0000", "(555) 123-4567"),
        (0.19, "0 %", "19%"),
        (-5, '0.00" Cr";0.00" Dr"', "-5.00 Dr"),
        (1234567.891, "[>=10000000]##\\,##\\,##\\,##0.00;##,##0.00", "1234567.89"),
        (1.5, "0.0##", "1.5"),
        (1200, "General", "1200"),
        (1500000, "#,##0,", "1500000"),
        (4111111111111111, "General", "4111111111111111"),
    ],
)
def test_a_number_reads_to_the_precision_that_its_cell_shows(number, number_format, shown):
    assert read_document(xlsx([number], number_format=number_format)).text == f"Sheet: Sheet\n{shown}"


def test_rows_past_the_size_that_a_sheet_states_are_read():
    with ZipFile(io.BytesIO(xlsx(["a"], ["b"], ["c"]))) as archive:
        members = {name: archive.read(name).replace(b'"A1:A3"', b'"A1:A2"') for name in archive.namelist()}
    assert read_document(zipped(members)).text.endswith("a\nb\nc")


def test_a_formula_that_was_never_worked_out_is_named():
    assert "no saved result" in read_document(xlsx([2, "=A1*2"])).unread[0]


def with_sheet(rows):
    """A workbook whose sheet has these rows, as XML."""
    with ZipFile(io.BytesIO(xlsx(["a"]))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = f'<worksheet xmlns="{OFFICE}/spreadsheetml/2006/main"><sheetData>{rows}</sheetData></worksheet>'
    return zipped(members | {"xl/worksheets/sheet1.xml": sheet})


def sheet_row(number, **cells):
    written = (
        f'<c r="{column}{number}" s="0">{"" if value is None else f"<v>{value}</v>"}</c>'
        for column, value in cells.items()
    )
    return f'<row r="{number}">{"".join(written)}</row>'


def lines_of(content):
    return read_document(content).text.split("\n")[1:]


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


def test_a_merged_range_as_large_as_the_sheet_adds_nothing():
    merged = '</sheetData><mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells><sheetData>'
    assert lines_of(with_sheet(sheet_row(1, A=1) + merged)) == ["1"]


def test_a_sheet_that_would_be_nearly_all_tabs_is_refused():
    rows = "".join(sheet_row(number, **{get_column_letter(number): 1}) for number in range(1, 1000))
    with pytest.raises(UnreadableDocument, match="256 columns for each cell"):
        read_document(with_sheet(rows))


def test_a_number_format_of_endless_brackets_is_refused():
    with ZipFile(io.BytesIO(xlsx([1], number_format="0.000"))) as archive:
        members = {
            name: archive.read(name).replace(b'"0.000"', b'"%s"' % (b"[$" * 5000))
            for name in archive.namelist()
        }
    with pytest.raises(UnreadableDocument, match="number format"):
        read_document(zipped(members))


def spanning(columns, text):
    return f'<w:tcPr><w:gridSpan w:val="{columns}"/></w:tcPr>{paragraph(text)}'


@pytest.mark.parametrize(("columns", "tabs"), [(2, 1), (100_000, 9)])
def test_cells_line_up_after_a_span_however_wide(columns, tabs):
    rows = table(
        [spanning(columns, "a"), paragraph("b")], [paragraph("c"), spanning(columns - 1, "d"), paragraph("e")]
    )
    gap = "\t" * tabs
    assert read_document(docx(rows)).text == f"a\t{gap}b\nc\td{gap}e"


def test_a_row_that_starts_some_columns_in_lines_up():
    indented = '<w:tr><w:trPr><w:gridBefore w:val="2"/></w:trPr><w:tc>' + paragraph(5) + "</w:tc></w:tr>"
    rows = table(map(paragraph, "abc")).replace("</w:tbl>", f"{indented}</w:tbl>")
    assert read_document(docx(rows)).text == "a\tb\tc\n\t\t5"


def test_a_list_is_indented_no_further_than_word_would():
    level = '<w:pPr><w:numPr><w:ilvl w:val="100000"/><w:numId w:val="1"/></w:numPr></w:pPr>'
    assert read_document(docx(f"<w:p>{level}{run('a')}</w:p>")).text.count("\t") <= 9


def test_text_like_the_start_of_a_picture_is_read_in_one_pass():
    assert (
        read_document(docx(paragraph("----Image alt text----&gt;" * 100_000))).text.count("Image") == 100_000
    )


def test_an_office_file_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setattr("assay.documents.pieces.has_extra", lambda _: False)
    with pytest.raises(UnreadableDocument, match="`office` extra"):
        read_document(xlsx(["a"]))


def test_a_word_document_keeps_its_tables_with_the_heading_that_it_marks():
    first = table(map(paragraph, ["Item", "2026"]), map(paragraph, ["Tea", 5]))
    marked = first.replace("<w:tr>", "<w:tr><w:trPr><w:tblHeader/></w:trPr>", 1)
    document = read_document(
        docx("<w:p/>" + marked + paragraph("Notes\tand more") + first, paragraph("Acme"))
    )
    assert [
        [row and document.text[slice(*row)] for row in (each.heading, *each.rows())]
        for each in document.tables
    ] == [["Item\t2026", "Tea\t5"], [None, "Item\t2026", "Tea\t5"]]
