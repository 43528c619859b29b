import pytest
from PIL import Image

from assay.documents.reading import read_document
from support.files import saved
from support.office import Seen, opendocument


def style(name, family, content="", more=""):
    return f'<style:style style:name="{name}" style:family="{family}" {more}>{content}</style:style>'


def looking(name, properties, family="text"):
    return style(name, family, f"<style:text-properties {properties}/>")


def level(number, more, tag="list-level-style-number"):
    return f'<text:{tag} text:level="{number}" {more}/>'


STYLES = "".join(
    [
        # As LibreOffice writes it.
        '<style:default-style style:family="paragraph">',
        '<style:text-properties style:use-window-font-color="true" loext:opacity="0%"/>',
        "</style:default-style>",
        looking("hidden", 'text:display="none"'),
        looking("white", 'fo:color="#ffffff"'),
        looking("red", 'fo:color="#ff0000"'),
        looking("clear", 'fo:color="#ff0000" loext:opacity="0%"'),
        looking("marked", 'fo:background-color="#000080"'),
        looking("raised", 'style:text-position="super 58%"'),
        looking("void", 'style:text-line-through-style="solid"', "paragraph"),
        style("heir", "paragraph", more='style:parent-style-name="void"'),
        style("banner", "paragraph", '<style:paragraph-properties fo:background-color="#000080"/>'),
        style("opening", "paragraph", more='style:master-page-name="First"'),
        style("dark", "table-cell", '<style:table-cell-properties fo:background-color="#000080"/>'),
        style("navy", "graphic", '<style:graphic-properties draw:fill="solid" draw:fill-color="#000080"/>'),
        style("skipped", "drawing-page", '<style:drawing-page-properties presentation:visibility="hidden"/>'),
        '<text:list-style style:name="L">',
        level(1, 'style:num-format="1" style:num-suffix="." text:start-value="7"'),
        level(2, 'style:num-format="a" text:display-levels="2"'),
        '</text:list-style><text:outline-style style:name="Outline">',
        level(1, 'style:num-format="I" loext:num-list-format="Part %1%"', "outline-level-style"),
        "</text:outline-style>",
        '<style:page-layout style:name="slide">',
        '<style:page-layout-properties fo:page-width="28cm" fo:page-height="21cm"/></style:page-layout>',
    ]
)


def p(text, name=""):
    return f'<text:p text:style-name="{name}">{text}</text:p>'


def span(text, name):
    return f'<text:span text:style-name="{name}">{text}</text:span>'


def cell(text, more=""):
    return f"<table:table-cell {more}>{p(text)}</table:table-cell>"


def table(*rows):
    return (
        f"<table:table>{''.join(f'<table:table-row>{row}</table:table-row>' for row in rows)}</table:table>"
    )


def listed(*items, more='text:style-name="L"'):
    content = "".join(f"<text:list-item>{each}</text:list-item>" for each in items)
    return f"<text:list {more}>{content}</text:list>"


def frame(content, left=1, top=1, more=""):
    content = content if content.startswith("<draw:") else f"<draw:text-box>{content}</draw:text-box>"
    place = f'svg:x="{left}cm" svg:y="{top}cm" svg:width="5cm" svg:height="1cm"'
    return f"<draw:frame {place} {more}>{content}<svg:desc>About</svg:desc></draw:frame>"


DELETION = (
    f'<text:tracked-changes><text:changed-region text:id="c"><text:deletion>{p(910)}</text:deletion>'
    "</text:changed-region></text:tracked-changes>"
)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (p("a\n  b<text:tab/>c<text:line-break/>d<text:s/>e"), "a b\tc\nd e"),
        (p(f"1{span(9, 'hidden')}2{span(9, 'white')}3{span(9, 'clear')}{span(4, 'red')}"), "12 3 4"),
        (p(span(span(9, "white"), "marked")) + p(span(8, "white"), "banner"), "9\n8"),
        (p(9, "heir"), "~~9~~"),
        (p(f"34{span(95, 'raised')}"), "34^95"),
        (DELETION + p('<text:change text:change-id="c"/>640'), "640"),
        (DELETION + p('<text:change-start text:change-id="c"/>9<text:change-end text:change-id="c"/>8'), "8"),
        (f'<text:section text:display="none">{p(9)}</text:section><text:section>{p(8)}</text:section>', "8"),
        (p('9<text:hidden-paragraph text:is-hidden="true"/>'), ""),
        (p('8<text:hidden-text text:is-hidden="true">9</text:hidden-text>'), "8"),
        (p(f"8<text:placeholder>9</text:placeholder><office:annotation>{p(7)}</office:annotation>"), "8"),
        (p('<loext:content-control loext:showing-place-holder="true">9</loext:content-control>'), ""),
        (p('<text:drop-down><text:label text:value="Cash"/>Card</text:drop-down>'), "Card"),
        (
            '<office:forms><form:checkbox form:id="c" form:current-state="checked" form:label="Paid"/>'
            + "</office:forms>"
            + p('<draw:control draw:control="c"/>'),
            "☒ Paid",
        ),
        (
            p(
                f"480<text:note><text:note-citation>2</text:note-citation><text:note-body>{p('Net')}</text:note-body></text:note>"
            ),
            "480[2]\n\n[2] Net",
        ),
        (
            p("a" + frame(p(span(9, "white")), more='draw:style-name="navy"') + frame(p(span(8, "white")))),
            "a\n9",
        ),
        (listed(p("x") + listed(p("y"), p("z"), more=""), p("x")), "7.\tx\n7.a\ty\n7.b\tz\n8.\tx"),
        (listed(p("x")) * 2, "7.\tx\n7.\tx"),
        (
            listed(p("x")) + listed(p("x"), more='text:style-name="L" text:continue-numbering="true"'),
            "7.\tx\n8.\tx",
        ),
        ('<text:h text:outline-level="1">x</text:h>' * 2, "Part I\tx\nPart II\tx"),
        (
            table(cell(span(9, "white"), 'table:style-name="dark"') + cell(span(8, "white")) + cell(7)),
            "9\t\t7",
        ),
        (
            table(
                cell("Acme", 'table:number-rows-spanned="2"') + cell("a"),
                "<table:covered-table-cell/>" + cell("b"),
            ),
            "Acme\ta\nAcme\tb",
        ),
        (table(cell(5, 'table:number-columns-repeated="2"') + cell(6)), "5\t5\t6"),
        (table(cell(9)).replace("<table:table-row>", '<table:table-row table:visibility="collapse">'), ""),
    ],
)
def test_text_reads_as_it_is_shown(body, text):
    seen = Seen(opendocument("text", body, STYLES))
    assert (seen.text, seen.unread) == (text, [])


