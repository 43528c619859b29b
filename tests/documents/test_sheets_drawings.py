"""XLSX: what a sheet shows besides its cells."""

import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from openpyxl.workbook.defined_name import DefinedName
from PIL import Image

from support.files import saved, zipped
from support.workbooks import (
    LINKS,
    anchored,
    as_strict,
    corners,
    enclosed_in,
    lines_of,
    links,
    members_of,
    new_sheet,
    replaced,
    saved_book,
    solid,
    text_box,
    unread_in,
    with_drawing,
    with_parts,
    with_sheet,
)

PICTURE = (
    '<pic><nvPicPr><cNvPr id="3" name="P"/></nvPicPr><blipFill><a:blip r:embed="image"/></blipFill></pic>'
)
WHITE = f"<a:rPr>{solid('FFFFFF')}</a:rPr>"


def group(shapes, flags=""):
    return f'<grpSp><nvGrpSpPr><cNvPr id="4" name="G" {flags}/></nvGrpSpPr>{shapes}</grpSp>'


def either(shape):
    forms = f"<mc:Choice>{shape}</mc:Choice><mc:Fallback>{shape}</mc:Fallback>"
    return f"<mc:AlternateContent>{forms}</mc:AlternateContent>"


@pytest.mark.parametrize(
    ("shape", "lines"),
    [
        (text_box("PO-1"), ["PO-1"]),
        (group(text_box("PO-1") + group(text_box("PO-2"))), ["PO-1", "PO-2"]),
        (either(text_box("PO-1")), ["PO-1"]),
        (text_box("PO-1", '<a:rPr strike="sngStrike"/>'), ["~~PO-1~~"]),
        (text_box("PO-1", WHITE, solid("000080")), ["PO-1"]),
        (text_box("PO-1", WHITE, solid("FFFFFF")), []),
        (text_box("PO-1", WHITE), []),
        (text_box("PO-1", flags='hidden="1"'), []),
        (group(text_box("PO-1"), 'hidden="1"'), []),
    ],
)
def test_a_shapes_text_is_read_if_it_is_shown(shape, lines):
    content = with_drawing(new_sheet(["Total"]), anchored(shape))
    assert lines_of(content) == lines_of(as_strict(content)) == ["Total", *lines]


def test_white_text_in_a_clear_box_is_shown_over_dark_cells():
    sheet = new_sheet()
    sheet["F6"].fill = PatternFill("solid", fgColor="000080")
    assert lines_of(with_drawing(sheet, anchored(text_box("Acme", WHITE)))) == ["Acme"]


def test_a_shape_is_folded_away_with_its_rows():
    sheet = new_sheet(["Total"])
    sheet.row_dimensions.group(6, 7, hidden=True)
    content = with_drawing(sheet, anchored(text_box("Old")), anchored(text_box("New"), (5, 5, 8, 7)))
    assert lines_of(content) == ["Total", "New"]


@pytest.mark.parametrize(
    ("fill", "row"),
    [
        (solid("FFFFFF"), "Total"),
        (solid("FFFF00", '<a:alpha val="30000"/>'), "Total\t910"),
        ("", "Total\t910"),
    ],
)
def test_an_opaque_box_hides_the_cells_under_it(fill, row):
    content = with_drawing(new_sheet(["Total", 910]), anchored(text_box("141", fill=fill), (0, 1, 1, 2)))
    assert lines_of(content) == [row, "141"]


def test_a_picture_is_given_once_and_only_if_it_is_shown():
    sheet = new_sheet(["Total"])
    sheet.parent.create_sheet("Other")
    content = with_drawing(sheet, anchored(PICTURE), anchored(group(PICTURE)))
    assert enclosed_in(content) == [(b"shown", True)]
    assert not enclosed_in(replaced(content, 'sheetId="1" state="visible"', 'sheetId="1" state="hidden"'))


def test_a_picture_that_is_only_linked_is_named():
    content = with_drawing(new_sheet(["Total"]), anchored(PICTURE.replace("r:embed", "r:link")))
    assert "not in the file" in unread_in(content)[0]


def test_a_picture_in_a_cell_is_given_in_place_of_its_error():
    parts = {
        "sheetMetadata": '<m><futureMetadata><bk><rvb i="0"/></bk></futureMetadata>'
        '<valueMetadata><bk><rc t="1" v="0"/></bk></valueMetadata></m>',
        "rdRichValue": '<d><rv s="0"><v>0</v></rv></d>',
        "rdRichValueStructure": '<d><s><k n="_rvRel:LocalImageIdentifier"/></s></d>',
        "richValueRel": f'<d xmlns:r="{LINKS}"><rel r:id="image"/></d>',
    }
    members = {f"xl/{kind}.xml": part for kind, part in parts.items()} | {
        "xl/_rels/workbook.xml.rels": links(
            worksheet="worksheets/sheet1.xml", **{kind: f"{kind}.xml" for kind in parts}
        ),
        "xl/_rels/richValueRel.xml.rels": links(image="media/image1.png"),
        "xl/media/image1.png": b"shown",
    }
    row = '<row><c><v>5</v></c><c t="e" vm="1"><v>#VALUE!</v></c></row>'
    content = replaced(with_sheet(row, members=members), 'r:id="rId1"', 'r:id="worksheet"')
    assert (lines_of(content), enclosed_in(content)) == (["5"], [(b"shown", True)])


