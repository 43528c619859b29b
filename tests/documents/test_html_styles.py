import pytest

from assay.documents.reading import read_document

HIDING = [
    "display: none",
    "DISPLAY:NONE!important",
    "visibility: hidden",
    "opacity: 0",
    "opacity: 0%",
    "font-size: 0",
    "font-size: 1px",
    "font: 0/0 a",
    "height: 0; overflow: hidden",
    "max-height: 0px; overflow-y: hidden",
    "width: 0; overflow: hidden",
    "position: absolute; left: -9999px",
    "position: fixed; top: -999em",
    "position: absolute; left: 99999px",
    "margin: 0 0 0 -9999px",
    "text-indent: -9999px",
    "transform: translateX(-200vw)",
    "transform: scale(0)",
    "position: absolute; clip: rect(0 0 0 0)",
    "clip-path: inset(50%)",
    "color: white",
    "color: #FEFEFE",
    "color: rgb(255 255 255)",
    "color: hsl(0, 0%, 100%)",
    "color: transparent",
    "color: rgba(0, 0, 0, 0)",
    "color: navy; background: #000080 none no-repeat",
    "background-color: black",
    "filter: blur(6px)",
    "--ink: var(--paper); --paper: white; color: var(--ink)",
    "--shown: none; display: var(--shown)",
]
SHOWING = [
    "display: none; display: block",
    "content: 'display: none'",
    "/* display: none */",
    "opacity: 0.5",
    "opacity: 0; animation: appear 1s forwards",
    "font-size: 6pt",
    "font: 700 12px/0 Arial",
    "height: 0",
    "height: 0; padding-bottom: 50%; overflow: hidden",
    "height: 20px; overflow: hidden",
    "left: -9999px",
    "position: absolute; left: -5px; top: 9999px",
    "position: absolute; left: 50%; margin-left: -1000px; width: 2000px",
    "color: #ccc",
    "color: white; background: #123",
    "color: white; background: rgba(0, 0, 0, 0.5)",
    "color: white; background: white url(night.jpg)",
    "color: white; background-image: linear-gradient(red, blue)",
    "color: white; background: var(--brand)",
    "color: white; text-shadow: 0 0 2px black",
    "color: transparent; background: red; -webkit-background-clip: text",
    "color: var(--ink)",
    "color: color()",
    "filter: blur(.5px)",
    "--ink: var(--ink) var(--ink); color: var(--ink)",
    "--brand: navy; color: white; background: var(--brand)",
]


def words(page):
    return read_document(f"<!DOCTYPE html>{page}".encode()).text.split()


@pytest.mark.parametrize("style", HIDING + SHOWING)
@pytest.mark.parametrize("form", ['<div style="{}">', "<style>.a {{ {} }}</style><div class=a>"])
def test_text_is_read_only_if_it_can_be_seen(form, style):
    assert words(f"{form.format(style)}<b>99</b></div><p>5") == (["5"] if style in HIDING else ["99", "5"])


