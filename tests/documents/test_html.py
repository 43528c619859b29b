from urllib.parse import quote

import pytest

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reading import read_document


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<h1>Bill</h1>\n <p>To:\n  <b>A &amp; B</b>td<br>Leeds<p>&pound;5", "Bill\nTo: A & Btd\nLeeds\n£5"),
        ("<style>p{}</style><script>x</script><!-- y --><p hidden>1<p style='display: none'>2<p>3", "3"),
        ("<table><tr><th>Item<th>Debit<th>Credit<tr><td><p>Red<p>tea<td><td>5</table>",
         "Item\tDebit\tCredit\nRed tea\t\t5"),
        ("<table><tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e<tr><td colspan=2>f<td>g</table>",
         "a\tb\tc\na\td\te\nf\t\tg"),
        ("<table><tr><td>a<td rowspan=2>9.50<tr><td>b</table>", "a\t9.50\nb"),
        ("<table><tr><td>Hi<td><table><tr><td>a<td>1<tr><td>b<td>2</table></table>", "Hi\na\t1\nb\t2"),
        ("<p>a</p><table><tr><td><td>b</table>", "a\n\tb"),
        ("<pre>a  b\n  c</pre>", "a  b\n  c"),
        ("<p>10<sup>2</sup> on the 5<sup>th</sup>", "10^2 on the 5th"),
        ("<p>Total<input value=5><input type=hidden value=6>", "Total 5"),
        ("<p><del>100</del>80 <b style='text-decoration: line-through'>9</b>7", "~~100~~80 ~~9~~7"),
        ("<div style='display:flex'><span>2</span><span>15.00</span></div>", "2\t15.00"),
        ("<p><button>1</button><button>2</button>", "1  2"),
        ("<p><ruby>山田<rp>(</rp><rt>やまだ</rt><rp>)</rp></ruby>太郎", "山田太郎"),
        ("<div>" * 260 + "deep", "deep"),
    ],
    ids=lambda value: value[:30],
)  # fmt: skip
def test_a_page_reads_as_a_browser_shows_it(body, text):
    assert read_document(f"<!DOCTYPE html><title>Tab</title>{body}".encode()).text == text


def test_the_senders_charset_comes_before_the_pages_own():
    page = '<html><meta charset="koi8-r"><p>Иван'
    for file in (
        File(page.encode("koi8-r")),
        File(page.encode("cp1251"), "windows-1251"),
        File(page.encode("utf-16")),
        File(page.encode("koi8-r"), usual_charset="windows-1252"),
    ):
        document = read_document(file)
        assert (document.text, document.guessed_encoding) == ("Иван", None)


@pytest.mark.parametrize(
    "tag", ["<div>", "<font size=2>", "<b><span>", "<table><tr><td>", "<ul><li>", "<button><div>"]
)
def test_a_page_is_read_however_many_tags_it_leaves_open(tag):
    page = "<html><body>" + "".join(f"{tag}{number} " for number in range(5000))
    assert read_document(page.encode()).text.split() == [str(number) for number in range(5000)]


@pytest.mark.parametrize(
    ("drawing", "text", "unread", "small_unread"),
    [
        ("<svg><text>Total</text><text><tspan>5</tspan></text></svg>", "Bill\n\nTotal\n5", 0, 0),
        ("<svg><rect width='9' height='9'/></svg>", "Bill", 0, 0),
        ("<svg><path d='M0 0h9'/></svg>", "Bill", 0, 1),
        (f"<svg><path d='{'M0 0h9' * 5000}'/></svg>", "Bill", 1, 0),
        ("\1\0\0\0" + "\0" * 36 + " EMF", "Bill", 0, 1),
    ],
    ids=["text", "shapes", "logo", "outlines", "EMF"],
)
def test_a_drawing_is_read_or_said_to_be_unread(drawing, text, unread, small_unread):
    document = read_document(f'<p>Bill<img src="data:,{quote(drawing)}">'.encode())
    assert (document.text, len(document.unread), len(document.small_unread)) == (text, unread, small_unread)


@pytest.mark.parametrize(("strokes", "small_unread"), [(3, 0), (30, 1)])
def test_outlines_in_a_page_are_unread_unless_they_are_an_icon(strokes, small_unread):
    document = read_document(f"<p>Bill<svg><path d='{'M0 0h9' * strokes}'/></svg>".encode())
    assert len(document.small_unread) == small_unread


@pytest.mark.parametrize("start", ["<title>Bill</title>", "<section>", "<ul><li>"])
def test_a_fragment_of_a_page_is_read_as_a_page(start):
    assert read_document(f"{start}M&uuml;ller".encode()).text == "Müller"


def test_cells_line_up_after_spans_however_wide():
    rows = "<tr><td colspan=1000 rowspan=2>a<td colspan=1000>b<tr><td>c<td colspan=1000><td>d"
    gap = "\t" * 9
    assert read_document(f"<table>{rows}</table>".encode()).text == f"a{gap}b\na{gap}c{gap}d"


@pytest.mark.parametrize(
    "rows",
    [
        "<tr>" + "<td>a" * 1000 + "<tr><td colspan=999><td>b" * 1000,
        "<tr>" + "<td rowspan=1000>" * 1000 + "<tr><td>b" * 999,
    ],
    ids=["colspan", "rowspan"],
)
def test_a_table_that_is_nearly_all_spans_is_refused(rows):
    with pytest.raises(UnreadableDocument, match="256 columns for each cell"):
        read_document(f"<table>{rows}</table>".encode())


def test_a_long_style_is_read_in_one_pass():
    style = "text-decoration" * 50_000
    assert (
        read_document(
            f"<p style='{style}'>a<p style='{style}; text-decoration: line-through'>b".encode()
        ).text
        == "a\n~~b~~"
    )
