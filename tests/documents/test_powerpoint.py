import pytest
from PIL import Image

from assay.documents.document import UnreadableDocument
from assay.documents.reading import read_document
from support.files import saved, zipped
from support.office import Seen, as_strict, pptx, shape_tree, slide_members, solid, xml

WHITE, NAVY = solid("FFFFFF"), solid("1F3864")


def line(text, look="", fill="", properties=""):
    return f"<a:p>{properties}<a:r><a:rPr {look}>{fill}</a:rPr><a:t>{text}</a:t></a:r></a:p>"


def place(left, top, width=100, height=20):
    left, top, width, height = (12_700 * points for points in (left, top, width, height))
    return f'<a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/>'


def shape(text="", at=(50, 50), fill="", role="", about='id="2"'):
    body = text if text.startswith("<") else text and line(text)
    transform = f"<a:xfrm>{place(*at)}</a:xfrm>" if at else ""
    return (
        f"<p:sp><p:nvSpPr><p:cNvPr {about}/><p:nvPr>{role and f'<p:ph {role}/>'}</p:nvPr></p:nvSpPr>"
        f'<p:spPr>{transform}<a:prstGeom prst="rect"/>{fill}</p:spPr><p:txBody>{body}</p:txBody></p:sp>'
    )


def gradient(opacity=""):
    stop = f'<a:gs pos="0"><a:srgbClr val="1F3864">{opacity}</a:srgbClr></a:gs>'
    return f"<a:gradFill><a:gsLst>{stop}</a:gsLst></a:gradFill>"


def group(shapes, outer, inner):
    inner = place(*inner).replace("a:off", "a:chOff").replace("a:ext", "a:chExt")
    return f"<p:grpSp><p:grpSpPr><a:xfrm>{place(*outer)}{inner}</a:xfrm></p:grpSpPr>{shapes}</p:grpSp>"


def graphic(data):
    content = f"<a:graphic><a:graphicData>{data}</a:graphicData></a:graphic>"
    return f"<p:graphicFrame><p:xfrm>{place(50, 50, 400, 200)}</p:xfrm>{content}</p:graphicFrame>"


def picture(at):
    fill = '<p:blipFill><a:blip r:embed="image"/></p:blipFill>'
    return f'<p:pic>{fill}<p:spPr><a:xfrm>{place(*at)}</a:xfrm><a:prstGeom prst="rect"/></p:spPr></p:pic>'


def test_slides_are_read_in_the_order_of_the_show_without_hidden_ones_or_notes():
    hidden = xml("p:sld", shape_tree(shape("Draft")), 'show="0"')
    notes = xml("p:notes", shape_tree(shape("Say 900")))
    assert read_document(pptx(shape("One"), hidden, shape("Two"), notesSlide=notes)).text == "One\n\nTwo"


def test_strict_slides_are_read():
    members = slide_members(shape(line(34) + line(95, 'baseline="30%"')))
    assert read_document(zipped(as_strict(members))).text == "34\n^95"


def test_a_missing_slide_is_not_passed_over():
    members = slide_members(shape("One"), shape("Two"))
    del members["ppt/slides/slide1.xml"]
    with pytest.raises(UnreadableDocument, match="slide is missing"):
        read_document(zipped(members))


def test_shapes_are_read_by_their_place_with_the_title_first():
    shapes = [
        shape("141.00", (300, 402)),
        shape("Total", (50, 400)),
        shape(line("c") + line("d"), (300, 98, 200, 200)),
        shape(line("a") + line("b"), (50, 100, 200, 200)),
        shape("Bill", (50, 480), role='type="title"'),
    ]
    assert Seen(pptx("".join(shapes))).text == "Bill\na\nb\nc\nd\nTotal\t141.00"


@pytest.mark.parametrize(
    ("shapes", "text"),
    [
        (shape("9", about='hidden="1"'), ""),
        (shape("9", (730, 50)) + shape("8", (-200, 50)), ""),
        (group(shape("9", (2000, 2000)), (50, 50), (2000, 2000)), "9"),
        (group(shape("9"), (900, 50), (50, 50)), ""),
        (shape(line(9, 'strike="sngStrike"')), "~~9~~"),
        (shape(line(9, fill=WHITE)), ""),
        (shape(line(9, fill=solid("bg1"))), ""),
        (shape(line(9, fill=solid("bg1").replace("/>", '><a:lumMod val="50000"/></a:schemeClr>'))), "9"),
        (shape(line(9, fill="<a:noFill/>")), ""),
        (shape(line(9, fill=NAVY.replace("/>", '><a:alpha val="0"/></a:srgbClr>'))), ""),
        (shape(line(9, fill=WHITE), fill=NAVY), "9"),
        (shape(fill=NAVY, at=(0, 0, 300, 300)) + shape(line(9, fill=WHITE)), "9"),
        (shape(fill=NAVY, at=(0, 0, 300, 300)) + shape(line(9, fill=NAVY)), ""),
        (shape(fill=NAVY, at=(0, 200, 300, 300)) + shape(line(9, fill=WHITE)), ""),
        (picture((0, 0, 300, 300)) + shape(line(9, fill=WHITE)), "9"),
        (shape("9") + shape("8", (45, 45, 120, 30), WHITE), "8"),
        (shape("9") + shape(fill=gradient()), ""),
        (shape("9") + shape(fill=gradient('<a:alpha val="40000"/>')), "9"),
        (shape("9") + picture((0, 0, 300, 300)), ""),
        (shape("9") + shape(at=(45, 45, 120, 30), fill="<a:noFill/>"), "9"),
    ],
)
def test_only_what_the_show_displays_is_read(shapes, text):
    seen = Seen(pptx(shapes, image=saved(Image.new("L", (9, 9)))))
    assert (seen.text, seen.unread) == (text, [])


