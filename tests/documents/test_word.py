import io
import re

import pytest
from PIL import Image

from assay.documents.reading import read_document
from support.files import picture, saved
from support.office import OFFICE, Seen, docx, paragraph, run, solid, table

WHITE = '<w:color w:val="FFFFFF"/>'
DARK = '<w:shd w:val="clear" w:color="auto" w:fill="1F3864"/>'
HEADER = '<w:headerReference w:type="default" r:id="header"/>'
PNG = saved(Image.new("L", (900, 900)))


def text_of(body, section="", **parts):
    return read_document(docx(body, section, **parts)).text


def style(name, content, kind="paragraph"):
    return f'<w:style w:type="{kind}" w:styleId="{name}"><w:name w:val="{name}"/>{content}</w:style>'


def field(code, result=None, form=""):
    def mark(kind, content=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{content}</w:fldChar></w:r>'

    code = code if code.startswith("<") else f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    shown = "" if result is None else mark("separate") + run(result)
    return mark("begin", form and f"<w:ffData>{form}</w:ffData>") + code + shown + mark("end")


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def drawing(
    content, about="", behind=0, kind="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
):
    return (
        f'<w:r><w:drawing><wp:anchor behindDoc="{behind}"><wp:extent cx="2000000" cy="500000"/><wp:wrapNone/>'
        f'<wp:docPr id="1" name="Shape" {about}/><a:graphic><a:graphicData uri="{kind}">{content}'
        "</a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"
    )


def shape(fill, text="", **options):
    box = text and f"<wps:txbx><w:txbxContent>{text}</w:txbxContent></wps:txbx>"
    return drawing(f'<wps:wsp><wps:spPr><a:prstGeom prst="rect"/>{fill}</wps:spPr>{box}</wps:wsp>', **options)


def image(crop="", link='r:embed="image"', **options):
    fill = f"<pic:blipFill><a:blip {link}/><a:srcRect {crop}/></pic:blipFill>"
    return drawing(f"<pic:pic>{fill}</pic:pic>", kind=f"{OFFICE}/drawingml/2006/picture", **options)


def test_a_word_document_keeps_its_header_its_rows_and_its_punctuation():
    rows = table(
        map(paragraph, ["Item", "Debit", "Credit"]),
        [paragraph("Red") + paragraph("tea"), "<w:p/>", paragraph(5)],
    )
    text = text_of(paragraph("A_1 &amp; *B*") + rows + paragraph("End"), HEADER, header=paragraph("Acme"))
    assert text == "Acme\n\nA_1 & *B*\nItem\tDebit\tCredit\nRed tea\t\t5\nEnd"


def test_tracked_changes_read_as_accepted():
    changes = (
        "<w:del><w:r><w:delText>4</w:delText></w:r></w:del><w:ins><w:r><w:t>5</w:t></w:r></w:ins>"
        "<w:moveFrom><w:r><w:t>6</w:t></w:r></w:moveFrom>"
    )
    joined = paragraph("Due in ", "<w:rPr><w:del/></w:rPr>")
    assert text_of(joined + paragraph(changes)) == "Due in 5"


RUNS = [
    ("<w:r><w:noBreakHyphen/><w:t>15.00</w:t></w:r>", "-15.00"),
    ("<w:r><w:t>4</w:t><w:ptab/><w:t>5</w:t><w:cr/><w:t>6</w:t></w:r>", "4\t5\n6"),
    (run(10) + run(2, '<w:vertAlign w:val="superscript"/>'), "10^2"),
    (run(34) + run(9, '<w:position w:val="8"/>') + run(5, '<w:position w:val="4pt"/>'), "34^95"),
    (run(34, '<w:position w:val="8"/>') + run(95, '<w:position w:val="9"/>'), "3495"),
    (run(480) + run("1,2", '<w:vertAlign w:val="superscript"/>'), "480^1,2"),
    (run(1) + run("st", '<w:vertAlign w:val="superscript"/>'), "1st"),
    (run(3, "<w:strike/>") + run(0, "<w:strike/>") + run(40, '<w:strike w:val="0"/>'), "~~30~~40"),
    (run("30 ", "<w:dstrike/>") + run(40), "~~30~~ 40"),
    (run(3, "<w:vanish/>") + run(4, '<w:vanish w:val="false"/>'), "4"),
    (run(4, "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"), "4"),
    ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/><w:t>Yes</w:t></w:r>', "☒Yes"),
    ('<w:r><w:sym w:font="Symbol" w:char="F02D"/><w:t>5</w:t></w:r>', "-5"),
    (run("inv-7", "<w:caps/>"), "INV-7"),
    (run(1) + run(9, WHITE) + run(2), "1 2"),
    (run(1) + run(9, '<w:color w:val="FDFDFD"/>'), "1"),
    (run(1) + run(9, '<w:color w:val="auto" w:themeColor="background1"/>'), "1"),
    (run(1) + run(9, '<w:color w:val="808080" w:themeColor="background1" w:themeShade="80"/>'), "19"),
    (run(1) + run(9, '<w:color w:val="000000"/><w:highlight w:val="black"/>'), "1"),
    (run(1) + run(9, "<w14:textFill><w14:noFill/></w14:textFill>"), "1"),
    (run(1) + run(9, '<w:sz w:val="2"/>'), "1"),
    (run(9, f'{WHITE}<w:highlight w:val="darkBlue"/>'), "9"),
    (run(1) + run(9, '<w:highlight w:val="black"/>'), "1"),
    (run(9, '<w:highlight w:val="yellow"/>'), "9"),
    (run(9, '<w:shd w:val="clear" w:fill="000000"/>'), "9"),
    (run(34, '<w:sz w:val="48"/>') + run(95, '<w:sz w:val="20"/>'), "34^95"),
    (run(34, '<w:sz w:val="22"/>') + run(95, '<w:sz w:val="20"/>'), "3495"),
    (run(9, WHITE + DARK), "9"),
    (run(9, f'{WHITE}<w:shd w:val="solid" w:color="000000" w:fill="FFFFFF"/>'), "9"),
    (field("MERGEFIELD total", "12"), "12"),
    (field(field("MERGEFIELD total", "12") + run(" = 12"), "Paid"), "Paid"),
    (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
    (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/></w:checkBox>'), "☐"),
    (
        field(
            "FORMDROPDOWN",
            form='<w:ddList><w:result w:val="1"/><w:listEntry w:val="Cash"/>'
            '<w:listEntry w:val="Card"/></w:ddList>',
        ),
        "Card",
    ),
    (run("Name:") + control("<w:showingPlcHdr/>", run("Click here")), "Name:"),
    (
        control('<w:dropDownList><w:listItem w:displayText="Card" w:value="2"/></w:dropDownList>', run(2)),
        "Card",
    ),
    (
        control('<w:comboBox><w:listItem w:displayText="Card" w:value="2"/></w:comboBox>', run("Cheque")),
        "Cheque",
    ),
    (control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("☒")), "☒"),
    (f"<w:r><w:ruby><w:rt>{run('えん')}</w:rt><w:rubyBase>{run('円')}</w:rubyBase></w:ruby></w:r>", "円"),
    (
        "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
        "1/2",
    ),
]


@pytest.mark.parametrize(("runs", "text"), RUNS)
def test_a_paragraph_reads_as_word_shows_it(runs, text):
    assert text_of(paragraph(runs)) == text


STYLES = (
    style("Secret", "<w:rPr><w:vanish/></w:rPr>")
    + style("Aside", '<w:basedOn w:val="Secret"/>')
    + style("Void", "<w:rPr><w:strike/></w:rPr>")
    + style("Old", "<w:rPr><w:strike/></w:rPr>", "character")
    + style("Cents", '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>', "character")
    + style("Banner", f"<w:pPr>{DARK}</w:pPr><w:rPr>{WHITE}</w:rPr>")
    + style("Loop", '<w:basedOn w:val="Loop"/>')
    + style("Gone", "<w:rPr><w:strike/></w:rPr>", "table")
    + style("Grid", f'<w:tblStylePr w:type="firstRow"><w:tcPr>{DARK}</w:tcPr></w:tblStylePr>', "table")
)
WHITE_ROWS = [[paragraph(run(text, WHITE)), paragraph("x")] for text in ("Item", "Tea")]
STYLED = [
    (paragraph(9, '<w:pStyle w:val="Aside"/>'), ""),
    (paragraph(run(9, '<w:vanish w:val="0"/>'), '<w:pStyle w:val="Aside"/>'), "9"),
    (paragraph(9, '<w:pStyle w:val="Void"/>'), "~~9~~"),
    (paragraph(run(9, '<w:rStyle w:val="Old"/>')), "~~9~~"),
    (paragraph(run(9, '<w:rStyle w:val="Old"/>'), '<w:pStyle w:val="Void"/>'), "9"),
    (paragraph(run(34) + run(95, '<w:rStyle w:val="Cents"/>')), "34^95"),
    (paragraph(9, '<w:pStyle w:val="Banner"/>'), "9"),
    (paragraph(run(9, '<w:color w:val="1F3864"/>'), '<w:pStyle w:val="Banner"/>'), ""),
    (paragraph(9, '<w:pStyle w:val="Loop"/>'), "9"),
    (table([paragraph(8), paragraph(9)], style='<w:tblStyle w:val="Gone"/>'), "~~8~~\t~~9~~"),
    (table(*WHITE_ROWS, style='<w:tblStyle w:val="Grid"/><w:tblLook w:val="0420"/>'), "Item\tx\n\tx"),
    (table(*WHITE_ROWS, style='<w:tblStyle w:val="Grid"/><w:tblLook w:firstRow="0"/>'), "\tx\n\tx"),
    (table([f"<w:tcPr>{DARK}</w:tcPr>{table(*WHITE_ROWS)}<w:p/>"]), "Item\tx\nTea\tx"),
]


@pytest.mark.parametrize(("body", "text"), STYLED)
def test_styles_hide_strike_and_shade(body, text):
    assert Seen(docx(body, styles=STYLES)).text == text


def test_white_text_shows_on_a_dark_page():
    page = {"before": '<w:background w:color="000000"/>', "settings": "<w:displayBackgroundShape/>"}
    assert text_of(paragraph(run(8, WHITE) + run(9, '<w:color w:val="000000"/>')), **page) == "8"


def test_a_text_box_is_read_once_though_word_saves_it_twice():
    inner = paragraph("Total 5")
    older = (
        f"<w:pict><v:shape><v:textbox><w:txbxContent>{inner}</w:txbxContent></v:textbox></v:shape></w:pict>"
    )
    newer = shape("", inner).removeprefix("<w:r>").removesuffix("</w:r>")
    both = f'<mc:Choice Requires="wps">{newer}</mc:Choice><mc:Fallback>{older}</mc:Fallback>'
    assert text_of(paragraph(f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")) == "Total 5"


def older_box(attributes):
    box = f"<v:textbox><w:txbxContent>{paragraph(run(9, WHITE))}</w:txbxContent></v:textbox>"
    return f"<w:r><w:pict><v:rect {attributes}>{box}</v:rect></w:pict></w:r>"


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (shape(solid("1F3864"), paragraph(run(9, WHITE))), "9"),
        (shape("<a:noFill/>", paragraph(run(9, WHITE))), ""),
        (shape(solid("1F3864")) + shape("<a:noFill/>", paragraph(run(9, WHITE))), "9"),
        (shape(solid("1F3864"), behind=1) + run(9, WHITE), "9"),
        (shape("", paragraph(9), about='hidden="1"'), ""),
        (older_box('fillcolor="#1f3864 [3204]"'), "9"),
        (older_box(""), ""),
        (older_box('fillcolor="navy" style="width:9pt; visibility:hidden"'), ""),
        ('<w:r><w:pict><v:shape><v:textpath string="COPY"/></v:shape></w:pict></w:r>', "COPY"),
    ],
)
def test_text_in_or_on_a_shape_is_read_if_it_shows(runs, text):
    seen = Seen(docx(paragraph(runs)))
    assert (seen.text, seen.unread) == (text, [])


def test_white_text_that_may_lie_on_a_floating_shape_is_not_dropped_without_a_word():
    seen = Seen(docx(paragraph(shape(solid("1F3864"), behind=1)) + paragraph(run("Acme", WHITE))))
    assert (seen.text, [each.is_small for each in seen.unread]) == ("", [True])


def test_a_blank_shape_in_front_of_the_text_is_named():
    (reason,) = read_document(docx(paragraph(run("Total 900") + shape(solid("FFFFFF"))))).unread
    assert "may cover" in reason


@pytest.mark.parametrize(
    ("switch", "settings", "text"),
    [("", "", "All"), ("<w:titlePg/>", "", "First\nAll"), ("", "<w:evenAndOddHeaders/>", "All\nEven")],
)
def test_only_the_headers_that_a_section_shows_are_read(switch, settings, text):
    kinds = enumerate(["default", "first", "even"], start=1)
    section = "".join(f'<w:headerReference w:type="{kind}" r:id="header{at}"/>' for at, kind in kinds)
    headers = {
        f"header{at}": paragraph(each) for at, each in enumerate(["All", "First", "Even", "Old"], start=1)
    }
    body = paragraph("Body", f"<w:sectPr>{section}</w:sectPr>")
    assert sorted(text_of(body, switch, settings=settings, **headers).split()) == sorted(
        [*text.split(), "Body"]
    )


def test_a_note_is_read_only_if_its_mark_is_shown():
    marks = (
        '<w:del><w:r><w:footnoteReference w:id="2"/></w:r></w:del><w:r><w:footnoteReference w:id="3"/></w:r>'
    )
    notes = "".join(
        f'<w:footnote w:id="{at}">{paragraph("<w:r><w:footnoteRef/></w:r>" + run(text))}</w:footnote>'
        for at, text in ((2, " Gross"), (3, " Net"))
    )
    assert text_of(paragraph(run(480) + marks), footnotes=notes) == "480[1]\n\n[1] Net"


@pytest.mark.usefixtures("no_ocr")
def test_a_pasted_scan_is_not_dropped_without_a_word():
    scan = saved(picture((40, 40, "Total 42.50")))
    (reason,) = read_document(docx(paragraph(run("See below.") + image()), image=scan)).unread
    assert reason.startswith("Picture “image.png”")


@pytest.mark.parametrize(
    ("runs", "count"),
    [
        (image() + image(), 1),
        ('<w:r><w:pict><v:shape><v:imagedata r:id="image"/></v:shape></w:pict></w:r>', 1),
        (run("None"), 0),
        (f"<w:del>{image()}</w:del>", 0),
        (image(about='hidden="1"'), 0),
        (image().replace("<w:r>", "<w:r><w:rPr><w:vanish/></w:rPr>"), 0),
    ],
)
def test_a_picture_is_given_once_if_it_is_shown(runs, count):
    assert [each.file.content for each in Seen(docx(paragraph(runs), image=PNG)).attachments] == [PNG] * count


def test_what_is_cropped_off_a_picture_is_not_read():
    (cropped,) = Seen(docx(paragraph(image('l="10000" b="50000"')), image=PNG)).attachments
    assert Image.open(io.BytesIO(cropped.file.content)).size == (810, 450)


def test_a_picture_that_is_only_linked_to_is_named():
    assert "not in the file" in Seen(docx(paragraph(image(link='r:link="web"')))).unread[0].reason


def test_an_embedded_document_is_read_as_an_attachment():
    embedded = '<w:r><w:object><o:OLEObject r:id="package"/></w:object></w:r>'
    assert text_of(paragraph(embedded), package=docx(paragraph("Total 5"))).endswith("\n\nTotal 5")


def test_smartart_is_read():
    points = "".join(
        f"<dgm:pt><dgm:prSet {about}/><dgm:t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></dgm:t></dgm:pt>"
        for about, text in (("", "Order"), ('phldr="1"', "[Text]"), ("", "Ship"))
    )
    body = paragraph(drawing('<dgm:relIds r:dm="diagramData"/>'))
    assert text_of(body, diagramData=f"<dgm:ptLst>{points}</dgm:ptLst>") == "Order\nShip"


def test_text_that_word_has_yet_to_import_is_named():
    assert "yet to import" in read_document(docx(paragraph("a") + '<w:altChunk r:id="a"/>')).unread[0]


def test_a_table_within_a_table_keeps_its_rows():
    inner = table(map(paragraph, "ab"), map(paragraph, "cd"))
    text = text_of(table([paragraph("Left"), inner + paragraph("Under"), paragraph("Right")]))
    assert text == "Left\na\tb\nc\td\nUnder\nRight"


@pytest.mark.parametrize("mark", ["<w:hidden/>", "<w:del/>", '<w:trHeight w:val="1" w:hRule="exact"/>'])
def test_a_hidden_or_deleted_row_is_left_out(mark):
    rows = table(map(paragraph, "ab"), map(paragraph, "cd"))
    assert text_of(rows.replace("<w:tr>", f"<w:tr><w:trPr>{mark}</w:trPr>", 1)) == "c\td"


def test_a_cell_that_shows_a_placeholder_keeps_its_column():
    prompt = control("<w:showingPlcHdr/>", f"<w:tc>{paragraph('Amount')}</w:tc>")
    rows = table(map(paragraph, "abc"), map(paragraph, "d_f")).replace(
        f"<w:tc>{paragraph('_')}</w:tc>", prompt
    )
    assert text_of(rows) == "a\tb\tc\nd\t\tf"


def merged(text=""):
    return f"<w:tcPr><w:vMerge {'w:val=' + repr('restart') if text else ''}/></w:tcPr>{paragraph(text)}"


MERGED = table([merged("Acme"), paragraph("Tea"), merged("9.50")], [merged(), paragraph("Milk"), merged()])


def test_a_merged_name_holds_for_each_row_and_an_amount_is_said_once():
    assert text_of(MERGED) == "Acme\tTea\t9.50\nAcme\tMilk\t"


def test_a_name_is_not_carried_past_a_hidden_row_that_ends_its_cell():
    hidden = f"<w:trPr><w:hidden/></w:trPr><w:tc>{merged('Bolt')}"
    rows = table(*([merged(name), paragraph(name or "Tea")] for name in ("Acme", "Bolt", "")))
    assert text_of(rows.replace(f"<w:tc>{merged('Bolt')}", hidden)) == "Acme\tAcme\n\tTea"


def test_a_field_that_never_ends_is_named():
    body = paragraph(run("a") + '<w:r><w:fldChar w:fldCharType="begin"/></w:r>') + paragraph("Total 5")
    assert "never ends" in read_document(docx(body)).unread[0]


def spanning(columns, text):
    return f'<w:tcPr><w:gridSpan w:val="{columns}"/></w:tcPr>{paragraph(text)}'


@pytest.mark.parametrize(("columns", "tabs"), [(2, 1), (100_000, 9)])
def test_cells_line_up_after_a_span_however_wide(columns, tabs):
    rows = table(
        [spanning(columns, "a"), paragraph("b")], [paragraph("c"), spanning(columns - 1, "d"), paragraph("e")]
    )
    gap = "\t" * tabs
    assert text_of(rows) == f"a\t{gap}b\nc\td{gap}e"


def test_a_row_that_starts_some_columns_in_lines_up():
    indented = '<w:tr><w:trPr><w:gridBefore w:val="2"/></w:trPr><w:tc>' + paragraph(5) + "</w:tc></w:tr>"
    rows = table(map(paragraph, "abc")).replace("</w:tbl>", f"{indented}</w:tbl>")
    assert text_of(rows) == "a\tb\tc\n\t\t5"


def test_a_word_document_keeps_its_tables_with_the_heading_that_it_marks():
    first = table(map(paragraph, ["Item", "2026"]), map(paragraph, ["Tea", 5]))
    marked = first.replace("<w:tr>", "<w:tr><w:trPr><w:tblHeader/></w:trPr>", 1)
    body = "<w:p/>" + marked + paragraph("Notes\tand more") + first
    document = read_document(docx(body, HEADER, header=paragraph("Acme")))
    assert [
        [row and document.text[slice(*row)] for row in (each.heading, *each.rows())]
        for each in document.tables
    ] == [["Item\t2026", "Tea\t5"], [None, "Item\t2026", "Tea\t5"]]


def placed_box(left, top):
    place = (
        f'<wp:positionH relativeFrom="column"><wp:posOffset>{left * 12_700}</wp:posOffset></wp:positionH>'
        f'<wp:positionV relativeFrom="paragraph"><wp:posOffset>{top * 12_700}</wp:posOffset></wp:positionV>'
    )
    box = shape(solid("FFFFFF"), paragraph("640"))
    return re.sub("<wp:extent[^>]*>", f'{place}<wp:extent cx="508000" cy="254000"/>', box)


def older_placed_box(left, top):
    style = f"position:absolute;margin-left:{left}pt;margin-top:{top}pt;width:40pt;height:20pt"
    return f'<w:r><w:pict><v:rect fillcolor="#4472c4" style="{style}"/></w:pict></w:r>'


@pytest.mark.parametrize("box", [placed_box, older_placed_box])
@pytest.mark.parametrize(("left", "top", "covers"), [(25, -2, True), (200, -2, False), (25, 20, False)])
def test_a_filled_box_over_the_line_that_it_is_tied_to_is_named(box, left, top, covers):
    unread = read_document(docx(paragraph(run("Total 900") + box(left, top)))).unread
    assert any("may cover" in reason for reason in unread) == covers