def test_an_embedded_file_is_an_attachment():
    members = {"xl/embeddings/terms.docx": b"terms"}
    content = with_parts(new_sheet(["Total"]), "", members, package="../embeddings/terms.docx")
    assert enclosed_in(content) == [(b"terms", False)]


@pytest.mark.parametrize(("flags", "first"), [('differentFirst="1"', ["PO-1"]), ("", [])])
def test_page_headers_and_footers_are_read_without_their_codes(flags, first):
    margins = (
        f'<headerFooter {flags}><oddHeader>&L&"Arial,Bold"&14Hay && Co&R&KFF0000Bill &S41&S 42</oddHeader>'
        "<oddFooter>&L&KFFFFFFUnseen&CPage &P of &N&RIBAN_x000a_DE44</oddFooter>"
        "<firstHeader>PO-1</firstHeader></headerFooter>"
    )
    content = with_sheet("<row><c><v>5</v></c></row>", margins.replace("&", "&amp;"))
    assert lines_of(content) == [*first, "Hay & Co", "Bill ~~41~~ 42", "5", "IBAN", "DE44"]


def vml(shapes):
    kinds = {"v": "vml", "x": "office:excel", "o": "office:office"}
    names = " ".join(f'xmlns:{name}="urn:schemas-microsoft-com:{kind}"' for name, kind in kinds.items())
    return f"<xml {names}>{shapes}</xml>"


def test_a_page_headers_picture_is_given():
    sheet = new_sheet(["Total"])
    sheet.oddHeader.left.text = "&G"
    members = {
        "xl/h.vml": vml('<v:shape id="LH"><v:imagedata o:relid="image"/></v:shape>'),
        "xl/_rels/h.vml.rels": links(image="media/image1.png"),
        "xl/media/image1.png": b"shown",
    }
    content = with_parts(sheet, '<legacyDrawingHF r:id="vmlDrawing"/>', members, vmlDrawing="../h.vml")
    assert enclosed_in(content) == [(b"shown", True)]


def with_control(sheet, kind, settings, caption="", style=""):
    """It lies over B1."""
    shape = (
        f'<v:shape id="_x0000_s1025" style="{style}"><v:textbox><div>{caption}</div></v:textbox>'
        f'<x:ClientData ObjectType="{kind}"><x:Anchor>1, 3, 0, 1, 2, 0, 1, 0</x:Anchor>{settings}'
        "</x:ClientData></v:shape>"
    )
    return with_parts(
        sheet, '<legacyDrawing r:id="vmlDrawing"/>', {"xl/c.vml": vml(shape)}, vmlDrawing="../c.vml"
    )


@pytest.mark.parametrize(
    ("settings", "style", "line"),
    [
        ("<x:Checked>1</x:Checked>", "", "Terms\t☒ I agree"),
        ("", "", "Terms\t☐ I agree"),
        ("<x:Checked>1</x:Checked>", "visibility: hidden", "Terms"),
    ],
)
def test_a_box_is_read_in_its_row_with_its_tick(settings, style, line):
    assert lines_of(with_control(new_sheet(["Terms"]), "Checkbox", settings, "I<br>agree", style)) == [line]


def with_choices(*row):
    sheet = new_sheet(row)
    choices = sheet.parent.create_sheet("My lists")
    choices["A1"], choices["A2"], choices.sheet_state = "Post", "Courier", "hidden"
    sheet.parent.defined_names["Ways"] = DefinedName("Ways", attr_text="'My lists'!$A$1:$A$2")
    return sheet


@pytest.mark.parametrize("source", ["'My lists'!$A$1:$A$2", "Ways"])
def test_a_drop_down_reads_as_its_label_and_not_its_number(source):
    settings = f"<x:FmlaLink>$B$1</x:FmlaLink><x:FmlaRange>{source}</x:FmlaRange><x:Sel>2</x:Sel>"
    assert lines_of(with_control(with_choices("Delivery", 2), "Drop", settings)) == ["Delivery\tCourier"]


def test_a_drop_down_whose_label_cannot_be_found_is_named():
    settings = "<x:FmlaRange>[1]Lists!$A$1:$A$2</x:FmlaRange><x:Sel>2</x:Sel>"
    assert "drop-down" in unread_in(with_control(new_sheet(["Delivery"]), "Drop", settings))[0]