def test_a_cell_that_is_repeated_without_end_is_named():
    seen = Seen(opendocument("text", table(cell(5, 'table:number-columns-repeated="999999999"'))))
    assert (seen.text, "repeats" in seen.unread[0].reason) == ("5", True)


@pytest.mark.parametrize(("first", "headers"), [("", "Usual"), ("opening", "Cover\nUsual")])
def test_only_the_headers_of_pages_in_use_are_read(first, headers):
    masters = "".join(
        f'<style:master-page style:name="{name}" style:next-style-name="Standard">'
        f'<style:header>{p(text)}</style:header><style:footer style:display="false">{p(9)}</style:footer>'
        "</style:master-page>"
        for name, text in (("Standard", "Usual"), ("First", "Cover"))
    )
    assert read_document(opendocument("text", p("Body", first), STYLES, masters)).text == f"{headers}\n\nBody"


def test_only_pictures_that_are_shown_are_given():
    shown, hidden = (frame(f'<draw:image xlink:href="Pictures/{name}.png"/>') for name in "ab")
    members = {f"Pictures/{name}.png": name for name in "abc"}
    seen = Seen(opendocument("text", p(shown + span(hidden, "hidden")), STYLES, **members))
    assert [each.name for each in seen.attachments] == ["a.png"]


def test_an_object_of_an_unknown_kind_is_named():
    seen = Seen(opendocument("text", p(frame('<draw:object xlink:href="./Object 1"/>'))))
    assert "embedded object" in seen.unread[0].reason


def test_slides_read_as_the_show_displays_them():
    prompt = frame(p("Click to edit"), more='presentation:class="title"')
    master = (
        '<style:master-page style:name="M" style:page-layout-name="slide">'
        f"{prompt}{frame(p('Acme'), top=19)}</style:master-page>"
    )
    shapes = [
        frame(p("141.00"), left=9),
        f"<draw:g>{frame(p('Total'))}</draw:g>",
        frame(p("Off"), left=30),
        frame(p("Hidden"), top=3, more='draw:display="none"'),
        frame(p(span("Lost", "white")), top=5),
        frame(p("Covered"), top=7),
        frame("", top=7, more='draw:style-name="navy"'),
        frame(p(span("Paid", "white")), top=7),
        f"<presentation:notes>{frame(p('Say 900'))}</presentation:notes>",
    ]
    pages = (
        f'<draw:page draw:master-page-name="M">{"".join(shapes)}</draw:page>'
        f'<draw:page draw:style-name="skipped">{frame(p("Draft"))}</draw:page>'
    )
    text = read_document(opendocument("presentation", pages, STYLES, master)).text
    assert text.split() == ["Total", "141.00", "Paid", "Acme"]


@pytest.mark.parametrize(
    ("fill", "content", "is_covered"),
    [
        ('draw:fill="gradient"', "", True),
        ('draw:fill="gradient" draw:opacity="40%"', "", False),
        ('draw:fill="gradient" draw:opacity-name="fade"', "", False),
        ("", '<draw:image xlink:href="a.png"/>', True),
        ('draw:image-opacity="40%"', '<draw:image xlink:href="a.png"/>', False),
    ],
)
def test_an_opaque_gradient_or_picture_covers_a_slides_text(fill, content, is_covered):
    style = (
        f'<style:style style:name="a" style:family="graphic"><style:graphic-properties {fill}/></style:style>'
    )
    place = 'svg:x="1cm" svg:y="1cm" svg:width="9cm" svg:height="2cm"'
    page = (
        f"<draw:page><draw:frame {place}><draw:text-box>{p('99')}</draw:text-box></draw:frame>"
        f'<draw:frame draw:style-name="a" {place}>{content}</draw:frame></draw:page>'
    )
    seen = Seen(opendocument("presentation", page, style, **{"a.png": saved(Image.new("L", (9, 9)))}))
    assert seen.text == ("" if is_covered else "99")
