import pytest

from assay.documents.formats import Format, format_of
from assay.documents.reading import read_document


@pytest.mark.parametrize(
    "text",
    [
        "<table> has no border\n\nFrom: Ann <ann@example.org>\nOrder: 77",
        "<table class='wide'> overflows when a <td>cell</td> is long.\nOrder: 77",
        "<table>\nTea    5.00\nCake   3.00\n</table>",
        "<table><tr><td>1</td></tr></table>\n\nThat shows no border.\nOrder: 77",
        "<table><tr><td>1</td></tr></table>\nWhy has that no border?",
        "<div> in a <p></p> breaks the page\nOrder: 77",
        "<div>s overlap\n\nFrom: Ann <ann@example.org>\nOrder: 77",
        "<table><tr><td> shows no border.\nFrom: Ann <ann@example.org>\nOrder: 77",
        "<html> lacks a language",
        "<title> is stale. It should be:\n\n    <title>Bill</title>\n\nOrder: 77",
        "<main> INFO started\n<main> ERROR no List<String> at 10:02\n",
        '<p align="center"><img src="logo.png"></p>\n\n# Lamps\n\n- Price: 5\n- Stock: 2\n',
        "<!-- Fill this in. -->\n<h2>Bug</h2>\n\nVersion: 2\nSystem: Linux",
        "<table><row><name>Tea</name><price>5</price></row></table>",
    ],
)
def test_text_that_starts_with_a_tag_stays_text(text):
    assert read_document(text.encode()).text == text


@pytest.mark.parametrize(
    "fragment",
    [
        "<table>\n  <tr>\n    <td>\n      Tea\n\n      and cake\n    </td>\n  </tr>\n</table>\n",
        "<table><tr><td>Tea<td>5",
        "<p>Dear Ann,\nhere is your bill.\n<p>Total 5",
        "<p> Total 5 </p>",
        "<div>Total 5",
        "<div class=a> Tea\n<div class=b> Cake\n<div class=c> Total 5",
        "<font face=Arial> Dear Ann,<br>\nTotal 5<br>\n",
        "<h1>Bill</h1>\nTea 2<br>\nCake 3<br>\n",
        "<h1>Bill</h1>\nNumber 77\n<table><tr><td>Tea<td>5</table>",
        "<b>Total</b> 5",
        "<style>\np > b { color: red }\n\ni { color: blue }\n</style>\n<p>Total<o:p></o:p></p>",
        "<div><script>if (a<b && c>d) {}</script></div>",
        "<html>\n<body>Total 5</body>\n</html>\n\nScanned for viruses.\nAll clear.",
        "<!DOCTYPE html>\nTotal 5\nDue in May",
        "<?xml version='1.0'?>\n<html xmlns='http://www.w3.org/1999/xhtml'><p>5</p></html>",
        pytest.param("<p>Tea</p>\n<p\n\nclass='a\n\nb'>Cake</p>\n" * 5000, id="long"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_real_fragment_is_html(fragment, encoding):
    assert format_of(fragment.encode(encoding)) is Format.HTML