def with_described_control(own):
    anchor = f"<controlPr><anchor>{corners(0, 1, 1, 2)}</anchor></controlPr>"
    tags = f'<controls><control shapeId="1025" r:id="ctrlProp">{anchor}</control></controls>'
    return with_parts(with_choices("Delivery"), tags, {"xl/c.xml": own}, ctrlProp="../c.xml")


def test_a_control_is_read_from_its_own_part_too():
    content = with_described_control('<formControlPr objectType="Drop" fmlaRange="Ways" sel="1"/>')
    assert lines_of(as_strict(content)) == ["Delivery\tPost"]


def test_an_activex_control_is_named():
    assert "ActiveX" in unread_in(with_described_control('<ocx classid="{8BD21D30}"/>'))[0]


def test_a_note_is_read_only_if_it_stays_open():
    sheet = new_sheet(["Total"])
    sheet["A1"].comment = Comment("Paid in May", "Zoë")
    content = saved_book(sheet)
    assert lines_of(content) == ["Total"]
    assert lines_of(replaced(content, "visibility:hidden", "visibility:visible")) == ["Total", "Paid in May"]


def test_a_workbooks_parts_are_found_in_any_case():
    members = members_of(saved_book(new_sheet(["Total"])))
    assert lines_of(zipped({name.replace("sheet1", "Sheet1"): each for name, each in members.items()})) == [
        "Total"
    ]


def test_a_box_whose_drawing_has_no_number_takes_the_tick_from_its_own_part():
    drawn = members_of(with_control(new_sheet(), "Checkbox", "", "I agree"))["xl/c.vml"]
    members = {
        "xl/c.vml": drawn.replace(b"_x0000_s1025", b"shape_0"),
        "xl/c.xml": '<formControlPr objectType="CheckBox" checked="Checked"/>',
    }
    tags = '<legacyDrawing r:id="vmlDrawing"/><controls><control shapeId="1001" r:id="ctrlProp"/></controls>'
    content = with_parts(new_sheet(["Terms"]), tags, members, vmlDrawing="../c.vml", ctrlProp="../c.xml")
    assert lines_of(content) == ["Terms\t☒ I agree"]


@pytest.mark.parametrize("caption", ["I<br>agree", "<![if !excel]>I agree<![endif]>"])
def test_a_control_is_read_though_excels_drawing_of_it_is_not_quite_xml(caption):
    assert lines_of(with_control(new_sheet(["Terms"]), "Checkbox", "", caption)) == ["Terms\t☐ I agree"]


def test_a_damaged_drawing_of_controls_is_named():
    assert "damaged controls" in unread_in(with_control(new_sheet(["Terms"]), "Checkbox", "", "<b>"))[0]


def with_chart(source):
    sheet = new_sheet(["Tea", 5])
    sheet.title = "Q1's sales"
    sheet.parent.create_sheet("Costs").sheet_state = "hidden"

    def text(words):
        return f"<tx><rich><p><r><t>{words}</t></r></p></rich></tx>"

    series = (
        f"<ser><tx><v>Boxes</v></tx><dLbls><dLbl>{text('Best')}</dLbl></dLbls>"
        f"<val><numRef><f>{source}!$B$1</f>"
        '<numCache><pt idx="0"><v>7</v></pt></numCache></numRef></val></ser>'
    )
    plot = f"<plotArea><barChart>{series}</barChart></plotArea>"
    data = '<a:graphicData><chart r:id="chart"/></a:graphicData>'
    frame = f"<graphicFrame><a:graphic>{data}</a:graphic></graphicFrame>"
    members = {
        "xl/chart.xml": f"<chartSpace><chart><title>{text('Sales')}</title>{plot}</chart></chartSpace>",
        "xl/drawings/_rels/drawing1.xml.rels": links(chart="../chart.xml"),
    }
    return zipped(members_of(with_drawing(sheet, anchored(frame))) | members)


@pytest.mark.parametrize(
    ("source", "rest"),
    [("'Q1''s sales'", ["Boxes"]), ("Costs", ["\tBoxes", "\t7"]), ("[1]Sheet1", ["\tBoxes", "\t7"])],
)
def test_a_chart_gives_its_text_and_only_the_values_that_no_sheet_shows(source, rest):
    assert lines_of(with_chart(source)) == ["Tea\t5", "Sales", "Best", *rest]


@pytest.mark.parametrize(("mode", "row"), [("RGB", "Total"), ("RGBA", "Total\t910")])
def test_a_picture_covers_the_cells_under_it_unless_it_may_be_see_through(mode, row):
    shape = PICTURE.replace("</pic>", '<spPr><a:prstGeom prst="rect"/></spPr></pic>')
    members = members_of(with_drawing(new_sheet(["Total", 910]), anchored(shape, (0, 1, 1, 2))))
    members["xl/media/image1.png"] = saved(Image.new(mode, (9, 9)))
    assert lines_of(zipped(members)) == [row]