@pytest.mark.parametrize(
    "page",
    [
        "<style>#a, .b > i { display: none }</style><p id=a>99<p class='c b'><i>99</i>5",
        "<style>.oldPrice { display: none }</style><p class=oldPrice>99<p class=oldprice>5",
        "<style>p { display: none } p.a { display: block } p { display: none }</style><p>99<p class=a>5",
        "<style>.a { display: none !important }</style><p class=a style='display: block'>99<p>5",
        "<style>.a { display: none }</style><p class=a style='display: block'>5",
        "<style>@media print { .a { display: none } } @media screen { .b { display: none } }</style>"
        "<p class=a>5<p class=b>99",
        "<style media=print>p { display: none }</style><p>5",
        "<style>@media only screen and (max-width: 600px) { .a { display: none } }"
        "@media (width >= 40rem) { .b { display: none } }</style><p class=a>5<p class=b>99",
        "<style>@media not print { i { display: none } }</style><i>99</i>5",
        "<style>@media (prefers-color-scheme: dark) { p { color: white } }</style><p>5",
        "<style>p::after, p:hover, p:unknown, p::first-line { display: none }</style><p>5",
        r"<style>.md\:hidden { display: none }</style><p class=md:hidden>99<p>5",
        "<style><!-- i { display: none } --></style><i>99</i>5",
        "<style>body { display: none }</style>5",
        "<div style='visibility: hidden'>99<b style='visibility: visible'>5</b></div>",
        "<div style='opacity: 0'><b style='opacity: 1'>99</b></div>5",
        "<div style='font-size: 0'><b style='font-size: 2em'>99</b><b style='font-size: 14px'>5</b></div>",
        "<body bgcolor=000000 text=white><font color=black>99</font>5",
        "<table><tr bgcolor=navy><td><font color=white>5</font><tr><td><font color=FFFFFF>99</table>",
        "<table background=night.jpg><tr><td style='color: white'>5</table>",
        "<table><tr><td style='height: 0; overflow: hidden'>5</table>",
        "<p style='color: white'>99<a href=/>5</a>",
        "<img src=night.jpg><div style='position: absolute; color: white'>5</div>",
        "<style>p::before { background: black } p { color: white }</style><p>5",
        "<link rel=stylesheet href=site.css><div class=banner><b style='color: white'>5</b></div>",
        "<dialog>99</dialog><dialog open>5</dialog><div popover>99</div>",
        "<style>:root { --ink: white } .a { --ink: black } b { color: var(--ink) }</style>"
        "<b>99</b><p class=a><b>5</b>",
        "<style>p::after { content: attr(title); opacity: 0 } p::before { content: '\\f101' }</style>"
        "<p title=99>5",
        "<details open><summary></summary>5</details>",
        "<video>99</video><progress>99</progress><iframe>99</iframe><input type=range value=99>5",
        "<iframe hidden srcdoc=99></iframe>5",
        "<pre>5<span hidden>99</span></pre>",
        "<input placeholder=99><textarea placeholder=99></textarea><input value=5>",
        "<input value=99 style='visibility: hidden'>5",
        "<select><option value=''>99<option>7</select>5",
        "<select><option disabled selected>99<option>7</select>5",
        "<select><option>-- 99 --<option>7</select><select><option value=0>Select a size</select>5",
        "<select><option value=''>99<option selected>5</select>",
        "<select><option value=a selected disabled>5</select><select multiple><option>99</select>",
        "<svg><desc>99</desc><defs><text>99</text></defs><text>5</text></svg>",
        "<img hidden src='data:image/png;base64,iVBORw=='>5",
    ],
)
def test_of_a_page_only_what_a_screen_shows_is_read(page):
    document = read_document(f"<!DOCTYPE html>{page}".encode())
    assert (document.text.split(), document.unread) == (["5"], ())


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<style>.was { text-decoration: line-through }</style><b class=was>1<i>00</i> </b>80", "~~100~~ 80"),
        ("<div style='text-decoration-line: line-through'><p>100<p>90</div>80", "~~100~~\n~~90~~\n80"),
        ("<style>tr.x { text-decoration: line-through }</style><table><tr class=x><td>a<td>1<tr><td>b<td>2",
         "~~a~~\t~~1~~\nb\t2"),
        ("<s>34<sup>95</sup></s>", "~~34^95~~"),
        ("€34<sup><b>9</b>5</sup> or 480<sup>1,2</sup> or 7<sup>.50</sup>", "€34^95 or 480^1,2 or 7.50"),
        ("<style>.c { vertical-align: super }</style>34<span class=c>95</span>", "34^95"),
        ("34<span style='vertical-align: top; font-size: 60%'>95</span>", "34^95"),
        ("34<small style='position: relative; top: -.5em'>95</small>", "34^95"),
        ("<p style='display: flex'><b>34</b> <sup>95</sup>", "34^95"),
        ("34<span style='vertical-align: top'>95</span>", "3495"),
        ("<table><tr><td>a<td style='vertical-align: top; font-size: 9px'>95", "a\t95"),
        ("<sup>1</sup>500 and 34<sub>95</sub> of H<sub>2</sub>O", "^1 500 and 34 95 of H2O"),
        ("1<span style='font-size: 0'>9</span>00", "100"),
        ("<table><tr><td>a<td style='visibility: hidden'>9<td>1<tr><td>b<td>2<td>3", "a\t\t1\nb\t2\t3"),
        ("<style>b { display: block }</style><b>2</b><b>15</b>", "2\n15"),
        ("<b style='margin-right: 6px'>-</b>34", "-34"),
        ("34<small>95</small>", "34^95"),
        ("<p style='display: flex'><b style='font-size: 32px'>34</b><b>95</b>", "34^95"),
        ("<p style='display: flex'><b>Seats</b><small>95</small>", "Seats 95"),
    ],
)  # fmt: skip
def test_what_is_struck_out_or_raised_is_marked(page, text):
    assert read_document(f"<!DOCTYPE html>{page}".encode()).text == text