def test_a_patch_over_some_of_a_shapes_text_is_named():
    seen = Seen(pptx(shape("Total 900", (50, 50, 400, 20)) + shape(at=(90, 50, 40, 20), fill=WHITE)))
    assert "may cover" in seen.unread[0].reason


def test_a_shape_that_is_animated_covers_nothing():
    shapes = shape_tree(shape("9") + shape(fill=WHITE, about='id="7"'))
    assert Seen(pptx(xml("p:sld", f'{shapes}<p:timing><p:spTgt spid="7"/></p:timing>'))).text == "9"


def test_a_slides_background_decides_which_colour_shows():
    shapes = shape(line(8, fill=WHITE) + line(9, fill=NAVY))
    assert Seen(pptx(xml("p:sld", shape_tree(shapes, f"<p:bg><p:bgPr>{NAVY}</p:bgPr></p:bg>")))).text == "8"


def test_the_layout_and_the_master_show_their_text_but_not_their_prompts():
    parts = {
        "layout": shape("Click to add text", role='idx="1"') + shape("Draft", (50, 300)),
        "master": shape("Click to edit", role='type="body"') + shape("Acme", (50, 500)),
    }
    shapes = shape("Body", None, role='idx="1"') + shape("", None, role='type="title"')
    assert Seen(pptx(shapes, **parts)).text == "Body\nDraft\nAcme"
    assert Seen(pptx(xml("p:sld", shape_tree(shapes), 'showMasterSp="0"'), **parts)).text == "Body"


def test_a_placeholder_looks_as_its_master_says():
    styles = '<p:bodyStyle><a:lvl1pPr><a:defRPr strike="sngStrike"/></a:lvl1pPr></p:bodyStyle>'
    assert Seen(pptx(shape("9", role='idx="1"'), master_styles=styles)).text == "~~9~~"


def test_autonumbers_count_on_past_deeper_items():
    outer = line("x", properties='<a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr>')
    inner = line("x", properties='<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenBoth"/></a:pPr>')
    text = Seen(pptx(shape(outer + inner + inner + outer + inner + line("x") + outer))).text
    assert text.replace("\tx", "").split() == ["3.", "(a)", "(b)", "4.", "(a)", "x", "3."]


def test_a_table_keeps_its_rows_and_repeats_a_merged_name():
    def row(*cells):
        content = "".join(f"<a:tc {how}><a:txBody>{line(text)}</a:txBody></a:tc>" for how, text in cells)
        return f"<a:tr>{content}</a:tr>"

    rows = row(('rowSpan="2"', "Acme"), ("", "Tea")) + row(('vMerge="1"', "Old"), ("", "Milk"))
    assert Seen(pptx(graphic(f"<a:tbl>{rows}</a:tbl>"))).text == "Acme\tTea\nAcme\tMilk"


def test_a_chart_is_read_as_a_table_of_its_values():
    def cache(number_format, *values):
        points = "".join(f'<c:pt idx="{at}"><c:v>{value}</c:v></c:pt>' for at, value in enumerate(values))
        return f"<c:numLit><c:formatCode>{number_format}</c:formatCode>{points}</c:numLit>"

    series = (
        f"<c:ser><c:tx><c:v>Share</c:v></c:tx><c:cat>{cache('d/m/yyyy', 46023, 46024)}</c:cat>"
        f"<c:val>{cache('0%', 0.07, 0.25)}</c:val></c:ser>"
    )
    title = f"<c:title><c:tx><c:rich>{line('Sales')}</c:rich></c:tx></c:title>"
    chart = xml(
        "c:chartSpace",
        f"<c:chart>{title}<c:plotArea><c:barChart>{series}</c:barChart></c:plotArea></c:chart>",
    )
    text = Seen(pptx(graphic('<c:chart r:id="chart"/>'), chart=chart)).text
    assert text == "Sales\n\tShare\n2026-01-01\t7%\n2026-01-02\t25%"


def test_a_chart_without_its_values_is_named():
    assert (
        "chart" in Seen(pptx(graphic('<c:chart r:id="chart"/>'), chart=xml("c:chartSpace"))).unread[0].reason
    )


@pytest.mark.parametrize(("left", "count"), [(50, 1), (900, 0)])
def test_a_picture_on_a_slide_is_given_once(left, count):
    slide = picture((left, 50))
    assert len(Seen(pptx(slide, slide, image=saved(Image.new("L", (9, 9))))).attachments) == count