@pytest.mark.parametrize(
    ("style", "text"),
    [
        ("float: right", "1\t20\t3"),
        ("display: inline-block; width: 6em", "1\t20\t3"),
        ("display: table-cell", "1\t20\t3"),
        ("position: absolute; left: 300px", "1\t20\t3"),
        ("margin-left: 1em", "1\t203"),
        ("padding: 0 20px 0 0", "120\t3"),
        ("padding: 0 2px", "1203"),
        ("display: inline-block", "1203"),
        ("width: 6em", "1203"),
        ("display: inline-block; width: 2px", "1203"),
    ],
)
def test_figures_that_a_style_sets_apart_are_not_one_number(style, text):
    assert read_document(f"<!DOCTYPE html>1<b style='{style}'>20</b>3".encode()).text == text


@pytest.mark.parametrize(
    ("rules", "text"),
    [
        ("b::before { content: '-' }", "-42"),
        ("b:before { content: '(' } b:after { content: ' ' attr(title) ')' }", "(42 EUR)"),
        ("b::before { content: '-' } b[title]::before { content: none }", "42"),
        ("b::after { content: '95'; vertical-align: super }", "42^95"),
        ("b::before { content: counter(item) '.' }", "42"),
    ],
)
def test_text_that_a_style_sheet_adds_is_read(rules, text):
    assert read_document(f"<!DOCTYPE html><style>{rules}</style><b title=EUR>42</b>".encode()).text == text


@pytest.mark.parametrize(
    "opening", ["<bdo dir=rtl>", "<span style='unicode-bidi: bidi-override; direction: rtl'>"]
)
def test_figures_that_are_set_backwards_read_as_they_show(opening):
    assert words(f"{opening}51.<b>284</b>") == ["\u202e482.15\u202c"]


@pytest.mark.parametrize(
    ("style", "may_cover"),
    [
        ("inset: 0; background: white", True),
        ("top: 0; width: 100%; height: 1.2em; background: #000", True),
        ("inset: 0; background: white; z-index: -1", False),
        ("inset: 0; background: black; opacity: .3", False),
        ("inset: 0; background: rgba(0, 0, 0, .3)", False),
        ("bottom: 0; width: 100%; height: 2px; background: black", False),
        ("width: 20px; height: 20px; border-radius: 50%; background: white", False),
    ],
)
def test_a_blank_box_over_text_leaves_the_page_incomplete(style, may_cover):
    box = f"<div style='position: absolute; {style}'></div>"
    assert bool(read_document(f"<!DOCTYPE html><div><p>99</p>{box}</div>".encode()).unread) == may_cover
    assert not read_document(f"<!DOCTYPE html><div>{box}<p>99</p></div>".encode()).unread


def test_a_folded_section_shows_only_its_summary():
    document = read_document(b"<!DOCTYPE html><details><summary>History</summary>99<p>98</details>5")
    assert document.text == "History\n5"
    assert "folded away" in document.small_unread[0]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<ol><li>a<li hidden>x<li>b<ul><li>c</ul><li value=7>d<li>e</ol>", "1. a\n2. b\nc\n7. d\n8. e"),
        ("<ol start=3 type=I><li>a<ol type=a><li>b</ol><li>c</ol>", "III. a\na. b\nIV. c"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
        ("<ol style='list-style: none'><li>a</ol><ol><li style='display: block'>b</ol>", "a\nb"),
        ("<link rel=stylesheet href=site.css><ol class=crumbs><li>a</ol>", "a"),
    ],
)
def test_a_lists_items_have_the_numbers_that_a_browser_gives_them(page, text):
    assert read_document(f"<!DOCTYPE html>{page}".encode()).text == text


def test_a_frame_that_the_page_itself_holds_is_read():
    assert words("<iframe srcdoc='<p>Total 5<p hidden>99'></iframe>") == [
        "Attachment:",
        "frame",
        "Total",
        "5",
    ]
